"""The park: a lawn behind railings, a bank with steps, and a walk on the terrace above it."""

from dataclasses import dataclass

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.worlds.street.roads import Block, Pavement, Roads, Span, span_of

RISER, TREAD = 0.15, 0.36  # usual for outdoor steps
PATH_WIDTH = 2.6
_END_SLOPE = 6.0  # over which the terrace falls to the pavements at its ends and back


@dataclass(frozen=True)
class Park:
    """The inside of one block. `depth` is measured from the main road's pavement."""

    side: int
    along: Span
    front: float  # across
    deep: float
    bank: float  # the depth of its foot
    risers: int
    entrances: tuple[float, ...]  # along; a path with steps runs in from each
    walk: float  # the mean depth of the walk that joins them

    def across(self, depth: Array | float) -> Array:
        return self.front + self.side * np.asarray(depth)

    def walk_depth(self, along: Array | float) -> Array:
        return self.walk + 2.5 * np.sin(np.asarray(along) / 17)

    def paths(self) -> list[Array]:
        """(N, 2) middle lines, as (along, across): one from each entrance, then the walk."""
        spurs = [
            np.linspace((at, self.front), (at, float(self.across(self.walk_depth(at)))), 24)
            for at in self.entrances
        ]
        along = np.arange(self.along[0] + _END_SLOPE + 2, self.along[1] - _END_SLOPE - 2)
        return [*spurs, np.column_stack([along, self.across(self.walk_depth(along))])]

    def lawn_rise(self, along: Array, across: Array) -> Array:
        """Above the pavement; 0 outside the park. Beside steps it touches their inner corners."""
        depth = (across - self.front) * self.side
        to_edge = np.minimum(along - self.along[0], self.along[1] - along)
        fall = np.clip(np.minimum(to_edge, self.deep - depth) / _END_SLOPE, 0, 1)
        return RISER * np.clip((depth - self.bank) / TREAD, 0, self.risers) * fall

    def rise(self, along: Array, across: Array) -> Array:
        """Of lawn and steps."""
        lawn = self.lawn_rise(along, across)
        on_path = np.abs(along[..., None] - self.entrances).min(axis=-1) < PATH_WIDTH / 2
        on_bank = (across - self.front) * self.side < self.bank + TREAD * self.risers
        return np.where(on_path & on_bank, RISER * np.ceil(lawn / RISER), lawn)


def sample_parks(rng: np.random.Generator, roads: Roads, side: int) -> tuple[Park, ...]:
    """One in each block on that side."""
    return tuple(_park(rng, block, roads.pavements[side]) for block in roads.blocks[side])


def _park(rng: np.random.Generator, block: Block, pavement: Pavement) -> Park:
    margin = abs(pavement.back - pavement.kerb)
    along = span_of(block.along[0] + margin, block.along[1] - margin)
    entrances = np.arange(along[0] + rng.uniform(14, 40), along[1] - 14, rng.uniform(42, 60))
    return Park(
        pavement.side,
        along,
        pavement.back,
        block.across[1] - block.across[0] - 2 * margin,
        bank=rng.uniform(2.5, 6),
        risers=int(rng.integers(4, 8)),
        entrances=tuple(entrances.tolist()),
        walk=rng.uniform(15, 20),
    )
