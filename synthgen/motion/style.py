"""How one person moves. Ranges are chosen by eye, around the means of gait studies."""

from dataclasses import dataclass

import numpy as np

from synthgen.config.values import pick
from synthgen.geometry.vectors import Array, lerp, smoothstep
from synthgen.motion.physique import Physique, physique_of
from synthgen.people.figure import Figure
from synthgen.seeds import Seed

_IDLE_ARMS = {"hanging": 5, "on_hips": 1.5, "on_hip": 1, "folded": 1.5, "clasped": 1, "behind": 1}
_WHIMS = ("look", "nod", "weight", "sway", "blink", "fidget", "reach_x", "reach_z")
_WHIM_LENGTH = 37  # values, after which a whim repeats


@dataclass(frozen=True, eq=False)
class Style:
    speed: float  # of a comfortable walk
    cadence: float  # this and the next three are shares of the usual
    arm_swing: Array  # (2,)
    hip_swing: float
    foot_roll: float
    step_width: float
    stance_width: float
    stagger: float  # how far the right foot stands ahead of the left
    toe_out: float
    stoop: float
    elbow: float
    curl: float
    haste: float  # 1 gets down and up in the usual time
    side: int  # the busier hand: 0 left, 1 right
    idle_arms: str
    whims: dict[str, Array]

    def whim(self, name: str, times: Array, period: float, change: float = 1.0) -> Array:
        """Wanders within -1 to 1: a new value each period, reached in this share of it."""
        values = self.whims[name]
        beat, within = np.divmod(times / (period * (1 + 0.25 * values[0])) + 9 * values[1], 1)
        last, following = (values[(beat.astype(int) + n) % len(values)] for n in (0, 1))
        return lerp(last, following, smoothstep(0, change, within))


def sample_style(physique: Physique, seed: Seed) -> Style:
    rng, size = seed.stream("style"), physique.size
    age = float(physique.figure.attributes.get("age", 35))
    frailty = float(smoothstep(55, 95, age))
    female = physique.figure.attributes.get("sex") == "female"
    return Style(
        # Pace goes with the root of leg length, as a pendulum's does.
        speed=1.37 * size**0.5 * (1 - 0.33 * frailty) * rng.uniform(0.85, 1.12),
        cadence=rng.uniform(0.96, 1.06) + 0.08 * frailty,
        arm_swing=rng.uniform(0.6, 1.3) * rng.uniform(0.85, 1.15, 2) * (1 - 0.5 * frailty),
        hip_swing=rng.uniform(0.7, 1.15) * (1.3 if female else 1) * (1 - 0.4 * frailty),
        foot_roll=rng.uniform(0.9, 1.1) * (1 - 0.25 * frailty),
        step_width=size * (rng.uniform(0.11, 0.15) - 0.02 * female + 0.03 * frailty),
        stance_width=size * (rng.uniform(0.19, 0.3) - 0.03 * female),
        stagger=size * rng.uniform(-0.09, 0.09),
        toe_out=rng.uniform(-0.04, 0.1),
        stoop=rng.uniform(-0.02, 0.08) + 0.28 * frailty * rng.uniform(0.4, 1),
        elbow=rng.uniform(0.18, 0.36) + 0.15 * frailty,
        curl=rng.uniform(0.2, 0.42),
        haste=rng.uniform(0.9, 1.15) * (1 - 0.3 * frailty),
        side=int(rng.random() < 0.8),
        idle_arms=pick(rng, _IDLE_ARMS),
        whims=dict(zip(_WHIMS, rng.uniform(-1, 1, (len(_WHIMS), _WHIM_LENGTH)))),
    )


def walking_speed(figure: Figure, seed: Seed) -> float:
    """The pace of a `Walk` that is given none."""
    return sample_style(physique_of(figure), seed).speed
