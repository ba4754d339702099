"""Every single move of a citizen, for a decision-maker that has to find out which are good.

These plans carry no costs or benefits, and no rule here reads a forecast.
"""

from freeciv_tms.engine import ANY, Pack, Rule, absent, when
from freeciv_tms.facts import (
    City,
    CityAt,
    Employs,
    Entertains,
    FreeTile,
    Plan,
    Reassign,
    Specialist,
    Tile,
    Works,
)

pack = Pack("workers")


@pack.rule
def allocate_worker(city: City, specialist: Specialist, tile: Tile) -> Rule:
    """{city} has a citizen off the land, and {tile} is free."""
    return when(Employs(city, specialist, ANY), FreeTile(city, tile)).then(
        Plan(Reassign(city, specialist, tile))
    )


@pack.rule
def move_worker(city: City, old: Tile, new: Tile) -> Rule:
    """{city} has a citizen on {old}, and {new} is free."""
    return when(Works(city, old), absent(CityAt(city, old)), FreeTile(city, new)).then(
        Plan(Reassign(city, old, new))
    )


@pack.rule
def rest_worker(city: City, tile: Tile, entertainer: Specialist) -> Rule:
    """{city} has a citizen on {tile}, who could leave the land."""
    return when(Works(city, tile), absent(CityAt(city, tile)), Entertains(entertainer)).then(
        Plan(Reassign(city, tile, entertainer))
    )
