import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import cKDTree

from synthgen.config.people import PeopleOptions
from synthgen.geometry.mesh import join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.shapes import revolve
from synthgen.geometry.vectors import Y, Z, norm, unit
from synthgen.motion import angles
from synthgen.people.assemble import assemble, bare_skin
from synthgen.people.attire import Attire, HatLine
from synthgen.people.body import Piece, build_body
from synthgen.people.head.build import build_head, skin_material
from synthgen.people.head.expressions import EXPRESSIONS, FACE_UNITS, sample_expression
from synthgen.people.head.eyes import build_eyes
from synthgen.people.head.facial_hair import build_beard
from synthgen.people.head.hair import build_hair
from synthgen.people.head.looks import sample_looks
from synthgen.people.head.mouth import build_mouth
from synthgen.people.head.styles import BEARDS, CUTS
from synthgen.people.skeleton import SIDES, Pose
from synthgen.people.traits import sample_traits
from synthgen.seeds import Seed
from synthgen.surfaces.colour import decode_srgb, luminance
from synthgen.surfaces.materials import Fabric, Skin

BARE = Attire((), np.zeros(19158, bool))
PEOPLE = {
    "toddler": {"age": 2, "face": 1},
    "obese man": {"age": 45, "sex": "male", "weight": 1, "muscle": 1, "face": 1},
    "frail woman": {"age": 90, "sex": "female", "weight": 0, "muscle": 0, "face": 1},
}
HAIRY = [name for name in CUTS if name != "bald"]
SCALP_SHOWS = ("buzz", "crew", "cornrows", "braids", "locs")


@cache
def person(name):
    seed = Seed(1).child(name)
    traits = sample_traits(seed, PeopleOptions(**PEOPLE[name]))
    return build_body(seed, traits), replace(sample_looks(seed, traits), balding=0)


@cache
def skin_bvh(name):
    return Bvh(person(name)[0].skin)


def population(count, **options):
    seeds = [Seed(2).child(index) for index in range(count)]
    return [sample_looks(seed, sample_traits(seed, PeopleOptions(**options))) for seed in seeds]


def hair(name, style, attire=BARE, **changes):
    body, looks = person(name)
    (piece,) = build_hair(body, replace(looks, hair_style=style, **changes), attire)
    return piece


def posed(body, pieces, face=None, joints=None):
    """The skin's mesh and then each piece's, and the joints."""
    figure = assemble(body, [bare_skin(body, BARE, Skin()), *pieces], list(face or {}), {})
    pose = Pose(body.skeleton.at("pelvis"), face=face or {}).with_joints(joints or {})
    cuts = np.cumsum([len(part.mesh.vertices) for part in figure.parts])[:-1]
    vertices = np.split(figure.vertices(pose), cuts)
    meshes = [part.mesh.with_vertices(v) for part, v in zip(figure.parts, vertices)]
    return meshes, body.skeleton.joints(pose)


def distances_from_front(mesh, centre, half_size):
    """Along a grid of parallel rays that look at `centre`."""
    x, z = np.mgrid[-1:1:21j, -1:1:21j].reshape(2, -1) * half_size
    origins = centre + np.column_stack([x, np.ones_like(x), z])
    return Bvh(mesh).cast(origins, np.broadcast_to(-Y, origins.shape)).distance


def albedo_at(body, material, points):
    """Of the skin's triangles nearest to some points."""
    faces = cKDTree(body.vertices[body.skin.faces].mean(axis=1)).query(points)[1]
    u, v = (body.skin.uv[faces].mean(axis=-2) * 1024).astype(int).T
    return decode_srgb(material.texture.pixels[1023 - v, u])


@pytest.mark.parametrize("name", PEOPLE)
@pytest.mark.parametrize("style", HAIRY)
def test_hair_covers_the_head_and_leaves_the_eyes_clear(name, style):
    body, _ = person(name)
    piece = hair(name, style)
    assert np.isfinite(piece.mesh.vertices).all()
    assert len(piece.mesh.faces) < 16_000
    assert_allclose(piece.binding.sum(axis=1), 1)
    eyes = [body.skeleton.at(f"{side}_eyeball") for side in SIDES]
    for eye in eyes:
        assert (distances_from_front(piece.mesh, eye, 0.008) > 1).all()
    # Seen from outside, the top and back of the head lie under hair.
    centre = np.mean(eyes, axis=0) + body.scale * np.array([0, -0.07, 0.02])
    rays = unit(Z - 0.5 * Y + np.random.default_rng(0).uniform(-0.5, 0.5, (300, 3)))
    to_hair, to_skin = (
        bvh.cast(centre + rays, -rays).distance for bvh in (Bvh(piece.mesh), skin_bvh(name))
    )
    assert np.mean(to_hair < to_skin) > (0.15 if style in SCALP_SHOWS else 0.7)


@pytest.mark.parametrize("style", HAIRY)
def test_hair_stays_within_the_room_under_a_hat(style):
    name = list(PEOPLE)[HAIRY.index(style) % len(PEOPLE)]
    body, _ = person(name)
    line = HatLine(body.skeleton.at("left_eyeball") + 0.035 * Z, unit(Z - 0.25 * Y))
    points = hair(name, style, replace(BARE, hat_line=line)).mesh.vertices
    under = points[(points - line.point) @ line.normal > 0]
    centre = line.point * [0, 1, 1] - 0.07 * Y
    skin = skin_bvh(name).cast(centre, unit(under - centre)).distance
    assert (norm(under - centre) - skin).max() < line.room


@pytest.mark.parametrize("style", ["long_straight", "long_wavy", "braids"])
def test_long_hair_lies_outside_a_collar(style):
    body, _ = person("frail woman")
    neck = body.skeleton.at("neck") + 0.02 * Y
    collar = revolve([(0.11, -0.04), (0.11, 0.03)], 48).moved(neck)
    worn = Piece(collar, Fabric(), body.bind(collar.vertices, body.base.group("body")))

    def nearest(attire):
        offsets = hair("frail woman", style, attire).mesh.vertices - neck
        return norm(offsets[np.abs(offsets[:, 2]) < 0.02, :2]).min()

    assert nearest(BARE) < 0.1
    assert nearest(replace(BARE, pieces=(worn,))) > 0.107


def test_long_hair_turns_with_the_head_above_and_stays_on_the_back_below():
    body, _ = person("frail woman")
    piece = hair("frail woman", "long_straight")
    (_, still), _ = posed(body, [piece])
    (_, turned), _ = posed(body, [piece], joints=angles.neck(0, 0, np.radians(60)))
    heights, moves = still.vertices[:, 2], norm(turned.vertices - still.vertices)
    assert np.median(moves[heights > body.skeleton.at("left_eyeball")[2]]) > 0.05
    assert np.median(moves[heights < body.skeleton.at("neck")[2] - 0.05]) < 0.01


@pytest.mark.parametrize("name", PEOPLE)
def test_hair_tied_at_the_nape_does_not_cross_the_face(name):
    body, _ = person(name)
    between_eyes = body.skeleton.at("left_eyeball") * [0, 1, 1]
    high_hat = replace(BARE, hat_line=HatLine(between_eyes + 0.08 * Z, Z))
    offsets = hair(name, "bun", high_hat).mesh.vertices - between_eyes
    assert offsets[offsets[:, 2] < 0.02, 1].max() < -0.005


def test_balding_bares_the_top_and_keeps_the_back():
    body, _ = person("obese man")
    centre = body.skeleton.at("left_eyeball") * [0, 1, 1] - 0.07 * Y
    scatter = np.random.default_rng(0).uniform(-0.2, 0.2, (100, 3))
    bvh = Bvh(hair("obese man", "crop", balding=1).mesh)
    assert (bvh.cast(centre, Z + scatter).face < 0).all()
    assert (bvh.cast(centre, -Y + scatter).face >= 0).mean() > 0.7


def test_what_is_worn_can_hide_hair_and_beard():
    body, looks = person("obese man")
    looks = replace(looks, hair_style="crop", beard="full")
    pieces = build_head(body, looks, BARE)
    assert sum(len(piece.mesh.faces) for piece in pieces) < 19_000
    for hidden in ("hides_hair", "hides_beard"):
        assert len(build_head(body, looks, replace(BARE, **{hidden: True}))) == len(pieces) - 1
    assert len(build_head(body, looks, BARE, hair=False, brows=False)) == len(pieces) - 2


@pytest.mark.parametrize("name", PEOPLE)
def test_pupils_follow_the_gaze(name):
    body, looks = person(name)
    up, left = 0.2, 0.4
    (_, ball), joints = posed(body, build_eyes(body, looks)[:1], joints=angles.gaze(up, left))
    pupil = ball.vertices[ball.tint.max(axis=1) < 0.005].mean(axis=0)
    sight = [-np.sin(left) * np.cos(up), np.cos(left) * np.cos(up), np.sin(up)]
    assert_allclose(unit(pupil - joints.position("left_eyeball")), sight, atol=0.06)


@pytest.mark.parametrize("name", PEOPLE)
def test_a_blink_covers_the_eye(name):
    body, looks = person(name)

    def showing(expression):
        (skin, ball), joints = posed(body, build_eyes(body, looks)[:1], EXPRESSIONS[expression])
        eye = joints.position("left_eyeball")
        return np.sum(distances_from_front(ball, eye, 0.01) < distances_from_front(skin, eye, 0.01))

    assert showing("neutral") > 80
    assert showing("blink") < 0.03 * showing("neutral")


@pytest.mark.parametrize("name", PEOPLE)
def test_teeth_show_in_a_laugh_and_not_through_closed_lips(name):
    body, looks = person(name)

    def showing(face):
        (skin, *mouth), _ = posed(body, build_mouth(body, looks), face)
        teeth = join(*mouth[:2])
        seen = [distances_from_front(m, teeth.vertices.mean(axis=0), 0.03) for m in (teeth, skin)]
        return np.sum(seen[0] < seen[1])

    assert showing({}) < 12 < showing(EXPRESSIONS["laugh"])


def test_a_beard_drops_with_the_jaw():
    body, looks = person("obese man")
    beard = build_beard(body, replace(looks, beard="goatee"), BARE)
    shut, gaping = (posed(body, beard, face)[0][1].vertices for face in ({}, {"jawOpen": 1}))
    assert np.median(shut[:, 2] - gaping[:, 2]) > 0.008


def test_skin_runs_from_light_to_dark_with_paler_palms():
    body, looks = person("obese man")
    at = body.skeleton.at
    middle = (at("right_wrist") + at("right_middle1")) / 2
    across = unit(np.cross(at("right_index1") - middle, at("right_little1") - middle))
    palmward = across * -np.sign(across[2])
    places = [at("right_elbow") + 0.04 * Z, middle + 0.02 * palmward, middle - 0.02 * palmward]
    tones = [skin_material(body, replace(looks, skin_tone=tone)) for tone in (1, 4, 7, 10)]
    arm, palm, back = np.array([luminance(albedo_at(body, skin, places)) for skin in tones]).T
    assert (np.diff(arm) < 0).all()
    assert 0.33 < arm[0] < 0.55
    assert 0.025 < arm[-1] < 0.06
    assert palm[-1] > 2 * back[-1]


def test_the_scalp_is_painted_unless_other_hair_will_be_worn():
    body, looks = person("obese man")
    looks = replace(looks, skin_tone=1, hair_style="crop", hair_colour="black", grey=0)
    top = [body.skeleton.at("head_top")]
    assert luminance(albedo_at(body, skin_material(body, looks), top)) < 0.05
    assert luminance(albedo_at(body, skin_material(body, looks, hair=False), top)) > 0.3


def test_a_population_has_every_tone_style_and_beard():
    everyone = population(900)
    records = json.loads(json.dumps([looks.attributes for looks in everyone]))
    assert {record["skin_tone"] for record in records} == set(range(1, 11))
    assert {record["hair_style"] for record in records} == set(CUTS)
    assert {looks.beard for looks in everyone} == set(BEARDS)


def test_looks_suit_age():
    for child in population(100, age=(2, 17)):
        assert child.beard == "none"
        assert not (child.make_up or child.lipstick or child.grey or child.balding)
    old_men = population(100, age=(75, 90), sex="male")
    assert np.mean([looks.attributes["hair_colour"] == "grey" for looks in old_men]) > 0.8
    assert np.mean([looks.attributes["balding"] for looks in old_men]) > 0.5


def test_sampled_expressions_use_only_baked_units_and_are_mostly_neutral():
    rng = np.random.default_rng(0)
    names, faces = zip(*(sample_expression(rng) for _ in range(1000)))
    assert set(names) == set(EXPRESSIONS)
    assert names.count("neutral") > 500
    assert {unit for face in faces for unit in face} == set(FACE_UNITS)
    assert all(0 <= strength <= 1 for face in faces for strength in face.values())


def test_the_same_seed_gives_the_same_head():
    body, _ = person("obese man")

    def head(root):
        looks = sample_looks(Seed(root), body.traits)
        meshes = [piece.mesh for piece in build_head(body, looks, BARE)]
        return join(*meshes).vertices, skin_material(body, looks).texture.pixels

    for first, again, other in zip(head(5), head(5), head(6)):
        assert_array_equal(first, again)
        assert not np.array_equal(first, other)
