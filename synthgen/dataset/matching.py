"""Conditions on attributes, which may belong to a shot, a frame or an object."""

from collections.abc import Mapping
from typing import Any

from synthgen.dataset.shot import Shot
from synthgen.dataset.view import View
from synthgen.errors import SynthgenError, suggest


class Wanted:
    """Remembers the names that it meets, to tell a misspelt attribute from a rare value."""

    def __init__(self, conditions: Mapping[str, Any]) -> None:
        self._conditions = conditions
        self._met: set[str] = set()
        self._has_met_people = False

    def suits_shot(self, shot: Shot) -> bool:
        """False if the shot's own attributes rule out all its views."""
        self._met.update(shot.attributes, *shot.instances.values())
        return self._hold(shot.attributes, self._conditions.keys() & shot.attributes.keys())

    def is_settled_by(self, shot: Shot) -> bool:
        return self._conditions.keys() <= shot.attributes.keys()

    def suits(self, view: View) -> bool:
        own = view.attributes
        objects = [
            (item.area, {"category": item.category.name.lower(), **item.attributes})
            for item in view.objects
        ]
        self._met.update(own, *(attributes for _, attributes in objects))
        self._has_met_people |= bool(view.people)
        rest = self._conditions.keys() - own.keys()
        return self._hold(own, self._conditions.keys() - rest) and (
            not rest or any(area and self._hold(attributes, rest) for area, attributes in objects)
        )

    def require_known(self) -> None:
        for name in self._conditions:
            if self._has_met_people and name not in self._met:
                raise SynthgenError(
                    f"No view or object has the attribute {name!r}. "
                    f"{suggest(name, sorted(self._met))}"
                )

    def _hold(self, attributes: Mapping[str, Any], names: set[str]) -> bool:
        return all(
            name in attributes and _matches(attributes[name], self._conditions[name])
            for name in names
        )


def _matches(value: Any, condition: Any) -> bool:
    if callable(condition):
        return value is not None and bool(condition(value))
    if isinstance(condition, list | tuple | set | frozenset):
        return value == condition or value in list(condition)
    return value == condition
