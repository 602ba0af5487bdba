"""Values that change over a shot."""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Track(Generic[T]):
    """Keys at rising times, in seconds.

    Each key holds until the next, unless there is a `mix(a, b, share)`. Then the value glides from
    key to key, and carries on past the first and the last, where an open shutter still sees it.
    """

    times: tuple[float, ...]
    values: tuple[T, ...]
    mix: Callable[[T, T, float], T] | None = None

    @staticmethod
    def constant(value: T) -> "Track[T]":
        return Track((0.0,), (value,))

    @property
    def is_constant(self) -> bool:
        return len(self.values) == 1

    @property
    def glides(self) -> bool:
        return self.mix is not None and not self.is_constant

    def at(self, time: float) -> T:
        key = max(bisect_right(self.times, time) - 1, 0)
        if self.mix is None or self.is_constant or time == self.times[key]:
            return self.values[key]
        key = min(key, len(self.times) - 2)
        share = (time - self.times[key]) / (self.times[key + 1] - self.times[key])
        return self.mix(self.values[key], self.values[key + 1], share)

    def map(self, change: Callable[[T], T]) -> "Track[T]":
        return Track(self.times, tuple(map(change, self.values)), self.mix)


def keyed(
    times: Iterable[float], values: Iterable[T], mix: Callable[[T, T, float], T] | None = None
) -> Track[T]:
    return Track(tuple(map(float, times)), tuple(values), mix)
