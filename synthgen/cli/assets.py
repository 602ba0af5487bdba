"""`synthgen assets`."""

from pathlib import Path

import click

from synthgen.errors import SynthgenError, suggest


@click.group()
def assets() -> None:
    """List or fetch the outside assets. SYNTHGEN_CACHE moves their cache."""


@assets.command("list")
def list_assets() -> None:
    """Show each asset, its licence, and whether it is cached."""
    from synthgen.assets.cache import cache_folder, is_fetched
    from synthgen.assets.manifest import manifest

    click.echo(f"Cache: {cache_folder()}")
    for asset in manifest().values():
        state = "cached" if is_fetched(asset) else "not cached"
        need = "optional" if asset.optional else "required"
        click.echo(f"\n{asset.name} ({asset.size_mb} MB, {need}, {state})")
        click.echo(f"  {asset.description}\n  Licence: {asset.licence}\n  Credit: {asset.credit}")


@assets.command()
@click.argument("names", nargs=-1)
@click.option(
    "--from",
    "source",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take an asset from this file instead of downloading it.",
)
def fetch(names: tuple[str, ...], source: Path | None) -> None:
    """Cache the named assets, or all that the shipped configs need."""
    from synthgen.assets import cache
    from synthgen.assets.manifest import manifest

    known = manifest()
    for name in names:
        if name not in known:
            raise SynthgenError(f"{name!r} is not an asset. {suggest(name, known)}")
    wanted = [known[name] for name in names]
    if source:
        digest, candidates = cache.sha256(source), wanted or list(known.values())
        if not (wanted := [asset for asset in candidates if asset.sha256 == digest]):
            files = " or ".join(asset.file for asset in candidates)
            raise SynthgenError(f"{source} does not have the checksum of {files}. Is it damaged?")
    for asset in wanted or [asset for asset in known.values() if not asset.optional]:
        click.echo(f"{asset.name}: {cache.fetch(asset, source)}")
