"""Chooses the order of a join, given which variables start out bound.

Facts may be matched in any order. A step that runs the author's Python runs only once everything
written before it holds. An extreme that runs none may go first, so that `x == greatest(...)` looks
its `x` up.
"""

import operator
from collections import Counter
from collections.abc import Iterable, Sequence

from freeciv_tms.engine._language.steps import (
    Absent,
    Aggregate,
    Apply,
    Either,
    Match,
    Step,
    Test,
    binds,
    needs,
)
from freeciv_tms.engine._terms.patterns import Pattern, Var, variables


def plan(steps: Sequence[Step], given: Iterable[Var]) -> list[Step]:
    bound, left = set(given), list(steps)
    ordered: list[Step] = []
    extremes = {step: other for step, other in equations(steps).items() if other not in bound}
    while left:
        ready = (s for s, x in extremes.items() if x not in bound and bound.issuperset(s.outer))
        early = next((each for each in ready if each in left), None) if extremes else None
        step = early or _next_step(left, bound)
        left.remove(step)
        ordered.append(step)
        bound.update(binds(step))
    return ordered


def _next_step(left: list[Step], bound: set[Var]) -> Step:
    """A filter if one can run, and else the pattern about which the most is known."""
    best: Step = left[0]
    most = -1
    if isinstance(best, Either) and not bound.issuperset(best.pattern):
        most = len(best.outer) + len(bound.intersection(best.pattern))
    elif not isinstance(best, Match):
        return best
    for step in left:
        if isinstance(step, Match):
            mentioned = variables(step.pattern)
            known = sum(var in bound for var in mentioned)
            if known == len(mentioned):
                return step
            if known > most:
                best, most = step, known
        elif is_plain_absence(step) and bound.issuperset(step.outer):  # type: ignore[union-attr]
            return step
    return best


def is_plain_absence(step: Step) -> bool:
    return isinstance(step, Absent) and all(isinstance(inner, Match) for inner in step.steps)


def equations(steps: Sequence[Step]) -> dict[Aggregate, Var]:
    """Each least or greatest that runs no Python, with a variable that a test holds equal to it."""
    extremes = {
        step.pattern: step
        for step in steps
        if isinstance(step, Aggregate)
        and step.kind in ("least", "greatest")
        and type(step.expression) is Var
        and all(isinstance(inner, Match) for inner in step.steps)
    }
    found = {}
    for step in steps if extremes else ():
        test = step.expression if isinstance(step, Test) else None
        if type(test) is Apply and test.function is operator.eq:
            for one, other in (test.operands, test.operands[::-1]):
                if type(one) is Var and type(other) is Var and one in extremes:
                    found[extremes[one]] = other
    return found


def unused_variables(steps: Sequence[Step], results: Pattern) -> frozenset[Var]:
    """The variables that stand once in one pattern, and that nothing else asks for."""
    matched = Counter(variables(tuple([s.pattern for s in steps if isinstance(s, Match)])))
    matched.update(variables(results))
    for step in steps:
        if not isinstance(step, Match):
            matched.update([*needs(step), *binds(step)] * 2)
    return frozenset(var for var, times in matched.items() if times == 1)


def facts_first(steps: Sequence[Step]) -> list[Step]:
    """The steps with every pattern ahead of the others, unless it needs what one of those binds."""
    late: list[Step] = []
    early: list[Step] = []
    for step in steps:
        free = isinstance(step, Match) and set(binds(step)).isdisjoint(binds(*late))
        (early if free else late).append(step)
    return early + late
