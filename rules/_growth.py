"""The buildings that pay for themselves, and those that let a city grow on."""

from freeciv_tms.engine import ANY, Pack, Rule, when
from freeciv_tms.facts import (
    Build,
    Building,
    BuildingKind,
    CanBuild,
    City,
    CityBuildNeed,
    CityGoal,
    CitySize,
    MaxSize,
    MissingTech,
    Plan,
    PlanNeed,
    Prospect,
    Purpose,
    ResearchRequest,
    SizeLimit,
    Suits,
    Surplus,
    Tech,
)

pack = Pack("growth")


@pack.rule
def building_that_pays(city: City, building: Building, points: float) -> Rule:
    """As {city} grows, {building} will bring it more than its upkeep takes."""
    action = Build(city, building)
    return when(
        Prospect(action, points),
        points > 0,
        BuildingKind(building, "improvement"),
        CanBuild(city, building),
    ).then(Plan(action), PlanNeed(action, Purpose("growth", 1)))


@pack.rule
def crowded(city: City, weight: int, size: int, limit: int, food: int) -> Rule:
    """{city} is of size {size} and growing, but cannot pass {limit}."""
    return when(
        MaxSize(city, limit),
        CitySize(city, size),
        size >= limit - 1,
        Surplus(city, "food", food),
        food > 0,
        CityGoal(city, "growth", weight),
        weight > 0,
    ).then(CityBuildNeed(city, "room", 2, weight))


@pack.rule
def research_to_grow(city: City, weight: int, building: Building, tech: Tech, limit: int) -> Rule:
    """{city} cannot grow past {limit} without {building}, which needs {tech}."""
    return when(
        CityBuildNeed(city, "room", ANY, weight),
        MaxSize(city, limit),
        SizeLimit(building, limit),
        BuildingKind(building, "improvement"),
        Suits(city, building),
        MissingTech(building, tech),
    ).then(ResearchRequest(city, tech, weight))
