"""The qualitative map and city sites (Houk 2004, sections 5 and 6).

A blob or a corridor goes by the least of its tiles.
"""

from typing import Literal

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import (
    City,
    Extra,
    Tile,
    Unit,
    UnitType,
)


@attrs.frozen
class Blob(Fact):
    """The blob at {blob} is a stretch of {kind}, {size} known tiles large."""

    blob: Tile
    kind: Literal["ocean", "plain", "wall"]
    size: int


@attrs.frozen
class InBlob(Fact):
    """{tile} belongs to the blob at {blob}."""

    tile: Tile
    blob: Tile


@attrs.frozen
class BlobEdge(Fact):
    """{tile} is on the edge of the blob at {blob}."""

    tile: Tile
    blob: Tile


@attrs.frozen
class Frontier(Fact):
    """{tile} is unknown, and seems to continue a {category}."""

    tile: Tile
    category: Literal["coast", "wall", "river", "middle plain", "middle ocean", "middle wall"]


@attrs.frozen
class ChokePoint(Fact):
    """{tile} is a choke point."""

    tile: Tile


@attrs.frozen
class Wall(Fact):
    """The blob at {blob} is a wall of slow terrain."""

    blob: Tile


@attrs.frozen
class InCorridor(Fact):
    """{tile} lies in the corridor at {corridor}."""

    tile: Tile
    corridor: Tile


@attrs.frozen
class CandidateSite(Fact):
    """{site} is free land at the right distance from our cities."""

    site: Tile


@attrs.frozen
class Adjoins(Fact):
    """The site {site} adjoins {tile}."""

    site: Tile
    tile: Tile


@attrs.frozen
class RawYield(Fact):
    """Unimproved, {tile} gives {food} food, {shields} shields and {trade} trade."""

    tile: Tile
    food: int
    shields: int
    trade: int


@attrs.frozen
class OnRiver(Fact):
    """{tile} has a river."""

    tile: Tile


@attrs.frozen
class GoodTile(Fact):
    """{tile} bears {resource}."""

    tile: Tile
    resource: Extra


@attrs.frozen
class SiteScore(Fact):
    """By the {scorer} method, a city at {site} is rated {score}."""

    site: Tile
    scorer: str
    score: int


@attrs.frozen
class SiteFor(Fact):
    """Of the open sites, {site} suits unit {unit} best: rated {score}, {turns} turns away."""

    unit: Unit
    site: Tile
    score: int
    turns: int


@attrs.frozen
class SiteAwaits(Fact):
    """A settler from {city} could found a city at {site} in {turns} turns."""

    city: City
    site: Tile
    turns: int


@attrs.frozen
class Unexplored(Fact):
    """The continent of unit {unit} borders on {tiles} unknown tiles.

    It is told only if the unit can reach some of them, or a hut.
    """

    unit: Unit
    tiles: int


@attrs.frozen
class SettlerWait(Fact):
    """{city} can spare the citizens for {unit_type} in {turns} turns; shields over the cost by
    then: {spare}."""

    city: City
    unit_type: UnitType
    turns: int
    spare: int
