"""Facts of enemies in the open: whom they threaten, what gold would raise, and a sally's odds."""

from collections.abc import Iterator
from math import comb

from freeciv_tms import facts
from freeciv_tms.advisor import city_names
from freeciv_tms.economy import CityModel, Economy
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game, Position, Production, Unit

ALARM = 2
"""A city is raided when enemies could be in it within this many turns."""


def raids(game: Game) -> Iterator[Fact]:
    """An observer. It has nothing to tell in peace."""
    rivals = (rival for rival in game.rivals.values() if rival.is_alive and not rival.barbarian)
    yield from (facts.Contender(facts.Player(rival.name)) for rival in rivals)
    enemies = [unit for unit in game.foreign_units.values() if game.relation(unit.owner) == "War"]
    if not enemies:
        return
    names, economy = city_names(game), Economy(game)
    for id, city in game.cities.items():
        if any(_threatens(game, enemy, city.position) for enemy in enemies):
            yield facts.Raided(names[id])
            yield from _levies(game, names[id], economy.city(id))
    for tile in sorted({enemy.position for enemy in enemies}):
        yield from _sorties(game, tile)


def _threatens(game: Game, enemy: Unit, city: Position) -> bool:
    kind = game.ruleset.unit_types[enemy.type]
    steps = game.map.grid.distance(enemy.position, city)
    if kind.capacity:  # whatever a ship carries is hidden, and lands beside it
        return game.rivals[enemy.owner].barbarian and steps <= ALARM + 1
    return bool(kind.attack) and "CanOccupyCity" in kind.class_flags and steps <= ALARM * kind.moves


def _levies(game: Game, name: facts.City, town: CityModel) -> Iterator[Fact]:
    if town.city.did_buy or town.city.anarchy or town.city.turn_founded == game.turn:
        return
    for kind in game.ruleset.unit_types.values():
        if kind.attack and "CanOccupyCity" in kind.class_flags and game.meets(kind.reqs):
            strength = (kind.attack + kind.defense) * kind.hp * kind.firepower
            price = town.buy_cost(Production("unit", kind.name))
            yield facts.Levy(name, facts.UnitType(kind.name), strength, price)


def _sorties(game: Game, tile: Position) -> Iterator[Fact]:
    ruleset, stack = game.ruleset, game.units_at(tile)
    terrain = ruleset.terrains[game.map.tiles[tile].terrain]
    if game.city_at(tile) or any(game.relation(unit.owner) != "War" for unit in stack):
        return
    for position in game.map.grid.neighbours(tile):
        for unit in game.units_at(position):
            kind = ruleset.unit_types[unit.type]
            ready = unit.id in game.units and unit.moves_left >= ruleset.parameters.move_fragments
            if ready and kind.attack and kind.unit_class in terrain.native_to:
                chance = min(_chance(game, unit, enemy) for enemy in stack)
                fallen = len(stack) if game.settings.killstack else 1
                yield facts.Sortie(facts.Unit(unit.id), facts.Tile(tile), int(100 * chance), fallen)


def _chance(game: Game, attacker: Unit, defender: Unit) -> float:
    """The chance of a win by strength, rank, ground and health. Other bonuses are left out."""
    ruleset, tile = game.ruleset, game.map.tiles[defender.position]
    ours, theirs = ruleset.unit_types[attacker.type], ruleset.unit_types[defender.type]
    cover = 1 + ruleset.terrains[tile.terrain].defense_pct / 100
    cover *= 1 + sum(ruleset.extras[extra].defense_pct for extra in tile.extras) / 100
    cover *= 1.5 if defender.activity == "fortified" else 1
    attack = ours.attack * ours.veteran_levels[attacker.veteran].power_pct
    defence = theirs.defense * theirs.veteran_levels[defender.veteran].power_pct * cover
    hit = attack / (attack + defence)
    needed, bearable = -(-defender.hp // ours.firepower), (attacker.hp - 1) // theirs.firepower
    return sum(
        comb(needed - 1 + lost, lost) * hit**needed * (1 - hit) ** lost
        for lost in range(bearable + 1)
    )
