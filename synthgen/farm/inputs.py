"""Checks and caches everything that a run reads, before its first frame."""

from typing import Any

from synthgen.config.schema import Config
from synthgen.dataset.header import make_header
from synthgen.farm.machine import require_blender
from synthgen.light.backdrops import check_picture, list_pictures
from synthgen.people import person
from synthgen.people.makehuman import makehuman
from synthgen.worlds.catalogue import world_module


def prepare(config: Config) -> dict[str, Any]:
    """Gives the header of the dataset that this config makes on this machine."""
    require_blender()
    if config.light.backgrounds:
        for picture in list_pictures(config.light.backgrounds):
            check_picture(picture)
    makehuman()
    people_digest = person.prepare(config.people)
    if prepare_world := getattr(world_module(config.world), "prepare", None):
        prepare_world(config)
    return make_header(config, people_digest)
