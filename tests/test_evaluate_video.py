import numpy as np
import pytest
from exporting import export
from predicting import edited_dataset, in_another_world, saved, score, true_trajectory, tum_text
from sample_data import Id, sample_dataset
from scipy.spatial.transform import Rotation

from synthgen import SynthgenError

SEQUENCE = "000001-front_left"


@pytest.fixture(scope="module")
def true_rows(tmp_path_factory):
    exported = export("mot", tmp_path_factory.mktemp("mot"))
    return np.loadtxt(exported / f"synthgen-test/{SEQUENCE}/gt/gt.txt", delimiter=",")


def score_tracks(tmp_path, rows, line=lambda row: ",".join(f"{n:g}" for n in row), head=""):
    file = saved(tmp_path / f"{SEQUENCE}.txt", head + "\n".join(map(line, rows)))
    return score("tracking", file, "--skip-missing")


def test_tracks_on_riders_are_passed_over_and_hidden_people_still_count(tmp_path, true_rows):
    ours = score_tracks(tmp_path, true_rows[true_rows[:, 7] <= 2])
    assert [ours[name] for name in ("HOTA", "MOTA", "IDF1", "IDSW")] == [1, 1, 1, 0]
    assert ours.json["objects"] == true_rows[:, 6].sum() == 14


def test_a_switch_a_miss_and_a_false_track(tmp_path, true_rows):
    rows = true_rows[true_rows[:, 7] == 1]
    assert [np.sum(rows[:, 1] == who) for who in (Id.WALKER, Id.AT_THE_EDGE)] == [4, 2]
    rows[(rows[:, 1] == Id.WALKER) & (rows[:, 0] > 2), 1] = 50
    rows = rows[(rows[:, 1] != Id.AT_THE_EDGE) | (rows[:, 0] != 2)]
    ours = score_tracks(tmp_path, [*rows, [1, 60, 1, 1, 9, 9, 1, 1, 1]])
    detection, association = 13 / 15, (4 * 2 / 4 + 1 * 1 / 2 + 8) / 13
    wanted = {"DetA": detection, "AssA": association, "HOTA": (detection * association) ** 0.5}
    wanted |= {"MOTA": 1 - 3 / 14, "IDF1": 2 * 11 / (14 + 14), "IDSW": 1}
    assert {name: ours[name] for name in wanted} == pytest.approx(wanted)
    assert [ours.slice("motion", value)["IDSW"] for value in ("moving", "static")] == [1, 0]


def test_a_spreadsheet_of_tracks_is_read(tmp_path, true_rows):
    def line(row):
        return ";".join(f"{n:e}" for n in row[:6]) + ";\r"

    head = "\ufeffFrame;ID;Left;Top;Width;Height\r\n\r\n"
    assert score_tracks(tmp_path, true_rows[true_rows[:, 7] == 1], line, head)["HOTA"] == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows - np.eye(9)[0], "frame 0.*Add 1"),
        (lambda rows: rows + np.eye(9)[0], "frame 5.*1 to 4"),
        (lambda rows: np.vstack([rows, rows[:1]]), "twice in frame 1"),
        (lambda rows: np.where(np.eye(9)[1], -1, rows), "detections and not tracks"),
        (lambda rows: np.where(np.eye(9)[3], np.nan, rows), "line 1 has NaN"),
        (lambda rows: rows[:, :5], "line 1 has 5 numbers"),
        (lambda rows: np.hstack([rows[:, :4], rows[:, 2:4] + rows[:, 4:6]]), "xyxy"),
    ],
)
def test_wrong_tracks_are_refused_with_their_cause(tmp_path, true_rows, change, message):
    with pytest.raises(SynthgenError, match=message):
        score_tracks(tmp_path, change(true_rows))


def test_missing_sequences_and_stills_are_refused_and_no_tracks_score_zero(tmp_path):
    assert score_tracks(tmp_path, [])["HOTA"] == 0
    with pytest.raises(
        SynthgenError, match="nothing for 4 of 8 views, such as 000001_00000_front_r"
    ):
        score("tracking", tmp_path)
    with pytest.raises(SynthgenError, match="needs video"):
        score("tracking", saved(tmp_path / "none.txt", ""), dataset=sample_dataset(video=False))


def score_trajectory(tmp_path, times, poses, *options):
    file = saved(
        tmp_path / f"{SEQUENCE}.txt", "# time x y z qx qy qz qw\n" + tum_text(times, poses)
    )
    return score("odometry", file, "--skip-missing", *options)


def test_a_trajectory_of_the_wrong_scale_in_another_world(tmp_path):
    times, poses = true_trajectory()
    ours = score_trajectory(tmp_path, times, in_another_world(poses, 1.5))
    positions = poses[:, :3, 3]
    spread = np.sqrt(((positions - positions.mean(axis=0)) ** 2).sum(axis=1).mean())
    step = np.sqrt((np.diff(positions, axis=0) ** 2).sum(axis=1).mean())
    assert (ours["ATE"], ours["RPE"]) == pytest.approx((spread / 2, step / 2))
    fitted = score_trajectory(tmp_path, times, in_another_world(poses, 1.5), "--align", "scale")
    assert (fitted["ATE"], fitted["RPE"]) == pytest.approx((0, 0), abs=1e-6)


def test_a_still_camera_is_left_out_when_the_scale_is_fitted(tmp_path):
    times, poses = true_trajectory()

    def stop_right_eye(view):
        if view["camera"]["name"] == "front_right":
            view["camera"]["camera_from_world"] = np.eye(4).tolist()

    dataset = edited_dataset(tmp_path, of_view=stop_right_eye)
    poses[2, 2, 3] += 0.2
    for eye in ("left", "right"):
        saved(tmp_path / f"found/000001-front_{eye}.txt", tum_text(times, poses))

    def scored(*options):
        return score("odometry", tmp_path / "found", *options, dataset=dataset)

    both, left = scored("--align=scale"), scored("--align=scale", "--camera=front_left")
    assert (both["ATE"], both["tracked"]) == (left["ATE"], 1)
    assert "1 sequence(s)" in both.notes
    assert "left out" not in left.notes
    assert not scored("--align=scale", "--camera=front_right").json["metrics"]
    assert scored("--camera=front_right")["ATE"] > 0.4


def test_a_lost_frame_and_a_wrong_turn(tmp_path):
    times, poses = true_trajectory()
    poses[2, :3, :3] = poses[2, :3, :3] @ Rotation.from_rotvec([0, 3, 0], degrees=True).as_matrix()
    ours = score_trajectory(tmp_path, times[:3], poses[:3])
    assert (ours["tracked"], ours["RPE_rotation"]) == pytest.approx((0.75, (9 / 2) ** 0.5))


def test_frame_numbers_for_times_and_inverted_poses_are_named(tmp_path):
    times, poses = true_trajectory()
    with pytest.raises(SynthgenError, match=r"in seconds: 0 to 0\.6"):
        score_trajectory(tmp_path, range(4), poses)
    assert "inverted" in score_trajectory(tmp_path, times, np.linalg.inv(poses)).notes
    assert "inverted" not in score_trajectory(tmp_path, times, poses).notes
