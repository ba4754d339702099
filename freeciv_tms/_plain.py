"""Values to plain JSON data and back, led by the types of their fields.

A value is an object of its fields. Where its class cannot be told from its place, as with an
action or an order, the key "type" names it. Reading checks every type, and an error gives the path
to the item at fault, such as `cities[2].size`.
"""

import enum
import numbers
import typing
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, Literal, TypeVar

import attrs

from freeciv_tms._errors import ReadError
from freeciv_tms._hints import did_you_mean
from freeciv_tms._kinds import (
    TAG,
    UNIONS,
    family,
    is_enum,
    is_record,
    named,
    neighbours,
    parts_of,
    relatives,
    tag_of,
    unwrapped,
)

T = TypeVar("T")
Reader = Callable[[Any], Any]
SCALARS = {int: "a whole number", float: "a number", str: "a string", bool: "true or false"}


class _Misfit(Exception):
    """Data of the wrong shape. The path to it is gathered on the way out."""

    path = ""
    wanted = ""  # the shape, if the data has another altogether


def to_plain(value: object, *, compact: bool = False) -> Any:
    """The value as JSON data, without defaults. `compact` writes named tuples as lists."""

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


def to_tagged(value: object) -> Any:
    """The value as JSON data in which each object names its class, and has all of its fields."""
    kind: Any = type(value)
    if isinstance(value, enum.Enum):
        return {TAG: tag_of(kind), "name": value.name}
    if is_record(kind):
        fields = {part.key: to_tagged(getattr(value, part.attribute)) for part in parts_of(kind)}
        return {TAG: tag_of(kind), **fields}
    if isinstance(value, tuple | list | frozenset):
        return list(map(to_tagged, sorted(value) if isinstance(value, frozenset) else value))
    if isinstance(value, Mapping):
        return {str(key): to_tagged(part) for key, part in value.items()}
    return int(value) if _is_whole(value) else value  # type: ignore[call-overload]


def from_plain(kind: type[T], data: object, where: str) -> T:
    """The value of this kind that the data describes. `where` names the data in an error."""
    try:
        value: T = _reader(kind)(data)  # type: ignore[arg-type]
    except _Misfit as misfit:
        raise ReadError(f"{where}{misfit.path}: {misfit}") from None
    except RecursionError:
        raise ReadError(f"{where}: is nested too deeply") from None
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
def _reader(kind: Any, owner: type = object) -> Reader:
    """The reader of a type, as it is used in a field of `owner`."""
    kind = unwrapped(kind)
    origin, args = typing.get_origin(kind) or kind, typing.get_args(kind)
    if origin in UNIONS:
        return _either([_reader(arg, owner) for arg in args if arg is not type(None)], args)
    if origin is Literal:
        return _choice(args)
    if origin is Mapping:
        key, value = args or (str, Any)
        return _mapping(key, _reader(value, owner))
    if origin is tuple and args and args[-1] is not ...:
        return _fixed([_reader(arg, owner) for arg in args])
    if origin in (tuple, frozenset):
        item = _reader(args[0] if args else Any, owner)
        return lambda data: origin(_each((n, item, part) for n, part in enumerate(_listed(data))))
    if kind in SCALARS:
        return _scalar(kind)
    if is_enum(kind):
        return _member(kind)
    return _record(origin) if is_record(origin) else _untyped(owner)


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
    misfit = _Misfit(f"expected {what}, not {data!r:.60}")
    misfit.wanted = what
    return misfit


def _listed(data: object) -> list[Any]:
    if not isinstance(data, list | tuple | set | frozenset):
        raise _expected("a list", data)
    return list(data)


def _is_whole(data: object) -> bool:
    return isinstance(data, numbers.Integral) and not isinstance(data, bool)  # numpy's too


def _scalar(kind: type) -> Reader:
    def read(data: Any) -> object:
        if type(data) is kind or (kind in (str, float) and isinstance(data, kind)):
            return data
        if kind in (int, float) and _is_whole(data):
            return int(data)
        raise _expected(SCALARS[kind], data)

    return read


def _either(readers: list[Reader], options: tuple[Any, ...]) -> Reader:
    optional = type(None) in options

    def read(data: object) -> object:
        if data is None and optional:
            return None
        misfits = []
        for reader in readers:
            try:
                return reader(data)
            except _Misfit as misfit:
                misfits.append(misfit)
        # An option that got past the data's outer shape knows best what is wrong.
        for close in misfits:
            if close.path or not close.wanted:
                raise close
        raise _expected(" or ".join(dict.fromkeys(misfit.wanted for misfit in misfits)), data)

    return read


def _choice(choices: tuple[object, ...]) -> Reader:
    def read(data: object) -> object:
        if data not in choices:
            raise _expected(f"one of {', '.join(map(str, choices))}", data)
        return data

    return read


def _member(kind: Any) -> Reader:
    name = _choice(tuple(kind.__members__))

    def read(data: object) -> object:
        if not isinstance(data, Mapping) or data.get(TAG) != tag_of(kind):
            raise _expected(f"an object of type {tag_of(kind)}", data)
        return kind[name(data.get("name"))]

    return read


def _untyped(owner: type) -> Reader:
    def read(data: object) -> object:
        if isinstance(data, list):
            return tuple(_each((n, read, part) for n, part in enumerate(data)))
        if not isinstance(data, Mapping):
            return data
        kind = _tagged_class(data, [*neighbours(owner), *relatives(owner)])
        return _reader(kind)(data)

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


def _tagged_class(data: Mapping[str, Any], choices: list[type]) -> type:
    if TAG not in data:
        raise _Misfit(f"needs {TAG!r}")
    if kind := named(str(data[TAG]), choices):
        return kind
    names = sorted({choice.__name__ for choice in choices})
    hint = did_you_mean(data[TAG], names, otherwise=f"choose from {', '.join(names):.400}")
    raise _Misfit(f"{data[TAG]!r:.60} is not a {TAG} that fits here{hint}")


def _record(kind: Any) -> Reader:
    names = [part.argument for part in parts_of(kind)]
    in_order, has_own_tag = issubclass(kind, tuple), TAG in names
    required = sum(part.required for part in parts_of(kind))
    is_base = attrs.has(kind) and kind not in family(kind)

    def read(data: Any) -> object:
        if isinstance(data, kind):
            return data
        if in_order and isinstance(data, list | tuple) and len(data) <= len(names):
            if len(data) < required:
                raise _Misfit(_wrong_keys(set(names[: len(data)]), set(names[:required]), names))
            return kind(*_each(zip(names, _in_order(kind), data, strict=False)))
        if not isinstance(data, Mapping):
            raise _expected("an object", data)
        if not is_base and (f"{TAG}_" if has_own_tag else TAG) not in data:
            return _fields(kind, False)(data)
        fields = {key: part for key, part in data.items() if key != TAG}
        return _fields(_tagged_class(data, family(kind)), True)(fields)

    return read


@cache
def _in_order(kind: Any) -> list[Reader]:
    return [_reader(part.kind, kind) for part in parts_of(kind)]


@cache
def _fields(kind: Any, tagged: bool) -> Reader:
    parts = {part.key if tagged else part.argument: part for part in parts_of(kind)}
    readers = {key: _reader(part.kind, kind) for key, part in parts.items()}
    required = {key for key, part in parts.items() if part.required}

    def read(data: Mapping[str, Any]) -> object:
        if not required <= data.keys() <= readers.keys():
            raise _Misfit(_wrong_keys(set(data), required, list(readers)))
        values = _each([(key, readers[key], part) for key, part in data.items()])
        try:
            return kind(**{parts[key].argument: v for key, v in zip(data, values, strict=True)})
        except (TypeError, ValueError) as error:  # from the class's own validators
            raise _Misfit(str(error.args[0] if error.args else error)) from None

    return read


def _wrong_keys(given: set[Any], required: set[str], known: list[str]) -> str:
    if unknown := sorted(map(str, given - set(known))):
        return f"{unknown[0]!r} is not one of its keys, which are {', '.join(known)}"
    return f"needs {' and '.join(map(repr, sorted(required - given)))}"
