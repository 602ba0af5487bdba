"""The `people` section."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainValidator, TypeAdapter, ValidationInfo

from synthgen.config.values import LISTED, ExistingPath, Options, Range, Weights, among, within

ANCESTRIES = ("african", "asian", "european")
SEASONS = ("summer", "mild", "winter")
OUTFITS = ("any", "hi_vis", "bright", "dark", "camouflage")
NAMED_PACKS = ("makehuman_system_assets",)  # in the manifest


def _path(value: Any, info: ValidationInfo) -> Path:
    # Validated apart, since pydantic rejects a JSON path that has been through a BeforeValidator.
    return TypeAdapter(ExistingPath).validate_python(value, context=info.context)


class ModelOptions(Options):
    path: Annotated[Path, PlainValidator(_path)]
    """A rigged .glb, .gltf, .vrm, .fbx or .blend file."""
    bones: dict[str, str] = Field({})
    """From our joints to the file's bones, for a skeleton that is not recognised."""
    height: float | None = Field(None, ge=0.5, le=2.5)
    """Metres. By default it is the height in the file, whatever its units."""


def _model(value: Any) -> Any:
    return {"path": value} if isinstance(value, str | Path) else value


def _pack(value: Any, info: ValidationInfo) -> Path | str:
    return str(value) if value in NAMED_PACKS else _path(value, info)


Model = Annotated[ModelOptions, BeforeValidator(_model)]
Pack = Annotated[Path | str, PlainValidator(_pack)]


class PeopleOptions(Options):
    pool: int = Field(100, ge=1, le=10_000_000)
    """How many different people there are. Each belongs to one split. Unused with `models`."""
    age: Annotated[Range, within(2, 90)] = (18, 80)
    """Years. A driver is at least 16."""
    sex: Annotated[Weights, among(["female", "male"])] = Field({"female": 1, "male": 1})
    """Which body the shapes start from."""
    ancestry: Annotated[Weights, among(ANCESTRIES)] = Field(dict.fromkeys(ANCESTRIES, 1.0))
    """The main one of MakeHuman's three ancestries. The other listed ones are blended in."""
    height: Annotated[Range | None, within(0.8, 2.1)] = None
    """Metres. By default it follows growth charts for age and sex. A driver is 1.4 to 2.05."""
    weight: Annotated[Range, within(0, 1)] = (0.15, 0.85)
    """Body fat: 0 is very thin, 0.5 average and 1 obese."""
    muscle: Annotated[Range, within(0, 1)] = (0.25, 0.75)
    """0 is frail and 1 is a bodybuilder."""
    face: Annotated[Range, within(0, 1)] = (0.4, 0.8)
    """How far the face's features stray from the average."""
    season: Annotated[Weights | None, among(SEASONS)] = None
    """What people dress for; by default the world's season. It is drawn apart from `light`, so
    that light changes no label."""
    outfit: Annotated[Weights, among(OUTFITS)] = Field({"any": 1})
    """How easily generated people's clothes are seen. `any` is what people usually wear."""
    packs: Annotated[tuple[Pack, ...], LISTED] = ()
    """Folders or zips of MakeHuman assets, or `makehuman_system_assets` to download that pack."""
    packs_share: float = Field(0.5, ge=0, le=1)
    """How often an outfit, hair, brows or a skin comes from the packs, if they have one to suit."""
    models: Annotated[tuple[Model, ...], LISTED] = ()
    """Rigged people of your own, each a path or {path, bones, height}. One file is one person."""
    models_share: float = Field(1.0, ge=0.0001, le=1)
    """The share of the people who are `models`. Generated people make up the rest."""
    motions: Annotated[tuple[Annotated[Path, PlainValidator(_path)], ...], LISTED] = ()
    """Motions of your own, for people on foot: .bvh, .glb, .gltf or .fbx files, or folders."""
    motions_share: float = Field(1.0, ge=0, le=1)
    """The share of the people on foot who perform `motions`, if there are any."""

    @property
    def identities(self) -> int:
        """How many people there are. The models come first, one index each."""
        return round(len(self.models) / self.models_share) if self.models else self.pool
