"""Well-founded support for recursive rules, so that a cycle never keeps itself alive.

A row's age is the time when it came to be believed. A match's age is the latest among its premises
that the same recursion can conclude. A match is a *footing* for its conclusion if it is the older
of the two, and a row stands for as long as it has one.

A row that loses its last footing falls, whatever other matches it has. Once all that leaned on it
has fallen too, the matches that are left are sound, and it comes back with those as its footings.
"""

from collections.abc import Collection, Iterable
from typing import Any

from freeciv_tms.engine._errors import RuleError
from freeciv_tms.engine._language.steps import (
    Age,
    Aggregate,
    Bind,
    Branch,
    Either,
    Match,
    Step,
    readings,
)
from freeciv_tms.engine._terms.patterns import Pattern, Var
from freeciv_tms.engine._terms.rows import Row, decode

AGE, MATCHES, FOOTINGS = range(3)


class Records(dict[Row, list[int]]):
    """For the rows of one class, `[age, matches, footings]`. One that is not believed has age 0."""

    def come(self, rows: Iterable[Row], now: int) -> None:
        for row in rows:
            if record := self.get(row):
                record[AGE], record[FOOTINGS] = now, record[MATCHES]
            else:
                self[row] = [now, 0, 0]

    def go(self, rows: Iterable[Row]) -> list[Row]:
        """Returns those that still have matches."""
        matched = []
        for row in rows:
            record = self[row]
            if record[MATCHES]:
                record[AGE] = record[FOOTINGS] = 0
                matched.append(row)
            else:
                del self[row]
        return matched

    def gain(self, matches: Iterable[Any], waiting: list[Row]) -> None:
        """Count new matches, and note those of their conclusions that are not believed."""
        for _, row, age in matches:
            record = self.get(row)
            if record is None:
                self[row] = [0, 1, 0]
                waiting.append(row)
            else:
                record[MATCHES] += 1
                if age < record[AGE]:
                    record[FOOTINGS] += 1
                elif not record[AGE]:
                    waiting.append(row)

    def lose(self, matches: Iterable[Any]) -> list[Row]:
        """Count lost matches. Returns the rows that have lost their last footing."""
        unfooted = []
        for _, row, age in matches:
            record = self.get(row)
            if record is None:
                raise impurity(row)
            record[MATCHES] -= 1
            if age < record[AGE]:
                record[FOOTINGS] -= 1
                if not record[FOOTINGS]:
                    unfooted.append(row)
            elif not (record[AGE] or record[MATCHES]):
                del self[row]
        return unfooted

    def concluded(self, rows: Iterable[Row]) -> dict[Row, int]:
        """Those of the rows that have a match and are not believed, each with a count of 0."""
        return {row: 0 for row in rows if (record := self.get(row)) and not record[AGE]}


def impurity(row: Row) -> RuleError:
    return RuleError(
        f"{decode(row)!r} lost a support that it never had, so a @computed function has given two"
        " answers to the same arguments; make it pure"
    )


def recurs(step: Step, recurring: Collection[Pattern]) -> bool:
    return any(pattern in recurring for pattern, _ in readings((step,)))


def with_ages(
    steps: Iterable[Step], recurring: Collection[Pattern]
) -> tuple[tuple[Step, ...], Var]:
    """The steps, with more that work out the age of a match, and the variable that holds it."""
    aged: list[Step] = []
    latest: tuple[Var, ...] = ()
    for step in steps:
        if not recurs(step, recurring):
            aged.append(step)
            continue
        age, inner = Var(), Var()
        if isinstance(step, Match):
            aged += [step, Age(age, step.pattern, latest)]
        else:
            assert isinstance(step, Either | Aggregate)
            whole = (
                _either(step, recurring, inner)
                if isinstance(step, Either)
                else _extreme(step, recurring, inner)
            )
            aged += [whole, Age(age, None, (*latest, inner))]
        latest = (age,)
    if not latest:
        aged.append(Age(age := Var(), None, ()))
    return tuple(aged), age


def _either(step: Either, recurring: Collection[Pattern], age: Var) -> Either:
    branches = []
    for branch in step.branches:
        steps, own = with_ages(branch.steps, recurring)
        branches.append(Branch((*steps, Age(age, None, (own,))), branch.outer))
    return Either((*step.pattern, age), tuple(branches), step.outer)


def _extreme(step: Aggregate, recurring: Collection[Pattern], age: Var) -> Aggregate:
    """A least or greatest is as old as the oldest match that has its value."""
    steps, own = with_ages(step.steps, recurring)
    steps += (Bind(value := Var(), step.expression),)
    result, member = (tuple, step.pattern, age), (tuple, value, own)
    if step.kind == "least":
        return Aggregate(result, "least", member, steps, step.outer)
    return Aggregate(result, "best", (tuple, member, value), steps, step.outer)
