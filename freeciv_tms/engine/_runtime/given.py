"""What a knowledge base was given: packs, statements and constraints. Beliefs follow from these.

Every change is an edit that is logged before it is made. Making an edit twice is the same as
making it once, so a log can be undone however far its last edit got.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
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
_FEW_SOURCES = 4
_ANY_CHANGE = "any change"
"""What a fragile nogood rests on."""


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
        self._classes_of: dict[Source, set[type]] = defaultdict(set)
        self._constraints_of: dict[str, dict[Constraint, None]] = {}
        self._resting_on: dict[object, dict[Constraint, None]] = {}
        # The sources of each row are noted only once looking for them has cost as much as that.
        self._sources_by_row: dict[Row, tuple[Source, ...] | dict[Source, None]] | None = None
        self._size = self._searched = 0

    def copy(self) -> "Given":
        twin = Given()
        twin.__setstate__(self.__getstate__())
        return twin

    def __getstate__(self) -> dict[str, Any]:
        kept = ("packs", "statements", "constraints", "assumed_so_far")
        return {name: getattr(self, name) for name in kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        Given.__init__(self)
        self.packs, self.assumed_so_far = state["packs"], state["assumed_so_far"]
        for source, said in state["statements"].items():
            self._restate(source, {}, said)
        self._reconstrain((), state["constraints"])

    def rules(self) -> list[Rule]:
        return [rule for _, rules in self.packs.values() for rule in rules]

    def sources_of(self, row: Row) -> list[Source]:
        """The sources that state a row, those that tell it before those that assume it."""
        return sorted(self._stating(row), key=itemgetter(1, 0))

    def _stating(self, row: Row) -> Iterable[Source]:
        if self._sources_by_row is None:
            speakers = self._speakers.get(row[0], ())
            self._searched += len(speakers) if len(speakers) > _FEW_SOURCES else 0
            if self._searched <= 4 * self._size:
                return [source for source in speakers if row in self.statements.get(source, ())]
            index: dict[Row, Any] = {}
            for source, said in self.statements.items():
                _note_source(index, source, (), said)
            self._sources_by_row = index
        return self._sources_by_row.get(row, ())

    def assumptions(self) -> list[Row]:
        """The assumed rows, oldest first."""
        assumed = [
            item for s, said in self.statements.items() if s.assumes for item in said.items()
        ]
        return list(dict.fromkeys(row for row, _ in sorted(assumed, key=itemgetter(1))))

    def oldest_first(self, assumed: Iterable[Row]) -> list[Row]:
        def first(row: Row) -> Any:
            return min(self.statements[s][row] for s in self._stating(row) if s.assumes)

        return sorted(assumed, key=first)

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
        self._size += len(new) - len(old)
        for row in old:
            said.pop(row, None)
        said.update(new)
        if self._sources_by_row is not None:
            _note_source(self._sources_by_row, source, old, new)
        if new:
            self._classes_of[source].update(classes := set(map(_class_of, new)))
            for cls in classes:
                self._speakers[cls][source] = None
        elif not said:
            del self.statements[source]
            for cls in self._classes_of.pop(source, ()):
                self._speakers[cls].pop(source, None)

    def _reconstrain(self, old: Iterable[Constraint], new: Iterable[Constraint]) -> None:
        for constraint in old:
            self.constraints.pop(constraint, None)
            _unlist(self._constraints_of, constraint.source, constraint)
            if constraint._grounds:
                self.nogoods.pop(constraint, None)
                for ground in _grounds_of(constraint):
                    _unlist(self._resting_on, ground, constraint)
        for constraint in new:
            self.constraints[constraint] = None
            self._constraints_of.setdefault(constraint.source, {})[constraint] = None
            if constraint._grounds:
                self.nogoods[constraint] = None
                for ground in _grounds_of(constraint):
                    self._resting_on.setdefault(ground, {})[constraint] = None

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
        if len(self.statements) <= _FEW_SOURCES:
            for source in list(self.statements) if rows else ():
                self.withdraw(source, rows, log)
            return
        stated: dict[Source, Statements] = defaultdict(dict)
        for row in rows:
            for source in self._stating(row):
                stated[source][row] = self.statements[source][row]
        for source, old in stated.items():
            self.make(Restated(source, old, {}), log)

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
        touched: list[object] = [_ANY_CHANGE]
        for edit in log:
            if type(edit) is Reconstrained or (type(edit) is Restated and not edit.source.assumes):
                touched += edit.old
        expired = {n: None for ground in touched for n in self._resting_on.get(ground, ())}
        reloaded = any(type(edit) is Reloaded for edit in log)
        self.make(Reconstrained(list(self.nogoods if reloaded else expired), ()), log)


def _grounds_of(nogood: Constraint) -> Iterable[object]:
    grounds = nogood._grounds
    assert grounds
    return [_ANY_CHANGE] if grounds.fragile else [*grounds.rows, *grounds.constraints]


def _unlist(lists: dict[Any, dict[Constraint, None]], key: object, constraint: Constraint) -> None:
    listed = lists.get(key, {})
    listed.pop(constraint, None)
    if not listed:
        lists.pop(key, None)


def _note_source(
    index: dict[Row, Any], source: Source, old: Iterable[Row], new: Iterable[Row]
) -> None:
    """A row's sources are a tuple while there is only one, and then a dict."""
    alone = (source,)
    for row in old:
        if source in (sources := index.get(row, ())):
            if len(sources) == 1:
                del index[row]
            else:
                del sources[source]
    for row in new:
        sources = index.setdefault(row, alone)
        if type(sources) is dict:
            sources[source] = None
        elif sources != alone:
            index[row] = dict.fromkeys((*sources, source))
