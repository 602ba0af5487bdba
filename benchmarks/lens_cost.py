"""What a frame costs through each lens, beside a pinhole's: picture, labels and sensor.

python benchmarks/lens_cost.py [--config driver] [--set KEY=YAML]...
"""

import argparse
import os
import time
from dataclasses import replace

from synthgen.blender_scripts.film import QUALITIES
from synthgen.blender_scripts.films import load_films
from synthgen.blender_scripts.stage import Stage

from synthgen.config.load import load_config
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.labels.view import Labeller
from synthgen.seeds import Seed
from synthgen.sensors.capture import capture
from synthgen.sensors.lens import Fisheye

BARREL = (-0.3, 0.1, 0.001, 0.0005, 0.0)


def cpu_seconds_a_frame(scene, quality):
    """Over the whole shot, so that setting the lens up is paid for."""
    start, (camera,), seed = time.process_time(), scene.cameras, Seed(0)
    stage, labeller = Stage(scene), Labeller(scene)
    (film,) = load_films(stage, scene, quality, seed, 2)
    for moment in scene.times:
        snapshot = scene.at(moment)
        stage.show(snapshot)
        maps = labeller.label(snapshot, camera).maps
        exposed = film.expose(moment, maps)
        capture(exposed, maps.depth, camera, film.gain, seed.stream("sensor"))
    return (time.process_time() - start) / len(scene.times)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--config", default="driver")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--shot", type=int, default=1)
    arguments = parser.parse_args()
    config = load_config(arguments.config, ["frames=3", *arguments.set])
    scene = build_scene(config, plan_shot(config, arguments.shot))
    camera = scene.cameras[0]
    lenses = {
        "pinhole": camera.lens,
        "distorted": replace(camera.lens, distortion=BARREL),
        "fisheye, same field": Fisheye.from_fov(camera.lens.resolution, camera.lens.horizontal_fov),
        "fisheye, 160 degrees": Fisheye.from_fov(camera.lens.resolution, 2.793),
    }
    report = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)  # Blender prints a line for each render.
    costs = {}
    for name, lens in lenses.items():
        refitted = replace(scene, cameras=(replace(camera, lens=lens),))
        costs[name] = cpu_seconds_a_frame(refitted, QUALITIES[config.render.quality])
        print(
            f"{name:22}{costs[name]:6.2f} CPU-s {costs[name] / costs['pinhole']:5.2f}x",
            file=report,
        )


if __name__ == "__main__":
    main()
