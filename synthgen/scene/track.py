"""Values that change over a shot."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Track(Generic[T]):
    """Keys at rising times, in seconds. Each holds until the next."""

    times: tuple[float, ...]
    values: tuple[T, ...]

    @staticmethod
    def constant(value: T) -> "Track[T]":
        return Track((0.0,), (value,))

    @property
    def is_constant(self) -> bool:
        return len(self.values) == 1

    def at(self, time: float) -> T:
        return self.values[max(bisect_right(self.times, time) - 1, 0)]
