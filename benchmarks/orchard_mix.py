"""How hard the orchard's default mix is, and what a shot costs to build. Nothing is rendered.

python benchmarks/orchard_mix.py [--shots 60] [--set KEY=YAML]...

It labels the left eye's first, middle and last frame of each shot.
"""

import argparse
import time
from collections import Counter

import numpy as np

from synthgen.config.load import load_config
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.labels.view import Labeller
from synthgen.scene.taxonomy import Category

TARGETS = {"partly or heavily hidden": 0.25, "small": 0.25, "unusual pose": 0.15}


def people_of(scene):
    """The records of the people who are listed in the sampled frames."""
    labeller, last = Labeller(scene), len(scene.times) - 1
    for frame in sorted({0, last // 2, last}):
        record = labeller.label(scene.at(scene.times[frame]), scene.cameras[0]).record
        yield from (o for o in record["objects"] if o["category_id"] == Category.PERSON)


def tags_of(person, asked):
    tags = person["attributes"]
    return {
        "partly or heavily hidden": tags["occlusion"] != "clear",
        "heavily hidden": tags["occlusion"] == "heavy",
        "small": tags["scale"] == "small",
        "large": tags["scale"] == "large",
        "unusual pose": tags["pose"] == "unusual",
        "sitting, lying, falling or getting up": tags["action"] in ("sit", "lie", "fall", "get_up"),
        "moving": tags["motion"] == "moving",
    } | ({"in the band asked for": tags["occlusion"] == asked} if asked else {})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shots", type=int, default=60)
    parser.add_argument("--set", action="append", default=[], dest="overrides")
    arguments = parser.parse_args()
    config = load_config("orchard", ["frames=30", *arguments.overrides])
    build_scene(config, plan_shot(config, 0))  # loads what every later shot reuses
    counts, seconds, seen, unseen = Counter(), [], 0, 0
    for shot in range(arguments.shots):
        started = time.process_time()
        scene = build_scene(config, plan_shot(config, shot))
        seconds.append(time.process_time() - started)
        if scene.attributes["scenario"] == "empty":
            continue
        for person in people_of(scene):
            seen, unseen = seen + bool(person["area"]), unseen + (not person["area"])
            if person["area"]:
                counts.update(tags_of(person, scene.attributes["occlusion_asked"]))
    print(f"{seen} people in sight and {unseen} wholly hidden, in {arguments.shots} shots")
    for name, count in counts.items():
        target = f" (at least {TARGETS[name]:.0%})" if name in TARGETS else ""
        print(f"{name}: {count / seen:.0%}{target}")
    print(f"CPU-seconds to build a shot: median {np.median(seconds):.1f}, most {max(seconds):.1f}")


if __name__ == "__main__":
    main()
