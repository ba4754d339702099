"""The `cities` command, and the experiments on government and placement."""

import json
import lzma
from pathlib import Path

import pytest
from click.testing import CliRunner

from freeciv_tms.cli import main
from tests.servers import program

SAVE = Path(__file__).parent.parent / "saves" / "classic-s1-t100.sav.xz"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def experiment(folder, *arguments):
    done = run("experiment", *arguments, "--workers", 0, "--results", folder, "--json")
    assert done.exit_code == 0, done.output
    return json.loads(done.stdout)


def test_cities_lists_every_players_cities_or_one_players():
    everyones = json.loads(run("cities", SAVE, "--json").stdout)
    assert (everyones["turn"], everyones["ruleset"], everyones["exact"]) == (100, "classic", True)
    assert {city["player"] for city in everyones["cities"]} == {0, 1, 2, 3, 4}
    first = everyones["cities"][0]
    assert (first["id"], first["name"], first["surplus"]["shield"]) == (126, "Guánica", 11)
    polish = json.loads(run("cities", SAVE, "--player", "polish", "--json").stdout)["cities"]
    assert polish == [city for city in everyones["cities"] if city["player"] == 4]


def test_the_table_marks_disorder():
    lines = run("cities", "--player", "Russian").stdout.splitlines()
    assert "disorder" in next(line for line in lines if "Yekaterinburg" in line)


def test_a_name_stays_text_in_the_table(tmp_path):
    save = tmp_path / "game.sav"
    save.write_bytes(lzma.decompress(SAVE.read_bytes()).replace(b'"Kobe"', b'"[red]\x1b[2JUr"'))
    table = run("cities", save).stdout
    assert "[red] [2JUr" in table


def test_a_player_who_is_not_there_is_a_bad_input():
    done = run("cities", SAVE, "--player", "Nobody")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "Nobody" in done.stderr


def test_the_government_experiment_on_the_sample(tmp_path):
    figures = experiment(tmp_path, "government", "--sample")
    assert figures["want_ratio"] >= 0.98
    assert figures["evaluated_share"] <= 0.15
    assert figures["want_ratio_by_hints"]["wrong hints"] < figures["want_ratio"]
    assert figures["same_despite_wrong_hints"] == figures["positions"] > 0


def test_the_placement_experiment_on_a_save(tmp_path):
    figures = experiment(tmp_path, "placement", "--saves", SAVE)
    assert figures["by_city"]["worse"] == figures["by_empire"]["worse"] == 0
    assert 0 < figures["better_share"] < 1


def test_an_experiment_names_a_save_that_is_missing(tmp_path):
    done = run("experiment", "placement", "--saves", tmp_path / "lost.sav", "--results", tmp_path)
    assert done.exit_code == 2
    assert "lost.sav" in done.stderr


@pytest.mark.server
def test_without_saves_an_experiment_plays_a_game(tmp_path):
    figures = experiment(tmp_path, "placement", "--games", 1, "--turns", 12, "--server", program())
    assert (figures["source"], figures["empires"]) == ("1 all-AI game", 12)


@pytest.mark.server
def test_paired_games_play_both_arms(tmp_path):
    options = ("--games", 1, "--turns", 6, "--server", program())
    figures = experiment(tmp_path, "government-games", *options)
    means = figures["measures"]["citizens"]["mean"]
    assert figures["crashed"] == 0
    assert [mean["value"] > 0 for mean in means.values()] == [True, True]
