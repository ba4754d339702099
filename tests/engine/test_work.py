"""A change costs work in proportion to its job. Work is counted here, and timed in benchmarks/."""

import gc
from fractions import Fraction

import pytest

from freeciv_tms.engine import (
    ANY,
    BudgetError,
    KnowledgeBase,
    Pack,
    absent,
    best,
    computed,
    count,
    for_all,
    greatest,
    least,
    mean,
    total,
    when,
)
from tests.engine.town import Flag, Has, Linked, Plan, Road, Size, a, pack_of, spread


@pytest.fixture
def seen():
    """A function for rules that returns its argument, and counts its `calls`."""

    @computed
    def seen(value):
        seen.calls += 1
        return value

    seen.calls = 0
    return seen


@pytest.mark.parametrize(
    "value",
    [
        lambda n, seen: total(seen(n), Size(ANY, n)),
        lambda n, seen: mean(seen(n), Size(ANY, n)),
        lambda n, seen: least(seen(n), Size(ANY, n)),
        lambda n, seen: best(n, seen(n), Size(ANY, n)),
        lambda n, seen: count(Size(ANY, n), seen(n) < 2),
        lambda n, seen: greatest(total(seen(n), Size(ANY, n)), Linked(ANY)),
    ],
)
def test_one_change_to_a_large_group_looks_at_that_change_alone(value, seen):
    kb = KnowledgeBase(pack_of(lambda n: when(Size(ANY, ANY)).then(Flag(value(n, seen)))))
    kb.tell(Linked(1), *(Size(n, n) for n in range(500)))
    seen.calls = 0
    assert kb.update([Size(-1, -1), Size(-2, 600), Size(-3, -1)], [Size(0, 0)]).only(Flag)
    assert seen.calls == 4


def test_for_all_does_not_go_through_its_cases_again(seen):
    kb = KnowledgeBase(pack_of(lambda n: when(for_all(Plan(n), Linked(n), seen(n) >= 0)).then(a)))
    kb.tell(*map(Plan, range(300)))
    for n in range(300):
        assert a not in kb
        kb.tell(Linked(n))
    assert a in kb
    assert seen.calls < 5 * 300


def test_the_holder_of_an_extreme_is_looked_up_by_pythons_equality(seen):
    def rule(city, n, other):
        top = greatest(other, Size(ANY, other))
        return when(Size(city, n), seen(n) > 0, n == top).then(Flag(city))

    kb = KnowledgeBase(pack_of(rule))
    kb.tell(*(Size(n, -n) for n in range(300)), Size("one", 1), Size("true", True), Size("two", 2))
    seen.calls = 0
    assert set(kb.retract(Size("two", 2)).added) == {Flag("one"), Flag("true")}
    assert seen.calls < 10


def test_groups_that_nothing_asks_for_any_more_are_let_go():
    def rule(limit, n):
        return when(Plan(limit)).then(Flag(count(Size(ANY, n), n > limit)))

    kb = KnowledgeBase(pack_of(rule))
    kb.tell(*(Size(n, n) for n in range(50)))
    objects = []
    for limit in range(2001):
        kb.replace("limit", [Plan(-limit)])
        if limit in (1000, 2000):
            gc.collect()
            objects.append(len(gc.get_objects()))
    assert objects[1] < objects[0] + 300
    assert kb.tell(Size(50, 50)).only(Flag).added == (Flag(51),)


def test_mere_existence_is_one_match_with_one_witness():
    kb = KnowledgeBase(pack_of(lambda: when(Plan(ANY), Linked(ANY), Size(ANY, ANY)).then(a)))
    kb.tell(*(f for n in range(200, 0, -1) for f in (Plan(n), Linked(n), Size(n, n))))
    assert kb.profile()[0].matches == 1
    assert [step.fact for step in kb.why(a).premises] == [Plan(1), Linked(1), Size(1, 1)]
    assert not kb.retract(*map(Plan, range(1, 200))).only(Flag)
    assert kb.retract(Plan(200)).only(Flag).removed == (a,)


def test_a_join_does_not_go_through_a_hub(seen):
    def triangle(x, y, z):
        return when(Road(x, y), Has(y, z), seen(z) > 0, Size(z, x)).then(Flag(x))

    kb = KnowledgeBase(pack_of(triangle))
    kb.tell(Road(0, 0), *(fact for n in range(1, 300) for fact in (Has(0, n), Size(n, n))))
    seen.calls = 0
    assert len(kb.tell(*(Road(n, 0) for n in range(1, 300))).only(Flag).added) == 299
    assert seen.calls < 2 * 300


def test_loading_and_unloading_leave_other_rules_alone(seen):
    kb = KnowledgeBase(pack_of(spread, lambda n: when(Linked(n)).then(Plan(seen(n)))), budget=20)
    kb.tell(Linked(0))
    for n in range(50):
        kb.tell(Road(n, n + 1))
    seen.calls = 0
    kb.load(Pack("empty"), pack_of(lambda n: when(Plan(n)).then(Flag(n)), name="after"))
    assert len(kb.query(Flag)) == 51
    assert (
        len(kb.load(pack_of(lambda: when(absent(Size(ANY, ANY))).then(Linked(-1)), name="x")).added)
        == 3
    )
    kb.unload("empty", "after", "x")
    assert (seen.calls, kb.query(Flag)) == (2, [])


def test_a_pack_may_close_a_cycle_and_open_it_again():
    kb = KnowledgeBase(pack_of(lambda n: when(Plan(n)).then(Linked(n))))
    kb.tell(Plan(1), Linked(2))
    back = pack_of(lambda n: when(Linked(n)).then(Plan(n)), name="back")
    assert kb.load(back).added == (Plan(2),)
    assert set(kb.retract(Plan(1)).removed) == {Plan(1), Linked(1)}
    assert kb.unload(back).removed == (Plan(2),)


def test_the_budget_bounds_a_second_rule_that_joins_a_runaway_rules_facts(seen):
    def climb(n):
        return when(a, Linked(n)).then(Linked(n + 1))

    def pair(x, y):
        return when(Linked(x), Linked(y), seen(x) < y).then(Road(x, y))

    kb = KnowledgeBase(pack_of(climb, pair), budget=2000)
    kb.tell(Linked(0))
    with pytest.raises(BudgetError, match=r"town\.climb"):
        kb.tell(a)
    assert seen.calls < 20_000
    assert list(kb) == [Linked(0)]


def test_a_rule_that_waited_for_a_long_recursion_catches_up():
    kb = KnowledgeBase(
        pack_of(spread, lambda n: when(Linked(n), absent(Linked(n + 1))).then(Flag(n)))
    )
    kb.tell(Linked(0))
    changes = kb.tell(*(Road(n, n + 1) for n in range(200))).only(Flag)
    assert (changes.removed, changes.added) == ((Flag(0),), (Flag(200),))


@pytest.mark.parametrize(
    "rule",
    [
        lambda x, y: when(Linked(x), Linked(y)).then(Linked(x + y)),
        lambda x, y: when(Linked(x), Linked(y), x + y < 0).then(Linked(0)),
    ],
)
def test_the_budget_bounds_a_recursion_with_far_more_work_than_facts(rule):
    kb = KnowledgeBase(pack_of(rule, lambda n: when(Linked(n)).then(Linked(n + 1))), budget=20_000)
    with pytest.raises(BudgetError, match="budget of work"):
        kb.tell(Linked(1))


def test_a_fraction_that_grows_without_end_is_stopped():
    kb = KnowledgeBase(pack_of(lambda n: when(Linked(n)).then(Linked(n * n))))
    with pytest.raises(BudgetError, match="ever larger"):
        kb.tell(Linked(Fraction(2, 3)))
