"""Contexts, deferred steps and replanning, with a settler on a row of numbered tiles."""

import attrs
import pytest

from freeciv_tms.engine import ANY, Fact, KnowledgeBase, Not
from freeciv_tms.planning import (
    DoCallback,
    Domain,
    DoPlan,
    Executor,
    PlanningError,
    Provided,
    Watch,
)


@attrs.frozen
class At(Fact):
    unit: str
    tile: int


@attrs.frozen
class Site(Fact):
    tile: int


@attrs.frozen
class Danger(Fact):
    tile: int


@attrs.frozen
class Settle:
    unit: str


@attrs.frozen
class Go:
    unit: str
    tile: int


@attrs.frozen
class Found:
    tile: int


@attrs.frozen
class Do:
    """A task that spells out its own subtasks."""

    subtasks: tuple


@attrs.frozen
class Suppose:
    effects: tuple


def do(*subtasks):
    return Do(subtasks)


@pytest.fixture
def domain():
    domain = Domain(functional=[At], limit=5000)
    domain.primitive(Found)
    domain.method(Do)(lambda state, task: [task.subtasks])
    domain.operator(Suppose)(lambda state, task: task.effects)

    @domain.operator(Go)
    def go(state, task):
        return None if state.holds(Danger(task.tile)) else [At(task.unit, task.tile)]

    @domain.method(Settle)
    def settle(state, task):
        for site in sorted(fact.tile for fact in state.query(Site(ANY))):
            arrival = DoCallback(At(task.unit, site))
            yield [Provided(Site(site)), Go(task.unit, site), arrival, Found(site)]

    return domain


@pytest.fixture
def kb():
    kb = KnowledgeBase()
    kb.tell(At("ann", 0), Site(3), Site(5))
    return kb


@pytest.fixture
def executor(domain, kb):
    return Executor(domain, kb)


def due(executor):
    return [step.action for _, step in executor.advance()]


def state_after(domain, kb, *effects):
    states = []
    domain.operator(str)(lambda state, task: states.append(state) or [])
    domain.plan(kb, *(Suppose((effect,)) for effect in effects), "look")
    return states[0]


def test_the_planner_backtracks_and_its_steps_give_their_reasons(domain, kb):
    kb.tell(Danger(3))
    go, _, found = domain.plan(kb, Settle("ann"))
    assert (go.action, found.action) == (Go("ann", 5), Found(5))
    assert (found.serves, found.premises) == ((Settle("ann"),), (Site(5),))
    assert kb.query(At(ANY, ANY)) == [At("ann", 0)]


def test_no_plan_is_none_and_nothing_to_do_is_an_empty_plan(domain, kb):
    assert domain.plan(kb, do(Provided(Not(Site(ANY))))) is None
    assert domain.plan(kb, do()) == []


@pytest.mark.parametrize(
    ("effects", "pattern", "expected"),
    [
        ([At("ann", 1)], At("ann", ANY), [At("ann", 1)]),
        ([At("ann", 1)], At(ANY, 0), []),
        ([At("bob", 1)], At(ANY, ANY), [At("bob", 1), At("ann", 0)]),
        ([At("ann", 1), Not(At("ann", 1))], At(ANY, ANY), []),
        ([Not(Site(3))], Site(ANY), [Site(5)]),
        ([Not(Site(ANY)), Site(3)], Site(ANY), [Site(3)]),
        ([Site(3)], Site(3), [Site(3)]),
    ],
)
def test_the_game_shows_through_only_where_the_plan_agrees(domain, kb, effects, pattern, expected):
    assert state_after(domain, kb, *effects).query(pattern) == expected


def test_facts_are_fetched_only_when_asked_for_and_only_once(domain, kb):
    asked = []

    @domain.on_demand(Danger)
    def danger(world, pattern):
        asked.append(pattern.tile)
        return map(Danger, world)

    steps = domain.plan(kb, Settle("ann"), Settle("bob"), world=[3, 99])
    assert steps[0].action == Go("ann", 5)
    assert asked == [3, 5]


def test_plans_may_be_longer_than_pythons_stack(domain, kb):
    domain.method(int)(lambda state, n: [[Found(n), n - 1] if n else []])
    assert len(domain.plan(kb, 2000)) == 2000


def test_a_plan_waits_at_a_callback_and_then_finishes(executor, kb):
    intention = executor.start("ann", Settle("ann"))
    assert due(executor) == [Go("ann", 3)]
    assert executor.start("ann", Settle("ann")) is intention
    assert due(executor) == []
    kb.update(tell=[At("ann", 3)], retract=[At("ann", 0)])
    assert due(executor) == [Found(3)]
    assert due(executor) == []
    assert (intention.status, dict(executor.intentions)) == ("done", {})


def test_a_callback_resumes_with_its_bindings(executor, kb):
    executor.start("ann", DoCallback(Danger(ANY), lambda seen: [Go("ann", seen.tile - 1)]))
    assert due(executor) == []
    kb.tell(Danger(8))
    assert due(executor) == [Go("ann", 7)]


def test_a_deferred_task_is_planned_from_what_the_earlier_steps_found(executor, kb):
    executor.start("ann", do(Go("ann", 1), DoPlan(Settle("ann"))))
    assert due(executor) == [Go("ann", 1)]
    kb.tell(Site(2))
    assert due(executor) == [Go("ann", 2)]


def test_a_withdrawn_premise_brings_another_plan_until_none_is_left(executor, kb):
    intention = executor.start("ann", Settle("ann"))
    due(executor)
    kb.retract(Site(3))
    assert due(executor) == [Go("ann", 5)]
    kb.retract(Site(5))
    assert due(executor) == []
    assert (intention.status, intention.setback) == ("dropped", "Site(5) no longer holds")


def test_an_intention_ends_with_the_premise_that_it_was_given(executor, kb):
    intention = executor.start("ann", Settle("ann"), provided=[Not(Danger(ANY))])
    due(executor)
    kb.tell(Danger(9))
    assert (due(executor), intention.status) == ([], "dropped")


def test_a_plan_may_undo_its_own_premise(executor, kb):
    executor.start("ann", do(Provided(At("ann", 0)), Go("ann", 1), DoPlan(Found(1))))
    due(executor)
    kb.update(tell=[At("ann", 1)], retract=[At("ann", 0)])
    assert due(executor) == [Found(1)]


def test_a_refused_step_is_not_tried_again(executor):
    executor.start("ann", Settle("ann"))
    executor.refused(*executor.advance()[0])
    assert due(executor) == [Go("ann", 5)]


def test_a_change_in_what_is_watched_brings_another_plan(executor, kb):
    executor.start("ann", do(Watch(Site(ANY)), Settle("ann")))
    due(executor)
    assert due(executor) == []
    kb.tell(Site(1))
    assert due(executor) == [Go("ann", 1)]


def test_an_event_starts_its_task_once_and_the_next_replans_it(domain, executor, kb):
    domain.on_event(Danger(ANY))(lambda danger: Settle("ann"))
    assert due(executor) == []
    kb.tell(Danger(9))
    assert (due(executor), due(executor)) == ([Go("ann", 3)], [])
    kb.tell(Danger(3))
    assert due(executor) == [Go("ann", 5)]


def test_a_new_task_replaces_the_old(executor):
    old = executor.start("ann", Settle("ann"))
    executor.start("ann", Found(0))
    assert (old.status, due(executor)) == ("dropped", [Found(0)])


@pytest.mark.parametrize(
    ("method", "message"),
    [
        (lambda state, task: [[task]], "within 5000 expansions"),
        (lambda state, task: [[DoPlan(task)]], "defers itself without end"),
        (lambda state, task: [Found(1)], "must yield lists"),
        (lambda state, task: [[1.5]], "neither a method nor an operator"),
        (lambda state, task: [[Suppose(At("ann", 1))]], "must return a list of facts"),
    ],
)
def test_faults_in_a_domain_are_named(domain, executor, method, message):
    domain.method(str)(method)
    executor.start("ann", "task")
    with pytest.raises(PlanningError, match=message):
        executor.advance()


def test_one_owners_faulty_task_loses_no_step_of_anothers(executor):
    executor.start("ann", Settle("ann"))
    executor.start("bob", 1.5)
    with pytest.raises(PlanningError):
        executor.advance()
    executor.cancel("bob")
    assert due(executor) == [Go("ann", 3)]


def test_a_task_is_primitive_or_not(domain):
    with pytest.raises(PlanningError, match="defined already"):
        domain.method(Go)
    with pytest.raises(PlanningError, match="name the task's class"):
        domain.method(lambda state, task: [])
