"""An evaluation as one page, with its pictures inside it."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from markupsafe import Markup

from synthgen.evaluate.run import Run
from synthgen.evaluate.scores import Evaluation, Score
from synthgen.evaluate.tables import cell, summary, tables
from synthgen.review.charts import bar_chart, line_chart
from synthgen.review.page import picture_uri, write_page

_TEMPLATE = Path(__file__).parent / "templates" / "evaluation.html"


def write_evaluation(run: Run, file: Path) -> None:
    evaluation = run.evaluation
    scores = evaluation.main.whole.metrics
    galleries = {
        title: [
            (picture_uri(e.draw(run.truth.open(e.view))), e.caption, run.truth.name(e.view))
            for e in examples
        ]
        for title, examples in run.task.examples().items()
        if examples
    }
    write_page(
        file,
        _TEMPLATE,
        evaluation=evaluation,
        summary=summary(evaluation),
        tiles=[(name, m, *cell(scores.get(name), m)) for name, m in evaluation.metrics.items()],
        charts=list(_charts(run)),
        tables=tables(evaluation),
        galleries=galleries,
    )


def _charts(run: Run) -> Iterator[tuple[str, Markup]]:
    evaluation, name = run.evaluation, run.evaluation.headline
    main = evaluation.main
    if worst := evaluation.worst_slices():
        scores = {part.name: part.metrics[name] for part in [*worst, main.whole]}
        yield _bars(f"The worst slices, by {name}", scores)
    if len(evaluation.results) > 1:
        yield _bars(f"{name} of each set", _of_each_set(evaluation))
    for title, values in main.breakdowns.items():
        yield title, bar_chart(values, title)
    for c in run.task.curves(run.parts):
        lines = {label: line for label, line in c.lines.items() if np.isfinite(line[1]).any()}
        if lines:
            yield c.title, line_chart(lines, c.x_label, c.y_label, c.log_x, c.y_range)


def _of_each_set(evaluation: Evaluation) -> dict[str, Score]:
    scores = {r.name: r.whole.metrics.get(evaluation.headline) for r in evaluation.results}
    return {name: score for name, score in scores.items() if score}


def _bars(title: str, scores: dict[str, Score]) -> tuple[str, Markup]:
    intervals = [None if s.low is None else np.array([s.low, s.high]) for s in scores.values()]
    return title, bar_chart({name: s.value for name, s in scores.items()}, title, intervals)
