"""Writing one shot, out of sight until it is whole."""

import shutil
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from synthgen.dataset.layout import SHOT_FILE, VIEWS_FILE, StoredShot, to_json, view_stem
from synthgen.geometry.vectors import Array
from synthgen.labels.view import ViewLabels

_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 95)
_FINEST_DEPTH = 0.001


class ShotWriter:
    def __init__(self, draft: Path, image_format: str) -> None:
        self._draft, self._image_format = draft, image_format
        draft.mkdir()

    def add_view(self, frame: int, picture: Array, labels: ViewLabels) -> None:
        stem = view_stem(labels.record["camera"]["name"], frame)
        depth, depth_scale = encode_depth(labels.maps.depth)
        images = {
            "image": (f"{stem}.{self._image_format}", picture),
            "depth": (f"{stem}.depth.png", depth),
            "panoptic": (f"{stem}.panoptic.png", encode_ids(labels.maps.ids)),
            "body_parts": (f"{stem}.body_parts.png", labels.maps.body_parts),
        }
        for name, pixels in images.values():
            _write_image(self._draft / name, pixels)
        files = {kind: name for kind, (name, _) in images.items()}
        record = {"frame": frame, "files": files, "depth_scale": depth_scale, **labels.record}
        with (self._draft / VIEWS_FILE).open("a") as lines:
            lines.write(to_json(record) + "\n")

    def commit(self, description: dict[str, Any], shot: StoredShot) -> None:
        """The first to finish a shot wins; the others' copies are the same."""
        (self._draft / SHOT_FILE).write_text(to_json(description, indent=1))
        shot.folder.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._draft.rename(shot.folder)
        except OSError:
            if not (shot.folder / SHOT_FILE).exists():
                raise
            shutil.rmtree(self._draft)


def encode_depth(depth: Array) -> tuple[Array, float]:
    """16-bit steps and their size: a millimetre, doubled until every hit fits. 0 is no hit."""
    hit = np.isfinite(depth)
    metres = np.where(hit, depth, 0)
    scale = _FINEST_DEPTH * 2 ** np.ceil(np.log2(max(metres.max() / _FINEST_DEPTH / 65535, 1)))
    return np.maximum((metres / scale).round(), hit).astype(np.uint16), float(scale)


def encode_ids(ids: Array) -> Array:
    """COCO's panoptic colours: id = R + 256 G + 65536 B."""
    return ids.astype("<u4")[..., None].view(np.uint8)[..., :3]


def _write_image(path: Path, pixels: Array) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    ordered = pixels[..., ::-1] if pixels.ndim == 3 else pixels
    path.write_bytes(
        cv2.imencode(path.suffix, ordered, _JPEG if path.suffix == ".jpg" else ())[1].tobytes()
    )
