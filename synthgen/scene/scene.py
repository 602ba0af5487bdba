"""The Scene. Metres and seconds; x is east, y north and z up."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from synthgen.geometry.track import Track
from synthgen.geometry.transform import IDENTITY, Transform
from synthgen.geometry.vectors import Array
from synthgen.light.lighting import Lamp, Lighting
from synthgen.people.figure import Figure
from synthgen.people.skeleton import Pose
from synthgen.scene.taxonomy import Category
from synthgen.sensors.camera import Camera
from synthgen.surfaces.materials import Part

AT_ORIGIN = Track.constant(IDENTITY)


@dataclass(frozen=True, eq=False)
class Performance:
    """A figure and its poses."""

    figure: Figure
    poses: Track[Pose]

    def at(self, time: float) -> Array:
        return self.figure.vertices(self.poses.at(time))


@dataclass(frozen=True, eq=False)
class Instance:
    """One labelled object. Rigid instances that share one `parts` tuple share its geometry.

    Its own frame has x to its right, y forward and z up; its 3D box is square to that frame.
    """

    category: Category
    parts: tuple[Part, ...]
    world_from_object: Track[Transform] = AT_ORIGIN
    # The vertices of all parts, in order, for an object that changes shape.
    shape: Performance | Track[Array] | None = None
    attributes: Mapping[str, Any] = field(default_factory=dict)
    states: Track[Mapping[str, Any]] | None = None  # attributes that change from frame to frame
    lamps: tuple[Lamp, ...] = ()  # in its own frame

    @property
    def is_static(self) -> bool:
        return self.shape is None and self.world_from_object.is_constant


@dataclass(frozen=True, eq=False)
class Rig:
    """What carries the cameras. Its x is forward, y left and z up, from a point on the ground."""

    world_from_rig: Track[Transform]
    lidar_position: Array  # in its frame: where a LiDAR goes unless the config says otherwise


@dataclass(frozen=True, eq=False)
class Placed:
    """An instance at one instant."""

    instance: Instance
    world_from_object: Transform
    vertices: Array | None  # in the object's frame; None if it is rigid


@dataclass(frozen=True, eq=False)
class Snapshot:
    time: float
    placed: tuple[Placed, ...]  # in the order of the scene's instances


@dataclass(frozen=True, eq=False)
class Scene:
    instances: tuple[Instance, ...]
    cameras: tuple[Camera, ...]
    lighting: Lighting
    times: tuple[float, ...] = (0.0,)  # of each frame
    frame_rate: float | None = None  # None when the frames are independent stills
    attributes: Mapping[str, Any] = field(default_factory=dict)
    frame_attributes: Track[Mapping[str, Any]] = field(default_factory=lambda: Track.constant({}))
    rig: Rig | None = None

    def at(self, time: float) -> Snapshot:
        return Snapshot(
            time,
            tuple(
                Placed(
                    instance,
                    instance.world_from_object.at(time),
                    None if instance.shape is None else instance.shape.at(time),
                )
                for instance in self.instances
            ),
        )
