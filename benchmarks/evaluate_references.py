"""The field's own scorers, which tests/test_evaluate_references.py holds ours to.

    python benchmarks/evaluate_references.py TOOL TRUTH PREDICTIONS

They cannot be installed beside Blender's numpy, so this runs in the environment that
export_readers.py describes, and prints JSON.
"""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np


def trackeval_scores(exported, tracks):
    import trackeval

    quiet = {"PRINT_CONFIG": False}
    places = {"GT_FOLDER": str(exported), "BENCHMARK": "synthgen", "SPLIT_TO_EVAL": "train"}
    places |= {"TRACKERS_FOLDER": str(tracks), "TRACKERS_TO_EVAL": ["ours"]}
    dataset = trackeval.datasets.MotChallenge2DBox(places | quiet)
    sequences = {
        name: dataset.get_preprocessed_seq_data(
            dataset.get_raw_seq_data("ours", name), "pedestrian"
        )
        for name in dataset.seq_list
    }
    scores, metrics = {}, trackeval.metrics
    for metric in (metrics.HOTA(), metrics.CLEAR(quiet), metrics.Identity(quiet)):
        scores |= metric.combine_sequences(
            {k: metric.eval_sequence(v) for k, v in sequences.items()}
        )
    return {
        name: np.mean(scores[name]) for name in ("HOTA", "DetA", "AssA", "MOTA", "IDF1", "IDSW")
    }


def panoptic_scores(exported, file):
    """By cityscapesScripts' copy of COCO's scorer."""
    from cityscapesscripts.evaluation import evalPanopticSemanticLabeling as scorer

    truth = json.loads((exported / "annotations/panoptic_train.json").read_bytes())
    pairs = zip(truth["annotations"], json.loads(file.read_bytes())["annotations"], strict=True)
    classes = {category["id"]: category for category in truth["categories"]}
    folders = exported / "panoptic/train", file.with_suffix("")
    totals = scorer.pq_compute_single_core(0, list(pairs), *folders, classes)
    kinds = {"PQ": None, "PQ_things": True, "PQ_stuff": False}
    return {name: totals.pq_average(classes, kind)[0]["pq"] for name, kind in kinds.items()}


def evo_scores(true_file, file):
    from evo.core import metrics
    from evo.tools.file_interface import read_tum_trajectory_file

    true, found = map(read_tum_trajectory_file, (true_file, file))
    found.align(true, correct_scale=True)
    relation = metrics.PoseRelation
    scorers = {
        "ATE": metrics.APE(relation.translation_part),
        "RPE": metrics.RPE(relation.translation_part),
        "RPE_rotation": metrics.RPE(relation.rotation_angle_deg),
    }
    for scorer in scorers.values():
        scorer.process_data((true, found))
    return {name: s.get_statistic(metrics.StatisticsType.rmse) for name, s in scorers.items()}


def ssim_scores(originals, pictures):
    from skimage.io import imread
    from skimage.metrics import structural_similarity

    as_published = {"gaussian_weights": True, "use_sample_covariance": False, "channel_axis": 2}
    scores = [
        structural_similarity(imread(file), imread(pictures / f"{file.stem}.png"), **as_published)
        for file in originals.rglob("*.jpg")
    ]
    return {"SSIM": np.mean(scores)}


if __name__ == "__main__":
    tools = {"trackeval": trackeval_scores, "panoptic": panoptic_scores}
    tools |= {"evo": evo_scores, "ssim": ssim_scores}
    with redirect_stdout(sys.stderr):
        result = tools[sys.argv[1]](*map(Path, sys.argv[2:]))
    print(json.dumps(result))
