"""`synthgen assets`."""

from pathlib import Path

import click

from synthgen.errors import SynthgenError, suggest

_PROPS_FILE = Path("props.yaml")


@click.group()
def assets() -> None:
    """List, fetch or add assets. SYNTHGEN_CACHE moves their cache."""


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
    if _PROPS_FILE.exists():
        from synthgen.worlds.own.listing import read_listing

        click.echo(f"\nYour props, in {_PROPS_FILE}:")
        for entry in read_listing(_PROPS_FILE):
            click.echo(f"  {entry['path']} ({entry.get('class', 'obstacle')})")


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


@assets.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--class", "category", default="obstacle", show_default=True, help="Its label.")
@click.option("--size", type=click.FloatRange(0.01, 100), help="Its longest side in metres.")
@click.option(
    "--front",
    type=click.Choice(["-y", "+y", "-x", "+x"], case_sensitive=False),
    default="-y",
    show_default=True,
    help="Which way it faces when Blender opens it.",
)
@click.option(
    "--to",
    "listing",
    type=click.Path(dir_okay=False, path_type=Path),
    default=_PROPS_FILE,
    show_default=True,
    help="The list that it joins.",
)
def add(file: Path, category: str, size: float | None, front: str, listing: Path) -> None:
    """Check a glTF, FBX, OBJ or .blend FILE, and add it to a list of props."""
    from synthgen.worlds.own.listing import add_prop

    prop = add_prop(listing, file, {"class": category.lower(), "size": size, "front": front})
    width, length, height = prop.size
    triangles = sum(len(part.mesh.faces) for part in prop.parts)
    click.echo(
        f"{prop.name}: {prop.category.name.lower()}, {width:.2f} m wide, {length:.2f} m long, "
        f"{height:.2f} m high, {triangles:,} triangles.\nTo use it, set `props: {listing}`."
    )
