"""Bakes MakeHuman packs into the cache, and loads their assets from it."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path

from synthgen.assets.baked import digest, load, save
from synthgen.assets.cache import cached, fetch
from synthgen.assets.manifest import manifest
from synthgen.errors import SynthgenError
from synthgen.people.imported.pack_assets import Asset, Garment, read_assets
from synthgen.people.imported.pack_files import PackFiles, open_pack
from synthgen.people.imported.pack_formats import Proxy

log = logging.getLogger(__name__)

_VERSION = 1  # Count up whenever the bake's output changes.


@dataclass(frozen=True)
class Pack:
    assets: tuple[Asset, ...]
    digest: str  # of the assets as we read them, so not of how their files were saved


def check_packs(sources: Sequence[Path | str]) -> list[str]:
    """Bakes each afresh if its files have changed, and gives its digest."""
    load_pack.cache_clear()
    return [load_pack(source).digest for source in sources]


@cache
def load_pack(source: Path | str) -> Pack:
    """From a folder, a zip, or the name of an asset in the manifest."""
    path = fetch(manifest()[source]) if isinstance(source, str) else source
    try:
        with open_pack(path) as files:
            key = digest({n: hashlib.sha256(files.read(n)).hexdigest() for n in files.names})
            data = load(cached(f"pack-{_VERSION}-{key}.npz", partial(_bake, files, path.name)))
    except SynthgenError as error:
        raise SynthgenError(f"people.packs: cannot use {source}: {error}") from None
    assets = [
        Garment(**record | {"proxy": Proxy(**record["proxy"])})
        if "proxy" in record
        else Asset(**record)
        for record in data["assets"]
    ]
    return Pack(tuple(assets), data["digest"])


def _bake(files: PackFiles, name: str, target: Path) -> None:
    log.info("Importing the pack %s (once)", name)
    assets = sorted(read_assets(files), key=lambda asset: asset.name)
    if not assets:
        raise SynthgenError(
            "it holds no clothes, shoes, hats, hair, eyebrows or skins that can be used. "
            "Name the folder that has the .mhclo and .mhmat files in it or below it."
        )
    used = {asset.name for asset in assets}
    worn = (Path(name) for name in files.names if name.endswith(".mhclo"))
    if left := [path.stem for path in worn if path.stem not in used]:
        log.info("Left out of %s: %s", name, ", ".join(left))
    records = [asdict(asset) for asset in assets]
    save(target, {"assets": records, "digest": digest(records)})
