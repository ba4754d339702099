"""What JSON data needs to know of a class: its fields, their types, and the name it goes by."""

import enum
import inspect
import sys
import types
import typing
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import attrs

TAG = "type"
"""The key that names a value's class. A field called so is written as `type_`."""

UNIONS = (types.UnionType, typing.Union)


class Part(NamedTuple):
    """A field that a class is made with."""

    attribute: str
    argument: str
    kind: Any
    required: bool

    @property
    def key(self) -> str:
        """Its key in an object that also names its class."""
        return f"{TAG}_" if self.argument == TAG else self.argument


def is_record(kind: Any) -> bool:
    """Whether it is an attrs class or a named tuple."""
    return isinstance(kind, type) and (attrs.has(kind) or hasattr(kind, "_fields"))


def is_enum(kind: Any) -> bool:
    return isinstance(kind, enum.EnumMeta)


def unwrapped(kind: Any) -> Any:
    """The type behind a `NewType` or an `Annotated`."""
    if isinstance(kind, typing.NewType):
        return unwrapped(kind.__supertype__)
    return unwrapped(kind.__origin__) if typing.get_origin(kind) is typing.Annotated else kind


@cache
def parts_of(kind: Any) -> tuple[Part, ...]:
    """The fields of a record. One whose type is not given, or cannot be looked up, is `Any`."""
    if attrs.has(kind):
        fields = [
            (field.name, field.alias or field.name, field.type, field.default is attrs.NOTHING)
            for field in attrs.fields(kind)
            if field.init
        ]
    else:
        hints, defaults = inspect.get_annotations(kind), kind._field_defaults
        fields = [(name, name, hints.get(name), name not in defaults) for name in kind._fields]
    return tuple(
        Part(name, argument, _resolved(hint, name, kind), required)
        for name, argument, hint, required in fields
    )


def _resolved(hint: Any, name: str, kind: type) -> Any:
    owner = next((base for base in kind.__mro__ if name in inspect.get_annotations(base)), kind)
    scope = getattr(sys.modules.get(owner.__module__), "__dict__", {})
    holder = types.SimpleNamespace(__annotations__={name: Any if hint is None else hint})
    try:
        return typing.get_type_hints(holder, scope, {owner.__name__: owner})[name]
    except NameError:
        return Any


def family(kind: type) -> list[type]:
    """The classes that a value of this kind can have, oldest first. A mere base is not one."""
    return [
        member
        for member in dict.fromkeys(_descendants(kind))
        # attrs leaves an undecorated twin of each class behind.
        if ("__attrs_attrs__" in vars(member) or (member is kind and is_record(kind)))
        and not inspect.isabstract(member)
        and not _is_base(member)
    ]


def _is_base(kind: type) -> bool:
    """Whether it is there only to be subclassed: it is private, or has no field."""
    return bool(kind.__subclasses__()) and (kind.__name__.startswith("_") or not parts_of(kind))


def _descendants(kind: Any) -> Iterator[type]:
    yield kind
    for child in kind.__subclasses__():
        yield from _descendants(child)


def named(name: str, kinds: list[type]) -> type | None:
    """The class that a tag means. Of those with one name it is the library's, or the newest."""
    found = [kind for kind in reversed(kinds) if name in (kind.__name__, _full_name(kind))]
    found.sort(key=lambda kind: not kind.__module__.startswith("freeciv_tms."))
    return found[0] if found else None


def tag_of(kind: type) -> str:
    """The class's name, with its module's in front if the name alone means another class."""
    meant = named(kind.__name__, relatives(kind))
    return kind.__name__ if meant in (kind, None) else _full_name(kind)


def relatives(kind: type) -> list[type]:
    """The family of the first attrs class among its bases: all actions, for an action."""
    return family(next((base for base in reversed(kind.__mro__) if attrs.has(base)), kind))


def neighbours(kind: type) -> list[type]:
    """What an untyped field of this class may hold: its base's kin, and its module's classes."""
    scope = getattr(sys.modules.get(kind.__module__), "__dict__", {})
    return [*family(kind.__mro__[-2]), *(k for k in scope.values() if is_record(k) or is_enum(k))]


def _full_name(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"
