"""Following one player as an observer, whom the server tells all that it tells that player.

The server never waits for an observer. So the game is put aside as each turn begins, by whichever
thread is reading then, and a caller who was busy still gets every turn.
"""

import collections
import time
from collections.abc import Callable, Iterator

from freeciv_tms.client._chat import address_of
from freeciv_tms.client._delta import Packet
from freeciv_tms.client._errors import ServerError
from freeciv_tms.client._link import Link
from freeciv_tms.client._roster import find_player, no_such_player, only_human, roster
from freeciv_tms.client._seat import Seat
from freeciv_tms.client._server import quoted
from freeciv_tms.game import Game

KEPT_TURNS = 50
BETWEEN_LOOKS = 0.1  # seconds
PAUSE = 1.5  # seconds without a change, after which the player is taken to have stopped moving


class Observation:
    """An observer's side of a connection. `command` gives a server command and has its reply."""

    def __init__(self, link: Link, command: Callable[[str], str]) -> None:
        self._link, self._state, self._command = link, link.state, command
        self._seat: Seat | None = None
        self._player: int | None = None
        self._unseen: collections.deque[Game] = collections.deque(maxlen=KEPT_TURNS)
        self._phases_met = 0

    def begin(self, which: int | str | None) -> Seat:
        """Observe that player, or the only human, and wait until the game is under way."""
        state = self._state
        with self._link.lock:
            if state.seat is not None and not state.observing:
                self._command("detach")  # A new game gives a seat to everybody who joins it.
            state.on_thaw = self._put_aside
        while True:
            with self._link.lock:
                self.catch_up()
                # Until a new game begins, its players come and go and change their names.
                if player := self._meant(which, is_final=state.only("game")["turn"] > 0):
                    self._attach(player)
                    self._put_aside()
                    if self._seat:
                        return self._seat
                if state.over:
                    raise ServerError("the game is over")
            time.sleep(BETWEEN_LOOKS)

    def check(self) -> None:
        """Raise `ServerError` if the server has moved us from the player."""
        if not self._is_attached():
            raise ServerError("the server no longer lets us observe that player")

    def positions(self) -> Iterator[Game]:
        """See `Client.positions`. A failure is raised after the turns that came before it."""
        assert self._seat
        given = latest = None
        changed_at = time.monotonic()
        while True:
            while self._unseen:
                yield (given := self._unseen.popleft())
            try:
                with self._link.lock:
                    self.catch_up()
                    if self._unseen:
                        continue
                    if self._state.over:
                        return
                    self.check()
                    game = self._seat.game
            except ServerError:
                if self._unseen:
                    continue
                if self._state.over:  # A server may exit as soon as its game has ended.
                    return
                raise
            if not game.player.is_alive:
                return
            if game is not latest:
                latest, changed_at = game, time.monotonic()
            if given is None or (game is not given and time.monotonic() - changed_at >= PAUSE):
                yield (given := game)
            time.sleep(BETWEEN_LOOKS)

    def whisper(self, line: str) -> bool:
        """Send a line of markup to the user in the observed seat, if that can be done."""
        with self._link.lock:
            self.catch_up()
            self.check()
            if address := address_of(self._state):
                self._link.post("say", text=f"{address}{line}")
                self._link.settle()
            return address is not None

    def catch_up(self) -> None:
        """Read all the news. The server answers only between its moves, never in half a turn."""
        self._link.post("heartbeat")
        self._link.settle()

    def _meant(self, which: int | str | None, *, is_final: bool) -> Packet | None:
        state = self._state
        if which is not None:
            player = find_player(state, which)
            if player is None and is_final:
                raise no_such_player(state, which)
        elif (player := only_human(state)) is None and is_final:
            raise ServerError(f"name the player to observe: {roster(state)}")
        return player

    def _attach(self, player: Packet) -> None:
        if self._player != player["id"] or not self._is_attached():
            self._player, self._seat, self._phases_met = player["id"], None, 0
            self._unseen.clear()
            reply = self._command(f"observe {quoted(player['name'])}")
            if not self._is_attached():
                raise ServerError(f"the server did not let us observe that player: {reply}")

    def _is_attached(self) -> bool:
        state = self._state
        return state.observing and state.seat is not None and state.seat == self._player

    def _put_aside(self) -> None:
        if self._is_attached() and self._state.phases > self._phases_met:
            self._phases_met = self._state.phases
            self._seat = self._seat or Seat(self._link)
            self._unseen.append(self._seat.game)
