"""Orders about treaties: proposing, answering and cancelling them."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import attrs

from freeciv_tms._hints import did_you_mean
from freeciv_tms.client._orders import Order
from freeciv_tms.client._seat import Refused, Seat, Stale
from freeciv_tms.client._state import PACTS, Clause
from freeciv_tms.game import Game, Rival

Pact = Literal["Cease-fire", "Peace", "Alliance"]
Term = str | tuple[str, int | str]

VALUED = {"Gold": "50", "Advance": "'Pottery'", "City": "its id"}  # each with an example
SIGNED = {"Cease-fire": ("Cease-fire",), "Peace": ("Armistice", "Peace"), "Alliance": ("Alliance",)}


@attrs.frozen
class TreatyOrder(Order):
    """An order about one rival. The game does not show talks, so `_send` raises if it fails."""

    player: int

    def _is_needless(self, game: Game) -> bool:
        return False

    def _is_done(self, before: Game, after: Game) -> bool:
        return True

    def _rival(self, game: Game) -> Rival:
        rival = game.rivals.get(self.player)
        if rival is None or not rival.is_alive:
            raise Stale(f"we have no living rival {self.player}")
        if rival.relation == "Never met":
            raise Refused(f"we have never met {rival.name}")
        return rival

    def _reply(self, seat: Seat, packet: str) -> tuple[str, ...]:
        clauses = seat.offers.get(self.player)
        if clauses is None:
            raise Stale(f"player {self.player} offers nothing")
        seat.ask(packet, rival=self.player)
        if self.player in seat.link.state.talks:
            raise Refused("the talks are still open")
        return clauses


@attrs.frozen
class AcceptTreaty(TreatyOrder):
    """Sign the treaty that a player offers."""

    def _send(self, seat: Seat) -> None:
        clauses = self._reply(seat, "sign")
        if SIGNED.keys() & {*clauses} and seat.game.relation(self.player) == "War":
            raise Refused("the treaty fell through")


@attrs.frozen
class DeclineTreaty(TreatyOrder):
    """Leave the talks with a player, which clears the table for its next offer."""

    def _send(self, seat: Seat) -> None:
        talks = seat.link.state.talks.get(self.player)
        if talks is not None and talks.signed:  # our own proposal is withdrawn
            seat.ask("leave_talks", rival=self.player)
        else:
            self._reply(seat, "leave_talks")


def _terms(terms: Iterable[str | Sequence[int | str]]) -> tuple[Term, ...]:
    listed: Iterable[Any] = [terms] if isinstance(terms, str) else terms
    return tuple(tuple(term) if isinstance(term, list) else term for term in listed)


@attrs.frozen
class ProposeTreaty(TreatyOrder):
    """Put a treaty to a player and sign it, in place of whatever was on the table.

    A term is "Embassy", "Map", "Seamap", "Vision" or "SharedTiles", or a pair: ("Gold", 50),
    ("Advance", "Pottery"), ("City", id). The AI answers at once, so it is refused unless the AI
    signs. With a human it is applied once it waits for their signature.
    """

    pact: Pact | None = None
    give: tuple[Term, ...] = attrs.field(default=(), converter=_terms, kw_only=True)
    receive: tuple[Term, ...] = attrs.field(default=(), converter=_terms, kw_only=True)

    def _is_needless(self, game: Game) -> bool:
        in_force = game.relation(self.player) in SIGNED.get(self.pact or "", ())
        return in_force and not self.give and not self.receive

    def _send(self, seat: Seat) -> None:
        rival, state = self._rival(seat.game), seat.link.state
        clauses = self._clauses(seat, rival)
        if self.player in state.talks:
            seat.ask("leave_talks", rival=self.player)
        seat.ask("open_talks", rival=self.player)
        if self.player not in state.talks:
            in_touch = rival.embassy or rival.contact_turns_left
            why = "they will not meet us" if in_touch else "that takes contact or an embassy"
            raise Refused(f"no talks can be held with {rival.name}: {why}")
        try:
            self._negotiate(seat, rival, clauses)
        except Refused:
            seat.ask("leave_talks", rival=self.player)
            raise

    def _negotiate(self, seat: Seat, rival: Rival, clauses: dict[Clause, str]) -> None:
        state = seat.link.state
        for (giver, kind, value), name in clauses.items():
            seat.ask("add_clause", rival=self.player, giver=giver, kind=kind, value=value)
            if (giver, kind, value) not in state.talks[self.player].clauses:
                raise Refused(f"the clause {name} is not allowed, or is in force already")
        news = [seat.message(packet).text for packet in seat.hear("sign", rival=self.player)]
        talks = state.talks.get(self.player)
        if talks is None:
            if self.pact and seat.game.relation(self.player) not in SIGNED[self.pact]:
                raise Refused(news[-1] if news else "the treaty fell through")
        elif not talks.signed:
            raise Refused(news[-1] if news else "we cannot meet those terms")
        elif rival.is_ai:
            raise Refused(f"{rival.name} will not sign that")

    def _clauses(self, seat: Seat, rival: Rival) -> dict[Clause, str]:
        us = seat.game.player.number
        clauses = {(us, seat.number("clause", self.pact), 0): str(self.pact)} if self.pact else {}
        for giver, terms in ((us, self.give), (rival.number, self.receive)):
            for term in terms:
                kind, value = (term, None) if isinstance(term, str) else term
                number = _kind_number(seat, kind)
                clauses[giver, number, _value_number(seat, giver, rival, kind, value)] = kind
        if not clauses:
            raise Refused("a treaty needs a pact, or something to give or receive")
        return clauses


def _kind_number(seat: Seat, kind: str) -> int:
    kinds = {name: n for n, name in seat.view.book.names["clause"].items() if n not in PACTS}
    if kind not in kinds:
        hint = did_you_mean(kind, kinds, otherwise=f"choose from {', '.join(kinds)}")
        raise Refused(f"{kind!r} cannot be given or received{hint}")
    return kinds[kind]


def _value_number(seat: Seat, giver: int, rival: Rival, kind: str, value: int | str | None) -> int:
    """The value as it is sent. What the giver is known to lack is refused here."""
    game = seat.game
    source, taker = (rival, game.player) if giver == rival.number else (game.player, rival)
    match kind, value:
        case "Gold", int(amount) if 0 < amount < 2**31:
            if source.gold is not None and amount > source.gold:
                raise Refused(f"{source.name} has only {source.gold} gold")
            return amount
        case "Advance", str(tech):
            number = seat.number("tech", tech)
            if source.techs is not None and tech not in source.techs:
                raise Refused(f"{source.name} does not know {tech}")
            if tech in (taker.techs or ()):
                raise Stale(f"{taker.name} knows {tech} already")
            return number
        case "City", int() | str():
            for city in (game.foreign_cities if source is rival else game.cities).values():
                if city.owner == giver and value in (city.id, city.name):
                    return city.id
            raise Stale(f"{source.name} has no city {value!r} that we know of")
        case _, None if kind not in VALUED:
            return 0
    form = f"({kind!r}, {VALUED[kind]})" if kind in VALUED else repr(kind)
    raise Refused(f"write that term as {form}")


def on_the_table(seat: Seat) -> dict[int, ProposeTreaty]:
    """The treaty under discussion with each player, as the order that would propose it."""
    names, treaties = seat.view.book.names, {}
    for rival, talks in sorted(seat.link.state.talks.items()):
        pact: Any = None
        sides: dict[bool, list[Term]] = {True: [], False: []}
        for giver, number, value in sorted(talks.clauses):
            kind = names["clause"].get(number, "something unknown")
            if number in PACTS:
                pact = kind
                continue
            amount = names["tech"].get(value, value) if kind == "Advance" else value
            sides[giver == rival].append((kind, amount) if kind in VALUED else kind)
        if talks.clauses:
            treaties[rival] = ProposeTreaty(rival, pact, give=sides[False], receive=sides[True])
    return treaties


@attrs.frozen
class CancelTreaty(TreatyOrder):
    """Break our pact with a player: an alliance becomes an armistice, and anything less war.

    With a `clause`, stop giving that instead, and leave the pact alone.
    """

    clause: Literal["Vision", "SharedTiles"] | None = None

    def _is_needless(self, game: Game) -> bool:
        return self.clause is None and game.relation(self.player) == "War"

    def _send(self, seat: Seat) -> None:
        if self._rival(seat.game).relation == "Team":
            raise Refused("a team cannot be left")
        seat.ask(
            "cancel_pact", rival=self.player, kind=seat.number("clause", self.clause or "Peace")
        )

    def _is_done(self, before: Game, after: Game) -> bool:
        # Nothing can stop us from ending a gift, but a senate can keep a pact.
        return bool(self.clause) or after.relation(self.player) != before.relation(self.player)
