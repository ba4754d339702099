"""The forecast against the server's own turns, and each step of a turn by itself."""

import json
import math
from functools import cache
from pathlib import Path

import attrs
import pytest

from freeciv_tms.advisor import Advisor
from freeciv_tms.economy import Economy, EconomyError, forecast
from freeciv_tms.engine import ANY
from freeciv_tms.facts import ResearchTime
from freeciv_tms.game import Production, Rates, Unit, load_game, load_games
from tests.advisor.games import knowing, sample, with_city, with_player
from tests.game.saves import BY_VERSION

ANSWERS = sorted(Path(__file__).with_name("forecasts").glob("*.json"))


@cache
def foreseen(answers):
    games = load_games(answers.with_suffix(".sav.xz")).values()
    return [forecast(game) for game in games if game.cities], json.loads(answers.read_text())


def stocks(forecasts, turns):
    cities = (city for ahead in forecasts for city in ahead.games[turns].cities.values())
    return {str(city.id): [city.size, city.food_stock, city.shield_stock] for city in cities}


def kinds(ahead, name):
    return [event.kind for event in ahead.events if event.city == ahead.games[0].city(name).id]


def building(name):
    return Production("building", name)


@pytest.mark.parametrize("answers", ANSWERS, ids=lambda path: path.stem)
def test_next_turn_is_the_servers(answers):
    forecasts, turns = foreseen(answers)
    assert stocks(forecasts, 1) == turns[0]["cities"]


@pytest.mark.parametrize(
    "answers", [a for a in ANSWERS if "classic" in a.name], ids=lambda a: a.stem
)
def test_gold_and_bulbs_are_the_servers(answers):
    forecasts, turns = foreseen(answers)
    for player in (ahead.games[1].player for ahead in forecasts):
        assert [player.gold, player.bulbs] == turns[0]["players"][str(player.number)]


def test_the_upkeep_of_techs_is_the_servers():
    forecasts, turns = foreseen(ANSWERS[0].with_name("3.2-civ2civ3-s1-t202.json"))
    for player in (ahead.games[1].player for ahead in forecasts):
        assert player.bulbs == turns[0]["players"][str(player.number)][1]


def test_most_sizes_in_five_turns_are_the_servers():
    right = [
        turns[4]["cities"][id][0] == size
        for forecasts, turns in map(foreseen, ANSWERS)
        for id, (size, *_) in stocks(forecasts, 5).items()
    ]
    assert sum(right) >= 0.92 * len(right) > 90


@pytest.mark.parametrize("turns", [0, -1, 21, 10**9, 2.5, "5"])
def test_it_refuses_to_look_further_than_it_can(turns):
    with pytest.raises(EconomyError, match="1 to 20 turns"):
        forecast(sample(), turns)


@pytest.mark.parametrize("save", BY_VERSION.values(), ids=BY_VERSION)
def test_twenty_turns_leave_every_citizen_a_post_and_no_tile_to_two_cities(save):
    cities = forecast(load_game(save), 20).game.cities.values()
    assert all(len(c.worked) + sum(c.specialists.values()) == c.size for c in cities)
    worked = [tile for city in cities for tile in city.worked]
    assert len(worked) == len(set(worked))


def test_a_forecast_goes_on_from_where_another_ends():
    assert forecast(forecast(sample(), 2).game, 3).game == forecast(sample(), 5).game


def test_one_city_can_be_forecast_alone():
    alone, all = forecast(sample(), city="Pskov").game, forecast(sample()).game
    assert alone.city("Pskov").size == all.city("Pskov").size == 6
    assert (alone.city("Tver"), alone.player) == (sample().city("Tver"), sample().player)


def test_the_worklist_is_followed_past_what_cannot_be_built_yet():
    queue = building("Barracks"), building("Factory"), building("Granary")
    game = with_city(sample(), "Tver", production=building("Temple"), worklist=queue)
    tver = forecast(with_city(game, "Tver", shield_stock=200), 1).game.city("Tver")
    assert "Temple" in tver.buildings
    assert (tver.production, tver.worklist) == (building("Granary"), (building("Factory"),))


def test_a_granary_finished_as_the_city_grows_keeps_food():
    full = Economy(sample()).city("Pskov").granary_size
    game = with_city(sample(), "Pskov", food_stock=full)
    assert forecast(game, 1).game.city("Pskov").food_stock == 0
    game = with_city(game, "Pskov", production=building("Granary"), shield_stock=60)
    after = Economy(forecast(game, 1).game).city("Pskov")
    assert after.city.food_stock == after.granary_size // 2


def test_settlers_wait_for_a_citizen_to_spare():
    settlers = {"production": Production("unit", "Settlers"), "shield_stock": 40, "food_stock": 5}
    game = with_city(sample(), "Bryansk", **settlers)
    assert forecast(game, 1).game.city("Bryansk").size == game.city("Bryansk").size - 1
    hamlet = with_city(game, "Bryansk", size=1, worked=frozenset(), specialists={"elvis": 1})
    assert kinds(forecast(hamlet, 3), "Bryansk") == ["blocked"]


def test_famine_takes_a_citizen_and_the_server_sends_the_rest_to_the_fields():
    idle = {"worked": frozenset(), "specialists": {"elvis": 3}, "food_stock": 0}
    ahead = forecast(with_city(sample(), "Bryansk", **idle), 3)
    assert kinds(ahead, "Bryansk") == ["famine"]
    assert len(ahead.game.city("Bryansk").worked) == 2


def test_a_republic_grows_by_celebrating():
    game = with_player(sample(), government="Republic", rates=Rates(0, 100, 0))
    happy = next(m.city for m in Economy(game) if m.report.happy and m.report.surplus.food > 0)
    game = with_city(game, happy.name, was_happy=False, rapture=0, food_stock=0)
    sizes = [each.city(happy.id).size for each in forecast(game, 2, city=happy.id).games]
    assert sizes == [happy.size, happy.size, happy.size + 1]


def test_lasting_disorder_topples_a_democracy():
    game = with_player(knowing(sample(), "Democracy"), government="Democracy", gold=999)
    ahead = forecast(with_city(game, "Yekaterinburg", anarchy=0), 3, city="Yekaterinburg")
    assert [each.player.government for each in ahead.games] == [*["Democracy"] * 3, "Anarchy"]
    assert kinds(ahead, "Yekaterinburg")[-1] == "revolt"


def rioting(*names, **player):
    """A democracy in which these cities are in their last turn of disorder before it falls."""
    game = knowing(sample(), "Democracy")
    game = with_player(game, government="Democracy", gold=999, rates=Rates(50, 0, 50), **player)
    for model in Economy(game):
        assert model.report.disorder or model.city.name not in names
        game = with_city(game, model.city.name, anarchy=2 * (model.city.name in names))
    return game


def test_other_cities_end_their_turn_in_anarchy_where_that_is_likelier():
    calm = rioting()
    first, second, *_ = (m.city.name for m in Economy(calm) if m.report.disorder)
    bulbs = [
        forecast(game, 1).game.player.bulbs
        for game in (calm, rioting(first), rioting(first, second))
    ]
    assert bulbs[0] == bulbs[1] != bulbs[2] == calm.player.bulbs


def test_no_anarchy_follows_a_revolution_that_has_just_ended_or_a_wonder_that_spares_it():
    fallen = rioting("Yekaterinburg")
    statue = with_city(fallen, "Tver", buildings={"Statue of Liberty"})
    statue = attrs.evolve(statue, wonders={"Statue of Liberty": fallen.player.number})
    fresh = rioting("Yekaterinburg", revolution_finishes=fallen.turn)
    after = [forecast(game, 1).game.player.government for game in (fallen, statue, fresh)]
    assert after == ["Anarchy", "Democracy", "Democracy"]
    assert forecast(fresh, 2).game.player.government == "Anarchy"


def test_a_unit_that_its_city_cannot_keep_leaves_half_its_shields_there():
    game = with_player(sample(), government="Republic", rates=Rates(20, 80, 0))
    game = with_city(game, "Bryansk", production=building("Colosseum"), shield_stock=0)
    home, spare = game.city("Bryansk"), Economy(game).city("Bryansk").report.surplus.shield
    guard = Unit(id=0, type="Phalanx", owner=home.owner, position=home.position, home=home.id)
    units = {id: attrs.evolve(guard, id=id) for id in range(9000, 9001 + spare)}
    ahead = forecast(attrs.evolve(game, units={**game.units, **units}), 1)
    assert kinds(ahead, "Bryansk")[0] == "disbanded"
    assert ahead.game.city("Bryansk").shield_stock == game.ruleset.unit_types["Phalanx"].cost // 2


def test_the_advisor_times_research_by_the_bulbs_that_upkeep_leaves():
    game = with_player(sample(), rates=Rates(30, 0, 70), bulbs=0)
    gross = Economy(game).net_bulbs
    kept = with_player(game, tech_upkeep=gross - 2)
    assert Economy(kept).net_bulbs == 2
    [time] = Advisor(kept).kb.query(ResearchTime("Invention", ANY))
    assert time.turns == math.ceil(kept.bulbs_to("Invention") / 2)


def test_coinage_fills_the_treasury_and_upkeep_empties_it():
    coining = with_city(sample(), "Tver", production=building("Coinage"), shield_stock=0)
    more = forecast(coining, 1).game.player.gold - forecast(sample(), 1).game.player.gold
    assert more == Economy(sample()).city("Tver").report.surplus.shield
    broke = forecast(with_player(sample(), gold=0, rates=Rates(0, 30, 70)), 3)
    assert [event.turn for event in broke.events if event.kind == "broke"] == [82]


def test_two_workers_finish_a_road_in_half_the_time():
    game, worker = sample(), next(u for u in sample().units.values() if u.type == "Workers")
    tile, road = next(
        (tile, work)
        for city in game.cities.values()
        for tile in sorted(city.worked)
        for work in game.works(tile)
        if work.extra == "Road" and work.effort % 2 == 0
    )
    job = {"activity": "road", "activity_target": "Road", "activity_progress": 0, "veteran": 0}
    for count in (1, 2):
        units = {n: attrs.evolve(worker, id=n, position=tile, **job) for n in range(1, count + 1)}
        games = forecast(attrs.evolve(game, units=units), road.effort).games
        built = ["Road" in each.map.tiles[tile].extras for each in games]
        assert built.index(True) == road.effort // count


def test_plague_is_a_risk_where_the_ruleset_has_it():
    assert not forecast(sample(), 1).risks
    risks = forecast(load_game(BY_VERSION["3.2"]), 1).risks
    assert {risk.kind for risk in risks} == {"plague", "pollution"}


def test_just_after_a_completion_a_turns_shields_survive_a_change():
    game = with_city(sample(), "Tver", shield_stock=20, turn_last_built=sample().turn - 1)
    tver = Economy(game).city("Tver")
    spared = tver.report.surplus.shield
    assert tver.shields_towards(building("Temple")) == spared + (20 - spared) // 2
