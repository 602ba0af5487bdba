"""The cabin world: a driver and passengers in a car, seen from cameras inside it."""

from collections.abc import Sequence

import numpy as np

from synthgen.config.cabin import DRIVER_HEIGHTS, CabinOptions
from synthgen.config.schema import Config
from synthgen.config.values import draw
from synthgen.errors import SynthgenError
from synthgen.geometry.track import Track, keyed
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Z, lerp
from synthgen.light.lighting import Lamp
from synthgen.people.imported.model import build_model
from synthgen.scene.scene import Rig, Scene
from synthgen.seeds import Seed
from synthgen.surfaces.colour import colour
from synthgen.worlds.cabin.assembly import Assembly
from synthgen.worlds.cabin.directing import still, video
from synthgen.worlds.cabin.posed import Moment
from synthgen.worlds.cabin.staging import Cabin, stage
from synthgen.worlds.car.fit import Landmarks
from synthgen.worlds.car.own import load_car
from synthgen.worlds.contract import Supplies

_CAR_FROM_RIG = Transform(rotation(Z, np.pi / 2))
_WARM, _COOL, _SODIUM = np.array([[1, 0.74, 0.46], [0.9, 0.95, 1], [1, 0.55, 0.2]])


def prepare(config: Config) -> str | None:
    """Gives the digest of a user's car, if there is one."""
    low, high = DRIVER_HEIGHTS
    for model in config.people.models:
        if not low <= (height := build_model(model).attributes["height"]) <= high:
            raise SynthgenError(
                f"people.models: {model.path} is {height:.2f} m tall, and a driver must be between "
                f"{low} and {high} m. Scale it with {{path: ..., height: 1.75}}."
            )
    assert isinstance(config.world, CabinOptions)
    return load_car(config.world.own_car).digest if config.world.own_car else None


def build(options: CabinOptions, seed: Seed, supplies: Supplies) -> Scene:
    cabin = stage(options, seed, supplies)
    frames = direct(cabin, seed, supplies)
    heading_deg = draw(seed.stream("heading"), options.heading_deg)
    world_from_car = Transform(rotation(Z, -np.radians(heading_deg)))
    marks = cabin.fitted.driver.marks
    cameras = [
        camera
        for mount in cabin.mounts
        for camera in supplies.cameras(
            mount.optics, Track.constant(world_from_car @ mount.car_from_camera)
        )
    ]
    is_dark = supplies.daylight.sky.sun_elevation < 0
    lamps = _lamps(seed.stream("lamps"), marks, world_from_car) if is_dark else []
    steering = (
        {"steering_deg": round(float(np.degrees(frame[0].steering)), 3)} for frame in frames
    )
    return Scene(
        Assembly(cabin, frames, supplies, world_from_car).instances(),
        tuple(cameras),
        supplies.backdrop_lighting(cameras[0].world_from_camera.at(0), lamps),
        supplies.times,
        supplies.frame_rate,
        attributes={"heading_deg": heading_deg, **cabin.attributes},
        frame_attributes=keyed(supplies.key_times, steering),
        rig=Rig(
            Track.constant(world_from_car @ _CAR_FROM_RIG),
            _CAR_FROM_RIG.inverse().apply(marks.dome_light),
        ),
    )


def direct(cabin: Cabin, seed: Seed, supplies: Supplies) -> list[Sequence[Moment]]:
    """Everyone's moment, at each of the key times."""
    players, car = cabin.players, cabin.obstacles
    if supplies.frame_rate:
        return list(zip(*video(seed, players, car, supplies.key_times)))
    return [still(seed.child("frame", n), players, car) for n in range(supplies.frames)]


def _lamps(rng: np.random.Generator, marks: Landmarks, world_from_car: Transform) -> list[Lamp]:
    """The dome light, the glow of the instruments and a street lamp. Levels were chosen by eye."""
    hub = marks.wheel.car_from_wheel.translation
    street = marks.driver.hip + [rng.uniform(-6, 6), rng.uniform(2, 9), rng.uniform(3, 5)]
    lamps = [
        (marks.dome_light, lerp(_WARM, _COOL, rng.random()) * rng.uniform(0.004, 0.014), 0.015),
        (hub * [0, 1, 1] + [0, 0, 0.2], _COOL * rng.uniform(0.004, 0.012), 0.04),
        (street, lerp(_SODIUM, _COOL, rng.integers(2)) * rng.uniform(1, 6), 0.3),
    ]
    return [Lamp(world_from_car.apply(at), colour(power), radius) for at, power, radius in lamps]
