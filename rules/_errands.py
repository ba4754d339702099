"""The shapes in which the playing agent's packs conclude plans, each with the need it answers.

The agent's decision-maker goes by the weight of that need: 10 and 9 are emergencies, 8 and 7 the
business of expanding, and what is lower fills the time.
"""

from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Action,
    Build,
    Buy,
    City,
    CityBuildNeed,
    EmpireNeed,
    Favour,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    Resource,
    Train,
)

Conclusions = tuple[Fact, ...]


def errand(action: Action, resource: Resource, weight: int) -> Conclusions:
    """A plan that serves the whole empire."""
    return Plan(action), PlanNeed(action, EmpireNeed(resource, 1, weight))


def producing(action: Build | Train, resource: Resource, weight: int) -> Conclusions:
    """A plan for what a city is to produce."""
    return Plan(action), PlanNeed(action, CityBuildNeed(action.city, resource, 1, weight))


def recruiting(action: Train, number: int, resource: Resource, weight: int) -> Conclusions:
    """A plan to train one of a number of units that the empire needs, from whichever cities."""
    need = EmpireNeed(resource, number, weight)
    return Plan(action), PlanNeed(action, need), PlanBenefit(action, 1, resource)


def buying(action: Buy, price: int, turns: int, weight: int) -> Conclusions:
    """A purchase that saves some turns. The more it saves for its price, the more it is worth."""
    saving = PlanBenefit(action, 400 * turns // (price + 1), "progress")
    return *errand(action, "treasury", weight), PlanCost(action, price, "price"), saving


def favouring(city: City, *, food: int, shield: int, trade: int) -> Conclusions:
    """The standing plan for a city's citizens, which yields to any with a weightier need."""
    return errand(Favour(city, food, shield, trade), "growth", 3)
