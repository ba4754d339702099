import json

import attrs
from click.testing import CliRunner

from freeciv_tms.cli import main
from freeciv_tms.learning import OpponentModel


def advise(*flags):
    return CliRunner().invoke(main, ["advise", *flags])


def foreseen(advice):
    return {t["player"] for t in advice["threats"] if "%" in t["reason"]}


def test_advice_names_the_threats_with_their_odds():
    advice = json.loads(advise("--json").stdout)
    assert "Grover Cleveland" in foreseen(advice)
    said = " ".join(advise().stdout.split())
    assert all(threat["reason"] in said for threat in advice["threats"])


def test_a_users_model_takes_the_place_of_the_shipped_one(tmp_path):
    calm = tmp_path / "calm.json"
    result = advise("--opponent-model", calm)
    assert (result.exit_code, "calm.json" in result.stderr) == (2, True)
    attrs.evolve(OpponentModel.load(), alarm=0.99).save(calm)
    assert not foreseen(json.loads(advise("--json", "--opponent-model", calm).stdout))
