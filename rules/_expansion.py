"""Claiming the land: settlers as soon as a city can spare them, and scouts to find them sites.

This is the playing agent's judgement about units and placement. `growth` says what else a city
builds, and `statecraft` what the nation does.
"""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, count, least, when
from freeciv_tms.facts import (
    Action,
    BestDefender,
    Buy,
    BuyPrice,
    CanTrain,
    CitizenCost,
    City,
    CityAt,
    CityBuildNeed,
    CitySize,
    Defenders,
    Disband,
    EmpireNeed,
    EnemyNear,
    Explore,
    Favour,
    Garrison,
    HomeCity,
    Join,
    NearestCity,
    OwnUnit,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    Player,
    Producing,
    Resource,
    RivalCity,
    RivalDistance,
    SettlerWait,
    ShieldCost,
    SiteAwaits,
    SiteFor,
    Tile,
    Train,
    Treasury,
    TurnsLeft,
    Unexplored,
    Unit,
    UnitRole,
    UnitType,
)

pack = Pack("expansion")

PAYBACK = 4
"""A city founded with fewer turns than this left makes up for nothing."""

SCOUTS = 2
"""How many soldiers explore while there is land to find."""

SPARE = 10
"""With this many shields over, a city can make something else while it grows towards a settler."""

BORDER = 8
"""A city this near to a rival's needs a defender before anything else."""


@attrs.frozen
class Expanding(Fact):
    """{city} has a site to send {unit_type} to."""

    city: City
    unit_type: UnitType


@attrs.frozen
class CheapestSoldier(Fact):
    """{unit_type} is the cheapest soldier that {city} can train."""

    city: City
    unit_type: UnitType


@attrs.frozen
class Soldier(Fact):
    """Unit {unit} is a soldier."""

    unit: Unit


def training(city: City, unit_type: UnitType, resource: Resource, weight: int) -> tuple[Fact, ...]:
    """The plan to train a unit, and the need that it answers."""
    action, need = Train(city, unit_type), CityBuildNeed(city, resource, 1, weight)
    return Plan(action), need, PlanNeed(action, need)


def recruiting(
    city: City, unit_type: UnitType, number: int, resource: Resource, weight: int
) -> tuple[Fact, ...]:
    """The plan to train one of a number of units that the empire needs, from whichever cities."""
    action, need = Train(city, unit_type), EmpireNeed(resource, number, weight)
    return Plan(action), PlanNeed(action, need), PlanBenefit(action, 1, resource)


def favouring(city: City, food: int, shield: int, trade: int) -> tuple[Fact, ...]:
    """The standing plan for a city's citizens, which yields to any that has a weightier need."""
    return errand(Favour(city, food, shield, trade), "growth", 3)


def errand(action: Action, resource: Resource, weight: int) -> tuple[Fact, ...]:
    """A plan that serves the whole empire, and the need that it answers."""
    need = EmpireNeed(resource, 1, weight)
    return Plan(action), PlanNeed(action, need)


# Settlers


@pack.rule
def expanding(city: City, unit_type: UnitType, site: Tile, turns: int, left: int) -> Rule:
    """{city} could have a city at {site} in {turns} turns, and {left} turns are left."""
    return when(
        SiteAwaits(city, site, turns),
        TurnsLeft(left),
        turns + PAYBACK <= left,
        SettlerWait(city, unit_type, ANY, ANY),
        CanTrain(city, unit_type),
    ).then(Expanding(city, unit_type))


@pack.rule
def settler_now(city: City, unit_type: UnitType, turns: int, spare: int) -> Rule:
    """A site awaits, and {city} can spare the citizens by the time that it has the shields."""
    return when(
        Expanding(city, unit_type),
        SettlerWait(city, unit_type, turns, spare),
        (spare < SPARE) | (turns <= 1),
    ).then(*training(city, unit_type, "expansion", 7))


@pack.rule
def settler_in_time(city: City, unit_type: UnitType, turns: int, spare: int) -> Rule:
    """A site awaits, though {city} must grow for {turns} turns first."""
    return when(
        Expanding(city, unit_type),
        SettlerWait(city, unit_type, turns, spare),
        spare >= SPARE,
        turns > 1,
    ).then(*training(city, unit_type, "expansion", 3))


@pack.rule
def buy_settler(
    city: City, unit_type: UnitType, wait: int, price: int, gold: int, turns: int
) -> Rule:
    """{city} can spare the citizens, and {price} gold has {unit_type} ready now, not in {turns}."""
    action = Buy(city, unit_type)
    return when(
        Expanding(city, unit_type),
        Producing(city, unit_type),
        SettlerWait(city, unit_type, wait, ANY),
        wait <= 1,
        PlanTime(Train(city, unit_type), turns),
        turns >= 3,
        BuyPrice(city, price),
        price <= 20 * (turns - 1),
        Treasury(gold),
        price <= gold,
    ).then(
        *errand(action, "expansion", 7), PlanBenefit(action, 100 * (turns - 1) // price, "progress")
    )


@pack.rule
def join(unit: Unit, unit_type: UnitType, city: City) -> Rule:
    """No site is left for unit {unit}, so its people are better off in {city}."""
    return when(
        OwnUnit(unit, unit_type),
        UnitRole(unit_type, "settler"),
        absent(SiteFor(unit, ANY, ANY, ANY)),
        NearestCity(unit, city, ANY),
    ).then(*errand(Join(city, unit), "growth", 2))


# Placement


@pack.rule
def grow_towards_settler(city: City, unit_type: UnitType, size: int, citizens: int) -> Rule:
    """{city} is too small to spare the citizens for {unit_type}, so food comes first."""
    return when(
        Expanding(city, unit_type),
        CitySize(city, size),
        CitizenCost(unit_type, citizens),
        size <= citizens,
    ).then(*favouring(city, 10, 4, 1))


@pack.rule
def build_settler(city: City, unit_type: UnitType, size: int, citizens: int) -> Rule:
    """{city} can spare the citizens for {unit_type}, and now needs the shields."""
    return when(
        Expanding(city, unit_type),
        CitySize(city, size),
        CitizenCost(unit_type, citizens),
        size > citizens,
    ).then(*favouring(city, 6, 6, 1))


# Scouts and soldiers


@pack.rule
def soldier(unit: Unit, unit_type: UnitType) -> Rule:
    """Unit {unit} is of a type that fights."""
    return when(OwnUnit(unit, unit_type), UnitRole(unit_type, "soldier")).then(Soldier(unit))


@pack.rule
def cheapest_soldier(
    city: City, unit_type: UnitType, shields: int, other: UnitType, cost: int
) -> Rule:
    """No defender costs {city} less than the {shields} shields of {unit_type}."""
    return when(
        UnitRole(unit_type, "defender"),
        CanTrain(city, unit_type),
        ShieldCost(unit_type, shields),
        shields
        == least(cost, UnitRole(other, "defender"), CanTrain(city, other), ShieldCost(other, cost)),
    ).then(CheapestSoldier(city, unit_type))


@pack.rule
def train_scout(city: City, unit_type: UnitType, tiles: int, lacking: int) -> Rule:
    """Land is left to explore, and we are {lacking} short of scouts."""
    return when(
        lacking == SCOUTS - count(Soldier(ANY)),
        lacking > 0,
        CheapestSoldier(city, unit_type),
        Unexplored(ANY, tiles),
        tiles >= 10,
    ).then(*recruiting(city, unit_type, lacking, "progress", 8))


@pack.rule
def explore(unit: Unit, unit_type: UnitType, tiles: int) -> Rule:
    """Unit {unit} neither fights nor works, and {tiles} unknown tiles are within its reach."""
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
def stand_guard(unit: Unit, city: City) -> Rule:
    """A soldier with nothing else to do guards the nearest city, {city}."""
    return when(Soldier(unit), NearestCity(unit, city, ANY)).then(
        *errand(Garrison(city, unit), "defence", 2)
    )


@pack.rule
def hold_the_city(unit: Unit, city: City, tile: Tile, player: Player) -> Rule:
    """Units of {player} are at the gates of {city}."""
    return when(
        Soldier(unit), NearestCity(unit, city, 0), CityAt(city, tile), EnemyNear(tile, player, ANY)
    ).then(*errand(Garrison(city, unit), "defence", 9))


@pack.rule
def retire(unit: Unit, unit_type: UnitType) -> Rule:
    """Unit {unit} has nothing left to explore, and is of no other use."""
    return when(
        OwnUnit(unit, unit_type),
        UnitRole(unit_type, "explorer"),
        absent(Soldier(unit)),
        absent(Unexplored(unit, ANY)),
        HomeCity(unit, ANY),
    ).then(*errand(Disband(unit), "shield", 1))


@pack.rule
def defend_border(city: City, unit_type: UnitType, player: Player, steps: int) -> Rule:
    """{city} is empty, and only {steps} steps from a city of {player}."""
    return when(
        Defenders(city, 0),
        RivalDistance(city, player, steps),
        steps <= BORDER,
        CheapestSoldier(city, unit_type),
    ).then(*training(city, unit_type, "defence", 8))


@pack.rule
def defend_interior(city: City, unit_type: UnitType) -> Rule:
    """{city} is empty, and we are not alone in the world."""
    return when(
        Defenders(city, 0), count(RivalCity(ANY, ANY, ANY)) > 0, BestDefender(city, unit_type)
    ).then(*training(city, unit_type, "defence", 5))
