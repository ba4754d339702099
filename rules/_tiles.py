"""Work on the land, after Houk (2004), section 7.4. The need is worker time; the cost is turns.

Irrigation, farmland, mines, roads and railroads share one rule: the ruleset says which of them
is legal where (`WorkTime`), and the model what each would yield (`Gain`, `Prospect`).
"""

from typing import Any

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, computed, when
from freeciv_tms.facts import (
    Action,
    CanTrain,
    ChangeTerrain,
    CitizenCost,
    City,
    CityBuildNeed,
    CityNeed,
    Clean,
    Extra,
    FreeTile,
    FreshStart,
    Gain,
    Improve,
    ImproveAndMove,
    ImproveTwice,
    JobFor,
    LeadsTowards,
    OnLandOf,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    Producing,
    Prospect,
    Purpose,
    Resource,
    Terrain,
    Tile,
    Train,
    TurnsLeft,
    UnderWay,
    Unit,
    UnitRole,
    UnitType,
    Unsafe,
    WorkerNeed,
    Workforce,
    Works,
    WorkTime,
    YieldChange,
)

pack = Pack("tiles")

pack.setting("unworked_share", 0.5, 0, 1, "What a job is worth on a tile that nobody works yet.")
pack.setting("road_link", 2.0, 0, 100, "The points of a tile of road between two cities.")
RESHAPE_POINTS = pack.setting(
    "reshape_points", 10.0, 0, 1000, "The least points for which terrain is changed."
)
WORKERS_PER_CITY = pack.setting(
    "workers_per_city", 1.0, 0, 5, "How many workers are wanted for each city."
)
EXTRA = pack.setting(
    "extra_workers", 1, -10, 20, "How many workers are wanted on a land, beyond its cities' share."
)
JOBS_PER_WORKER = pack.setting(
    "jobs_per_worker", 2.0, 0.1, 20, "One worker at most is wanted for this many tiles to improve."
)
LAST_TURNS = pack.setting(
    "last_turns", 12, 0, 100, "With fewer turns than this left, no worker is trained."
)


@computed
def fewer(one: int, other: int) -> int:
    return min(one, other)


def worth_doing(action: Action, tile: Tile, turns: int, *also: Any) -> Rule:
    """A job that the model values, out of the reach of enemies, is planned."""
    need = WorkerNeed(tile, turns)
    return when(
        Prospect(action, ANY), WorkTime(action, turns), *also, absent(Unsafe(tile, ANY, ANY))
    ).then(Plan(action), need, PlanNeed(action, need))


@pack.rule
def clean(city: City, tile: Tile, extra: Extra, turns: int, amount: int) -> Rule:
    """{extra} takes {amount} from the yield of {tile}."""
    action = Clean(city, tile, extra)
    return worth_doing(action, tile, turns, YieldChange(action, amount))


@pack.rule
def improve(city: City, tile: Tile, extra: Extra, turns: int) -> Rule:
    """{city} works {tile}, which {extra} makes worth more to it."""
    action = Improve(city, tile, extra)
    return worth_doing(action, tile, turns, Works(city, tile), absent(LeadsTowards(action, ANY)))


@pack.rule
def improve_ahead(city: City, tile: Tile, extra: Extra, turns: int) -> Rule:
    """{tile} is one of the next that {city} will work, and {extra} makes it worth more."""
    action = Improve(city, tile, extra)
    return worth_doing(action, tile, turns, FreeTile(city, tile), absent(LeadsTowards(action, ANY)))


@pack.rule
def link_cities(city: City, tile: Tile, extra: Extra, turns: int, other: City) -> Rule:
    """{tile} lies on the way from {city} to {other}, which {extra} makes quicker."""
    action = Improve(city, tile, extra)
    return worth_doing(action, tile, turns, LeadsTowards(action, other))


@pack.rule
def improve_twice(city: City, tile: Tile, first: Extra, extra: Extra, turns: int) -> Rule:
    """{extra} on top of {first} makes {tile} worth more to {city}."""
    return worth_doing(ImproveTwice(city, tile, first, extra), tile, turns)


@pack.rule
def improve_and_move(city: City, tile: Tile, extra: Extra, old: Tile, turns: int) -> Rule:
    """With {extra}, {tile} would be worth more to {city} than {old}, which it works now."""
    return worth_doing(ImproveAndMove(city, tile, extra, old), tile, turns)


@pack.rule
def change_terrain(city: City, tile: Tile, terrain: Terrain, turns: int, points: float) -> Rule:
    """As {terrain}, {tile} would be worth much more to {city}."""
    action = ChangeTerrain(city, tile, terrain)
    return worth_doing(action, tile, turns, Prospect(action, points), points >= RESHAPE_POINTS)


@pack.rule
def change_terrain_in_need(
    city: City, tile: Tile, terrain: Terrain, resource: Resource, weight: int, turns: int
) -> Rule:
    """{city} is short of {resource}, and {tile} would give more of it as {terrain}."""
    action = ChangeTerrain(city, tile, terrain)
    short = CityNeed(city, resource, ANY, weight), weight >= 7, resource != "luxury"
    return worth_doing(action, tile, turns, Gain(action, resource, ANY), *short)


@pack.rule
def walk_and_work(unit: Unit, action: Action, turns: int) -> Rule:
    """Unit {unit} takes {turns} turns to get there and do it."""
    return when(JobFor(unit, action, turns), Plan(action)).then(PlanTime(action, turns))


@pack.rule
def carry_on(action: Action) -> Rule:
    """A worker is at it already, and what it has done would be lost."""
    return when(UnderWay(action), JobFor(ANY, action, ANY), Plan(action)).then(
        PlanBenefit(action, 40, "progress")
    )


@pack.rule
def too_few_workers(
    oldest: City, cities: int, workers: int, jobs: int, left: int, lacking: int
) -> Rule:
    """The land of {oldest} has {jobs} tiles to improve, and is {lacking} short of workers."""
    return when(
        TurnsLeft(left),
        left >= LAST_TURNS,
        Workforce(oldest, cities, workers, jobs),
        lacking
        == fewer(round(WORKERS_PER_CITY * cities) + EXTRA, round(jobs / JOBS_PER_WORKER)) - workers,
        lacking > 0,
    ).then(CityBuildNeed(oldest, "work", lacking, 5))


def can_train_worker(city: City, kind: UnitType) -> tuple[Fact, ...]:
    return UnitRole(kind, "worker"), CitizenCost(kind, 0), CanTrain(city, kind)


@pack.rule
def train_worker(city: City, unit_type: UnitType, oldest: City, lacking: int, weight: int) -> Rule:
    """There is land to improve, and we are {lacking} short of workers on it."""
    need, action = CityBuildNeed(oldest, "work", lacking, weight), Train(city, unit_type)
    return when(need, OnLandOf(city, oldest), *can_train_worker(city, unit_type)).then(
        Plan(action), PlanNeed(action, need)
    )


@pack.rule
def finish_worker(city: City, unit_type: UnitType, oldest: City, workers: int, jobs: int) -> Rule:
    """{city} has begun {unit_type}, and there are {jobs} tiles to improve."""
    action = Train(city, unit_type)
    return when(
        Producing(city, unit_type),
        absent(FreshStart(city)),
        *can_train_worker(city, unit_type),
        OnLandOf(city, oldest),
        Workforce(oldest, ANY, workers, jobs),
        jobs > workers,
        absent(CityBuildNeed(oldest, "work", ANY, ANY)),
    ).then(Plan(action), PlanNeed(action, Purpose("work", 4)))
