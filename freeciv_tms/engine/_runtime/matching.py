"""One rule at work in one store: which of its matches come and go when a relation changes.

Joins are compiled when first needed, so a rule whose facts never arrive costs almost nothing.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from time import perf_counter
from typing import Any

from freeciv_tms.engine._errors import RuleError
from freeciv_tms.engine._language.rules import Rule, describe
from freeciv_tms.engine._language.steps import (
    Absent,
    Enclosure,
    Match,
    Step,
    binds,
    premises,
    readings,
)
from freeciv_tms.engine._runtime.compiler import (
    NOTHING_KNOWN,
    Concluding,
    Pending,
    Solving,
    concluding_join,
    solving_join,
)
from freeciv_tms.engine._runtime.relations import Relations
from freeciv_tms.engine._terms.facts import show
from freeciv_tms.engine._terms.order import in_order
from freeciv_tms.engine._terms.patterns import Bindings, Pattern, Var, is_known, variables
from freeciv_tms.engine._terms.rows import Row, decode


def fault_in(place: str, error: Exception, bindings: Bindings) -> RuleError:
    values = ", ".join(
        f"{var}={show(decode(value))}" for var, value in bindings.items() if var.name
    )
    fault = RuleError(f"{place} raised {type(error).__name__}: {error}; with {values or 'nothing'}")
    fault.__cause__ = error
    return fault


class Meter:
    """How often a rule's joins have run, and for how long."""

    __slots__ = ("runs", "seconds")

    def __init__(self) -> None:
        self.runs = 0
        self.seconds = 0.0

    def note(self, start: float) -> None:
        self.runs += 1
        self.seconds += perf_counter() - start


class Level:
    """The heads of the matches that one level's rules have lost and gained, yet to take effect.

    `waking` has the sleeping rules that may have matches by now.
    """

    def __init__(self, recursive: bool) -> None:
        self.recursive = recursive
        self.lost: Pending = defaultdict(list)
        self.gained: Pending = defaultdict(list)
        self.waking: list[Matcher] = []


class Matcher:
    """A rule's joins. A matcher whose Python has raised puts itself in `faults`."""

    def __init__(
        self, rule: Rule, relations: Relations, level: Level, faults: list["Matcher"], meter: Meter
    ) -> None:
        self.rule = rule
        self.steps, self.heads = rule._logic.steps, rule._logic.heads
        self.premises = premises(self.steps)
        self.relations = relations
        self.level = level
        self.meter = meter
        self._faults = faults
        self._joins: dict[tuple[Any, ...], Solving] = {}

    @cached_property
    def whole(self) -> Pattern:
        """The pattern of a complete match: the value of every variable."""
        return (tuple, *binds(*self.steps))

    @cached_property
    def conclude(self) -> Concluding:
        return self.concluding(self.whole, ())

    @cached_property
    def derivations(self) -> dict[Pattern, Solving]:
        """For each head, a join from rows to the premises of the matches that conclude them."""
        return {head: self.solving(head, self.steps, self.premises) for head in self.heads}

    def concluding(self, seed: Pattern, steps: Sequence[Step]) -> Concluding:
        return concluding_join(self.relations, self._note_fault, seed, steps, self.heads)

    def solving(self, seed: Pattern, steps: tuple[Step, ...], result: Pattern) -> Solving:
        key = seed, steps, result
        if key not in self._joins:
            self._joins[key] = solving_join(self.relations, self._note_fault, *key)
        return self._joins[key]

    def may_match(self) -> bool:
        return all(self.relations[pattern[0]].rows for pattern in self.premises)

    def matches(self) -> Iterator[Row]:
        return self.solving(NOTHING_KNOWN, self.steps, self.whole)([NOTHING_KNOWN])

    def extend(self, steps: tuple[Step, ...], bindings: Bindings) -> Iterator[dict[Var, Any]]:
        """The bindings, extended by each match of some of the rule's steps, in sorted order."""
        fresh = [var for var in binds(*steps) if var not in bindings]
        join = self.solving((tuple, *bindings), steps, (tuple, *fresh))
        for values in in_order(join([(tuple, *bindings.values())])):
            yield {**bindings, **dict(zip(fresh, values[1:], strict=True))}

    def _note_fault(self, error: Exception, bindings: Bindings) -> None:
        if self not in self._faults:
            self._faults.append(self)

    def fault(self) -> RuleError | None:
        """Run the rule over the settled store, and return the fault if it happens there too."""

        def fail(error: Exception, bindings: Bindings) -> None:
            faults.append(fault_in(describe(self.rule), error, bindings))

        faults: list[RuleError] = []
        join = solving_join(self.relations, fail, NOTHING_KNOWN, self.steps, NOTHING_KNOWN)
        for _ in join([NOTHING_KNOWN]):
            if faults:
                break
        return faults[0] if faults else None

    def conclude_all(self) -> None:
        """Make the heads of every match pending, if possible by a join that updates need too."""
        start = perf_counter()
        first = self.triggers[self.premises[0][0]] if self.premises else None
        if isinstance(first, DeltaTrigger):
            first.run((), self.relations[first.cls].rows)
        else:
            self.concluding(NOTHING_KNOWN, self.steps)([NOTHING_KNOWN], self.level.gained)
        self.meter.note(start)

    @cached_property
    def triggers(self) -> dict[type, "Trigger"]:
        """A trigger for each class of facts that the rule reads."""
        triggers: dict[type, Trigger] = {}
        for pattern, around in readings(self.steps):
            cls = pattern[0]
            if cls in triggers or (around and not _is_blocker(around[0])):
                triggers[cls] = DiffTrigger(self, cls)
            else:
                triggers[cls] = (BlockerTrigger if around else DeltaTrigger)(self, cls)
        return triggers


class Trigger:
    """Acts on a change to one relation. While one of its `partners` is empty, it need not."""

    def __init__(self, matcher: Matcher, cls: type) -> None:
        self.matcher = matcher
        self.cls = cls
        self.meter = matcher.meter
        self.partners = [
            matcher.relations[pattern[0]].rows
            for pattern in matcher.premises
            if pattern[0] is not cls
        ]

    def _positions(self) -> Iterator[tuple[Pattern, tuple[Step, ...]]]:
        """Each pattern of this class that is matched outright, with the rule's other steps."""
        steps = self.matcher.steps
        for step in steps:
            if isinstance(step, Match) and step.pattern[0] is self.cls:
                yield step.pattern, tuple(other for other in steps if other is not step)


class DeltaTrigger(Trigger):
    """The rule reads the relation once, outright: join the changed rows with the rest."""

    @cached_property
    def _join(self) -> Concluding:
        return self.matcher.concluding(*next(self._positions()))

    def run(self, removed: Collection[Row], added: Collection[Row]) -> None:
        if removed:
            self._join(removed, self.matcher.level.lost)
        if added:
            self._join(added, self.matcher.level.gained)


class BlockerTrigger(DeltaTrigger):
    """The rule reads the relation once, as the absence of one row: a delta the other way round."""

    @cached_property
    def _join(self) -> Concluding:
        steps = self.matcher.steps
        pattern, (absence,) = next(each for each in readings(steps) if each[0][0] is self.cls)
        return self.matcher.concluding(pattern, [step for step in steps if step is not absence])

    def run(self, removed: Collection[Row], added: Collection[Row]) -> None:
        super().run(added, removed)


def _is_blocker(step: Enclosure) -> bool:
    """Whether a step is the absence of one pattern that has no variable of its own."""
    lone = step.steps[0] if isinstance(step, Absent) and len(step.steps) == 1 else None
    return isinstance(lone, Match) and is_known(lone.pattern, step.outer)


Groups = list[tuple[Solving, Iterable[Row]]]


class DiffTrigger(Trigger):
    """The rule reads the relation twice, or inside a wider absence or an aggregate.

    The matches that the changed rows can touch are listed before the change and again after it,
    and the difference is what came and went.
    """

    def before(
        self, removed: Collection[Row], added: Collection[Row]
    ) -> tuple[Groups, dict[Row, None]]:
        changed = [*removed, *added] if self._enclosed else []
        groups: Groups = [(join, dict.fromkeys(keys(changed))) for keys, join in self._enclosed]
        return groups, self._touched(removed, groups)

    def after(self, added: Collection[Row], groups: Groups, old: dict[Row, None]) -> None:
        new = self._touched(added, groups)
        matcher = self.matcher
        if lost := [match for match in old if match not in new]:
            matcher.conclude(lost, matcher.level.lost)
        if gained := [match for match in new if match not in old] if old else new:
            matcher.conclude(gained, matcher.level.gained)

    def _touched(self, rows: Collection[Row], groups: Groups) -> dict[Row, None]:
        matches: dict[Row, None] = {}
        for join in self._outright if rows else ():
            matches.update(dict.fromkeys(join(rows)))
        for join, keys in groups:
            matches.update(dict.fromkeys(join(keys)))
        return matches

    @cached_property
    def _outright(self) -> list[Solving]:
        matcher = self.matcher
        return [matcher.solving(seed, rest, matcher.whole) for seed, rest in self._positions()]

    @cached_property
    def _enclosed(self) -> list[tuple[Solving, Solving]]:
        """For each enclosed pattern, a join from rows to groups, and one from groups to matches."""
        matcher, joins = self.matcher, []
        for pattern, around in readings(matcher.steps):
            if around and pattern[0] is self.cls:
                links = _links(pattern, around)
                known = {*variables(pattern), *binds(*links)}
                group = (tuple, *(var for var in around[0].outer if var in known))
                keys = matcher.solving(pattern, links, group)
                joins.append((keys, matcher.solving(group, matcher.steps, matcher.whole)))
        return joins


def _links(pattern: Pattern, around: tuple[Enclosure, ...]) -> tuple[Step, ...]:
    """Neighbouring patterns that lead from a changed row to the outer variables that it affects.

    They are of other classes, so they match the same before and after the change.
    """
    known, wanted = set(variables(pattern)), set(around[0].outer)
    spare = [
        step
        for enclosure in around
        for step in enclosure.steps
        if isinstance(step, Match) and step.pattern[0] is not pattern[0]
    ]
    links: list[Step] = []
    while not wanted <= known:
        link = next((step for step in spare if known.intersection(binds(step))), None)
        if link is None:
            break
        spare.remove(link)
        links.append(link)
        known.update(binds(link))
    return tuple(links)
