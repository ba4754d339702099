"""What a plan is worth: its benefits less its costs, at the prices that goals and needs set."""

from collections.abc import Iterable, Mapping

from freeciv_tms.engine import Fact
from freeciv_tms.facts import CityBuildNeed, CityNeed, EmpireNeed, Goal

EMERGENCY = 10
"""The weight of a need whose plans come before all others."""

DEFAULT_GOALS: Mapping[Goal, int] = {"growth": 6, "shield": 5, "gold": 5, "science": 7}

PATIENCE = 10
"""A plan that takes this many turns is worth half as much as one that works at once."""

_GOAL_OF: Mapping[str, Goal] = {
    "food": "growth",
    "growth": "growth",
    "shield": "shield",
    "gold": "gold",
    "treasury": "gold",
    "science": "science",
}

# The weight of a resource that no goal covers and no need asks for.
_WEIGHTS: Mapping[str, float] = {
    "trade": 0,  # It is counted already, as the gold, luxury and science that it becomes.
    "luxury": 0.5,
    "coinage": 0.001,  # Anything that is worth building comes first.
    "price": 0.1,
    "progress": 0.3,
    "empire": 5,
    "citizens": 4,
    "expansion": 0,
    "work": 0,
    "defence": 1,
}
_OTHER_WEIGHT = 2

# How many shields a turn one of these is reckoned at, where their weights are equal.
_SIZES: Mapping[str, float] = {
    "gold": 0.6,
    "treasury": 0.6,
    "science": 0.6,
    "room": 2,
    "defence": 4,
    "work": 4,
    "expansion": 6,
}

Need = CityNeed | CityBuildNeed | EmpireNeed


def worth(
    benefits: Mapping[str, int],
    costs: Mapping[str, int],
    needs: Iterable[Fact],
    turns: int,
    goals: Mapping[Goal, int],
) -> float:
    """As much of a benefit as a need asks for is valued at the need's weight, if that is higher."""
    stated = [need for need in needs if isinstance(need, Need)]
    value = 0.0
    for resource, amount in benefits.items():
        usual = _weight(resource, goals)
        premiums = [
            (need.weight - usual) * min(amount, need.amount)
            for need in stated
            if need.resource == resource
        ]
        value += _SIZES.get(resource, 1) * (usual * amount + max([0, *premiums]))
    for resource, amount in costs.items():
        value -= price(resource, goals) * amount
    return value / (1 + max(0, turns) / PATIENCE)


def price(resource: str, goals: Mapping[Goal, int]) -> float:
    """What one of a resource is worth where no need asks for it."""
    return _SIZES.get(resource, 1) * _weight(resource, goals)


def weight_of(need: Fact) -> int:
    """Any fact can be a need; one with no weight has none."""
    return getattr(need, "weight", 0)


def _weight(resource: str, goals: Mapping[Goal, int]) -> float:
    if resource in _GOAL_OF:
        return goals[_GOAL_OF[resource]]
    return _WEIGHTS.get(resource, _OTHER_WEIGHT)
