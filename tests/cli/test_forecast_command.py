"""`forecast` on the command line and in the REPL."""

from tests.cli.test_advise import document, run
from tests.cli.test_repl import session


def test_the_json_is_of_the_last_turn():
    ahead = document("forecast", "--turns", 2)
    pskov = next(city for city in ahead["cities"] if city["name"] == "Pskov")
    assert pskov.keys() == {"id", "name", "size", "food_stock", "shield_stock", "buildings"}
    assert (ahead["turn"], ahead["gold"], pskov["size"]) == (83, 41, 6)
    growth = {"turn": 83, "city": pskov["id"], "kind": "growth", "text": "Pskov grows to size 6."}
    assert growth in ahead["events"]


def test_too_many_turns_are_refused():
    result = run("forecast", "--turns", 500)
    assert result.exit_code == 2
    assert "1 to 20 turns ahead, not 500" in result.stderr


def test_the_repl_shows_the_same_forecast():
    shown, far, typo = session("forecast 2", "forecast 99", "forecast soon", status=2)
    assert shown.split()[:40] == run("forecast", "--turns", 2).stdout.split()[:40]
    assert "Pskov grows to size 6." in shown
    assert "1 to 20" in far
    assert "not a number of turns" in typo
