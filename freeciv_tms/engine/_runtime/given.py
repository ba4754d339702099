"""What a knowledge base was given: packs, statements and constraints. Beliefs follow from these.

Every change is an edit that is logged before it is made. Making an edit twice is the same as
making it once, so a log can be undone however far its last edit got.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, islice
from operator import itemgetter
from typing import Any, NamedTuple

from freeciv_tms.engine._language.rules import Pack, Rule
from freeciv_tms.engine._terms.formulas import Constraint
from freeciv_tms.engine._terms.rows import Row


class Source(NamedTuple):
    name: str
    assumes: bool = False


class Assumption(NamedTuple):
    """What is noted beside an assumed row. Later assumptions have higher numbers."""

    number: int
    reason: str


Statements = dict[Row, Any]
"""Rows, each with its Assumption, or None if it was told."""

Packs = dict[str, tuple[Pack, tuple[Rule, ...]]]
"""By name, each pack and the rules that it had when it was loaded."""


class Restated(NamedTuple):
    source: Source
    old: Statements
    new: Statements


class Reconstrained(NamedTuple):
    old: Collection[Constraint]
    new: Collection[Constraint]


class Reloaded(NamedTuple):
    old: Packs
    new: Packs


Edit = Restated | Reconstrained | Reloaded
Log = list[Edit]

_class_of = itemgetter(0)


def inverse(log: Log) -> Log:
    return [edit._replace(old=edit.new, new=edit.old) for edit in reversed(log)]  # type: ignore[arg-type]


def _difference(before: Statements, after: Statements) -> tuple[Statements, Statements]:
    """The told rows that go, and those that come. Merging dicts reuses their hashes."""
    if not before:
        return {}, after
    goes = dict.fromkeys(before, True)
    goes.update(after)
    new = dict.fromkeys(islice(goes, len(before), None))
    return dict.fromkeys(compress(goes, goes.values())), new


class Given:
    def __init__(self) -> None:
        self.packs: Packs = {}
        self.statements: dict[Source, Statements] = {}
        self.constraints: dict[Constraint, None] = {}
        self.nogoods: dict[Constraint, None] = {}
        self.assumed_so_far = 0
        # Indexes. A source may be listed under a class of which it no longer states anything.
        self._speakers: dict[type, dict[Source, None]] = defaultdict(dict)
        self._constraints_of: dict[str, dict[Constraint, None]] = {}

    def copy(self) -> "Given":
        twin = Given()
        twin.packs, twin.assumed_so_far = self.packs, self.assumed_so_far
        for source, said in self.statements.items():
            twin._restate(source, {}, said)
        twin._reconstrain((), self.constraints)
        return twin

    def rules(self) -> list[Rule]:
        return [rule for _, rules in self.packs.values() for rule in rules]

    def sources_of(self, row: Row) -> list[Source]:
        """The sources that state a row, those that tell it before those that assume it."""
        speakers = self._speakers.get(row[0], ())
        found = [source for source in speakers if row in self.statements.get(source, ())]
        return sorted(found, key=itemgetter(1, 0))

    def assumptions(self) -> list[Row]:
        """The assumed rows, oldest first."""
        assumed = [
            item for s, said in self.statements.items() if s.assumes for item in said.items()
        ]
        return list(dict.fromkeys(row for row, _ in sorted(assumed, key=itemgetter(1))))

    def make(self, edit: Edit, log: Log) -> None:
        if edit.old or edit.new:
            log.append(edit)
            self.apply(edit)

    def apply(self, edit: Edit) -> None:
        if type(edit) is Restated:
            self._restate(edit.source, edit.old, edit.new)
        elif type(edit) is Reconstrained:
            self._reconstrain(edit.old, edit.new)
        elif type(edit) is Reloaded:
            self.packs = edit.new

    def _restate(self, source: Source, old: Statements, new: Statements) -> None:
        said = self.statements.setdefault(source, {})
        for row in old:
            said.pop(row, None)
        said.update(new)
        for cls in set(map(_class_of, new)) if new else ():
            self._speakers[cls][source] = None
        if not said:
            del self.statements[source]
            for speakers in self._speakers.values():
                speakers.pop(source, None)

    def _reconstrain(self, old: Iterable[Constraint], new: Iterable[Constraint]) -> None:
        for constraint in old:
            self.constraints.pop(constraint, None)
            self.nogoods.pop(constraint, None)
            siblings = self._constraints_of.get(constraint.source, {})
            siblings.pop(constraint, None)
            if not siblings:
                self._constraints_of.pop(constraint.source, None)
        for constraint in new:
            self.constraints[constraint] = None
            self._constraints_of.setdefault(constraint.source, {})[constraint] = None
            if constraint._grounds:
                self.nogoods[constraint] = None

    def tell(self, name: str, rows: Statements, log: Log) -> None:
        if said := self.statements.get(source := Source(name)):
            rows = {row: None for row in rows if row not in said}
        self.make(Restated(source, {}, rows), log)

    def assume(self, source: Source, rows: Iterable[Row], reason: str, log: Log) -> None:
        said = self.statements.get(source, {})
        old, new = {}, {}
        for row in rows:
            if row in said:
                if said[row].reason == reason:
                    continue
                old[row] = said[row]
            self.assumed_so_far += 1
            new[row] = Assumption(self.assumed_so_far, reason)
        self.make(Restated(source, old, new), log)

    def retract(self, rows: Collection[Row], log: Log) -> None:
        """Withdraw the rows from every source."""
        sources: dict[Source, None] = {}
        for cls in dict.fromkeys(map(_class_of, rows)):
            sources.update(self._speakers.get(cls, ()))
        for source in sources:
            self.withdraw(source, rows, log)

    def withdraw(self, source: Source, rows: Iterable[Row], log: Log) -> None:
        said = self.statements.get(source, {})
        self.make(Restated(source, {row: said[row] for row in rows if row in said}, {}), log)

    def replace(self, name: str, rows: Statements, log: Log) -> None:
        """The source now tells exactly these rows, and assumes and constrains nothing."""
        said = self.statements.get(source := Source(name), {})
        self.make(Restated(source, *_difference(said, rows)), log)
        if assumed := self.statements.get(source := Source(name, assumes=True)):
            self.make(Restated(source, dict(assumed), {}), log)
        if name in self._constraints_of:
            self.make(Reconstrained(list(self._constraints_of[name]), ()), log)

    def expire_nogoods(self, log: Log) -> None:
        """Drop the nogoods whose grounds these edits have touched."""
        self.make(Reconstrained(list(self._expired(log)), ()), log)

    def _expired(self, log: Log) -> Iterator[Constraint]:
        reloaded = any(type(edit) is Reloaded for edit in log)
        rows = {r for e in log if type(e) is Restated and not e.source.assumes for r in e.old}
        constraints = {c for edit in log if type(edit) is Reconstrained for c in edit.old}
        for nogood in self.nogoods:
            grounds = nogood._grounds
            assert grounds
            intact = grounds.rows.isdisjoint(rows) and grounds.constraints.isdisjoint(constraints)
            if reloaded or grounds.fragile or not intact:
                yield nogood
