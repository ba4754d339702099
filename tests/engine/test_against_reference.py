"""The central promise: after any sequence of calls, beliefs are those of the naive evaluator."""

import contextlib
import copy
import itertools

import attrs
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from freeciv_tms.engine import Contradiction, KnowledgeBase, Not, RuleError, at_most_one
from tests.engine import reference
from tests.engine.programs import CLASSES, pack_of, random_fact, random_literal, random_rules
from tests.engine.reference import opposite

randoms = st.randoms(use_true_random=True)


@attrs.frozen
class World:
    """What the knowledge base should have been given, kept by the test."""

    packs: dict = attrs.Factory(dict)
    sources: dict = attrs.Factory(dict)
    assumed: frozenset = frozenset()
    constraints: dict = attrs.Factory(dict)

    @property
    def rules(self):
        return [spec for specs in self.packs.values() for spec in specs]

    @property
    def clauses(self):
        return [clause for clauses in self.constraints.values() for clause in clauses]

    @property
    def told(self):
        return set().union(*self.sources.values())

    def beliefs(self, nogoods=()):
        return reference.beliefs(self.rules, [*self.clauses, *nogoods], self.told | self.assumed)

    def saying(self, source, facts):
        return attrs.evolve(self, sources={**self.sources, source: set(facts)})

    def telling(self, facts):
        return self.saying("told", {*self.sources.get("told", ()), *facts})

    def assuming(self, literals):
        return attrs.evolve(self, assumed=self.assumed.union(literals))

    def without(self, facts):
        sources = {source: said.difference(facts) for source, said in self.sources.items()}
        return attrs.evolve(self, sources=sources, assumed=self.assumed.difference(facts))


class Machine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.kb = KnowledgeBase()
        self.world = World()
        self.model = set()
        self.handles = {}
        self.names = itertools.count()

    def attempt(self, call, world):
        """Make a call that should lead to `world`, unless that world is refused."""
        try:
            changes = call()
        except RuleError as error:
            assert "defeat itself" in str(error)
            assert self.is_refused_afresh(world)
            return
        except Contradiction as error:
            assert not reference.is_consistent(world.beliefs())
            assert set(error.assumptions) <= world.assumed
            return
        before, self.world, self.model = self.model, world, world.beliefs()
        assert reference.is_consistent(self.model)
        if changes is not None:
            assert sorted(changes.added, key=repr) == sorted(self.model - before, key=repr)
            assert sorted(changes.removed, key=repr) == sorted(before - self.model, key=repr)
            for fact in changes.removed[:2]:
                self.check_withdrawal(fact, before)

    def is_refused_afresh(self, world):
        kb = KnowledgeBase()
        try:
            kb.update(tell=world.told | world.assumed)
            for clause in world.clauses:
                kb.constrain(*clause)
            kb.load(pack_of("all", world.rules))
        except (RuleError, Contradiction):
            return True
        return False

    def check_withdrawal(self, fact, before):
        for step in self.kb.why_withdrawn(fact).walk():
            if step.kind == "withdrawn":
                assert step.fact in before - self.model
                assert step.premises or any(w in step.reason for w in ("no longer", "is gone"))

    def some(self, random, facts, most=3):
        return random.sample(sorted(facts, key=repr), min(len(facts), random.randint(1, most)))

    @initialize(random=randoms)
    def start(self, random):
        self.load(random, "p")
        facts = [random_fact(random, rare=True) for _ in range(random.choice([2, 12, 24]))]
        self.attempt(lambda: self.kb.replace("south", facts), self.world.saying("south", facts))

    @rule(random=randoms, name=st.sampled_from("pq"))
    def load(self, random, name):
        specs = random_rules(random, name)
        world = attrs.evolve(self.world, packs={**self.world.packs, name: specs})
        self.attempt(lambda: self.kb.load(pack_of(name, specs)), world)

    @rule()
    def unload(self):
        if "q" in self.world.packs:
            packs = {name: specs for name, specs in self.world.packs.items() if name != "q"}
            self.attempt(lambda: self.kb.unload("q"), attrs.evolve(self.world, packs=packs))

    @rule(random=randoms)
    def tell(self, random):
        facts = [random_fact(random, rare=True) for _ in range(random.randint(1, 4))]
        self.attempt(lambda: self.kb.tell(*facts), self.world.telling(facts))

    @rule(random=randoms)
    def retract(self, random):
        facts = self.some(random, self.model)
        self.attempt(lambda: self.kb.retract(*facts), self.world.without(facts))

    @rule(random=randoms, source=st.sampled_from(["north", "south"]))
    def replace(self, random, source):
        kept = self.some(random, self.world.told, 8)
        facts = kept + [random_fact(random, rare=True) for _ in range(random.randrange(8))]
        self.attempt(lambda: self.kb.replace(source, facts), self.world.saying(source, facts))

    @rule(random=randoms)
    def update(self, random):
        east, told = ([random_fact(random, rare=True) for _ in range(3)] for _ in range(2))
        gone, assumed = self.some(random, self.model, 5), [random_literal(random)]
        world = self.world.saying("east", east).without(gone).telling(told).assuming(assumed)
        self.attempt(
            lambda: self.kb.update(told, gone, assume=assumed, replace={"east": east}), world
        )

    @rule(random=randoms)
    def assume(self, random):
        literal = random_literal(random)
        self.attempt(lambda: self.kb.assume(literal), self.world.assuming([literal]))

    @rule(random=randoms, exclusive=st.booleans())
    def constrain(self, random, exclusive):
        drawn = [random_literal(random) for _ in range(random.choice([1, 2, 2, 2, 3, 4]))]
        literals = list({x.fact if isinstance(x, Not) else x: x for x in drawn}.values())
        clauses = (
            list(itertools.combinations(map(opposite, literals), 2)) if exclusive else [literals]
        )
        name = next(self.names)

        def call():
            parts = [at_most_one(*literals)] if exclusive else literals
            self.handles[name] = self.kb.constrain(*parts)

        constraints = {**self.world.constraints, name: clauses}
        self.attempt(call, attrs.evolve(self.world, constraints=constraints))

    @rule(random=randoms)
    def unconstrain(self, random):
        names = self.some(random, self.world.constraints, 2)
        kept = {name: c for name, c in self.world.constraints.items() if name not in names}
        self.attempt(
            lambda: self.kb.unconstrain(*(self.handles[name] for name in names)),
            attrs.evolve(self.world, constraints=kept),
        )

    @rule(random=randoms)
    def what_if(self, random):
        literal, hidden = random_literal(random), self.some(random, self.world.told)
        outside = self.world, self.model
        with contextlib.ExitStack() as stack:
            self.attempt(
                lambda: stack.enter_context(self.kb.assuming(literal, without=hidden)),
                self.world.without(hidden).assuming([literal]),
            )
            if self.world is not outside[0]:
                self.agrees()
                random.choice([self.tell, self.unconstrain, self.update])(random)
                self.constrain(random, exclusive=False)
                self.agrees()
        self.world, self.model = outside

    @rule(random=randoms)
    def search(self, random):
        sets = [[random_literal(random) for _ in range(2)] for _ in range(3)]
        sets = [list(dict.fromkeys(choices)) for choices in sets]
        expected = [
            choices
            for choices in itertools.product(*sets)
            if reference.is_consistent(self.world.assuming(choices).beliefs())
        ]
        assert list(self.kb.search(*sets).solutions) == expected

    @rule(random=randoms)
    def resolve(self, random):
        """A handler's nogoods are sound, and beliefs follow them as they would any clause."""
        kb = copy.copy(self.kb)
        kb.on_contradiction = lambda contradiction: contradiction.assumptions[0]
        world = self.world
        for _ in range(4):
            with contextlib.suppress(Contradiction, RuleError):  # A nogood may close a bad cycle.
                if random.random() < 0.7:
                    kb.assume(random_literal(random))
                else:
                    kb.retract(*(gone := self.some(random, world.told)))
                    world = world.without(gone)
            world = attrs.evolve(world, assumed=frozenset(kb.assumptions))
            nogoods = [[opposite(each) for each in nogood] for nogood in kb.nogoods]
            assert set(kb) == world.beliefs(nogoods)

    @rule(random=randoms)
    def explain_an_absence(self, random):
        fact = random_fact(random, rare=True)
        explanation = self.kb.why_not(fact)
        assert explanation.holds == (fact in self.model)
        for step in explanation.walk():
            if step.kind == "missing":
                assert all(reference.unify(step.fact, each, {}) is None for each in self.model)

    @invariant()
    def agrees(self):
        assert set(self.kb) == self.model
        assert set(self.kb.assumptions) == self.world.assumed
        assert sum(len(self.kb.query(cls)) for cls in [*CLASSES, Not]) == len(self.model)
        world = self.world
        rules, clauses, told = world.rules, world.clauses, world.told
        for fact in self.model - told:
            reference.check_proof(
                self.kb.why(fact), rules, clauses, told, world.assumed, self.model
            )


def treat_everything_as_large(patch):
    """These programs are too small to reach the ways in which the engine handles large ones."""
    for name, value in [
        ("joins.WORTH_KEEPING", 1),
        ("compiler.WORTH_KEEPING", 1),
        ("joins._FAR_FEWER", 0.5),
        ("compiler._HUB", 1),
        ("program._LOOKUP", 0),
        ("network._FEW", 1),
        ("budget._STEP", 1),
    ]:
        patch.setattr(f"freeciv_tms.engine._runtime.{name}", value)


@pytest.mark.parametrize("as_if_large", [False, True])
def test_any_calls_agree_with_the_reference(as_if_large, monkeypatch):
    if as_if_large:
        treat_everything_as_large(monkeypatch)
    run_state_machine_as_test(Machine, settings=settings(max_examples=80, stateful_step_count=25))
