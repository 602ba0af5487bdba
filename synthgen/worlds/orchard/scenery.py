"""Everything in a shot that stands still, in the orchard's frame."""

from dataclasses import dataclass

from synthgen.scene.taxonomy import Category
from synthgen.seeds import Seed
from synthgen.worlds.orchard.equipment import Equipment, set_out
from synthgen.worlds.orchard.fixtures import Fixture, Prototype
from synthgen.worlds.orchard.layout import Layout
from synthgen.worlds.orchard.parking import park
from synthgen.worlds.orchard.rows import Rows, plant_rows
from synthgen.worlds.orchard.surroundings import surround
from synthgen.worlds.orchard.terrain import Terrain
from synthgen.worlds.orchard.undergrowth import sow
from synthgen.worlds.own.props import Prop


@dataclass(frozen=True, eq=False)
class Scenery:
    layout: Layout
    terrain: Terrain
    rows: Rows
    equipment: Equipment
    props_left_out: int
    near: list[Fixture]  # whatever may hide a person or be in their way
    beyond: list[Fixture]  # the ground and the surroundings

    @property
    def edge(self) -> float:
        """How far the sides of the crowns are from the middle of an alley."""
        return self.layout.row_spacing / 2 - 0.9 * self.rows.typical.crown.radius


def build_scenery(seed: Seed, layout: Layout, needs_ladders: bool, props: list[Prop]) -> Scenery:
    terrain = Terrain(seed, layout)
    rows = plant_rows(seed, terrain)
    equipment = set_out(seed, terrain, rows, needs_ladders)
    standing = [*rows.fixtures, *equipment.fixtures]
    parked = park(seed.stream("props"), terrain, props, standing)
    near = [*parked, *standing, *sow(seed, terrain, rows.typical)]
    ground = Fixture(Prototype(Category.TERRAIN, terrain.parts()))
    return Scenery(
        layout,
        terrain,
        rows,
        equipment,
        len(props) - len(parked),
        near,
        [ground, *surround(seed, terrain)],
    )
