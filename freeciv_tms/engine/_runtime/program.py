"""The loaded rules of a store: which are at work, at which level, and what each of them reads.

A rule sleeps until each class that it matches has facts and the levels below it have settled. One
join then finds all its matches, so a first load compiles one join a rule.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from heapq import heappop, heappush

from freeciv_tms.engine._language.rules import Rule
from freeciv_tms.engine._runtime.given import Packs
from freeciv_tms.engine._runtime.joins import Workspace
from freeciv_tms.engine._runtime.matching import Level, Matcher, Meter
from freeciv_tms.engine._runtime.strata import Dependencies
from freeciv_tms.engine._runtime.triggers import Trigger
from freeciv_tms.engine._terms.pattern_index import PatternIndex
from freeciv_tms.engine._terms.patterns import Pattern, Var, overlap
from freeciv_tms.engine._terms.rows import Row

Job = tuple[Trigger, Matcher, Collection[Row], Collection[Row]]
"""A trigger, its rule, and the removed and added rows that may concern it."""

_LOOKUP, _CALL = 60, 25
"""What it costs to look a row up and to call a trigger, in rows that a trigger rejects."""


class Readers:
    """The triggers that read one class. `looking_before` counts those that need the old rows."""

    def __init__(self) -> None:
        self.triggers: dict[Trigger, Matcher] = {}
        self.looking_before = 0
        self._general: dict[Trigger, Matcher] = {}
        self._index: PatternIndex[Trigger] | None = None  # Made when it is first worth using.

    def add(self, trigger: Trigger, matcher: Matcher) -> None:
        self.triggers[trigger] = matcher
        self.looking_before += trigger.looks_before
        if any(all(type(part) is Var for part in pattern[1:]) for pattern, _ in trigger.read):
            self._general[trigger] = matcher
        elif self._index:
            for pattern, _ in trigger.read:
                self._index.add(pattern, trigger)

    def remove(self, trigger: Trigger) -> None:
        del self.triggers[trigger]
        self.looking_before -= trigger.looks_before
        if not self._general.pop(trigger, None) and self._index:
            for pattern, _ in trigger.read:
                self._index.remove(pattern, trigger)

    def jobs(self, removed: Collection[Row], added: Collection[Row]) -> list[Job]:
        """Every trigger gets every row, unless looking up the triggers of each row is quicker."""
        rows, particular = len(removed) + len(added), len(self.triggers) - len(self._general)
        if _LOOKUP * rows >= particular * (rows + _CALL):
            return [(trigger, rule, removed, added) for trigger, rule in self.triggers.items()]
        if not self._index:
            self._index = PatternIndex()
            for trigger in (each for each in self.triggers if each not in self._general):
                for pattern, _ in trigger.read:
                    self._index.add(pattern, trigger)
        shares: dict[Trigger, tuple[dict[Row, None], ...]] = defaultdict(lambda: ({}, {}))
        for side, changed in enumerate((removed, added)):
            for row in changed:
                for trigger in self._index.overlapping(row):
                    shares[trigger][side][row] = None
        return [
            *((trigger, rule, removed, added) for trigger, rule in self._general.items()),
            *((each, self.triggers[each], gone, come) for each, (gone, come) in shares.items()),
        ]


class Program:
    """`due` is a heap of the numbers of the levels that may have something pending.

    `recursions` has, for each class, the levels at which recursive rules conclude it, and `effort`
    counts the candidates that such rules have tried.
    """

    def __init__(self, space: Workspace, meters: dict[Rule, Meter]) -> None:
        self.dependencies = Dependencies()
        self.matchers: dict[Rule, Matcher] = {}
        self.readers: dict[type, Readers] = {}
        self.sleepers: dict[type, dict[Matcher, None]] = {}
        self.recursions: dict[type, Counter[Level]] = defaultdict(Counter)
        self.faults: dict[Matcher, None] = {}
        self.due: list[int] = []
        self.effort = [0]
        self._levels: dict[int, Level] = {}
        self._space, self._meters = space, meters
        self._packs: Packs = {}
        self._copies: Counter[Rule] = Counter()  # Packs may share a rule.
        self._ranks: dict[Rule, int] | None = None

    def level(self, number: int) -> Level:
        if number not in self._levels:
            self._levels[number] = Level(number)
        return self._levels[number]

    def call(self, level: Level) -> Level:
        """Make a level due."""
        if not level.is_due:
            level.is_due = True
            heappush(self.due, level.number)
        return level

    def next_level(self) -> Level:
        level = self._levels[heappop(self.due)]
        level.is_due = False
        return level

    def reload(self, packs: Packs) -> None:
        """Change the rules. `rearrange` must follow."""
        old, self._packs, self._ranks = self._packs, packs, None
        gone = [r for name, entry in old.items() if packs.get(name) is not entry for r in entry[1]]
        come = [r for name, entry in packs.items() if old.get(name) is not entry for r in entry[1]]
        for rule in come:
            self._copies[rule] += 1
            if self._copies[rule] == 1:
                self.dependencies.add(rule)
        for rule in gone:
            self._copies[rule] -= 1
            if not self._copies[rule]:
                del self._copies[rule], self._meters[rule]
                self.dependencies.remove(rule)
                self._uninstall(self.matchers.pop(rule))

    def rearrange(self) -> list[Matcher]:
        """Put rules in their levels, while nothing is pending. Returns the new recursive ones."""
        recursive = []
        for rule, (number, recurring) in self.dependencies.places().items():
            level, matcher = self.level(number), self.matchers.get(rule)
            if matcher and matcher.recurring == recurring:
                self._move(matcher, level)
                continue
            if matcher:
                self._uninstall(matcher)
            meter = self._meters.get(rule) or self._meters.setdefault(rule, Meter())
            matcher = Matcher(rule, recurring, level, self._space, self.faults, meter)
            self.matchers[rule] = matcher
            self._count_recursion(matcher, 1)
            self.call(level).waking[matcher] = None
            recursive += [matcher] * bool(recurring)
        return recursive

    def _move(self, matcher: Matcher, level: Level) -> None:
        self._count_recursion(matcher, -1)
        matcher.level = level
        self._count_recursion(matcher, 1)
        if matcher.working:
            matcher.working.outcome = level

    def _count_recursion(self, matcher: Matcher, by: int) -> None:
        if not matcher.recurring:
            return
        matcher.level.builders += by * matcher.builds
        matcher.level.improvers += by * matcher.improves
        for head in matcher.heads:
            levels = self.recursions[head[0]]
            levels[matcher.level] += by
            if not levels[matcher.level]:
                del levels[matcher.level]

    def _uninstall(self, matcher: Matcher) -> None:
        self._count_recursion(matcher, -1)
        if matcher.working:
            self._stop(matcher, self.level(1 if matcher.recurring else 0))
        for pattern in matcher.premises:
            self.sleepers.get(pattern[0], {}).pop(matcher, None)
        self.faults.pop(matcher, None)

    def _stop(self, matcher: Matcher, level: Level) -> None:
        assert matcher.working
        for cls, trigger in matcher.working.triggers.items():
            self.readers[cls].remove(trigger)
        matcher.stop(self.call(level))

    def suspend(self, matcher: Matcher) -> None:
        """Let a rule ignore every change until its level's turn comes, and then start afresh."""
        self._stop(matcher, matcher.level)
        matcher.level.waking[matcher] = None

    def wake(self, level: Level) -> None:
        waking, level.waking = level.waking, {}
        for matcher in waking:
            if cls := matcher.lacking():
                self.sleepers.setdefault(cls, {})[matcher] = None
                continue
            for cls, trigger in matcher.start(self.effort).triggers.items():
                if cls not in self.readers:
                    self.readers[cls] = Readers()
                self.readers[cls].add(trigger, matcher)

    def in_order(self, rules: Collection[Rule]) -> list[Matcher]:
        """The matchers of these rules, in the order of the packs and of their definition."""
        if self._ranks is None:
            loaded = (rule for _, each in self._packs.values() for rule in each)
            self._ranks = {rule: rank for rank, rule in enumerate(loaded)}
        return [self.matchers[rule] for rule in sorted(rules, key=self._ranks.__getitem__)]

    def writers(self, pattern: Pattern) -> list[tuple[Matcher, Pattern]]:
        """Each rule that could conclude such a row, with the conclusion that overlaps it."""
        matchers = self.in_order(self.dependencies.concluding(pattern))
        return [
            (matcher, head)
            for matcher in matchers
            for head in matcher.heads
            if len(matcher.heads) == 1 or overlap(head, pattern)
        ]
