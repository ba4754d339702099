"""experta's facts, which are open dictionaries, as the engine's, which have fixed fields.

An experta class that shares its name with a class of the vocabulary stands for that class. Any
other gets a class made for it, with a slot for each key that some pattern mentions, so that joins
are indexed and strata can tell `Fact(name=...)` from `Fact(greeting=...)`. A slot holds `(value,)`,
or None if the fact lacks the key. The remaining keys go into a last field.
"""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

import attrs

from freeciv_tms.bridges._experta_import import import_experta
from freeciv_tms.engine import ANY, Fact, FactError, Term, having

Key = int | str


@attrs.frozen
class Dictionary(Term):
    items: tuple[tuple[Any, Any], ...]


@attrs.frozen
class Set(Term):
    members: tuple[Any, ...]


class Slotted(Fact):
    __slots__ = ()
    keys: ClassVar[tuple[Key, ...]]

    def __repr__(self) -> str:
        *slots, rest = attrs.astuple(self, recurse=False)  # type: ignore[arg-type]
        pairs = [
            (k, slot[0]) for k, slot in zip(self.keys, slots, strict=True) if type(slot) is tuple
        ]
        pairs += rest if type(rest) is tuple else ()
        pairs.sort(key=lambda pair: _key_order(pair[0]))
        written = (f"{key}={value!r}" if type(key) is str else repr(value) for key, value in pairs)
        return f"{type(self).__name__}({', '.join(written)})"


@functools.cache
def _slotted_class(name: str, module: str, keys: tuple[Key, ...]) -> type[Slotted]:
    """Cached, so that facts told under one pack still match when it is loaded again."""
    fields = [*(f"slot{number}" for number in range(len(keys))), "rest"]
    body = {"keys": keys, "__module__": module}
    return attrs.make_class(name, fields, (Slotted,), body, frozen=True, slots=True, repr=False)


def _key_order(key: Key) -> tuple[bool, Key]:
    return isinstance(key, str), key


def entries(fact: Any) -> dict[Key, Any]:
    """The keys and values of an experta fact or pattern, without experta's own bookkeeping."""
    return {key: value for key, value in fact.items() if not fact.is_special(key)}


def field_names(cls: type) -> list[str]:
    return [field.name for field in attrs.fields(cls)]


def assemble(cls: type, values: Iterable[Any]) -> Any:
    """A term or pattern, built past any validators, which would refuse variables."""
    return having(cls, **dict(zip(field_names(cls), values, strict=True)))


class Translator:
    """Converts the facts of one engine class. `keys` has those that its patterns mention."""

    def __init__(self, vocabulary: Mapping[str, type], keys: Mapping[type, Iterable[Key]]) -> None:
        self.experta = import_experta()
        self._vocabulary = vocabulary
        self._keys = {cls: tuple(sorted(set(each), key=_key_order)) for cls, each in keys.items()}
        self._origins: dict[type, type] = {}
        for cls in keys:
            self.class_for(cls)

    def class_for(self, cls: type) -> Any:
        """The engine's class for one of experta's, or for one of its own."""
        if not issubclass(cls, self.experta.Fact):
            return cls
        ours = self._vocabulary.get(cls.__name__)
        if ours is None:
            ours = _slotted_class(cls.__name__, cls.__module__, self._keys.get(cls, ()))
        self._origins[ours] = cls
        return ours

    def origins(self) -> list[type[Fact]]:
        return [cls for cls in self._origins if issubclass(cls, Fact)]

    def by_field(self, cls: type, given: Mapping[Key, Any]) -> dict[str, Any]:
        """Positional and named values, all under the names of a vocabulary class's fields."""
        names = field_names(cls)
        known: dict[Key, str] = {**dict(enumerate(names)), **{name: name for name in names}}
        if strays := [key for key in given if key not in known]:
            raise FactError(
                f"{cls.__name__} has no field {strays[0]!r}, only ({', '.join(names)}); rename your"
                " class, or pass vocabulary=() if it is not meant to be that fact"
            )
        return {known[key]: value for key, value in given.items()}

    def inward(self, value: Any) -> Any:
        """A value of experta's as the engine holds it."""
        if isinstance(value, self.experta.Fact):
            return self._fact_inward(value)
        if isinstance(value, Mapping):
            return Dictionary(tuple(sorted(map(self.inward, value.items()), key=repr)))
        if isinstance(value, set | frozenset):
            return Set(tuple(sorted(map(self.inward, value), key=repr)))
        if isinstance(value, list | tuple):
            return tuple(map(self.inward, value))
        return value

    def _fact_inward(self, fact: Any) -> Any:
        fact.validate()
        cls = self.class_for(type(fact))
        given = {key: self.inward(value) for key, value in entries(fact).items()}
        if issubclass(cls, Slotted):
            slots = [(given.pop(key),) if key in given else None for key in cls.keys]
            rest = tuple((key, given[key]) for key in sorted(given, key=_key_order))
            return assemble(cls, [*slots, rest])
        named = self.by_field(cls, given)
        if lacking := [name for name in field_names(cls) if name not in named]:
            raise FactError(f"{fact!r} needs a value for {lacking[0]!r}")
        return cls(**named)

    def outward(self, value: Any) -> Any:
        """A value of the engine's as experta's rules expect it."""
        if type(value) is Dictionary:
            return self.experta.utils.freeze(dict(map(self.outward, value.items)))
        if type(value) is Set:
            return frozenset(map(self.outward, value.members))
        if type(value) is tuple:
            return tuple(map(self.outward, value))
        if type(value) not in self._origins:
            return value
        values = [self.outward(getattr(value, name)) for name in field_names(type(value))]
        if isinstance(value, Slotted):
            slots = zip(value.keys, values[:-1], strict=True)
            pairs = [*((key, slot[0]) for key, slot in slots if slot), *values[-1]]
        else:
            pairs = list(zip(field_names(type(value)), values, strict=True))
        return self._origins[type(value)].from_iter(pairs)  # type: ignore[attr-defined]


def fits(pattern: Any, value: Any) -> bool:
    """Whether a value is an instance of a pattern that has ANY in it."""
    if pattern is ANY:
        return True
    if type(pattern) is tuple:
        return (
            type(value) is tuple and len(value) == len(pattern) and all(map(fits, pattern, value))
        )
    if attrs.has(type(pattern)) and type(value) is type(pattern):
        return all(fits(getattr(pattern, n), getattr(value, n)) for n in field_names(type(value)))
    return bool(pattern == value)
