"""Enemies in sight: the tiles beside them, how soon they could take a city, and a sally's odds."""

from collections.abc import Iterator, Sequence

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game, Position, Unit

_ASSAULT = 3  # turns; enemies that near are reckoned to attack together
_FORESIGHT = 6  # turns; an enemy further off could be going anywhere


def enemy_facts(view: View) -> Iterator[Fact]:
    game = view.game
    enemies = _enemies(game)
    for enemy in enemies:
        if game.ruleset.unit_types[enemy.type].attack > 0:
            owner, kind = view.leader(enemy.owner), facts.UnitType(enemy.type)
            for position in (enemy.position, *game.map.grid.neighbours(enemy.position)):
                yield facts.EnemyNear(facts.Tile(position), owner, kind)
    for id, city in game.cities.items() if enemies else ():
        turns = min(_turns_to(game, enemy, city.position) for enemy in enemies)
        if turns <= _FORESIGHT:
            yield facts.EnemyApproach(view.names[id], turns)
        if near := [each for each in enemies if _turns_to(game, each, city.position) <= _ASSAULT]:
            percent = round(100 * _chance_to_fall(game, city.position, near))
            yield facts.FallRisk(view.names[id], percent)
    for tile in sorted({enemy.position for enemy in enemies}):
        yield from _sorties(game, tile)


def is_under_attack(game: Game) -> bool:
    """Whether enemies in sight could be in one of our cities within a few turns."""
    cities = [city.position for city in game.cities.values()]
    return any(_turns_to(game, each, at) <= _ASSAULT for each in _enemies(game) for at in cities)


def _enemies(game: Game) -> list[Unit]:
    return [unit for unit in game.foreign_units.values() if game.relation(unit.owner) == "War"]


def _turns_to(game: Game, enemy: Unit, city: Position) -> int:
    kind, tiles = game.ruleset.unit_types[enemy.type], game.map.tiles
    steps = game.map.grid.distance(enemy.position, city)
    if kind.capacity and game.rivals[enemy.owner].barbarian:
        return max(1, steps - 1)  # Whatever a ship carries is hidden, and lands beside it.
    overseas = enemy.position in tiles and tiles[enemy.position].continent != tiles[city].continent
    if not kind.attack or "CanOccupyCity" not in kind.class_flags or (overseas and steps > 2):
        return _FORESIGHT + 1
    return divided_up(steps, max(1, kind.moves))


def _chance_to_fall(game: Game, city: Position, enemies: Sequence[Unit]) -> float:
    """The chance that they kill every soldier in a city, each attacking once.

    Wounds are left out. A raiders' ship is taken to be full of attackers with even odds.
    """
    kinds = game.ruleset.unit_types
    garrison = [unit for unit in game.units_at(city) if "soldier" in roles_of(kinds[unit.type])]
    garrison.sort(key=lambda unit: game.attack_odds(enemies[0], city, defenders=[unit]))
    fallen = [1.0] + [0.0] * len(garrison)  # the chance of each number
    for enemy in enemies:
        aboard = kinds[enemy.type].capacity
        for _ in range(aboard or 1):
            for number, unit in reversed(list(enumerate(garrison))):
                odds = 0.5 if aboard else game.attack_odds(enemy, city, defenders=[unit])
                fallen[number + 1] += fallen[number] * odds
                fallen[number] *= 1 - odds
    return fallen[-1]


def _sorties(game: Game, tile: Position) -> Iterator[Fact]:
    stack, whole_move = game.units_at(tile), game.ruleset.parameters.move_fragments
    if game.city_at(tile) or any(game.relation(unit.owner) != "War" for unit in stack):
        return
    ground, kinds = game.ruleset.terrains[game.map.tiles[tile].terrain], game.ruleset.unit_types
    for position in game.map.grid.neighbours(tile):
        for unit in game.units_at(position):
            kind = kinds[unit.type]
            ready = unit.id in game.units and unit.moves_left >= whole_move
            if ready and kind.attack and kind.unit_class in ground.native_to:
                percent = int(100 * game.attack_odds(unit, tile))
                fallen = len(stack) if game.settings.killstack else 1
                yield facts.Sortie(facts.Unit(unit.id), facts.Tile(tile), percent, fallen)
