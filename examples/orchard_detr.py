"""Where does DETR, which has seen only COCO's photos, fail in an orchard?

    pip install -r examples/orchard_detr-requirements.txt
    synthgen render --config examples/orchard_detr.yaml --out out/matrix
    python examples/orchard_detr.py out/matrix out/detr

It corrupts the dataset, runs DETR on every copy, and prints two Markdown tables. Stop it at any
time, and run it again to continue. With --predict-only it takes any dataset, and just writes
OUT/clean.json for `synthgen evaluate detection --classes coco`.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from detr import detect
from PIL import Image
from tqdm import tqdm

from synthgen import Dataset, SynthgenError

CORRUPTIONS = ["blur=3", "haze=30"]
# The Average Detection Rate of NREC's best detector, on their real data.
NREC = {
    "occlusion": {"clear": 0.67, "partial": 0.47, "heavy": 0.17},
    "pose": {"typical": 0.63, "unusual": 0.41},
    "scale": {"large": 0.69, "small": 0.48},
}


def predict(dataset, results):
    """Writes COCO results that name their pictures. Each picture's are kept as they are made."""
    kept = results.parent / ".kept" / dataset.header["fingerprint"][:16]
    kept.mkdir(parents=True, exist_ok=True)
    found = []
    for view in tqdm(dataset, results.stem, unit="view"):
        if not (file := kept / f"{view.name}.json").exists():
            draft = file.with_suffix(".part")
            draft.write_text(json.dumps(detect(Image.fromarray(view.image))))
            draft.replace(file)
        found += [item | {"image_id": view.name} for item in json.loads(file.read_text())]
    results.write_text(json.dumps(found))


def synthgen(*arguments):
    done = subprocess.run([sys.executable, "-m", "synthgen", *arguments], stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def figures(part):
    cells = []
    for score in map(part["metrics"].get, ("ADR", "AP50")):
        has_interval = score and score["low"] is not None
        interval = f" ({score['low']:.2f} to {score['high']:.2f})" if has_interval else ""
        cells.append(f"{score['value']:.2f}{interval}" if score else "-")
    return " | ".join(cells)


def print_tables(scores):
    parts = {(part["attribute"], part["value"]): part for part in scores["slices"]}
    print("| Slice | People | DETR's ADR | DETR's AP50 | NREC's ADR |\n|---|---|---|---|---|")
    for attribute, rates in NREC.items():
        for value, rate in rates.items():
            if part := parts.get((attribute, value)):
                print(f"| {attribute}: {value} | {part['objects']} | {figures(part)} | {rate} |")
    print("\n| Pictures | ADR | AP50 |\n|---|---|---|")
    for result in (scores, *scores["compared"]):
        print(f"| {result['name']} | {figures(result)} |")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("dataset", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", action="append", help="a corruption, as for `synthgen corrupt`")
    parser.add_argument("--camera", action="append", default=[], help="only this camera")
    parser.add_argument("--predict-only", action="store_true")
    args = parser.parse_args()
    cameras = args.camera or None
    if args.predict_only:
        return predict(Dataset(args.dataset).filter(camera=cameras), args.out / "clean.json")
    copies = args.out / "copies"
    synthgen("corrupt", args.dataset, copies, *(f"--only={c}" for c in args.only or CORRUPTIONS))
    for copy in sorted(header.parent for header in copies.glob("*/dataset.json")):
        predict(Dataset(copy).filter(camera=cameras), args.out / f"{copy.name}.json")
    options = ["--classes=coco", "--category=person", *(f"--camera={c}" for c in args.camera)]
    options += ["--json", "--page", args.out / "index.html"]
    print_tables(json.loads(synthgen("evaluate", "detection", copies, args.out, *options)))


if __name__ == "__main__":
    try:
        main()
    except SynthgenError as error:
        sys.exit(str(error))
