"""Gives the cameras that a world has placed their sensor, shutter and lamp."""

from dataclasses import asdict, replace

from synthgen.config.camera import CameraOptions
from synthgen.config.values import draw
from synthgen.scene.scene import Instance, Performance, Scene
from synthgen.seeds import Seed
from synthgen.sensors.infrared import illuminator
from synthgen.sensors.sensor import sample_sensor, sample_shutter
from synthgen.surfaces.materials import DarkLens, Glass, Part


def equip(scene: Scene, seed: Seed, options: CameraOptions) -> Scene:
    """A shot's cameras are all of one make. What was drawn joins the scene's attributes."""
    seed = seed.child("sensor")
    sensor = sample_sensor(seed, options, scene.lighting)
    exposure, readout = sample_shutter(seed, options, scene.lighting, scene.frame_rate)
    intensity = draw(seed.stream("illuminator"), options.illuminator) * sensor.infrared
    cameras = tuple(
        replace(
            camera,
            sensor=sensor,
            exposure_time=exposure,
            readout_time=readout,
            illuminator=illuminator(camera.lens, intensity) if intensity else None,
        )
        for camera in scene.cameras
    )
    drawn = asdict(sensor) | {
        "exposure_ms": 1000 * exposure,
        "readout_ms": 1000 * readout,
        "illuminator": intensity,
    }
    attributes = {f"sensor_{name}": value for name, value in drawn.items()}
    scene = replace(scene, cameras=cameras, attributes={**scene.attributes, **attributes})
    return _in_infrared(scene) if sensor.infrared else scene


def _in_infrared(scene: Scene) -> Scene:
    """Sunglasses are clear. Lamps are taken to be LEDs, which give off none."""
    instances = tuple(map(_unshaded, scene.instances))
    return replace(scene, instances=instances, lighting=replace(scene.lighting, lamps=()))


def _unshaded(instance: Instance) -> Instance:
    parts, shape = tuple(map(_cleared, instance.parts)), instance.shape
    if isinstance(shape, Performance):
        shape = replace(shape, figure=replace(shape.figure, parts=parts))
    return replace(instance, parts=parts, shape=shape, lamps=())


def _cleared(part: Part) -> Part:
    return Part(part.mesh, Glass()) if isinstance(part.material, DarkLens) else part
