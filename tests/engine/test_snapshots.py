"""Snapshots keep what was given, and a stranger's can do no harm."""

import json
from pathlib import Path

import pytest

from freeciv_tms import Error
from freeciv_tms.engine import KnowledgeBase, Not, at_most_one, when
from tests.engine import town
from tests.engine.test_language import VALUES, Crate, Season
from tests.engine.test_values import EVERYDAY, Money
from tests.engine.town import Build, Plan, Size, a, b, c, d, pack_of

SAMPLE = Path(__file__).parent / "snapshot-1.json"
PACK = pack_of(lambda: when(a, b, Size("Ur", 2)).then(c))


def holding(value):
    return {"told": {"x": [{"type": "Flag", "fields": {"name": value}}]}}


def furnished():
    kb = KnowledgeBase(PACK, on_contradiction=lambda contradiction: contradiction.assumptions[-1])
    kb.replace("game", [Size("Ur", 2), Plan(Build("Ur", "Mint")), Plan((1.5, None, True))])
    kb.constrain(at_most_one(c, d), source="decision", reason="Not both.")
    kb.assume(d, a, b, source="decision", reason="Worth a try.")
    return kb


def test_the_committed_sample_of_version_1_still_opens():
    kb, expected = KnowledgeBase.restore(SAMPLE, PACK, types=[town]), furnished()
    assert list(kb) == list(expected)
    assert (kb.assumptions, kb.nogoods) == ((d, a), ((d, a, b),))
    assert str(kb.why(b)) == str(expected.why(b))
    assert Not(b) in kb.retract(Size("Ur", 2)).removed


def test_the_committed_sample_of_version_2_still_opens():
    kb = KnowledgeBase.restore(SAMPLE.with_name("snapshot-2.json"), types=[town, Money])
    assert set(kb) == set(map(Plan, EVERYDAY))


def test_every_kind_of_value_survives(tmp_path):
    kb = furnished()
    kb.tell(*map(Plan, VALUES + EVERYDAY))
    kb.save(tmp_path / "kb.json")
    restored = KnowledgeBase.restore(tmp_path / "kb.json", PACK, types=[town, Crate, Season, Money])
    assert list(map(repr, restored)) == list(map(repr, kb))
    assert restored.nogoods == kb.nogoods


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ({"version": 3}, "upgrade"),
        ({"packs": ["other"]}, "pass that pack too"),
        ({"told": {"x": [{"type": "os.system", "fields": {}}]}}, "no pack mentions"),
        ({"told": {"x": [{"type": "Flag", "fields": {"__class__": 1}}]}}, "but the class has"),
        ({"told": {"x": [{"type": [], "fields": 1}]}}, "damaged"),
        ({"told": {"x": [3]}}, "is not a fact"),
        ({"told": []}, "damaged"),
        (holding({"date": "2026-02-30"}), "damaged"),
        (holding({"decimal": "a lot"}), "damaged"),
        (holding({"decimal": "1e999999999"}), "exponent"),
        (holding({"fraction": [1, 0]}), "damaged"),
        (holding({"fraction": ["1e999999999"]}), "damaged"),
        (holding({"uuid": 7}), "damaged"),
        (holding({"bytes": "?"}), "damaged"),
        ({"assumed": [{}]}, "the key 'source' is missing"),
        ({"constraints": [{"clauses": [{"at_least": "1", "of": []}]}]}, "damaged"),
    ],
)
def test_a_damaged_or_hostile_file_is_refused_by_name(tmp_path, damage, message):
    path = tmp_path / "kb.json"
    path.write_text(json.dumps(json.loads(SAMPLE.read_text()) | damage))
    with pytest.raises(Error, match=f"kb.json: .*{message}"):
        KnowledgeBase.restore(path, PACK, types=[town])
