"""Output degrades, and never ends in a traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from freeciv_tms.cli import main
from freeciv_tms.game import ReadError, load_game
from tests.game.saves import CLASSIC, edited

ESCAPE = "\x1b]0;title\x07"


def run(*arguments, stdout=subprocess.PIPE, **environment):
    command = [sys.executable, "-c", "from freeciv_tms.cli import main; main()", *arguments]
    return subprocess.run(
        command, stdout=stdout, stderr=subprocess.PIPE, env=os.environ | environment, check=False
    )


def test_a_name_beyond_the_code_page_is_shown_in_part(tmp_path):
    save = edited(tmp_path, (f'name="{load_game(CLASSIC, 0).player.name}', 'name="Łódź'))
    done = run("cities", save, PYTHONIOENCODING="cp1252")
    assert (done.returncode, done.stderr) == (0, b"")
    assert "?ód?" in done.stdout.decode("cp1252")


@pytest.mark.parametrize("width", [80, 70, 60, 40, 20])
def test_a_narrow_terminal_loses_no_city_and_no_figure(width):
    text = CliRunner().invoke(main, ["cities", "--player", "0"], env={"COLUMNS": str(width)}).output
    assert "Tver" in text
    assert "…" not in text
    assert max(map(len, text.splitlines())) <= width


def test_a_full_disk_under_the_output_is_one_message():
    with Path("/dev/full").open("wb") as full:
        done = run("cities", "--player", "0", stdout=full)
    assert done.returncode == 2
    assert done.stderr == b"Error: [Errno 28] No space left on device\n"


def test_a_save_s_control_characters_are_in_no_error(tmp_path):
    save = edited(tmp_path, ('rulesetdir="classic"', f'rulesetdir="{ESCAPE}"'))
    with pytest.raises(ReadError) as caught:
        load_game(save.rename(tmp_path / f"{ESCAPE}.sav"))
    assert str(caught.value).isprintable()
    save = edited(tmp_path, (f'\nname="{load_game(CLASSIC, 0).player.name}', f'\nname="{ESCAPE}'))
    said = run("cities", save, "--player", "Nobody").stderr
    assert b"Nobody" in said
    assert b"\x1b" not in said
