"""Glasses, sunglasses and face masks."""

from dataclasses import replace

import numpy as np

from synthgen.geometry.curves import oval, spline
from synthgen.geometry.mesh import Mesh, join
from synthgen.geometry.shapes import fan, sweep
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, smoothstep
from synthgen.people.body import Piece
from synthgen.people.wardrobe import folds
from synthgen.people.wardrobe.cloth import Cloth, following
from synthgen.people.wardrobe.garments import Accessory
from synthgen.people.wardrobe.headform import HeadForm
from synthgen.people.wardrobe.panel import Panel
from synthgen.people.wardrobe.tube import bridged, softened
from synthgen.surfaces.materials import DarkLens, Glass, Material, Metal, Plastic


def eyewear(head: HeadForm, spec: Accessory) -> list[Cloth]:
    dark, wire = spec.kind == "sunglasses", spec.style < 0.3
    size = head.eye[0] / 0.031
    rim = _rim(head, spec, size)
    gauge = size * (0.002 if wire else 0.0042)
    hinge = rim[np.argmax(rim @ (X + 0.6 * Z))]
    inner = rim[np.argmax(rim @ (0.7 * Z - X))]
    bridge = np.array([inner, inner * [0.5, 1, 1] + 0.002, inner * [0, 1, 1] + [0, 0.003, 0.003]])
    frame = join(
        sweep(rim, oval(1.2 * gauge, gauge, 5), Y, looped=True),
        sweep(bridge, oval(gauge, gauge, 5)),
        sweep(_temple(head, hinge), oval(1.4 * gauge, 0.7 * gauge, 5)),
    )
    metal = Metal((0.45, 0.4, 0.32), roughness=0.4)
    lens: Material = DarkLens((0.012, 0.011, 0.01)) if dark else Glass((0.93, 0.94, 0.93))
    finishes = [metal if wire else Plastic(spec.textile.colour, roughness=0.35), lens]
    return [
        Cloth.rigid(mesh, following("head"), finish).paired()
        for mesh, finish in zip([frame, fan(rim)], finishes)
    ]


def _rim(head: HeadForm, spec: Accessory, size: float) -> Array:
    shape = spec.textile.seed.stream("lens")
    height = shape.uniform(0.03, 0.04) + 0.007 * (spec.kind == "sunglasses")
    x, z = size * oval(0.052, height, 24, shape.uniform(2.2, 4)).T
    x = head.eye[0] + 0.003 * size + x * (1 + 3 * z / size)
    # It wraps round the face, and its top leans out to clear the brow.
    y = head.eye[1] + 0.021 * size - 2.4 * x**2 / size + 0.1 * z
    return np.column_stack([x, y, head.eye[2] - 0.002 * size + z])


def _temple(head: HeadForm, hinge: Array) -> Array:
    _, y, z = head.ear + np.array([0, 0, 0.026 * head.size])
    x, ys, zs = head.form.vertices[head.form.body.base.group("body")].T
    side = x[(np.abs(zs - z) < 0.012) & (np.abs(ys - y - 0.03 * head.size) < 0.012)].max() + 0.003
    corner = [max(side - 0.004, hinge[0] + 0.004), hinge[1] - 0.007, hinge[2]]
    path = [hinge, corner, lerp(corner, (side + 0.004, y, z), 0.3), (side + 0.002, y, z)]
    return spline(np.array([*path, (side - 0.004, y - 0.028, z - 0.018)]), 14)


def face_mask(head: HeadForm, spec: Accessory) -> Piece:
    """It moves with the jaw."""
    face, size, form = head.face, head.size, head.form
    rings = face.rings(softened(bridged(face.reach), 0.7) + 0.004)
    # Its last ring is tucked under the chin.
    rings.points[-1] = lerp(rings.points[-2], face.centres[-1], 0.3) - 0.02 * size * Z
    back, top = lerp(head.ear[1], head.eye[1], 0.42), lerp(head.nose[2], head.eye[2], 0.65)
    cloth = rings.cloth(rings.flat(rings.points[..., 2], 0.25)).cut(
        lambda points: points[:, 1] - back,
        lambda points: (
            top - 0.014 * size * smoothstep(0, 0.04 * size, np.abs(points[:, 0])) - points[:, 2]
        ),
    )
    panel = Panel(cloth, spec.textile, "mask")
    pleats = (0, float(lerp(top, head.chin, 0.55)))
    folds.scatter(panel, 4, pleats, (0, 0.03 * size), 0, (0.22, 0.004, 0.002), 0.03)
    mask = panel.finish().hemmed(0.002)
    loop = _ear_loop(
        head, cloth.points[(cloth.points[:, 1] < back + 1e-3) & (cloth.points[:, 0] > 0)]
    )
    assert loop.uv is not None
    loop = replace(loop, uv=0 * loop.uv)
    mesh = join(mask.mesh, loop, loop.mirrored())
    mesh = mesh.with_vertices(mesh.vertices * form.scale)
    skin = form.body.base.group("body")
    binding = form.body.bind(mesh.vertices, skin[form.share("head")[skin] > 0.9], 24)
    return Piece(mesh, mask.material, binding, expressive=True)


def _ear_loop(head: HeadForm, edge: Array) -> Mesh:
    high = edge[edge[:, 2].argmax()]
    low = edge[np.abs(edge[:, 2] - high[2] + 0.055 * head.size).argmin()]
    round_ear = np.array([(0, 0.005, 0.022), (-0.006, -0.022, 0), (-0.003, 0.005, -0.03)])
    return sweep(
        spline([high, *head.ear + head.size * round_ear, low], 16), oval(0.003, 0.003, 4), X
    )
