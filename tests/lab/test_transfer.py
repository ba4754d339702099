"""The transfer experiment, on a real server and cut short."""

import pytest

from freeciv_tms.lab import experiments, run_experiment
from tests.servers import program


@pytest.mark.server
def test_training_helps_in_another_city_and_nothing_beats_the_optimum(tmp_path):
    transfer = experiments()["transfer"](sequence=2, server=program())
    figures = run_experiment(transfer, seeds=range(1, 3), results=tmp_path, workers=0).figures
    curves = figures["curves"]
    assert figures["sequences"] == 2
    assert [first for first, _ in figures["maps"]] == [100, 200]
    assert figures["initial_gain"] == pytest.approx(
        curves["trained"][0] / curves["untrained"][0] - 1
    )
    assert curves["random placement"][0] < curves["trained"][0] <= curves["exact optimum"][0]
    assert figures["initial_gain"] > 0
    assert figures["analogy_over_look_up"]["initial_gain"] == pytest.approx(
        curves["trained"][0] / curves["trained, look-up only"][0] - 1
    )
