"""Facts that the built-in packs do without. They are there for any pack that reads them.

`Gain` and `Prospect` say more than `Helps` and `WorksSea`, `BestRates` than `RateLimits`, and
`CostToBuy` than `Levy`.
"""

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import (
    Building,
    City,
    Resource,
    UnitType,
)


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
class RateLimits(Fact):
    """Upkeep takes {tax}% of trade and order {luxury}%, and no rate may exceed {most}%."""

    tax: int
    luxury: int
    most: int


@attrs.frozen
class Levy(Fact):
    """In {city}, {price} gold would finish {unit_type}, whose strength in all is {strength}."""

    city: City
    unit_type: UnitType
    strength: int
    price: int
