"""The same methods, written for this planner and for GTPyhop, must give the same plans.

The strategy is Gupta and Nau's: finish a block if any can be finished, else clear one away. With
little room on the table it has to backtrack.
"""

import random

import attrs
import gtpyhop
import pytest

from freeciv_tms.engine import ANY, Fact, KnowledgeBase
from freeciv_tms.planning import Domain

TABLE, HAND = "table", "hand"


@attrs.frozen
class On(Fact):
    block: str
    support: str


@attrs.frozen
class Take:
    block: str


@attrs.frozen
class Put:
    block: str
    support: str


@attrs.frozen
class Arrange:
    goal: tuple


def moves(on, goal):
    """The moves worth trying, best first."""

    def finished(block):
        return block == TABLE or (on[block] == goal[block] and finished(on[block]))

    def clear(block):
        return block == TABLE or block not in on.values()

    loose = [block for block in sorted(on) if clear(block) and not finished(block)]
    final = [(b, goal[b]) for b in loose if finished(goal[b]) and clear(goal[b])]
    return final + [(block, TABLE) for block in loose if on[block] != TABLE and not final]


ours = Domain(functional=[On])


@ours.operator(Take)
def take(state, task):
    if state.query(On(ANY, task.block)) or state.query(On(ANY, HAND)):
        return None
    return [On(task.block, HAND)]


@ours.operator(Put)
def put(state, task):
    room = state.world if task.support == TABLE else 1
    return (
        [On(task.block, task.support)] if len(state.query(On(ANY, task.support))) < room else None
    )


@ours.method(Arrange)
def arrange(state, task):
    on = {fact.block: fact.support for fact in state.query(On(ANY, ANY))}
    if on == dict(task.goal):
        yield []
    for block, support in moves(on, dict(task.goal)):
        yield [Take(block), Put(block, support), task]


def our_plan(start, goal, room):
    kb = KnowledgeBase()
    kb.tell(*(On(*pair) for pair in start.items()))
    steps = ours.plan(kb, Arrange(tuple(goal.items())), world=room)
    if steps is None:
        return None
    return [(type(s.action).__name__.lower(), *attrs.astuple(s.action)) for s in steps]


def their_plan(start, goal, room):
    def take(state, block):
        if not {block, HAND} & set(state.on.values()):
            state.on[block] = HAND
            return state
        return None

    def put(state, block, support):
        if list(state.on.values()).count(support) < (room if support == TABLE else 1):
            state.on[block] = support
            return state
        return None

    def finish(state):
        return [] if state.on == goal else None

    def nth_move(n):
        def move(state):
            for block, support in moves(state.on, goal)[n : n + 1]:
                return [("take", block), ("put", block, support), ("arrange",)]
            return None

        return move

    gtpyhop.set_verbose_level(0)
    gtpyhop.set_recursive_planning(True)
    gtpyhop.set_current_domain(gtpyhop.Domain("blocks"))
    gtpyhop.declare_actions(take, put)
    gtpyhop.declare_task_methods("arrange", finish, *map(nth_move, range(len(start))))
    plan = gtpyhop.find_plan(gtpyhop.State("start", on=dict(start)), [("arrange",)])
    return plan if isinstance(plan, list) else None


def towers(blocks, chance):
    on, tops = {}, []
    for block in chance.sample(blocks, len(blocks)):
        support = chance.choice([TABLE, *tops, *tops])
        on[block] = support
        tops = [top for top in tops if top != support] + [block]
    return on


def test_the_sussman_anomaly():
    start, goal = {"a": TABLE, "b": TABLE, "c": "a"}, {"a": "b", "b": "c", "c": TABLE}
    plan = our_plan(start, goal, room=3)
    assert plan == their_plan(start, goal, room=3)
    assert [step[1:] for step in plan[1::2]] == [("c", TABLE), ("b", "c"), ("a", "b")]


@pytest.mark.parametrize(("size", "room"), [(5, 5), (12, 12), (6, 4), (7, 5)])
def test_random_problems_get_the_plans_that_gtpyhop_finds(size, room):
    chance = random.Random(size)
    blocks = [f"b{n}" for n in range(size)]
    solved = 0
    for _ in range(25):
        problem = towers(blocks, chance), towers(blocks, chance), room
        plan = our_plan(*problem)
        assert plan == their_plan(*problem)
        solved += plan is not None
    assert solved == 25 if room == size else 0 < solved < 25
