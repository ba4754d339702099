"""The default decision can be carried out, and can say what it turned down and why."""

from collections import Counter

import attrs
import pytest

from freeciv_tms import Advisor, Game, load_game, rules
from freeciv_tms.advisor import AdviceError, best_together, brief
from freeciv_tms.engine import ANY, Not
from freeciv_tms.facts import (
    Arrange,
    BetterArrangement,
    Build,
    Buy,
    Chosen,
    DependsOn,
    ImproveAndMove,
    Income,
    Knows,
    MostIncome,
    Pinned,
    Plan,
    Reassign,
    Research,
    Settle,
    Train,
    Vetoed,
    WorkerNeed,
    Worklist,
)
from freeciv_tms.game import Production
from tests.advisor.games import advise, sample, with_city, with_player
from tests.game.saves import BY_VERSION, CLASSIC

RIOT = "Yekaterinburg"


def actions(proposals, kind=object):
    return [each.action for each in proposals if isinstance(each.action, kind)]


def production(advisor, city=RIOT):
    """What the advisor decides that a city should produce."""
    [action] = [each for each in actions(advisor.decide(), Build | Train) if each.city == city]
    return action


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
        worked[action.city] = worked[action.city] - {action.old} | {action.tile}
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


def test_a_city_that_gives_up_a_tile_says_who_gains():
    game, tile = sample(), (6, 18)
    advisor = advise(game, forecasts=())
    giving, taking = Arrange("Sankt-Peterburg", ((2, 19),), ()), Arrange("Tver", (tile,), ())
    advisor.kb.tell(BetterArrangement(giving), BetterArrangement(taking))
    assert tile in game.city("Sankt-Peterburg").worked
    assert DependsOn(taking, giving) in advisor.kb
    assert "leaves (6, 18) to Tver" in advisor.kb.why(Plan(giving)).reason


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
    winner = production(advisor)
    why_not = advisor.kb.why_not(Chosen(Train(RIOT, "Pikemen")))
    assert Chosen(winner) in grounds(why_not)
    assert "produces one thing at a time" in str(why_not)


def test_an_empty_treasury_takes_on_no_upkeep_that_no_tax_could_cover():
    def libraries(proposals, kb):
        wanted = [p for p in proposals if getattr(p.action, "building", "") == "Library"]
        terms = {"costs": {"gold": 1}, "benefits": {}, "needs": (), "worth": 1}
        return best_together([attrs.evolve(each, **terms) for each in wanted], kb)

    advisor = advise(with_player(sample(), gold=0))
    advisor.kb.update(
        retract=[*advisor.kb.query(Income), *advisor.kb.query(MostIncome)],
        tell=[Income(0), MostIncome(1), *(Plan(Build(c, "Library")) for c in ("Pskov", "Samara"))],
    )
    assert len(advisor.decide(libraries)) == 1
    denied = [p.action for p in advisor.plans() if advisor.kb.truth(Chosen(p.action)) is False]
    assert "The treasury cannot bear it." in {advisor.kb.why(Chosen(a)).reason for a in denied}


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


def test_a_veto_holds_over_turns_and_reloads():
    advisor = advise()
    advisor.veto(action := production(advisor))
    advisor.update(attrs.evolve(sample(), turn=sample().turn + 1))
    advisor.kb.unload(*rules.ALL[1:])
    advisor.kb.load(*rules.ALL)
    assert action not in actions(advisor.decide())
    assert not advisor.decide(lambda proposals, kb: [p for p in proposals if p.action == action])
    assert Vetoed(action) in grounds(advisor.kb.why_not(Chosen(action)))
    advisor.allow(action)
    assert production(advisor) == action


def test_a_pinned_city_is_left_alone_over_turns():
    advisor = advise()
    action = production(advisor)
    advisor.pin(RIOT)
    advisor.update(attrs.evolve(sample(), turn=sample().turn + 1))
    assert RIOT not in {each.city for each in advisor.decide()}
    assert Pinned(RIOT) in grounds(advisor.kb.why_not(Chosen(action)))
    advisor.unpin(RIOT)
    assert production(advisor) == action


def test_a_users_clause_is_obeyed():
    advisor = advise()
    both = {production(advisor), production(advisor, "Tver")}
    advisor.update(sample())
    advisor.kb.constrain(*(Not(Chosen(action)) for action in both))
    assert len(both & set(actions(advisor.decide()))) == 1


def test_a_plan_whose_premise_has_gone_is_refused_as_stale():
    advisor = advise()
    old = [each for each in advisor.plans() if each.action == Build(RIOT, "Temple")]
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


def test_goals_steer_the_worth_of_plans():
    def worth(**goals):
        plans = advise(goals=goals).plans("Tver")
        return sum(each.worth for each in plans if each.action == Build("Tver", "Library"))

    assert worth(science=10) > worth(science=7)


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
