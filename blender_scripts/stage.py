"""A Scene as Blender data."""

from typing import Any

import bpy
from mathutils import Matrix

from synthgen.light.sky import airlight
from synthgen.scene.scene import Scene, Snapshot
from synthgen.sensors.camera import Camera
from synthgen.surfaces.colour import colour

from .camera import aim_camera
from .lights import add_lamp, add_lighting
from .meshes import Built, build_meshes
from .shading import Shaders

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
        sky, haze = scene.lighting.sky, scene.lighting.haze
        veil = (haze.extinction, colour(airlight(sky, haze))) if haze else (0.0, (0.0, 0.0, 0.0))
        self.shaders, prototypes = Shaders(*veil), {}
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
            for lamp in instance.lamps:
                add_lamp(self.blender, lamp).parent = self.objects[-1][0][0]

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
        aim_camera(self.blender, camera, time)
