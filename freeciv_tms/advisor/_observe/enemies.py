"""Enemies in sight: the tiles in their reach, how soon they could take a city, and our sallies."""

from collections.abc import Iterator, Sequence

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game, Position, Unit

_ASSAULT = 3  # turns; enemies that near are reckoned to attack together
_FORESIGHT = 6  # turns; an enemy further off could be going anywhere
_LONGEST_STRIKE = 3  # steps


def enemy_facts(view: View) -> Iterator[Fact]:
    game = view.game
    enemies = _enemies(game)
    for enemy in enemies:
        if game.ruleset.unit_types[enemy.type].attack > 0:
            owner, kind = view.leader(enemy.owner), facts.UnitType(enemy.type)
            for position in (enemy.position, *game.map.grid.neighbours(enemy.position)):
                yield facts.EnemyNear(facts.Tile(position), owner, kind)
            for position in _within_strike(game, enemy):
                yield facts.Unsafe(facts.Tile(position), owner, kind)
    yield from _dangers(view)
    for tile in sorted({enemy.position for enemy in enemies}):
        yield from _sorties(game, tile)


def _dangers(view: View) -> Iterator[Fact]:
    game = view.game
    for id, raiders in _raids(game).items():
        there, name = game.cities[id].position, view.names[id]
        yield facts.EnemyApproach(name, min(_turns_to(game, each, there) for each in raiders))
        if near := [each for each in raiders if _turns_to(game, each, there) <= _ASSAULT]:
            yield facts.FallRisk(name, *(round(100 * p) for p in _chances(game, there, near)))


def _within_strike(game: Game, enemy: Unit) -> list[Position]:
    """The open tiles that it could attack next turn, reckoning with a step gained on a road."""
    grid, here = game.map.grid, enemy.position
    reach = min(game.ruleset.unit_types[enemy.type].moves + 1, _LONGEST_STRIKE)
    around = grid.within(here, 2 * reach**2)
    return [
        tile for tile in around if grid.distance(here, tile) <= reach and not game.city_at(tile)
    ]


def _raids(game: Game) -> dict[int, list[Unit]]:
    """The enemies that each city must reckon with.

    An enemy is taken to make for the nearest of our cities, or for an empty one, unless it can
    strike another at once.
    """
    raids, distance = dict[int, list[Unit]](), game.map.grid.distance
    for enemy in _enemies(game) if game.cities else ():
        nearest = min(distance(enemy.position, city.position) for city in game.cities.values())
        for id, city in game.cities.items():
            if (turns := _turns_to(game, enemy, city.position)) > _FORESIGHT:
                continue
            lure = turns <= _ASSAULT and not _garrison(game, city.position)
            if turns <= 1 or lure or distance(enemy.position, city.position) == nearest:
                raids.setdefault(id, []).append(enemy)
    return raids


def _garrison(game: Game, city: Position) -> list[Unit]:
    kinds = game.ruleset.unit_types
    return [unit for unit in game.units_at(city) if "soldier" in roles_of(kinds[unit.type])]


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


def _chances(game: Game, city: Position, enemies: Sequence[Unit]) -> tuple[float, float]:
    """The chances that they take a city in one assault, and that they kill anyone in it.

    Each attacks once, and one must be left to walk in; a fast unit can do both. Wounds are left
    out. A raiders' ship is taken to be full of attackers with even odds.
    """
    kinds = game.ruleset.unit_types
    garrison = _garrison(game, city)
    garrison.sort(key=lambda unit: game.attack_odds(enemies[0], city, defenders=[unit]))
    attackers = [each for each in enemies for _ in range(kinds[each.type].capacity or 1)]
    attackers.sort(key=lambda each: -kinds[each.type].attack)
    fallen, taken = [1.0] + [0.0] * len(garrison), 0.0  # `fallen` has the chance of each number
    for enemy in attackers:
        kind, taken = kinds[enemy.type], fallen[-1]
        for number, unit in reversed(list(enumerate(garrison))):
            odds = 0.5 if kind.capacity else game.attack_odds(enemy, city, defenders=[unit])
            fallen[number + 1] += fallen[number] * odds
            fallen[number] *= 1 - odds
    fast = any(kinds[each.type].moves > 1 and not kinds[each.type].capacity for each in enemies)
    return fallen[-1] if fast else taken, 1 - fallen[0]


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
