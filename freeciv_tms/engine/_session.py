"""Transactions: an update takes effect whole or not at all, and threads see only whole updates.

Beliefs depend on nothing but what was given, so no change to them is ever logged. An update that
settles and is then refused is undone by the opposite edits. One that is cut short, by an error or
by Ctrl-C, leaves its log in `_unfinished`; the next call undoes those edits and builds a new store.

The cycle collector is held off during an update. Rows never form cycles, but each holds a class and
so is tracked, and walking them again and again would take a quarter of the update's time.
"""

import gc
import math
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from freeciv_tms.engine._errors import UsageError
from freeciv_tms.engine._explain.contradiction import Contradiction, Handler
from freeciv_tms.engine._explain.support import blame_conflict, nogood_of
from freeciv_tms.engine._explain.why import Prover
from freeciv_tms.engine._language.rules import Rule
from freeciv_tms.engine._runtime.changes import Changes, Journal
from freeciv_tms.engine._runtime.given import Given, Log, Reconstrained, inverse
from freeciv_tms.engine._runtime.matching import Meter
from freeciv_tms.engine._runtime.network import Clause
from freeciv_tms.engine._runtime.store import Store
from freeciv_tms.engine._terms.facts import Fact
from freeciv_tms.engine._terms.patterns import Pattern, match
from freeciv_tms.engine._terms.rows import Row, decode, negate, rows_of

Subscription = tuple[Pattern, Callable[[Changes], object]]

_BULK = 20_000
"""An update that leaves this many new objects has loaded rows that are there to stay."""


class Session:
    def __init__(self, given: Given, handler: Handler | None, budget: int) -> None:
        self.given = given
        self.handler = handler
        self.budget = budget
        self.lock = threading.RLock()
        self._meters: dict[Rule, Meter] = {}
        self.subscriptions: dict[object, Subscription] = {}
        self.last: tuple[Log, Changes] = [], Changes()
        self._store: Store
        self._unfinished: Log | None = []
        self._updating = threading.Lock()
        self._supposed: Log | None = None
        self._undelivered: deque[Changes] = deque()
        self._delivering = threading.Lock()

    def store(self) -> Store:
        """The settled store. The caller holds the lock."""
        if self._unfinished is not None:
            if not self._updating.locked():
                self._recover(self._unfinished)
            elif not self._store.settled:
                raise UsageError("a rule cannot ask the knowledge base that is running it")
        return self._store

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
            collecting = gc.isenabled()
            try:
                gc.disable()
                if self._unfinished is not None:
                    self._recover(self._unfinished)
                with self._updating:
                    changes = self._transact(edit, judge, expire)
            finally:
                if collecting:
                    gc.enable()
            if collecting and gc.get_count()[0] > _BULK:
                gc.collect(1)  # One walk over a load's rows, instead of one for each generation.
            if self.subscriptions and self._supposed is None:
                self._deliver(changes)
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
        if self._supposed is not None:
            self._supposed += log
        self.last, self._unfinished = (log, changes), None
        return changes

    def _absorb(self, log: Log, budget: float) -> Journal:
        """Bring the beliefs into line with edits that have been made to what is given."""
        old = self._store
        if old.take(log):
            return old.settle(budget)
        self._store = self._new_store()
        self._store.settle(budget)
        return _difference(old, self._store)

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
        at_fault = [row for row in given.assumptions() if row in blame.assumed]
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
            outer, last = self._supposed, self.last
            supposed: Log = []
            try:
                self._supposed = supposed
                yield
            finally:
                self._supposed, self.last = outer, last
                if self._unfinished is not None:
                    self._unfinished = supposed + self._unfinished
                elif supposed:
                    with self._updating:
                        self._revert(supposed)

    def rewind(self) -> None:
        """Inside a what-if, go back to before the last update, which was settled and sound."""
        assert self._supposed is not None
        self.store()
        with self._updating:
            self._unfinished = opposite = inverse(self.last[0])
            for edit in opposite:
                self.given.apply(edit)
            self._absorb(opposite, math.inf)
            self._supposed += opposite
            self._unfinished = None

    def _deliver(self, changes: Changes) -> None:
        """Tell subscribers of updates in order, even of those that their callbacks make."""
        self._undelivered.append(changes)
        if self._delivering.locked():
            return
        errors = []
        with self._delivering:
            while self._undelivered:
                changes = self._undelivered.popleft()
                for key, (pattern, callback) in list(self.subscriptions.items()):
                    if key in self.subscriptions and (fitting := _fitting(changes, pattern)):
                        try:
                            callback(fitting)
                        except Exception as error:
                            errors.append(error)
        if errors:
            errors[0].add_note("Raised by a subscriber, after the update had taken effect.")
            raise errors[0]


def _difference(old: Store, new: Store) -> Journal:
    journal: Journal = []
    for cls in [*old.relations, *(cls for cls in new.relations if cls not in old.relations)]:
        before, after = old.relations[cls].rows, new.relations[cls].rows
        removed = [row for row in before if row not in after]
        journal.append((cls, removed, [row for row in after if row not in before]))
    return journal


def _fitting(changes: Changes, pattern: Pattern) -> Changes:
    def fit(rows: Iterable[Row]) -> list[Row]:
        return [row for row in rows if match(pattern, row, {})]

    net = changes.only(pattern[0])._net
    return Changes([(cls, fit(removed), fit(added)) for cls, removed, added in net])
