"""The kinds of thing that are parked or driven: each has a width, a length and a category."""

from dataclasses import dataclass
from typing import TypeAlias

from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Part
from synthgen.worlds.own.props import Prop
from synthgen.worlds.vehicles.bicycle import BicycleSpec, build_bicycle
from synthgen.worlds.vehicles.build import build_vehicle
from synthgen.worlds.vehicles.spec import VehicleSpec


@dataclass(frozen=True)
class Own:
    """A user's prop."""

    prop: Prop

    @property
    def width(self) -> float:
        return float(self.prop.size[0])

    @property
    def length(self) -> float:
        return float(self.prop.size[1])

    @property
    def category(self) -> Category:
        return self.prop.category

    @property
    def attributes(self) -> dict[str, str]:
        return {"model": self.prop.name}

    @property
    def is_motor_vehicle(self) -> bool:
        return Category.CAR <= self.category <= Category.BUS


Model: TypeAlias = VehicleSpec | BicycleSpec | Own


def build_model(model: Model, is_lit: bool) -> tuple[Part, ...]:
    if isinstance(model, Own):
        return model.prop.parts
    return build_bicycle(model) if isinstance(model, BicycleSpec) else build_vehicle(model, is_lit)
