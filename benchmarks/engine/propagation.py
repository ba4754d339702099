"""Boolean constraint propagation through layers of clauses, on this engine and on `ltms.LTMS`.

Every clause agrees with one planted model, and so does every assumption, so nothing contradicts.
A clause forces a node of one layer from one to three nodes of the layer before.
"""

import random

import attrs

from benchmarks.engine.empire import Player
from freeciv_tms.engine import Fact, KnowledgeBase, Not, any_of

LAYERS, WIDTH, CALLS = 8, 2_000, 20_000


def steps():
    """The clauses, and then the calls in 20 steps. A literal is a node with a truth value."""
    draw = random.Random(1)
    model = [draw.random() < 0.5 for _ in range(LAYERS * WIDTH)]
    clauses = []
    for node in [*range(WIDTH, LAYERS * WIDTH)] * 2:
        before = (node // WIDTH - 1) * WIDTH
        causes = draw.sample(range(before, before + WIDTH), draw.randint(1, 3))
        clauses.append([(node, model[node]), *((cause, not model[cause]) for cause in causes)])
    yield "constrain", clauses
    assumed = set()
    for _ in range(20):
        calls = []
        for node in draw.choices(range(WIDTH), k=CALLS // 20):
            assumed ^= {node}
            calls.append((node in assumed, (node, model[node])))
        yield "call", calls


class _Labelling(Player):
    """Labels are read after each step, outside the time that is measured."""

    known = frozenset()

    def prepare(self, step):
        kind, items = step
        if kind == "constrain":
            return [(self.constrain, [self.literal(*each) for each in clause]) for clause in items]
        return [(self.assume if on else self.retract, self.literal(*each)) for on, each in items]

    def play(self, calls):
        for call, argument in calls:
            call(argument)

    def read(self, result):
        old, self.known = self.known, self.labels()
        return self.known - old, old - self.known


@attrs.frozen
class Node(Fact):
    number: int


class OneByOne(_Labelling):
    def __init__(self):
        self.kb = KnowledgeBase()
        self.assume, self.retract = self.kb.assume, self.kb.retract

    def literal(self, node, value):
        return Node(node) if value else Not(Node(node))

    def constrain(self, literals):
        self.kb.constrain(*literals)

    def labels(self):
        true = {(fact.number, True) for fact in self.kb.query(Node)}
        return true | {(denial.fact.number, False) for denial in self.kb.query(Not)}


class Ours(OneByOne):
    """Adds all the clauses in one call."""

    def prepare(self, step):
        calls = super().prepare(step)
        if step[0] != "constrain":
            return calls
        return [(self.kb.constrain_all, [any_of(*literals) for _, literals in calls])]


class Ltms(_Labelling):
    def __init__(self):
        import ltms

        self.label = {True: ltms.Label.TRUE, False: ltms.Label.FALSE}
        self.tms = ltms.LTMS()
        self.nodes = [self.tms.create_node(n, assumption=n < WIDTH) for n in range(LAYERS * WIDTH)]

    def literal(self, node, value):
        return self.nodes[node], self.label[value]

    def constrain(self, literals):
        self.tms.add_clause_literals(literals)

    def assume(self, literal):
        self.tms.enable_assumption(*literal)

    def retract(self, literal):
        self.tms.retract_assumption(literal[0])

    def labels(self):
        return {(node.datum, node.is_true) for node in self.nodes if node.is_known}
