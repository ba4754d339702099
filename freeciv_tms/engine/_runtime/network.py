"""The clause network: Boolean constraint propagation, after Forbus and de Kleer's LTMS.

Only facts that a clause names have a place here, as a pair of literals: the fact and its denial.
A literal holds exactly while its row is believed. Its `support` is the clause that forced it, or
None if it holds for a reason outside the network.

Retraction takes two passes. `forget` drops everything that leaned on what was lost, and only then
does `propagate` look for other support, so literals never keep each other alive in a circle.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from freeciv_tms.engine._terms.formulas import Constraint
from freeciv_tms.engine._terms.rows import Row, negate


class Literal:
    """A fact or its denial. `since` is when it came to hold.

    `clauses` are those that contain it; `weakens` are those of its opposite. Unless it
    `has_spare`, no clause but its support forces it. `batch` is its class's list in `relabelled`.
    """

    __slots__ = (  # noqa: RUF023 (what propagation reads comes first, and shares a cache line)
        "holds", "support", "weakens", "opposite", "row", "batch", "since",
        "has_spare", "clauses", "writers", "fed_by",
    )  # fmt: skip
    opposite: "Literal"

    def __init__(self, row: Row, holds: bool, writers: int, batch: list[Row]) -> None:
        self.row = row
        self.holds = holds
        self.since = 0
        self.has_spare = False
        self.batch = batch
        self.support: Clause | None = None
        self.clauses: Sequence[Clause] = ()
        self.weakens: Sequence[Clause] = ()
        # Sets of rules, as bits: those that conclude it, and those that reach it through clauses.
        self.writers = writers
        self.fed_by = 0

    def enter(self, clause: "Clause") -> None:
        """A few clauses are kept in a tuple, which is one cache miss nearer than a list."""
        if type(self.clauses) is list:
            self.clauses.append(clause)
        else:
            grown = (*self.clauses, clause)
            self.clauses = self.opposite.weakens = grown if len(grown) < 16 else list(grown)


class Clause:
    """At least `need` of the literals hold.

    `slack` is how many more of them may be denied. At 0 the rest are forced; below 0 the clause
    is violated. An ordinary clause forces one literal at a time, and remembers the `last`, which
    is likely to be the next too.
    """

    __slots__ = ("constraint", "last", "literals", "need", "slack")

    def __init__(self, need: int, literals: tuple[Literal, ...], constraint: Constraint) -> None:
        self.need = need
        self.literals = literals
        self.constraint = constraint
        self.slack = [literal.opposite.holds for literal in literals].count(False) - need
        self.last = literals[0] if need == 1 and literals else None

    def undenied(self) -> list[Literal]:
        """The literals that it forces, when it has no slack."""
        literals = [literal for literal in self.literals if not literal.opposite.holds]
        if self.last:
            self.last = literals[0]
        return literals

    def causes(self, forced: Literal | None) -> list[Literal]:
        """The earliest literals that suffice to force this one, or to violate the clause."""
        against = [x.opposite for x in self.literals if x.opposite.holds and x is not forced]
        enough = len(self.literals) - self.need + (forced is None)
        if len(against) > enough:
            against.sort(key=lambda literal: literal.since)
        return against[:enough]


class Network:
    """`relabelled` has, by class, the rows that clauses have forced or let fall, until taken."""

    def __init__(self, believed: Callable[[Row], bool], writers: Callable[[Row], int]) -> None:
        self.literals: dict[Row, Literal] = {}
        self.named: Counter[type] = Counter()
        self.relabelled: dict[type, list[Row]] = defaultdict(list)
        self.violated: list[Clause] = []
        self.unchecked: list[Clause] = []
        self._clauses: dict[Constraint, list[Clause]] = {}
        self._believed = believed
        self._writers = writers

    def add(self, constraint: Constraint) -> list[Clause]:
        clauses = self._clauses[constraint] = []
        for need, rows in constraint._clauses:
            clause = Clause(need, tuple(map(self._literal, rows)), constraint)
            for literal in clause.literals:
                literal.enter(clause)
            clauses.append(clause)
        self.unchecked += clauses
        return clauses

    def _literal(self, row: Row) -> Literal:
        if row not in self.literals:
            one, other = (
                Literal(r, self._believed(r), self._writers(r), self.relabelled[r[0]])
                for r in (row, negate(row))
            )
            for literal, opposite in ((one, other), (other, one)):
                literal.opposite = opposite
                self.literals[literal.row] = literal
                self.named[literal.row[0]] += 1
        return self.literals[row]

    def remove(self, constraints: Iterable[Constraint]) -> None:
        """Drop the constraints, what they forced, and the literals that only they named."""
        gone = dict.fromkeys(clause for c in constraints for clause in self._clauses.pop(c))
        touched = dict.fromkeys(literal for clause in gone for literal in clause.literals)
        for literal in touched:
            kept = tuple(clause for clause in literal.clauses if clause not in gone)
            literal.clauses = literal.opposite.weakens = kept
        unsupported = [literal for literal in touched if literal.support in gone]
        for literal in unsupported:
            literal.batch.append(literal.row)
        self.forget(unsupported)
        self.violated = [clause for clause in self.violated if clause not in gone]
        self.unchecked = [clause for clause in self.unchecked if clause not in gone]
        for literal in touched:
            if literal.row in self.literals and not (literal.clauses or literal.weakens):
                self._discard(literal)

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
                to_recheck += literal.clauses
            for clause in literal.weakens:
                clause.slack = slack = clause.slack + 1
                if slack <= 1:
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
        agenda = self.violated + self.unchecked
        violated = []
        for clause in agenda:
            if clause.slack:
                if clause.slack < 0:
                    violated.append(clause)
                continue
            last = clause.last
            for literal in (last,) if last and not last.opposite.holds else clause.undenied():
                if literal.holds:
                    literal.has_spare = True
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
        self.violated = list(dict.fromkeys(violated)) if violated else violated


def _release(clause: Clause) -> list[Literal]:
    """Take a clause's support from the literals that have it."""
    released = [literal for literal in clause.literals if literal.support is clause]
    for literal in released:
        literal.support = None
        literal.batch.append(literal.row)
    return released


def spread_influence(clauses: Iterable[Clause]) -> list[Literal]:
    """Carry `fed_by` along new clauses and beyond. Returns the literals whose set has grown."""
    agenda = list(clauses)
    widened: dict[Literal, None] = {}
    for clause in agenda:
        inputs = [x.opposite.writers | x.opposite.fed_by for x in clause.literals]
        once = twice = 0
        for rules in inputs:
            twice |= once & rules
            once |= rules
        for literal, own in zip(clause.literals, inputs, strict=True):
            others = twice | (once & ~own)
            if others & ~literal.fed_by:
                literal.fed_by |= others
                widened[literal] = None
                agenda += literal.weakens
    return list(widened)
