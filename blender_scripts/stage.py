"""A Scene as Blender data."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from synthgen.geometry.transform import Transform
from synthgen.scene.scene import Camera, Scene, Snapshot

from .lights import add_lighting
from .meshes import Built, build_meshes
from .shading import Shaders

_OPENCV_FROM_BLENDER = Transform(np.diag([1.0, -1.0, -1.0]))
_COLLECTIONS = (
    "objects",
    "meshes",
    "materials",
    "images",
    "lights",
    "cameras",
    "worlds",
    "actions",
)


class Stage:
    """Replaces whatever Blender holds with one scene."""

    def __init__(self, scene: Scene) -> None:
        bpy.data.batch_remove([item for name in _COLLECTIONS for item in getattr(bpy.data, name)])
        self.blender = bpy.context.scene
        add_lighting(self.blender, scene.lighting)
        self.blender.camera = self.link("camera", bpy.data.cameras.new("camera"))
        # For each of the scene's instances, its Blender objects and their meshes.
        self.objects: list[list[tuple[Any, Built]]] = []
        self.shaders, prototypes = Shaders(), {}
        for index, instance in enumerate(scene.instances):
            name = instance.category.name.lower()
            key = instance.parts if instance.shape is None else instance
            if key not in prototypes:
                prototypes[key] = build_meshes(name, instance.parts, self.shaders)
            self.objects.append([(self.link(name, mesh.data), mesh) for mesh in prototypes[key]])
            for item, mesh in self.objects[-1]:
                item.matrix_world = Matrix(instance.world_from_object.values[0].matrix)
                item.pass_index = index + 1
                item["category_id"] = int(instance.category)
                item.visible_shadow = item.visible_diffuse = item.visible_glossy = not mesh.is_glass

    def link(self, name: str, data: Any) -> Any:
        item = bpy.data.objects.new(name, data)
        self.blender.collection.objects.link(item)
        return item

    def show(self, snapshot: Snapshot) -> None:
        """Moves what moves. The rest is left untouched, so that Cycles keeps it."""
        for placed, objects in zip(snapshot.placed, self.objects):
            for item, mesh in objects:
                if not placed.instance.world_from_object.is_constant:
                    item.matrix_world = Matrix(placed.world_from_object.matrix)
                if placed.vertices is not None:
                    mesh.reshape(placed.vertices)

    def look_through(self, camera: Camera, time: float) -> None:
        world_from_camera = camera.world_from_camera.at(time) @ _OPENCV_FROM_BLENDER
        self.blender.camera.matrix_world = Matrix(world_from_camera.matrix)
        (fx, _, cx), (_, fy, cy), _ = camera.lens.matrix
        width, height = camera.lens.resolution
        render, data = self.blender.render, self.blender.camera.data
        render.resolution_x, render.resolution_y = width, height
        render.pixel_aspect_x, render.pixel_aspect_y = max(1, fy / fx), max(1, fx / fy)
        data.sensor_fit, data.sensor_width = "HORIZONTAL", 36
        data.lens = fx * 36 / width
        data.shift_x = ((width - 1) / 2 - cx) / width
        data.shift_y = (cy - (height - 1) / 2) / width * fx / fy
        data.clip_start, data.clip_end = 0.001, 1e4
