"""The space race. These facts hold only while it can be won, and until our ship is launched."""

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import Building


@attrs.frozen
class OpensSpace(Fact):
    """Once anybody has built {building}, spaceships can be built."""

    building: Building


@attrs.frozen
class ShipPart(Fact):
    """{building} adds to our spaceship's {parts}, of which it has {number}."""

    building: Building
    parts: str
    number: int


@attrs.frozen
class ShipResearch(Fact):
    """If all our trade went to science, we would know how to build a spaceship in {turns} turns."""

    turns: int


@attrs.frozen
class ShipCanFly(Fact):
    """Our spaceship has all that it takes to arrive."""
