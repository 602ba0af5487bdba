"""People and shots for the tests of motion."""

from functools import cache

from synthgen.config.load import load_config
from synthgen.config.people import PeopleOptions
from synthgen.farm.plan import plan_shot
from synthgen.farm.shots import supplies_for
from synthgen.people.attire import Occasion
from synthgen.people.person import build_person
from synthgen.seeds import Seed

_PEOPLE = {
    "adult": {"age": 30, "sex": "male", "height": 1.74},
    "heavy": {"age": 60, "sex": "female", "weight": 1},
    "child": {"age": 6},
}


@cache
def person(who):
    seed = Seed(0).child("person", list(_PEOPLE).index(who))
    return build_person(seed, seed, PeopleOptions(**_PEOPLE[who]), Occasion("summer", "worker"))


def supplies(people=None, **settings):
    config = load_config("tiny", [])
    config = config.model_copy(update={**settings, "people": PeopleOptions(**people or {})})
    return supplies_for(config, plan_shot(config, 0))
