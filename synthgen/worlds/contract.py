"""What every world is given. A world is an options model and `build(options, seed, supplies)`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np

from synthgen.config.people import SEASONS
from synthgen.config.schema import Config
from synthgen.config.values import Range, count, draw, pick
from synthgen.geometry.track import Track, keyed
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Z
from synthgen.light.backdrops import sample_backdrop
from synthgen.light.daylight import Daylight
from synthgen.light.lighting import Haze, Lamp, Lighting
from synthgen.people.attire import Occasion
from synthgen.people.figure import Figure
from synthgen.people.person import build_person
from synthgen.seeds import Seed
from synthgen.sensors.camera import Camera
from synthgen.sensors.lens import Lens
from synthgen.sensors.mounting import Optics, deviation, fitted_lens, mounted_cameras
from synthgen.worlds.own.props import Prop, load_prop

T = TypeVar("T")


@dataclass(frozen=True)
class Supplies:
    """The parts of a shot that all worlds share: its time, people, light and cameras."""

    config: Config
    seed: Seed  # the shot's
    identity: Callable[[int], int]  # the index in the pool of the shot's first, second... person
    daylight: Daylight

    @property
    def frames(self) -> int:
        return self.config.frames

    @property
    def frame_rate(self) -> float | None:
        """None for independent stills."""
        return self.config.frame_rate

    @property
    def times(self) -> tuple[float, ...]:
        """Of each frame. Stills are a nominal second apart."""
        return tuple(frame / (self.frame_rate or 1) for frame in range(self.frames))

    @property
    def key_times(self) -> tuple[float, ...]:
        """When to pose what moves. A video has one key more, to give its last frame a speed."""
        return (*self.times, self.frames / self.frame_rate) if self.frame_rate else self.times

    def track(self, values: Iterable[T], mix: Callable[[T, T, float], T]) -> Track[T]:
        """Of one value for each of `key_times`. It glides in a video, and jumps between stills."""
        return keyed(self.key_times, values, mix if self.frame_rate else None)

    def season(self, of_place: str | None = None) -> str:
        """What this shot's people dress for: the config's choice, or else the place's season."""
        default = dict.fromkeys([of_place] if of_place else SEASONS, 1.0)
        return pick(self.seed.stream("season"), self.config.people.season or default)

    def person(
        self, job: str, number: int = 0, season: str | None = None, age: Range | None = None
    ) -> Figure:
        """The shot's person of that number, counted from 0. `age` is for a child among adults."""
        identity, options = self.identity(number), self.config.people
        clothes = self.seed.child("clothes", number)
        figure = build_person(
            Seed(self.config.seed).child("person", identity),
            clothes,
            options.model_copy(update={"age": age, "height": None}) if age else options,
            Occasion(self.season(season), job, pick(clothes.stream("outfit"), options.outfit)),
        )
        return replace(figure, attributes={"identity": identity, **figure.attributes})

    def props(self) -> list[Prop]:
        """The user's things, each as many times as this shot is to have it."""
        return [
            load_prop(options)
            for number, options in enumerate(self.config.props)
            for _ in range(count(self.seed.stream("props", number), options.count))
        ]

    def lighting(self, lamps: Sequence[Lamp] = (), haze: Haze | None = None) -> Lighting:
        """Under an open sky."""
        bias = draw(self.seed.stream("exposure"), self.config.light.exposure_bias_stops)
        clouds = int(self.seed.stream("clouds").integers(2**31))
        return Lighting(self.daylight.sky, None, tuple(lamps), bias, haze, clouds)

    def backdrop_lighting(self, world_from_camera: Transform, lamps: Sequence[Lamp]) -> Lighting:
        """With a picture standing in for the surroundings."""
        east, north, _ = world_from_camera.rotate(Z)
        backdrop = sample_backdrop(
            self.seed.stream("backdrop"),
            self.config.light.backgrounds,
            self.daylight,
            np.arctan2(east, north),
        )
        return replace(self.lighting(lamps), backdrop=backdrop, clouds_seed=None)

    def lens(self, optics: Optics) -> Lens:
        """The one that `cameras` will give."""
        return fitted_lens(self.seed, self.config.camera, optics)

    def deviation(self) -> Transform:
        """`mount_from_camera`: how far this shot's camera is from where it was meant to be."""
        return deviation(self.seed, self.config.camera)

    def cameras(self, optics: Optics, world_from_camera: Track[Transform]) -> tuple[Camera, ...]:
        """What the config makes of a mount's optics: one camera, or several with the first here."""
        return mounted_cameras(self.seed, self.config.camera, optics, world_from_camera)
