"""The series is three saves of one all-AI game. Player 2 declares war on 1 in turn 28, and player
5 on 4 in turn 31."""

import json
import lzma
import shutil
from pathlib import Path

import attrs
import pytest

from freeciv_tms.learning import Chronicle, OpponentError

DATA = Path(__file__).parent / "opponents"
SERIES = DATA / "series"


@pytest.fixture(scope="module")
def chronicle():
    return Chronicle.read(SERIES)


def edited(folder, turn, *changes):
    """A copy of a save, as plain text with some of it replaced."""
    text = lzma.decompress((SERIES / f"turn-{turn}.sav.xz").read_bytes()).decode()
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    path = folder / f"{turn}.sav"
    path.write_text(text, encoding="utf-8")
    return path


def test_declarations_are_put_down_to_the_declarer_even_between_distant_saves(chronicle):
    assert chronicle.outbreaks == [(29, "declared", 2, 1), (39, "declared", 5, 4)]
    assert chronicle.outcomes(1, 2) == {28: True}
    assert chronicle.outcomes(2, 1) == {28: False}


def test_the_last_turns_and_turns_at_war_have_no_outcome(chronicle):
    assert [sighting.turn for sighting in chronicle.sightings[1, 4]] == [28, 29, 39]
    assert chronicle.outcomes(1, 4) == {28: False, 29: False}
    assert chronicle.outcomes(1, 3) == {}


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        (lambda state: state.replace(",11,", ",1,", 1), "cease-fire lapsed"),
        (lambda state: state.replace("Cease-fire", "Never met"), "first contact"),
        (lambda state: state, "unknown"),
    ],
)
def test_a_war_that_nobody_is_seen_to_declare_is_told_apart(tmp_path, before, cause):
    text = lzma.decompress((SERIES / "turn-28.sav.xz").read_bytes()).decode()
    ours = text.split("[player1]")[1].split("diplstate={")[1].splitlines()[3]
    assert ours.startswith('"Cease-fire"')
    no_countdown = ('"countdown"', '"unread"')
    edited(tmp_path, 28, (ours, before(ours)), no_countdown)
    edited(tmp_path, 29, no_countdown)
    shutil.copy(SERIES / "turn-39.sav.xz", tmp_path)
    chronicle = Chronicle.read(tmp_path)
    assert (29, cause, 1, 2) in chronicle.outbreaks
    assert chronicle.outcomes(1, 2) == ({28: False} if cause == "cease-fire lapsed" else {})


def test_order_repeats_and_stray_files_do_not_matter(chronicle, tmp_path):
    for name, turn in [("a", 39), ("b", 28), ("c", 29), ("d", 28)]:
        shutil.copy(SERIES / f"turn-{turn}.sav.xz", tmp_path / f"{name}.sav.xz")
    (tmp_path / "freeciv-score.log").write_text("turn 1")
    assert Chronicle.read(tmp_path) == chronicle


def test_a_chronicle_survives_json(chronicle):
    assert Chronicle.from_json(json.loads(json.dumps(chronicle.to_json()))) == chronicle
    with pytest.raises(OpponentError, match="not a game's chronicle"):
        Chronicle.from_json({"turns": [1]})


def test_saves_too_far_apart_give_no_outcomes(chronicle):
    assert attrs.evolve(chronicle, turns=[28, 39]).outcomes(1, 2) == {}


def test_what_is_not_one_series_is_refused(tmp_path):
    with pytest.raises(OpponentError, match="at least two saves"):
        Chronicle.read(tmp_path)
    with pytest.raises(OpponentError, match="not a folder"):
        Chronicle.read(SERIES / "turn-28.sav.xz")
    stranger = DATA.parents[1] / "saves" / "classic-s1-t100.sav.xz"
    with pytest.raises(OpponentError, match="different games"):
        Chronicle.read([SERIES / "turn-28.sav.xz", stranger])
