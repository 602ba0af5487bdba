"""Painted dials and screens. Sizes are in pixels and colours in 8-bit sRGB, all by eye."""

import cv2
import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.surfaces.colour import encode_srgb
from synthgen.surfaces.materials import Display
from synthgen.surfaces.texture import Texture
from synthgen.worlds.car.spec import CarSpec

_INK = (235, 238, 242)
_NEEDLE = (255, 70, 40)
_ICONS = ((60, 115, 200), (70, 150, 100), (190, 85, 75), (205, 150, 70), (95, 110, 135))


def paint_cluster(spec: CarSpec) -> Display:
    rng, glow = np.random.default_rng(spec.seed), _glow(spec)
    is_screen = spec.dashboard.cluster == "screen"
    image = _blank(384, 144, (14, 22, 38) if is_screen else (10, 10, 11))
    _dial(image, (84, 76), range(8), rng.uniform(0.15, 0.4), glow)
    _dial(image, (300, 76), range(0, 240, 30), rng.uniform(0.1, 0.55), glow)
    cv2.rectangle(image, (158, 40), (226, 116), [level // 4 for level in glow], -1)
    _write(image, str(rng.integers(20, 120)), (192, 68), 0.8, _INK)
    _write(image, f"{rng.integers(2000, 99000)} km", (192, 102), 0.33, glow)
    return Display(texture=Texture(image), radiance=0.05)


def paint_centre_screen(spec: CarSpec, width: float, height: float) -> Display:
    """For a screen of that size in metres."""
    rng = np.random.default_rng(spec.seed)
    image = _blank(round(1200 * width), round(1200 * height), (16, 19, 26))
    rows, columns = image.shape[:2]
    clock = f"{rng.integers(24):02}:{rng.integers(60):02}"
    if spec.dashboard.style == "radio":
        image[:] = [level // 5 for level in _glow(spec)]
        station = f"FM {rng.uniform(88, 108):.1f}  {clock}"
        _write(image, station, (columns // 2, rows // 2), 0.42, _glow(spec))
    else:
        page = _map if spec.dashboard.screen_page == "map" else _tiles
        image[16:-22] = page(rng, columns, rows - 38)
        _write(image, clock, (columns - 26, 8), 0.35, _INK)
        for x in np.linspace(0, columns, 7)[1:-1]:
            cv2.circle(image, (round(x), rows - 11), 5, _INK, 1, cv2.LINE_AA)
    return Display(texture=Texture(image), radiance=0.05)


def _glow(spec: CarSpec) -> tuple[int, ...]:
    return tuple(encode_srgb(spec.dashboard.backlight).tolist())


def _blank(width: int, height: int, fill: tuple[int, ...]) -> Array:
    return np.full((height, width, 3), fill, np.uint8)


def _write(
    image: Array, text: str, centre: tuple[int, int], scale: float, ink: tuple[int, ...]
) -> None:
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, scale, 1)
    corner = centre[0] - width // 2, centre[1] + height // 2
    cv2.putText(image, text, corner, cv2.FONT_HERSHEY_DUPLEX, scale, ink, 1, cv2.LINE_AA)


def _dial(
    image: Array, centre: tuple[int, int], labels: range, reading: float, glow: tuple[int, ...]
) -> None:
    def at(share: float, radius: float) -> tuple[int, int]:
        angle = np.radians(250 * share - 125)
        return round(centre[0] + radius * np.sin(angle)), round(centre[1] - radius * np.cos(angle))

    cv2.circle(image, centre, 63, (150, 152, 158), 2, cv2.LINE_AA)
    cv2.ellipse(image, centre, (58, 58), 0, 145, 395, glow, 2, cv2.LINE_AA)
    for share in np.linspace(0, 1, 4 * len(labels) - 3):
        cv2.line(image, at(share, 52), at(share, 57), _INK, 1, cv2.LINE_AA)
    for share, label in zip(np.linspace(0, 1, len(labels)), labels):
        cv2.line(image, at(share, 49), at(share, 57), _INK, 2, cv2.LINE_AA)
        _write(image, str(label), at(share, 38), 0.3, _INK)
    cv2.line(image, centre, at(reading, 52), _NEEDLE, 2, cv2.LINE_AA)
    cv2.circle(image, centre, 8, (50, 50, 54), -1, cv2.LINE_AA)


def _map(rng: np.random.Generator, width: int, height: int) -> Array:
    by_day = rng.random() < 0.5
    land, street = ((168, 172, 166), (225, 225, 220)) if by_day else ((36, 44, 58), (104, 114, 132))
    image = _blank(width, height, land)
    for tint in ((0.7, 0.98, 0.68), (0.7, 0.98, 0.68), (0.6, 0.88, 1.2)):
        corners = rng.uniform(0, (width, height)) + rng.uniform(-45, 45, (6, 2))
        patch = cv2.convexHull(corners.astype(np.int32))
        cv2.fillPoly(image, [patch], np.multiply(land, tint).tolist(), cv2.LINE_AA)
    heading = rng.uniform(0, np.pi)
    for index in range(22):
        angle = heading + index * np.pi / 2 + rng.normal(0, 0.12)
        reach = rng.uniform(40, 200) * np.array([np.cos(angle), np.sin(angle)])
        ends = rng.uniform(0, (width, height)) + np.outer([-1, 1], reach)
        cv2.polylines(image, [ends.astype(np.int32)], False, street, 1 + index // 17, cv2.LINE_AA)
    turn = np.array([[0.5, 0.85], [0.5, 0.45], *rng.uniform((0.1, 0), (0.9, 0.35), (1, 2))])
    route = (turn * (width, height)).astype(np.int32)
    cv2.polylines(image, [route], False, (50, 140, 255), 4, cv2.LINE_AA)
    cv2.circle(image, route[0].tolist(), 6, _INK, -1, cv2.LINE_AA)
    return image


def _tiles(rng: np.random.Generator, width: int, height: int) -> Array:
    """Cards, each with an icon and two lines of text; the first holds a map."""
    image = _blank(width, height, (14, 18, 27))
    across, down = round(width / 72), max(1, round(height / 85))
    step_x, step_y = width // across, height // down
    for row, column in np.ndindex(down, across):
        card = image[row * step_y + 3 :, column * step_x + 3 :][: step_y - 6, : step_x - 6]
        if row == column == 0:
            card[:] = _map(rng, step_x - 6, step_y - 6)
            continue
        card[:] = (40, 47, 62)
        icon = step_x // 2 - 3, step_y // 3
        cv2.circle(card, icon, 14, _ICONS[rng.integers(len(_ICONS))], -1, cv2.LINE_AA)
        cv2.circle(card, icon, 5, _INK, 2, cv2.LINE_AA)
        for y, grey in ((step_y - 26, 200), (step_y - 17, 120)):
            cv2.line(card, (10, y), (int(rng.integers(28, step_x - 14)), y), (grey,) * 3, 2)
    return image
