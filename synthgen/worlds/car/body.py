"""The floor and the bodywork, and the mirrors fixed to it. Sizes were chosen by eye."""

import numpy as np

from synthgen.geometry.curves import fillet, inset, oval, raised, rounded_rectangle, xyz
from synthgen.geometry.mesh import join
from synthgen.geometry.shapes import extrude, fan, loft, pillow, sweep
from synthgen.geometry.transform import Transform, rotation
from synthgen.geometry.vectors import Array, X, Y, Z
from synthgen.surfaces.materials import Opaque, Part
from synthgen.worlds.car import fittings, stations
from synthgen.worlds.car.finishes import BLACK, CAVITY, LOOKING_GLASS, SEAL, Finishes
from synthgen.worlds.car.kit import Parts, block, on_both_sides, placed, rod
from synthgen.worlds.car.spec import CarSpec, Package

_BONNET_LENGTHS = {"city": 0.65, "family": 0.6, "van": 0.55, "sports": 1.35, "pickup": 1.25}


def build_floor(spec: CarSpec, finishes: Finishes) -> Parts:
    package = spec.package
    half, floor = package.half_width, package.floor
    tunnel = block([-0.09, package.tail, floor - 0.15], [0.09, -0.3, floor + 0.07], 0.05)
    sill = block(
        [-half - 0.04, package.tail, floor - 0.15],
        [0.055 - half, package.firewall, floor + 0.062],
        0.025,
    )
    mats = [_mat(package, finishes, 0.3, package.pedal_reach)]
    if package.row_spacing:
        mats.append(_mat(package, finishes, 0.3 - package.row_spacing, -0.25))
    return [
        *_tub(package, finishes),
        Part(tunnel, finishes.carpet),
        *on_both_sides([Part(sill, finishes.lower), *mats]),
        *_behind_the_seats(spec, finishes),
    ]


def _tub(package: Package, finishes: Finishes) -> Parts:
    """Closes the cabin below the waist, behind all the trim."""
    half, floor, top = package.half_width + 0.045, package.floor - 0.003, package.waist - 0.02
    corners = [
        (package.tail, top),
        (package.tail, package.seat_floor - 0.003),
        (0.24, package.seat_floor - 0.003),
        (0.29, floor),
        (package.pedal_reach + 0.04, floor),
        (package.firewall, floor + 0.2),
        (package.firewall, top),
    ]
    side = loft(xyz(-half, [package.tail, package.firewall], [[package.seat_floor - 0.01], [top]]))
    pan = fillet(corners, 0.03)
    return [
        Part(loft(xyz([[-half], [half]], pan[:, 0], pan[:, 1])), finishes.carpet),
        *on_both_sides([Part(side, CAVITY)]),
    ]


def _mat(package: Package, finishes: Finishes, rear: float, front: float) -> Part:
    mat = extrude(rounded_rectangle(0.48, front - rear, 0.05), 0.005, 0.003)
    return Part(
        mat.moved([-package.seat_offset, (rear + front) / 2, package.floor - 0.004]), finishes.mat
    )


def _behind_the_seats(spec: CarSpec, finishes: Finishes) -> Parts:
    """A parcel shelf, or the pressed panels of a van's bulkhead."""
    package = spec.package
    half, tail, floor = package.half_width + 0.03, package.tail, package.seat_floor - 0.05
    if spec.kind != "van":
        front = -package.row_spacing - 0.38 if package.row_spacing else -0.8
        shelf = block([-half, tail - 0.04, floor], [half, front, package.waist - 0.03], 0.03)
        return [Part(shelf, finishes.carpet)]
    wall = block([-half, tail - 0.04, floor], [half, tail + 0.055, package.roof], 0.02)
    pressing = block([-0.22, tail, -0.13], [0.22, tail + 0.07, 0.13], 0.03)
    places = xyz([-0.52, 0, 0.52], 0, [[-0.1], [0.3], [0.7]]).reshape(-1, 3)
    return [Part(join(wall, *(pressing.moved(place) for place in places)), finishes.lower)]


def build_bonnet(spec: CarSpec, finishes: Finishes) -> Parts:
    package, across = spec.package, np.linspace(-1, 1, 13)
    foot = stations.windscreen(package, across, -0.04) * [1.05, 1, 1]
    along = np.array([0, 0.15, 0.4, 0.7, 0.9, 1])[:, None]
    length = _BONNET_LENGTHS.get(spec.kind, 1.05)
    height = foot[:, 2] + 0.035 * (1 - across**4) - 0.1 * along**2 - 0.12 * along**8
    lid = xyz(foot[:, 0] * (1 - 0.12 * along**3), foot[:, 1] + 0.1 + length * along, height)
    wipers = [
        rod(
            stations.windscreen(package, np.linspace(x, x + 0.65, 5), np.linspace(0.02, 0.09, 5))
            + 0.02 * Z,
            0.007,
        )
        for x in (-0.7, 0.05)
    ]
    return [
        Part(loft(lid), finishes.paint),
        Part(loft([foot, lid[0] - 0.03 * Z, lid[0]]), SEAL),
        *(Part(wiper, BLACK) for wiper in wipers),
    ]


def build_mirrors(spec: CarSpec, finishes: Finishes) -> Parts:
    return _inside_mirror(spec.package) + on_both_sides(_door_mirror(spec, finishes))


def _mirror_head(outline: Array, depth: float, shell: Opaque) -> Parts:
    rings = ((1, 0), (1.02, -0.3), (0.9, -0.7), (0.6, -0.95), (0.2, -1))
    back = loft([raised(outline * scale, depth * z) for scale, z in rings], True, capped=True)
    glass = inset(outline, 0.006)
    return [
        Part(back, shell),
        fittings.bezel(glass, 0.007, 0.006, BLACK),
        Part(fan(raised(glass, 0.001)), LOOKING_GLASS),
    ]


def _aimed(position: Array, yaw: float) -> Transform:
    return Transform.at(position, rotation(Z, yaw)) @ stations.facing_back([0, 0, 0], -0.05)


def _inside_mirror(package: Package) -> Parts:
    mount = stations.windscreen(package, 0.0, 0.86)
    centre = stations.inside_mirror(package)
    outline = oval(0.235, 0.066, 24, 4.5)
    stem = rod(fillet([centre + 0.02 * Y, centre + 0.06 * Y, mount], 0.02), 0.009, X)
    foot = pillow(oval(0.07, 0.1, 12, 3), 0.035, steps=4).placed(stations.facing_back(mount, 1.0))
    head = placed(_mirror_head(outline, 0.035, BLACK), _aimed(centre, -0.3))
    return [*head, Part(stem, BLACK), Part(foot, BLACK)]


def _door_mirror(spec: CarSpec, finishes: Finishes) -> Parts:
    package, centre = spec.package, stations.door_mirror(spec)
    outline = oval(*stations.door_mirror_size(spec), 24, 3.6)
    outline[:, 1] *= 1 + 0.9 * outline[:, 0]
    arm = sweep([(-0.05, 0.06, -0.01), (-0.16, 0.04, 0.02)], oval(0.03, 0.06, 10, 3))
    shell = BLACK if spec.kind in stations.TALL_MIRRORS else finishes.paint
    return [
        *placed(_mirror_head(outline, 0.085, shell), _aimed(centre, 0.28)),
        Part(arm.moved([-package.half_width, centre[1], package.waist]), BLACK),
    ]
