"""The orchard world: one person or nobody, seen from a tractor."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from synthgen.config.orchard import OrchardOptions
from synthgen.config.values import draw, pick
from synthgen.geometry.track import Track, keyed
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, Z
from synthgen.light.lighting import Haze
from synthgen.motion.script import Moment, Script
from synthgen.scene.scene import Instance, Rig, Scene
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.worlds.contract import Supplies
from synthgen.worlds.held import held_object
from synthgen.worlds.on_foot import on_foot
from synthgen.worlds.orchard.casting import Casting, Setting
from synthgen.worlds.orchard.driving import Route
from synthgen.worlds.orchard.equipment import build_crate
from synthgen.worlds.orchard.layout import Layout, sample_layout
from synthgen.worlds.orchard.rig import OPTICS, TRACTOR_FROM_RIG, mount_for
from synthgen.worlds.orchard.scenery import Scenery, build_scenery
from synthgen.worlds.orchard.tractor import build_tractor, sample_tractor, work_lights

_AIR_TINTS = {"haze": (1.0, 1.0, 1.0), "dust": (1.15, 0.95, 0.7)}
_LIGHTS_ON_BELOW = np.radians(-4)


@dataclass(frozen=True, eq=False)
class _Action:
    scenario: str  # as it turned out
    stations: Array  # of the tractor, at each key time
    instances: list[Instance] = field(default_factory=list)  # in the orchard's frame
    frames: Track[Any] = field(default_factory=lambda: Track.constant({}))  # their attributes


def build(options: OrchardOptions, seed: Seed, supplies: Supplies) -> Scene:
    scenario = _scenario(options, seed, supplies)
    occlusion = pick(seed.stream("occlusion"), options.occlusion) if options.occlusion else None
    layout = sample_layout(seed, options, occlusion)
    scenery = build_scenery(
        seed.child("scenery"), layout, scenario == "on_ladder", supplies.props()
    )
    shows_bonnet = bool(seed.stream("bonnet").random() < options.bonnet)
    mount = mount_for(layout.crop, shows_bonnet)
    route = Route(seed.stream("route"), scenery.terrain, mount.position[1])
    tractor_from_camera = mount.tractor_from_left_eye @ supplies.deviation()
    speed = draw(seed.stream("speed"), options.speed)
    setting = Setting(options, scenario, occlusion, scenery, route, tractor_from_camera, speed)
    action = (_with_nobody if scenario == "empty" else _with_person)(setting, seed, supplies)

    heading_deg = draw(seed.stream("heading"), options.heading_deg)
    world_from_orchard = Transform(rotation(Z, -np.radians(heading_deg)))
    driven = (world_from_orchard @ pose for pose in route.poses(action.stations))
    world_from_tractor = supplies.track(driven, Transform.mixed)
    body = build_tractor(sample_tractor(seed.stream("tractor")), layout.soil, mount.position)
    is_dark = supplies.daylight.sky.sun_elevation < _LIGHTS_ON_BELOW
    lamps = work_lights(seed.stream("lamps")) if is_dark else ()
    air = pick(seed.stream("air"), options.air)
    visibility = draw(seed.stream("visibility"), options.visibility) if air in _AIR_TINTS else None
    return Scene(
        (
            *(_in_world(instance, world_from_orchard) for instance in action.instances),
            Instance(Category.EGO_VEHICLE, body, world_from_tractor, lamps=lamps),
            *_standing(scenery, world_from_orchard),
        ),
        supplies.cameras(OPTICS, world_from_tractor.map(lambda at: at @ tractor_from_camera)),
        supplies.lighting(haze=Haze(visibility, _AIR_TINTS[air]) if visibility else None),
        supplies.times,
        supplies.frame_rate,
        {
            "scenario": action.scenario,
            "occlusion_asked": occlusion,
            "crop": layout.crop,
            "season": layout.season,
            "row_spacing": layout.row_spacing,
            "grass_height": layout.grass_height,
            "heading_deg": heading_deg,
            "bonnet": shows_bonnet,
            "air": air,
            "props_left_out": scenery.props_left_out,
        },
        action.frames,
        Rig(
            world_from_tractor.map(lambda at: at @ TRACTOR_FROM_RIG),
            TRACTOR_FROM_RIG.inverse().apply(mount.position + 0.2 * Z),
        ),
    )


def _scenario(options: OrchardOptions, seed: Seed, supplies: Supplies) -> str:
    scenario, people = pick(seed.stream("scenario"), options.scenario), supplies.config.people
    is_own = people.motions and seed.stream("own motion").random() < people.motions_share
    return "own_motion" if is_own and scenario != "empty" else scenario


def _with_nobody(setting: Setting, seed: Seed, supplies: Supplies) -> _Action:
    """From anywhere on the stretch that the other scenarios show, the turn included."""
    route = setting.route
    span = route.turn_begins - 55, route.turn_begins + route.turn_length
    starts = [draw(seed.stream("frame", n, "station"), span) for n in range(supplies.frames)]
    if not supplies.frame_rate:
        return _Action("empty", np.array(starts))
    drive = route.drive(starts[0], setting.speed, np.zeros(1), np.array([route.end]))
    return _Action("empty", np.interp(supplies.key_times, *drive))


def _with_person(setting: Setting, seed: Seed, supplies: Supplies) -> _Action:
    scenery, route, performer = setting.scenery, setting.route, seed.child("person")
    figure = supplies.person("worker", season=_dress_season(scenery.layout))
    casting = Casting(seed, setting, figure, supplies.lens(OPTICS), bool(supplies.frame_rate))
    script: Script | list[Moment]
    if supplies.frame_rate:
        takes = [take := casting.take(seed, performer)]
        drive = route.drive(take.station, setting.speed, take.times, take.limits)
        stations, script = np.interp(supplies.key_times, *drive), take.moment.script
    else:
        frames = [("frame", n) for n in range(supplies.frames)]
        takes = [casting.take(seed.child(*frame), performer.child(*frame)) for frame in frames]
        stations, script = np.array([t.station for t in takes]), [t.moment for t in takes]
    room = casting.room(takes[0]) if setting.scenario == "own_motion" else None
    person = on_foot(supplies, figure, performer, script, scenery.terrain.height, room, share=1)
    instances = [person.instance]
    if place := person.world_from_held:
        rng, tree, hands = seed.stream("held"), scenery.rows.typical, casting.hands
        parts = build_crate(rng, tree) if hands == "crate" else held_object(rng, hands)
        instances.append(Instance(Category.HELD_OBJECT, parts, place))
    notes = [{"rejected_placements": t.rejected, "placed_as_asked": t.miss == 0} for t in takes]
    found_no_room = room and "motion_file" not in person.takes[0].states[0]
    scenario = "standing" if found_no_room else setting.scenario
    return _Action(scenario, stations, instances, keyed(supplies.times[: len(notes)], notes))


def _dress_season(layout: Layout) -> str:
    if layout.season == "winter" and layout.crop != "orange":
        return "winter"
    return "summer" if layout.season == "summer" else "mild"


def _in_world(instance: Instance, world_from_orchard: Transform) -> Instance:
    place = instance.world_from_object.map(lambda at: world_from_orchard @ at)
    return replace(instance, world_from_object=place)


def _standing(scenery: Scenery, world_from_orchard: Transform) -> list[Instance]:
    return [
        Instance(
            fixture.prototype.category,
            fixture.prototype.parts,
            Track.constant(world_from_orchard @ fixture.orchard_from_object),
            attributes=fixture.prototype.attributes,
        )
        for fixture in (*scenery.near, *scenery.beyond)
    ]
