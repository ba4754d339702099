"""The store: the beliefs that follow from what was given, kept up to date level by level.

Once settled, a row is believed exactly if one of these holds:

- its count is positive: it is stated, or concluded by a match of a non-recursive rule;
- a clause is its literal's support;
- a recursive rule concludes it from rows that have been believed for longer than it has.

The last condition is what keeps a cycle from holding itself up. No justification is stored:
explanations find one again when asked.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from time import perf_counter

from freeciv_tms.engine._language.rules import Rule
from freeciv_tms.engine._runtime.budget import Budget
from freeciv_tms.engine._runtime.changes import Journal
from freeciv_tms.engine._runtime.given import Given, Log, Packs, Reconstrained, Reloaded, Restated
from freeciv_tms.engine._runtime.joins import Workspace
from freeciv_tms.engine._runtime.matching import Level, Meter
from freeciv_tms.engine._runtime.network import Clause, Network, spread_influence
from freeciv_tms.engine._runtime.program import Program, Readers
from freeciv_tms.engine._runtime.recursion import AGE, FOOTINGS, Records, impurity
from freeciv_tms.engine._runtime.relations import Added, Relations
from freeciv_tms.engine._terms.facts import Not
from freeciv_tms.engine._terms.formulas import Constraint
from freeciv_tms.engine._terms.rows import Row, negate


class Store:
    def __init__(self, given: Given, meters: dict[Rule, Meter]) -> None:
        """An empty store with everything that was given still pending: call `settle`."""
        self.relations = Relations()
        self.settled = False
        self._records: dict[type, Records] = {}
        self._space = Workspace(self.relations, self._records, {})
        self.program = Program(self._space, meters)
        self.network = Network(self.relations, self.program.dependencies)
        self._stated = self.program.level(0)
        self._journal: Journal = []
        self._clock = 1
        self._withdrawn = 0  # How many rows with records have gone in this update.
        self._clashes: list[Row] = []
        self._has_lost_clauses = False
        stated = (Restated(source, {}, said) for source, said in given.statements.items())
        self.take([Reloaded({}, given.packs), Reconstrained((), given.constraints), *stated])

    def take(self, log: Log) -> None:
        """Make edits pending."""
        self.settled = False
        packs = None
        balance: dict[Constraint, int] = {}
        for edit in log:
            if type(edit) is Restated:
                stated = self.program.call(self._stated)
                for row in edit.old:
                    stated.lost[row[0]].append(row)
                for row in edit.new:
                    stated.gained[row[0]].append(row)
            elif type(edit) is Reconstrained:
                for each in edit.old:
                    balance[each] = balance.get(each, 0) - 1
                for each in edit.new:
                    balance[each] = balance.get(each, 0) + 1
            elif type(edit) is Reloaded:
                packs = edit.new
        if balance or packs is not None:
            self._rebuild(packs, balance)

    def _rebuild(self, packs: Packs | None, balance: dict[Constraint, int]) -> None:
        """Change the rules and clauses, and move the rules that are affected to their levels."""
        program, network, dependencies = self.program, self.network, self.program.dependencies
        afresh = False
        if packs is not None:
            program.reload(packs)
            afresh = any(network.named.get(cls) for cls in dependencies.renewed)
            dependencies.renewed.clear()
        clauses = network.add([each for each, net in balance.items() if net > 0])
        if gone := [each for each, net in balance.items() if net < 0]:
            network.remove(gone)
            self._has_lost_clauses = True
        if clauses and dependencies and not afresh:
            dependencies.link_through(spread_influence(clauses))
        # Links through clauses outlive the clauses, until they might make a difference.
        if afresh or (dependencies.has_changed and self._has_lost_clauses):
            dependencies.link_through(network.spread_afresh(), afresh=True)
            self._has_lost_clauses = False
        for matcher in program.rearrange() if dependencies.has_changed else ():
            for pattern in (*matcher.heads, *matcher.recurring):
                self._keep_records(pattern[0])
        if gone:
            self._relabel(hold=False)

    def _keep_records(self, cls: type) -> None:
        """Rows that are there already may have any age, if no clause's causes are the younger."""
        if cls not in self._records:
            records = self._records[cls] = Records()
            for row in self.relations[cls].rows:
                literal = self.network.literals.get(row)
                records.come([row], max(literal.since, 1) if literal else 1)

    def settle(self, facts: float = math.inf) -> Journal:
        """Let everything pending take effect, lowest level first. Returns what changed.

        Recursive rules may add so many `facts`.
        """
        program, network, budget = self.program, self.network, None
        self._withdrawn = 0
        while program.due or network.unchecked or network.doubted:
            if program.due:
                level = program.next_level()
                if level.recursive:
                    budget = budget or Budget(facts, program, sum(map(len, self._records.values())))
                    self._settle_recursion(level, budget)
                else:
                    self._settle_counts(level)
            if network.unchecked or network.doubted:
                self._propagate()
        while self._space.crowded:
            self._space.crowded.popitem()[0].sweep()
        self.settled = True
        journal, self._journal = self._journal, []
        return journal

    def raise_faults(self) -> None:
        """Report a rule whose Python raises on the settled beliefs."""
        while self.program.faults:
            self.settled = False  # Rules are running, and may not ask the store.
            fault = self.program.faults.popitem()[0].fault()
            self.settled = True
            if fault:
                raise fault

    def conflict(self) -> Clause | Row | None:
        """A violated clause, or a row that is believed together with its denial."""
        if self.network.violated and (clause := self.network.first_violated()):
            return clause
        while self._clashes:
            row = self._clashes[-1]
            if self.relations.believes(row) and self.relations.believes(negate(row)):
                return row
            self._clashes.pop()
        return None

    def _settle_counts(self, level: Level) -> None:
        if level.waking:
            self.program.wake(level)
        lost, gained = level.lost, level.gained
        for cls in {**lost, **gained}:
            self._recount(cls, lost.pop(cls, ()), gained.pop(cls, ()))

    def _recount(self, cls: type, lost: Collection[Row], gained: Collection[Row]) -> None:
        rows = self.relations[cls].rows
        added = dict.fromkeys(gained, 1) if gained else {}
        if len(added) < len(gained):
            added = dict(Counter(gained))
        known = set(added)  # Sets and dicts take each other's hashes, and a row's is not cheap.
        for row in known - known.difference(rows):
            if not rows[row] and (literal := self.network.literals.get(row)):
                literal.spare_support()  # From now on, the count speaks for it.
            rows[row] += added.pop(row)
        removed = []
        for row in lost:
            count = rows.pop(row, None)
            if count == 1:
                removed.append(row)
            elif count:
                rows[row] = count - 1
            elif row not in added:
                raise impurity(row)
            elif count := added.pop(row) - 1:
                added[row] = count
        if removed:
            readers, records = self.program.readers.get(cls), self._records.get(cls)
            if records or (readers and readers.looking_before):
                rows.update(dict.fromkeys(removed, 0))  # These may stay, or have joins to run.
            if records:
                removed = [row for row in removed if not records[row][FOOTINGS]]
        self._revise(cls, removed, added)

    def _settle_recursion(self, level: Level, budget: Budget) -> None:
        """Conclude a row only while all that has lost its footing has been dropped."""
        this_round: list[tuple[type, list[Row]]] = []
        while True:
            if level.waking:
                self.program.wake(level)
            if level.gained or level.lost:
                self._count_matches(level, budget)
            elif self.network.unchecked or self.network.doubted:
                self._propagate()
            elif this_round:
                cls, rows = this_round[-1]
                fresh = self._records[cls].concluded(rows[: budget.portion])
                del rows[: budget.portion]
                if not rows:
                    this_round.pop()
                if fresh:
                    budget.facts += self._withdrawn
                    self._withdrawn = 0
                    budget.spend_facts(fresh, level)
                    self._revise(cls, (), fresh)
            elif level.waiting:
                budget.begin_round(level)
                this_round = list(level.waiting.items())[::-1]
                level.waiting.clear()
            else:
                return

    def _count_matches(self, level: Level, budget: Budget) -> None:
        """Count what is pending, and drop the rows that this leaves without any support."""
        gained, lost = list(level.gained.items()), list(level.lost.items())
        level.gained.clear()
        level.lost.clear()
        budget.spend_matches(sum([len(matches) for _, matches in gained + lost]))
        for cls, matches in gained:
            self._records[cls].gain(matches, level.waiting[cls])
        literals = self.network.literals
        for cls, unfooted in [(cls, self._records[cls].lose(matches)) for cls, matches in lost]:
            count = self.relations[cls].rows.get
            fallen = [row for row in unfooted if count(row) == 0]
            if self.network.named.get(cls):
                fallen = [row for row in fallen if not (row in literals and literals[row].support)]
            self._revise(cls, fallen, {})

    def are_older(self, rows: Iterable[Row], than: Row) -> bool:
        """Whether recurring premises of a rule were all believed before its conclusion."""
        limit = self._records[than[0]][than][AGE]
        return all(self._records[row[0]][row][AGE] < limit for row in rows)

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
        program, records = self.program, self._records.get(cls)
        if records is not None:
            records.come(added, self._clock)
        if readers := program.readers.get(cls):
            self._tell(readers, cls, removed, added)
        else:
            self.relations[cls].change(removed, added)
        if cls in program.sleepers:
            for matcher in program.sleepers.pop(cls):
                program.call(matcher.level).waking[matcher] = None
        if records and removed:
            self._withdrawn += len(removed)
            if matched := records.go(removed):  # They may still follow from younger rows.
                for level in program.recursions[cls]:
                    program.call(level).waiting[cls] += matched

    def _tell(self, readers: Readers, cls: type, removed: Collection[Row], added: Added) -> None:
        jobs = readers.jobs(removed, added)
        for trigger, matcher, gone, come in jobs if readers.looking_before else ():
            if trigger.looks_before:
                start = perf_counter()
                trigger.before(gone, come)
                matcher.meter.seconds += perf_counter() - start
        self.relations[cls].change(removed, added)
        for trigger, matcher, gone, come in jobs:
            if trigger.looks_before or all(trigger.partners):
                start = perf_counter()
                trigger.after(gone, come)
                matcher.meter.runs += 1
                matcher.meter.seconds += perf_counter() - start
                if not matcher.level.is_due:
                    self.program.call(matcher.level)
