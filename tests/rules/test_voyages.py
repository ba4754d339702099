"""Ships and their passengers, on two islands."""

import attrs
import pytest

from freeciv_tms import Advisor, facts
from tests.advisor.games import knowing
from tests.terrain.worlds import world

PORT, BERTH = (1, 1), (5, 1)
PICTURE = """
    ~~~~~~~~~~
    ~.~~~~....
    ~~~~~~....
    .~~~~~~~~~
"""


def islands(*units, aboard=False):
    game = world(PICTURE, cities=[PORT, (0, 3)], units=units)
    lands = {
        at: attrs.evolve(tile, continent=2 if at[0] > 2 else 1 + 2 * (at != PORT))
        for at, tile in game.map.tiles.items()
        if tile.continent > 0
    }
    idle = {id: attrs.evolve(city, specialists={"elvis": 1}) for id, city in game.cities.items()}
    fresh = {
        id: attrs.evolve(unit, moves_left=3 * game.ruleset.unit_types[unit.type].moves)
        for id, unit in game.units.items()
    }
    if aboard:
        fresh[2] = attrs.evolve(fresh[2], transported_by=1)
    return attrs.evolve(game.with_tiles(lands), cities=idle, units=fresh)


def chosen(game, *kinds):
    return [plan.action for plan in Advisor(game).decide() if isinstance(plan.action, kinds)]


def test_a_full_island_researches_ships_and_then_trains_one():
    assert facts.Plan(facts.Research("Map Making")) in Advisor(islands()).kb
    ships = chosen(knowing(islands(), "Map Making"), facts.Train)
    assert [action.unit_type for action in ships].count("Trireme") == 1


def test_no_ship_is_wanted_where_the_sea_leads_nowhere():
    game = knowing(islands(), "Map Making")
    drowned = {at: game.map.tiles[0, 0] for at in game.map.tiles if at[0] > 2}
    assert facts.Train("C100", "Trireme") not in chosen(game.with_tiles(drowned), facts.Train)


def test_a_ship_fetches_a_settler_that_has_no_site_at_home():
    game = islands(("Trireme", BERTH), ("Settlers", PORT))
    sail, embark = (chosen(game, kind)[0] for kind in (facts.Sail, facts.Embark))
    assert game.map.grid.distance(sail.tile, PORT) <= 1
    assert embark == facts.Embark(2, 1, PORT)
    assert not chosen(game, facts.Join)


@pytest.mark.parametrize(("x", "sails"), [(3, True), (5, False)])
def test_a_passenger_lands_as_soon_as_its_ship_is_there(x, sails):
    game = islands(("Trireme", (x, 1)), ("Settlers", (x, 1)), aboard=True)
    advisor = Advisor(game)
    plans = {type(plan.action): plan.action for plan in advisor.decide()}
    assert game.map.tiles[plans[facts.Settle].site].continent == 2
    waits = advisor.kb.query(facts.DependsOn)
    assert (facts.DependsOn(plans[facts.Settle], plans.get(facts.Sail)) in waits) == sails


def test_the_voyage_is_dropped_when_the_land_is_taken():
    game = islands(("Trireme", BERTH), ("Settlers", PORT))
    advisor = Advisor(game)
    assert advisor.kb.query(facts.Pickup)
    abroad = {at: attrs.evolve(t, owner=1) for at, t in game.map.tiles.items() if t.continent == 2}
    advisor.update(game.with_tiles(abroad))
    assert not [plan for plan in advisor.plans() if isinstance(plan.action, facts.Embark)]
