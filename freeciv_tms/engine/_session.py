"""Transactions: an update takes effect whole or not at all, and threads see only whole updates.

Beliefs depend on nothing but what was given, so no change to them is ever logged. An update that
settles and is then refused is undone by the opposite edits. One that is cut short, by an error or
by Ctrl-C, leaves its log in `_unfinished`; the next call undoes those edits and builds a new store.
A what-if is over once its lock is free, which happens however its block ends. If Ctrl-C keeps it
from being undone then, the next call undoes it.
"""

import math
import sys
import threading
from collections.abc import Callable, Collection, Container, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from freeciv_tms._collector import without_collecting
from freeciv_tms.engine._errors import UsageError
from freeciv_tms.engine._explain.contradiction import Contradiction, Handler
from freeciv_tms.engine._explain.support import blame_conflict, nogood_of
from freeciv_tms.engine._explain.why import Prover
from freeciv_tms.engine._language.rules import Rule
from freeciv_tms.engine._runtime.changes import Changes, Journal
from freeciv_tms.engine._runtime.given import Given, Log, Reconstrained, Restated, inverse
from freeciv_tms.engine._runtime.matching import Meter
from freeciv_tms.engine._runtime.network import Clause
from freeciv_tms.engine._runtime.relations import Relations
from freeciv_tms.engine._runtime.store import Store
from freeciv_tms.engine._runtime.subscribers import Subscribers
from freeciv_tms.engine._terms.facts import Fact
from freeciv_tms.engine._terms.patterns import Wanted
from freeciv_tms.engine._terms.rows import Row, Terms, decode, negate, rows_of

_MOST_TERMS = 5000


class _WhatIf:
    """The edits made inside one, the update before it, and the asyncio task that began it."""

    def __init__(self, last: tuple[Log, Changes]) -> None:
        self.log: Log = []
        self.last = last
        self.open = threading.Lock()
        self.task = _current_task()


_ENTERED: ContextVar[tuple[Any, ...]] = ContextVar("entered", default=())
"""The locks of the what-ifs that this asyncio task began, or that it was started inside."""


def _current_task() -> Any:
    asyncio = sys.modules.get("asyncio")
    return asyncio.current_task() if asyncio and asyncio._get_running_loop() else None


class Session:
    def __init__(self, given: Given, handler: Handler | None, budget: int) -> None:
        self.given = given
        self.handler = handler
        self.budget = budget
        self.lock = threading.RLock()
        self._meters: dict[Rule, Meter] = {}
        self.subscribers = Subscribers()
        self.last: tuple[Log, Changes] = [], Changes()
        self._store: Store
        self._unfinished: Log | None = []
        self._updating = threading.Lock()
        self._what_ifs: list[_WhatIf] = []
        self._terms = Terms()

    def terms(self) -> Terms:
        """The values that queries have decoded lately, which the next is likely to meet too."""
        if len(self._terms) > _MOST_TERMS:
            self._terms.clear()
        return self._terms

    def store(self) -> Store:
        """The settled store. The caller holds the lock."""
        if self._unfinished is not None or self._what_ifs:
            if not self._updating.locked():
                self._catch_up()
            elif not self._store.settled:
                raise UsageError("a rule cannot ask the knowledge base that is running it")
        return self._store

    def _catch_up(self) -> None:
        """Undo what was cut short, and check that no other task's what-if is under way."""
        self._leave_what_ifs()
        if self._unfinished is not None:
            self._recover(self._unfinished)
        inner = self._what_ifs[-1] if self._what_ifs else None
        if inner and inner.task and not inner.task.done() and inner.open not in _ENTERED.get():
            raise UsageError(
                "another asyncio task is inside assuming(...); do not await in a what-if, or let"
                " the tasks take turns with an asyncio.Lock, or give each a copy.copy(kb)"
            )

    def _leave_what_ifs(self) -> None:
        """Undo those that are over. Undoing one twice does no harm."""
        while self._what_ifs and not (what_if := self._what_ifs[-1]).open.locked():
            self.last, was_whole = what_if.last, self._unfinished is None
            self._unfinished = what_if.log + (self._unfinished or [])
            self._what_ifs.pop()
            if was_whole:
                with self._updating:
                    self._revert(what_if.log)

    def _recover(self, log: Log) -> None:
        for edit in inverse(log):
            self.given.apply(edit)
        self._store = self._new_store()
        self._store.settle()
        self._unfinished = None

    def _new_store(self) -> Store:
        self._meters = {rule: self._meters.get(rule) or Meter() for rule in self.given.rules()}
        return Store(self.given, self._meters)

    def update(
        self, edit: Callable[[Log], object], *, judge: bool = True, expire: bool = True
    ) -> Changes:
        """Make some edits and settle. With `judge`, the result must be free of contradiction."""
        with self.lock:
            if self._updating.locked():
                raise UsageError("the knowledge base cannot be changed from inside an update")
            if self._unfinished is not None or self._what_ifs:
                without_collecting(self._catch_up)
            with self._updating:
                changes = without_collecting(self._transact, edit, judge, expire)
            if self.subscribers.entries and not self._what_ifs:
                self.subscribers.deliver(changes)
            return changes

    def _transact(self, edit: Callable[[Log], object], judge: bool, expire: bool) -> Changes:
        log: Log = []
        self._unfinished = log
        edit(log)
        if not log:
            self._unfinished = None
            return Changes()
        if expire and self.given.nogoods:
            self.given.expire_nogoods(log)
        journal = self._absorb(log, self.budget)
        try:
            self._store.raise_faults()
            while judge and (conflict := self._store.conflict()):
                journal += self._resolve(conflict, log)
        except Exception:
            if self._store.settled:
                self._revert(log)
            raise
        changes = Changes(journal)
        if self._what_ifs:
            self._what_ifs[-1].log += log
        self.last, self._unfinished = (log, changes), None
        return changes

    def retract(self, wanted: Wanted, log: Log, keep: Container[Row] = ()) -> None:
        """Inside an edit, withdraw the rows and all that fit the patterns, but those to `keep`."""
        rows: Collection[Row] = wanted.rows
        if wanted.patterns:
            told = Relations()  # The beliefs do not yet have what this update has told so far.
            for row in (row for edit in log if type(edit) is Restated for row in edit.new):
                told[row[0]].rows[row] = 0
            found = (
                r[p[0]].find(p) for r in (self._store.relations, told) for p in wanted.patterns
            )
            rows = [*rows, *(row for each in found for row in each if row not in keep)]
        self.given.retract(rows, log)

    def _absorb(self, log: Log, budget: float) -> Journal:
        """Bring the beliefs into line with edits that have been made to what is given."""
        self._store.take(log)
        return self._store.settle(budget)

    def _revert(self, log: Log) -> None:
        self._unfinished = log
        opposite = inverse(log)
        for edit in opposite:
            self.given.apply(edit)
        self._absorb(opposite, math.inf)
        self._unfinished = None

    def _resolve(self, conflict: Clause | Row, log: Log) -> Journal:
        """Let the handler give up assumptions, and record that together they are no good."""
        given, store = self.given, self._store
        blame = blame_conflict(conflict, given, store)
        at_fault = given.oldest_first(blame.assumed)
        explanation = Prover(given, store).contradiction(conflict)
        contradiction = Contradiction(tuple(map(decode, at_fault)), explanation)
        answer = self.handler(contradiction) if self.handler and at_fault else None
        culprits = rows_of([answer] if isinstance(answer, Fact) else answer or ())
        if not culprits:
            raise contradiction
        if innocent := [decode(row) for row in culprits if row not in blame.assumed]:
            raise UsageError(
                f"the contradiction handler gave up {innocent[0]!r}, which is not among the"
                " assumptions at fault"
            ) from contradiction
        store.settled = False
        done = len(log)
        given.retract(culprits, log)
        if not any(negate(row) in blame.assumed for row in at_fault):
            given.make(Reconstrained((), [nogood_of(at_fault, blame.grounds())]), log)
        journal = self._absorb(log[done:], self.budget)
        self._store.raise_faults()
        return journal

    @contextmanager
    def supposing(self) -> Iterator[None]:
        """Undo on leaving whatever is done inside, and let no subscriber or other thread see it."""
        with self.lock:
            if self._updating.locked():
                raise UsageError("the knowledge base cannot be changed from inside an update")
            self._catch_up()
            what_if = _WhatIf(self.last)
            if what_if.task:
                _ENTERED.set((*(each for each in _ENTERED.get() if each.locked()), what_if.open))
            try:
                with what_if.open:
                    self._what_ifs.append(what_if)
                    yield
            finally:
                if not self._updating.locked():
                    self._leave_what_ifs()

    def rewind(self) -> None:
        """Inside a what-if, go back to before the last update, which was settled and sound."""
        self.store()
        with self._updating:
            self._unfinished = opposite = inverse(self.last[0])
            for edit in opposite:
                self.given.apply(edit)
            self._absorb(opposite, math.inf)
            self._what_ifs[-1].log += opposite
            self._unfinished = None
