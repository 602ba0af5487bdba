"""dataset.json: what decides a dataset's content, and the names that its numbers stand for."""

import json
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic_core import to_jsonable_python

from synthgen.assets.baked import digest
from synthgen.assets.cache import sha256
from synthgen.config.own_world import OwnWorld
from synthgen.config.schema import Config
from synthgen.dataset.layout import (
    FORMAT_VERSION,
    HEADER_FILE,
    WORK_FOLDER,
    StoredDataset,
    fingerprint,
    to_json,
)
from synthgen.errors import SynthgenError
from synthgen.light.backdrops import list_pictures
from synthgen.people.anatomy import KEYPOINTS, BodyPart
from synthgen.people.skeleton import PARENT_OF
from synthgen.scene.taxonomy import Category


def make_header(config: Config, digests: Mapping[str, str | None]) -> dict[str, Any]:
    """Users' files count by their content, so that a project can be moved and no path leaks.

    `digests` stand for the files that are baked, which may draw on others.
    """
    left_out: Any = {
        "shots": True,
        "export": True,
        "people": {"packs", "models", "motions"},
        "camera": {"calibration"},
    }
    settings = config.model_dump(exclude=left_out)
    if isinstance(config.world, OwnWorld):
        code = Path(str(config.world.module.__file__))
        settings["world"] = config.world.options.model_dump() | {"code": code}
    if backgrounds := config.light.backgrounds:
        settings["light"]["backgrounds"] = digest(list(map(sha256, list_pictures(backgrounds))))
    recipe = json.loads(json.dumps(dict(_flattened(settings)), default=_content)) | {
        **{name: content or None for name, content in digests.items()},
        "Blender's version": version("bpy"),
        "synthgen's version": version("synthgen"),
    }
    return {
        "synthgen_format": FORMAT_VERSION,
        "fingerprint": fingerprint(recipe),
        "recipe": recipe,
        "categories": [
            {"id": int(c), "name": c.name.lower(), "is_thing": c.is_thing} for c in Category
        ],
        "keypoints": KEYPOINTS,
        "joint_parents": PARENT_OF,
        "body_parts": {part.name.lower(): int(part) for part in BodyPart},
    }


def _flattened(settings: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict) and key != "splits":
            yield from ((f"{key}.{inner}", item) for inner, item in value.items())
        else:
            yield key, value


def _content(value: Any) -> Any:
    if not isinstance(value, Path):
        return to_jsonable_python(value)
    files = sorted(filter(Path.is_file, value.rglob("[!.]*"))) if value.is_dir() else [value]
    return digest(list(map(sha256, files)))


def open_dataset(root: Path, header: dict[str, Any]) -> StoredDataset:
    """Starts a dataset in a new or empty folder, or continues one that has the same recipe."""
    dataset, work = StoredDataset(root), root / WORK_FOLDER
    names = {path.name for path in root.iterdir()} if root.exists() else set()
    if HEADER_FILE in names:
        dataset.header()
    elif names - {WORK_FOLDER, "lost+found", ".DS_Store"}:
        raise SynthgenError(
            f"{root} holds other files and is not a synthgen dataset. Choose another --out."
        )
    work.mkdir(parents=True, exist_ok=True)
    with FileLock(work / "header.lock"):
        if not (root / HEADER_FILE).exists():
            (work / HEADER_FILE).write_text(to_json(header, indent=1))
            (work / HEADER_FILE).replace(root / HEADER_FILE)
    require_same_recipe(dataset, header)
    return dataset


def require_same_recipe(dataset: StoredDataset, header: dict[str, Any]) -> None:
    stored, wanted = dataset.header()["recipe"], header["recipe"]
    changes = [
        f"  {key}: was {to_json(stored.get(key))}, is now {to_json(wanted.get(key))}"
        for key in stored | wanted
        # As text, since the order of some mappings matters.
        if to_json(stored.get(key)) != to_json(wanted.get(key))
    ]
    if changes:
        raise SynthgenError(
            "\n".join(
                [
                    f"{dataset.root} was rendered with other settings:",
                    *changes,
                    "Restore them, or choose another --out.",
                ]
            )
        )
