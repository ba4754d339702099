"""A custom pack: walls for cities near a rival who is not an ally.

freeciv-tms advise --pack examples/walls_pack.py --city Moskva
"""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, when
from freeciv_tms.facts import (
    Build,
    Building,
    CanBuild,
    City,
    CityBuildNeed,
    DefenceBonus,
    Plan,
    PlanBenefit,
    PlanNeed,
    Player,
    Relation,
    RivalDistance,
)

pack = Pack("walls")


@attrs.frozen
class Exposed(Fact):
    """{city} is exposed to {rival}."""

    city: City
    rival: Player


@pack.rule
def near_a_rival(city: City, rival: Player, steps: int) -> Rule:
    """{rival} has a city {steps} steps from {city}."""
    return when(
        RivalDistance(city, rival, steps),
        steps <= 4,
        absent(Relation(rival, "Alliance")),
    ).then(Exposed(city, rival))


@pack.rule
def build_walls(city: City, building: Building, percent: int) -> Rule:
    """{city} is exposed, and {building} would add {percent}% to its defence."""
    action, need = Build(city, building), CityBuildNeed(city, "defence", 2, 8)
    return when(
        Exposed(city, ANY),
        DefenceBonus(building, percent),
        CanBuild(city, building),
    ).then(Plan(action), PlanNeed(action, need), PlanBenefit(action, percent // 100, "defence"))
