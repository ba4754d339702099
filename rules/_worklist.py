"""What a city should produce, after Houk (2004), section 7.5: units, buildings, coinage."""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, count, when
from freeciv_tms.facts import (
    BestDefender,
    Build,
    Building,
    BuildingKind,
    BuildRate,
    CanBuild,
    CanTrain,
    CitizenCost,
    City,
    CityAt,
    CityBuildNeed,
    CityGoal,
    CitySize,
    Defenders,
    EmpireNeed,
    EnemyNear,
    FreeLand,
    Gain,
    Loss,
    MaxSize,
    MissingTech,
    OnContinent,
    OwnUnit,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    Player,
    ResearchRequest,
    Resource,
    Settle,
    SiteFor,
    Suits,
    Surplus,
    Tech,
    TechsAway,
    Tile,
    Train,
    Unit,
    UnitAt,
    UnitRole,
    UnitType,
    WorkerNeed,
    Works,
)
from freeciv_tms.rules._basics import ahead

pack = Pack("worklist")

NEAR = 4
"""A request for research looks this many discoveries ahead."""

SETTLING = 6
"""The weight of the need to put a settler to use."""

TILES_A_CITY = 12
"""The free land that warrants one more settler."""


@attrs.frozen
class CanSpare(Fact):
    """{city}, on continent {continent}, can spare the citizens for {unit_type}."""

    city: City
    continent: int
    unit_type: UnitType


# Units


@pack.rule
def undefended(city: City, tile: Tile) -> Rule:
    """No soldier stands in {city}."""
    return when(Defenders(city, 0), CityAt(city, tile), absent(EnemyNear(tile, ANY, ANY))).then(
        CityBuildNeed(city, "defence", 1, 7)
    )


@pack.rule
def enemy_at_the_gate(city: City, tile: Tile, player: Player) -> Rule:
    """No soldier stands in {city}, and {player} is at its gate."""
    return when(Defenders(city, 0), CityAt(city, tile), EnemyNear(tile, player, ANY)).then(
        CityBuildNeed(city, "defence", 1, 9)
    )


@pack.rule
def train_defender(city: City, amount: int, weight: int, unit_type: UnitType) -> Rule:
    """{city} lacks a defender, and {unit_type} is the best that it can train."""
    need, action = CityBuildNeed(city, "defence", amount, weight), Train(city, unit_type)
    return when(need, BestDefender(city, unit_type)).then(Plan(action), PlanNeed(action, need))


@pack.rule
def can_spare_settlers(
    city: City, unit_type: UnitType, citizens: int, size: int, food: int, tile: Tile, continent: int
) -> Rule:
    """{city} is of size {size} and growing; {unit_type} takes {citizens} of its citizens."""
    return when(
        UnitRole(unit_type, "settler"),
        CanTrain(city, unit_type),
        CitizenCost(unit_type, citizens),
        CitySize(city, size),
        size > citizens,
        Surplus(city, "food", food),
        food > 0,
        CityAt(city, tile),
        OnContinent(tile, continent),
    ).then(CanSpare(city, continent, unit_type))


@pack.rule
def train_settlers(
    city: City,
    continent: int,
    unit_type: UnitType,
    tiles: int,
    weight: int,
    food: int,
    other: City,
    its_food: int,
    unit: Unit,
    kind: UnitType,
    tile: Tile,
) -> Rule:
    """{city} can spare {unit_type}, and {tiles} tiles of its continent lie unsettled."""
    on_their_way = count(
        UnitRole(kind, "settler"),
        OwnUnit(unit, kind),
        UnitAt(unit, tile),
        OnContinent(tile, continent),
    )
    better_fed = count(
        CanSpare(other, continent, unit_type),
        Surplus(other, "food", its_food),
        ahead(its_food, other, food, city),
    )
    need, action = CityBuildNeed(city, "expansion", 1, weight), Train(city, unit_type)
    return when(
        CanSpare(city, continent, unit_type),
        Surplus(city, "food", food),
        FreeLand(continent, tiles),
        tiles >= TILES_A_CITY * (1 + on_their_way + better_fed),
        CityGoal(city, "growth", weight),
    ).then(need, Plan(action), PlanNeed(action, need))


@pack.rule
def use_settlers(unit: Unit, site: Tile) -> Rule:
    """Unit {unit} can found a city, and of the open sites {site} suits it best."""
    need = EmpireNeed("expansion", count(SiteFor(ANY, ANY, ANY, ANY)), SETTLING)
    action = Settle(unit, site)
    return when(Plan(action)).then(need, PlanNeed(action, need))


@pack.rule
def too_few_workers(kind: UnitType) -> Rule:
    """There is work on the land, and less than one worker for every two cities."""
    workers = count(UnitRole(kind, "worker"), OwnUnit(ANY, kind))
    lacking = count(CityAt(ANY, ANY)) // 2 - workers
    return when(lacking > 0, count(WorkerNeed(ANY, ANY)) > 3 * workers).then(
        EmpireNeed("work", lacking, 4)
    )


@pack.rule
def train_worker(city: City, unit_type: UnitType, amount: int, weight: int, tile: Tile) -> Rule:
    """Tiles of {city} wait for work, and the empire is short of workers."""
    need, action = EmpireNeed("work", amount, weight), Train(city, unit_type)
    return when(
        need,
        UnitRole(unit_type, "worker"),
        CitizenCost(unit_type, 0),
        CanTrain(city, unit_type),
        count(Works(city, tile), WorkerNeed(tile, ANY)) >= 2,
    ).then(Plan(action), PlanNeed(action, need))


# Buildings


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
def wants_growth(city: City, weight: int) -> Rule:
    """{city} is to grow."""
    return when(CityGoal(city, "growth", weight), weight > 0).then(
        CityBuildNeed(city, "food", 1, weight), CityBuildNeed(city, "growth", 1, weight)
    )


@pack.rule
def wants_shields(city: City, weight: int) -> Rule:
    """{city} is to make shields."""
    return when(CityGoal(city, "shield", weight), weight > 0).then(
        CityBuildNeed(city, "shield", 1, weight)
    )


@pack.rule
def wants_gold(city: City, weight: int) -> Rule:
    """{city} is to make gold."""
    return when(CityGoal(city, "gold", weight), weight > 0).then(
        CityBuildNeed(city, "gold", 1, weight)
    )


@pack.rule
def wants_science(city: City, weight: int) -> Rule:
    """The science goal of {city} is above 6."""
    return when(CityGoal(city, "science", weight), weight > 6).then(
        CityBuildNeed(city, "science", 1, weight)
    )


@pack.rule
def useful_building(
    city: City,
    resource: Resource,
    amount: int,
    weight: int,
    building: Building,
    gain: int,
    upkeep: int,
) -> Rule:
    """{city} wants {resource}, and {building} adds {gain}."""
    need, action = CityBuildNeed(city, resource, amount, weight), Build(city, building)
    return when(
        need,
        resource != "luxury",
        Gain(action, resource, gain),
        absent(Loss(action, resource, upkeep), upkeep >= gain),
        BuildingKind(building, "improvement"),
        CanBuild(city, building),
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def research_to_grow(city: City, weight: int, building: Building, tech: Tech, limit: int) -> Rule:
    """{city} cannot grow past {limit} without {building}, which needs {tech}."""
    return when(
        CityBuildNeed(city, "room", ANY, weight),
        MaxSize(city, limit),
        Gain(Build(city, building), "room", ANY),
        Suits(city, building),
        MissingTech(building, tech),
    ).then(ResearchRequest(city, tech, weight))


@pack.rule
def research_for_output(
    city: City, resource: Resource, weight: int, building: Building, tech: Tech, steps: int
) -> Rule:
    """{building} would give {city} more {resource}, but needs {tech}."""
    return when(
        CityBuildNeed(city, resource, ANY, weight),
        resource != "luxury",
        resource != "room",
        Gain(Build(city, building), resource, ANY),
        BuildingKind(building, "improvement"),
        Suits(city, building),
        MissingTech(building, tech),
        TechsAway(tech, steps),
        steps <= NEAR,
    ).then(ResearchRequest(city, tech, weight // 2))


@pack.rule
def coinage(city: City, building: Building) -> Rule:
    """With nothing better to build, {city} can turn its shields into gold."""
    action = Build(city, building)
    return when(BuildingKind(building, "coinage"), CanBuild(city, building)).then(
        Plan(action), PlanTime(action, 1)
    )


@pack.rule
def coinage_benefit(city: City, building: Building, shields: int) -> Rule:
    """{building} mints one gold from each of the {shields} shields of {city}."""
    action = Build(city, building)
    return when(
        BuildingKind(building, "coinage"), Plan(action), BuildRate(city, shields), shields > 0
    ).then(PlanBenefit(action, shields, "coinage"))
