"""A shot's lighting as Blender's world and lamps."""

from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from synthgen.geometry.vectors import Array
from synthgen.light.lighting import Lamp, Lighting
from synthgen.light.panorama import compose
from synthgen.light.sky import sunlight

from .pictures import read_backdrop
from .shading import add_node, new_image


def add_lighting(scene: Any, lighting: Lighting) -> None:
    sky, backdrop = lighting.sky, lighting.backdrop
    picture = read_backdrop(backdrop.source) if backdrop else None
    scene.world = _world(compose(lighting, picture))
    scene.cycles.use_light_tree = False  # It only costs time under the sun alone.
    if (irradiance := sunlight(sky)).any():
        sun = _light(scene, "SUN", irradiance)
        sun.data.angle = np.radians(0.53 + 12 * sky.overcast)
        sun.rotation_euler = Vector(sky.sun_direction).to_track_quat("Z", "Y").to_euler()
    for lamp in lighting.lamps:
        add_lamp(scene, lamp)


def add_lamp(scene: Any, lamp: Lamp) -> Any:
    scene.cycles.use_light_tree = True
    kind = "POINT" if lamp.aim is None else "SPOT"
    bulb = _light(scene, kind, 4 * np.pi * np.array(lamp.intensity))
    bulb.data.shadow_soft_size = lamp.radius
    bulb.location = lamp.position
    if lamp.aim is not None:
        bulb.data.spot_size, bulb.data.spot_blend = lamp.cone, 0.6
        bulb.rotation_euler = Vector(lamp.aim).to_track_quat("-Z", "Y").to_euler()
    return bulb


def _light(scene: Any, kind: str, power: Array) -> Any:
    data = bpy.data.lights.new(kind.lower(), kind)
    data.energy, data.color = power.max(), power / power.max()
    light = bpy.data.objects.new(data.name, data)
    scene.collection.objects.link(light)
    return light


def _world(panorama: Array) -> Any:
    world = bpy.data.worlds.new("sky")
    # With the sun a lamp, the rest is even enough to be found by chance, a fifth faster.
    world.cycles.sampling_method = "NONE"
    tree = world.node_tree
    tree.nodes.clear()
    # Blender puts east in the middle of a panorama.
    image = new_image(np.roll(panorama, -panorama.shape[1] // 4, axis=1))
    radiance = add_node(tree, "TexEnvironment", {}, image=image).outputs[0]
    background = add_node(tree, "Background", {"Color": radiance}).outputs[0]
    add_node(tree, "OutputWorld", {"Surface": background})
    return world
