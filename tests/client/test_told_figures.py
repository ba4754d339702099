"""What the server charges, sends and hides is what the model and a save's view say."""

import re
from pathlib import Path

import pytest

from benchmarks.prices import audit, differences, untold
from freeciv_tms import client as c
from freeciv_tms.economy import Economy
from freeciv_tms.game import FUTURE_TECH, load_game
from tests.client.tables import QUIET_WORLD, stage, table
from tests.servers import every_version, program


def both_views(t, folder):
    t.client.figures()
    live = t.game
    saved = load_game(t.server.save(folder / "now.sav.gz"), live.player.number)
    assert differences(live, saved) == []
    return live, saved


def data_file(version, name):
    server = Path(program(version))
    root = server.parents[2] if version == "3.0" else server.parent
    return (root / "usr/share/games/freeciv" / name).read_text(encoding="utf-8")


@every_version
def test_changes_purchases_and_techs_cost_what_the_model_says(version):
    found = audit(20, program=program(version), ruleset="civ2civ3", rivals=2, settings=QUIET_WORLD)
    assert found.wrong == found.unlike == []
    assert min(found.checked[kind] for kind in ("changes", "changes with gifts", "techs")) > 0


@every_version
def test_techs_leak_through_an_embassy_and_cost_upkeep_by_the_city(version, tmp_path):
    with stage(version, ruleset="civ2civ3", settings={"techlevel": 60, "sciencebox": 130}) as t:
        first, *_, last = t.row(6)
        t.city(first), t.city(last)
        known, techs = t.game.player.techs, t.game.ruleset.techs
        tech = next(n for n in techs if n not in known and set(techs[n].parents) <= known)
        alone = t.game.bulbs_to(tech)
        t.learn(tech, owner=1)
        with t.edit() as scene:
            scene.relate(1, "Peace", embassy=True)
        assert t.client.give(c.Research(tech))
        live, saved = both_views(t, tmp_path)
    assert live.player.tech_costs[tech] == saved.bulbs_to(tech) == alone // 2
    assert live.player.tech_upkeep == saved.tech_upkeep > 0


@pytest.mark.server
def test_a_save_knows_the_cost_of_the_present_tech_where_strangers_leak(tmp_path):
    text = data_file("3.0", "civ2civ3/game.ruleset").replace('= "Embassies"', '= "All Players"')
    with stage(ruleset="civ2civ3", data={"civ2civ3/game.ruleset": text}) as t:
        t.learn("Alphabet", owner=1)
        assert t.client.give(c.Research("Alphabet"))
        live, save = t.game, t.server.save(tmp_path / "now.sav.gz")
    folder = Path(program()).parents[1] / "share/games/freeciv/civ2civ3"
    (tmp_path / "civ2civ3").mkdir()
    for part in folder.glob("*.ruleset"):
        (tmp_path / "civ2civ3" / part.name).write_bytes(part.read_bytes())
    (tmp_path / "civ2civ3/game.ruleset").write_text(text, encoding="utf-8")
    saved = load_game(save, 0, data_dir=tmp_path)
    assert saved.bulbs_to("Alphabet") == live.bulbs_to("Alphabet")
    assert live.bulbs_to("Alphabet") < untold(live).bulbs_to("Alphabet")


@every_version
@pytest.mark.parametrize("seat", [None, "novice"])
def test_a_cost_is_scaled_before_it_is_rounded(version, seat):
    with table(version, seat=seat, settings={"sciencebox": 400}) as t:
        assert t.client.give(c.Research("Alphabet"))
        assert untold(t.game).bulbs_to("Alphabet") == t.game.bulbs_to("Alphabet") >= 113


@every_version
def test_bulbs_may_be_negative(version, tmp_path):
    settings = {"techlevel": 70, "techlossforgiveness": -1}
    with table(version, ruleset="civ2civ3", settings=settings) as t:
        t.found()
        t.client.end_turn(), t.client.end_turn()
        live, _ = both_views(t, tmp_path)
    assert -1000 < live.player.bulbs < 0


@every_version
def test_future_techs_are_researched(version, tmp_path):
    with table(version, settings={"techlevel": 100}) as t:
        t.learn(*(t.game.ruleset.techs.keys() - t.game.player.techs))
        assert t.client.give(c.Research(FUTURE_TECH))
        live, saved = both_views(t, tmp_path)
    assert live.player.researching == FUTURE_TECH
    assert live.bulbs_to(FUTURE_TECH) == saved.bulbs_to(FUTURE_TECH) > 1000


@every_version
@pytest.mark.parametrize("forgotten", [False, True])
def test_a_route_to_an_unseen_city_is_worth_what_the_server_says(version, forgotten, tmp_path):
    with stage(version, settings={"fogofwar": True}) as t:
        here, *_, gate, there = t.row(9)
        home = t.city(here)
        caravan = t.create("Caravan", gate, home=home.id)
        t.city(there, owner=1)
        with t.edit() as scene:
            scene.relate(1, "Peace")
        assert t.client.give(c.Perform(caravan, "Establish Trade Route", there))
        with t.edit() as scene:
            [partner] = scene.cities(1)
            scene.grow(partner, 9)
            if forgotten:
                scene.set(0, "dc_total", 0)
        live, saved = both_views(t, tmp_path)
        told = t.client.figures()[home.id]["surplus"]["trade"]
    for game in (live, saved):
        [route] = game.cities[home.id].trade_routes
        assert route.value > 0
        assert route.size < 9
        assert Economy(game).city(home.id).report.surplus.trade == told


@every_version
def test_a_fighter_in_an_airbase_is_hidden(version, tmp_path):
    with stage(version, ruleset="civ2") as t:
        ours, base, field = t.row(3)
        t.paint("Grassland", base, extras=["Airbase"])
        t.create("Explorer", ours)
        t.create("Fighter", base, owner=1), t.create("Fighter", field, owner=1)
        _, saved = both_views(t, tmp_path)
    assert (len(saved.units_at(base)), len(saved.units_at(field))) == (0, 1)


@every_version
def test_an_extra_that_takes_a_tech_to_see_is_hidden(version, tmp_path):
    with stage(version, ruleset="sandbox", settings={"fogofwar": True}) as t:
        [buoy] = (name for name, e in t.game.ruleset.extras.items() if e.visible_with == "Radio")
        shore, sea = t.row(2)
        t.paint("Ocean", sea, extras=[buoy])
        t.create("Explorer", shore)
        _, saved = both_views(t, tmp_path)
    assert sea in saved.map.seen
    assert buoy not in saved.map.tiles[sea].extras


@every_version
def test_rapture_is_counted_and_grows_a_city_when_the_model_says(version, tmp_path):
    with stage(version, settings={"rapturedelay": 3}) as t:
        city = t.city(t.row(5)[2])
        t.paint("Grassland", *t.game.map.grid.neighbours(city.position), extras=["Road"])
        t.learn("The Republic")
        with t.edit() as scene:
            scene.grow(city.id, 3)
            scene.build(city.id, "Hanging Gardens")
            scene.set(0, "government_name", '"Republic"')
        fields = t.game.map.grid.neighbours(city.position)[:3]
        assert t.client.give(c.SetRates(tax=20, luxury=80, science=0))
        assert t.client.give(c.Arrange(city.id, frozenset(fields)))
        assert Economy(t.game).city(city.id).report.happy
        sizes, foretold = [], []
        for game in t.client.turns(t.game.turn + 5):
            sizes.append(game.cities[city.id].size)
            foretold.append(Economy(game).city(city.id).turns_to_grow)
            both_views(t, tmp_path)
    assert foretold[:4] == [4, 3, 2, 1]
    assert sizes[:5] == [3, 3, 3, 3, 4]


@pytest.mark.server
def test_the_effect_activity_time_sets_how_long_work_takes():
    effect = """
[effect_quick_roads]
type = "Activity_Time"
value = 7
reqs = { "type", "name", "range"
  "Activity", "Road", "Local"
  "Terrain", "Grassland", "Tile"
}
"""
    data = {"classic/effects.ruleset": data_file("3.2", "classic/effects.ruleset") + effect}
    with stage("3.2", data=data) as t:
        place, _ = t.row(2)
        worker = t.create("Workers", place)
        efforts = {work.extra: work.effort for work in t.game.works(place)}
        assert t.client.give(c.Work(worker, "Road"))
        turns = 0
        while "Road" not in t.game.map.tiles[place].extras:
            turns += t.client.end_turn()
    assert efforts["Road"] == turns == 7


@pytest.mark.server
def test_ids_beyond_sixteen_bits_are_understood_by_3_1():
    with table("3.1") as t:
        with t.edit() as scene:
            scene.text = re.sub(
                r"identity_number_used=\d+", "identity_number_used=70000", scene.text
            )
        city = t.found()
        assert city.id > 70000
        assert t.client.give(c.Produce(city.id, "Barracks"))
