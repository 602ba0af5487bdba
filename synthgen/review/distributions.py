"""The report's charts and heatmaps."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from markupsafe import Markup

from synthgen.geometry.vectors import Array
from synthgen.people.anatomy import COCO_KEYPOINTS
from synthgen.review.census import Census, Columns
from synthgen.review.charts import bar_chart, histogram
from synthgen.review.gallery import as_text
from synthgen.review.page import picture_uri

_MOST_BARS, _BINS = 11, 20
_HEAT_CELLS, _HEAT_BLUR = 128, 2
_HEATED = ("nose", "shoulder", "elbow", "wrist", "knee", "ankle")


@dataclass(frozen=True)
class _Plot:
    """A histogram if it has a unit, and otherwise a bar for each value."""

    source: str  # the census's columns
    key: str
    title: str
    unit: str = ""
    span: tuple[float, float] | None = None


_SECTIONS = {
    "Size": (
        _Plot("sightings", "box_height", "Height of a person's box", "pixels"),
        _Plot("sightings", "distance", "Distance", "metres"),
        _Plot("views", "people", "People in a view", "people"),
    ),
    "Occlusion": (
        _Plot("sightings", "visible_fraction", "Visible fraction", "share", (0, 1)),
        _Plot("sightings", "truncation", "Truncation", "share outside the picture", (0, 1)),
    ),
    "Pose": (
        _Plot("sightings", "action", "Action"),
        _Plot("sightings", "activity", "Activity"),
        _Plot("sightings", "facing", "Facing", "degrees away from the camera", (0, 180)),
        _Plot("sightings", "head_yaw_deg", "Head yaw", "degrees"),
    ),
    "Light and place": (
        _Plot("shots", "light", "Light"),
        _Plot("shots", "sun_elevation_deg", "Sun elevation", "degrees", (-90, 90)),
        _Plot("shots", "overcast", "Cloud", "overcast", (0, 1)),
        *(
            _Plot("shots", key, key.replace("_", " ").capitalize())
            for key in ("weather", "season", "district", "crop", "scenario", "car_type")
        ),
    ),
    "Demographics": (
        _Plot("people", "age", "Age", "years"),
        _Plot("people", "height", "Height", "metres"),
        _Plot("people", "mass_kg", "Mass", "kilograms"),
        _Plot("people", "sex", "Sex"),
        _Plot("people", "ancestry", "Largest share of ancestry"),
        _Plot("people", "skin_tone", "Skin tone"),
    ),
    "Contents": (_Plot("shots", "split", "Split"), _Plot("views", "resolution", "Resolution")),
}


def charts(census: Census) -> dict[str, dict[str, Markup]]:
    """By section and title. What a dataset does not record is left out."""
    factors = [_Plot("shots", key, key) for key in census.shots if "." in key]
    sections = {
        name: {
            plot.title: _chart(plot, columns[plot.key])
            for plot in plots
            if (columns := _columns(census, plot)).get(plot.key)
        }
        for name, plots in (_SECTIONS | {"Test matrix": factors}).items()
    }
    if len(census.keypoints):
        title = "Keypoints that are visible, %"
        sections["Occlusion"][title] = bar_chart(census.keypoint_visibility, title)
    if census.classes:
        sections["Contents"]["Objects seen"] = _bars(census.classes, "Objects seen")
    return {name: drawn for name, drawn in sections.items() if drawn}


def _columns(census: Census, plot: _Plot) -> Columns:
    return getattr(census, plot.source)


def _chart(plot: _Plot, values: list[Any]) -> Markup:
    # A user's own world may give one of these names to text.
    if not plot.unit or any(isinstance(value, str) for value in values):
        return _bars(Counter(map(as_text, values)), plot.title)
    numbers, bins = np.array(values, float), _BINS
    span = plot.span
    if all(isinstance(value, int) for value in values):
        low, count = numbers.min() - 0.5, np.ptp(numbers) + 1
        width = np.ceil(count / _BINS)
        bins = int(np.ceil(count / width))
        span = low, low + bins * width
    return histogram(*np.histogram(numbers, bins, span), plot.unit, plot.source)


def _bars(counts: Counter[str], title: str) -> Markup:
    rows = counts.most_common()
    if len(rows) > _MOST_BARS:
        kept = _MOST_BARS - 1
        rows[kept:] = [(f"{len(rows) - kept} others", sum(count for _, count in rows[kept:]))]
    elif all(name.isdecimal() for name in counts):
        rows.sort(key=lambda row: int(row[0]))
    return bar_chart(dict(rows), title)


def heatmaps(census: Census) -> Mapping[str, Mapping[str, str]]:
    """Where keypoints fall, as pictures, by what they are measured against and by joint."""
    if not len(keypoints := census.keypoints):
        return {}
    joints = {name: [full.endswith(name) for full in COCO_KEYPOINTS] for name in _HEATED}
    shape = float(np.median(census.views["shape"]))
    return {
        "In the picture": {n: _heat(keypoints[:, of, :2], shape) for n, of in joints.items()},
        "About the person's box": {n: _heat(keypoints[:, of, 2:4], 1) for n, of in joints.items()},
    }


def _heat(shares: Array, shape: float) -> str:
    x, y = shares[np.isfinite(shares[..., 0])].T
    cells = max(round(_HEAT_CELLS * shape), 1), _HEAT_CELLS
    density = cv2.GaussianBlur(np.histogram2d(y, x, cells, [(0, 1), (0, 1)])[0], (0, 0), _HEAT_BLUR)
    levels = (255 * np.sqrt(density / (density.max() or 1))).astype(np.uint8)
    return picture_uri(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO)[..., ::-1])
