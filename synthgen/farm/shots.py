"""From a shot's plan to its Scene."""

import json
from dataclasses import replace

from pydantic import ValidationError

from synthgen.config.schema import Config
from synthgen.errors import SynthgenError
from synthgen.farm.plan import ShotPlan
from synthgen.light.daylight import sample_daylight
from synthgen.scene.equipment import equip
from synthgen.scene.scene import Scene
from synthgen.worlds.catalogue import find_world
from synthgen.worlds.contract import Supplies
from synthgen.worlds.soundness import check_scene


def supplies_for(config: Config, plan: ShotPlan) -> Supplies:
    try:
        config = config.varied(plan.factors)
    except ValidationError as invalid:
        problem = invalid.errors()[0]["msg"]
        raise SynthgenError(f"matrix: {dict(plan.factors)} do not go together: {problem}") from None
    return Supplies(
        config, plan.seed, plan.identity, sample_daylight(plan.seed.child("light"), config.light)
    )


def build_scene(config: Config, plan: ShotPlan) -> Scene:
    supplies = supplies_for(config, plan)
    module, options = find_world(supplies.config.world)
    scene = module.build(options, plan.seed.child("world"), supplies)
    check_scene(scene, options.kind, supplies)
    backdrop, haze, daylight = scene.lighting.backdrop, scene.lighting.haze, supplies.daylight
    attributes = {
        **scene.attributes,
        **daylight.attributes,
        "background": backdrop.name if backdrop else None,
        "visibility": haze.visibility if haze else None,
        "exposure_bias_stops": scene.lighting.exposure_bias_stops,
        **{
            key: json.dumps(value) if isinstance(value, list | dict) else value
            for key, value in plan.factors.items()
        },
    }
    origin_deg = daylight.latitude, daylight.longitude
    scene = replace(scene, attributes=attributes, origin_deg=origin_deg)
    return equip(scene, plan.seed, supplies.config.camera)
