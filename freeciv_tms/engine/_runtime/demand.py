"""Which facts of a class the rules would look for, so that only those need be made."""

from collections.abc import Iterable, Iterator
from typing import Any

from freeciv_tms.engine._language.rules import Rule
from freeciv_tms.engine._language.steps import Step, binds, needs, readings
from freeciv_tms.engine._runtime.compiler import NOTHING_KNOWN
from freeciv_tms.engine._runtime.joins import Joins, Workspace
from freeciv_tms.engine._runtime.relations import Relations
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import display, substitute, variables


def sought(kind: type, rules: Iterable[Rule], relations: Relations) -> list[Any]:
    found: dict[Any, None] = {}
    for rule in rules:
        steps = rule._logic.steps
        for pattern in (pattern for pattern, _ in readings(steps) if pattern[0] is kind):
            others = tuple(_independent(steps, kind))
            shown = tuple(var for var in binds(*others) if var in variables(pattern))
            # A test that raises here is reported when the rule itself is run.
            joins = Joins(Workspace(relations, {}, {}), lambda *_: None, others, shown)
            join = joins.solving(NOTHING_KNOWN, others, shown)
            for values in in_order(set(join([NOTHING_KNOWN]))):
                found[display(substitute(pattern, dict(zip(shown, values, strict=True))))] = None
    return list(found)


def _independent(steps: Iterable[Step], kind: type) -> Iterator[Step]:
    """The steps that can run without any fact of this class."""
    bound: set[object] = set()
    for step in steps:
        if bound.issuperset(needs(step)) and all(p[0] is not kind for p, _ in readings([step])):
            bound.update(binds(step))
            yield step
