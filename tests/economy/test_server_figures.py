"""Every figure equals the one that a real server gave."""

import json
from functools import cache
from pathlib import Path

import pytest

from freeciv_tms.economy import Economy
from freeciv_tms.game import load_games

ANSWERS = Path(__file__).parent / "answers"
NAMES = sorted(path.stem for path in ANSWERS.glob("*.json"))
EDITED = [name for name in NAMES if name.startswith("edited")]


@cache
def economies(name):
    folder = ANSWERS if name in EDITED else ANSWERS.parent.parent / "saves"
    return {n: Economy(game) for n, game in load_games(folder / f"{name}.sav.xz").items()}


def answers(name):
    return json.loads((ANSWERS / f"{name}.json").read_text())


def as_answer(report, like):
    return json.loads(json.dumps({key: getattr(report, key) for key in like}))


@pytest.mark.parametrize("name", NAMES)
def test_every_city_equals_the_servers(name):
    cities = answers(name)["cities"]
    assert len(cities) == sum(len(economy.game.cities) for economy in economies(name).values())
    for city in cities:
        economy = economies(name)[city["player"]]
        assert as_answer(economy.city(city["id"]).report, city) == city
        assert economy.warnings == ()


@pytest.mark.parametrize("name", [name for name in NAMES if name not in EDITED])
def test_what_ifs_equal_the_servers(name):
    trials = answers(name)["trials"]
    assert len(trials) > 20
    for trial in trials:
        change, after = trial["change"], trial["after"]
        economy = economies(name)[after["player"]]
        city = economy.city(after["id"])
        if "build" in change:
            changed = city.with_building(change["build"])
        else:
            tile = tuple(change["tile"])
            changed = city.with_tile(tile, economy.game.improved(tile, change["extra"]))
        assert as_answer(changed.report, after) == after


def test_the_edited_saves_hold_the_rare_states():
    seen = set()
    for economy in (each for name in EDITED for each in economies(name).values()):
        game = economy.game
        for city in economy:
            seen.update(*(game.map.tiles[position].extras for position in city.city.worked))
            seen.add(game.player.government)
            seen.update(["celebration"] * city.report.celebrating, ["riot"] * city.report.disorder)
            seen.update(["trade route"] * len(city.city.trade_routes))
    assert seen >= {
        "Farmland",
        "Fallout",
        "Democracy",
        "Anarchy",
        "celebration",
        "riot",
        "trade route",
    }


@pytest.mark.parametrize("name", EDITED)
def test_putting_a_building_back_restores_the_servers_figures_in_every_city(name):
    """So a what-if on a wonder, near or far, is held to the server too."""
    for economy in economies(name).values():
        reports = [city.report for city in economy]
        for city in economy:
            for building in filter(economy.reaches_other_cities, sorted(city.city.buildings)):
                razed = Economy(economy.game.with_city(city.without_building(building).city))
                rebuilt = razed.with_building(city.city.id, building)
                assert [each.report for each in rebuilt] == reports
                assert razed.city(city.city.id).with_building(building).report == city.report
