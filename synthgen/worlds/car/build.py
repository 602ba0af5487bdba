"""A whole generated cabin, as parts sorted by class."""

from dataclasses import dataclass, field

from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Part
from synthgen.worlds.car.belts import build_belt_fittings, build_stowed_belts
from synthgen.worlds.car.body import build_bonnet, build_floor, build_mirrors
from synthgen.worlds.car.console import build_console, build_gear_lever
from synthgen.worlds.car.controls import build_column, build_pedals, build_wheel
from synthgen.worlds.car.dashboard import build_dashboard
from synthgen.worlds.car.doors import build_doors
from synthgen.worlds.car.finishes import mix_finishes
from synthgen.worlds.car.fit import Adjustment, Classes, Landmarks
from synthgen.worlds.car.glazing import build_glazing
from synthgen.worlds.car.kit import Parts, merged, mirrored, moved
from synthgen.worlds.car.layout import landmarks
from synthgen.worlds.car.roof import build_headliner, build_sunroof_glass
from synthgen.worlds.car.seats import build_seats
from synthgen.worlds.car.spec import CarSpec
from synthgen.worlds.car.upholstery import paint_cover


@dataclass(frozen=True)
class GeneratedCar:
    spec: CarSpec
    passenger: Adjustment = field(default_factory=Adjustment)  # of the other front seat

    @property
    def attributes(self) -> dict[str, str | bool]:
        return self.spec.attributes

    def landmarks(self, adjustment: Adjustment) -> Landmarks:
        return landmarks(self.spec, adjustment, self.passenger)

    def parts(self, adjustment: Adjustment) -> Classes:
        spec, finishes = self.spec, mix_finishes(self.spec, paint_cover(self.spec))
        glazing = build_glazing(spec, finishes)
        outside = glazing.panes + build_sunroof_glass(spec) + build_bonnet(spec, finishes)
        column = build_column(spec, finishes, adjustment)
        classes = {
            Category.SEAT: build_seats(spec, finishes, adjustment, self.passenger),
            Category.SEAT_BELT: build_belt_fittings(spec, finishes, adjustment, self.passenger),
            Category.STEERING_WHEEL: build_wheel(spec, finishes, adjustment),
            Category.DASHBOARD: build_dashboard(spec, finishes) + column,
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
        return {category: _in_car_frame(spec, parts) for category, parts in classes.items()}

    def as_felt(self, parts: Classes) -> Classes:
        return parts

    def stowed_belts(self) -> dict[str, tuple[Part, ...]]:
        belts = build_stowed_belts(self.spec)
        return {seat: _in_car_frame(self.spec, parts) for seat, parts in belts.items()}


def _in_car_frame(spec: CarSpec, parts: Parts) -> tuple[Part, ...]:
    lifted = moved(merged(parts), z=spec.package.heel_height + spec.package.hip_height)
    return tuple(lifted if spec.drive_side == "left" else mirrored(lifted))
