"""What plans use and need of each other, and the stage of the turn to which each belongs.

The decision-maker turns `Uses` and `DependsOn` into clauses. A rule's sentence here is the reason
that `why_not` gives for a plan that was displaced.
"""

from typing import Any

from freeciv_tms.engine import ANY, Not, Rule, absent, computed, either, one_of, when
from freeciv_tms.facts import (
    Action,
    Arrange,
    Attack,
    Bought,
    Build,
    Building,
    BuildingKind,
    Buy,
    Celebrate,
    ChangeTerrain,
    Chosen,
    City,
    Clean,
    Conquer,
    DependsOn,
    Explore,
    Favour,
    Garrison,
    Government,
    Improve,
    ImproveAndMove,
    ImproveTwice,
    Invested,
    JobFor,
    MendFamine,
    MendRevolt,
    Pinned,
    Plan,
    Producing,
    Reassign,
    Rehome,
    Research,
    Revolution,
    Sail,
    Sell,
    SetRates,
    Settle,
    ShieldStock,
    Specialist,
    Stage,
    Tech,
    Tile,
    Train,
    Unit,
    Upgrade,
    Uses,
    Vetoed,
    Worklist,
    Works,
    WorkTime,
)
from freeciv_tms.rules._basics.pack import pack

NATION, CITIZENS, SOLDIERS, PRODUCTION = range(4)

WONDER_HEAD_START = pack.setting(
    "wonder_head_start", 20, 0, 1000, "A city this many shields ahead keeps its wonder."
)

Staff = tuple[tuple[Specialist, int], ...]


@computed
def field(action: Action, name: str) -> Any:
    """A field that any action may have, a user's too. None if it has none."""
    return getattr(action, name, None)


@computed
def is_a(value: object, kinds: Any) -> bool:
    return isinstance(value, kinds)


@computed
def lacks(tiles: tuple[Tile, ...], tile: Tile) -> bool:
    return tile not in tiles


# The nation


@pack.rule
def one_goal(tech: Tech) -> Rule:
    """There is one research goal."""
    action = Research(tech)
    return when(Plan(action)).then(Uses(action, "research"), Stage(action, NATION))


@pack.rule
def one_setting_of_rates(tax: int, luxury: int, science: int) -> Rule:
    """The rates are set once a turn."""
    action = SetRates(tax, luxury, science)
    return when(Plan(action)).then(Uses(action, "rates"), Stage(action, NATION))


@pack.rule
def one_revolution(government: Government) -> Rule:
    """There is one government."""
    action = Revolution(government)
    return when(Plan(action)).then(Uses(action, "government"), Stage(action, NATION))


# Citizens


@pack.rule
def one_placement(action: Action, city: City) -> Rule:
    """The citizens of {city} are placed once."""
    placing = Arrange, Celebrate, Favour, MendFamine, MendRevolt, Reassign
    return when(Plan(action), is_a(action, placing), city == field(action, "city")).then(
        Uses(action, ("citizens", city)), Stage(action, CITIZENS)
    )


@pack.rule
def one_citizen_a_tile(
    action: Action, city: City, tiles: tuple[Tile, ...], staff: Staff, old: Any, tile: Tile
) -> Rule:
    """One citizen can work {tile}."""
    placing, moving = Arrange(city, tiles, staff), Reassign(city, old, tile)
    return when(
        either(
            when(Plan(placing), action == placing, tile == one_of(tiles)),
            when(Plan(moving), action == moving, is_a(tile, tuple)),
        ),
        absent(Works(city, tile)),
    ).then(Uses(action, ("citizen", tile)))


@pack.rule
def freed_by_a_neighbour(
    city: City,
    tiles: tuple[Tile, ...],
    staff: Staff,
    tile: Tile,
    other: City,
    theirs: tuple[Tile, ...],
    their_staff: Staff,
) -> Rule:
    """{city} can have {tile} only if {other} leaves it."""
    action, leaving = Arrange(city, tiles, staff), Arrange(other, theirs, their_staff)
    return when(
        Uses(action, ("citizen", tile)),
        Works(other, tile),
        other != city,
        Plan(leaving),
        lacks(theirs, tile),
    ).then(DependsOn(action, leaving))


# Production


@pack.rule
def one_production(action: Action, city: City) -> Rule:
    """{city} produces one thing at a time."""
    return when(Plan(action), is_a(action, (Build, Train)), city == field(action, "city")).then(
        Uses(action, ("production", city)), Stage(action, PRODUCTION)
    )


@pack.rule
def one_wonder(city: City, building: Building, kind: Any) -> Rule:
    """There can be only one {building}."""
    action = Build(city, building)
    return when(Plan(action), BuildingKind(building, kind), kind.endswith("wonder")).then(
        Uses(action, ("wonder", building))
    )


@pack.rule
def wonder_begun_elsewhere(
    city: City, building: Building, other: City, theirs: int, ours: int
) -> Rule:
    """{other} has put {theirs} shields into {building} already."""
    action = Build(city, building)
    return when(
        Plan(action),
        BuildingKind(building, "great wonder"),
        Producing(other, building),
        Invested(other, theirs),
        ShieldStock(city, "wonder", ours),
        other != city,
        theirs > ours + WONDER_HEAD_START,
    ).then(Not(Chosen(action)))


@pack.rule
def one_worklist(city: City, buildings: tuple[Building, ...]) -> Rule:
    """{city} has one worklist."""
    action = Worklist(city, buildings)
    return when(Plan(action)).then(Uses(action, ("worklist", city)))


@pack.rule
def one_purchase(city: City, item: Any) -> Rule:
    """{city} buys once a turn."""
    action = Buy(city, item)
    return when(Plan(action)).then(Uses(action, ("purchase", city)), Stage(action, PRODUCTION))


@pack.rule
def one_sale(city: City, building: Building) -> Rule:
    """{city} sells once a turn."""
    action = Sell(city, building)
    return when(Plan(action)).then(Uses(action, ("sale", city)))


@pack.rule
def buy_what_is_made(city: City, item: Any, making: Action) -> Rule:
    """To buy {item}, {city} must produce it."""
    ways = Build(city, item), Train(city, item)
    return when(
        Plan(Buy(city, item)), either(*(when(making == each, Plan(each)) for each in ways))
    ).then(DependsOn(Buy(city, item), making))


@pack.rule
def buy_alone(city: City, item: Any) -> Rule:
    """{city} produces one thing at a time."""
    action = Buy(city, item)
    return when(
        Plan(action), absent(Plan(Build(city, item))), absent(Plan(Train(city, item)))
    ).then(Uses(action, ("production", city)))


@pack.rule
def already_bought(city: City, item: Any, action: Action) -> Rule:
    """{city} has bought {item}, and cannot change to anything else in this turn."""
    return when(
        Bought(city),
        Producing(city, item),
        Uses(action, ("production", city)),
        action != Build(city, item),
        action != Train(city, item),
    ).then(Not(Chosen(action)))


# Units


@pack.rule
def one_task_a_unit(action: Action, unit: Unit) -> Rule:
    """Unit {unit} does one thing at a time."""
    named = when(unit == field(action, "unit"), is_a(unit, int))
    return when(Plan(action), either(named, JobFor(unit, action, ANY))).then(
        Uses(action, ("unit", unit))
    )


@pack.rule
def soldiers_go_first(action: Action) -> Rule:
    """What soldiers, scouts and ships do bears on production, and on where settlers go."""
    return when(
        Plan(action), is_a(action, (Attack, Conquer, Explore, Garrison, Rehome, Sail, Upgrade))
    ).then(Stage(action, SOLDIERS))


@pack.rule
def one_city_a_site(unit: Unit, site: Tile) -> Rule:
    """One city can stand at {site}."""
    action = Settle(unit, site)
    return when(Plan(action)).then(Uses(action, ("site", site)))


@pack.rule
def one_job_a_tile(action: Action, tile: Tile) -> Rule:
    """The tile {tile} gets one job at a time."""
    jobs = ChangeTerrain, Clean, Improve, ImproveAndMove, ImproveTwice
    return when(Plan(action), is_a(action, jobs), tile == field(action, "tile")).then(
        Uses(action, ("work", tile))
    )


@pack.rule
def no_worker(action: Action) -> Rule:
    """No worker of ours is on that continent."""
    return when(WorkTime(action, ANY), Plan(action), absent(JobFor(ANY, action, ANY))).then(
        Not(Chosen(action))
    )


# The user's word


@pack.rule
def veto(action: Action) -> Rule:
    """What you have vetoed is never chosen."""
    return when(Vetoed(action)).then(Not(Chosen(action)))


@pack.rule
def pin(city: City, action: Action) -> Rule:
    """Nothing is chosen for a city that you manage yourself."""
    return when(Plan(action), city == field(action, "city"), Pinned(city)).then(Not(Chosen(action)))
