"""A first render, which proves that a device works and compiles its kernels."""

from pathlib import Path

import bpy
import numpy as np

from synthgen.errors import SynthgenError
from synthgen.farm.job import Job

from .cycles import Cycles
from .denoise import Effort, denoise


def warm_up(job: Job) -> None:
    """Of the lit cube that Blender starts with."""
    scene = bpy.context.scene
    scene.render.resolution_x = scene.render.resolution_y = 32
    passes = Cycles(scene, len(job.cores), Path(bpy.app.tempdir)).sample(1, 0)
    picture = denoise(passes, 1.0, Effort.BALANCED, len(job.cores))
    if not (np.isfinite(picture).all() and picture.any()):
        raise SynthgenError("The test picture came out blank. The driver may be too old.")
