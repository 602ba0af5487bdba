"""An outdoor or moving camera's pictures at `standard` quality.

Its first view shows how many samples the shot needs. Later views borrow what they can from the
views before them, the other eye's among them, and render the rest.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.labels.tracer import Maps, moving_ids
from synthgen.labels.viewpoint import Viewpoint
from synthgen.sensors.develop import develop

from .denoise import Effort
from .film import Film
from .history import History, Sight, pooled
from .stencil import stencilled

_PSNR_DB = 31.0
_DB_PER_DOUBLING = 1.7  # of the samples; measured, as is the next
_LOAN_WORTH = 0.45  # of a sample of the view's own
_ROUGH, _TRIAL, _FEWEST, _MOST = 1, 4, 2, 20
_PEOPLE_SAMPLES = (4, 24)  # more, from large people to small ones, who are mostly edges


@dataclass
class Reel:
    """What the cameras of a shot share."""

    history: History = field(default_factory=History)
    samples: float = 0  # that a view needs, its own and borrowed; 0 before the first


class MovingFilm(Film):
    def __init__(self, reel: Reel, *given: Any) -> None:
        super().__init__(*given)
        self._reel = reel

    def _picture(self, time: float, maps: Maps) -> Array:
        view = Viewpoint.of(self._scene, self._camera, time)
        points = np.nan_to_num(view.points(maps.depth).astype(np.float32))
        sight = Sight(view, points, np.isin(maps.ids, moving_ids(self._scene)))
        loans = self._reel.history.loans(sight)
        if self._reel.samples:
            samples = self._own_samples(sum((loan.samples for loan in loans), np.zeros(1)))
            passes = self._cycles.sample(samples, self._next_seed())
        else:
            passes, samples = self._first_view()
        self._reel.history.add(sight, passes, samples)
        passes = pooled(passes, samples, loans, self.gain)
        if (people := maps.body_parts > 0).any():
            self._refine(passes, samples, people)
        return self._denoised(passes, self._quality.effort)

    def _refine(self, passes: Array, had: int, people: Array) -> None:
        """People move, so they can borrow little. This costs about a sample of the whole view."""
        with stencilled(self._stage, self._camera, people) as fresh:
            more = int(np.clip(1 / fresh.mean(), *_PEOPLE_SAMPLES))
            passes[:, fresh] = self._topped_up(passes, had, had + more)[:, fresh]

    def _first_view(self) -> tuple[Array, int]:
        rough = self._cycles.sample(_ROUGH, self._next_seed())
        trial = self._topped_up(rough, _ROUGH, _TRIAL)
        pictures = [develop(self._denoised(p, Effort.FAST)) / 255 for p in (rough, trial)]
        # The trial is about as far from converged as it is from the rough picture.
        psnr_db = -10 * np.log10(np.square(pictures[0] - pictures[1]).mean() + 1e-9)
        needed = _TRIAL * 2 ** ((_PSNR_DB - psnr_db) / _DB_PER_DOUBLING)
        self._reel.samples = float(np.clip(needed, _FEWEST, _MOST))
        samples = max(round(self._reel.samples), _TRIAL)
        return self._topped_up(trial, _TRIAL, samples), samples

    def _own_samples(self, borrowed: Array) -> int:
        """The fewest that leave the picture's error as low as the shot's samples would."""
        power, lent = -_DB_PER_DOUBLING / (10 * np.log10(2)), _LOAN_WORTH * borrowed.ravel()[::17]
        enough = (
            n
            for n in range(_FEWEST, _MOST)
            if ((n + lent) ** power).mean() <= self._reel.samples**power
        )
        return next(enough, _MOST)
