"""Puts rules in levels, so that an absence or aggregate is judged only on settled facts.

One rule depends on another if it reads a pattern that overlaps the other's conclusion, or a fact
that clauses can force from that conclusion. Rules that depend on themselves are recursive, and get
odd levels; the others get even ones. Levels 0 and 1 are for what is told and what is unloaded.

The graph leads from a rule to the patterns that it concludes, from those to the patterns that are
read, and on to the rules that read them. Rules share a node for patterns that look alike. When the
graph changes, only what lies downstream of the change is put in levels again.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from freeciv_tms.engine._errors import RuleError
from freeciv_tms.engine._language.rules import Rule, blaming, describe
from freeciv_tms.engine._language.steps import (
    Aggregate,
    Branch,
    Enclosure,
    ForAll,
    readings,
    surveyor,
)
from freeciv_tms.engine._runtime.monotony import unsteady_rule
from freeciv_tms.engine._runtime.network import Literal
from freeciv_tms.engine._terms.pattern_index import PatternIndex, outline
from freeciv_tms.engine._terms.patterns import Pattern, by_name, display, overlap


class Place(NamedTuple):
    """A rule's level, and those of its patterns that its own conclusions can lead to."""

    level: int
    recurring: frozenset[Pattern]


class _Node:
    """A rule or a pattern. A concluded pattern has a `bit`, by which literals name it."""

    __slots__ = ("bit", "feeders", "feeds", "level", "subject")

    def __init__(self, subject: Any) -> None:
        self.subject = subject
        self.feeders: dict[_Node, None] = {}
        self.feeds: dict[_Node, None] = {}
        self.level = self.bit = 0


class _Patterns:
    """The nodes of the patterns that are concluded, or of those that are read."""

    def __init__(self) -> None:
        self.nodes: dict[tuple[Any, ...], _Node] = {}
        self.index: PatternIndex[_Node] = PatternIndex()
        self.classes: Counter[type] = Counter()

    def node(self, pattern: Pattern) -> tuple[_Node, bool]:
        """The pattern's node, and whether it is new."""
        key = tuple(outline(pattern))
        if node := self.nodes.get(key):
            return node, False
        node = self.nodes[key] = _Node(pattern)
        self.index.add(pattern, node)
        self.classes[pattern[0]] += 1
        return node, True

    def discard(self, node: _Node) -> None:
        del self.nodes[tuple(outline(node.subject))]
        self.index.remove(node.subject, node)
        self.classes[node.subject[0]] -= 1

    def overlapping(self, pattern: Pattern) -> list[_Node]:
        return self.index.overlapping(pattern) if self.classes.get(pattern[0]) else []


class Dependencies:
    """Which rules conclude and read what. `renewed` has the classes of patterns come or gone."""

    def __init__(self) -> None:
        self.renewed: set[type] = set()
        self._rules: dict[Rule, _Node] = {}
        self._heads, self._reads = _Patterns(), _Patterns()
        self._by_bit: dict[int, _Node] = {}
        self._free_bits: list[int] = []
        self._by_clauses: dict[tuple[_Node, _Node], None] = {}
        self._changed: dict[_Node, None] = {}

    def __bool__(self) -> bool:
        return bool(self._rules)

    @property
    def has_changed(self) -> bool:
        return bool(self._changed)

    def add(self, rule: Rule) -> None:
        own = self._rules[rule] = _Node(rule)
        self._changed[own] = None
        for pattern in rule._logic.heads:
            head, is_new = self._heads.node(pattern)
            self._link(own, head)
            if is_new:
                head.bit = self._free_bits.pop() if self._free_bits else 1 << len(self._by_bit)
                self._by_bit[head.bit] = head
                self.renewed.add(pattern[0])
                for read in self._reads.overlapping(pattern):
                    self._link(head, read)
        for pattern, _ in readings(rule._logic.steps):
            read, is_new = self._reads.node(pattern)
            self._link(read, own)
            if is_new:
                self.renewed.add(pattern[0])
                for head in self._heads.overlapping(pattern):
                    self._link(head, read)

    def remove(self, rule: Rule) -> None:
        own = self._rules.pop(rule)
        heads, reads = list(own.feeds), list(own.feeders)
        self._detach(own)
        for head in (head for head in heads if not head.feeders):
            self._free_bits.append(self._by_bit.pop(head.bit).bit)
            self._discard(head, self._heads)
        for read in (read for read in reads if not read.feeds):
            self._discard(read, self._reads)

    def _discard(self, node: _Node, patterns: _Patterns) -> None:
        patterns.discard(node)
        self.renewed.add(node.subject[0])
        self._detach(node)

    def _detach(self, node: _Node) -> None:
        for link in [*((f, node) for f in node.feeders), *((node, fed) for fed in node.feeds)]:
            self._unlink(*link)
        self._changed.pop(node, None)

    def _link(self, feeder: _Node, fed: _Node) -> None:
        feeder.feeds[fed] = fed.feeders[feeder] = self._changed[fed] = None

    def _unlink(self, feeder: _Node, fed: _Node) -> None:
        del feeder.feeds[fed], fed.feeders[feeder]
        self._by_clauses.pop((feeder, fed), None)
        self._changed[fed] = None

    def writers(self, pattern: Pattern) -> int:
        """The concluded patterns that overlap this one, as bits."""
        return sum(head.bit for head in self._heads.overlapping(pattern))

    def concluding(self, pattern: Pattern) -> set[Rule]:
        return {rule.subject for head in self._heads.overlapping(pattern) for rule in head.feeders}

    def concludes(self, cls: type) -> bool:
        return bool(self._heads.classes.get(cls))

    def link_through(self, literals: Iterable[Literal], *, afresh: bool = False) -> None:
        """Note what clauses can force from rules. With `afresh`, these are all the literals."""
        fed_by: dict[_Node, int] = {}
        for literal in literals:
            for read in self._reads.overlapping(literal.row) if literal.fed_by else ():
                fed_by[read] = fed_by.get(read, 0) | literal.fed_by
        links = {(self._by_bit[bit], read): None for read in fed_by for bit in _bits(fed_by[read])}
        for link in [link for link in self._by_clauses if link not in links] if afresh else ():
            del self._by_clauses[link]
            if not overlap(link[0].subject, link[1].subject):
                self._unlink(*link)
        for link in links:
            if link not in self._by_clauses:
                self._by_clauses[link] = None
                self._link(*link)

    def places(self) -> dict[Rule, Place]:
        """The place of each rule that changes can have moved. Raises RuleError for a bad cycle."""
        places: dict[Rule, Place] = {}
        for members in _components(self._changed):
            inside = set(members)
            level = max((f.level for m in members for f in m.feeders if f not in inside), default=0)
            rules = [node.subject for node in members if isinstance(node.subject, Rule)]
            if len(members) > 1:
                level = (level | 1) + 2
                places.update({r: Place(level, p) for r, p in self._cycle(rules, inside).items()})
            elif rules:
                level = (level | 1) + 1
                places[rules[0]] = Place(level, frozenset())
            for node in members:
                node.level = level
        self._changed.clear()
        return places

    def _cycle(self, rules: list[Rule], inside: set[_Node]) -> dict[Rule, frozenset[Pattern]]:
        """The recurring patterns of rules that depend on each other."""
        cycle, extremes = {}, []
        for rule in rules:
            recurring = set()
            for pattern, around in readings(rule._logic.steps):
                if self._reads.node(pattern)[0] in inside:
                    recurring.add(pattern)
                    if surveyor(around):
                        if not _is_extreme(around):
                            raise self._refusal(rule, pattern, around, _DEFAULTS)
                        extremes.append((rule, pattern, around))
            cycle[rule] = frozenset(recurring)
        if extremes and any(inside.issuperset(link) for link in self._by_clauses):
            raise self._refusal(*extremes[0], "Such a cycle may not pass through a clause")
        if extremes and (unsteady := unsteady_rule(cycle)):
            raise self._refusal(*extremes[0], _MONOTONE.format(unsteady.pack, unsteady.name))
        return cycle

    def _refusal(
        self, rule: Rule, pattern: Pattern, around: tuple[Enclosure, ...], remedy: str
    ) -> RuleError:
        path = _path(self._rules[rule], self._reads.node(pattern)[0])
        rules = [node.subject for node in path if isinstance(node.subject, Rule)]
        chain = " -> ".join(f"{each.pack}.{each.name}" for each in [*rules, rule])
        enclosure = surveyor(around)
        word = "for_all" if isinstance(enclosure, ForAll) else getattr(enclosure, "kind", "absent")
        message = (
            f"{describe(rule)} could defeat itself: it reads"
            f" {word}({display(pattern, by_name)!r}), and its own conclusions can lead to such a"
            f" fact, through rules or clauses (the cycle is {chain}). {remedy}"
        )
        return blaming(rule, RuleError(message))


_DEFAULTS = (
    "To write a default, let the other rules conclude a fact of their own, such as Candidate(...),"
    " and test for the absence of that"
)
_MONOTONE = (
    "That is allowed only if a better value never ends a match or gives a worse value, as it might"
    " in {}.{}: add to the value and compare it with a bound, but do not match or subtract it"
)


def _is_extreme(around: tuple[Enclosure, ...]) -> bool:
    first, *others = (each for each in around if not isinstance(each, Branch))
    return not others and isinstance(first, Aggregate) and first.kind in ("least", "greatest")


def _bits(mask: int) -> Iterator[int]:
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


def _components(roots: Iterable[_Node]) -> Iterator[list[_Node]]:
    """Kosaraju's algorithm: the cycles and lone nodes downstream of the roots, feeders first."""
    finished: list[_Node] = []
    reached: set[_Node] = set()
    stack: list[tuple[Any, Iterator[_Node]]] = [(None, iter(roots))]
    while stack:
        for node in stack[-1][1]:
            if node not in reached:
                reached.add(node)
                stack.append((node, iter(node.feeds)))
                break
        else:
            finished.append(stack.pop()[0])
    for node in reversed(finished):
        if node in reached:
            reached.remove(node)
            members = [node]
            for member in members:
                for feeder in member.feeders:
                    if feeder in reached:
                        reached.remove(feeder)
                        members.append(feeder)
            yield members


def _path(start: _Node, end: _Node) -> list[_Node]:
    """A shortest chain of nodes from `start` to `end`, each feeding the next."""
    following = {end: end}
    agenda = [end]
    for node in agenda:
        for feeder in node.feeders:
            if feeder not in following:
                following[feeder] = node
                agenda.append(feeder)
    path = [start]
    while path[-1] is not end:
        path.append(following[path[-1]])
    return path
