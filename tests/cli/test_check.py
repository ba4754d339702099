import json

import pytest
from click.testing import CliRunner

from freeciv_tms.cli import main
from tests.cli.walls import WALLS
from tests.game.saves import CLASSIC


def check(folder, changes, *arguments):
    source = WALLS
    for old, new in changes.items():
        assert old in source
        source = source.replace(old, new)
    (folder / "walls.py").write_text(source)
    return CliRunner().invoke(main, ["check", str(folder / "walls.py"), *map(str, arguments)])


def test_a_sound_pack_passes_with_a_tally(tmp_path):
    result = check(tmp_path, {})
    assert result.exit_code == 0
    assert "In the sample game, 2 of 2 rules fire." in result.stdout
    assert result.stdout.endswith("walls.py: no errors, no warnings\n")


@pytest.mark.parametrize(
    ("changes", "finding"),
    [
        ({"pack = Pack(": "pack = Pack(("}, "walls.py:6: error: '(' was never closed"),
        ({"import attrs": "import atrs"}, "walls.py:1: error: ModuleNotFoundError"),
        ({"Frontline(city), Can": "Frontline(city) and Can"}, "walls.py:26: error: wall: "),
        ({'"defence"': '"defense"'}, "walls.py:22: error: wall: 'defense' is not a resource"),
        ({"@pack.rule\ndef wall": "def wall"}, "walls.py:22: error: wall: it is not in the pack"),
        ({"def wall": "def near"}, "walls.py:17: error: near: the rule at line 23 replaces it"),
        ({'9, "defence"': '"defence", 9'}, "walls.py:22: error: wall: PlanBenefit(Build("),
        ({"steps <= 4": "1 // (steps - 4) > 0"}, "walls.py:16: error: "),
    ],
)
def test_a_mistake_is_reported_with_its_line(tmp_path, changes, finding):
    result = check(tmp_path, changes)
    assert result.exit_code == 2
    assert finding in result.stderr


def test_a_likely_slip_is_a_warning_with_its_line(tmp_path):
    result = check(tmp_path, {"steps <= 4": "(steps is not None) & (steps <= 4)"})
    assert result.exit_code == 0
    assert "walls.py:16: warning: near: a condition is plain True" in result.output


def test_every_faulty_rule_is_reported_at_once(tmp_path):
    result = check(tmp_path, {"{rival}": "{rivl}", "{city} wants": "{town} wants"}, "--json")
    document = json.loads(result.stdout)
    assert not document["ok"]
    assert [finding["line"] for finding in document["findings"]] == [16, 22]
    assert "walls.py:16: error" in result.stderr


def test_a_name_that_the_ruleset_lacks_is_an_error_against_a_save(tmp_path):
    typo = {'CanBuild(city, "City Walls")': 'CanBuild(city, "City Wall")'}
    result = check(tmp_path, typo, CLASSIC)
    assert result.exit_code == 2
    assert "has no building 'City Wall'; did you mean 'City Walls'?" in result.stderr
    assert check(tmp_path, typo).exit_code == 0


def test_a_rule_that_never_fires_is_a_warning(tmp_path):
    result = check(tmp_path, {"steps <= 4": "steps < 0"})
    assert result.exit_code == 0
    assert "walls.py:16: warning: near: it never fires: each pattern matches" in result.stdout
    assert "wall: it never fires: nothing matches Frontline(ANY)" in result.stdout


def test_a_plan_for_what_the_city_cannot_build_is_a_warning(tmp_path):
    result = check(tmp_path, {'= Build(city, "City Walls")': '= Build(city, "Factory")'})
    assert "walls.py:22: warning: wall: it plans to build Factory in " in result.stdout
    assert result.stdout.endswith("no errors, 1 warning\n")
