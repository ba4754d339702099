"""The observers that an advisor has unless it is given others."""

from collections.abc import Callable, Iterable

from freeciv_tms.advisor._observe.terrain import TerrainObserver
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game

Observer = Callable[[Game], Iterable[Fact]]
"""A further source of facts. It is shown each new state of the game, and may keep state."""


def standard_observers() -> list[Observer]:
    """New observers of the qualitative map and city sites."""
    return [TerrainObserver()]
