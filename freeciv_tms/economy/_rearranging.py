"""Where the server puts a city's citizens once it has grown or shrunk.

The server asks for a little food and a shield to spare, then for bare upkeep, and at last accepts
disorder. Of arrangements that it values alike, it may take another than the one given here.
"""

from collections import Counter

from freeciv_tms.economy._aims import Aims
from freeciv_tms.economy._city import CityModel
from freeciv_tms.economy._placement import place
from freeciv_tms.economy._report import Arrangement


def as_the_server_would(model: CityModel) -> Arrangement:
    full = model.city.food_stock == model.granary_size
    weights = {"food": _food_weight(model, full=full), "shield": 5, "gold": 2, "science": 2}
    for minimum in ({"food": 0 if full else 1, "shield": 1}, {}):
        found = place(model, Aims(weights=weights, minimum=minimum))
        if not found.shortfalls and not found.report.disorder:
            return found.arrangement
    now = model.report.surplus

    def merit(arrangement: Arrangement) -> tuple[bool, int]:
        surplus = model.with_arrangement(arrangement).report.surplus
        no_worse = surplus.food >= min(now.food, 0) and surplus.shield >= min(now.shield, 0)
        return no_worse, sum(weight * getattr(surplus, name) for name, weight in weights.items())

    return max(found.arrangement, model.arrangement, _all_on_the_land(model, weights), key=merit)


def _food_weight(model: CityModel, *, full: bool) -> int:
    if model.city.size == 1:
        return 20
    if model.city.size <= model._game.settings.notradesize:
        return 15
    return 0 if full else 10


def _all_on_the_land(model: CityModel, weights: dict[str, int]) -> Arrangement:
    """The richest tiles, with no regard for order."""

    def richness(position: tuple[int, int]) -> tuple[int, int]:
        food, shield, trade, *_ = model.tile_yield(position)
        return weights["food"] * food + weights["shield"] * shield, trade

    worked = sorted(model.workable, key=richness, reverse=True)[: model.city.size]
    idle = Counter({model._professions[0]: model.city.size - len(worked)})
    return Arrangement(frozenset(worked), idle)
