"""A whole cabin, as parts sorted by class."""

import numpy as np

from synthgen.geometry.curves import oval
from synthgen.geometry.mesh import Mesh
from synthgen.geometry.shapes import rounded_box, sweep
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import X
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Part, Plastic
from synthgen.worlds.car import stations
from synthgen.worlds.car.fit import Adjustment
from synthgen.worlds.car.spec import CarSpec


def _box(low: list[float], high: list[float]) -> Mesh:
    return rounded_box(np.subtract(high, low), 0.02).moved(np.add(low, high) / 2)


def build_car(spec: CarSpec, adjustment: Adjustment) -> dict[Category, tuple[Part, ...]]:
    p = spec.package
    w, c = p.half_width, p.console_half_width
    hip = stations.hip_point(p, adjustment)
    back = Transform.at(hip, rotation(X, p.back_angle + adjustment.recline))
    cushion = Transform.at(hip, rotation(X, 0.21))
    rim = np.pad(oval(2 * spec.wheel.radius, 2 * spec.wheel.radius, 48), ((0, 0), (0, 1)))
    grip = oval(2 * spec.wheel.grip_radius, 2 * spec.wheel.grip_radius)
    wheel = [sweep(rim, grip, looped=True), _box([-0.06, -0.06, -0.3], [0.06, 0.05, 0])]
    doors = _box([-w - 0.1, p.tail, p.floor], [-w, p.cowl, p.waist])
    pedals = stations.accelerator_frame(spec), stations.footrest_frame(spec)
    meshes = {
        Category.SEAT: [
            _box([-0.25, -0.18, -0.2], [0.25, 0.35, -0.085]).placed(cushion),
            _box([-0.25, -0.23, -0.1], [0.25, -0.115, 0.55]).placed(back),
            _box([-0.12, -0.25, 0.58], [0.12, -0.15, 0.78]).placed(back),
        ],
        Category.STEERING_WHEEL: [m.placed(stations.wheel_frame(p, adjustment)) for m in wheel],
        Category.DASHBOARD: [_box([-w, p.fascia, 0.24], [w, p.cowl + 0.1, 0.475])],
        Category.CONSOLE: [_box([-c, -0.3, p.floor], [c, 0.9, 0.02])],
        Category.GEAR_LEVER: [rounded_box([0.05] * 3, 0.025).moved(stations.gear_knob(spec))],
        Category.PEDAL: [_box([-0.03, -0.06, -0.02], [0.03, 0.06, 0]).placed(f) for f in pedals],
        Category.DOOR_TRIM: [doors, doors.mirrored()],
        Category.HEADLINER: [_box([-w, p.tail, p.roof], [w, p.header, p.roof + 0.05])],
        Category.CABIN_FLOOR: [_box([-w, p.tail, p.floor - 0.05], [w, 1.2, p.floor])],
    }
    lift = [0, 0, p.heel_height + p.hip_height]
    return {
        category: tuple(
            Part(
                (m if spec.drive_side == "left" else m.mirrored()).moved(lift),
                Plastic(spec.scheme.lower),
            )
            for m in group
        )
        for category, group in meshes.items()
    }
