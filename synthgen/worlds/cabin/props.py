"""What people hold, and how a hand grips it. Sizes and colours were chosen by eye.

A prop's origin is in the middle of the fist. Its z axis runs to its top, and y leaves the palm.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from synthgen.geometry.curves import oval, raised, rounded_rectangle, spline, xyz
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.rays import Bvh
from synthgen.geometry.shapes import fan, loft, panel, pillow, revolve, rounded_box, sweep
from synthgen.geometry.transform import Transform, basis
from synthgen.geometry.vectors import Array, X, Y, Z, norm
from synthgen.motion.hands import Hand
from synthgen.surfaces.colour import Colour, from_hex
from synthgen.surfaces.materials import Display, Gloss, Matte, Part, Plastic, triangles
from synthgen.surfaces.texture import Texture
from synthgen.worlds.car.finishes import BLACK, SATIN
from synthgen.worlds.car.kit import placed, rod

_BRIGHT = ("#b3261e", "#1d56a8", "#1f7a45", "#e07b1a", "#6b3fa0", "#d9b21c")
_CASES = ("#1c1c1e", "#1c1c1e", "#d8d8d6", "#27406e", "#a8323a", "#d7a9b0", "#5c6066")
_UNBRUSHED = ("bald", "buzz", "short_coils", "afro", "cornrows")
_FACING_OUT = Transform(basis(Y, -X))  # stands what was drawn on z = 0 upright, facing +y


@dataclass(frozen=True, eq=False)
class Prop:
    kind: str
    parts: tuple[Part, ...]
    girth: tuple[float, float]  # half the width and half the thickness of what the fingers meet
    tip: Array  # the point that touches its user
    used_at: str = "face"  # the name of a hand's place
    tilt_deg: tuple[float, float] = (45, 75)  # of its top towards the face, in use
    aim: tuple[float, float, float] = (0, 0, 0)  # of the tip from the mouth: out, ahead and up
    slant_deg: float = 76  # of its axis in the hand, from the fingers towards the thumb
    lift: float = 0.0  # off the palm

    @cached_property
    def solid(self) -> Bvh:
        return Bvh(triangles(self.parts))

    @cached_property
    def rays(self) -> tuple[Array, Array]:
        """Starts and ways that probe it as a limb is: along its axis, and from there outwards."""
        skin = triangles(self.parts).vertices[::3]
        low, high = np.quantile(skin[:, 2], [0, 1]) + [0.015, -0.015]
        starts = np.outer([low, *skin[:, 2].clip(low, high)], Z)
        return starts, np.vstack([high * Z, skin]) - starts

    def distance(self, points: Array) -> Array:
        """To a bar of its girth, with fully rounded sides."""
        width, radius = self.girth
        core = [width - radius, 0, 0.06]
        return norm(np.maximum(np.abs(points) - core, 0)) - radius


@dataclass(frozen=True, eq=False)
class Grip:
    prop: Prop
    hand_from_prop: Transform
    fingers: dict[str, Array]

    @staticmethod
    def of(hand: Hand, prop: Prop) -> "Grip":
        slant = np.radians(prop.slant_deg)
        axis = np.sin(slant) * Y - np.cos(slant) * Z
        centre = hand.palm_point(0.9, prop.girth[1] + prop.lift) + 0.008 * axis
        hand_from_prop = Transform.at(centre, upright(axis, hand.palm_normal))
        prop_from_hand = hand_from_prop.inverse()
        fingers = hand.closed_on(lambda points: prop.distance(prop_from_hand.apply(points)))
        return Grip(prop, hand_from_prop, fingers)


def upright(axis: Array, facing: Array) -> Array:
    """A prop's orientations with its top along `axis`, and its y as near to `facing` as can be."""
    return basis(axis, np.cross(facing, axis))


def sample_prop(rng: np.random.Generator, use: str, person: Mapping[str, Any]) -> Prop:
    """`use` is phone, drink, food or toiletry; the last suits a person with these attributes."""
    makers: Mapping[str, Sequence[Callable[[np.random.Generator], Prop]]] = {
        "phone": [_phone],
        "drink": [_cup, _bottle, _can],
        "food": [_sandwich, _banana, _apple],
        "toiletry": [_toiletry_for(person)],
    }
    return makers[use][rng.integers(len(makers[use]))](rng)


def _toiletry_for(person: Mapping[str, Any]) -> Callable[[np.random.Generator], Prop]:
    is_covered = person.get("headwear", "none") != "none" or person.get("hair_style") in _UNBRUSHED
    if not is_covered or person.get("age", 18) < 18:
        return _hairbrush
    return _shaver if person.get("sex") == "male" else _lipstick


def _any_of(rng: np.random.Generator, codes: Sequence[str]) -> Colour:
    return from_hex(codes[rng.integers(len(codes))])


def _turned(*profile_mm: tuple[float, float]) -> Mesh:
    return revolve(np.array(profile_mm) / 1000, 20)


def _phone(rng: np.random.Generator) -> Prop:
    width, height = np.array([0.071, 0.148]) * rng.uniform(0.96, 1.08)
    outline = rounded_rectangle(width, height, 0.011)
    rings = ((0.96, -0.0045), (1, -0.002), (1, 0.003), (0.98, 0.0045))
    case = loft([raised(outline * scale, z) for scale, z in rings], closed=True, capped=True)
    screen = panel(width - 0.008, height - 0.014).moved([0, 0, 0.0052])
    lenses = rounded_box([0.026, 0.03, 0.004], 0.002, 2).moved([0.016, height / 2 - 0.022, -0.005])
    parts = [
        Part(case, Plastic(_any_of(rng, _CASES), roughness=0.4)),
        Part(join(fan(raised(0.97 * outline, 0.0048)), lenses), BLACK),
        Part(screen, Display(texture=_messages(rng), radiance=0.07)),
    ]
    upright_parts = tuple(placed(parts, Transform.at(0.012 * Z) @ _FACING_OUT))
    earpiece = np.array([0, 0.005, height / 2 - 0.008])
    return Prop("phone", upright_parts, (width / 2, 0.005), earpiece, slant_deg=42, lift=0.012)


def _messages(rng: np.random.Generator) -> Texture:
    """Speech bubbles over a keyboard."""
    page = np.full((64, 30, 3), 0.75 if rng.random() < 0.7 else 0.03)
    for top in range(4, 38, 7):
        length = int(rng.integers(10, 22))
        if rng.random() < 0.5:
            page[top : top + 5, 28 - length : 28] = (0.05, 0.3, 0.8)
        else:
            page[top : top + 5, 2 : 2 + length] = 0.4
    page[42:] = 0.3
    page[44:62:4, 1::3] = page[45:62:4, 1::3] = 0.85
    return Texture.paint(page)


def _cup(rng: np.random.Generator) -> Prop:
    paper = _any_of(rng, ("#e4e0d8", "#e4e0d8", "#9c2a24", "#2d5a44"))
    lid = _turned((42, 66), (45, 67), (45, 73), (41, 74), (39, 84), (35, 84), (34, 79), (0, 79))
    parts = (
        Part(_turned((0, -52), (28, -52), (28, -51), (42, 68)), Matte(paper)),
        Part(_turned((32, -24), (33, -24), (39, 30), (37, 30)), Matte((0.3, 0.17, 0.08))),
        Part(lid, Plastic(_any_of(rng, ("#e6e6e2", "#202020")))),
    )
    return Prop("cup", parts, (0.036,) * 2, 0.084 * Z, tilt_deg=(45, 62), aim=(0, 0.02, 0.027))


def _bottle(rng: np.random.Generator) -> Prop:
    ribs = [(31 - 1.5 * (n % 2), z) for n, z in enumerate(range(-68, -24, 6))]
    shoulder = (31, 34), (31, 55), (26, 76), (14, 96), (12, 102), (16, 103), (12, 105), (12, 118)
    body = _turned((0, -78), (26, -78), *ribs, *shoulder, (9, 118), (9, 100))
    drink = _any_of(rng, ("#a9c6d6", "#a9c6d6", "#e09422", "#6fae66"))
    parts = (
        Part(body, Gloss(drink, roughness=0.25)),
        Part(_turned((31.6, -22), (31.6, 36)), Plastic(_any_of(rng, _BRIGHT))),
        Part(_turned((32, 0), (32, 14)), Plastic((0.7, 0.7, 0.7))),
    )
    return Prop("bottle", parts, (0.031,) * 2, 0.118 * Z, tilt_deg=(72, 98), aim=(0, 0.002, 0.004))


def _can(rng: np.random.Generator) -> Prop:
    ends = join(
        _turned((0, -48), (25, -52), (33, -44)),
        _turned((33, 54), (27, 65), (28, 69), (26, 69), (25, 65), (0, 65)),
    )
    parts = (
        Part(_turned((33, -44), (33, 54)), Gloss(_any_of(rng, _BRIGHT), roughness=0.3)),
        Part(_turned((33.3, 28), (33.3, 40)), Plastic((0.7, 0.7, 0.7))),
        Part(ends, SATIN),
    )
    return Prop("can", parts, (0.033,) * 2, 0.069 * Z, tilt_deg=(52, 70), aim=(0, 0.012, 0.02))


def _sandwich(rng: np.random.Generator) -> Prop:
    """A filled roll, half out of its paper."""
    outline = oval(0.052, 0.19, 24, 3)
    crust = Matte(_any_of(rng, ("#c58c48", "#a8703a")))
    parts = [Part(pillow(outline, 0.026, 2.4).moved([0, 0, z]), crust) for z in (-0.014, 0.014)]
    for z, code in ((-0.004, "#c9605c"), (0.0, "#e3bd45"), (0.004, "#5d9a32")):
        edge = oval(0.066, 0.2, 40, 3) * rng.uniform(0.9, 1.06, (40, 1))
        parts.append(
            Part(fan(raised(edge, z + rng.uniform(-3e-3, 3e-3, 40))), Matte(from_hex(code)))
        )
    folds = raised(oval(0.068, 0.058, 18), np.array([[-0.07], [-0.03], [0.0], [0.035]]))
    paper = loft(folds + rng.uniform(-0.002, 0.002, folds.shape) * [1, 1, 4], closed=True)
    whole = placed(parts, Transform.at(0.03 * Z) @ _FACING_OUT) + [Part(paper, Matte((0.7,) * 3))]
    return Prop("sandwich", tuple(whole), (0.033, 0.028), 0.122 * Z, tilt_deg=(55, 85))


def _banana(rng: np.random.Generator) -> Prop:
    """Half peeled."""
    skin = Plastic(_any_of(rng, ("#e2bf2e", "#d6c23c")))
    path = spline([(0.022, 0, -0.075), (0.003, 0, -0.03), (0, 0, 0.02), (0.014, 0, 0.115)], 12)
    parts = [
        Part(rod(path[:8], [0.004, 0.013, *[0.018] * 6], Y), skin),
        Part(rod(path[6:], [*[0.0145] * 4, 0.013, 0.007], Y), Matte((0.72, 0.62, 0.36))),
    ]
    for angle in (0.4, 2.5, 4.4):
        out = np.array([np.cos(angle), np.sin(angle), 0])
        droop = spline([(0.014, -0.005), (0.027, 0.012), (0.045, 0.002), (0.054, -0.03)], 8)
        widths = np.column_stack([np.linspace(1, 0.35, 8), np.ones(8)])
        peel = sweep(path[7] + droop @ [out, Z], oval(0.028, 0.004, 8), np.cross(out, Z), widths)
        parts.append(Part(peel, skin))
    return Prop("banana", tuple(parts), (0.018,) * 2, path[-1], tilt_deg=(40, 70))


def _apple(rng: np.random.Generator) -> Prop:
    profile = np.array([(0, -28), (14, -34), (31, -20), (38, 4), (32, 26), (15, 35), (0, 27)])
    fruit = revolve(spline(profile / 1000, 14), 18).moved(0.02 * Z)
    parts = (
        Part(fruit, Gloss(_any_of(rng, ("#a8201c", "#86ad34")), roughness=0.35)),
        Part(rod([(0, 0, 0.046), (0.003, 0, 0.064)], 0.0015, X), Matte((0.08, 0.05, 0.02))),
    )
    return Prop("apple", parts, (0.035,) * 2, 0.054 * Z, aim=(0, 0.006, -0.004))


def _hairbrush(rng: np.random.Generator) -> Prop:
    paddle = pillow(oval(0.07, 0.105, 20, 2.6), 0.016).moved([0, 0.115, 0])
    roots = xyz(np.linspace(-0.022, 0.022, 5), np.linspace(0.08, 0.15, 7)[:, None], 0)
    bristles = join(*(rod([at, at + 0.026 * Z], 0.0018, X) for at in roots.reshape(-1, 3)))
    body = Plastic(_any_of(rng, ("#c2447e", "#2a8f9c", "#b98a52", "#b3261e")), roughness=0.4)
    handle = _turned((0, -58), (11, -54), (13, -20), (10, 35), (7, 75))
    parts = (Part(handle, body), *placed([Part(paddle, body), Part(bristles, BLACK)], _FACING_OUT))
    return Prop("hairbrush", parts, (0.012,) * 2, np.array([0, 0.022, 0.115]), "hair", slant_deg=62)


def _shaver(rng: np.random.Generator) -> Prop:
    body = _turned((0, -55), (14, -52), (20, -10), (19, 40), (15, 58), (26, 72), (27, 82), (0, 82))
    cutter = _turned((11, 80), (11, 86), (0, 87))
    heads = join(*(cutter.moved([*at, 0]) for at in oval(0.028, 0.028, 3)))
    parts = Part(body, Plastic(_any_of(rng, ("#22252b", "#27406e")))), Part(heads, SATIN)
    return Prop("shaver", parts, (0.02,) * 2, 0.087 * Z, aim=(0.036, -0.012, -0.02))


def _lipstick(rng: np.random.Generator) -> Prop:
    parts = (
        Part(_turned((0, -10), (10, -10), (10, 48), (0, 48)), BLACK),
        Part(_turned((8, 48), (8, 68), (0, 68)), SATIN),
        Part(_turned((6, 68), (6, 82), (0, 90)), Gloss(_any_of(rng, ("#a3121f", "#b8405a")))),
    )
    return Prop("lipstick", parts, (0.01,) * 2, 0.09 * Z)
