"""Where the cameras are. Places and fields of view were chosen by eye."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from synthgen.config.cabin import MountOptions
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.rays import Bvh
from synthgen.geometry.shapes import rounded_box
from synthgen.geometry.track import Track
from synthgen.geometry.transform import IDENTITY, Transform, rotation
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, norm, unit
from synthgen.people.skeleton import Joints
from synthgen.seeds import Seed
from synthgen.sensors.lens import Fisheye, Lens, Pinhole
from synthgen.sensors.mounting import Optics
from synthgen.worlds.cabin import gaze
from synthgen.worlds.cabin.posing import Occupant
from synthgen.worlds.car.fit import Landmarks
from synthgen.worlds.contract import Supplies

_RESOLUTION = (640, 480)
_FOV_DEG = {
    "passenger_side": (66, 74), "a_pillar": (58, 66), "mirror": (108, 116),
    "steering_column": (48, 56), "overhead": (150, 160), "rear_bench": (140, 150),
}  # fmt: skip
_OTHER_FOV_DEG = (90, 90)
_WIDEST_PINHOLE_DEG = 125
_CLEARANCE = 0.03  # from a lens to anything, which leaves room for an infrared lamp beside it
_AT_WINDOW = 0.06  # which keeps the door's top out of the picture
_OFF_THE_BODY = 0.1  # and so out of loose hair
_HOUSING = 0.05


@dataclass(frozen=True, eq=False)
class Mount:
    optics: Optics
    car_from_camera: Transform
    housing: Mesh  # round all of its lenses. It is never drawn, but people keep out of it


@dataclass(frozen=True, eq=False)
class Rigging:
    seed: Seed
    supplies: Supplies
    driver: Occupant
    body: Bvh  # the driver's, at rest
    solids: Sequence[Bvh]  # all else that is in the car so far
    hip_height: float  # of the unadjusted hip point

    @property
    def _marks(self) -> Landmarks:
        return self.driver.marks

    @property
    def _joints(self) -> Joints:
        upright = self.driver.seating.upper_body(np.zeros(3), np.zeros(3))
        return self.driver.figure.skeleton.joints(upright)

    def mount(self, options: MountOptions) -> Mount:
        optics, deviation = self._optics(options), self.supplies.deviation()
        is_at_window = options.name == "passenger_side" and not options.position
        nominal, target = self._pose(options)
        eye = self._in_free_air(
            nominal + deviation.translation, _AT_WINDOW if is_at_window else _CLEARANCE
        )
        if target is None:
            aim = self._whole_driver(eye, self.supplies.lens(optics))
        else:  # A camera that looks straight up or down has the car's front at its top.
            is_plumb = norm((target - nominal)[:2]) < 1e-6
            aim = Transform.looking(eye, eye + target - nominal + 1e-6 * is_plumb * Y).rotation
        aim = aim @ rotation(Z, np.radians(options.roll_deg)) @ deviation.rotation
        cameras = self.supplies.cameras(optics, Track.constant(IDENTITY))
        lenses = np.array([aim @ camera.world_from_camera.at(0).translation for camera in cameras])
        for lens in lenses[1:]:
            eye = self._in_free_air(eye + lens, _CLEARANCE) - lens
        housing = rounded_box(np.ptp(lenses, axis=0) + _HOUSING, _HOUSING / 3, 2)
        middle = eye + (lenses.min(axis=0) + lenses.max(axis=0)) / 2
        return Mount(optics, Transform.at(eye, aim), housing.moved(middle))

    def _optics(self, options: MountOptions) -> Optics:
        span = options.fov_deg or _FOV_DEG.get(options.name, _OTHER_FOV_DEG)
        fov_deg = self.seed.stream("lens", options.name).uniform(*span)
        model = Pinhole if fov_deg <= _WIDEST_PINHOLE_DEG else Fisheye
        return Optics(options.name, model.from_fov(_RESOLUTION, np.radians(fov_deg)))

    def _pose(self, options: MountOptions) -> tuple[Array, Array | None]:
        """The position, and the point looked at; None frames the driver from the side."""

        def in_car(point: Sequence[float]) -> Array:
            return np.multiply(point, [self.driver.seat.inward, 1, 1]) + self.hip_height * Z

        if options.position and options.look_at:
            return in_car(options.position), in_car(options.look_at)
        position, target = self._built_in(options.name)
        return (
            in_car(options.position) if options.position else position,
            in_car(options.look_at) if options.look_at else target,
        )

    def _built_in(self, name: str) -> tuple[Array, Array | None]:
        marks, seat = self._marks, self.driver.seat
        wheel, face = marks.wheel.car_from_wheel, gaze.between_eyes(self._joints)
        wall, middle = seat.inward * (marks.half_width - 0.1), seat.hip * [0, 1, 1]
        if name == "passenger_side":
            pelvis = self.driver.seating.pelvis
            return np.array([wall, 0.4 + 0.4 * pelvis[1], pelvis[2] + 0.53]), None
        if name == "a_pillar":
            return wheel.translation * [0, 1, 1] + [-wall, 0.2, 0.31], face - 0.12 * Z
        if name == "steering_column":
            return wheel.apply([0, 0.095, -0.085]), face - 0.03 * Z
        if name == "mirror":
            glass = marks.sights.get("rear_view_mirror")
            under = glass.centre if glass else marks.dome_light + [0, 0.3, -0.05]
            return under - [0, 0.03, 0.06], middle + [0, -0.25, 0.33]
        if name == "overhead":
            return marks.dome_light, middle + [0, 0.02, 0.1]
        bench = marks.seats["rear_middle"].hip
        return np.array([0, bench[1] + 0.53, seat.roof_height - 0.08]), bench + 0.3 * Z

    def _whole_driver(self, eye: Array, lens: Lens) -> Array:
        """An orientation with the driver in the middle."""
        crown, hip = self._joints.position("head_top"), self.driver.seating.pelvis
        knee = hip + [0, self.driver.figure.skeleton.length("right_knee"), 0]
        # Halfway, in angle, between the back of the head and the shins.
        to_crown, to_shins = unit(crown + [0, -0.08, 0.06] - eye), unit(knee - 0.25 * Z - eye)
        aim = Transform.looking(eye, eye + to_crown + 0.95 * to_shins).rotation
        # A picture too low for both keeps the head.
        _, down, ahead = to_crown @ aim
        (top_edge,) = lens.directions(np.array([[lens.resolution[0] / 2, 0]]))
        lift = np.fmax(np.arctan2(-down, ahead) - np.arctan2(-top_edge[1], top_edge[2]), 0)
        return aim @ rotation(X, lift)

    def _in_free_air(self, point: Array, clearance: float) -> Array:
        """`point`, or else as near to it as can be got in a straight line from open places."""
        marks, seat = self._marks, self.driver.seat
        before_face = lerp(
            gaze.between_eyes(self._joints), marks.wheel.car_from_wheel.translation, 0.4
        )
        rows = [s.hip * [0, 1, 0] + [0, 0.25, s.roof_height - 0.2] for s in marks.seats.values()]
        footwell = seat.hip * [-1, 1, 1] + [0, 0.45, 0.1]
        starts = np.array([marks.dome_light - 0.05 * Z, before_face + 0.08 * Z, footwell, *rows])
        ways, spans = unit(point - starts), norm(point - starts)
        room = np.min([solid.cast(starts, ways).distance for solid in self.solids], axis=0)
        room = np.minimum(room - clearance, self.body.cast(starts, ways).distance - _OFF_THE_BODY)
        short = np.maximum(spans - np.maximum(room, 0), 0)
        return point - short.min() * ways[short.argmin()]
