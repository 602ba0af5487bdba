"""The evaluate and corrupt commands."""

import json
from pathlib import Path
from typing import Any

import click

from synthgen.cli.options import DATASET
from synthgen.errors import SynthgenError

_EXISTING = click.Path(exists=True, path_type=Path)
_POSITIVE = click.FloatRange(1e-9, 1e9)
_GATE_FAILED = 3


def _repeated(name: str, metavar: str, text: str) -> Any:
    return click.option(name, multiple=True, metavar=metavar, help=f"{text} May be repeated.")


def _choice(name: str, values: str, text: str, default: str | None = None) -> Any:
    choices = click.Choice(values.split(), case_sensitive=False)
    return click.option(name, type=choices, default=default, help=text)


@click.command()
@click.argument("task")
@click.argument("dataset", type=DATASET)
@click.argument("predictions", type=_EXISTING)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
@click.option(
    "--page",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the page.  [default: beside PREDICTIONS]",
)
@click.option("--no-page", is_flag=True, help="Write no page.")
@click.option("--against", type=_EXISTING, help="Earlier predictions to compare with.")
@_repeated("--fail-under", "LIMIT", "Exit with 3 below 0.5, AP50=0.5 or 'AP50[light=night]=0.5'.")
@_repeated("--fail-over", "LIMIT", "The same for an error, such as MPJPE=60.")
@_repeated("--by", "ATTRIBUTE", "Slice by this instead of the usual ones, or by `all`.")
@_repeated("--where", "CONDITION", "Score only what meets light=sun,dusk or 'box_height>=50'.")
@_repeated("--split", "NAME", "Only this split. By default, those that have predictions.")
@_repeated("--camera", "NAME", "Only this camera.")
@click.option("--skip-missing", is_flag=True, help="Leave out views that have no prediction.")
@click.option(
    "--annotations",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The COCO file that image ids come from, if another tool has renumbered them.",
)
@_choice(
    "--classes",
    "synthgen coco coco80 cityscapes cityscapes-train",
    "Whose class ids the model predicts.  [default: synthgen]",
    "synthgen",
)
@_repeated("--category", "NAME", "detection: score this class. By default, those predicted.")
@_choice("--boxes", "visible amodal", "True boxes.  [default: visible, and amodal for tracking]")
@_choice("--box-format", "xywh xyxy cxcywh", "Of predicted boxes.  [default: the format's]")
@_choice("--align", "none scale inverse", "depth, odometry: fit relative predictions.", "none")
@click.option("--depth-scale", type=_POSITIVE, help="depth: metres for each stored unit.")
@click.option("--max-depth", type=_POSITIVE, default=80, help="depth: in metres.  [default: 80]")
def evaluate(
    task: str,
    dataset: Path,
    predictions: Path,
    as_json: bool,
    page: Path | None,
    no_page: bool,
    against: Path | None,
    fail_under: tuple[str, ...],
    fail_over: tuple[str, ...],
    **options: Any,
) -> None:
    """Score PREDICTIONS against DATASET's labels, as a whole and by slice.

    \b
    TASK          PREDICTIONS
    detection     COCO results, or a folder of YOLO's text files
    keypoints     the same, with keypoints
    pose3d        COCO results with keypoints_3d
    tracking      a folder of MOT text files
    segmentation  a folder of PNG or NPY maps, or COCO panoptic results
    depth         a folder of PNG or NPY maps
    odometry      a folder of TUM trajectories
    images        a folder of photos, or of pictures named as the views

    DATASET may be a folder that `synthgen corrupt` filled. PREDICTIONS is then a folder with a set
    under each copy's name.
    """
    from synthgen.evaluate import run
    from synthgen.evaluate.gates import Gate
    from synthgen.evaluate.options import EvaluateOptions
    from synthgen.evaluate.page import write_evaluation
    from synthgen.evaluate.tables import as_text

    task = task.lower()
    metrics = run.task_named(task).metrics
    gates = [Gate.parsed(text, False, metrics) for text in fail_under]
    gates += [Gate.parsed(text, True, metrics) for text in fail_over]
    if page and page.suffix.lower() not in (".html", ".htm"):
        raise SynthgenError(f"--page {page} must end in .html.")
    gated = [gate.attribute for gate in gates if gate.attribute]
    done = run.evaluate(
        task, *_sets(dataset, predictions, against), EvaluateOptions(**options), gated
    )
    failures = [failure for gate in gates for failure in gate.failures(done.evaluation)]
    if as_json:
        click.echo(json.dumps(done.evaluation.as_json() | {"failures": failures}, indent=1))
    else:
        click.echo(as_text(done.evaluation))
    for note in done.evaluation.notes:
        click.echo(f"Note: {note}", err=True)
    if not no_page:
        beside = predictions.resolve()
        page = page or beside.parent / f"{beside.name.removesuffix('.json')}.{task}.html"
        write_evaluation(done, page)
        click.echo(f"Wrote {page}", err=True)
    if failures:
        click.echo("\n".join(f"Failed: {failure}" for failure in failures), err=True)
        click.get_current_context().exit(_GATE_FAILED)


def _sets(
    dataset: Path, predictions: Path, against: Path | None
) -> tuple[Path, dict[str, Path], str]:
    """The dataset with the labels, the named sets from the baseline on, and the main one's name."""
    from synthgen.evaluate.copies import CLEAN, holds_copies, prediction_sets

    if holds_copies(dataset):
        if against:
            raise SynthgenError(f"--against needs one dataset, such as {dataset / CLEAN}.")
        return dataset / CLEAN, prediction_sets(dataset, predictions), CLEAN
    return dataset, {str(path): path for path in (against, predictions) if path}, str(predictions)


@click.command()
@click.argument("dataset", type=DATASET)
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@_repeated("--only", "KIND[=STRENGTH,...]", "Such as blur, or haze=50,100. By default, all.")
@_repeated("--split", "NAME", "Only this split's shots.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Of the noise.  [default: 0]")
@click.option("--workers", type=click.IntRange(1, 256), help="Threads.  [default: one a core]")
def corrupt(
    dataset: Path,
    out: Path,
    only: tuple[str, ...],
    split: tuple[str, ...],
    seed: int,
    workers: int | None,
) -> None:
    """Write degraded copies of DATASET into OUT, with no new render. It resumes if run again.

    \b
    KIND         STRENGTH
    blur         a Gaussian's sigma in pixels
    brightness   a gain
    blend        the share of grey
    jpeg         a quality
    salt_pepper  a share of the pixels
    noise        sigma over the root of the level
    dropout      a channel: r, g, b, y, cb or cr
    haze         a visibility in metres
    defocus      an aperture in millimetres, focused at 1 m
    """
    import psutil

    from synthgen.dataset.reader import Dataset
    from synthgen.evaluate import copies
    from synthgen.evaluate.corruptions import corruptions_named

    chosen, source = corruptions_named(only), Dataset(dataset).filter(split or None)
    copies.corrupt(source, out, chosen, seed, workers or psutil.cpu_count() or 1)
    click.echo(f"Wrote a clean copy and {len(chosen)} corrupted of {len(source):,} views to {out}")


COMMANDS = [evaluate, corrupt]
