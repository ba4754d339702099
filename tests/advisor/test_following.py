"""An advisor that follows a game believes what a new one would."""

from functools import cache

import attrs
import pytest

from freeciv_tms import Advisor, load_game, rules
from freeciv_tms.advisor import AdviceError
from freeciv_tms.engine import ANY
from freeciv_tms.facts import Build, Chosen, CityGoal, CitySize, Gain, Knows, Plan, Train, Turn
from freeciv_tms.game import Rates
from tests.advisor.games import (
    advice,
    advise,
    knowing,
    planned,
    sample,
    with_city,
    with_extras,
    with_player,
)
from tests.game.saves import SAVES


@cache
def saved(turn):
    return load_game(SAVES / f"classic-s1-t{turn}.sav.xz")


@cache
def fresh_start(turn):
    advisor = Advisor(saved(turn))
    return advice(advisor), set(advisor.kb)


@pytest.mark.parametrize("asks_in", [0, 3], ids=["asked before", "asked after"])
def test_three_real_turns_and_back(asks_in):
    advisor = Advisor(saved(100))
    for step, turn in enumerate((101, 102, 100), 1):
        assert asks_in or len(advisor.kb)
        advisor.decide()
        assert Turn(saved(turn).turn) in advisor.update(saved(turn)).added
        assert advice(advisor) == fresh_start(turn)[0]
        if step >= asks_in:
            assert set(advisor.kb) == fresh_start(turn)[1]


def without_city(game, name):
    id = game.city(name).id
    units = {n: unit for n, unit in game.units.items() if unit.home != id}
    cities = {n: city for n, city in game.cities.items() if n != id}
    return attrs.evolve(game, cities=cities, units=units)


CHANGES = {
    "tech": lambda game: knowing(game, "Railroad", "Refrigeration"),
    "bridges": lambda game: knowing(game, "Bridge Building"),
    "government": lambda game: with_player(game, government="Republic"),
    "rates": lambda game: with_player(game, rates=Rates(70, 30, 0)),
    "gold": lambda game: with_player(game, gold=5000),
    "pollution": lambda game: with_extras(game, min(game.city("Tver").worked), "Pollution"),
    "building": lambda game: with_city(game, "Pskov", buildings=frozenset({"Library"})),
    "wonder": lambda game: attrs.evolve(game, wonders={"Hanging Gardens": 1}),
    "name": lambda game: with_city(game, "Pskov", name="Tver"),
    "lost city": lambda game: without_city(game, "Moskva"),
    "the last turns": lambda game: attrs.evolve(game, turn=game.settings.endturn - 3),
    "stocks": lambda game: with_city(game, "Pskov", food_stock=0, shield_stock=55),
    "no units": lambda game: attrs.evolve(game, units={}),
    "another ruleset": lambda game: load_game(SAVES / "3.2-civ2civ3-s2-t100.sav.xz"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_one_change(change):
    lazy, eager, game = advise(), advise(), CHANGES[change](sample())
    fresh = advise(game)
    assert len(eager.kb) and lazy.update(game) and eager.update(game)
    assert advice(lazy) == advice(eager) == advice(fresh)
    assert set(lazy.kb) == set(eager.kb) == set(fresh.kb)


def test_work_on_a_neighbours_tile_is_followed():
    game, advisor = sample(), Advisor(sample())
    for city in game.cities.values():
        for position in game.map.grid.neighbours(city.position):
            tile = game.map.tiles[position]
            if tile.worked_by not in (None, city.id) and not game.city_at(position):
                hills = attrs.evolve(tile, terrain="Hills", extras=frozenset({"Mine", "River"}))
                game = game.with_tiles({position: hills})
    assert advisor.update(game)
    assert advice(advisor) == advice(Advisor(game))


@pytest.mark.parametrize("terrain", ["Ocean", "Desert"])
def test_a_forecast_follows_the_ground_that_is_worked(terrain):
    """Forecasts are kept beyond an advisor, so a new one could repeat a stale figure."""
    advisor, game, action = advise(), sample(), Build("Moskva", "Harbour")
    before, tiles = advisor.kb.query(Gain(action, "food", ANY)), game.map.tiles
    worked = game.city("Moskva").worked
    advisor.update(game.with_tiles({p: attrs.evolve(tiles[p], terrain=terrain) for p in worked}))
    after = advisor.kb.query(Gain(action, "food", ANY))
    assert after != before
    assert [gain.amount for gain in after] == [len(worked)] * (terrain == "Ocean")


def test_a_tuned_advisor_advises_as_one_that_began_so():
    advisor = Advisor(sample())
    tune = {each.name: min(each.default * 2 or 1, each.most) for each in advisor.settings}
    for name, value in tune.items():
        advisor.tune(name, value)
    assert advice(advisor) == advice(Advisor(sample(), tune=tune))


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
