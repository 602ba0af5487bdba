"""Rendering, labelling and storing one shot."""

from collections.abc import Callable

from synthgen.dataset.description import describe_shot
from synthgen.dataset.layout import StoredDataset
from synthgen.dataset.writer import ShotWriter
from synthgen.farm.job import Job, RenderShot
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import build_scene
from synthgen.labels.view import Labeller
from synthgen.sensors.capture import capture
from synthgen.sensors.time_of_flight import measured_depth

from .film import QUALITIES
from .films import load_films
from .stage import Stage


def render_shot(job: Job, task: RenderShot, on_view: Callable[[int], None]) -> None:
    config = job.config
    plan = plan_shot(config, task.index)
    scene = build_scene(config, plan)
    stage, labeller = Stage(scene), Labeller(scene, config.varied(plan.factors), plan.seed)
    films = load_films(stage, scene, QUALITIES[config.render.quality], plan.seed, len(job.cores))
    writer = ShotWriter(job.scratch / f"shot-{task.index}", config.image_format)
    for frame, time in enumerate(scene.times):
        snapshot = scene.at(time)
        stage.show(snapshot)
        for camera, film in zip(scene.cameras, films):
            labels = labeller.label(snapshot, camera)
            light = film.expose(time, labels.maps), labels.maps.depth, camera, film.gain
            noise = plan.seed.child(camera.name, frame)
            picture, ranged = capture(*light, noise.stream("sensor")), None
            if camera.sensor.time_of_flight:
                ranged = measured_depth(*light, noise.stream("time of flight"))
            writer.add_view(frame, picture, labels, ranged)
            on_view(len(scene.times) * len(scene.cameras))
    description = describe_shot(plan.index, plan.split, config.world.kind, scene)
    writer.commit(description, StoredDataset(task.dataset).shot(task.index))
