"""Carrying out chosen actions, each as a task of the planner that rests on its `Plan`.

Each action has an executor of its own and is advanced in its turn, so that its orders are worked
out from what the orders before have left. An action that is chosen again carries on where it was.
"""

from collections.abc import Iterable

from freeciv_tms._errors import Error
from freeciv_tms.advisor import Advisor
from freeciv_tms.agent._domain import domain_of, methods_of
from freeciv_tms.agent._tasks.units import AssignedJob, TileJob
from freeciv_tms.agent._world import Impossible, World
from freeciv_tms.client import Client, Outcome
from freeciv_tms.engine import ANY
from freeciv_tms.facts import Action, JobFor, Plan, Uses
from freeciv_tms.planning import Executor

MOST_ORDERS = 30
"""An action gets no more orders than this in one go, even if its unit never runs out of moves."""


class ActionRunner:
    """The actions under way, and the workers on loan to them."""

    def __init__(self, client: Client, advisor: Advisor, world: World) -> None:
        self._client, self._advisor, self._world = client, advisor, world
        self._executors: dict[Action, Executor[World]] = {}
        self._workers: dict[Action, int] = {}
        self._engaged: set[object] = set()
        self._tables: object = None

    def keep(self, actions: Iterable[Action]) -> None:
        """Drop every action but these, and give each job among them the worker meant for it."""
        kept, kb, plugins = set(actions), self._advisor.kb, self._advisor.plugins
        if self._tables != (tables := [plugin.methods for plugin in plugins if plugin.methods]):
            self._tables, self._methods, self._executors = tables, methods_of(plugins), {}
            self._domain = domain_of(self._methods)
        self._executors = {a: each for a, each in self._executors.items() if a in kept}
        uses = kb.query(Uses(ANY, ("unit", ANY)))
        self._engaged = {use.thing for use in uses if use.action in kept}
        lent = {a: unit for a, unit in self._workers.items() if ("unit", unit) not in self._engaged}
        meant = {fact.action: int(fact.unit) for fact in kb.query(JobFor)}
        self._workers = {
            action: unit
            for action, unit in (lent | meant).items()
            if action in kept and unit in self._world.game.units
        }

    def advance(self, action: Action) -> tuple[list[Outcome], str]:
        """Give the orders that the action takes now. Also returns why it failed, if it did."""
        if type(action) not in self._methods and not isinstance(action, TileJob):
            return [], f"the agent knows no way to {action}"
        if action not in self._executors:
            self._executors[action] = Executor(self._domain, self._advisor.kb, world=self._world)
        executor, outcomes = self._executors[action], list[Outcome]()
        for _ in range(MOST_ORDERS):
            try:
                executor.start(action, self._task(action), provided=[Plan(action)])
                due = executor.advance()
            except Error as error:
                executor.cancel(action)
                return outcomes, str(error)
            for _, step in due:
                outcomes.append(outcome := self._client.give(step.action))
                if not outcome:
                    executor.cancel(action)
                    return outcomes, outcome.reason
            if not due:
                break
            if not executor.intentions[action].steps:
                del self._executors[action]  # Done. If it is chosen again, it starts afresh.
                break
        return outcomes, ""

    def _task(self, action: Action) -> object:
        """The action itself or, for a job on the land, the job with a worker."""
        if type(action) in self._methods or not isinstance(action, TileJob):
            return action
        if action not in self._workers:
            game, tiles = self._world.game, self._world.game.map.tiles
            if action.tile not in tiles:
                raise Impossible(f"we know no tile {action.tile}")
            free = [
                (game.map.grid.distance(unit.position, action.tile), unit.id)
                for unit in game.units.values()
                if "Settlers" in game.ruleset.unit_types[unit.type].flags
                and ("unit", unit.id) not in self._engaged
                and unit.id not in self._workers.values()
                and tiles[unit.position].continent == tiles[action.tile].continent
            ]
            if not free:
                raise Impossible("no worker is free on that continent")
            self._workers[action] = min(free)[1]
        return AssignedJob(self._workers[action], action)
