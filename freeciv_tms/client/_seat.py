"""What an order has to work with: the game, the server's numbers for things, and the wire."""

import itertools
from typing import Any

from freeciv_tms._hints import did_you_mean
from freeciv_tms.client._codebook import PRODUCTION_KINDS
from freeciv_tms.client._delta import Packet
from freeciv_tms.client._frames import garbage
from freeciv_tms.client._link import Link
from freeciv_tms.client._messages import Message, plain
from freeciv_tms.client._state import PACTS
from freeciv_tms.client._view import View
from freeciv_tms.game import Game, Position, Production

# What reading a game from packets raises when they are well formed but make no sense together.
DECODE_ERRORS = (LookupError, ValueError, ArithmeticError)


class Stale(Exception):
    """The order was made for a game that has since changed."""


class Refused(Exception):
    """The order cannot be put to the server, or the server has turned it down."""


class Seat:
    """Our place in a game that has begun."""

    def __init__(self, link: Link) -> None:
        self.link = link
        self.minor = link.dialect.minor
        try:
            self.view = View(link.state, self.minor)
        except DECODE_ERRORS as error:
            raise garbage(f"a ruleset or game that makes no sense ({error!r})") from None

    @property
    def game(self) -> Game:
        try:
            return self.view.game()
        except DECODE_ERRORS as error:
            raise garbage(f"a game that makes no sense ({error!r})") from None

    @property
    def offers(self) -> dict[int, tuple[str, ...]]:
        state, kinds = self.link.state, self.view.book.names["clause"]

        def worded(giver: int, kind: int, value: int) -> str:
            verb = "" if kind in PACTS else "give " if giver == state.seat else "receive "
            return verb + kinds.get(kind, "something unknown")

        return {
            rival: tuple(worded(*clause) for clause in sorted(talks.clauses))
            for rival, talks in sorted(state.talks.items())
            if talks.offered and talks.clauses
        }

    def ask(self, packet: str, /, **values: Any) -> None:
        """Send a packet and read the server's whole answer."""
        self.link.post(packet, **values)
        self.link.settle()

    def hear(self, packet: str, /, **values: Any) -> list[Packet]:
        """Send a packet, and return the messages that came with the answer."""
        messages = self.link.state.messages
        last = messages[-1] if messages else None
        self.ask(packet, **values)
        return self.heard_since(last)

    def heard_since(self, last: Packet | None) -> list[Packet]:
        """The messages that have come after this one, oldest first."""
        newest_first = reversed(self.link.state.messages)
        return list(itertools.takewhile(lambda message: message is not last, newest_first))[::-1]

    def message(self, packet: Packet) -> Message:
        tile = self.view.pieces.position(packet["tile"]) if packet["tile"] >= 0 else None
        return Message(packet["turn"], plain(packet["text"]), tile)

    def number(self, kind: str, name: str) -> int:
        number = self.view.book.number(kind, name)
        if number is None:
            hint = did_you_mean(name, self.view.book.names[kind].values())
            raise Refused(f"the ruleset has no {kind.replace('_', ' ')} called {name!r}{hint}")
        return number

    def index(self, position: Position) -> int:
        grid = self.game.map.grid
        if position not in grid:
            raise Refused(f"{position} is not on the map")
        return position[1] * grid.width + position[0]

    def item(self, item: Production) -> tuple[int, int]:
        """The kind and number of something that a city can build."""
        table = "unit_type" if item.kind == "unit" else "building"
        return PRODUCTION_KINDS[item.kind], self.number(table, item.name)
