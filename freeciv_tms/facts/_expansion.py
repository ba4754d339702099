"""What a player who moves units and ends turns needs to know, and the orders that go with it."""

from typing import Literal

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._actions import Action
from freeciv_tms.facts._fields import (
    Building,
    City,
    Government,
    Player,
    Resource,
    Tech,
    Tile,
    Unit,
    UnitType,
)


@attrs.frozen
class TurnsLeft(Fact):
    """The game ends in {turns} turns."""

    turns: int


@attrs.frozen
class SettlerWait(Fact):
    """In {turns} turns {city} will be large enough for {unit_type}, with {spare} shields over."""

    city: City
    unit_type: UnitType
    turns: int
    spare: int


@attrs.frozen
class NearestCity(Fact):
    """Of our cities, {city} is the nearest to unit {unit}, at {steps} steps."""

    unit: Unit
    city: City
    steps: int


@attrs.frozen
class JobFor(Fact):
    """For its {turns} turns of walking and work, unit {unit} gains most if we {action}."""

    unit: Unit
    action: Action
    turns: int


@attrs.frozen
class MartialLaw(Fact):
    """One more soldier in {city} would help to keep order."""

    city: City


@attrs.frozen
class Helps(Fact):
    """{building} is the kind of building that gives a city {resource}."""

    building: Building
    resource: Resource


@attrs.frozen
class WorksSea(Fact):
    """{city} works {tiles} tiles of water."""

    city: City
    tiles: int


@attrs.frozen
class TechCost(Fact):
    """{tech} can be researched now, for about {bulbs} bulbs."""

    tech: Tech
    bulbs: int


@attrs.frozen
class GovernmentTrait(Fact):
    """{government} brings {trait}."""

    government: Government
    trait: Literal["full yields", "extra trade", "rapture"]


@attrs.frozen
class UnlockedBy(Fact):
    """The government {government} becomes possible with {tech}."""

    government: Government
    tech: Tech


@attrs.frozen
class RateLimits(Fact):
    """Upkeep takes {tax}% of trade and order {luxury}%, and no rate may exceed {most}%."""

    tax: int
    luxury: int
    most: int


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
class Raided(Fact):
    """Enemies could be in {city} within two turns."""

    city: City


@attrs.frozen
class Levy(Fact):
    """In {city}, {price} gold would finish {unit_type}, whose strength in all is {strength}."""

    city: City
    unit_type: UnitType
    strength: int
    price: int


@attrs.frozen
class Sortie(Fact):
    """Unit {unit} would win at {tile} with a chance of {percent}%, and {enemies} would fall."""

    unit: Unit
    tile: Tile
    percent: int
    enemies: int


@attrs.frozen
class Attack(Action):
    """attack {tile} with unit {unit}"""

    unit: Unit
    tile: Tile


@attrs.frozen
class Favour(Action):
    """place the citizens of {city} to value food, shields and trade as {food}:{shield}:{trade}"""

    city: City
    food: int
    shield: int
    trade: int


@attrs.frozen
class Celebrate(Action):
    """place the citizens of {city} so that it celebrates, if it can"""

    city: City


@attrs.frozen
class MendFamine(Action):
    """mend the famine in {city}"""

    city: City


@attrs.frozen
class MendRevolt(Action):
    """mend the revolt in {city}"""

    city: City


@attrs.frozen
class Join(Action):
    """add unit {unit} to the people of {city}"""

    city: City
    unit: Unit


@attrs.frozen
class Disband(Action):
    """disband unit {unit}"""

    unit: Unit


@attrs.frozen
class RefuseTreaty(Action):
    """refuse the treaty that {player} offers"""

    player: Player


@attrs.frozen
class SignTreaty(Action):
    """sign the treaty that {player} offers"""

    player: Player
