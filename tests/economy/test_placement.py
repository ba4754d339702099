"""Placement finds what trying every arrangement would, and shares tiles between cities."""

import itertools
from collections import Counter
from pathlib import Path

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from freeciv_tms.economy import Aims, Arrangement, Economy, EconomyError, Outputs, place, place_all
from freeciv_tms.game import Rival, Unit, load_game, load_games, load_ruleset
from tests.economy.towns import FIELDS, amended, land, model, town, world

SAVES = Path(__file__).parent.parent / "saves"

TAXMAN, SCIENTIST = ("Specialist", "taxman", "Local"), ("Specialist", "scientist", "Local")
RULESETS = [
    load_ruleset("classic"),
    load_ruleset("civ2civ3", version=(3, 2)),
    # Specialists that farm, trade and eat, and tiles that yield more than the usual three.
    amended(
        ("Specialist_Output", 2, TAXMAN, ("OutputType", "food", "Local")),
        ("Specialist_Output", 1, TAXMAN, ("OutputType", "trade", "Local")),
        ("Specialist_Output", -1, SCIENTIST, ("OutputType", "shield", "Local")),
        ("Output_Add_Tile", 1, ("Terrain", "Forest", "Tile"), ("OutputType", "luxury", "Local")),
    ),
]
TILES = [
    land("Grassland", "Irrigation"),
    land("Grassland", "Resources", "Road"),
    land("Plains", "Wheat"),
    land("Plains", "Road", "River"),
    land("Forest"),
    land("Forest", "Silk"),
    land("Hills", "Mine"),
    land("Hills", "Wine"),
    land("Mountains", "Gold"),
    land("Ocean"),
    land("Ocean", "Whales"),
    land("Desert", "Pollution"),
]
BUILDINGS = ["Palace", "Temple", "Marketplace", "Library", "Harbour", "Colossus", "Factory"]
OUTPUTS = st.sampled_from(Outputs._fields)


@st.composite
def small_cities(draw):
    size = draw(st.integers(1, 5))
    tiles = dict(zip(FIELDS, draw(st.lists(st.sampled_from(TILES), max_size=6)), strict=False))
    worked = list(tiles)[: draw(st.integers(0, size))]
    city = town(size, worked=worked, buildings=draw(st.sets(st.sampled_from(BUILDINGS))))
    luxury = draw(st.integers(0, 10))
    tax = draw(st.integers(0, 10 - luxury))
    soldiers = range(draw(st.integers(0, 3)))
    return model(
        city,
        ruleset=draw(st.sampled_from(RULESETS)),
        ground=None,
        tiles={**tiles, (12, 9): land("Hills")},
        government=draw(st.sampled_from(["Despotism", "Monarchy", "Republic", "Democracy"])),
        rates=(10 * tax, 10 * luxury, 100 - 10 * tax - 10 * luxury),
        units={n: Unit(id=n, type="Legion", owner=0, position=(12, 9), home=1) for n in soldiers},
    )


def every_report(city):
    kinds = ["elvis", "scientist", "taxman"]
    for workers in range(city.city.size + 1):
        for worked in itertools.combinations(city.workable, workers):
            for staff in itertools.combinations_with_replacement(kinds, city.city.size - workers):
                yield city.with_arrangement(Arrangement(frozenset(worked), Counter(staff))).report


def rank(report, aims, spare):
    surplus = report.surplus._asdict()
    if aims.measure == "sum":
        liking = sum(weight * surplus[name] for name, weight in aims.weights.items())
    else:
        desires = {n: aims.minimum.get(n, 0) + aims.weights.get(n, 0) * spare for n in surplus}
        liking = -sum(max(0, desires[name] - surplus[name]) ** 2 for name in surplus)
    return (
        not report.disorder,
        -(min(0, surplus["food"]) ** 2 + min(0, surplus["shield"]) ** 2),
        -sum(max(0, least - surplus[name]) ** 2 for name, least in aims.minimum.items()),
        liking,
    )


def spare_citizens(city, aims):
    """Those left when the tiles of most food have met the minimum of food."""
    best_first = sorted(city.workable, key=city.tile_yield, reverse=True)
    size = city.city.size
    for workers in range(min(size, len(best_first)) + 1):
        fed = Arrangement(frozenset(best_first[:workers]), {"elvis": size - workers})
        report = city.with_arrangement(fed).report
        gathered = sum(city.tile_yield(p).food for p in [city.city.position, *fed.worked])
        if gathered - report.waste.food - report.usage.food >= aims.minimum.get("food", 0):
            break
    return max(1, size - workers)


@settings(max_examples=150)
@given(
    small_cities(),
    st.dictionaries(OUTPUTS, st.integers(0, 5)),
    st.dictionaries(OUTPUTS, st.integers(-2, 6), max_size=3),
    st.sampled_from(["sum", "distance"]),
)
def test_placement_equals_brute_force(city, weights, minimum, measure):
    aims = Aims(weights=weights, minimum=minimum, measure=measure)
    spare = spare_citizens(city, aims)
    placement = place(city, aims)
    best = max(rank(report, aims, spare) for report in every_report(city))
    assert rank(placement.report, aims, spare) == best
    assert placement.improved == (rank(city.report, aims, spare) < best)


def test_following_the_advice_leaves_nothing_to_improve():
    for city in Economy(load_game()):
        placed = city.with_arrangement(place(city).arrangement)
        again = place(placed)
        assert (again.improved, again.gain, again.report) == (False, 0, placed.report)


def test_order_comes_before_output():
    city = model(town(6))
    placement = place(city, Aims(weights={"food": 1}))
    assert city.report.disorder
    assert not placement.report.disorder
    assert placement.arrangement.specialists["elvis"] >= 1
    assert placement.arrangement.worked < city.arrangement.worked


def test_a_sum_favours_one_output_where_distance_balances_them():
    tiles = {p: land("Hills", "Mine") for p in FIELDS[:4]}
    tiles |= {p: land("Grassland", "Irrigation") for p in FIELDS[4:8]}
    city = model(town(4, buildings=()), tiles=tiles | {(4, 4): land("Plains", "Wheat")})
    weights = {"food": 2, "shield": 1}
    summed = place(city, Aims(weights=weights)).report.surplus
    balanced = place(city, Aims(weights=weights, measure="distance")).report.surplus
    assert (summed.food, summed.shield) == (8, 1)
    assert (balanced.food, balanced.shield) == (6, 4)


def test_impossible_minimums_give_the_nearest_arrangement_and_name_what_fell_short():
    city = model(town(2, buildings=()), tiles=dict.fromkeys(FIELDS[5:7], land("Mountains", "Iron")))
    placement = place(city, Aims(minimum={"shield": 20, "gold": -5}))
    # Both mountains would come nearer, but would starve the city.
    assert placement.report.surplus[:2] == (1, 5)
    assert placement.shortfalls == {"shield": 15}


def test_a_city_that_must_starve_starves_least():
    placement = place(model(town(4), ground="Desert", tiles={FIELDS[9]: land("Tundra")}))
    assert FIELDS[9] in placement.arrangement.worked
    assert placement.shortfalls == {"food": -placement.report.surplus.food}


def test_tiles_that_the_server_would_refuse_are_not_taken():
    foreign, occupied, fogged, free = FIELDS[10:14]
    game = world(
        town(4),
        tiles={p: land("Plains", "Wheat", "River") for p in (occupied, fogged, free)}
        | {foreign: attrs.evolve(land("Plains", "Wheat", "River"), owner=1)},
        rivals={1: Rival(number=1, name="Bo", relation="War")},
        foreign_units={9: Unit(id=9, type="Legion", owner=1, position=occupied)},
    )
    game = attrs.evolve(game, map=attrs.evolve(game.map, seen=game.map.seen - {fogged}))
    worked = place(Economy(game).city(1)).arrangement.worked
    assert worked & {foreign, occupied, fogged, free} == {free}


OASIS = (6, 4)


def neighbours(west_id, east_id):
    """The western city, on grass, holds the only tile that could feed the eastern one."""
    west = town(1, id=west_id, worked=[OASIS])
    east = town(2, id=east_id, position=(8, 4), worked=[(9, 4), (9, 5)], buildings=())
    tiles = {OASIS: land("Plains", "Wheat"), (3, 4): land("Grassland"), (8, 4): land("Plains")}
    cities = sorted([west, east], key=lambda city: city.id)
    return Economy(world(*cities, ground="Desert", tiles=tiles))


@pytest.mark.parametrize(("west", "east"), [(1, 2), (2, 1)])
def test_a_contested_tile_goes_to_the_city_that_needs_it_in_any_order(west, east):
    economy = neighbours(west, east)
    assert place(economy.city(east)).shortfalls == {"food": 2}
    placements = place_all(economy)
    assert OASIS in placements[east].arrangement.worked
    assert placements[east].shortfalls == {}
    assert placements[west].arrangement.worked == {(3, 4)}


def test_a_city_left_out_keeps_its_tiles():
    placements = place_all(neighbours(1, 2), {2: Aims()})
    assert list(placements) == [2]
    assert OASIS not in placements[2].arrangement.worked


def renumbered(game):
    """The same game with the order of its cities' ids reversed."""
    new = dict(zip(sorted(game.cities), sorted(game.cities, reverse=True), strict=True))
    tiles = {
        p: attrs.evolve(tile, worked_by=new.get(tile.worked_by, tile.worked_by))
        for p, tile in game.map.tiles.items()
    }
    return new, attrs.evolve(
        game,
        map=attrs.evolve(game.map, tiles=tiles),
        cities={new[id]: attrs.evolve(game.cities[id], id=new[id]) for id in sorted(new)[::-1]},
        units={id: attrs.evolve(u, home=new.get(u.home)) for id, u in game.units.items()},
    )


@pytest.mark.parametrize("save", ["civ2civ3-s1-t100", "3.1-classic-s2-t100"])
def test_real_empires_share_tiles_alike_in_any_order_and_never_lose(save):
    aims = Aims(minimum={"food": 1})
    for game in load_games(SAVES / f"{save}.sav.xz").values():
        economy = Economy(game)
        placements = place_all(economy, aims)
        worked = [tile for p in placements.values() for tile in p.arrangement.worked]
        assert len(worked) == len(set(worked))

        def summed(reports):
            return [sum(tier) for tier in zip(*(rank(r, aims, 0) for r in reports), strict=True)]

        assert summed(p.report for p in placements.values()) >= summed(c.report for c in economy)
        new, reversed_game = renumbered(game)
        again = place_all(Economy(reversed_game), aims)
        assert all(again[new[id]].arrangement == p.arrangement for id, p in placements.items())


@pytest.mark.parametrize(
    ("aims", "complaint"),
    [
        ({"weights": {"growth": 1}}, "'growth' is not an output; choose from food"),
        ({"weights": {"food": -1}}, "cannot be negative"),
        ({"weights": {"food": float("nan")}}, "must be a number"),
        ({"minimum": {"food": "2"}}, "must be a number"),
        ({"measure": "best"}, "'sum' or 'distance'"),
    ],
)
def test_senseless_aims_are_refused(aims, complaint):
    with pytest.raises(EconomyError, match=complaint):
        Aims(**aims)


def test_a_fed_city_is_not_made_to_share_its_neighbours_hunger():
    """The eastern city lacks 4 food. With the oasis it would lack 1, and the western 1 too."""
    west = town(1, id=1, worked=[OASIS])
    east = town(3, id=2, position=(8, 4), worked=[(9, 4), (9, 5), (9, 3)], buildings=())
    tiles = {OASIS: land("Plains", "Wheat"), (8, 4): land("Plains")}
    economy = Economy(world(west, east, ground="Desert", tiles=tiles))
    assert place(economy.city(2)).shortfalls and not place(economy.city(1)).shortfalls
    assert place_all(economy)[1].shortfalls == {}
