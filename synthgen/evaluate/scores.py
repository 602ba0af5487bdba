"""The results of an evaluation, as plain data."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from synthgen.evaluate.task import Metric
from synthgen.geometry.vectors import Array

_INTERVAL = (0.025, 0.975)
_WORST_SLICES = 8


@dataclass(frozen=True)
class Score:
    """With its 95% interval, which needs two shots or more."""

    value: float
    low: float | None = None
    high: float | None = None

    @classmethod
    def of(cls, samples: Array, shots: int) -> "Score":
        """From the data's own value, followed by those of the resamples."""
        resampled = samples[1:][~np.isnan(samples[1:])]
        if shots < 2 or not len(resampled):
            return cls(float(samples[0]))
        return cls(float(samples[0]), *np.quantile(resampled, _INTERVAL).tolist())


@dataclass(frozen=True)
class SliceScores:
    attribute: str  # "" for the whole
    value: str
    shots: int
    views: int
    objects: int | None
    metrics: Mapping[str, Score]  # Those with nothing to measure are left out.
    change: Mapping[str, Score]  # from the first set of predictions, over the same resamples

    @property
    def name(self) -> str:
        return f"{self.attribute}={self.value}" if self.attribute else self.value


@dataclass(frozen=True)
class Result:
    """Of one set of predictions."""

    name: str
    parts: list[SliceScores]  # The first is the whole.
    breakdowns: Mapping[str, Mapping[str, float]]

    @property
    def whole(self) -> SliceScores:
        return self.parts[0]


@dataclass(frozen=True)
class Evaluation:
    task: str
    dataset: str
    splits: list[str]
    metrics: Mapping[str, Metric]
    results: list[Result]  # Any after the first are compared with it.
    notes: list[str]
    main: Result  # the one that is shown in full

    @property
    def headline(self) -> str:
        return next(iter(self.metrics))

    @property
    def columns(self) -> list[str]:
        """The metrics that slices have."""
        parts = self.main.parts
        return [name for name in self.metrics if any(name in p.metrics for p in parts[1:] or parts)]

    def worst_slices(self) -> list[SliceScores]:
        """Those that are surest to be bad: by the better end of the headline's interval."""
        name, (whole, *parts) = self.headline, self.main.parts
        sign = -1 if self.metrics[name].is_error else 1
        ranked = [
            (max(sign * score.low, sign * score.high), place)
            for place, part in enumerate(parts)
            if (score := part.metrics.get(name))
            and score.low is not None
            and score.high is not None
            if name in whole.metrics and sign * score.value < sign * whole.metrics[name].value
        ]
        return [parts[place] for _, place in sorted(ranked)[:_WORST_SLICES]]

    def as_json(self) -> dict[str, Any]:
        others = [_result_json(result) for result in self.results if result is not self.main]
        about = {"task": self.task, "dataset": self.dataset, "splits": self.splits}
        return about | _result_json(self.main) | {"compared": others, "notes": self.notes}


def _result_json(result: Result) -> dict[str, Any]:
    whole, *parts = map(_part_json, result.parts)
    del whole["attribute"], whole["value"]
    return {"name": result.name, **whole, "breakdowns": result.breakdowns, "slices": parts}


def _part_json(part: SliceScores) -> dict[str, Any]:
    return {key: value for key, value in asdict(part).items() if key != "change" or value}
