"""Great wonders, valued by what they add to our cities and our score; and caravans."""

from freeciv_tms.engine import ANY, Pack, Rule, count, when
from freeciv_tms.facts import (
    Build,
    Building,
    BuildingKind,
    BuildRate,
    CanBuild,
    CanTrain,
    City,
    EmpireNeed,
    Gain,
    HelpWonder,
    Invested,
    MissingTech,
    OpenRoute,
    OwnUnit,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    Producing,
    Prospect,
    Purpose,
    ResearchTime,
    ShieldCost,
    ShieldStock,
    Tech,
    TechsAway,
    Train,
    TravelTime,
    Unit,
    UnitRole,
    UnitType,
    WonderNear,
)
from freeciv_tms.rules._shapes import empire_plan, research_plan

pack = Pack("wonders")

pack.setting("hosts", 4, 0, 50, "How many of the cities that build fastest may begin a wonder.")
LONGEST = pack.setting("longest", 40, 1, 500, "Only a wonder that pays well may take more turns.")

HAUL = pack.setting(
    "haul", 8, 0, 50, "No caravan is trained for a wonder more steps away than this."
)

NEAR = pack.setting("near", 5, 0, 20, "Research is asked for up to this many discoveries ahead.")
EAGER = pack.setting(
    "eager", 3.0, 0, 100, "The progress, for each of its points, of a wonder's tech."
)

WONDER_SCORE = 5
"""What the server counts for a great wonder, in every ruleset."""


@pack.rule
def wonder(
    city: City, building: Building, rate: int, shields: int, stock: int, points: float
) -> Rule:
    """{city} is among our fastest builders, and {building} would serve the empire and its score."""
    action = Build(city, building)
    return when(
        Prospect(action, points),
        BuildingKind(building, "great wonder"),
        CanBuild(city, building),
        BuildRate(city, rate),
        ShieldCost(building, shields),
        ShieldStock(city, "wonder", stock),
        (shields - stock <= LONGEST * rate) | (LONGEST * points >= 10 * shields),
    ).then(Plan(action), PlanNeed(action, Purpose("score", 1)))


@pack.rule
def research_a_wonder(
    building: Building, points: float, tech: Tech, steps: int, turns: int
) -> Rule:
    """{building} would serve all our cities, but needs {tech}."""
    return when(
        Prospect(Build(ANY, building), points),
        points > 0,
        BuildingKind(building, "great wonder"),
        MissingTech(building, tech),
        TechsAway(tech, steps),
        steps <= NEAR,
        ResearchTime(tech, turns),
    ).then(*research_plan(tech, turns, round(EAGER * points)))


@pack.rule
def wonder_score(city: City, building: Building) -> Rule:
    """A great wonder counts towards the server's score."""
    action = Build(city, building)
    return when(Plan(action), BuildingKind(building, "great wonder")).then(
        PlanBenefit(action, WONDER_SCORE, "score")
    )


@pack.rule
def train_caravan(
    city: City,
    host: City,
    steps: int,
    kind: UnitType,
    load: int,
    building: Building,
    shields: int,
    stock: int,
    rate: int,
    lacking: int,
) -> Rule:
    """{host} is at {building}, and could use the shields of {lacking} more {kind}."""
    action, need = Train(city, kind), EmpireNeed("empire", lacking, 5)
    return when(
        WonderNear(city, host, steps),
        steps <= HAUL,
        UnitRole(kind, "caravan"),
        CanTrain(city, kind),
        ShieldCost(kind, load),
        Producing(host, building),
        ShieldCost(building, shields),
        Invested(host, stock),
        BuildRate(host, rate),
        lacking == (shields - stock - 2 * steps * rate) // load - count(OwnUnit(ANY, kind)),
        lacking > 0,
    ).then(
        Plan(action),
        PlanNeed(action, need),
        PlanBenefit(action, 1, "empire"),
        PlanBenefit(action, 1, "score"),
    )


@pack.rule
def help_wonder(
    unit: Unit, city: City, turns: int, building: Building, shields: int, stock: int, rate: int
) -> Rule:
    """{city} has {stock} of the {shields} shields of {building}, and would not finish it first."""
    action = HelpWonder(city, unit)
    return when(
        TravelTime(action, turns),
        Producing(city, building),
        ShieldCost(building, shields),
        Invested(city, stock),
        BuildRate(city, rate),
        stock + (turns + 2) * rate < shields,
    ).then(*empire_plan(action, "score", 5, 3), PlanTime(action, turns))


@pack.rule
def open_route(unit: Unit, city: City, turns: int, trade: int) -> Rule:
    """A route to {city} would bring its two ends {trade} trade a turn."""
    action = OpenRoute(city, unit)
    return when(TravelTime(action, turns), Gain(action, "empire", trade)).then(
        Plan(action), PlanNeed(action, Purpose("empire", 5)), PlanTime(action, turns)
    )
