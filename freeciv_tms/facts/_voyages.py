"""The sea as a way to more land: ports, ferries and their passengers."""

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import City, Tile, Unit, UnitType


@attrs.frozen
class RoomAtHome(Fact):
    """The land on which our cities stand has known room for about {cities} more."""

    cities: int


@attrs.frozen
class Seaway(Fact):
    """From {city}, {unit_type} could reach {unknown} unknown tiles, and room overseas for about
    {cities} cities. We have {ships} ferries in those waters."""

    city: City
    unit_type: UnitType
    unknown: int
    cities: int
    ships: int


@attrs.frozen
class Aboard(Fact):
    """Unit {unit} is aboard unit {ship}, which has room for {room} more."""

    unit: Unit
    ship: Unit
    room: int


@attrs.frozen
class Pickup(Fact):
    """Unit {unit} could board unit {ship}, lying at {berth}, from {shore} in {turns} turns."""

    unit: Unit
    ship: Unit
    berth: Tile
    shore: Tile
    turns: int


@attrs.frozen
class Landing(Fact):
    """Unit {unit} could leave unit {ship} at {berth}, bound for {goal}, in {turns} turns."""

    unit: Unit
    ship: Unit
    berth: Tile
    goal: Tile
    turns: int
