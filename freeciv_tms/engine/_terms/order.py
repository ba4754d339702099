"""One order for all encoded values, which agrees with Python's own wherever that is defined.

Numbers of every kind are ordered by value, booleans and the members of an IntEnum among them.
"""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from fractions import Fraction
from numbers import Number
from typing import Any

from freeciv_tms.engine._terms.facts import per_class

_END, _NONE, _NUMBER, _TEXT, _TUPLE, _CLASS, _OTHER = range(7)


def in_order(values: Iterable[Any]) -> list[Any]:
    """Encoded values, sorted in an order that depends on nothing but themselves."""
    ordered = list(values)
    try:
        ordered.sort()
    except TypeError:
        return _by_class_of_subject(ordered) or _by_part(ordered, 0)
    return ordered


def _by_class_of_subject(rows: list[Any]) -> list[Any] | None:
    """The usual case, if it is the case: rows of one class, whose first fields are terms."""
    groups = defaultdict[Any, list[Any]](list)
    try:
        for row in rows:
            groups[row[0], row[1][0]].append(row)
    except (TypeError, IndexError):
        return None
    if not all(isinstance(tag, type) and not _is_number(tag) for tags in groups for tag in tags):
        return None
    return [row for tags in sorted(groups, key=sort_key) for row in _sorted(groups[tags], 1)]


def _sorted(values: list[Any], position: int) -> list[Any]:
    try:
        return sorted(values)
    except TypeError:
        return _by_part(values, position)


def _by_part(values: list[Any], position: int) -> list[Any]:
    """Sort values that agree before this position, and that Python cannot compare.

    Mostly it is classes that it cannot, and once they are told apart it can do the rest.
    """
    groups: dict[Any, list[Any]] = {}
    for value in values:
        if type(value) is not tuple or len(value) <= position:
            return sorted(values, key=sort_key)
        groups.setdefault(value[position], []).append(value)
    if position == 0 and any(not isinstance(tag, type) or _is_number(tag) for tag in groups):
        return sorted(values, key=sort_key)
    return [value for part in in_order(groups) for value in _sorted(groups[part], position + 1)]


def untagged(value: Any) -> Any:
    """The value without the tags that tell True from 1, or an enum member from its text."""
    if type(value) is not tuple:
        return value
    if issubclass(value[0], str | Number):
        return value[1]
    return value[0], *map(untagged, value[1:])


def sort_key(value: Any) -> list[Any]:
    key: list[Any] = []
    _spell(value, key)
    return key


def _spell(value: Any, key: list[Any]) -> None:
    """Append the value to a flat key, each part behind the rank of its kind."""
    kind = type(value)
    if kind is tuple:
        if len(value) == 2 and isinstance(value[0], type) and _is_number(value[0]):
            key += _NUMBER, value[1], _OTHER + 1, value[0].__name__, value[0].__module__
            return
        key.append(_TUPLE)
        for part in value:
            if type(part) is str:
                key += _TEXT, part
            elif type(part) is int:
                key += _NUMBER, part
            else:
                _spell(part, key)
        key.append(_END)
    elif kind is str:
        key += _TEXT, value
    elif kind in (int, float, Decimal, Fraction):
        key += _NUMBER, value
    elif isinstance(value, type):
        key += _CLASS, value.__name__, value.__module__
    elif value is None:
        key.append(_NONE)
    else:
        key += _OTHER, kind.__name__, kind is datetime and value.tzinfo is not None, value


@per_class
def _is_number(cls: type) -> bool:
    return issubclass(cls, int | float | Decimal | Fraction)
