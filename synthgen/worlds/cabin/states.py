"""An occupant's labels in one frame. docs/cabin.md describes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.people.figure import Figure
from synthgen.people.skeleton import INDEX, Joints, Pose
from synthgen.worlds.cabin import gaze
from synthgen.worlds.cabin.anchors import car_from_prop
from synthgen.worlds.cabin.clearance import Obstacles
from synthgen.worlds.cabin.posed import Moment
from synthgen.worlds.cabin.posing import Occupant

# What each face unit adds to the gap between the lids, as a share of the gap at ease. The
# first two were fitted to rays cast at a posed eye.
_OPENING = {"eyeBlink": -1.45, "eyeSquint": -0.35, "eyeWide": 0.3}
_SHUT = 0.15  # below this openness, nothing is seen
_HEAD_RADIUS = 0.15


@dataclass(frozen=True, eq=False)
class Witness:
    """Labels everyone in a frame together, since they may look at each other."""

    occupants: Sequence[Occupant]
    zones: gaze.Zones
    world_from_car: Transform

    def states(self, moments: Sequence[Moment], car: Obstacles) -> list[dict[str, Any]]:
        people = list(zip(self.occupants, moments))
        joints = [who.figure.skeleton.joints(moment.pose) for who, moment in people]
        heads = [gaze.between_eyes(own) for own in joints]
        return [
            _doing(who, moment)
            | self._head(own)
            | self._eyes(who.figure, moment, own, car, [at for at in heads if at is not head])
            for (who, moment), own, head in zip(people, joints, heads)
        ]

    def _head(self, joints: Joints) -> dict[str, Any]:
        head = joints.orientation("head")
        yaw, pitch, roll = (
            Rotation.from_matrix(head).as_euler("ZXY", degrees=True).round(3).tolist()
        )
        return {
            "head_rotation_in_world": (self.world_from_car.rotation @ head).round(7).tolist(),
            "head_yaw_deg": yaw,
            "head_pitch_deg": pitch,
            "head_roll_deg": roll,
        }

    def _eyes(
        self, figure: Figure, moment: Moment, joints: Joints, car: Obstacles, others: list[Array]
    ) -> dict[str, Any]:
        """A user's model may have no lids that move, or no eyes that turn."""
        labels: dict[str, Any] = dict.fromkeys(
            ("expression", "eye_openness", "gaze_in_world", "gaze_zone")
        )
        if figure.morphs:
            labels |= {
                "expression": moment.nearer.intent.expression,
                "eye_openness": openness(moment.pose),
            }
        if figure.morphs and labels["eye_openness"] < _SHUT:
            return labels | {"gaze_zone": "eyes_closed"}
        if INDEX["left_eyeball"] in figure.weights.indices:
            eye, sight = gaze.between_eyes(joints), gaze.line_of_sight(joints)
            met = [(gaze.to_ball(eye, sight, head, _HEAD_RADIUS), "occupant") for head in others]
            met.append((_to_prop(eye, sight, moment, joints), "held_object"))
            labels["gaze_in_world"] = self.world_from_car.rotate(sight).round(7).tolist()
            labels["gaze_zone"] = self.zones.name(eye, sight, car, met)
        return labels


def _to_prop(eye: Array, sight: Array, moment: Moment, joints: Joints) -> float:
    for side, hold in moment.key.holds.items():
        if hold.grip:
            into = car_from_prop(joints, side, hold.grip).inverse()
            return float(
                hold.grip.prop.solid.cast(into.apply(eye), into.rotate([sight])).distance[0]
            )
    return np.inf


def openness(pose: Pose) -> float:
    """Of the two eyes together: 0 is shut, and 1 is open at ease or wider."""
    change = sum(
        weight * pose.face.get(unit + side, 0) / 2
        for unit, weight in _OPENING.items()
        for side in ("Left", "Right")
    )
    return round(float(np.clip(1 + change, 0, 1)), 3)


def _doing(occupant: Occupant, moment: Moment) -> dict[str, Any]:
    intent = moment.key.intent
    return {
        "action": "sit",
        "pose": "unusual" if moment.nearer.intent.activity.is_unusual else "typical",
        "motion": "static" if moment.phase == "hold" else "moving",
        "upright": False,
        "seat": occupant.seat.name,
        "belt": occupant.belt.state if occupant.belt else "unfastened",
        "activity": intent.activity.name,
        "phase": moment.phase,
        **{f"{side}_hand": place for side, place in moment.places.items()},
        "hands_on_wheel": list(moment.places.values()).count("wheel"),
        "held_object": intent.prop.kind if intent.prop else "none",
        "rejected_poses": moment.key.rejected,
    }
