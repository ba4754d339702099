"""Queries written as functions, whose parameters are their variables."""

import itertools
import warnings
from collections.abc import Callable, Sequence
from typing import Any

from freeciv_tms.engine._errors import BudgetError, RuleError
from freeciv_tms.engine._language.language import When
from freeciv_tms.engine._language.rules import Rule
from freeciv_tms.engine._language.steps import binds
from freeciv_tms.engine._language.tracing import Scope, trace
from freeciv_tms.engine._runtime.compiler import NOTHING_KNOWN
from freeciv_tms.engine._runtime.joins import Joins, Workspace
from freeciv_tms.engine._runtime.matching import fault_in
from freeciv_tms.engine._runtime.relations import Relations
from freeciv_tms.engine._terms.constructors import tracing
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import Bindings
from freeciv_tms.engine._terms.rows import decode


def answers(
    function: Callable[..., Any],
    names: Sequence[str] | None,
    relations: Relations,
    budget: int | None,
) -> list[dict[str, Any]]:
    """Each distinct way to give values to the variables that are not local to an inner scope."""
    written, parameters = trace(function, names)
    if isinstance(written, Rule):
        raise RuleError("a query ends at when(...); leave out .then(...)")
    conditions = written.conditions if isinstance(written, When) else written
    scope = Scope()
    scope.require(conditions if isinstance(conditions, tuple | list) else [conditions])
    steps = scope.steps()
    for slip in tracing.slips:
        warnings.warn(f"the query: {slip}", stacklevel=3)
    shown = tuple(var for var in parameters if var in binds(*steps))

    faults: list[RuleError] = []

    def fail(error: Exception, bindings: Bindings) -> None:
        if isinstance(error, BudgetError):  # from within an aggregate
            raise error
        if not faults:
            faults.append(fault_in("the query", steps, error, bindings))

    joins = Joins(
        Workspace(relations, {}, {}, None if budget is None else _counter(budget)),
        fail,
        steps,
        shown,
    )
    found = set(joins.solving(NOTHING_KNOWN, steps, shown)([NOTHING_KNOWN]))
    if faults:
        raise faults[0]
    return [
        {var.name: decode(value) for var, value in zip(shown, values, strict=True)}
        for values in in_order(found)
    ]


def _counter(budget: int) -> Callable[[], None]:
    tries = itertools.count(1)

    def count() -> None:
        if next(tries) > budget:
            raise BudgetError(
                f"the query has more than {budget:,} combinations to try; narrow it with a name,"
                " or have its facts share a variable"
            )

    return count
