"""Checks and caches everything that a run reads, before its first frame."""

from typing import Any

from synthgen.config.matrix import combinations
from synthgen.config.schema import Config
from synthgen.dataset.header import make_header
from synthgen.export.refusals import check_config
from synthgen.farm.machine import require_blender
from synthgen.light.backdrops import check_picture, list_pictures
from synthgen.motion import library
from synthgen.people import person
from synthgen.people.makehuman import makehuman
from synthgen.sensors import calibration
from synthgen.worlds.catalogue import find_world
from synthgen.worlds.own.props import check_props


def prepare(config: Config) -> dict[str, Any]:
    """Gives the header of the dataset that this config makes on this machine."""
    require_blender()
    if config.light.backgrounds:
        for picture in list_pictures(config.light.backgrounds):
            check_picture(picture)
    makehuman()
    digests = {
        "people.packs and people.models": person.prepare(config.people),
        "the props' files": check_props(config.props),
        "people.motions": library.prepare(config.people.motions),
        "camera.calibration": calibration.prepare(config.camera),
    }
    for factors in combinations(config.matrix, "camera"):
        calibration.prepare(config.varied(factors).camera)
    check_config(config)
    if prepare_world := getattr(find_world(config.world)[0], "prepare", None):
        digests["the world's files"] = prepare_world(config)
    return make_header(config, digests)
