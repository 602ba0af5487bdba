"""Which split, people and factors each shot gets. None depends on how many shots there are."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any

from synthgen.config.schema import Config
from synthgen.seeds import Seed


@dataclass(frozen=True)
class ShotPlan:
    index: int
    split: str
    seed: Seed
    turn: int  # how many earlier shots its split has
    places: range  # its split's run of the pool
    pool: int
    factors: Mapping[str, Any]  # its value for each key of the matrix

    def identity(self, number: int) -> int:
        """The pool's index of this shot's person of that number. All are of its split."""
        skip = int(self.seed.stream("company").integers(len(self.places)))
        others = max(len(self.places) - 1, 1)
        ahead = 1 + (skip + number) % others if number else 0
        return _scattered(self.places[(self.turn + ahead) % len(self.places)], self.pool)


def plan_shot(config: Config, index: int) -> ShotPlan:
    shares = _shares(config.splits)
    split, turn = _deal(shares, index)
    pool = config.people.identities
    seed = Seed(config.seed).child("shot", index)
    factors = _factors(config, split, turn)
    return ShotPlan(index, split, seed, turn, _people(shares, pool)[split], pool, factors)


def _factors(config: Config, split: str, turn: int) -> dict[str, Any]:
    """Each round has every combination once, and every factor changes from shot to shot in it.

    Rounds start at random, so that no value keeps in step with the people, who also take turns.
    """
    lap, cell = divmod(turn, math.prod(map(len, config.matrix.values())))
    rng, factors, skew = Seed(config.seed).stream("matrix", split, lap), {}, 0
    for key, levels in sorted(config.matrix.items(), key=lambda factor: -len(factor[1])):
        cell, digit = divmod(cell, len(levels))
        skew += digit
        factors[key] = levels[rng.permutation(len(levels))[skew % len(levels)]]
    return factors


def _scattered(place: int, pool: int) -> int:
    """A shuffle that spreads any run evenly over the pool, whose start holds the user's models."""
    stride = next(n for n in count(round(0.618 * pool)) if math.gcd(n, pool) == 1)
    return place * stride % pool


def _shares(weights: Mapping[str, float]) -> dict[str, Fraction]:
    """Largest first. Decimal fractions keep 0.9 and 0.1 at exactly nine to one."""
    names = sorted(weights, key=lambda name: (-weights[name], name != "train", name))
    return {name: Fraction(str(weights[name])) for name in names}


def _deal(shares: dict[str, Fraction], index: int) -> tuple[str, int]:
    """The split of the shot with this index, and how many earlier shots that split has."""
    remaining = sum(shares.values())
    for name, share in shares.items():
        before, after = (
            math.floor(n * share / remaining + Fraction(1, 2)) for n in (index, index + 1)
        )
        if index == 0 or (after > before and before > 0):
            return name, before
        index -= max(before, 1)
        remaining -= share
    raise AssertionError("the last split takes every shot that reaches it")


def _people(shares: dict[str, Fraction], pool: int) -> dict[str, range]:
    """Each split's run of the pool: its share, and at least one."""
    runs, end, remaining = {}, pool, sum(shares.values())
    for position, name in reversed(list(enumerate(shares))):
        size = min(max(round(end * shares[name] / remaining), 1), end - position)
        runs[name] = range(end - size, end)
        end, remaining = end - size, remaining - shares[name]
    return runs
