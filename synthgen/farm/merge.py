"""Joins the folders that shards were rendered into. They are only read."""

from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from synthgen.dataset.header import open_dataset, require_same_recipe
from synthgen.dataset.layout import StoredDataset, StoredShot
from synthgen.dataset.writer import publish
from synthgen.errors import SynthgenError
from synthgen.export.files import link
from synthgen.farm import workspace
from synthgen.farm.run import export_if_whole


def merge(sources: Sequence[Path], out: Path) -> StoredDataset:
    """`out` may be new, or hold part of the same dataset. A stopped merge can be run again."""
    parts = [StoredDataset(source.absolute()) for source in sources]
    header = parts[0].header()
    for part in parts[1:]:
        try:
            require_same_recipe(part, header)
        except SynthgenError as error:
            changes = str(error).rpartition("\n")[0] or error
            raise SynthgenError(f"{parts[0].root} cannot be merged with this. {changes}") from None
    with workspace.disk_space():
        dataset = open_dataset(out.absolute(), header)
        plans = [plan for part in (*parts, dataset) if (plan := workspace.read_plan(part))]
        plan = max(plans, key=lambda plan: plan.shots, default=None)
        found = {index: part for part in parts for index in part.finished()}
        with workspace.run_folder(dataset) as scratch:
            if plan:
                workspace.write_plan(dataset, plan, scratch)
            for index in tqdm(sorted(found.keys() - set(dataset.finished())), unit="shot"):
                _adopt(found[index].shot(index), scratch / str(index), dataset.shot(index))
        for part in parts:
            for index, file in part.failure_logs().items():
                workspace.record_failure(dataset, index, file.read_text("utf-8", "replace"))
        workspace.forget_failures(dataset)
        if plan:
            export_if_whole(dataset, plan.shots, plan.export)
    return dataset


def _adopt(source: StoredShot, draft: Path, target: StoredShot) -> None:
    draft.mkdir()
    for path in sorted(source.folder.rglob("*")):
        copy = draft / path.relative_to(source.folder)
        if path.is_dir():
            copy.mkdir()
        else:
            link(path, copy)
    publish(draft, target)
