"""Plug-ins, `--without` and `--tune`, in each command that takes them."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from freeciv_tms import Advisor, load_game
from freeciv_tms.cli import main
from tests.cli.test_repl import session
from tests.game.saves import CLASSIC
from tests.servers import program

THRIFT = Path(__file__).parents[2] / "examples" / "thrift_plugin.py"
SELLING = "--pack", THRIFT, "--tune", "thrift.safe_steps=0"
SALE = "sell Barracks in Tver"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def chosen(*arguments):
    plans = json.loads(run("advise", "--json", *arguments).stdout)["plans"]
    return [plan["text"] for plan in plans if plan["chosen"]]


def edited(folder, old, new):
    assert old in THRIFT.read_text()
    (folder / "thrift.py").write_text(THRIFT.read_text().replace(old, new))
    return folder / "thrift.py"


def test_advise_chooses_what_the_advisor_does():
    assert sorted(chosen()) == sorted(str(plan.action) for plan in Advisor(load_game()).decide())


def test_a_plug_in_shows_in_the_advice_and_the_report_until_its_rule_is_left_out(tmp_path):
    assert SALE in chosen(*SELLING)
    assert SALE not in chosen(*SELLING, "--without", "thrift.no_longer_pays")
    assert run("report", *SELLING, "-o", tmp_path / "page.html").exit_code == 0
    assert "Tver may sell Barracks in this turn" in (tmp_path / "page.html").read_text()


@pytest.mark.server
def test_play_sells_the_building(tmp_path):
    before, end = load_game(CLASSIC, 4), tmp_path / "end.sav"
    game = "--server", program(), "--load", CLASSIC, "--player", 4, "--turns", 1
    result = run("play", *SELLING, *game, "--log", "-", "--save", end)
    assert result.exit_code == 0, result.output
    after = load_game(end, 4)
    lost = [
        f"sell {name} in {city.name}"
        for city in before.cities.values()
        for name in city.buildings - after.cities[city.id].buildings
    ]
    assert lost
    assert all(sale in result.stderr for sale in lost)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["advise", "--tune", "basics.horizn=9"], "did you mean 'basics.horizon'?"),
        (["report", "--tune", "horizon=9"], "did you mean 'basics.horizon'?"),
        (["repl", "--tune", "basics.horizon=-1"], "is a whole number from"),
        (["settings", "--tune", "basics.horizon"], "is not like"),
        (["whatif", "--city", "Tver", "--build", "Temple", "--without", "veto"], "'basics.veto'?"),
        (["check", THRIFT, "--without", "thrift.no_longer"], "'thrift.no_longer_pays'?"),
        (["play", "--server", "nonesuch", "--without", "basics.vetto"], "'basics.veto'?"),
    ],
)
def test_an_unknown_rule_or_setting_is_refused(arguments, complaint):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert complaint in result.stderr


def test_settings_are_listed_with_their_values():
    [setting] = json.loads(run("settings", "safe_steps", *SELLING, "--json").stdout)["settings"]
    assert setting == {
        "name": "thrift.safe_steps",
        "value": 0,
        "default": 6,
        "least": 0,
        "most": 99,
        "meaning": "A city this far from every rival may sell.",
    }


def test_a_warning_is_one_plain_line(tmp_path):
    result = run("advise", "--json", "--pack", edited(tmp_path, '"thrift"', '"wonders"'))
    [line] = result.stderr.splitlines()
    assert line.startswith("warning: your pack 'wonders' replaces the built-in pack")


@pytest.mark.parametrize(
    ("old", "new", "status", "finding"),
    [
        ("thrift", "thrift", 0, "no errors, no warnings"),
        ("methods = {Scrap: sell}", "", 0, "warning: no_longer_pays: Scrap has no method"),
        ("].cost", "].price", 0, "warning: a model fails: AttributeError"),
        (").id, action", ").number, action", 0, "warning: a method fails: AttributeError"),
        ("].genus", "].kind", 2, "error: AttributeError"),
        ('"thrift"', '"wonders"', 0, "warning: your pack 'wonders' replaces"),
    ],
)
def test_check_tries_the_whole_plug_in(tmp_path, old, new, status, finding):
    result = run("check", edited(tmp_path, old, new), CLASSIC, "--player", 1)
    assert result.exit_code == status
    assert result.output.count(finding) == 1


def test_the_repl_loads_tunes_reloads_and_unloads():
    sale = "Scrap(Tver, Barracks)"
    _, _, listed, tried, _, reloaded, why_not, tuned, why, _, unloaded, again, gone, left = session(
        f"load {THRIFT}",
        "tune thrift.safe_steps 0",
        "settings thrift",
        f"what if {sale}",
        f"veto {sale}",
        "reload",
        f"why not {sale}",
        "tune thrift.safe_steps=99",
        f"why {sale}",
        "undo",
        "unload thrift.no_longer_pays",
        "reload",
        "unload thrift",
        "python [f for f in kb if type(f).__name__ == 'Saleable']",
    )
    assert "thrift.safe_steps 0 6 0 to 99" in listed
    assert "Tver: gold" in tried
    assert "No plan comes or goes" in reloaded
    assert "veto" in why_not
    assert f"- {SALE}" in tuned
    assert "thrift.safe_steps" in why
    assert f"- {SALE}" in unloaded
    assert "with 0 rules" in again
    assert gone.startswith("Unloaded thrift.")
    assert left == "[]\n"


def test_a_second_value_for_a_quantity_is_warned_of():
    gold, size, tech = session(
        "tell Treasury(1000)", "assume CitySize(Tver, 30)", 'tell Knows("Seafaring")'
    )
    assert "warning: Treasury(41) is still believed too; retract it" in gold
    assert "warning: CitySize('Tver', " in size
    assert "warning" not in tech


def test_facts_made_on_request_do_not_hide_why_a_plan_went():
    *_, why = session(
        "tune thrift.safe_steps 99",
        "Levy",
        "Blob",
        "why Scrap(Tver, Barracks)",
        arguments=SELLING,
    )
    assert not why.startswith("Not believed")
    assert "thrift.safe_steps" in why
