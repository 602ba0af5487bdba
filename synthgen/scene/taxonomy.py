"""One set of classes for every world. Ids are stored in datasets, so they never change."""

from enum import IntEnum


class Category(IntEnum):
    """Ids below 100 are things, which are counted one by one; the rest are stuff."""

    PERSON = 1
    RIDER = 2
    ANIMAL = 3
    CAR = 10
    VAN = 11
    TRUCK = 12
    BUS = 13
    BICYCLE = 14
    MOTORCYCLE = 15
    TRACTOR = 16
    TREE = 20
    POLE = 21
    TRAFFIC_SIGN = 22
    TRAFFIC_LIGHT = 23
    BENCH = 24
    BIN = 25
    BIKE_RACK = 26
    BUS_STOP = 27
    LADDER = 28
    DOOR = 29
    GATE = 30
    STAIRS = 31
    CROSSWALK = 32
    OBSTACLE = 33
    BAG = 40
    CHILD_SEAT = 41
    HELD_OBJECT = 42

    SKY = 100
    ROAD = 101
    LANE_MARKING = 102
    KERB = 103
    SIDEWALK = 104
    PARKING = 105
    PATH = 106
    TERRAIN = 107
    VEGETATION = 108
    WATER = 109
    BUILDING = 110
    WALL = 111
    FENCE = 112
    GUARD_RAIL = 113
    HAND_RAIL = 114
    EGO_VEHICLE = 120
    SEAT = 121
    SEAT_BELT = 122
    STEERING_WHEEL = 123
    DASHBOARD = 124
    CONSOLE = 125
    GEAR_LEVER = 126
    PEDAL = 127
    DOOR_TRIM = 128
    PILLAR = 129
    HEADLINER = 130
    CABIN_FLOOR = 131
    MIRROR = 132

    @property
    def is_thing(self) -> bool:
        return self < Category.SKY

    @property
    def is_road_user(self) -> bool:
        """A person, an animal or a vehicle."""
        return self < Category.TREE

    @property
    def is_fixture(self) -> bool:
        """A thing that belongs to the place, such as a tree or a pole."""
        return Category.TREE <= self < Category.BAG
