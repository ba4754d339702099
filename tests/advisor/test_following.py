"""An advisor that follows a game believes what a new one would."""

import attrs
import pytest

from freeciv_tms import Advisor, load_game, rules
from freeciv_tms.advisor import AdviceError
from freeciv_tms.engine import ANY
from freeciv_tms.facts import Build, Chosen, CityGoal, CitySize, Knows, Plan, Train, Turn
from freeciv_tms.game import Rates
from tests.advisor.games import (
    advise,
    knowing,
    planned,
    sample,
    with_city,
    with_extras,
    with_player,
)
from tests.game.saves import SAVES


def test_three_real_turns_and_back():
    games = [load_game(SAVES / f"classic-s1-t{turn}.sav.xz") for turn in (100, 101, 102, 100)]
    advisor = Advisor(games[0])
    for game in games[1:]:
        advisor.decide()
        changes = advisor.update(game)
        assert Turn(game.turn) in changes.added
        assert set(advisor.kb) == set(Advisor(game).kb)


def without_city(game, name):
    id = game.city(name).id
    units = {n: unit for n, unit in game.units.items() if unit.home != id}
    cities = {n: city for n, city in game.cities.items() if n != id}
    return attrs.evolve(game, cities=cities, units=units)


CHANGES = {
    "tech": lambda game: knowing(game, "Railroad", "Refrigeration"),
    "government": lambda game: with_player(game, government="Republic"),
    "rates": lambda game: with_player(game, rates=Rates(70, 30, 0)),
    "gold": lambda game: with_player(game, gold=5000),
    "pollution": lambda game: with_extras(game, min(game.city("Tver").worked), "Pollution"),
    "building": lambda game: with_city(game, "Pskov", buildings=frozenset({"Library"})),
    "wonder": lambda game: attrs.evolve(game, wonders={"Hanging Gardens": 1}),
    "name": lambda game: with_city(game, "Pskov", name="Tver"),
    "lost city": lambda game: without_city(game, "Moskva"),
    "no units": lambda game: attrs.evolve(game, units={}),
    "another ruleset": lambda game: load_game(SAVES / "3.2-civ2civ3-s2-t100.sav.xz"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_one_change(change):
    advisor, game = advise(), CHANGES[change](sample())
    assert advisor.update(game)
    assert set(advisor.kb) == set(advise(game).kb)


def test_the_same_turn_again_changes_nothing():
    assert not Advisor(sample()).update(load_game())


def test_an_update_forgets_the_decision_and_keeps_what_was_told():
    advisor = advise()
    advisor.kb.tell(Knows("Seafaring"))
    advisor.decide()
    advisor.update(with_player(sample(), gold=0))
    assert advisor.kb.query(Chosen) == []
    assert Plan(Build("Moskva", "Harbour")) in advisor.kb


def test_a_failing_observer_leaves_the_advisor_as_it_was():
    def auditor(game):
        return [Turn(1 // game.player.gold)]

    advisor = Advisor(sample(), observers=[auditor])
    before, poorer = set(advisor.kb), knowing(with_player(sample(), gold=0), "Seafaring")
    with pytest.raises(ZeroDivisionError):
        advisor.update(poorer)
    assert (advisor.game, set(advisor.kb)) == (sample(), before)
    advisor.update(with_player(poorer, gold=9))
    assert Knows("Seafaring") in advisor.kb


def test_cities_of_one_name_are_told_apart():
    game = with_city(sample(), "Pskov", name="Tver")
    advisor, id = advise(game), sample().city("Pskov").id
    assert advisor.city(id) == f"Tver #{id}"
    assert len({fact.city for fact in advisor.kb.query(CitySize)}) == len(game.cities)
    assert {plan.city_id for plan in advisor.plans(f"Tver #{id}")} == {id}


def test_a_city_keeps_its_own_goal_over_turns():
    advisor = advise(goals={"science": 3})
    advisor.set_goal("science", 9, city="tver")
    advisor.set_goal("science", 4)
    advisor.update(with_player(sample(), gold=0))
    weights = {g.city: g.weight for g in advisor.kb.query(CityGoal(ANY, "science", ANY))}
    assert weights.pop("Tver") == 9
    assert set(weights.values()) == {4}


@pytest.mark.parametrize(("goal", "weight"), [("culture", 5), ("gold", 11), ("gold", "much")])
def test_a_bad_goal_is_refused(goal, weight):
    with pytest.raises(AdviceError, match=goal):
        advise(goals={goal: weight})


def test_one_pack_is_enough():
    assert {plan.pack for plan in advise(packs=[rules.happiness]).plans()} == {"happiness"}


def test_forecasts_can_be_left_out():
    advisor = advise(forecasts=[Train])
    assert Train("Bryansk", "Pikemen") in planned(advisor)
    assert Build("Yekaterinburg", "Temple") not in planned(advisor)


def test_a_player_without_cities_has_no_city_plans():
    advisor = Advisor(attrs.evolve(sample(), cities={}, units={}))
    assert [plan for plan in advisor.decide() if plan.city] == []
