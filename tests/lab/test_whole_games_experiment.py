"""`freeciv-tms experiment whole-games`."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from freeciv_tms.cli import main
from freeciv_tms.lab import Result, Trial, experiments
from tests.servers import program

WholeGames = experiments()["whole-games"]


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.server
def test_a_game_is_the_one_that_play_plays(tmp_path):
    game = "--server", program(), "--turns", 8, "--rivals", 1, "--set", "size=1", "--json"
    lab = "experiment", "whole-games", "--workers", 0, "--results", tmp_path, "--games", 1
    figures = json.loads(run(*lab, *game).stdout)
    played = json.loads(run("play", "--until-won", "--log", "-", *game).stdout)
    [row] = figures["games"]
    assert [row[key] for key in ("turn", "score", "cities")] == [
        8,
        played["score"],
        played["cities"],
    ]
    assert (row["ending"], row["cities_lost"]) == ("undecided", 0)
    assert row["rank"] == 1 + (row["best_rival"] > row["score"]) and row["best_rival"] > 0
    assert Path(figures["plot"]).stat().st_size > 0


@pytest.mark.server
def test_a_game_that_the_server_ends_is_judged_as_it_ended():
    settings = ("size", 1), ("endturn", 2)
    figures = WholeGames(rivals=1, set=settings, server=program()).run(Trial(1))
    assert figures["scores"][-1] == [3, figures["score"], figures["best_rival"]]


def ended(seed, ending, rank, cities, lost):
    scores = {"turn": 200, "score": 300, "best_rival": 200}
    return Result(
        Trial(seed),
        {**scores, "ending": ending, "rank": rank, "cities": cities, "cities_lost": lost},
    )


def test_a_crash_counts_as_last_and_shares_have_wilson_s_intervals():
    results = [ended(1, "won", 1, 18, 2), ended(2, "undecided", 1, 20, 0)]
    results += [ended(3, "destroyed", 3, 0, 10), Result(Trial(4), {}, "ServerError")]
    measures = WholeGames(rivals=4).report(results).figures["measures"]
    assert (measures["rank"]["value"], measures["rank"]["low"]) == (2.5, 1)
    assert measures["first"] == pytest.approx({"value": 0.5, "low": 0.15, "high": 0.85}, abs=1e-3)
    assert (measures["won"]["value"], measures["share_lost"]["value"]) == (0.25, 0.24)


def test_a_setting_without_a_value_is_refused(tmp_path):
    result = run("experiment", "whole-games", "--set", "size", "--results", tmp_path)
    assert result.exit_code == 2
    assert "is not like generator=ISLAND" in result.stderr
