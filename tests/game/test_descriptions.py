import json

import attrs
import pytest

from freeciv_tms.game import Game, ReadError, load_game
from tests.game.saves import BY_VERSION


def small(**changes):
    return {
        "ruleset": "civ2civ3",
        "turn": 3,
        "grid": {"width": 16, "height": 16},
        "tiles": [{"position": [x, 4], "terrain": "Plains"} for x in range(3, 9)],
        "player": {"number": 0, "name": "Hammurabi", "government": "Despotism"},
        "cities": [{"id": 1, "name": "Ur", "position": [4, 4], "size": 1, "worked": [[5, 4]]}],
        "units": [{"id": 2, "type": "Settlers", "position": [3, 4]}],
        **changes,
    }


def city(**changes):
    return small(cities=[small()["cities"][0] | changes])


@pytest.mark.parametrize("version", BY_VERSION)
def test_a_game_survives_the_trip_through_json(version):
    game = load_game(BY_VERSION[version])
    assert Game.from_dict(json.loads(json.dumps(game.to_dict()))) == game


def test_a_modpack_travels_with_its_game():
    game = load_game()
    game = attrs.evolve(game, ruleset=attrs.evolve(game.ruleset, name="mine"))
    copy = Game.from_dict(json.loads(json.dumps(game.to_dict())))
    assert attrs.astuple(copy.ruleset, recurse=False) == attrs.astuple(game.ruleset, recurse=False)


def test_what_goes_without_saying_is_filled_in():
    game = Game.from_dict(small())
    assert (game.units[2].owner, game.units[2].hp, game.settings.citymindist) == (0, 20, 3)
    assert game.map.tiles[5, 4].worked_by == 1
    assert game.exact


def test_a_version_without_figures_is_not_exact():
    assert not Game.from_dict(small(version="3.3")).exact


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "expected a dict"),
        (small(turn="3"), "game.turn: expected a whole number, not '3'"),
        (small(town=[]), "'town' is not one of its keys"),
        (small(version="2.6"), "game.version"),
        (small(player={"name": "x"}), "game.player: needs 'government' and 'number'"),
        (city(position=[4]), r"game.cities\[0\].position: expected a list of 2"),
        (city(buildings=["Tempel"]), "no building 'Tempel'; did you mean 'Temple'"),
        (city(size=2), "must add up to `size`"),
        (city(worked=[[8, 4]]), r"cannot work \(8, 4\)"),
        (city(worked=[[4, 5]]), "not among the `tiles`"),
        (small(units=small()["units"] * 2), "two have the number 2"),
    ],
)
def test_a_slip_is_named(data, message):
    with pytest.raises(ReadError, match=message):
        Game.from_dict(data)
