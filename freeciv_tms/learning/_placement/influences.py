"""The qualitative model of a city: which quantity moves which, and never by how much.

It is what a novice knows. It tells the learner whether a change in its goal is its own doing, and
which quantities to look into when the goal will not improve (Hinrichs and Forbus 2007, section 2).
"""

from collections.abc import Iterable, Mapping

from freeciv_tms.facts import Influence

TILE_FOOD = "tile food"
FOOD_SURPLUS = "food surplus"

CITY_MODEL = (
    Influence(TILE_FOOD, "raises", "food production"),
    Influence("centre improvements", "raises", "food production"),
    Influence("buildings", "raises", "food production"),
    Influence("size", "raises", "food consumption"),
    Influence("supported units", "raises", "food consumption"),
    Influence("food production", "raises", FOOD_SURPLUS),
    Influence("food consumption", "lowers", FOOD_SURPLUS),
    Influence("disorder", "lowers", FOOD_SURPLUS),
    Influence(FOOD_SURPLUS, "raises", "food stock"),
    Influence("food stock", "raises", "growth"),
    Influence("food stock", "lowers", "famine"),
)


def leaves(model: Iterable[Influence], quantity: str) -> dict[str, int]:
    """The quantities at the far ends of all that bears on this one, each with its sign."""
    influences = tuple(model)
    found: dict[str, int] = {}
    for influence in influences:
        if influence.effect == quantity:
            sign = 1 if influence.direction == "raises" else -1
            further = leaves(influences, influence.cause) or {influence.cause: 1}
            found |= {leaf: sign * its_sign for leaf, its_sign in further.items()}
    return found


def unobserved_leaves(quantity: str, observed: Mapping[str, int]) -> list[str]:
    """What bears on the quantity and cannot be read off the city, so has to be learnt."""
    return [leaf for leaf in leaves(CITY_MODEL, quantity) if leaf not in observed]


def credit(leaf: str, goal: str, before: Mapping[str, int], after: Mapping[str, int]) -> int | None:
    """The change in `leaf` that explains the change in `goal` between two observations.

    None if another leaf moved too: a model without numbers cannot share out credit or blame.
    """
    signs = leaves(CITY_MODEL, goal)
    if any(before[other] != after[other] for other in signs if other in before):
        return None
    return signs[leaf] * (after[goal] - before[goal])
