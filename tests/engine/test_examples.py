"""The examples that have no Freeciv in them reach the right answers."""

import runpy
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def printed_by(name, capsys):
    runpy.run_path(str(EXAMPLES / name), run_name="__main__")
    return capsys.readouterr().out


def test_the_zebra_puzzle_has_one_solution_and_takes_nogoods(capsys):
    lines = printed_by("zebra_puzzle.py", capsys).splitlines()
    assert lines[0].startswith("1 solution,")
    assert int(lines[1].split()[0]) > 0
    assert "1, Kools, Norwegian, fox, water, yellow" in lines
    assert lines[-1] == "The Japanese owns the zebra."


def test_the_diagnosis_changes_its_mind_twice(capsys):
    lines = printed_by("diagnose_a_car.py", capsys).splitlines()
    assert [line for line in lines if "Replace the" in line] == [
        "Replace the battery.",
        "No longer: Replace the battery.",
        "Replace the fuel pump.",
        "No longer: Replace the fuel pump.",
        "Replace the starter.",
    ]
