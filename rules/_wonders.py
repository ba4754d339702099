"""Great wonders, valued by what they add to our cities and our score; and caravans."""

from freeciv_tms.engine import ANY, Pack, Rule, absent, count, greatest, when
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
    HomeCity,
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
    RouteAwaits,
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
MOST_TURNS = pack.setting(
    "most_turns", 40, 1, 500, "Only a wonder that pays well may take more turns than this."
)

LONGEST_HAUL = pack.setting(
    "longest_haul", 8, 0, 50, "No caravan is trained for a wonder more steps away."
)
pack.setting("longest_route", 14, 0, 100, "No caravan is trained for a route of more steps.")

TECHS_AHEAD = pack.setting(
    "techs_ahead", 5, 0, 20, "Research is asked for up to this many discoveries ahead."
)
TECH_PROGRESS = pack.setting(
    "tech_progress",
    3.0,
    0,
    100,
    "The progress of a wonder's tech, for each of the wonder's points.",
)
CARAVAN_PROGRESS = pack.setting(
    "caravan_progress", 2.0, 0, 100, "The progress of each point that a caravan adds to a wonder."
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
        (shields - stock <= MOST_TURNS * rate) | (MOST_TURNS * points >= 10 * shields),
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
        steps <= TECHS_AHEAD,
        ResearchTime(tech, turns),
    ).then(*research_plan(tech, turns, round(TECH_PROGRESS * points)))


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
    """{host} is building {building}, and could use the shields of {lacking} more {kind}."""
    action, need = Train(city, kind), EmpireNeed("empire", lacking, 5)
    return when(
        WonderNear(city, host, steps),
        steps <= LONGEST_HAUL,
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
def share_of_a_wonder(
    city: City, kind: UnitType, load: int, host: City, building: Building, points: float, cost: int
) -> Rule:
    """The {load} shields of {kind} are worth their share of the best wonder that is under way."""
    action = Train(city, kind)
    begun = WonderNear(city, host, ANY), Producing(host, building), ShieldCost(building, cost)
    a_shield = greatest(points / cost, *begun, Prospect(Build(host, building), points))
    return when(
        UnitRole(kind, "caravan"),
        PlanNeed(action, EmpireNeed("empire", ANY, 5)),
        ShieldCost(kind, load),
    ).then(PlanBenefit(action, round(CARAVAN_PROGRESS * load * a_shield), "progress"))


@pack.rule
def research_caravans(
    kind: UnitType,
    other: UnitType,
    tech: Tech,
    steps: int,
    turns: int,
    city: City,
    building: Building,
    points: float,
) -> Rule:
    """With {kind}, which needs {tech}, other cities could help to build our wonders."""
    begun = Producing(city, building), Prospect(Build(city, building), points)
    worth = greatest(points, BuildingKind(building, "great wonder"), *begun)
    return when(
        UnitRole(kind, "caravan"),
        MissingTech(kind, tech),
        TechsAway(tech, steps),
        steps <= TECHS_AHEAD,
        absent(CanTrain(ANY, other), UnitRole(other, "caravan")),
        ResearchTime(tech, turns),
        worth > 0,
    ).then(*research_plan(tech, turns, round(TECH_PROGRESS * worth)))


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
def train_trader(city: City, kind: UnitType, trade: int, unit: Unit) -> Rule:
    """{kind} from {city} could open a route that brings its two ends {trade} trade a turn."""
    return when(
        RouteAwaits(city, trade),
        UnitRole(kind, "caravan"),
        CanTrain(city, kind),
        absent(HomeCity(unit, city), OwnUnit(unit, kind)),
        absent(PlanNeed(Train(city, kind), EmpireNeed("empire", ANY, 5))),
    ).then(*empire_plan(Train(city, kind), "empire", 8, trade))


@pack.rule
def open_route(unit: Unit, city: City, turns: int, trade: int) -> Rule:
    """A route to {city} would bring its two ends {trade} trade a turn."""
    action = OpenRoute(city, unit)
    return when(TravelTime(action, turns), Gain(action, "empire", trade)).then(
        Plan(action), PlanNeed(action, Purpose("empire", 5)), PlanTime(action, turns)
    )
