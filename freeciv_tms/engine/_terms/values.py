"""Field values as JSON, and back.

A tuple is an array, a term is `{"type": name, "fields": {...}}`, and an enum member is
`{"type": name, "value": ...}`. Any other value that JSON lacks is an object with one key, as in
`{"date": "2026-01-31"}`. Reading builds only classes that the caller lists.
"""

import enum
import math
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from freeciv_tms.engine._errors import FactError
from freeciv_tms.engine._terms.facts import field_names, is_term
from freeciv_tms.engine._terms.order import sort_key
from freeciv_tms.engine._terms.rows import assemble, encode
from freeciv_tms.engine._terms.scalars import SCALARS, scalar_of

_READERS = {scalar.name: scalar.read for scalar in SCALARS.values()}


def to_json(value: Any, name: Callable[[type], str] = lambda cls: cls.__name__) -> Any:
    if isinstance(value, enum.Enum):
        return {"type": name(type(value)), "value": to_json(value.value, name)}
    if isinstance(value, tuple):
        return [to_json(item, name) for item in value]
    if isinstance(value, frozenset):
        members = sorted(value, key=lambda member: sort_key(encode(member)))
        return {"frozenset": [to_json(member, name) for member in members]}
    if scalar := scalar_of(type(value)):
        return {scalar.name: scalar.write(value)}
    if is_term(value):
        fields = {key: to_json(getattr(value, key), name) for key in field_names(type(value))}
        return {"type": name(type(value)), "fields": fields}
    if isinstance(value, float) and math.isinf(value):
        return {"infinity": 1 if value > 0 else -1}
    return value


def from_json(data: Any, classes: Mapping[str, Any]) -> Any:
    if isinstance(data, list):
        return tuple(from_json(item, classes) for item in data)
    if not isinstance(data, dict):
        return data
    if "infinity" in data:
        return math.copysign(math.inf, data["infinity"])
    if "frozenset" in data:
        return frozenset(from_json(member, classes) for member in data["frozenset"])
    for kind in data.keys() & _READERS.keys():
        return _READERS[kind](data[kind])
    cls = classes.get(data["type"])
    if cls is None:
        raise FactError(
            f"it has a {data['type']}, which no pack mentions; list that class in types="
        )
    if issubclass(cls, enum.Enum):
        return cls(from_json(data["value"], classes))
    if set(data["fields"]) != set(field_names(cls)):
        raise FactError(
            f"its {cls.__name__} has the fields ({', '.join(data['fields'])}),"
            f" but the class has ({', '.join(field_names(cls))})"
        )
    # The values have been through the converters once, and a second time might change them.
    term = assemble(cls, [from_json(data["fields"][name], classes) for name in field_names(cls)])
    if attrs.has(cls):
        attrs.validate(term)
    return term
