"""The export command."""

from pathlib import Path

import click

from synthgen.errors import SynthgenError, suggest


@click.command()
@click.argument("format_name", metavar="FORMAT")
@click.argument("dataset", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def export(format_name: str, dataset: Path, out: Path) -> None:
    """Write DATASET's finished shots into OUT. FORMAT is coco."""
    from synthgen.dataset.layout import StoredDataset
    from synthgen.export.formats import EXPORTERS

    if format_name.lower() not in EXPORTERS:
        raise SynthgenError(f"{format_name!r} is not a format. {suggest(format_name, EXPORTERS)}")
    EXPORTERS[format_name.lower()](StoredDataset(dataset), out)
    click.echo(f"Wrote {out}")


COMMANDS = [export]
