"""`why_not`: the nearest miss of each rule that could conclude a fact, followed down.

A rule's conditions are tried with the wanted fact's values filled in. A condition that fails is
noted and passed over, so the way with the fewest failures shows everything that it lacks.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import attrs

from freeciv_tms.engine._explain.explanation import Explanation
from freeciv_tms.engine._explain.support import Derived, Forced, ranged_over
from freeciv_tms.engine._explain.why import Prover, bare, credit, name_aggregate, write_value
from freeciv_tms.engine._language.steps import (
    Absent,
    Aggregate,
    Bind,
    Either,
    ForAll,
    Match,
    Step,
    Test,
    binds,
    every_step,
    needs,
    write,
)
from freeciv_tms.engine._runtime.matching import Matcher
from freeciv_tms.engine._runtime.planner import is_plain_absence, plan
from freeciv_tms.engine._terms.facts import sentence
from freeciv_tms.engine._terms.patterns import Pattern, Var, overlap, sketch, substitute, variables
from freeciv_tms.engine._terms.rows import Row, decode, negate

_WIDTH = 500
"""How many partial matches of a rule are followed at once."""


class _Attempt(NamedTuple):
    """A way through a rule: its bindings, and each step that failed with the bindings it met."""

    bindings: dict[Var, Any]
    failures: tuple[tuple[Step, dict[Var, Any]], ...]


class WhyNotExplainer:
    def __init__(self, prover: Prover) -> None:
        self._prover = prover
        self._store = prover.store
        self._built: dict[tuple[Any, int], Explanation] = {}
        self._path: list[Any] = []

    def why_not(self, pattern: Pattern, depth: int) -> Explanation:
        """Explain the lack of any fact that fits, following `depth` rules down."""
        key = substitute(pattern, {var: (Var, n) for n, var in enumerate(variables(pattern))})
        if key in self._path:
            depth = 0
        if (key, depth) not in self._built:
            self._path.append(key)
            self._built[key, depth] = self._missing(pattern, depth)
            self._path.pop()
        return self._built[key, depth]

    def _missing(self, pattern: Pattern, depth: int) -> Explanation:
        fact = sketch(pattern)
        premises = []
        if not variables(pattern) and self._store.relations.believes(negate(pattern)):
            premises.append(self._prover.why(negate(pattern)))
        if depth:
            premises += self._rule_misses(pattern, depth)
            premises += self._clause_misses(pattern)
        return Explanation(
            kind="missing",
            holds=False,
            sentence=f"Not believed: {sentence(fact)}",
            fact=fact,
            reason="Nothing states it, and no rule concludes it." if depth and not premises else "",
            premises=tuple(premises),
        )

    def _rule_misses(self, pattern: Pattern, depth: int) -> Iterator[Explanation]:
        """Nearest first. Below the top, only the nearest of all, or the answer would be a flood."""
        misses = [
            (matcher, attempt)
            for matcher, head in self._store.program.writers(pattern)
            if (attempt := _nearest(matcher, head, pattern))
        ]
        misses.sort(key=lambda miss: len(miss[1].failures))
        for matcher, attempt in misses:
            if len(self._path) > 1 and len(attempt.failures) > len(misses[0][1].failures):
                return
            failed = self._failures(matcher, attempt, depth)
            fields = credit(Derived(matcher, attempt.bindings), "miss")
            words = f"{matcher.rule.name} would conclude it, but for this:"
            yield Explanation(holds=False, sentence=words, premises=failed, **fields)

    def _clause_misses(self, row: Row) -> Iterator[Explanation]:
        """The ordinary clauses that would force the row, if their other literals were false."""
        literal = self._store.network.literals.get(row)
        if literal is None or literal.opposite.holds:
            return
        for clause in literal.clauses:
            if clause.need == 1 and not any(other.holds for other in clause.literals):
                others = (x.opposite for x in clause.literals if x is not literal)
                lacking = tuple(self.why_not(x.row, 0) for x in others if not x.holds)
                fields = credit(Forced(clause, ()), "miss")
                words = "A constraint would force it, but for this:"
                yield Explanation(holds=False, sentence=words, premises=lacking, **fields)

    def _failures(
        self, matcher: Matcher, attempt: _Attempt | None, depth: int
    ) -> tuple[Explanation, ...]:
        failures = attempt.failures if attempt else ()
        return tuple(self._failure(matcher, *failure, depth) for failure in failures)

    def _failure(
        self, matcher: Matcher, step: Step, bindings: dict[Var, Any], depth: int
    ) -> Explanation:
        if isinstance(step, Match):
            return self.why_not(substitute(step.pattern, bindings), depth - 1)
        if isinstance(step, Either):
            return self._no_alternative(matcher, step, bindings, depth)
        if isinstance(step, ForAll):
            return self._exception(matcher, step, bindings, depth)
        if isinstance(step, Absent):
            return self._prover.absence(matcher, step, bindings, holds=False)
        if isinstance(step, Aggregate):
            return self._wrong_aggregate(matcher, step, bindings)
        assert isinstance(step, Test | Bind)
        nameless = {var: value for var, value in bindings.items() if not var.name}
        written, filled = (_write_test(step, known) for known in (nameless, bindings))
        return Explanation(
            kind="test",
            holds=False,
            sentence=f"The test {written} fails" + f": {filled}" * (filled != written) + ".",
            premises=tuple(
                self._prover.aggregate(matcher, aggregate, bindings)
                for aggregate in _aggregates_behind(step, matcher.steps)
                if all(var in bindings for var in (*aggregate.outer, aggregate.pattern))
            ),
        )

    def _no_alternative(
        self, matcher: Matcher, step: Either, bindings: dict[Var, Any], depth: int
    ) -> Explanation:
        misses = []
        for number, branch in enumerate(step.branches, 1):
            known = {var: bindings[var] for var in branch.outer if var in bindings}
            failed = self._failures(matcher, _try(matcher, branch.steps, known), depth)
            words = f"Alternative {number} would hold, but for this:"
            miss = Explanation(kind="miss", holds=False, sentence=words, premises=failed)
            misses.append(failed[0] if len(failed) == 1 else miss)
        words = "None of these alternatives holds:"
        return Explanation(kind="miss", holds=False, sentence=words, premises=tuple(misses))

    def _exception(
        self, matcher: Matcher, step: ForAll, bindings: dict[Var, Any], depth: int
    ) -> Explanation:
        """The first case that does not meet the conditions of a `for_all`, and what it lacks."""
        blocked = self._prover.absence(matcher, step, bindings, holds=False)
        case = next(matcher.extend(step.steps, {var: bindings[var] for var in step.outer}))
        unmet = step.steps[-1]
        assert isinstance(unmet, Absent)
        attempt = _try(matcher, unmet.steps, {var: case[var] for var in unmet.outer})
        lacking = self._failures(matcher, attempt, depth)
        return attrs.evolve(blocked, premises=(*blocked.premises, *lacking))

    def _wrong_aggregate(
        self, matcher: Matcher, step: Aggregate, bindings: dict[Var, Any]
    ) -> Explanation:
        value = value_now(matcher, step, bindings)
        verdict = "does not exist, as nothing matches"
        if value:
            verdict = f"is {decode(value[0])!r}, not {decode(bindings[step.pattern])!r}"
        return Explanation(
            kind="aggregate",
            holds=False,
            sentence=f"{name_aggregate(step, bindings)} {verdict}.",
            value=decode(value[0]) if value else None,
            premises=tuple(map(self._prover.why, ranged_over(matcher, step, bindings))),
        )


def value_now(matcher: Matcher, step: Aggregate, bindings: dict[Var, Any]) -> list[Any]:
    """The aggregate's value in a list, which is empty if it has none."""
    outer = {var: bindings[var] for var in step.outer}
    return [found[step.pattern] for found in matcher.extend((step,), outer)]


def _write_test(step: Test | Bind, bindings: dict[Var, Any]) -> str:
    if isinstance(step, Test):
        return bare(write(step.expression, bindings))
    return f"{write(step.pattern, bindings)} == {write_value(step, bindings)}"


def _aggregates_behind(step: Step, steps: Sequence[Step]) -> list[Aggregate]:
    """The aggregates whose values reach a step, directly or through bindings."""
    wanted, found = set(needs(step)), []
    for earlier in reversed(list(every_step(steps))):
        if isinstance(earlier, Bind) and wanted.intersection(binds(earlier)):
            wanted.update(needs(earlier))
        elif isinstance(earlier, Aggregate) and earlier.pattern in wanted:
            found.append(earlier)
    return found[::-1]


def _pin(head: Pattern, wanted: Pattern, bindings: dict[Var, Any]) -> bool:
    """Bind the head's variables to the parts of the wanted pattern that are fully known."""
    if type(head) is Var:
        return bool(variables(wanted)) or bindings.setdefault(head, wanted) == wanted
    if type(head) is tuple and type(wanted) is tuple:
        return all(_pin(*parts, bindings) for parts in zip(head, wanted, strict=True))
    return True


def _nearest(matcher: Matcher, head: Pattern, wanted: Pattern) -> _Attempt | None:
    start: dict[Var, Any] = {}
    if not (overlap(head, wanted) and _pin(head, wanted, start)):
        return None
    return _try(matcher, matcher.steps, start, head, wanted)


def _try(
    matcher: Matcher,
    steps: Sequence[Step],
    start: dict[Var, Any],
    head: Pattern = None,
    wanted: Pattern = None,
) -> _Attempt | None:
    """The way through some steps that fails least, among those whose head is as wanted."""
    attempts = [_Attempt(start, ())]
    for step in plan(steps, start):
        further = (
            a for attempt in attempts for a in _advance(matcher, step, attempt, head, wanted)
        )
        attempts = sorted(itertools.islice(further, 20 * _WIDTH), key=lambda a: len(a.failures))
        del attempts[_WIDTH:]
    return next((attempt for attempt in attempts if attempt.failures), None)


def _advance(
    matcher: Matcher, step: Step, attempt: _Attempt, head: Pattern, wanted: Pattern
) -> list[_Attempt]:
    bindings, failures = attempt
    runs_python = not (isinstance(step, Match) or is_plain_absence(step))
    guard_failed = any(isinstance(failed, Test | Bind) for failed, _ in failures)
    if (runs_python and guard_failed) or not all(var in bindings for var in needs(step)):
        return [attempt]
    own = {var: bindings[var] for var in (*needs(step), *binds(step)) if var in bindings}
    found = [bindings | each for each in matcher.extend((step,), own)]
    fitting = [_Attempt(b, failures) for b in found if overlap(substitute(head, b), wanted)]
    if fitting or found:
        return fitting
    return [_Attempt(bindings, (*failures, (step, bindings)))]
