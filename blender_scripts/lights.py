"""A shot's lighting as Blender's world and lamps."""

from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from synthgen.geometry.vectors import Array
from synthgen.light.lighting import Lighting
from synthgen.light.panorama import compose
from synthgen.light.sky import sunlight

from .pictures import read_backdrop
from .shading import add_node, new_image


def add_lighting(scene: Any, lighting: Lighting) -> None:
    sky, backdrop = lighting.sky, lighting.backdrop
    picture = read_backdrop(backdrop.source) if backdrop else None
    scene.world = _world(compose(sky, backdrop, picture))
    scene.cycles.use_light_tree = bool(lighting.lamps)  # It only costs time under the sun alone.
    if (irradiance := sunlight(sky)).any():
        sun = _light(scene, "SUN", irradiance)
        sun.data.angle = np.radians(0.53 + 12 * sky.overcast)
        sun.rotation_euler = Vector(sky.sun_direction).to_track_quat("Z", "Y").to_euler()
    for lamp in lighting.lamps:
        bulb = _light(scene, "POINT", 4 * np.pi * np.array(lamp.intensity))
        bulb.data.shadow_soft_size = lamp.radius
        bulb.location = lamp.position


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
