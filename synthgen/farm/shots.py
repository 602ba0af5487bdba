"""From a shot's plan to its Scene."""

from dataclasses import replace

from synthgen.config.schema import Config
from synthgen.farm.plan import ShotPlan
from synthgen.light.daylight import sample_daylight
from synthgen.scene.scene import Scene
from synthgen.seeds import Seed
from synthgen.worlds.cabin.build import build
from synthgen.worlds.contract import Supplies


def build_scene(config: Config, plan: ShotPlan) -> Scene:
    seed = Seed(config.seed).child("shot", plan.index)
    daylight = sample_daylight(seed.child("light"), config.light)
    scene = build(
        config.world, seed.child("world"), Supplies(config, seed, plan.identity, daylight)
    )
    backdrop = scene.lighting.backdrop
    light = {
        **daylight.attributes,
        "background": backdrop.name if backdrop else None,
        "exposure_bias_stops": scene.lighting.exposure_bias_stops,
    }
    return replace(scene, attributes={**scene.attributes, **light})
