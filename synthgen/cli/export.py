"""The export command."""

from pathlib import Path
from typing import Any

import click

from synthgen.cli.options import DATASET
from synthgen.errors import SynthgenError, suggest


@click.command()
@click.argument("format_name", metavar="FORMAT")
@click.argument("dataset", type=DATASET)
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--camera", multiple=True, metavar="NAME", help="Only this camera. May be repeated.")
@click.option(
    "--min-size",
    type=int,
    metavar="PIXELS",
    help="Ignore things whose visible box is shorter than this on its longer side.",
)
@click.option(
    "--min-visibility",
    type=float,
    metavar="SHARE",
    help="Ignore things of which less than this, 0 to 1, can be seen.",
)
@click.option("--feet", is_flag=True, help="coco, yolo-pose: add the six keypoints of the feet.")
@click.option("--pairs", type=int, help="pose-transfer: partners for each picture.  [default: 8]")
@click.option(
    "--voxel", type=float, metavar="METRES", help="ply: the spacing of points.  [default: 0.05]"
)
@click.option("--shard-size", type=int, help="webdataset: views in each tar.  [default: 1000]")
def export(format_name: str, dataset: Path, out: Path, **options: Any) -> None:
    """Write DATASET's finished shots into OUT, replacing an earlier export there.

    \b
    FORMAT is one of:
      coco, yolo, yolo-segment, yolo-pose, mot, cityscapes, kitti, sanpo,
      nrec, colmap, pose-transfer, ply, webdataset
    """
    from pydantic import ValidationError

    from synthgen.config.exports import ExportOptions
    from synthgen.dataset.layout import StoredDataset
    from synthgen.export.formats import EXPORTERS

    if format_name.lower() not in EXPORTERS:
        raise SynthgenError(f"{format_name!r} is not a format. {suggest(format_name, EXPORTERS)}")
    given = {
        key: value for key, value in options.items() if value is not None and value is not False
    }
    try:
        chosen = ExportOptions(**given)
    except ValidationError as error:
        mistake = error.errors()[0]
        option = str(mistake["loc"][0]).replace("_", "-")
        raise SynthgenError(f"--{option}: {mistake['msg']}.") from None
    stored = StoredDataset(dataset)
    EXPORTERS[format_name.lower()](stored, out, chosen)
    click.echo(f"Wrote {len(stored.finished())} shot(s) to {out}")


COMMANDS = [export]
