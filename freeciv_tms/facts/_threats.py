"""Enemies in sight, what the opponent model foresees, and what the defence pack makes of it."""

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import (
    City,
    Player,
    Tile,
    Unit,
    UnitType,
)


@attrs.frozen
class WarRisk(Fact):
    """The chance that {player} declares war on us within ten turns is {percent}%."""

    player: Player
    percent: int


@attrs.frozen
class WarAlarm(Fact):
    """A chance of war of {percent}% or more is cause for alarm."""

    percent: int


@attrs.frozen
class WarSigns(Fact):
    """What most suggests war with {player}: {signs}."""

    player: Player
    signs: str


@attrs.frozen
class CeaseFireEnds(Fact):
    """Unless renewed, our cease-fire with {player} turns into war in {turns} turns."""

    player: Player
    turns: int


@attrs.frozen
class SoldiersNear(Fact):
    """{player} has soldiers near our city at {tile}: we can see {number}."""

    tile: Tile
    player: Player
    number: int


@attrs.frozen
class Threat(Fact):
    """{player} is a threat (weight {weight})."""

    player: Player
    weight: int


@attrs.frozen
class Exposed(Fact):
    """{city} is exposed to {player}."""

    city: City
    player: Player


@attrs.frozen
class Raided(Fact):
    """Enemies could be in {city} soon."""

    city: City


@attrs.frozen
class Sortie(Fact):
    """Unit {unit} would win at {tile} with a chance of {percent}%, and {enemies} would fall."""

    unit: Unit
    tile: Tile
    percent: int
    enemies: int


@attrs.frozen
class Unsafe(Fact):
    """An enemy could strike at {tile}, in the open, next turn: {unit_type} of {player}."""

    tile: Tile
    player: Player
    unit_type: UnitType


@attrs.frozen
class EnemyApproach(Fact):
    """Enemies that we can see could be in {city} in {turns} turns."""

    city: City
    turns: int


@attrs.frozen
class FallRisk(Fact):
    """The enemies near {city} have a {percent}% chance to take it, and {casualty_percent}% to kill
    a defender."""

    city: City
    percent: int
    casualty_percent: int


@attrs.frozen
class SharesLand(Fact):
    """{player} has a city on the same land as {city}."""

    city: City
    player: Player
