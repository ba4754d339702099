"""What a city lacks day by day, and the arrangement of citizens that mends it."""

import attrs

from freeciv_tms.engine import ANY, Fact, Not, Pack, Rule, absent, one_of, when
from freeciv_tms.facts import (
    Arrange,
    BetterArrangement,
    BuildRate,
    Calms,
    Celebrates,
    Chosen,
    CitizenCost,
    City,
    CityGoal,
    CityNeed,
    CitySize,
    FoodStock,
    Gain,
    Loss,
    MaxSize,
    Plan,
    PlanNeed,
    PlanTime,
    Producing,
    Purpose,
    Resource,
    Specialist,
    Surplus,
    Tile,
    Train,
    UnitType,
    Works,
)

pack = Pack("citizens")

FAMINE_TURNS = pack.setting(
    "famine_turns", 3, 1, 30, "Food that lasts fewer turns than this is an emergency."
)
pack.setting(
    "least_store", 15, 0, 90, "The percent of its granary that even a full-grown city fills."
)
pack.setting("before_rapture", 1.8, 1, 10, "How much dearer food is until a city can celebrate.")
pack.setting("specialists", 1, 0, 1, "With 0, citizens leave the land only to keep order.")
pack.setting("celebration", 0.0, 0, 5000, "The points of a happy turn, beside any growth by it.")
pack.setting(
    "first_happy_turn", 0.5, 0, 1, "A celebration's first turn is worth this share of a citizen."
)
pack.setting(
    "settler_haste", 2.5, 1, 20, "How much dearer shields are where a settler waits for them."
)


@attrs.frozen
class Cedes(Fact):
    """{city} works {tile}, for which {neighbour} has a better use."""

    city: City
    tile: Tile
    neighbour: City


@pack.rule
def famine(city: City, food: int, stock: int) -> Rule:
    """{city} eats more than it grows, and its store of {stock} food will soon be gone."""
    return when(
        Surplus(city, "food", food),
        food < 0,
        FoodStock(city, stock),
        stock + FAMINE_TURNS * food < 0,
    ).then(CityNeed(city, "food", -food, 10))


@pack.rule
def hunger(city: City, food: int, stock: int) -> Rule:
    """{city} eats more than it grows."""
    return when(
        Surplus(city, "food", food),
        food < 0,
        FoodStock(city, stock),
        stock + FAMINE_TURNS * food >= 0,
    ).then(CityNeed(city, "food", -food, 7))


@pack.rule
def stagnation(city: City, weight: int, size: int, limit: int) -> Rule:
    """{city} has room to grow, and no food to grow on."""
    return when(
        Surplus(city, "food", 0),
        CityGoal(city, "growth", weight),
        weight > 0,
        CitySize(city, size),
        absent(MaxSize(city, limit), size >= limit),
    ).then(CityNeed(city, "food", 1, weight))


@pack.rule
def unpaid_upkeep(city: City, shields: int) -> Rule:
    """{city} makes too few shields for its units, and will lose one."""
    return when(BuildRate(city, shields), shields < 0).then(CityNeed(city, "shield", -shields, 9))


@pack.rule
def too_few_shields(city: City, shields: int, weight: int) -> Rule:
    """{city} has next to no shields to build with."""
    return when(
        BuildRate(city, shields), shields >= 0, shields < 2, CityGoal(city, "shield", weight)
    ).then(CityNeed(city, "shield", 2 - shields, weight))


@pack.rule
def cannot_feed_a_unit(
    city: City, kind: UnitType, eats: int, food: int, stock: int, turns: int
) -> Rule:
    """{city} could not feed {kind}, which would starve at once."""
    action = Train(city, kind)
    return when(
        Loss(action, "food", eats),
        CitizenCost(kind, 0),
        PlanTime(action, turns),
        turns <= FAMINE_TURNS,
        absent(Producing(city, kind)),
        Surplus(city, "food", food),
        FoodStock(city, stock),
        stock + FAMINE_TURNS * (food - eats) < 0,
    ).then(Not(Chosen(action)))


@pack.rule
def rearrange(
    city: City, tiles: tuple[Tile, ...], specialists: tuple[tuple[Specialist, int], ...]
) -> Rule:
    """Placed anew, the citizens of {city} serve its needs and goals better."""
    action = Arrange(city, tiles, specialists)
    return when(BetterArrangement(action), absent(Cedes(city, ANY, ANY))).then(
        Plan(action), PlanTime(action, 0)
    )


@pack.rule
def contested_tile(city: City, tile: Tile, neighbour: City, tiles: tuple[Tile, ...]) -> Rule:
    """The best arrangement of {neighbour} takes in {tile}."""
    return when(
        BetterArrangement(Arrange(neighbour, tiles, ANY)),
        tile == one_of(tiles),
        Works(city, tile),
        city != neighbour,
    ).then(Cedes(city, tile, neighbour))


@pack.rule
def make_way(
    city: City,
    tiles: tuple[Tile, ...],
    specialists: tuple[tuple[Specialist, int], ...],
    tile: Tile,
    neighbour: City,
) -> Rule:
    """Rearranged, {city} leaves {tile} to {neighbour}, and the empire gains on the whole."""
    action = Arrange(city, tiles, specialists)
    return when(BetterArrangement(action), Cedes(city, tile, neighbour)).then(
        Plan(action), PlanTime(action, 0)
    )


@pack.rule
def rearrange_for_need(
    city: City,
    tiles: tuple[Tile, ...],
    specialists: tuple[tuple[Specialist, int], ...],
    resource: Resource,
    amount: int,
    weight: int,
) -> Rule:
    """{city} needs {amount} more {resource}, which its citizens can give if placed anew."""
    need, action = CityNeed(city, resource, amount, weight), Arrange(city, tiles, specialists)
    return when(
        BetterArrangement(action), need, resource != "luxury", Gain(action, resource, ANY)
    ).then(PlanNeed(action, need))


@pack.rule
def rearrange_for_order(
    city: City,
    tiles: tuple[Tile, ...],
    specialists: tuple[tuple[Specialist, int], ...],
    luxury: int,
    weight: int,
) -> Rule:
    """{city} is in disorder, which ends if its citizens are placed anew."""
    need, action = CityNeed(city, "luxury", luxury, weight), Arrange(city, tiles, specialists)
    return when(BetterArrangement(action), need, absent(Calms(ANY, city))).then(
        PlanNeed(action, need)
    )


@pack.rule
def rearrange_to_celebrate(
    city: City, tiles: tuple[Tile, ...], specialists: tuple[tuple[Specialist, int], ...]
) -> Rule:
    """Placed anew, the citizens of {city} are happy enough to celebrate, which is worth more."""
    action = Arrange(city, tiles, specialists)
    return when(BetterArrangement(action), Celebrates(action)).then(
        PlanNeed(action, Purpose("citizens", 7))
    )
