"""What the playing agent's cities do when they have no settler to make: grow, and keep order."""

from freeciv_tms.engine import ANY, Pack, Rule, absent, count, when
from freeciv_tms.facts import (
    Build,
    Building,
    BuildingKind,
    Buy,
    BuyPrice,
    CanBuild,
    CanTrain,
    CitizenCost,
    City,
    CityAt,
    CityNeed,
    CitySize,
    Disorder,
    EnemyNear,
    Entertained,
    Extra,
    FoodStock,
    Helps,
    Improve,
    Invested,
    JobFor,
    MartialLaw,
    MaxSize,
    MendFamine,
    MendRevolt,
    OwnUnit,
    Plan,
    PlanNeed,
    PlanTime,
    Producing,
    ShieldCost,
    SizeLimit,
    Surplus,
    Tile,
    Train,
    Treasury,
    TurnsLeft,
    Unit,
    UnitRole,
    UnitType,
    UnrestAhead,
    WorkerNeed,
    WorksSea,
)
from freeciv_tms.rules._army import CheapestSoldier
from freeciv_tms.rules._errands import buying, favouring, producing, recruiting
from freeciv_tms.rules._expansion import Expanding

pack = Pack("growth")

RESERVE = 60
"""The gold that is kept for settlers and against raids."""

LATE = 12
"""With fewer turns than this left, workers and granaries no longer pay."""


@pack.rule
def grow(city: City) -> Rule:
    """{city} has no site to settle, so it grows as fast as it can."""
    return when(CityAt(city, ANY), absent(Expanding(city, ANY))).then(
        *favouring(city, food=10, shield=2, trade=2)
    )


@pack.rule
def famine(city: City, food: int, stock: int) -> Rule:
    """{city} eats more than it grows, and its store of {stock} food is nearly gone."""
    need, action = CityNeed(city, "food", -food, 9), MendFamine(city)
    return when(Surplus(city, "food", food), FoodStock(city, stock), stock + 2 * food < 0).then(
        Plan(action), PlanNeed(action, need)
    )


@pack.rule
def revolt(city: City, luxury: int) -> Rule:
    """{city} is in disorder, and produces nothing while that lasts."""
    need, action = CityNeed(city, "luxury", luxury, 10), MendRevolt(city)
    return when(Disorder(city, luxury)).then(Plan(action), PlanNeed(action, need))


@pack.rule
def police(city: City, unit_type: UnitType) -> Rule:
    """{city} keeps entertainers, and a soldier would free one to work."""
    return when(Entertained(city, ANY), MartialLaw(city), CheapestSoldier(city, unit_type)).then(
        *producing(Train(city, unit_type), "luxury", 8)
    )


@pack.rule
def police_ahead(city: City, unit_type: UnitType) -> Rule:
    """The next citizen of {city} would bring disorder, which a soldier can prevent."""
    return when(UnrestAhead(city, ANY), MartialLaw(city), CheapestSoldier(city, unit_type)).then(
        *producing(Train(city, unit_type), "luxury", 6)
    )


@pack.rule
def calm(city: City, building: Building, shields: int) -> Rule:
    """The next citizen of {city} would bring disorder, which {building} helps to prevent."""
    return when(
        UnrestAhead(city, ANY),
        absent(MartialLaw(city)),
        Helps(building, "luxury"),
        CanBuild(city, building),
        ShieldCost(building, shields),
        shields <= 40,
    ).then(*producing(Build(city, building), "luxury", 6))


@pack.rule
def make_room(city: City, building: Building, size: int, limit: int) -> Rule:
    """{city} cannot grow past size {limit} without {building}."""
    return when(
        MaxSize(city, limit),
        CitySize(city, size),
        size >= limit - 1,
        SizeLimit(building, limit),
        CanBuild(city, building),
    ).then(*producing(Build(city, building), "room", 6))


@pack.rule
def worker(city: City, unit_type: UnitType, left: int, kind: UnitType, lacking: int) -> Rule:
    """There is land to improve, and we are {lacking} short of a worker for each city."""
    workers = count(OwnUnit(ANY, kind), UnitRole(kind, "worker"), absent(UnitRole(kind, "settler")))
    return when(
        TurnsLeft(left),
        left >= LATE,
        lacking == count(CityAt(ANY, ANY)) - workers,
        lacking > 0,
        UnitRole(unit_type, "worker"),
        CitizenCost(unit_type, 0),
        CanTrain(city, unit_type),
    ).then(*recruiting(Train(city, unit_type), lacking, "work", 4))


@pack.rule
def work_the_land(unit: Unit, city: City, tile: Tile, extra: Extra, turns: int) -> Rule:
    """Of the jobs near unit {unit}, {extra} at {tile} adds most for the {turns} turns it takes."""
    action, need = Improve(city, tile, extra), WorkerNeed(tile, turns)
    return when(JobFor(unit, action, turns), absent(EnemyNear(tile, ANY, ANY))).then(
        Plan(action), PlanNeed(action, need), PlanTime(action, turns)
    )


@pack.rule
def harbour(city: City, building: Building, tiles: int) -> Rule:
    """{city} works {tiles} tiles of water, which {building} makes richer in food."""
    return when(WorksSea(city, tiles), Helps(building, "food"), CanBuild(city, building)).then(
        *producing(Build(city, building), "food", 4)
    )


@pack.rule
def granary(city: City, building: Building, left: int, food: int) -> Rule:
    """{city} grows by {food} food a turn, and {building} would keep some of it each time."""
    return when(
        TurnsLeft(left),
        left >= LATE,
        Helps(building, "growth"),
        CanBuild(city, building),
        absent(Expanding(city, ANY)),
        Surplus(city, "food", food),
        food >= 2,
    ).then(*producing(Build(city, building), "growth", 3))


@pack.rule
def library(city: City, building: Building, bulbs: int) -> Rule:
    """{city} makes {bulbs} bulbs a turn, to which {building} adds."""
    return when(
        Helps(building, "science"),
        CanBuild(city, building),
        Surplus(city, "science", bulbs),
        bulbs >= 4,
    ).then(*producing(Build(city, building), "science", 2))


@pack.rule
def finish(city: City, building: Building, stock: int) -> Rule:
    """{city} has put {stock} shields into {building}, and would lose half by changing."""
    return when(
        Producing(city, building),
        CanBuild(city, building),
        Helps(building, ANY),
        Invested(city, stock),
        stock >= 10,
    ).then(*producing(Build(city, building), "progress", 7))


@pack.rule
def coinage(city: City, building: Building) -> Rule:
    """With nothing better to build, {city} turns its shields into gold."""
    return when(
        BuildingKind(building, "coinage"), CanBuild(city, building), absent(Expanding(city, ANY))
    ).then(*producing(Build(city, building), "treasury", 1))


@pack.rule
def buy_building(
    city: City, building: Building, price: int, gold: int, turns: int, stock: int
) -> Rule:
    """The treasury can spare {price} gold to have {building} now, not in {turns} turns."""
    return when(
        Producing(city, building),
        PlanTime(Build(city, building), turns),
        turns >= 3,
        Invested(city, stock),
        stock > 0,
        BuyPrice(city, price),
        Treasury(gold),
        price + RESERVE <= gold,
    ).then(*buying(Buy(city, building), price, turns - 1, 3))
