import json
import lzma
import shutil
from pathlib import Path

import attrs
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure

from freeciv_tms.cli import main
from freeciv_tms.lab import LabError, Result, Trial, experiments
from freeciv_tms.learning import Chronicle, OpponentModel
from tests.servers import program

DATA = Path(__file__).parents[1] / "learning" / "opponents"
Study = experiments()["opponent-model"]


@pytest.fixture(scope="module")
def results():
    files = {seed: DATA / f"chronicle-{seed}.json.xz" for seed in (5, 10)}
    return [Result(Trial(n), json.loads(lzma.decompress(f.read_bytes()))) for n, f in files.items()]


def command(tmp_path, *flags):
    common = ["--workers", "0", "--results", tmp_path / "results", "--json"]
    return CliRunner().invoke(main, ["experiment", "opponent-model", *common, *flags])


def test_each_game_is_judged_by_the_other_beside_the_baselines(results, tmp_path):
    study = Study(save_model=tmp_path / "model.json")
    report = study.report([*results, Result(Trial(3), {}, "crashed")])
    figures, methods = report.figures, report.figures["methods"]
    assert (figures["games"], figures["outbreaks"]["declared"]) == (2, 24)
    assert methods["always peace"]["balanced_accuracy"] == methods["always peace"]["auc"] == 0.5
    assert figures["balanced_accuracy"] > methods["paper's method"]["balanced_accuracy"]
    assert figures["paper_question"]["methods"]["same as last turn"]["accuracy"] > 0.9
    assert OpponentModel.load(tmp_path / "model.json").games == 2

    first, second = (Chronicle.from_json(result.figures) for result in results)
    warned = []
    for test, training in [(first, second), (second, first)]:
        model = OpponentModel.fit([training])
        risks = model.replay(test)
        cases = [(*p, t) for p in test.sightings for t, war in test.outcomes(*p).items() if war]
        warned += [risks[case] >= model.alarm for case in cases]
    assert methods["opponent model"]["recall"] == pytest.approx(sum(warned) / len(warned))

    figure = Figure()
    study.plot(results, report, figure)
    assert len(figure.axes[0].patches) == len(methods)


def test_a_copy_of_a_game_cannot_pass_for_an_unseen_one(results):
    with pytest.raises(LabError, match="same game"):
        Study().report([results[0], attrs.evolve(results[0], trial=Trial(6))])


def test_a_users_saves_are_read_and_a_bad_folder_is_listed(tmp_path):
    shutil.copytree(DATA / "series", tmp_path / "mine")
    (tmp_path / "empty").mkdir()
    folders = ["--saves", tmp_path / "mine", "--saves", tmp_path / "empty"]
    figures = json.loads(command(tmp_path, *folders, "--model", DATA / "model-v1.json").stdout)
    assert (figures["games"], figures["wars"], figures["crashed"]) == (1, 2, 1)
    assert "at least two saves" in figures["crashes"][0]["error"]


def test_one_game_is_not_enough_to_learn_and_test(tmp_path):
    result = command(tmp_path, "--games", "1")
    assert result.exit_code == 2
    assert "two games" in result.stderr


@pytest.mark.server
def test_games_are_made_on_a_real_server(tmp_path):
    game = ["--seed", "5", "--games", "1", "--turns", "42", "--server", program()]
    figures = json.loads(command(tmp_path, *game, "--model", DATA / "model-v1.json").stdout)
    assert figures["wars"] >= 1
    assert figures["outbreaks"]["first contact"] >= 1
