import json
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from scipy import stats

from freeciv_tms._errors import Error
from freeciv_tms.cli._experiment import subcommand
from freeciv_tms.lab import LabError, run_experiment
from tests.lab.races import Race

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def run(tmp_path):
    def run(experiment, **how):
        return run_experiment(experiment, results=tmp_path / "results", workers=0, **how).figures

    return run


@pytest.fixture
def played(monkeypatch):
    games, play = [], Race.play
    monkeypatch.setattr(Race, "play", lambda *game: games.append(game[1:]) or play(*game))
    return games


def test_intervals_are_those_of_a_paired_t_test(run):
    figures = run(Race())
    distance = figures["measures"]["distance"]
    low, high = stats.ttest_rel([11, 23, 31, 43], [10, 20, 30, 40]).confidence_interval()
    assert distance["difference"]["hare"] == pytest.approx({"value": 2, "low": low, "high": high})
    times = distance["ratio"]["hare"]
    assert 1 < times["low"] < times["value"] == 27 / 25 < times["high"]
    assert distance["improvement"]["hare"] == pytest.approx({k: v - 1 for k, v in times.items()})
    assert figures["measures"]["naps"]["ratio"] == {"hare": None}
    assert Path(figures["plot"]).read_bytes().startswith(b"\x89PNG")


def test_one_game_gives_no_interval(run):
    distance = run(Race(), seeds=range(1, 2))["measures"]["distance"]
    assert distance["mean"]["hare"] == {"value": 11, "low": None, "high": None}


def test_a_stopped_run_resumes(run, played):
    def stop(ended, crashed, total):
        if ended == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(Race(), progress=stop)
    resumed = run(Race())
    assert len(played) == len(set(played)) == 8
    assert run(Race(), fresh=True) == resumed
    assert len(played) == 16
    run(Race(), fresh="hare")
    assert played[16:] == [(seed, "hare") for seed in (1, 2, 3, 4)]
    with pytest.raises(LabError, match="no arm called 'fox'"):
        run(Race(), fresh="fox")


def test_other_settings_are_never_mixed_in(run, played, tmp_path):
    course = tmp_path / "course"
    for lead, text in [(1, "flat"), (2, "flat"), (2, "hill")]:
        course.write_text(text)
        run(Race(lead=lead, course=course), seeds=range(1, 2))
    assert len(played) == 6


def test_a_result_copied_from_other_settings_is_refused(run):
    one = range(1, 2)
    ours, theirs = (Path(run(Race(lead=lead), seeds=one)["results"]) for lead in (1, 2))
    shutil.copytree(theirs, ours, dirs_exist_ok=True)
    with pytest.raises(Error, match="another trial"):
        run(Race(lead=1), seeds=one)


@pytest.mark.parametrize(
    ("arm", "distance", "naps"),
    [("hare", [11, 10, 31, 43], [1, 4, 3, 4]), ("tortoise", [10, 43, 30, 40], [0, 0, 0, 0])],
)
def test_a_crash_is_counted_and_never_flatters_the_arm_under_test(run, arm, distance, naps):
    figures = run(Race(stumbles=arm))
    assert (figures["trials"], figures["crashed"]) == (8, 1)
    assert figures["crashes"] == [
        {"trial": f"seed 2, {arm}", "error": "RuntimeError: a rabbit hole"}
    ]
    assert figures["measures"]["distance"]["mean"][arm]["value"] == sum(distance) / 4
    assert figures["measures"]["naps"]["mean"][arm]["value"] == sum(naps) / 4
    assert run(Race())["crashed"] == 1


def test_a_broken_set_up_is_an_error_that_is_forgotten_once_mended(run):
    with pytest.raises(LabError, match=r"every trial crashed.*rabbit hole"):
        run(Race(stumbles="all"))
    assert run(Race())["crashed"] == 0


def test_results_of_format_1_are_read(run, played, tmp_path, monkeypatch):
    monkeypatch.setattr("freeciv_tms.lab._result_store.version", lambda package: "0.1.0")
    shutil.copytree(SAMPLES / "results-v1", tmp_path / "results")
    assert run(Race(), seeds=range(1, 2))["measures"]["distance"]["mean"]["hare"]["value"] == 11
    assert not played


def test_a_missing_extra_names_its_remedy(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(LabError, match=r"distributed.*pip install 'freeciv-tms\[lab\]'"):
        run(Race())


def test_bad_requests_are_refused(run, tmp_path):
    with pytest.raises(LabError, match="lead must be at least 0"):
        Race(lead=-1)
    with pytest.raises(LabError, match="nothing to run"):
        run(Race(), seeds=range(0))
    with pytest.raises(LabError, match="nowhere: cannot be read"):
        run(Race(course=tmp_path / "nowhere"))
    with pytest.raises(LabError, match="its own workers"):
        run(Race(), scheduler="tcp://127.0.0.1:1")


def test_fields_become_flags(tmp_path):
    flags = ["--lead", "5", "--seed", "3", "--games", "2", "--workers", "0", "--results", tmp_path]
    result = CliRunner().invoke(subcommand(Race), [*flags, "--json"])
    assert json.loads(result.stdout)["measures"]["distance"]["mean"]["hare"]["value"] == 41
    assert "race: 4/4, 0 crashed" in result.stderr
    table = CliRunner().invoke(subcommand(Race), flags).stdout
    assert "hare against tortoise, 2 paired games" in table
    assert "[slow] and $steady$" in table
