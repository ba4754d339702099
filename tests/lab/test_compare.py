"""`freeciv-tms experiment compare`."""

import json

import attrs
import pytest
from click.testing import CliRunner

from freeciv_tms.cli import main
from freeciv_tms.economy import Economy
from freeciv_tms.game import load_game
from freeciv_tms.lab import experiments
from freeciv_tms.lab._compare import _troubles
from tests.game.saves import CLASSIC
from tests.servers import program

IDLE = "def decide(proposals, kb):\n    return []\n"


def compare(folder, *arguments):
    common = "experiment", "compare", "--workers", 0, "--results", folder / "results", "--json"
    return CliRunner().invoke(main, list(map(str, (*common, *arguments))))


@pytest.mark.server
def test_an_agent_that_does_nothing_loses_on_every_seed(tmp_path):
    (tmp_path / "idle.py").write_text(IDLE)
    game = "--server", program(), "--games", 2, "--turns", 4
    figures = json.loads(compare(tmp_path, *game, "--decider", tmp_path / "idle.py").stdout)
    cities = figures["measures"]["cities"]
    assert (figures["trials"], figures["crashed"]) == (4, 0)
    assert cities["mean"]["changed"]["value"] == 0 < cities["mean"]["baseline"]["value"]
    assert cities["difference"]["changed"]["low"] < 0


@pytest.mark.server
def test_arms_that_play_alike_from_a_save_tie_and_a_failing_plug_in_is_named(tmp_path):
    (tmp_path / "bad.py").write_text(
        "from freeciv_tms.engine import Pack\npack = Pack('bad')\nobservers = [lambda g: 1 / 0]\n"
    )
    game = "--server", program(), "--load", CLASSIC, "--player", 1, "--turns", 2
    figures = json.loads(compare(tmp_path, *game, "--pack", tmp_path / "bad.py").stdout)
    measures = figures["measures"]
    assert measures["cities"]["mean"]["changed"]["value"] >= len(load_game(CLASSIC, 1).cities)
    assert {each["difference"]["changed"]["value"] for each in measures.values()} == {0}
    [warning] = figures["warnings"]
    assert warning.startswith(f"changed: {tmp_path / 'bad.py'}:3: ZeroDivisionError")


def test_an_unknown_setting_is_refused_before_any_game(tmp_path):
    result = compare(tmp_path, "--base-tune", "horizon=9")
    assert result.exit_code == 2
    assert "did you mean 'basics.horizon'?" in result.stderr
    assert not (tmp_path / "results").exists()


def test_the_files_of_packs_count_among_the_options(tmp_path):
    (idle := tmp_path / "idle.py").write_text(IDLE)
    assert experiments()["compare"](base_decider=f"{idle}:decide").files == (idle,)


def test_starving_and_rioting_cities_are_counted():
    game = load_game()
    assert _troubles(game) == {"famines": 0, "disorder": 1}
    city = Economy(game).city("Tver").city
    idle = attrs.evolve(city, worked=frozenset(), specialists={"elvis": city.size}, food_stock=0)
    assert _troubles(game.with_city(idle))["famines"] == 1
