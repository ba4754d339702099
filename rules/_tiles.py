"""Work on the land, after Houk (2004), section 7.4. The need is worker time; the cost is turns.

Irrigation, farmland, mines, roads and railroads share one rule: the ruleset says which of them
is legal where (`WorkTime`), and the model what each would yield (`YieldChange`, `Gain`).
"""

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, when
from freeciv_tms.facts import (
    Action,
    ChangeTerrain,
    City,
    CityNeed,
    Clean,
    EnemyNear,
    Extra,
    Gain,
    Improve,
    ImproveAndMove,
    ImproveTwice,
    Plan,
    PlanBenefit,
    PlanNeed,
    Resource,
    Terrain,
    Tile,
    WorkerNeed,
    WorkingOn,
    Works,
    WorkTime,
    YieldChange,
)

pack = Pack("tiles")


def job(action: Action, tile: Tile, turns: int) -> tuple[Fact, ...]:
    """What follows from any job that is worth doing."""
    need = WorkerNeed(tile, turns)
    return Plan(action), need, PlanNeed(action, need)


@pack.rule
def clean(city: City, tile: Tile, extra: Extra, turns: int, amount: int) -> Rule:
    """{extra} takes {amount} from the yield of {tile}."""
    action = Clean(city, tile, extra)
    return when(
        WorkTime(action, turns),
        YieldChange(action, amount),
        amount > 0,
        absent(EnemyNear(tile, ANY, ANY)),
    ).then(*job(action, tile, turns))


@pack.rule
def improve(city: City, tile: Tile, extra: Extra, turns: int, amount: int) -> Rule:
    """{city} works {tile}, where {extra} raises the yield by {amount}."""
    action = Improve(city, tile, extra)
    return when(
        Works(city, tile),
        WorkTime(action, turns),
        YieldChange(action, amount),
        amount > 0,
        Gain(action, ANY, ANY),
        absent(EnemyNear(tile, ANY, ANY)),
    ).then(*job(action, tile, turns))


@pack.rule
def improve_twice(
    city: City, tile: Tile, first: Extra, extra: Extra, turns: int, amount: int
) -> Rule:
    """{city} works {tile}, where {extra} on top of {first} raises the yield by {amount}."""
    action = ImproveTwice(city, tile, first, extra)
    return when(
        Works(city, tile),
        WorkTime(action, turns),
        YieldChange(action, amount),
        amount > 0,
        Gain(action, ANY, ANY),
        absent(EnemyNear(tile, ANY, ANY)),
    ).then(*job(action, tile, turns))


@pack.rule
def improve_and_move(
    city: City, tile: Tile, extra: Extra, old: Tile, turns: int, amount: int
) -> Rule:
    """With {extra}, the unworked {tile} would yield {amount} more than {old} does."""
    action = ImproveAndMove(city, tile, extra, old)
    return when(
        WorkTime(action, turns),
        YieldChange(action, amount),
        amount > 0,
        Gain(action, ANY, ANY),
        absent(EnemyNear(tile, ANY, ANY)),
    ).then(*job(action, tile, turns))


@pack.rule
def change_terrain(
    city: City,
    tile: Tile,
    terrain: Terrain,
    resource: Resource,
    amount: int,
    weight: int,
    turns: int,
    change: int,
) -> Rule:
    """{city} is short of {resource}, and {tile} would give more of it as {terrain}."""
    need, action = CityNeed(city, resource, amount, weight), ChangeTerrain(city, tile, terrain)
    return when(
        need,
        resource != "luxury",
        Gain(action, resource, ANY),
        WorkTime(action, turns),
        YieldChange(action, change),
        change >= 0,
        absent(EnemyNear(tile, ANY, ANY)),
    ).then(*job(action, tile, turns), PlanNeed(action, need))


@pack.rule
def carry_on(city: City, tile: Tile, extra: Extra) -> Rule:
    """A worker is at it already, and what it has done would be lost."""
    action = Improve(city, tile, extra)
    return when(WorkingOn(ANY, tile, extra), Plan(action)).then(PlanBenefit(action, 20, "progress"))
