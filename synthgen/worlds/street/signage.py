"""Sheets of small pictures: rooms behind windows, shop signs, posters, shelves and road signs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from synthgen.geometry.vectors import Array, lerp
from synthgen.surfaces.texture import Texture, noise

Ink = tuple[int, int, int]

_WHITE, _BLACK, _RED, _BLUE = (222, 222, 218), (28, 28, 30), (185, 28, 32), (20, 72, 160)
_YELLOW = (232, 182, 30)
FADED = 0.7  # what weather leaves of a shop sign's colour
# Boards, each with its lettering.
LIVERIES: tuple[tuple[Ink, Ink], ...] = (
    ((28, 58, 44), (222, 200, 140)), ((120, 24, 30), _WHITE), (_BLACK, _WHITE), (_WHITE, _RED),
    ((26, 44, 88), _WHITE), ((205, 196, 172), (60, 40, 30)), ((200, 165, 70), _BLACK),
    ((70, 72, 76), (235, 170, 60)), ((150, 44, 42), _WHITE), (_WHITE, (20, 110, 70)),
    ((62, 40, 30), (230, 215, 180)), ((58, 92, 116), _WHITE),
)  # fmt: skip
_TRADES = (
    "Bakery", "Pharmacy", "Corner Cafe", "Books & Maps", "Optician", "Pizzeria", "Flowers",
    "Mini Market", "Hair Studio", "Shoe Repair", "Noodle Bar", "Savings Bank", "Dry Cleaning",
    "Phone Shop", "Hardware", "Fruit & Veg", "Travel", "Wine Cellar", "Kebab House", "Jeweller",
    "Newsagent", "Outfitters", "Bistro 21", "Delicatessen",
)  # fmt: skip
_OFFERS = ("SALE", "OPEN", "NEW", "-30%", "LIVE", "MENU", "JAZZ", "EXPO")
# Each road sign's outline, as its number of corners and the angle of the first.
_DISC, _SQUARE, _UP, _DOWN = (24, 0), (4, 45), (3, 90), (3, -90)
ROAD_SIGNS = {
    "30": _DISC, "50": _DISC, "no_stopping": _DISC, "ahead": _DISC, "parking": _SQUARE,
    "warning": _UP, "priority": (4, 0), "give_way": _DOWN, "crossing": _SQUARE, "bus": _SQUARE,
}  # fmt: skip


@dataclass(frozen=True)
class Sheet:
    """`count` pictures, one below another."""

    count: int
    size: tuple[int, int]

    def uv(self, index: int, points: Array | None = None) -> Array:
        """Of a picture's corners, or of (N, 2) points from 0 to 1 within it."""
        within = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) if points is None else points
        return (0.015 + 0.97 * within + [0, self.count - 1 - index]) / [1, self.count]

    def drawn(self, draw: Callable[[ImageDraw.ImageDraw, int], None]) -> Texture:
        images = [Image.new("RGB", self.size) for _ in range(self.count)]
        for index, image in enumerate(images):
            draw(ImageDraw.Draw(image), index)
        return Texture(np.vstack([np.asarray(image) for image in images]))


ROOMS = Sheet(32, (64, 64))
FASCIAS = Sheet(len(_TRADES), (448, 64))
POSTERS = Sheet(len(_OFFERS), (96, 128))
SHELVES = Sheet(12, (256, 160))
SIGNS = Sheet(len(ROAD_SIGNS), (128, 128))


def sign_outline(name: str) -> Array:
    """(N, 2) corners on the unit circle."""
    count, first_deg = ROAD_SIGNS[name]
    angles = np.radians(first_deg) + np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.column_stack([np.cos(angles), np.sin(angles)])


def paint_rooms(rng: np.random.Generator, lit: bool) -> Texture:
    """Curtains, nets and blinds, before a room that is dark or `lit`."""
    down, over = np.mgrid[0:1:64j, 0:1:64j]
    rooms = []
    for index in range(ROOMS.count):
        drop, drawn = rng.uniform(0.15, 0.8), rng.uniform(0.1, 0.3)
        folds = 1 + 0.22 * noise(rng, down.shape, (40, 0.9))
        cover, weave = (
            (0 * down, folds),
            (np.abs(over - 0.5) > 0.5 - drawn * (1 - 0.3 * down), folds),
            (0.45 + 0 * down, folds),
            (down < drop, 1 + 0.1 * np.sin(90 * down)),
            (np.maximum(np.abs(over - 0.5) > 0.5 - drawn, 0.2), folds),
            (0.7 * (down > 0.55), folds),
        )[index % 6]
        cloth = (
            rng.uniform(0.2, 0.5) * weave[..., None] * lerp(1, [1, 0.85, 0.6], rng.random() ** 2)
        )
        shapes = np.exp(0.5 * np.sign(noise(rng, down.shape, 8)) * down)
        room = shapes * (0.7 - 0.45 * down if lit else 0.012)
        rooms.append(lerp(room[..., None], cloth, cover[..., None]))
    return Texture.paint(np.vstack(rooms))


def livery(fascia: int) -> tuple[Ink, Ink]:
    return LIVERIES[fascia % len(LIVERIES)]


def paint_fascias(rng: np.random.Generator) -> Texture:
    names = rng.permutation(_TRADES)

    def draw(pen: ImageDraw.ImageDraw, index: int) -> None:
        board, ink = livery(index)
        pen.rectangle((0, 0, *FASCIAS.size), board)
        name = names[index].upper() if rng.random() < 0.65 else names[index]
        _write(pen, name, (224, 32), int(rng.integers(36, 48)), ink, int(rng.integers(2)))

    return FASCIAS.drawn(draw)


def paint_posters(rng: np.random.Generator) -> Texture:
    def draw(pen: ImageDraw.ImageDraw, index: int) -> None:
        paper, ink = LIVERIES[rng.integers(len(LIVERIES))]
        pen.rectangle((0, 0, *POSTERS.size), paper)
        for x, y, size in rng.integers([0, 34, 14], [60, 62, 40], (5, 3)).tolist():
            pen.ellipse((x, y, x + size, y + size), _dull(rng, 0.7))
        _write(pen, _OFFERS[index], (48, 20), 28, ink, 1)
        for y in (104, 111, 118):
            pen.line((10, y, int(rng.integers(50, 88)), y), ink, 2)

    return POSTERS.drawn(draw)


def paint_shelves(rng: np.random.Generator) -> Texture:
    """The walls of shops: stocked with goods, hung with clothes, or behind a counter."""

    def draw(pen: ImageDraw.ImageDraw, index: int) -> None:
        pen.rectangle((0, 0, *SHELVES.size), _dull(rng, 0.25))
        (_goods, _clothes, _counter)[index % 3](rng, pen)

    return SHELVES.drawn(draw)


def _goods(rng: np.random.Generator, pen: ImageDraw.ImageDraw) -> None:
    pitch = int(rng.integers(15, 26))
    for foot in range(154, 30 + pitch, -pitch):
        pen.rectangle((0, foot - pitch, 256, foot - 0.6 * pitch), (70, 62, 55))
        for bay in range(0, 256, 16):
            top, packet = foot - rng.uniform(0.3, 0.85) * pitch, _dull(rng, 0.8)
            for left in range(bay, bay + 16, 4):
                pen.rectangle((left, top, left + 2, foot), packet)
        pen.line((0, foot, 256, foot), (200, 195, 185), 2)
    for left in range(0, 256, 64):
        pen.line((left, 24, left, 160), (60, 55, 50), 4)


def _clothes(rng: np.random.Generator, pen: ImageDraw.ImageDraw) -> None:
    for rail in (10, 96, 182):
        top = int(rng.integers(55, 85))
        pen.line((rail, 160, rail, top - 4, rail + 64, top - 4, rail + 64, 160), _BLACK, 1)
        for left in range(rail + 4, rail + 58, 4):
            pen.rounded_rectangle(
                (left, top, left + 6, top + rng.uniform(38, 62)), 3, _dull(rng, 0.4)
            )


def _counter(rng: np.random.Generator, pen: ImageDraw.ImageDraw) -> None:
    for left in range(14, 230, 60):
        pen.rectangle(
            (left, 44, left + rng.uniform(22, 44), rng.uniform(66, 88)), _dull(rng, 0.5), _BLACK, 2
        )
        pen.line((left + 50, 0, left + 50, 30), _BLACK, 1)
        pen.ellipse((left + 45, 28, left + 55, 38), (255, 245, 215))
    start = rng.uniform(0, 90)
    pen.rectangle((start, 106, start + 160, 160), (84, 60, 42), (40, 32, 26), 3)
    for left in rng.uniform(start, start + 150, 9):
        pen.rectangle((left, rng.uniform(88, 102), left + 7, 106), _dull(rng, 0.4))


def paint_road_signs() -> Texture:
    return SIGNS.drawn(lambda pen, index: _road_sign(pen, list(ROAD_SIGNS)[index]))


def _road_sign(pen: ImageDraw.ImageDraw, name: str) -> None:
    rim, field, share = {
        "no_stopping": (_RED, _BLUE, 0.76),
        "priority": (_WHITE, _YELLOW, 0.62),
        "bus": (_BLACK, _YELLOW, 0.94),
        **dict.fromkeys(("ahead", "parking", "crossing"), (_WHITE, _BLUE, 0.93)),
    }.get(name, (_RED, _WHITE, 0.72))
    pen.rectangle((0, 0, *SIGNS.size), rim)
    pen.polygon((64 + sign_outline(name) * [64, -64] * share).ravel().tolist(), field)
    if name == "no_stopping":
        pen.line((28, 28, 100, 100), _RED, 12)
        pen.line((28, 100, 100, 28), _RED, 12)
    elif name == "ahead":
        pen.polygon((64, 16, 92, 56, 73, 56, 73, 108, 55, 108, 55, 56, 36, 56), _WHITE)
    elif name == "crossing":
        pen.polygon((64, 27, 101, 98, 27, 98), _WHITE)
        pen.ellipse((61, 48, 69, 56), _BLACK)
        pen.line((54, 92, 64, 74, 65, 58, 64, 74, 74, 92), _BLACK, 5)
        pen.line((54, 72, 65, 60, 74, 72), _BLACK, 3)
    elif name not in ("priority", "give_way"):
        text, size = {"parking": ("P", 78), "warning": ("!", 46), "bus": ("BUS", 36)}.get(
            name, (name, 56)
        )
        _write(pen, text, (64, 62), size, _WHITE if field == _BLUE else _BLACK, 1)


def _write(
    pen: ImageDraw.ImageDraw, text: str, middle: tuple[int, int], size: int, ink: Ink, weight: int
) -> None:
    pen.text(middle, text, ink, ImageFont.load_default(size), "mm", stroke_width=weight)


def _dull(rng: np.random.Generator, colourful: float) -> tuple[int, ...]:
    """A grey with some colour in it, mostly warm or cool."""
    hue = rng.normal(0.15, 0.6) * np.array([1, 0.15, -1]) + rng.normal(0, 0.14, 3)
    return tuple((rng.uniform(50, 215) * np.exp(colourful * hue)).clip(0, 240).astype(int).tolist())
