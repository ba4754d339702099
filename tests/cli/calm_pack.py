"""A pack whose plan, with a need, appears once a city has a Temple, whatever else is advised."""

from freeciv_tms.engine import Pack, when
from freeciv_tms.facts import CityNeed, HasBuilding, Plan, PlanCost, PlanNeed, Train

pack = Pack("calm")


@pack.rule
def explore_in_peace(city):
    """{city} has a Temple, and can look abroad."""
    action = Train(city, "Explorer")
    return when(HasBuilding(city, "Temple")).then(
        Plan(action), PlanNeed(action, CityNeed(city, "food", 1, 1)), PlanCost(action, 1, "gold")
    )
