"""Formulas over ground facts, and the constraints that they become.

One connective is enough: "at least so many of these". It is closed under negation, and stated of
plain literals it is a single clause however many they are.
"""

import itertools
import math
from collections.abc import Iterable
from typing import Any

import attrs

from freeciv_tms.engine._errors import FactError, UsageError
from freeciv_tms.engine._terms.facts import Fact, Not
from freeciv_tms.engine._terms.rows import FACT_ENCODERS, Row, decode, negate, row_of, rows_of

_MOST_CLAUSES = 100_000

Cardinality = tuple[int, tuple[Row, ...]]
"""At least so many of these literals hold. No fact occurs twice. With 1, an ordinary clause."""


@attrs.frozen(repr=False)
class Formula:
    """What `all_of`, `implies` and their kin return, and `constrain` takes."""

    _need: int
    _parts: tuple["Fact | Formula", ...]

    def __repr__(self) -> str:
        return _write(self._need, self._parts)


def all_of(*parts: Fact | Formula) -> Formula:
    """Every part holds. A part is a fact, a formula, or `Not` of either."""
    return Formula(len(parts), parts)


def any_of(*parts: Fact | Formula) -> Formula:
    """At least one part holds."""
    return Formula(1, parts)


def implies(condition: Fact | Formula, consequence: Fact | Formula, /) -> Formula:
    """If the condition holds, so does the consequence; if that is false, so is the condition."""
    return any_of(_opposite(condition), consequence)


def iff(one: Fact | Formula, other: Fact | Formula, /) -> Formula:
    """Both hold, or neither does."""
    return all_of(implies(one, other), implies(other, one))


def at_most_one(*parts: Fact | Formula) -> Formula:
    """No two different parts hold. Over facts, its cost is linear in their number."""
    distinct = {row_of(part) if _is_literal(part) else part: part for part in parts}  # type: ignore[arg-type]
    return Formula(len(distinct) - 1, tuple(map(_opposite, distinct.values())))


def exactly_one(*parts: Fact | Formula) -> Formula:
    """One part holds, and the others do not."""
    return all_of(any_of(*parts), at_most_one(*parts))


def _is_literal(part: object) -> bool:
    return _is_literal(part.fact) if isinstance(part, Not) else not isinstance(part, Formula)


def _opposite(part: Fact | Formula) -> Fact | Formula:
    return part.fact if isinstance(part, Not) else Not(part)


class Literals(dict[Row, tuple[Row, Row]]):
    """The row of each fact and that of its denial, so that many clauses can share them."""

    def __missing__(self, row: Row) -> tuple[Row, Row]:
        self[row] = pair = row, (Not, row)
        return pair

    def clauses_of(self, parts: tuple[Any, ...]) -> tuple[Cardinality, ...]:
        """Clauses that together say that at least one of the parts holds."""
        rows: dict[int, Row] = {}
        try:
            for part in parts:
                denied = type(part) is Not
                fact = part.fact if denied else part
                if type(fact) is Not or type(fact) is Formula:
                    break
                pair = self[FACT_ENCODERS[type(fact)](fact)]
                rows[id(pair)] = pair[denied]
        except (FactError, RecursionError):
            pass  # The general way says which part is at fault.
        if len(rows) == len(parts) > 0:
            return ((1, tuple(rows.values())),)
        return tuple(_clauses(any_of(*parts), denied=False, native=True))


def _clauses(part: Fact | Formula, *, denied: bool, native: bool) -> list[Cardinality]:
    """With `native` off, the clauses are ordinary ones, which a disjunction can be spread over."""
    while isinstance(part, Not):
        part, denied = part.fact, not denied
    if not isinstance(part, Formula):
        row = row_of(part)
        return [(1, (negate(row) if denied else row,))]
    size = len(part._parts)
    need = size - part._need + 1 if denied else part._need
    if need <= 0:
        return []
    if native and need < size and all(map(_is_literal, part._parts)):
        rows = tuple(rows_of(part._parts))  # type: ignore[arg-type]
        if len({row[1] if row[0] is Not else row for row in rows}) == size:
            return [(need, tuple(map(negate, rows)) if denied else rows)]
    each = [_clauses(p, denied=denied, native=native and need == size) for p in part._parts]
    if need == size:
        return list(dict.fromkeys(itertools.chain.from_iterable(each)))
    return _spread(each, max(size - need + 1, 0))


def _spread(parts: list[list[Cardinality]], group: int) -> list[Cardinality]:
    """Ordinary clauses which say that, of any `group` of the parts, one holds."""
    found: dict[Cardinality, None] = {}
    work = 0
    for chosen in itertools.combinations(parts, group):
        work += math.prod(map(len, chosen))
        if work > _MOST_CLAUSES:
            raise UsageError(
                f"the formula needs more than {_MOST_CLAUSES:,} clauses;"
                " give its larger parts names with iff(...), and constrain those"
            )
        for picks in itertools.product(*chosen):
            rows = dict.fromkeys(row for _, literals in picks for row in literals)
            if not any(negate(row) in rows for row in rows):
                found[1, tuple(rows)] = None
    return list(found)


def _write(need: int, parts: Iterable[Fact | Formula]) -> str:
    parts = tuple(parts)
    if need == len(parts) - 1 > 1:
        return f"at_most_one({', '.join(repr(_opposite(part)) for part in parts)})"
    listed = ", ".join(map(repr, parts))
    if need in (1, len(parts)):
        return f"{'any_of' if need == 1 else 'all_of'}({listed})"
    return f"at least {need} of ({listed})"


def write_clause(clause: Cardinality) -> str:
    need, rows = clause
    return _write(need, map(decode, rows))


@attrs.frozen(eq=False)
class Grounds:
    """What a nogood rests on besides its assumptions. It expires when any of this changes.

    A `fragile` one leans on an absence or an aggregate, which any change at all might upset.
    """

    rows: frozenset[Row]
    constraints: frozenset["Constraint"]
    fragile: bool


@attrs.frozen(eq=False, repr=False)
class Constraint:
    """Clauses that a knowledge base holds, with the `source` and `reason` they were given."""

    _clauses: tuple[Cardinality, ...]
    source: str
    reason: str
    _grounds: Grounds | None = None

    def __repr__(self) -> str:
        return f"<Constraint {' and '.join(map(write_clause, self._clauses)) or 'all_of()'}>"


def constraints_of(stated: Iterable[Any], source: str) -> tuple[Constraint, ...]:
    """A constraint for each formula or fact, or pair of one and its reason."""
    if not isinstance(stated, Iterable):
        raise UsageError(f"expected a collection of constraints, not {stated!r}")
    made, clauses_of = [], Literals().clauses_of
    for each in stated:
        formula, reason = each, ""
        if type(each) is tuple:
            if len(each) != 2 or not isinstance(each[1], str):
                raise UsageError(
                    f"{each!r} is not a formula and its reason; for alternatives, write any_of(...)"
                )
            formula, reason = each
        is_clause = type(formula) is Formula and formula._need == 1
        made.append(
            Constraint(clauses_of(formula._parts if is_clause else (formula,)), source, reason)
        )
    return tuple(made)
