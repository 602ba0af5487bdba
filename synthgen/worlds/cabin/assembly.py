"""From a staged cabin and its occupants' moments to a Scene's instances."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from synthgen.geometry.track import Track, keyed
from synthgen.geometry.transform import Transform
from synthgen.geometry.vectors import Z, lerp
from synthgen.people.skeleton import Pose
from synthgen.scene.scene import Instance, Performance
from synthgen.scene.taxonomy import Category
from synthgen.surfaces.materials import Part
from synthgen.worlds.cabin.anchors import car_from_prop
from synthgen.worlds.cabin.directing import Player
from synthgen.worlds.cabin.gaze import Zones
from synthgen.worlds.cabin.posed import Moment
from synthgen.worlds.cabin.props import Prop
from synthgen.worlds.cabin.staging import Cabin
from synthgen.worlds.cabin.states import Witness
from synthgen.worlds.car.finishes import WEBBING
from synthgen.worlds.contract import Supplies

# Where a prop waits, out of every camera's sight, in the stills that do without it.
_PUT_AWAY = Transform.at(-40 * Z)


@dataclass(frozen=True, eq=False)
class Assembly:
    cabin: Cabin
    frames: Sequence[Sequence[Moment]]  # everyone's, at each key time
    supplies: Supplies
    world_from_car: Transform

    def instances(self) -> tuple[Instance, ...]:
        """Their order, and so their ids, do not depend on the number of frames."""
        parts = list(zip(self.cabin.players, zip(*self.frames)))
        return (
            *self._people(),
            *self._car(),
            *self._loads(),
            *(prop for player, moments in parts for prop in self._props(player, moments)),
            *(self._belt(moments) for player, moments in parts if player.occupant.belt),
        )

    @property
    def _place(self) -> Track[Transform]:
        return Track.constant(self.world_from_car)

    def _people(self) -> Iterator[Instance]:
        cabin, occupants = self.cabin, [player.occupant for player in self.cabin.players]
        fixed = [
            p for c, ps in cabin.fitted.parts.items() if c != Category.STEERING_WHEEL for p in ps
        ]
        fixed += [part for load in cabin.loads.values() for part in load.parts]
        witness = Witness(occupants, Zones(fixed, occupants[0].marks), self.world_from_car)
        states = [
            witness.states(frame, replace(cabin.obstacles, steering=frame[0].steering))
            for frame in self.frames
        ]
        for occupant, moments, own in zip(occupants, zip(*self.frames), zip(*states)):
            figure = occupant.figure
            poses = self.supplies.track((moment.pose for moment in moments), Pose.mixed)
            yield Instance(
                Category.PERSON,
                figure.parts,
                self._place,
                Performance(figure, poses),
                figure.attributes,
                keyed(self.supplies.key_times, own),
            )

    def _car(self) -> Iterator[Instance]:
        fitted = self.cabin.fitted
        for category, parts in fitted.parts.items():
            if parts:
                is_wheel = category == Category.STEERING_WHEEL
                yield Instance(category, parts, self._turning() if is_wheel else self._place)
        # A harness leaves the car's own belt where it hangs.
        belts = [player.occupant.belt for player in self.cabin.players]
        in_use = [belt.seat.name for belt in belts if belt and belt.state != "harness"]
        for seat, parts in fitted.car.stowed_belts().items():
            if seat not in in_use:
                yield Instance(Category.SEAT_BELT, parts, self._place)

    def _turning(self) -> Track[Transform]:
        angles = [frame[0].steering for frame in self.frames]
        if not any(angles):
            return self._place
        wheel = self.cabin.obstacles.wheel
        places = (self.world_from_car @ wheel.movement(angle) for angle in angles)
        return self.supplies.track(places, Transform.mixed)

    def _loads(self) -> Iterator[Instance]:
        for seat, load in self.cabin.loads.items():
            attributes = {"kind": load.kind, "seat": seat}
            yield Instance(load.category, load.parts, self._place, attributes=attributes)

    def _props(self, player: Player, moments: Sequence[Moment]) -> Iterator[Instance]:
        for prop in player.props.values():
            places = [self._in_hand(player, moment, prop) for moment in moments]
            if any(places) or not self.supplies.frame_rate:
                yield Instance(
                    Category.HELD_OBJECT,
                    prop.parts,
                    self.supplies.track((at or _PUT_AWAY for at in places), Transform.mixed),
                    attributes={"kind": prop.kind, "seat": player.occupant.seat.name},
                )

    def _in_hand(self, player: Player, moment: Moment, prop: Prop) -> Transform | None:
        for side, hold in moment.key.holds.items():
            if hold.grip and hold.grip.prop is prop:
                joints = player.occupant.figure.skeleton.joints(moment.pose)
                return self.world_from_car @ car_from_prop(joints, side, hold.grip)
        return None

    def _belt(self, moments: Sequence[Moment]) -> Instance:
        meshes = [moment.belt for moment in moments if moment.belt]
        shape = self.supplies.track((mesh.vertices for mesh in meshes), lerp)
        return Instance(Category.SEAT_BELT, (Part(meshes[0], WEBBING),), self._place, shape)
