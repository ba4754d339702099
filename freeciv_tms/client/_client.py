"""A player's connection to a server. It knows what a human's client is told, and no more."""

import collections
import contextlib
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

from freeciv_tms.client._actions import LegalAction, legal_actions
from freeciv_tms.client._chat import marked_up
from freeciv_tms.client._delta import Packet
from freeciv_tms.client._errors import OrderError, SeatWarning, ServerError
from freeciv_tms.client._link import Link
from freeciv_tms.client._messages import Message, plain
from freeciv_tms.client._observing import Observation
from freeciv_tms.client._orders import Order, Outcome, as_position
from freeciv_tms.client._roster import RUN_BY_AI, find_player, no_such_player, roster
from freeciv_tms.client._seat import Refused, Seat, Stale
from freeciv_tms.client._server import quoted
from freeciv_tms.client._treaty_orders import ProposeTreaty, on_the_table
from freeciv_tms.game import Game, NotFound, Position

EVERY_CITY = 0
HOW_TO_OBSERVE = "use `freeciv-tms watch`, `repl --observe` or `Client.observe`"


class Client:
    """A seat in a game on a server, as `connect` gives it. Close it, or use it in a `with` block.

    Between calls a thread answers the server's pings, so the caller may think for any time.
    """

    def __init__(self, link: Link, user: str) -> None:
        self._link = link
        self._state = link.state
        self._user = user
        self._seat: Seat | None = None
        self._observation: Observation | None = None
        self._phases_met = 0
        self._tally = collections.Counter(applied=0, refused=0, stale=0)

    def __repr__(self) -> str:
        return f"<Client {self.user} on Freeciv 3.{self._link.dialect.minor}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def user(self) -> str:
        """The name that we logged in with."""
        return self._user

    @property
    def game(self) -> Game:
        """What our player knows now. Parts that have not changed are the same objects as before."""
        with self._link.lock:
            if self._observation:
                with contextlib.suppress(ServerError):  # The last game stays readable.
                    self._observation.catch_up()
            return self._seated().game

    @property
    def tally(self) -> Mapping[str, int]:
        """How many orders so far were "applied", "refused" and "stale"."""
        return self._tally.copy()

    @property
    def offers(self) -> Mapping[int, tuple[str, ...]]:
        """The treaties that lack only our signature: their clauses, by the rival's number.

        A clause is "Cease-fire", "Peace" or "Alliance", or else "give" or "receive" and one of
        "Advance", "Gold", "Map", "Seamap", "City", "Vision", "Embassy" and "SharedTiles".
        """
        with self._link.lock:
            return self._seated().offers

    @property
    def talks(self) -> Mapping[int, ProposeTreaty]:
        """Each treaty on the table, signed or not, with its amounts, by the rival's number."""
        with self._link.lock:
            return on_the_table(self._seated())

    @property
    def winners(self) -> frozenset[int] | None:
        """The numbers of the players who won, or None while the game goes on.

        A game that only reaches its last turn has no winner.
        """
        with self._link.lock:
            return frozenset(self._state.winners) if self._state.over else None

    def legal_actions(
        self, unit: int, target: Position | int | None = None
    ) -> dict[str, LegalAction]:
        """Ask the server what our unit could `Perform` on a target now, with odds and prices.

        Asking costs the unit nothing. Raises `NotFound` if the unit or the target is not there.
        """
        with self._link.lock:
            seat = self._playing()
            if unit not in seat.game.units:
                raise NotFound(f"we have no unit {unit!r}")
            aim = as_position(target) if isinstance(target, Sequence) else target
            try:
                return legal_actions(seat, seat.game.units[unit], aim)
            except (Stale, Refused) as error:
                raise NotFound(str(error)) from None

    def start(self, *, player: int | str | None = None) -> None:
        """Say that we are ready, and wait until it is our turn. A running game needs no word.

        A new game gives us a seat, and any other the one last played under our user name. To take
        another, from a human who has left or from the AI, name its `player` by number or leader.
        Taking it from a human who is connected gives a `SeatWarning` first.
        """
        with self._link.lock:
            if self._observation:
                raise ServerError(f"{self.user} is observing; connect again to play")
            if player is not None:
                self._take(player)
            if self._state.seat is None or self._state.observing:
                raise ServerError(
                    f"the game has no seat for {self.user}. To follow a player, {HOW_TO_OBSERVE}."
                    f" To play in their stead, name a player to take: {roster(self._state)}"
                )
            if not self._state.phases:
                self._link.post("ready", player=self._state.seat, ready=True)
            if self._seat is None:
                self._await_turn("start the game")
                self._seat = Seat(self._link)

    def observe(self, player: int | str | None = None) -> None:
        """In place of `start`: see what one player sees, without a seat and holding up no turn.

        `player` is a number, leader, nation or user; left out, it is the only human. This waits,
        however long, for the game to begin. Then `game` is that player's, and orders are refused.
        """
        if self._seat is not None:
            raise ServerError(f"{self.user} has joined the game already; connect again to observe")
        observation = Observation(self._link, self._command)
        self._seat, self._observation = observation.begin(player), observation

    def positions(self) -> Iterator[Game]:
        """For an observer: the game now, as each turn begins, and at each pause after a change.

        No turn is missed by a caller who is fewer than 50 behind. It ends with the game, or with
        the player's death.
        """
        return self._observing().positions()

    def whisper(self, text: str, *, city: int | None = None, tile: Position | None = None) -> bool:
        """For an observer: send a line of chat to the observed player's user, and nobody else.

        The text is shown as it is, with links to the `city` and the `tile`. False means that
        nothing was sent, since the seat's user is away or cannot be addressed in private.
        """
        return self._observing().whisper(marked_up(text, self.game, city, tile))

    def give(self, order: Order) -> Outcome:
        """Give an order, and tell from the game whether the server carried it out."""
        if not isinstance(order, Order):
            kind = order if isinstance(order, type) else type(order)
            home = ".".join(kind.__module__.split(".")[:2])
            what = "the class" if kind is order else "a value of the class"
            raise OrderError(
                f"give takes an order from freeciv_tms.client, such as Research('Pottery'),"
                f" not {what} {home}.{kind.__name__}"
            )
        with self._link.lock:
            outcome = self._attempt(order, self._playing())
        self._tally[outcome.status] += 1
        return outcome

    def turns(self, until: int | None = None) -> Iterator[Game]:
        """The game in each of our turns from now on. Asking for the next ends the turn.

        It stops when the game is over, or in the turn `until`, which it does not end.
        """
        while True:
            yield self.game
            if (until is not None and self.game.turn >= until) or not self.end_turn():
                return

    def end_turn(self) -> bool:
        """End our turn and wait for the next. False means that the game is over, or we are dead."""
        with self._link.lock:
            game = self._playing().game
            if self._is_out():
                return False
            # With a time limit, the turn that the caller means may have ended by itself.
            if self._state.phases == self._phases_met:
                self._link.post("end_phase", turn=game.turn)
            self._await_turn("begin the next turn")
            return not self._is_out()

    def messages(self) -> list[Message]:
        """The messages since the last call, oldest first. Only the newest thousand are kept."""
        with self._link.lock:
            packets = list(self._state.messages)
            self._state.messages.clear()
            return [self._message(packet) for packet in packets]

    def figures(self) -> dict[int, dict[str, Any]]:
        """Have the server work out our cities afresh, and return its figures by city id.

        Each entry has the shape that `freeciv-tms cities --json` prints.
        """
        with self._link.lock:
            seat = self._playing()
            seat.ask("refresh", city=EVERY_CITY)
            return {id: seat.view.pieces.figures(id) for id in seat.game.cities}

    def close(self) -> None:
        """Leave the game. The last `game` stays readable."""
        self._link.close()

    def _take(self, which: int | str) -> None:
        state = self._state
        if (player := find_player(state, which)) is None:
            raise no_such_player(state, which)
        number = player["id"]
        if number != state.seat or state.observing:
            if holder := state.holders().get(number):
                taking = plain(f"taking the seat of {player['name']} from {holder}")
                advice = f"To follow a player and leave them their seat, {HOW_TO_OBSERVE}"
                warnings.warn(f"{taking}, who is connected. {advice}", SeatWarning, stacklevel=3)
            reply = self._command(f"take {quoted(player['name'])}")
            if number != state.seat or state.observing:
                raise ServerError(
                    f"the server did not let us take that player: {reply}"
                    f" To follow them instead, {HOW_TO_OBSERVE}"
                )
            self._seat = None
        if state.latest["player"][number]["flag_bits"] & RUN_BY_AI:
            reply = self._command("away")  # It toggles.
            if state.latest["player"][number]["flag_bits"] & RUN_BY_AI:
                still = (
                    f"the AI still plays {plain(player['name'])}, since the server said: {reply}"
                )
                warnings.warn(
                    f"{still} Its operator can /aitoggle that player.", SeatWarning, stacklevel=3
                )

    def _command(self, line: str) -> str:
        """Give a server command by chat, and return the last line of the reply."""
        self._link.post("say", text=f"/{line}")
        self._link.settle()
        return self._message(self._state.messages[-1]).text if self._state.messages else ""

    def _seated(self) -> Seat:
        if self._seat is None:
            raise ServerError("the game has not begun for us: call start() first, or observe()")
        if self._observation:
            self._observation.check()
        elif self._state.seat is None or self._state.observing:
            raise ServerError(f"{self.user} has lost the seat in this game")
        return self._seat

    def _playing(self) -> Seat:
        if self._observation:
            raise ServerError(f"{self.user} only observes this game, and cannot act in it")
        return self._seated()

    def _observing(self) -> Observation:
        if self._observation is None:
            raise ServerError("that is for an observer: call observe() in place of start()")
        return self._observation

    def _attempt(self, order: Order, seat: Seat) -> Outcome:
        before, messages = seat.game, self._state.messages
        last_heard = messages[-1] if messages else None
        try:
            checked = order._checked(before)
            if checked._is_needless(before):
                return Outcome(order, "applied")
            checked._send(seat)
        except Stale as error:
            return Outcome(order, "stale", str(error))
        except Refused as error:
            return Outcome(order, "refused", str(error))
        if checked._is_done(before, seat.game):
            return Outcome(order, "applied")
        if reason := checked._obstacle(before):
            return Outcome(order, "refused", reason)
        if news := seat.heard_since(last_heard):
            return Outcome(order, "refused", seat.message(news[-1]).text)
        return Outcome(order, "refused", "the server ignored it")

    def _await_turn(self, task: str) -> None:
        state = self._state
        self._link.wait(
            lambda: self._is_out() or (state.phases > self._phases_met and self._is_our_phase()),
            task,
        )
        self._phases_met = state.phases
        if not state.over:
            # The server reads this only when the AI has moved and all of the turn's news is out.
            self._link.post("heartbeat")
            self._link.settle()

    def _is_out(self) -> bool:
        """Whether no turn will come. With its last human dead, a server just stands still."""
        player = self._state.latest["player"].get(self._state.seat, {"alive": True})
        return self._state.over or not player["alive"]

    def _is_our_phase(self) -> bool:
        latest = self._state.latest
        mode = latest["game"].get(None, {}).get("phase_mode")
        if not mode:  # everybody moves at once
            return True
        player = latest["player"].get(self._state.seat, {})
        return bool(self._state.only("phase")["phase"] == player.get("id" if mode == 1 else "team"))

    def _message(self, packet: Packet) -> Message:
        if self._seat is None:
            return Message(packet["turn"], plain(packet["text"]))
        return self._seat.message(packet)


def connect(
    port: int = 5556,
    *,
    host: str = "127.0.0.1",
    user: str = "tms",
    password: str | None = None,
    patience: float = 60,
) -> Client:
    """Join the game on a Freeciv 3.0, 3.1 or 3.2 server, as a human player would.

    No wait, not even for the other players to move, lasts longer than `patience` seconds. Whatever
    goes wrong with the server, then or later, raises `ServerError`.
    """
    if "\0" in user + (password or "") or len(user.encode()) > 47 or len(password or "") > 127:
        raise ServerError("the user name or the password is too long, or holds a NUL")
    link = Link(host, port, patience)
    try:
        link.join(user, password)
    except BaseException:
        link.close()
        raise
    return Client(link, user)
