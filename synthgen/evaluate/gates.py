"""Limits that scores must meet, such as AP50=0.6 or ADR[occlusion=partial]=0.4."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from synthgen.errors import SynthgenError, suggest
from synthgen.evaluate.scores import Evaluation
from synthgen.evaluate.task import Metric

_SYNTAX = re.compile(r"(?:([\w-]+)(?:\[([\w.]+)(?:=([^\]]+))?\])?=)?([^=\[\]]+)")


@dataclass(frozen=True)
class Gate:
    metric: str  # "" for the headline
    attribute: str  # "" for the whole
    value: str  # "" for every slice by the attribute
    limit: float
    is_upper: bool

    @classmethod
    def parsed(cls, text: str, is_upper: bool, metrics: Mapping[str, Metric]) -> "Gate":
        match = _SYNTAX.fullmatch(text.strip())
        name, attribute, value, limit = match.groups("") if match else [""] * 4
        try:
            number = float(limit)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise SynthgenError(f"{text!r} is not like 0.5, AP50=0.5 or 'AP50[light=night]=0.5'.")
        name = {known.lower(): known for known in metrics}.get(name.lower(), name)
        if name and name not in metrics:
            raise SynthgenError(f"{name!r} is not a metric of this task. {suggest(name, metrics)}")
        gate = cls(name, attribute, value, number, is_upper)
        if name:
            gate._check(name, metrics)
        return gate

    def _check(self, name: str, metrics: Mapping[str, Metric]) -> None:
        if metrics[name].is_error != self.is_upper:
            better, option = ("lower", "over") if metrics[name].is_error else ("higher", "under")
            raise SynthgenError(f"A {better} {name} is better, so its limit is --fail-{option}.")
        if self.limit > 1 and not metrics[name].unit:
            raise SynthgenError(f"{name} is at most 1: write {self.limit / 100:g}.")

    def failures(self, evaluation: Evaluation) -> Iterator[str]:
        """Of the main set and those after it. A score that is lacking fails."""
        name = self.metric or evaluation.headline
        if not self.metric:
            self._check(name, evaluation.metrics)
        for result in evaluation.results[evaluation.results.index(evaluation.main) :]:
            parts = [part for part in result.parts if part.attribute == self.attribute]
            values = [part.value for part in parts]
            if self.value and self.value not in values:
                raise SynthgenError(
                    f"Nothing scored has {self.attribute}={self.value}. "
                    + suggest(self.value, values)
                )
            parts = [p for p in parts if self.value in ("", p.value) and name in p.metrics]
            if not parts:
                yield f"{result.name}: {name} could not be measured."
            for part in parts:
                score = part.metrics[name].value
                if score > self.limit if self.is_upper else score < self.limit:
                    verdict = f"{'over' if self.is_upper else 'under'} {self.limit:g}"
                    yield f"{result.name}, {part.name}: {name} is {score:.4g}, {verdict}."
