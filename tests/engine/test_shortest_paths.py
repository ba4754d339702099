"""Recursion through `least` and `greatest`, held against Dijkstra's algorithm."""

import heapq
import random

import attrs
import pytest

from freeciv_tms.engine import (
    ANY,
    BudgetError,
    Fact,
    KnowledgeBase,
    RuleError,
    absent,
    computed,
    count,
    either,
    greatest,
    implies,
    least,
    when,
)
from tests.engine.test_against_reference import treat_everything_as_large
from tests.engine.town import Linked, pack_of


@attrs.frozen
class Edge(Fact):
    start: int
    end: int
    length: int


@attrs.frozen
class Route(Fact):
    end: int
    length: int


@attrs.frozen
class Distance(Fact):
    end: int
    length: int


def start(a):
    return when(Linked(a)).then(Route(a, 0))


def onward(a, b, d, w):
    return when(Distance(a, d), Edge(a, b, w)).then(Route(b, d + w))


def shortest(b, d):
    return when(Route(b, ANY)).then(Distance(b, least(d, Route(b, d))))


def shortest_by_a_test(b, d, x):
    return when(Route(b, d), d == least(x, Route(b, x))).then(Distance(b, d))


def all_in_one(a, b, d, x, w):
    ways = either(when(Linked(b), d == 0), when(Distance(a, x), Edge(a, b, w), d == x + w))
    return when(either(Linked(b), Edge(ANY, b, ANY))).then(Distance(b, least(d, ways)))


def longest_negated(b, d):
    return when(Route(b, ANY)).then(Distance(b, -greatest(-d, Route(b, d))))


PROGRAMS = [
    (start, onward, shortest),
    (start, onward, shortest_by_a_test),
    (start, onward, longest_negated),
    (all_in_one,),
]


def dijkstra(facts):
    found, agenda = {}, sorted((0, each.place) for each in facts if isinstance(each, Linked))
    while agenda:
        length, node = heapq.heappop(agenda)
        if node not in found:
            found[node] = length
            for edge in facts:
                if isinstance(edge, Edge) and edge.start == node:
                    heapq.heappush(agenda, (length + edge.length, edge.end))
    return found


def distances(kb):
    return [(each.end, each.length) for each in kb.query(Distance)]


@pytest.mark.parametrize("rules", PROGRAMS)
@pytest.mark.parametrize("seed", range(6))
def test_distances_follow_random_changes_and_each_proof_is_a_path(rules, seed, monkeypatch):
    if seed % 2:
        treat_everything_as_large(monkeypatch)
    draw, kb, facts = random.Random(seed), KnowledgeBase(pack_of(*rules)), []
    for _ in range(60):
        gone = draw.sample(facts, min(len(facts), draw.randrange(1 + len(facts) // 6)))
        come = [Edge(*(draw.randrange(n) for n in (12, 12, 4))) for _ in range(draw.randrange(5))]
        come += [Linked(draw.randrange(3))] * (draw.random() < 0.2)
        facts = list(dict.fromkeys([*(each for each in facts if each not in gone), *come]))
        changes = kb.update(come, gone).only(Distance)
        assert distances(kb) == sorted(dijkstra(facts).items())
        for fact in changes.added[:2]:
            told = [step.fact for step in kb.why(fact).walk() if step.kind == "told"]
            assert set(told) <= set(facts)
            assert dijkstra(told)[fact.end] == fact.length
        for fact in changes.removed[:1]:
            assert kb.why_withdrawn(fact).premises
            assert not kb.why_not(fact).holds


def test_a_cut_off_cycle_does_not_count_to_infinity():
    kb = KnowledgeBase(pack_of(*PROGRAMS[0]), budget=20)
    kb.tell(Linked(0), Edge(0, 1, 1), Edge(1, 2, 1), Edge(2, 1, 1))
    kb.retract(Edge(0, 1, 1))
    assert distances(kb) == [(0, 0)]


def test_a_negative_edge_is_taken_and_a_negative_cycle_is_refused():
    kb = KnowledgeBase(pack_of(*PROGRAMS[0]))
    kb.tell(Linked(0), Edge(0, 1, 1), Edge(0, 2, 5), Edge(2, 1, -7), Edge(1, 3, 1))
    before = [(0, 0), (1, -2), (2, 5), (3, -1)]
    assert distances(kb) == before
    with pytest.raises(BudgetError, match="a cycle of negative cost"):
        kb.tell(Edge(3, 2, 1))
    assert distances(kb) == before


def test_the_widest_path_within_a_bound():
    kb = KnowledgeBase(
        pack_of(
            lambda a: when(Linked(a)).then(Route(a, 99)),
            lambda a, b, d, w: when(Distance(a, d), d > 1, Edge(a, b, w)).then(
                Route(b, computed(min)(d, w))
            ),
            lambda b, d: when(Route(b, ANY)).then(Distance(b, greatest(d, Route(b, d)))),
        )
    )
    kb.tell(Linked(0), Edge(0, 1, 1), Edge(0, 2, 5), Edge(2, 1, 4), Edge(1, 2, 9), Edge(1, 3, 7))
    assert distances(kb) == [(0, 99), (1, 4), (2, 5), (3, 4)]
    kb.retract(Edge(0, 2, 5))
    assert distances(kb) == [(0, 99), (1, 1)]


@pytest.mark.parametrize(
    "rule",
    [
        lambda a, b, d, w: when(Distance(a, d), Edge(a, b, w)).then(Route(b, w - d)),
        lambda a, b, d: when(Distance(a, d), Edge(a, b, ANY)).then(Route(b, d * -2)),
        lambda a, b, d: when(Distance(a, d), Edge(a, b, ANY)).then(Route(b, d % 3)),
        lambda a, b, d: when(Distance(a, d), Edge(a, b, ANY), d > 3).then(Route(b, d)),
        lambda a, b, d: when(Distance(a, d), Edge(a, b, d)).then(Route(b, 1)),
        lambda a, b, d: when(Edge(a, b, d), Distance(a, d)).then(Route(b, 1)),
        lambda a, b: when(Distance(a, 3), Edge(a, b, ANY)).then(Route(b, 1)),
        lambda a, d: when(Distance(a, d), absent(Linked(d))).then(Route(a, 1)),
        lambda a: when(Linked(a)).then(Route(a, count(Distance(ANY, ANY)))),
    ],
)
def test_a_recursion_that_is_not_monotone_is_refused(rule):
    with pytest.raises(RuleError, match="could defeat itself") as refusal:
        KnowledgeBase(pack_of(start, rule, shortest))
    assert refusal.value.file == __file__


def test_such_a_cycle_may_not_pass_through_a_clause():
    kb = KnowledgeBase(pack_of(shortest))
    with pytest.raises(RuleError, match="through a clause"):
        kb.constrain(implies(Distance(1, 5), Route(1, 4)))
