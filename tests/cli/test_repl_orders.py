"""The REPL's units, rules and orders, and observing from it."""

import re

import pytest
from click.testing import CliRunner

from freeciv_tms import load_game
from freeciv_tms.cli import main
from freeciv_tms.client import Client, connect, private_server
from tests.cli.test_repl import EXAMPLE, session
from tests.servers import TINY, program


@pytest.fixture
def server():
    with private_server(program=program(), rivals=1, settings=TINY) as running:
        yield running


def test_units_are_listed_by_city_and_by_type():
    game = load_game()
    everything, workers, in_tver, typo = session(
        "units", "units workers", "units Tver", "units Tvre", status=2
    )
    assert sorted(map(int, re.findall(r"(?m)^ ?(\d+) [A-Z]", everything))) == sorted(game.units)
    assert workers.count("Workers") == sum(unit.type == "Workers" for unit in game.units.values())
    assert in_tver.count("in Tver") == len(game.units_at(game.city("Tver").position))
    assert "did you mean 'Tver'" in typo


def test_a_rule_is_shown_as_it_is_written():
    _, listed, typo = session(f"load {EXAMPLE}", "rule walls", "rule wals", status=2)
    name = re.search(r"walls\.(\w+)", listed)[1]
    _, shown = session(f"load {EXAMPLE}", f"rule {name}")
    heading, source = shown.split("\n", 1)
    assert heading.startswith(f"walls.{name} {EXAMPLE}:")
    assert source.startswith(f"@pack.rule\ndef {name}(")
    assert ".then(" in source
    assert source in re.sub(" +", " ", EXAMPLE.read_text())
    assert "did you mean 'walls'" in typo


def test_orders_are_listed_but_need_a_live_game():
    listed, refused = session("order", "order Research(Writing)", status=2)
    assert "Move(unit, path)" in listed
    assert "takes a live game" in refused


@pytest.mark.server
def test_orders_take_tiles_as_units_shows_them(server):
    with connect(server.port) as client:
        client.start()
        game = client.game
    settlers, *_, explorer = game.units.values()
    grid, terrains = game.map.grid, game.ruleset.terrains
    around = grid.neighbours(explorer.position)
    goal = grid.to_map(next(p for p in around if not terrains[game.map.tiles[p].terrain].oceanic))
    founded, moved, listed, refused, short, unknown = session(
        f"order FoundCity({settlers.id})",
        f"order Move({explorer.id}, [{goal}])",
        f"units {explorer.type}",
        "order Research(Railroad)",
        "order Produce(Temple)",
        "order Produse(1, Temple)",
        arguments=["--connect", f"127.0.0.1:{server.port}"],
        status=2,
    )
    assert founded == moved == "Done.\n"
    assert str(goal) in listed
    assert "order was refused: Railroad needs" in refused
    assert "the form is Produce(city, name)" in short
    assert "did you mean 'Produce'" in unknown


@pytest.mark.server
def test_observing_leaves_the_seat_and_taking_it_is_warned_of(server):
    address = ["--connect", f"127.0.0.1:{server.port}"]
    with connect(server.port, user="ada") as player:
        player.start()
        plans, *refusals = session(
            "plans", "do 1", "order Research(Alphabet)", "end turn",
            arguments=[*address, "--observe"], status=2,
        )  # fmt: skip
        assert "ound a city" in plans
        assert all("only observes" in refusal for refusal in refusals)
        assert player.end_turn()
        taking = CliRunner().invoke(main, ["repl", *address, "--player", "ada"], input="")
    assert re.match(r"warning: taking the seat of .* from ada.*--observe", taking.stderr)


@pytest.mark.server
def test_an_observer_waits_for_the_next_turn(server, monkeypatch):
    with connect(server.port, user="ada") as player:
        player.start()
        positions = Client.positions
        monkeypatch.setattr(Client, "positions", lambda eye: player.end_turn() and positions(eye))
        [waited] = session("wait", arguments=["--connect", f"127.0.0.1:{server.port}", "--observe"])
    assert waited.startswith("Turn 2")
