"""What holds of both orderings of the decider, whatever plans they are told."""

from collections import Counter
from functools import cache
from itertools import product

import attrs
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from freeciv_tms import Advisor
from freeciv_tms.advisor import AdviceWarning, best_together, by_need
from freeciv_tms.engine import Not, Pack, when
from freeciv_tms.facts import (
    Action,
    Build,
    Chosen,
    DependsOn,
    EmpireNeed,
    Income,
    MostIncome,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    Purpose,
    SetRates,
    Stage,
    Train,
    Treasury,
    Uses,
)
from tests.advisor.games import sample

both = pytest.mark.parametrize("decider", [best_together, by_need])


@attrs.frozen
class Do(Action):
    """do job {number}"""

    number: int


JOBS = [Do(number) for number in range(6)]
A, B, C = JOBS[:3]
jobs = st.sampled_from(JOBS)
pairs = st.tuples(jobs, jobs).filter(lambda pair: pair[0] != pair[1])


@cache
def empty_handed():
    return Advisor(attrs.evolve(sample(), cities={}, units={}), [], observers=(), forecasts=())


@pytest.fixture
def advisor():
    with empty_handed().kb.assuming():
        yield empty_handed()


def offer(action, joy=1, *, price=0, weight=None, uses=()):
    """A plan that brings some joy, or takes it."""
    figure = PlanBenefit(action, joy, "joy") if joy > 0 else PlanCost(action, 1 - joy, "joy")
    return [
        Plan(action),
        figure,
        *([PlanBenefit(action, 1, "trade")] if joy <= 0 else []),
        *([PlanCost(action, price, "price")] if price else []),
        *([] if weight is None else [PlanNeed(action, Purpose("peace", weight))]),
        *(Uses(action, thing) for thing in uses),
    ]


@st.composite
def situations(draw):
    told = [Treasury(draw(st.integers(0, 100)))]
    for job in JOBS:
        told += offer(
            job,
            draw(st.integers(-2, 9)) * 1000,
            price=draw(st.sampled_from([0, 0, 30, 60])),
            weight=draw(st.none() | st.integers(0, 10)),
            uses=draw(st.sets(st.sampled_from("wxyz"), max_size=2)),
        )
        told += [Stage(job, number) for number in draw(st.lists(st.integers(0, 2), max_size=1))]
    return told + [DependsOn(*pair) for pair in draw(st.lists(pairs, max_size=3))]


def decided(advisor, decider, told):
    advisor.kb.update(retract=advisor.kb.query(Treasury), tell=told)
    return {each.action for each in advisor.decide(decider)}


def of(kind, told):
    return [fact for fact in told if isinstance(fact, kind)]


def go_together(chosen, told):
    things = Counter(use.thing for use in of(Uses, told) if use.action in chosen)
    links = [link for link in of(DependsOn, told) if link.action in chosen]
    return max(things.values(), default=0) <= 1 and all(link.other in chosen for link in links)


def is_affordable(chosen, told):
    prices = [cost for cost in of(PlanCost, told) if cost.resource == "price"]
    return sum(each.amount for each in prices if each.action in chosen) <= told[0].gold


@both
@settings(max_examples=60)
@given(situations())
def test_the_choice_can_be_carried_out_and_every_refusal_has_its_reason(decider, told):
    advisor = empty_handed()
    with (kb := advisor.kb).assuming():
        chosen = decided(advisor, decider, told)
        assert go_together(chosen, told)
        assert is_affordable(chosen, told)
        assert {fact.action for fact in kb.query(Chosen)} == chosen
        for job in set(JOBS) - chosen:
            assert kb.truth(Chosen(job)) is False
            reason = kb.why(Chosen(job)).reason
            assert reason
            if reason.startswith("Only one plan"):
                named = {step.fact for step in kb.why_not(Chosen(job)).walk()}
                winners = {each for each in chosen if Chosen(each) in named}
                assert not go_together({job, *winners}, of(Uses, told))


@both
@settings(max_examples=40)
@given(situations())
def test_no_plan_that_pays_is_left_out_for_nothing(decider, told):
    told = [fact for fact in told if not isinstance(fact, DependsOn)]
    advisor = empty_handed()
    with advisor.kb.assuming():
        chosen = decided(advisor, decider, told)
        for plan in advisor.plans():
            if plan.worth > 0 and plan.action not in chosen:
                more = {*chosen, plan.action}
                assert not (go_together(more, told) and is_affordable(more, told))


@both
@settings(max_examples=60)
@given(situations(), st.lists(st.tuples(pairs, st.booleans(), st.booleans()), max_size=4))
def test_a_users_clauses_are_obeyed(decider, told, clauses):
    def obeys(chosen):
        return all((a in chosen) == x or (b in chosen) == y for (a, b), x, y in clauses)

    subsets = ({j for j, on in zip(JOBS, row, strict=True) if on} for row in product(*[(0, 1)] * 6))
    assume(any(obeys(each) and go_together(each, told) for each in subsets))
    advisor = empty_handed()
    with advisor.kb.assuming():
        for pair, *signs in clauses:
            literals = zip(map(Chosen, pair), signs, strict=True)
            advisor.kb.constrain(*(fact if sign else Not(fact) for fact, sign in literals))
        chosen = decided(advisor, decider, told)
    assert obeys(chosen)
    assert go_together(chosen, told)
    if not any(x and y for _, x, y in clauses):  # Only such a clause can force a plan on us.
        assert is_affordable(chosen, told)


@both
def test_a_users_rules_over_choices_are_obeyed(advisor, decider):
    pack = Pack("habits")

    @pack.rule
    def habit():
        """One thing leads to another, and leaves no time for a third."""
        return when(Chosen(A)).then(Chosen(B), Not(Chosen(C)))

    advisor.kb.load(pack)
    told = [*offer(A, 9000), *offer(B, -1, price=30), *offer(C, 5)]
    assert decided(advisor, decider, [Treasury(30), *told]) == {A, B}
    assert "no time for a third" in str(advisor.kb.why_not(Chosen(C)))
    assert decided(advisor, decider, [Treasury(29)]) == {C}
    assert advisor.kb.why(Chosen(A)).reason == "The treasury cannot bear it."


@both
def test_a_purchase_leaves_enough_for_the_deficit_of_this_turn(advisor, decider):
    told = [Income(-20), MostIncome(50), *offer(A, 9000, price=30)]
    assert decided(advisor, decider, [Treasury(50), *told]) == {A}
    assert decided(advisor, decider, [Treasury(49)]) == set()
    rates = SetRates(0, 0, 100)
    lower_tax = [*offer(rates, 9000), PlanCost(rates, 15, "gold"), Stage(rates, 0)]
    assert decided(advisor, decider, [Treasury(65), *lower_tax]) == {rates, A}
    assert decided(advisor, decider, [Treasury(64)]) == {rates}


@both
def test_a_plan_that_brings_nothing_is_taken_for_one_that_depends_on_it(advisor, decider):
    told = [*offer(A, 9, weight=3), *offer(B, -1), Stage(B, 0), *offer(C, -1), DependsOn(A, B)]
    assert decided(advisor, decider, told) == {A, B}


@both
def test_a_plan_that_depends_on_what_is_not_offered_says_so(advisor, decider):
    assert decided(advisor, decider, [*offer(A), DependsOn(A, B)]) == set()
    assert "not on offer" in advisor.kb.why(Chosen(A)).reason


@both
def test_an_earlier_stage_and_then_an_emergency_go_first(advisor, decider):
    told = [*offer(A, 9000, uses="x"), *offer(B, 1, weight=10, uses="x")]
    assert decided(advisor, decider, told) == {B}
    assert decided(advisor, decider, [*offer(C, 1, weight=1, uses="x"), Stage(C, 0)]) == {C}


@both
def test_no_more_plans_answer_a_need_than_it_asks_for(advisor, decider):
    told = [fact for job in JOBS for fact in (*offer(job), PlanNeed(job, EmpireNeed("joy", 2, 4)))]
    assert len(decided(advisor, decider, told)) == 2


def test_one_ordering_goes_by_worth_and_the_other_by_need(advisor):
    told = [*offer(A, 9000, weight=3, uses="x"), *offer(B, 1, weight=7, uses="x")]
    assert decided(advisor, best_together, told) == {A}
    assert decided(advisor, by_need, []) == {B}
    assert decided(advisor, by_need, [Plan(C), Uses(C, "x")]) == {C}  # No need is before routine.


def test_a_decider_that_returns_clashing_plans_is_warned_of(advisor):
    told = [Plan(Build("Ur", "Temple")), Plan(Train("Ur", "Phalanx"))]
    with pytest.warns(AdviceWarning, match="Ur produces one thing at a time"):
        assert len(decided(advisor, lambda proposals, kb: proposals, told)) == 2
