"""What rules can say, and the mistakes that are refused when a rule is defined."""

import contextlib
import enum
import functools
import itertools
import operator
from typing import NewType

import attrs
import pytest

from freeciv_tms.engine import (
    ANY,
    Fact,
    FactError,
    KnowledgeBase,
    Not,
    Pack,
    RuleError,
    UsageError,
    absent,
    any_of,
    computed,
    count,
    greatest,
    least,
    one_of,
    sentence,
    total,
    when,
)
from tests.engine.town import Build, Flag, Has, Linked, Plan, Road, Size, Unit, a, b, c, pack_of

City, Building = NewType("City", str), NewType("Building", str)


@attrs.frozen
class Owns(Fact):
    city: City
    building: Building


@attrs.frozen(slots=False, cache_hash=True)
class Crate:
    content: object


class Season(enum.Enum):
    SPRING = 1


def concluded(rule, *facts):
    kb = KnowledgeBase(pack_of(rule))
    kb.tell(*facts)
    return [flag.name for flag in kb.query(Flag)]


VALUES = [None, True, 2.5, -3, float("inf"), "it's", (), (1, (2, "x")), Season.SPRING]
VALUES += [Crate(Crate((Build("Ur", "Mint"), False))), Size("Ur", 2), Not(a)]


def test_every_kind_of_value_is_read_back_as_it_was_told():
    kb = KnowledgeBase(pack_of(lambda value: when(Plan(value)).then(Flag(value))))
    kb.tell(*map(Plan, VALUES))
    assert sorted(map(repr, kb.query(Flag))) == sorted(repr(Flag(value)) for value in VALUES)
    assert set(kb.query(Flag)) == set(map(Flag, VALUES))
    for value in VALUES:
        assert kb.query(Flag(value)) == [Flag(value)]


def test_facts_print_as_python_and_read_as_sentences():
    assert repr(Plan((Crate(1),))) == "Plan((Crate(1),))"
    assert sentence(Plan(Build("Ur", "Mint"))) == "We could build a Mint in Ur."
    assert sentence(Flag(Size("Ur", 2))) == "Ur has size 2 holds."
    assert sentence(Not(Size("Ur", ANY))) == "Ruled out: Ur has size any size."
    assert sentence(Owns("Ur", "Mint")) == "Owns('Ur', 'Mint')"


def test_a_term_bound_whole_in_one_rule_is_taken_apart_in_another():
    kb = KnowledgeBase(
        pack_of(
            lambda action: when(Linked(action)).then(Plan(action)),
            lambda city: when(Plan(Build(city, ANY))).then(Flag(city)),
            lambda x, y: when(Plan((x, y))).then(Flag(x * y)),
            lambda act, what: when(Plan(act), act == Build(ANY, what)).then(Flag(what)),
        )
    )
    kb.tell(Linked(Build("Ur", "Mint")), Linked((2, 3)), Linked((1, 2, 3)), Linked(Crate(1)))
    assert kb.query(Flag) == [Flag(6), Flag("Mint"), Flag("Ur")]


def test_python_works_on_variables():
    halve = computed(lambda number, *, by: number / by)

    def rule(action, size):
        return when(
            Plan(action),
            Size(action.city, size),
            action.building.startswith("M") & ~(size > 9),
            size == one_of([3, 5]),
        ).then(Flag((action.city[0], 1 - size, abs(-size), round(halve(size, by=4), 1))))

    facts = [Plan(Build("Ur", "Mint")), Plan(Build("Kish", "Bank")), Size("Ur", 5), Size("Kish", 3)]
    assert concluded(rule, *facts) == [("U", -4, 5, 1.2)]
    assert halve(6, by=2) == 3


def test_a_guard_protects_what_follows_whichever_fact_comes_last():
    def rule(size, upkeep):
        return when(
            size != upkeep,
            Size(ANY, size),
            absent(Linked(size)),
            12 // size > 0,
            Unit(ANY, ANY, upkeep),
        ).then(Flag(12 // (size - upkeep)))

    facts = [Size("Ur", 2), Unit("Ur", 1, 2), Unit("Ur", 2, 1)]
    for order in itertools.permutations(facts):
        kb = KnowledgeBase(pack_of(rule))
        kb.tell(Size("Kish", 0), Linked(0))
        for fact in order:
            kb.tell(fact)
        assert kb.query(Flag) == [Flag(12)]


def test_a_match_that_exists_only_half_way_through_an_update_raises_nothing():
    kb = KnowledgeBase(pack_of(lambda x, y: when(Plan(x), Linked(y)).then(Flag(6 // (x - y)))))
    kb.replace("turn", [Plan(1), Linked(2)])
    kb.replace("turn", [Plan(2), Linked(4)])
    assert kb.query(Flag) == [Flag(-3)]


def test_aggregates_group_by_what_is_bound_outside():
    def rule(city, n):
        paid = Unit(city, ANY, n)
        return when(Size(city, ANY)).then(Flag((city, least(n, paid), greatest(-n, paid))))

    facts = [Size("Ur", 1), Size("Kish", 1), Unit("Ur", 1, 2), Unit("Ur", 2, 5)]
    assert concluded(rule, *facts) == [("Ur", 2, -2)]


def test_a_total_of_floats_does_not_depend_on_their_order():
    units = [Unit("Ur", number, upkeep) for number, upkeep in enumerate([0.1, 0.2, 0.3])]
    for order in itertools.permutations(units):
        assert concluded(lambda n: when().then(Flag(total(n, Unit(ANY, ANY, n)))), *order) == [0.6]


def test_an_absence_may_compare_with_variables_outside():
    def biggest(city, size, other):
        return when(Size(city, size), absent(Size(ANY, other), other > size)).then(Flag(city))

    kb = KnowledgeBase(pack_of(biggest))
    kb.tell(Size("Ur", 3), Size("Kish", 5))
    assert kb.retract(Size("Kish", 5)).added == (Flag("Ur"),)


def test_a_rule_may_join_more_facts_than_python_nests_loops():
    names = [f"x{number}" for number in range(41)]

    def far(**x):
        roads = (Road(x[start], x[end]) for start, end in itertools.pairwise(names))
        return when(*roads).then(Flag((x["x0"], x["x40"])))

    pack = Pack("long")
    pack.rule(far, variables=names)
    kb = KnowledgeBase(pack)
    kb.tell(*(Road(n, n + 1) for n in range(41)))
    assert kb.query(Flag) == [Flag((0, 40)), Flag((1, 41))]


def test_strata_go_by_patterns_not_by_classes():
    def coinage(city):
        return when(Size(city, ANY), absent(Plan(Build(city, "Temple")))).then(
            Plan(Build(city, "Mint"))
        )

    kb = KnowledgeBase(pack_of(coinage))
    assert Plan(Build("Ur", "Mint")) in kb.tell(Size("Ur", 1)).added


def swapped(city: City, building: Building):
    return when(Owns(building, city)).then(Has(city, building))


def misspelt(city):
    """{town} is big."""
    return when(Size(city, 9)).then(Flag(city))


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (lambda x: when(Flag(x) and Plan(x)).then(a), "separate conditions with commas"),
        (lambda x: when(Flag(x), 1 < x < 5).then(a), "chained comparison"),
        (lambda x: when(Flag(x), x in (1, 2)).then(a), "one_of"),
        (lambda x: when(Flag(x)).then(Plan({1: 2}[x])), "dict or set"),
        (lambda x: when(Flag(x)).then(Plan(f"{x}!")), "made into text"),
        (lambda x: when(Flag(x)).then(Plan(str(x))), "@computed"),
        (lambda x: when(Flag(x)).then(Road(*x)), "unpacked"),
        (lambda x: when(Flag(x), len(x) > 1).then(a), "measured by len"),
        (lambda x: when(Flag(x), x is None).then(Plan(x)), "rather than `is`"),
        (lambda x: when(absent(Flag(x))).then(Plan(x)), "nothing gives x a value"),
        (lambda x: when(count(Flag(x)) > 1).then(Plan(x)), "nothing gives x a value"),
        (lambda x, y: when(Flag(x), x < y).then(Plan(y)), "nothing gives y a value"),
        (lambda: when(a).then(Plan(ANY)), "ANY has no value"),
        (lambda x, y: when(Road(x, y)).then(Flag(x)), "y is used only once"),
        (lambda: when(any_of(a, b)).then(a), "one rule for each"),
        (lambda: when(Flag).then(a), "Flag is a class"),
        (lambda: when(a), r"must return when\(...\).then"),
        (lambda: when(a).then(), "at least one conclusion"),
        (lambda x: when(Plan(x)).then(x), "cannot be concluded"),
        (lambda: when(absent()).then(a), "at least one condition"),
        (lambda: when(Flag([1])).then(a), "a list cannot"),
        (lambda x: when(Size(x)).then(a), "TypeError.*size"),
        (lambda *x: when(a).then(b), "a name of its own"),
        (swapped, "check the argument order"),
        (misspelt, "mentions {town}, but may only mention: city"),
    ],
)
def test_a_mistake_is_refused_with_its_place_and_remedy(rule, message):
    with pytest.raises(
        RuleError, match=rf"^rule town\.\S+ \(.*test_language.py:\d+\): .*{message}"
    ):
        pack_of(rule)
    assert a  # Tracing has ended, so facts have a truth value again.


def test_classes_unfit_for_facts_are_refused():
    class Undecorated(Fact):
        size: int

    @attrs.define
    class Mutable(Fact):
        size: int

    @attrs.frozen
    class Garbled(Fact):
        """{sise} is wrong."""

        size: int

    for fact, message in [
        (Undecorated(), "needs the decorator"),
        (Mutable(1), "is mutable"),
        (Garbled(1), "mentions {sise}"),
        (Build("Ur", "Mint"), "is not a fact"),
        ([a], "one by one"),
    ]:
        with pytest.raises(FactError, match=message):
            KnowledgeBase().tell(fact)


def test_a_rule_describes_itself():
    def temple(city, size):
        """{city} is restless."""
        return when(Size(city, size), absent(Has(city, "Temple"))).then(Size(city, size * 0))

    (rule,) = pack_of(temple).rules
    assert (rule.pack, rule.name, rule.file) == ("town", "temple", __file__)
    assert (rule.line, rule.sentence) == (temple.__code__.co_firstlineno, "{city} is restless.")
    assert rule.reads == (Size(ANY, ANY), Has(ANY, "Temple"))
    assert rule.concludes == (Size(ANY, ANY),)


def test_rules_made_in_a_loop_are_all_kept():
    pack = Pack("loop")
    for flag in (b, c):

        @pack.rule
        def follow(flag=flag):
            return when(a).then(flag)

    assert set(KnowledgeBase(pack).tell(a).added) == {a, b, c}


def test_queries_give_sorted_distinct_bindings():
    kb = KnowledgeBase()
    kb.tell(Unit("Ur", 1, 2), Unit("Ur", 2, 2), Unit("Kish", 3, 0), Road(1, 1), Road(1, 2))
    assert kb.query(lambda city: when(Unit(city, ANY, ANY))) == [{"city": "Kish"}, {"city": "Ur"}]
    assert kb.query(lambda x: Road(x, x)) == [{"x": 1}]
    typed = "Unit(c, ANY, n), n > 1"
    asked = kb.query(lambda **names: eval(typed, globals(), names), variables=["c", "n"])
    assert asked == [{"c": "Ur", "n": 2}]
    with pytest.raises(RuleError, match=r"the query raised ZeroDivisionError.*n=0"):
        kb.query(lambda n: when(Unit(ANY, ANY, n), 1 / n > 0))


def test_a_rule_cannot_reach_into_the_knowledge_base_that_runs_it():
    kb = KnowledgeBase()
    for meddle in (computed(lambda x: kb.tell(a)), computed(lambda x: kb.query(Flag))):
        kb.load(pack_of(lambda x, meddle=meddle: when(Plan(x), meddle(x)).then(b)))
        with pytest.raises(RuleError, match=UsageError.__name__):
            kb.tell(Plan(1))
        assert not len(kb)


def test_and_and_or_stop_early_and_still_work_on_bits():
    facts = [Size("a", None), Size("b", 0), Size("c", 6), Size("d", 100)]

    def named(test):
        return concluded(lambda c, n: when(Size(c, n), test(n)).then(Flag(c)), *facts)

    assert named(lambda n: (n == None) | (n < 5)) == ["a", "b"]  # noqa: E711
    assert named(lambda n: (n != None) & (n != 0) & (60 / n > 1)) == ["c"]  # noqa: E711
    assert named(lambda n: (n != None) & (n & 3 | 8 == 10)) == ["c"]  # noqa: E711


@pytest.mark.parametrize("join", [operator.or_, operator.add, lambda left, right: right | left])
def test_a_chain_may_be_of_any_length(join):
    def rule(n):
        return when(Plan(n), functools.reduce(join, [n == x for x in range(1500)])).then(Flag(n))

    assert concluded(rule, Plan(1499), Plan(1500)) == [1499]


def test_an_expression_too_deep_for_python_is_refused():
    def rule(n):
        return when(Plan(n)).then(Flag(functools.reduce(lambda x, _: 1 - x, range(220), n)))

    with pytest.raises(RuleError, match="nested too deeply"):
        concluded(rule, Plan(1))


def test_dividing_by_an_empty_count_names_the_remedy_and_the_place():
    def average(n):
        return when().then(Flag(total(n, Size(ANY, n)) / count(Size(ANY, ANY))))

    with pytest.raises(RuleError, match=r"use mean\(") as fault:
        concluded(average)
    assert (fault.value.file, fault.value.line) == (__file__, average.__code__.co_firstlineno)


@pytest.mark.parametrize("last", [Linked(1), Linked(0)])
def test_the_order_of_facts_does_not_decide_whether_a_rule_raises(last):
    def rule(n):
        return when(Plan(n), 6 / n > 1, Linked(n)).then(Flag(n))

    for order in itertools.permutations([Plan(0), Plan(1), last]):
        kb = KnowledgeBase(pack_of(rule))
        with pytest.raises(RuleError) if last == Linked(0) else contextlib.nullcontext():
            for fact in order:
                kb.tell(fact)
