"""One rule in one store, the level that it works at, and the faults that its Python raises."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from time import perf_counter
from typing import Any

from freeciv_tms.engine._errors import RuleError
from freeciv_tms.engine._language.rules import Rule, blaming, describe
from freeciv_tms.engine._language.steps import Aggregate, Step, binds, every_step, premises
from freeciv_tms.engine._runtime.compiler import NOTHING_KNOWN, Pending
from freeciv_tms.engine._runtime.joins import Joins, Outcome, Workspace
from freeciv_tms.engine._runtime.planner import facts_first
from freeciv_tms.engine._runtime.recursion import recurs, with_ages
from freeciv_tms.engine._runtime.triggers import DeltaTrigger
from freeciv_tms.engine._terms.facts import show
from freeciv_tms.engine._terms.patterns import Bindings, Pattern, Var, variables
from freeciv_tms.engine._terms.rows import decode


def fault_in(
    place: str, steps: tuple[Step, ...], error: Exception, bindings: Bindings
) -> RuleError:
    values = ", ".join(
        f"{var}={show(decode(value))}" for var, value in bindings.items() if var.name
    )
    message = f"{place} raised {type(error).__name__}: {error}; with {values or 'nothing'}"
    sums = (step.pattern for step in every_step(steps) if isinstance(step, Aggregate))
    if isinstance(error, ZeroDivisionError) and any(bindings.get(var) == 0 for var in sums):
        message += (
            ". A count or total of no facts is 0; use mean(...), or test that it is not 0 before"
            " dividing by it"
        )
    fault = RuleError(message)
    fault.__cause__ = error
    return fault


class Meter:
    """How often a rule's joins have run, and for how long."""

    __slots__ = ("runs", "seconds")

    def __init__(self) -> None:
        self.runs = 0
        self.seconds = 0.0


class Level(Outcome):
    """What is pending for the rules of one level. Those of an odd level are recursive.

    `waking` has the sleeping rules that may have matches by now, and `waiting` the rows that are
    not believed, though recursive rules may conclude them. Of its recursive rules, `builders`
    conclude values that no premise holds, and `improvers` recur through an aggregate.
    """

    def __init__(self, number: int) -> None:
        super().__init__()
        self.number = number
        self.recursive = number % 2 == 1
        self.is_due = False
        self.builders = self.improvers = 0
        self.waking: dict[Matcher, None] = {}
        self.waiting: Pending = defaultdict(list)


class Matcher:
    """A rule. It puts itself in `faults` when its Python has raised.

    `recurring` has the patterns that its own conclusions can lead to.
    """

    def __init__(
        self,
        rule: Rule,
        recurring: Collection[Pattern],
        level: Level,
        space: Workspace,
        faults: dict["Matcher", None],
        meter: Meter,
    ) -> None:
        self.rule = rule
        self.steps, self.heads = rule._logic.steps, rule._logic.heads
        self.premises = premises(self.steps)
        self.recurring = recurring
        self.level = level
        self.meter = meter
        self.working: Joins | None = None
        self._space = space
        self._faults = faults

    @cached_property
    def _idle(self) -> Joins:
        return Joins(self._space, self._note_fault, self.steps, self.heads)

    @property
    def joins(self) -> Joins:
        """Answers questions about the rule's steps as they were written."""
        return self.working or self._idle

    @cached_property
    def whole(self) -> Pattern:
        """The pattern of the value of every variable."""
        return (tuple, *binds(*self.steps))

    @property
    def builds(self) -> bool:
        matched = variables(self.premises)
        parts = [part for head in self.heads for part in head[1:]]
        return any(type(p) is tuple or v not in matched for p in parts for v in variables(p))

    @property
    def improves(self) -> bool:
        steps = every_step(self.steps)
        return any(isinstance(each, Aggregate) and recurs(each, self.recurring) for each in steps)

    def extend(self, steps: tuple[Step, ...], bindings: Bindings) -> Iterator[dict[Var, Any]]:
        return self.joins.extend(steps, bindings)

    def count_matches(self) -> int:
        return 0 if self.lacking() else sum(1 for _ in self._idle.matches())

    def lacking(self) -> type | None:
        """A class of which it needs a fact, and of which there is none."""
        relations = self._space.relations
        return next((p[0] for p in self.premises if not relations[p[0]].rows), None)

    def start(self, effort: list[int]) -> Joins:
        """Gain every match. From now on, the caller runs the triggers of the joins.

        If it is recursive, the candidates that it tries are counted in `effort`.
        """
        steps, heads = self.steps, self.heads
        if self.recurring:
            steps, age = with_ages(steps, self.recurring)
            heads = tuple((head[0], head, age) for head in heads)
        self.working = Joins(self._space, self._note_fault, steps, heads, self.level)
        self.working.effort = effort if self.recurring else None
        self._conclude_all(self.working, self.level.gained)
        return self.working

    def stop(self, level: Level) -> None:
        """Lose every match, at this level."""
        assert self.working
        self._conclude_all(self.working, level.lost)
        self.working = None

    def _conclude_all(self, joins: Joins, pending: Pending) -> None:
        """If possible, this is done by a join that updates need too."""
        start = perf_counter()
        first = joins.triggers[self.premises[0][0]] if self.premises else None
        if isinstance(first, DeltaTrigger):
            first.conclude_all(pending)
        else:
            joins.concluding(NOTHING_KNOWN, joins.steps)([NOTHING_KNOWN], pending)
        self.meter.runs += 1
        self.meter.seconds += perf_counter() - start

    def _note_fault(self, error: Exception, bindings: Bindings) -> None:
        self._faults[self] = None

    def fault(self) -> RuleError | None:
        """Run the rule over the settled store, and return the fault if it happens there too.

        It counts only where all the rule's facts are there, whichever of them came last.
        """

        def fail(error: Exception, bindings: Bindings) -> None:
            if not faults:
                faults.append(fault_in(describe(self.rule), self.steps, error, bindings))

        faults: list[RuleError] = []
        steps = tuple(facts_first(self.steps))
        named = tuple(var for var in self.whole[1:] if var.name)
        for _ in Joins(self._space, fail, steps, (named, *self.heads)).matches():
            if faults:
                break
        return blaming(self.rule, faults[0]) if faults else None
