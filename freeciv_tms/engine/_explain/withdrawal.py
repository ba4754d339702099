"""`why_withdrawn`: a fact's old proof, cut down to the parts that the last update broke.

The old proof is not kept. The update is undone for a moment, the proof is found again, and its
steps are then held against the present beliefs.
"""

from collections.abc import Collection, Iterator
from typing import Any

from freeciv_tms.engine._explain.explanation import Explanation
from freeciv_tms.engine._explain.support import (
    Derived,
    Forced,
    Stated,
    Support,
    antecedents,
    inner_matches,
    ranged_over,
    support_of,
)
from freeciv_tms.engine._explain.why import Prover, bottom_up, credit, name_aggregate
from freeciv_tms.engine._explain.why_not import value_now
from freeciv_tms.engine._language.steps import Absent, Aggregate, Match
from freeciv_tms.engine._runtime.given import Given
from freeciv_tms.engine._runtime.matching import Matcher
from freeciv_tms.engine._runtime.store import Store
from freeciv_tms.engine._terms.facts import sentence
from freeciv_tms.engine._terms.patterns import Var, substitute
from freeciv_tms.engine._terms.rows import Row, decode


class OldProof:
    """The supports that the withdrawn rows below one row had. Made while the update is undone."""

    def __init__(self, row: Row, withdrawn: Collection[Row], given: Given, store: Store) -> None:
        self._root = row
        self._supports: dict[Row, Support] = {}
        self._fallen: dict[Row, list[Row]] = {}
        self._ranges: dict[tuple[Row, Aggregate], list[Row]] = {}
        self._built: dict[Row, Explanation] = {}
        agenda = [row]
        while agenda:
            if (row := agenda.pop()) not in self._supports:
                support = self._supports[row] = support_of(row, given, store)
                self._fallen[row] = [each for each in antecedents(support) if each in withdrawn]
                agenda += self._fallen[row]
                if isinstance(support, Derived):
                    self._note_ranges(row, support)

    def _note_ranges(self, row: Row, support: Derived) -> None:
        for part in support.parts:
            if isinstance(part.step, Aggregate):
                self._ranges[row, part.step] = ranged_over(
                    support.matcher, part.step, part.bindings
                )

    def explain(self, now: Prover) -> Explanation:
        return bottom_up(
            self._root, self._fallen.__getitem__, lambda row: self._step(row, now), self._built
        )

    def _step(self, row: Row, now: Prover) -> Explanation:
        support, fact = self._supports[row], decode(row)
        fields = credit(support, "withdrawn")
        premises = [self._built[each] for each in self._fallen[row]]
        if isinstance(support, Stated):
            fields["reason"] = f"It is no longer {'assumed' if support.source.assumes else 'told'}."
        elif isinstance(support, Forced):
            if support.clause.constraint not in now.given.constraints:
                fields["reason"], premises = f"This constraint is gone: {fields['reason']}", []
        elif matcher := now.store.program.matchers.get(fields["rule"]):
            premises = list(self._broken(row, support, matcher, now))
        else:
            fields["reason"], premises = "The rule that concluded it is no longer loaded.", []
        words = f"No longer: {sentence(fact)}"
        return Explanation(
            holds=False, fact=fact, sentence=words, premises=tuple(premises), **fields
        )

    def _broken(
        self, row: Row, old: Derived, matcher: Matcher, now: Prover
    ) -> Iterator[Explanation]:
        for step, bindings, witness in old.parts:
            if isinstance(step, Match):
                if (premise := substitute(step.pattern, bindings)) in self._fallen[row]:
                    yield self._built[premise]
            elif isinstance(step, Absent):
                if inner_matches(matcher, step, bindings):
                    yield now.absence(matcher, step, bindings, holds=False)
            elif isinstance(step, Aggregate):
                moved = list(self._moved(row, step, bindings, matcher, now))
                yield from moved or (
                    self._built[r] for r in witness or () if r in self._fallen[row]
                )

    def _moved(
        self, row: Row, step: Aggregate, bindings: dict[Var, Any], matcher: Matcher, now: Prover
    ) -> Iterator[Explanation]:
        """An aggregate whose value has changed, with the facts that left it and that joined it."""
        was, value = bindings[step.pattern], value_now(matcher, step, bindings)
        if value == [was]:
            return
        before = dict.fromkeys(self._ranges[row, step])
        left = [self._built[each] for each in self._fallen[row] if each in before]
        joined = [now.why(r) for r in ranged_over(matcher, step, bindings) if r not in before]
        change = f"is now {decode(value[0])!r}" if value else "no longer exists"
        yield Explanation(
            kind="aggregate",
            holds=False,
            sentence=f"{name_aggregate(step, bindings)} was {decode(was)!r}, and {change}.",
            value=decode(value[0]) if value else None,
            premises=(*left, *joined),
        )
