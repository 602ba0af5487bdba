"""How fast things move."""

import numpy as np
from scipy.spatial.transform import Rotation

from synthgen.geometry.track import Track
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Array
from synthgen.scene.scene import SOON


def velocities(world_from_body: Track[Transform], time: float) -> tuple[Array, Array]:
    """Linear and angular, in the body's frame: the mean of just before and just after."""
    if not world_from_body.glides:
        return np.zeros(3), np.zeros(3)
    body_from_world = world_from_body.at(time).inverse()
    before, after = (body_from_world @ world_from_body.at(time + step) for step in (-SOON, SOON))
    turn = Rotation.from_matrix(after.rotation @ before.rotation.T).as_rotvec()
    return (after.translation - before.translation) / (2 * SOON), turn / (2 * SOON)
