import numpy as np
import pytest
from numpy.testing import assert_allclose
from pose_audit import broken_limits
from scipy.spatial.transform import Rotation
from staging import figure, standing

from synthgen.geometry.transform import rotation, swing, transposed, twist_angle
from synthgen.geometry.vectors import Y, norm, unit
from synthgen.motion import angles
from synthgen.motion.ik import follow, reach, step
from synthgen.people.skeleton import PARENTS, SIDES, Pose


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


@pytest.mark.parametrize("side", SIDES)
def test_an_arm_follows_a_nearby_goal_without_swinging_its_elbow(side):
    skeleton, rng = figure().skeleton, np.random.default_rng(2)
    arm = {
        f"{side}_shoulder": angles.ball_joint(side, 0.6, 0.3),
        f"{side}_elbow": angles.elbow(1.2),
    }
    pose, wrist, elbow = standing(figure()).with_joints(arm), f"{side}_wrist", f"{side}_elbow"
    before = skeleton.joints(pose)
    for shift in 0.01 * unit(rng.normal(size=(10, 3))):
        goal = before.position(wrist) + shift, rotation(Y, 0.1) @ before.orientation(wrist)
        after = skeleton.joints(pose.with_joints(follow(skeleton, before, side, *goal)))
        assert_allclose(after.position(wrist), goal[0], atol=1e-6)
        assert_allclose(after.orientation(wrist), goal[1], atol=1e-6)
        assert norm(after.position(elbow) - before.position(elbow)) < 0.02
