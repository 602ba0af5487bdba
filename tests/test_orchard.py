from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from test_own_motions import bvh, saved

from synthgen.config.load import load_config
from synthgen.config.orchard import CROPS, SCENARIOS, OrchardOptions
from synthgen.errors import SynthgenError
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.geometry.mesh import join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.shapes import rounded_box
from synthgen.geometry.vectors import Z, norm
from synthgen.labels.view import Labeller
from synthgen.people.skeleton import PARENTS
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.surfaces.materials import Matte, Part, triangles
from synthgen.worlds import contract
from synthgen.worlds.orchard.casting import Casting
from synthgen.worlds.orchard.driving import Route
from synthgen.worlds.orchard.layout import sample_layout
from synthgen.worlds.orchard.scenery import build_scenery
from synthgen.worlds.orchard.terrain import Terrain
from synthgen.worlds.own.props import Prop


@pytest.fixture(autouse=True, scope="module")
def one_person():
    """Dressing a person takes as long as planting an orchard, so all shots here share one."""
    build, made = contract.build_person, []

    def first(*arguments):
        made.extend([] if made else [build(*arguments)])
        return made[0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(contract, "build_person", first)
        yield


def shot(index, *settings):
    config = load_config("orchard", list(settings))
    return build_scene(config, plan_shot(config, index))


def of(scene, *categories):
    return [instance for instance in scene.instances if instance.category in categories]


def joints_at(scene, time):
    (person,) = of(scene, Category.PERSON)
    joints = person.shape.figure.skeleton.joints(person.shape.poses.at(time)).positions
    return person.world_from_object.at(time).apply(joints)


def ground_of(scene):
    ground = max(of(scene, Category.TERRAIN), key=lambda i: len(i.parts[0].mesh.faces))
    return ground.parts[0].mesh.placed(ground.world_from_object.at(0))


def depth_below(ground, points):
    """From points down to the drawn ground."""
    return ground.cast(points + 5 * Z, np.tile(-Z, (len(points), 1))).distance - 5


def hard_things_near(scene, points):
    """Posts, bins, and the trunks: the first 360 faces of a tree."""
    meshes = []
    for instance in of(scene, Category.TREE, Category.POLE, Category.BIN):
        place, mesh = instance.world_from_object.at(0), instance.parts[0].mesh
        if norm(points - place.translation).min() < 6:
            keep = 360 if instance.category == Category.TREE else None
            meshes.append(mesh.subset(np.arange(len(mesh.faces))[:keep])[0].placed(place))
    return Bvh(join(*meshes))


@cache
def terrain_of(crop, seed=0):
    return Terrain(Seed(seed), sample_layout(Seed(seed), OrchardOptions(crop=crop), None))


@pytest.mark.parametrize(("index", "scenario"), list(enumerate(list(SCENARIOS)[:-1])))
def test_the_person_is_in_view_on_the_ground_and_hit_by_nothing(index, scenario):
    scene = shot(index, f"world.scenario={scenario}", "frames=24", "frame_rate=2", "world.speed=3")
    joints = np.array([joints_at(scene, time) for time in scene.times])
    camera, (person,) = scene.cameras[0], of(scene, Category.PERSON)
    assert scene.attributes["scenario"] == scenario

    pixels = camera.lens.project(camera.world_from_camera.at(0).inverse().apply(joints[0]))
    assert ((pixels >= 0) & (pixels < (720, 480))).all(axis=1).mean() > 0.6

    starts, ends = joints[:, PARENTS[1:]].reshape(-1, 3), joints[:, 1:].reshape(-1, 3)
    hard = hard_things_near(scene, joints[:, 0])
    assert (hard.cast(starts, ends - starts).distance > 1).all()
    assert (hard.cast(joints[:-1, 0], np.diff(joints[:, 0], axis=0) + 1e-6).distance > 1).all()

    (tractor,) = of(scene, Category.EGO_VEHICLE)
    body = triangles(tractor.parts).vertices[::20, :2]
    for time, points in zip(scene.times, joints):
        own = tractor.world_from_object.at(time).inverse().apply(points)
        assert norm(own[:, None, :2] - body).min() > 1.8

    ground = ground_of(scene)
    is_near = (
        norm(ground.vertices - joints[len(joints) // 2, 0])
        < 3 + np.ptp(joints, axis=0).sum(axis=1).max()
    )
    above = depth_below(
        Bvh(ground.subset(is_near[ground.faces[:, 0]])[0]), joints.reshape(-1, 3)
    ).reshape(joints.shape[:2])
    actions = [person.states.at(time)["action"] for time in scene.times]
    lowest = above.min(axis=1)[~np.isin(actions, ["climb", "run"])]
    assert (lowest > -0.03).all() and (lowest < 0.12).all()
    expected = {"lying": "lie", "falling": "fall", "getting_up": "get_up", "on_ladder": "climb"}
    assert expected.get(scenario, actions[0]) in actions


@pytest.mark.parametrize("band", ["clear", "partial", "heavy"])
def test_the_labels_show_the_occlusion_band_that_was_asked_for(band):
    settings = "world.scenario=in_tree", "world.season=summer", "world.distance=[6, 9]"
    scene = shot(
        0,
        *settings,
        f"world.occlusion={band}",
        "frame_rate=null",
        "frames=2",
        "camera.resolution=[360, 240]",
    )
    labeller = Labeller(scene)
    for time in scene.times:
        record = labeller.label(scene.at(time), scene.cameras[0]).record
        (person,) = (item for item in record["objects"] if item["category_id"] == Category.PERSON)
        assert person["attributes"]["occlusion"] == band


@pytest.mark.parametrize(("crop", "height", "pitch"), [("apple", 2.5, 22), ("orange", 3, 29)])
def test_the_rig_is_nrecs(crop, height, pitch):
    scene = shot(
        0, f"world.crop={crop}", "world.scenario=empty", "camera.shift=0", "camera.tilt_deg=0"
    )
    assert not of(scene, Category.PERSON)
    rig_from_world = scene.rig.world_from_rig.at(0).inverse()
    left, right = (rig_from_world @ camera.world_from_camera.at(0) for camera in scene.cameras)
    assert_allclose([left.translation[1:], right.translation[1:]], [[0.1, height], [-0.1, height]])
    down = np.radians(pitch)
    assert_allclose(left.rotate(Z), [np.cos(down), 0, -np.sin(down)], atol=1e-9)
    corner = scene.cameras[0].lens.directions(np.array([[719.5, 479.5]]))[0, :2]
    assert_allclose(2 * np.degrees(np.arctan(corner)), [80, 56])
    eye = scene.cameras[0].world_from_camera.at(0).translation
    assert norm(ground_of(scene).vertices - eye).max() < 500


@pytest.mark.parametrize("rate", ["7.5", "null"])
def test_length_and_light_leave_the_first_frame_alone(rate):
    same = "world.scenario=crossing", f"frame_rate={rate}"
    short = shot(1, *same, "frames=1", "light.condition=sun")
    long = shot(1, *same, "frames=9", "light.condition=night", "world.air=dust")
    assert_allclose(joints_at(short, 0), joints_at(long, 0), atol=1e-6)
    places = ([i.world_from_object.at(0).matrix for i in s.instances] for s in (short, long))
    assert_allclose(*places, atol=1e-6)
    assert [bool(of(s, Category.EGO_VEHICLE)[0].lamps) for s in (short, long)] == [False, True]


@pytest.mark.parametrize("crop", CROPS)
def test_the_ground_is_drawn_where_feet_expect_it(crop):
    terrain = terrain_of(crop)
    left, right = terrain.layout.seen_close
    points = np.random.default_rng(0).uniform([left, -45], [right, 5], (3000, 2))
    on_it = np.column_stack([points, terrain.height(points)])
    assert np.abs(depth_below(Bvh(terrain.parts()[0].mesh), on_it)).max() < 0.01


def test_the_tractor_turns_smoothly_the_way_it_faces_and_halts_at_its_limit():
    terrain = terrain_of("orange")
    route = Route(np.random.default_rng(0), terrain, 1.0)
    limit = route.turn_begins + route.turn_length + 9
    clock, stations = route.drive(route.turn_begins - 8, 2.0, np.zeros(1), np.array([limit]))
    speeds = np.diff(stations) / np.diff(clock)
    assert stations[-1] == pytest.approx(limit) and speeds.max() == pytest.approx(2)
    assert np.abs(np.diff(speeds[::25])).max() < 0.7
    poses = route.poses(np.arange(stations[0], limit, 0.2))
    steps = np.diff([pose.translation for pose in poses], axis=0)
    forwards = np.array([pose.rotation[:, 1] for pose in poses[1:]])
    assert ((steps * forwards).sum(axis=1) > 0.98 * norm(steps)).all()
    assert poses[-1].translation[0] == pytest.approx(terrain.layout.turn_to, abs=0.05)
    assert 0.2 < np.degrees(forwards[:, 2].std()) < 5


def test_props_stand_clear_of_the_tractors_way_or_are_counted_out():
    def crate(*size):
        mesh = rounded_box(size, 0.01).moved(size[2] / 2 * Z)
        return Prop("crate", Category.OBSTACLE, (Part(mesh, Matte()),), np.array(size))

    terrain = terrain_of("apple")
    props = [crate(0.6, 1.8, 1.1)] * 3 + [crate(2.4, 5.0, 2.6), crate(30.0, 30.0, 3.0)]
    scenery = build_scenery(Seed(0), terrain.layout, False, props)
    parked = [f for f in scenery.near if f.prototype.category == Category.OBSTACLE]
    assert (len(parked), scenery.props_left_out) == (4, 1)
    route = Route(np.random.default_rng(0), terrain, 1.0)
    way = route.places(np.arange(0, route.end, 0.2))[0]
    for fixture in parked:
        corners = fixture.orchard_from_object.apply(fixture.prototype.parts[0].mesh.vertices)
        assert norm(corners[:, None, :2] - way).min() > 0.85


def test_the_scenario_is_own_motion_only_if_a_clip_plays(tmp_path, monkeypatch):
    settings = f"people.motions=[{saved(tmp_path, bvh())}]", "people.motions_share=1"
    settings += "frames=1", "frame_rate=null", "world.scenario=at_centre"
    assert shot(0, *settings).attributes["scenario"] == "own_motion"
    monkeypatch.setattr(Casting, "room", lambda *_: lambda points: np.zeros(len(points), bool))
    assert shot(0, *settings).attributes["scenario"] == "standing"


def test_an_overlong_video_is_refused():
    with pytest.raises(SynthgenError, match="450 frames"):
        load_config("orchard", ["frames=451"])
