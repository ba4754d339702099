import bz2
import gzip
import lzma
import pickle
import re

import pytest
import zstandard

from freeciv_tms.game import NotFound, Production, Rates, ReadError, load_game, load_games
from tests.game.saves import BY_VERSION, CLASSIC, SAVES, edited, text_of, with_human, written


def test_the_sample_game_needs_no_path():
    game = load_game()
    assert repr(game) == "<Game classic, turn 81: Aleksandr Nevsky (Russian), 9 cities, 43 units>"
    assert game.exact


def test_a_player_and_a_city_are_as_the_file_has_them():
    game = load_game(CLASSIC, "Alchesay")
    assert (game.turn, game.year, game.player.gold) == (100, -25, 11)
    assert (game.player.government, game.player.rates) == ("Despotism", Rates(40, 0, 60))
    assert (len(game.player.techs), game.player.researching) == (10, "Feudalism")
    city = game.city("natahende")
    assert (city.id, city.position, city.size, city.shield_stock) == (130, (37, 4), 3, 19)
    assert city.buildings == {"Barracks", "Palace"}
    assert city.production == Production("unit", "Phalanx")
    assert (game.units[123].activity, game.units[123].activity_target) == ("road", "Road")


@pytest.mark.parametrize("save", [CLASSIC, *BY_VERSION.values()], ids=lambda save: save.name)
def test_every_citizen_has_one_job_within_reach(save):
    cities = [(game, city) for game in load_games(save).values() for city in game.cities.values()]
    assert len(cities) > 15
    for game, city in cities:
        assert len(city.worked) + sum(city.specialists.values()) == city.size
        assert city.worked <= set(game.map.grid.within(city.position, city.radius_sq))
        assert {game.map.tiles[p].worked_by for p in city.worked | {city.position}} == {city.id}


def test_a_view_holds_only_what_the_player_can_know():
    games = load_games(CLASSIC)
    game = games[0]
    assert game.map.seen < game.map.tiles.keys() < set(game.map.grid.positions())
    assert len(game.foreign_cities) == 13 < sum(len(games[n].cities) for n in game.rivals)
    assert all(unit.position in game.map.seen for unit in game.foreign_units.values())
    assert all(unit.home is None for unit in game.foreign_units.values())
    in_contact, out_of_touch = game.rivals[2], game.rivals[3]
    assert (in_contact.gold, in_contact.techs) == (games[2].player.gold, None)
    assert (out_of_touch.relation, out_of_touch.gold) == ("War", None)


def test_tiles_out_of_sight_are_remembered_as_they_were():
    games = load_games(CLASSIC)
    memory, truth = games[0].map, games[2].map
    assert any(
        memory.tiles[position].extras < truth.tiles[position].extras
        for position in (memory.tiles.keys() - memory.seen) & truth.seen
    )


def test_the_next_turn_shares_the_tiles_that_did_not_change():
    before, after = (load_game(SAVES / f"classic-s1-t{turn}.sav.xz", 4).map for turn in (100, 101))
    changed = after.changed_since(before)
    assert changed == {p for p in after.tiles if after.tiles[p] != before.tiles.get(p)}
    assert 0 < len(changed) < len(after.tiles) / 4
    assert all(after.tiles[p] is before.tiles[p] for p in after.tiles.keys() - changed)


def test_a_game_can_be_sent_to_another_process():
    game = load_game()
    bonus = game.effect("Max_Rates")
    copy = pickle.loads(pickle.dumps(game))
    assert (copy.cities, copy.map, copy.effect("Max_Rates")) == (game.cities, game.map, bonus)


@pytest.mark.parametrize("player", [0, "0", "Alchesay", "apache", " ALCHESAY "])
def test_a_player_goes_by_number_leader_or_nation(player):
    assert load_game(CLASSIC, player).player.number == 0


def test_the_default_player_is_the_only_human_or_else_the_largest(tmp_path):
    assert len(load_game(CLASSIC).cities) == max(
        len(g.cities) for g in load_games(CLASSIC).values()
    )
    assert load_game(with_human(tmp_path, CLASSIC, 0)).player.number == 0


def test_an_unknown_player_gets_a_suggestion_or_the_choices():
    with pytest.raises(NotFound, match="did you mean 'Apache'"):
        load_game(CLASSIC, "Apach")
    with pytest.raises(NotFound, match=r"choose from 0 \(Alchesay, Apache\), 1"):
        load_game(CLASSIC, 17)


FORMS = {
    "plain": str.encode,
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "zstd in two frames": lambda text: b"".join(
        zstandard.compress(part.encode()) for part in (text[:5000], text[5000:])
    ),
    "zstd": lambda text: zstandard.compress(text.encode()),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "comments": lambda text: ('; "mine\n' + text.replace("\n", ' # a "[note]\n')).encode(),
    "spaces": lambda text: re.sub(r"(?m)^([\w.]+)=", r"  \1 = ", text).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_form_and_name_of_the_file_do_not_matter(tmp_path, form):
    assert load_game(written(tmp_path, FORMS[form](text_of()), "GAME.SAV.XZ")) == load_game(CLASSIC)


@pytest.mark.parametrize("name", ["東京", "القاهرة", "<b>[red]x", 'a "b", c; #d $e \\ }', "[map]"])
def test_any_text_can_be_a_name(tmp_path, name):
    quoted = name.replace("\\", "\\\\").replace('"', '\\"')
    game = load_game(edited(tmp_path, ('"Natahéndé"', f'"{quoted}"')), 0)
    assert game.cities[130].name == name


def test_player_numbers_may_have_gaps(tmp_path):
    text = re.sub(r"(?s)\[player3\].*?(?=\[player4\])", "", text_of())
    rows = re.search(r"(?m)^diplstate=.*\n(?:.*\n){3}((?:.*\n){3}\}\n)", text)
    loose = '}\ndiplstate4.current="Alliance"\ndiplstate5.current="War"\n'
    text = text[: rows.start(1)] + loose + text[rows.end(1) :]
    game = load_game(written(tmp_path, text.replace("nplayers=6", "nplayers=5")), 0)
    relations = {number: rival.relation for number, rival in game.rivals.items()}
    assert relations == {1: "Peace", 2: "War", 4: "Alliance", 5: "War"}


def test_a_player_without_cities_has_a_view():
    animals = load_game(CLASSIC, 5)
    assert animals.player.barbarian
    assert not animals.cities


def test_a_web_save_opens_with_the_nearest_ruleset(tmp_path):
    changes = [("version=60", "version=70"), ('"3.2.6"', '"3.2.90.2-dev"'), ('"civ2civ3"', '"web"')]
    game = load_game(edited(tmp_path, *changes, save=BY_VERSION["3.2"]))
    assert (game.exact, game.ruleset.name, game.ruleset.version) == (False, "civ2civ3", (3, 2))
    assert "3.2.90.2-dev" in game.warnings[0]


def test_a_building_that_the_ruleset_lacks_is_reported(tmp_path):
    game = load_game(edited(tmp_path, ('"Barracks",', '"Dojo",')), 0)
    assert not game.exact
    assert "Dojo" in game.warnings[0]
    assert game.cities[130].buildings == {"Palace"}


MAP_ONLY = "[scenario]\nis_scenario=TRUE\n[savefile]\nversion=40\n[map]\n"
REFUSED = {
    "not a Freeciv file": lambda: b"\x89PNG\r\n",
    r"no \[savefile\]": lambda: b"[core]\nbare=false\n",
    "xz data is cut short": lambda: CLASSIC.read_bytes()[:9000],
    "zstd data is cut short": lambda: zstandard.compress(text_of().encode())[:9000],
    "gzip data is cut short": lambda: gzip.compress(text_of().encode())[:9000],
    "bzip2 data is cut short": lambda: bz2.compress(text_of().encode())[:9000],
    "cut short or damaged at line": lambda: text_of()[: text_of().index('t0010="') + 20],
    "players or research are missing": lambda: text_of()[: text_of().index("[player3]")],
    "scenario without players": lambda: MAP_ONLY,
    "older than 3.0.*save it again": lambda: text_of().replace("version=40", "version=30"),
    "'mine' is neither.*--data-dir": lambda: text_of().replace('dir="classic"', 'dir="mine"'),
    "archive around another": lambda: gzip.compress(CLASSIC.read_bytes()),
    "more than 256 MB": lambda: lzma.compress(bytes(2**24), preset=0) * 100,
    "over 100000 sections": lambda: "[a]" * 200_000,
    "gold should be a whole number": lambda: text_of().replace("\ngold=", '\ngold="much",'),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(tmp_path, cause):
    with pytest.raises(ReadError, match=rf"game\.sav: .*{cause}"):
        load_game(written(tmp_path, REFUSED[cause]()))


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "none.sav", tmp_path):
        with pytest.raises(ReadError, match="cannot be read"):
            load_game(path)
