"""Charts as inline SVG, coloured by base.css."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup
from numpy.typing import ArrayLike

from synthgen.geometry.vectors import Array
from synthgen.review.page import number

_WIDTH = 400
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 384, 10, 200  # of the plot
_ROW = 20  # the height of a bar, or of a line of the legend
_COLOURS = 8
_LONGEST_LABEL = 22


@dataclass(frozen=True)
class _Axis:
    low: float
    high: float
    start: float
    end: float
    is_log: bool = False

    @classmethod
    def around(cls, values: ArrayLike, start: float, end: float, is_log: bool = False) -> "_Axis":
        finite = np.asarray(values, float)[np.isfinite(values)]
        low, high = (finite.min(), finite.max()) if finite.size else (1.0, 1.0)
        return cls(low, high if high > low else low + max(abs(low), 1), start, end, is_log)

    def at(self, values: ArrayLike) -> Array:
        scale = np.log if self.is_log else np.asarray
        inside = scale(np.clip(values, self.low, self.high))
        return np.interp(inside, scale([self.low, self.high]), [self.start, self.end])

    def ticks(self) -> Array:
        if self.is_log:
            first, last = np.log10([self.low, self.high]).round(9)
            return 10.0 ** np.arange(math.ceil(first), math.floor(last) + 1)
        rough = (self.high - self.low) / 6
        decade = 10.0 ** math.floor(math.log10(rough))
        step = next(n * decade for n in (1, 2, 5, 10) if n * decade >= rough)
        return np.arange(math.ceil(self.low / step), self.high / step + 1e-9) * step


def line_chart(
    lines: Mapping[str, tuple[ArrayLike, ArrayLike]],
    x_label: str,
    y_label: str,
    log_x: bool = False,
    y_range: tuple[float, float] | None = None,
) -> Markup:
    """Each line is its x and y values. Several lines get a legend."""
    points = {name: np.column_stack(line).astype(float) for name, line in lines.items()}
    every = np.concatenate([np.empty((0, 2)), *points.values()])
    x = _Axis.around(every[:, 0], _LEFT, _RIGHT, log_x)
    y = _Axis.around(y_range or every[:, 1], _BOTTOM, _TOP)
    marks = list(_frame(x, y, x_label, y_label))
    legend = list(points) if len(points) > 1 else []
    for place, line in enumerate(points.values()):
        line = line[np.isfinite(line).all(axis=1)]
        path = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(x.at(line[:, 0]), y.at(line[:, 1])))
        marks.append(_tag("polyline", f"line c{place % _COLOURS}", points=path))
    for place, name in enumerate(legend):
        left, top = _LEFT + place % 2 * 175, _BOTTOM + 46 + place // 2 * _ROW
        marks.append(_tag("rect", f"c{place % _COLOURS}", x=left, y=top, width=14, height=4))
        marks.append(_text(_shortened(name), left + 20, top + 6, "start"))
    height = _BOTTOM + 40 + math.ceil(len(legend) / 2) * _ROW
    return _svg(marks, height, f"{y_label} against {x_label}")


def histogram(counts: ArrayLike, edges: ArrayLike, x_label: str, y_label: str = "") -> Markup:
    """Takes what np.histogram gives."""
    x = _Axis.around(edges, _LEFT, _RIGHT)
    y = _Axis.around(np.append(counts, 0), _BOTTOM, _TOP)
    marks, sides = list(_frame(x, y, x_label, y_label)), x.at(edges)
    for left, right, top in zip(sides, sides[1:], y.at(counts)):
        width = max(right - left - 1, 0.5)
        marks.append(_tag("rect", "c0", x=left, y=top, width=width, height=_BOTTOM - top))
    return _svg(marks, _BOTTOM + 40, f"Histogram of {x_label}")


def bar_chart(
    values: Mapping[str, float], label: str, intervals: Sequence[ArrayLike | None] = ()
) -> Markup:
    """A row for each value, which is not negative, with a whisker for its (low, high) if given."""
    ends = [np.ravel(interval) for interval in intervals if interval is not None]
    x = _Axis.around(np.concatenate([[0, *values.values()], *ends]), 140, _WIDTH - 52)
    marks = []
    for row, (name, value) in enumerate(values.items()):
        middle, end = (row + 0.5) * _ROW, x.at(np.nan_to_num(value))
        marks.append(_text(_shortened(name), x.start - 8, middle + 4, "end"))
        marks.append(_tag("rect", "c0", x=x.start, y=middle - 7, width=end - x.start, height=14))
        marks.append(_text(number(value), _WIDTH - 2, middle + 4, "end"))
    for row, interval in enumerate(intervals):
        if interval is not None:
            (low, high), middle = x.at(interval), (row + 0.5) * _ROW
            marks.append(_tag("line", "whisker", x1=low, x2=high, y1=middle, y2=middle))
    return _svg(marks, len(values) * _ROW, label)


def _frame(x: _Axis, y: _Axis, x_label: str, y_label: str) -> Iterator[Markup]:
    for tick, at in zip(x.ticks(), x.at(x.ticks())):
        yield _tag("line", "rule", x1=at, x2=at, y1=_TOP, y2=_BOTTOM)
        yield _text(f"{tick:g}", at, _BOTTOM + 15)
    for tick, at in zip(y.ticks(), y.at(y.ticks())):
        yield _tag("line", "rule", x1=_LEFT, x2=_RIGHT, y1=at, y2=at)
        yield _text(f"{tick:g}", _LEFT - 5, at + 4, "end")
    yield _text(x_label, (_LEFT + _RIGHT) / 2, _BOTTOM + 32)
    yield _tag("g", "", _text(y_label, -(_TOP + _BOTTOM) / 2, 11), transform="rotate(-90)")


def _shortened(label: str) -> str:
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def _text(words: str, x: float | Array, y: float | Array, anchor: str = "middle") -> Markup:
    return _tag("text", anchor, words, x=x, y=y)


def _tag(name: str, style: str, content: str = "", **attributes: object) -> Markup:
    written = Markup("").join(
        Markup(' {}="{}"').format(key, value if isinstance(value, str) else f"{value:.1f}")
        for key, value in attributes.items()
    )
    return Markup('<{0} class="{1}"{2}>{3}</{0}>').format(name, style, written, content)


def _svg(marks: list[Markup], height: float, title: str) -> Markup:
    content = _tag("title", "", title) + Markup("").join(marks)
    return _tag("svg", "chart", content, role="img", viewBox=f"0 0 {_WIDTH} {height}")
