"""Parts as Blender meshes."""

from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.vectors import Array
from synthgen.surfaces.materials import Glass, Part

from .shading import TINT, Shaders


@dataclass(frozen=True)
class Built:
    data: Any
    is_glass: bool
    vertices: Array  # which of the instance's vertices this mesh holds

    def reshape(self, instance_vertices: Array, velocities: Array | None) -> None:
        positions = instance_vertices[self.vertices].astype(np.float32)
        self.data.attributes["position"].data.foreach_set("vector", positions.ravel())
        if velocities is not None:
            layers = self.data.attributes
            layer = layers.get("velocity") or layers.new("velocity", "FLOAT_VECTOR", "POINT")
            layer.data.foreach_set("vector", _flat(velocities[self.vertices], np.float32))
        self.data.update()


def build_meshes(name: str, parts: tuple[Part, ...], shaders: Shaders) -> list[Built]:
    """Up to two meshes: glass is kept apart, since only an object can be shadowless."""
    is_glass = [isinstance(part.material, Glass) for part in parts]
    glass_vertices = np.repeat(is_glass, [len(part.mesh.vertices) for part in parts])
    return [
        Built(
            _mesh(name, [part for part, kind in zip(parts, is_glass) if kind == glass], shaders),
            glass,
            np.flatnonzero(glass_vertices == glass),
        )
        for glass in sorted(set(is_glass))
    ]


def _mesh(name: str, parts: list[Part], shaders: Shaders) -> Any:
    mesh = join(*(_in_repeats(part) for part in parts))
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.loops.add(mesh.faces.size)
    data.polygons.add(len(mesh.faces))
    data.attributes["position"].data.foreach_set("vector", _flat(mesh.vertices, np.float32))
    data.attributes[".corner_vert"].data.foreach_set("value", _flat(mesh.faces, np.int32))
    data.polygons.foreach_set("loop_start", np.arange(0, mesh.faces.size, 3, dtype=np.int32))
    if mesh.uv is not None:
        data.uv_layers.new(do_init=False).uv.foreach_set("vector", _flat(mesh.uv, np.float32))
    if mesh.tint is not None:
        rgba = _flat(np.pad(mesh.tint, ((0, 0), (0, 1)), constant_values=1), np.float32)
        data.attributes.new(TINT, "FLOAT_COLOR", "POINT").data.foreach_set("color", rgba)
    materials = [shaders.material(part.material, part.mesh.tint is not None) for part in parts]
    slots = {material: slot for slot, material in enumerate(dict.fromkeys(materials))}
    for material in slots:
        data.materials.append(material)
    of_face = np.repeat([slots[m] for m in materials], [len(part.mesh.faces) for part in parts])
    data.attributes.new("material_index", "INT", "FACE").data.foreach_set(
        "value", _flat(of_face, np.int32)
    )
    data.update(calc_edges=True)
    return data


def _in_repeats(part: Part) -> Mesh:
    """With UVs counted in repeats of its texture, which spares the shader a mapping node."""
    if isinstance(part.material, Glass) or not part.material.texture or part.mesh.uv is None:
        return part.mesh
    return replace(part.mesh, uv=part.mesh.uv / part.material.texture.span)


def _flat(values: Array, dtype: type) -> Array:
    return np.ascontiguousarray(values, dtype).ravel()
