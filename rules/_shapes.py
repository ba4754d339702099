"""What several packs say alike: a plan together with its need, and that a ship is busy."""

from typing import Any

from freeciv_tms.engine import ANY, Fact, either
from freeciv_tms.facts import (
    Action,
    Build,
    CityBuildNeed,
    Landing,
    Pickup,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    Purpose,
    Research,
    Resource,
    Tech,
    Train,
    Unit,
)


def empire_plan(
    action: Action, resource: Resource, weight: int, amount: int = 1
) -> tuple[Fact, ...]:
    """A plan that brings the whole empire some of a resource."""
    need = Purpose(resource, weight)
    return Plan(action), PlanNeed(action, need), PlanBenefit(action, amount, resource)


def city_plan(
    action: Build | Train, resource: Resource, weight: int, amount: int = 1
) -> tuple[Fact, ...]:
    """A city's need for something that it can produce, and the plan to produce it."""
    need = CityBuildNeed(action.city, resource, amount, weight)
    return need, Plan(action), PlanNeed(action, need)


def research_plan(tech: Tech, turns: int, progress: int) -> tuple[Fact, ...]:
    """A plan to research a tech for what it allows, which is worth so much progress."""
    action = Research(tech)
    return *empire_plan(action, "progress", 5, progress), PlanTime(action, turns)


def ferrying(ship: Unit) -> Any:
    """The condition that a ship has a settler to fetch or to land."""
    return either(Pickup(ANY, ship, ANY, ANY, ANY), Landing(ANY, ship, ANY, ANY, ANY))
