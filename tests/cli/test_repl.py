import lzma
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

import freeciv_tms.game
from freeciv_tms.cli import main
from freeciv_tms.client import private_server
from tests.cli.walls import WALLS
from tests.game.saves import SAVES
from tests.servers import program

SAMPLE = Path(freeciv_tms.game.__file__).with_name("data") / "sample.sav.xz"
EXAMPLE = Path(__file__).parents[2] / "examples" / "walls_pack.py"


def session(*lines, arguments=(), status=0):
    """What each line printed, errors included, with its spacing evened out."""
    result = CliRunner().invoke(
        main, ["repl", *map(str, arguments)], input="\n".join(lines), env={"COLUMNS": "200"}
    )
    assert result.exit_code == status, result.output
    replies = re.split(r"(?m)^> .*\n", result.output)[1:]
    return [re.sub(r" +", " ", reply).replace(" \n", "\n") for reply in replies]


def test_plans_are_numbered_and_a_number_can_be_explained():
    plans, why, city, why_not = session("plans", "why 1", "city tver", "why not Aqueduct in Tver")
    first = plans.split("*1 Urgent: ")[1].split()[:2]
    assert why.split()[:2] == first
    assert "Barracks, City Walls, Palace" in city
    assert why_not.startswith("Not believed: There is a plan to build Aqueduct in Tver")


def test_why_not_reaches_the_fact_in_the_way_even_when_many_rules_miss():
    [answer] = session("why not City Walls in Tver")
    assert "Tver has City Walls" in answer


def test_a_plan_that_two_packs_want_gives_the_reasons_of_both(tmp_path):
    twin = tmp_path / "twin.py"
    twin.write_text(
        EXAMPLE.read_text().replace('Pack("walls")', 'Pack("twin")').replace(", 8)", ", 7)")
    )
    *_, answer = session(f"load {EXAMPLE}", f"load {twin}", "why City Walls in Yekaterinburg")
    assert "[twin." in answer
    assert "[walls." in answer


def test_patterns_give_tables():
    joined, why, facts, counted, none, bare = session(
        'CitySize(c, n), 4 < n < 7, HasBuilding(c, "City Walls"), not HasBuilding(c, Palace)',
        "why 1",
        "HasBuilding(Tver, _)",
        "n == count(CitySize(_, _))",
        "CitySize(city, 99)",
        "Treasury",
    )
    assert joined.splitlines()[2:] == ["1 Sankt-Peterburg 5"]
    assert "Sankt-Peterburg has City Walls" in why
    assert "3 Tver has Palace." in facts
    assert counted.endswith("1 9\n")
    assert none == "Nothing matches.\n"
    assert bare.endswith("1 41\n")


def test_patterns_take_the_words_and_values_of_rules():
    named, either, unless, every, folded, dated, wrong = session(
        "having(CitySize, size=best, city=Tver)",
        "HasBuilding(c, Palace) or (CitySize(c, n) and n > 99)",
        "CitySize(c, _), not (CitySize(c, n) and n > 0)",
        "for_all(CitySize(_, n), n > 0)",
        "c == best(x, 1, HasBuilding(x, Palace)), m == mean(g, Treasury(g)),"
        " every == collect(g, Treasury(g))",
        'Treasury(g), d == datetime.date(2026, 1, 31) + timedelta(days=g), p == g * Decimal("0.1")',
        "d == date(2026, 2, 30)",
        status=2,
    )
    assert named.splitlines()[0].split() == ["#", "best"]
    assert either.splitlines()[2:] == ["1 Tver"]
    assert (unless, every) == ("Nothing matches.\n", "Yes.\n")
    assert folded.endswith("1 Tver 41 (41,)\n")
    assert dated.endswith("1 41 datetime.date(2026, 3, 13) Decimal('4.1')\n")
    assert "date(...) cannot take that: day is out of range" in wrong


def test_a_row_with_an_action_can_be_tried_and_vetoed():
    _, tried, vetoed, why_not, allowed = session(
        'PlanBenefit(Build("Yekaterinburg", "Temple"), n, "luxury"), n > 1',
        "what if 1",
        "veto 1",
        "why not Temple in Yekaterinburg",
        "allow 1",
    )
    assert "unhappy 1 -> 0" in tried
    assert vetoed.startswith("Vetoed: build Temple in Yekaterinburg.")
    assert "veto" in why_not
    assert allowed.startswith("Allowed: build Temple in Yekaterinburg.")


def test_undo_takes_back_the_last_changes_and_keeps_the_rest():
    beliefs = "python hash(frozenset(kb))"
    kept = ["goal science 2", 'tell Knows("Seafaring")', 'assume Knows("Mathematics")', "pin Tver"]
    undone = ['retract Disorder("Yekaterinburg", 2)', "unload tiles"]
    replies = session(*kept, beliefs, *undone, beliefs, "undo", "undo", "what if Republic", beliefs)
    first, changed, last = replies[4], replies[7], replies[-1]
    assert first == last != changed


def test_the_next_turn_shows_what_changed_and_why():
    opened, why = session(
        f"open {SAVES / 'classic-s1-t101.sav.xz'}",
        "why 13",
        arguments=[SAVES / "classic-s1-t100.sav.xz"],
    )
    assert opened.startswith("Opened turn 101")
    gone = re.search(r"13 - (.*)", opened)[1]
    assert why.startswith(f"No longer: There is a plan to {gone}.")


def test_a_pack_is_loaded_edited_reloaded_and_explained(tmp_path):
    path = tmp_path / "my walls.py"
    path.write_text(WALLS)

    def edit(old, new):
        return f"python _ = open({str(path)!r}, 'w').write({WALLS.replace(old, new)!r})"

    loaded, few, why, _, _, many, _, refused, kept = session(
        f'load "{path}"',
        "Frontline(city)",
        "why Frontline(Yekaterinburg)",
        edit("<= 4", "<= 9"),
        "reload",
        "Frontline(city)",
        edit("{rival}", "{rivl}"),
        "reload walls",
        "Frontline(city)",
        status=2,
    )
    assert loaded.startswith("Loaded walls, with 2 rules.")
    assert "Yekaterinburg is only 4 steps from" in why
    assert few.count("\n") < many.count("\n")
    assert "my walls.py:16" in refused
    assert kept == many


def test_the_views_of_the_game():
    map, regions, cities, government, threats, profile, facts, help = session(
        "map", "regions", "cities", "government", "threats", "profile", "facts treasury", "help"
    )
    assert map.count("@") == 9 + 1  # and once in the legend
    assert "?" in regions
    assert "Yekaterinburg 8 0 0 8 -1 0 0 disorder" in cities
    assert "now Monarchy 30/0/70" in government
    assert "Emilio Castelar is War" in threats
    assert "basics." in profile
    assert "Treasury(gold)" in facts
    assert "why not PLAN" in help


def test_sites_are_listed_and_drawn():
    sites, map = session("sites", "map", arguments=[SAVES / "civ2civ3-s1-t100.sav.xz"])
    assert re.search(r"\n ?1 \d+ tiles [a-z-]+ of ", sites)
    assert re.search(r"\n ?\d+ .* 1 ", map)


def test_datalog_follows_the_beliefs():
    _, before, _, after = session(
        "datalog big(C) <= CitySize(C, N) & (N > 6)",
        "datalog big(C)",
        'retract CitySize("Yekaterinburg", 8)',
        "datalog big(C)",
    )
    assert before.splitlines()[2:] == ["Velikiy Novgorod", "Yekaterinburg"]
    assert after.splitlines()[2:] == ["Velikiy Novgorod"]


def test_the_python_prompt_comes_back():
    prompt, treasury = session("python", "kb.tell(Treasury(7)) and None", "exit()", "Treasury")
    assert ">>>" in prompt
    assert "1 7\n" in treasury


SLIPS = {
    "plnas": "did you mean 'plans'",
    "wyh not 3": "did you mean 'why not'",
    "CitySiz(c, n)": "did you mean 'CitySize'",
    "CitySize(c)": "the form is CitySize(city, size)",
    "CitySize(c, n": "was never closed",
    'HasBuilding(c, "Tempel")': "did you mean 'Temple'",
    "city Tvr": "did you mean 'Tver'",
    "what if Tempel in Tver": "did you mean 'Temple'",
    "what if Temple": "say where",
    "why 3": "nothing is numbered yet",
    "why": "that needs more",
    "goal sience 3": "not a goal",
    "tell CitySize(c, 3)": "give every field a value",
    'retract CanBuild("Tver", "Temple")': "concluded by basics.",
    'assume not Knows("Alphabet")': "assumptions at fault",
    "CitySize(c, n), 1 // (n - 5) > 0": "ZeroDivisionError",
    '__import__("os").getcwd()': "cannot stand in a pattern",
    "open nowhere.sav": "cannot be read",
    "load nowhere.py": "cannot be read",
    "python 1/0": "ZeroDivisionError",
    "undo": "nothing to undo",
    "do 1": "takes a live game",
}


def test_a_slip_gets_one_line_and_costs_nothing():
    *replies, last = session(*SLIPS, "Treasury", status=2)
    for (line, hint), reply in zip(SLIPS.items(), replies, strict=True):
        assert re.fullmatch(rf"error: .*{re.escape(hint)}.*\n", reply), line
    assert last.endswith("1 41\n")


def test_a_name_stays_text(tmp_path):
    text = lzma.decompress(SAMPLE.read_bytes()).decode()
    save = tmp_path / "odd.sav"
    save.write_text(text.replace('"Yekaterinburg"', '"<b>[red]x\x1b[2J"'))
    for reply in session("plans", "why 1", "cities", "city 140", "Disorder", arguments=[save]):
        assert "<b>[red]x" in reply
        assert "\x1b" not in reply


@pytest.mark.server
def test_a_live_game_is_queried_and_a_plan_carried_out():
    with private_server(seed=3, program=program()) as server:
        _, done, ended, turn = session(
            "Plan(Settle(unit, site))",
            "do 1",
            "end turn",
            "Turn",
            arguments=["--connect", f"127.0.0.1:{server.port}"],
        )
    assert done.startswith("Ordered: ")
    assert ended.startswith("Turn 2")
    assert turn.endswith("1 2\n")


def test_a_known_tech_is_not_traced_through_the_rules():
    assert session("why not Writing") == ["We know Writing already.\n"]


def test_a_word_that_a_fact_prints_may_be_typed_bare():
    bare, quoted = session("Relation(p, War)", 'Relation(p, "War")')
    assert "Emilio Castelar" in bare
    assert bare.split("\n")[1:] == quoted.split("\n")[1:]
