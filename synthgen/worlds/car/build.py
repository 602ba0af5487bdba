"""A whole cabin, as parts sorted by class."""

from collections import defaultdict

from synthgen.geometry.mesh import Mesh, join
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Material, Part
from synthgen.worlds.car.belts import build_belts
from synthgen.worlds.car.body import build_bonnet, build_floor, build_mirrors
from synthgen.worlds.car.console import build_console, build_gear_lever
from synthgen.worlds.car.controls import build_pedals, build_wheel
from synthgen.worlds.car.dashboard import build_dashboard
from synthgen.worlds.car.doors import build_doors
from synthgen.worlds.car.finishes import mix_finishes
from synthgen.worlds.car.fit import Adjustment
from synthgen.worlds.car.glazing import build_glazing
from synthgen.worlds.car.kit import Parts, mirrored, moved
from synthgen.worlds.car.roof import build_headliner, build_sunroof_glass
from synthgen.worlds.car.seats import build_seats
from synthgen.worlds.car.spec import CarSpec
from synthgen.worlds.car.upholstery import paint_cover


def build_car(spec: CarSpec, adjustment: Adjustment) -> dict[Category, tuple[Part, ...]]:
    """In the car's frame. The driver's belt is left out, since its shape depends on the driver."""
    finishes = mix_finishes(spec, paint_cover(spec))
    glazing = build_glazing(spec, finishes)
    outside = glazing.panes + build_sunroof_glass(spec) + build_bonnet(spec, finishes)
    classes = {
        Category.SEAT: build_seats(spec, finishes, adjustment),
        Category.SEAT_BELT: build_belts(spec, finishes, adjustment),
        Category.STEERING_WHEEL: build_wheel(spec, finishes, adjustment),
        Category.DASHBOARD: build_dashboard(spec, finishes),
        Category.CONSOLE: build_console(spec, finishes),
        Category.GEAR_LEVER: build_gear_lever(spec, finishes),
        Category.PEDAL: build_pedals(spec),
        Category.DOOR_TRIM: build_doors(spec, finishes),
        Category.PILLAR: glazing.frames,
        Category.HEADLINER: build_headliner(spec, finishes),
        Category.CABIN_FLOOR: build_floor(spec, finishes),
        Category.MIRROR: build_mirrors(spec, finishes),
        Category.EGO_VEHICLE: outside,
    }
    return {category: _in_car_frame(spec, _merged(parts)) for category, parts in classes.items()}


def _merged(parts: Parts) -> Parts:
    """One part for each material."""
    meshes: dict[Material, list[Mesh]] = defaultdict(list)
    for part in parts:
        meshes[part.material].append(part.mesh)
    return [Part(join(*group), material) for material, group in meshes.items()]


def _in_car_frame(spec: CarSpec, parts: Parts) -> tuple[Part, ...]:
    lifted = moved(parts, z=spec.package.heel_height + spec.package.hip_height)
    return tuple(lifted if spec.drive_side == "left" else mirrored(lifted))
