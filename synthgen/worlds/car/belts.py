"""Buckles, loops and the belts that nobody wears. Sizes were chosen by eye."""

import numpy as np

from synthgen.geometry.curves import fillet, oval, rounded_rectangle, xyz
from synthgen.geometry.shapes import loft, panel, pillow
from synthgen.geometry.transform import Transform, basis, rotation
from synthgen.geometry.vectors import Array, X, Y, Z
from synthgen.surfaces.materials import Part
from synthgen.worlds.car import fittings, stations
from synthgen.worlds.car.finishes import BLACK, RED, SATIN, WEBBING, Finishes
from synthgen.worlds.car.fit import Adjustment
from synthgen.worlds.car.kit import Parts, block, mirrored, moved, on_both_sides, placed, rod
from synthgen.worlds.car.layout import near_and_far
from synthgen.worlds.car.spec import CarSpec, Package

BELT_WIDTH = 0.047


def build_belt_fittings(
    spec: CarSpec, finishes: Finishes, driver: Adjustment, passenger: Adjustment
) -> Parts:
    package = spec.package
    near, far = (
        moved(_buckle(), *stations.hip_point(package, setting) + stations.BUCKLE)
        for setting in (driver, passenger)
    )
    parts = near + mirrored(far) + on_both_sides(_loop(package, finishes))
    if package.row_spacing:
        buckle = moved(_buckle(), -stations.BENCH_BUCKLE, -0.03, -0.03)
        parts += placed(on_both_sides(buckle), stations.bench_back_frame(package))
    return parts


def build_stowed_belts(spec: CarSpec) -> dict[str, Parts]:
    """By seat."""
    front, (near, far) = _stowed(spec.package), near_and_far(spec)
    belts = {"driver": front, "front_passenger": mirrored(front)}
    if spec.package.row_spacing:
        rear = _on_the_bench(spec.package)
        belts |= {f"rear_{near}": rear, f"rear_{far}": mirrored(rear)}
    return belts


def _strap(path: Array, across: Array) -> Part:
    return Part(loft([path - across * BELT_WIDTH / 2, path + across * BELT_WIDTH / 2]), WEBBING)


def _buckle() -> Parts:
    """With its top at the origin."""
    parts = [
        Part(block([-0.013, -0.023, -0.075], [0.013, 0.023, -0.001], 0.008), BLACK),
        Part(panel(0.012, 0.03), RED),
        Part(rod([(0, 0, -0.07), (0.004, 0, -0.19)], 0.008, X), BLACK),
    ]
    return placed(parts, Transform.at([0, 0, 0], rotation(X, -0.35)))


def _loop(package: Package, finishes: Finishes) -> Parts:
    """The loop, the slider that sets its height, and the belt's run down to the reel."""
    loop = stations.belt_loop(package)
    slider = [
        *moved([fittings.plate(0.036, 0.13, 0.004, finishes.pillar)], y=0.05, z=-0.016),
        Part(
            pillow(oval(0.045, 0.06, 14, 3), 0.022, steps=4).moved([0, 0.03, -0.008]).tinted(0.8),
            finishes.pillar,
        ),
        *moved(
            [fittings.bezel(rounded_rectangle(0.054, 0.01, 0.004), 0.007, 0.01, BLACK)], z=-0.008
        ),
    ]
    heights = np.linspace(loop[2], package.waist - 0.12, 6)
    proud = np.linspace(0.028, 0.013, 6)
    run = xyz(
        proud - stations.side_wall(package, heights),
        np.linspace(loop[1], stations.B_PILLAR, 6),
        heights,
    )
    inward = X - Z * package.tumblehome / (package.roof - package.waist)
    return [*placed(slider, Transform.at(loop, basis(inward, Y))), _strap(run, Y)]


def _stowed(package: Package) -> Parts:
    loop = stations.belt_loop(package) + 0.004 * X
    anchor = np.array([0.075 - package.half_width, stations.B_PILLAR + 0.07, package.floor + 0.05])
    hang = np.linspace(loop, anchor, 5)
    tongue = [
        Part(block([-0.006, -0.03, -0.02], [0.008, 0.03, 0.02], 0.005), BLACK),
        Part(block([0.002, -0.012, -0.055], [0.005, 0.012, -0.015], 0.001), SATIN),
    ]
    return [_strap(hang, Y), *moved(tongue, *hang[1])]


def _on_the_bench(package: Package) -> Parts:
    x = package.half_width - 0.13  # The backrest's frame has x to the left.
    over_the_top = [(x, 0.46, -0.3), (x, 0.525, -0.11), (x, 0.2, -0.068), (x + 0.02, -0.09, -0.085)]
    return placed([_strap(fillet(over_the_top, 0.05), X)], stations.bench_back_frame(package))
