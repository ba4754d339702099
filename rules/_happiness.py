"""Keeping order, after Houk (2004), section 7.3.

Absolute effects (a Temple) and percentage ones (a Marketplace) need no separate rules: the model
forecasts both as the luxury that they stand for.
"""

from freeciv_tms.engine import ANY, Not, Pack, Rule, absent, when
from freeciv_tms.facts import (
    Action,
    Arrange,
    Build,
    Building,
    BuildingKind,
    CanBuild,
    Caveat,
    CheapestSoldier,
    Chosen,
    City,
    CityBuildNeed,
    CityNeed,
    CitySize,
    Disorder,
    Entertained,
    Entertains,
    Gain,
    Garrison,
    KeepsOrder,
    Loss,
    MaxSize,
    MissingTech,
    OwnUnit,
    Plan,
    PlanNeed,
    PlanTime,
    Prospect,
    Reassign,
    ResearchRequest,
    SetRates,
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

TECHS_AHEAD = pack.setting(
    "techs_ahead", 6, 0, 20, "Research is asked for up to this many discoveries ahead."
)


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
def hungry_for_order(city: City, luxury: int, food: int) -> Rule:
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
def placed_for_the_new_rates(city: City, old: Tile | Specialist, new: Tile | Specialist) -> Rule:
    """It is reckoned at the old rates, and {city} is placed for those that are advised."""
    action = Reassign(city, old, new)
    return when(Plan(action), Prospect(action, ANY), Chosen(SetRates(ANY, ANY, ANY))).then(
        Not(Chosen(action))
    )


@pack.rule
def calm_at_any_price(city: City, action: Action, food: int, loss: int) -> Rule:
    """{city} will then go hungry, but no placement both feeds it and keeps order."""
    return when(
        PlanNeed(action, CityNeed(city, "luxury", ANY, 10)),
        action == Arrange(city, ANY, ANY),
        Loss(action, "food", loss),
        Surplus(city, "food", food),
        loss > food,
    ).then(Caveat(action, "food"))


@pack.rule
def calming_building(
    city: City, luxury: int, weight: int, building: Building, gain: int, points: float
) -> Rule:
    """{city} wants {luxury} luxury to keep order, and {building} does as much as {gain}."""
    need, action = CityBuildNeed(city, "luxury", luxury, weight), Build(city, building)
    return when(
        need,
        Gain(action, "luxury", gain),
        absent(Prospect(action, points), points <= 0),
        BuildingKind(building, "improvement"),
        CanBuild(city, building),
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def research_for_order(
    city: City, weight: int, building: Building, tech: Tech, steps: int, points: float
) -> Rule:
    """{building} would help {city} keep order, but needs {tech}."""
    return when(
        CityBuildNeed(city, "luxury", ANY, weight),
        Prospect(Build(city, building), points),
        points > 0,
        Gain(Build(city, building), "luxury", ANY),
        BuildingKind(building, "improvement"),
        Suits(city, building),
        MissingTech(building, tech),
        TechsAway(tech, steps),
        steps <= TECHS_AHEAD,
    ).then(ResearchRequest(city, tech, weight))


@pack.rule
def train_for_martial_law(city: City, luxury: int, weight: int, unit_type: UnitType) -> Rule:
    """{city} wants {luxury} luxury to keep order, and {unit_type} can impose martial law."""
    need, action = CityBuildNeed(city, "luxury", luxury, weight), Train(city, unit_type)
    return when(need, CheapestSoldier(city, unit_type), Gain(action, "luxury", ANY)).then(
        Plan(action), PlanNeed(action, need)
    )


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
