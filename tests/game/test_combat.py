"""The combat model and `Game.can`, against what real servers work out."""

import random
import re
import tempfile
from functools import cache
from pathlib import Path

import attrs
import pytest

from freeciv_tms.client import Attack, CancelTreaty
from freeciv_tms.game import NotFound, Unit, load_game
from tests.client.tables import stage
from tests.servers import every_version, program

RULESETS = pytest.mark.parametrize("ruleset", ["classic", "civ2civ3"])
GROUND = ["Grassland", "Forest", "Hills", "Mountains", "Swamp", "Ocean"]
LAND = ["Warriors", "Pikemen", "Horsemen", "Knights", "Legion", "Catapult", "Riflemen", "Armor"]
SEA = ["Trireme", "Ironclad", "AEGIS Cruiser", "Battleship"]
AIR = ["Fighter", "Helicopter", "Cruise Missile", "Bomber"]
FIGHT = re.compile(r"attack:(\d+), defense:(\d+), attack firepower:(\d+), defense firepower:(\d+)")


def someone(t, dice, kinds, position, owner=None, **more):
    kind = t.game.ruleset.unit_types[dice.choice(kinds)]
    hp = dice.choice([kind.hp, dice.randint(kind.hp // 2, kind.hp)])
    rank = dice.randrange(len(kind.veteran_levels))
    return t.create(kind.name, position, owner, veteran=rank, hp=hp, **more)


@every_version
@RULESETS
def test_odds_and_legality_in_the_open_are_the_server_s(version, ruleset):
    dice, close_fights = random.Random(version + ruleset), 0
    with stage(version, ruleset=ruleset) as t:
        here, there = t.row(2)
        for _ in range(60):
            t.clear(here, there)
            ours, theirs = dice.choice(["Plains", "Plains", "Ocean"]), dice.choice(GROUND)
            extras = dice.sample(["River", "Fortress"], dice.randint(0, 2)) * (theirs != "Ocean")
            t.paint(ours, here)
            t.paint(theirs, there, extras=extras)
            kinds = (SEA if ours == "Ocean" else LAND) + AIR[:3]
            unit = someone(t, dice, kinds, here, moves=dice.choice([-1, -1, 1, 2]))
            for _ in range(dice.randint(1, 3)):
                someone(t, dice, (SEA if theirs == "Ocean" else LAND) * 3 + AIR, there, 1)
            assert t.client.give(CancelTreaty(1))

            game, legal = t.game, t.client.legal_actions(unit, there)
            attacker = game.units[unit]
            assert [name for name in legal if not game.can(attacker, name, there)] == []
            told = legal.get("Attack") or legal.get("Suicide Attack")
            odds = game.attack_odds(attacker, there)
            if told:
                least, most = told.odds
                assert least - 1e-9 <= odds <= most + 1e-9, (attacker, game.units_at(there))
                close_fights += most - least < 0.006 and 0.02 < odds < 0.98
            elif not {"Bombard", "Capture Units"} & legal.keys():  # either may rule an attack out
                assert not any(game.can(attacker, a, there) for a in ("Attack", "Suicide Attack"))
    assert close_fights >= 10


def chance(attack, defence, firepower, counterfire, hp, their_hp):
    """Played out round by round."""
    hit = attack / (attack + defence)

    @cache
    def wins(ours, theirs):
        if ours <= 0 or theirs <= 0:
            return theirs <= 0
        return hit * wins(ours, theirs - firepower) + (1 - hit) * wins(ours - counterfire, theirs)

    return wins(hp, their_hp)


@pytest.fixture
def talkative(version):
    """The server, made to log the strengths in each fight. It tells no odds against a city."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "server")
        level = "3" if version == "3.0" else "v"
        script.write_text(f'#!/bin/sh\nexec "{program(version)}" --debug {level} "$@"\n')
        for path in (script, script.parent):
            path.chmod(0o755)
        yield script


@every_version
@RULESETS
def test_odds_against_cities_and_the_dug_in_follow_the_server_s_strengths(
    version, ruleset, talkative
):
    dice, fights = random.Random(version + ruleset), 0
    with stage(version, ruleset=ruleset, runner=talkative, settings={"occupychance": 0}) as t:
        line = t.row(11)
        camps, (open_town, walled, port, field) = [*line[1:8:3], line[9]], [*line[0:7:3], line[10]]
        t.paint("Hills", walled, field, extras=["River"])
        t.paint("Ocean", camps[2])
        for camp in camps:
            t.create("Transport" if camp == camps[2] else "Explorer", camp)
        towns = [t.city(site, owner=1) for site in (open_town, walled, port)]
        dug_in = t.create("Pikemen", field, owner=1)
        with t.edit() as scene:
            for town, size in zip(towns, (8, 12, 8), strict=True):
                scene.grow(town.id, size)
            scene.build(towns[1].id, "City Walls")
            scene.fortify(dug_in)
            scene.relate(1, "War")

        def fight(attacker, site, defender, **supposed):
            nonlocal fights
            game, start = t.game, len(t.server.log)
            assert t.client.give(Attack(attacker, site))
            if found := FIGHT.search(t.server.log, start):  # a bombardment is no fight
                expected = chance(*map(int, found.groups()), game.units[attacker].hp, defender.hp)
                odds = game.attack_odds(game.units[attacker], site, **supposed)
                assert odds == pytest.approx(expected, rel=1e-9), (attacker, defender, found[0])
                fights += 1

        assert t.game.foreign_units[dug_in].activity == "fortified"
        fight(t.create("Knights", camps[3]), field, t.game.foreign_units[dug_in])
        for site, camp in [*zip((open_town, walled, port), camps, strict=False)] * 7:
            t.clear(site)
            afloat = site == port
            kind = t.game.ruleset.unit_types[dice.choice(LAND + SEA * afloat)]
            guard = Unit(id=0, type=kind.name, owner=1, position=site, hp=kind.hp - 1, veteran=1)
            t.create(guard.type, site, 1, veteran=1, hp=guard.hp)
            kinds = SEA if afloat else [*LAND, "Howitzer", "Artillery", "Fighter"]
            attacker = someone(t, dice, kinds, camp)
            if "Attack" in t.client.legal_actions(attacker, site):
                assert t.game.attack_odds(t.game.units[attacker], site) == 0  # nobody is seen
                fight(attacker, site, guard, defenders=[guard])
    assert fights >= 10


def test_a_supposed_enemy_is_judged_against_our_own_city():
    game = load_game()
    city = next(c for c in game.cities.values() if "City Walls" not in c.buildings)
    near = game.map.grid.neighbours(city.position)[0]
    enemy = Unit(id=0, type="Catapult", owner=next(iter(game.rivals)), position=near)
    guard = [Unit(id=0, type="Phalanx", owner=city.owner, position=city.position)]
    walled = game.with_city(attrs.evolve(city, buildings=city.buildings | {"City Walls"}))
    odds = [each.attack_odds(enemy, city.position, defenders=guard) for each in (walled, game)]
    assert 0 < odds[0] < odds[1] < 1


def test_a_save_tells_what_a_unit_can_do_and_why_not():
    game = load_game()
    city = next(iter(game.cities.values()))
    caravan = Unit(id=0, type="Caravan", owner=city.owner, position=city.position, moves_left=3)
    assert game.can(caravan, "Disband Unit")
    assert "no home city" in game.why_cannot(caravan, "Establish Trade Route")
    assert (
        game.why_cannot(caravan, "Suicide Attack") == "the ruleset does not enable Suicide Attack"
    )
    with pytest.raises(NotFound, match="did you mean 'Conquer City'"):
        game.can(caravan, "Conker City")
    with pytest.raises(NotFound, match="did you mean 'Caravan'"):
        game.can(attrs.evolve(caravan, type="Karavan"), "Disband Unit")
