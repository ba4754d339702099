"""Steps: a rule's conditions as plain data, in an order in which they can be run.

Expressions never stand inside patterns here, and aggregates never inside expressions: each has a
step of its own that binds a nameless variable.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import attrs

from freeciv_tms.engine._terms.facts import show
from freeciv_tms.engine._terms.patterns import Bindings, Pattern, Var, by_name, display, substitute
from freeciv_tms.engine._terms.patterns import variables as pattern_variables


@attrs.frozen(eq=False)
class Constant:
    """A Python value used in an expression. It need not be fit to stand in a fact."""

    value: Any


@attrs.frozen(eq=False)
class Apply:
    function: Callable[..., Any]
    operands: tuple["Expression", ...]
    notation: str


Expression = Apply | Constant | Pattern


@attrs.frozen(eq=False)
class Match:
    """A believed fact fits the pattern."""

    pattern: Pattern


@attrs.frozen(eq=False)
class Test:
    """The expression is true."""

    expression: Expression


@attrs.frozen(eq=False)
class Bind:
    """The expression's value fits the pattern; with `each`, one of its members does."""

    pattern: Pattern
    expression: Expression
    each: bool = False


@attrs.frozen(eq=False)
class Absent:
    """The inner steps have no match, given the values of the `outer` variables."""

    steps: tuple["Step", ...]
    outer: tuple[Var, ...]


@attrs.frozen(eq=False)
class ForAll(Absent):
    """No case is an exception: the last step is the absence of what every case must meet."""


@attrs.frozen(eq=False)
class Aggregate:
    """`pattern` fits `expression` folded over the matches of the inner steps."""

    pattern: Pattern
    kind: str
    expression: Expression
    steps: tuple["Step", ...]
    outer: tuple[Var, ...]


@attrs.frozen(eq=False)
class Branch:
    """One alternative. `outer` has the variables that it shares with the conditions around it."""

    steps: tuple["Step", ...]
    outer: tuple[Var, ...]


@attrs.frozen(eq=False)
class Either:
    """Some branch has a match, given the values of the `outer` variables.

    Every branch binds the variables in `pattern`, and the step holds once for each value of them.
    """

    pattern: tuple[Var, ...]
    branches: tuple[Branch, ...]
    outer: tuple[Var, ...]


@attrs.frozen(eq=False)
class Age:
    """`pattern` is the latest of the `earlier` ages and of the time when `row` came to be believed.

    No rule is written with it. It is put into recursive rules when they are loaded.
    """

    pattern: Var
    row: Pattern | None
    earlier: tuple[Var, ...]


Step = Match | Test | Bind | Absent | Aggregate | Either | Age
Enclosure = Absent | Aggregate | Branch


def variables(expression: Expression) -> list[Var]:
    if type(expression) is Apply:
        return [var for operand in expression.operands for var in variables(operand)]
    return pattern_variables(expression)


def needs(step: Step) -> Iterable[Var]:
    """The variables that must have values before the step can run."""
    if isinstance(step, (Absent, Aggregate, Either)):
        return step.outer
    if isinstance(step, Age):
        return *pattern_variables(step.row), *step.earlier
    return () if isinstance(step, Match) else variables(step.expression)


def binds(*steps: Step) -> tuple[Var, ...]:
    """The variables that are sure to have values after these steps."""
    patterns = [step.pattern for step in steps if not isinstance(step, (Test, Absent))]
    return tuple(dict.fromkeys(pattern_variables(tuple(patterns))))


def premises(steps: Iterable[Step]) -> tuple[Pattern, ...]:
    """The patterns of the facts that a match of these steps rests on."""
    return tuple(step.pattern for step in steps if isinstance(step, Match))


def readings(steps: Iterable[Step]) -> Iterator[tuple[Pattern, tuple[Enclosure, ...]]]:
    """Every pattern that the steps read, with what encloses it, outermost first."""
    for step in steps:
        if isinstance(step, Match):
            yield step.pattern, ()
        elif isinstance(step, (Absent, Aggregate, Either)):
            for enclosure in step.branches if isinstance(step, Either) else (step,):
                for pattern, around in readings(enclosure.steps):
                    yield pattern, (enclosure, *around)


def every_step(steps: Iterable[Step]) -> Iterator[Step]:
    """The steps, each followed by those inside it."""
    for step in steps:
        yield step
        if isinstance(step, Either):
            for branch in step.branches:
                yield from every_step(branch.steps)
        elif isinstance(step, (Absent, Aggregate)):
            yield from every_step(step.steps)


def surveyor(around: Iterable[Enclosure]) -> Absent | Aggregate | None:
    """The outermost enclosure for which one more fact can mean one match less."""
    return next((each for each in around if not isinstance(each, Branch)), None)


def write(expression: Expression, bindings: Bindings) -> str:
    """The expression as Python, with values in place of the variables that have one."""
    if type(expression) is Apply:
        return expression.notation.format(*(write(part, bindings) for part in expression.operands))
    if type(expression) is Constant:
        return show(expression.value)
    return show(display(substitute(expression, bindings), by_name))
