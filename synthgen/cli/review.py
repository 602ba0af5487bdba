"""The check and report commands."""

from contextlib import suppress
from pathlib import Path

import click

from synthgen.cli.options import DATASET


@click.command()
@click.argument("dataset", type=DATASET)
@click.option(
    "--requeue",
    is_flag=True,
    help="Move bad shots to DATASET/damaged and drop them from its exports, "
    "so that the same `synthgen render` makes them again.",
)
@click.option(
    "--workers", type=click.IntRange(min=1), help="Shots checked at once.  [default: one a core]"
)
def check(dataset: Path, requeue: bool, workers: int | None) -> None:
    """Verify DATASET against itself. Names each bad frame, and then exits with 1."""
    from synthgen.dataset.layout import StoredDataset
    from synthgen.farm.machine import cores
    from synthgen.review import check as checking

    stored, verdict = StoredDataset(dataset), checking.check(dataset, workers or len(cores()))
    for problem in verdict.problems:
        click.echo(problem)
    _note_missing_shots(dataset)
    if not verdict.problems:
        click.echo(f"All {verdict.views:,} view(s) of {verdict.shots:,} shot(s) are sound.")
        return
    if bad := verdict.bad_shots:
        click.echo(f"{len(bad):,} of {verdict.shots:,} shot(s) are bad.")
    if bad and requeue:
        checking.set_aside(stored, bad)
        click.echo(f"They are now in {dataset / checking.DAMAGED_FOLDER}.")
        for outcome in checking.renew_exports(stored):
            click.echo(outcome)
        click.echo("Run the same `synthgen render` again, then repeat any export made elsewhere.")
    elif bad:
        click.echo("Add --requeue to set them aside, so that `synthgen render` makes them again.")
    raise SystemExit(1)


def _note_missing_shots(root: Path) -> None:
    """They are no fault, since a run may be under way, or be one of several shards."""
    from synthgen.dataset.layout import StoredDataset
    from synthgen.farm.run import missing_shots
    from synthgen.farm.workspace import read_plan

    dataset = StoredDataset(root)
    finished = dataset.finished()
    shots = max(finished, default=-1) + 1
    with suppress(KeyError, TypeError):  # The plan may be damaged too.
        shots = max(shots, plan.shots) if (plan := read_plan(dataset)) else shots
    if due := missing_shots(finished, range(shots)):
        click.echo(f"{len(due):,} of {shots:,} shots are yet to be rendered, from shot {due[0]}.")


@click.command()
@click.argument("dataset", type=DATASET)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder, or an earlier report's.  [default: DATASET/report]",
)
@click.option(
    "--pictures",
    type=click.IntRange(1, 1000),
    default=96,
    show_default=True,
    help="The most that the gallery holds.",
)
@click.option(
    "--clips",
    type=click.IntRange(0, 1000),
    default=8,
    show_default=True,
    help="How many of them play, if the dataset is video.",
)
def report(dataset: Path, out: Path | None, pictures: int, clips: int) -> None:
    """Write a page with DATASET's pictures, labels, distributions and licences."""
    from synthgen.review.report import write_report

    page = write_report(dataset, out or dataset / "report", pictures, clips)
    click.echo(f"Open {page.resolve().as_uri()}")


COMMANDS = [check, report]
