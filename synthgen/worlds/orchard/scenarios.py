"""What the person does. Each scenario draws one proposal, which casting may turn down."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from synthgen.config.values import Range, Weights, draw, pick
from synthgen.geometry.vectors import Array, norm
from synthgen.motion.script import (
    Climb,
    Crouch,
    Fall,
    Hands,
    Lie,
    Pick,
    Script,
    Sit,
    Stand,
    Step,
    Walk,
    ahead,
    heading_of,
)
from synthgen.worlds.orchard.fixtures import Fixture
from synthgen.worlds.orchard.scenery import Scenery

_FARTHEST_BACK = -40.0  # the least y of a person, which leaves room for the tractor behind
WALKS_END = 4.0  # the greatest, on the headland
OWN_MOTION_ROAMS = 2.0
_LEAST_APPROACH = 7.5  # which leaves the person some steps to take
_UNDER_WAY = -2.0  # when a script begins, for the person to be in their stride at 0
_HANDS = {"free": 8.0, "phone": 0.6, "call": 0.6, "crate": 1.2}
_POSTURES: dict[str, Step] = {"standing": Stand(), "crouching": Crouch(), "picking": Pick(60)}


@dataclass(frozen=True, eq=False)
class Cue:
    """What a scenario has to work with."""

    rng: np.random.Generator
    scenery: Scenery
    posture: Weights
    distance: float  # from the cameras, as the shot opens
    hands: Hands

    def side(self) -> int:
        return int(self.rng.choice([-1, 1]))

    def heading(self) -> float:
        return self.rng.uniform(-np.pi, np.pi)

    def spot(self, x: float, farthest_on: float = -2) -> Array:
        return np.array([x, self.rng.uniform(_FARTHEST_BACK, farthest_on)])

    def one_of(self, points: Array) -> Array:
        """Of those in the two rows beside the tractor."""
        is_beside = np.abs(points[:, 0]) < self.scenery.layout.row_spacing
        return self.rng.choice(points[is_beside & (points[:, 1] > _FARTHEST_BACK)])

    @property
    def row(self) -> float:
        """How far the trunks are from the middle of the alley."""
        return self.scenery.layout.row_spacing / 2


@dataclass(frozen=True, eq=False)
class Proposal:
    script: Script
    still_at: Range = (0, 4)  # seconds in which a still may be taken
    still_after: int | None = None  # the step that those count from, if not the shot's opening
    ladder: Fixture | None = None  # which the person may touch
    turned: float | None = None  # the share of its turn that the tractor has made
    least_distance: float = 0.0
    roams: float = 0.0  # how much nearer to the tractor than the script the person may come


def sample_hands(rng: np.random.Generator, scenario: str) -> Hands:
    """Only walkers hold things, and they do so throughout a shot."""
    walks = scenario.startswith(("walking", "approaching", "crossing"))
    return cast(Hands, pick(rng, _HANDS)) if walks else "free"


def _static(cue: Cue, point: Array) -> Proposal:
    posture, trees = pick(cue.rng, cue.posture), cue.scenery.rows.trees
    tree = trees[norm(trees - point).argmin()]
    facing_tree = float(heading_of(tree - point)) + cue.rng.normal(0, 0.3)
    heading = facing_tree if posture == "picking" else cue.heading()
    return Proposal(Script(point, heading, (_POSTURES[posture],)))


def _under_tree(cue: Cue) -> Array:
    trunk = cue.one_of(cue.scenery.rows.trees)
    inwards = np.sign(trunk[0]) * np.pi / 2 + cue.rng.uniform(-1.1, 1.1)
    reach = cue.rng.uniform(0.5, 1.05) * cue.scenery.rows.typical.crown.radius
    return trunk + max(reach, 0.5) * ahead(inwards)


def _in_tree(cue: Cue) -> Proposal:
    return _static(cue, _under_tree(cue))


def _at_edge(cue: Cue) -> Proposal:
    return _static(cue, cue.spot(cue.side() * (cue.scenery.edge + cue.rng.uniform(-0.35, 0.3))))


def _at_centre(cue: Cue) -> Proposal:
    return _static(cue, cue.spot(cue.rng.uniform(-0.6, 0.6)))


def _in_gap(cue: Cue) -> Proposal:
    gap = cue.one_of(cue.scenery.rows.gaps)
    inwards = cue.rng.uniform(0.15, 0.9) * (cue.row - cue.scenery.edge)
    return _static(cue, gap + [-np.sign(gap[0]) * inwards, cue.rng.uniform(-0.5, 1)])


def _along(cue: Cue, start: Array, length: float) -> Array:
    """A path down the alley that wanders a little, and stops at the headland."""
    ys = np.linspace(start[1], min(start[1] + length, WALKS_END), int(abs(length) / 4) + 2)[1:]
    return np.column_stack([start[0] + cue.rng.normal(0, 0.12, len(ys)), ys])


def _pace(cue: Cue) -> float | None:
    """Now and then a run; otherwise the person's own walk."""
    return draw(cue.rng, (2.4, 3.4)) if cue.rng.random() < 0.1 and cue.hands == "free" else None


def _walking(cue: Cue, start: Array, length: float) -> Proposal:
    """From about `start`, where the person is in their stride, `length` metres along y."""
    pace = _pace(cue)
    run_up = np.sign(length) * (pace or 1.3) * -_UNDER_WAY
    start = start - [0, run_up]
    steps = (Walk(_along(cue, start, length + run_up), pace),)
    script = Script(start, 0 if length > 0 else np.pi, steps, cue.hands, _UNDER_WAY)
    return Proposal(script, (0, 0.7))


def _walking_away(cue: Cue) -> Proposal:
    return _walking(cue, cue.spot(cue.rng.uniform(-1, 1) * cue.scenery.edge, -14), 45)


def _approaching(cue: Cue, x: float) -> Proposal:
    """The person comes about half way, and the tractor the rest."""
    walk = _walking(cue, cue.spot(x), -0.5 * (max(cue.distance, _LEAST_APPROACH) - 4.5))
    return replace(walk, least_distance=_LEAST_APPROACH)


def _approaching_edge(cue: Cue) -> Proposal:
    return _approaching(cue, cue.side() * (cue.scenery.edge + cue.rng.uniform(-0.35, 0.15)))


def _approaching_centre(cue: Cue) -> Proposal:
    return _approaching(cue, cue.rng.uniform(-0.5, 0.5))


def _crossing(cue: Cue) -> Proposal:
    """From the trees on one side to the edge of those on the other."""
    side, reach = cue.side(), cue.row - cue.rng.uniform(0.55, 0.9)
    start = cue.spot(side * reach)
    end = np.array([-side * cue.scenery.edge, start[1] + cue.rng.uniform(-2, 2)])
    steps = (Walk([end], _pace(cue)),)
    script = Script(
        start, float(heading_of(end - start)), steps, cue.hands, cue.rng.uniform(-1.6, -0.4)
    )
    return Proposal(script, (0, 0.9 * reach))


def _stepping_out(cue: Cue) -> Proposal:
    start = _under_tree(cue)
    end = np.array([cue.rng.uniform(-0.5, 0.5), start[1] + cue.rng.uniform(-1, 0.6)])
    steps = Stand(cue.rng.uniform(0.3, 0.9)), Walk([end])
    return Proposal(Script(start, float(heading_of(end - start)), steps), (0.4, 1.4), 1)


def _on_the_ground(cue: Cue) -> Array:
    return cue.spot(cue.rng.uniform(-1, 1) * (cue.scenery.edge + 0.4))


def _getting_up(cue: Cue) -> Proposal:
    """And leaving, away from the tractor along the side of the alley."""
    start, wait = _on_the_ground(cue), cue.rng.uniform(0.2, 0.8)
    aside = np.array([np.sign(start[0]) * max(cue.scenery.edge - 0.4, 0.5), start[1] + 2])
    resting = Sit(wait) if cue.rng.random() < 0.7 else Lie(wait)
    steps = resting, Walk(np.vstack([aside, _along(cue, aside, 30)]))
    return Proposal(Script(start, cue.heading(), steps), (0, wait + 1.6))


def _lying(cue: Cue) -> Proposal:
    return Proposal(Script(_on_the_ground(cue), cue.heading(), (Lie(),)))


def _falling(cue: Cue) -> Proposal:
    start, heading = _on_the_ground(cue), cue.heading()
    steps: tuple[Step, ...] = Stand(cue.rng.uniform(0.3, 1)), Fall()
    if cue.rng.random() < 0.5:
        steps = Walk([start + 2 * ahead(heading)]), Fall(direction="forward")
    begins = -1.2 if isinstance(steps[0], Walk) else 0
    return Proposal(Script(start, heading, steps, begins=begins), (-0.75, -0.1), 1)


def _on_ladder(cue: Cue) -> Proposal:
    ladders = cue.scenery.equipment.ladders
    fixture = list(ladders)[cue.rng.integers(len(ladders))]
    ladder = ladders[fixture]
    climb = Climb(ladder, int(cue.rng.integers(2, 5)), 60, bool(cue.rng.random() < 0.6))
    script = Script(
        ladder.approach, ladder.heading, (Stand(0), climb), begins=cue.rng.uniform(-5, -1.8)
    )
    return Proposal(script, (0, 3), ladder=fixture)


def _row_turn(cue: Cue) -> Proposal:
    """In the next alley, and coming to its mouth as the tractor turns into it."""
    x = cue.scenery.layout.turn_to + cue.rng.uniform(-1, 1) * cue.scenery.edge
    start = np.array([x, -cue.rng.uniform(0.5, 0.8) * cue.distance - 1])
    steps = (Walk(_along(cue, start, 0.3 * cue.distance + 1)),)
    script = Script(start, 0, steps, begins=-1.0)
    return Proposal(script, (0, 1), turned=cue.rng.uniform(0.55, 0.85))


def _own_motion(cue: Cue) -> Proposal:
    """Someone standing in the open, whose place a user's clip then takes."""
    point = cue.spot(cue.rng.uniform(-1, 1) * (cue.scenery.edge - 0.3))
    return Proposal(Script(point, cue.heading(), (Stand(),)), roams=OWN_MOTION_ROAMS)


SCENARIOS: dict[str, Callable[[Cue], Proposal]] = {
    "in_tree": _in_tree,
    "at_edge": _at_edge,
    "at_centre": _at_centre,
    "in_gap": _in_gap,
    "walking_away": _walking_away,
    "approaching_edge": _approaching_edge,
    "approaching_centre": _approaching_centre,
    "crossing": _crossing,
    "stepping_out": _stepping_out,
    "getting_up": _getting_up,
    "row_turn": _row_turn,
    "lying": _lying,
    "falling": _falling,
    "on_ladder": _on_ladder,
    "own_motion": _own_motion,
}
