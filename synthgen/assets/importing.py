"""Has Blender read a user's 3D file, in a process of its own, once."""

import logging
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from synthgen.assets.baked import digest, load
from synthgen.assets.cache import cached, sha256
from synthgen.errors import MISSING_LIBRARY, SynthgenError, explain_import_failure

log = logging.getLogger(__name__)

MAX_BYTES = 2**30
REFUSED = 3  # an importer's exit status when it has written down a reason
_PATIENCE_S = 600
_VERSION = 1  # Count up whenever an importer's output changes.


def imported(path: Path, importer: str, suffixes: Sequence[str]) -> tuple[dict[str, Any], str]:
    """What that module of blender_scripts makes of it, and a digest of it and its linked files."""
    if path.suffix.lower() not in suffixes or not path.is_file():
        raise SynthgenError(f"it is not a model. Name a file that ends in {', '.join(suffixes)}.")
    if path.stat().st_size > MAX_BYTES:
        raise SynthgenError(f"it is over {MAX_BYTES >> 30} GiB. Shrink its textures and meshes.")
    key = content = sha256(path)
    blender = version("bpy")
    while True:
        data = load(
            cached(f"{importer}-{_VERSION}-{blender}-{key}.npz", partial(_bake, importer, path))
        )
        # Which textures and buffers belong to the file is known only once it has been baked.
        linked = data.pop("linked")
        files = {name: path.parent / name for name in linked}
        now = {name: sha256(file) if file.is_file() else "" for name, file in files.items()}
        if now == linked:
            break
        key = digest([key, now])
    return data, digest([content, sorted(linked.values())])


def _bake(importer: str, source: Path, target: Path) -> None:
    log.info("Importing %s (once)", source.name)
    command = [sys.executable, "-P", "-m", f"synthgen.blender_scripts.{importer}", source, target]
    try:
        done = subprocess.run(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PATIENCE_S,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise SynthgenError(f"Blender took over {_PATIENCE_S} s to read it. Simplify it.") from None
    if done.returncode == REFUSED:
        raise SynthgenError(target.read_text("utf-8"))
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        if MISSING_LIBRARY in cause:
            raise SynthgenError(explain_import_failure(cause))
        raise SynthgenError(
            f"Blender cannot read it ({cause or 'it crashed'}). It may be damaged: export it again."
        )
