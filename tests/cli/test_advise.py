"""`advise` and `whatif`, and the loading of users' packs and decision-makers."""

import json
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from freeciv_tms.cli import main
from freeciv_tms.game import load_game
from tests.game.saves import BY_VERSION, CLASSIC, edited

EXAMPLES = Path(__file__).parents[2] / "examples"
WALLS = EXAMPLES / "walls_pack.py"


def run(*arguments):
    return CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)


def document(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def test_the_json_keeps_its_shape():
    advice = document("advise")
    assert (advice["turn"], advice["player"], advice["exact"]) == (81, 0, True)
    keys = {"city", "action", "pack", "turns", "costs", "benefits", "chosen", "reason"}
    assert all(keys <= plan.keys() and plan["reason"] for plan in advice["plans"])
    actions = [plan["action"] for plan in advice["plans"]]
    assert {"type": "Build", "building": "Temple"} in actions
    assert next(a for a in actions if a["type"] == "Improve").keys() == {"type", "tile", "extra"}
    assert {plan["city"] for plan in advice["plans"] if "tech" in plan["action"]} == {None}


def test_advice_is_grouped_by_city_and_starts_with_the_one_in_disorder():
    lines = run("advise", "--top", 1).stdout.splitlines()
    assert "Aleksandr Nevsky" in lines[0]
    assert lines[lines.index("Yekaterinburg") + 1].split()[:2] == ["1", "Urgent:"]


def test_a_plan_can_be_proved_by_its_number():
    short, full = (run("advise", "--why", 1, *more).stdout for more in ([], ["--full"]))
    assert short.splitlines()[0] == full.splitlines()[0]
    assert "Yekaterinburg is in disorder, 2 luxury short of order." in short
    assert "[the figures of Yekaterinburg]" in full
    assert "[the figures of Yekaterinburg]" not in short


def test_a_pack_adds_to_the_built_in_ones():
    plans = document("advise", "--pack", WALLS, "--city", "Moskva")["plans"]
    assert len({plan["city"] for plan in plans}) == 1
    assert {"walls", "worklist"} <= {plan["pack"] for plan in plans}
    assert next(plan for plan in plans if plan["pack"] == "walls")["turns"] > 0


def test_a_decider_replaces_the_default():
    plans = document("advise", "--decider", EXAMPLES / "thrifty_decider.py")["plans"]
    chosen = [plan for plan in plans if plan["chosen"]]
    assert len(chosen) > 1
    assert not any("gold" in plan["costs"] for plan in chosen[1:])


@pytest.mark.parametrize(
    "command",
    [["advise", "--pack"], ["whatif", "--city", "Tver", "--build", "Temple", "--pack"], ["check"]],
)
def test_a_pack_may_print_and_import_its_neighbours(tmp_path, monkeypatch, command):
    monkeypatch.setattr("sys.path", [*sys.path])
    (tmp_path / "chatter.py").write_text("WORD = 'hello'")
    source = f"{WALLS.read_text()}\nimport chatter\nprint(chatter.WORD)\n"
    (tmp_path / "mine.py").write_text(source)
    result = run(*command, tmp_path / "mine.py", "--json")
    assert json.loads(result.stdout)
    assert result.stderr == "hello\n"


def test_an_installed_pack_is_found_by_its_entry_point(tmp_path, monkeypatch):
    (tmp_path / "masonry.py").write_text(WALLS.read_text())
    info = tmp_path / "masonry-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: masonry\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[freeciv_tms.packs]\nramparts = masonry:pack\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "walls" in {plan["pack"] for plan in document("advise", "--pack", "ramparts")["plans"]}
    assert "installed: ramparts" in run("advise", "--pack", "rampart").stderr


@pytest.mark.parametrize(
    ("option", "source", "message"),
    [
        ("--pack", "pack = (\n", "mine.py:1:"),
        ("--pack", "\nimport no_such_module\n", "mine.py:2: ModuleNotFoundError"),
        ("--pack", "rules = 1\n", "defines no `pack`"),
        ("--pack", "raise SystemExit\n", "mine.py:1: SystemExit"),
        ("--pack", "pack = 1\n", "pack = Pack("),
        ("--decider", "decide = 1\n", "not a function"),
        ("--decider", "def decide(plans, kb):\n    return 1 / 0\n", "mine.py:2: ZeroDivisionError"),
        ("--decider", "def decide(plans, kb):\n    pass\n", "must return proposals"),
    ],
)
def test_a_broken_plugin_is_named_with_its_line(tmp_path, option, source, message):
    (tmp_path / "mine.py").write_text(source)
    result = run("advise", option, tmp_path / "mine.py", "--json")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["advise", "absent.sav"], "absent.sav"),
        (["advise", "--city", "Twer"], "Tver"),
        (["advise", "--city", "Atlantis"], "the sample game: there is no city"),
        (["whatif", "--city", "Tver", "--build", "Pub"], "the sample game: the ruleset has no"),
        (["advise", "--player", "Nobody"], "Nobody"),
        (["advise", "--goal", "science"], "science=8"),
        (["advise", "--goal", "culture=3"], "not a goal"),
        (["advise", "--why", "9999"], "run from 1"),
        (["whatif", "--city", "Tver"], "either --build"),
        (["whatif", "--city", "9999", "--build", "Temple"], "no city '9999'"),
        (["whatif", "--city", "Twer", "--build", "Temple"], "did you mean 'Tver'"),
        (["whatif", "--city", "Tver", "--build", "Tempel"], "Temple"),
        (["whatif", "--city", "Tver", "--tile", "(99, 9)", "--extra", "Road"], "no tile (99, 9)"),
        (["whatif", "--city", "Tver", "--tile", "7", "--extra", "Road"], "12,7"),
    ],
)
def test_bad_input_exits_2_with_the_cause(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_names_stay_text(tmp_path):
    name = document("cities", CLASSIC, "--player", 0)["cities"][0]["name"]
    save = edited(tmp_path, (f'"{name}"', '"[red]x\x1b[2J"'))
    output = run("advise", save, "--player", 0, "--all").stdout
    assert "[red]x" in output
    assert "\x1b" not in output


def test_whatif_finds_any_players_city():
    city = document("cities", CLASSIC)["cities"][-1]
    outcome = document("whatif", CLASSIC, "--city", city["id"], "--build", "university")
    assert outcome["before"] == city
    assert outcome["after"]["usage"]["gold"] > city["usage"]["gold"]
    assert outcome["legal"] is False


def test_whatif_in_words():
    text = run("whatif", "--city", "Yekaterinburg", "--build", "Temple").stdout
    assert "unhappy 1 -> 0" in text
    assert "- build Temple in Yekaterinburg" in text


def test_whatif_takes_a_tile_as_the_client_shows_it():
    save = BY_VERSION["3.0"]
    game = load_game(save)
    city = next(each for each in game.cities.values() if each.worked)
    tile = min(city.worked)
    location = game.map.grid.to_map(tile)
    asked = "whatif", save, "--city", city.id, "--extra", "Road", "--at"
    assert location != tile
    assert document(*asked, "{},{}".format(*location))["action"]["tile"] == list(tile)
    assert "no tile is known at (999, 9)" in run(*asked, "999,9").stderr
