"""Any lens, as a ray portal: a small plate before a plain camera that sends each ray on its way.

Blender's own fisheyes are pixels off for a strong lens, and its scripted cameras do not run on
CUDA. The plate looks its rays up in the Lens that labels use, and it is saved with a .blend file.
"""

from typing import Any

import bpy
import numpy as np

from synthgen.geometry.vectors import Array, unit
from synthgen.sensors.lens import Lens, Pinhole, grid_directions

from .shading import add_node, new_image

_DISTANCE = 0.003
_RESTART = 0.007  # from the lens: beyond the plate's corners, so that no ray meets it twice
_MARGIN_PX = 2  # for the pixel filter
_MOST_RAYS = 1024  # along the table's longer side


def plain_lens(lens: Lens) -> Lens:
    """What Blender's camera must be. It sees the middle half of the plate."""
    width, height = lens.resolution
    return Pinhole.from_fov((width, height), 2 * np.arctan(width / max(width, height) / 2))


def add_portal(blender: Any, lens: Lens) -> Any:
    """An object in the frame of an OpenCV camera."""
    corners = _DISTANCE * np.array([[-1, -1, 1], [-1, 1, 1], [1, 1, 1], [1, -1, 1]])
    mesh = bpy.data.meshes.new("lens")
    mesh.from_pydata(corners.tolist(), [], [(0, 1, 2, 3)])
    mesh.materials.append(_material(lens))
    plate = bpy.data.objects.new("lens", mesh)
    plate.visible_shadow = plate.visible_diffuse = False
    plate.visible_glossy = plate.visible_transmission = False
    blender.collection.objects.link(plate)
    return plate


def _ray_table(lens: Lens) -> tuple[Array, Array]:
    """Unit rays, 0 where no light comes, and the width and height in pixels that they cover."""
    size = np.array(lens.resolution)
    step = np.ceil(size.max() / _MOST_RAYS)
    counts = np.ceil(size / step) + 2 * _MARGIN_PX
    columns, rows = (
        (np.arange(count) - (count - 1) / 2) * step + (side - 1) / 2
        for count, side in zip(counts, size)
    )
    return np.nan_to_num(unit(grid_directions(lens, columns, rows))), counts * step


def _material(lens: Lens) -> Any:
    material = bpy.data.materials.new("lens")
    tree = material.node_tree
    tree.nodes.clear()

    def calculate(operation: str, *inputs: Any) -> Any:
        return add_node(tree, "VectorMath", dict(enumerate(inputs)), operation=operation).outputs

    def convert(vector: Any, kind: str, source: str, target: str) -> Any:
        settings = {"vector_type": kind, "convert_from": source, "convert_to": target}
        return add_node(tree, "VectorTransform", {0: vector}, **settings).outputs[0]

    rays, span = _ray_table(lens)
    # The ray's direction is exact far from the world's origin, where the point it hits is not.
    back = convert(
        add_node(tree, "NewGeometry", {}).outputs["Incoming"], "VECTOR", "WORLD", "OBJECT"
    )
    slopes = calculate("DIVIDE", back, calculate("DOT_PRODUCT", back, (0, 0, 1))["Value"])[0]
    across, down = plain_lens(lens).focal_px / span
    uv = calculate("MULTIPLY_ADD", slopes, (across, -down, 0), (0.5, 0.5, 0))[0]
    ray = add_node(tree, "TexImage", {0: uv}, image=new_image(rays), extension="EXTEND").outputs[0]
    start = calculate("MULTIPLY", calculate("NORMALIZE", ray)[0], (_RESTART,) * 3)[0]
    inputs = {
        "Color": calculate("LENGTH", ray)["Value"],
        "Position": convert(start, "POINT", "OBJECT", "WORLD"),
        "Direction": convert(ray, "VECTOR", "OBJECT", "WORLD"),
    }
    portal = add_node(tree, "BsdfRayPortal", inputs).outputs[0]
    add_node(tree, "OutputMaterial", {"Surface": portal})
    return material
