"""What every world is given. A world is an options model and `build(options, seed, supplies)`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from synthgen.config.schema import Config
from synthgen.config.values import draw, pick
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import X, Y, Z
from synthgen.light.backdrops import sample_backdrop
from synthgen.light.daylight import Daylight
from synthgen.light.lighting import Lamp, Lighting
from synthgen.people.attire import Occasion
from synthgen.people.figure import Figure
from synthgen.people.person import build_person
from synthgen.seeds import Seed
from synthgen.sensors.lens import Pinhole


@dataclass(frozen=True)
class Supplies:
    """The parts of a shot that all worlds share: its people, light and camera."""

    config: Config
    seed: Seed  # the shot's
    identity: int  # the main person's index in the pool
    daylight: Daylight

    @property
    def frames(self) -> int:
        return self.config.frames

    def person(self, job: str) -> Figure:
        figure = build_person(
            Seed(self.config.seed).child("person", self.identity),
            self.seed.child("clothes"),
            self.config.people,
            Occasion(pick(self.seed.stream("season"), self.config.people.season), job),
        )
        return replace(figure, attributes={"identity": self.identity, **figure.attributes})

    def lighting(self, world_from_camera: Transform, lamps: Sequence[Lamp]) -> Lighting:
        options, (east, north, _) = self.config.light, world_from_camera.rotate(Z)
        backdrop = sample_backdrop(
            self.seed.stream("backdrop"),
            options.backgrounds,
            self.daylight,
            np.arctan2(east, north),
        )
        bias = draw(self.seed.stream("exposure"), options.exposure_bias_stops)
        return Lighting(self.daylight.sky, backdrop, tuple(lamps), bias)

    def lens(self) -> Pinhole:
        options = self.config.camera
        return Pinhole.from_fov(
            options.resolution, np.radians(draw(self.seed.stream("lens"), options.fov_deg))
        )

    def deviation(self) -> Transform:
        """`mount_from_camera`: how far this shot's camera is from where it was meant to be."""
        options = self.config.camera
        shift, tilt = self.seed.stream("deviation").uniform(-1, 1, (2, 3))
        pitch, yaw, roll = rotation(np.array([X, Y, Z]), tilt * np.radians(options.tilt_deg))
        return Transform(pitch @ yaw @ roll, shift * options.shift)
