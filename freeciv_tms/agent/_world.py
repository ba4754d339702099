"""What the agent's own tasks look at: the game at this very moment, with its map."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from freeciv_tms import facts
from freeciv_tms._errors import Error
from freeciv_tms.advisor import TerrainObserver
from freeciv_tms.client import Client
from freeciv_tms.engine import Not
from freeciv_tms.game import Game, Unit
from freeciv_tms.planning import DoCallback, DoPlan
from freeciv_tms.terrain import Explorers, Exploring, QualitativeMap

Alternatives = Iterator[Sequence[object]]
"""What a task of the planner yields: lists of subtasks, the better first."""

Method = Callable[[Any, Game], Sequence[object]]
"""From an action or a task, and the game, to the orders and tasks that it takes."""


class Impossible(Error):
    """An action cannot be carried on. The message says why."""


class World:
    """A live game with its map, and the explorers' claims on the unknown."""

    def __init__(self, client: Client, terrain: TerrainObserver, style: Exploring | None) -> None:
        self._client, self._terrain = client, terrain
        self.explorers = Explorers(self.map, style) if style else None

    @property
    def game(self) -> Game:
        return self._client.game

    @property
    def map(self) -> QualitativeMap:
        return self._terrain.map_of(self.game)


def tomorrow(game: Game, task: object) -> list[object]:
    """Wait for this turn to pass, then plan the task anew."""
    return [DoCallback(Not(facts.Turn(game.turn))), DoPlan(task)]


def own_unit(game: Game, id: int) -> Unit:
    if id not in game.units:
        raise Impossible(f"we have no unit {id}")
    return game.units[id]
