"""Some steps at work in one store: their joins, and the tallies of their aggregates.

Joins are compiled when first needed, so a rule whose facts never arrive costs almost nothing.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

from freeciv_tms.engine._language.steps import (
    Absent,
    Aggregate,
    Bind,
    ForAll,
    Match,
    Step,
    binds,
    every_step,
    readings,
)
from freeciv_tms.engine._runtime.compiler import (
    NOTHING_KNOWN,
    Concluding,
    Pending,
    Solving,
    candidates_join,
    concluding_join,
    solving_join,
)
from freeciv_tms.engine._runtime.folds import GROUPS, WORTH_KEEPING, Group, folder
from freeciv_tms.engine._runtime.planner import unused_variables
from freeciv_tms.engine._runtime.recursion import Records
from freeciv_tms.engine._runtime.relations import Relation, Relations
from freeciv_tms.engine._runtime.source import OnFault
from freeciv_tms.engine._runtime.triggers import Trigger, triggers_of
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import Bindings, Pattern, Var
from freeciv_tms.engine._terms.rows import Row

_FAR_FEWER = 8


class Workspace(NamedTuple):
    """What all the joins of a store share. `crowded` has the tallies that are due for a sweep."""

    relations: Relations
    records: dict[type, Records]
    crowded: dict["Tally", None]
    on_try: Callable[[], None] | None = None


class Outcome:
    """The heads of the matches that were lost and gained, yet to take effect."""

    def __init__(self) -> None:
        self.lost: Pending = defaultdict(list)
        self.gained: Pending = defaultdict(list)


class Joins:
    """With an `outcome`, the caller undertakes to run the `triggers` on every change.

    Matches that differ only in unused variables are one match, unless `every_match` counts.
    """

    def __init__(
        self,
        space: Workspace,
        on_fault: OnFault,
        steps: tuple[Step, ...],
        heads: tuple[Pattern, ...],
        outcome: Outcome | None = None,
        *,
        every_match: bool = False,
    ) -> None:
        self.space, self.relations, self.on_fault = space, space.relations, on_fault
        self.steps, self.heads = steps, heads
        self.follows, self.outcome = outcome is not None, outcome or Outcome()
        self.unused = frozenset() if every_match else unused_variables(steps, (heads, heads))
        self.effort: list[int] | None = None
        self.on_try = space.on_try
        self.tallies: dict[Absent | Aggregate, Tally] = {}
        self._solving: dict[tuple[Any, ...], Solving] = {}

    @cached_property
    def whole(self) -> Pattern:
        """The pattern of a complete match: the value of every variable that is used."""
        return (tuple, *(var for var in binds(*self.steps) if var not in self.unused))

    @cached_property
    def triggers(self) -> dict[type, Trigger]:
        """A trigger for each class of facts that the steps read."""
        return triggers_of(self)

    @cached_property
    def conclude(self) -> Concluding:
        return self.concluding(self.whole, ())

    def concluding(self, seed: Pattern, steps: Sequence[Step]) -> Concluding:
        return concluding_join(self, seed, steps, self.heads)

    def solving(self, seed: Pattern, steps: tuple[Step, ...], result: Pattern) -> Solving:
        key = seed, steps, result
        if key not in self._solving:
            self._solving[key] = solving_join(self, *key)
        return self._solving[key]

    def matches(self) -> Iterator[Row]:
        return self.solving(NOTHING_KNOWN, self.steps, self.whole)([NOTHING_KNOWN])

    def extend(self, steps: tuple[Step, ...], bindings: Bindings) -> Iterator[dict[Var, Any]]:
        """The bindings, extended by each match of some of the steps, in sorted order."""
        fresh = [var for var in binds(*steps) if var not in bindings]
        join = self.solving((tuple, *bindings), steps, (tuple, *fresh))
        for values in in_order(join([(tuple, *bindings.values())])):
            yield {**bindings, **dict(zip(fresh, values[1:], strict=True))}

    def ages(self, cls: type) -> dict[Row, list[int]]:
        return self.space.records[cls]

    def survey(self, step: Absent | Aggregate) -> Callable[[Row], Any]:
        """The function that gives the step's value for a group. Its tally is made when needed."""

        def value(group: Row) -> Any:
            if step not in self.tallies:
                keeps = self.follows and step in every_step(self.steps)
                self.tallies[step] = Tally(step, self.space, self.on_fault, keeps=keeps)
            return self.tallies[step].value(group)

        return value

    def narrower(
        self, pattern: Pattern, rivals: Sequence[Pattern], known: Pattern
    ) -> Callable[[Collection[Row], Row], Collection[Row]]:
        """Cuts a pattern's candidates down to those that agree with a rival that has far fewer."""

        @cache
        def compiled(rival: Pattern) -> tuple[Solving, Solving]:
            plain = Joins(self.space, self.on_fault, (), ())
            steps = (Match(pattern),)
            return candidates_join(plain, known, rival), solving_join(
                plain, (tuple, known, rival), steps, pattern
            )

        def narrow(rows: Collection[Row], values: Row) -> Collection[Row]:
            for candidates, agreeing in map(compiled, rivals):
                (few,) = candidates((values,))
                if _FAR_FEWER * len(few) < len(rows):
                    return dict.fromkeys(agreeing([(tuple, values, row) for row in few]))
            return rows

        return narrow


class _Kept:
    """The class of the rows that stand for a tally's kept groups."""


class _WithKept(Relations):
    """The store's relations, and one tally's own."""

    def __init__(self, relations: Relations) -> None:
        super().__init__({_Kept: Relation()})
        self._others = relations

    def __missing__(self, cls: type) -> Relation:
        return self._others[cls]


class Tally:
    """An aggregate's value for each group, or whether an absence has a match that is in its way.

    If it `keeps` groups, a rule of its own follows their members: from the row of a kept group and
    a match of the inner steps, it concludes a value.
    """

    def __init__(
        self, step: Absent | Aggregate, space: Workspace, on_fault: OnFault, *, keeps: bool
    ) -> None:
        self.classes = {pattern[0] for pattern, _ in readings(step.steps)}
        self._on_fault, self._keeps, self._crowded = on_fault, keeps, space.crowded
        self._kept: dict[Row, Group] = {}
        self._asked: set[Row] = set()
        self._room = 16
        self._faulted = False
        self._is_absence = isinstance(step, Absent)
        # Where an absence compares with values outside, finding one match is far less than all.
        self._counts_on = isinstance(step, ForAll) or all(
            isinstance(each, Match | Absent) for each in every_step(step.steps)
        )
        value: Any = 1
        steps, self._kind = step.steps, "count"
        if isinstance(step, Aggregate) and step.kind != "count":
            value, self._kind = step.expression, step.kind
            if type(value) not in (Var, tuple):
                steps += (Bind(value := Var(), step.expression),)
        self._fold = folder(self._kind)
        group = (tuple, *step.outer)
        self._joins = Joins(
            space._replace(relations=_WithKept(space.relations)),
            self._note_fault,
            (Match((_Kept, *step.outer)), *steps),
            ((_Kept, group, value),),
            Outcome() if keeps else None,
            every_match=not self._is_absence,
        )
        self._effort = self._joins.effort = [0]
        self._members = self._joins.solving(group, steps, value)

    def _note_fault(self, error: Exception, bindings: dict[Var, Any]) -> None:
        self._faulted = True  # A kept group would not raise it again.
        self._on_fault(error, bindings)

    def value(self, key: Row) -> Any:
        if group := self._kept.get(key):
            self._asked.add(key)
            return group.result()
        effort = self._effort
        effort[0], faulted, self._faulted = 0, self._faulted, False
        found = self._members((key,))
        values = list(islice(found, 1) if self._is_absence else found)
        keep = self._keeps and effort[0] >= WORTH_KEEPING
        if keep and self._is_absence and values and (keep := self._counts_on):
            values += found
        keep, self._faulted = keep and not self._faulted, faulted or self._faulted
        if not keep:
            return self._fold(values)
        group = self._kept[key] = GROUPS[self._kind](values)
        self._joins.relations[_Kept].change((), [(_Kept, *key[1:])])
        self._asked.add(key)
        if len(self._kept) > self._room:
            self._crowded[self] = None
        return group.result()

    def before(self, cls: type, removed: Collection[Row], added: Collection[Row]) -> None:
        self._faulted = False
        self._joins.triggers[cls].before(removed, added)

    @property
    def keeps_any(self) -> bool:
        return bool(self._kept) or any(inner.keeps_any for inner in self._joins.tallies.values())

    def after(self, cls: type, removed: Collection[Row], added: Collection[Row]) -> None:
        self._joins.triggers[cls].after(removed, added)
        outcome = self._joins.outcome
        gained, lost = outcome.gained.pop(_Kept, []), outcome.lost.pop(_Kept, [])
        if self._faulted:
            self._drop(list(self._kept))
        elif len(gained) + len(lost) > 1000:  # Sorting afresh beats a great many insertions.
            changes = Counter(key for _, key, _ in gained + lost)
            self._drop([key for key, n in changes.items() if n > 500 + self._kept[key].size // 50])
        for by, members in ((1, gained), (-1, lost)):
            for _, key, value in members:
                if group := self._kept.get(key):
                    try:
                        group.change(value, by)
                    except (TypeError, ValueError, ArithmeticError):
                        self._drop([key])  # Folding it afresh reports the fault.

    def sweep(self) -> None:
        """Drop the groups that nothing has asked for since the last sweep."""
        self._drop([key for key in self._kept if key not in self._asked])
        self._asked.clear()
        self._room = 3 * len(self._kept) // 2 + 16

    def _drop(self, keys: list[Row]) -> None:
        for key in keys:
            del self._kept[key]
        self._asked.difference_update(keys)
        self._joins.relations[_Kept].change([(_Kept, *key[1:]) for key in keys], ())
