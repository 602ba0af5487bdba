"""Sorts a pack's files into assets: what each one is, and whom it suits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from synthgen.geometry.vectors import Array
from synthgen.people.imported.coverage import dummy
from synthgen.people.imported.pack_files import PackFiles
from synthgen.people.imported.pack_formats import (
    Proxy,
    Statement,
    read_pixels,
    read_proxy,
    settings,
    statements,
)
from synthgen.people.traits import Traits
from synthgen.surfaces.colour import decode_srgb
from synthgen.surfaces.texture import Texture

_OURS_ALREADY = {"eyes", "eyelashes", "teeth", "tongue", "proxymeshes"}
_UNDERWEAR = re.compile(
    r"underw|undies|underpants|lingerie|bikini|swim|bathing|\bbras?\b|pant(y|ies)|thong|briefs"
    r"|\bboxers?\b|\btrunks\b|leotard|corset|neglig|\bsocks?\b|stocking|\btights\b|\bnude|naked"
)
_HATS = re.compile(r"\b(hats?|caps?|helmets?|beanies?|hood|headwear)\b")
_SEXES = {
    "female": ("female", "woman", "women", "womens", "girl", "girls", "lady", "ladies"),
    "male": ("male", "man", "men", "mens", "boy", "boys"),
}
_ANCESTRIES = {"african": ("african",), "asian": ("asian",), "european": ("caucasian", "european")}
_CHILD_WORDS = ("child", "children", "kid", "kids", "toddler", "baby")
_YEARS = {"young": (18, 42), "middleage": (38, 64), "old": (58, 200)}  # by eye
_FOR_ADULTS = ("outfit", "top", "bottom", "skin")  # unless named for children


@dataclass(frozen=True, eq=False)
class Asset:
    name: str
    kind: str  # outfit, top, bottom, shoes, hat, hair, brows or skin
    words: Sequence[str]  # of its name and tags
    tint: Array  # linear RGB that multiplies the pixels
    pixels: Array | None  # (H, W, 4)

    def suits(self, traits: Traits) -> bool:
        ancestry = max(traits.ancestry, key=traits.ancestry.__getitem__)
        return (
            self._allows(_SEXES, traits.sex)
            and (self.kind != "skin" or self._allows(_ANCESTRIES, ancestry))
            and self._suits_age(traits.age)
        )

    def _allows(self, hints: dict[str, tuple[str, ...]], value: str) -> bool:
        named = [name for name, words in hints.items() if not set(words).isdisjoint(self.words)]
        return not named or value in named

    def _suits_age(self, age: float) -> bool:
        if not set(_CHILD_WORDS).isdisjoint(self.words):
            return age < 13
        if spans := [span for word, span in _YEARS.items() if word in self.words]:
            return any(low <= age <= high for low, high in spans)
        return age >= 18 or self.kind not in _FOR_ADULTS


@dataclass(frozen=True, eq=False)
class Garment(Asset):
    """Any asset but a skin."""

    covers: Array  # (19158,) bool
    proxy: Proxy


def read_assets(files: PackFiles) -> Iterator[Asset]:
    """Those that we can use."""
    for name in files.names:
        path = PurePosixPath(name)
        if _OURS_ALREADY.isdisjoint(path.parent.parts[-2:]):
            reader = {".mhclo": _worn, ".mhmat": _skin}.get(path.suffix)
            if reader and (asset := reader(files, path)):
                yield asset


def _words(path: PurePosixPath, lines: list[Statement]) -> list[str]:
    labels = [path.stem, *(line.value for line in lines if line.key in ("name", "tag"))]
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(labels)).lower()
    return sorted(set(re.findall(r"[a-z]+", re.sub(r"middle.?aged?", "middleage", text))))


def _tint(material: dict[str, Statement]) -> Array:
    values = material["diffusecolor"].numbers(3) if "diffusecolor" in material else [1.0] * 3
    return decode_srgb((np.clip(values, 0, 1) * 255).round().astype(np.uint8))


def _skin(files: PackFiles, path: PurePosixPath) -> Asset | None:
    lines = statements(files, str(path))
    material, words = settings(lines), _words(path, lines)
    is_garments = any(
        name.endswith(".mhclo") and PurePosixPath(name).parent in (path.parent, path.parent.parent)
        for name in files.names
    )
    is_hinted = not {"skin", "african", "asian", "caucasian"}.isdisjoint(words)
    if "skins" not in path.parts and (is_garments or not is_hinted):
        return None
    if (pixels := read_pixels(files, material)) is None:
        return None
    return Asset(path.stem, "skin", words, _tint(material), pixels)


def _worn(files: PackFiles, path: PurePosixPath) -> Asset | None:
    lines = statements(files, str(path))
    words = _words(path, lines)
    if _UNDERWEAR.search(" ".join(words)):
        return None
    proxy, material = read_proxy(files, str(path), lines), {}
    if reference := settings(lines).get("material"):
        material = settings(statements(files, files.find(reference.value, str(path))))
    if "opacity" in material and material["opacity"].numbers(1)[0] < 0.9:
        return None
    pixels = read_pixels(files, material)
    texture = None if pixels is None else Texture(pixels)
    mesh = proxy.fit(dummy().skin.vertices)
    covers = dummy().covered_by(mesh, texture)
    label = " ".join([*words, *path.parent.parts[-2:]])
    if "eyebrow" in label or "brows" in words:
        kind = "brows"
    elif dummy().hides_chest(covers):
        kind = "outfit" if dummy().is_dressed(covers) else "top"
    elif dummy().hides_hips(covers) and not dummy().covers(covers, ("chest",), 0.3):
        kind = "bottom"
    elif dummy().hides_feet(covers):
        kind = "shoes"
    elif dummy().hides_crown(dummy().covered_by(mesh, None)):
        is_hair = "hair" in label.split() or (texture and texture.has_holes)
        kind = "hair" if is_hair and not _HATS.search(" ".join(words)) else "hat"
    else:
        return None
    return Garment(path.stem, kind, words, _tint(material), pixels, covers, proxy)
