"""How users' files are kept in the cache: plain data and arrays, in one .npz, with no pickles."""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from synthgen.geometry.vectors import Array

TEXTURE_PX = 1024  # Finer textures only sparkle, since the renderer has no mip-maps.


def digest(data: Any) -> str:
    """SHA-256 of nested lists and dicts, which may hold arrays."""

    def summary(array: Array) -> list[Any]:
        return [array.shape, hashlib.sha256(array.tobytes()).hexdigest()]

    return hashlib.sha256(json.dumps(data, sort_keys=True, default=summary).encode()).hexdigest()


def save(target: Path, data: Any) -> None:
    """Writes nested lists and dicts, which may hold arrays."""
    arrays: list[Array] = []

    def set_aside(array: Array) -> dict[str, str]:
        arrays.append(array)
        return {"__array__": f"arr_{len(arrays) - 1}"}

    outline = json.dumps(data, default=set_aside)
    with target.open("wb") as file:
        np.savez_compressed(file, *arrays, outline=outline)


def load(path: Path) -> Any:
    with np.load(path) as arrays:
        return json.loads(
            str(arrays["outline"]),
            object_hook=lambda item: arrays[item["__array__"]] if "__array__" in item else item,
        )


def shrunk(picture: Image.Image) -> Image.Image:
    """RGBA of at most TEXTURE_PX a side. Colour survives under zero alpha, which may be unused."""
    scale = min(TEXTURE_PX / max(picture.size), 1)
    size = max(round(picture.width * scale), 1), max(round(picture.height * scale), 1)
    bands = picture.convert("RGBA").split()
    return Image.merge("RGBA", [band.resize(size, Image.Resampling.BOX) for band in bands])
