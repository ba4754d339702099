"""What the learner is shown, and what it knows of how a city works."""

from typing import Literal

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import City, Tile


@attrs.frozen
class FreeTile(Fact):
    """{city} could work {tile}, and does not."""

    city: City
    tile: Tile


@attrs.frozen
class Influence(Fact):
    """All else equal, more {cause} {direction} {effect}."""

    cause: str
    direction: Literal["raises", "lowers"]
    effect: str


@attrs.frozen
class GranarySize(Fact):
    """{city} grows when it has stored {food} food."""

    city: City
    food: int
