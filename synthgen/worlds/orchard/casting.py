"""Finds a place for the person and the tractor, by bounded and seeded retries."""

from dataclasses import dataclass, replace

import numpy as np

from synthgen.config.orchard import OrchardOptions
from synthgen.config.values import draw
from synthgen.errors import SynthgenError
from synthgen.geometry.curves import raised
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array, Y, lerp, norm
from synthgen.motion.acting import Acting
from synthgen.motion.actor import Actor
from synthgen.motion.playback import Room
from synthgen.motion.script import Moment
from synthgen.people.figure import Figure, Skinned
from synthgen.people.skeleton import INDEX, PARENTS, SIDES
from synthgen.seeds import Seed
from synthgen.sensors.lens import Lens
from synthgen.worlds.orchard.driving import Route
from synthgen.worlds.orchard.scenarios import (
    OWN_MOTION_ROAMS,
    SCENARIOS,
    WALKS_END,
    Cue,
    Proposal,
    sample_hands,
)
from synthgen.worlds.orchard.scenery import Scenery
from synthgen.worlds.orchard.survey import Survey

_ATTEMPTS, _MOST_ATTEMPTS = 60, 400  # for the band; and, failing that, for any safe place
# The visible shares to aim for, which keep inside the bands by more than the rays' error.
_AIMS = {None: (0.12, 1.0), "clear": (0.77, 1.0), "partial": (0.37, 0.63), "heavy": (0.1, 0.24)}
_LEAST_IN_PICTURE = 0.9
_WORTHWHILE = 0.03  # the least gain for which a whole script is checked again
_SKIN_POINTS = 4000
# When a video's script is checked, whatever its length: closely while people get up or fall.
_REHEARSED = np.concatenate([np.arange(0, 6, 0.25), np.arange(6, 20, 0.5), np.arange(20, 62, 1.0)])
# How far flesh and clothes reach from the bone that ends at each joint.
_LIMBS = {"elbow": 0.07, "wrist": 0.05, "middle2": 0.04, "knee": 0.1, "ankle": 0.07, "toes": 0.07}
_GIRTHS = {"spine1": 0.17, "spine3": 0.17, "neck": 0.15, "head_top": 0.11} | {
    f"{side}_{joint}": girth for side in SIDES for joint, girth in _LIMBS.items()
}
_BONE_ENDS = np.array([INDEX[joint] for joint in _GIRTHS])
_GIRTH = np.tile(list(_GIRTHS.values()), 3)


@dataclass(frozen=True, eq=False)
class Setting:
    """What is settled before anybody moves."""

    options: OrchardOptions
    scenario: str
    occlusion: str | None
    scenery: Scenery
    route: Route
    tractor_from_camera: Transform
    speed: float


@dataclass(frozen=True, eq=False)
class Take:
    """A video, or one still."""

    moment: Moment  # at which it opens
    station: float  # of the tractor then
    times: Array
    limits: Array  # how far the tractor may get at those times
    miss: float  # by how much it falls short of the occlusion band or the picture
    rejected: int = 0


class Casting:
    def __init__(
        self, seed: Seed, setting: Setting, figure: Figure, lens: Lens, is_video: bool
    ) -> None:
        self._setting, self._figure, self._lens, self._is_video = setting, figure, lens, is_video
        self._survey, self._ground = Survey(setting.scenery.near), setting.scenery.terrain.height
        self._skin = _skin_of(seed.stream("skin"), figure)
        self.hands = sample_hands(seed.stream("hands"), setting.scenario)

    def take(self, seed: Seed, performer: Seed) -> Take:
        """The first that meets every wish, or else the best that is safe."""
        best: Take | None = None
        for attempt in range(_MOST_ATTEMPTS):
            rng = seed.stream("attempt", attempt)
            best = self._attempt(rng, performer, best.miss if best else np.inf) or best
            if best and (best.miss == 0 or attempt + 1 >= _ATTEMPTS):
                return replace(best, rejected=attempt)
        raise SynthgenError(
            f"There is no place in view for a person in the scenario {self._setting.scenario!r}. "
            "Widen world.distance or camera.fov_deg, or lower world.grass_height."
        )

    def room(self, first: Take) -> Room:
        """Where a user's clip may take the person: in the alley, and clear of the tractor."""
        start = np.asarray(first.moment.script.start)
        nearest = start[1] - OWN_MOTION_ROAMS if self._is_video else -np.inf

        def is_free(points: Array) -> Array:
            x, y = points.T
            free = (np.abs(x) < self._setting.scenery.edge + 0.3) & (y > nearest) & (y < WALKS_END)
            if free.any():
                heights = self._ground(points[free]) + np.arange(0.2, 2, 0.3)[:, None]
                clearance = self._survey.clearance(raised(points[free], heights).reshape(-1, 3))
                free[free] = (clearance.reshape(heights.shape) > 0.25).all(axis=0)
            return free

        return is_free

    def _attempt(self, rng: np.random.Generator, performer: Seed, to_beat: float) -> Take | None:
        """The cheap tests come first."""
        setting = self._setting
        distance = draw(rng, setting.options.distance)
        cue = Cue(rng, setting.scenery, setting.options.posture, distance, self.hands)
        proposal = SCENARIOS[setting.scenario](cue)
        actor = Actor(self._figure, performer, proposal.script, self._ground)
        time = 0.0 if self._is_video else _still_time(rng, proposal, actor)
        opening = actor.act([time])
        if not self._is_clear(opening, proposal):
            return None
        station = self._station(proposal, opening, max(distance, proposal.least_distance))
        miss = self._miss(opening, station)
        if miss and miss >= to_beat - _WORTHWHILE:
            return None
        times = _REHEARSED if self._is_video else np.zeros(1)
        whole = actor.act(times) if self._is_video else opening
        limits = setting.route.limits(station, whole.joints[:, _BONE_ENDS] - proposal.roams * Y)
        if limits.min() <= station or not self._is_clear(whole, proposal):
            return None
        return Take(Moment(proposal.script, time), station, times, limits, miss)

    def _station(self, proposal: Proposal, opening: Acting, distance: float) -> float:
        route = self._setting.route
        if proposal.turned is None:
            return route.station_behind(opening.joints[0, :, 1].min() - proposal.roams, distance)
        return route.turn_begins + proposal.turned * route.turn_length

    def _is_clear(self, acting: Acting, proposal: Proposal) -> bool:
        """Of trunks, limbs, posts, wires, bins and ladders: at its instants and between them."""
        starts, ends = acting.joints[:, PARENTS[_BONE_ENDS]], acting.joints[:, _BONE_ENDS]
        body = np.concatenate([lerp(starts, ends, share) for share in (0.33, 0.67, 1)], axis=1)
        steps = np.ceil(norm(np.diff(body, axis=0)).max(axis=1) / 0.08).astype(int)
        glides = [np.linspace(a, b, n, endpoint=False) for a, b, n in zip(body, body[1:], steps)]
        swept = np.concatenate([*glides, body[-1:]])
        clearance = self._survey.clearance(swept.reshape(-1, 3), proposal.ladder)
        return bool((clearance.reshape(len(swept), -1) > _GIRTH).all())

    def _miss(self, opening: Acting, station: float) -> float:
        """Infinite for someone who can hardly be seen."""
        (pose,) = opening.poses.each()
        (orchard_from_tractor,) = self._setting.route.poses(np.array([station]))
        orchard_from_camera = orchard_from_tractor @ self._setting.tractor_from_camera
        skin = self._skin.posed(self._figure.skeleton.skinning(pose))
        inside, seen = self._survey.view_of(skin, self._lens, orchard_from_camera)
        if inside < 0.3 or seen < 0.05:
            return np.inf
        low, high = _AIMS[self._setting.occlusion]
        return max(low - seen, seen - high, 0) + 2 * max(_LEAST_IN_PICTURE - inside, 0)


def _skin_of(rng: np.random.Generator, figure: Figure) -> Skinned:
    """Points spread evenly over the figure."""
    areas = norm(figure.mesh.face_normals())
    corners = rng.choice(figure.mesh.faces, _SKIN_POINTS, p=areas / areas.sum())
    return figure.surface.subset(corners[:, 0])


def _still_time(rng: np.random.Generator, proposal: Proposal, actor: Actor) -> float:
    since = 0.0 if proposal.still_after is None else actor.starts[proposal.still_after]
    return since + draw(rng, proposal.still_at)
