"""Motion as layers: each posture takes over from what came before it, during its own interval."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from synthgen.geometry.curves import xyz
from synthgen.geometry.vectors import Array, Z, norm, smoothstep
from synthgen.motion.physique import SIGNS
from synthgen.motion.posture import Posture, facing, mix, with_hands_of

Moving: TypeAlias = Callable[[Array], Posture]  # from (T,) times


@dataclass(frozen=True, eq=False)
class Key:
    """A posture, and how it is moved into."""

    seconds: float
    posture: Moving
    clear: Array = field(default_factory=lambda: Z)  # the way that a moved foot or hand arcs
    overlap: float = 0.3  # of `seconds`: how early the trunk starts, so that nothing halts


@dataclass(frozen=True, eq=False)
class Layer:
    start: float
    key: Key


def held(posture: Posture) -> Moving:
    return lambda times: posture.spread(len(times))


def play(first: Moving, layers: Sequence[Layer], times: Array) -> Posture:
    """Layers come in order. The last that is complete throughout hides all before it."""
    shares = [((times - layer.start) / layer.key.seconds, layer.key) for layer in layers]
    posture = [first, *(key.posture for share, key in shares if share.min() >= 1)][-1](times)
    for share, key in shares:
        if share.min() < 1 and share.max() > -key.overlap:
            posture = _blend(posture, key.posture(times), share, key)
    return posture


def _blend(old: Posture, new: Posture, share: Array, key: Key) -> Posture:
    body, clear = smoothstep(-key.overlap, 1, share), key.clear
    mixed = Posture(*(mix(a, b, body) for a, b in zip(old, new)))
    limbs = np.repeat(np.clip(share, 0, 1)[:, None], 2, axis=1)
    eased, travel = smoothstep(0, 1, limbs), smoothstep(0.12, 0.88, limbs)
    hands = with_hands_of(old, new, eased)
    # A foot needs room under it to go slack in.
    slackening = 0.1 * np.abs(new.limp - old.limp) * np.sin(np.pi * limbs)
    lift = _arc(old.feet, new.feet, limbs) + slackening[..., None]
    return mixed._replace(
        feet=mix(old.feet, new.feet, travel) + lift * clear,
        soles=mix(old.soles, new.soles, travel),
        rock=mix(old.rock, new.rock, eased),
        limp=mix(old.limp, new.limp, travel),
        arms=hands.arms,
        reach=hands.reach,
        grips=hands.grips + _detour(old, new, limbs, clear),
        palms=hands.palms,
    )


def _detour(old: Posture, new: Posture, share: Array, clear: Array) -> Array:
    """(T, 2, 3): a hand is lifted between grips, and on a long way goes round the body."""
    outwards = facing(new.hips[:, :1], xyz(SIGNS, 0, 0))
    far = smoothstep(0.35, 0.7, norm(new.grips - old.grips))[..., None]
    between = _arc(old.grips, new.grips, share) * (clear + 2.5 * far * outwards)
    letting_go = 0.1 * np.abs(new.reach - old.reach) * np.sin(np.pi * share) ** 2
    return (old.reach * new.reach)[..., None] * between + letting_go[..., None] * Z


def _arc(old: Array, new: Array, share: Array) -> Array:
    """(T, 2, 1): how far something is lifted on its way. What stays is not lifted."""
    return (0.07 * np.tanh(norm(new - old) / 0.12) * np.sin(np.pi * share))[..., None]
