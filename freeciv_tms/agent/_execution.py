"""Carrying out chosen actions, each as a task of the planner that rests on its `Plan`.

Each action has an executor of its own and is advanced in its turn, so that its orders are worked
out from what the orders before have left. An action that is chosen again carries on where it was.
"""

from collections.abc import Iterable

from freeciv_tms.agent._tasks import cities  # noqa: F401  (it defines its methods)
from freeciv_tms.agent._tasks.units import AssignedJob, TileJob
from freeciv_tms.agent._world import World, domain
from freeciv_tms.client import Client, Outcome
from freeciv_tms.engine import KnowledgeBase
from freeciv_tms.facts import Action, JobFor, Plan
from freeciv_tms.planning import Executor, PlanningError

MOST_ORDERS = 30
"""An action gets no more orders than this in one go, even if its unit never runs out of moves."""


class ActionRunner:
    """The actions under way, and the workers on loan to them."""

    def __init__(self, client: Client, kb: KnowledgeBase, field: World) -> None:
        self._client, self._kb, self._field = client, kb, field
        self._executors: dict[Action, Executor[World]] = {}
        self._workers: dict[Action, int] = {}
        self._engaged: set[int] = set()

    def keep(self, actions: Iterable[Action]) -> None:
        """Drop every action but these, and give each job among them the worker meant for it."""
        kept = set(actions)
        self._executors = {a: each for a, each in self._executors.items() if a in kept}
        self._engaged = {unit for action in kept if (unit := getattr(action, "unit", None))}
        meant = {fact.action: int(fact.unit) for fact in self._kb.query(JobFor)}
        lent = {a: unit for a, unit in self._workers.items() if unit not in meant.values()}
        self._workers = {
            action: unit
            for action, unit in (lent | meant).items()
            if action in kept and unit in self._field.game.units.keys() - self._engaged
        }

    def advance(self, action: Action) -> tuple[list[Outcome], str]:
        """Give the orders that the action takes now. Also returns why it failed, if it did."""
        if (task := self._task(action)) is None:
            return [], ""
        if action not in self._executors:
            self._executors[action] = Executor(domain, self._kb, world=self._field)
        executor, outcomes = self._executors[action], list[Outcome]()
        intention = executor.start(action, task, provided=[Plan(action)])
        try:
            while len(outcomes) < MOST_ORDERS and (due := executor.advance()):
                for _, step in due:
                    outcomes.append(outcome := self._client.give(step.action))
                    if not outcome:
                        executor.cancel(action)
                        return outcomes, outcome.reason
        except PlanningError:
            return outcomes, f"the agent knows no way to {action}"
        return outcomes, "no way was found" if intention.status == "dropped" else ""

    def _task(self, action: Action) -> object:
        """The action itself, or for a job the job with a worker. None if no worker is free."""
        if not isinstance(action, TileJob):
            return action
        if action not in self._workers:
            game, busy = self._field.game, self._engaged.union(self._workers.values())
            tiles, types = game.map.tiles, game.ruleset.unit_types
            free = [
                (game.map.grid.distance(unit.position, action.tile), unit.id)
                for unit in game.units.values()
                if "Settlers" in types[unit.type].flags
                and unit.id not in busy
                and action.tile in tiles
                and tiles[unit.position].continent == tiles[action.tile].continent
            ]
            if not free:
                return None
            self._workers[action] = min(free)[1]
        return AssignedJob(self._workers[action], action)
