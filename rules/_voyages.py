"""Ships: exploring the sea, and ferrying settlers to land that cannot be reached on foot."""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, count, when
from freeciv_tms.facts import (
    Aboard,
    CanTrain,
    City,
    CityAt,
    DependsOn,
    Embark,
    EmpireNeed,
    Explore,
    Landing,
    MissingTech,
    OwnUnit,
    Pickup,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    ResearchTime,
    RoomAtHome,
    Sail,
    Seaway,
    Settle,
    SiteFor,
    Stage,
    Tech,
    Tile,
    Train,
    TravelTime,
    Unexplored,
    Unit,
    UnitRole,
    UnitType,
)
from freeciv_tms.rules._shapes import empire_plan, ferrying, research_plan

pack = Pack("voyages")

SITES_PER_CITY = pack.setting(
    "sites_per_city", 1.0, 0, 100, "Ships are wanted with fewer sites at home for each city."
)
LEAST_FRONTIER = pack.setting(
    "least_frontier", 8, 0, 1000, "No ship is trained for fewer unknown tiles than this."
)
SITES_PER_SHIP = pack.setting(
    "sites_per_ship", 4, 1, 100, "One more ship is wanted for this many sites overseas."
)
MOST_SHIPS = pack.setting("most_ships", 3, 0, 50, "The most ferries that are wanted on one sea.")
TECH_PROGRESS = pack.setting(
    "tech_progress", 150, 0, 10000, "The progress, for each city, of a tech for ships when cramped."
)


@attrs.frozen
class WantsShips(Fact):
    """The waters off {city} could use {number} more {unit_type}."""

    city: City
    unit_type: UnitType
    number: int


@pack.rule
def wants_ships(
    city: City, kind: UnitType, room: int, unknown: int, sites: int, ships: int, lacking: int
) -> Rule:
    """Only {room} sites are left at home, and more land may lie over the sea from {city}."""
    cities = count(CityAt(ANY, ANY))
    return when(
        RoomAtHome(room),
        cities > 1,
        room < SITES_PER_CITY * cities + 2,
        Seaway(city, kind, unknown, sites, ships),
        (unknown >= LEAST_FRONTIER) | (sites > 0),
        ships < MOST_SHIPS,
        2 * ships < cities,
        lacking == 1 + sites // SITES_PER_SHIP - ships,
        lacking > 0,
    ).then(WantsShips(city, kind, lacking))


@pack.rule
def train_ship(city: City, kind: UnitType) -> Rule:
    """Our own land is filling up, and {kind} from {city} could find more and take settlers."""
    action, need = Train(city, kind), EmpireNeed("expansion", 1, 6)
    return when(WantsShips(city, kind, ANY), CanTrain(city, kind)).then(
        Plan(action), PlanNeed(action, need), PlanBenefit(action, 1, "expansion")
    )


@pack.rule
def research_ships(kind: UnitType, tech: Tech, turns: int, room: int) -> Rule:
    """Our own land is filling up, and {kind} to reach more needs {tech}."""
    cities = count(CityAt(ANY, ANY))
    return when(
        WantsShips(ANY, kind, ANY),
        RoomAtHome(room),
        MissingTech(kind, tech),
        ResearchTime(tech, turns),
    ).then(*research_plan(tech, turns, TECH_PROGRESS * (cities + 3) * 3 // (room + 1)))


@pack.rule
def explore_by_sea(ship: Unit, kind: UnitType, tiles: int) -> Rule:
    """This {kind} is in waters that border on {tiles} unknown tiles."""
    return when(
        OwnUnit(ship, kind),
        UnitRole(kind, "ferry"),
        Unexplored(ship, tiles),
        absent(ferrying(ship)),
    ).then(*empire_plan(Explore(ship), "exploration", 2))


@pack.rule
def fetch(unit: Unit, ship: Unit, berth: Tile, shore: Tile, turns: int) -> Rule:
    """Unit {unit} is to settle overseas, and will wait for a ship at {shore}."""
    action = Sail(ship, berth)
    return when(Pickup(unit, ship, berth, shore, turns), absent(Aboard(ANY, ship, 0))).then(
        *empire_plan(action, "expansion", 5), PlanTime(action, turns)
    )


@pack.rule
def embark(unit: Unit, ship: Unit, shore: Tile, turns: int) -> Rule:
    """The best site for unit {unit} lies overseas."""
    action = Embark(unit, ship, shore)
    return when(Pickup(unit, ship, ANY, shore, turns)).then(
        *empire_plan(action, "expansion", 5), PlanTime(action, turns)
    )


@pack.rule
def ferry(unit: Unit, ship: Unit, berth: Tile, site: Tile, turns: int) -> Rule:
    """Unit {unit} is aboard, and is to found a city at {site}."""
    action = Sail(ship, berth)
    return when(Landing(unit, ship, berth, site, turns)).then(
        *empire_plan(action, "expansion", 7), PlanTime(action, turns)
    )


@pack.rule
def land(unit: Unit, ship: Unit, berth: Tile, site: Tile) -> Rule:
    """Its ship brings unit {unit} to the shore near {site} in this turn."""
    action = Settle(unit, site)
    return when(Landing(unit, ship, berth, site, 0)).then(
        *empire_plan(action, "expansion", 6), DependsOn(action, Sail(ship, berth))
    )


@pack.rule
def step_ashore(unit: Unit, site: Tile) -> Rule:
    """Unit {unit} leaves its ship before that sails on."""
    return when(Aboard(unit, ANY, ANY), SiteFor(unit, site, ANY, ANY)).then(
        Stage(Settle(unit, site), 0)
    )


@pack.rule
def return_to_port(ship: Unit, port: Tile, turns: int, city: City) -> Rule:
    """Unit {ship} has nothing to do at sea, and {city} is the nearest port."""
    action = Sail(ship, port)
    return when(
        TravelTime(action, turns),
        CityAt(city, port),
        absent(Unexplored(ship, ANY)),
        absent(ferrying(ship)),
    ).then(*empire_plan(action, "progress", 1), PlanTime(action, turns))
