"""The net effect of an update. Facts are built only for the classes that somebody asks about."""

from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import chain

from freeciv_tms._collector import without_collecting
from freeciv_tms.engine._errors import UsageError
from freeciv_tms.engine._terms.facts import Fact
from freeciv_tms.engine._terms.rows import Row, Terms, decode_all

Batch = tuple[type, Collection[Row], Collection[Row]]
"""A class, the rows of it that ceased to be believed, and those that came to be."""

Journal = list[Batch]


class Changes:
    """What an update added and removed, derived facts included. False if it changed nothing.

    A fact that came and went within the update is in neither.
    """

    def __init__(self, journal: Iterable[Batch] = ()) -> None:
        self._journal = journal

    @cached_property
    def added(self) -> tuple[Fact, ...]:
        """The facts that are believed now and were not before."""
        return _facts((cls, added) for cls, _, added in self._net)

    @cached_property
    def removed(self) -> tuple[Fact, ...]:
        """The facts that were believed before and are not now."""
        return _facts((cls, removed) for cls, removed, _ in self._net)

    def only(self, *classes: type[Fact]) -> "Changes":
        """The changes to facts of these classes."""
        for cls in classes:
            if cls is Fact or not (isinstance(cls, type) and issubclass(cls, Fact)):
                raise UsageError(f"only() takes classes of facts, and {cls!r} is not one")
        return Changes([batch for batch in self._journal if batch[0] in classes])

    @cached_property
    def _net(self) -> Journal:
        by_class: dict[type, Journal] = {}
        for batch in self._journal:
            by_class.setdefault(batch[0], []).append(batch)
        return [_merge(batches) for batches in by_class.values()]

    def __bool__(self) -> bool:
        return any(removed or added for _, removed, added in self._net)

    def __repr__(self) -> str:
        return f"Changes(added={_abridge(self.added)}, removed={_abridge(self.removed)})"


def _merge(batches: Journal) -> Batch:
    if len(batches) == 1:
        return batches[0]
    gone: dict[Row, bool] = {}
    come: dict[Row, bool] = {}
    for _, removed, added in batches:
        for row in removed:
            if not come.pop(row, False):
                gone[row] = True
        for row in added:
            if not gone.pop(row, False):
                come[row] = True
    return batches[0][0], gone, come


def _facts(groups: Iterable[tuple[type, Collection[Row]]]) -> tuple[Fact, ...]:
    terms = Terms()
    each = (decode_all(cls, rows, terms) for cls, rows in groups)
    return without_collecting(tuple, chain.from_iterable(each))


def _abridge(facts: tuple[Fact, ...], most: int = 8) -> str:
    more = [f"... {len(facts) - most} more"] if len(facts) > most else []
    return f"[{', '.join([*map(repr, facts[:most]), *more])}]"
