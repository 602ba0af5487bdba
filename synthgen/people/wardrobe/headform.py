"""The dress form's head."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from synthgen.geometry.vectors import Array, lerp
from synthgen.people.anatomy import KEYPOINTS
from synthgen.people.wardrobe.form import LEVEL_AXES, Form
from synthgen.people.wardrobe.tube import Tube


@dataclass(frozen=True, eq=False)
class HeadForm:
    form: Form

    def _keypoint(self, name: str) -> Array:
        return self.form.body.keypoints[KEYPOINTS.index(name)] / self.form.scale

    @cached_property
    def eye(self) -> Array:
        """The right one, as is `ear`."""
        return self._keypoint("right_eye")

    @cached_property
    def ear(self) -> Array:
        return self._keypoint("right_ear")

    @property
    def nose(self) -> Array:
        return self._keypoint("nose")

    @cached_property
    def crown(self) -> Array:
        skin = self.form.vertices[self.form.body.base.group("body")]
        return skin[skin[:, 2].argmax()] * [0, 1, 1]

    @cached_property
    def chin(self) -> float:
        skin = self.form.body.base.group("body")
        _, y, z = self.form.vertices[skin].T
        return float(z[(self.form.share("head")[skin] > 0.9) & (y > self.eye[1] - 0.03)].min())

    @property
    def size(self) -> float:
        """1 for an average adult; a small child's head is large for its body."""
        return float(self.crown[2] - self.chin) / 0.23

    def _measure(self, heights: Array, foremost: float) -> Tube:
        form = self.form
        skin, weights = form.skin((form.vertices[:, 2] > heights[-1] - 0.04) & (form.armness < 0.8))
        x, y, z = skin.vertices.T
        y = np.where(z < self.eye[2], np.minimum(y, foremost), y)
        skin = skin.with_vertices(np.column_stack([x, y, z]))
        levels = [form.height("neck"), self.ear[2], self.crown[2] - 0.03, self.crown[2]]
        middles = np.interp(
            heights, levels, [form.at("neck")[1], *[self.ear[1]] * 2, self.crown[1]]
        )
        centres = np.column_stack([0 * heights, middles, heights])
        return Tube.measure(skin, weights, heights, centres, LEVEL_AXES, 48)

    @cached_property
    def skull(self) -> Tube:
        """From the crown to the chest, without the nose."""
        fall = np.concatenate([np.linspace(0.08, 1, 9) ** 2 * 0.05, np.linspace(0.06, 0.37, 30)])
        low = self.form.height("neck") - 0.13
        return self._measure(lerp(self.crown[2], low, fall / 0.37), self.eye[1] + 0.016 * self.size)

    @cached_property
    def face(self) -> Tube:
        """From the brow to just under the chin."""
        return self._measure(np.linspace(self.eye[2] + 0.02, self.chin + 0.004, 18), np.inf)
