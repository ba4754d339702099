"""Passes the changes of each update to those who have subscribed to them."""

import itertools
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable

from freeciv_tms.engine._runtime.changes import Changes
from freeciv_tms.engine._terms.pattern_index import PatternIndex
from freeciv_tms.engine._terms.patterns import Pattern
from freeciv_tms.engine._terms.rows import Row


class Subscribers:
    """Each has a number, and hears of an update before those with higher ones."""

    def __init__(self) -> None:
        self.entries: dict[int, tuple[Pattern, Callable[[Changes], object]]] = {}
        self._numbers = itertools.count()
        self._index: PatternIndex[int] = PatternIndex()
        self._classes: Counter[type] = Counter()
        self._undelivered: deque[Changes] = deque()
        self._delivering = threading.Lock()

    def add(self, pattern: Pattern, callback: Callable[[Changes], object]) -> int:
        number = next(self._numbers)
        self._classes[pattern[0]] += 1
        self._index.add(pattern, number)
        self.entries[number] = pattern, callback
        return number

    def remove(self, number: int) -> None:
        if entry := self.entries.pop(number, None):
            self._index.remove(entry[0], number)
            self._classes[entry[0][0]] -= 1

    def deliver(self, changes: Changes) -> None:
        """Updates are passed on in order, even those that the callbacks make."""
        self._undelivered.append(changes)
        if self._delivering.locked():
            return
        errors = []
        with self._delivering:
            while self._undelivered:
                for number, share in sorted(self._shares(self._undelivered.popleft()).items()):
                    if entry := self.entries.get(number):
                        try:
                            entry[1](Changes([(entry[0][0], *share)]))
                        except Exception as error:
                            errors.append(error)
        if errors:
            errors[0].add_note("Raised by a subscriber, after the update had taken effect.")
            raise errors[0]

    def _shares(self, changes: Changes) -> dict[int, tuple[list[Row], list[Row]]]:
        """For each subscriber that is concerned, the removed and added rows that fit."""
        shares: dict[int, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
        wanted = Changes([batch for batch in changes._journal if self._classes.get(batch[0])])
        for _, *sides in wanted._net:
            for side, rows in enumerate(sides):
                for row in rows:
                    for number in self._index.overlapping(row):
                        shares[number][side].append(row)
        return shares
