"""CivRealm keeps no recorded observations, so these are made from a save, in its layout."""

import json

import numpy as np
import pytest

from freeciv_tms.bridges import from_civrealm
from freeciv_tms.economy import Economy
from freeciv_tms.game import ReadError, load_game
from tests.game.saves import BY_VERSION

GAME = load_game(BY_VERSION["3.2"])
RULES = GAME.ruleset
RELATIONS = ["Armistice", "War", "Cease-fire", "Peace", "Alliance", "Never met", "Team"]


def observed_map():
    shape = GAME.map.grid.width, GAME.map.grid.height
    layers = {
        "status": np.zeros(shape, np.ushort),
        "terrain": np.full(shape, 255, np.ushort),
        "tile_owner": np.full(shape, 255, np.ushort),
        "extras": np.zeros((*shape, len(RULES.extras)), np.bool_),
    }
    for position, tile in GAME.map.tiles.items():
        layers["status"][position] = 1 + (position in GAME.map.seen)
        layers["terrain"][position] = list(RULES.terrains).index(tile.terrain)
        layers["tile_owner"][position] = 255 if tile.owner is None else tile.owner
        layers["extras"][position] = [extra in tile.extras for extra in RULES.extras]
    return layers


def outline(city):
    x, y = city.position
    return {
        "id": city.id,
        "name": city.name,
        "owner": city.owner,
        "size": city.size,
        "x": x,
        "y": y,
    }


def observed_city(city):
    report, (kind, name) = Economy(GAME).city(city.id).report, city.production
    made = report.production
    return outline(city) | {
        "food_stock": city.food_stock,
        "shield_stock": city.shield_stock,
        "city_radius_sq": city.radius_sq,
        "production_kind": 6 if kind == "unit" else 3,
        "production_value": [*RULES.buildings, *RULES.unit_types].index(name),
        "improvements": np.array([name in city.buildings for name in RULES.buildings]),
        "state": 3 if city.was_happy else 2,
        "luxury": made.luxury,
        "science": made.science,
        **{f"prod_{out}": getattr(made, out) for out in ("food", "shield", "trade", "gold")},
        **{f"ppl_{mood}": count for mood, count in report.citizens._asdict().items()},
    }


def observed_unit(unit):
    return {
        **dict(zip("xy", unit.position, strict=True)),
        "owner": unit.owner,
        "health": unit.hp,
        "veteran": unit.veteran,
        "type_rule_name": unit.type,
        "home_city": unit.home or 0,
        "moves_left": unit.moves_left,
    }


def observation():
    me = GAME.player
    mine = {
        "name": me.name,
        "love": None,
        "government": list(RULES.governments).index(me.government),
        "gold": me.gold,
        "score": me.score,
        "bulbs_researched": me.bulbs,
        **me.rates._asdict(),
    }
    others = {
        n: {"name": r.name, "love": "Neutral", "is_alive": True} for n, r in GAME.rivals.items()
    }
    return {
        "rules": {"turn": GAME.turn, "foodbox": 30, "shieldbox": 30},
        "map": observed_map(),
        "player": {me.number: mine, **others},
        "dipl": {n: {"diplomatic_state": RELATIONS.index(GAME.relation(n))} for n in others},
        "city": {id: observed_city(city) for id, city in GAME.cities.items()}
        | {id: outline(city) for id, city in GAME.foreign_cities.items()},
        "unit": {id: observed_unit(u) for id, u in {**GAME.units, **GAME.foreign_units}.items()},
        "tech": {
            n: {
                "name": name,
                "inv_state": 2 * (name in me.techs),
                "is_researching": name == me.researching,
                "is_tech_goal": False,
            }
            for n, name in enumerate(RULES.techs, start=1)
        },
    }


def info():
    steps = {
        id: [GAME.map.grid.vector(city.position, tile) for tile in city.worked]
        for id, city in GAME.cities.items()
    }
    offers = {id: {f"city_unwork_1_{dx}_{dy}": True for dx, dy in steps[id]} for id in steps}
    return {"turn": GAME.turn, "available_actions": {"city": offers}}


def test_an_observation_with_its_info_gives_the_cities_as_they_are():
    game = from_civrealm(observation(), info(), ruleset="civ2civ3")
    assert (game.turn, game.player.techs, game.settings.foodbox) == (100, GAME.player.techs, 30)
    assert game.foreign_units.keys() == GAME.foreign_units.keys()
    assert all(game.relation(number) == GAME.relation(number) for number in GAME.rivals)
    for id, city in GAME.cities.items():
        found = game.cities[id]
        assert (found.worked, found.buildings) == (city.worked, city.buildings)
        assert found.production == city.production
    assert not game.exact
    assert any("no trade routes" in warning for warning in game.warnings)
    assert not any("worked tiles were guessed" in warning for warning in game.warnings)


def test_without_info_the_tiles_are_guessed_and_every_misfit_is_owned_up_to():
    as_json = json.loads(json.dumps(observation(), default=np.ndarray.tolist))
    game = from_civrealm(as_json, ruleset="civ2civ3")
    assert any("worked tiles were guessed" in warning for warning in game.warnings)
    misfits = "".join(warning for warning in game.warnings if "figures differ" in warning)
    fits = 0
    for id, city in game.cities.items():
        same = Economy(game).city(id).report.production == Economy(GAME).city(id).report.production
        assert same == (city.name not in misfits)
        fits += same
    assert fits >= 3  # the others share tiles with a neighbour that was guessed first


def test_something_else_is_refused():
    with pytest.raises(ReadError, match="not a CivRealm observation"):
        from_civrealm({"map": np.zeros((4, 4))})
