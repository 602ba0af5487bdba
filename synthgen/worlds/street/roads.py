"""The carriageways and the blocks between them, in street coordinates.

A `side` is +1 on the left of the centre line and -1 on its right. Widths are those usual in
European towns; spacings are by eye.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from synthgen.geometry.vectors import Array, smoothstep
from synthgen.worlds.street.centre_line import END, START

Span = tuple[float, float]  # the lower end first

SIDES = (-1, 1)
KERB_HEIGHT = 0.12
FURNITURE_ZONE = 1.7  # from the kerb; nothing stands on the pavement beyond it
BLOCK_DEPTH = 62.0
SIDE_ROAD_WIDTH = 7.0
DRIVE_WIDTH = 3.3
RAMP = 1.2  # how far a dropped kerb reaches into the pavement
_FLARE = 0.9  # and how far it takes to rise at each end
_LIP = 0.015
_OUTSKIRTS = 30.0


@dataclass(frozen=True)
class Lane:
    across: float  # of its middle
    width: float
    direction: int  # +1 where traffic runs with `along`
    kind: str = "motor"  # or "cycle"


@dataclass(frozen=True)
class ParkingStrip:
    """A stretch of road beside the kerb where vehicles may stand."""

    along: Span
    across: float
    width: float
    direction: int  # the way that they face


@dataclass(frozen=True)
class Pavement:
    """One side of the main road. Side roads cut it, each with a crossing."""

    side: int
    kerb: float  # across
    back: float  # across, where plots or the park begin
    band: Span  # across, free of obstacles for its whole length


@dataclass(frozen=True)
class SideRoad:
    """It leaves the main road at a right angle, with one lane each way."""

    along: float
    side: int
    width: float = SIDE_ROAD_WIDTH
    length: float = BLOCK_DEPTH  # from the main road's kerb


@dataclass(frozen=True)
class Crossing:
    ends: tuple[tuple[float, float], tuple[float, float]]  # (along, across) at each kerb
    width: float
    kind: str  # "zebra", "signal" or "unmarked"
    side_road: SideRoad | None = None  # None over the main road

    @property
    def along(self) -> float:
        return (self.ends[0][0] + self.ends[1][0]) / 2

    @property
    def area(self) -> tuple[Span, Span]:
        """Along and across."""
        (first, right), (last, left), half = *self.ends, self.width / 2
        if self.side_road:
            return (first, last), (right - half, right + half)
        return (first - half, first + half), (right, left)


@dataclass(frozen=True)
class StopLine:
    along: float
    direction: int  # of the traffic that stops there


@dataclass(frozen=True)
class BusStop:
    along: float
    side: int


@dataclass(frozen=True)
class Block:
    """Raised ground with a kerb and a pavement all round it."""

    along: Span
    across: Span


@dataclass(frozen=True, eq=False)
class Roads:
    lanes: tuple[Lane, ...]  # from right to left
    parking: tuple[ParkingStrip, ...]
    pavements: dict[int, Pavement]  # by side
    pavement_width: float  # also the radius of the kerb at corners
    side_roads: tuple[SideRoad, ...]
    crossings: tuple[Crossing, ...]
    stop_lines: tuple[StopLine, ...]
    bus_stops: tuple[BusStop, ...]
    blocks: dict[int, tuple[Block, ...]]  # those on the main road, by side
    outskirts: tuple[Block, ...]  # beyond the roads that ring them: right, left, start, end
    drives: tuple[tuple[float, int], ...] = ()  # along and side, where they meet the main road

    @property
    def all_blocks(self) -> tuple[Block, ...]:
        return (*self.blocks[-1], *self.blocks[1], *self.outskirts)

    def behind_kerb(self, along: Array, across: Array) -> Array:
        """Distance from the nearest kerb: negative on the road, and capped at the plots."""
        spans = np.array([(block.along, block.across) for block in self.all_blocks])
        points = np.stack(np.broadcast_arrays(along, across), axis=-1)[..., None, :]
        inner = np.ptp(spans, axis=-1) / 2 - self.pavement_width
        outside = np.maximum(np.abs(points - spans.mean(axis=-1)) - inner, 0)
        return self.pavement_width - np.hypot(outside[..., 0], outside[..., 1]).min(axis=-1)

    def pavement_height(self, along: Array, across: Array, behind_kerb: Array | float) -> Array:
        """With the kerb dropped at drives, and at both ends of each crossing."""
        ends = np.array(
            [(*end, each.width / 2) for each in self.crossings for end in each.ends]
            + [(at, self.pavements[side].kerb, DRIVE_WIDTH / 2) for at, side in self.drives]
        )
        away = np.hypot(along[..., None] - ends[:, 0], across[..., None] - ends[:, 1]) - ends[:, 2]
        dropped = smoothstep(_FLARE, 0.0, away.min(axis=-1)) * np.clip(1 - behind_kerb / RAMP, 0, 1)
        return KERB_HEIGHT - (KERB_HEIGHT - _LIP) * dropped


def sample_roads(rng: np.random.Generator, district: str, junctions: bool, keep: int) -> Roads:
    """`keep` is the side that traffic drives on."""
    lanes, edge = _lanes(rng, district, keep)
    parked = {side: 2.1 * (rng.random() < 0.75) for side in SIDES}
    width = rng.uniform(4.8, 6.2) if district == "downtown" else rng.uniform(3.9, 4.5)
    pavements = {side: _pavement(side, edge + parked[side], width) for side in SIDES}
    side_roads = _side_roads(rng) if junctions else ()
    signalled = rng.random() < (0.85 if district == "downtown" else 0.4)
    over_main, stop_lines = _main_crossings(rng, pavements, side_roads, width, signalled)
    busy = [each.along for each in over_main] + [road.along for road in side_roads]
    bus_stops = _bus_stops(rng, busy)
    parking = [
        ParkingStrip(span, side * (edge + parked[side] / 2), parked[side], side * keep)
        for side in SIDES
        if parked[side]
        for span in free_spans(
            [(each.along - 7, each.along + 7) for each in over_main]
            + [(road.along - 12, road.along + 12) for road in side_roads if road.side == side]
            + [(stop.along - 11, stop.along + 11) for stop in bus_stops if stop.side == side]
        )
        if span[1] - span[0] > 6
    ]
    over_sides = [_side_crossing(road, pavements[road.side], signalled) for road in side_roads]
    return Roads(
        lanes,
        tuple(parking),
        pavements,
        width,
        side_roads,
        (*over_main, *over_sides),
        stop_lines,
        bus_stops,
        {side: _blocks(pavements[side], side_roads) for side in SIDES},
        _outskirts(pavements),
    )


def free_spans(taken: list[Span], within: Span = (START, END)) -> list[Span]:
    """What is left of a stretch."""
    free, (reached, end) = [], within
    for low, high in [*sorted(taken), (end, end)]:
        if min(low, end) > reached:
            free.append((reached, min(low, end)))
        reached = max(reached, high)
    return free


def span_of(a: float, b: float) -> Span:
    return min(a, b), max(a, b)


def _lanes(rng: np.random.Generator, district: str, keep: int) -> tuple[tuple[Lane, ...], float]:
    """The lanes, and how far from the centre line they reach."""
    count = 2 if rng.random() < {"downtown": 0.25, "park_side": 0.15}.get(district, 0) else 1
    kinds = [("motor", rng.uniform(3.1, 3.5))] * count
    if district != "residential" and count == 1 and rng.random() < 0.35:
        kinds.append(("cycle", 1.6))
    edges = np.cumsum([width for _, width in kinds]).tolist()
    lanes = [
        Lane(side * (edge - width / 2), width, side * keep, kind)
        for side in SIDES
        for (kind, width), edge in zip(kinds, edges)
    ]
    return tuple(sorted(lanes, key=lambda lane: lane.across)), edges[-1] + 0.25


def _pavement(side: int, kerb: float, width: float) -> Pavement:
    band = span_of(side * (kerb + FURNITURE_ZONE + 0.1), side * (kerb + width - 0.4))
    return Pavement(side, side * kerb, side * (kerb + width), band)


def _side_roads(rng: np.random.Generator) -> tuple[SideRoad, ...]:
    stations = rng.uniform(28, 50) + np.cumsum([0, *rng.uniform(105, 135, 2)])
    arms = [[SIDES, SIDES, (-1,), (1,)][choice] for choice in rng.integers(4, size=3)]
    return tuple(SideRoad(at, side) for at, sides in zip(stations.tolist(), arms) for side in sides)


def _main_crossings(
    rng: np.random.Generator,
    pavements: dict[int, Pavement],
    side_roads: tuple[SideRoad, ...],
    corner: float,
    signalled: bool,
) -> tuple[list[Crossing], tuple[StopLine, ...]]:
    """A pair at each junction, or else single ones."""
    width = rng.uniform(3, 4)
    stations = sorted({road.along for road in side_roads})
    reach = SIDE_ROAD_WIDTH / 2 + corner + width / 2 if stations else 0.0
    stations = stations or (rng.uniform(20, 60) + np.cumsum([0, *rng.uniform(85, 120, 3)])).tolist()
    kind = "signal" if signalled else "zebra"
    crossings = [
        Crossing(((along, pavements[-1].kerb), (along, pavements[1].kerb)), width, kind)
        for along in sorted({at + way * reach for at in stations for way in SIDES})
    ]
    back = reach + width / 2 + 2
    return crossings, tuple(StopLine(at - way * back, way) for at in stations for way in SIDES)


def _side_crossing(road: SideRoad, pavement: Pavement, signalled: bool) -> Crossing:
    """In line with the walking band, so it ends on the rounded corners."""
    across, radius = sum(pavement.band) / 2, abs(pavement.back - pavement.kerb)
    reach = road.width / 2 + radius - float(np.sqrt(radius**2 - (pavement.back - across) ** 2))
    ends = (road.along - reach, across), (road.along + reach, across)
    return Crossing(ends, 2.6, "signal" if signalled else "unmarked", road)


def _bus_stops(rng: np.random.Generator, busy: list[float]) -> tuple[BusStop, ...]:
    spans = free_spans([(at - 18, at + 18) for at in busy], (-20, END - 40))
    first = int(rng.choice(SIDES))
    return tuple(
        BusStop(rng.uniform(*span), first * (-1) ** number)
        for number, span in enumerate(spans)
        if rng.random() < 0.6
    )


def _blocks(pavement: Pavement, side_roads: tuple[SideRoad, ...]) -> tuple[Block, ...]:
    half = SIDE_ROAD_WIDTH / 2
    cuts = [road.along for road in side_roads if road.side == pavement.side]
    across = span_of(pavement.kerb, pavement.kerb + pavement.side * BLOCK_DEPTH)
    stations = [START - 10, *cuts, END + 10]
    return tuple(Block((low + half, high - half), across) for low, high in pairwise(stations))


def _outskirts(pavements: dict[int, Pavement]) -> tuple[Block, ...]:
    right, left = (pavements[side].kerb + side * (BLOCK_DEPTH + SIDE_ROAD_WIDTH) for side in SIDES)
    start, end = START - 10 - SIDE_ROAD_WIDTH / 2, END + 10 + SIDE_ROAD_WIDTH / 2
    return (
        Block((start, end), (right - _OUTSKIRTS, right)),
        Block((start, end), (left, left + _OUTSKIRTS)),
        Block((start - _OUTSKIRTS, start), (right, left)),
        Block((end, end + _OUTSKIRTS), (right, left)),
    )
