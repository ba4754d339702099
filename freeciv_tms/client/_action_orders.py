"""Orders that have a unit do one of the ruleset's actions: `Perform`, and its short forms."""

import abc
from collections.abc import Sequence
from typing import ClassVar

import attrs

from freeciv_tms.client._actions import Target, first_legal, perform
from freeciv_tms.client._orders import as_position
from freeciv_tms.client._seat import Refused, Seat, Stale
from freeciv_tms.client._unit_orders import UnitOrder
from freeciv_tms.game import Game, Position, Unit

BUILDS = {
    "Irrigation": "Build Irrigation",
    "Mine": "Build Mine",
    "Road": "Build Road",
    "Base": "Build Base",
}
BUILDING = ("irrigate", "mine", "road", "base")
FIGHTS = ("Attack", "Suicide Attack", "Collect Ransom", "Wipe Units", "Capture Units", "Bombard")
NUKES = ("Nuke Units", "Nuke City", "Explode Nuclear")


@attrs.frozen
class ActionOrder(UnitOrder):
    """An order that comes down to one `Perform`."""

    @abc.abstractmethod
    def _action(self, seat: Seat, unit: Unit) -> "Perform":
        """What it comes down to, for the unit as it stands."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        order = self._action(seat, unit)
        perform(seat, unit, order.action, order.target, order.sub_target)

    def _is_done(self, before: Game, after: Game) -> bool:
        return True  # or `perform` would have raised

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return False  # most actions are never under way already


def _target(target: Sequence[int] | int | None) -> Target:
    return as_position(target) if isinstance(target, Sequence) else target


@attrs.frozen
class Perform(ActionOrder):
    """Do any action that the ruleset enables, such as "Conquer City" or "Upgrade Unit".

    `target` is a position or a unit's id, by default the unit's own tile. `sub_target` names the
    tech to steal, the building to sabotage, or the extra to build or pillage. It is applied if
    the unit tried, whatever its luck.
    """

    action: str
    target: Position | int | None = attrs.field(default=None, converter=_target)
    sub_target: str | None = None

    def _action(self, seat: Seat, unit: Unit) -> "Perform":
        return self


@attrs.frozen
class Attack(ActionOrder):
    """Attack the units on a neighbouring tile. It is applied if they fought, whoever won.

    The unit does so in the way that is legal for it: a missile is spent, and a bomb explodes.
    """

    tile: Position = attrs.field(converter=as_position)

    def _action(self, seat: Seat, unit: Unit) -> Perform:
        game = seat.game
        there = [*game.units_at(self.tile), game.city_at(self.tile)]
        hostile = any(each and game.relation(each.owner) == "War" for each in there)
        action = first_legal(seat, unit, FIGHTS + NUKES * hostile, self.tile)
        return Perform(self.unit, action or "Attack", self.tile)


@attrs.frozen
class FoundCity(ActionOrder):
    """Found a city where the unit stands, under the name that the server suggests."""

    def _action(self, seat: Seat, unit: Unit) -> Perform:
        return Perform(self.unit, "Found City")


@attrs.frozen
class Work(ActionOrder):
    """Build an extra, such as "Road", "Irrigation" or "Mine", where the unit stands."""

    extra: str

    def _action(self, seat: Seat, unit: Unit) -> Perform:
        seat.number("extra", self.extra)
        if self.extra in seat.game.map.tiles[unit.position].extras:
            raise Stale(f"the tile has {self.extra} already")
        causes = seat.game.ruleset.extras[self.extra].causes
        ways = [action for cause, action in BUILDS.items() if cause in causes]
        if not ways:
            raise Refused(f"units do not build {self.extra}")
        return Perform(self.unit, ways[0], sub_target=self.extra)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return old.activity_target == self.extra and old.activity in BUILDING


@attrs.frozen
class Clean(ActionOrder):
    """Clear away an extra, such as "Pollution", where the unit stands."""

    extra: str

    def _action(self, seat: Seat, unit: Unit) -> Perform:
        return Perform(self.unit, "Clean", sub_target=self.extra)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return (old.activity, old.activity_target) == ("clean", self.extra)


@attrs.frozen
class Alter(ActionOrder):
    """Turn the unit's tile into another terrain, by cultivating, planting or transforming it."""

    terrain: str

    def _action(self, seat: Seat, unit: Unit) -> Perform:
        ways = self._ways(seat.game, unit)
        if not ways:
            raise Refused(f"no work turns this tile into {self.terrain}")
        return Perform(
            self.unit, "Transform Terrain" if ways[0] == "transform" else ways[0].title()
        )

    def _ways(self, game: Game, unit: Unit) -> list[str]:
        ground = game.ruleset.terrains[game.map.tiles[unit.position].terrain]
        results = {
            "cultivate": ground.cultivate_result,
            "plant": ground.plant_result,
            "transform": ground.transform_result,
        }
        return [way for way, result in results.items() if result == self.terrain]

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return old.activity in self._ways(game, old)


@attrs.frozen
class Fortify(ActionOrder):
    """Dig in where the unit stands."""

    def _action(self, seat: Seat, unit: Unit) -> Perform:
        return Perform(self.unit, "Fortify")

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return old.activity in ("fortifying", "fortified")


@attrs.frozen
class Disband(ActionOrder):
    """Give the unit up. In one of our cities, some of its shields go to the production."""

    def _action(self, seat: Seat, unit: Unit) -> Perform:
        # A ruleset may forbid the poorer ways for as long as a better one is open.
        city, better = seat.game.city_at(unit.position), None
        if city is not None and city.owner == unit.owner:
            ways = "Disband Unit Recover", "Recycle Unit", "Help Wonder"
            better = first_legal(seat, unit, ways, None)
        return Perform(self.unit, better or "Disband Unit")


@attrs.frozen
class _CityAction(ActionOrder):
    """Something done to the city that the unit stands in."""

    _name: ClassVar[str]

    def _action(self, seat: Seat, unit: Unit) -> Perform:
        if seat.game.city_at(unit.position) is None:
            raise Stale("the unit is not in a city")
        return Perform(self.unit, self._name)


@attrs.frozen
class JoinCity(_CityAction):
    """Add the unit's people to the city that it stands in."""

    _name: ClassVar[str] = "Join City"


@attrs.frozen
class HelpWonder(_CityAction):
    """Add the unit's shields to the wonder being built in the city that it stands in."""

    _name: ClassVar[str] = "Help Wonder"


@attrs.frozen
class Rehome(_CityAction):
    """Make the city that the unit stands in its home, which then pays its upkeep."""

    _name: ClassVar[str] = "Home City"

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        city = game.city_at(old.position)
        return city is not None and old.home == city.id


@attrs.frozen
class Board(UnitOrder):
    """Go aboard a ship, or another carrier, on the unit's own tile or next to it."""

    ship: int

    def _direct(self, seat: Seat, unit: Unit) -> None:
        ship = seat.game.units.get(self.ship) or seat.game.foreign_units.get(self.ship)
        if ship is None or seat.game.map.grid.distance(unit.position, ship.position) > 1:
            raise Stale(f"unit {self.ship} is neither here nor on the next tile")
        if seat.minor == 0:
            seat.ask("load", unit=self.unit, carrier=ship.id, tile=seat.index(ship.position))
        elif action := first_legal(seat, unit, ("Transport Board", "Transport Embark"), ship.id):
            perform(seat, unit, action, ship.id)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is not None and new.transported_by == self.ship

    def _obstacle(self, game: Game) -> str | None:
        unit, types = game.units[self.unit], game.ruleset.unit_types
        ship = game.units.get(self.ship) or game.foreign_units[self.ship]
        if types[unit.type].unit_class not in types[ship.type].cargo:
            return f"{ship.type} cannot carry {unit.type}"
        aboard = sum(other.transported_by == ship.id for other in game.units_at(ship.position))
        if aboard >= types[ship.type].capacity:
            return f"the {ship.type} is full"
        tired = unit.position != ship.position and not unit.moves_left
        return "the unit has no moves left" if tired else None


@attrs.frozen
class Unload(UnitOrder):
    """Leave the ship where it lies, as in a port. To land on a shore, `Move`."""

    def _direct(self, seat: Seat, unit: Unit) -> None:
        ship = unit.transported_by
        if ship is None:
            return
        if seat.minor == 0:
            seat.ask("unload", unit=self.unit, carrier=ship)
        elif action := first_legal(seat, unit, ("Transport Alight", "Transport Deboard"), ship):
            perform(seat, unit, action, ship)

    def _shows(self, old: Unit, new: Unit | None, game: Game) -> bool:
        return new is not None and new.transported_by is None

    def _obstacle(self, game: Game) -> str | None:
        unit = game.units[self.unit]
        return f"{unit.type} cannot get off on this {game.map.tiles[unit.position].terrain}"
