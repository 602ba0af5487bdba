"""Who is scored: not the camera's wearer, and the rest as --where and the slices ask."""

from statistics import fmean

import pytest
from predicting import coco_truth, edited_dataset, noisy_boxes, saved, score, views
from sample_data import Id
from test_evaluate_detection import pycocotools_scores

PEOPLE = [Id.WALKER, Id.AT_THE_EDGE, Id.FAR, Id.PASSING_BEHIND, Id.RIDER]


def sightings(ids):
    return [
        (view, item) for view in views() for item in view.objects if item.area and item.id in ids
    ]


def finding(ids, folder):
    found = [
        {
            "image_id": view.name,
            "category_id": int(person.category),
            "bbox": person.bbox,
            "score": 1,
        }
        | {name: getattr(person, name)[:17].tolist() for name in ("keypoints", "keypoints_3d")}
        for view, person in sightings(ids)
    ]
    return saved(folder / "p.json", found)


def test_the_wearer_need_not_be_found_here_or_by_pycocotools(tmp_path):
    def wear(shot):
        shot["instances"][Id.WALKER - 1]["attributes"]["wearer"] = True

    dataset, others = edited_dataset(tmp_path, wear), finding(PEOPLE[1:], tmp_path)
    for task, metric in (("detection", "AP"), ("keypoints", "AR"), ("pose3d", "found")):
        assert score(task, others, dataset=dataset)[metric] == 1
    truth = coco_truth(tmp_path / "coco", dataset=dataset)
    found = noisy_boxes(truth, 0)
    ours = score("detection", saved(tmp_path / "noisy.json", found), dataset=dataset)
    assert ours["AP"] == pytest.approx(pycocotools_scores(truth, found)["AP"], abs=1e-9)


def test_heavily_hidden_people_count_only_where_they_are_asked_for(tmp_path):
    def ask(shot):
        shot["attributes"]["world.occlusion"] = "heavy" if shot["shot"] else "clear"

    def hide(view):
        for item in view["objects"]:
            is_hidden = item["id"] in (Id.WALKER, Id.AT_THE_EDGE)
            item["attributes"]["occlusion"] = "heavy" if is_hidden else "clear"

    dataset, found = edited_dataset(tmp_path, ask, hide), finding(PEOPLE[1:], tmp_path)

    def scored(*options):
        return score("detection", found, *options, dataset=dataset)

    sliced = scored("--by=world.occlusion", "--by=occlusion", "--by=motion")
    of_all = fmean(p.id != Id.WALKER for view, p in sightings(PEOPLE) if view.shot.index)
    assert sliced["ADR"] == sliced.slice("world.occlusion", "clear")["ADR"] == 1
    assert "ADR" not in sliced.slice("motion", "static").json["metrics"]
    assert "heavily" not in sliced.notes
    of_heavy = fmean(p.id != Id.WALKER for _, p in sightings([Id.WALKER, Id.AT_THE_EDGE]))
    for name, rate in (("occlusion", of_heavy), ("world.occlusion", of_all)):
        alone = scored(f"--where={name}=heavy")
        assert [sliced.slice(name, "heavy")["ADR"], alone["ADR"]] == pytest.approx([rate, rate])
        assert "counts heavily occluded" in alone.notes


def test_shots_and_people_that_lack_an_attribute_fail_its_condition(tmp_path):
    def dress(shot):
        shot["instances"][Id.WALKER - 1]["attributes"]["hat"] = "cap"
        shot["attributes"] |= {"fruit": "apple"} if shot["shot"] == 0 else {}

    dataset, found = edited_dataset(tmp_path, dress), finding([Id.WALKER], tmp_path)

    def counted(condition):
        options = ["--category=person", "--category=rider", "--category=car", "--where", condition]
        scores = score("detection", found, *options, dataset=dataset).json
        return scores["views"], scores["objects"]

    assert counted("hat=cap") == counted("hat!=helmet") == (16, len(sightings([Id.WALKER, Id.CAR])))
    everything = len(sightings([*PEOPLE, Id.CAR]))
    assert counted("split=train") == (16, everything)
    assert counted("fruit=apple") == counted("night=false") != (16, everything)
