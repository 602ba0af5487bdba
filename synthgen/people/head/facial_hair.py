"""Brows and beards: fine tufts over the paint on the skin. All proportions were set by eye."""

from collections.abc import Callable

import numpy as np

from synthgen.geometry.mesh import Mesh
from synthgen.geometry.vectors import Array, X, Y, Z, lerp, reject, smoothstep, unit
from synthgen.people.attire import Attire
from synthgen.people.body import Body, Piece
from synthgen.people.head.chart import Spots, blob, chart, head_faces
from synthgen.people.head.growth import beard_cover, brow_cover, face_pigment, greyed
from synthgen.people.head.locks import locks
from synthgen.people.head.looks import Looks
from synthgen.people.head.styles import BEARDS
from synthgen.surfaces.materials import Hair

_BROW_TUFTS = 300
_BEARD_TUFTS = 2000


def build_brows(body: Body, looks: Looks) -> list[Piece]:
    rng = looks.seed.stream("brows")
    roots = _plant(rng, lambda points: brow_cover(looks.brows, points) ** 2, _BROW_TUFTS)
    x = roots.points[:, :1]
    flow = np.sign(x) * X + np.interp(np.abs(x), [10, 20, 40, 55], [1.6, 0.45, 0, -0.5]) * Z
    lengths = np.full(len(roots), 2.5 + 0.25 * looks.brows.thickness)
    return [_tufts(rng, body, looks, roots, flow, lengths, width=0.6, bristle=0.22, grey=0.5)]


def build_beard(body: Body, looks: Looks, attire: Attire) -> list[Piece]:
    """Nothing for a shaved, stubbled or masked face."""
    beard, rng = BEARDS[looks.beard], looks.seed.stream("beard")
    if attire.hides_beard or not beard.length:
        return []
    roots = _plant(rng, lambda points: beard_cover(beard, points) ** 2, _BEARD_TUFTS)
    points = roots.points
    moustache = smoothstep(0.2, 0.4, blob(points, (0, 155, 674), (28, 30, 12)))
    flow = np.outer(moustache * points[:, 0] / 18, X) + 0.3 * Y - Z
    lengths = beard.length * lerp(0.6, 1.25, smoothstep(700, 630, points[:, 2]))
    lengths = lerp(lengths, np.minimum(lengths, 7), moustache)
    lengths *= lerp(0.5, 1, beard_cover(beard, points))
    width = 0.7 + 0.07 * beard.length
    return [_tufts(rng, body, looks, roots, flow, lengths, width, bristle=0.5, grey=0.9)]


def _plant(rng: np.random.Generator, cover: Callable[[Array], Array], most: int) -> Spots:
    faces = head_faces()
    faces = faces[cover(chart().vertices[chart().faces[faces]].mean(axis=1)) > 1e-3]
    spots = Spots.scattered(rng, faces, min(4 * most, 6 * len(faces)))
    return spots[rng.random(len(spots)) < cover(spots.points)][:most]


def _tufts(
    rng: np.random.Generator,
    body: Body,
    looks: Looks,
    roots: Spots,
    flow: Array,
    lengths: Array,
    width: float,
    bristle: float,
    grey: float,
) -> Piece:
    """Each lies along `flow`, stands up by the slope `bristle`, and moves with its root.

    `grey` is the share of the scalp's greying that reaches here.
    """
    count, scale = len(roots), body.scale / 1000
    normals = Mesh(body.vertices, chart().faces[head_faces()]).vertex_normals()
    out = unit(roots.of(normals))
    lying = unit(reject(unit(flow) + 0.22 * rng.normal(size=(count, 3)), out))
    reach = unit(lying + out * bristle * rng.uniform(0.4, 1.6, (count, 1)))
    reach *= (lengths * rng.uniform(0.6, 1.3, count))[:, None]
    starts = roots.of(body.vertices) + 0.3 * scale * out
    paths = np.stack([starts, starts + scale * reach], axis=1)
    facing = (out + 0.3 * rng.normal(size=(count, 3)))[:, None]
    mesh = locks(paths, facing, scale * width * np.array([1, 0.25]), 1)
    grey *= looks.grey
    whiteness = np.clip(grey + 0.6 * grey * (1 - grey) * rng.normal(size=(count, 1)), 0, 1)
    tint = greyed(face_pigment(looks), whiteness) * rng.uniform(0.8, 1.5, (count, 1))
    each = np.arange(count).repeat(len(mesh.vertices) // count)
    material = Hair(specular=0)
    binding = roots[each].binding()
    return Piece(mesh.tinted(tint[each]), material, binding, solid=False, expressive=True)
