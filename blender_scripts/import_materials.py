"""Boils a user's material down to a base colour and an alpha."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
from mathutils import Matrix
from PIL import Image

from synthgen.assets.baked import shrunk
from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array
from synthgen.surfaces.colour import encode_srgb

_COLOUR_INPUTS = ("Base Color", "Color")
_MAPPED_ROUGHNESS = 0.7  # in place of a roughness map, by eye


@dataclass(frozen=True)
class Source:
    """What feeds a socket: a factor, times an image, times the mesh's own colours."""

    factor: Array = field(default_factory=lambda: np.ones(3))
    lookup: Any = None  # the output socket of an image node
    layer: str | None = None  # "" is the mesh's active colour layer

    def __mul__(self, other: "Source") -> "Source":
        layer = other.layer if self.layer is None else self.layer
        return Source(self.factor * other.factor, self.lookup or other.lookup, layer)


@dataclass(frozen=True)
class Finish:
    colour: Source
    alpha: Source = field(default_factory=Source)
    roughness: float = _MAPPED_ROUGHNESS
    metallic: float = 0.0

    def pixels(self) -> Array | None:
        """(H, W, 4) 8-bit sRGB and alpha, without their factors."""
        colour, alpha = self.colour.lookup, self.alpha.lookup
        if not (colour or alpha):
            return None
        picture = _picture((colour or alpha).node.image).convert("RGB")
        if not colour:
            picture = Image.new("RGB", picture.size, "white")
        mask = alpha and _picture(alpha.node.image).getchannel(
            "A" if alpha.name == "Alpha" else "R"
        )
        picture.putalpha(mask.resize(picture.size) if mask else 255)
        return np.asarray(picture)

    def uv(self, mesh: Any) -> Array | None:
        """(loops, 2) where the image is looked up."""
        if not (lookup := self.colour.lookup or self.alpha.lookup) or not mesh.uv_layers:
            return None
        layer = next((uv for uv in mesh.uv_layers if uv.active_render), mesh.uv_layers[0])
        matrix = Matrix()
        for node in _upstream(lookup.node):
            if node.type == "UVMAP":
                layer = mesh.uv_layers.get(node.uv_map, layer)
            elif node.type == "MAPPING":
                matrix @= Matrix.LocRotScale(*(socket.default_value for socket in node.inputs[1:]))
        uv = read(layer.uv, "vector", 2)
        return uv @ np.array(matrix)[:2, :2].T + np.array(matrix)[:2, 3]


def read(items: Any, name: str, width: int, dtype: type = np.float32) -> Array:
    """(N, width): one property of every item in a Blender collection."""
    values: Array = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def finish_of(material: Any) -> Finish:
    plain = Source(np.array(material.diffuse_color[:3] if material else [0.5] * 3))
    output = material and material.node_tree and material.node_tree.get_output_node("CYCLES")
    nodes = _upstream(output) if output else []
    if shader := next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None):
        inputs = shader.inputs
        is_clear = _constant(inputs["Transmission Weight"], 0) > 0.5
        return Finish(
            _trace(inputs["Base Color"]) or plain,
            Source(np.full(3, 0.2)) if is_clear else _trace(inputs["Alpha"]) or Source(),
            _constant(inputs["Roughness"], _MAPPED_ROUGHNESS),
            _constant(inputs["Metallic"], 0),
        )
    # Unlit and toon materials, and node groups.
    shaders = [node for node in nodes if node.type in ("EMISSION", "BSDF_DIFFUSE", "GROUP")]
    sockets = [s for node in shaders for s in node.inputs if s.name in _COLOUR_INPUTS]
    images = [Source(lookup=n.outputs[0]) for n in nodes if n.type == "TEX_IMAGE" and n.image]
    fades = [
        node.inputs[0]
        for node in nodes
        if node.type == "MIX_SHADER"
        and any(link.from_node.type == "BSDF_TRANSPARENT" for link in node.inputs[1].links)
    ]
    return Finish(
        next(filter(None, [*map(_trace, sockets), *images]), plain),
        next(filter(None, map(_trace, fades)), Source()),
    )


def _constant(socket: Any, otherwise: float) -> float:
    return otherwise if socket.is_linked else float(socket.default_value)


def _upstream(node: Any) -> list[Any]:
    """The node and all that feed it, nearest first."""
    nodes = [node]
    for found in nodes:
        feeders = dict.fromkeys(link.from_node for socket in found.inputs for link in socket.links)
        nodes.extend(feeder for feeder in feeders if feeder not in nodes)
    return nodes


def _trace(socket: Any) -> Source | None:
    """None where the value is procedural."""
    if not socket.is_linked:
        return Source(np.resize(socket.default_value, 3))
    output, node = socket.links[0].from_socket, socket.links[0].from_node
    inputs = [socket for socket in node.inputs if socket.enabled]
    operation = getattr(node, "blend_type", getattr(node, "operation", None))
    if node.type == "TEX_IMAGE":
        return Source(lookup=output) if node.image else None
    if node.type in ("RGB", "VALUE"):
        return Source(np.resize(output.default_value, 3))
    if node.type == "VERTEX_COLOR":
        return Source(layer=node.layer_name)
    if operation == "MULTIPLY":
        return (_trace(inputs[-2]) or Source()) * (_trace(inputs[-1]) or Source())
    traced = [_trace(socket) for socket in inputs if socket.is_linked]
    source = next((source for source in traced if source and source.lookup), None)
    if source and operation in ("LESS_THAN", "GREATER_THAN"):  # Our own cut-off is a half.
        return replace(source, factor=source.factor * 0.5 / max(_constant(inputs[1], 0.5), 0.01))
    return source


@cache
def _picture(image: Any) -> Image.Image:
    width, height = image.size
    if not width:
        raise SynthgenError(
            f"its texture {image.filepath or image.name} is missing or damaged. "
            "Put it back, or export the model with its textures embedded."
        )
    values = np.empty((height, width, 4), np.float32)
    image.pixels.foreach_get(values.ravel())
    levels = (values.clip(0, 1) * 255 + 0.5).astype(np.uint8)
    if image.is_float:
        levels[..., :3] = encode_srgb(values[..., :3])
    return shrunk(Image.fromarray(levels[::-1]))
