"""Keeping order, after Houk (2004), section 7.3.

Absolute effects (a Temple) and percentage ones (a Marketplace) need no separate rules: the model
forecasts both as the luxury that they stand for.
"""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, count, total, when
from freeciv_tms.facts import (
    Build,
    Building,
    BuildingKind,
    CanBuild,
    CanTrain,
    City,
    CityAt,
    CityBuildNeed,
    CityNeed,
    CitySize,
    Disorder,
    EmpireNeed,
    Entertained,
    Entertains,
    Gain,
    Garrison,
    KeepsOrder,
    MaxSize,
    MissingTech,
    OwnUnit,
    Plan,
    PlanNeed,
    PlanTime,
    Reassign,
    ResearchRequest,
    SetRates,
    ShieldCost,
    Specialist,
    Suits,
    Surplus,
    Tech,
    TechsAway,
    Tile,
    Train,
    TravelTime,
    Unit,
    UnitAt,
    UnitType,
    UnrestAhead,
)

pack = Pack("happiness")

NEAR = 6
"""A request for research looks this many discoveries ahead."""


@attrs.frozen
class Restless(Fact):
    """Left to itself, {city} is {luxury} luxury short of order."""

    city: City
    luxury: int


@pack.rule
def disorder(city: City, luxury: int) -> Rule:
    """{city} produces nothing while its disorder lasts."""
    return when(Disorder(city, luxury)).then(
        CityNeed(city, "luxury", luxury, 10), CityBuildNeed(city, "luxury", luxury, 9)
    )


@pack.rule
def idle_entertainers(city: City, luxury: int, food: int) -> Rule:
    """{city} keeps entertainers who could be working."""
    return when(Entertained(city, luxury), Surplus(city, "food", food), food >= 0).then(
        CityBuildNeed(city, "luxury", luxury, 6)
    )


@pack.rule
def dire_straits(city: City, luxury: int, food: int) -> Rule:
    """{city} goes hungry to keep its entertainers."""
    return when(Entertained(city, luxury), Surplus(city, "food", food), food < 0).then(
        CityBuildNeed(city, "luxury", luxury, 9)
    )


@pack.rule
def unrest_ahead(city: City, luxury: int, food: int, size: int, limit: int) -> Rule:
    """{city} is growing, and its next citizen would bring disorder."""
    return when(
        UnrestAhead(city, luxury),
        Surplus(city, "food", food),
        food > 0,
        CitySize(city, size),
        absent(MaxSize(city, limit), size >= limit),
    ).then(CityBuildNeed(city, "luxury", luxury, 5))


@pack.rule
def hire_entertainer(
    city: City, luxury: int, weight: int, old: Tile | Specialist, entertainer: Specialist
) -> Rule:
    """{city} is {luxury} luxury short of order, and an entertainer helps at once."""
    need, action = CityNeed(city, "luxury", luxury, weight), Reassign(city, old, entertainer)
    return when(need, Entertains(entertainer), Gain(action, "luxury", ANY)).then(
        Plan(action), PlanNeed(action, need), PlanTime(action, 0)
    )


@pack.rule
def release_entertainer(city: City, entertainer: Specialist, new: Tile | Specialist) -> Rule:
    """{city} stays in order with one entertainer fewer."""
    action = Reassign(city, entertainer, new)
    return when(Entertains(entertainer), KeepsOrder(action), absent(Disorder(city, ANY))).then(
        Plan(action), PlanTime(action, 0)
    )


@pack.rule
def calming_building(city: City, luxury: int, weight: int, building: Building, gain: int) -> Rule:
    """{city} wants {luxury} luxury to keep order, and {building} is worth {gain}."""
    need, action = CityBuildNeed(city, "luxury", luxury, weight), Build(city, building)
    return when(
        need,
        Gain(action, "luxury", gain),
        BuildingKind(building, "improvement"),
        CanBuild(city, building),
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def research_for_order(city: City, weight: int, building: Building, tech: Tech, steps: int) -> Rule:
    """{building} would help {city} keep order, but needs {tech}."""
    return when(
        CityBuildNeed(city, "luxury", ANY, weight),
        Gain(Build(city, building), "luxury", ANY),
        BuildingKind(building, "improvement"),
        Suits(city, building),
        MissingTech(building, tech),
        TechsAway(tech, steps),
        steps <= NEAR,
    ).then(ResearchRequest(city, tech, weight))


@pack.rule
def train_for_martial_law(
    city: City,
    luxury: int,
    weight: int,
    unit_type: UnitType,
    shields: int,
    other: UnitType,
    fewer: int,
) -> Rule:
    """{city} wants {luxury} luxury to keep order, and {unit_type} can impose martial law."""
    need, action = CityBuildNeed(city, "luxury", luxury, weight), Train(city, unit_type)
    return when(
        need,
        Gain(action, "luxury", ANY),
        CanTrain(city, unit_type),
        ShieldCost(unit_type, shields),
        absent(
            Gain(Train(city, other), "luxury", ANY),
            CanTrain(city, other),
            ShieldCost(other, fewer),
            fewer < shields,
        ),
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def garrison_for_martial_law(
    city: City, luxury: int, weight: int, unit: Unit, unit_type: UnitType, tile: Tile, turns: int
) -> Rule:
    """{city} wants {luxury} luxury to keep order, and our {unit_type} at {tile} can impose it."""
    need, action = CityBuildNeed(city, "luxury", luxury, weight), Garrison(city, unit)
    return when(
        need,
        Gain(action, "luxury", ANY),
        TravelTime(action, turns),
        OwnUnit(unit, unit_type),
        UnitAt(unit, tile),
    ).then(Plan(action), PlanNeed(action, need), PlanTime(action, turns))


@pack.rule
def restless_entertained(city: City, luxury: int) -> Rule:
    """Order in {city} rests on entertainers."""
    return when(Entertained(city, luxury)).then(Restless(city, luxury))


@pack.rule
def restless_in_disorder(city: City, luxury: int) -> Rule:
    """{city} is in disorder."""
    return when(Disorder(city, luxury), absent(Entertained(city, ANY))).then(Restless(city, luxury))


@pack.rule
def empire_wide_unrest(luxury: int) -> Rule:
    """Several cities, a third or more of all, cannot keep order by themselves."""
    restless = count(Restless(ANY, ANY))
    return when(restless >= 2, 3 * restless >= count(CityAt(ANY, ANY))).then(
        EmpireNeed("luxury", total(luxury, Restless(ANY, luxury)), 6)
    )


@pack.rule
def raise_luxury(amount: int, weight: int, tax: int, luxury: int, science: int) -> Rule:
    """Unrest is empire-wide, and a luxury rate of {luxury}% eases it."""
    need, action = EmpireNeed("luxury", amount, weight), SetRates(tax, luxury, science)
    return when(need, Gain(action, "luxury", ANY)).then(
        Plan(action), PlanNeed(action, need), PlanTime(action, 0)
    )
