"""What every pack builds on: what can be produced, and the figures of whatever is planned.

A pack need only conclude `Plan(action)`. These rules own its time, costs and benefits as far as
the model forecasts them, so that no figure is counted twice.
"""

from typing import Any, Literal

from freeciv_tms.engine import ANY, Not, Pack, Rule, absent, computed, count, greatest, total, when
from freeciv_tms.facts import (
    Action,
    Barred,
    BestDefender,
    Build,
    Building,
    BuildingKind,
    BuildRate,
    CanBuild,
    CanTrain,
    Chosen,
    City,
    CityAt,
    DefenceStrength,
    Defenders,
    Gain,
    HasBuilding,
    Knows,
    Loss,
    MissingBuilding,
    MissingTech,
    Obsolete,
    OwnUnit,
    Pinned,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    PlanTime,
    ReplacedBy,
    Requires,
    RequiresBuilding,
    Research,
    ResearchRequest,
    ResearchTime,
    Resource,
    ShieldCost,
    ShieldStock,
    Suits,
    Tech,
    Tile,
    Train,
    Trainable,
    Unit,
    UnitAt,
    UnitRole,
    UnitType,
    Vetoed,
    WonderBuilt,
    WorkTime,
)

pack = Pack("basics")


@computed
def ahead(worth: int, name: str, other_worth: int, other_name: str) -> bool:
    """Whether the first of two rivals goes first. Names settle ties."""
    return (-worth, name) < (-other_worth, other_name)


@pack.rule
def missing_tech(item: Building | UnitType, tech: Tech) -> Rule:
    """{item} requires {tech}, which we do not know."""
    return when(
        ShieldCost(item, ANY),
        Requires(item, tech),
        absent(Knows(tech)),
    ).then(MissingTech(item, tech))


@pack.rule
def missing_building(city: City, item: Building | UnitType, building: Building) -> Rule:
    """{item} requires {building}, which {city} lacks."""
    return when(
        RequiresBuilding(item, building),
        CityAt(city, ANY),
        absent(HasBuilding(city, building)),
    ).then(MissingBuilding(city, item, building))


@pack.rule
def suits(city: City, building: Building) -> Rule:
    """{city} lacks {building}, and has what it takes other than technology."""
    return when(
        BuildingKind(building, ANY),
        CityAt(city, ANY),
        absent(HasBuilding(city, building)),
        absent(WonderBuilt(building)),
        absent(Obsolete(city, building)),
        absent(MissingBuilding(city, building, ANY)),
        absent(Barred(city, building, ANY)),
    ).then(Suits(city, building))


@pack.rule
def can_build(city: City, building: Building) -> Rule:
    """{building} suits {city}, and we know the technology for it."""
    return when(
        Suits(city, building),
        absent(MissingTech(building, ANY)),
    ).then(CanBuild(city, building))


@pack.rule
def can_train(city: City, unit_type: UnitType, successor: UnitType) -> Rule:
    """{city} has what {unit_type} takes, and nothing has replaced it."""
    return when(
        Trainable(unit_type),
        absent(MissingTech(unit_type, ANY)),
        CityAt(city, ANY),
        absent(MissingBuilding(city, unit_type, ANY)),
        absent(Barred(city, unit_type, ANY)),
        absent(
            ReplacedBy(unit_type, successor),
            absent(MissingTech(successor, ANY)),
            absent(Barred(city, successor, ANY)),
        ),
    ).then(CanTrain(city, unit_type))


@computed
def merit(strength: int, shields: int) -> float:
    """The stronger defender wins, and the cheaper of two equals."""
    return strength + 1 / (1 + shields)


@pack.rule
def best_defender(
    city: City,
    unit_type: UnitType,
    strength: int,
    shields: int,
    other: UnitType,
    its_strength: int,
    its_shields: int,
) -> Rule:
    """No defender that {city} can train is stronger than {unit_type}."""
    return when(
        UnitRole(unit_type, "defender"),
        CanTrain(city, unit_type),
        DefenceStrength(unit_type, strength),
        ShieldCost(unit_type, shields),
        merit(strength, shields)
        == greatest(
            merit(its_strength, its_shields),
            UnitRole(other, "defender"),
            CanTrain(city, other),
            DefenceStrength(other, its_strength),
            ShieldCost(other, its_shields),
        ),
    ).then(BestDefender(city, unit_type))


@pack.rule
def defenders(city: City, tile: Tile, unit: Unit, unit_type: UnitType) -> Rule:
    """The soldiers standing in {city} are counted."""
    soldiers = count(UnitAt(unit, tile), OwnUnit(unit, unit_type), UnitRole(unit_type, "soldier"))
    return when(CityAt(city, tile)).then(Defenders(city, soldiers))


@pack.rule
def benefit(action: Action, resource: Resource, amount: int) -> Rule:
    """The plan's benefit is what the model forecasts."""
    return when(Plan(action), Gain(action, resource, amount)).then(
        PlanBenefit(action, amount, resource)
    )


@pack.rule
def cost(action: Action, resource: Resource, amount: int) -> Rule:
    """The plan's cost is what the model forecasts."""
    return when(Plan(action), Loss(action, resource, amount)).then(
        PlanCost(action, amount, resource)
    )


@pack.rule
def work_time(action: Action, turns: int) -> Rule:
    """The plan takes as long as its worker does."""
    return when(Plan(action), WorkTime(action, turns)).then(PlanTime(action, turns))


@computed
def turns_to_make(shields: int, stock: int, rate: int) -> int:
    """A city that makes no shields is reckoned to make one, so that its plans can be compared."""
    return max(1, -((stock - shields) // max(1, rate)))


@computed
def category(kind: str) -> Literal["building", "wonder"]:
    """Shields keep their worth only within one category of production."""
    return "wonder" if kind.endswith("wonder") else "building"


@pack.rule
def build_time(
    city: City, building: Building, shields: int, stock: int, rate: int, kind: Any
) -> Rule:
    """{building} costs {shields} shields; {city} has {stock} and makes {rate} a turn."""
    return when(
        Plan(Build(city, building)),
        BuildingKind(building, kind),
        kind != "coinage",
        ShieldCost(building, shields),
        ShieldStock(city, category(kind), stock),
        BuildRate(city, rate),
    ).then(PlanTime(Build(city, building), turns_to_make(shields, stock, rate)))


@pack.rule
def train_time(city: City, unit_type: UnitType, shields: int, stock: int, rate: int) -> Rule:
    """{unit_type} costs {shields} shields; {city} has {stock} and makes {rate} a turn."""
    return when(
        Plan(Train(city, unit_type)),
        ShieldCost(unit_type, shields),
        ShieldStock(city, "unit", stock),
        BuildRate(city, rate),
    ).then(PlanTime(Train(city, unit_type), turns_to_make(shields, stock, rate)))


@pack.rule
def research(tech: Tech, city: City, weight: int, turns: int) -> Rule:
    """{city} asks for {tech}, so that it can build what it needs."""
    return when(ResearchRequest(city, tech, weight), ResearchTime(tech, turns)).then(
        Plan(Research(tech)),
        PlanTime(Research(tech), turns),
        PlanNeed(Research(tech), ResearchRequest(city, tech, weight)),
    )


@pack.rule
def research_benefit(tech: Tech, weight: int) -> Rule:
    """{tech} is worth the weights of all the requests for it."""
    return when(ResearchRequest(ANY, tech, ANY)).then(
        PlanBenefit(Research(tech), total(weight, ResearchRequest(ANY, tech, weight)), "progress")
    )


@pack.rule
def veto(action: Action) -> Rule:
    """What you have vetoed is never chosen."""
    return when(Vetoed(action)).then(Not(Chosen(action)))


@computed
def concerns(action: Action, city: City) -> bool:
    return getattr(action, "city", None) == city


@pack.rule
def pin(city: City, action: Action) -> Rule:
    """Nothing is chosen for a city that you manage yourself."""
    return when(Pinned(city), Plan(action), concerns(action, city)).then(Not(Chosen(action)))
