"""Finding a driving position in which this person can drive."""

from dataclasses import dataclass

from synthgen.config.cabin import CabinOptions
from synthgen.config.values import pick
from synthgen.errors import SynthgenError
from synthgen.people.figure import Figure
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Part
from synthgen.worlds.cabin.clearance import Clearance, Obstacles
from synthgen.worlds.cabin.posing import Driver
from synthgen.worlds.cabin.seating import Habit, adjust
from synthgen.worlds.car.build import build_car
from synthgen.worlds.car.spec import CarSpec, sample_car

_ATTEMPTS = 40
_HABITS_PER_CAR = 4
_HABITS_PER_TYPE = 8
_TEST_DRIVES = 3
_BOTH_ON_THE_WHEEL = CabinOptions(hands={"wheel": 1})


@dataclass(frozen=True, eq=False)
class Fitted:
    spec: CarSpec
    car: dict[Category, tuple[Part, ...]]
    driver: Driver
    rejected: int


def fit_driver(seed: Seed, options: CabinOptions, figure: Figure) -> Fitted:
    """Tries other habits, then other cars, then other types of car, until driving comes easily."""
    side = pick(seed.stream("car", "side"), options.drive_side)
    belted = bool(seed.stream("belt").random() < options.belt)
    clearance = Clearance(figure)
    for attempt in range(_ATTEMPTS):
        kind = pick(seed.stream("car", "kind", attempt // _HABITS_PER_TYPE), options.car)
        spec = sample_car(seed.stream("car", attempt // _HABITS_PER_CAR), kind, side)
        habit = Habit.sample(seed.stream("habit", attempt), min(attempt / 3, 1))
        seating = adjust(figure, spec, habit)
        car = build_car(spec, seating.adjustment)
        driver = Driver(figure, clearance, seating, Obstacles.of(car), belted)
        drives = (seed.child("test drive", attempt, n) for n in range(_TEST_DRIVES))
        if all(driver.sample(drive, _BOTH_ON_THE_WHEEL, attempts=4) for drive in drives):
            return Fitted(spec, car, driver, attempt)
    who = figure.attributes.get("model") or f"Person {figure.attributes['identity']}"
    raise SynthgenError(
        f"{who} ({figure.attributes['height']:.2f} m) has no room to drive in any of the "
        f"{_ATTEMPTS // _HABITS_PER_CAR} cars tried. Allow larger cars, or smaller people."
    )
