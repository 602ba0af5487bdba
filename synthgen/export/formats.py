"""The export formats, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from synthgen.config.exports import ExportOptions
from synthgen.dataset.layout import StoredDataset
from synthgen.dataset.reader import Dataset
from synthgen.errors import SynthgenError, suggest
from synthgen.export import (
    cityscapes,
    coco,
    colmap,
    kitti,
    mot,
    nrec,
    ply,
    pose_transfer,
    sanpo,
    webdataset,
    yolo,
)
from synthgen.export.folder import Folder, claimed
from synthgen.export.refusals import check_dataset
from synthgen.export.source import Source

_FILTERS = ("min_size", "min_visibility")


@dataclass(frozen=True)
class Exporter:
    name: str
    write: Callable[[Source, Folder], None]
    takes: tuple[str, ...] = _FILTERS  # its options, besides `camera`
    ignores_wearer: bool = False  # whoever wears the camera is no pedestrian in front of it

    def __call__(
        self, dataset: StoredDataset, out: Path, options: ExportOptions | None = None
    ) -> None:
        """Replaces an earlier export in `out`. A refusal comes before anything is touched."""
        source = Source(Dataset(dataset.root), options or ExportOptions(), self.ignores_wearer)
        self._check_options(source)
        check_dataset(self.name, source)
        with claimed(out, f"{self.name} {source.dataset.header['fingerprint']}") as folder:
            self.write(source, folder)

    def _check_options(self, source: Source) -> None:
        for option in sorted(source.options.model_fields_set - {"camera", *self.takes}):
            takers = ", ".join(name for name, e in EXPORTERS.items() if option in e.takes)
            raise SynthgenError(f"--{option.replace('_', '-')} is for {takers}, not {self.name}.")
        if chosen := source.options.camera:
            cameras = sorted({name for shot in source.dataset.shots() for name in shot.cameras})
            for name in (name for name in chosen if name not in cameras):
                raise SynthgenError(f"{name!r} is not a camera here. {suggest(name, cameras)}")


EXPORTERS = {
    exporter.name: exporter
    for exporter in (
        Exporter("coco", coco.write, (*_FILTERS, "feet"), ignores_wearer=True),
        Exporter("yolo", yolo.write_boxes),
        Exporter("yolo-segment", yolo.write_segments),
        Exporter("yolo-pose", yolo.write_poses, (*_FILTERS, "feet")),
        Exporter("mot", mot.write, ignores_wearer=True),
        Exporter("cityscapes", cityscapes.write, ignores_wearer=True),
        Exporter("kitti", kitti.write, ignores_wearer=True),
        Exporter("sanpo", sanpo.write, ignores_wearer=True),
        Exporter("nrec", nrec.write, ignores_wearer=True),
        Exporter("colmap", colmap.write, ()),
        Exporter("pose-transfer", pose_transfer.write, (*_FILTERS, "pairs")),
        Exporter("ply", ply.write, ("voxel",)),
        Exporter("webdataset", webdataset.write, (*_FILTERS, "shard_size")),
    )
}
