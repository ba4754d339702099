"""Transitive closure of a changing graph, on this engine and recomputed in plain Python."""

import random
from collections import defaultdict

import attrs

from benchmarks.engine.empire import Player, Recomputing, Step
from freeciv_tms.engine import Fact, KnowledgeBase, Pack, when

NODES = 150


def steps(cyclic, turns=20):
    draw = random.Random(1)

    def edge():
        start = draw.randrange(NODES - 1)
        end = draw.randrange(NODES) if cyclic else min(start + draw.randint(1, 8), NODES - 1)
        return start, end

    def more(number):
        fresh = set()
        while len(fresh) < number:
            fresh |= {edge()} - edges
        return sorted(fresh)

    edges = set()
    for turn in range(turns + 1):
        gone = draw.sample(sorted(edges), 3) if turn else []
        come = more(3 if turn else 300 if cyclic else 450)
        edges = edges.difference(gone).union(come)
        yield Step(come, gone)


@attrs.frozen
class Edge(Fact):
    start: int
    end: int


@attrs.frozen
class Path(Fact):
    start: int
    end: int


pack = Pack("closure")
pack.rule(lambda a, b: when(Edge(a, b)).then(Path(a, b)))
pack.rule(lambda a, b, c: when(Path(a, b), Edge(b, c)).then(Path(a, c)))


class Ours(Player):
    def __init__(self):
        self.kb = KnowledgeBase(pack)

    def prepare(self, step):
        return Step(*([Edge(*edge) for edge in edges] for edges in step))

    def play(self, step):
        changes = self.kb.update(step.tell, step.retract).only(Path)
        return changes.added, changes.removed

    def read(self, result):
        return [map(attrs.astuple, facts) for facts in result]


class PlainPython(Recomputing):
    def solve(self, step):
        after = defaultdict(list)
        for start, end in self.facts:
            after[start].append(end)
        paths = set()
        for start in list(after):
            agenda = [start]
            for node in agenda:
                for end in after[node]:
                    if (start, end) not in paths:
                        paths.add((start, end))
                        agenda.append(end)
        return paths
