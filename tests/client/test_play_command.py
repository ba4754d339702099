"""`freeciv-tms play`, as a user runs it."""

import json
import os
import signal
from pathlib import Path

import pytest
from click.testing import CliRunner

from freeciv_tms.cli import main
from freeciv_tms.client import private_server
from freeciv_tms.game import load_game
from tests.client.tables import stage
from tests.servers import every_version, program


def play(*arguments):
    return CliRunner().invoke(main, ["play", *map(str, arguments)])


def small_game(*arguments):
    return play("--server", program(), "--set", "size=1", "--json", *arguments)


@pytest.mark.server
def test_a_game_is_played_logged_saved_and_played_on(tmp_path):
    log, save = tmp_path / "log.jsonl", tmp_path / "end.sav.gz"
    standing = json.loads(
        small_game("--turns", 6, "--rivals", 1, "--log", log, "--save", save).stdout
    )
    game = load_game(save)
    assert standing.pop("orders")["applied"] > 0
    assert standing == {
        "turn": 6,
        "cities": len(game.cities),
        "citizens": sum(city.size for city in game.cities.values()),
        "techs": len(game.player.techs),
        "score": game.player.score,
        "alive": True,
        "over": False,
        "won": False,
        "winners": [],
    }
    decisions = [json.loads(line) for line in log.read_text().splitlines()]
    assert decisions[0]["turn"] == 1
    assert all(decision["reason"] for decision in decisions)

    later = play("--server", program(), "--load", save, "--turns", 3, "--log", "-")
    assert f"{game.player.name} ({game.player.nation}), turn 8:" in later.stdout
    assert "turn 7" in later.stderr


@pytest.mark.server
def test_freeciv_s_own_ai_takes_our_seat_on_the_same_map(tmp_path):
    games = {}
    for seat in ("agent", "hard"):
        save, log = tmp_path / seat, tmp_path / "log"
        result = small_game(
            "--seat", seat, "--turns", 5, "--rivals", 0, "--save", save, "--log", log
        )
        games[seat] = load_game(save)
    assert json.loads(result.stdout)["orders"] == {"applied": 0, "refused": 0, "stale": 0}
    ours, theirs = games.values()
    assert (ours.player.ai_level, theirs.player.ai_level) == (None, "Hard")
    assert ours.player.nation == theirs.player.nation
    assert theirs.cities
    shared = ours.map.tiles.keys() & theirs.map.tiles.keys()
    assert {ours.map.tiles[at].terrain == theirs.map.tiles[at].terrain for at in shared} == {True}


LAUNCHING = """
from freeciv_tms.engine import ANY, Pack, when
from freeciv_tms.facts import LaunchSpaceship, Plan, PlanBenefit, Turn
pack = Pack("launching")
@pack.rule
def launch():
    "The ship is ready."
    action = LaunchSpaceship()
    return when(Turn(ANY)).then(Plan(action), PlanBenefit(action, 100, "gold"))
"""
GIVING_UP = """
from freeciv_tms.client import Disband
from freeciv_tms.engine import Pack
from freeciv_tms.facts import Settle
pack = Pack("giving_up")
methods = {Settle: lambda action, game: [Disband(unit) for unit in game.units]}
"""


@every_version
def test_it_plays_until_a_spaceship_wins(version, tmp_path):
    save, end, log, pack = (tmp_path / name for name in ("a.sav.gz", "z.sav", "log.jsonl", "p.py"))
    pack.write_text(LAUNCHING)
    with stage(version, still=False) as t:
        t.found()
        with t.edit() as scene:
            scene.spaceship(0)
        t.server.save(save)
        leader = t.game.player.name
    game = "--server", program(version), "--load", save, "--pack", pack, "--until-won"
    result = json.loads(play(*game, "--json", "--log", log, "--save", end).stdout)
    assert (result["won"], result["winners"]) == (True, [{"player": 0, "leader": leader}])
    *decisions, last = map(json.loads, log.read_text().splitlines())
    assert [each["type"] for each in decisions].count("LaunchSpaceship") == 1
    assert last == {"type": "Result", **result}
    assert load_game(end, 0).player.spaceship.state == "arrived"


@pytest.mark.server
def test_it_names_the_rival_whose_spaceship_wins(tmp_path):
    with stage(still=False) as t:
        t.city(t.row(1)[0], owner=1)
        with t.edit() as scene:
            scene.spaceship(1)
            scene.set(1, "spaceship.state", 2)
            scene.set(1, "spaceship.launch_year", -4100)
        save, rival = t.server.save(tmp_path / "a.sav.gz"), t.game.rivals[1]
    result = play("--server", program(), "--load", save, "--log", "-")
    assert result.stdout.endswith(f"The game is won by {rival.name} ({rival.nation}).\n")


@every_version
@pytest.mark.parametrize("rivals", [1, 2])
def test_it_says_when_we_are_destroyed(version, rivals, tmp_path):
    (pack := tmp_path / "p.py").write_text(GIVING_UP)
    game = "--server", program(version), "--set", "size=1", "--rivals", rivals, "--pack", pack
    result = play(*game, "--log", "-", "--patience", 20)
    assert result.exit_code == 0, result.stderr
    assert "Our nation was destroyed." in result.stdout
    assert (") is left." in result.stdout) == (rivals == 1)


@pytest.mark.server
def test_it_says_when_nobody_has_won():
    game = "--server", program(), "--set", "size=1", "--rivals", 1, "--log", "-"
    assert "is over, and nobody has won." in play(*game, "--set", "endturn=2").stdout
    cut_short = play(*game, "--until-won", "--turns", 2)
    assert cut_short.stdout.endswith("Nobody has won yet.\n")
    assert cut_short.stderr.endswith("turn 2: Nobody has won yet.\n")


@pytest.mark.server
def test_the_log_survives_the_server(tmp_path):
    log, decider = tmp_path / "log", tmp_path / "saboteur.py"
    with private_server(program=program(), settings={"size": 1}) as server:
        decider.write_text(
            "import itertools, os\n"
            "from freeciv_tms.agent import by_need\n"
            "calls = itertools.count()\n"
            "def decide(proposals, kb):\n"
            "    if next(calls) == 4:\n"
            f"        os.kill({server.pid}, {signal.SIGKILL.value})\n"
            "    return by_need(proposals, kb)\n"
        )
        result = play("--connect", f"127.0.0.1:{server.port}", "--decider", decider, "--log", log)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "connection" in result.stderr
    assert str(log) in result.stderr
    assert log.read_text().startswith("turn 1")
    assert "with the Settlers" in log.read_text()


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--connect", "127.0.0.1:port"], "is not like localhost:5556"),
        (["--connect", "127.0.0.1:1", "--seed", 3], "--seed cannot be used with --connect"),
        (["--load", "game.sav", "--rivals", 3], "--rivals cannot be used with --load"),
        (["--seat", "hard", "--without", "wonders"], "need --seat agent"),
        (["--set", "size"], "is not like generator=ISLAND"),
        (["--pack", "nonesuch.py"], "nonesuch.py"),
        (["--server", "nonesuch"], "no such program"),
        (["--save", Path("nonesuch", "end.sav")], "does not exist"),
        (["--log", Path(os.devnull, "log")], "cannot write the log"),
    ],
)
def test_bad_input_is_named_before_a_game_is_played(arguments, complaint):
    result = play(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr


@pytest.mark.server
def test_what_a_decider_prints_stays_out_of_the_json(tmp_path):
    decider = tmp_path / "chatty.py"
    decider.write_text(
        "print('loaded')\ndef decide(plans, kb):\n    print('asked')\n    return []\n"
    )
    result = small_game("--turns", 1, "--rivals", 0, "--decider", decider, "--log", "-")
    assert json.loads(result.stdout)["turn"] == 1
    assert result.stderr.startswith("loaded\nasked\n")


@pytest.mark.server
def test_a_full_disk_under_the_log_is_one_message():
    result = small_game("--turns", 2, "--rivals", 0, "--log", "/dev/full")
    assert result.exit_code == 2
    assert result.stderr == "Error: cannot write the log to /dev/full: No space left on device\n"


@pytest.mark.server
@pytest.mark.parametrize("ruleset", ["alien", "multiplayer"])
def test_a_city_is_founded_under_rulesets_with_armed_settlers_or_for_several_humans(ruleset):
    result = small_game("--ruleset", ruleset, "--turns", 6, "--rivals", 0, "--log", "-")
    assert json.loads(result.stdout)["cities"] > 0
