"""Material recipes as Cycles node trees."""

from typing import Any

import bpy
import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.sensors.infrared import reflectance
from synthgen.surfaces.colour import Colour
from synthgen.surfaces.materials import Display, Glass, Gloss, Leaf, Material, Opaque
from synthgen.surfaces.texture import Texture

TINT = "tint"


def add_node(tree: Any, kind: str, inputs: dict[Any, Any], **settings: Any) -> Any:
    """Adds a shader node. Each input is a constant or another node's output."""
    node = tree.nodes.new(f"ShaderNode{kind}")
    for name, value in settings.items():
        setattr(node, name, value)
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[name])
        else:
            node.inputs[name].default_value = value
    return node


def new_image(pixels: Array) -> Any:
    """From (H, W, 3 or 4), top row first: 8-bit sRGB, or linear floats."""
    height, width, channels = pixels.shape
    is_linear = pixels.dtype != np.uint8
    image = bpy.data.images.new("image", width, height, alpha=True, float_buffer=is_linear)
    image.alpha_mode = "CHANNEL_PACKED"
    rgba = np.ones((height, width, 4), np.float32)
    rgba[..., :channels] = pixels[::-1] if is_linear else pixels[::-1] * np.float32(1 / 255)
    image.pixels.foreach_set(rgba.ravel())
    return image


class Shaders:
    """Builds each recipe and each texture once."""

    def __init__(self, extinction: float, airlight: Colour, infrared: bool = False) -> None:
        self._extinction, self._airlight, self._infrared = extinction, airlight, infrared
        self._materials: dict[tuple[Material, bool], Any] = {}
        self._images: dict[Texture, Any] = {}

    def material(self, recipe: Material, tinted: bool) -> Any:
        if (recipe, tinted) not in self._materials:
            material = bpy.data.materials.new(type(recipe).__name__)
            # Screens are too dim to be worth aiming light samples at.
            material.cycles.emission_sampling = "NONE"
            tree = material.node_tree
            tree.nodes.clear()
            shader = (
                _glass(tree, recipe)
                if isinstance(recipe, Glass)
                else self._solid(tree, recipe, tinted)
            )
            add_node(tree, "OutputMaterial", {"Surface": shader})
            self._materials[recipe, tinted] = material
        return self._materials[recipe, tinted]

    def _solid(self, tree: Any, recipe: Opaque | Display, tinted: bool) -> Any:
        if self._infrared and isinstance(recipe, Display) and recipe.radiance:
            recipe = Gloss((0, 0, 0), recipe.texture)  # Screens and LEDs give off none.
        factors = [add_node(tree, "VertexColor", {}, layer_name=TINT).outputs[0]] if tinted else []
        if recipe.texture:
            lookup = self._lookup(tree, recipe.texture)
            factors.append(lookup.outputs["Color"])
        colour: Any = recipe.colour if factors else (*recipe.colour, 1)
        for factor in factors:
            colour = add_node(
                tree, "VectorMath", {0: factor, 1: colour}, operation="MULTIPLY"
            ).outputs[0]
        if self._infrared and isinstance(recipe, Opaque):
            colour = _infrared_albedo(tree, recipe, colour)
        shader = _closure(tree, recipe, colour).outputs[0]
        if isinstance(recipe, Leaf):
            through = add_node(tree, "BsdfTranslucent", {"Color": colour}).outputs[0]
            shader = _mix(tree, recipe.translucency, shader, through)
        if self._extinction:
            shader = self._veiled(tree, shader)
        if recipe.texture and recipe.texture.has_holes:
            alpha = {0: lookup.outputs["Alpha"], 1: 0.5}
            is_solid = add_node(tree, "Math", alpha, operation="GREATER_THAN").outputs[0]
            hole = add_node(tree, "BsdfTransparent", {}).outputs[0]
            return _mix(tree, is_solid, hole, shader)
        return shader

    def _veiled(self, tree: Any, shader: Any) -> Any:
        """Behind haze, for camera rays alone."""
        distance = add_node(tree, "CameraData", {}).outputs["View Distance"]
        is_seen = add_node(tree, "LightPath", {}).outputs["Is Camera Ray"]
        path = add_node(tree, "Math", {0: distance, 1: is_seen}, operation="MULTIPLY").outputs[0]
        clear = add_node(tree, "Math", {0: np.exp(-self._extinction), 1: path}, operation="POWER")
        veil = add_node(tree, "Emission", {"Color": (*self._airlight, 1)}).outputs[0]
        return _mix(tree, clear.outputs[0], veil, shader)

    def _lookup(self, tree: Any, texture: Texture) -> Any:
        if texture not in self._images:
            self._images[texture] = new_image(texture.pixels)
        return add_node(tree, "TexImage", {}, image=self._images[texture])


def _infrared_albedo(tree: Any, recipe: Opaque, colour: Any) -> Any:
    curve = reflectance(recipe)
    red = add_node(tree, "SeparateColor", {0: colour}).outputs["Red"]
    share = add_node(tree, "Math", {0: red, 1: curve.power}, operation="POWER", use_clamp=True)
    line = {0: share.outputs[0], 1: curve.white - curve.black, 2: curve.black}
    return add_node(tree, "Math", line, operation="MULTIPLY_ADD", use_clamp=True).outputs[0]


def _closure(tree: Any, recipe: Opaque | Display, colour: Any) -> Any:
    if isinstance(recipe, Display):
        return add_node(tree, "Emission", {"Color": colour, "Strength": recipe.radiance})
    if not (recipe.specular or recipe.metallic or recipe.sheen):
        return add_node(tree, "BsdfDiffuse", {"Color": colour})
    inputs = {
        "Base Color": colour,
        "Roughness": recipe.roughness,
        "Specular IOR Level": recipe.specular,
        "Metallic": recipe.metallic,
        "Sheen Weight": recipe.sheen,
    }
    return add_node(tree, "BsdfPrincipled", inputs, distribution="GGX")


def _glass(tree: Any, recipe: Glass) -> Any:
    through = add_node(tree, "BsdfTransparent", {"Color": (*recipe.colour, 1)}).outputs[0]
    if not recipe.reflectance:
        return through
    mirror = add_node(tree, "BsdfAnisotropic", {"Roughness": 0.0}).outputs[0]
    return _mix(tree, recipe.reflectance, through, mirror)


def _mix(tree: Any, share: Any, first: Any, second: Any) -> Any:
    return add_node(tree, "MixShader", {0: share, 1: first, 2: second}).outputs[0]
