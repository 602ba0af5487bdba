"""How far a dataset has come. It only reads, so it is safe beside any run."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from synthgen.dataset.layout import FAILED_FOLDER, StoredDataset
from synthgen.farm import workspace
from synthgen.farm.process import last_words

_LISTED = 8


@dataclass(frozen=True)
class Status:
    shots: int
    done: int
    failed: list[int]
    missing: list[int]  # neither done nor failed
    runs: int  # under way
    views_per_second: float
    seconds_left: float | None  # None while nothing is being rendered


def read_status(dataset: StoredDataset) -> Status:
    dataset.header()
    finished, plan = dataset.finished(), workspace.read_plan(dataset)
    done = set(finished)
    shots = max(plan.shots if plan else 0, finished[-1] + 1 if finished else 0)
    failed = {shot for shot in dataset.failure_logs() if shot not in done and shot < shots}
    missing = [shot for shot in range(shots) if shot not in done and shot not in failed]
    pulses = workspace.live_pulses(dataset)
    rate, left = sum(pulse.views_per_second for pulse in pulses), None
    if rate:
        size = sum(pulse.views_per_shot * pulse.views_per_second for pulse in pulses) / rate
        left = max(len(missing) * size - sum(pulse.views_under_way for pulse in pulses), 0) / rate
    return Status(shots, len(done), sorted(failed), missing, len(pulses), rate, left)


def describe(dataset: StoredDataset, status: Status) -> str:
    lines = [
        f"Done:    {status.done} of {status.shots} shots",
        f"Failed:  {_counted(status.failed)}",
        f"Missing: {_counted(status.missing)}",
    ]
    if status.seconds_left is not None:
        lines += [
            f"Rate:    {status.views_per_second:.3g} views a second, from {status.runs} run(s)",
            f"Left:    {duration(status.seconds_left)}",
        ]
    elif status.runs:
        lines.append(f"{status.runs} run(s) under way, with no picture yet.")
    elif status.missing or status.failed:
        lines.append("No run is under way. The same `synthgen render` command continues it.")
    if status.failed:
        first = workspace.failure_log(dataset, status.failed[0])
        lines += [
            f"Shot {status.failed[0]}: {last_words(first.read_text('utf-8', 'replace'))}",
            f"The logs are in {dataset.root / FAILED_FOLDER}.",
        ]
    return "\n".join(lines)


def _counted(shots: Sequence[int]) -> str:
    """Such as "5 (0-3, 7)"."""
    runs = groupby(enumerate(shots), key=lambda pair: pair[1] - pair[0])
    spans = [[shot for _, shot in run] for _, run in islice(runs, _LISTED + 1)]
    names = [f"{span[0]}-{span[-1]}" if len(span) > 1 else str(span[0]) for span in spans]
    if len(names) > _LISTED:
        names[-1] = "..."
    return f"{len(shots)} ({', '.join(names)})" if shots else "0"


def duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds:.0f} seconds"
