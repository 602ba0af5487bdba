"""Setting a shot up: the car and its driver, then bags and child seats, cameras and passengers.

Each keeps clear of all that came before it.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from synthgen.config.cabin import CabinOptions
from synthgen.errors import SynthgenError
from synthgen.geometry.mesh import join
from synthgen.geometry.rays import Bvh
from synthgen.seeds import Seed
from synthgen.worlds.cabin import occupancy
from synthgen.worlds.cabin.clearance import Obstacles
from synthgen.worlds.cabin.directing import Player, cast
from synthgen.worlds.cabin.fitting import Fitted, cars_to_try, fit_driver
from synthgen.worlds.cabin.mounts import Mount, Rigging
from synthgen.worlds.car.fit import Adjustment, Car
from synthgen.worlds.contract import Supplies

# The shot's people who may take the wheel, by number. Those in between are its passengers.
_DRIVERS_OF_OWN_CAR = (0, 5, 6, 7)


@dataclass(frozen=True, eq=False)
class Cabin:
    fitted: Fitted
    loads: dict[str, occupancy.Load]  # by seat
    mounts: list[Mount]
    players: list[Player]  # the driver first
    obstacles: Obstacles  # everything but the people
    attributes: dict[str, Any]


def stage(options: CabinOptions, seed: Seed, supplies: Supplies) -> Cabin:
    wishes = occupancy.sample_wishes(seed, options)
    cars = cars_to_try(seed, options, occupancy.passenger_setting(seed, options, wishes))
    fitted, rejected_drivers = _find_driver(options, seed, supplies, cars)
    driver, rest, marks = fitted.driver, fitted.rest, fitted.driver.marks
    loads = occupancy.place_loads(seed, wishes, marks, fitted.obstacles)
    car = occupancy.among_loads(fitted.obstacles, loads)

    body, solids = (
        Bvh(driver.solid(rest.pose, rest.holds)),
        [car.trim, car.rim, *car.seats, *car.others],
    )
    hip_height = fitted.car.landmarks(Adjustment()).driver.hip[2]
    rigging = Rigging(seed, supplies, driver, body, solids, hip_height)
    mounts = [rigging.mount(mount) for mount in options.mounts]
    car = car.among([Bvh(join(*(mount.housing for mount in mounts)))])

    sitters = occupancy.Boarding(seed, options, supplies, marks, loads).all(
        (driver, rest), wishes, car
    )
    players = [cast(seed.child(who.seat.name), who, pose, options) for who, pose in sitters]
    seats = occupancy.occupancy(marks, sitters, loads, wishes)
    attributes = {
        **fitted.car.attributes,
        **({} if options.own_car else asdict(fitted.adjustment)),
        **{f"habit_{name}": value for name, value in asdict(driver.seating.habit).items()},
        "occupants": len(players),
        **{f"occupancy_{name}": held for name, held in seats.items()},
        "rejected_drivers": rejected_drivers,
        "rejected_fits": fitted.rejected,
        "rejected_passengers": sum(
            held not in (wishes[name], "none") for name, held in seats.items()
        ),
    }
    return Cabin(fitted, loads, mounts, players, car, attributes)


def _find_driver(
    options: CabinOptions, seed: Seed, supplies: Supplies, cars: Callable[[int], Car]
) -> tuple[Fitted, int]:
    """With how many people did not fit. A user's car cannot be swapped, so its driver is."""
    *firsts, last = _DRIVERS_OF_OWN_CAR if options.own_car else (0,)
    for rejected, number in enumerate(firsts):
        figure = supplies.person("driver", number)
        with suppress(SynthgenError):
            return fit_driver(seed, options, figure, cars), rejected
    return fit_driver(seed, options, supplies.person("driver", last), cars), len(firsts)
