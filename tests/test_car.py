"""The landmarks are checked by casting rays at the meshes, which are built apart from them."""

import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose

from synthgen.errors import SynthgenError
from synthgen.geometry.mesh import join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.transform import basis
from synthgen.geometry.vectors import X, Y, Z, unit
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Display, Glass
from synthgen.worlds.car.build import GeneratedCar
from synthgen.worlds.car.fit import Adjustment
from synthgen.worlds.car.spec import CAR_TYPES, sample_car

ADJUSTMENTS = (
    Adjustment(),
    Adjustment(0.2, 0.06, -0.2, -0.03, -0.05, -0.03),
    Adjustment(-0.14, -0.05, 0.15, 0.08, 0.06, 0.06),
)
CASES = [(kind, 3 * index + k) for index, kind in enumerate(CAR_TYPES) for k in range(3)]


def sphere(count):
    return unit(np.random.default_rng(0).standard_normal((count, 3)))


class Cabin:
    def __init__(self, kind, seed):
        self.spec = sample_car(np.random.default_rng(seed), kind, ("left", "right")[seed % 2])
        self.adjustment = ADJUSTMENTS[seed % 3]
        self.marks = GeneratedCar(self.spec).landmarks(self.adjustment)
        self.seat = self.marks.driver
        classes = GeneratedCar(self.spec).parts(self.adjustment)
        self.parts = [(category, part) for category, parts in classes.items() for part in parts]
        counts = [len(part.mesh.faces) for _, part in self.parts]
        self.category = np.repeat([category for category, _ in self.parts], counts)
        self.is_glass = np.repeat([isinstance(p.material, Glass) for _, p in self.parts], counts)
        self.bvh = Bvh(join(*(part.mesh for _, part in self.parts)))
        self.solid = Bvh(
            join(*(p.mesh for c, p in self.parts if c not in (Category.SEAT, Category.SEAT_BELT)))
        )

    def cast(self, origins, directions):
        """The distance and the class of each ray's first hit."""
        origins, directions = np.broadcast_arrays(np.atleast_2d(origins), directions)
        hits = self.bvh.cast(origins, directions)
        return hits.distance, self.category[hits.face]

    def room(self, origins, directions):
        """How far each ray goes before it meets something that a limb may not enter."""
        return self.solid.cast(*np.broadcast_arrays(np.atleast_2d(origins), directions)).distance

    def along_torso(self, up):
        angle = self.seat.back_angle
        return self.seat.hip + np.outer(up, [0, -np.sin(angle), np.cos(angle)])


built = cache(Cabin)


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0]}-{case[1]}")
def cabin(request):
    return built(*request.param)


def test_the_cabin_is_closed(cabin):
    floor, hip = cabin.seat.floor_height, cabin.seat.hip
    for eye in (
        cabin.along_torso(0.65)[0],
        [-hip[0], 0.4, hip[2] + 0.55],
        [hip[0], 0.6, floor + 0.15],
    ):
        hits = cabin.bvh.cast(eye, sphere(40_000))
        assert np.isfinite(hits.distance).all()
        # Bodywork met before any glass would be seen through a gap.
        outside = cabin.category[hits.face] == Category.EGO_VEHICLE
        assert cabin.is_glass[hits.face][outside].all()


def test_the_driver_sees_out_ahead_and_to_both_sides(cabin):
    eye = np.array([cabin.seat.hip[0], 0.15, cabin.seat.roof_height - 0.19])
    assert cabin.is_glass[cabin.bvh.cast(eye, np.array([Y, X, -X])).face].all()


def test_the_seat_carries_the_hip_point(cabin):
    angle = cabin.seat.back_angle
    below, category = cabin.cast(cabin.seat.hip, -Z)
    assert category == Category.SEAT
    assert_allclose(below, 0.085, atol=0.01)
    backwards = np.array([0, -np.cos(angle), -np.sin(angle)])
    behind, categories = cabin.cast(cabin.along_torso([0.1, 0.25, 0.4, 0.72]), backwards)
    assert (categories == Category.SEAT).all()
    assert_allclose(behind, [0.115, 0.115, 0.115, 0.155], atol=0.015)


def test_every_seat_has_a_cushion_a_backrest_and_its_buckle_on_the_inner_side(cabin):
    seats = cabin.marks.seats
    assert len(seats) == (5 if cabin.spec.package.row_spacing else 2)
    for seat in seats.values():
        backwards = -np.array([0, np.cos(seat.back_angle), np.sin(seat.back_angle)])
        distances, categories = cabin.cast(
            seat.hip + [[0, 0, 0], 0.25 * np.cross(X, -backwards)], [-Z, backwards]
        )
        assert (categories == Category.SEAT).all()
        assert_allclose(distances, [0.085, 0.115], atol=0.025)
        distance, categories = cabin.cast(seat.belt_buckle, sphere(200))
        assert distance[categories == Category.SEAT_BELT].min() < 0.012
    if "rear_left" in seats:
        assert seats["rear_left"].hip[0] < 0 < seats["rear_right"].hip[0]


def test_roof_floor_and_doors_are_where_the_landmarks_say(cabin):
    marks = cabin.marks
    head = marks.driver.hip + np.array([0, -0.1, 0.7])
    if not cabin.spec.has_sunroof:
        assert_allclose(head[2] + cabin.room(head, Z), marks.driver.roof_height, atol=0.006)
    knee = np.array([marks.driver.hip[0], 0.66, marks.driver.floor_height + 0.1])
    assert_allclose(cabin.room(knee, -Z), 0.1, atol=0.004)
    shoulder = [
        0,
        0,
        marks.driver.hip[2] - cabin.adjustment.seat_up + cabin.spec.package.waist - 0.04,
    ]
    assert_allclose(cabin.room(shoulder, np.array([X, -X])), marks.half_width, atol=0.01)


def test_the_rim_is_the_stated_circle_with_room_for_fingers(cabin):
    wheel = cabin.marks.wheel
    angles = np.concatenate(
        [sign * np.linspace(*arc, 12) for arc in wheel.free_arcs for sign in (-1, 1)]
    )
    outward = wheel.car_from_wheel.rotate(
        np.column_stack([np.sin(angles), np.cos(angles), 0 * angles])
    )
    centres = wheel.car_from_wheel.translation + wheel.radius * outward
    axis = wheel.car_from_wheel.rotate(Z)
    for direction in (outward, -outward, axis, -axis):
        assert_allclose(cabin.room(centres, direction), wheel.grip_radius, atol=0.001)
    skin = wheel.grip_radius + 0.001
    assert cabin.room(centres - skin * axis, -axis).min() > 0.06
    assert cabin.room(centres - skin * outward, -outward).min() > 0.025


def test_spots_lie_on_their_surfaces_with_room_above(cabin):
    marks = cabin.marks
    spots = [(spot, Category.DASHBOARD) for spot in marks.screen + marks.dashboard]
    for spot, expected in [
        *spots,
        (marks.accelerator, Category.PEDAL),
        (marks.footrest, Category.PEDAL),
    ]:
        distance, category = cabin.cast(spot.point + 0.08 * spot.normal, -spot.normal)
        assert category == expected
        assert_allclose(distance, 0.08, atol=0.007)
        palm = 0.04 * basis(spot.normal, X)[:, :2].T
        corners = spot.point + np.vstack([palm, -palm]) + 0.08 * spot.normal
        assert cabin.room(corners, -spot.normal).min() > 0.068
    assert marks.accelerator.point[0] > marks.driver.hip[0] > marks.footrest.point[0]


def test_a_hand_fits_over_the_gear_knob(cabin):
    marks, directions = cabin.marks, sphere(300)
    directions = directions[directions[:, 2] > -0.1]
    distance, categories = cabin.cast(marks.gear_knob + 0.09 * directions, -directions)
    assert (categories == Category.GEAR_LEVER).all()
    assert_allclose(0.09 - distance, marks.gear_knob_radius, atol=0.006)


def test_there_is_room_for_legs_and_elbows(cabin):
    hip = cabin.seat.hip * [1, 0, 1] - cabin.adjustment.seat_up * Z
    legs = hip + np.array([(0, y, z) for y in np.linspace(-0.1, 0.52, 20) for z in (0, 0.07, 0.14)])
    assert min(cabin.room(legs, side).min() for side in (X, -X)) > 0.27
    elbows = hip + np.array([(0, y, z) for y in (-0.15, 0, 0.15) for z in (0.14, 0.2, 0.3)])
    assert cabin.room(elbows, np.sign(hip[0]) * X).min() > 0.32
    knees = hip + np.array([(x, 0.55, 0) for x in np.linspace(-0.25, 0.25, 21)])
    assert cabin.room(knees, Z).min() > 0.24


def test_the_belt_and_the_lamp_meet_their_fittings(cabin):
    marks = cabin.marks
    for point, expected in (
        (marks.driver.belt_shoulder, Category.SEAT_BELT),
        (marks.driver.belt_buckle, Category.SEAT_BELT),
    ):
        distance, categories = cabin.cast(point, sphere(200))
        assert distance[categories == expected].min() < 0.012
    distance, category = cabin.cast(marks.dome_light, Z)
    assert category == Category.HEADLINER
    assert 0.02 < distance < 0.06


def test_meshes_are_sound_and_within_budget(cabin):
    assert len(cabin.category) < 72_000
    assert all(np.isfinite(part.mesh.vertices).all() for _, part in cabin.parts)
    textures = [getattr(part.material, "texture", None) for _, part in cabin.parts]
    assert max(max(texture.pixels.shape) for texture in textures if texture) <= 512


def test_screens_read_from_left_to_right(cabin):
    screens = [
        p.mesh for _, p in cabin.parts if isinstance(p.material, Display) and p.material.texture
    ]
    assert len(screens) == 2
    for mesh in screens:
        assert (
            np.corrcoef(mesh.vertices[mesh.faces][..., 0].ravel(), mesh.uv[..., 0].ravel())[0, 1]
            > 0.99
        )


@pytest.mark.parametrize("kind", CAR_TYPES)
def test_the_other_drive_side_is_a_mirror_image_but_for_the_pedals(kind):
    left, right = (sample_car(np.random.default_rng(5), kind, side) for side in ("left", "right"))
    assert replace(right, drive_side="left") == left
    assert json.loads(json.dumps(right.attributes))["drive_side"] == "right"
    one, other = (GeneratedCar(spec).parts(ADJUSTMENTS[1]) for spec in (left, right))
    for category in one.keys() - {Category.PEDAL}:
        for a, b in zip(one[category], other[category], strict=True):
            assert_allclose(a.mesh.vertices * [-1, 1, 1], b.mesh.vertices)


@pytest.mark.parametrize(
    ("kind", "side", "hint"), [("sedam", "left", "sedan"), ("van", "rigt", "right")]
)
def test_unknown_names_are_refused_with_a_hint(kind, side, hint):
    with pytest.raises(SynthgenError, match=f"Did you mean '{hint}'"):
        sample_car(np.random.default_rng(0), kind, side)
