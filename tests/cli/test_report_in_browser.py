"""The report as Chromium lays it out, on a desktop and on a phone."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import attrs
import pytest

from freeciv_tms.advisor import Advisor
from freeciv_tms.cli._report.command import page
from freeciv_tms.facts import Arrange, Build, Improve, Train
from freeciv_tms.game import City, Game, Grid, Map, Production, Tile, Unit, load_game
from tests.game.saves import BY_VERSION

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed")


def crowded_world():
    """Forty cities with long names, close together in a far corner of a large map."""
    sample, grid = load_game(), Grid(60, 120, iso=True, wrap_x=True)
    tiles = dict.fromkeys(grid.positions(), Tile("Ocean", continent=-1))
    land = [(x, y) for x in range(36, 56) for y in range(84, 112)]
    tiles |= dict.fromkeys(land, Tile("Plains", continent=1))
    cities, units = {}, {}
    for id, home in enumerate([(x, y) for x in range(38, 54, 2) for y in range(88, 108, 4)], 1):
        field = grid.neighbours(home)[0]
        tiles |= dict.fromkeys([home, field], Tile("Plains", worked_by=id, continent=1))
        cities[id] = City(
            id=id,
            name=f"Wolverhampton-upon-Mwm {id}",
            owner=0,
            position=home,
            size=1 if id > 1 else 4,
            worked=frozenset([field]),
            specialists={} if id > 1 else {"scientist": 3},
            production=Production("unit", "Warriors"),
        )
        units[100 + id] = Unit(id=100 + id, type="Workers", owner=0, position=field, moves_left=3)
    player = attrs.evolve(sample.player, number=0)
    return Game(
        ruleset=sample.ruleset,
        turn=99,
        map=Map(grid, tiles),
        player=player,
        cities=cities,
        units=units,
    )


def measured(folder, names):
    """What measure.html finds in the pages NAME.html of a folder."""
    probe = Path(shutil.copy(Path(__file__).with_name("measure.html"), folder))
    options = [
        *("--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"),
        *("--disable-component-update", "--disable-sync", "--allow-file-access-from-files"),
        *("--virtual-time-budget=60000", "--dump-dom", f"--user-data-dir={folder / 'profile'}"),
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
    ]
    command = [CHROMIUM, *options, f"{probe.as_uri()}?{','.join(names)}"]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300).stdout
    found = html.unescape(re.search(r"(?s)<body>(.*)</body>", dom)[1])
    assert found.startswith("{"), found
    return json.loads(found)


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    advisors = {
        "sample": Advisor(load_game()),
        "hex": Advisor(load_game(BY_VERSION["3.0"])),
        "large": Advisor(crowded_world(), forecasts=[Arrange, Build, Improve, Train]),
    }
    for name, advisor in advisors.items():
        advisor.decide()
        (folder / f"{name}.html").write_text(page(advisor), encoding="utf-8")
    found = measured(folder, advisors)
    assert len(found) == 9
    for name, view in found.items():
        view["checklist"] = advisors[name.split()[0]].checklist()
    return found


def test_the_most_urgent_item_is_on_the_first_screen(views):
    for name, view in views.items():
        assert view["alertOnScreen"], name
        if view["checklist"][0].urgent:
            assert view["firstAlert"].startswith(f"Urgent {view['checklist'][0].text}"), name
        assert view["pageWidth"] <= int(name.split()[1]), name
    assert "starves" in views["large 390"]["firstAlert"]


def test_the_map_starts_on_our_cities_and_their_names_can_be_read(views):
    for name, view in views.items():
        assert len(view["nameHeights"]) == view["cities"], name
        assert min(view["nameHeights"]) >= 10, name
        assert view["citiesInPane"], name


def test_no_marker_is_covered(views):
    assert {name: view["covered"] for name, view in views.items() if view["covered"]} == {}


def test_every_plan_not_chosen_names_what_beat_it(views):
    for name, view in views.items():
        assert view["defeats"], name
        for defeat in view["defeats"]:
            assert re.fullmatch(r"Not chosen\. .+\. Chosen instead: .+\.", defeat["text"])
            assert set(defeat["winners"]) <= {"plan"}, defeat
            assert defeat["winners"] or not re.search("at a time|once|only one", defeat["text"])


def test_plans_and_tiles_lead_to_each_other(views):
    for name, view in views.items():
        if "without script" not in name:
            works = [view[each] for each in ("tileShown", "tileLeadsToCity", "cardStays", "zooms")]
            assert works == [True] * 4, name
