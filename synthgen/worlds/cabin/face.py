"""The places on a head that hands and props go to. All are in the head joint's frame."""

from dataclasses import dataclass
from functools import cached_property

from synthgen.geometry.rays import Bvh
from synthgen.geometry.vectors import Array, Y, Z, norm
from synthgen.people.anatomy import KEYPOINTS, BodyPart
from synthgen.people.figure import Figure

_NOSE_TO_MOUTH = 0.23  # downwards, in distances between the ears. Set by eye
_BEYOND_ANY_HAIR = 0.25


@dataclass(frozen=True, eq=False)
class Face:
    figure: Figure

    def _keypoint(self, name: str) -> Array:
        return self.figure.keypoints[KEYPOINTS.index(name)] - self.figure.skeleton.at("head")

    def ear(self, side: str) -> Array:
        return self._keypoint(f"{side}_ear")

    @cached_property
    def mouth(self) -> Array:
        """On the front of the lips."""
        span = norm(self.ear("left") - self.ear("right"))
        level = self._keypoint("nose") * Z - _NOSE_TO_MOUTH * span * Z
        lips = (self.outermost(level + rise * span * Z, Y)[1] for rise in (-0.04, 0.04))
        return level + max(lips) * Y

    def outermost(self, start: Array, direction: Array) -> Array:
        """Where a line from inside the head leaves the last of its skin, hair and hat."""
        outside = start + _BEYOND_ANY_HAIR * direction
        gap = float(self._surface.cast(outside, -direction[None]).distance[0])
        return outside - min(gap, _BEYOND_ANY_HAIR) * direction

    @cached_property
    def _surface(self) -> Bvh:
        mesh, is_head = self.figure.mesh, self.figure.body_parts == BodyPart.HEAD
        head, _ = mesh.subset(is_head[mesh.faces].any(axis=1))
        return Bvh(head.moved(-self.figure.skeleton.at("head")))
