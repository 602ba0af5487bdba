"""Which film each camera gets."""

from pathlib import Path

import bpy

from synthgen.scene.scene import Scene
from synthgen.seeds import Seed

from .cycles import Cycles
from .film import Film, Quality
from .moving_film import MovingFilm, Reel
from .stage import Stage
from .still_film import StillFilm


def load_films(
    stage: Stage, scene: Scene, quality: Quality, seed: Seed, threads: int
) -> list[Film]:
    """In the order of the scene's cameras."""
    cycles, reel = Cycles(stage.blender, threads, Path(bpy.app.tempdir)), Reel()
    films: dict[str, Film] = {}
    for camera in scene.cameras:
        given = stage, cycles, camera, scene, quality, seed
        if not quality.reuses_samples:
            film = Film(*given)
        elif camera.world_from_camera.is_constant and scene.lighting.backdrop:
            film = StillFilm(*given)
        else:
            film = MovingFilm(reel, *given)
        film.leader = films.get(camera.stereo.partner) if camera.stereo else None
        films[camera.name] = film
    return list(films.values())
