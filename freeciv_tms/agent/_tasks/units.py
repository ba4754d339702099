"""How units carry out plans: settling, improving, exploring and marching.

No unit is given more of a path than it can walk at once, and each leg is planned from the game as
it is by then. So nothing goes on by itself after its plan has been withdrawn.
"""

import attrs

from freeciv_tms import client as orders
from freeciv_tms import facts
from freeciv_tms.agent._world import Alternatives, World, domain, tomorrow
from freeciv_tms.game import Position
from freeciv_tms.planning import DoPlan, State
from freeciv_tms.terrain import Traveller

TileJob = (
    facts.Improve | facts.ImproveTwice | facts.ImproveAndMove | facts.Clean | facts.ChangeTerrain
)

_ALTERING = ("cultivate", "plant", "transform")

domain.primitive(
    orders.Alter, orders.Attack, orders.AutoExplore, orders.Clean, orders.Disband,
    orders.Fortify, orders.FoundCity, orders.JoinCity, orders.Move, orders.Work,
)  # fmt: skip


@attrs.frozen
class Reach:
    """Stand on a tile, with moves left to do something there."""

    unit: int
    tile: Position


@attrs.frozen
class Found:
    unit: int


@attrs.frozen
class AssignedJob:
    """A job on the land, and the worker that is to do it."""

    unit: int
    job: TileJob


@attrs.frozen
class WorkUntilDone:
    """Keep at an order to work until the tile shows its result."""

    order: orders.Work | orders.Clean | orders.Alter


@domain.method(Reach)
def walk(state: State[World], task: Reach) -> Alternatives:
    if (unit := state.world.game.units.get(task.unit)) is None:
        return
    if not unit.moves_left:
        yield tomorrow(state, task)
    elif unit.position == task.tile:
        yield []
    else:
        traveller = Traveller(state.world.map, unit)
        if path := traveller.route(task.tile):
            yield [orders.Move(unit.id, traveller.today(path)), DoPlan(task)]


@domain.method(facts.Settle)
def settle(state: State[World], task: facts.Settle) -> Alternatives:
    yield [Reach(task.unit, task.site), DoPlan(Found(task.unit))]


@domain.method(Found)
def found(state: State[World], task: Found) -> Alternatives:
    game = state.world.game
    if (unit := game.units.get(task.unit)) and game.can_found_city(unit.position, unit=unit):
        yield [orders.FoundCity(unit.id)]


@domain.method(facts.Join)
def join(state: State[World], task: facts.Join) -> Alternatives:
    if city := state.world.city(task.city):
        yield [Reach(task.unit, city.position), orders.JoinCity(task.unit)]


@domain.method(facts.Garrison)
def garrison(state: State[World], task: facts.Garrison) -> Alternatives:
    game = state.world.game
    unit, city = game.units.get(task.unit), state.world.city(task.city)
    if unit and city and unit.position == city.position and unit.activity.startswith("fortif"):
        yield []
    elif unit and city:
        yield [Reach(unit.id, city.position), orders.Fortify(unit.id)]


@domain.method(facts.Attack)
def attack(state: State[World], task: facts.Attack) -> Alternatives:
    """Another of our units may have cleared the tile already."""
    yield [orders.Attack(task.unit, task.tile)] if state.world.game.units_at(task.tile) else []


@domain.method(facts.Disband)
def disband(state: State[World], task: facts.Disband) -> Alternatives:
    yield [orders.Disband(task.unit)]


@domain.method(facts.Explore)
def explore(state: State[World], task: facts.Explore) -> Alternatives:
    field = state.world
    if (unit := field.game.units.get(task.unit)) is None:
        yield []  # as explorers do, in the end
    elif not unit.moves_left or unit.activity == "explore":
        yield tomorrow(state, task)
    elif field.explorers is None:
        yield [orders.AutoExplore(unit.id), *tomorrow(state, task)]
    else:
        map = field.map
        if path := field.explorers.paths([unit]).get(unit.id):
            yield [orders.Move(unit.id, Traveller(map, unit).today(path)), DoPlan(task)]


@domain.method(AssignedJob)
def labour(state: State[World], task: AssignedJob) -> Alternatives:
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
    yield [Reach(unit, job.tile), *(DoPlan(WorkUntilDone(order)) for order in work)]


@domain.method(WorkUntilDone)
def toil(state: State[World], task: WorkUntilDone) -> Alternatives:
    game, order = state.world.game, task.order
    if (unit := game.units.get(order.unit)) is None:
        return
    tile = game.map.tiles[unit.position]
    if isinstance(order, orders.Alter):
        done, begun = tile.terrain == order.terrain, unit.activity in _ALTERING
    else:
        done = (order.extra in tile.extras) == isinstance(order, orders.Work)
        begun = unit.activity_target == order.extra
    if done:
        yield []
    else:
        yield [*([] if begun else [order]), *tomorrow(state, task)]
