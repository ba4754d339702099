"""The player's own cities as they stand, with the figures of the city model."""

from typing import Literal

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import (
    Building,
    City,
    Resource,
    Specialist,
    Tile,
    UnitType,
)


@attrs.frozen
class CityAt(Fact):
    """Our city {city} is at {tile}."""

    city: City
    tile: Tile


@attrs.frozen
class CitySize(Fact):
    """{city} is of size {size}."""

    city: City
    size: int


@attrs.frozen
class MaxSize(Fact):
    """As it is, {city} cannot grow past size {size}."""

    city: City
    size: int


@attrs.frozen
class HasBuilding(Fact):
    """{city} has {building}."""

    city: City
    building: Building


@attrs.frozen
class Works(Fact):
    """{city} works {tile}."""

    city: City
    tile: Tile


@attrs.frozen
class Employs(Fact):
    """{city} employs {number} {specialist}."""

    city: City
    specialist: Specialist
    number: int


@attrs.frozen
class Surplus(Fact):
    """{city} has a {resource} surplus of {amount}."""

    city: City
    resource: Resource
    amount: int


@attrs.frozen
class Citizens(Fact):
    """{city} has {number} {mood} citizens."""

    city: City
    mood: Literal["happy", "content", "unhappy", "angry"]
    number: int


@attrs.frozen
class Disorder(Fact):
    """{city} is in disorder, {luxury} luxury short of order."""

    city: City
    luxury: int


@attrs.frozen
class Entertained(Fact):
    """With its entertainers at work, {city} would be {luxury} luxury short of order."""

    city: City
    luxury: int


@attrs.frozen
class UnrestAhead(Fact):
    """With one more citizen, {city} would be {luxury} luxury short of order."""

    city: City
    luxury: int


@attrs.frozen
class FoodStock(Fact):
    """{city} has stored {food} food."""

    city: City
    food: int


@attrs.frozen
class Producing(Fact):
    """{city} is producing {item}."""

    city: City
    item: Building | UnitType


@attrs.frozen
class Invested(Fact):
    """{city} has put {shields} shields into what it is producing."""

    city: City
    shields: int


@attrs.frozen
class ShieldStock(Fact):
    """{city} has {shields} shields to put towards any {category}."""

    city: City
    category: Literal["unit", "building", "wonder"]
    shields: int


@attrs.frozen
class BuildRate(Fact):
    """While in order, {city} builds at {shields} shields a turn."""

    city: City
    shields: int


@attrs.frozen
class BuyPrice(Fact):
    """What {city} is producing can be bought for {gold} gold."""

    city: City
    gold: int


@attrs.frozen
class Obsolete(Fact):
    """{building} would be obsolete in {city}."""

    city: City
    building: Building


@attrs.frozen
class Barred(Fact):
    """{city} cannot produce {item}, which asks for {requirement}."""

    city: City
    item: Building | UnitType
    requirement: str


@attrs.frozen
class MartialLaw(Fact):
    """One more soldier in {city} would help to keep order."""

    city: City


@attrs.frozen
class Upkeep(Fact):
    """{building} costs {city} {gold} gold a turn."""

    city: City
    building: Building
    gold: int


@attrs.frozen
class CostToBuy(Fact):
    """{city} can have {item} next turn for {gold} gold, which the treasury holds."""

    city: City
    item: Building | UnitType
    gold: int


@attrs.frozen
class Queued(Fact):
    """The worklist of {city} holds {item}."""

    city: City
    item: Building | UnitType


@attrs.frozen
class NeedsPolice(Fact):
    """{city} needs {soldiers} of its soldiers to keep order."""

    city: City
    soldiers: int


@attrs.frozen
class Bought(Fact):
    """{city} has bought what it is producing, and cannot change it in this turn."""

    city: City


@attrs.frozen
class WonderNear(Fact):
    """{host} is building a wonder, {steps} steps from {city}."""

    city: City
    host: City
    steps: int


@attrs.frozen
class RouteAwaits(Fact):
    """A route from {city} to another of our cities would bring its two ends {trade} trade."""

    city: City
    trade: int


@attrs.frozen
class FreshStart(Fact):
    """{city} is new, or has just finished something."""

    city: City


@attrs.frozen
class OnLandOf(Fact):
    """{city} stands on the same land as {oldest}, our oldest city there."""

    city: City
    oldest: City


@attrs.frozen
class Workforce(Fact):
    """On the land of {oldest} we have {cities} cities, {workers} workers, and {jobs} tiles that
    are worth improving."""

    oldest: City
    cities: int
    workers: int
    jobs: int
