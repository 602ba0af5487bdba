"""Where a hand takes the prop that it grips. Distances and angles were chosen by eye."""

from dataclasses import replace
from itertools import product

import numpy as np

from synthgen.geometry.curves import xyz
from synthgen.geometry.transform import rotation, turned
from synthgen.geometry.vectors import Array, X, Y, Z, norm, reject, unit
from synthgen.worlds.cabin.anchors import Goals, Reaching
from synthgen.worlds.cabin.props import Grip, upright

_HAIR_GIVE = 0.02  # a phone is pressed through any hair that stands out further


def _grip(arm: Reaching) -> Grip:
    assert arm.grip
    return arm.grip


def _presenting(arm: Reaching, target: Array, turns: Array, point: Array, anchor: str) -> Goals:
    """Puts a point of the prop at `target`, in each of (N, 3, 3) orientations."""
    grip = _grip(arm)
    hands = turns @ grip.hand_from_prop.rotation.T
    wrists = target - turned(hands, grip.hand_from_prop.apply(point))
    return Goals(wrists, hands, lambda _: grip.fingers, anchor)


def _on_head(arm: Reaching, target: Array, axes: Array, facings: Array) -> Goals:
    """Puts the prop's tip at `target`. All three are in the head's frame."""
    head = arm.car_from_head
    turns = head.rotation @ upright(axes, facings)
    return _presenting(arm, head.apply(target), turns, _grip(arm).prop.tip, "head")


def carrying(rng: np.random.Generator, arm: Reaching) -> Goals:
    """Upright, over the thigh."""
    offset = rng.uniform([0.15, 0.45, 0.36], [0.42, 0.68, 0.55]) * [arm.sign, 1, 1]
    tip, spin = np.array(list(product((0.0, 0.25), (-0.9, -0.5, -0.1)))).T
    if _grip(arm).prop.slant_deg < 60:  # It lies along the fingers, so it leans forward with them.
        tip = tip + 0.9
    turns = upright(xyz(0, tip, 1), xyz(-arm.sign, spin, tip))
    target = arm.joints.position("pelvis") + arm.length * offset
    return _presenting(arm, target, turns, np.zeros(3), "car")


def reading(rng: np.random.Generator, arm: Reaching) -> Goals:
    """A little below where the head points, with its face to the eyes."""
    sight = arm.car_from_head.rotate(
        unit([arm.sign * rng.uniform(0, 0.25), 1, -rng.uniform(0.2, 0.45)])
    )
    target = arm.joints.position(f"{arm.hand.side}_eyeball") + sight * arm.length * rng.uniform(
        0.55, 0.75
    )
    roll, yaw, tip = np.array(list(product((0, 0.2, 0.4), (0, 0.25, 0.5), (0, 0.3)))).T[..., None]
    up = unit(reject(Z, sight))
    turns = upright(up - roll * arm.sign * X + tip * sight, -sight - yaw * arm.sign * X)
    return _presenting(arm, target, turns, np.zeros(3), "chest")


def ear(rng: np.random.Generator, arm: Reaching) -> Goals:
    out, opening = arm.sign * X, arm.face.ear(arm.hand.side)
    hair = min(float(norm(arm.face.outermost(opening, out) - opening)), _HAIR_GIVE)
    back, splay = np.array(list(product((0.6, 0.9, 1.25, 1.7), (0.3, 0.18, 0.05)))).T
    target = opening + (hair + rng.uniform(0.004, 0.012)) * out + rng.uniform(0, 0.012) * (Y + Z)
    return _on_head(arm, target, xyz(arm.sign * splay, -back, 1), -out - 0.1 * Y)


def face(rng: np.random.Generator, arm: Reaching) -> Goals:
    """At the mouth or beside it, tipped as that prop is used."""
    prop = _grip(arm).prop
    tilt = np.radians(rng.uniform(*prop.tilt_deg))
    inward, spin = np.array(list(product((0.05, 0.25, 0.45), (-0.8, -0.4, 0, 0.4, 0.8)))).T
    axes = unit(xyz(-arm.sign * inward, -np.sin(tilt), np.cos(tilt)))
    target = arm.face.mouth + np.multiply(prop.aim, [arm.sign, 1, 1]) + rng.uniform(0, 0.006) * Y
    return _on_head(arm, target, axes, turned(rotation(axes, spin), -arm.sign * X))


def hair(rng: np.random.Generator, arm: Reaching) -> Goals:
    """Flat on the side of the crown, and stroking downwards."""
    out = unit([arm.sign, rng.uniform(0, 0.5), rng.uniform(0.35, 0.9)])
    target = arm.face.outermost(arm.face.ear(arm.hand.side) * [0, 1, 1] + 0.02 * Z, out)
    up = unit(reject(Z, out))
    axes = turned(rotation(arm.sign * out, np.linspace(0, 1.8, 7)), up)
    goals = _on_head(arm, target, axes - 0.12 * out, -out)
    return replace(goals, stroke=arm.car_from_head.rotate(0.006 * out - 0.04 * up))


PROP_PLACES = {place.__name__: place for place in (carrying, reading, ear, face, hair)}
