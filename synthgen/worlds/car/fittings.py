"""Small controls. Each stands on the plane z = 0, centred, with y up. Sizes are by eye."""

import numpy as np

from synthgen.geometry.curves import inset, oval, raised, rounded_rectangle, xyz
from synthgen.geometry.mesh import join
from synthgen.geometry.shapes import extrude, fan, loft, panel, revolve
from synthgen.geometry.vectors import Array
from synthgen.surfaces.materials import Material, Part
from synthgen.worlds.car.finishes import BLACK, BUTTON, CAVITY, SATIN, Finishes
from synthgen.worlds.car.kit import Parts, moved


def plate(
    width: float, height: float, depth: float, material: Material, radius: float = 0.012
) -> Part:
    outline = rounded_rectangle(width, height, radius)
    return Part(extrude(outline, depth, min(depth, radius) / 2), material)


def bezel(outline: Array, width: float, depth: float, material: Material) -> Part:
    """A raised rim round the outside of an outline."""
    section = ((1, -0.5), (0.85, 0.8), (0.5, 1), (0.1, 0.85), (0, 0))
    rings = [raised(inset(outline, -width * out), depth * up) for out, up in section]
    return Part(loft(rings, closed=True), material)


def recess(outline: Array, rim: Material, depth: float = 0.004) -> Parts:
    """Reads as a hollow, though nothing is cut from the surface under it."""
    return [Part(fan(raised(outline, 0.001)), CAVITY), bezel(outline, 0.005, depth, rim)]


def buttons(count: int, width: float, height: float, finishes: Finishes) -> Parts:
    """A row of keys, each with a lit legend."""
    pitch = width / count
    outline = rounded_rectangle(pitch - 0.002, height, 0.003, 2)
    key = loft([raised(outline, 0), raised(inset(outline, 0.001), 0.004)], True, capped=True)
    legend = panel(min(0.35 * pitch, 0.009), 0.003).moved([0, 0, 0.0045])
    offsets = xyz((np.arange(count) - (count - 1) / 2) * pitch, 0, 0)
    return [
        Part(panel(width + 0.002, height + 0.003).moved([0, 0, 0.0007]), CAVITY),
        Part(join(*(key.moved(offset) for offset in offsets)), BUTTON),
        Part(join(*(legend.moved(offset) for offset in offsets)), finishes.legend),
    ]


def knob(radius: float, finishes: Finishes) -> Parts:
    collar = [(1.2 * radius, 0), (1.15 * radius, 0.005), (radius, 0.006)]
    grip = [(radius, 0), (0.95 * radius, 0.012), (0.85 * radius, 0.014), (0, 0.014)]
    return [
        Part(revolve(collar, 16), SATIN),
        Part(revolve(grip, 16), BLACK),
        Part(panel(0.003, 0.6 * radius).moved([0, 0.45 * radius, 0.0145]), finishes.legend),
    ]


def vent(shape: str, width: float, height: float) -> Parts:
    if shape == "round":
        outline = oval(height, height, 20)
    else:
        outline = rounded_rectangle(width, height, 0.012)
    levels = np.arange(-2, 3) * height / 5.5
    reaches = np.sqrt((height / 2) ** 2 - levels**2) if shape == "round" else [width / 2] * 5
    slats = [
        loft(
            xyz(
                [-reach, reach], y + np.array([[-0.002], [0], [0.003]]), [[0.002], [0.007], [0.002]]
            )
        )
        for y, reach in zip(levels, reaches)
    ]
    return [
        *recess(outline, BUTTON, 0.008),
        *moved([bezel(inset(outline, -0.001), 0.0025, 0.002, SATIN)], z=0.007),
        Part(join(*slats), BUTTON),
        Part(panel(0.016, 0.005).moved([0, 0, 0.009]), SATIN),
    ]


def speaker(diameter: float, finishes: Finishes) -> Parts:
    outline = oval(diameter, diameter, 24)
    return [
        Part(fan(raised(outline, 0.004)), finishes.grille),
        bezel(outline, 0.009, 0.008, finishes.lower),
    ]
