"""The shapes in which packs conclude a plan together with the need that it answers."""

from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Action,
    Build,
    CityBuildNeed,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    Purpose,
    Research,
    Resource,
    Tech,
    Train,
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
