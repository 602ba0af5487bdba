"""The `synthgen` command. Commands import what they need when they run, to keep --help quick."""

import logging
import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from synthgen.cli.assets import assets
from synthgen.config.shipped import shipped_configs
from synthgen.errors import SynthgenError, suggest


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SynthgenError as error:
            raise click.ClickException(str(error)) from error
        except OSError as error:
            raise click.ClickException(
                f"{error.filename or 'system'}: {error.strerror or error}."
            ) from error
        except KeyboardInterrupt:
            click.echo("\nStopped. Run the same command to continue.", err=True)
            ctx.exit(130)


@click.group(
    cls=_Commands, commands=[assets], context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="synthgen")
def main() -> None:
    """Labelled synthetic images of people, rendered with headless Blender."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("synthgen").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _takes_config(command: Callable[..., None]) -> Callable[..., None]:
    names = ", ".join(shipped_configs())
    config = click.option(
        "--config",
        "name",
        required=True,
        metavar="NAME|FILE",
        help=f"A YAML file, or one of: {names}.",
    )
    overrides = click.option(
        "--set",
        "overrides",
        multiple=True,
        metavar="KEY=YAML",
        help="Replace one value, such as camera.resolution=[320,240]. May be repeated.",
    )
    return config(overrides(command))


@main.command()
@_takes_config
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


@main.command()
@click.argument("name")
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
def init(name: str, file: Path | None) -> None:
    """Copy the shipped config NAME, with its comments, to FILE or NAME.yaml."""
    shipped = shipped_configs()
    if name.lower() not in shipped:
        raise SynthgenError(f"{name!r} is not a shipped config. {suggest(name, shipped)}")
    source = shipped[name.lower()]
    file = file or Path(source.name)
    with file.open("xb") as copy:
        copy.write(source.read_bytes())
    click.echo(f"Wrote {file}. Edit it, then run: synthgen render --config {file}")


@main.command()
@_takes_config
@click.option(
    "--shot", type=click.IntRange(min=0), default=0, show_default=True, help="Counted from 0."
)
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def blend(name: str, overrides: tuple[str, ...], shot: int, file: Path) -> None:
    """Save one shot as a .blend FILE, with its frames keyed."""
    from synthgen.config.load import load_config

    config = load_config(name, overrides)

    from synthgen.farm.run import save_blend

    save_blend(config, shot, file)
    click.echo(f"Wrote {file}")


@main.command()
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
