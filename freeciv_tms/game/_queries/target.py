"""The things that a requirement is asked about, and tests of one of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._grid import Position
    from freeciv_tms.game._map import Tile
    from freeciv_tms.game._pieces import City, Unit
    from freeciv_tms.game._ruleset.ruleset import Requirement, UnitType


class Target:
    """A game's player, with whichever city, tile, unit and so on a question names.

    One is made for nearly every question, so it is a bare class rather than a frozen one.
    """

    __slots__ = (
        "action", "building", "city", "game", "other", "output", "position", "specialist", "tile",
        "unit",
    )  # fmt: skip

    def __init__(
        self,
        game: Game,
        city: City | None = None,
        position: Position | None = None,
        tile: Tile | None = None,
        output: str | None = None,
        specialist: str | None = None,
        unit: Unit | str | None = None,
        building: str | None = None,
        action: str | None = None,
        other: int | None = None,
    ) -> None:
        self.game = game
        self.city = city
        self.position = position
        self.tile = tile if tile is not None or position is None else game.map.tiles.get(position)
        self.output = output
        self.specialist = specialist
        self.unit = unit
        self.building = building
        self.action = action
        self.other = other


Test = Callable[[Target], bool | None]


def of_city(req: Requirement, holds: Callable[[Game, City], bool]) -> Test | None:
    """A test of the target's city or, at the range of trade routes, of our own partners too."""

    def with_partners(target: Target) -> bool | None:
        game, city = target.game, target.city
        if city is None:
            return None
        partners = [game.cities.get(route.partner) for route in city.trade_routes]
        if any(holds(game, each) for each in (city, *partners) if each is not None):
            return True
        return None if None in partners else False

    if req.range == "City":
        return lambda t: None if t.city is None else holds(t.game, t.city)
    return with_partners if req.range == "TradeRoute" else None


def of_unit(holds: Callable[[Game, Unit], bool | None]) -> Test:
    """A test of the target's unit, which the name of a type leaves undecided."""
    return lambda t: None if t.unit is None or isinstance(t.unit, str) else holds(t.game, t.unit)


def of_type(holds: Callable[[UnitType], bool]) -> Test:
    """A test of the target's unit type."""

    def test(target: Target) -> bool | None:
        if (unit := target.unit) is None:
            return None
        return holds(target.game.ruleset.unit_types[unit if isinstance(unit, str) else unit.type])

    return test
