"""The bounded search, in the abstract and over Freeciv's governments and rates."""

import itertools
import sys
from pathlib import Path

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freeciv_tms import Advisor, rules
from freeciv_tms.advisor import GovernmentObserver
from freeciv_tms.economy import (
    Aims,
    Economy,
    EconomyError,
    Outputs,
    Regime,
    bounded_search,
    choose_government,
    place,
)
from freeciv_tms.economy._government_value import _city_worth
from freeciv_tms.facts import BestRegime, Build, FutureRegime, Plan, Research, Revolution, SetRates
from freeciv_tms.game import Rates, Settings, load_game, load_games
from tests.economy.towns import town, world

SAVE = Path(__file__).parent.parent / "saves" / "classic-s1-t100.sav.xz"
POST = list(itertools.product(range(5), range(5), range(6)))
POINTS = st.sampled_from(POST)


def hill(point):
    return -sum((x - top) ** 2 for x, top in zip(point, (3, 1, 4), strict=True))


def test_the_search_starts_here_takes_hints_first_and_then_stays_near_the_best():
    search = bounded_search(POST, hill, start=(0, 0, 0), limit=4, hints=[(4, 4, 4), (0, 0, 5)])
    assert list(search.wants) == [(0, 0, 0), (0, 0, 5), (4, 4, 4), (0, 4, 4)]
    assert (search.best, search.gain, search.candidates) == ((4, 4, 4), 16, 150)


def test_a_fraction_of_the_posts_space_is_enough_to_climb_a_hill():
    assert bounded_search(POST, hill, start=(0, 0, 0), limit=45).best == (3, 1, 4)


@given(POINTS, st.sets(POINTS, max_size=8), st.integers(1, 200), st.randoms(use_true_random=True))
def test_hints_order_the_search_and_never_decide_it(start, hints, limit, random):
    wants, asked = {point: random.randrange(20) for point in POST}, []

    def want(point):
        asked.append(point)
        return wants[point]

    search = bounded_search(POST, want, start=start, limit=limit, hints=hints)
    assert len(set(asked)) == len(asked) == min(limit, len(POST))
    assert wants[search.best] == max(map(wants.get, asked))
    if limit >= len(POST):
        assert search.best == max([start, *POST], key=wants.get)


def test_the_bounded_search_finds_the_exhaustive_choice_in_real_empires():
    for game in load_games(SAVE).values():
        if game.cities:
            bounded = choose_government(Economy(game))
            exhaustive = choose_government(Economy(game), limit=sys.maxsize)
            assert len(bounded.outlooks) <= 0.15 * len(exhaustive.outlooks)
            assert bounded.best.want == exhaustive.best.want


def despotism(**more):
    game = world(town(4), government="Despotism", techs=["Monarchy"], ground="Plains", **more)
    return game.with_tiles({p: game.improved(p, "Wheat") for p in game.cities[1].worked})


def test_a_wrong_hint_costs_evaluations_but_does_not_change_the_answer():
    economy, wrong = Economy(despotism()), [Regime("Despotism", 40, 60, 0)]
    assert choose_government(economy, limit=2).best.regime.government == "Monarchy"
    assert choose_government(economy, limit=2, hints=wrong).gain == 0
    misled = choose_government(economy, limit=1000, hints=wrong)
    assert misled.best == choose_government(economy, limit=1000).best


def test_the_want_is_the_models_with_citizens_rearranged_less_the_anarchy():
    economy = Economy(despotism(settings=Settings(revolentype="FIXED", revolen=6)))
    best = choose_government(economy, horizon=24).best
    city = economy.city(1).under(government="Monarchy", rates=best.regime.rates)
    assert best.surplus == place(city).report.surplus
    anarchy = choose_government(economy.under(government="Anarchy"), limit=1).present
    assert (best.anarchy, best.want) == (6, 0.75 * best.worth + 0.25 * anarchy.worth)
    assert choose_government(economy, horizon=6).best.regime.government == "Despotism"


def test_a_revolution_under_way_costs_only_the_turns_that_are_left():
    game = despotism()
    player = attrs.evolve(game.player, government="Anarchy", revolution_finishes=game.turn + 1)
    best = choose_government(Economy(attrs.evolve(game, player=player))).best
    assert (best.regime.government, best.anarchy) == ("Monarchy", 1)


def test_difficulty_sets_the_limit():
    economy = Economy(load_game())
    levels = ("novice", "easy", "normal", "hard")
    counts = [len(choose_government(economy, difficulty=level).outlooks) for level in levels]
    assert counts == [4, 8, 14, 21]


def test_the_aims_steer_the_rates_within_the_cap_and_upkeep_is_paid():
    def rates(weights, buildings=("Palace",)):
        game = world(town(4, buildings=buildings), ground="Ocean", government="Republic")
        economy = Economy(game.with_tiles({p: game.improved(p, "Fish") for p in game.map.tiles}))
        return choose_government(economy, Aims(weights=weights)).best_rates

    assert 60 < rates({"gold": 1}).regime.tax <= 80
    assert 60 < rates({"science": 1}).regime.science <= 80
    assert rates({"science": 1}, ["Palace", "Colosseum", "Aqueduct"]).surplus.gold >= 0


@pytest.mark.parametrize("savings", [2, 4])
def test_much_science_does_not_pay_for_rates_that_would_have_buildings_sold(savings):
    schools = ["Library", "University", "Research Lab", "Copernicus' Observatory"]
    city = town(4, buildings=["Palace", "Isaac Newton's College", "Temple", *schools])
    game = world(city, ground="Ocean", government="Republic")
    game = game.with_tiles({p: game.improved(p, "Fish") for p in game.map.tiles})
    game = attrs.evolve(game, player=attrs.evolve(game.player, gold=savings))
    aims = Aims(weights={"gold": 1, "science": 1})
    best = choose_government(Economy(game), aims, limit=200, among=()).best_rates
    assert best.surplus.science > 0
    assert savings + best.surplus.gold >= 0


@pytest.mark.parametrize("option", [{"limit": 0}, {"horizon": 0}, {"difficulty": "cheating"}])
def test_a_senseless_search_is_refused(option):
    with pytest.raises(EconomyError, match=next(iter(option))):
        choose_government(Economy(despotism()), **option)


def proposed(advisor):
    return {plan.action for plan in advisor.plans() if plan.pack == "government"}


def test_the_advisor_proposes_a_revolution_and_can_say_why():
    advisor = Advisor(load_game(SAVE, 0), [rules.government], observers=())
    action = Revolution("Monarchy")
    assert action in {plan.action for plan in advisor.decide()}
    proof = str(advisor.kb.why(Plan(action)))
    assert "about 3 turns of anarchy" in proof
    assert "Rearranged for Monarchy at" in proof
    assert action in {plan.action for plan in advisor.what_if(action).vanished}


def test_the_advisor_asks_for_the_tech_of_a_better_government():
    game = load_game(SAVE, 0)
    player = attrs.evolve(game.player, techs=game.player.techs - {"Monarchy"})
    advisor = Advisor(attrs.evolve(game, player=player), [rules.government], observers=())
    assert advisor.kb.query(FutureRegime)
    advisor.tune("government.search_ahead", 1)
    assert Research("Monarchy") in proposed(advisor)
    assert Revolution("Monarchy") not in proposed(advisor)


def test_the_advice_on_rates_follows_the_goals():
    advisor = Advisor(load_game(), [rules.government], observers=(), forecasts=[Revolution])
    assert SetRates(70, 0, 30) not in proposed(advisor)
    advisor.set_goal("gold", 10)
    assert SetRates(70, 0, 30) in proposed(advisor)


def test_the_observer_searches_now_and_then_and_drops_advice_that_was_overruled():
    def at(turn, rates):
        game = load_game()
        return attrs.evolve(game, turn=turn, player=attrs.evolve(game.player, rates=Rates(*rates)))

    observers = [GovernmentObserver(every=5)]
    advisor = Advisor(
        at(80, (30, 70, 0)), [rules.government], observers=observers, forecasts=[Build]
    )
    advice = proposed(advisor)
    assert advice == {SetRates(30, 0, 70)}
    advisor.update(at(81, (30, 70, 0)))
    assert proposed(advisor) == advice
    advisor.update(at(82, (40, 60, 0)))
    assert proposed(advisor) == set()
    advisor.update(at(85, (40, 60, 0)))
    assert proposed(advisor) == advice
    assert len(advisor.kb.query(BestRegime)) == 1


def test_hunger_costs_a_rich_city_its_share_of_all_that_the_city_makes():
    weights = Outputs(shield=6, science=4)

    def cost_of_hunger(science):
        fed, hungry = (Outputs(food=food, science=science) for food in (0, -2))
        return _city_worth(weights, fed, eaten=20) - _city_worth(weights, hungry, eaten=20)

    assert cost_of_hunger(science=5) == cost_of_hunger(science=10) > 0
    assert cost_of_hunger(science=600) == 2 * cost_of_hunger(science=300) > cost_of_hunger(10)
