"""Orders to a unit. Each takes it back from the server's own explorer or worker first."""

import abc
import itertools
from collections.abc import Iterable, Sequence
from typing import ClassVar

import attrs

from freeciv_tms.client._numbers import enumeration
from freeciv_tms.client._orders import Order, as_position
from freeciv_tms.client._seat import Refused, Seat, Stale
from freeciv_tms.game import Game, Position, Unit

NO_TARGET = -1
STEP = 0  # the kind of order that moves one tile, and never attacks
MAX_PATH = 300  # steps; more would not fit in a packet
BY_HAND, WORKER, EXPLORER = 0, 1, 2  # who steers a unit, from 3.1 on
BUILDING_ACTIVITIES = {"Irrigation": "Irrigate", "Mine": "Mine", "Road": "Road", "Base": "Base"}


@attrs.frozen
class UnitOrder(Order):
    unit: int

    def _is_needless(self, game: Game) -> bool:
        if self.unit not in game.units:
            raise Stale(f"we have no unit {self.unit}")
        return not game.units[self.unit].automated and self._is_done(game, game)

    def _send(self, seat: Seat) -> None:
        unit = seat.game.units[self.unit]
        if unit.automated and seat.minor > 0:
            seat.link.post("automate", unit=self.unit, agent=BY_HAND)
        self._direct(seat, unit)

    def _is_done(self, before: Game, after: Game) -> bool:
        return self._shows(before.units[self.unit], after.units.get(self.unit), after)

    @abc.abstractmethod
    def _direct(self, seat: Seat, unit: Unit) -> None:
        """Send the order to a unit that the server does not steer."""

    @abc.abstractmethod
    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        """Whether the unit, or its absence, shows that the order was carried out."""

    def _begin(self, seat: Seat, activity: str, extra: str | None = None) -> None:
        target = NO_TARGET if extra is None else seat.number("extra", extra)
        seat.ask(
            "activity", unit=self.unit, activity=seat.number("activity", activity), target=target
        )

    def _act(self, seat: Seat, action: str, target: int, name: str = "") -> None:
        number, sub_target = seat.number("action", action), NO_TARGET if seat.minor else 0
        seat.ask(
            "act", unit=self.unit, target=target, sub_target=sub_target, name=name, action=number
        )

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


@attrs.frozen
class Attack(UnitOrder):
    """Attack the units on a neighbouring tile. It is applied if they fought, whoever won."""

    tile: Position = attrs.field(converter=as_position)

    def _direct(self, seat: Seat, unit: Unit) -> None:
        self._act(seat, "Attack", seat.index(self.tile))

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is None or new.moves_left < old.moves_left


@attrs.frozen
class FoundCity(UnitOrder):
    """Found a city where the unit stands, under the name that the server suggests."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        suggestions = seat.link.state.latest["city_name"]
        seat.ask("suggest_name", unit=self.unit)
        name = suggestions[None]["name"] if suggestions else ""
        self._act(seat, "Found City", seat.index(unit.position), name)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is None and game.city_at(old.position) is not None


@attrs.frozen
class Work(UnitOrder):
    """Build an extra, such as "Road", "Irrigation" or "Mine", where the unit stands."""

    extra: str

    def _direct(self, seat: Seat, unit: Unit) -> None:
        seat.number("extra", self.extra)
        if self.extra in seat.game.map.tiles[unit.position].extras:
            raise Stale(f"the tile has {self.extra} already")
        causes = seat.game.ruleset.extras[self.extra].causes
        ways = [activity for cause, activity in BUILDING_ACTIVITIES.items() if cause in causes]
        if not ways:
            raise Refused(f"units do not build {self.extra}")
        self._begin(seat, ways[0], self.extra)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        if new is None or new.activity_target != self.extra:
            return False
        return new.activity.title() in BUILDING_ACTIVITIES.values()  # not cleaning or pillaging it


@attrs.frozen
class Clean(UnitOrder):
    """Clear away an extra, such as "Pollution", where the unit stands."""

    extra: str

    def _direct(self, seat: Seat, unit: Unit) -> None:
        seat.number("extra", self.extra)
        fallout = "Fallout" in seat.game.ruleset.extras[self.extra].causes
        older = "Fallout" if fallout else "Pollution"
        self._begin(seat, "Clean" if seat.minor >= 2 else older, self.extra)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is not None and (new.activity, new.activity_target) == ("clean", self.extra)


@attrs.frozen
class Alter(UnitOrder):
    """Turn the unit's tile into another terrain, by cultivating, planting or transforming it."""

    terrain: str

    def _direct(self, seat: Seat, unit: Unit) -> None:
        ways = self._ways(seat.game, unit)
        if not ways:
            raise Refused(f"no work turns this tile into {self.terrain}")
        older = {"cultivate": "irrigate", "plant": "mine"} if seat.minor == 0 else {}
        self._begin(seat, older.get(ways[0], ways[0]).title())

    def _ways(self, game: Game, unit: Unit) -> list[str]:
        ground = game.ruleset.terrains[game.map.tiles[unit.position].terrain]
        results = {
            "cultivate": ground.cultivate_result,
            "plant": ground.plant_result,
            "transform": ground.transform_result,
        }
        return [way for way, result in results.items() if result == self.terrain]

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is not None and new.activity in self._ways(game, new)


@attrs.frozen
class Fortify(UnitOrder):
    """Dig in where the unit stands."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        self._begin(seat, "Fortifying")

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is not None and new.activity in ("fortifying", "fortified")


@attrs.frozen
class Sentry(UnitOrder):
    """Rest until an enemy comes near."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        self._begin(seat, "Sentry")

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
            self._begin(seat, "Explore")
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


@attrs.frozen
class Disband(UnitOrder):
    """Give the unit up. In one of our cities, some of its shields go to the production."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        # A ruleset may forbid the poorer ways for as long as a better one is open.
        city = seat.game.city_at(unit.position)
        if city is not None and city.owner == unit.owner:
            for action in ("Disband Unit Recover" if seat.minor else "Recycle Unit", "Help Wonder"):
                self._act(seat, action, city.id)
                if self.unit not in seat.game.units:
                    return
        self._act(seat, "Disband Unit", self.unit)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is None


@attrs.frozen
class CityAction(UnitOrder):
    """Something done to the city that the unit stands in, which by default uses the unit up."""

    _action: ClassVar[str]

    def _direct(self, seat: Seat, unit: Unit) -> None:
        city = seat.game.city_at(unit.position)
        if city is None:
            raise Stale("the unit is not in a city")
        self._act(seat, self._action, city.id)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is None


@attrs.frozen
class JoinCity(CityAction):
    """Add the unit's people to the city that it stands in."""

    _action: ClassVar[str] = "Join City"


@attrs.frozen
class HelpWonder(CityAction):
    """Add the unit's shields to the wonder being built in the city that it stands in."""

    _action: ClassVar[str] = "Help Wonder"


@attrs.frozen
class Rehome(CityAction):
    """Make the city that the unit stands in its home, which then pays its upkeep."""

    _action: ClassVar[str] = "Home City"

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        city = game.city_at(old.position)
        return new is not None and city is not None and new.home == city.id
