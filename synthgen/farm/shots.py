"""From a shot's plan to its Scene."""

from dataclasses import replace

from synthgen.config.schema import Config
from synthgen.farm.plan import ShotPlan
from synthgen.light.daylight import sample_daylight
from synthgen.scene.scene import Scene
from synthgen.worlds.catalogue import world_module
from synthgen.worlds.contract import Supplies


def supplies_for(config: Config, plan: ShotPlan) -> Supplies:
    return Supplies(
        config, plan.seed, plan.identity, sample_daylight(plan.seed.child("light"), config.light)
    )


def build_scene(config: Config, plan: ShotPlan) -> Scene:
    supplies = supplies_for(config, plan)
    scene = world_module(config.world).build(config.world, plan.seed.child("world"), supplies)
    backdrop = scene.lighting.backdrop
    light = {
        **supplies.daylight.attributes,
        "background": backdrop.name if backdrop else None,
        "exposure_bias_stops": scene.lighting.exposure_bias_stops,
    }
    return replace(scene, attributes={**scene.attributes, **light})
