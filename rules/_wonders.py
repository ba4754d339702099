"""Great wonders, valued by what they add to all our cities, and to the server's score."""

from freeciv_tms.engine import ANY, Pack, Rule, when
from freeciv_tms.facts import (
    Build,
    Building,
    BuildingKind,
    BuildRate,
    CanBuild,
    City,
    Plan,
    PlanBenefit,
    PlanNeed,
    Prospect,
    Purpose,
    ShieldCost,
    ShieldStock,
)

pack = Pack("wonders")

pack.setting("hosts", 4, 0, 50, "How many of the cities that build fastest may begin a wonder.")
LONGEST = pack.setting("longest", 40, 1, 500, "No wonder is begun that would take more turns.")

WONDER_SCORE = 5
"""What the server counts for a great wonder, in every ruleset."""


@pack.rule
def wonder(city: City, building: Building, rate: int, shields: int, stock: int) -> Rule:
    """{city} is among our fastest builders, and {building} would serve the empire and its score."""
    action = Build(city, building)
    return when(
        Prospect(action, ANY),
        BuildingKind(building, "great wonder"),
        CanBuild(city, building),
        BuildRate(city, rate),
        ShieldCost(building, shields),
        ShieldStock(city, "wonder", stock),
        shields - stock <= LONGEST * rate,
    ).then(Plan(action), PlanNeed(action, Purpose("score", 1)))


@pack.rule
def wonder_score(city: City, building: Building) -> Rule:
    """A great wonder counts towards the server's score."""
    action = Build(city, building)
    return when(Plan(action), BuildingKind(building, "great wonder")).then(
        PlanBenefit(action, WONDER_SCORE, "score")
    )
