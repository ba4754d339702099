"""What a city model says of changes, prices and growth, and when its key changes."""

import itertools
from pathlib import Path

import attrs
import pytest

from freeciv_tms.economy import Arrangement, Economy, EconomyError, Moods, Outputs, place
from freeciv_tms.game import (
    NotFound,
    Production,
    Rates,
    Settings,
    TradeRoute,
    Unit,
    load_game,
    load_games,
    load_ruleset,
)
from tests.economy.towns import CENTRE, FIELDS, amended, land, model, town, world

SAVES = Path(__file__).parent.parent / "saves"
TEMPLE, PHALANX = Production("building", "Temple"), Production("unit", "Phalanx")


def test_a_wonder_that_doubles_a_temple_counts_in_other_cities_and_in_what_ifs():
    far = town(8, id=2, position=(11, 4), buildings=["Temple"])
    economy = Economy(world(town(), far, techs=["Mysticism"]))
    assert economy.city(2).report.citizens == Moods(0, 6, 2, 0)
    oracle = economy.with_building(1, "Oracle")
    assert oracle.city(2).report.citizens == Moods(0, 8, 0, 0)
    assert oracle.city(2).without_building("Temple").report.citizens == Moods(0, 4, 4, 0)
    assert economy.city(2).with_building("Oracle").report == oracle.city(2).report
    assert oracle.under(techs=["Theology"]).city(2).report == economy.city(2).report
    assert economy.reaches_other_cities("Oracle")
    assert not economy.reaches_other_cities("Temple")


@pytest.mark.parametrize("save", ["classic-s1-t100", "3.2-civ2civ3-s2-t100"])
def test_a_building_said_not_to_affect_a_city_changes_only_its_upkeep(save):
    def figures(city):
        report, bonus = city.report, city.bonus("Growth_Food")
        return report.production, report.citizens, report.pollution, city.size_limit, bonus

    game, idle = load_game(SAVES / f"{save}.sav.xz"), 0
    for city, name in itertools.product(Economy(game), game.ruleset.buildings):
        if not city.is_affected_by(name):
            idle += 1
            assert figures(city.with_building(name)) == figures(city.without_building(name))
    assert idle > 15 * len(game.cities)


def test_a_new_palace_moves_the_waste_to_the_old_capital():
    cities = town(4), town(4, id=2, position=(14, 10), buildings=())
    economy = Economy(world(*cities, tiles=None, ground="Ocean"))
    moved = economy.with_building(2, "Palace")
    assert "Palace" not in moved.game.cities[1].buildings
    assert moved.city(1).report.waste.trade > economy.city(1).report.waste.trade
    assert moved.city(2).report.waste.trade < economy.city(2).report.waste.trade


def test_the_luxury_margin_is_what_order_takes():
    city = model(town(7))
    assert (city.report.disorder, city.luxury_margin) == (True, -6)
    assert city.with_building("Temple").luxury_margin == -4
    assert city.with_unit("Phalanx").luxury_margin == -4
    calmed = city.with_entertainer().with_entertainer().with_entertainer()
    assert (calmed.report.disorder, calmed.luxury_margin) == (False, 0)
    assert calmed.with_building("Colosseum").luxury_margin == 6


def test_martial_law_stops_at_the_governments_cap():
    city, calmed = model(town(8)), []
    for _ in range(4):
        calmed.append(city.martial_law)
        city = city.with_unit("Warriors")
    assert calmed == [1, 1, 1, 0]
    assert model(town(8), government="Republic").martial_law == 0


def test_a_unit_costs_upkeep_once_the_free_ones_are_used():
    city, upkeep = model(town()), []
    for _ in range(4):
        upkeep.append(city.unit_upkeep("Phalanx").shield)
        city = city.with_unit("Phalanx")
    assert upkeep == [0, 0, 0, 1]
    assert city.report.usage.shield == 1
    assert city.under(government="Republic").unit_upkeep("Settlers") == Outputs(food=2, shield=1)


def test_gold_upkeep_of_units_falls_on_the_treasury_where_the_ruleset_says_so():
    city = model(town(), ruleset=load_ruleset("civ2civ3"), government="Democracy")
    for _ in range(5):
        city = city.with_unit("Phalanx")
    assert city.treasury_upkeep > 0
    assert city.report.usage.gold == 0


def test_soldiers_abroad_trouble_a_democracy_unless_in_a_fort_near_home():
    def unhappy(position, tile):
        units = {9: Unit(id=9, type="Legion", owner=0, position=position, home=1)}
        city = model(town(), government="Democracy", units=units, tiles={position: tile})
        return city.report.citizens.unhappy

    assert unhappy((7, 4), land("Hills")) == 2
    assert unhappy((7, 4), attrs.evolve(land("Hills"), owner=0)) == 0
    assert unhappy((7, 4), land("Hills", "Fortress")) == 0
    assert unhappy((8, 4), land("Hills", "Fortress")) == 2


def test_growth_and_its_limits():
    city = model(town(3, food_stock=33), tiles={FIELDS[9]: land("Plains", "Wheat")})
    assert (city.granary_size, city.report.surplus.food, city.turns_to_grow) == (40, 3, 3)
    assert city.grown().arrangement.worked == city.arrangement.worked | {FIELDS[9]}
    assert (city.size_limit, city.size_limit_lifters) == (8, ("Aqueduct",))
    watered = city.with_building("Aqueduct")
    assert (watered.size_limit, watered.size_limit_lifters) == (12, ("Sewer System",))
    assert watered.with_building("Sewer System").size_limit is None
    assert model(town(), ground="Desert").turns_to_grow is None
    assert model(town(1), ground=None).grown().arrangement.specialists == {"elvis": 1}


def test_prices_follow_the_stock_and_the_settings():
    city = model(town(production=TEMPLE, shield_stock=12), settings=Settings(shieldbox=200))
    assert (city.build_cost(TEMPLE), city.buy_cost(TEMPLE)) == (60, 96)
    assert city.shields_towards(Production("building", "Library")) == 12
    assert (city.shields_towards(PHALANX), city.buy_cost(PHALANX)) == (6, 2 * 34 + 34**2 // 20)
    assert city.turns_to_build(TEMPLE) == 48 // city.report.surplus.shield
    assert model(town()).buy_cost(TEMPLE) == 120
    assert city.buy_cost(Production("building", "Coinage")) == 0


def test_a_site_yields_what_the_city_founded_there_would_get():
    tiles = {CENTRE: land("Plains"), FIELDS[0]: land("Plains", "Wheat")}
    empty = Economy(world(tiles=tiles, government="Despotism"))
    founded = model(town(), tiles=tiles | {CENTRE: land("Plains", "Road")}, government="Despotism")
    assert empty.site_yield(CENTRE, centre=True) == founded.tile_yield(CENTRE) == Outputs(2, 1, 1)
    assert empty.site_yield(FIELDS[0]) == founded.tile_yield(FIELDS[0]) == Outputs(2, 1, 0)
    assert empty.site_yield((99, 99)) == Outputs()


def test_a_change_to_one_tile_reaches_the_tiles_that_look_at_it():
    ruleset = amended(
        ("Output_Add_Tile", 1, ("Terrain", "Forest", "Adjacent"), ("OutputType", "gold", "Local"))
    )
    city = model(town(1), ruleset=ruleset)
    assert city.with_tile((5, 5), land("Forest")).tile_yield(CENTRE).gold == 1
    assert city.tile_yield(CENTRE).gold == 0


def test_rates_and_their_cap():
    economy = Economy(world(town(4), ground="Ocean", government="Republic"))
    assert (economy.max_rate, economy.under(government="Despotism").max_rate) == (80, 60)
    report = economy.city(1).under(rates=Rates(0, 0, 100)).report
    assert report.production.science == report.production.trade > 0
    assert economy.city(1).under(government="Anarchy").report.production.science == 0


def test_the_key_ignores_stocks_and_the_turn_but_no_change_that_matters():
    game = load_game()
    city = Economy(game).city("Tver")
    later = attrs.evolve(game, turn=game.turn + 1).with_city(attrs.evolve(city.city, food_stock=1))
    assert hash(Economy(later).city("Tver").key) == hash(city.key)
    assert Economy(later).city("Tver").key == city.key
    free = next(iter(set(city.workable) - city.city.worked))
    variants = [
        city,
        city.grown(),
        city.with_building("Barracks III"),
        city.with_unit("Warriors"),
        city.with_entertainer(),
        city.with_tile(free, game.improved(free, "Fallout")),
        city.under(rates=Rates(50, 10, 40)),
        Economy(game).under(techs=["Communism"]).city("Tver"),
    ]
    assert len({variant.key for variant in variants}) == len(variants)


def test_equal_keys_on_two_turns_give_equal_answers():
    def answers(city):
        what_ifs = [city.with_building(name) for name in ("Temple", "Marketplace", "Colossus")]
        return [m.report for m in (city, city.grown(), *what_ifs)], place(city)

    turns = [load_games(SAVES / f"classic-s1-t{turn}.sav.xz") for turn in (100, 101)]
    before, after = ({c.key: c for game in t.values() for c in Economy(game)} for t in turns)
    assert len(before.keys() & after.keys()) >= 3
    assert all(answers(before[key]) == answers(after[key]) for key in before.keys() & after.keys())


def test_what_is_not_modelled_is_reported():
    ruleset = amended(("Output_Magic", 5), ("Make_Content", 1, ("Weather", "Sunny", "City")))
    unknown_effect, unknown_requirement = Economy(world(town(), ruleset=ruleset)).warnings
    assert "Output_Magic" in unknown_effect
    assert "Weather 'Sunny'" in unknown_requirement
    route = TradeRoute(partner=7, owner=1, position=(14, 4), size=3)
    simple = world(town(trade_routes=(route,)), settings=Settings(trade_revenue_style="SIMPLE"))
    assert "Town 1 to a foreign city is estimated" in Economy(simple).warnings[0]


@pytest.mark.parametrize(
    ("ask", "error", "complaint"),
    [
        (lambda c: c.with_building("Tempel"), NotFound, "did you mean 'Temple'"),
        (lambda c: c.with_unit("Dragon rider"), NotFound, "no unit type called"),
        (lambda c: c.under(government="Empire"), NotFound, "choose from Anarchy"),
        (lambda c: c.under(rates=Rates(50, 50, 50)), EconomyError, "add up to 100"),
        (lambda c: c.with_arrangement(Arrangement(frozenset())), EconomyError, "3 citizens"),
        (
            lambda c: c.with_arrangement(Arrangement(frozenset({(15, 9)}), {"elvis": 2})),
            EconomyError,
            r"cannot be put on the tile \(15, 9\)",
        ),
    ],
)
def test_a_senseless_what_if_is_refused(ask, error, complaint):
    with pytest.raises(error, match=complaint):
        ask(model(town()))


def test_a_report_in_a_notebook_keeps_a_name_as_text():
    html = model(attrs.evolve(town(6), name="<b>Ur")).report._repr_html_()
    assert "&lt;b&gt;Ur: size 6, 4 content, 2 unhappy, in disorder" in html
