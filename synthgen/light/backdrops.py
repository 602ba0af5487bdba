"""Choosing what is seen in the distance."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from synthgen.errors import SynthgenError
from synthgen.light.daylight import Daylight
from synthgen.light.lighting import Backdrop

RADIANCE_SUFFIXES = (".exr", ".hdr")
_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", *RADIANCE_SUFFIXES)
_RADIANCE_MAGIC = (b"v/1\x01", b"#?")
_MAX_FILE_BYTES = 2 * 10**9

# Blender's CC0 outdoor panoramas, with their shares. Its "sunset" is left out: there are people
# in it, who would have no labels.
_BY_DAY = {"city": 0.4, "forest": 0.25, "sunrise": 0.25, "courtyard": 0.1}
_BY_NIGHT = {"city": 0.4, "night": 0.3, "sunrise": 0.15, "forest": 0.15}


@cache
def list_pictures(source: Path) -> tuple[Path, ...]:
    """The pictures in a folder and below it, in an order that is the same everywhere."""
    found = [source] if source.is_file() else source.rglob("*")
    pictures = [
        path
        for path in found
        if path.suffix.lower() in _SUFFIXES and not path.name.startswith(".") and path.is_file()
    ]
    if not pictures:
        raise SynthgenError(f"light.backgrounds: {source} has no {', '.join(_SUFFIXES)} file.")
    return tuple(sorted(pictures, key=Path.as_posix))


def check_picture(path: Path) -> None:
    """Reads a PNG through, and of the others the header."""
    try:
        if path.stat().st_size > _MAX_FILE_BYTES:
            raise ValueError("it is larger than the limit of 2 GB")
        with path.open("rb") as file:
            if path.suffix.lower() not in RADIANCE_SUFFIXES:
                Image.open(file).verify()
            elif not file.read(4).startswith(_RADIANCE_MAGIC):
                raise ValueError("it is neither OpenEXR nor Radiance HDR")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        cause = (
            "its format is not known" if isinstance(error, Image.UnidentifiedImageError) else error
        )
        raise SynthgenError(f"light.backgrounds: {path} cannot be used: {cause}.") from error


def sample_backdrop(
    rng: np.random.Generator, own: Path | None, daylight: Daylight, view_azimuth: float
) -> Backdrop:
    """The user's pictures if there are any; an ordinary photo is put where the camera looks."""
    azimuth, mirrored = rng.uniform(0, 2 * np.pi), bool(rng.integers(2))
    lights_seed = int(rng.integers(2**32)) if daylight.is_night else None
    if own:
        pictures = list_pictures(own)
        return Backdrop(
            pictures[rng.integers(len(pictures))], azimuth, view_azimuth, lights_seed=lights_seed
        )
    shares = _BY_NIGHT if daylight.is_night else _BY_DAY
    name = str(rng.choice(list(shares), p=list(shares.values())))
    return Backdrop(name, azimuth, view_azimuth, mirrored, lights_seed)
