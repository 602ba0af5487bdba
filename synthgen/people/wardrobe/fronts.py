"""What is drawn on a top's body: folds, seams, fastenings, pockets and prints."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.curves import oval
from synthgen.geometry.vectors import Array, lerp
from synthgen.people.wardrobe import folds
from synthgen.people.wardrobe.garments import Top
from synthgen.people.wardrobe.panel import Panel, box, shield

RIBBING = 0.055  # the depth of a knitted hem
ZIP = (0.22, 0.22, 0.21)
_REFLECTIVE = (0.52, 0.54, 0.56)


@dataclass(frozen=True)
class Marks:
    """Places on the panel. The front is centred on u = 0, and v is about the height."""

    back: float  # u of the centre back
    half_width: float
    neck: float  # v of the front of the neckline
    armpit: float
    waist: float
    hem: float


def crease(panel: Panel, top: Top, at: Marks, seated: bool) -> None:
    depth, width = 0.005 + 0.22 * top.ease + 0.1 * top.bulk, 0.011 + 0.22 * top.bulk
    folds.crumple(panel, 0.35 * depth)
    for centre in (0, at.back):
        fall = (centre, (at.armpit + at.hem) / 2 - 0.03)
        drape = (0.85 * (at.armpit - at.hem), 1.7 * width, depth * (0.5 if seated else 1.1))
        folds.scatter(panel, 6, fall, (at.half_width, 0.04), folds.UPRIGHT, drape, 0.15)
        for side in (-1, 1):
            flank = (centre + side * 0.8 * at.half_width, at.waist + 0.09)
            slump = (0.22, width, depth * (1 if seated else 0.6))
            folds.scatter(panel, 4, flank, (0.04, 0.1), side * 0.5, slump, 0.2)
            inwards = folds.UPRIGHT * (1 + side)
            armpit = (centre + side * (at.half_width - 0.05), at.armpit + 0.01)
            drags = inwards + side * np.array([-1.15, -0.7, 0.5, 0.85, 1.15])
            folds.radiate(panel, armpit, drags, (0.2, width, depth))
        if top.tucked or top.cuffs == "ribbed":
            gather = (centre, at.hem + (0.06 if top.tucked else RIBBING + 0.02))
            size = (0.12, 0.7 * width, depth)
            folds.scatter(panel, 11, gather, (at.half_width, 0.01), folds.UPRIGHT, size, 0.45)
    if seated:
        folds.scatter(panel, 6, (0, at.waist + 0.07), (0.08, 0.11), 0, (0.3, width, depth), 0.2)
    if seated and at.hem < at.waist - 0.2:
        for u in (-0.7 * at.half_width, 0.7 * at.half_width):
            lap = (u, (at.waist + at.hem) / 2)
            folds.scatter(panel, 5, lap, (0.04, 0.13), -np.sign(u) * 0.5, (0.28, width, depth))
    if top.textile.weave == "quilted":
        folds.quilt(panel)


def trim(panel: Panel, top: Top, at: Marks) -> None:
    _print_motif(panel, top, at)
    if top.cuffs == "ribbed":
        panel.ribbing(at.hem - 0.02, at.hem + RIBBING)
    else:
        panel.seam_across(at.hem + 0.02, 0.3)
    if top.fastening != "none":
        panel.seam(box(at.back, at.armpit + 0.12, 2 * at.half_width, 0), 0.5)
    _sew_pockets(panel, top, at)
    _fasten(panel, top, at)
    if top.neck == "hood":
        for u in (-0.03 - top.gap, 0.032 + top.gap):
            cord = np.array(
                [(u, 0.02), (1.2 * u, -0.07), (1.1 * u, panel.rng.uniform(-0.2, -0.13))]
            )
            panel.seam(cord + np.array([0.004, at.neck - 0.003]), 0.8)
            shade = lerp(top.textile.colour, (0.6, 0.6, 0.6), 0.4)
            panel.line(cord + np.array([0, at.neck]), shade, 0.004)


def _fasten(panel: Panel, top: Top, at: Marks) -> None:
    if top.fastening == "none":
        return
    end = at.neck - 0.11 if top.fastening == "placket" else at.hem
    edges = (-top.gap - 0.006, top.gap + 0.006) if top.gap else (0.0,)
    for u in edges:
        panel.patch(box(u, at.neck + 0.1, 0.03, at.neck + 0.1 - end))
        if top.fastening == "zip":
            panel.line([(u, at.neck + 0.1), (u, end)], lerp(top.textile.colour, ZIP, 0.6), 0.004)
    if top.fastening == "zip":
        panel.fill(box(edges[0], at.neck - 0.015, 0.008, 0.028), ZIP)
        return
    heavy = top.bulk > 0.01
    size, shade = (0.018, (0.02, 0.016, 0.013)) if heavy else (0.01, (0.55, 0.53, 0.48))
    step = 0.045 if top.fastening == "placket" else 0.085 + top.bulk
    for v in np.arange(at.neck - 0.025, max(end + 0.015, at.waist - 0.2), -step):
        button = oval(size, size) + np.array([1.2 * edges[0], v])
        panel.fill(button, shade)
        panel.seam(button[8:], 0.5)


def _sew_pockets(panel: Panel, top: Top, at: Marks) -> None:
    chest, low = at.armpit + 0.035, max(at.hem + RIBBING, at.waist - 0.12)
    if top.pockets == "chest":
        panel.patch(shield(-0.1, chest, 0.1, 0.115))
        panel.seam(box(-0.1, chest - 0.022, 0.1, 0), 0.3)
    for side in (-1, 1):
        if top.pockets == "flaps":
            u = side * (0.1 + 0.6 * top.gap)
            panel.patch(shield(u, chest, 0.1, 0.125))
            panel.seam(shield(u, chest, 0.104, 0.045)[1:], 1.0)
            panel.fill(oval(0.011, 0.011) + np.array([u, chest - 0.03]), ZIP)
        if top.pockets in ("flaps", "welts"):
            welt = np.array([(0.135, 0.17), (0.155, 0.175), (0.19, 0.04), (0.17, 0.035)])
            panel.patch(welt * [side, 1] + [0, low])
            panel.seam(welt[1:3] * [side, 1] + [0, low], 1.0)
    if top.pockets == "pouch":
        half = np.array([(0.1, 0.19), (0.12, 0.12), (0.165, 0.07), (0.16, 0.005)])
        panel.patch(np.vstack([half, half[::-1] * [-1, 1]]) + np.array([0, low]))
        for side in (-1, 1):
            panel.seam(half[:3] * [side, 1] + [0, low], 1.0)


def _print_motif(panel: Panel, top: Top, at: Marks) -> None:
    ink, chest = lerp(top.textile.colour, top.textile.contrast, 0.8), at.armpit + 0.04
    if top.motif == "badge":
        panel.fill(oval(0.026, 0.02, 5) + np.array([-0.09, chest + 0.01]), ink)
    elif top.motif == "graphic":
        _letter(panel, chest + 0.02, panel.rng.uniform(0.022, 0.04), ink)
        emblem = oval(0.12, 0.1, int(panel.rng.choice([3, 4, 6, 20])))[:, ::-1]
        panel.fill(emblem + np.array([0, chest - 0.09]), ink * panel.rng.uniform(0.3, 1, 3))
        panel.fill(0.5 * emblem + np.array([0, chest - 0.1]), top.textile.colour)
        _letter(panel, chest - 0.165, 0.015, ink)
    elif top.motif == "bands":
        for v in (at.waist + 0.03, at.waist + 0.14):
            panel.band(v, v + 0.05, _REFLECTIVE)
        for u in np.add.outer([0, at.back], [-0.105, 0.105]).ravel():
            panel.fill(box(float(u), at.waist + 0.19, 0.05, -0.6), _REFLECTIVE)


def _letter(panel: Panel, v: float, height: float, ink: Array) -> None:
    """A line of strokes that passes for a word."""
    count = round(panel.rng.uniform(0.13, 0.2) / (0.85 * height))
    for index in range(count):
        strokes = panel.rng.integers(0, [2, 3], (6, 2)) * [0.55, -0.5]
        strokes[:2] = (0, 0), (0, -1)
        left = (index - count / 2) * 0.85 * height
        panel.line(strokes * height + [left, v], ink, 0.13 * height)
