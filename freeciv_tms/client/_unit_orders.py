"""Orders that move a unit, rest it or leave it to the server, and the base of all orders to one.

Each takes the unit back from the server's own explorer or worker first.
"""

import abc
import itertools
from collections.abc import Iterable, Sequence

import attrs

from freeciv_tms.client._actions import NO_TARGET, begin
from freeciv_tms.client._numbers import enumeration
from freeciv_tms.client._obstacles import to_step
from freeciv_tms.client._orders import Order, as_position
from freeciv_tms.client._seat import Refused, Seat, Stale
from freeciv_tms.game import Game, Position, Unit

STEP = 0  # the kind of order that moves one tile, and never attacks
MAX_PATH = 300  # steps; more would not fit in a packet
BY_HAND, WORKER, EXPLORER = 0, 1, 2  # who steers a unit, from 3.1 on


@attrs.frozen
class UnitOrder(Order):
    unit: int

    def _is_needless(self, game: Game) -> bool:
        if self.unit not in game.units:
            raise Stale(f"we have no unit {self.unit}")
        return not game.units[self.unit].automated and self._shows(
            game.units[self.unit], game.units[self.unit], game
        )

    def _send(self, seat: Seat) -> None:
        unit = seat.game.units[self.unit]
        if unit.automated and seat.minor > 0:
            seat.ask("automate", unit=self.unit, agent=BY_HAND)
        self._direct(seat, unit)

    def _is_done(self, before: Game, after: Game) -> bool:
        return self._shows(before.units[self.unit], after.units.get(self.unit), after)

    @abc.abstractmethod
    def _direct(self, seat: Seat, unit: Unit) -> None:
        """Send the order to a unit that the server does not steer."""

    @abc.abstractmethod
    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        """Whether the unit, or its absence, shows that the order was carried out."""

    def _walk(self, seat: Seat, start: Position, directions: list[int], goal: Position) -> None:
        # The length of an enumeration stands for "none" of it.
        idle, inaction = (len(enumeration(kind, seat.minor)) for kind in ("activity", "action"))
        n = len(directions)
        seat.ask(
            "route_unit",
            unit=self.unit,
            start=seat.index(start),
            goal=seat.index(goal),
            n=n,
            # From 3.1 on a list of steps; in 3.0 a list for each part of a step.
            steps=[(STEP, idle, NO_TARGET, NO_TARGET, inaction, way) for way in directions],
            orders=[STEP] * n,
            directions=directions,
            activities=[idle] * n,
            sub_targets=[NO_TARGET] * n,
            actions=[inaction] * n,
        )


def _steps(path: Iterable[Sequence[int]]) -> tuple[Position, ...]:
    return tuple(map(as_position, path))


@attrs.frozen
class Move(UnitOrder):
    """Walk along a path that starts next to the unit. What is left is walked on later turns.

    It counts as applied once the unit has set out, even if something then stops it.
    """

    path: tuple[Position, ...] = attrs.field(converter=_steps)

    def _is_needless(self, game: Game) -> bool:
        # A unit already bound for the same goal may be on another path.
        super()._is_needless(game)
        return not self.path

    def _direct(self, seat: Seat, unit: Unit) -> None:
        grid = seat.game.map.grid
        if self.path[0] not in grid.neighbours(unit.position):
            raise Stale(f"the unit is at {unit.position}, not next to {self.path[0]}")
        steps = itertools.pairwise((unit.position, *self.path))
        try:
            directions = [grid.direction(start, end) for start, end in steps]
        except ValueError as error:
            raise Refused(f"the path has a gap: {error}") from None
        if len(directions) > MAX_PATH:
            raise Refused(f"a path has at most {MAX_PATH} steps")
        self._walk(seat, unit.position, directions, self.path[-1])

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        if new is None or new.position != old.position or new.moves_left < old.moves_left:
            return True
        return new.has_orders and (new.destination,) == self.path[-1:]

    def _obstacle(self, game: Game) -> str | None:
        return to_step(game, game.units[self.unit], self.path[0])


@attrs.frozen
class Sentry(UnitOrder):
    """Rest until an enemy comes near."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        begin(seat, unit, "Sentry")

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is not None and new.activity == "sentry"


@attrs.frozen
class Wake(UnitOrder):
    """Stop whatever the unit is doing or has been told to do."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        self._walk(seat, unit.position, [], unit.position)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is not None and new.activity == "idle" and not (new.has_orders or new.automated)


@attrs.frozen
class AutoExplore(UnitOrder):
    """Leave the unit to the server's explorer, which moves it at once and on every turn."""

    def _is_needless(self, game: Game) -> bool:
        return super()._is_needless(game) or game.units[self.unit].activity == "explore"

    def _direct(self, seat: Seat, unit: Unit) -> None:
        if seat.minor == 0:
            begin(seat, unit, "Explore")
        else:
            seat.ask("automate", unit=self.unit, agent=EXPLORER)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is None or new.activity == "explore" or new.position != old.position


@attrs.frozen
class AutoWork(UnitOrder):
    """Leave the unit to the server's worker, which improves tiles at the end of each turn."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        seat.ask("automate", unit=self.unit, agent=WORKER)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is not None and new.automated and new.activity != "explore"
