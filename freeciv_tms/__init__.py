"""Explained plans for Freeciv, from a logic-based truth maintenance system.

>>> from freeciv_tms import Advisor, load_game
>>> chosen = Advisor(load_game()).decide()

The names here load on first use, so that `freeciv_tms.engine` can be imported by itself.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from freeciv_tms._errors import Error
from freeciv_tms._moved import keep_old_paths

if TYPE_CHECKING:
    from freeciv_tms.advisor import Advisor, Proposal
    from freeciv_tms.game import Game, load_game
else:
    _HOMES = {"Advisor": "advisor", "Proposal": "advisor", "Game": "game", "load_game": "game"}

    def __getattr__(name: str) -> object:
        if name == "rules":
            return import_module("freeciv_tms.rules")
        if name not in _HOMES:
            raise AttributeError(f"module 'freeciv_tms' has no attribute {name!r}")
        return getattr(import_module(f"freeciv_tms.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


keep_old_paths()

__all__ = ["Advisor", "Error", "Game", "Proposal", "load_game"]
