"""The source of a join as it is written: its lines, and the namespace that it runs in."""

import functools
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import islice
from types import CodeType
from typing import Any, Protocol

from freeciv_tms.engine._errors import RuleError
from freeciv_tms.engine._language.steps import (
    Absent,
    Aggregate,
)
from freeciv_tms.engine._runtime.expressions import Evaluator
from freeciv_tms.engine._runtime.folds import NOTHING, members
from freeciv_tms.engine._runtime.relations import (
    Relations,
)
from freeciv_tms.engine._terms.order import in_order, untagged
from freeciv_tms.engine._terms.patterns import Pattern, Var, is_known, variables
from freeciv_tms.engine._terms.rows import Row, decode, encode

OnFault = Callable[[Exception, dict[Var, Any]], None]


class Context(Protocol):
    """What a join runs in. `effort`, if it is not None, counts the candidates that are tried.

    `on_try`, if it is not None, is called in each round of every loop, and may raise to end them.
    """

    relations: Relations
    on_fault: OnFault
    unused: frozenset[Var]
    effort: list[int] | None
    on_try: Callable[[], None] | None

    def ages(self, cls: type) -> dict[Row, list[int]]: ...
    def survey(self, step: Absent | Aggregate) -> Callable[[Row], Any]: ...
    def narrower(
        self, pattern: Pattern, rivals: Sequence[Pattern], known: Pattern
    ) -> Callable[[Collection[Row], Row], Collection[Row]]: ...


def _first(rows: Collection[Row]) -> list[Row]:
    return (in_order(rows) if len(rows) < 1000 else list(islice(rows, 1)))[:1]


def _report(on_fault: OnFault, names: dict[Var, str], values: dict[str, Any]) -> None:
    error = sys.exception()
    assert isinstance(error, Exception)
    on_fault(error, {var: values[name] for var, name in names.items() if name in values})


@functools.lru_cache(maxsize=2048)
def _compile(source: str) -> CodeType:
    try:
        return compile(source, "<rule>", "exec")
    except (SyntaxError, RecursionError, MemoryError):
        raise RuleError(
            "an expression is nested too deeply for Python; name a part of it with ==, or move it"
            " into a @computed function"
        ) from None


class Module:
    """A join and its helper functions, with the namespace they share."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.helpers: list[Function] = []
        self._names = 0
        self.namespace: dict[str, Any] = {
            "decode": decode,
            "encode": encode,
            "members": members,
            "untagged": untagged,
            "first": _first,
            "nothing": NOTHING,
            "effort": context.effort,
            "fault": functools.partial(_report, context.on_fault),
        }

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def constant(self, value: object) -> str:
        self.namespace[name := self.name("k")] = value
        return name


class Function:
    """One function under construction. A step that fails goes on to the next candidate."""

    def __init__(
        self, module: Module, name: str, parameters: Iterable[str], bound: dict[Var, str]
    ) -> None:
        self.module = module
        self.name = name
        self.prologue: list[str] = []
        self._header = f"def {name}({', '.join(parameters)}):"
        self._bound = bound
        self._terms: dict[Pattern, str] = {}  # Matched terms, which conclusions can share.
        self._lines: list[str] = []
        self._depth = 0
        self._context = module.context
        self._evaluate = Evaluator(self.build, module.constant, module.name)

    def define(self) -> Any:
        module = self.module
        exec(_compile("\n".join(f.source() for f in [*module.helpers, self])), module.namespace)
        return module.namespace.pop(self.name)

    def source(self) -> str:
        return "\n ".join([self._header, *self.prologue, *self._lines])

    def emit(self, line: str) -> None:
        self._lines.append(" " * self._depth + line)

    def build(self, pattern: Pattern) -> str:
        """Code for a pattern whose variables are all bound."""
        if type(pattern) is Var:
            return self._bound[pattern]
        if pattern in self._terms:
            return self._terms[pattern]
        if variables(pattern):
            return f"({''.join(f'{self.build(part)}, ' for part in pattern)})"
        return self.module.constant(pattern)

    def _loop(self, target: str, source: str) -> None:
        self.emit(f"for {target} in {source}:")
        self._depth += 1
        if self._context.on_try:
            self.emit(f"{self.module.constant(self._context.on_try)}()")

    @property
    def _skip(self) -> str:
        return "continue" if self._depth else "return"

    def _reject(self, condition: str) -> None:
        self.emit(f"if {condition}: {self._skip}")

    def _attempt(self, statement: str) -> None:
        names = self.module.constant(dict(self._bound))
        self.emit("try:")
        self.emit(f" {statement}")
        self.emit(f"except Exception: fault({names}, locals()); {self._skip}")

    def _knows(self, pattern: Pattern) -> bool:
        return is_known(pattern, self._bound)

    def _destructure(self, pattern: Pattern, name: str, *, trusted: bool = False) -> None:
        """Match the value called `name`. A trusted one is known to have the right class."""
        if type(pattern) is Var and pattern not in self._bound:
            self._bound[pattern] = name
        elif self._knows(pattern):
            self._reject(f"{name} != {self.build(pattern)}")
        else:
            if not trusted:
                tag = self.module.constant(pattern[0])
                length = f" or len({name}) != {len(pattern)}" * (pattern[0] is tuple)
                self._reject(f"type({name}) is not tuple or {name}[0] is not {tag}{length}")
            names = [self.module.name("v") for _ in pattern[1:]]
            self.emit(f"_, {', '.join(names)} = {name}")
            for part, part_name in zip(pattern[1:], names, strict=True):
                self._destructure(part, part_name)
            self._terms[pattern] = name
