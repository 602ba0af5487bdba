"""The cabin world: one driver, seen from the passenger's side."""

from dataclasses import asdict

import numpy as np

from synthgen.config.cabin import DRIVER_HEIGHTS, CabinOptions
from synthgen.config.schema import Config
from synthgen.config.values import draw
from synthgen.errors import SynthgenError
from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X, Z, lerp, norm, unit
from synthgen.light.lighting import Lamp
from synthgen.people.imported.model import build_model
from synthgen.scene.scene import Instance, Performance, Scene
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.sensors.lens import Lens, Pinhole
from synthgen.sensors.mounting import Optics
from synthgen.surfaces.colour import colour
from synthgen.surfaces.materials import Part
from synthgen.worlds.cabin.fitting import fit_driver
from synthgen.worlds.cabin.posing import Driver, Driving
from synthgen.worlds.car.finishes import WEBBING
from synthgen.worlds.car.fit import Landmarks
from synthgen.worlds.contract import Supplies

_LENS_CLEARANCE = 0.06
_WARM, _COOL, _SODIUM = np.array([[1, 0.74, 0.46], [0.9, 0.95, 1], [1, 0.55, 0.2]])


def prepare(config: Config) -> None:
    low, high = DRIVER_HEIGHTS
    for model in config.people.models:
        if not low <= (height := build_model(model).attributes["height"]) <= high:
            raise SynthgenError(
                f"people.models: {model.path} is {height:.2f} m tall, and a driver must be between "
                f"{low} and {high} m. Scale it with {{path: ..., height: 1.75}}."
            )


def build(options: CabinOptions, seed: Seed, supplies: Supplies) -> Scene:
    figure = supplies.person("driver")
    fitted = fit_driver(seed, options, figure)
    driver = fitted.driver
    frames = [_frame(driver, seed.child("frame", n), options) for n in range(supplies.frames)]
    times = tuple(float(n) for n in range(supplies.frames))

    heading_deg = draw(seed.stream("heading"), options.heading_deg)
    world_from_car = Transform(rotation(Z, -np.radians(heading_deg)))
    place = Track.constant(world_from_car)
    performance = Performance(figure, Track(times, tuple(frame.pose for frame in frames)))
    attributes = {**figure.attributes, "upright": False, "belt": driver.belted}
    instances = [Instance(Category.PERSON, figure.parts, place, performance, attributes)]
    instances += [Instance(category, parts, place) for category, parts in fitted.car.items()]
    if belts := [frame.belt for frame in frames if frame.belt]:
        webbing = Part(belts[0], WEBBING)
        shape = Track(times, tuple(belt.vertices for belt in belts))
        instances.append(Instance(Category.SEAT_BELT, (webbing,), place, shape))

    fov = np.radians(seed.stream("lens").uniform(66, 74))
    optics = Optics("passenger_side", Pinhole.from_fov((640, 480), fov))
    lens = supplies.lens(optics)
    world_from_camera = world_from_car @ _passenger_side(driver, lens, supplies.deviation())
    is_dark = supplies.daylight.sky.sun_elevation < 0
    lamps = _lamps(seed.stream("lamps"), driver.seating.marks, world_from_car) if is_dark else []
    return Scene(
        tuple(instances),
        supplies.cameras(optics, Track.constant(world_from_camera)),
        supplies.backdrop_lighting(world_from_camera, lamps),
        times,
        attributes={
            "heading_deg": heading_deg,
            **fitted.spec.attributes,
            **asdict(driver.seating.adjustment),
            **{f"habit_{name}": value for name, value in asdict(driver.seating.habit).items()},
            "rejected_fits": fitted.rejected,
        },
        frame_attributes=Track(times, tuple(frame.attributes for frame in frames)),
    )


def _frame(driver: Driver, seed: Seed, options: CabinOptions) -> Driving:
    if frame := driver.sample(seed, options):
        return frame
    raise SynthgenError(
        "The driver finds no room for a pose. Widen world.hands, or narrow world.back_turn_deg."
    )


def _passenger_side(driver: Driver, lens: Lens, mount_from_camera: Transform) -> Transform:
    """`car_from_camera`, just inside the passenger's window, with the driver in the middle."""
    marks, skeleton = driver.seating.marks, driver.figure.skeleton
    joints = skeleton.joints(driver.seating.upper_body(np.zeros(3), np.zeros(3)))
    crown, hip = joints.position("head_top"), driver.seating.pelvis
    mount = np.array(
        [driver.to_passenger * (marks.half_width - 0.1), 0.4 + 0.4 * hip[1], hip[2] + 0.53]
    )
    eye = _inside(driver, mount * [0, 1, 1], mount + mount_from_camera.translation)
    knee = hip + [0, skeleton.length("right_knee"), 0]
    # Halfway, in angle, between the back of the head and the shins.
    to_crown, to_shins = unit(crown + [0, -0.08, 0.06] - eye), unit(knee - 0.25 * Z - eye)
    aim = Transform.looking(eye, eye + to_crown + 0.95 * to_shins)
    # A picture too low for both keeps the head.
    _, down, ahead = to_crown @ aim.rotation
    (top_edge,) = lens.directions(np.array([[lens.resolution[0] / 2, 0]]))
    lift = max(np.arctan2(-down, ahead) - np.arctan2(-top_edge[1], top_edge[2]), 0)
    return Transform.at(eye, aim.rotation @ rotation(X, lift) @ mount_from_camera.rotation)


def _inside(driver: Driver, free_air: Array, point: Array) -> Array:
    """`point`, drawn back towards a place in the cabin if trim or glass is in the way."""
    way = unit(point - free_air)
    room = driver.car.hard.cast(free_air, way[None]).distance[0] - _LENS_CLEARANCE
    return free_air + way * min(norm(point - free_air), room)


def _lamps(rng: np.random.Generator, marks: Landmarks, world_from_car: Transform) -> list[Lamp]:
    """The dome light, the glow of the instruments and a street lamp. Levels were chosen by eye."""
    hub = marks.wheel.car_from_wheel.translation
    street = marks.hip + [rng.uniform(-6, 6), rng.uniform(2, 9), rng.uniform(3, 5)]
    lamps = [
        (marks.dome_light, lerp(_WARM, _COOL, rng.random()) * rng.uniform(0.004, 0.014), 0.015),
        (hub * [0, 1, 1] + [0, 0, 0.2], _COOL * rng.uniform(0.004, 0.012), 0.04),
        (street, lerp(_SODIUM, _COOL, rng.integers(2)) * rng.uniform(1, 6), 0.3),
    ]
    return [Lamp(world_from_car.apply(at), colour(power), radius) for at, power, radius in lamps]
