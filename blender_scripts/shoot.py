"""Rendering, labelling and storing one shot."""

from collections.abc import Callable
from typing import Any

from synthgen.dataset.layout import StoredDataset
from synthgen.dataset.writer import ShotWriter
from synthgen.farm.job import Job, RenderShot
from synthgen.farm.plan import ShotPlan, plan_shot
from synthgen.farm.shots import build_scene
from synthgen.labels.tracer import segment_ids
from synthgen.labels.view import Labeller
from synthgen.scene.scene import Scene
from synthgen.seeds import Seed
from synthgen.sensors.develop import develop, meter

from .cycles import QUALITIES, configure, render_radiance
from .stage import Stage


def render_shot(job: Job, task: RenderShot, on_view: Callable[[], None]) -> None:
    config = job.config
    plan = plan_shot(config, task.index)
    scene = build_scene(config, plan)
    stage, labeller = Stage(scene), Labeller(scene)
    configure(stage.blender, QUALITIES[config.render.quality], job.threads)
    writer = ShotWriter(job.scratch / f"shot-{task.index}", config.image_format)
    noise = Seed(config.seed).stream("shot", task.index, "noise")
    gains: dict[str, float] = {}
    for frame, time in enumerate(scene.times):
        snapshot = scene.at(time)
        stage.show(snapshot)
        for camera in scene.cameras:
            labels = labeller.label(snapshot, camera)
            stage.look_through(camera, time)
            radiance = render_radiance(stage.blender, int(noise.integers(2**31)), job.scratch)
            if camera.name not in gains:
                gains[camera.name] = meter(radiance, labels.maps.body_parts, scene.lighting)
            writer.add_view(frame, develop(radiance * gains[camera.name]), labels)
            on_view()
    writer.commit(_describe(plan, scene), StoredDataset(task.dataset).shot(task.index))


def _describe(plan: ShotPlan, scene: Scene) -> dict[str, Any]:
    return {
        "shot": plan.index,
        "split": plan.split,
        "frames": len(scene.times),
        "frame_rate": scene.frame_rate,
        "cameras": [camera.name for camera in scene.cameras],
        "attributes": dict(scene.attributes),
        "instances": [
            {
                "id": number,
                "category_id": int(instance.category),
                "attributes": dict(instance.attributes),
            }
            for number, instance in zip(segment_ids(scene), scene.instances)
            if instance.category.is_thing
        ],
    }
