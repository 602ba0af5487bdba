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
from synthgen.sensors.develop import develop

from .cycles import Cycles
from .film import QUALITIES, Film
from .stage import Stage


def render_shot(job: Job, task: RenderShot, on_view: Callable[[], None]) -> None:
    config = job.config
    plan = plan_shot(config, task.index)
    scene = build_scene(config, plan)
    stage, labeller = Stage(scene), Labeller(scene)
    films = load_films(job, plan.seed, scene, stage)
    writer = ShotWriter(job.scratch / f"shot-{task.index}", config.image_format)
    for frame, time in enumerate(scene.times):
        snapshot = scene.at(time)
        stage.show(snapshot)
        for camera, film in zip(scene.cameras, films):
            labels = labeller.label(snapshot, camera)
            writer.add_view(frame, develop(film.expose(time, labels.maps.body_parts > 0)), labels)
            on_view()
    writer.commit(_describe(plan, scene), StoredDataset(task.dataset).shot(task.index))


def load_films(job: Job, seed: Seed, scene: Scene, stage: Stage) -> list[Film]:
    """One for each camera."""
    cycles = Cycles(stage.blender, len(job.cores), job.scratch)
    quality = QUALITIES[job.config.render.quality]
    return [Film(stage, cycles, camera, scene.lighting, quality, seed) for camera in scene.cameras]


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
