"""Chooses the order of a join, given which variables start out bound.

Facts may be matched in any order. A step that runs the author's Python runs only once everything
written before it holds.
"""

from collections.abc import Iterable, Sequence

from freeciv_tms.engine._language.steps import Absent, Either, Match, Step, binds
from freeciv_tms.engine._terms.patterns import Var, variables


def plan(steps: Sequence[Step], given: Iterable[Var]) -> list[Step]:
    bound, left, ordered = set(given), list(steps), []
    while left:
        step = _next_step(left, bound)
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
