"""Run as a module with a 3D file and a target: writes its objects' surfaces and its empties."""

from typing import Any

import bpy

from synthgen.errors import SynthgenError
from synthgen.worlds.own.model import MAX_TRIANGLES

from .import_files import run_importer
from .import_surfaces import surfaces_of


def bake(_header: dict[str, Any]) -> dict[str, Any]:
    """Curves, text, modifiers and instances all become plain triangles."""
    objects: dict[str, list[dict[str, Any]]] = {}
    empties, triangles = {}, 0
    for placement in bpy.context.evaluated_depsgraph_get().object_instances:
        item, holder = placement.object, placement.parent or placement.object
        if item.type == "EMPTY":
            empties[item.name] = list(placement.matrix_world.translation)
        if item.type != "MESH" or holder.original.hide_render or not item.data.polygons:
            continue
        if (triangles := triangles + len(item.data.loop_triangles)) > MAX_TRIANGLES:
            raise SynthgenError(f"it has over {MAX_TRIANGLES:,} triangles, the limit. Decimate it.")
        surfaces = [fields for fields, _ in surfaces_of(item, placement)]
        objects.setdefault(holder.name, []).extend(surfaces)
    if not objects:
        raise SynthgenError("it has no visible mesh.")
    return {"objects": dict(sorted(objects.items())), "empties": empties}


if __name__ == "__main__":
    run_importer(bake)
