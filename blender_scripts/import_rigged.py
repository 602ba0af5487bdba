"""Run as a module with a rigged file and a target: writes the arrays of a `Rigged`."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array
from synthgen.people.imported.rigged import MAX_TRIANGLES

from .import_files import run_importer, vrm_roles
from .import_materials import read
from .import_surfaces import in_world, surfaces_of


def bake(header: dict[str, Any]) -> dict[str, Any]:
    armature, items = _character()
    _put_at_rest(armature, items)
    graph = bpy.context.evaluated_depsgraph_get()
    triangles = sum(len(item.evaluated_get(graph).data.loop_triangles) for item in items)
    if triangles > MAX_TRIANGLES:
        raise SynthgenError(
            f"it has {triangles:,} triangles, and the limit is {MAX_TRIANGLES:,}. Decimate it."
        )
    bones = armature.data.bones
    return {
        "bones": bones.keys(),
        "parents": [bones.find(bone.parent.name) if bone.parent else -1 for bone in bones],
        "heads": in_world(armature, read(bones, "head_local", 3)),
        "roles": vrm_roles(header),
        "surfaces": [
            s for item in items for s in _surfaces(item, item.evaluated_get(graph), bones)
        ],
    }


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
        key.name: in_world(item, read(key.data, "co", 3))
        - in_world(item, read(key.relative_key.data, "co", 3))
        for key in item.data.shape_keys.key_blocks[1:]
    }


def _surfaces(item: Any, evaluated: Any, bones: Any) -> Iterator[dict[str, Any]]:
    weights, shapes = (
        _weights(item, evaluated.data, bones),
        _shapes(item, len(evaluated.data.vertices)),
    )
    for fields, used in surfaces_of(evaluated, evaluated):
        moved = {name: shape[used].astype(np.float32) for name, shape in shapes.items()}
        yield fields | {"weights": weights[used], "shapes": moved}


if __name__ == "__main__":
    run_importer(bake)
