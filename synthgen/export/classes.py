"""Our categories in other datasets' terms. None means that the format has no place for one."""

from typing import NamedTuple

from synthgen.scene.taxonomy import Category


class Classes(NamedTuple):
    cityscapes: str
    sanpo: int
    semantic_kitti: int
    kitti: str | None = None
    mot: int | None = None


_CABIN = Classes("ego vehicle", 21, 0)

# fmt: off
CLASSES: dict[int, Classes] = {
    #                               Cityscapes       SANPO  SemanticKITTI, KITTI, MOT
    Category.PERSON:        Classes("person",        12,    30, "Pedestrian", 1),
    Category.RIDER:         Classes("rider",         13,    31, "Cyclist",    2),
    Category.ANIMAL:        Classes("dynamic",       14,    99),
    Category.CAR:           Classes("car",           21,    10, "Car",        3),
    Category.VAN:           Classes("car",           21,    10, "Van",        3),
    Category.TRUCK:         Classes("truck",         21,    18, "Truck",      3),
    Category.BUS:           Classes("bus",           21,    13, "Misc",       3),
    Category.BICYCLE:       Classes("bicycle",       21,    11, "Misc",       4),
    Category.MOTORCYCLE:    Classes("motorcycle",    21,    15, "Misc",       5),
    Category.TRACTOR:       Classes("truck",         21,    20, "Misc",       3),
    Category.TREE:          Classes("vegetation",    28,    70),
    Category.POLE:          Classes("pole",          24,    80),
    Category.TRAFFIC_SIGN:  Classes("traffic sign",  22,    81),
    Category.TRAFFIC_LIGHT: Classes("traffic light", 23,    99),
    Category.BENCH:         Classes("static",        20,    99),
    Category.BIN:           Classes("static",        20,    99),
    Category.BIKE_RACK:     Classes("static",        26,    99),
    Category.BUS_STOP:      Classes("building",      25,    52),
    Category.LADDER:        Classes("dynamic",       20,    99),
    Category.DOOR:          Classes("building",      10,    50),
    Category.GATE:          Classes("fence",         11,    51),
    Category.STAIRS:        Classes("static",        15,    52),
    Category.CROSSWALK:     Classes("road",           5,    40),
    Category.OBSTACLE:      Classes("static",        20,    99),
    Category.BAG:           Classes("dynamic",       20,    99),
    Category.CHILD_SEAT:    Classes("dynamic",       20,    99),
    Category.HELD_OBJECT:   Classes("dynamic",       20,    99),
    Category.SKY:           Classes("sky",           27,     0),
    Category.ROAD:          Classes("road",           1,    40),
    Category.LANE_MARKING:  Classes("road",           1,    60),
    Category.KERB:          Classes("sidewalk",       2,    48),
    Category.SIDEWALK:      Classes("sidewalk",       3,    48),
    Category.PARKING:       Classes("parking",        1,    44),
    Category.PATH:          Classes("ground",         6,    49),
    Category.TERRAIN:       Classes("terrain",       30,    72),
    Category.VEGETATION:    Classes("vegetation",    29,    70),
    Category.WATER:         Classes("ground",        16,    49),
    Category.BUILDING:      Classes("building",       7,    50),
    Category.WALL:          Classes("wall",           8,    52),
    Category.FENCE:         Classes("fence",          8,    51),
    Category.GUARD_RAIL:    Classes("guard rail",     4,    51),
    Category.HAND_RAIL:     Classes("fence",          9,    51),
    **{category: _CABIN for category in Category if category >= Category.EGO_VEHICLE},
}

CITYSCAPES_IDS = {
    "unlabeled": 0, "ego vehicle": 1, "static": 4, "dynamic": 5, "ground": 6, "road": 7,
    "sidewalk": 8, "parking": 9, "building": 11, "wall": 12, "fence": 13, "guard rail": 14,
    "pole": 17, "traffic light": 19, "traffic sign": 20, "vegetation": 21, "terrain": 22, "sky": 23,
    "person": 24, "rider": 25, "car": 26, "truck": 27, "bus": 28, "motorcycle": 32, "bicycle": 33,
}
SANPO_THINGS = {5, 10, 11, 12, 13, 14, 15, 20, 21, 22, 23, 24, 25, 26, 28}
SEMANTIC_KITTI_MOVING = {10: 252, 31: 253, 30: 254, 13: 257, 18: 258, 20: 259}
# fmt: on
