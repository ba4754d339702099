"""The time, costs and benefits of whatever is planned.

A pack need only conclude `Plan(action)`. These rules own its figures as far as the model forecasts
them, so that none is counted twice.
"""

import math
from typing import Any, Literal

from freeciv_tms.engine import ANY, Fact, Rule, computed, count, total, when
from freeciv_tms.facts import (
    Action,
    Build,
    Building,
    BuildingKind,
    BuildRate,
    City,
    CityAt,
    Gain,
    Loss,
    Occupies,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    PlanTime,
    Research,
    ResearchRequest,
    ResearchTime,
    Resource,
    ShieldCost,
    ShieldStock,
    Tech,
    Train,
    UnitType,
    WorkTime,
)
from freeciv_tms.rules._basics.pack import pack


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
    return max(1, math.ceil((shields - stock) / max(1, rate)))


def making(action: Action, shields: int, stock: int, rate: int) -> tuple[Fact, ...]:
    left, whole = turns_to_make(shields, stock, rate), turns_to_make(shields, 0, rate)
    return PlanTime(action, left), Occupies(action, whole)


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
    ).then(*making(Build(city, building), shields, stock, rate))


@pack.rule
def train_time(city: City, unit_type: UnitType, shields: int, stock: int, rate: int) -> Rule:
    """{unit_type} costs {shields} shields; {city} has {stock} and makes {rate} a turn."""
    return when(
        Plan(Train(city, unit_type)),
        ShieldCost(unit_type, shields),
        ShieldStock(city, "unit", stock),
        BuildRate(city, rate),
    ).then(*making(Train(city, unit_type), shields, stock, rate))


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
    """{tech} is worth the weights of the requests for it, to each of our cities."""
    asked = total(weight, ResearchRequest(ANY, tech, weight))
    return when(ResearchRequest(ANY, tech, ANY)).then(
        PlanBenefit(Research(tech), asked * count(CityAt(ANY, ANY)), "progress")
    )
