"""How units carry out plans: settling, improving, exploring and marching.

No unit is given more of a path than it can walk at once, and each leg is planned from the game as
it is by then. So nothing goes on by itself after its plan has been withdrawn.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import attrs

from freeciv_tms import client as orders
from freeciv_tms import facts
from freeciv_tms.agent._world import Alternatives, Impossible, Method, World, own_unit, tomorrow
from freeciv_tms.economy import Economy
from freeciv_tms.game import Game, Position
from freeciv_tms.planning import DoPlan, State
from freeciv_tms.terrain import Traveller

TileJob = (
    facts.Improve | facts.ImproveTwice | facts.ImproveAndMove | facts.Clean | facts.ChangeTerrain
)

_ALTERING = ("cultivate", "plant", "transform")


@attrs.frozen
class Reach:
    """Stand on a tile, with moves left to do something there."""

    unit: int
    tile: Position


@attrs.frozen
class Scout:
    """Go on exploring."""

    unit: int


@attrs.frozen
class Found:
    unit: int


@attrs.frozen
class GoAboard:
    """Wait for a ship, and board it."""

    unit: int
    ship: int


@attrs.frozen
class AddShields:
    action: facts.HelpWonder


@attrs.frozen
class AssignedJob:
    """A job on the land, and the worker that is to do it."""

    unit: int
    job: TileJob


@attrs.frozen
class WorkUntilDone:
    """Keep at an order to work until the tile shows its result."""

    order: orders.Work | orders.Clean | orders.Alter


# The tasks that need the map


def walk(state: State[World], task: Reach) -> Alternatives:
    unit = own_unit(state.world.game, task.unit)
    if not unit.moves_left:
        yield tomorrow(state.world.game, task)
    elif unit.position == task.tile:
        yield []
    else:
        traveller = Traveller(state.world.map, unit)
        if not (path := traveller.route(task.tile)):
            raise Impossible(f"no way to {task.tile} is known")
        yield [orders.Move(unit.id, traveller.today(path)), DoPlan(task)]


def scout(state: State[World], task: Scout) -> Alternatives:
    world = state.world
    if (unit := world.game.units.get(task.unit)) is None:
        yield []  # The unit is gone; the task is done.
    elif not unit.moves_left or unit.activity == "explore":
        yield tomorrow(world.game, task)
    elif world.explorers is None:
        yield [orders.AutoExplore(unit.id), *tomorrow(world.game, task)]
    else:
        map = world.map
        if not (path := world.explorers.paths([unit]).get(unit.id)):
            raise Impossible("it can reach nothing that is left to explore")
        yield [orders.Move(unit.id, Traveller(map, unit).today(path)), DoPlan(task)]


tasks: dict[type, Callable[[State[World], Any], Alternatives]] = {Reach: walk, Scout: scout}


# Actions


def explore(action: facts.Explore, game: Game) -> list[object]:
    return [Scout(own_unit(game, action.unit).id)]


def settle(action: facts.Settle, game: Game) -> list[object]:
    return [Reach(action.unit, action.site), DoPlan(Found(action.unit))]


def found(task: Found, game: Game) -> list[object]:
    unit = own_unit(game, task.unit)
    if not game.can_found_city(unit.position, unit=unit):
        raise Impossible(f"no city may be founded at {unit.position}")
    return [orders.FoundCity(unit.id)]


def embark(action: facts.Embark, game: Game) -> list[object]:
    return [Reach(action.unit, action.tile), DoPlan(GoAboard(action.unit, action.ship))]


def go_aboard(task: GoAboard, game: Game) -> list[object]:
    unit, ship = own_unit(game, task.unit), own_unit(game, task.ship)
    load = sum(each.transported_by == ship.id for each in game.units_at(ship.position))
    full = load >= game.ruleset.unit_types[ship.type].capacity
    if full or game.map.grid.distance(unit.position, ship.position) > 1:
        return tomorrow(game, task)
    return [orders.Board(unit.id, ship.id)]


def join(action: facts.Join, game: Game) -> list[object]:
    return [
        Reach(action.unit, game.city(action.city).position),
        orders.JoinCity(action.unit),
    ]


def rehome(action: facts.Rehome, game: Game) -> list[object]:
    return [Reach(action.unit, game.city(action.city).position), orders.Rehome(action.unit)]


def help_wonder(action: facts.HelpWonder, game: Game) -> list[object]:
    there = game.city(action.city).position
    return [Reach(action.unit, there), DoPlan(AddShields(action))]


def add_shields(task: AddShields, game: Game) -> list[object]:
    """A purchase or another caravan may have paid for the wonder since this one was chosen."""
    city = Economy(game).city(task.action.city)
    item = city.city.production
    lacking = item and city.city.shield_stock < city.build_cost(item)
    return [orders.HelpWonder(task.action.unit)] if lacking else []


def open_route(action: facts.OpenRoute, game: Game) -> list[object]:
    there = game.city(action.city).position
    return [Reach(action.unit, there), orders.Perform(action.unit, "Establish Trade Route", there)]


def conquer(action: facts.Conquer, game: Game) -> list[object]:
    unit, grid = own_unit(game, action.unit), game.map.grid
    if not unit.moves_left:
        return tomorrow(game, action)
    if grid.distance(unit.position, action.tile) == 1:
        return [orders.Perform(unit.id, "Conquer City", action.tile)]
    kind, tiles = game.ruleset.unit_types[unit.type].unit_class, game.map.tiles
    gates = [
        tile
        for tile in grid.neighbours(action.tile)
        if tile in tiles and kind in game.ruleset.terrains[tiles[tile].terrain].native_to
    ]
    if not gates:
        raise Impossible(f"no way to {action.tile} is known")
    return [
        Reach(unit.id, min(gates, key=partial(grid.sq_distance, unit.position))),
        DoPlan(action),
    ]


def garrison(action: facts.Garrison, game: Game) -> list[object]:
    unit, city = own_unit(game, action.unit), game.city(action.city)
    if unit.position == city.position and unit.activity in ("fortifying", "fortified"):
        return []
    digs_in = game.ruleset.unit_types[unit.type].is_military
    return [Reach(unit.id, city.position), *[orders.Fortify(unit.id)] * digs_in]


def attack(action: facts.Attack, game: Game) -> list[object]:
    """Another of our units may have cleared the tile already."""
    return [orders.Attack(action.unit, action.tile)] if game.units_at(action.tile) else []


def do_job(task: AssignedJob, game: Game) -> list[object]:
    unit, job = task.unit, task.job
    work: list[orders.Work | orders.Clean | orders.Alter]
    match job:
        case facts.Clean():
            work = [orders.Clean(unit, job.extra)]
        case facts.ChangeTerrain():
            work = [orders.Alter(unit, job.terrain)]
        case facts.ImproveTwice():
            work = [orders.Work(unit, job.first), orders.Work(unit, job.extra)]
        case _:
            work = [orders.Work(unit, job.extra)]
    return [Reach(unit, job.tile), *(DoPlan(WorkUntilDone(order)) for order in work)]


def work_until_done(task: WorkUntilDone, game: Game) -> list[object]:
    order = task.order
    unit = own_unit(game, order.unit)
    tile = game.map.tiles[unit.position]
    if isinstance(order, orders.Alter):
        done, begun = tile.terrain == order.terrain, unit.activity in _ALTERING
    else:
        done = (order.extra in tile.extras) == isinstance(order, orders.Work)
        begun = unit.activity_target == order.extra
    return [] if done else [*([] if begun else [order]), *tomorrow(game, task)]


methods: dict[type, Method] = {
    facts.Explore: explore,
    facts.Settle: settle,
    facts.Join: join,
    facts.Sail: lambda action, game: [Reach(action.unit, action.tile)],
    facts.Embark: embark,
    facts.Garrison: garrison,
    facts.Attack: attack,
    facts.Conquer: conquer,
    facts.Rehome: rehome,
    facts.HelpWonder: help_wonder,
    facts.OpenRoute: open_route,
    facts.Upgrade: lambda action, game: [orders.Perform(action.unit, "Upgrade Unit")],
    facts.Disband: lambda action, game: [orders.Disband(action.unit)],
    Found: found,
    GoAboard: go_aboard,
    AddShields: add_shields,
    AssignedJob: do_job,
    WorkUntilDone: work_until_done,
}
