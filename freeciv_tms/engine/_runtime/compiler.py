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

import contextlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any

from freeciv_tms.engine._language.steps import (
    Absent,
    Age,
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
    premises,
)
from freeciv_tms.engine._runtime.folds import WORTH_KEEPING, folder, members
from freeciv_tms.engine._runtime.planner import equations, plan
from freeciv_tms.engine._runtime.relations import (
    EQUAL,
    FREE,
    KEY,
    Projection,
    is_scan,
    shape_of,
)
from freeciv_tms.engine._runtime.source import Context, Function, Module
from freeciv_tms.engine._terms.patterns import Pattern, Var, variables
from freeciv_tms.engine._terms.rows import Row

Pending = defaultdict[type, list[Row]]
"""For each class, rows that are about to gain or to lose a support, once for each support."""

Concluding = Callable[[Iterable[Any], Pending], None]
Solving = Callable[[Iterable[Any]], Iterator[Any]]

_DEEPEST = 15
"""CPython refuses more than 20 nested blocks, so a longer join goes on in a second function."""

NOTHING_KNOWN: Pattern = (tuple,)
"""The seed pattern, and the one seed, of a join that starts from nothing."""

_HUB = 128
"""With this many candidates, a join looks whether a later pattern has far fewer."""


def concluding_join(
    context: Context, seed: Pattern, steps: Sequence[Step], heads: Sequence[Pattern]
) -> Concluding:
    """A function that makes the heads of each match pending."""
    function = _Function(Module(context), "join", ["seeds", "pending"], {})
    function.join(seed, steps)
    for number, head in enumerate(heads):
        function.prologue.append(f"heads{number} = pending[{function.module.constant(head[0])}]")
        function.emit(f"heads{number}.append({function.build(head)})")
    return function.define()  # type: ignore[no-any-return]


def solving_join(
    context: Context, seed: Pattern, steps: Sequence[Step], result: Pattern
) -> Solving:
    """A generator function that yields `result`, filled in, for each match."""
    function = _Function(Module(context), "join", ["seeds"], {})
    function.witnesses = not context.unused.isdisjoint(variables(result))
    function.join(seed, steps)
    function.emit(f"yield {function.build(result)}")
    return function.define()  # type: ignore[no-any-return]


def candidates_join(context: Context, seed: Pattern, pattern: Pattern) -> Solving:
    """A generator function that yields, for each seed, the rows that its index has for it."""
    function = _Function(Module(context), "join", ["seeds"], {})
    function.join(seed, ())
    function.emit(f"yield {function.candidates(pattern)}")
    return function.define()  # type: ignore[no-any-return]


def is_lone(steps: Sequence[Step], bound: Collection[Var]) -> bool:
    """Whether the steps are just one pattern, which an index can answer by itself."""
    if len(steps) != 1 or not isinstance(steps[0], Match):
        return False
    free = [var for var in variables(steps[0].pattern) if var not in bound]
    return len(set(free)) == len(free)


class _Function(Function):
    """Writes steps. It gives values to unused variables only if it is to yield `witnesses`."""

    witnesses = False

    def join(self, seed: Pattern, steps: Sequence[Step]) -> None:
        self._loop("seed", "seeds")
        if seed != NOTHING_KNOWN:
            self._destructure(seed, "seed", trusted=True)
        self._run(plan(steps, self._bound))

    def _run(self, steps: Sequence[Step]) -> None:
        equal = {other: extreme.pattern for extreme, other in equations(steps).items()}
        for position, step in enumerate(steps):
            if self._depth >= _DEEPEST:
                self._continue_elsewhere(steps[position:])
                return
            match step:
                case Match(pattern):
                    self._match(pattern, steps[position + 1 :], equal)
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
                case Age():
                    self._age(step)

    def _lookup(self, pattern: Pattern) -> tuple[Any, str | None]:
        """The container that answers for the pattern, and code for the key, if it takes one."""
        relation = self._context.relations[pattern[0]]
        if self._knows(pattern):
            return relation.rows, self.build(pattern)
        key: list[Pattern] = []
        shape = shape_of(pattern, self._bound, key)
        if is_scan(shape):
            return relation.rows, None
        return relation.index(shape), f"({', '.join(map(self.build, key))})"

    def candidates(self, pattern: Pattern) -> str:
        container, key = self._lookup(pattern)
        if key is None:
            return self.module.constant(container)
        if self._knows(pattern):
            return f"[{key}] * ({key} in {self.module.constant(container)})"
        return f"{self.module.constant(container.get)}({key}, ())"

    def _exists(self, pattern: Pattern) -> str:
        container, key = self._lookup(pattern)
        name = self.module.constant(container)
        return name if key is None else f"{key} in {name}"

    def _match(self, pattern: Pattern, later: Sequence[Step], equal: dict[Var, Var]) -> None:
        free = [var for var in variables(pattern) if var not in self._bound]
        wanted = {var for var in free if var not in self._context.unused}
        if not (free if self.witnesses else wanted):
            self._reject(f"not {self._exists(pattern)}")
            return
        rows = (equal and self._equal_rows(pattern, equal)) or self.candidates(pattern)
        rivals = [
            step.pattern
            for step in later
            if type(step) is Match and not wanted.isdisjoint(variables(step.pattern))
        ]
        if rivals and any(var in self._bound for var in variables(pattern)):
            known = (tuple, *self._bound)
            narrow = self.module.constant(self._context.narrower(pattern, rivals, known))
            rows = f"(b if len(b := {rows}) < {_HUB} else {narrow}(b, {self.build(known)}))"
        if not wanted:
            rows = f"first({rows})"
        elif not wanted.issuperset(free):
            used = {*wanted, *self._bound}
            view = Projection(self._context.relations[pattern[0]], pattern, used)
            distinct = self.module.constant(view.least if self.witnesses else view.distinct)
            twins = self.module.name("twins")
            self.prologue.append(f"{twins} = {self.module.constant(view.may_have_twins)}()")
            self.emit(f"b = {rows}")
            rows = f"{distinct}(b) if {twins} and len(b) > 1 else b"
        unknown = {n: self.module.name("v") for n, p in enumerate(pattern) if not self._knows(p)}
        self._loop(", ".join(unknown.get(n, "_") for n in range(len(pattern))), rows)
        if self._context.effort:
            self.emit("effort[0] += 1")
        for position, name in unknown.items():
            self._destructure(pattern[position], name, trusted=True)

    def _equal_rows(self, pattern: Pattern, equal: dict[Var, Var]) -> str | None:
        """Code for the candidates, if a later test holds one of their fields equal to a value."""
        shape, key = [pattern[0]], []
        for part in pattern[1:]:
            if self._knows(part):
                shape.append(KEY)
                key.append(self.build(part))
            elif type(part) is Var and equal.get(part) in self._bound:
                shape.append(EQUAL)
                key.append(f"untagged({self._bound[equal[part]]})")
            else:
                shape.append(FREE if type(part) is Var else None)
        if EQUAL not in shape or None in shape:
            return None
        buckets = self._context.relations[pattern[0]].index(tuple(shape))
        return f"{self.module.constant(buckets.get)}(({', '.join(key)}), ())"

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
        if step.each and (values := self._constant_members(step.expression)):
            if self._knows(step.pattern):
                self._reject(f"{self.build(step.pattern)} not in {values}")
                return
            self._loop(name := self.module.name("v"), values)
        elif step.each:
            values, name = self.module.name("v"), self.module.name("v")
            self._attempt(f"{values} = members({self._evaluate(step.expression)})")
            self._loop(name, values)
        else:
            name = self._store(step.expression)
        self._destructure(step.pattern, name)

    def _constant_members(self, expression: Expression) -> str | None:
        if type(expression) is Constant:
            with contextlib.suppress(Exception):  # It is raised again, as a fault, when it is run.
                return self.module.constant(dict.fromkeys(members(expression.value)))
        return None

    def _age(self, step: Age) -> None:
        ages = [self._bound[var] for var in step.earlier]
        if step.row:
            records = self.module.constant(self._context.ages(step.row[0]))
            ages.append(f"{records}[{self.build(step.row)}][0]")
        name = self.module.name("v")
        self.emit(
            f"{name} = max({', '.join(ages)})"
            if len(ages) > 1
            else f"{name} = {ages[0] if ages else 0}"
        )
        self._destructure(step.pattern, name)

    def _helper(self, given: Iterable[Var], steps: Sequence[Step]) -> tuple["_Function", str]:
        """A generator function that runs the steps and is yet to yield, and code that calls it."""
        bound = {var: self._bound[var] for var in given}
        helper = _Function(self.module, self.module.name("inner"), bound.values(), dict(bound))
        helper.witnesses = self.witnesses
        helper._run(plan(steps, bound))
        self.module.helpers.append(helper)
        return helper, f"{helper.name}({', '.join(bound.values())})"

    def _survey(self, step: Absent | Aggregate) -> tuple[str, str]:
        """Code for the function that gives the step's value for a group, and for the group."""
        return self.module.constant(self._context.survey(step)), self.build((tuple, *step.outer))

    def _absent(self, step: Absent) -> None:
        if is_lone(step.steps, self._bound):
            self._reject(self._exists(premises(step.steps)[0]))
        else:
            self._reject("{}({})".format(*self._survey(step)))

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
        if step.kind == "count" and is_lone(step.steps, self._bound):
            self.emit(f"{name} = len({self.candidates(premises(step.steps)[0])})")
        else:
            # Many matches may share a group, and the store stands still while a join runs.
            memo, (survey, group) = self.module.name("memo"), self._survey(step)
            self.prologue.append(f"{memo} = {{}}")
            self.emit(f"{name} = {memo}.get(group := {group})")
            fold = f"{survey}(group)"
            if small := self._fold_of_a_field(step):
                fold = f"{small} else {fold}"
            self._attempt(f"if {name} is None: {name} = {memo}[group] = {fold}")
            self._reject(f"{name} is nothing")
        self._destructure(step.pattern, name)

    def _fold_of_a_field(self, step: Aggregate) -> str | None:
        """Code that folds one field of one pattern straight from the index, if its rows are few."""
        if not is_lone(step.steps, self._bound) or type(step.expression) is not Var:
            return None
        (pattern,) = premises(step.steps)
        if step.expression not in pattern or step.expression in self._bound:
            return None
        fold = self.module.constant(folder(step.kind))
        field = self.module.constant(itemgetter(pattern.index(step.expression)))
        rows = self.candidates(pattern)
        return f"{fold}([*map({field}, b)]) if len(b := {rows}) < {WORTH_KEEPING}"

    def _continue_elsewhere(self, steps: Sequence[Step]) -> None:
        helper, call = self._helper(self._bound, steps)
        fresh = tuple(var for var in binds(*steps) if var in helper._bound.keys() - self._bound)
        helper.emit(f"yield {helper.build(fresh)}")
        self._bound.update((var, helper._bound[var]) for var in fresh)
        self._loop(self.build(fresh) if fresh else "_", call)
