"""Enemies in sight: the tiles beside them, how soon they could be in a city, and a sally's odds."""

from collections.abc import Iterator

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game, Position, Unit

_FORESIGHT = 6  # turns; an enemy further off could be going anywhere


def enemy_facts(view: View) -> Iterator[Fact]:
    game = view.game
    enemies = [unit for unit in game.foreign_units.values() if game.relation(unit.owner) == "War"]
    for enemy in enemies:
        if game.ruleset.unit_types[enemy.type].attack > 0:
            owner, kind = view.leader(enemy.owner), facts.UnitType(enemy.type)
            for position in (enemy.position, *game.map.grid.neighbours(enemy.position)):
                yield facts.EnemyNear(facts.Tile(position), owner, kind)
    for id, city in game.cities.items() if enemies else ():
        turns = min(_turns_to(game, enemy, city.position) for enemy in enemies)
        if turns <= _FORESIGHT:
            yield facts.EnemyApproach(view.names[id], turns)
    for tile in sorted({enemy.position for enemy in enemies}):
        yield from _sorties(game, tile)


def _turns_to(game: Game, enemy: Unit, city: Position) -> int:
    kind, tiles = game.ruleset.unit_types[enemy.type], game.map.tiles
    steps = game.map.grid.distance(enemy.position, city)
    if kind.capacity and game.rivals[enemy.owner].barbarian:
        return max(1, steps - 1)  # Whatever a ship carries is hidden, and lands beside it.
    overseas = enemy.position in tiles and tiles[enemy.position].continent != tiles[city].continent
    if not kind.attack or "CanOccupyCity" not in kind.class_flags or (overseas and steps > 2):
        return _FORESIGHT + 1
    return divided_up(steps, max(1, kind.moves))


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
