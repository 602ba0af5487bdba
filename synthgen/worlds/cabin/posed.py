"""A solved pose, with what its hands and eyes are tied to, and what one frame shows of it."""

from collections.abc import Mapping
from dataclasses import dataclass

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.transform import IDENTITY, Transform
from synthgen.geometry.vectors import Array
from synthgen.people.skeleton import Joints, Pose
from synthgen.worlds.cabin.anchors import frame_of
from synthgen.worlds.cabin.clearance import Obstacles
from synthgen.worlds.cabin.intent import Intent
from synthgen.worlds.cabin.props import Grip


@dataclass(frozen=True, eq=False)
class Tied:
    """A place that moves with the car, the wheel or a joint."""

    anchor: str
    anchor_from_place: Transform

    @staticmethod
    def to(anchor: str, car_from_place: Transform, joints: Joints, car: Obstacles) -> "Tied":
        return Tied(anchor, Tied(anchor, IDENTITY).at(joints, car).inverse() @ car_from_place)

    def at(self, joints: Joints, car: Obstacles) -> Transform:
        """`car_from_place`."""
        if self.anchor == "car":
            return self.anchor_from_place
        if self.anchor == "wheel":
            return car.wheel.turned(car.steering) @ self.anchor_from_place
        return frame_of(joints, self.anchor) @ self.anchor_from_place


@dataclass(frozen=True, eq=False)
class Hold:
    """What one hand is doing."""

    place: str
    wrist: Tied  # the goal that the arm was solved for
    stroke: Array  # in the hand's axes
    grip: Grip | None


@dataclass(frozen=True, eq=False)
class Posed:
    intent: Intent
    pose: Pose  # with the eyes straight ahead
    holds: Mapping[str, Hold]
    looked_at: Tied
    steering: float
    belt: Mesh | None
    rejected: int = 0


@dataclass(frozen=True, eq=False)
class Moment:
    """One occupant in one frame."""

    key: Posed  # the pose that is held, or that a movement goes to or comes back from
    nearer: Posed  # of a movement's two ends
    pose: Pose
    phase: str  # reach, hold or return
    places: Mapping[str, str]  # of each hand; `moving` between two
    steering: float
    belt: Mesh | None
