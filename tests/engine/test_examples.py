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


def test_the_late_fee_follows_the_date_and_the_payment(capsys):
    lines = printed_by("late_fees.py", capsys).splitlines()
    assert [line for line in lines if line.startswith("Ask")] == [
        "Ask Acme for 1203.96, first for invoice 1.",  # 11 days at 0.36
        "Ask Acme for 1294.61, first for invoice 1.",  # 1213.68 and 80.93
        "Ask Birch for 300.90, first for invoice 3.",
        "Ask Acme for 80.93, first for invoice 2.",
        "Ask Birch for 300.90, first for invoice 3.",
    ]
    assert "Not believed: Invoice 2 is paid." in "\n".join(lines)
