"""Observing one player of a real server's game, and taking a seat that somebody holds."""

import contextlib
import itertools
from concurrent.futures import ThreadPoolExecutor

import pytest

from freeciv_tms.client import (
    FoundCity,
    Research,
    SeatWarning,
    ServerError,
    connect,
    private_server,
)
from tests.servers import TINY, every_version, program

pytestmark = pytest.mark.server


@contextlib.contextmanager
def game(version="3.0", user="ada", **settings):
    """A server, and a player in the first turn."""
    with (
        private_server(program=program(version), rivals=1, settings=TINY | settings) as server,
        connect(server.port, user=user) as player,
    ):
        player.start()
        yield server, player


@every_version
def test_an_observer_who_was_busy_gets_each_turn_as_the_player_had_it(version):
    with game(version, endturn=4) as (server, player), connect(server.port, user="eye") as eye:
        eye.observe()
        played = list(player.turns())
        seen = list(eye.positions())
    assert [each.turn for each in seen] == [1, 2, 3, 4]
    for ours, theirs in zip(seen, played, strict=True):
        assert (ours.player, ours.units, ours.map) == (theirs.player, theirs.units, theirs.map)


def test_a_move_within_a_turn_is_a_new_position():
    with game() as (server, player), connect(server.port, user="eye") as eye:
        eye.observe(player.game.player.nation)
        positions = eye.positions()
        assert not next(positions).cities
        settlers = next(unit for unit in player.game.units.values() if unit.type == "Settlers")
        player.give(FoundCity(settlers.id))
        assert next(positions).cities == player.game.cities
        [city] = player.game.cities.values()
        assert eye.whisper("Look.", city=city.id, tile=city.position)
        player.end_turn()
        x, y = player.game.map.grid.to_map(city.position)
        links = f'[l tgt="city" id={city.id}]{city.name}[/l]: Look. [l tgt="tile" x={x} y={y}]'
        assert any(links in packet["text"] for packet in player._state.messages)
        for act in (eye.end_turn, eye.start, lambda: eye.give(Research("Alphabet"))):
            with pytest.raises(ServerError, match="observ"):
                act()


@every_version
def test_an_observer_who_comes_before_the_player_takes_no_seat(version):
    with (
        ThreadPoolExecutor() as pool,
        private_server(program=program(version), rivals=1, settings=TINY) as server,
        connect(server.port, user="eye") as eye,
    ):
        begun = pool.submit(eye.observe)
        server._wait(lambda: "eye detaching" in server.log or begun.done(), "free the seat")
        with connect(server.port, user="ada") as player:
            player.start()
            begun.result(60)
            assert player.end_turn()
            assert [each.turn for each in itertools.islice(eye.positions(), 2)] == [1, 2]
            assert eye.game.player == player.game.player
            assert len(player.game.rivals) == 1


def test_the_turns_before_a_server_dies_come_before_the_error():
    with contextlib.ExitStack() as stack:
        with game() as (server, player):
            eye = stack.enter_context(connect(server.port, user="eye"))
            eye.observe()
            player.end_turn()
        positions = eye.positions()
        assert [next(positions).turn, next(positions).turn] == [1, 2]
        with pytest.raises(ServerError, match="connection"):
            next(positions)


def test_errors_name_the_players_and_the_servers_refusal():
    with game(allowtake="H") as (server, _), connect(server.port, user="eye") as eye:
        with pytest.raises(ServerError, match=r"no player 'Nobody'; choose from 0 \("):
            eye.observe("Nobody")
        with pytest.raises(ServerError, match=r"did not let us observe that player: .*observe"):
            eye.observe()
        with pytest.raises(ServerError, match=r"watch.*name a player to take"):
            eye.start()


@pytest.mark.parametrize(("user", "is_sent"), [("ada lovelace", True), (".ada", False)])
def test_a_whisper_is_private_or_is_not_sent(user, is_sent):
    with (
        game(user=user) as (server, player),
        connect(server.port, user="eye") as eye,
        connect(server.port, user="other") as other,
    ):
        eye.observe()
        other.observe()
        assert eye.whisper("[b]psst\n/quit " + "[" * 2000) == is_sent
        player.end_turn()
        assert any("[b]psst /quit [[[" in each.text for each in player.messages()) == is_sent
        player.close()
        server._wait(lambda: "Lost connection" in server.log, "notice")
        assert not eye.whisper("psst")
        assert not other.whisper("so that all that was sent is read")
        assert not any("psst" in each.text for each in other.messages())


def test_taking_the_seat_of_a_connected_human_is_warned_of():
    with game() as (server, player), connect(server.port) as usurper:
        number = player.game.player.number
        with pytest.warns(SeatWarning, match="from ada, who is connected.*watch"):
            usurper.start(player=number)
        assert usurper.game.player.number == number
