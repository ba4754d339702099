"""Room to grow: the need for it at a city's size limit, and the research that allows it."""

from freeciv_tms.engine import ANY, Pack, Rule, when
from freeciv_tms.facts import (
    Building,
    BuildingKind,
    City,
    CityBuildNeed,
    CityGoal,
    CitySize,
    MaxSize,
    MissingTech,
    ResearchRequest,
    SizeLimit,
    Suits,
    Surplus,
    Tech,
)

pack = Pack("growth")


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
