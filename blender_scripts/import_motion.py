"""Run as a module with an animated file and a target: writes its skeleton and its animations."""

from typing import Any

import bpy
import numpy as np

from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array
from synthgen.motion.recording import RATE, check_size

from .import_files import run_importer, vrm_roles


def bake(header: dict[str, Any]) -> dict[str, Any]:
    armatures = [item for item in bpy.data.objects if item.type == "ARMATURE"]
    if not armatures:
        raise SynthgenError("it has no skeleton. Export it with its skin or its armature.")
    armature = max(armatures, key=lambda item: len(item.data.bones))
    bones, render = armature.data.bones, bpy.context.scene.render
    frame_rate = render.fps / render.fps_base
    actions = [action for action in bpy.data.actions if _bone_slot(action, armature)]
    if not actions:
        raise SynthgenError("it has no animation of its skeleton. Export it with its animations.")
    check_size(sum(np.ptp(action.frame_range) for action in actions) / frame_rate, len(bones))
    for item in [item for item in bpy.data.objects if item.type == "MESH"]:
        bpy.data.objects.remove(item)  # Skinning them at every frame would be most of the work.
    rest = np.array([armature.matrix_world @ bone.matrix_local for bone in bones])
    return {
        "bones": bones.keys(),
        "parents": [bones.find(bone.parent.name) if bone.parent else -1 for bone in bones],
        "heads": rest[:, :3, 3],
        "roles": vrm_roles(header),
        "animations": [_sampled(armature, action, frame_rate, rest) for action in actions],
    }


def _bone_slot(action: Any, armature: Any) -> Any:
    """The part of an action that moves this armature's bones, if it has one."""
    paths = {bone.path_from_id() for bone in armature.pose.bones}
    bags = [bag for layer in action.layers for strip in layer.strips for bag in strip.channelbags]
    moving = (b for b in bags if any(c.data_path.rpartition(".")[0] in paths for c in b.fcurves))
    return next((bag.slot for bag in moving), None)


def _sampled(armature: Any, action: Any, frame_rate: float, rest: Array) -> dict[str, Array]:
    animation = armature.animation_data_create()
    animation.use_nla, animation.action = False, action
    animation.action_slot = _bone_slot(action, armature)
    bones = [armature.pose.bones[name] for name in armature.data.bones.keys()]  # noqa: SIM118
    for bone in bones:
        bone.matrix_basis.identity()
    first, last = action.frame_range
    matrices = []
    for frame in np.arange(first, last + 1e-3, frame_rate / RATE):
        bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
        matrices.append(np.array([armature.matrix_world @ bone.matrix for bone in bones], "f4"))
    posed = np.array(matrices)
    # Bones may be scaled, and only their turns are wanted.
    left, _, right = np.linalg.svd(posed[..., :3, :3] @ np.linalg.inv(rest[:, :3, :3]))
    return {"positions": posed[..., :3, 3], "turns": (left @ right).astype("f4")}


if __name__ == "__main__":
    run_importer(bake, animated=True)
