"""The export formats and their options."""

from typing import Literal

from pydantic import Field

from synthgen.config.values import Options

ExportFormat = Literal[
    "coco", "yolo", "yolo-segment", "yolo-pose", "mot", "cityscapes", "kitti", "sanpo", "nrec",
    "colmap", "pose-transfer", "ply", "webdataset",
]  # fmt: skip


class ExportOptions(Options):
    """The options of `synthgen export`, whose help describes them."""

    camera: tuple[str, ...] = ()
    min_size: int = Field(0, ge=0, le=8192)
    min_visibility: float = Field(0, ge=0, le=1)
    feet: bool = False
    pairs: int = Field(8, ge=1, le=10_000)
    voxel: float = Field(0.05, ge=0.002, le=10)
    shard_size: int = Field(1000, ge=1, le=100_000)
