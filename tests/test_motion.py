import numpy as np
import pytest
from numpy.testing import assert_allclose
from pose_audit import Audit, broken_limits
from scipy.spatial.transform import Rotation
from staging import figure, standing

from synthgen.config.cabin import CAR_KINDS, HAND_PLACES
from synthgen.config.load import load_config
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.geometry.transform import rotation, swing, transposed, twist_angle
from synthgen.geometry.vectors import Y, norm, unit
from synthgen.motion import angles
from synthgen.motion.ik import reach, step
from synthgen.people.skeleton import INDEX, PARENTS, SIDES, Pose
from synthgen.scene.taxonomy import Category
from synthgen.worlds.cabin.anchors import PLACES
from synthgen.worlds.car.spec import CAR_TYPES


def test_rotations_agree_with_scipy():
    rng = np.random.default_rng(0)
    axes, turns = unit(rng.normal(size=(50, 3))), rng.uniform(-3, 3, 50)
    expected = Rotation.from_rotvec(axes * turns[:, None]).as_matrix()
    assert_allclose(rotation(axes, turns), expected, atol=1e-12)
    assert_allclose(twist_angle(swing(axes, rng.normal(size=(50, 3))) @ expected, axes), turns)


def test_the_modelled_stance_is_a_pose_that_leaves_the_mesh_alone():
    skeleton = figure().skeleton
    frames = skeleton.rest_from_neutral
    local = transposed(frames[np.maximum(PARENTS, 0)]) @ frames
    assert_allclose(
        figure().vertices(Pose(skeleton.at("pelvis"), local)), figure().mesh.vertices, atol=1e-5
    )


@pytest.mark.parametrize("side", SIDES)
def test_an_arm_reaches_where_a_known_pose_put_it_and_leaves_the_back_alone(side):
    skeleton, rng = figure().skeleton, np.random.default_rng(1)
    start = standing(figure()).with_joints(angles.trunk(0.2, 0.1, -0.3))
    wrist = f"{side}_wrist"
    for _ in range(20):
        known = skeleton.joints(
            start.with_joints(
                {
                    f"{side}_shoulder": angles.ball_joint(
                        side, *rng.uniform([0, 0, -0.3], [1.2, 0.5, 0.5])
                    ),
                    f"{side}_elbow": angles.elbow(rng.uniform(0.8, 2)),
                    wrist: angles.wrist(side, *rng.uniform(-0.2, 0.2, 3)),
                }
            )
        )
        goal = known.position(wrist)[None], known.orientation(wrist)[None]
        found = reach(skeleton, skeleton.joints(start), side, *goal)
        assert len(found)
        for index in range(len(found)):
            pose = start.with_joints(found.rotations(index))
            joints = skeleton.joints(pose)
            assert_allclose(joints.position(wrist), goal[0][0], atol=1e-6)
            assert_allclose(joints.orientation(wrist), goal[1][0], atol=1e-6)
            assert_allclose(joints.position("head"), known.position("head"))
            assert broken_limits(pose, joints) == []


def test_goals_out_of_reach_have_no_solution():
    skeleton = figure().skeleton
    joints = skeleton.joints(standing(figure()))
    assert len(reach(skeleton, joints, "left", joints.position("chest")[None] + 2 * Y, None)) == 0
    assert step(skeleton, joints, "left", joints.position("pelvis") + 2 * Y, np.eye(3), Y) is None


def test_the_config_offers_every_car_and_place():
    assert set(CAR_KINDS) == set(CAR_TYPES)
    assert set(HAND_PLACES) == set(PLACES)


BODIES = [
    "people={height: 1.5, weight: 1}",
    "people={height: 1.98, weight: 0.7}",
    "people={weight: 0}",
]


@pytest.mark.parametrize(("number", "kind"), list(enumerate(CAR_KINDS)))
def test_drivers_reach_their_anchors_within_limits_and_stay_out_of_things(number, kind):
    audit = Audit(load_config("driver", [f"world.car={kind}", BODIES[number % 3]]), number)
    for frame in range(4):
        measured = audit.measure(audit.frame(frame))
        assert measured["wrist_error"] < 0.001
        assert measured["grip_gap"] < 0.04
        assert measured["broken_limits"] == 0
        assert max(measured["inside_car"], measured["inside_torso"]) <= 0.01


def test_the_audit_notices_bad_poses():
    audit = Audit(load_config("driver"), 0)
    pose = audit.frame(0).pose
    assert audit.depths(Pose(pose.pelvis + 0.12 * Y, pose.rotations))[0] > 0.01
    across = {
        "left_shoulder": angles.ball_joint("left", 0, 0, 1.5),
        "left_elbow": angles.elbow(1.6),
    }
    assert audit.depths(pose.with_joints(across))[1] > 0.01
    bent = pose.with_joints({"left_elbow": rotation(Y, 0.1) @ pose.rotations[INDEX["left_elbow"]]})
    assert "elbow sideways" in broken_limits(bent, audit.skeleton.joints(bent))


@pytest.mark.parametrize("place", HAND_PLACES)
def test_the_inner_hand_goes_where_it_is_asked(place):
    config = load_config("driver", [f"world={{hands: {place}, drive_side: left}}", "frames=5"])
    frames = build_scene(config, plan_shot(config, 1)).frame_attributes.values
    assert [frame["right_hand"] for frame in frames].count(place) >= 4


def test_the_belt_lies_on_the_chest_in_every_frame():
    config = load_config("driver", ["world.belt=1", "frames=3"])
    scene = build_scene(config, plan_shot(config, 2))
    for time in scene.times:
        driver, *_, belt = scene.at(time).placed
        assert belt.instance.category == Category.SEAT_BELT
        performance = driver.instance.shape
        chest = performance.figure.skeleton.joints(performance.poses.at(time)).position("chest")
        over_chest = belt.vertices[np.abs(belt.vertices[:, 0] - chest[0]) < 0.03]
        highest = over_chest[over_chest[:, 2].argmax()]
        assert highest[1] > chest[1] + 0.05
        assert norm(driver.vertices - highest).min() < 0.04
