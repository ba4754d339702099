"""Rows: the form that facts take inside the store, because tuples hash and compare at C speed.

A string, an int, a float, a date or None stands for itself. A value with parts becomes a tuple that
starts with its class: `Plan(Build("Temple"))` is `(Plan, (Build, "Temple"))`, and `(3, 4)` is
`(tuple, 3, 4)`.

Equal rows are indistinguishable, so what is read back never depends on what was told first: a
whole float is stored as an int, a boolean is tagged and so differs from 0 and 1, and NaN is
refused.
"""

import dataclasses
import enum
import functools
import numbers
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from fractions import Fraction
from itertools import repeat, starmap
from operator import iadd, itemgetter
from sys import getsizeof
from types import CodeType, FunctionType, MemberDescriptorType
from typing import Any

import attrs

from freeciv_tms.engine._errors import FactError
from freeciv_tms.engine._terms.facts import (
    Blank,
    Fact,
    Not,
    PerClass,
    field_names,
    is_frozen,
    is_term_class,
    per_class,
    show,
    template_of,
)
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.scalars import SCALARS, scalar_of

Row = tuple[Any, ...]
Convert = Callable[[Any], Any]
Setter = Callable[[Any, Any], None]


def encode(value: object) -> Any:
    return _ENCODERS[type(value)](value)


def decode(value: Any) -> Any:
    return _DECODERS[value[0]](value) if type(value) is tuple else value


def rows_of(facts: Iterable[Fact]) -> dict[Row, None]:
    """The rows of these facts, in order and without repeats."""
    if type(facts) is not tuple and (
        isinstance(facts, (Fact, str)) or not hasattr(facts, "__iter__")
    ):
        raise FactError(f"expected a collection of facts, not {facts!r}")
    rows: dict[Row, None] = {}
    for fact in facts:
        try:
            rows[FACT_ENCODERS[type(fact)](fact)] = None
        except FactError as error:
            raise FactError(_locate(fact, error)) from None
        except RecursionError:
            raise FactError(f"a {type(fact).__name__} is nested too deeply") from None
    return rows


def rows_if_facts(things: Iterable[object]) -> tuple[Row, ...] | None:
    """The row of each, or None unless all of them are facts with values in all their fields."""
    try:
        return tuple([FACT_ENCODERS[type(each)](each) for each in things])
    except (FactError, RecursionError):
        return None


def row_of(fact: Fact) -> Row:
    (row,) = rows_if_facts((fact,)) or rows_of((fact,))
    return row


def negate(row: Row) -> Row:
    opposite: Row = row[1] if row[0] is Not else (Not, row)
    return opposite


def is_overgrown(row: Row) -> bool:
    """Whether a row is so deep or large that only a runaway rule can have built it."""
    for part in row[1:]:
        if type(part) is tuple or getsizeof(part) > 1000:
            break
    else:
        return False
    size = depth = 0
    layer: list[Any] = [row]
    while layer and size < 100_000 and depth < 200:
        depth += 1
        parts = [part for term in layer for part in term]
        ratios = (n for part in parts if type(part) is Fraction for n in part.as_integer_ratio())
        size += sum(n.bit_length() for n in ratios)  # Long fractions are far slower than long ints.
        size += sum(getsizeof(p) >> 6 for p in parts if type(p) in (int, str, bytes)) + len(parts)
        layer = [part for part in parts if type(part) is tuple]
    return size >= 100_000 or depth >= 200


@per_class
def check_class(cls: type) -> None:
    """Refuse a class whose instances could change, or would lose something as a row."""
    fieldless = issubclass(cls, Fact) and not vars(cls).get("__annotations__")
    decorated = "__attrs_attrs__" in vars(cls) or "__dataclass_fields__" in vars(cls)
    if not decorated and not (fieldless and is_term_class(cls)):
        raise FactError(f"{cls.__name__} needs the decorator @attrs.frozen")
    if not is_frozen(cls):
        remedy = "@attrs.frozen" if attrs.has(cls) else "@dataclass(frozen=True)"
        raise FactError(f"{cls.__name__} is mutable; define it with {remedy}")
    if issubclass(cls, Fact):
        template_of(cls)


def _locate(fact: object, error: FactError) -> str:
    if not isinstance(fact, Fact):
        return f"{fact!r} is not a fact: {error}"
    for name in field_names(type(fact)):
        try:
            encode(getattr(fact, name))
        except FactError:
            return f"{show(fact)}, field {name!r}: {error}"
    return str(error)


def _refuse(message: str) -> Convert:
    def refuse(value: object) -> None:
        raise FactError(message)

    return refuse


def _fact_encoder(cls: type) -> Convert:
    if issubclass(cls, Fact):
        return _encode_denial if cls is Not else _ENCODERS[cls]
    if issubclass(cls, Collection | Iterator) and not issubclass(cls, str | bytes):
        return _refuse("pass facts one by one, unpacking a collection with *")
    return _refuse("a fact is an instance of a subclass of Fact, decorated with @attrs.frozen")


def _encode_denial(denial: Not) -> Row:
    fact = denial.fact
    if type(fact) is Not:
        return FACT_ENCODERS[type(fact.fact)](fact.fact)  # type: ignore[no-any-return]
    return Not, FACT_ENCODERS[type(fact)](fact)


def _encode_float(value: Any) -> int | float:
    number = float(value)
    if number != number:
        raise FactError("NaN equals nothing, not even itself; use None for a missing number")
    return int(number) if number.is_integer() else number


def _encoder(cls: type) -> Convert:
    if cls is type(None):
        return lambda value: None
    if cls is bool or (cls.__module__ == "numpy" and cls.__name__.startswith("bool")):
        return lambda value: (bool, 1) if value else (bool, 0)
    if issubclass(cls, enum.Enum):
        return lambda member: (cls, encode(member.value))
    if issubclass(cls, str):
        return str.__str__
    if scalar := scalar_of(cls):
        return scalar.stored
    if issubclass(cls, numbers.Real):
        return int if issubclass(cls, numbers.Integral) else _encode_float
    if issubclass(cls, tuple):
        return _encode_tuple
    if issubclass(cls, frozenset):
        return lambda members: (frozenset, *in_order(set(map(encode, members))))
    if cls is Blank:
        return _refuse("ANY belongs in patterns; a fact needs a value")
    if is_term_class(cls) or issubclass(cls, Fact) or dataclasses.is_dataclass(cls):
        check_class(cls)
        return _term_encoder(cls)
    return _refuse(
        f"a {cls.__name__} cannot be part of a fact; use a string, number, boolean, None, date,"
        " time, UUID, bytes, enum member, tuple, frozenset, or frozen attrs value or dataclass"
    )


def _encode_tuple(items: tuple[Any, ...]) -> Row:
    for item in items:
        if type(item) is not int and type(item) is not str:
            return (tuple, *map(encode, items))
    return (tuple, *items)


def _term_encoder(cls: type) -> Convert:
    names = {f"field{number}": name for number, name in enumerate(field_names(cls))}
    code = _encoder_code(len(names))
    renamed = code.replace(co_names=tuple(names.get(name, name) for name in code.co_names))
    return FunctionType(renamed, {"cls": cls, "encoders": _ENCODERS})


@functools.cache
def _encoder_code(width: int) -> CodeType:
    """Compiling is slow, so classes with as many fields share their code, under other names."""
    fields = "".join(
        f"v if (t := type(v := term.field{number})) is str or t is int else encoders[t](v), "
        for number in range(width)
    )
    return eval(f"lambda term: (cls, {fields})").__code__  # type: ignore[no-any-return]


def _decoder(cls: type) -> Convert:
    if cls is tuple:
        return lambda row: tuple([decode(v) if type(v) is tuple else v for v in row[1:]])
    if cls is frozenset:
        return lambda row: frozenset(map(decode, row[1:]))
    if cls in SCALARS:
        return itemgetter(1)
    if not is_term_class(cls):
        return lambda row: cls(decode(row[1]))
    setters, resets = _setters(cls)
    fields = list(enumerate(setters, 1))

    def convert(row: Row) -> Any:
        term: Any = object.__new__(cls)
        for position, setter in fields:
            value = row[position]
            setter(term, _DECODERS[value[0]](value) if type(value) is tuple else value)
        for reset in resets:
            reset(term, None)
        return term

    return convert


def assemble(cls: type, values: Iterable[Any]) -> Any:
    """A term with these values in its fields, which no converter or validator is shown."""
    term: Any = object.__new__(cls)
    setters, resets = _setters(cls)
    for setter, value in zip(setters, values, strict=True):
        setter(term, value)
    for reset in resets:
        reset(term, None)
    return term


def decode_all(cls: type, rows: Collection[Row], terms: "Terms | None" = None) -> list[Any]:
    """The facts of many rows of one class, built a column at a time so that the loops run in C."""
    setters, resets = _setters(cls)
    if len(rows) < 8 or resets:
        return list(map(_DECODERS[cls], rows))
    facts: list[Any] = list(starmap(object.__new__, repeat((cls,), len(rows))))
    term_of = (Terms() if terms is None else terms).__getitem__
    cells: list[Any] = functools.reduce(iadd, rows, [])
    for position, setter in enumerate(setters, 1):
        column = cells[position :: len(setters) + 1]
        values = map(term_of, column) if tuple in map(type, column) else column
        deque(starmap(setter, zip(facts, values, strict=True)), maxlen=0)
    return facts


class Terms(dict[Any, Any]):
    """Decodes values, so that a term that occurs many times is built once."""

    def __missing__(self, value: Any) -> Any:
        self[value] = term = _DECODERS[value[0]](value) if type(value) is tuple else value
        return term


@per_class
def _setters(cls: type) -> tuple[list[Setter], list[Setter]]:
    """How to set each field of a term, and how to clear its cached hash if it has one.

    Fields are set directly: they have been through the class's converters and validators once,
    and a frozen __init__ takes twice as long.
    """
    caches = _HASH_CACHE in getattr(getattr(cls.__hash__, "__code__", None), "co_names", ())
    return [_setter(cls, name) for name in field_names(cls)], [_setter(cls, _HASH_CACHE)] * caches


def _setter(cls: type, name: str) -> Setter:
    slot = getattr(cls, name, None)
    if isinstance(slot, MemberDescriptorType):
        return slot.__set__
    return lambda term, value: object.__setattr__(term, name, value)


_HASH_CACHE = "_attrs_cached_hash"
_ENCODERS = PerClass(_encoder)
FACT_ENCODERS = PerClass(_fact_encoder)
_DECODERS = PerClass(_decoder)
