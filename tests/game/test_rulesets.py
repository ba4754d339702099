import shutil
from pathlib import Path

import attrs
import pytest

from freeciv_tms.economy import Economy
from freeciv_tms.game import ReadError, Requirement, Yields, load_game, load_ruleset
from tests.game.saves import BY_VERSION, edited

DEBIAN = Path("/usr/share/games/freeciv")
NAMES = ["alien", "civ1", "civ2", "civ2civ3", "classic", "multiplayer", "sandbox"]
STOCK = [(name, (3, minor)) for name in NAMES for minor in (0, 1, 2)] + [("experimental", (3, 0))]


@pytest.fixture
def modpack(tmp_path):
    """A copy of classic called "mine", in a data folder of its own."""
    if not (DEBIAN / "classic").is_dir():
        pytest.skip("Freeciv's data is not installed")
    return Path(shutil.copytree(DEBIAN / "classic", tmp_path / "data" / "mine"))


def append(path, text):
    path.write_text(f"{path.read_text()}\n{text}\n")


@pytest.mark.parametrize(("name", "version"), STOCK)
def test_every_requirement_of_a_stock_effect_about_cities_can_be_judged(name, version):
    ruleset = load_ruleset(name, version=version)
    assert (ruleset.name, ruleset.version) == (name, version)
    about_cities = ("Output", "Make", "Size", "City", "Unit_Upkeep", "Upkeep", "Martial", "Pollu")
    types = {effect.type for effect in ruleset.effects if effect.type.startswith(about_cities)}
    assert len(types) > 10
    assert attrs.evolve(load_game(), ruleset=ruleset).unknown_requirements(types) == ()


@pytest.mark.parametrize("minor", [0, 1, 2])
def test_the_versions_read_alike(minor):
    classic = load_ruleset("classic", version=(3, minor))
    forest, road = classic.terrains["Forest"], classic.extras["Road"]
    assert (forest.yields, forest.irrigation_time) == (Yields(1, 2, 0), 0)
    assert (forest.cultivate_result, forest.cultivate_time) == ("Plains", 5)
    assert forest.removal_times == {"Pollution": 3, "Fallout": 3}
    assert (road.bridged_over, road.road.incr.trade) == ({"River"}, 1)
    assert Requirement("Extra", "Irrigation", "Tile") in classic.extras["Farmland"].reqs
    assert classic.unit_types["Phalanx"].reqs == (Requirement("Tech", "Bronze Working", "Player"),)
    assert classic.path_to("Writing") == ("Alphabet", "Writing")
    assert (classic.techs["Alphabet"].cost, classic.techs["Writing"].cost) == (28, 51)


def test_the_shipped_figures_are_what_the_reader_makes_of_the_files(modpack):
    read, shipped = load_ruleset("mine", data_dir=modpack.parent), load_ruleset("classic")
    assert attrs.astuple(read, recurse=False)[1:] == attrs.astuple(shipped, recurse=False)[1:]


def test_a_save_finds_its_modpack(modpack, tmp_path, monkeypatch):
    append(modpack / "effects.ruleset", '[effect_zealous_taxmen]\ntype="max_rates"\nvalue=1000')
    save = edited(tmp_path, ('rulesetdir="classic"', 'rulesetdir="mine"'))
    for data_dir in (modpack, modpack.parent):
        assert load_game(save, data_dir=data_dir).effect("Max_Rates") > 1000
    monkeypatch.setenv("FREECIV_DATA_PATH", str(modpack.parent))
    assert load_game(save).exact


def test_a_ruleset_of_another_version_is_not_exact(tmp_path):
    changes = ('dir="classic"', 'dir="experimental"'), ("version=40", "version=50")
    game = load_game(edited(tmp_path, *changes))
    assert not game.exact
    assert "experimental of 3.0" in game.warnings[0]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('*include "mine/effects.ruleset"', "nest more than 10 deep"),
        ('*include "../secret"', "not inside the data folders"),
        ('*include "{outside}"', "not inside the data folders"),
        ('*include "mine/link"', "not inside the data folders"),
        ('*include "mine/empty"\n' * 2001, "more than 2000 includes"),
        ("[effect_x]\nvalue=1", r"\[effect_x\]: type is missing"),
    ],
    ids=lambda value: value[:24],
)
def test_a_faulty_modpack_is_refused(modpack, tmp_path, line, cause):
    outside = tmp_path / "secret"
    outside.write_text("[secret]\n")
    (modpack / "link").symlink_to(outside)
    (modpack / "empty").touch()
    append(modpack / "effects.ruleset", line.format(outside=outside))
    with pytest.raises(ReadError, match=cause):
        load_ruleset("mine", data_dir=modpack.parent)


def test_an_emptied_file_is_not_taken_for_a_ruleset_without_effects(modpack):
    (modpack / "effects.ruleset").write_text("")
    with pytest.raises(ReadError, match=r"effects\.ruleset: is empty"):
        load_ruleset("mine", data_dir=modpack.parent)


def test_a_save_cannot_name_a_ruleset_outside_the_data_folders(modpack, tmp_path):
    (tmp_path / "other").mkdir()
    for name in ("../data/mine", str(modpack)):
        with pytest.raises(ReadError, match="neither a stock one"):
            load_ruleset(name, data_dir=tmp_path / "other")


def test_a_version_as_text_is_refused():
    with pytest.raises(ReadError, match=r"such as \(3, 1\)"):
        load_ruleset("classic", version="3.1")


def test_a_ruleset_of_freeciv21_loads_and_names_what_is_not_known(modpack, tmp_path):
    game = modpack / "game.ruleset"
    header = "+Freeciv-ruleset-Devel-2017.Jan.02 web-compatible"
    game.write_text(game.read_text().replace("+Freeciv-3.0-ruleset", header))
    append(game, '[actionenabler_new]\naction = "Dance"')
    append(
        modpack / "effects.ruleset",
        '[effect_new]\ntype = "Trade_Revenue_Exponent"\nvalue = 1\n'
        'reqs = { "type", "name", "range"\n"VisionLayer", "Main", "Local"\n}',
    )
    save = edited(tmp_path, ('rulesetdir="classic"', 'rulesetdir="mine"'), save=BY_VERSION["3.1"])
    loaded = load_game(save, data_dir=modpack)
    said = " ".join((*loaded.warnings, *Economy(loaded).warnings))
    assert not loaded.exact
    for name in ("Freeciv21", "Dance", "VisionLayer", "Trade_Revenue_Exponent"):
        assert name in said


def test_a_save_of_freeciv21_is_not_taken_for_one_of_freeciv(tmp_path):
    save = edited(tmp_path, ('"caravan_shields"', '"bought_shields"'), save=BY_VERSION["3.1"])
    game = load_game(save)
    assert not game.exact
    assert "Freeciv21's data folder" in game.warnings[0]
