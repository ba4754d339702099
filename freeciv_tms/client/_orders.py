"""What an order is, what can come of it, and the orders given to the nation as a whole.

The server has no way to say no: it ignores what it will not do, at best with a line of chat. So
each order says how it is sent, and by what the game shows that it has been carried out.
"""

import abc
from collections.abc import Sequence
from typing import Literal, Self, cast

import attrs

from freeciv_tms._as_json import AsJson
from freeciv_tms._kinds import parts_of
from freeciv_tms._plain import from_plain
from freeciv_tms.client._obstacles import to_research, unmet
from freeciv_tms.client._seat import Refused, Seat, Stale
from freeciv_tms.game import FUTURE_TECH, Game, Position, ReadError


def as_position(tile: Sequence[int]) -> Position:
    """A position as a tuple, though it was given as a list. `_checked` judges anything else."""
    return cast(Position, tuple(tile) if isinstance(tile, list) else tile)


@attrs.frozen
class Order(AsJson, abc.ABC):
    """Something to tell the server, with `Client.give`.

    Units and cities are named by id, tiles by position, and everything else by rule name. A city's
    name will do for its id.
    """

    def _checked(self, game: Game) -> Self:
        """The order with ids for names. Raises `Refused` if a field is of the wrong type."""
        fields = {part.argument: getattr(self, part.attribute) for part in parts_of(type(self))}
        try:
            return from_plain(type(self), fields, type(self).__name__)
        except ReadError as error:
            raise Refused(str(error)) from None

    @abc.abstractmethod
    def _send(self, seat: Seat) -> None:
        """Put it to the server. May raise `Stale` or `Refused` instead."""

    @abc.abstractmethod
    def _is_done(self, before: Game, after: Game) -> bool:
        """Whether the game shows that it was carried out."""

    def _is_needless(self, game: Game) -> bool:
        """Whether all is already as it asks. May raise `Stale`."""
        return self._is_done(game, game)

    def _obstacle(self, game: Game) -> str | None:
        """Why it was not carried out, if the game tells. Asked only after the server has had it."""
        return None


@attrs.frozen
class Outcome:
    """What became of an order. It is true if the order was applied.

    An order is stale if the game has moved on: its unit or city is gone or elsewhere, or what it
    would start is finished. `reason` says why not, in our own words or the server's.
    """

    order: Order
    status: Literal["applied", "refused", "stale"]
    reason: str = ""

    def __bool__(self) -> bool:
        return self.status == "applied"


@attrs.frozen
class Research(Order):
    """Research this tech now. Its prerequisites must be known."""

    tech: str

    def _send(self, seat: Seat) -> None:
        seat.ask("study", tech=_still_to_learn(seat, self.tech))

    def _is_done(self, before: Game, after: Game) -> bool:
        # Bulbs in store may finish it at once.
        return self.tech in {after.player.researching, *after.player.techs - before.player.techs}

    def _obstacle(self, game: Game) -> str | None:
        return None if self.tech == FUTURE_TECH else to_research(game, self.tech)


@attrs.frozen
class ResearchGoal(Order):
    """Have the server choose each next tech on the way to this one."""

    tech: str

    def _send(self, seat: Seat) -> None:
        seat.ask("aim", tech=_still_to_learn(seat, self.tech))

    def _is_done(self, before: Game, after: Game) -> bool:
        return self.tech in {after.player.research_goal, *after.player.techs - before.player.techs}


@attrs.frozen(kw_only=True)
class SetRates(Order):
    """Divide trade, in percent."""

    tax: int
    luxury: int
    science: int

    def _send(self, seat: Seat) -> None:
        rates = attrs.asdict(self)
        if sum(rates.values()) != 100 or min(rates.values()) < 0:
            raise Refused("the rates must add up to 100")
        seat.ask("rates", **rates)

    def _is_done(self, before: Game, after: Game) -> bool:
        return after.player.rates == (self.tax, self.luxury, self.science)


@attrs.frozen
class ChangeGovernment(Order):
    """Start a revolution towards this government, or choose it when one has ended."""

    government: str

    def _send(self, seat: Seat) -> None:
        seat.ask("revolt", government=seat.number("government", self.government))

    def _is_done(self, before: Game, after: Game) -> bool:
        return (after.player.target_government or after.player.government) == self.government

    def _obstacle(self, game: Game) -> str | None:
        return unmet(game, self.government, game.ruleset.governments[self.government].reqs)


@attrs.frozen
class LaunchSpaceship(Order):
    """Launch our spaceship. The server places its parts as they are built."""

    def _send(self, seat: Seat) -> None:
        seat.ask("launch")

    def _is_done(self, before: Game, after: Game) -> bool:
        return after.player.spaceship is not None and after.player.spaceship.state != "started"

    def _obstacle(self, game: Game) -> str | None:
        ship = game.player.spaceship
        if ship is None:
            return "we have built no part of a spaceship"
        needed = "habitation", "life_support", "solar_panels", "fuel", "propulsion"
        lacking = [part.replace("_", " ") for part in needed if not getattr(ship, part)]
        return f"the spaceship has no {', no '.join(lacking)}" if lacking else None


def _still_to_learn(seat: Seat, tech: str) -> int:
    if tech in seat.game.player.techs:
        raise Stale(f"{tech} is known already")
    return seat.view.book.future_tech if tech == FUTURE_TECH else seat.number("tech", tech)
