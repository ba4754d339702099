"""The playing agent's scouts and soldiers. They explore, guard and sally; they never invade."""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, count, greatest, least, when
from freeciv_tms.facts import (
    Attack,
    BestDefender,
    Buy,
    CanTrain,
    City,
    Contender,
    Defenders,
    Disband,
    Explore,
    Garrison,
    HomeCity,
    Levy,
    NearestCity,
    OwnUnit,
    PlanBenefit,
    Player,
    Raided,
    RivalDistance,
    ShieldCost,
    Sortie,
    Tile,
    Train,
    Treasury,
    Unexplored,
    Unit,
    UnitRole,
    UnitType,
)
from freeciv_tms.rules._errands import buying, errand, producing, recruiting

pack = Pack("army")

SCOUTS = 2
"""How many soldiers explore while there is land to find."""

UNKNOWN = 10
"""A frontier of fewer tiles than this is not worth a new scout."""

BORDER = 6
"""A city this near to a rival's needs a defender before anything else."""

FAIR_ODDS = 50
"""The chance in percent, times the enemies who would fall, at which a soldier attacks."""


@attrs.frozen
class Soldier(Fact):
    """Unit {unit} is a soldier."""

    unit: Unit


@attrs.frozen
class CheapestSoldier(Fact):
    """{unit_type} is the cheapest soldier that {city} can train."""

    city: City
    unit_type: UnitType


@attrs.frozen
class Affordable(Fact):
    """{city} could have {unit_type}, of strength {strength}, for {price} gold."""

    city: City
    unit_type: UnitType
    strength: int
    price: int


@pack.rule
def soldier(unit: Unit, unit_type: UnitType) -> Rule:
    """Unit {unit} is of a type that fights."""
    return when(OwnUnit(unit, unit_type), UnitRole(unit_type, "soldier")).then(Soldier(unit))


@pack.rule
def cheapest_soldier(
    city: City, unit_type: UnitType, shields: int, other: UnitType, cost: int
) -> Rule:
    """No defender costs {city} less than the {shields} shields of {unit_type}."""
    fewest = least(
        cost, UnitRole(other, "defender"), CanTrain(city, other), ShieldCost(other, cost)
    )
    return when(
        UnitRole(unit_type, "defender"),
        CanTrain(city, unit_type),
        ShieldCost(unit_type, shields),
        shields == fewest,
    ).then(CheapestSoldier(city, unit_type))


# Exploring


@pack.rule
def train_scout(city: City, unit_type: UnitType, tiles: int, lacking: int) -> Rule:
    """Land is left to explore, and we are {lacking} short of scouts."""
    return when(
        lacking == SCOUTS - count(Soldier(ANY)),
        lacking > 0,
        greatest(tiles, Unexplored(ANY, tiles)) >= UNKNOWN,
        CheapestSoldier(city, unit_type),
    ).then(*recruiting(Train(city, unit_type), lacking, "progress", 8))


@pack.rule
def explore(unit: Unit, unit_type: UnitType, tiles: int) -> Rule:
    """Unit {unit} neither fights nor works, and its continent borders on {tiles} unknown tiles."""
    return when(
        OwnUnit(unit, unit_type),
        absent(Soldier(unit)),
        absent(UnitRole(unit_type, "worker")),
        Unexplored(unit, tiles),
    ).then(*errand(Explore(unit), "progress", 4))


@pack.rule
def scout(unit: Unit, tiles: int, steps: int, older: Unit) -> Rule:
    """Unit {unit} is one of our first soldiers or in the field, with {tiles} tiles to explore."""
    return when(
        Soldier(unit),
        Unexplored(unit, tiles),
        NearestCity(unit, ANY, steps),
        (steps > 0) | (count(Soldier(older), older < unit) < SCOUTS),
    ).then(*errand(Explore(unit), "progress", 4))


@pack.rule
def retire(unit: Unit, unit_type: UnitType) -> Rule:
    """Unit {unit} has nothing left to explore, and costs its city upkeep."""
    return when(
        OwnUnit(unit, unit_type),
        UnitRole(unit_type, "explorer"),
        absent(Soldier(unit)),
        absent(Unexplored(unit, ANY)),
        HomeCity(unit, ANY),
    ).then(*errand(Disband(unit), "shield", 1))


# Guarding


@pack.rule
def stand_guard(unit: Unit, city: City) -> Rule:
    """A soldier with nothing else to do guards the nearest city, {city}."""
    return when(Soldier(unit), NearestCity(unit, city, ANY)).then(
        *errand(Garrison(city, unit), "defence", 2)
    )


@pack.rule
def defend_border(city: City, unit_type: UnitType, player: Player, steps: int) -> Rule:
    """{city} is empty, and only {steps} steps from a city of {player}."""
    return when(
        Defenders(city, 0),
        RivalDistance(city, player, steps),
        steps <= BORDER,
        CheapestSoldier(city, unit_type),
    ).then(*producing(Train(city, unit_type), "defence", 8))


@pack.rule
def defend_interior(city: City, unit_type: UnitType) -> Rule:
    """{city} is empty, and we have rivals."""
    return when(Defenders(city, 0), count(Contender(ANY)) > 0, BestDefender(city, unit_type)).then(
        *producing(Train(city, unit_type), "defence", 4)
    )


# Raids


@pack.rule
def rally(unit: Unit, city: City, steps: int) -> Rule:
    """Enemies are near {city}, and unit {unit} is near enough to hold it."""
    return when(Soldier(unit), NearestCity(unit, city, steps), steps <= 3, Raided(city)).then(
        *errand(Garrison(city, unit), "defence", 8)
    )


@pack.rule
def affordable(city: City, unit_type: UnitType, strength: int, price: int, gold: int) -> Rule:
    """The treasury can pay for {unit_type} in {city}."""
    return when(
        Levy(city, unit_type, strength, price),
        CanTrain(city, unit_type),
        Treasury(gold),
        price <= gold,
    ).then(Affordable(city, unit_type, strength, price))


@pack.rule
def levy(city: City, unit_type: UnitType, strength: int, price: int, most: int) -> Rule:
    """Enemies are near {city}, which is empty; {unit_type} is the best that our gold buys."""
    return when(
        Raided(city),
        Defenders(city, 0),
        Affordable(city, unit_type, strength, price),
        strength == greatest(most, Affordable(city, ANY, most, ANY)),
    ).then(
        *producing(Train(city, unit_type), "defence", 9),
        *buying(Buy(city, unit_type), price, strength, 9),
    )


@pack.rule
def sally(unit: Unit, tile: Tile, percent: int, enemies: int) -> Rule:
    """Unit {unit} has a {percent}% chance to destroy the {enemies} enemies at {tile}."""
    return when(Sortie(unit, tile, percent, enemies), percent * enemies >= FAIR_ODDS).then(
        *errand(Attack(unit, tile), "defence", 9),
        PlanBenefit(Attack(unit, tile), percent * enemies, "progress"),
    )
