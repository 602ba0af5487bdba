"""Cycles' settings for each quality, and rendering into an array."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from synthgen.geometry.vectors import Array

from .pictures import read_radiance


@dataclass(frozen=True)
class Quality:
    samples: int
    bounces: int = 3
    denoiser: str | None = "BALANCED"
    prefilter: str = "NONE"


QUALITIES = {
    "draft": Quality(1, denoiser="FAST"),
    "standard": Quality(4),
    "high": Quality(32, denoiser="HIGH", prefilter="ACCURATE"),
    "reference": Quality(512, denoiser="HIGH", prefilter="ACCURATE"),
}


def configure(scene: Any, quality: Quality, threads: int) -> None:
    render, cycles = scene.render, scene.cycles
    render.engine = "CYCLES"
    render.threads_mode, render.threads = "FIXED", threads
    render.use_persistent_data = True
    render.use_compositing = render.use_sequencer = False
    render.image_settings.file_format = "OPEN_EXR"
    render.image_settings.color_mode = "RGB"
    render.image_settings.color_depth = "32"
    render.image_settings.exr_codec = "NONE"
    cycles.samples = quality.samples
    cycles.use_adaptive_sampling = False
    cycles.max_bounces = cycles.diffuse_bounces = quality.bounces
    cycles.glossy_bounces = 2
    cycles.transparent_max_bounces = 32
    cycles.caustics_reflective = cycles.caustics_refractive = False
    cycles.use_denoising = quality.denoiser is not None
    if quality.denoiser:
        cycles.denoising_quality = quality.denoiser
        cycles.denoising_prefilter = quality.prefilter


def render_radiance(scene: Any, noise_seed: int, scratch: Path) -> Array:
    """(H, W, 3) linear RGB, times the film's exposure. Blender hands it over only as a file."""
    scene.cycles.seed = noise_seed
    scene.update_tag()  # Persistent data ignores a new seed or sample count without it.
    bpy.ops.render.render()
    file = scratch / "radiance.exr"
    bpy.data.images["Render Result"].save_render(str(file))
    return read_radiance(file)
