"""The triangles and finishes of a user's meshes, as the fields of a `Surface`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from synthgen.geometry.vectors import Array

from .import_materials import finish_of, read


def in_world(item: Any, points: Array) -> Array:
    matrix = np.array(item.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _corner_colours(mesh: Any, name: str | None, corners: Array) -> Array | None:
    layers = mesh.color_attributes
    if name is None or not layers:
        return None
    layer = layers.get(name) or layers.active_color or layers[0]
    colours = read(layer.data, "color", 4)[:, :3]
    return colours[corners] if layer.domain == "POINT" else colours


def surfaces_of(evaluated: Any, placement: Any) -> Iterator[tuple[dict[str, Any], Array]]:
    """One for each of the mesh's materials, with the indices of its vertices.

    `placement` has the `matrix_world`: it is the object, or an instance of it.
    """
    mesh = evaluated.data
    points = in_world(placement, read(mesh.vertices, "co", 3))
    corners = read(mesh.loops, "vertex_index", 1, np.int32).ravel()
    normals = read(mesh.corner_normals, "vector", 3)
    triangles = read(mesh.loop_triangles, "loops", 3, np.int32)
    if placement.matrix_world.is_negative:
        triangles = triangles[:, ::-1]
    slots = read(mesh.loop_triangles, "material_index", 1, np.int32).ravel()
    materials = [slot.material for slot in evaluated.material_slots] or [None]
    for slot in np.unique(slots):
        material = materials[min(slot, len(materials) - 1)]
        finish = finish_of(material and material.original)
        loops = triangles[slots == slot].ravel()
        # Formats split vertices along UV seams. We split them only along sharp edges.
        likeness = np.column_stack([points[corners[loops]], normals[loops].round(1)]) + 0.0
        _, first, faces = np.unique(likeness, axis=0, return_index=True, return_inverse=True)
        used = corners[loops[first]]
        uv, tint = finish.uv(mesh), _corner_colours(mesh, finish.colour.layer, corners)
        fields = {
            "name": f"{evaluated.name} {material.name if material else ''}",
            "vertices": points[used],
            "faces": faces.reshape(-1, 3),
            "uv": None if uv is None else uv[loops].reshape(-1, 3, 2),
            "tint": None if tint is None else tint[loops[first]],
            "colour": finish.colour.factor.tolist(),
            "alpha": float(finish.alpha.factor[0]),
            "pixels": None if uv is None else finish.pixels(),
            "roughness": finish.roughness,
            "metallic": finish.metallic,
        }
        yield fields, used
