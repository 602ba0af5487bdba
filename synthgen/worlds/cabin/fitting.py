"""Finding a car and a driving position in which this person can drive."""

from collections.abc import Callable
from dataclasses import dataclass

from synthgen.config.cabin import BENCHLESS_CARS, CabinOptions
from synthgen.config.values import pick
from synthgen.errors import SynthgenError
from synthgen.people.figure import Figure
from synthgen.seeds import Seed
from synthgen.worlds.cabin.activities import resting
from synthgen.worlds.cabin.belt import Belt
from synthgen.worlds.cabin.clearance import Clearance, Obstacles
from synthgen.worlds.cabin.intent import sample_intent
from synthgen.worlds.cabin.posed import Posed
from synthgen.worlds.cabin.posing import Occupant
from synthgen.worlds.cabin.seating import Habit, adjust, sit
from synthgen.worlds.car.build import GeneratedCar
from synthgen.worlds.car.fit import Adjustment, Car, Classes, Seat
from synthgen.worlds.car.own import load_car
from synthgen.worlds.car.spec import sample_car

_ATTEMPTS = 40
_HABITS_PER_CAR = 4
_HABITS_PER_TYPE = 8
_TEST_DRIVES = 3


@dataclass(frozen=True, eq=False)
class Fitted:
    car: Car
    adjustment: Adjustment
    parts: Classes
    obstacles: Obstacles
    driver: Occupant
    rest: Posed
    rejected: int


def cars_to_try(seed: Seed, options: CabinOptions, passenger: Adjustment) -> Callable[[int], Car]:
    """The car for each attempt: a few habits are tried in each, and two cars of each type."""
    if options.own_car:
        own = load_car(options.own_car)
        return lambda _: own
    side = pick(seed.stream("car", "side"), options.drive_side)
    barred = BENCHLESS_CARS if options.needs_bench else ()
    kinds = {kind: odds for kind, odds in options.car.items() if kind not in barred}

    def car(attempt: int) -> Car:
        kind = pick(seed.stream("car", "kind", attempt // _HABITS_PER_TYPE), kinds)
        spec = sample_car(seed.stream("car", attempt // _HABITS_PER_CAR), kind, side)
        return GeneratedCar(spec, passenger)

    return car


def fit_driver(
    seed: Seed, options: CabinOptions, figure: Figure, cars: Callable[[int], Car]
) -> Fitted:
    """Tries other habits and other cars until driving comes easily."""
    clearance = Clearance(figure)
    for attempt in range(_ATTEMPTS):
        car, habit = cars(attempt), Habit.sample(seed.stream("habit", attempt), min(attempt / 3, 1))
        adjustment = adjust(figure, car.landmarks, habit)
        marks, parts = car.landmarks(adjustment), car.parts(adjustment)
        belt = sample_belt(seed, options, figure, marks.driver)
        driver = Occupant(figure, clearance, sit(figure, marks.driver, habit), marks, belt)
        obstacles = Obstacles.of(car.as_felt(parts), marks.wheel)
        for drive in range(_TEST_DRIVES):
            if not (
                rest := at_rest(seed.child("test drive", attempt, drive), driver, obstacles, 4)
            ):
                break
        if rest:
            return Fitted(car, adjustment, parts, obstacles, driver, rest, attempt)
    who = figure.attributes.get("model") or f"Person {figure.attributes['identity']}"
    fix = "Check the anchors of world.own_car" if options.own_car else "Allow larger cars"
    raise SynthgenError(
        f"{who} ({figure.attributes['height']:.2f} m) found no room to drive in {_ATTEMPTS} "
        f"attempts. {fix}, or narrow people.height and people.weight."
    )


def at_rest(seed: Seed, occupant: Occupant, car: Obstacles, attempts: int) -> Posed | None:
    rng, seat = seed.stream("pose"), occupant.seat
    intent = sample_intent(rng, resting(seat.name), seat, occupant.marks, "right", None)
    return occupant.sample(rng, intent, car, attempts)


def sample_belt(seed: Seed, options: CabinOptions, figure: Figure, seat: Seat) -> Belt | None:
    worn, wrongly, way = seed.stream("belt", seat.name).random(3)
    if worn >= options.belt:
        return None
    misuse = "under_arm" if way < 0.5 else "behind_back"
    return Belt.on(figure, seat, misuse if wrongly < options.belt_misuse else "worn")
