"""Triggers: which matches of some steps come and go when one relation changes."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from freeciv_tms.engine._language.steps import (
    Absent,
    Apply,
    Enclosure,
    Match,
    Step,
    binds,
    every_step,
    needs,
    premises,
    readings,
)
from freeciv_tms.engine._runtime.compiler import Concluding, Pending, Solving, is_lone
from freeciv_tms.engine._runtime.planner import equations
from freeciv_tms.engine._runtime.relations import Projection
from freeciv_tms.engine._terms.patterns import Pattern, Var, substitute, variables
from freeciv_tms.engine._terms.rows import Row

if TYPE_CHECKING:
    from freeciv_tms.engine._runtime.joins import Joins, Tally

Reading = tuple[Pattern, tuple[Enclosure, ...]]


def triggers_of(joins: "Joins") -> dict[type, "Trigger"]:
    by_class: dict[type, list[Reading]] = {}
    for reading in readings(joins.steps):
        by_class.setdefault(reading[0][0], []).append(reading)
    return {cls: _kind(read)(joins, read) for cls, read in by_class.items()}


def _kind(read: list[Reading]) -> type["Trigger"]:
    (_, around), *others = read
    if others:
        return DiffTrigger
    if not around:
        return DeltaTrigger
    blocks = isinstance(around[0], Absent) and is_lone(around[0].steps, around[0].outer)
    return BlockerTrigger if blocks else DiffTrigger


class Trigger:
    """It is called `before` a change, if it `looks_before`, and `after` it.

    While one of its `partners` is empty there is no match, and so nothing to do.
    """

    looks_before = False

    def __init__(self, joins: "Joins", read: list[Reading]) -> None:
        self.joins = joins
        self.read = read
        self.cls = read[0][0][0]
        self.partners = [
            joins.relations[pattern[0]].rows
            for pattern in premises(joins.steps)
            if pattern[0] is not self.cls
        ]

    def before(self, removed: Collection[Row], added: Collection[Row]) -> None:
        pass

    def after(self, removed: Collection[Row], added: Collection[Row]) -> None:
        raise NotImplementedError

    def _without(self, pattern: Pattern) -> tuple[Step, ...]:
        """The steps but the one that matches this very pattern."""
        steps = self.joins.steps
        return tuple(s for s in steps if not (isinstance(s, Match) and s.pattern is pattern))


class DeltaTrigger(Trigger):
    """The relation is read once, outright: join the changed rows with the rest."""

    @cached_property
    def _join(self) -> Concluding:
        pattern = self.read[0][0]
        return self.joins.concluding(pattern, self._without(pattern))

    @cached_property
    def _projection(self) -> Projection | None:
        pattern, around = self.read[0]
        named = set(variables(pattern))
        used = named.intersection(around[0].outer) if around else named - self.joins.unused
        return Projection(self.joins.relations[self.cls], pattern, used) if used < named else None

    def after(self, removed: Collection[Row], added: Collection[Row]) -> None:
        if all(self.partners):
            if self._projection:
                removed, added = self._projection.net(removed, added)
            self._run(removed, added)

    def _run(self, ended: Collection[Row], begun: Collection[Row]) -> None:
        if ended:
            self._join(ended, self.joins.outcome.lost)
        if begun:
            self._join(begun, self.joins.outcome.gained)

    def conclude_all(self, pending: Pending) -> None:
        rows = self.joins.relations[self.cls].seeds(self.read[0][0])
        self._join(self._projection.distinct(rows) if self._projection else rows, pending)


class BlockerTrigger(DeltaTrigger):
    """The relation is read once, as the absence of one pattern: a delta the other way round."""

    @cached_property
    def _join(self) -> Concluding:
        pattern, (absence,) = self.read[0]
        # Its own variables are renamed, since another absence may have one of the same name.
        own = {var: Var() for var in variables(pattern) if var not in absence.outer}
        rest = [step for step in self.joins.steps if step is not absence]
        return self.joins.concluding(substitute(pattern, own), rest)

    def _run(self, ended: Collection[Row], begun: Collection[Row]) -> None:
        super()._run(begun, ended)


class DiffTrigger(Trigger):
    """The relation is read twice, or inside an `either`, an aggregate or a wider absence.

    The matches that the changed rows can touch are listed before the change and again after it,
    and the difference is what came and went. The tallies are brought up to date in between.

    If just one step reads the relation, only that step's own matches are listed, and the rest is
    joined with their difference. A change that leaves its verdict as it was then costs no more.
    """

    looks_before = True
    _groups: list[tuple[Solving, Iterable[Row]]]
    _old: dict[Row, None] | None
    _tallies: list["Tally"]

    def before(self, removed: Collection[Row], added: Collection[Row]) -> None:
        self._old = None
        if all(self.partners):
            changed = [*removed, *added] if self._grouped else []
            self._groups = [(join, dict.fromkeys(keys(changed))) for keys, join in self._grouped]
            self._old = self._touched(removed)
        self._tallies = [
            t for t in self.joins.tallies.values() if self.cls in t.classes and t.keeps_any
        ]
        for tally in self._tallies:
            tally.before(self.cls, removed, added)

    def after(self, removed: Collection[Row], added: Collection[Row]) -> None:
        for tally in self._tallies:
            tally.after(self.cls, removed, added)
        if (old := self._old) is None:
            return
        new, joins = self._touched(added), self.joins
        self._old, self._groups = None, []
        if lost := [match for match in old if match not in new]:
            self._conclude(lost, joins.outcome.lost)
        if gained := [match for match in new if match not in old] if old else new:
            self._conclude(gained, joins.outcome.gained)

    def _touched(self, rows: Collection[Row]) -> dict[Row, None]:
        matches: dict[Row, None] = {}
        for join in self._outright if rows else ():
            matches.update(dict.fromkeys(join(rows)))
        for join, keys in self._groups:
            matches.update(dict.fromkeys(join(keys)))
        return matches

    def _is_outright(self, pattern: Pattern, around: tuple[Enclosure, ...]) -> bool:
        """Whether a match of the pattern comes and goes with one row."""
        return not around and self.joins.unused.isdisjoint(variables(pattern))

    @cached_property
    def _outright(self) -> list[Solving]:
        return [
            self.joins.solving(pattern, self._without(pattern), self.joins.whole)
            for pattern, around in self.read
            if self._is_outright(pattern, around)
        ]

    @cached_property
    def _keys(self) -> dict[Pattern, list[Solving]]:
        """For the other patterns, the joins from rows to groups, by the pattern of those."""
        joins = self.joins
        keys: dict[Pattern, list[Solving]] = {}
        for pattern, around in self.read:
            if not self._is_outright(pattern, around):
                links = tuple(_links(pattern, around)) if around else ()
                known = {*variables(pattern), *binds(*links)}
                shared = around[0].outer if around else joins.whole
                group = (tuple, *(var for var in shared if var in known))
                keys.setdefault(group, []).append(joins.solving(pattern, links, group))
        return keys

    @cached_property
    def _listed(self) -> tuple[tuple[Step, ...], Pattern]:
        """The steps whose matches are listed, and the pattern of a match."""
        steps = self.joins.steps
        step, *others = (s for s in steps if any(p[0] is self.cls for p, _ in readings((s,))))
        outer = tuple(needs(step))
        stands_alone = (
            not (others or isinstance(step, Match) or step in equations(steps))
            and all(var in group for group in self._keys for var in outer)
            and not (outer and any(map(_runs_python, every_step((step,)))))  # It may need a guard.
        )
        return (
            ((step,), (tuple, *outer, *binds(step))) if stands_alone else (steps, self.joins.whole)
        )

    @cached_property
    def _grouped(self) -> list[tuple[Solving, Solving]]:
        """A join from rows to groups, and one from those to matches."""
        return [
            (_chained(keys), self.joins.solving(group, *self._listed))
            for group, keys in self._keys.items()
        ]

    @cached_property
    def _conclude(self) -> Concluding:
        listed, match = self._listed
        rest = [step for step in self.joins.steps if step not in listed]
        return (
            self.joins.concluding(match, rest)
            if match is not self.joins.whole
            else self.joins.conclude
        )


def _runs_python(step: Step) -> bool:
    return isinstance(getattr(step, "expression", None), Apply)


def _chained(joins: list[Solving]) -> Solving:
    return joins[0] if len(joins) == 1 else lambda rows: (k for join in joins for k in join(rows))


def _links(pattern: Pattern, around: tuple[Enclosure, ...]) -> Iterator[Step]:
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
    while not wanted <= known:
        link = next((step for step in spare if known.intersection(binds(step))), None)
        if link is None:
            return
        spare.remove(link)
        yield link
        known.update(binds(link))
