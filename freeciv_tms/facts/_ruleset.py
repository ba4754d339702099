"""What the ruleset says. These facts hold for the whole game."""

from typing import Literal

import attrs

from freeciv_tms.engine import Fact
from freeciv_tms.facts._fields import Building, Government, Specialist, Tech, UnitType


@attrs.frozen
class BuildingKind(Fact):
    """{building} is of the kind '{kind}'."""

    building: Building
    kind: Literal["improvement", "small wonder", "great wonder", "coinage", "special"]


@attrs.frozen
class Trainable(Fact):
    """{unit_type} is a kind of unit that cities train."""

    unit_type: UnitType


@attrs.frozen
class UnitRole(Fact):
    """{unit_type} can serve as {role}."""

    unit_type: UnitType
    role: Literal["defender", "soldier", "settler", "worker", "explorer", "caravan", "ferry"]


@attrs.frozen
class ShieldCost(Fact):
    """{item} costs {shields} shields."""

    item: Building | UnitType
    shields: int


@attrs.frozen
class CitizenCost(Fact):
    """{unit_type} takes {citizens} of its city's citizens."""

    unit_type: UnitType
    citizens: int


@attrs.frozen
class DefenceStrength(Fact):
    """{unit_type} defends with a strength of {strength} (defence, hit points and firepower)."""

    unit_type: UnitType
    strength: int


@attrs.frozen
class DefenceBonus(Fact):
    """{building} adds {percent}% to a city's defence against land units."""

    building: Building
    percent: int


@attrs.frozen
class Requires(Fact):
    """{item} requires {tech}."""

    item: Building | UnitType | Government | Tech
    tech: Tech


@attrs.frozen
class RequiresBuilding(Fact):
    """{item} requires {building} in the same city."""

    item: Building | UnitType
    building: Building


@attrs.frozen
class ReplacedBy(Fact):
    """{unit_type} gives way to {successor}."""

    unit_type: UnitType
    successor: UnitType


@attrs.frozen
class SizeLimit(Fact):
    """{building} lets a city grow past size {limit}."""

    building: Building
    limit: int


@attrs.frozen
class Entertains(Fact):
    """A citizen employed as {specialist} is an entertainer."""

    specialist: Specialist


@attrs.frozen
class AttackStrength(Fact):
    """{unit_type} attacks with a strength of {strength} (attack, hit points and firepower)."""

    unit_type: UnitType
    strength: int


@attrs.frozen
class JoinLimit(Fact):
    """No unit can add its people to a city beyond size {size}."""

    size: int
