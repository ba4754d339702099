"""Turns what a rule's function returned into steps, and refuses what has no meaning.

Tests keep their written order. One written before its variables are bound waits for them, and
holds back the tests after it, so a guard always protects what follows it.
"""

import inspect
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import FunctionType
from typing import Any

import attrs

from freeciv_tms.engine._errors import FactError, RuleError
from freeciv_tms.engine._language.settings import Setting
from freeciv_tms.engine._language.steps import (
    Absent,
    Aggregate,
    Apply,
    Bind,
    Branch,
    Constant,
    Either,
    Expression,
    ForAll,
    Match,
    Step,
    Test,
    binds,
    needs,
    variables,
)
from freeciv_tms.engine._language.symbols import (
    Choice,
    Lookup,
    Operation,
    Summary,
    Symbol,
    is_symbolic,
)
from freeciv_tms.engine._terms.constructors import Converter, tracing
from freeciv_tms.engine._terms.facts import ANY, Fact, Not, field_names, is_term, show
from freeciv_tms.engine._terms.formulas import Formula
from freeciv_tms.engine._terms.patterns import Pattern, Var, Wanted
from freeciv_tms.engine._terms.rows import check_class, encode, rows_if_facts, rows_of

_TAKES_STARS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS


@attrs.frozen(eq=False)
class Absence:
    """`absent(...)` as written."""

    conditions: tuple[Any, ...]


@attrs.frozen(eq=False)
class Universal(Absence):
    """`for_all(...)` as written."""


@attrs.frozen(eq=False)
class Alternatives:
    """`either(...)` as written: the conditions of each alternative."""

    options: tuple[tuple[Any, ...], ...]


def trace(
    function: Callable[..., Any], names: Sequence[str] | None = None
) -> tuple[Any, tuple[Var, ...]]:
    """Run a function on a symbol for each parameter or name: its result, and the variables."""
    by_position = 0
    if names is None:
        names, by_position = _parameters(function)
    logic_variables = tuple(map(Var, names))
    symbols = [(var.name, Symbol(var)) for var in logic_variables]
    if not tracing.active:
        tracing.written, tracing.slips = {}, {}
    was_active, tracing.active = tracing.active, True
    try:
        positional = [symbol for _, symbol in symbols[:by_position]]
        return function(*positional, **dict(symbols[by_position:])), logic_variables
    finally:
        tracing.active = was_active


def _parameters(function: Callable[..., Any]) -> tuple[Sequence[str], int]:
    """The names of the parameters without defaults, and how many must be passed by position."""
    if type(function) is FunctionType and not (function.__dict__ or function.__defaults__):
        code = function.__code__  # Twenty times as quick as a signature.
        if not (code.co_kwonlyargcount or code.co_flags & _TAKES_STARS):
            return code.co_varnames[: code.co_argcount], code.co_argcount
    parameters = inspect.signature(function).parameters.values()
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
        raise RuleError("each variable needs a name of its own, so * and ** cannot be used")
    names = [p.name for p in parameters if p.default is p.empty]
    return names, sum(p.kind is p.POSITIONAL_ONLY for p in parameters)


def pattern_of(fact: Fact | type[Fact]) -> Pattern:
    """The pattern of a fact with ANY in it, or of every fact of a class."""
    if isinstance(fact, type) and issubclass(fact, Fact):
        if fact is Fact:
            raise FactError(
                "name one class of facts; to list them all, iterate over the knowledge base"
            )
        check_class(fact)
        return (fact, *(Var() for _ in field_names(fact)))
    if not isinstance(fact, Fact):
        raise FactError(f"{fact!r} is neither a fact, a pattern nor a class of facts")
    return Scope().pattern(fact)


def patterns_of(facts: Iterable[Fact]) -> Wanted:
    """The pattern of each fact with ANY in it, and the row of each other fact."""
    if isinstance(facts, Fact | str) or not hasattr(facts, "__iter__"):
        return Wanted(rows_of(facts), ())
    facts = tuple(facts)
    if (rows := rows_if_facts(facts)) is not None:
        return Wanted(rows, ())
    whole = rows_of([each for each in facts if not _has_blank(each)])
    return Wanted(whole, [pattern_of(each) for each in facts if _has_blank(each)])


class Scope:
    """The conditions of a rule, or of something that encloses conditions inside it."""

    def __init__(self, parent: "Scope | None" = None) -> None:
        self.uses: dict[Var, int] = parent.uses if parent else {}
        self._concluding = False
        self._hoisted: dict[Summary | Choice | Lookup, Var] = {}
        self._parent = parent
        self._written: list[Step | _Nested | _Fork] = []

    def require(self, conditions: Iterable[Any]) -> None:
        for condition in conditions:
            if isinstance(condition, Fact):
                self._written.append(Match(self._literal(condition)))
                tracing.slips.update(dict.fromkeys(_omissions(condition)))
            elif isinstance(condition, Absence):
                kind = "for_all" if isinstance(condition, Universal) else "absent"
                self._written.append(_Nested(self._inner(condition.conditions, kind), kind=kind))
            elif isinstance(condition, Alternatives):
                scopes = [self._inner(option, "either") for option in condition.options]
                self._written.append(_Fork(tuple(scopes)))
            elif isinstance(condition, Symbol):
                self._written.append(Test(self.expression(condition)))
            else:
                raise RuleError(_not_a_condition(condition))

    def conclude(self, conclusions: Iterable[Fact]) -> tuple[Pattern, ...]:
        self._concluding = True
        return tuple(map(self._literal, conclusions))

    def _literal(self, fact: Fact) -> Pattern:
        while type(fact) is Not and type(fact.fact) is Not:
            fact = fact.fact.fact
        if not isinstance(fact.fact if type(fact) is Not else fact, Fact):
            raise RuleError(f"{fact!r}: Not takes a fact, written out with its class")
        return self.pattern(fact)

    def pattern(self, value: Any) -> Pattern:
        if value is ANY:
            return Var()
        if type(value) is Symbol:
            expression = self.expression(value)
            if type(expression) is Var:
                return expression
            self._written.append(Bind(result := Var(), expression))
            return result
        if isinstance(value, tuple):
            return (tuple, *map(self.pattern, value))
        if is_term(value) or isinstance(value, Fact):
            cls = type(value)
            check_class(cls)
            return (cls, *[self.pattern(self._field(value, name)) for name in field_names(cls)])
        return encode(value)

    def _field(self, term: Any, name: str) -> Any:
        """What stands in a field. A variable is matched as it is, and converted when concluded."""
        value = getattr(term, name)
        written = tracing.written.get(id(term))
        if self._concluding or not written:
            return value
        if name not in written.passed:
            put_off = any(_is_put_off(getattr(term, each)) for each in written.passed)
            return ANY if put_off and is_symbolic(value) else value
        passed = written.passed[name]
        if type(passed) is not Symbol or type(passed._meaning) is not Var:
            return value
        return passed if _is_put_off(value) or passed._meaning not in self.uses else value

    def expression(self, value: Any) -> Expression:
        if type(value) is not Symbol:
            if not is_symbolic(value) and not _has_blank(value):
                return Constant(value)
            return self.pattern(tuple(value) if isinstance(value, list) else value)
        meaning = value._meaning
        if isinstance(meaning, Var):
            self.uses[meaning] = self.uses.get(meaning, 0) + 1
            return meaning
        if isinstance(meaning, Operation):
            operands = tuple(map(self.expression, meaning.operands))
            if meaning.function in (operator.and_, operator.or_):
                tracing.slips.update(dict.fromkeys(_odd_operands(meaning.operands)))
            return Apply(meaning.function, operands, meaning.notation)
        return self._hoist(meaning)

    def _hoist(self, meaning: Summary | Choice | Lookup) -> Var:
        """The variable that holds an aggregate, choice or setting. Used twice, it is one value."""
        scope: Scope | None = self
        while scope:
            if meaning in scope._hoisted:
                return scope._hoisted[meaning]
            scope = scope._parent
        result = self._hoisted[meaning] = Var()
        if isinstance(meaning, Lookup):
            self._written.append(Match((Setting, encode(meaning.name), result)))
        elif isinstance(meaning, Choice):
            self._written.append(Bind(result, self.expression(meaning.values), each=True))
        else:
            inner = self._inner(meaning.conditions, meaning.kind)
            self._written.append(
                _Nested(inner, result, meaning.kind, inner.expression(meaning.value))
            )
        return result

    def _inner(self, conditions: tuple[Any, ...], kind: str) -> "Scope":
        if not conditions:
            raise RuleError(f"{kind}(...) needs at least one condition")
        inner = Scope(self)
        inner.require(conditions)
        return inner

    def mentions(self) -> list[Var]:
        """Every variable in this scope or below it."""
        found: list[Var] = []
        for item in self._written:
            found += item.mentions() if isinstance(item, _Nested | _Fork) else _own_variables(item)
        return found

    def shown(self) -> list[Var]:
        """The variables that are not local to something inside this scope."""
        return [var for item in self._written for var in _own_variables(item)]

    def steps(self, given: Iterable[Var] = ()) -> tuple[Step, ...]:
        """The conditions in running order, when the `given` variables are bound outside."""
        bound = set(given)
        nested = any(type(item) in (_Nested, _Fork) for item in self._written)
        visible = bound.union(self.shown()) if nested else bound
        ordered: list[Step] = []
        waiting: list[Step | _Fork] = []

        def place(item: Step | _Fork) -> bool:
            step = item.step(visible, bound) if isinstance(item, _Fork) else _runnable(item, bound)
            if step:
                ordered.append(step)
                bound.update(binds(step))
            return bool(step)

        for item in self._written:
            if isinstance(item, Match):
                place(item)
            else:
                waiting.append(item.step(visible) if isinstance(item, _Nested) else item)
            while waiting and place(waiting[0]):
                del waiting[0]
        while waiting:
            ready = next((step for step in waiting if place(step)), None)
            if ready is None:
                stuck = waiting[0]
                if isinstance(stuck, _Fork):
                    raise RuleError(unbound(stuck.lacks(visible, bound)))
                raise RuleError(unbound(var for var in needs(stuck) if var not in bound))
            waiting.remove(ready)
        return tuple(ordered)


@attrs.frozen(eq=False)
class _Nested:
    """An absence or aggregate, before it is known which of its variables are bound outside."""

    scope: Scope
    result: Var | None = None
    kind: str = "absent"
    expression: Expression = None

    def mentions(self) -> list[Var]:
        return self.scope.mentions() + variables(self.expression)

    def step(self, visible: set[Var]) -> Step:
        outer = tuple(dict.fromkeys(var for var in self.mentions() if var in visible))
        steps = self.scope.steps(outer)
        if self.result is None:
            return (ForAll if self.kind == "for_all" else Absent)(steps, outer)
        if loose := [v for v in variables(self.expression) if v not in (*outer, *binds(*steps))]:
            raise RuleError(unbound(loose))
        return Aggregate(self.result, self.kind, self.expression, steps, outer)


@attrs.frozen(eq=False)
class _Fork:
    """An `either`, before it is known which of its variables are bound ahead of it."""

    scopes: tuple[Scope, ...]

    def mentions(self) -> list[Var]:
        return [var for scope in self.scopes for var in scope.mentions()]

    def common(self) -> list[Var]:
        first, *others = (dict.fromkeys(scope.shown()) for scope in self.scopes)
        return [var for var in first if all(var in other for other in others)]

    def lacks(self, visible: set[Var], bound: set[Var]) -> list[Var]:
        """The variables that it must wait for. Raises RuleError if an alternative cannot run."""
        for scope in self.scopes:
            scope.steps(bound)
        common = self.common()
        return [v for v in self.mentions() if v in visible and v not in bound and v not in common]

    def step(self, visible: set[Var], bound: set[Var]) -> Step | None:
        shared = dict.fromkeys(var for var in self.mentions() if var in visible)
        fresh = tuple(var for var in shared if var not in bound)
        try:
            ways = [scope.steps(bound) for scope in self.scopes]
        except RuleError:
            return None
        if not all(set(fresh).issubset(binds(*steps)) for steps in ways):
            return None
        branches = tuple(Branch(steps, tuple(shared)) for steps in ways)
        return Either(fresh, branches, tuple(var for var in shared if var in bound))


def _own_variables(item: Step | _Nested | _Fork) -> list[Var]:
    """The variables that a condition shows to its scope, and so does not keep local."""
    if isinstance(item, _Fork):
        return item.common()
    if isinstance(item, _Nested):
        return [item.result] if item.result else []
    return variables(item.pattern) if type(item) is Match else [*needs(item), *binds(item)]


def _runnable(step: Step, bound: set[Var]) -> Step | None:
    """The step if it can run now. An equation with unknowns on one side runs as a binding."""
    if bound.issuperset(needs(step)):
        return step
    test = step.expression if isinstance(step, Test) else None
    if type(test) is Apply and test.function is operator.eq:
        for target, source in (test.operands, test.operands[::-1]):
            if type(target) in (Var, tuple) and bound.issuperset(variables(source)):
                return Bind(target, source)
    return None


def _has_blank(value: Any) -> bool:
    if is_term(value):
        return any(_has_blank(getattr(value, name)) for name in field_names(type(value)))
    return any(map(_has_blank, value)) if isinstance(value, tuple) else value is ANY


def unbound(loose: Iterable[Var]) -> str:
    names = ", ".join(dict.fromkeys(var.name for var in loose if var.name))
    if not names:
        return "ANY has no value, so it belongs only in a pattern that is matched"
    return (
        f"nothing gives {names} a value; match it in a fact outside absent(...) and aggregates,"
        " or in every alternative of an either(...), or bind it with =="
    )


def _is_put_off(value: Any) -> bool:
    """Whether it is a symbol that a field's converter has yet to be run on."""
    meaning = value._meaning if type(value) is Symbol else None
    return isinstance(meaning, Operation) and isinstance(meaning.function, Converter)


def _omissions(value: Any) -> Iterator[str]:
    """A warning for each term of a pattern that leaves out a field, and so matches its default."""
    if (written := tracing.written.get(id(value))) and written.omitted:
        name = type(value).__name__
        fixed = ", ".join(f"{field}={show(getattr(value, field))}" for field in written.omitted)
        yield (
            f"a {name} pattern leaves out {', '.join(written.omitted)}, so it matches only {fixed};"
            f" write having({name}, ...) to match any value, or pass the default if it is meant"
        )
    parts = [getattr(value, name) for name in field_names(type(value))] if is_term(value) else ()
    for part in value if isinstance(value, tuple) else parts:
        yield from _omissions(part)


def _odd_operands(operands: tuple[Any, ...]) -> Iterator[str]:
    """A warning for each side of `&` or `|` that is no test."""
    for operand in operands:
        if type(operand) is bool:
            yield _decided(operand)
        elif isinstance(operand, Fact | Absence | Alternatives):
            yield "& and | join only tests; join other conditions with commas, or either(...)"


def _decided(value: bool) -> str:
    return (
        f"a condition is plain {value}, so Python decided it before any fact was matched;"
        " compare variables with == rather than `is`, and call only @computed functions"
    )


def _not_a_condition(value: object) -> str:
    if isinstance(value, bool):
        return _decided(value)
    if isinstance(value, type):
        return f"{value.__name__} is a class; write a pattern such as {value.__name__}(ANY)"
    if isinstance(value, Formula):
        return f"{value!r} belongs in constrain(); write either(...), or one rule for each"
    return f"{show(value)} is not a condition; use a fact, a test or absent(...)"
