"""What the built-in packs conclude on the way to plans. Any pack can build on it."""

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import (
    Building,
    City,
    Tech,
    UnitType,
)


@attrs.frozen
class MissingTech(Fact):
    """{item} waits for {tech}."""

    item: Building | UnitType
    tech: Tech


@attrs.frozen
class MissingBuilding(Fact):
    """{item} waits for {building} in {city}."""

    city: City
    item: Building | UnitType
    building: Building


@attrs.frozen
class Suits(Fact):
    """Technology aside, {city} could build {building}."""

    city: City
    building: Building


@attrs.frozen
class CanBuild(Fact):
    """{city} can build {building}."""

    city: City
    building: Building


@attrs.frozen
class CanTrain(Fact):
    """{city} can train {unit_type}."""

    city: City
    unit_type: UnitType


@attrs.frozen
class BestDefender(Fact):
    """{unit_type} is the best defender that {city} can train."""

    city: City
    unit_type: UnitType


@attrs.frozen
class Defenders(Fact):
    """{city} holds {number} soldiers."""

    city: City
    number: int


@attrs.frozen
class CheapestSoldier(Fact):
    """{unit_type} is the cheapest soldier that {city} can train."""

    city: City
    unit_type: UnitType
