"""JSON schemas of the data that `_plain.to_tagged` writes and `_plain.from_plain` reads."""

import inspect
import typing
from collections.abc import Mapping
from typing import Any, Literal

from freeciv_tms._kinds import TAG, UNIONS, family, is_enum, is_record, parts_of, tag_of, unwrapped

Schema = dict[str, Any]

DIALECT = "https://json-schema.org/draft/2020-12/schema"
SCALARS = {int: "integer", float: "number", str: "string", bool: "boolean", type(None): "null"}


def schema_of(kind: type) -> Schema:
    """The schema of a record, or for a base class that of any of the subclasses defined so far."""
    definitions: dict[str, Schema] = {}
    alone = family(kind) == [kind]
    body = _record(kind, definitions) if alone else _schema(kind, definitions)
    nested = {"$defs": definitions} if definitions else {}
    return {"$schema": DIALECT, "type": "object", **body, **nested}


def _schema(kind: Any, definitions: dict[str, Schema]) -> Schema:
    kind = unwrapped(kind)
    origin = typing.get_origin(kind) or kind
    if origin is Literal:
        return {"enum": list(typing.get_args(kind))}
    if kind in SCALARS:
        return {"type": SCALARS[kind]}
    if is_enum(kind):
        return _object(kind, {"name": {"enum": list(kind.__members__)}}, ["name"])
    if is_record(origin):
        return _any_of([_reference(member, definitions) for member in family(origin)])
    args = typing.get_args(kind)
    inner = [_schema(arg, definitions) for arg in args if arg is not ...]
    if origin in UNIONS:
        return _any_of(inner)
    if origin is Mapping:
        return {"type": "object", "additionalProperties": inner[1] if inner else {}}
    if origin is tuple and args and args[-1] is not ...:
        size = len(args)
        return {"type": "array", "prefixItems": inner, "minItems": size, "maxItems": size}
    if origin in (tuple, frozenset):
        return {"type": "array", "items": inner[0] if inner else {}}
    return {}


def _any_of(schemas: list[Schema]) -> Schema:
    distinct = [schema for n, schema in enumerate(schemas) if schema not in schemas[:n]]
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _reference(kind: type, definitions: dict[str, Schema]) -> Schema:
    name = tag_of(kind).replace("<locals>.", "")
    if name not in definitions:
        definitions[name] = {}  # a record may hold one of its own kind
        definitions[name] = _record(kind, definitions)
    return {"$ref": f"#/$defs/{name}"}


def _record(kind: type, definitions: dict[str, Schema]) -> Schema:
    parts = parts_of(kind)
    properties = {part.key: _schema(part.kind, definitions) for part in parts}
    return _object(kind, properties, [part.key for part in parts if part.required])


def _object(kind: type, properties: dict[str, Schema], required: list[str]) -> Schema:
    return {
        "title": kind.__name__,
        "description": inspect.cleandoc(kind.__doc__ or ""),
        "type": "object",
        "properties": {TAG: {"const": tag_of(kind)}, **properties},
        "required": [TAG, *required],
        "additionalProperties": False,
    }
