"""The clause network: Boolean constraint propagation, after Forbus and de Kleer's LTMS.

Only facts that a clause names have a place here, as a pair of literals: the fact and its denial.
A literal holds exactly while its row is believed. Its `support` is the clause that forced it, or
None if it holds for a reason outside the network.

Retraction takes two passes. `forget` drops everything that leaned on what was lost, and only then
does `propagate` look for other support, so literals never keep each other alive in a circle.
"""

from collections import Counter
from collections.abc import Callable, Iterable

from freeciv_tms.engine._formulas import Constraint
from freeciv_tms.engine._rows import Row, negate


class Literal:
    """`denied` repeats whether its opposite holds, and `since` is when it came to hold itself.

    `clauses` are those that contain it; `weakens` is the same list of its opposite.
    """

    __slots__ = (  # noqa: RUF023 (what propagation reads comes first, and shares a cache line)
        "holds", "denied", "support", "weakens", "clauses", "opposite", "row", "since",
        "writers", "fed_by",
    )  # fmt: skip
    denied: bool
    opposite: "Literal"
    weakens: list["Clause"]

    def __init__(self, row: Row, holds: bool, writers: int) -> None:
        self.row = row
        self.holds = holds
        self.since = 0
        self.support: Clause | None = None
        self.clauses: list[Clause] = []
        # Sets of rules, as bits: those that conclude it, and those that reach it through clauses.
        self.writers = writers
        self.fed_by = 0


class Clause:
    """At least `need` of the literals hold.

    `slack` is how many more of them may be denied. At 0 the rest are forced; below 0 the clause
    is violated. `forced` includes every literal that has this clause as its support.
    """

    __slots__ = ("constraint", "forced", "literals", "need", "slack")

    def __init__(self, need: int, literals: tuple[Literal, ...], constraint: Constraint) -> None:
        self.need = need
        self.literals = literals
        self.constraint = constraint
        self.slack = [literal.denied for literal in literals].count(False) - need
        self.forced: tuple[Literal, ...] = ()

    def causes(self, forced: Literal | None) -> list[Literal]:
        """The earliest literals that suffice to force this one, or to violate the clause."""
        against = [x.opposite for x in self.literals if x.denied and x is not forced]
        enough = len(self.literals) - self.need + (forced is None)
        if len(against) > enough:
            against.sort(key=lambda literal: literal.since)
        return against[:enough]


class Network:
    def __init__(self, believed: Callable[[Row], bool], writers: Callable[[Row], int]) -> None:
        self.literals: dict[Row, Literal] = {}
        self.named: Counter[type] = Counter()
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
                literal.clauses.append(clause)
            clauses.append(clause)
        self.unchecked += clauses
        return clauses

    def _literal(self, row: Row) -> Literal:
        if row not in self.literals:
            one, other = (
                Literal(r, self._believed(r), self._writers(r)) for r in (row, negate(row))
            )
            for literal, opposite in ((one, other), (other, one)):
                literal.opposite, literal.weakens = opposite, opposite.clauses
                literal.denied = opposite.holds
                self.literals[literal.row] = literal
                self.named[literal.row[0]] += 1
        return self.literals[row]

    def remove(self, constraints: Iterable[Constraint]) -> list[Literal]:
        """Drop the constraints and the literals that only they named. Returns what is forgotten."""
        gone = dict.fromkeys(clause for c in constraints for clause in self._clauses.pop(c))
        touched = dict.fromkeys(literal for clause in gone for literal in clause.literals)
        for literal in touched:
            literal.clauses[:] = [clause for clause in literal.clauses if clause not in gone]
        unsupported = [literal for literal in touched if literal.support in gone]
        forgotten = unsupported + self.forget(unsupported)
        self.violated = [clause for clause in self.violated if clause not in gone]
        self.unchecked = [clause for clause in self.unchecked if clause not in gone]
        for literal in touched:
            if literal.row in self.literals and not (literal.clauses or literal.weakens):
                self._discard(literal)
        return forgotten

    def _discard(self, literal: Literal) -> None:
        for each in (literal, literal.opposite):
            del self.literals[each.row], each.opposite  # No cycle is left for the collector.
            self.named[each.row[0]] -= 1

    def hold(self, literal: Literal, now: int) -> None:
        """The literal has come to hold for a reason outside the network."""
        literal.holds = literal.opposite.denied = True
        literal.since = now
        for clause in literal.weakens:
            clause.slack -= 1
            if clause.slack <= 0:
                self.unchecked.append(clause)

    def forget(self, lost: list[Literal]) -> list[Literal]:
        """These literals hold no longer. Returns those that fall with them."""
        for literal in lost:
            literal.support = None
        fallen = list(lost)
        for literal in fallen:
            literal.holds = literal.opposite.denied = False
            for clause in literal.weakens:
                clause.slack += 1
                if clause.forced:
                    for other in clause.forced:
                        if other.support is clause:
                            other.support = None
                            fallen.append(other)
                    clause.forced = ()
        self.unchecked += [c for literal in fallen for c in literal.clauses if not c.slack]
        return fallen[len(lost) :]

    def propagate(self, now: int) -> list[Literal]:
        """Make every forced literal hold. Returns them, causes before effects."""
        agenda = self.violated + self.unchecked
        forced, violated = [], []
        for clause in agenda:
            if clause.slack < 0:
                violated.append(clause)
            elif not clause.slack:
                for literal in clause.literals:
                    if literal.denied:
                        continue
                    if not literal.holds:
                        literal.holds = literal.opposite.denied = True
                        literal.support = clause
                        literal.since = now
                        clause.forced = (literal,) if clause.need == 1 else clause.literals
                        forced.append(literal)
                        for weakened in literal.weakens:
                            weakened.slack = slack = weakened.slack - 1
                            if slack <= 0:
                                agenda.append(weakened)
                    if clause.need == 1:
                        break
        self.unchecked = []
        self.violated = list(dict.fromkeys(violated)) if violated else violated
        return forced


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
