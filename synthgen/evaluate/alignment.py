"""The least-squares fit of one set of points to another (Umeyama, 1991)."""

import numpy as np

from synthgen.geometry.vectors import Array


def aligned(points: Array, target: Array, may_scale: bool) -> tuple[Array, Array]:
    """(..., N, 3) points turned and moved onto the target, and the (...) scale that was used."""
    centre = target.mean(axis=-2, keepdims=True)
    centred = points - points.mean(axis=-2, keepdims=True)
    left, strengths, right = np.linalg.svd(centred.swapaxes(-2, -1) @ (target - centre))
    signs = np.ones_like(strengths)
    signs[..., -1] = np.sign(np.linalg.det(left @ right))  # A mirror image is not a turn.
    spread = np.maximum((centred**2).sum(axis=(-2, -1)), 1e-18)
    scale = (strengths * signs).sum(axis=-1) / spread if may_scale else np.ones_like(spread)
    turn = (left * signs[..., None, :]) @ right
    return centre + scale[..., None, None] * centred @ turn, scale
