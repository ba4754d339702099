"""Bounds the work of recursive rules in one update, and names the rule that runs away."""

from collections.abc import Collection

from freeciv_tms.engine._errors import BudgetError
from freeciv_tms.engine._language.rules import blaming, describe
from freeciv_tms.engine._language.steps import readings
from freeciv_tms.engine._runtime.matching import Level
from freeciv_tms.engine._runtime.program import Program
from freeciv_tms.engine._terms.rows import Row, decode, is_overgrown

_MATCHES_A_FACT = 40
"""The budget allows this many matches for each fact, and never fewer than a million."""

_STEP = 200_000
"""Rows are added a few at a time, so that about this many matches are pending at most."""


class Budget:
    """`facts` is how many more may be concluded; one that is withdrawn makes room for another.

    `portion` is how many rows to add next.
    """

    def __init__(self, facts: float, program: Program, held: int) -> None:
        self.facts = facts
        self.portion = 2048
        self._program = program
        program.effort[0] = 0
        self._matches = max(_MATCHES_A_FACT * (facts + held), 1e6)
        self._held = max(held, 64)
        self._grown = self._added = 0
        self._seen: set[Row] = set()
        self._rounds = 0

    def spend_matches(self, number: int) -> None:
        """Ten candidates that were tried count as one more match."""
        effort = self._program.effort
        number, effort[0] = number + effort[0] // 10, effort[0] % 10
        self._matches -= number
        if self._added:
            self.portion = min(1 + _STEP * self._added // (number + 1), 4 * self.portion, 65_536)
            self._added = 0

    def begin_round(self, level: Level) -> None:
        self._rounds += bool(level.improvers)

    def spend_facts(self, rows: Collection[Row], level: Level) -> None:
        """Allow these new rows, of one class, or raise BudgetError."""
        self._added = len(rows)
        self._grown += len(rows)
        self.facts -= len(rows)
        last = next(reversed(list(rows)))
        if self.facts < 0 or self._matches < 0:
            what = "new facts" if self.facts < 0 else "work"
            raise self._error(
                last,
                f"has passed the budget of {what} for one update, at {decode(last)!r}; add a test"
                " that ends the recursion, or pass a larger budget to KnowledgeBase",
            )
        for row in filter(is_overgrown, rows) if level.builders else ():
            symptom = f"builds ever larger {row[0].__name__} facts"
            raise self._error(row, f"{symptom}; add a test that ends the recursion")
        if level.improvers:
            # Each round makes one more step of every best derivation final.
            self._seen.update(rows)
            if self._rounds > 3 * len(self._seen) + 100:
                symptom = f"keeps improving on its own conclusions, at {decode(last)!r}"
                raise self._error(last, f"{symptom}; look for a cycle of negative cost")
        if self._grown > self._held:
            self._spare_readers(last[0], level)

    def _spare_readers(self, cls: type, level: Level) -> None:
        """The recursion may be running away, so later rules that multiply its facts must wait."""
        readers = self._program.readers.get(cls)
        for matcher in list(readers.triggers.values()) if readers else ():
            if matcher.level.number > level.number:
                read = sum(
                    bool(self._program.recursions.get(p[0])) for p, _ in readings(matcher.steps)
                )
                if read > 1 or sum(map(len, matcher.level.gained.values())) > _STEP:
                    self._program.suspend(matcher)

    def _error(self, row: Row, symptom: str) -> BudgetError:
        writers = [(m, head) for m, head in self._program.writers(row) if m.recurring]
        matching = (m for m, head in writers if any(m.joins.solving(head, m.steps, 1)((row,))))
        rule = next(matching, writers[0][0]).rule
        return blaming(rule, BudgetError(f"{describe(rule)} {symptom}"))
