"""`why`: a proof of a believed fact, down to what was told, assumed or absent."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from freeciv_tms.engine._explain.explanation import Explanation, Kind
from freeciv_tms.engine._explain.support import (
    Derived,
    Forced,
    Stated,
    Support,
    antecedents,
    inner_matches,
    ranged_over,
    rows_in_conflict,
    support_of,
)
from freeciv_tms.engine._language.steps import (
    Absent,
    Aggregate,
    Bind,
    Either,
    ForAll,
    Match,
    Step,
    Test,
    write,
)
from freeciv_tms.engine._runtime.given import Given
from freeciv_tms.engine._runtime.matching import Matcher
from freeciv_tms.engine._runtime.network import Clause
from freeciv_tms.engine._runtime.store import Store
from freeciv_tms.engine._terms.facts import ANY, Blank, fill, sentence
from freeciv_tms.engine._terms.formulas import write_clause
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import Bindings, Var, display, sketch, substitute
from freeciv_tms.engine._terms.rows import Row, decode

K = TypeVar("K", bound=Hashable)


def bottom_up(
    root: K,
    below: Callable[[K], Iterable[K]],
    build: Callable[[K], Explanation],
    built: dict[K, Explanation],
) -> Explanation:
    """Build each step after those below it, on a stack of our own: proofs can be very deep."""
    agenda = [(root, False)]
    while agenda:
        key, ready = agenda.pop()
        if ready:
            built[key] = build(key)
        elif key not in built:
            agenda += [(key, True), *((lower, False) for lower in below(key))]
    return built[root]


class Prover:
    """Explains the beliefs of a settled store. Its steps are shared between the proofs it gives."""

    def __init__(self, given: Given, store: Store) -> None:
        self.given, self.store = given, store
        self._supports: dict[Row, Support] = {}
        self._built: dict[tuple[Row, float], Explanation] = {}

    def why(self, row: Row, depth: float = math.inf) -> Explanation:
        return bottom_up((row, depth), self._below, self._step, self._built)

    def _below(self, key: tuple[Row, float]) -> Iterator[tuple[Row, float]]:
        row, depth = key
        if row not in self._supports:
            self._supports[row] = support_of(row, self.given, self.store)
        for antecedent in antecedents(self._supports[row]) if depth > 1 else ():
            yield antecedent, depth - 1

    def _step(self, key: tuple[Row, float]) -> Explanation:
        row, depth = key
        support, fact = self._supports[row], decode(row)
        premises = tuple(self._premises(support, depth - 1)) if depth > 1 else ()
        return Explanation(
            holds=True, fact=fact, sentence=sentence(fact), premises=premises, **credit(support)
        )

    def _premises(self, support: Support, depth: float) -> Iterator[Explanation]:
        if isinstance(support, Forced):
            grounds = support.clause.constraint._grounds
            evidence = filter(self.given.sources_of, in_order(grounds.rows) if grounds else ())
            yield from (self.why(row, depth) for row in dict.fromkeys([*support.causes, *evidence]))
        elif isinstance(support, Derived):
            matcher = support.matcher
            for step, bindings, witness in support.parts:
                if isinstance(step, Match):
                    yield self.why(substitute(step.pattern, bindings), depth)
                elif isinstance(step, Absent):
                    yield self.absence(matcher, step, bindings, holds=True)
                elif isinstance(step, Aggregate):
                    yield self.aggregate(matcher, step, bindings, depth, witness)

    def absence(
        self, matcher: Matcher, step: Absent, bindings: Bindings, *, holds: bool
    ) -> Explanation:
        """An absence that holds, or one that does not, with the facts that are in its way."""
        outer = {var: bindings[var] for var in step.outer}
        lone = step.steps[0] if len(step.steps) == 1 else None
        fact = sketch(substitute(lone.pattern, outer)) if isinstance(lone, Match) else None
        if holds:
            words = f"Not so: {_conditions(step.steps, outer)}."
            if isinstance(step, ForAll):
                words = f"In {_every_case(step, outer)}."
            return Explanation(kind="absent", holds=True, sentence=words, fact=fact)
        blockers = inner_matches(matcher, step, bindings)[0]
        words = f"Blocked, as this must not be so: {_conditions(step.steps, outer)}."
        if isinstance(step, ForAll):
            words = f"Not in {_every_case(step, outer)}."
        return Explanation(
            kind="absent",
            holds=False,
            sentence=words,
            fact=fact,
            premises=tuple(map(self.why, blockers)),
        )

    def aggregate(
        self,
        matcher: Matcher,
        step: Aggregate,
        bindings: Bindings,
        depth: float = math.inf,
        witness: list[Row] | None = None,
    ) -> Explanation:
        rows = ranged_over(matcher, step, bindings) if witness is None else witness
        value = decode(bindings[step.pattern])
        words = f"{value:.6g}" if type(value) is float else fill("{value}", {"value": value})
        return Explanation(
            kind="aggregate",
            holds=True,
            sentence=f"{name_aggregate(step, bindings)} is {words}.",
            value=value,
            premises=tuple(self.why(row, depth) for row in rows),
        )

    def contradiction(self, conflict: Clause | Row) -> Explanation:
        premises = tuple(map(self.why, rows_in_conflict(conflict)))
        if isinstance(conflict, Clause):
            words, extras = "A constraint is broken.", credit(Forced(conflict, ()), "contradiction")
        else:
            words = f"Both so and ruled out: {sentence(decode(conflict))}"
            extras = {"kind": "contradiction", "fact": decode(conflict)}
        return Explanation(holds=True, sentence=words, premises=premises, **extras)


def credit(support: Support, kind: Kind | None = None) -> dict[str, Any]:
    """The fields of an explanation that say whose word a support is."""
    if isinstance(support, Stated):
        kind = kind or ("assumed" if support.source.assumes else "told")
        return {"kind": kind, "source": support.source.name, "reason": support.reason}
    if isinstance(support, Forced):
        clause, constraint = support.clause, support.clause.constraint
        if not (constraint.reason or clause.text):
            clause.text = write_clause((clause.need, tuple(each.row for each in clause.literals)))
        return {
            "kind": kind or ("nogood" if constraint._grounds else "clause"),
            "source": constraint.source,
            "reason": constraint.reason or clause.text,
        }
    rule = support.matcher.rule
    named = {var.name: decode(value) for var, value in support.bindings.items() if var.name}
    unknown = {var.name: Blank(f"some {var.name}") for var in support.matcher.whole[1:]}
    reason = fill(rule.sentence, unknown | named)
    return {"kind": kind or "rule", "rule": rule, "bindings": named, "reason": reason}


def name_aggregate(step: Aggregate, bindings: Bindings) -> str:
    conditions, named = _phrases(step.steps, {var: bindings[var] for var in step.outer})
    if step.kind == "count":
        return f'The number of cases of "{conditions}"'
    if step.kind == "best" and type(step.expression) is tuple:
        value, key = (bare(write(part, named)) for part in step.expression[1:])
        return f'The {value} with the greatest {key} over "{conditions}"'
    word = "list of each" if step.kind == "collect" else step.kind
    return f'The {word} {bare(write(step.expression, named))} over "{conditions}"'


def _every_case(step: ForAll, bindings: Bindings) -> str:
    *cases, unmet = step.steps
    assert isinstance(unmet, Absent)
    return f'every case of "{_conditions(cases, bindings)}": {_conditions(unmet.steps, bindings)}'


def _conditions(steps: Sequence[Step], bindings: Bindings) -> str:
    return _phrases(steps, bindings)[0]


def _phrases(steps: Sequence[Step], bindings: Bindings) -> tuple[str, Bindings]:
    """Conditions in words, and the bindings with words added for the nameless variables."""
    phrases = []
    for step in steps:
        if isinstance(step, Match):
            words = sentence(display(substitute(step.pattern, bindings), _placeholder))
            phrases.append(words.removesuffix("."))
        elif isinstance(step, Test):
            phrases.append(bare(write(step.expression, bindings)))
        elif isinstance(step, Either):
            options = (_conditions(branch.steps, bindings) for branch in step.branches)
            phrases.append(f"either ({') or ('.join(options)})")
        elif isinstance(step, ForAll):
            phrases.append(f"in {_every_case(step, bindings)}")
        elif isinstance(step, Absent):
            phrases.append(f"not ({_conditions(step.steps, bindings)})")
        elif isinstance(step, Aggregate):
            inner = f"{step.kind}({_conditions(step.steps, bindings)})"
            bindings = {**bindings, step.pattern: Blank(inner)}
        elif isinstance(step, Bind) and type(step.pattern) is Var and not step.pattern.name:
            bindings = {**bindings, step.pattern: Blank(write_value(step, bindings))}
        elif isinstance(step, Bind):
            phrases.append(f"{write(step.pattern, bindings)} == {write_value(step, bindings)}")
    return ", and ".join(phrases), bindings


def write_value(step: Bind, bindings: Bindings) -> str:
    value = write(step.expression, bindings)
    return f"one_of({value})" if step.each else value


def _placeholder(var: Var) -> Blank:
    name = var.name.lstrip("_")
    return Blank(f"<{name}>") if name.isidentifier() else ANY


def bare(expression: str) -> str:
    """An expression without the brackets around the whole of it."""
    depth = 0
    for position, character in enumerate(expression):
        depth += (character == "(") - (character == ")")
        if depth == 0:
            return expression[1:-1] if 0 < position == len(expression) - 1 else expression
    return expression
