"""Reading what is typed in the REPL: facts, actions and patterns, written as they print.

The text is parsed as Python and interpreted here, never run. A name in lower case is a variable,
`_` is anything, and a name of the game, such as Temple, needs no quotes.
"""

import ast
import operator
import warnings
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from functools import reduce
from typing import Any
from uuid import UUID

import attrs

from freeciv_tms._errors import Error
from freeciv_tms._hints import did_you_mean
from freeciv_tms.cli._shared.names import names_by_type, words_for
from freeciv_tms.engine import (
    ANY,
    absent,
    best,
    collect,
    computed,
    count,
    either,
    for_all,
    greatest,
    having,
    least,
    mean,
    one_of,
    total,
    when,
)
from freeciv_tms.facts import Action, Plan
from freeciv_tms.game import Game

_WORDS: tuple[Callable[..., Any], ...] = (
    absent, best, collect, count, either, for_all, greatest, having, least, mean, one_of,
    total, when,
)  # fmt: skip
FUNCTIONS = {function.__name__: function for function in _WORDS}
_VALUES: dict[str, Callable[..., Any]] = {
    **{kind.__name__: kind for kind in (date, datetime, time, timedelta, Decimal, UUID, frozenset)},
    "Fraction": lambda *parts: Fraction(*map(operator.index, parts)),
}
_UTC = "datetime.timezone.utc"
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul,
    ast.Div: operator.truediv, ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod,
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le,
    ast.Gt: operator.gt, ast.GtE: operator.ge, ast.USub: operator.neg,
    ast.And: operator.and_, ast.Or: operator.or_,
    ast.In: lambda value, choices: value == one_of(choices),
}  # fmt: skip


class PatternError(Error, ValueError):
    """What was typed is not a pattern."""


class Reader:
    """Reads terms of the given classes, about one game."""

    def __init__(self, classes: Mapping[str, type], game: Game) -> None:
        self._classes = classes
        self._names = {name for names in names_by_type(game).values() for name in names}
        fields = (
            field for cls in classes.values() if attrs.has(cls) for field in attrs.fields(cls)
        )
        self._names.update(word for field in fields for word in words_for(field))

    def signature(self, name: str) -> str:
        """A class with its fields, such as CitySize(city, size)."""
        return f"{name}({', '.join(attrs.fields_dict(self._classes[name]))})"

    def parse(self, text: str) -> list[ast.expr]:
        """The parts of the text that commas, or `and`, separate."""
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(
                    self.signature(text) if text in self._classes else text, mode="eval"
                )
        except SyntaxError as error:
            raise PatternError(
                f"{error.msg.split('. ')[0]}; write a pattern such as CitySize(city, n), n > 5,"
                " with quotes around a name that has spaces"
            ) from None
        return _conjuncts(tree.body)

    def variables(self, parts: list[ast.expr]) -> list[str]:
        """The variables, in the order in which they were written."""
        names = [name for part in parts for name in _operands(part)]
        return list(dict.fromkeys(filter(self._is_variable, names)))

    def is_term(self, part: ast.expr) -> bool:
        """Whether the part is a fact or an action rather than a test."""
        name = _called(part)
        if name is None or name in self._classes:
            return name is not None
        return name == "having" or (name not in FUNCTIONS and name not in _VALUES)

    def value(self, node: ast.expr, bindings: Mapping[str, Any]) -> Any:
        """What the node stands for. A variable without a binding is ANY."""

        def of(part: ast.expr) -> Any:
            return self.value(part, bindings)

        def holding(part: ast.expr) -> Any:
            value = of(part)
            return Plan(value) if isinstance(value, Action) else value

        match node:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                return bindings.get(name, ANY) if self._is_variable(name) else self._constant(name)
            case ast.Tuple(parts) | ast.List(parts):
                return tuple(map(of, parts))
            case ast.Set(parts):
                return frozenset(map(of, parts))
            case ast.Attribute() if ast.unparse(node) == _UTC:
                return UTC
            case ast.Attribute(part, name) if not name.startswith("_"):
                return getattr(of(part), name)
            case ast.Subscript(part, index):
                return of(part)[of(index)]
            case ast.Call(ast.Name("having"), [ast.Name(name)], keywords):
                return having(self._class(name), **{str(k.arg): of(k.value) for k in keywords})
            case ast.Call(_, arguments, keywords) if name := _called(node) or "":
                named = {str(keyword.arg): of(keyword.value) for keyword in keywords}
                return self._call(name, list(map(of, arguments)), named)
            case ast.UnaryOp(ast.Not(), part):
                if self._is_test(part):
                    return ~of(part)
                return absent(*map(holding, _conjuncts(part)))
            case ast.BoolOp(ast.Or(), parts) if not self._is_test(node):
                return either(*(tuple(map(holding, _conjuncts(part))) for part in parts))
            case ast.BoolOp(ast.And(), parts) if not self._is_test(node):
                return when(*map(holding, parts))
            case ast.UnaryOp(op, part) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](of(part))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                return _worked_out(op, of(left), of(right))
            case ast.BoolOp(op, parts):
                return reduce(_OPERATORS[type(op)], map(of, parts))
            case ast.Compare(first, ops, rest) if all(type(op) in _OPERATORS for op in ops):
                sides = list(map(of, (first, *rest)))
                tests = zip(ops, sides, sides[1:], strict=False)
                return reduce(operator.and_, (_OPERATORS[type(op)](a, b) for op, a, b in tests))
        raise PatternError(f"{ast.unparse(node)} cannot stand in a pattern; `python` runs any code")

    def _is_test(self, part: ast.expr) -> bool:
        """Whether the part is true or false of values, and matches no fact."""
        match part:
            case ast.BoolOp(_, parts) | ast.Tuple(parts):
                return all(map(self._is_test, parts))
            case ast.UnaryOp(ast.Not(), inner):
                return self._is_test(inner)
        return not (self.is_term(part) or _called(part) in ("absent", "either", "for_all", "when"))

    def _is_variable(self, name: str) -> bool:
        """One capital, as in Datalog, makes a variable too."""
        plain = name != "_" and name not in self._classes
        return plain and (not name[0].isupper() or len(name) == 1)

    def _constant(self, name: str) -> Any:
        if name in ("_", "ANY"):
            return ANY
        if name in self._names:
            return name
        if name in self._classes:
            raise PatternError(f"{name} needs its fields: {self.signature(name)}")
        hint = did_you_mean(name, sorted(self._names)) or "; a variable begins in lower case"
        raise PatternError(f"nothing in this game is called {name}{hint}")

    def _class(self, name: str) -> type:
        if name not in self._classes:
            hint = did_you_mean(name, [*self._classes, *FUNCTIONS]) or "; `facts` lists them"
            raise PatternError(f"there is no fact {name}{hint}")
        return self._classes[name]

    def _call(self, name: str, arguments: list[Any], named: dict[str, Any]) -> Any:
        if name == "having":
            raise PatternError("the form is having(CitySize, size=n): a fact's name, then fields")
        if name not in self._classes and (name in FUNCTIONS or name in _VALUES):
            function = FUNCTIONS.get(name) or computed(_VALUES[name])
            try:
                return function(*arguments, **named)
            except (TypeError, ValueError, ArithmeticError, AttributeError) as error:
                raise PatternError(f"{name}(...) cannot take that: {error}") from None
        fields = list(attrs.fields_dict(self._class(name)))
        left = fields[len(arguments) :]
        if len(arguments) > len(fields) or (left and not named) or not set(named) <= set(left):
            raise PatternError(f"the form is {self.signature(name)}; write _ for any value")
        return self._classes[name](*arguments, *(named.get(field, ANY) for field in left))


def _called(node: ast.expr) -> str | None:
    """The name that a call is of. Dates and times print with `datetime.` before theirs."""
    match node:
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("datetime"), name)):
            return name
    return None


def _operands(node: ast.AST) -> list[str]:
    """The names that are not called, from left to right."""
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, ast.Attribute) and ast.unparse(node) == _UTC:
        return []
    parts = (
        [*node.args, *node.keywords] if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    )
    return [name for part in parts for name in _operands(part)]


def _worked_out(op: ast.operator, left: Any, right: Any) -> Any:
    """Python would repeat or pad a text to any length that was asked for."""
    if not isinstance(op, ast.Add) and {type(left), type(right)} & {str, bytes, tuple}:
        raise PatternError("arithmetic takes numbers, and a name or a tile is not one")
    return _OPERATORS[type(op)](left, right)


def _conjuncts(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Tuple(parts) | ast.BoolOp(ast.And(), parts):
            return [each for part in parts for each in _conjuncts(part)]
    return [node]
