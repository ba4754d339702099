"""Values to plain JSON data and back, led by the types of their fields.

A value is an object of the fields that differ from their defaults. Reading checks every type, and
an error gives the path to the item at fault, such as `cities[2].size`.
"""

import numbers
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, Literal, TypeVar

import attrs

from freeciv_tms.game._errors import ReadError

T = TypeVar("T")
Reader = Callable[[Any], Any]


class _Misfit(Exception):
    """Data of the wrong shape. The path to it is gathered on the way out."""

    path = ""


def to_plain(value: object, *, compact: bool = False) -> Any:
    """The value as JSON data. `compact` writes named tuples as lists."""

    def plain(item: Any) -> Any:
        if attrs.has(type(item)):
            fields = [
                (f.name, getattr(item, f.name), _default(f)) for f in attrs.fields(type(item))
            ]
            return {name: plain(part) for name, part, default in fields if part != default}
        if isinstance(item, Mapping):
            return {str(key): plain(part) for key, part in item.items()}
        if hasattr(item, "_fields"):
            return plain(_without_defaults(item) if compact else item._asdict())
        if isinstance(item, tuple | list | frozenset):
            return [plain(part) for part in (sorted(item) if isinstance(item, frozenset) else item)]
        return item

    return plain(value)


def from_plain(kind: type[T], data: object, where: str) -> T:
    """The value of this kind that the data describes. `where` names the data in an error."""
    try:
        value: T = _reader(kind)(data)  # type: ignore[arg-type]
    except _Misfit as misfit:
        raise ReadError(f"{where}{misfit.path}: {misfit}") from None
    return value


def _default(field: "attrs.Attribute[Any]") -> object:
    default: Any = field.default
    return default.factory() if hasattr(default, "factory") else default


def _without_defaults(item: Any) -> list[Any]:
    parts, defaults = list(item), item._field_defaults
    while parts and defaults.get(item._fields[len(parts) - 1], attrs.NOTHING) == parts[-1]:
        parts.pop()
    return parts


@cache
def _reader(kind: Any) -> Reader:
    origin, args = typing.get_origin(kind), typing.get_args(kind)
    if origin in (types.UnionType, typing.Union):
        present = _reader(args[0])
        return lambda data: None if data is None else present(data)
    if origin is Literal:
        return _choice(args)
    if origin is Mapping:
        return _mapping(args[0], _reader(args[1]))
    if origin is frozenset or (origin is tuple and args[-1] is ...):
        item = _reader(args[0])
        return lambda data: origin(_each((n, item, part) for n, part in enumerate(_listed(data))))
    if origin is tuple:
        return _fixed([_reader(arg) for arg in args])
    return _scalar(kind) if kind in (int, str, bool) else _record(kind)


def _each(parts: Iterable[tuple[int | str, Reader, Any]]) -> list[Any]:
    values = []
    for step, reader, data in parts:
        try:
            values.append(reader(data))
        except _Misfit as misfit:
            misfit.path = (f"[{step}]" if isinstance(step, int) else f".{step}") + misfit.path
            raise
    return values


def _expected(what: str, data: object) -> _Misfit:
    return _Misfit(f"expected {what}, not {data!r:.60}")


def _listed(data: object) -> list[Any]:
    if not isinstance(data, list | tuple | set | frozenset):
        raise _expected("a list", data)
    return list(data)


def _scalar(kind: type) -> Reader:
    def read(data: object) -> object:
        if type(data) is kind:
            return data
        if kind is int and isinstance(data, numbers.Integral) and not isinstance(data, bool):
            return int(data)  # as from numpy
        raise _expected({int: "a whole number", str: "a string"}.get(kind, "true or false"), data)

    return read


def _choice(choices: tuple[str, ...]) -> Reader:
    def read(data: object) -> object:
        if data not in choices:
            raise _expected(f"one of {', '.join(choices)}", data)
        return data

    return read


def _fixed(readers: list[Reader]) -> Reader:
    def read(data: object) -> tuple[Any, ...]:
        if len(parts := _listed(data)) != len(readers):
            raise _expected(f"a list of {len(readers)}", data)
        return tuple(_each(zip(range(len(parts)), readers, parts, strict=True)))

    return read


def _mapping(key_kind: type, item: Reader) -> Reader:
    def key(written: object) -> object:
        numeric = key_kind is int and isinstance(written, str) and written.isdecimal()
        return _reader(key_kind)(int(str(written)) if numeric else written)

    def read(data: object) -> dict[Any, Any]:
        if not isinstance(data, Mapping):
            raise _expected("an object", data)
        values = _each((str(name), item, part) for name, part in data.items())
        return dict(zip(map(key, data), values, strict=True))

    return read


def _record(kind: Any) -> Reader:
    hints = typing.get_type_hints(kind)
    readers = {name: _reader(hint) for name, hint in hints.items() if not name.startswith("_")}
    if attrs.has(kind):
        required = {field.name for field in attrs.fields(kind) if field.default is attrs.NOTHING}
    else:
        required = readers.keys() - kind._field_defaults.keys()
    in_order = issubclass(kind, tuple)

    def read(data: Any) -> object:
        if in_order and isinstance(data, list | tuple) and len(data) <= len(readers):
            data = dict(zip(readers, data, strict=False))
        elif not isinstance(data, Mapping):
            raise _expected("an object", data)
        if not required <= data.keys() <= readers.keys():
            raise _Misfit(_wrong_keys(set(data), required, list(readers)))
        values = _each([(name, readers[name], part) for name, part in data.items()])
        return kind(**dict(zip(data, values, strict=True)))

    return read


def _wrong_keys(given: set[Any], required: set[str], known: list[str]) -> str:
    if unknown := sorted(map(str, given - set(known))):
        return f"{unknown[0]!r} is not one of its keys, which are {', '.join(known)}"
    return f"needs {' and '.join(map(repr, sorted(required - given)))}"
