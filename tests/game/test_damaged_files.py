"""Fuzzing: whatever a file holds, the outcome is a game or a `ReadError`."""

import re
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from freeciv_tms.game import ReadError, load_game
from freeciv_tms.game._files.sections import SectionFile
from tests.game.saves import BY_VERSION, text_of, written

TEXT = text_of(BY_VERSION["3.1"])
MARKS = [
    '"',
    "\\",
    "$",
    ";",
    "#",
    "[",
    "]",
    "{",
    "}",
    ",",
    "=",
    "\n",
    " ",
    "*",
    "_(",
    ")",
    "-",
    ".",
]
WORDS = ["a", "c", "c0.x", "0", "-1", "999", "9" * 5000, "TRUE", '""', "[s]\n", "c={", "é", "\0"]
scraps = st.lists(st.sampled_from(MARKS + WORDS), max_size=30).map("".join)

# The rows of map layers are most of a save, and all alike; aim at first rows and the rest.
LINES = [m.span() for m in re.finditer(r"(?m)^(?!\w+\d{3}[1-9]=|\w+\d\d[1-9]0=).+", TEXT)]


@settings(max_examples=1000)
@given(scraps)
def test_any_text_is_parsed_or_refused(text):
    with suppress(ReadError):
        for section in SectionFile("fuzz", f"[s]\n{text}").values():
            assert all(isinstance(text, str) for text in section.texts("a"))
            for row in section.table("c").values():
                assert isinstance(row.number("x", 0), int)


@given(st.lists(st.text(min_size=1), min_size=1, max_size=4), st.booleans())
def test_strings_come_back_as_they_were_written(texts, translated):
    escaped = [t.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") for t in texts]
    cells = [f'_("{text}")' if translated else f'"{text}"' for text in escaped]
    columns = ",".join(f'"k{n}"' for n in range(len(texts)))
    row = ",".join(cells)
    section = SectionFile("fuzz", f"[s]\na={row} ; note\nc={{{columns}\n{row}\n}}\n[t]\n")["s"]
    assert section.texts("a") == texts
    assert [section.table("c")[0].text(f"k{n}") for n in range(len(texts))] == texts


@settings(max_examples=150)
@given(st.sampled_from(LINES), st.floats(0, 1), st.integers(0, 12), st.sampled_from(MARKS + WORDS))
def test_a_damaged_save_is_read_or_refused(tmp_path_factory, line, where, cut, scrap):
    at = line[0] + int((line[1] - line[0]) * where)
    path = written(tmp_path_factory.getbasetemp(), TEXT[:at] + scrap + TEXT[at + cut :], "fuzz.sav")
    try:
        game = load_game(path)
    except ReadError as error:
        assert "fuzz.sav" in str(error)
    else:
        assert all(city.position in game.map.tiles for city in game.cities.values())
