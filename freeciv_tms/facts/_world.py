"""What the player sees beyond its own cities: its empire, units, tiles and rivals."""

from typing import Literal

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import (
    Building,
    City,
    Extra,
    Government,
    Player,
    Tech,
    Terrain,
    Tile,
    Unit,
    UnitType,
)


@attrs.frozen
class Turn(Fact):
    """It is turn {number}."""

    number: int


@attrs.frozen
class Treasury(Fact):
    """The treasury holds {gold} gold."""

    gold: int


@attrs.frozen
class Income(Fact):
    """After all upkeep, the treasury changes by {gold} gold a turn."""

    gold: int


@attrs.frozen
class Rates(Fact):
    """The rates are {tax}% tax, {luxury}% luxury and {science}% science."""

    tax: int
    luxury: int
    science: int


@attrs.frozen
class RuledBy(Fact):
    """Our government is {government}."""

    government: Government


@attrs.frozen
class Knows(Fact):
    """We know {tech}."""

    tech: Tech


@attrs.frozen
class Researching(Fact):
    """We are researching {tech}."""

    tech: Tech


@attrs.frozen
class WonderBuilt(Fact):
    """The wonder {building} has been built already."""

    building: Building


@attrs.frozen
class OwnUnit(Fact):
    """Our unit {unit} is of the type {unit_type}."""

    unit: Unit
    unit_type: UnitType


@attrs.frozen
class UnitAt(Fact):
    """Our unit {unit} is at {tile}."""

    unit: Unit
    tile: Tile


@attrs.frozen
class HomeCity(Fact):
    """{city} supports unit {unit}."""

    unit: Unit
    city: City


@attrs.frozen
class WorkingOn(Fact):
    """Unit {unit} is working on {extra} at {tile}."""

    unit: Unit
    tile: Tile
    extra: Extra


@attrs.frozen
class TileTerrain(Fact):
    """{tile} is {terrain}."""

    tile: Tile
    terrain: Terrain


@attrs.frozen
class HasExtra(Fact):
    """{tile} has {extra}."""

    tile: Tile
    extra: Extra


@attrs.frozen
class TileOwner(Fact):
    """{tile} lies within the borders of {player}."""

    tile: Tile
    player: Player


@attrs.frozen
class OnContinent(Fact):
    """{tile} is on continent {continent}."""

    tile: Tile
    continent: int


@attrs.frozen
class Seen(Fact):
    """We can see {tile} now."""

    tile: Tile


@attrs.frozen
class FreeLand(Fact):
    """Continent {continent} has {tiles} known, fertile tiles beyond the reach of any city."""

    continent: int
    tiles: int


@attrs.frozen
class Relation(Fact):
    """Our relation with {player} is {state}."""

    player: Player
    state: Literal["War", "Cease-fire", "Armistice", "Peace", "Alliance", "Team", "Never met"]


@attrs.frozen
class RivalCity(Fact):
    """{player} has a city, {city}, at {tile}."""

    city: City
    player: Player
    tile: Tile


@attrs.frozen
class RivalUnit(Fact):
    """{player} has {unit_type} (unit {unit}) at {tile}."""

    unit: Unit
    player: Player
    unit_type: UnitType
    tile: Tile


@attrs.frozen
class RivalDistance(Fact):
    """{city} is {steps} steps from the nearest known city of {player}."""

    city: City
    player: Player
    steps: int


@attrs.frozen
class EnemyNear(Fact):
    """An enemy can be seen on or next to {tile}: {unit_type} of {player}."""

    tile: Tile
    player: Player
    unit_type: UnitType


@attrs.frozen
class TurnsLeft(Fact):
    """The game ends in {turns} turns."""

    turns: int


@attrs.frozen
class NearestCity(Fact):
    """Of our cities, {city} is the nearest to unit {unit}, at {steps} steps."""

    unit: Unit
    city: City
    steps: int


@attrs.frozen
class Offers(Fact):
    """{player} offers a treaty of {pact}, asking {demands} things of us."""

    player: Player
    pact: str
    demands: int


@attrs.frozen
class Contender(Fact):
    """{player} is a rival, met or not, and no barbarian."""

    player: Player


@attrs.frozen
class MostIncome(Fact):
    """At the highest rate of tax, the treasury would change by about {gold} gold a turn."""

    gold: int


@attrs.frozen
class UnitStrength(Fact):
    """Unit {unit} has an attack of {attack} and a defence of {defence}, at rank {rank}."""

    unit: Unit
    attack: int
    defence: int
    rank: int


@attrs.frozen
class UnitHealth(Fact):
    """Unit {unit} has {points} of its {most} hit points."""

    unit: Unit
    points: int
    most: int


@attrs.frozen
class UnitMoves(Fact):
    """Unit {unit} has {left} of its {most} moves left."""

    unit: Unit
    left: float
    most: float


@attrs.frozen
class Fortified(Fact):
    """Unit {unit} is fortified."""

    unit: Unit


@attrs.frozen
class MissedAtHome(Fact):
    """Unit {unit} is in the field, which makes citizens of {city} unhappy."""

    unit: Unit
    city: City


@attrs.frozen
class UpgradePrice(Fact):
    """Unit {unit} can be upgraded to {unit_type} for {gold} gold."""

    unit: Unit
    unit_type: UnitType
    gold: int


@attrs.frozen
class TreatyPrice(Fact):
    """By what it feels for us, {player} would want {gold} gold for a {pact}."""

    player: Player
    pact: str
    gold: int
