"""A save's view, and the work held to be legal in it, against a real server that loads the save."""

import attrs
import pytest

from freeciv_tms.client import Alter, FoundCity, Wake, Work, connect, private_server
from freeciv_tms.game import load_game
from tests.game.saves import BY_VERSION, with_human
from tests.servers import program

pytestmark = pytest.mark.server


@pytest.fixture(scope="module", params=BY_VERSION)
def session(request, tmp_path_factory):
    """A server that has loaded a save, and a client in the seat of its largest nation."""
    original = BY_VERSION[request.param]
    save = with_human(tmp_path_factory.mktemp("save"), original, load_game(original).player.number)
    with (
        private_server(save=save, program=program(request.param)) as server,
        connect(server.port) as client,
    ):
        client.start()
        yield server, client


def new_units(server, client, kind, positions):
    """Put a unit on each tile, and return those units."""
    game = client.game
    owner, unit_type = f"find.player({game.player.number})", f'find.unit_type("{kind}")'
    for x, y in positions:
        tile = f"find.tile({y * game.map.grid.width + x})"
        server.command(f"lua cmd edit.create_unit({owner}, {tile}, {unit_type}, 0, nil, -1)")
    client.figures()  # a round trip, after which the units have arrived
    return [unit for unit in client.game.units.values() if unit.id not in game.units]


def free_land(game):
    """One tile of each sort, as far as terrain, extras and ownership go."""
    sorts = {
        (tile.terrain, tile.extras, tile.owner): position
        for position, tile in game.map.tiles.items()
        if position in game.map.seen
        and "Land" in game.ruleset.terrains[tile.terrain].native_to
        and "Hut" not in tile.extras
        and not game.units_at(position)
        and not game.city_at(position)
    }
    return list(sorts.values())[:25]


def test_a_view_is_what_the_server_sends(session, tmp_path):
    server, client = session
    client.figures()
    live, saved = client.game, load_game(server.save(tmp_path / "now.sav"))
    assert saved.map == live.map
    assert saved.foreign_units == live.foreign_units
    assert saved.foreign_cities == live.foreign_cities
    assert saved.wonders == live.wonders
    assert attrs.evolve(saved.settings, switches=live.settings.switches) == live.settings
    for part in ("terrains", "extras", "buildings", "techs", "governments"):
        assert getattr(saved.ruleset, part) == getattr(live.ruleset, part)


def test_legal_work_is_what_the_server_accepts(session):
    server, client = session
    workers = new_units(server, client, "Engineers", free_land(client.game))
    assert len(workers) > 10
    for worker in workers:
        game, accepted = client.game, set()
        tile = game.map.tiles[worker.position]
        orders = {name: Work(worker.id, name) for name in game.ruleset.extras.keys() - tile.extras}
        orders |= {
            name: Alter(worker.id, name) for name in game.ruleset.terrains.keys() - {tile.terrain}
        }
        for name, order in orders.items():
            if client.give(order):
                accepted.add(name)
                client.give(Wake(worker.id))
        works = [w for w in game.works(worker.position, unit=worker) if w.activity != "clean"]
        assert {work.extra or work.result.terrain for work in works} == accepted, tile


def test_a_city_can_be_founded_where_the_server_agrees(session):
    server, client = session
    game = client.game
    legal = [position for position in sorted(game.map.seen) if game.can_found_city(position)]
    places = [position for position in legal if not game.units_at(position)][:3]
    for settler in new_units(server, client, "Settlers", places + free_land(game)):
        expected = client.game.can_found_city(settler.position, unit=settler)
        assert bool(client.give(FoundCity(settler.id))) == expected, settler
