"""How long a revolution lasts, as server/plrhand.c has it."""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._pieces import Player, Rival

_QUICKENING = ("QUICKENING", "RANDQUICK")  # each change to a government shortens the next


def revolting(game: Game, government: str) -> Player:
    """The player once a revolution for this government has been asked for, or forced on them."""
    player, anarchy = game.player, game.ruleset.parameters.during_revolution
    spared = game.effect("No_Anarchy") > 0
    if player.revolution_finishes >= game.turn or player.government == anarchy:
        # One that is under way, or has ended in this very turn, is not begun again.
        ends = max(player.revolution_finishes, game.turn)
        just_ended = ends == game.turn and player.government != anarchy
        if just_ended and not spared and game.settings.revolentype in _QUICKENING:
            return player
    else:
        ends = game.turn + (0 if spared else _length(game, government))
    # From 3.2 even a change that takes no time waits for the end of the turn.
    at_once = ends == game.turn and game.ruleset.version < (3, 2)
    return attrs.evolve(
        player,
        government=government if at_once else anarchy,
        target_government=None if at_once else government,
        revolution_finishes=ends,
    )


def _length(game: Game, government: str) -> int:
    """A random length is taken as a middling one."""
    kind, most = game.settings.revolentype, game.settings.revolen
    if kind in _QUICKENING:
        # Nobody is told how many changes there have been. Each nation known to have it made one.
        nations: list[Player | Rival] = [game.player, *game.rivals.values()]
        most = max(1, most - sum(each.government == government for each in nations))
    return (most + 1) // 2 if kind.startswith("RAND") else most
