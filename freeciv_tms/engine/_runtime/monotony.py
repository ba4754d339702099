"""Checks that recursion through `least` and `greatest` is monotone, and so has one answer.

Call a value a *cost* if it comes of such an aggregate. While beliefs settle, a cost only improves:
it goes down, or up. The rules are monotone if a better cost never ends a match, and never gives a
worse cost. So a cost may be added to and compared with a bound, but not matched or subtracted.

What cannot be seen in the rule is taken on trust: that a factor is not negative, and that a
`@computed` function keeps the order of its arguments.
"""

import operator
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from freeciv_tms.engine._language.rules import Rule
from freeciv_tms.engine._language.steps import (
    Aggregate,
    Apply,
    Bind,
    Constant,
    Either,
    Expression,
    Match,
    Step,
    Test,
    every_step,
    needs,
    readings,
    variables,
)
from freeciv_tms.engine._language.symbols import Call
from freeciv_tms.engine._runtime.recursion import recurs
from freeciv_tms.engine._terms.patterns import Pattern, Var, overlap

Path = tuple[int, ...]
Costs = dict[Var, int]
"""The way in which each cost improves: -1 for down, and 1 for up."""


class _Unsteady(Exception):
    """A better cost could end a match, or give a worse one."""


def unsteady_rule(cycle: Mapping[Rule, Collection[Pattern]]) -> Rule | None:
    """A rule of the cycle that is not monotone. Each is given with its recurring patterns."""
    concluded: dict[tuple[Pattern, Path], int] = {}
    while True:
        known = len(concluded)
        for rule, recurring in cycle.items():
            try:
                costs = _Check(rule, recurring, concluded).steps(rule._logic.steps, {}, set())
            except _Unsteady:
                return rule
            for head in rule._logic.heads:
                concluded.update(
                    {(head, path): costs[v] for path, v in _places(head) if v in costs}
                )
        if len(concluded) == known:
            return None


def _places(pattern: Pattern, path: Path = ()) -> Iterator[tuple[Path, Var]]:
    if type(pattern) is Var:
        yield path, pattern
    elif type(pattern) is tuple:
        for position, part in enumerate(pattern):
            yield from _places(part, (*path, position))


def _require(condition: object) -> None:
    if not condition:
        raise _Unsteady


class _Check:
    def __init__(
        self, rule: Rule, recurring: Collection[Pattern], concluded: dict[tuple[Pattern, Path], int]
    ) -> None:
        self._recurring, self._concluded = recurring, concluded
        steps = every_step(rule._logic.steps)
        self._extremes = [s for s in steps if isinstance(s, Aggregate) and recurs(s, recurring)]
        self._ranged = {pattern[0] for pattern, _ in readings(self._extremes)}
        self._witnesses: set[Var] = set()  # They may be held equal, to pick the best match.

    def steps(self, steps: Sequence[Step], outer: Costs, given: set[Var]) -> Costs:
        costs, bound = dict(outer), set(given)
        for step in steps:
            found = self._step(step, costs, bound)
            _require(all(var in self._witnesses for var in bound.intersection(found)))
            costs.update(found)
            bound.update(variables(getattr(step, "pattern", None)))
        return costs

    def _step(self, step: Step, costs: Costs, bound: set[Var]) -> Costs:
        """The costs that the step binds."""
        if isinstance(step, Match):
            found = self._match(step.pattern)
            for var in variables(step.pattern):
                _require(var not in costs or (var in found and step.pattern[0] in self._ranged))
            if step.pattern[0] in self._ranged:
                self._witnesses.update(set(variables(step.pattern)) - bound)
            return found
        if isinstance(step, Test):
            test = step.expression
            if (
                type(test) is Apply
                and test.function is operator.eq
                and all(type(x) is Var and x in self._witnesses for x in test.operands)
            ):
                way = self._way((tuple, *test.operands), costs)
                return dict.fromkeys(variables(test), way) if way else {}
            _require(self._trend(step.expression, costs) >= 0)
            return {}
        if isinstance(step, Bind):
            way = self._way(step.expression, costs)
            _require(costs.keys().isdisjoint(variables(step.pattern)) and not (way and step.each))
            if type(step.expression) is Var and step.expression in self._witnesses:
                self._witnesses.update(set(variables(step.pattern)) - bound)
            return dict.fromkeys(variables(step.pattern), way) if way else {}
        if isinstance(step, Either):
            each = [self.steps(branch.steps, costs, bound) for branch in step.branches]
            ways = {var: _agreed([one.get(var, 0) for one in each]) for var in step.pattern}
            return {var: way for var, way in ways.items() if way}
        _require(costs.keys().isdisjoint(needs(step)))
        if not (isinstance(step, Aggregate) and step in self._extremes):
            return {}
        inner = self.steps(step.steps, {}, set(step.outer))
        way = -1 if step.kind == "least" else 1
        self._witnesses.add(step.pattern)
        return {step.pattern: _agreed([way, self._way(step.expression, inner)])}

    def _match(self, pattern: Pattern) -> Costs:
        found: Costs = {}
        for (head, path), way in self._concluded.items() if pattern in self._recurring else ():
            if overlap(head, pattern):
                part = pattern
                for position in path:
                    part = part[position] if type(part) is tuple else part
                _require(variables(part))
                for var in variables(part):
                    _require(variables(pattern).count(var) == 1)
                    found[var] = _agreed([way, found.get(var, 0)])
        return found

    def _trend(self, test: Expression, costs: Costs) -> int:
        """1 if better costs can only make the test true, -1 if only false, and 0 if neither."""
        if costs.keys().isdisjoint(variables(test)):
            return 0
        if type(test) is not Apply:
            raise _Unsteady
        function, operands = test.function, test.operands
        if function in (operator.and_, operator.or_, operator.not_):
            trend = _agreed([self._trend(operand, costs) for operand in operands])
            return -trend if function is operator.not_ else trend
        _require(function in (operator.lt, operator.le, operator.gt, operator.ge))
        left, right = (self._way(operand, costs) for operand in operands)
        return _agreed([left, -right]) * (1 if function in (operator.gt, operator.ge) else -1)

    def _way(self, expression: Expression, costs: Costs) -> int:
        """The way in which the value moves as the costs improve."""
        if type(expression) is not Apply:
            return _agreed([costs.get(var, 0) for var in variables(expression)])
        function: Any = expression.function
        first, *rest = ways = [self._way(operand, costs) for operand in expression.operands]
        if not any(ways):
            return 0
        if function is operator.neg:
            return -first
        if function in (operator.sub, operator.truediv, operator.floordiv):
            ways = [first, *(-way for way in rest)]
        elif function not in (operator.add, operator.mul, operator.getitem, operator.pos):
            built_in = getattr(function, "__module__", None) in ("_operator", "operator")
            _require(
                not (
                    built_in or function is abs or isinstance(function, Call | operator.attrgetter)
                )
            )
        scales = function in (operator.mul, operator.truediv, operator.floordiv)
        flips = sum(map(_is_negative, expression.operands)) if scales else 0
        return _agreed(ways) * (-1 if flips % 2 else 1)


def _is_negative(operand: Expression) -> bool:
    return type(operand) is Constant and hasattr(operand.value, "real") and operand.value < 0


def _agreed(ways: Sequence[int]) -> int:
    _require(not {-1, 1} <= set(ways))
    return next((way for way in ways if way), 0)
