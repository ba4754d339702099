"""Dependency-directed search: one assumption from each choice set, without contradiction.

A dead end is blamed on the choices that its proof rests on. They are recorded as a nogood, which
rules them out wherever they meet again, and the search jumps back to the latest of them.

A contradiction that leans on an absence or aggregate might be lifted by a later choice. If it
can be, it is judged only once every choice is made.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import attrs

from freeciv_tms.engine._explain.support import Blame, blame_conflict, blame_rows, nogood_of
from freeciv_tms.engine._language.steps import readings
from freeciv_tms.engine._runtime.given import Log, Reconstrained, Source
from freeciv_tms.engine._session import Session
from freeciv_tms.engine._terms.facts import Fact, Not
from freeciv_tms.engine._terms.formulas import Grounds
from freeciv_tms.engine._terms.pattern_index import PatternIndex
from freeciv_tms.engine._terms.rows import Row, decode, negate

_WHILE_SEARCHING = Grounds(frozenset(), frozenset(), fragile=False)


@attrs.frozen
class Search:
    """What a search found.

    Each of the `solutions` has a literal from each choice set. Each of the `nogoods` lists choices
    that cannot all be made. `tried` is the number of assumptions that it took.
    """

    solutions: tuple[tuple[Fact, ...], ...]
    nogoods: tuple[tuple[Fact, ...], ...]
    tried: int


@attrs.define
class _Frame:
    """One choice set under way. `culprits` are the earlier depths to blame for its failures."""

    untried: Iterator[Row]
    culprits: set[int] = attrs.Factory(set)
    provable: bool = True


class Searcher:
    """Runs inside a what-if, which takes its assumptions and nogoods away again."""

    def __init__(self, session: Session, choice_sets: Sequence[Sequence[Row]]) -> None:
        self._session = session
        self._sets = choice_sets
        self._chosen: list[Row] = []
        self._depth_of: dict[Row, int] = {}
        self._nogoods: dict[tuple[Row, ...], None] = {}
        self._tried = 0
        self._unsteady = _reach(session, (row for rows in choice_sets for row in rows))
        # A nogood makes denials believed. Rules that read those would see a different problem.
        read: PatternIndex[None] = PatternIndex()
        for rule in session.given.rules():
            for pattern, _ in readings(rule._logic.steps):
                read.add(pattern, None)
        self._may_propagate = not any(read.overlapping(negate(r)) for s in choice_sets for r in s)

    def run(self, limit: float) -> Search:
        solutions: list[tuple[Fact, ...]] = []
        for solution in self._solutions() if limit != 0 else ():
            solutions.append(solution)
            if len(solutions) == limit:
                break
        nogoods = tuple(tuple(map(decode, rows)) for rows in self._nogoods)
        return Search(tuple(solutions), nogoods, self._tried)

    def _solutions(self) -> Iterator[tuple[Fact, ...]]:
        frames: list[_Frame] = []
        while True:
            provable = True
            if (culprits := self._dead_end()) is not None:
                self._learn(culprits)
            elif len(frames) < len(self._sets):
                frames.append(_Frame(iter(self._sets[len(frames)])))
            else:
                if not self._session.store().conflict():
                    yield tuple(map(decode, self._chosen))
                culprits, provable = set(range(len(frames))), False
            while culprits is not None or not self._choose(frames[-1]):
                if culprits is None:
                    spent = frames.pop()
                    culprits, provable = spent.culprits, spent.provable
                    if provable:
                        self._learn(culprits)
                if not culprits:
                    return
                self._jump_back(frames, culprits, provable)
                culprits = None

    def _jump_back(self, frames: list[_Frame], culprits: set[int], provable: bool) -> None:
        depth = max(culprits)
        del frames[depth + 1 :]
        frames[depth].culprits |= culprits - {depth}
        frames[depth].provable &= provable
        undone = list(enumerate(self._chosen[depth:], depth))
        del self._chosen[depth:]
        for at, row in undone:
            if self._depth_of.get(row) == at:
                del self._depth_of[row]

        def withdraw(log: Log) -> None:
            for at, row in undone:
                self._session.given.withdraw(_source(at), [row], log)

        self._session.update(withdraw, judge=False)

    def _choose(self, frame: _Frame) -> bool:
        """Assume the frame's next choice that is not already ruled out."""
        session = self._session
        for row in frame.untried:
            store = session.store()
            if store.relations.believes(negate(row)):
                culprits = self._depths(blame_rows([negate(row)], session.given, store))
                if culprits is not None:
                    frame.culprits |= culprits
                    continue
            self._assume(row)
            return True
        return False

    def _assume(self, row: Row) -> None:
        given, source = self._session.given, _source(len(self._chosen))
        self._session.update(lambda log: given.assume(source, [row], "", log), judge=False)
        self._depth_of.setdefault(row, len(self._chosen))
        self._chosen.append(row)
        self._tried += 1

    def _dead_end(self) -> set[int] | None:
        """The depths to blame for a contradiction that no further choice can lift."""
        store = self._session.store()
        conflict = store.conflict()
        if conflict is None:
            return None
        return self._depths(blame_conflict(conflict, self._session.given, store))

    def _depths(self, blame: Blame) -> set[int] | None:
        if not blame.surveyed.isdisjoint(self._unsteady):
            return None
        return {self._depth_of[row] for row in blame.assumed if row in self._depth_of}

    def _learn(self, culprits: set[int]) -> None:
        rows = tuple(dict.fromkeys(self._chosen[depth] for depth in sorted(culprits)))
        if rows and rows not in self._nogoods and set(rows).isdisjoint(map(negate, rows)):
            self._nogoods[rows] = None
            if self._may_propagate:
                edit = Reconstrained((), [nogood_of(rows, _WHILE_SEARCHING)])
                self._session.update(lambda log: self._session.given.make(edit, log), judge=False)


def _source(depth: int) -> Source:
    return Source(f"choice {depth + 1}", assumes=True)


def _reach(session: Session, choices: Iterable[Row]) -> set[type]:
    """The classes whose facts may come or go as choices are made."""
    named = {cls for cls, literals in session.store().network.named.items() if literals}
    reached = {Not, *named}.union(*({row[0], negate(row)[0]} for row in choices))
    leads_to: dict[type, set[type]] = defaultdict(set)
    for logic in (rule._logic for rule in session.given.rules()):
        for pattern, _ in readings(logic.steps):
            leads_to[pattern[0]].update(head[0] for head in logic.heads)
    agenda = list(reached)
    for cls in agenda:
        agenda += leads_to[cls] - reached
        reached |= leads_to[cls]
    return reached
