"""The types of facts' fields. Each is a plain value at run time; mypy tells them apart."""

from typing import Literal, NewType

City = NewType("City", str)
"""A city's name. When two known cities share one, all but the oldest end in ` #` and their id."""

Player = NewType("Player", str)
"""A leader's name."""

Unit = NewType("Unit", int)
"""A unit's id."""

Tile = NewType("Tile", tuple[int, int])
"""A position, in the save's own coordinates."""

# These are rule names, as the ruleset spells them.
Building = NewType("Building", str)
Extra = NewType("Extra", str)
Government = NewType("Government", str)
Specialist = NewType("Specialist", str)
Tech = NewType("Tech", str)
Terrain = NewType("Terrain", str)
UnitType = NewType("UnitType", str)

Goal = Literal["growth", "shield", "gold", "science"]
"""What a city can be asked to favour."""

Resource = Literal[
    # The game's six outputs, each turn. Content citizens count as the luxury they stand for.
    "food",
    "shield",
    "trade",
    "gold",
    "luxury",
    "science",
    "growth",  # food a turn that a fuller granary stands for
    "room",  # sizes by which the city may grow
    "land",  # yield restored to a tile that nobody works
    "citizens",  # given up once
    "treasury",  # gold a turn that the nation pays, outside the city's surplus
    "price",  # gold paid once
    "coinage",  # gold a turn minted from shields
    "empire",  # output of any kind, each turn, in the player's other cities
    "defence",  # defenders, or their worth in walls
    "expansion",  # new cities
    "work",  # units that improve tiles
    "progress",  # something begun, or asked for, that gets finished
    "stock",  # shields lost by a change of production
    "exploration",  # units that look for new land
    "spaceship",  # parts of one, or steps towards its launch
    "score",  # points of the server's score, as for a wonder or a tech
]
"""What plans cost and bring, and what cities need."""
