"""One camera's picture of one frame, with its labels. An array is read when it is first used."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from synthgen.dataset.objects import Object, Record
from synthgen.dataset.rig import Scan, ViewCamera, ViewRig, stored_transform
from synthgen.errors import SynthgenError
from synthgen.geometry.vectors import Array

if TYPE_CHECKING:
    from synthgen.dataset.shot import Shot

_FLOW_ZERO = 32768


@dataclass(frozen=True, eq=False, repr=False)
class View:
    shot: "Shot"
    record: Record  # its line of views.jsonl

    def __repr__(self) -> str:
        return f"View({self.name})"

    @property
    def name(self) -> str:
        """Unique in a dataset: shot, frame and camera, as in 000012_00003_front_left."""
        return view_name(self.shot.index, self.frame, self.record["camera"]["name"])

    @property
    def frame(self) -> int:
        return self.record["frame"]

    @property
    def time(self) -> float:
        return self.record["time"]

    @property
    def width(self) -> int:
        return self.record["width"]

    @property
    def height(self) -> int:
        return self.record["height"]

    @property
    def attributes(self) -> Record:
        """The shot's and this frame's."""
        return self.shot.attributes | self.record["attributes"]

    @cached_property
    def camera(self) -> ViewCamera:
        return ViewCamera(self.record["camera"], (self.width, self.height))

    @property
    def rig(self) -> ViewRig | None:
        return ViewRig(rig) if (rig := self.record["rig"]) else None

    @property
    def partner(self) -> "View | None":
        """The other eye of a stereo pair."""
        stereo = self.camera.stereo
        return self.shot.view(self.frame, stereo.partner) if stereo else None

    @cached_property
    def objects(self) -> tuple[Object, ...]:
        lasting = self.shot.instances
        return tuple(Object(item, lasting[item["id"]]) for item in self.record["objects"])

    @property
    def people(self) -> tuple[Object, ...]:
        """Riders among them."""
        return tuple(item for item in self.objects if item.is_person)

    @property
    def segments(self) -> list[Record]:
        """`id`, `category_id`, `area` and `bbox` of all that is in the panoptic map."""
        return self.record["segments"]

    def path(self, kind: str) -> Path:
        """Of `image`, `depth`, `panoptic`, `body_parts`, or another of the record's `files`."""
        return self.shot.folder / self.record["files"][kind]

    @cached_property
    def image(self) -> Array:
        """(H, W, 3) uint8 RGB."""
        return self._decoded("image", cv2.IMREAD_COLOR_RGB)

    @cached_property
    def depth(self) -> Array:
        """(H, W) float32 metres, of the kind that `depth_kind` names; 0 where nothing is hit."""
        return self._scaled("depth")

    @cached_property
    def tof_depth(self) -> Array | None:
        """As a time-of-flight camera measures `depth`; 0 where it gets no return."""
        return self._scaled("tof_depth") if "tof_depth" in self.record["files"] else None

    @property
    def depth_kind(self) -> str:
        """`z`, or `range` for a very wide fisheye."""
        return self.record["depth_kind"]

    @cached_property
    def ids(self) -> Array:
        """(H, W) int32 panoptic ids; 0 is the backdrop."""
        rgb = self._decoded("panoptic", cv2.IMREAD_COLOR_RGB)
        # Each pixel's three bytes, with the next one masked off, are its id.
        padded = np.append(rgb, np.uint8(0))
        return np.ndarray(rgb.shape[:2], "<i4", padded, strides=rgb.strides[:2]) & 0xFFFFFF

    @cached_property
    def classes(self) -> Array:
        """(H, W) uint8 category ids; 0 is the backdrop."""
        return self.painted({s["id"]: s["category_id"] for s in self.segments}, np.uint8)

    def painted(self, values: dict[int, int], dtype: type, other: int = 0) -> Array:
        """(H, W) with each panoptic id replaced by its value, or by `other` if it has none."""
        table: Array = np.full(max(values, default=0) + 2, other, dtype)
        table[list(values)] = list(values.values())
        return table.take(self.ids, mode="clip")

    @cached_property
    def body_parts(self) -> Array:
        """(H, W) uint8; 0 where there is no person."""
        return self._decoded("body_parts")

    @cached_property
    def disparity(self) -> Array | None:
        """(H, W) float32 pixels, positive in both eyes; 0 where nothing is hit."""
        return self._scaled("disparity") if "disparity" in self.record["files"] else None

    @cached_property
    def flow(self) -> Array | None:
        """(H, W, 2) float32 pixels, right and down, to the next frame; NaN where not valid."""
        if "flow" not in self.record["files"]:
            return None
        bgr = self._decoded("flow")
        flow = (bgr[..., [2, 1]].astype(np.float32) - _FLOW_ZERO) * self.record["flow_scale"]
        return np.where(bgr[..., :1] > 0, flow, np.float32(np.nan))

    @cached_property
    def lidar(self) -> Scan | None:
        if not (stored := self.record["lidar"]):
            return None
        file = self.shot.folder / stored["file"]
        try:
            return Scan(np.load(file), stored_transform(stored["lidar_from_world"]))
        except (OSError, ValueError, EOFError):
            raise damaged(file) from None

    def points(self, mask: Array | None = None) -> Array:
        """(N, 3) in the camera's frame, row by row, of the pixels with a depth (in `mask`)."""
        rows, columns = np.nonzero(self.depth if mask is None else mask & (self.depth > 0))
        return self.camera.unproject(np.column_stack([columns, rows]), self.depth[rows, columns])

    def _scaled(self, kind: str) -> Array:
        return self._decoded(kind) * np.float32(self.record[f"{kind}_scale"])

    def _decoded(self, kind: str, flags: int = cv2.IMREAD_UNCHANGED) -> Array:
        file = self.path(kind)
        try:
            pixels = cv2.imdecode(np.fromfile(file, np.uint8), flags)
        except (FileNotFoundError, cv2.error):
            pixels = None
        if pixels is None:
            raise damaged(file)
        return pixels


def view_name(shot_index: int, frame: int, camera: str) -> str:
    return f"{shot_index:06}_{frame:05}_{camera}"


def damaged(file: Path) -> SynthgenError:
    return SynthgenError(f"{file} is missing or damaged. `synthgen check` finds all such files.")
