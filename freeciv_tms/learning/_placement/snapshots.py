"""What the learner may know of a city. These queries are all that it asks of a knowledge base.

They give what a player reads off the city screen: its totals and the look of its land. None of them
tells what a tile yields or what a plan would bring.
"""

from collections.abc import Hashable, Mapping
from functools import cached_property

import attrs

from freeciv_tms.engine import ANY, KnowledgeBase
from freeciv_tms.facts import (
    City,
    CityAt,
    CitySize,
    Disorder,
    FoodStock,
    FreeTile,
    GranarySize,
    HasBuilding,
    HasExtra,
    HomeCity,
    Surplus,
    Tile,
    TileTerrain,
    Turn,
    Works,
)
from freeciv_tms.learning._analogy.descriptions import Description
from freeciv_tms.learning._placement.influences import FOOD_SURPLUS

Features = tuple[str, ...]
"""A tile's terrain and extras, in alphabetical order."""


@attrs.frozen
class Snapshot:
    """A city at one moment."""

    city: City
    turn: int
    quantities: Mapping[str, int]  # under their names in the qualitative model
    granary: float  # how full it is, from 0 to 1
    worked: tuple[Tile, ...]
    free: tuple[Tile, ...]
    land: Mapping[Tile, Features]

    @property
    def surplus(self) -> int:
        return self.quantities[FOOD_SURPLUS]

    @cached_property
    def statements(self) -> list[Hashable]:
        return [
            *((name, self.city, self.quantities[name]) for name in ("size", FOOD_SURPLUS)),
            *(("works", self.city, tile) for tile in self.worked),
            *((feature, tile) for tile, features in self.land.items() for feature in features),
        ]

    @cached_property
    def description(self) -> Description:
        return Description(self.statements)


def snapshot(kb: KnowledgeBase, city: City) -> Snapshot | None:
    """The city as the knowledge base has it, or None if it is not ours."""
    for place in kb.query(CityAt(city, ANY)):
        worked = sorted(fact.tile for fact in kb.query(Works(city, ANY)) if fact.tile != place.tile)
        free = sorted(fact.tile for fact in kb.query(FreeTile(city, ANY)))
        quantities = {
            "size": sum(fact.size for fact in kb.query(CitySize(city, ANY))),
            FOOD_SURPLUS: sum(fact.amount for fact in kb.query(Surplus(city, "food", ANY))),
            "disorder": len(kb.query(Disorder(city, ANY))),
            "buildings": len(kb.query(HasBuilding(city, ANY))),
            "supported units": len(kb.query(HomeCity(ANY, city))),
            "centre improvements": len(kb.query(HasExtra(place.tile, ANY))),
        }
        return Snapshot(
            city,
            turn=sum(fact.number for fact in kb.query(Turn(ANY))),
            quantities=quantities,
            granary=fullness(kb, city),
            worked=tuple(worked),
            free=tuple(free),
            land={tile: features(kb, tile) for tile in sorted(worked + free)},
        )
    return None


def features(kb: KnowledgeBase, tile: Tile) -> Features:
    terrain = (fact.terrain for fact in kb.query(TileTerrain(tile, ANY)))
    return tuple(sorted([*terrain, *(fact.extra for fact in kb.query(HasExtra(tile, ANY)))]))


def fullness(kb: KnowledgeBase, city: City) -> float:
    stock = sum(fact.food for fact in kb.query(FoodStock(city, ANY)))
    room = sum(fact.food for fact in kb.query(GranarySize(city, ANY)))
    return min(1.0, max(0.0, stock / room)) if room else 0.0
