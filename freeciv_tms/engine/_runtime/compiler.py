"""Compiles steps into Python functions: nested loops over hash indexes, with nothing stored.

A join takes seeds, matches each against a seed pattern, and runs the steps from there. For the
rule `Worked(c, t), Tile(c, t, kind) -> Yield(c, kind)`, seeded by changed Worked rows:

    def join(seeds, pending):
        heads0 = pending[k0]
        for seed in seeds:
            _, v1, v2 = seed
            for (_, _, _, v3, ) in k4((v1, v2), ()):
                heads0.append((k0, v1, v3, ))

Values reach the code through its namespace and never as text. When the author's Python raises,
the match fails and the fault is reported: half way through an update it may be a match that the
settled store does not have.
"""

import functools
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import itemgetter
from types import CodeType
from typing import Any

from freeciv_tms.engine._language.steps import (
    Absent,
    Aggregate,
    Apply,
    Bind,
    Constant,
    Either,
    Expression,
    Match,
    Step,
    Test,
    binds,
)
from freeciv_tms.engine._language.symbols import Deferred
from freeciv_tms.engine._runtime.planner import plan
from freeciv_tms.engine._runtime.relations import Relations, is_scan, shape_of
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import Pattern, Var, is_known, variables
from freeciv_tms.engine._terms.rows import Row, decode, encode

Pending = defaultdict[type, list[Row]]
"""For each class, rows that are about to gain or to lose a support, once for each support."""

Concluding = Callable[[Iterable[Any], Pending], None]
Solving = Callable[[Iterable[Any]], Iterator[Any]]
OnFault = Callable[[Exception, dict[Var, Any]], None]

_DEEPEST = 15
"""CPython refuses more than 20 nested blocks, so a longer join goes on in a second function."""

NOTHING_KNOWN: Pattern = (tuple,)
"""The seed pattern, and the one seed, of a join that starts from nothing."""

_NOTHING = object()


def concluding_join(
    relations: Relations,
    on_fault: OnFault,
    seed: Pattern,
    steps: Sequence[Step],
    heads: Sequence[Pattern],
) -> Concluding:
    """A function that makes the heads of each match pending."""
    module = _Module(relations, on_fault)
    function = _Function(module, "join", ["seeds", "pending"], {})
    function.join(seed, steps)
    for number, head in enumerate(heads):
        function.prologue.append(f"heads{number} = pending[{module.constant(head[0])}]")
        function.emit(f"heads{number}.append({function.build(head)})")
    return module.define(function)  # type: ignore[no-any-return]


def solving_join(
    relations: Relations, on_fault: OnFault, seed: Pattern, steps: Sequence[Step], result: Pattern
) -> Solving:
    """A generator function that yields `result`, filled in, for each match."""
    module = _Module(relations, on_fault)
    function = _Function(module, "join", ["seeds"], {})
    function.join(seed, steps)
    function.emit(f"yield {function.build(result)}")
    return module.define(function)  # type: ignore[no-any-return]


def _total(values: Iterable[Any]) -> Any:
    """The sum, rounded once if there are floats, so that their order cannot matter."""
    terms = list(values)
    try:
        result = sum(terms)
    except TypeError:
        result = sum(terms := list(map(decode, terms)))  # Booleans count as 0 and 1.
    return result if type(result) is int else encode(math.fsum(terms))


def _extreme(position: int, values: Iterable[Any]) -> Any:
    ordered = in_order(values)
    return ordered[position] if ordered else _NOTHING


def _mean(values: Iterable[Any]) -> Any:
    terms = list(values)
    return encode(_total(terms) / len(terms)) if terms else _NOTHING


def _best(pairs: Iterable[Any]) -> Any:
    ordered = in_order((key, value) for _, value, key in pairs)
    return next((value for key, value in ordered if key == ordered[-1][0]), _NOTHING)


def _members(values: Iterable[Any]) -> list[Any]:
    return in_order(set(map(encode, values)))


_FOLDS: dict[str, Callable[[Iterable[Any]], Any]] = {
    "count": sum,
    "total": _total,
    "mean": _mean,
    "best": _best,
    "collect": lambda values: (tuple, *in_order(values)),
    "least": functools.partial(_extreme, 0),
    "greatest": functools.partial(_extreme, -1),
}


def _report(on_fault: OnFault, names: dict[Var, str], values: dict[str, Any]) -> None:
    error = sys.exception()
    assert isinstance(error, Exception)
    on_fault(error, {var: values[name] for var, name in names.items() if name in values})


@functools.lru_cache(maxsize=2048)
def _compile(source: str) -> CodeType:
    return compile(source, "<rule>", "exec")


class _Module:
    """A join and its helper functions, with the namespace they share."""

    def __init__(self, relations: Relations, on_fault: OnFault) -> None:
        self.relations = relations
        self.helpers: list[_Function] = []
        self._names = 0
        self._namespace: dict[str, Any] = {
            "decode": decode,
            "encode": encode,
            "members": _members,
            "nothing": _NOTHING,
            "fault": functools.partial(_report, on_fault),
        }

    def name(self, prefix: str) -> str:
        self._names += 1
        return f"{prefix}{self._names}"

    def constant(self, value: object) -> str:
        self._namespace[name := self.name("k")] = value
        return name

    def define(self, main: "_Function") -> Any:
        source = "\n".join(function.source() for function in [*self.helpers, main])
        exec(_compile(source), self._namespace)
        return self._namespace.pop(main.name)


class _Function:
    """One function under construction. A step that fails goes on to the next candidate."""

    def __init__(
        self, module: _Module, name: str, parameters: Iterable[str], bound: dict[Var, str]
    ) -> None:
        self.module = module
        self.name = name
        self.prologue: list[str] = []
        self._header = f"def {name}({', '.join(parameters)}):"
        self._bound = bound
        self._terms: dict[Pattern, str] = {}  # Matched terms, which conclusions can share.
        self._lines: list[str] = []
        self._depth = 0

    def source(self) -> str:
        return "\n ".join([self._header, *self.prologue, *self._lines])

    def emit(self, line: str) -> None:
        self._lines.append(" " * self._depth + line)

    def join(self, seed: Pattern, steps: Sequence[Step]) -> None:
        self._loop("seed", "seeds")
        if seed != NOTHING_KNOWN:
            self._destructure(seed, "seed", trusted=True)
        self._run(plan(steps, self._bound))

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

    def _run(self, steps: Sequence[Step]) -> None:
        for position, step in enumerate(steps):
            if self._depth >= _DEEPEST:
                self._continue_elsewhere(steps[position:])
                return
            match step:
                case Match(pattern):
                    self._match(pattern)
                case Test(expression):
                    self._attempt(f"if not {self._evaluate(expression)}: {self._skip}")
                case Bind():
                    self._bind(step)
                case Absent():
                    self._absent(step)
                case Aggregate():
                    self._aggregate(step)
                case Either():
                    self._either(step)

    def _lookup(self, pattern: Pattern) -> tuple[Any, str | None]:
        """The container that answers for the pattern, and code for the key, if it takes one."""
        relation = self.module.relations[pattern[0]]
        if self._knows(pattern):
            return relation.rows, self.build(pattern)
        key: list[Pattern] = []
        shape = shape_of(pattern, self._bound, key)
        if is_scan(shape):
            return relation.rows, None
        return relation.index(shape), f"({', '.join(map(self.build, key))})"

    def _knows(self, pattern: Pattern) -> bool:
        return is_known(pattern, self._bound)

    def _candidates(self, pattern: Pattern) -> str:
        container, key = self._lookup(pattern)
        if key is None:
            return self.module.constant(container)
        return f"{self.module.constant(container.get)}({key}, ())"

    def _match(self, pattern: Pattern) -> None:
        if self._knows(pattern):
            rows, key = self._lookup(pattern)
            self._reject(f"{key} not in {self.module.constant(rows)}")
            return
        candidates = self._candidates(pattern)
        unknown = {n: self.module.name("v") for n, p in enumerate(pattern) if not self._knows(p)}
        self._loop(", ".join(unknown.get(n, "_") for n in range(len(pattern))), candidates)
        for position, name in unknown.items():
            self._destructure(pattern[position], name, trusted=True)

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

    def _evaluate(self, expression: Expression) -> str:
        """Code for the expression's value as the author's Python sees it."""
        if type(expression) is Constant:
            return self.module.constant(expression.value)
        if type(expression) is Var:
            name = self._bound[expression]
            return f"({name} if type({name}) is not tuple else decode({name}))"
        if type(expression) is not Apply:
            return f"decode({self.build(expression)})"
        operands = [self._evaluate(operand) for operand in expression.operands]
        function = expression.function
        if getattr(function, "__module__", None) == "_operator":
            return expression.notation.format(*operands)
        if isinstance(function, Deferred):
            function = function.wrapper.__wrapped__
        return f"{self.module.constant(function)}({', '.join(operands)})"

    def _store(self, expression: Expression) -> str:
        """Compute the expression's value as it would stand in a row, and give it a name."""
        name = self.module.name("v")
        if type(expression) in (Apply, Constant):
            value = self._evaluate(expression)
            self._attempt(f"{name} = {name} if type({name} := {value}) is int else encode({name})")
        else:
            self.emit(f"{name} = {self.build(expression)}")
        return name

    def _bind(self, step: Bind) -> None:
        if step.each:
            values, name = self.module.name("v"), self.module.name("v")
            self._attempt(f"{values} = members({self._evaluate(step.expression)})")
            self._loop(name, values)
        else:
            name = self._store(step.expression)
        self._destructure(step.pattern, name)

    def _helper(self, given: Iterable[Var], steps: Sequence[Step]) -> tuple["_Function", str]:
        """A generator function that runs the steps and is yet to yield, and code that calls it."""
        bound = {var: self._bound[var] for var in given}
        helper = _Function(self.module, self.module.name("inner"), bound.values(), dict(bound))
        helper._run(plan(steps, bound))
        self.module.helpers.append(helper)
        return helper, f"{helper.name}({', '.join(bound.values())})"

    def _lone_pattern(self, steps: Sequence[Step]) -> Pattern | None:
        """The pattern, if the steps are just one that an index can answer by itself."""
        if len(steps) > 1 or not isinstance(steps[0], Match):
            return None
        free = [var for var in variables(steps[0].pattern) if var not in self._bound]
        return steps[0].pattern if len(set(free)) == len(free) else None

    def _absent(self, step: Absent) -> None:
        if pattern := self._lone_pattern(step.steps):
            container, key = self._lookup(pattern)
            name = self.module.constant(container)
            self._reject(name if key is None else f"{key} in {name}")
        else:
            helper, call = self._helper(step.outer, step.steps)
            helper.emit("yield True")
            self._reject(f"any({call})")

    def _either(self, step: Either) -> None:
        given = [var for var in (*step.outer, *step.pattern) if var in self._bound]
        fresh = tuple(var for var in step.pattern if var not in self._bound)
        calls = []
        for branch in step.branches:
            helper, call = self._helper(given, branch.steps)
            helper.emit(f"yield {helper.build(fresh) if fresh else True}")
            calls.append(call)
        if fresh:
            self._bound.update((var, self.module.name("v")) for var in fresh)
            self._loop(self.build(fresh), f"dict.fromkeys((*{', *'.join(calls)},))")
        else:
            self._reject(f"not (any({') or any('.join(calls)}))")

    def _aggregate(self, step: Aggregate) -> None:
        name = self.module.name("v")
        pattern = self._lone_pattern(step.steps)
        if step.kind == "count" and pattern and not self._knows(pattern):
            self.emit(f"{name} = len({self._candidates(pattern)})")
        else:
            if pattern and step.expression in pattern and not self._knows(step.expression):
                field = self.module.constant(itemgetter(pattern.index(step.expression)))
                call = f"map({field}, {self._candidates(pattern)})"
            else:
                helper, call = self._helper(step.outer, step.steps)
                helper.emit(f"yield {helper._store(step.expression)}")
            # Many matches may share a group, and the store stands still while a join runs.
            memo, group = self.module.name("memo"), self.build(step.outer)
            self.prologue.append(f"{memo} = {{}}")
            fold = f"{self.module.constant(_FOLDS[step.kind])}({call})"
            self.emit(f"{name} = {memo}.get(group := {group})")
            self._attempt(f"if {name} is None: {name} = {memo}[group] = {fold}")
            if step.kind in ("least", "greatest", "mean", "best"):
                self._reject(f"{name} is nothing")
        self._destructure(step.pattern, name)

    def _continue_elsewhere(self, steps: Sequence[Step]) -> None:
        fresh = tuple(var for var in binds(*steps) if var not in self._bound)
        helper, call = self._helper(self._bound, steps)
        helper.emit(f"yield {helper.build(fresh)}")
        self._bound.update((var, helper._bound[var]) for var in fresh)
        self._loop(self.build(fresh) if fresh else "_", call)
