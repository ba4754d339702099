"""A user may start from a copy of a built-in pack: unchanged, it changes nothing."""

import importlib.util
import shutil
import sys
from pathlib import Path

import pytest

from freeciv_tms import Advisor, rules
from freeciv_tms.advisor import AdviceWarning
from freeciv_tms.engine import sentence
from tests.advisor.games import sample, with_player

FILES = sorted(Path(rules.__file__).parent.glob("_[a-z]*.py"))
NAMES = [file.stem[1:] for file in FILES if file.stem[1:] in rules.__all__]


def advice(advisor):
    def told(plan):
        return plan.action, plan.worth, plan.reason, sorted(map(sentence, plan.needs))

    return [told(plan) for plan in advisor.plans()], [plan.action for plan in advisor.decide()]


@pytest.fixture(scope="module")
def advisor():
    return Advisor(with_player(sample(), gold=400), [*rules.ALL, rules.workers])


@pytest.mark.parametrize("name", NAMES)
def test_a_copy_in_a_packs_place_leaves_the_plans_as_they_were(
    name, advisor, tmp_path, monkeypatch
):
    file = shutil.copy(Path(rules.__file__).with_name(f"_{name}.py"), tmp_path / "mine.py")
    spec = importlib.util.spec_from_file_location("mine", file)
    monkeypatch.setitem(sys.modules, "mine", module := importlib.util.module_from_spec(spec))
    spec.loader.exec_module(module)
    before = advice(advisor)
    try:
        with pytest.warns(AdviceWarning, match="replaces the built-in pack"):
            advisor.load(module)
        assert advice(advisor) == before
    finally:
        advisor.load(getattr(rules, name))
