"""The clause network: Boolean constraint propagation, after Forbus and de Kleer's LTMS.

Only facts that a clause names have a place here, as a pair of literals: the fact and its denial.
A literal holds exactly while its row is believed. Its `support` is the clause that forced it, or
None if it holds for a reason outside the network.

Retraction takes two passes. `forget` drops everything that leaned on what was lost, and only then
does `propagate` look for other support, so literals never keep each other alive in a circle.
"""

from collections import defaultdict, deque
from collections.abc import Iterable
from typing import Any, Protocol

from freeciv_tms.engine._runtime.relations import Relations
from freeciv_tms.engine._terms.facts import Not
from freeciv_tms.engine._terms.formulas import Constraint
from freeciv_tms.engine._terms.rows import Row

_FEW = 16
"""So many clauses of a literal are kept in a tuple, which is one cache miss nearer than a dict."""

_REMOVED = 1 << 60
"""The slack of a clause that is gone, and may linger in a queue."""


class Rules(Protocol):
    def concludes(self, cls: type) -> bool: ...
    def writers(self, pattern: Row) -> int: ...


class Literal:
    """A fact or its denial. `since` is when it came to hold.

    `clauses` are those that contain it; `weakens` are those of its opposite. Unless it
    `has_spare`, no clause but its support forces it; if it has many clauses, any that does is among
    its `spares`. `batch` is its class's list in `relabelled`.
    """

    __slots__ = (  # noqa: RUF023 (what propagation reads comes first, and shares a cache line)
        "holds", "support", "weakens", "opposite", "row", "batch", "since",
        "has_spare", "spares", "clauses", "writers", "fed_by",
    )  # fmt: skip
    opposite: "Literal"

    def __init__(self, row: Row, holds: bool, writers: int, batch: list[Row]) -> None:
        self.row = row
        self.holds = holds
        self.since = 0
        self.has_spare = False
        self.batch = batch
        self.support: Clause | None = None
        self.clauses: Any = ()
        self.weakens: Iterable[Clause] = ()
        self.spares: dict[Clause, None] | None = None
        # Conclusions of rules, as bits: those that it fits, and those that reach it by clauses.
        self.writers = writers
        self.fed_by = 0

    def enter_among_many(self, clause: "Clause") -> None:
        if self.spares is None:
            self.clauses = self.opposite.weakens = dict.fromkeys(self.clauses)
            self.spares = dict(self.clauses)
        self.clauses[clause] = None

    def leave(self, clause: "Clause") -> None:
        if self.spares is None:
            self.clauses = self.opposite.weakens = tuple(
                [c for c in self.clauses if c is not clause]
            )
        else:
            del self.clauses[clause]
            self.spares.pop(clause, None)

    def spare_support(self) -> None:
        """It now holds for a reason outside the network."""
        if self.support and self.spares is not None:
            self.spares[self.support] = None
        self.support = None


class Clause:
    """At least `need` of the literals hold.

    `slack` is how many more of them may be denied. At 0 the rest are forced; below 0 the clause
    is violated. An ordinary clause forces one literal at a time, and remembers the `last`, which
    is likely to be the next too. Another remembers what is `against` it, while it has no slack.
    """

    __slots__ = ("against", "constraint", "last", "literals", "need", "slack", "text")
    literals: tuple[Literal, ...]
    slack: int
    last: Literal | None

    def __init__(self, need: int, constraint: Constraint) -> None:
        self.need = need
        self.constraint = constraint
        self.against: list[Literal] | None = None
        self.text = ""

    def undenied(self) -> list[Literal]:
        """The literals that it forces, when it has no slack."""
        literals = [literal for literal in self.literals if not literal.opposite.holds]
        if self.last:
            self.last = literals[0]
        return literals

    def causes(self, forced: Literal | None) -> list[Literal]:
        """The earliest literals that suffice to force this one, or to violate the clause."""
        if forced and self.against is not None and not self.slack:
            return self.against
        against = [x.opposite for x in self.literals if x.opposite.holds and x is not forced]
        if forced and not (self.last or self.slack):
            self.against = against
        enough = len(self.literals) - self.need + (forced is None)
        if len(against) > enough:
            against.sort(key=lambda literal: literal.since)
        return against[:enough]


class Network:
    """`relabelled` has, by class, the rows that clauses have forced or let fall, until taken.

    `violated` has every clause that is, oldest first, among some that no longer are. There is
    something to propagate while a clause is `unchecked`, or a literal with spares is `doubted`.
    """

    def __init__(self, relations: Relations, rules: Rules) -> None:
        self.literals: dict[Row, Literal] = {}
        self.named: dict[type, int] = defaultdict(int)
        self.relabelled: dict[type, list[Row]] = defaultdict(list)
        self.violated: deque[Clause] = deque()
        self.unchecked: list[Clause] = []
        self.doubted: list[Literal] = []
        self._clauses: dict[Constraint, list[Clause]] = {}
        self._relations = relations
        self._rules = rules

    def add(self, constraints: Iterable[Constraint]) -> list[Clause]:
        added, known = [], self.literals.get
        for constraint in constraints:
            clauses = self._clauses[constraint] = []
            for need, rows in constraint._clauses:
                clause = Clause(need, constraint)
                literals, alone, slack = [], (clause,), -need
                for row in rows:
                    literal = known(row) or self._literal(row)
                    literals.append(literal)
                    opposite = literal.opposite
                    slack += not opposite.holds
                    if literal.spares is None and len(literal.clauses) < _FEW:
                        literal.clauses = opposite.weakens = literal.clauses + alone
                    else:
                        literal.enter_among_many(clause)
                clause.literals, clause.slack = tuple(literals), slack
                clause.last = literals[0] if need == 1 and literals else None
                clauses.append(clause)
                if slack <= 0:
                    self.unchecked.append(clause)
            added += clauses
        return added

    def _literal(self, row: Row) -> Literal:
        fact, denial = (row[1], row) if row[0] is Not else (row, (Not, row))
        cls, rules, relations = fact[0], self._rules, self._relations
        writers = rules.writers(fact) if rules.concludes(cls) else 0
        true = Literal(fact, fact in relations[cls].rows, writers, self.relabelled[cls])
        writers = rules.writers(denial) if rules.concludes(Not) else 0
        false = Literal(denial, denial in relations[Not].rows, writers, self.relabelled[Not])
        true.opposite, false.opposite = false, true
        self.literals[fact], self.literals[denial] = true, false
        self.named[cls] += 1
        self.named[Not] += 1
        return true if row is fact else false

    def remove(self, constraints: Iterable[Constraint]) -> None:
        """Drop the constraints, what they forced, and the literals that only they named."""
        touched: dict[Literal, None] = {}
        unsupported = []
        for constraint in constraints:
            for clause in self._clauses.pop(constraint):
                clause.slack = _REMOVED
                for literal in clause.literals:
                    touched[literal] = None
                    literal.leave(clause)
                    if literal.support is clause:
                        unsupported.append(literal)
                        literal.batch.append(literal.row)
        self.forget(unsupported)
        for literal in touched:
            if not (literal.clauses or literal.weakens) and literal.row in self.literals:
                self._discard(literal)

    def first_violated(self) -> Clause | None:
        while self.violated and self.violated[0].slack >= 0:
            self.violated.popleft()
        return self.violated[0] if self.violated else None

    def spread_afresh(self) -> list[Literal]:
        """Work out every literal's `writers` and `fed_by` again. Returns those that are fed."""
        for literal in self.literals.values():
            literal.writers, literal.fed_by = self._rules.writers(literal.row), 0
        return spread_influence([each for clauses in self._clauses.values() for each in clauses])

    def _discard(self, literal: Literal) -> None:
        for each in (literal, literal.opposite):
            del self.literals[each.row], each.opposite  # No cycle is left for the collector.
            self.named[each.row[0]] -= 1

    def hold(self, literal: Literal, now: int) -> None:
        """The literal has come to hold for a reason outside the network."""
        literal.holds = True
        literal.since = now
        for clause in literal.weakens:
            clause.slack -= 1
            if clause.slack <= 0:
                self.unchecked.append(clause)

    def forget(self, lost: list[Literal]) -> None:
        """These literals hold no longer. Those that fall with them are noted in `relabelled`."""
        for literal in lost:
            literal.support, literal.has_spare = None, True
        fallen = list(lost)
        to_recheck: list[Clause] = []
        for literal in fallen:
            literal.holds = False
            if literal.has_spare:
                literal.has_spare = False
                if literal.spares is None:
                    to_recheck += literal.clauses
                elif literal.spares:
                    self.doubted.append(literal)
            for clause in literal.weakens:
                clause.slack = slack = clause.slack + 1
                if slack <= 1:
                    if not slack:
                        to_recheck.append(clause)
                    if (last := clause.last) is None:
                        fallen += _release(clause)
                    elif last.support is clause:
                        last.support = None
                        last.batch.append(last.row)
                        fallen.append(last)
        for clause in to_recheck:
            if not clause.slack:
                self.unchecked.append(clause)

    def propagate(self, now: int) -> None:
        """Make every forced literal hold, and note them in `relabelled`."""
        agenda = self.unchecked
        while self.doubted:
            agenda += _first_spare(self.doubted.pop())
        for clause in agenda:
            if clause.slack:
                if clause.slack < 0:
                    self.violated.append(clause)
                continue
            last = clause.last
            for literal in (last,) if last and not last.opposite.holds else clause.undenied():
                if literal.holds:
                    literal.has_spare = True
                    if literal.spares is not None:
                        literal.spares[clause] = None
                    continue
                literal.holds = True
                literal.support = clause
                literal.since = now
                literal.batch.append(literal.row)
                for weakened in literal.weakens:
                    weakened.slack = slack = weakened.slack - 1
                    if slack <= 0:
                        agenda.append(weakened)
        self.unchecked = []


def _first_spare(literal: Literal) -> list[Clause]:
    """One clause that forces a literal of many clauses, if any does. The others stay spares."""
    literal.has_spare = True
    while literal.spares and not literal.holds:
        clause, _ = literal.spares.popitem()
        if not clause.slack:
            return [clause]
    return []


def _release(clause: Clause) -> list[Literal]:
    """Take a clause's support from the literals that have it."""
    clause.against = None
    released = [literal for literal in clause.literals if literal.support is clause]
    for literal in released:
        literal.support = None
        literal.batch.append(literal.row)
    return released


def spread_influence(clauses: Iterable[Clause]) -> list[Literal]:
    """Carry `fed_by` along new clauses and beyond. Returns the literals whose set has grown."""
    agenda = deque(clauses)
    queued = set(agenda)
    widened: dict[Literal, None] = {}
    while agenda:
        queued.remove(clause := agenda.popleft())
        inputs = [x.opposite.writers | x.opposite.fed_by for x in clause.literals]
        if not any(inputs):
            continue
        once = twice = 0
        for rules in inputs:
            twice |= once & rules
            once |= rules
        for literal, own in zip(clause.literals, inputs, strict=True):
            others = twice | (once & ~own)
            if others & ~literal.fed_by:
                literal.fed_by |= others
                widened[literal] = None
                agenda += (later := [each for each in literal.weakens if each not in queued])
                queued.update(later)
    return list(widened)
