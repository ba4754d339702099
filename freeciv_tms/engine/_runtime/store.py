"""The store: the beliefs that follow from what was given, kept up to date level by level.

Once settled, a row is believed exactly if one of these holds:

- its count is positive: it is stated, or concluded by a match of a non-recursive rule;
- a clause is its literal's support;
- a recursive rule concludes it from rows that have all been believed for longer than it has.

The last condition is what keeps a cycle from holding itself up. No justification is stored:
explanations find one again when asked.

A rule that is not recursive sleeps until each class that it matches has facts and the levels below
it have settled. One join then finds all its matches, so a first load compiles one join a rule.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from time import perf_counter

from freeciv_tms.engine._errors import BudgetError, RuleError
from freeciv_tms.engine._language.rules import Rule, describe
from freeciv_tms.engine._runtime.changes import Journal
from freeciv_tms.engine._runtime.compiler import Pending
from freeciv_tms.engine._runtime.given import Given, Log, Reconstrained, Reloaded, Restated
from freeciv_tms.engine._runtime.matching import DeltaTrigger, DiffTrigger, Level, Matcher, Meter
from freeciv_tms.engine._runtime.network import Clause, Literal, Network, spread_influence
from freeciv_tms.engine._runtime.relations import Added, Relations
from freeciv_tms.engine._runtime.strata import Dependencies
from freeciv_tms.engine._terms.facts import Not
from freeciv_tms.engine._terms.formulas import Constraint
from freeciv_tms.engine._terms.patterns import Pattern, overlap
from freeciv_tms.engine._terms.rows import Row, decode, is_overgrown, negate


class Store:
    def __init__(self, given: Given, meters: dict[Rule, Meter]) -> None:
        """An empty store with everything that was given still pending: call `settle`."""
        self.relations = Relations()
        self.writers: dict[type, list[tuple[Matcher, Pattern]]] = defaultdict(list)
        self.matchers: list[Matcher] = []
        self.settled = False
        self._journal: Journal = []
        self._clock = 0
        self._since: dict[type, dict[Row, int]] = {}
        self._recursive_writers: dict[type, list[tuple[Matcher, Pattern]]] = {}
        self._sleepers: dict[type, list[Matcher]] = {}
        self._deltas: dict[type, list[DeltaTrigger]] = {}
        self._diffs: dict[type, list[DiffTrigger]] = {}
        self._faults: list[Matcher] = []
        self._clashes: list[Row] = []

        rules = given.rules()
        self._dependencies = Dependencies(rules)
        self._ruled = self._dependencies.classes()
        self.network = Network(self.relations.believes, self._dependencies.writers)
        self._numbers = self._dependencies.levels(self._constrain(given.constraints))
        levels = {number: Level(number % 2 == 1) for number in sorted({0, *self._numbers})}
        self._levels = list(levels.values())
        for rule, number in zip(rules, self._numbers, strict=True):
            self._install(Matcher(rule, self.relations, levels[number], self._faults, meters[rule]))
        self.take([Restated(source, {}, said) for source, said in given.statements.items()])

    def _install(self, matcher: Matcher) -> None:
        self.matchers.append(matcher)
        for head in matcher.heads:
            self.writers[head[0]].append((matcher, head))
        if not matcher.level.recursive:
            matcher.level.waking.append(matcher)
            return
        for head in matcher.heads:
            self._recursive_writers.setdefault(head[0], []).append((matcher, head))
        for pattern in (*matcher.heads, *matcher.premises):
            self._since[pattern[0]] = {}
        self._connect(matcher)

    def _wake(self, matcher: Matcher) -> None:
        for pattern in matcher.premises:
            if not self.relations[pattern[0]].rows:
                self._sleepers.setdefault(pattern[0], []).append(matcher)
                return
        self._connect(matcher)
        matcher.conclude_all()

    def _connect(self, matcher: Matcher) -> None:
        for cls, trigger in matcher.triggers.items():
            if isinstance(trigger, DeltaTrigger):
                self._deltas.setdefault(cls, []).append(trigger)
            elif isinstance(trigger, DiffTrigger):
                self._diffs.setdefault(cls, []).append(trigger)

    def _constrain(self, constraints: Iterable[Constraint]) -> list[Literal]:
        clauses = [clause for each in constraints for clause in self.network.add(each)]
        return spread_influence(clauses) if self._dependencies else []

    def take(self, log: Log) -> bool:
        """Make edits pending. False, with no row changed, if they need a new store instead."""
        self.settled = False
        balance: dict[Constraint, int] = {}
        for edit in log:
            if type(edit) is Restated:
                stated = self._levels[0]
                for row in edit.old:
                    stated.lost[row[0]].append(row)
                for row in edit.new:
                    stated.gained[row[0]].append(row)
            elif type(edit) is Reconstrained:
                balance.update({each: balance.get(each, 0) - 1 for each in edit.old})
                balance.update({each: balance.get(each, 0) + 1 for each in edit.new})
            elif type(edit) is Reloaded:
                return False
        if balance:
            fed = self._constrain(each for each, net in balance.items() if net > 0)
            if not self._dependencies.allow(self._numbers, fed):
                return False
            if gone := [each for each, net in balance.items() if net < 0]:
                self.network.remove(gone)
                self._relabel(hold=False)
        return True

    def settle(self, budget: float = math.inf) -> Journal:
        """Let everything pending take effect, lowest level first. Returns what changed."""
        while True:
            for level in self._levels:
                if level.gained or level.lost or level.waking:
                    if level.recursive:
                        budget = self._settle_recursion(level, budget)
                    else:
                        self._settle_counts(level)
                    break
            else:
                if not self.network.unchecked:
                    break
            self._propagate()
        self.settled = True
        journal, self._journal = self._journal, []
        return journal

    def raise_faults(self) -> None:
        """Report a rule whose Python raises on the settled beliefs."""
        while self._faults:
            self.settled = False  # Rules are running, and may not ask the store.
            fault = self._faults.pop().fault()
            self.settled = True
            if fault:
                raise fault

    def conflict(self) -> Clause | Row | None:
        """A violated clause, or a row that is believed together with its denial."""
        if self.network.violated:
            return self.network.violated[0]
        while self._clashes:
            row = self._clashes[-1]
            if self.relations.believes(row) and self.relations.believes(negate(row)):
                return row
            self._clashes.pop()
        return None

    def _settle_counts(self, level: Level) -> None:
        while level.waking:
            self._wake(level.waking.pop(0))
        lost, gained = level.lost, level.gained
        for cls in {**lost, **gained}:
            self._recount(cls, lost.pop(cls, ()), gained.pop(cls, ()))

    def _recount(self, cls: type, lost: Collection[Row], gained: Collection[Row]) -> None:
        rows = self.relations[cls].rows
        added = dict.fromkeys(gained, 1) if gained else {}
        if len(added) < len(gained):
            added = dict(Counter(gained))
        for row in added.keys() & rows.keys() if added else ():
            if not rows[row] and (literal := self.network.literals.get(row)):
                literal.support = None  # From now on, the count speaks for it.
            rows[row] += added.pop(row)
        removed = []
        for row in lost:
            count = rows.pop(row, None)
            if count == 1:
                removed.append(row)
            elif count:
                rows[row] = count - 1
            elif row not in added:
                raise RuleError(_IMPURE.format(decode(row)))
            elif count := added.pop(row) - 1:
                added[row] = count
        if removed and (cls in self._diffs or cls in self._recursive_writers):
            rows.update(dict.fromkeys(removed, 0))  # These have joins to run on the old rows.
            if cls in self._recursive_writers:
                removed = [row for row in removed if not self._stands(row)]
        self._revise(cls, removed, added)

    def _settle_recursion(self, level: Level, budget: float) -> float:
        """First drop what has lost its footing, and only then conclude what can be."""
        while level.lost:
            for cls, doubted in _drain(level.lost):
                rows = self.relations[cls].rows
                fallen = [r for r in doubted if rows.get(r) == 0 and not self._stands(r)]
                self._revise(cls, fallen, {})
        self._propagate()
        # The first proposals may come from matches that have ended since. Later ones cannot.
        sure = False
        while level.gained:
            for cls, proposed in _drain(level.gained):
                rows = self.relations[cls].rows
                fresh = {
                    r: 0 for r in proposed if r not in rows and (sure or self._follows(r, level))
                }
                budget -= len(fresh)
                if fresh and (budget < 0 or is_overgrown(next(reversed(fresh)))):
                    raise self._runaway(next(reversed(fresh)), budget < 0)
                self._revise(cls, (), fresh)
            self._propagate()
            sure = True
        return budget

    def _derivations(self, row: Row, level: Level | None = None) -> Iterator[tuple[Row, ...]]:
        """The premises of each match of a recursive rule that concludes the row."""
        for matcher, head in self._recursive_writers[row[0]]:
            if level is None or matcher.level is level:
                yield from matcher.derivations[head]((row,))

    def _follows(self, row: Row, level: Level) -> bool:
        return next(self._derivations(row, level), None) is not None

    def _stands(self, row: Row) -> bool:
        """Whether a row whose count is 0 still has a well-founded support."""
        literal = self.network.literals.get(row)
        if literal and literal.support:
            return True
        return any(self.are_older(rows, row) for rows in self._derivations(row))

    def are_older(self, rows: Iterable[Row], than: Row) -> bool:
        """Whether the premises of a recursive rule were all believed before its conclusion."""
        since = self._since
        limit = since[than[0]][than]
        for row in rows:  # noqa: SIM110 (a generator takes twice as long)
            if since[row[0]][row] >= limit:
                return False
        return True

    def _runaway(self, row: Row, too_many: bool) -> BudgetError:
        writers = self._recursive_writers[row[0]]
        matching = (m for m, head in writers if any(True for _ in m.derivations[head]((row,))))
        rule = next(matching, next(m for m, head in writers if overlap(head, row))).rule
        symptom = (
            f"has passed the budget of new facts for one update, at {decode(row)!r}"
            if too_many
            else f"builds ever larger {row[0].__name__} facts"
        )
        return BudgetError(
            f"{describe(rule)} {symptom}; add a test that ends the recursion"
            + ", or pass a larger budget to KnowledgeBase" * too_many
        )

    def _revise(self, cls: type, removed: Collection[Row], added: dict[Row, int]) -> None:
        """Change beliefs on the strength of statements or rules, and let the network know."""
        if not (removed or added):
            return
        self._clock += 1
        self._change(cls, removed, added)
        if added and (denials := self.relations[Not].rows):
            if cls is Not:
                self._clashes += [row[1] for row in added if self.relations.believes(row[1])]
            else:
                self._clashes += [row for row in added if (Not, row) in denials]
        network = self.network
        if network.named.get(cls):
            literals = network.literals
            if removed and (lost := list(filter(None, map(literals.get, removed)))):
                network.forget(lost)
                self._relabel(hold=False)
            for row in added:
                if literal := literals.get(row):
                    network.hold(literal, self._clock)

    def _propagate(self) -> None:
        if self.network.unchecked or self.network.violated:
            self._clock += 1
            self.network.propagate(self._clock)
            self._relabel(hold=True)

    def _relabel(self, *, hold: bool) -> None:
        """Believe what the network has just forced, or give up what it has let fall."""
        for cls, rows in self.network.relabelled.items():
            if rows:
                batch = rows.copy()
                rows.clear()
                if hold:
                    self._change(cls, (), batch)
                else:
                    self._change(cls, batch, ())

    def _change(self, cls: type, removed: Collection[Row], added: Added) -> None:
        """The one place where beliefs change: rows, indexes, ages and the rules that read them."""
        self._journal.append((cls, removed, added))
        if cls not in self._ruled:
            self.relations[cls].change(removed, added)
            return
        started = []
        for diff in self._diffs.get(cls, ()):
            if all(diff.partners):
                start = perf_counter()
                started.append((diff, diff.before(removed, added)))
                diff.meter.seconds += perf_counter() - start
        self.relations[cls].change(removed, added)
        for diff, before in started:
            start = perf_counter()
            diff.after(added, *before)
            diff.meter.note(start)
        for delta in self._deltas.get(cls, ()):
            if all(delta.partners):
                start = perf_counter()
                delta.run(removed, added)
                delta.meter.note(start)
        for matcher in self._sleepers.pop(cls, ()):
            matcher.level.waking.append(matcher)
        if cls in self._since:
            self._age(cls, removed, added)

    def _age(self, cls: type, removed: Collection[Row], added: Collection[Row]) -> None:
        since = self._since[cls]
        for row in removed:
            del since[row]
        since.update(dict.fromkeys(added, self._clock))
        # A row that has just gone may still follow from younger rows than itself.
        for matcher, _ in self._recursive_writers.get(cls, ()) if removed else ():
            matcher.level.gained[cls] += removed


_IMPURE = (
    "{!r} lost a support that it never had, so a @computed function has given two answers to the"
    " same arguments; make it pure"
)


def _drain(pending: Pending) -> list[tuple[type, Iterable[Row]]]:
    batches = [(cls, dict.fromkeys(rows).keys()) for cls, rows in pending.items()]
    pending.clear()
    return list(batches)
