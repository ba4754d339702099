"""Writes the author's expressions as Python source, over variables that hold encoded values."""

import operator
from collections.abc import Callable

from freeciv_tms.engine._language.steps import Apply, Constant, Expression
from freeciv_tms.engine._language.symbols import Deferred
from freeciv_tms.engine._terms.patterns import Pattern, Var

_SETTLED_BY = {operator.and_: False, operator.or_: True}
_LONGEST_CHAIN = 50
"""Python's compiler recurses along `a + b + c`, so a longer chain is worked out link by link."""


class Evaluator:
    """`build` writes a pattern, `constant` names a value, and `name` makes a name up."""

    def __init__(
        self,
        build: Callable[[Pattern], str],
        constant: Callable[[object], str],
        name: Callable[[str], str],
    ) -> None:
        self._build, self._constant, self._name = build, constant, name

    def __call__(self, expression: Expression) -> str:
        """Code for the expression's value as the author's Python sees it."""
        if type(expression) is Constant:
            return self._constant(expression.value)
        if type(expression) is Var:
            name = self._build(expression)
            return f"({name} if type({name}) is not tuple else decode({name}))"
        if type(expression) is not Apply:
            return f"decode({self._build(expression)})"
        operands = list(map(self, expression.operands))
        function = expression.function
        if getattr(function, "__module__", None) != "_operator":
            if isinstance(function, Deferred):
                function = function.wrapper.__wrapped__
            return f"{self._constant(function)}({', '.join(operands)})"
        if function in _SETTLED_BY or len(operands) > _LONGEST_CHAIN:
            return self._chain(expression, operands)
        return expression.notation.format(*operands)

    def _chain(self, expression: Apply, operands: list[str]) -> str:
        """`&` stops at False and `|` at True. On anything else, such as bits, they are Python's."""
        value, sign = self._name("t"), expression.notation.split()[1]
        links = [f"({value} := {operands[0]})"]
        links += [f"({value} := {value} {sign} {operand})" for operand in operands[1:]]
        if expression.function not in _SETTLED_BY:
            return f"({', '.join(links)})[-1]"
        settled = _SETTLED_BY[expression.function]
        return f"({settled} if {' or '.join(f'{x} is {settled}' for x in links)} else {value})"
