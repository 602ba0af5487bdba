"""Run in Blender with a pickled list of jobs: writes each as a small rigged file."""

import pickle
import sys
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix


def link(name, data):
    item = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def armature(bones):
    rig = link("rig", bpy.data.armatures.new("rig"))
    bpy.context.view_layer.objects.active = rig
    bpy.ops.object.mode_set(mode="EDIT")
    for name, parent, head in bones:
        bone = rig.data.edit_bones.new(name)
        bone.head, bone.tail = head, np.add(head, np.ptp([b[2] for b in bones]) * 0.02)
        bone.parent = rig.data.edit_bones.get(parent or "")
    bpy.ops.object.mode_set(mode="OBJECT")
    return rig


def material(part):
    result = bpy.data.materials.new(part["name"])
    nodes, links = result.node_tree.nodes, result.node_tree.links
    shader = nodes["Principled BSDF"]
    shader.inputs["Base Color"].default_value = (*part["colour"], 1)
    shader.inputs["Alpha"].default_value = part.get("alpha", 1)
    if "texture" in part:
        lookup = nodes.new("ShaderNodeTexImage")
        lookup.image = bpy.data.images.load(part["texture"])
        links.new(lookup.outputs["Color"], shader.inputs["Base Color"])
        links.new(lookup.outputs["Alpha"], shader.inputs["Alpha"])
    return result


def mesh(part, rig):
    item = link(part["name"], bpy.data.meshes.new(part["name"]))
    item.data.from_pydata(part["vertices"].tolist(), [], part["faces"].tolist())
    item.data.shade_smooth()
    item.data.uv_layers.new().uv.foreach_set("vector", part["uv"].astype("f4").ravel())
    item.data.materials.append(material(part))
    for name, offsets in part.get("shapes", {}).items():
        item.shape_key_add(name="Basis")
        key = item.shape_key_add(name=name)
        key.data.foreach_set("co", (part["vertices"] + offsets).astype("f4").ravel())
        key.value = 0
    if "hangs_from" in part:
        item.parent, item.parent_type, item.parent_bone = rig, "BONE", part["hangs_from"]
        bpy.context.view_layer.update()
        item.matrix_world = Matrix()
    elif rig and part["weights"]:
        item.parent = item.modifiers.new("skin", "ARMATURE").object = rig
        for bone, column in part["weights"].items():
            group = item.vertex_groups.new(name=bone)
            for vertex in np.flatnonzero(column):
                group.add([int(vertex)], column[vertex], "REPLACE")


def plant_scripts(rig, marker):
    code = f"open({marker!r}, 'w').close()"
    text = bpy.data.texts.new("on_load.py")
    text.write(code)
    text.use_module = True
    rig.driver_add("location", 0).driver.expression = f"{code} or 0"


def write(job):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    rig = armature(job["bones"]) if job["bones"] else None
    for part in job["parts"]:
        mesh(part, rig)
    path = job["path"]
    if path.endswith(".blend"):
        rig.pose.bones[1].location = (0.3, 0.2, 0.1)  # A pose that the import must ignore.
        plant_scripts(rig, job["marker"])
        bpy.ops.wm.save_as_mainfile(filepath=path)
    elif path.endswith(".fbx"):
        bpy.ops.export_scene.fbx(filepath=path, path_mode="COPY", embed_textures=True)
    else:
        layout = "GLB" if path.endswith(".glb") else "GLTF_SEPARATE"
        bpy.ops.export_scene.gltf(filepath=path, export_format=layout)


if __name__ == "__main__":
    for job in pickle.loads(Path(sys.argv[1]).read_bytes()):
        write(job)
