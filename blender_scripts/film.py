"""One camera's pictures of a shot, and where their samples are spent.

Under a still camera most of a frame repeats the first. So every frame starts with a *probe*: one
sample a pixel, with the same random numbers each time. It differs from the first frame's probe
only where a path met something that moved. People, and whatever the probe shows to have changed
much, are sampled anew. Elsewhere the denoised probe carries this frame's light, and the
error that it makes is known from the first frame, where it made the same one.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from synthgen.geometry.vectors import Array, lerp
from synthgen.light.lighting import Lighting
from synthgen.seeds import Seed
from synthgen.sensors.camera import Camera
from synthgen.sensors.develop import WHITE_POINT, develop, meter, tone_curve
from synthgen.surfaces.colour import luminance

from .cycles import Cycles
from .denoise import Effort, denoise
from .stage import Stage
from .stencil import stencilled

_METER_PX, _METER_SAMPLES = 80, 8
_BRIGHTEST_SAMPLE = 1.5 * WHITE_POINT
_SHADOW_PX = 9
_NOTICED_CHANGE = 0.08  # of the picture's range of brightness
_MOVED_NORMAL = 0.05
_PEOPLE_PSNR_DB = 37.0  # by an estimate that runs 2 to 3 dB high
_SAMPLES_PER_ERROR = 1.4  # measured: ten times the samples gain about 7 dB
_UPDATE_SAMPLES = (5, 14)


@dataclass(frozen=True)
class Quality:
    samples: int
    effort: Effort
    reuses_first_frame: bool = False


QUALITIES = {
    "draft": Quality(1, Effort.BALANCED),
    "standard": Quality(9, Effort.BALANCED, reuses_first_frame=True),
    "high": Quality(32, Effort.HIGH),
    "reference": Quality(256, Effort.HIGH),
}


class Film:
    def __init__(
        self,
        stage: Stage,
        cycles: Cycles,
        camera: Camera,
        lighting: Lighting,
        quality: Quality,
        seed: Seed,
    ) -> None:
        self._stage, self._cycles, self._camera = stage, cycles, camera
        self._lighting, self._quality = lighting, quality
        self._seeds = seed.stream("noise", camera.name)
        self._probe_seed = self._next_seed()
        self._first_probe = self._first_picture = np.empty(0)
        self._first_people: Array = np.empty(0)
        self.gain = 0.0

    def meter(self, time: float, people: Array) -> None:
        """Sets the gain for the whole shot from a thumbnail, alike at every quality."""
        self._stage.look_through(self._camera, time)
        self._cycles.limit_samples(0)
        render = self._stage.blender.render
        render.resolution_percentage = int(np.clip(100 * _METER_PX / np.sqrt(people.size), 1, 100))
        thumbnail = cv2.blur(self._cycles.sample(_METER_SAMPLES, self._probe_seed)[0], (3, 3))
        render.resolution_percentage = 100
        on_people = cv2.resize(people.view(np.uint8), thumbnail.shape[1::-1])
        self.gain = meter(thumbnail, on_people, self._lighting, self._camera.sensor.infrared)

    def expose(self, time: float, people: Array) -> Array:
        """(H, W, 3) radiance times the gain, for each frame in turn. `people` masks them."""
        if not self.gain:
            self.meter(time, people)
        self.aim(time)
        samples, effort = self._quality.samples, self._quality.effort
        if not (self._quality.reuses_first_frame and self._camera.world_from_camera.is_constant):
            return self._denoised(self._cycles.sample(samples, self._next_seed()), effort)
        probe = self._cycles.sample(1, self._probe_seed)
        if self._first_probe.size:
            return self._updated(probe, time, people)
        self._first_probe, self._first_people = probe, people
        self._first_picture = self._denoised(self._topped_up(probe, samples), effort)
        return self._first_picture

    def aim(self, time: float) -> None:
        """Sets Blender up for this camera."""
        self._stage.look_through(self._camera, time)
        # A glint far beyond white would be the same white, but for the sparkle that it adds.
        self._cycles.limit_samples(_BRIGHTEST_SAMPLE / self.gain)

    def _updated(self, probe: Array, time: float, people: Array) -> Array:
        wanted = people | self._changed(probe)
        picture = self._denoised(probe, Effort.FAST) + self._probe_error
        if not wanted.any():
            return picture
        with stencilled(self._stage, self._camera, time, wanted) as fresh:
            passes = np.where(fresh[..., None], self._topped_up(probe, self._update_samples), probe)
        left, top, across, down = cv2.boundingRect(fresh.view(np.uint8))
        window = np.s_[top : top + down, left : left + across]
        share = np.maximum(wanted, cv2.blur(fresh.astype(np.float32), (3, 3)) * fresh)[..., None]
        renewed = self._denoised(passes[:, *window], self._quality.effort)
        picture[window] = lerp(picture[window], renewed, share[window])
        return picture

    def _next_seed(self) -> int:
        return int(self._seeds.integers(2**31))

    def _topped_up(self, probe: Array, samples: int) -> Array:
        return lerp(
            self._cycles.sample(samples - 1, self._next_seed()), probe, np.float32(1 / samples)
        )

    def _denoised(self, passes: Array, effort: Effort) -> Array:
        return denoise(passes, self.gain, effort, self._cycles.threads) * self.gain

    @cached_property
    def _probe_error(self) -> Array:
        return self._first_picture - self._denoised(self._first_probe, Effort.FAST)

    @cached_property
    def _update_samples(self) -> int:
        """As many as the first frame shows its people to need: stripes more, plain cloth fewer."""
        pictures = self._first_picture, self._first_picture - self._probe_error
        finished, rough = (develop(picture[self._first_people]) / 255 for picture in pictures)
        error = np.square(finished - rough).sum() / max(finished.size, 1)
        needed = (error / 10 ** (-_PEOPLE_PSNR_DB / 10)) ** _SAMPLES_PER_ERROR
        return int(np.clip(np.ceil(needed), *_UPDATE_SAMPLES))

    def _changed(self, probe: Array) -> Array:
        """Areas that show another surface than in the first frame, or are lit much otherwise."""
        now, before = (
            np.sqrt(tone_curve(luminance(passes[0]) * self.gain))
            for passes in (probe, self._first_probe)
        )
        moved = np.abs(probe[2] - self._first_probe[2]).max(axis=-1) > _MOVED_NORMAL
        # A shadow changes most paths in an area. Bounced light changes a few here and there, which
        # the denoised probe follows well, and which would leave a patchwork if sampled anew.
        relit = np.abs(now - before) > _NOTICED_CHANGE
        return (cv2.blur(moved.astype(np.float32), (3, 3)) > 0.3) | (
            cv2.blur(relit.astype(np.float32), (_SHADOW_PX, _SHADOW_PX)) > 0.45
        )
