"""What the next five turns bring if nobody gives an order. One turn means as this turn ends."""

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import Building, City, Tech, UnitType


@attrs.frozen
class WillGrow(Fact):
    """Without new orders, {city} grows in {turns} turns."""

    city: City
    turns: int


@attrs.frozen
class WillStopGrowing(Fact):
    """Without new orders, {city} is held back by its size limit in {turns} turns."""

    city: City
    turns: int


@attrs.frozen
class WillStarve(Fact):
    """Without new orders, {city} has a famine in {turns} turns."""

    city: City
    turns: int


@attrs.frozen
class WillRiot(Fact):
    """Without new orders, {city} is in disorder in {turns} turns."""

    city: City
    turns: int


@attrs.frozen
class WillFinish(Fact):
    """Without new orders, {city} finishes {item} in {turns} turns."""

    city: City
    item: Building | UnitType
    turns: int


@attrs.frozen
class WillLearn(Fact):
    """Without new orders, we learn {tech} in {turns} turns."""

    tech: Tech
    turns: int


@attrs.frozen
class WillGoBroke(Fact):
    """Without new orders, the treasury runs out in {turns} turns."""

    turns: int
