"""Who and what is on each passenger seat."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from synthgen.config.cabin import CabinOptions
from synthgen.config.values import pick
from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Y, norm
from synthgen.people.figure import Figure
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Part, triangles
from synthgen.worlds.cabin import gaze
from synthgen.worlds.cabin.bags import sample_bag
from synthgen.worlds.cabin.belt import Belt
from synthgen.worlds.cabin.child_seats import ChildSeat, build_child_seat, sample_child_seat
from synthgen.worlds.cabin.clearance import Clearance, Obstacles
from synthgen.worlds.cabin.fitting import at_rest, sample_belt
from synthgen.worlds.cabin.posed import Posed
from synthgen.worlds.cabin.posing import Occupant
from synthgen.worlds.cabin.seating import Habit, sit
from synthgen.worlds.car.fit import Adjustment, Landmarks, Seat
from synthgen.worlds.contract import Supplies

PASSENGER_SEATS = ("front_passenger", "rear_left", "rear_right", "rear_middle")
PEOPLE = ("adult", "child", "child_in_seat")
_CHILD_AGES = (6, 12)  # of one who sits on the car's own seat
_HABITS, _ATTEMPTS = 3, 8

Sitter = tuple[Occupant, Posed]  # with a resting pose


@dataclass(frozen=True, eq=False)
class Load:
    """A bag or a child seat, in the car's frame."""

    category: Category
    kind: str
    parts: tuple[Part, ...]
    child_seat: ChildSeat | None = None


def sample_wishes(seed: Seed, options: CabinOptions) -> dict[str, str]:
    """What each seat is to hold, if the car has that seat and there is room."""
    odds = options.front_passenger, options.rear_outer, options.rear_outer, options.rear_middle
    return {seat: pick(seed.stream("occupancy", seat), o) for seat, o in zip(PASSENGER_SEATS, odds)}


def passenger_setting(seed: Seed, options: CabinOptions, wishes: Mapping[str, str]) -> Adjustment:
    """The other front seat stays as laid out until there is a passenger. Ranges are by eye."""
    if all(wish == "empty" for wish in wishes.values()):
        return Adjustment()
    rng, is_adult = seed.stream("passenger seat"), wishes["front_passenger"] == "adult"
    is_shared = any(wishes[seat] in PEOPLE for seat in PASSENGER_SEATS[1:])
    odds = options.passenger_activities
    feet_up = odds.get("feet_on_dashboard", 0) / sum(odds.values())
    # Feet only go up from a seat that is pushed back, which is rarer with someone behind it.
    if is_adult and rng.random() < feet_up * (2 if is_shared else 6):
        return Adjustment(rng.uniform(-0.14, -0.1), 0.01, rng.uniform(0.1, 0.15), 0)
    forward = rng.uniform(0.02, 0.09) if is_shared else rng.uniform(-0.06, 0.07)
    return Adjustment(forward, -0.03 * is_adult, rng.uniform(-0.04, 0.06), rng.uniform(0, 0.04))


def place_loads(
    seed: Seed, wishes: Mapping[str, str], marks: Landmarks, car: Obstacles
) -> dict[str, Load]:
    """By seat. One that would touch the trim or its neighbour is left out."""
    loads: dict[str, Load] = {}
    for name, wish in wishes.items():
        seat = marks.seats.get(name)
        load = _load(seed.stream("load", name), wish, seat) if seat else None
        if load and _fits(load, car) and not any(_overlap(load, other) for other in loads.values()):
            loads[name] = load
    return loads


def _load(rng: np.random.Generator, wish: str, seat: Seat) -> Load | None:
    if wish == "bag":
        return Load(Category.BAG, *sample_bag(rng, seat))
    if wish not in ("child_in_seat", "child_seat"):
        return None
    spec = sample_child_seat(rng, seat)
    return Load(Category.CHILD_SEAT, spec.kind, build_child_seat(spec, wish == "child_seat"), spec)


def _fits(load: Load, car: Obstacles) -> bool:
    points = triangles(load.parts).vertices
    middle = np.tile(points.mean(axis=0), (len(points), 1))
    return not car.is_struck((middle, points - middle))


def _overlap(one: Load, other: Load) -> bool:
    a, b = (triangles(load.parts).vertices for load in (one, other))
    return bool(((a.min(axis=0) < b.max(axis=0)) & (b.min(axis=0) < a.max(axis=0))).all())


def among_loads(car: Obstacles, loads: Mapping[str, Load]) -> Obstacles:
    """Child seats are padded, and give as the car's own do."""
    solids = [(load.child_seat, Bvh(triangles(load.parts))) for load in loads.values()]
    padded = replace(car, seats=(*car.seats, *(solid for is_seat, solid in solids if is_seat)))
    return padded.among(solid for is_seat, solid in solids if not is_seat)


@dataclass(frozen=True, eq=False)
class Boarding:
    seed: Seed
    options: CabinOptions
    supplies: Supplies
    marks: Landmarks
    loads: Mapping[str, Load]

    def all(self, driver: Sitter, wishes: Mapping[str, str], car: Obstacles) -> list[Sitter]:
        """The driver, and the passengers who find room."""
        sitters = [driver]
        for number, (name, wish) in enumerate(wishes.items(), 1):
            has_place = name in (self.loads if wish == "child_in_seat" else self.marks.seats)
            if wish in PEOPLE and has_place:
                taken = car.among(Bvh(who.solid(rest.pose, rest.holds)) for who, rest in sitters)
                if sitter := self._board(number, name, wish, taken):
                    sitters.append(sitter)
        return _introduced(sitters)

    def _board(self, number: int, name: str, wish: str, car: Obstacles) -> Sitter | None:
        spec = self.loads[name].child_seat if wish == "child_in_seat" else None
        age = None if wish == "adult" else spec.ages if spec else _CHILD_AGES
        figure = self.supplies.person("driver", number, age=age)
        if age and "model" in figure.attributes:  # A user's model is the age that it is.
            return None
        seat, clearance = spec.seat if spec else self.marks.seats[name], Clearance(figure)
        belt = self._belt(figure, seat, spec)
        for attempt in range(_HABITS):
            habit = Habit.sample(
                self.seed.stream("habit", name, attempt), (attempt / (_HABITS - 1)) ** 2
            )
            seating = sit(figure, seat, habit)
            occupant = Occupant(figure, clearance, seating, self.marks, belt, spec is not None)
            if rest := at_rest(
                self.seed.child("boarding", name, attempt), occupant, car, _ATTEMPTS
            ):
                return occupant, rest
        return None

    def _belt(self, figure: Figure, seat: Seat, spec: ChildSeat | None) -> Belt | None:
        belt = sample_belt(self.seed, self.options, figure, seat)
        return replace(belt, state="harness") if belt and spec and spec.kind == "harness" else belt


def _introduced(sitters: list[Sitter]) -> list[Sitter]:
    """Each talks to the one who is easiest to turn to."""
    eyes = [gaze.between_eyes(who.figure.skeleton.joints(rest.pose)) for who, rest in sitters]
    introduced = []
    for (who, rest), own in zip(sitters, eyes):
        others = [at for at in eyes if at is not own]
        # Someone in another row is hidden by a headrest, and the more so behind.
        effort = [float(norm(at - own) + 3 * abs((at - own) @ Y) - (at - own) @ Y) for at in others]
        companion = others[int(np.argmin(effort))] if others else None
        introduced.append((replace(who, companion=companion), rest))
    return introduced


def occupancy(
    marks: Landmarks, sitters: list[Sitter], loads: Mapping[str, Load], wishes: Mapping[str, str]
) -> dict[str, str]:
    """What each passenger seat really holds; `none` where the car has no such seat."""
    seated = {who.seat.name for who, _ in sitters}

    def on(name: str) -> str:
        if name in seated:
            return wishes[name]
        if name in loads:
            return loads[name].category.name.lower()
        return "empty" if name in marks.seats else "none"

    return {name: on(name) for name in PASSENGER_SEATS}
