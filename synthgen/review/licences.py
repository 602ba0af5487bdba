"""What a dataset was made from, besides generated models."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from synthgen.assets.manifest import manifest
from synthgen.dataset.objects import Record
from synthgen.dataset.shot import Shot
from synthgen.review.census import Census

_MOST_NAMES = 200


@dataclass(frozen=True)
class Source:
    what: str
    names: Sequence[str] = ()
    licence: str | None = None  # None for a user's files, whose terms only they know
    credit: str = ""


def sources(recipe: Record, shots: Sequence[Shot], census: Census) -> list[Source]:
    found = [
        Source(asset.description, [asset.name], asset.licence, asset.credit)
        for asset in manifest().values()
        if not asset.optional
    ]
    # A user's picture is recorded by its file's name, and one of Blender's by a bare word.
    backgrounds = _names(census.shots.get("background", ()), most=None)
    if panoramas := [name for name in backgrounds if "." not in name]:
        found.append(
            Source(
                "Panoramas that come with Blender", panoramas, "CC0-1.0", "Greg Zaal, Poly Haven"
            )
        )
    packed = [n for key, names in census.people.items() if key.startswith("pack_") for n in names]
    things = (thing for shot in shots for thing in shot.instances.values())
    props = [thing["model"] for thing in things if "model" in thing and "identity" not in thing]
    wears = bool(recipe.get("people.packs and people.models"))
    # The recipe tells of files that no sampled shot names.
    own = {
        "Your backgrounds": ([n for n in backgrounds if "." in n], recipe.get("light.backgrounds")),
        "Your packs and models of people": ([*packed, *census.people.get("model", ())], wears),
        "Your motions": (census.sightings.get("motion_file", ()), recipe.get("people.motions")),
        "Your props": (props, recipe.get("props")),
        "Your car": ((), recipe.get("world.own_car")),
        "What your own world's code loads": ((), recipe.get("world.code")),
    }
    found += [Source(what, _names(names)) for what, (names, asked) in own.items() if names or asked]
    if packed:
        found += [
            Source(
                f"If among those packs: {asset.description}",
                [asset.name],
                asset.licence,
                asset.credit,
            )
            for asset in manifest().values()
            if asset.optional
        ]
    return found


def _names(values: Iterable[object], most: int | None = _MOST_NAMES) -> list[str]:
    names = sorted(set(map(str, values)))
    if most and len(names) > most:
        names[most:] = [f"and {len(names) - most} more"]
    return names
