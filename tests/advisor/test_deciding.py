"""The default decision can be carried out, and can say what it turned down and why."""

from collections import Counter

import attrs
import pytest

from freeciv_tms import Advisor, Game, load_game, rules
from freeciv_tms.advisor import AdviceError, best_together, brief
from freeciv_tms.engine import ANY, Not
from freeciv_tms.facts import (
    Arrange,
    Build,
    Buy,
    Chosen,
    Garrison,
    ImproveAndMove,
    Income,
    Knows,
    Pinned,
    Reassign,
    Research,
    Settle,
    Train,
    Vetoed,
    WorkerNeed,
    Worklist,
)
from freeciv_tms.game import Production
from tests.advisor.games import advise, knowing, sample, with_city, with_player
from tests.game.saves import BY_VERSION, CLASSIC

TEMPLE = Build("Yekaterinburg", "Temple")


def actions(proposals, kind=object):
    return [each.action for each in proposals if isinstance(each.action, kind)]


def grounds(explanation):
    return [step.fact for step in explanation.walk()]


@pytest.mark.parametrize("save", [None, CLASSIC, *BY_VERSION.values()])
def test_the_chosen_plans_go_together(save):
    advisor = advise(load_game(save))
    chosen, game = advisor.decide(), advisor.game
    for kind in (Build | Train, Arrange | Reassign, Worklist):
        assert max(Counter(each.city for each in actions(chosen, kind)).values(), default=0) <= 1
    assert len(actions(chosen, Research)) <= 1
    jobs = [need.tile for each in chosen for need in each.needs if isinstance(need, WorkerNeed)]
    kinds = game.ruleset.unit_types
    assert len(set(jobs)) == len(jobs)
    assert len(jobs) <= sum("Settlers" in kinds[unit.type].flags for unit in game.units.values())

    worked = {advisor.city(id): set(city.worked) for id, city in game.cities.items()}
    for action in actions(chosen, Arrange):
        worked[action.city] = set(action.tiles)
    for action in actions(chosen, Reassign):
        worked[action.city] ^= {p for p in (action.old, action.new) if isinstance(p, tuple)}
    for action in actions(chosen, ImproveAndMove):
        assert action.tile not in worked[action.city]
        worked[action.city] ^= {action.old, action.tile}
    assert max(Counter(tile for tiles in worked.values() for tile in tiles).values()) == 1
    assert {fact.action for fact in advisor.kb.query(Chosen)} == set(actions(chosen))


def test_every_settler_with_a_site_is_sent_to_it():
    land = [{"position": [x, y], "terrain": "Grassland"} for x in range(14) for y in range(9)]
    game = Game.from_dict(
        {
            "turn": 1,
            "grid": {"width": 20, "height": 20},
            "tiles": land,
            "player": {"number": 0, "name": "Hammurabi", "government": "Despotism"},
            "units": [{"id": x, "type": "Settlers", "position": [x, 4]} for x in (3, 9)],
        }
    )
    assert {each.unit for each in actions(Advisor(game).decide(), Settle)} == {3, 9}


def test_a_city_that_loses_by_a_new_arrangement_says_who_gains():
    plans = [each for each in advise().plans("Sankt-Peterburg") if isinstance(each.action, Arrange)]
    assert plans[0].worth < 0
    assert "leaves (6, 18) to Tver" in plans[0].reason


def test_a_city_in_disorder_comes_first_and_is_calmed():
    advisor = advise()
    first = advisor.decide()[0]
    assert (first.city, first.urgent) == ("Yekaterinburg", True)
    assert not advisor.what_if(first.action).after.disorder


def test_every_plan_turned_down_has_a_reason():
    advisor = advise()
    chosen = set(actions(advisor.decide()))
    for action in set(actions(advisor.plans())) - chosen:
        assert advisor.kb.truth(Chosen(action)) is False
        assert advisor.kb.why(Chosen(action)).reason


def test_a_displaced_plan_names_what_displaced_it():
    advisor = advise()
    assert TEMPLE in actions(advisor.decide())
    why_not = advisor.kb.why_not(Chosen(Build("Yekaterinburg", "Coinage")))
    assert Chosen(TEMPLE) in grounds(why_not)
    assert "produces one thing at a time" in str(why_not)


def test_an_empty_treasury_takes_on_no_upkeep():
    advisor = advise(with_player(sample(), gold=0))
    advisor.kb.retract(*advisor.kb.query(Income))
    advisor.kb.tell(Income(1))
    built = [each for each in advisor.decide() if isinstance(each.action, Build)]
    assert sum(max(0, p.costs.get("gold", 0) - p.benefits.get("gold", 0)) for p in built) <= 1
    refusals = [advisor.kb.why(Chosen(p.action)).reason for p in advisor.plans()]
    assert "The treasury cannot bear it." in refusals


def test_what_is_bought_is_also_produced_and_paid_for():
    begun = with_city(
        sample(), "Bryansk", production=Production("unit", "Pikemen"), shield_stock=10
    )
    advisor = advise(with_player(begun, gold=300))
    chosen = advisor.decide()
    purchases = [each for each in chosen if isinstance(each.action, Buy)]
    assert 0 < sum(each.costs["price"] for each in purchases) <= 300
    made = {attrs.astuple(each) for each in actions(chosen, Build | Train)}
    assert all(attrs.astuple(each.action) in made for each in purchases)


def test_one_need_is_not_met_twice():
    garrisons = actions(advise().decide(), Garrison)
    assert garrisons
    assert len({each.city for each in garrisons}) == len(garrisons)


def test_a_veto_holds_over_turns_and_reloads():
    advisor = advise()
    advisor.decide()
    advisor.veto(TEMPLE)
    advisor.update(knowing(sample(), "Seafaring"))
    advisor.kb.unload(rules.happiness)
    advisor.kb.load(rules.happiness)
    assert TEMPLE not in actions(advisor.decide())
    assert TEMPLE not in actions(advisor.decide(lambda proposals, kb: proposals))
    assert Vetoed(TEMPLE) in grounds(advisor.kb.why_not(Chosen(TEMPLE)))
    advisor.allow(TEMPLE)
    assert TEMPLE in actions(advisor.decide())


def test_a_pinned_city_is_left_alone_over_turns():
    advisor = advise()
    advisor.decide()
    advisor.pin("Yekaterinburg")
    advisor.update(knowing(sample(), "Seafaring"))
    assert "Yekaterinburg" not in {each.city for each in advisor.decide()}
    assert Pinned("Yekaterinburg") in grounds(advisor.kb.why_not(Chosen(TEMPLE)))
    advisor.unpin("Yekaterinburg")
    assert TEMPLE in actions(advisor.decide())


def test_a_users_clause_is_obeyed():
    advisor, defender = advise(), Train("Bryansk", "Pikemen")
    assert {TEMPLE, defender} <= set(actions(advisor.decide()))
    advisor.update(sample())
    advisor.kb.constrain(Not(Chosen(TEMPLE)), Not(Chosen(defender)))
    assert len({TEMPLE, defender} & set(actions(advisor.decide()))) == 1


def test_a_plan_whose_premise_has_gone_is_refused_as_stale():
    advisor = advise()
    old = [each for each in advisor.decide() if each.action == TEMPLE]
    advisor.kb.retract(Knows("Ceremonial Burial"))
    with pytest.raises(AdviceError, match="stale"):
        advisor.decide(lambda proposals, kb: old)
    assert advisor.kb.query(Chosen) == []


def test_a_custom_decider_is_recorded_with_its_own_reason():
    def modest(proposals, kb):
        return [attrs.evolve(best_together(proposals, kb)[1], reason="Second best will do.")]

    advisor = advise()
    [choice] = advisor.decide(modest)
    assert advisor.kb.query(Chosen(ANY)) == [Chosen(choice.action)]
    assert advisor.kb.why(Chosen(choice.action)).reason == "Second best will do."


def test_a_decider_must_return_proposals():
    with pytest.raises(AdviceError, match="must return proposals"):
        advise().decide(lambda proposals, kb: [proposals[0].action])


def test_goals_steer_the_choice():
    def libraries(**goals):
        chosen = actions(advise(goals=goals).decide(), Build)
        return sum(each.building == "Library" for each in chosen)

    assert libraries(science=10, growth=0, shield=0) > libraries(science=6) == 0


def test_brief_plans_are_numbered_and_explained():
    plans = advise().plans()
    short = brief(plans, limit=3)
    assert [each["id"] for each in short] == [0, 1, 2]
    assert (short[2]["do"], short[2]["why"]) == (str(plans[2].action), plans[2].reason)


def test_an_outcome_names_each_resource_once():
    plan = attrs.evolve(
        advise().plans()[0],
        benefits={"gold": 2, "luxury": 2, "food": 1},
        costs={"gold": 3, "food": 1},
    )
    assert plan.outcome == "+2 luxury, -1 gold"
