"""One person performing one script."""

from bisect import bisect_right

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.vectors import Array
from synthgen.motion.acting import SLOWEST_WALK, Acting, bring_face_to_life, states_of
from synthgen.motion.footsteps import running
from synthgen.motion.handwork import carrying, held_frames
from synthgen.motion.layers import play
from synthgen.motion.physique import physique_of
from synthgen.motion.resting import rested
from synthgen.motion.script import Ground, Script, flat
from synthgen.motion.style import sample_style
from synthgen.motion.timeline import Timeline
from synthgen.people.figure import Figure
from synthgen.seeds import Seed

_SLOWEST_TURN = 0.3  # rad/s


class Actor:
    """The pose at an instant does not depend on which other instants are asked for."""

    def __init__(self, figure: Figure, seed: Seed, script: Script, ground: Ground = flat) -> None:
        self._physique, self._ground, self._hands = physique_of(figure), ground, script.hands
        self._style = sample_style(self._physique, seed)
        rng = seed.stream("stances")
        self._timeline = Timeline(self._physique, self._style, rng, script, ground)

    @property
    def starts(self) -> list[float]:
        """When each step sets off, or has reached its posture."""
        return self._timeline.starts

    def act(self, times: ArrayLike) -> Acting:
        physique, style, timeline = self._physique, self._style, self._timeline
        when = np.asarray(times, float)
        posture = play(timeline.first, timeline.layers, when)
        posture = carrying(physique, style, posture, self._hands)
        poses = rested(physique, posture, self._ground)
        faces = bring_face_to_life(style, poses, when)
        states = states_of(physique, poses, posture.floor, self._actions(when))
        held = None if self._hands == "free" else held_frames(physique, style, poses, self._hands)
        return Acting(poses, posture.floor, posture.hips[:, 0], faces, states, held)

    def _actions(self, times: Array) -> list[tuple[str, bool]]:
        route, actions = self._timeline.gait.route, self._timeline.actions
        speed, turning = route.at(times, route.speeds), np.abs(route.at(times, route.turn_rates))
        gaits = np.select(
            [running(self._physique, speed) > 0.5, speed > SLOWEST_WALK, turning > _SLOWEST_TURN],
            ["run", "walk", "turn"],
            "stand",
        )
        current = (actions[bisect_right(actions, t, key=lambda a: a[0]) - 1] for t in times)
        return [
            (action, moving) if action else (gait, gait != "stand")
            for (_, action, moving), gait in zip(current, gaits.tolist())
        ]
