"""Case libraries on disk."""

import json
from pathlib import Path

import pytest

from freeciv_tms import Error
from freeciv_tms.learning import AnalogyError, Case, CaseLibrary, Learner
from tests.learning.farms import Farm

VERSION_1 = Path(__file__).with_name("case-library-v1.json")


def test_a_library_of_the_first_version_still_teaches():
    farm = Farm("Kish", "Swamp", "Desert River")
    [reason] = farm.play(Learner(CaseLibrary.load(VERSION_1)))
    assert reason.startswith("By precedent: in Ur")
    assert farm.crops == ["Desert River"]


def test_saving_and_loading_change_nothing(tmp_path):
    library = CaseLibrary.load(VERSION_1)
    library.save(tmp_path / "cases.json")
    again = CaseLibrary.load(tmp_path / "cases.json")
    assert (list(again), again.goals, again.scores) == (list(library), library.goals, [4])
    assert len(again) == 2


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda document: document.update(version=2), "format version 2"),
        (lambda document: document.update(format="other"), "is not a"),
        (lambda document: document.pop("goals"), "lacks 'goals'"),
        (lambda document: document.update(cases=7), "damaged"),
        (lambda document: document["cases"][0].update(value="2"), "'value' must be"),
        (lambda document: document["cases"][0].update(before=[[1]]), "not a statement"),
        (lambda document: document["goals"][0].update(kind="fun"), "'kind' must be"),
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, damage, message):
    document = json.loads(VERSION_1.read_text())
    damage(document)
    (tmp_path / "cases.json").write_text(json.dumps(document))
    with pytest.raises(Error, match=f"cases.json.*{message}"):
        CaseLibrary.load(tmp_path / "cases.json")


def test_a_case_refuses_what_could_not_be_stored():
    with pytest.raises(AnalogyError, match="only text, numbers and tuples"):
        Case(task="t", title="", before=[], after=[], choice={1}, value=0, succeeded=True)
