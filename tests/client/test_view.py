"""The game that packets give is the game that a save gives, and it is kept up by differences."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from benchmarks.prices import differences
from freeciv_tms.client import Disband, Move, ServerError, connect, private_server
from freeciv_tms.game import load_game, load_ruleset
from tests.client.tables import QUIET_WORLD, table
from tests.servers import every_version, program

SAVES = Path(__file__).parents[1] / "saves"


def assert_same_actions(sent, shipped):
    def ways(ruleset):
        return sorted(ruleset.enablers)

    assert ways(sent) == ways(shipped)
    assert sent.actions == shipped.actions
    assert len(sent.actions) > 15


@every_version
@pytest.mark.parametrize("ruleset", ["alien", "civ1", "civ2", "multiplayer", "sandbox"])
def test_the_other_stock_rulesets_enable_the_same_actions_live_and_shipped(version, ruleset):
    with table(version, ruleset=ruleset) as t:
        sent = t.game.ruleset
    shipped = load_ruleset(ruleset, version=sent.version)
    assert_same_actions(sent, shipped)
    assert (sent.techs, sent.extras) == (shipped.techs, shipped.extras)


@every_version
@pytest.mark.parametrize("ruleset", ["classic", "civ2civ3"])
def test_packets_and_a_save_of_the_same_moment_agree(version, ruleset, tmp_path):
    with table(version, seat="hard", ruleset=ruleset, rivals=2, seed=2) as t:
        for _ in range(30):
            t.client.end_turn()
        live = t.game
        saved = load_game(t.server.save(tmp_path / "game.sav.gz"), live.player.number)

    sent, shipped = live.ruleset, saved.ruleset
    for part in ("name", "version", "parameters", "terrains", "buildings", "techs", "effects"):
        assert getattr(sent, part) == getattr(shipped, part)
    for part in ("governments", "specialists", "multipliers"):
        assert getattr(sent, part) == getattr(shipped, part)
    assert_same_actions(sent, shipped)
    assert sent.extras == shipped.extras
    assert sent.unit_types == shipped.unit_types

    assert len(live.cities) > 1
    assert differences(live, saved) == []
    for position in sorted(live.map.tiles)[::10]:
        assert live.works(position) == saved.works(position)


@pytest.mark.server
def test_a_move_leaves_all_else_the_same_objects():
    with table(seed=3, rivals=1) as t:
        city, worker = t.found(), t.unit("Workers")
        before = t.game
        assert t.game is before
        t.client.give(Move(worker.id, t.land_near(city.position)[:1]))
        after = t.game
    assert after.units[worker.id].position != before.units[worker.id].position == city.position
    assert all(after.units[id] is unit for id, unit in before.units.items() if id != worker.id)
    assert all(after.map.tiles[at] is tile for at, tile in before.map.tiles.items())
    for part in ("ruleset", "cities", "player", "rivals", "settings"):
        assert getattr(after, part) is getattr(before, part)


@every_version
def test_nothing_is_known_of_a_rival_never_met(version):
    with table(version, seed=3, rivals=1, settings={"size": 4}) as t:
        game = t.game
    rival = game.rivals[1]
    assert (rival.relation, rival.relations) == ("Never met", {})
    assert {rival.gold, rival.score, rival.government, rival.techs} == {None}
    assert not game.foreign_units
    assert len(game.map.tiles) < 40


@pytest.mark.server
def test_a_modpack_s_rules_come_from_the_server(tmp_path):
    stock = Path(program()).parents[1] / "share/games/freeciv/classic"
    units = shutil.copytree(stock, tmp_path / "dear") / "units.ruleset"
    units.write_text(units.read_text().replace("build_cost    = 10", "build_cost    = 17"))
    with table(ruleset=units.parent) as t:
        assert t.game.ruleset.unit_types["Warriors"].cost == 17


@pytest.mark.server
def test_a_data_file_is_stood_in_for():
    stock = Path(program()).parents[1] / "share/games/freeciv/classic/units.ruleset"
    text = stock.read_text().replace("build_cost    = 10", "build_cost    = 19")
    with table(data={"classic/units.ruleset": text}) as t:
        assert t.game.ruleset.unit_types["Warriors"].cost == 19


@pytest.mark.server
def test_a_saved_game_is_played_on():
    with (
        private_server(
            program=program(), save=SAVES / "classic-s1-t100.sav.xz", settings={"timeout": 0}
        ) as server,
        connect(server.port) as client,
    ):
        with pytest.raises(ServerError, match="call start"):
            client.figures()
        with pytest.raises(ServerError, match=r"name a player to take: 0 \("):
            client.start()
        with pytest.raises(ServerError, match="no player 'Nobody'"):
            client.start(player="Nobody")
        client.start(player=1)
        assert (client.game.turn, client.game.player.number) == (100, 1)
        assert client.game.player.ai_level is None
        assert client.figures().keys() == client.game.cities.keys() != set()
        assert client.end_turn()


@every_version
def test_a_running_game_is_joined_again_where_it_was_left(version):
    with table(version, seed=3) as t:
        city = t.found()
        t.client.end_turn()
        t.client.close()
        with connect(t.server.port) as again:
            again.start()
            assert (again.game.turn, again.game.cities) == (2, t.game.cities)
            assert again.end_turn()
            assert again.game.cities[city.id].food_stock > t.game.cities[city.id].food_stock


@every_version
def test_another_player_is_taken_in_a_running_game(version):
    with table(version, seed=3, rivals=1) as t:
        t.found()
        for _ in range(5):
            t.client.end_turn()
        theirs = t.game.rivals[1].name
        t.client.start(player=theirs.upper())
        assert (t.game.player.name, t.game.player.ai_level) == (theirs, None)
        assert {city.owner for city in t.game.cities.values()} == {1}
        assert t.client.figures().keys() == t.game.cities.keys()


@every_version
def test_the_game_ends_at_its_last_turn(version):
    with table(version, seed=3, settings={"endturn": 3}) as t:
        city = t.found()
        news = [message for message in t.client.messages() if message.tile == city.position]
        assert [message.text for message in news] == [f"You have founded {city.name}."]
        assert [t.client.end_turn() for _ in range(4)] == [True, True, False, False]
        assert t.client.game.player.score > 0


@every_version
def test_the_game_is_over_for_a_nation_without_cities_or_units(version):
    with table(version, rivals=2) as t:
        assert all(t.client.give(Disband(unit)) for unit in t.game.units)
        assert not t.client.end_turn()
        assert not t.game.player.is_alive


@pytest.mark.server
def test_players_may_move_one_after_another():
    with table(rivals=2, settings={"phasemode": "PLAYER"}) as t:
        assert [t.client.end_turn() and t.game.turn for _ in range(3)] == [2, 3, 4]


@every_version
def test_a_human_who_leaves_in_mid_phase_is_not_waited_for_without_turnblock(version):
    settings = QUIET_WORLD | {"phasemode": "PLAYER", "turnblock": False}
    with (
        private_server(program=program(version), rivals=1, settings=settings) as server,
        connect(server.port) as ours,
        connect(server.port, user="guest") as theirs,
        ThreadPoolExecutor() as waiting,
    ):
        their_phase = waiting.submit(theirs.start)
        ours.start()
        our_phase = waiting.submit(ours.end_turn)
        their_phase.result()
        theirs.close()
        assert our_phase.result()
        assert ours.game.turn == 2
