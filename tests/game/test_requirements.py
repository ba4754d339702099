import attrs
import pytest

from freeciv_tms.game import Effect, Multiplier, Requirement, Tile, load_game

GAME = load_game()
TVER, BRYANSK = GAME.city("Tver"), GAME.city("Bryansk")


def knowing(*techs, game=GAME):
    return attrs.evolve(game, player=attrs.evolve(game.player, techs=game.player.techs | {*techs}))


def with_rules(**changes):
    return attrs.evolve(GAME, ruleset=attrs.evolve(GAME.ruleset, **changes))


def building(name, city=TVER):
    return GAME.with_city(attrs.evolve(city, buildings=city.buildings | {name}))


@pytest.mark.parametrize(
    ("req", "about"),
    [
        (("Tech", "Alphabet", "Player"), {}),
        (("Gov", "Monarchy", "Player"), {}),
        (("Nation", "Zulu", "World"), {}),
        (("DiplRel", "War", "Player"), {}),
        (("DiplRel", "Peace", "Local"), {"other_player": 1}),
        (("Topology", "WrapX", "World"), {}),
        (("ServerSetting", "killstack", "World"), {}),
        (("Building", "Palace", "City"), {"city": TVER}),
        (("Building", "Palace", "Continent"), {"city": BRYANSK}),
        (("MinSize", "5", "City"), {"city": TVER}),
        (("Age", "50", "City"), {"city": TVER}),
        (("CityTile", "Center", "Tile"), {"city": TVER, "tile": TVER.position}),
        (("TerrainClass", "Oceanic", "Adjacent"), {"tile": TVER.position}),
        (("Terrain", "Swamp", "Tile"), {"tile": TVER.position, "as_if": Tile("Swamp")}),
        (("UnitFlag", "Cities", "Local"), {"unit": "Settlers"}),
        (("UnitState", "OnNativeTile", "Local"), {"unit": GAME.units[106]}),
        (("BuildingGenus", "SmallWonder", "Local"), {"building": "Palace"}),
        (("OutputType", "food", "Local"), {"output": "food"}),
    ],
)
def test_a_requirement_holds_and_its_negation_does_not(req, about):
    assert GAME.meets([Requirement(*req)], **about)
    assert not GAME.meets([Requirement(*req, present=False)], **about, possible=True)


@pytest.mark.parametrize("present", [True, False])
def test_what_the_question_leaves_open_is_possible_but_not_certain(present):
    reqs = [Requirement("Building", "Temple", "City", present)]
    assert not GAME.meets(reqs)
    assert GAME.meets(reqs, possible=True)


def test_an_obsolete_building_no_longer_counts():
    reqs = [Requirement("Building", "Barracks", "City")]
    assert GAME.meets(reqs, city=TVER)
    assert not knowing("Gunpowder").meets(reqs, city=TVER)


def test_a_destroyed_wonder_counts_only_where_it_survives():
    game = attrs.evolve(GAME, destroyed_wonders=frozenset({"Manhattan Project"}))
    req = Requirement("Building", "Manhattan Project", "World")
    assert not game.meets([req])
    assert game.meets([req._replace(survives=True)])


def test_effects_add_up_by_output_and_city():
    game = building("Library")
    assert game.effect("Output_Bonus", city=game.city("Tver"), output="science") == 100
    assert game.effect("Output_Bonus", city=game.city("Tver"), output="gold") == 0
    assert game.effect("Output_Bonus", city=BRYANSK, output="science") == 0


def test_a_wonder_reaches_the_other_cities():
    assert GAME.effect("Make_Happy", city=BRYANSK) == 0
    assert building("Hanging Gardens").effect("Make_Happy", city=BRYANSK) == 1


def test_a_policy_scales_an_effect():
    game = with_rules(
        multipliers={"Zeal": Multiplier("Zeal", stop=5, default=3, offset=1, factor=50)},
        effects=(Effect("Make_Content", 3, multiplier="Zeal"),),
    )
    assert game.effect("Make_Content") == 6


def test_an_unknown_requirement_is_reported_and_never_met():
    game = with_rules(effects=(Effect("Make_Content", 3, (Requirement("Moon", "Full", "World"),)),))
    assert game.effect("Make_Content", city=TVER) == 0
    [warning] = game.unknown_requirements(["Make_Content", "Make_Happy"])
    assert "Moon 'Full'" in warning


def jobs(tile, game=GAME, **options):
    works = game.works(TVER.position, as_if=tile, **options)
    return {work.extra or work.result.terrain: work.effort for work in works}


def test_work_depends_on_the_ground_the_worker_and_the_techs():
    assert jobs(Tile("Hills", frozenset({"Road", "Irrigation"})), unit="Workers") == {"Mine": 10}
    assert jobs(Tile("Hills"), unit="Pikemen") == {}
    assert "Plains" in jobs(Tile("Hills"), knowing("Explosives"))
    assert "Railroad" in jobs(Tile("Hills", frozenset({"Road"})), knowing("Railroad"))
    assert jobs(Tile("Plains", frozenset({"Pollution"})))["Pollution"] == 3


def test_a_mine_replaces_irrigation_and_takes_an_engineer_half_the_time():
    tile = Tile("Hills", frozenset({"Irrigation"}))
    [work] = [work for work in GAME.works(TVER.position, as_if=tile) if work.extra == "Mine"]
    assert work.result == Tile("Hills", frozenset({"Mine"}))
    kinds = GAME.ruleset.unit_types
    assert (work.turns(kinds["Workers"]), work.turns(kinds["Engineers"])) == (10, 5)
    assert work.turns(kinds["Workers"], progress=75) == 3


def test_a_forest_planted_loses_its_irrigation_and_wheat_but_keeps_its_road():
    tile = Tile("Plains", frozenset({"Irrigation", "Wheat", "Road"}))
    [work] = [work for work in GAME.works(TVER.position, as_if=tile) if work.activity == "plant"]
    assert work.result == Tile("Forest", frozenset({"Road"}))


def test_a_new_city_keeps_its_distance_and_gets_a_road():
    sites = [position for position in GAME.map.tiles if GAME.can_found_city(position)]
    assert sites
    for site in sites:
        assert min(GAME.map.grid.distance(site, c.position) for c in GAME.cities.values()) >= 3
        assert GAME.map.tiles[site].owner in (None, GAME.player.number)
    assert any("Road" in GAME.as_city_centre(s).extras - GAME.map.tiles[s].extras for s in sites)


def test_an_unknown_requirement_of_a_building_is_reported():
    temple = attrs.evolve(GAME.ruleset.buildings["Temple"], reqs=(Requirement("Moon", "", "City"),))
    [warning] = with_rules(buildings={"Temple": temple}).unknown_requirements([])
    assert warning.startswith("Temple is left out")


def test_an_activity_time_may_ask_about_the_extra_that_is_being_built():
    slow = Effect("Activity_Time", 7, (Requirement("Extra", "Mine", "Local"),))
    game = with_rules(effects=(*GAME.ruleset.effects, slow))
    assert jobs(Tile("Hills"), game, unit="Workers") == jobs(Tile("Hills"), unit="Workers") | {
        "Mine": 7
    }
