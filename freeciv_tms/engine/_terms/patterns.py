"""Patterns: rows with variables in them."""

import enum
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from freeciv_tms._hints import did_you_mean
from freeciv_tms.engine._errors import UsageError
from freeciv_tms.engine._terms.facts import ANY, Blank, field_names, is_term_class
from freeciv_tms.engine._terms.rows import Row, decode


class Var:
    """A logic variable. Each is itself alone, whatever its name; ANY makes one without a name."""

    __slots__ = ("name",)

    def __init__(self, name: str = "") -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name or "ANY"


Pattern = Any
Bindings = Mapping[Var, Any]


class Wanted(NamedTuple):
    """Some rows, and all that fit some patterns."""

    rows: Collection[Row]
    patterns: Collection[Pattern]


def variables(pattern: Pattern) -> list[Var]:
    """The pattern's variables, from left to right, with repeats."""
    if type(pattern) is not tuple:
        return [pattern] if type(pattern) is Var else []
    found = []
    for part in pattern:
        if type(part) is Var:
            found.append(part)
        elif type(part) is tuple:
            found += variables(part)
    return found


def is_known(pattern: Pattern, bound: Container[Var]) -> bool:
    """Whether all of the pattern's variables are bound."""
    if type(pattern) is not tuple:
        return type(pattern) is not Var or pattern in bound
    return all([var in bound for var in variables(pattern)])  # noqa: C419 (a list is quicker)


def classes(pattern: Pattern) -> Iterator[type]:
    """The classes of the facts, terms and enum members in a pattern or a row."""
    if type(pattern) is tuple:
        if is_term_class(pattern[0]) or issubclass(pattern[0], enum.Enum):
            yield pattern[0]
        for part in pattern[1:]:
            yield from classes(part)


def match(pattern: Pattern, value: Any, bindings: dict[Var, Any]) -> bool:
    """Whether the value fits the pattern. Extends the bindings on the way."""
    if type(pattern) is Var:
        return bool(bindings.setdefault(pattern, value) == value)
    if type(pattern) is not tuple:
        return bool(pattern == value)
    if type(value) is not tuple or pattern[0] is not value[0] or len(pattern) != len(value):
        return False
    return all(match(part, item, bindings) for part, item in zip(pattern, value, strict=True))


def overlap(one: Pattern, other: Pattern) -> bool:
    """Whether some row could fit both patterns, taking each variable to stand for anything."""
    if type(one) is not tuple or type(other) is not tuple:
        return type(one) is Var or type(other) is Var or bool(one == other)
    if len(one) != len(other):
        return False
    for a, b in zip(one, other):  # noqa: B905 (they are of one length, and `strict` is slow)
        if not (a is b or type(a) is Var or type(b) is Var or overlap(a, b)):
            return False
    return True


def substitute(pattern: Pattern, bindings: Bindings) -> Pattern:
    if type(pattern) is tuple:
        return tuple([substitute(part, bindings) for part in pattern])
    return bindings.get(pattern, pattern) if type(pattern) is Var else pattern


def keyed_patterns(rows: Iterable[Row], key: Collection[str]) -> list[Pattern]:
    """For each row, the pattern of all those that agree with it in the fields of the key."""
    blanks: dict[type, list[Var | None]] = {}
    found: dict[Pattern, Row] = {}
    for row in rows:
        if (cls := row[0]) not in blanks:
            names = field_names(cls)
            for name in (name for name in key if name not in names):
                hint = did_you_mean(str(name), names, otherwise=f"it has {', '.join(names)}")
                raise UsageError(f"{cls.__name__} has no field {name!r}{hint}")
            blanks[cls] = [None, *(None if name in key else Var() for name in names)]
        pattern = tuple([blank or part for blank, part in zip(blanks[cls], row, strict=True)])
        if (twin := found.setdefault(pattern, row)) is not row:
            raise UsageError(f"{decode(twin)!r} and {decode(row)!r} have the same key")
    return list(found)


def display(pattern: Pattern, blank: Callable[[Var], Blank] = lambda var: ANY) -> Any:
    """The pattern as a fact or term, with blanks where its variables stand."""
    return decode(substitute(pattern, {var: blank(var) for var in variables(pattern)}))


def by_name(var: Var) -> Blank:
    return Blank(var.name) if var.name else ANY


def sketch(pattern: Pattern) -> Any:
    """The pattern as a fact with ANY in it, but for variables whose repetition matters."""
    found = variables(pattern)
    return display(pattern, lambda var: by_name(var) if found.count(var) > 1 else ANY)
