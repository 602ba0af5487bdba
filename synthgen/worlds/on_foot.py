"""People who walk, stand, lie or cycle, as a scene's instances."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from synthgen.geometry.track import Track, keyed
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.motion.acting import Acting
from synthgen.motion.actor import Actor
from synthgen.motion.cycling import Bicycle, cycling
from synthgen.motion.library import sample_clip
from synthgen.motion.physique import physique_of
from synthgen.motion.playback import Room, perform, place
from synthgen.motion.script import Ground, Moment, Script, flat
from synthgen.motion.style import sample_style
from synthgen.people.figure import Figure
from synthgen.people.skeleton import Pose
from synthgen.scene.scene import Instance, Performance
from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.worlds.contract import Supplies


def anywhere(points: Array) -> Array:
    return np.ones(len(points), bool)


@dataclass(frozen=True, eq=False)
class OnFoot:
    supplies: Supplies
    figure: Figure
    takes: Sequence[Acting]  # which together cover the key times

    @property
    def instance(self) -> Instance:
        supplies, figure, takes = self.supplies, self.figure, self.takes
        frames = [frame for take in takes for frame in take.world_from_person()]
        poses = [pose for take in takes for pose in take.own_poses()]
        return _instance(
            supplies,
            Category.PERSON,
            figure,
            supplies.track(frames, Transform.mixed),
            poses,
            [state for take in takes for state in take.states],
        )

    def world_from_bone(self, joint: str) -> Track[Transform]:
        """At the joint. For the spine and head, x is right, y forward and z up."""
        return self._track([take.poses.bone(joint) for take in self.takes])

    @property
    def world_from_held(self) -> Track[Transform] | None:
        """Of a crate's centre, a bag's handle, or a phone's centre (long in y, facing z).

        None unless the person holds something in every frame.
        """
        held = [take.held for take in self.takes if take.held]
        return self._track(held) if len(held) == len(self.takes) else None

    def _track(self, frames: Sequence[tuple[Array, Array]]) -> Track[Transform]:
        each = (Transform(turn, at) for places, turns in frames for at, turn in zip(places, turns))
        return self.supplies.track(each, Transform.mixed)


def on_foot(
    supplies: Supplies,
    figure: Figure,
    seed: Seed,
    script: Script | Sequence[Moment],
    ground: Ground = flat,
    room: Room | Sequence[Room | None] | None = anywhere,
    share: float | None = None,
) -> OnFoot:
    """A video takes one script, and stills a moment for each frame. `seed` is this person's own.

    A `share` of people (by default `people.motions_share`) perform one of `people.motions`
    instead, within `room`. Stills may have a room each. With no room, a person keeps to the script.
    """
    people = supplies.config.people
    share = people.motions_share if share is None else share
    rooms = room if isinstance(room, Sequence) else repeat(room)
    if isinstance(script, Script):
        parts = [(seed, script, supplies.key_times)]
    else:
        parts = [(seed.child("frame", n), m.script, (m.time,)) for n, m in enumerate(script)]
    takes = []
    for (own, steps, times), allowed in zip(parts, rooms):
        take = Actor(figure, own, steps, ground).act(times)
        if allowed and people.motions and own.stream("own motion").random() < share:
            take = _from_file(supplies, figure, own, take, ground, allowed)
        takes.append(take)
    return OnFoot(supplies, figure, takes)


def _from_file(
    supplies: Supplies, figure: Figure, seed: Seed, scripted: Acting, ground: Ground, room: Room
) -> Acting:
    """One of the user's motions, from where the scripted one starts; that one if none fits."""
    physique, rng = physique_of(figure), seed.stream("clip")
    times = np.array(supplies.key_times[: len(scripted.floor)])
    clips = partial(sample_clip, rng, supplies.config.people.motions)
    start = scripted.positions[0, :2], scripted.headings[0]
    placement, rejected = place(rng, physique, clips, *start, room, still=len(times) == 1)
    take = scripted
    if placement:
        take = perform(physique, sample_style(physique, seed), placement, ground, room, times)
    return replace(take, states=[state | {"rejected_motions": rejected} for state in take.states])


def rider(
    supplies: Supplies,
    figure: Figure,
    seed: Seed,
    bicycle: Bicycle,
    world_from_bicycle: Track[Transform],
    crank_angles: ArrayLike,
    foot_down: ArrayLike = 0.0,
) -> Instance:
    """`crank_angles`, and `foot_down` unless it is one value, have one for each key time."""
    times, angles = np.array(supplies.key_times), np.asarray(crank_angles, float)
    take = cycling(figure, seed, bicycle, times, angles, foot_down)
    poses = list(map(Pose, take.poses.pelvis, take.poses.rotations, take.faces))
    return _instance(supplies, Category.RIDER, figure, world_from_bicycle, poses, take.states)


def _instance(
    supplies: Supplies,
    category: Category,
    figure: Figure,
    world_from_person: Track[Transform],
    poses: Sequence[Pose],
    states: Sequence[dict[str, Any]],
) -> Instance:
    return Instance(
        category,
        figure.parts,
        world_from_person,
        Performance(figure, supplies.track(poses, Pose.mixed)),
        figure.attributes,
        keyed(supplies.key_times, states),
    )
