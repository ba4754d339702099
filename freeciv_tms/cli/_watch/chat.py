"""The checklist, sent to the observed player's chat window."""

import contextlib
from collections.abc import Sequence

from freeciv_tms.advisor import ChecklistItem, city_names
from freeciv_tms.cli._shared.terminal import warn
from freeciv_tms.cli._words import Words, counted
from freeciv_tms.client import Client, ServerError

MOST_LINES = 8  # at a time, so that the game's own news is not pushed out of the window


class Chat:
    """Says each item once a turn, under a line that names the turn."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._turn: int | None = None
        self._said: set[tuple[str, str | None]] = set()
        self._is_heard = True

    def send(self, words: Words, checklist: Sequence[ChecklistItem]) -> None:
        # A lost connection is reported when the next position is asked for.
        with contextlib.suppress(ServerError):
            self._send(words, checklist)

    def _send(self, words: Words, checklist: Sequence[ChecklistItem]) -> None:
        game = words.game
        if game.turn != self._turn:
            matters = counted(len(checklist), "thing") if checklist else "nothing"
            is_heard = self._client.whisper(f"Turn {game.turn}: {matters} to see to.")
            if self._is_heard and not is_heard:
                warn("no chat is sent, as that player's user is away or cannot be told in private")
            self._turn, self._said, self._is_heard = game.turn, set(), is_heard
        fresh = [item for item in checklist if (item.kind, item.city) not in self._said]
        self._said.update((item.kind, item.city) for item in fresh)
        ids = {name: id for id, name in city_names(game).items()}
        for item in fresh[:MOST_LINES]:
            action = item.cure and item.cure.action
            cure = f" Advice: {words.action(action, under=item.city)}." if action else ""
            tile = getattr(action, "tile", None)
            self._client.whisper(
                f"{'Urgent: ' * item.urgent}{item.text}{cure}",
                city=ids.get(item.city) if item.city else None,
                tile=tile if tile in game.map.tiles else None,
            )
        if fresh[MOST_LINES:]:
            self._client.whisper(f"And {len(fresh) - MOST_LINES} more, none graver.")
