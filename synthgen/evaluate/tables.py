"""An evaluation as tables of text, which the terminal and the page both show."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from synthgen.evaluate.scores import Evaluation, Result, Score, SliceScores
from synthgen.evaluate.task import Metric

Cell = tuple[str, str]  # a figure, and its interval or ""


@dataclass(frozen=True)
class Table:
    title: str
    head: list[str]
    rows: list[tuple[str, str, list[Cell]]]  # a group, a name within it, and the cells


def tables(evaluation: Evaluation) -> list[Table]:
    main = evaluation.main
    made = [_by_slice(evaluation, main)] if len(main.parts) > 1 else []
    if len(evaluation.results) > 1:
        made.append(_by_set(evaluation))
    if main.whole.change and len(main.parts) > 1:
        made.append(_changes(evaluation, main))
    return made


def figure(value: float, metric: Metric, sign: str = "") -> str:
    digits = 0 if metric.unit == "count" else 1 if abs(value) >= 10 else 3
    return f"{value:{sign}.{digits}f}"


def cell(score: Score | None, metric: Metric, sign: str = "") -> Cell:
    if not score:
        return "-", ""
    ends = [figure(end, metric, sign) for end in (score.low, score.high) if end is not None]
    return figure(score.value, metric, sign), " to ".join(ends)


def _cells(scores: Mapping[str, Score], of: Evaluation, sign: str = "") -> list[Cell]:
    return [cell(scores.get(name), of.metrics[name], sign) for name in of.columns]


def _counts(part: SliceScores) -> dict[str, Cell]:
    counts = {"shots": part.shots, "views": part.views, "objects": part.objects}
    return {name: (f"{count:,}", "") for name, count in counts.items() if count is not None}


def _by_slice(evaluation: Evaluation, result: Result) -> Table:
    rows = [
        (part.attribute, part.value, [*_cells(part.metrics, evaluation), *_counts(part).values()])
        for part in result.parts
    ]
    return Table("By slice", [*evaluation.columns, *_counts(result.whole)], rows)


def _by_set(evaluation: Evaluation) -> Table:
    name, rows = evaluation.headline, []
    for result in evaluation.results:
        change = cell(result.whole.change.get(name), evaluation.metrics[name], "+")
        rows.append(("", result.name, [change, *_cells(result.whole.metrics, evaluation)]))
    return Table("Compared", [f"change in {name}", *evaluation.columns], rows)


def _changes(evaluation: Evaluation, result: Result) -> Table:
    rows = [(p.attribute, p.value, _cells(p.change, evaluation, "+")) for p in result.parts]
    return Table("Change by slice", evaluation.columns, rows)


def summary(evaluation: Evaluation) -> str:
    counts = ", ".join(f"{n} {name}" for name, (n, _) in _counts(evaluation.main.whole).items())
    return f"{evaluation.dataset} ({', '.join(evaluation.splits)}): {counts}"


def as_text(evaluation: Evaluation) -> str:
    """Tables have room for the interval of their first column only."""
    main = evaluation.main
    overall = [("", "", "95% interval", "")]
    for name, metric in evaluation.metrics.items():
        unit = f" ({metric.unit})" if metric.unit else ""
        overall.append((name, *cell(main.whole.metrics.get(name), metric), metric.meaning + unit))
    blocks = [f"{main.name} on {summary(evaluation)}", _aligned(overall, left=(0, 3))]
    for title, values in main.breakdowns.items():
        blocks.append(_aligned([(title, ""), *((k, f"{v:.3f}") for k, v in values.items())], (0,)))
    for table in tables(evaluation):
        lines = [[table.title, table.head[0], "95% interval", *table.head[1:]]]
        for group, name, (lead, *rest) in table.rows:
            label = f"{group}={name}" if group else name
            lines.append([label, *lead, *(value for value, _ in rest)])
        blocks.append(_aligned(lines, left=(0,)))
    return "\n\n".join(blocks)


def _aligned(rows: Sequence[Sequence[str]], left: Sequence[int]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows)]
    return "\n".join(
        "  ".join(
            text.ljust(width) if place in left else text.rjust(width)
            for place, (text, width) in enumerate(zip(row, widths))
        ).rstrip()
        for row in rows
    )
