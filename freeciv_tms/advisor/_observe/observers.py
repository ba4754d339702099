"""The observers that an advisor has unless it is given others."""

from collections.abc import Callable, Iterable

from freeciv_tms.advisor._errors import AdviceError
from freeciv_tms.advisor._observe.terrain import TerrainObserver
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game
from freeciv_tms.learning import Lookout, OpponentModel

Observer = Callable[[Game], Iterable[Fact]]
"""A further source of facts. It is shown each new state of the game, and may keep state."""


class WarWarning:
    """The opponent model on this turn alone, so that a lone save is advised as a running game is.

    It gives way to a `Lookout`, which remembers.
    """

    def __init__(self) -> None:
        self._model = OpponentModel.load()

    def __call__(self, game: Game) -> list[Fact]:
        return Lookout(self._model, adapt=False)(game)


def standard_observers() -> list[Observer]:
    """New observers of the qualitative map and city sites, and of the risk of war."""
    return [TerrainObserver(), WarWarning()]


def by_source(observers: Iterable[Observer]) -> dict[str, Observer]:
    """Each observer under the name by which `why` cites it."""
    sources: dict[str, Observer] = {}
    for observer in (listed := list(observers)):
        if isinstance(observer, type) or not callable(observer):
            raise AdviceError(
                f"{observer!r} is no observer: give a function of a Game, or an instance"
            )
        if isinstance(observer, WarWarning) and any(isinstance(o, Lookout) for o in listed):
            continue
        name = getattr(observer, "__name__", type(observer).__name__).lstrip("_")
        sources[f"{name} {len(sources) + 1}" if name in sources else name] = observer
    return sources
