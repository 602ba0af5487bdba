"""Run as a module with a rigged file and a target: writes the arrays of a `Rigged`.

If the file cannot be used, the target gets the reason instead and the exit status is `REFUSED`.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from synthgen.assets.cache import sha256
from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array
from synthgen.people.imported.baked import save
from synthgen.people.imported.rigged import MAX_TRIANGLES, REFUSED

from .import_files import gltf_header, linked_files, open_file, vrm_roles
from .import_materials import finish_of, read


def bake(source: Path, target: Path) -> None:
    header = gltf_header(source)
    open_file(source, header)
    armature, items = _character()
    _put_at_rest(armature, items)
    graph = bpy.context.evaluated_depsgraph_get()
    triangles = sum(len(item.evaluated_get(graph).data.loop_triangles) for item in items)
    if triangles > MAX_TRIANGLES:
        raise SynthgenError(
            f"it has {triangles:,} triangles, and the limit is {MAX_TRIANGLES:,}. Decimate it."
        )
    bones = armature.data.bones
    linked = linked_files(source, header)
    rigged = {
        "bones": bones.keys(),
        "parents": [bones.find(bone.parent.name) if bone.parent else -1 for bone in bones],
        "heads": _in_world(armature, read(bones, "head_local", 3)),
        "roles": vrm_roles(header),
        "surfaces": [
            s for item in items for s in _surfaces(item, item.evaluated_get(graph), bones)
        ],
        "linked": {os.path.relpath(file, source.parent): sha256(file) for file in linked},
    }
    save(target, rigged)


def _skinned_by(item: Any) -> Any:
    armatures = [m.object for m in item.modifiers if m.type == "ARMATURE" and m.object]
    return armatures[0] if armatures else item.parent if item.parent_type == "ARMATURE" else None


def _hanger(item: Any) -> Any:
    """The object, or its ancestor, that hangs from a bone, as a hat or rigid eyes do."""
    while item and item.parent_type != "BONE":
        item = item.parent
    return item


def _character() -> tuple[Any, list[Any]]:
    """The armature, and the meshes that it moves. Floors, props and bone shapes are left."""
    meshes = [
        item
        for item in sorted(bpy.context.view_layer.objects, key=lambda item: item.name)
        if item.type == "MESH"
        and not item.hide_render
        and not all(collection.hide_render for collection in item.users_collection)
    ]
    owners = {item: _skinned_by(item) or getattr(_hanger(item), "parent", None) for item in meshes}
    armatures = list(dict.fromkeys(filter(None, owners.values())))
    if not armatures:
        raise SynthgenError(
            "it has no mesh that a skeleton moves. Rig it, or export it with its skin."
        )
    if len(armatures) > 1:
        names = ", ".join(armature.name for armature in armatures)
        raise SynthgenError(f"it has several skeletons ({names}). Keep one person in each file.")
    return armatures[0], [item for item in meshes if owners[item]]


def _put_at_rest(armature: Any, items: list[Any]) -> None:
    armature.data.pose_position = "REST"
    for holder in (armature, *items, *bpy.data.collections):
        holder.hide_viewport = False
    for modifier in (modifier for item in items for modifier in item.modifiers):
        modifier.show_viewport = modifier.show_render
        if modifier.type == "SUBSURF":
            modifier.levels = min(modifier.render_levels, 1)


def _in_world(item: Any, points: Array) -> Array:
    matrix = np.array(item.matrix_world)
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def _weights(item: Any, mesh: Any, bones: Any) -> Array:
    """(V, bones)."""
    table = np.zeros((len(mesh.vertices), len(bones)), np.float32)
    if not _skinned_by(item):
        table[:, bones.find(_hanger(item).parent_bone)] = 1
        return table
    columns = {group.index: bones.find(group.name) for group in item.vertex_groups}
    for vertex in mesh.vertices:
        for member in vertex.groups:
            if (column := columns.get(member.group, -1)) >= 0:
                table[vertex.index, column] = member.weight
    return table * read(bones, "use_deform", 1, bool).T


def _shapes(item: Any, count: int) -> dict[str, Array]:
    """(V, 3) offsets of each shape key, unless modifiers have changed the vertices."""
    if not item.data.shape_keys or len(item.data.vertices) != count:
        return {}
    return {
        key.name: _in_world(item, read(key.data, "co", 3))
        - _in_world(item, read(key.relative_key.data, "co", 3))
        for key in item.data.shape_keys.key_blocks[1:]
    }


def _corner_colours(mesh: Any, name: str | None, corners: Array) -> Array | None:
    layers = mesh.color_attributes
    if name is None or not layers:
        return None
    layer = layers.get(name) or layers.active_color or layers[0]
    colours = read(layer.data, "color", 4)[:, :3]
    return colours[corners] if layer.domain == "POINT" else colours


def _surfaces(item: Any, evaluated: Any, bones: Any) -> Iterator[dict[str, Any]]:
    """One for each of the mesh's materials."""
    mesh = evaluated.data
    points = _in_world(evaluated, read(mesh.vertices, "co", 3))
    corners = read(mesh.loops, "vertex_index", 1, np.int32).ravel()
    normals = read(mesh.corner_normals, "vector", 3)
    triangles = read(mesh.loop_triangles, "loops", 3, np.int32)
    if evaluated.matrix_world.is_negative:
        triangles = triangles[:, ::-1]
    slots = read(mesh.loop_triangles, "material_index", 1, np.int32).ravel()
    weights, shapes = _weights(item, mesh, bones), _shapes(item, len(points))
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
        yield {
            "name": f"{item.name} {material.name if material else ''}",
            "vertices": points[used],
            "faces": faces.reshape(-1, 3),
            "uv": None if uv is None else uv[loops].reshape(-1, 3, 2),
            "tint": None if tint is None else tint[loops[first]],
            "weights": weights[used],
            "shapes": {name: shape[used].astype(np.float32) for name, shape in shapes.items()},
            "colour": finish.colour.factor.tolist(),
            "alpha": float(finish.alpha.factor[0]),
            "pixels": None if uv is None else finish.pixels(),
            "roughness": finish.roughness,
            "metallic": finish.metallic,
        }


def main() -> None:
    source, target = map(Path, sys.argv[1:])
    try:
        bake(source, target)
    except SynthgenError as error:
        target.write_text(str(error), "utf-8")
        sys.exit(REFUSED)


if __name__ == "__main__":
    main()
