"""What goes on over the rest: bibs, backpacks, bags and gloves."""

from dataclasses import replace

import numpy as np

from synthgen.geometry.curves import oval
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import rounded_box
from synthgen.geometry.surgery import clip
from synthgen.geometry.vectors import Array, lerp, smoothstep, unit
from synthgen.people.body import Piece
from synthgen.people.wardrobe.cloth import Cloth, Field, above, following, outside
from synthgen.people.wardrobe.form import Form
from synthgen.people.wardrobe.fronts import ZIP
from synthgen.people.wardrobe.garments import Accessory
from synthgen.people.wardrobe.panel import Panel, shield
from synthgen.people.wardrobe.textiles import Textile
from synthgen.people.wardrobe.tops import FittedTop
from synthgen.surfaces.materials import Fabric, Leather

_GLOVE_CUFF = 0.035


def _strap(top: FittedTop, cloth: Cloth, middle: Field, width: float, lowest: float) -> Cloth:
    """A band of `cloth` along the zero line of a field, raised to lie on the top."""
    band = cloth.cut(above(lowest), top.neckline)
    band = band.cut(lambda p: width / 2 - middle(p), lambda p: width / 2 + middle(p))
    return band.lifted(0.005).hemmed(0.005)


def _over_shoulders(form: Form, chest: float) -> Field:
    """Zero along two lines that cross the shoulders, and run this far from the middle below."""
    levels = [form.armpit[2] + 0.02, form.height("neck") - 0.04]
    shoulder = 0.7 * form.at("right_shoulder")[0]
    return lambda points: np.abs(points[:, 0]) - np.interp(points[:, 2], levels, [chest, shoulder])


def bib(top: FittedTop, textile: Textile) -> list[Cloth]:
    """The upper half of overalls."""
    form, (flat, _) = top.form, top.flat
    chest, low = form.armpit[2] + 0.04, form.waist - 0.02
    panel = Panel(flat, textile, "bib")
    panel.patch(shield(0, chest - 0.05, 0.15, 0.13))
    panel.seam_across(chest - 0.025)
    for u in (-0.09, 0.09):
        panel.fill(oval(0.02, 0.02) + np.array([u, chest - 0.012]), ZIP)
    cloth = panel.finish().at(top.block.points)

    def within_sides(points: Array) -> Array:
        flare = 0.2 * smoothstep(0.2, -0.05, points[:, 2] - form.waist) ** 2
        return 0.115 + flare - np.abs(points[:, 0])

    apron = cloth.cut(above(low), outside(above(chest)), within_sides).lifted(0.006).hemmed(0.005)
    return [apron, _strap(top, cloth, _over_shoulders(form, 0.088), 0.038, chest - 0.003)]


def _stuffed(size: tuple[float, float, float], radius: float, centre: Array) -> Mesh:
    """A soft box that sags, so is fuller low down, and is darker underneath."""
    mesh = rounded_box(size, radius, 4)
    up = mesh.vertices[:, 2:] / size[2]
    mesh = mesh.with_vertices(mesh.vertices * (1 - up * [0.2, 0.35, 0]) + centre)
    return mesh.tinted(0.9 + 0.4 * up)


def backpack(top: FittedTop, spec: Accessory) -> list[Cloth]:
    form, points = top.form, top.block.points
    height, depth = lerp((0.34, 0.11), (0.44, 0.17), spec.style)
    middle = form.height("right_shoulder") + 0.02 - height / 2
    back = points[np.abs(points[:, 2] - middle) < 0.1, 1].min()
    centre = np.array([0, back - depth / 2 + 0.02, middle])
    sack = join(
        _stuffed((0.29, depth, height), 0.07, centre),
        _stuffed((0.3, 0.006, height + 0.008), 0.07, centre - [0, 0.01, 0]).tinted(0.3),
        _stuffed((0.22, 0.07, 0.5 * height), 0.03, centre - [0, depth / 2, 0.18 * height]),
    )
    canvas = Fabric(spec.textile.colour)
    upright, level = _over_shoulders(form, 0.11), above(form.armpit[2] - 0.16)

    def round_arms(points: Array) -> Array:
        return -0.03 * np.logaddexp(-upright(points) / 0.03, -level(points) / 0.03)

    straps = _strap(top, top.block, round_arms, 0.042, form.waist)
    return [
        Cloth.rigid(sack, (following("chest") + following("spine3")) / 2, canvas),
        replace(straps, material=canvas, solid=False).shaded(0.6),
    ]


def bag(top: FittedTop, spec: Accessory) -> list[Cloth]:
    """Slung from the left shoulder, behind the right hip."""
    form, hip = top.form, top.form.torso.surface(top.reach)
    row = np.argmax(form.torso.stations < form.waist - 0.08)
    side = hip[row, hip.shape[1] // 2]
    width, height = lerp((0.2, 0.15), (0.3, 0.24), spec.style)
    centre = np.array([side[0] + 0.03, side[1] - 0.02, form.waist + 0.02 - height / 2])
    pouch = join(
        _stuffed((0.065, width, height), 0.025, centre),
        _stuffed((0.078, width + 0.004, 0.55 * height), 0.02, centre + [0, 0, 0.24 * height]),
    )
    start = np.array([-0.12, form.height("neck") - 0.02])
    across = unit([start[1] - form.waist - 0.02, side[0] - start[0]])
    strap = _strap(
        top, top.block, lambda points: (points[:, ::2] - start) @ across, 0.025, form.waist - 0.02
    )
    hide = Leather(spec.textile.colour)
    return [
        Cloth.rigid(pouch, following("pelvis"), hide),
        replace(strap, material=hide, solid=False),
    ]


def gloves(form: Form, spec: Accessory) -> tuple[Piece, Array]:
    """And the skin that they cover."""
    body = form.body
    beyond = np.where(
        form.armness > 0.9, form.down_arm(form.vertices) - form.wrist + _GLOVE_CUFF, -1
    )
    mesh, binding = clip(Mesh(body.vertices, body.skin.faces), beyond)
    mesh = mesh.moved(0.0016 * form.scale * mesh.vertex_normals())
    stuff = Leather if spec.textile.weave == "leather" else Fabric
    return Piece(mesh, stuff(spec.textile.colour), binding), beyond > 0
