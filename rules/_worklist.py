"""What a city's goals ask it to build, and in what order, after Houk (2004), section 7.5."""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, collect, computed, count, total, when
from freeciv_tms.facts import (
    Arrange,
    Build,
    Building,
    BuildingKind,
    BuildRate,
    CanBuild,
    CitizenCost,
    City,
    CityBuildNeed,
    CityGoal,
    CitySize,
    DependsOn,
    Gain,
    Invested,
    Loss,
    MissingTech,
    Plan,
    PlanNeed,
    PlanTime,
    Producing,
    Prospect,
    Purpose,
    Queued,
    ResearchRequest,
    Resource,
    ShieldCost,
    ShieldStock,
    Suits,
    Tech,
    TechsAway,
    Train,
    UnitType,
    Worklist,
)
from freeciv_tms.rules._shapes import empire_plan

pack = Pack("worklist")

TECHS_AHEAD = pack.setting(
    "techs_ahead", 4, 0, 20, "Research is asked for up to this many discoveries ahead."
)
NOTICE_TURNS = pack.setting(
    "notice_turns", 2, 0, 100, "A queue is proposed this many turns before it is needed."
)
UNATTENDED_TURNS = pack.setting(
    "unattended_turns", 8, 0, 100, "No city is left to repeat a settler within this many turns."
)


@attrs.frozen
class Priority(Fact):
    """For its shields, {building} is rated {worth} in {city}."""

    city: City
    building: Building
    worth: float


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
    points: float,
) -> Rule:
    """{city} wants more {resource}, and {building} adds {gain}."""
    need, action = CityBuildNeed(city, resource, amount, weight), Build(city, building)
    return when(
        need,
        resource != "luxury",
        Gain(action, resource, gain),
        absent(Loss(action, resource, upkeep), upkeep >= gain),
        absent(Prospect(action, points), points <= 0),
        BuildingKind(building, "improvement"),
        CanBuild(city, building),
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def useful_later(city: City, building: Building, points: float) -> Rule:
    """As {city} grows, {building} will bring it more than its upkeep takes."""
    action = Build(city, building)
    return when(
        Prospect(action, points),
        points > 0,
        BuildingKind(building, "improvement"),
        CanBuild(city, building),
    ).then(Plan(action), PlanNeed(action, Purpose("growth", 1)))


@computed
def as_weight(points: float) -> int:
    return min(8, round(points / 2))


@pack.rule
def research_for_output(
    city: City, building: Building, points: float, tech: Tech, steps: int
) -> Rule:
    """{building} would serve {city} well, but needs {tech}."""
    return when(
        Prospect(Build(city, building), points),
        points >= 2,
        BuildingKind(building, "improvement"),
        Suits(city, building),
        MissingTech(building, tech),
        TechsAway(tech, steps),
        steps <= TECHS_AHEAD,
    ).then(ResearchRequest(city, tech, as_weight(points)))


@pack.rule
def coinage(city: City, building: Building, shields: int) -> Rule:
    """{building} turns the {shields} shields of {city} into gold."""
    action = Build(city, building)
    return when(
        BuildingKind(building, "coinage"), CanBuild(city, building), BuildRate(city, shields)
    ).then(*empire_plan(action, "coinage", 1, shields), PlanTime(action, 1))


@pack.rule
def priority(city: City, building: Building, points: float, shields: int) -> Rule:
    """{building} gives {city} more than its upkeep takes."""
    return when(
        Prospect(Build(city, building), points),
        points > 0,
        BuildingKind(building, "improvement"),
        CanBuild(city, building),
        absent(Producing(city, building)),
        ShieldCost(building, shields),
    ).then(Priority(city, building, round(100 * points / shields, 1)))


@computed
def first_three(ranked: tuple[tuple[float, Building], ...]) -> tuple[Building, ...]:
    return tuple(building for _, building in ranked[:3])


@pack.rule
def queue(
    city: City,
    item: Building,
    shields: int,
    stock: int,
    rate: int,
    building: Building,
    worth: float,
) -> Rule:
    """{city} will soon finish {item} and has nothing queued; these do most for their shields."""
    action = Worklist(
        city, first_three(collect((-worth, building), Priority(city, building, worth)))
    )
    return when(
        Producing(city, item),
        BuildingKind(item, "improvement"),
        ShieldCost(item, shields),
        Invested(city, stock),
        BuildRate(city, rate),
        stock + NOTICE_TURNS * rate >= shields,
        absent(Queued(city, ANY)),
        count(Priority(city, ANY, ANY)) > 1,
    ).then(*empire_plan(action, "progress", 1), PlanTime(action, 0))


@computed
def or_else(buildings: tuple[Building, ...], last_resort: Building) -> tuple[Building, ...]:
    return buildings or (last_resort,)


@pack.rule
def queue_after_settlers(
    city: City,
    kind: UnitType,
    citizens: int,
    size: int,
    shields: int,
    stock: int,
    rate: int,
    more: int,
    coinage: Building,
    building: Building,
    worth: float,
) -> Rule:
    """With nothing queued, {city} would train {kind} again and again, until it starved."""
    best = first_three(collect((-worth, building), Priority(city, building, worth)))
    training, action = Train(city, kind), Worklist(city, or_else(best, coinage))
    once_placed = rate + total(more, Gain(Arrange(city, ANY, ANY), "shield", more))
    return when(
        Plan(training),
        CitizenCost(kind, citizens),
        citizens > 0,
        CitySize(city, size),
        size > 2 * citizens,
        Loss(training, "food", ANY),
        ShieldCost(kind, shields),
        ShieldStock(city, "unit", stock),
        BuildRate(city, rate),
        stock + UNATTENDED_TURNS * once_placed >= 2 * shields,
        absent(Queued(city, ANY)),
        BuildingKind(coinage, "coinage"),
    ).then(*empire_plan(action, "progress", 1), PlanTime(action, 0), DependsOn(action, training))
