"""Puts rules in levels, so that an absence or aggregate is judged only on settled facts.

One rule depends on another if it reads a pattern that overlaps the other's conclusion, or a fact
that clauses can force from that conclusion. Rules that depend on themselves are recursive, and get
odd levels; the others get even ones. Level 0 is for what is told. Sets of rules are bit masks.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from freeciv_tms.engine._errors import RuleError
from freeciv_tms.engine._language.rules import Rule, describe
from freeciv_tms.engine._language.steps import Absent, Aggregate, readings, surveyor
from freeciv_tms.engine._runtime.network import Literal
from freeciv_tms.engine._terms.patterns import Pattern, by_name, display, overlap

Enclosure = Absent | Aggregate | None


class Dependencies:
    """Which rules conclude and read what."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        self._heads: dict[type, list[tuple[int, Pattern]]] = defaultdict(list)
        self._reads: dict[type, list[tuple[int, Pattern, Enclosure]]] = defaultdict(list)
        for number, rule in enumerate(rules):
            for head in rule._logic.heads:
                self._heads[head[0]].append((number, head))
            for pattern, around in readings(rule._logic.steps):
                self._reads[pattern[0]].append((number, pattern, surveyor(around)))

    def __bool__(self) -> bool:
        return bool(self._rules)

    def classes(self) -> set[type]:
        """The classes of the facts that rules read or conclude."""
        return {*self._heads, *self._reads}

    def writers(self, pattern: Pattern) -> int:
        rules = 0
        for number, head in self._heads.get(pattern[0], ()):
            if overlap(head, pattern):
                rules |= 1 << number
        return rules

    def _through_clauses(
        self, literals: Iterable[Literal]
    ) -> Iterator[tuple[int, int, Pattern, Enclosure]]:
        for literal in literals:
            for reader, pattern, enclosure in self._reads.get(literal.row[0], ()):
                if overlap(pattern, literal.row):
                    yield literal.fed_by, reader, pattern, enclosure

    def allow(self, levels: Sequence[int], literals: Iterable[Literal]) -> bool:
        """Whether the levels are still right, now that more rules feed these literals."""
        for feeders, reader, _, enclosure in self._through_clauses(literals):
            level = levels[reader]
            highest = level if level % 2 and enclosure is None else level - 1
            if any(levels[feeder] > highest for feeder in _members(feeders)):
                return False
        return True

    def levels(self, literals: Iterable[Literal]) -> list[int]:
        """The level of each rule. Raises RuleError if a rule could defeat itself."""
        links = [
            (self.writers(pattern), reader, pattern, enclosure)
            for reads in self._reads.values()
            for reader, pattern, enclosure in reads
        ]
        links += self._through_clauses(literals)
        direct = [0] * len(self._rules)
        for feeders, reader, _, _ in links:
            direct[reader] |= feeders
        upstream = _closure(direct)
        for feeders, reader, pattern, _ in links:
            steps = self._rules[reader]._logic.steps
            if any(
                p is pattern and around and not surveyor(around) for p, around in readings(steps)
            ) and any(upstream[feeder] >> reader & 1 for feeder in _members(feeders)):
                raise RuleError(f"{describe(self._rules[reader])} recurs through either(...)")
        for feeders, reader, pattern, enclosure in links:
            for feeder in _members(feeders) if enclosure else ():
                if upstream[feeder] >> reader & 1:
                    raise self._refusal(_path(direct, reader, feeder), pattern, enclosure)
        return _number(upstream)

    def _refusal(self, cycle: list[int], pattern: Pattern, enclosure: Enclosure) -> RuleError:
        rules = [self._rules[number] for number in cycle]
        word = enclosure.kind if isinstance(enclosure, Aggregate) else "absent"
        chain = " -> ".join(f"{rule.pack}.{rule.name}" for rule in [*rules, rules[0]])
        return RuleError(
            f"{describe(rules[0])} could defeat itself: it reads"
            f" {word}({display(pattern, by_name)!r}), and its own conclusions can lead to such a"
            f" fact, through rules or clauses (the cycle is {chain}). To write a default, let the"
            " other rules conclude a fact of their own, such as Candidate(...), and test for the"
            " absence of that"
        )


def _members(rules: int) -> Iterator[int]:
    while rules:
        lowest = rules & -rules
        yield lowest.bit_length() - 1
        rules ^= lowest


def _closure(direct: list[int]) -> list[int]:
    """Warshall's algorithm: for each rule, all those that it depends on."""
    upstream = list(direct)
    for middle in range(len(direct)):
        if beyond := upstream[middle]:
            upstream = [rules | beyond if rules >> middle & 1 else rules for rules in upstream]
    return upstream


def _number(upstream: list[int]) -> list[int]:
    levels = [0] * len(upstream)
    for rule in sorted(range(len(upstream)), key=lambda r: (upstream[r] | 1 << r).bit_count()):
        earlier = (levels[r] for r in _members(upstream[rule]) if not upstream[r] >> rule & 1)
        levels[rule] = (max(earlier, default=0) | 1) + 1 + (upstream[rule] >> rule & 1)
    return levels


def _path(direct: list[int], start: int, end: int) -> list[int]:
    """A shortest chain of rules from `start` to `end`, each feeding the next."""
    paths = {end: [end]}
    agenda = [end]
    for rule in agenda:
        for feeder in _members(direct[rule]):
            if feeder not in paths:
                paths[feeder] = [feeder, *paths[rule]]
                agenda.append(feeder)
    return paths[start]
