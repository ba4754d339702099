"""The combat model and `Game.can`, against what real servers work out."""

import itertools
import random
import re
import tempfile
from functools import cache
from pathlib import Path

import attrs
import pytest

from freeciv_tms.client import Attack, CancelTreaty, connect
from freeciv_tms.game import NotFound, Unit, load_game
from tests.client.tables import stage
from tests.servers import every_version, program

RULESETS = pytest.mark.parametrize("ruleset", ["classic", "civ2civ3"])
FIGHT = re.compile(r"attack:(\d+), defense:(\d+), attack firepower:(\d+), defense firepower:(\d+)")


class Roster:
    """The ruleset's terrains and unit types, but for bombs and leaders, which end a scene."""

    def __init__(self, ruleset):
        kinds = [
            kind
            for kind in ruleset.unit_types.values()
            if "NoBuild" not in kind.flags and kind.name != "Nuclear"
        ]
        self.sea = [k.name for k in kinds if k.unit_class in ("Sea", "Trireme")]
        self.air = [k.name for k in kinds if k.unit_class in ("Air", "Helicopter", "Missile")]
        self.land = [k.name for k in kinds if k.name not in self.sea + self.air]
        self.armed = {k.name for k in kinds if k.attack}
        self.terrains = [name for name in ruleset.terrains if name != "Inaccessible"]
        self.ground = [name for name in self.terrains if not ruleset.terrains[name].oceanic]

    def attackers(self, *, afloat):
        return [
            name for name in (self.sea if afloat else self.land + self.air) if name in self.armed
        ]


def someone(t, dice, kinds, position, owner=None, **more):
    kind = t.game.ruleset.unit_types[dice.choice(kinds)]
    more.setdefault("hp", dice.choice([kind.hp, dice.randint(kind.hp // 2, kind.hp)]))
    rank = dice.randrange(len(kind.veteran_levels))
    return t.create(kind.name, position, owner, veteran=rank, **more)


@every_version
@RULESETS
def test_odds_and_legality_in_the_open_are_the_server_s(version, ruleset):
    dice, told_odds = random.Random(version + ruleset), []
    with stage(version, ruleset=ruleset) as t:
        (here, there), roster = t.row(2), Roster(t.game.ruleset)
        for theirs in roster.terrains * 7:
            t.clear(here, there)
            afloat, dry = (
                dice.random() < (0.3 if theirs in roster.ground else 0.8),
                theirs in roster.ground,
            )
            t.paint("Ocean" if afloat else "Plains", here)
            t.paint(
                theirs, there, extras=dice.sample(["River", "Fortress"], dice.randint(0, 2)) * dry
            )
            moves = dice.choice([-1, -1, 1, 2])
            unit = someone(t, dice, roster.attackers(afloat=afloat), here, moves=moves)
            for _ in range(dice.randint(1, 3)):
                someone(t, dice, (roster.land if dry else roster.sea) * 2 + roster.air, there, 1)
            assert t.client.give(CancelTreaty(1))

            game, legal = t.game, t.client.legal_actions(unit, there)
            attacker = game.units[unit]
            # Before 3.2 the server offers to capture a stack if it could capture the first of it.
            offered = legal.keys() - {"Capture Units"} if len(game.units_at(there)) > 1 else legal
            assert [name for name in offered if not game.can(attacker, name, there)] == []
            told = legal.get("Attack") or legal.get("Suicide Attack")
            odds = game.attack_odds(attacker, there)
            if told:
                least, most = told.odds
                assert least - 1e-6 <= odds <= most + 1e-6, (attacker, game.units_at(there))
                told_odds += [odds] * (most - least < 0.006)
            elif not {"Bombard", "Capture Units"} & legal.keys():  # either may rule an attack out
                assert not any(game.can(attacker, a, there) for a in ("Attack", "Suicide Attack"))
    print(f"{version} {ruleset}: {len(told_odds)} odds told to within half a percent")
    assert sum(0.02 < odds < 0.98 for odds in told_odds) >= 10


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


TOWNS = [
    ("Grassland", 3, []),
    ("Hills", 12, ["City Walls"]),
    ("Forest", 8, ["City Walls", "Coastal Defense", "SAM Battery", "SDI Defense"]),
]


def front(t, dice, roster):
    """Rival towns and units dug in on every terrain, each with our camps beside it."""
    line, grid = t.row(3 * len(TOWNS)), t.game.map.grid
    sites, camps = line[1::3], [*line[0::3], *line[2::3]]
    t.paint("Ocean", *line[0::3])
    beside = sorted({near for camp in line[2::3] for near in grid.neighbours(camp)} - {*line})
    fields = dict(zip(beside, itertools.cycle(roster.ground)))
    for tile, terrain in [*fields.items(), *zip(sites, (town[0] for town in TOWNS), strict=True)]:
        t.paint(terrain, tile, extras=dice.sample(["River", "Fortress"], dice.randint(0, 2)))
    for camp in camps:
        t.create("Transport" if camp in line[0::3] else "Explorer", camp)
    towns = [t.city(site, owner=1) for site in sites]
    dug_in = [someone(t, dice, ["Pikemen", "Riflemen", "Partisan"], tile, 1) for tile in fields]
    with t.edit() as scene:
        for town, (_, size, buildings) in zip(towns, TOWNS, strict=True):
            scene.grow(town.id, size)
            scene.build(town.id, *buildings)
        for unit in dug_in:
            scene.fortify(unit)
        scene.relate(1, "War")
    assert {t.game.foreign_units[unit].activity for unit in dug_in} == {"fortified"}
    return {
        tile: [camp for camp in camps if camp in grid.neighbours(tile)]
        for tile in (*sites, *fields)
    }


@every_version
@RULESETS
def test_odds_against_cities_and_the_dug_in_follow_the_server_s_strengths(
    version, ruleset, talkative
):
    """The defender's game is always right. So is the attacker's, where no building is hidden."""
    dice, fights = random.Random(version + ruleset), 0
    rules = {"occupychance": 0, "killcitizen": False}
    with stage(version, ruleset=ruleset, runner=talkative, settings=rules) as t:
        roster = Roster(t.game.ruleset)
        camps = front(t, dice, roster)
        tiles = [*camps]
        sites, fields = tiles[: len(TOWNS)], tiles[len(TOWNS) :]
        with connect(t.server.port, user="defender") as defender:
            defender.start(player=1)
            for tile in fields + sites * 20:
                if tile in sites:
                    t.clear(tile)
                    hp = dice.randint(7, 10)  # alike, since the log does not say who defended
                    for _ in range(dice.randint(1, 3)):
                        someone(t, dice, roster.land + roster.sea + roster.air, tile, 1, hp=hp)
                camp = dice.choice(camps[tile])
                kinds = roster.attackers(afloat=t.game.map.tiles[camp].terrain == "Ocean")
                unit = someone(t, dice, kinds, camp, moves=dice.choice([-1, -1, 1, 2]))
                defender.figures()
                ours, theirs, start = t.game, defender.game, len(t.server.log)
                attacker, guards = ours.units[unit], theirs.units_at(tile)
                if not {"Attack", "Suicide Attack"} & t.client.legal_actions(unit, tile).keys():
                    continue  # It is out of reach, or must be bombarded.
                t.client.give(Attack(unit, tile))
                if not (found := FIGHT.search(t.server.log, start)):
                    assert theirs.attack_odds(attacker, tile) == 0
                    continue
                expected = chance(*map(int, found.groups()), attacker.hp, guards[0].hp)
                odds = [theirs.attack_odds(attacker, tile)]
                if tile in fields:
                    odds.append(ours.attack_odds(attacker, tile))
                elif tile != sites[-1]:
                    assert ours.attack_odds(attacker, tile) == 0  # nobody is seen
                    odds.append(ours.attack_odds(attacker, tile, defenders=guards))
                # The server takes the cheaper of two defenders whose odds differ by less than this.
                close = pytest.approx(expected, rel=1e-9, abs=1e-5 * (len(guards) > 1))
                assert odds == [close] * len(odds), (attacker, guards, found[0])
                fights += 1
    print(f"{version} {ruleset}: {fights} fights")
    assert fights >= 30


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
