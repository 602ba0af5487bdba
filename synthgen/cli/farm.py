"""Commands that render, and that look after a run."""

from pathlib import Path

import click

from synthgen.cli.options import takes_config


@click.command()
@takes_config
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The dataset's folder.  [default: out/NAME]",
)
@click.option(
    "--workers",
    type=click.IntRange(1, 1024),
    help="Blender processes.  [default: one for each core]",
)
def render(name: str, overrides: tuple[str, ...], out: Path | None, workers: int | None) -> None:
    """Render a labelled dataset, or continue one."""
    from synthgen.config.load import load_config

    config = load_config(name, overrides)
    out = out or Path("out") / Path(name).stem

    from synthgen.farm import run

    dataset = run.render(config, out, workers)
    click.echo(f"Dataset: {out} ({len(dataset.finished())} shots of {config.frames} frames)")
    for export in config.export:
        click.echo(f"{export.upper()}: {out / export}")


COMMANDS = [render]
