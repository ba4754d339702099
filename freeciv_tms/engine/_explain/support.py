"""Finds again why a row is believed, and what a set of rows rests on in the end.

Following supports never leads in a circle, since the store keeps a well-founded one for each row.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import attrs

from freeciv_tms.engine._language.steps import (
    Absent,
    Aggregate,
    Bind,
    Either,
    Match,
    Step,
    readings,
    surveyor,
)
from freeciv_tms.engine._runtime.given import Given, Source
from freeciv_tms.engine._runtime.matching import Matcher
from freeciv_tms.engine._runtime.network import Clause
from freeciv_tms.engine._runtime.recursion import recurs
from freeciv_tms.engine._runtime.store import Store
from freeciv_tms.engine._terms.formulas import Constraint, Grounds
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import Bindings, Var, substitute
from freeciv_tms.engine._terms.rows import Row, negate


@attrs.frozen
class Stated:
    source: Source
    reason: str


@attrs.frozen
class Forced:
    clause: Clause
    causes: tuple[Row, ...]


class Part(NamedTuple):
    """A step with its bindings.

    A least or greatest in a recursion rests only on its `witness`: the rows of the match that gives
    its value. The other matches may well rest on it.
    """

    step: Step
    bindings: dict[Var, Any]
    witness: list[Row] | None = None


@attrs.frozen
class Derived:
    """`parts` are the rule's steps with their bindings, an `either` replaced by a branch of it."""

    matcher: Matcher
    bindings: dict[Var, Any]
    parts: Sequence[Part] = ()


Support = Stated | Forced | Derived


def support_of(row: Row, given: Given, store: Store) -> Support:
    """One live support of a believed row."""
    if sources := given.sources_of(row):
        assumption = given.statements[sources[0]][row]
        return Stated(sources[0], assumption.reason if assumption else "")
    literal = store.network.literals.get(row)
    if literal and literal.support:
        causes = literal.support.causes(literal)
        return Forced(literal.support, tuple(cause.row for cause in causes))
    for derived in derivations(row, store):
        return derived
    raise AssertionError(f"{row} is believed without support; is a @computed function impure?")


def derivations(row: Row, store: Store) -> Iterator[Derived]:
    """For each conclusion of a rule that gives the row, one match."""
    for matcher, head in store.program.writers(row):
        if matcher.working:
            for values in in_order(
                matcher.working.solving(head, matcher.steps, matcher.whole)((row,))
            ):
                bindings = dict(zip(matcher.whole[1:], values[1:], strict=True))
                parts = _parts(matcher, matcher.steps, bindings, row, store)
                if parts is not None:
                    yield Derived(matcher, bindings, parts)
                    break


def _parts(
    matcher: Matcher, steps: Sequence[Step], bindings: dict[Var, Any], row: Row, store: Store
) -> list[Part] | None:
    """The parts of a match that concludes the row, or None if they might rest on the row itself."""
    parts: list[Part] = []
    for step in steps:
        if isinstance(step, Either):
            ways = (
                _parts(matcher, branch.steps, bindings | inner, row, store)
                for branch in step.branches
                for inner in matcher.extend(branch.steps, {v: bindings[v] for v in branch.outer})
            )
            way = next((way for way in ways if way is not None), None)
            if way is None:
                return None
            parts += way
        elif not (matcher.recurring and recurs(step, matcher.recurring)):
            parts.append(Part(step, bindings))
        elif isinstance(step, Match):
            if not store.are_older([substitute(step.pattern, bindings)], row):
                return None
            parts.append(Part(step, bindings))
        else:
            assert isinstance(step, Aggregate)
            known = {var: bindings[var] for var in (*step.outer, step.pattern)}
            cases = matcher.extend(_giving_the_value(step), known)
            ways = (_parts(matcher, step.steps, case, row, store) for case in cases)
            if (way := next((way for way in ways if way is not None), None)) is None:
                return None
            parts.append(Part(step, bindings, _rests_on(matcher, way)))
    return parts


@lru_cache(maxsize=256)
def _giving_the_value(step: Aggregate) -> tuple[Step, ...]:
    return *step.steps, Bind(step.pattern, step.expression)


def inner_matches(
    matcher: Matcher, step: Absent | Aggregate, bindings: Bindings
) -> list[tuple[Row, ...]]:
    """The rows of each match of an absence's or aggregate's conditions."""
    outer = {var: bindings[var] for var in step.outer}
    return in_order(_rows(matcher, step.steps, each) for each in matcher.extend(step.steps, outer))


def _rows(matcher: Matcher, steps: Sequence[Step], bindings: dict[Var, Any]) -> tuple[Row, ...]:
    rows: list[Row] = []
    for step in steps:
        if isinstance(step, Match):
            rows.append(substitute(step.pattern, bindings))
        elif isinstance(step, Either):
            rows += next(
                _rows(matcher, branch.steps, inner)
                for branch in step.branches
                for inner in matcher.extend(branch.steps, {v: bindings[v] for v in branch.outer})
            )
    return tuple(rows)


def ranged_over(matcher: Matcher, step: Aggregate, bindings: Bindings) -> list[Row]:
    return list({row: None for rows in inner_matches(matcher, step, bindings) for row in rows})


def antecedents(support: Support) -> list[Row]:
    """The rows that a support rests on, those inside its aggregates included."""
    if isinstance(support, Stated):
        return []
    if isinstance(support, Forced):
        return list(support.causes)
    return _rests_on(support.matcher, support.parts)


def _rests_on(matcher: Matcher, parts: Iterable[Part]) -> list[Row]:
    rows = []
    for step, bindings, witness in parts:
        if isinstance(step, Match):
            rows.append(substitute(step.pattern, bindings))
        elif isinstance(step, Aggregate):
            rows += ranged_over(matcher, step, bindings) if witness is None else witness
    return rows


def rows_in_conflict(conflict: Clause | Row) -> list[Row]:
    if isinstance(conflict, Clause):
        return [literal.row for literal in conflict.causes(None)]
    return [conflict, negate(conflict)]


@attrs.define
class Blame:
    """The leaves of a proof. `surveyed` has the classes that its absences and aggregates read."""

    assumed: dict[Row, None] = attrs.Factory(dict)
    told: set[Row] = attrs.Factory(set)
    constraints: set[Constraint] = attrs.Factory(set)
    surveyed: set[type] = attrs.Factory(set)
    fragile: bool = False

    def cite(self, constraint: Constraint) -> None:
        self.constraints.add(constraint)
        if grounds := constraint._grounds:
            self.told |= grounds.rows
            self.constraints |= grounds.constraints
            self.fragile |= grounds.fragile

    def grounds(self) -> Grounds:
        fragile = self.fragile or bool(self.surveyed)
        return Grounds(frozenset(self.told), frozenset(self.constraints), fragile)


def blame_rows(rows: Iterable[Row], given: Given, store: Store) -> Blame:
    blame = Blame()
    agenda = list(dict.fromkeys(rows))
    seen = set(agenda)
    for row in agenda:
        support = support_of(row, given, store)
        if isinstance(support, Forced):
            blame.cite(support.clause.constraint)
        elif isinstance(support, Derived):
            read = readings(part.step for part in support.parts)
            blame.surveyed.update(pattern[0] for pattern, around in read if surveyor(around))
        elif support.source.assumes:
            blame.assumed[row] = None
        else:
            blame.told.add(row)
        for antecedent in antecedents(support):
            if antecedent not in seen:
                seen.add(antecedent)
                agenda.append(antecedent)
    return blame


def blame_conflict(conflict: Clause | Row, given: Given, store: Store) -> Blame:
    blame = blame_rows(rows_in_conflict(conflict), given, store)
    if isinstance(conflict, Clause):
        blame.cite(conflict.constraint)
    return blame


def nogood_of(assumed: Iterable[Row], grounds: Grounds) -> Constraint:
    """The clause which says that these assumptions do not all hold."""
    clause = (1, tuple(map(negate, assumed)))
    return Constraint((clause,), "nogood", "These assumptions led to a contradiction.", grounds)
