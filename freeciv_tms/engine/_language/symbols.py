"""Symbolic values: what a rule's function is run on, so that its Python becomes data.

An operation on a symbol gives another symbol that records it. Whatever Python would evaluate on
the spot, and so get silently wrong, is refused with a remedy.
"""

import functools
import operator
import sys
from collections.abc import Callable
from typing import Any, NoReturn, ParamSpec, TypeVar

import attrs

from freeciv_tms.engine._errors import RuleError
from freeciv_tms.engine._terms.constructors import Converter, Unknown, tracing
from freeciv_tms.engine._terms.facts import field_names, is_term, show
from freeciv_tms.engine._terms.patterns import Var

P = ParamSpec("P")
R = TypeVar("R")


@attrs.frozen(eq=False)
class Operation:
    """A function of some operands. `notation` is how it is written, with `{}` for each.

    An infix operator takes any number, from left to right, so that a long chain is not deep.
    """

    function: Callable[..., Any]
    operands: tuple[Any, ...]
    notation: str


@attrs.frozen(eq=False)
class Summary:
    """An aggregate as written: `value` folded over the matches of the conditions."""

    kind: str
    value: Any
    conditions: tuple[Any, ...]


@attrs.frozen(eq=False)
class Choice:
    """Each member of a collection in turn."""

    values: Any


@attrs.frozen(eq=False)
class Lookup:
    """The value of the setting with this name."""

    name: str


INFIX = {
    "add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%", "pow": "**",
    "and": "&", "or": "|", "xor": "^", "lshift": "<<", "rshift": ">>",
}  # fmt: skip
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_COMPUTED = "do it in a function decorated with @computed"


def _operation(function: Callable[..., Any], notation: str) -> Callable[..., "Symbol"]:
    return lambda *operands: Symbol(Operation(function, operands, notation))


def _chain(function: Callable[..., Any], sign: str, left: Any, right: Any) -> "Symbol":
    def links(side: Any, joins: bool) -> tuple[Any, ...]:
        meaning = side._meaning if type(side) is Symbol else None
        if joins and isinstance(meaning, Operation) and meaning.function is function:
            return meaning.operands
        return (side,)

    operands = (*links(left, sign != "**"), *links(right, sign in ("&", "|")))
    return Symbol(Operation(function, operands, f"({f' {sign} '.join(['{}'] * len(operands))})"))


def _infix(function: Callable[..., Any], sign: str, order: int) -> Callable[..., "Symbol"]:
    return lambda one, other: _chain(function, sign, *(one, other)[::order])


def _refusal(use: str, remedy: str) -> Callable[..., NoReturn]:
    def refuse(symbol: "Symbol", *_: object) -> NoReturn:
        raise RuleError(f"{symbol!r} has no value yet, so it cannot be {use}; {remedy}")

    return refuse


class Symbol(Unknown):
    """A value that will be known only when the rule matches."""

    __slots__ = ("_meaning",)
    __array_ufunc__ = None  # A numpy number on the left leaves the operation to us.

    def __init__(self, meaning: Var | Operation | Summary | Choice | Lookup) -> None:
        self._meaning = meaning

    def __repr__(self) -> str:
        match self._meaning:
            case Operation(_, operands, notation):
                return notation.format(*map(show, operands))
            case Summary(kind):
                return f"{kind}(...)"
            case Choice():
                return "one_of(...)"
            case Lookup(name):
                return name
        return repr(self._meaning)

    def _converted(self, converter: Converter) -> "Symbol":
        return Symbol(Operation(converter, (self,), "{}"))

    def __getattr__(self, name: str) -> "Symbol":
        if name.startswith("_"):
            raise AttributeError(name)
        return Symbol(Operation(operator.attrgetter(name), (self,), f"{{}}.{name}"))

    def __call__(self, *arguments: Any, **keywords: Any) -> "Symbol":
        return _call(self, "{}", arguments, keywords)

    __getitem__ = _operation(operator.getitem, "{}[{}]")
    __neg__ = _operation(operator.neg, "(-{})")
    __pos__ = _operation(operator.pos, "(+{})")
    __invert__ = _operation(operator.not_, "(not {})")
    __abs__ = _operation(abs, "abs({})")

    def __round__(self, digits: int | None = None) -> "Symbol":
        return Symbol(Operation(round, (self, digits), "round({}, {})"))

    __bool__ = _refusal(
        "tested by `if`, `and`, `or`, `not`, `in`, min, max or a chained comparison",
        f"list the tests separately, join them with & | ~, use one_of(...), or {_COMPUTED}",
    )
    __hash__ = _refusal("looked up in a dict or set", f"use one_of(...), or {_COMPUTED}")
    __str__ = __format__ = _refusal("made into text", f"use the docstring, or {_COMPUTED}")
    __iter__ = __contains__ = _refusal(
        "unpacked or searched", f"match a tuple of variables, use one_of(...), or {_COMPUTED}"
    )
    __len__ = _refusal("measured by len", f"use count(...) for facts, or {_COMPUTED}")
    __index__ = __int__ = __float__ = _refusal("converted to a number", _COMPUTED)


for _name, _sign in (INFIX | COMPARISONS).items():
    _function = getattr(operator, f"__{_name}__")
    if _name in INFIX:
        setattr(Symbol, f"__{_name}__", _infix(_function, _sign, 1))
        setattr(Symbol, f"__r{_name}__", _infix(_function, _sign, -1))
    else:
        setattr(Symbol, f"__{_name}__", _operation(_function, f"({{}} {_sign} {{}})"))


@attrs.frozen
class Call:
    """Calls its first operand on the others, the last of them by keyword."""

    keywords: tuple[str, ...]

    def __call__(self, function: Callable[..., Any], *operands: Any) -> Any:
        split = len(operands) - len(self.keywords)
        named = dict(zip(self.keywords, operands[split:], strict=True))
        return function(*operands[:split], **named)


def _call(callee: Any, name: str, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Symbol:
    places = ["{}"] * len(arguments) + [f"{keyword}={{}}" for keyword in keywords]
    notation = f"{name}({', '.join(places)})"
    operands = (*arguments, *keywords.values())
    if isinstance(callee, Symbol):
        return Symbol(Operation(Call(tuple(keywords)), (callee, *operands), notation))
    function = functools.partial(Call(tuple(keywords)), callee) if keywords else callee
    return Symbol(Operation(function, operands, notation))


def is_symbolic(value: object) -> bool:
    if isinstance(value, tuple | list):
        return any(map(is_symbolic, value))
    if is_term(value):
        return any(is_symbolic(getattr(value, name)) for name in field_names(type(value)))
    return type(value) is Symbol


def computed(function: Callable[P, R]) -> Callable[P, R]:
    """Let rules call this function on their variables. It still works on plain values.

    It must be pure: the engine calls it again to undo a match, and counts on the same answer.
    """
    name = getattr(function, "__name__", "function")

    @functools.wraps(function)
    def deferred(*arguments: Any, **keywords: Any) -> Any:
        if tracing.active and is_symbolic((*arguments, *keywords.values())):
            return _call(Deferred(deferred), name, arguments, keywords)
        return function(*arguments, **keywords)

    return deferred


@attrs.frozen
class Deferred:
    """A computed function inside a rule. It pickles under whichever name leads back to it."""

    wrapper: Any

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.wrapper.__wrapped__(*arguments, **keywords)

    def __reduce__(self) -> tuple[Any, ...]:
        module = sys.modules.get(getattr(self.wrapper, "__module__", ""))
        if getattr(module, self.wrapper.__name__, None) is self.wrapper:
            return Deferred, (self.wrapper,)
        return _defer, (self.wrapper.__wrapped__,)


def _defer(function: Callable[..., Any]) -> Deferred:
    return Deferred(computed(function))
