"""What carries the cameras. Lenses and places are those of Cityscapes' and SANPO's rigs."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.curves import raised
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, norm
from synthgen.people.figure import Figure
from synthgen.scene.scene import Rig
from synthgen.sensors.camera import Camera
from synthgen.sensors.lens import Pinhole
from synthgen.sensors.mounting import Optics
from synthgen.worlds.contract import Supplies
from synthgen.worlds.on_foot import OnFoot
from synthgen.worlds.street.plan import StreetPlan
from synthgen.worlds.traffic.life import Life
from synthgen.worlds.vehicles.spec import VehicleSpec

ON_BOARD = Optics("front", Pinhole((2048, 1024), (2262.52, 2265.30), (1096.98, 513.137)), 0.209313)
WORN = {
    "head": Optics(
        "head", Pinhole((2208, 1242), (1368.2034,) * 2, (1094.4299, 622.2082)), 0.062959
    ),
    "chest": Optics(
        "chest", Pinhole((2208, 1242), (1973.6727,) * 2, (1134.8429, 655.6498)), 0.119919
    ),
}
_RIG_FROM_MOUNT = Transform.at(
    [1.7, 0.1, 1.22], rotation(Z, -0.0195) @ rotation(Y, 0.038) @ basis(X, -Y)
)
_CAR_LIDAR = np.array([1.2, 0, 1.73])  # as high as KITTI's
_OBJECT_FROM_RIG = Transform(rotation(Z, np.pi / 2))
_WORN_PITCH = {"head": 0.02, "chest": -0.1}  # by eye; a walker's head is bowed already


@dataclass(frozen=True, eq=False)
class Mounted:
    cameras: tuple[Camera, ...]
    rig: Rig | None = None


def _fixed_to(world_from_a: Track[Transform], a_from_b: Transform) -> Track[Transform]:
    return world_from_a.map(lambda pose: pose @ a_from_b)


def on_board(supplies: Supplies, car: VehicleSpec, world_from_car: Track[Transform]) -> Mounted:
    """The rig's origin is under the rear axle."""
    car_from_rig = Transform.at(car.body.axles[1] * Y) @ _OBJECT_FROM_RIG
    world_from_rig = _fixed_to(world_from_car, car_from_rig)
    rig_from_camera = _RIG_FROM_MOUNT @ supplies.deviation()
    cameras = supplies.cameras(ON_BOARD, _fixed_to(world_from_rig, rig_from_camera))
    return Mounted(cameras, Rig(world_from_rig, _CAR_LIDAR))


def worn(supplies: Supplies, bones: list[str], wearer: OnFoot) -> Mounted:
    figure = wearer.figure
    cameras: list[Camera] = []
    for bone in bones:
        bone_from_camera = _worn_mount(supplies, figure, bone) @ supplies.deviation()
        track = _fixed_to(wearer.world_from_bone(bone), bone_from_camera)
        cameras += supplies.cameras(WORN[bone], track)
    world_from_rig = _fixed_to(wearer.instance.world_from_object, _OBJECT_FROM_RIG)
    above_head = (figure.mesh.vertices[:, 2].max() + 0.25) * Z
    return Mounted(tuple(cameras), Rig(world_from_rig, above_head))


def _worn_mount(supplies: Supplies, figure: Figure, bone: str) -> Transform:
    """`bone_from_mount`: at the brow or the breastbone, ahead of all that is worn near there."""
    skeleton, options = figure.skeleton, supplies.config.camera
    level = skeleton.at("left_eyeball")[2] + 0.05 if bone == "head" else skeleton.at("chest")[2]
    x, y, z = figure.mesh.vertices.T
    front = y[(np.abs(x) < 0.16) & (np.abs(z - level) < 0.2)].max() + 0.03 + options.shift
    baseline = WORN[bone].baseline if options.baseline is None else options.baseline
    position = np.array([-baseline / 2, front, level]) - skeleton.at(bone)
    return Transform.at(position, rotation(X, _WORN_PITCH[bone]) @ basis(Y, X))


def on_a_mast(rng: np.random.Generator, plan: StreetPlan, focus: float) -> Transform:
    """`world_from_mount` on an arm over the road, as far from the trees as it can be."""
    edge = plan.roads.lanes[-1].across
    places = np.column_stack([focus - rng.uniform(0, 8, 12), np.linspace(-edge, edge, 12)])
    trees = np.reshape([(f.along, f.across) for f in plan.fixtures if f.kind == "tree"], (-1, 2))
    room = norm(places[:, None] + [1.5, 0] - trees).min(axis=1, initial=7)
    along, across = places[room.argmax()]
    target = plan.line.to_world(along + rng.uniform(16, 22), rng.uniform(-1.5, 1.5) * edge)
    eye = raised(plan.line.to_world(along, across), rng.uniform(4.5, 6))
    return Transform.looking(eye, raised(target, 1.0))


def in_the_hand(rng: np.random.Generator, plan: StreetPlan, life: Life) -> Transform:
    """`world_from_mount` where the observer stands, turned to someone near or down the street."""
    *people, place = life.points[np.abs(life.times).argmin()]
    near = [point for point in people if 3 < norm(point - place) < 25]
    target = near[rng.integers(len(near))] if near else plan.line.to_world(life.focus + 25, 0.0)
    ends = np.array([place, target + rng.normal(0, 0.1, 2) * norm(target - place)])
    heights: Array = plan.ground(ends) + [rng.uniform(1.1, 1.9), rng.uniform(1.0, 1.5)]
    return Transform.looking(*raised(ends, heights))


def placed(
    supplies: Supplies, rng: np.random.Generator, name: str, mounts: list[Transform]
) -> Mounted:
    """A single camera that stays on each mount: one for a video, or one for each still."""
    optics = Optics(name, Pinhole.from_fov((1920, 1080), np.radians(rng.uniform(50, 72))))
    poses = tuple(mount @ supplies.deviation() for mount in mounts)
    return Mounted(supplies.cameras(optics, Track(supplies.times[: len(poses)], poses)))
