"""What scouts and soldiers do: explore, stand guard, march to where they are wanted, and sally."""

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    Not,
    Pack,
    Rule,
    absent,
    count,
    either,
    greatest,
    when,
)
from freeciv_tms.facts import (
    Attack,
    CheapestSoldier,
    Chosen,
    City,
    CityBuildNeed,
    Conquer,
    Defenders,
    EmpireNeed,
    EnemyApproach,
    Explore,
    Exposed,
    Fortified,
    Garrison,
    GoldReserve,
    MissedAtHome,
    NearestCity,
    NeedsPolice,
    OwnUnit,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    PlanTime,
    Raided,
    RivalCity,
    Sortie,
    Tile,
    Train,
    TravelTime,
    Treasury,
    Unexplored,
    Unit,
    UnitAt,
    UnitRole,
    UnitType,
    Unsafe,
    Upgrade,
    UpgradePrice,
    Uses,
)
from freeciv_tms.rules._shapes import empire_plan

pack = Pack("army")

SCOUTS = pack.setting("scouts", 2, 0, 20, "How many soldiers explore while there is land to find.")
LEAST_FRONTIER = pack.setting(
    "least_frontier", 10, 0, 1000, "No scout is trained for fewer unknown tiles than this."
)
SALLY_ODDS = pack.setting(
    "sally_odds", 60, 1, 1000, "A sally needs this chance in percent, times the enemies slain."
)
LAST_SOLDIER_ODDS = pack.setting(
    "last_soldier_odds", 80, 0, 100, "The chance in percent that a lone defender needs to sally."
)
KEPT_WHEN_EXPOSED = pack.setting(
    "kept_when_exposed", 3, 0, 50, "How many soldiers an exposed city never sends away."
)
MOST_GUARDS = pack.setting(
    "most_guards", 4, 1, 100, "No idle soldier goes to a city that has this many."
)
pack.setting("longest_march", 10, 0, 50, "No soldier is called from more steps away than this.")


@attrs.frozen
class Soldier(Fact):
    """Unit {unit} is a soldier."""

    unit: Unit


@attrs.frozen
class OnDuty(Fact):
    """Unit {unit} is needed in {city}, where it stands."""

    unit: Unit
    city: City


@pack.rule
def soldier(unit: Unit, unit_type: UnitType) -> Rule:
    """Unit {unit} is of a type that fights."""
    return when(OwnUnit(unit, unit_type), UnitRole(unit_type, "soldier")).then(Soldier(unit))


@pack.rule
def on_duty(unit: Unit, city: City, older: Unit, soldiers: int) -> Rule:
    """{city} is in danger, or needs unit {unit} to keep order."""
    before = count(NearestCity(older, city, 0), Soldier(older), older < unit)
    return when(
        NearestCity(unit, city, 0),
        Soldier(unit),
        either(
            Raided(city),
            when(Exposed(city, ANY), before < KEPT_WHEN_EXPOSED),
            when(NeedsPolice(city, soldiers), before < soldiers),
        ),
    ).then(OnDuty(unit, city))


@pack.rule
def keep_the_post(unit: Unit, city: City, other: City) -> Rule:
    """Unit {unit} is needed in {city}."""
    action = Garrison(other, unit)
    return when(OnDuty(unit, city), Plan(action), other != city).then(Not(Chosen(action)))


# Exploring


@pack.rule
def train_scout(city: City, unit_type: UnitType, tiles: int, lacking: int) -> Rule:
    """Land is left to explore, and we are {lacking} short of scouts."""
    need, action = EmpireNeed("exploration", lacking, 9), Train(city, unit_type)
    return when(
        lacking == SCOUTS - count(Soldier(ANY)),
        lacking > 0,
        greatest(tiles, Unexplored(ANY, tiles)) >= LEAST_FRONTIER,
        CheapestSoldier(city, unit_type),
    ).then(Plan(action), PlanNeed(action, need), PlanBenefit(action, 1, "exploration"))


@pack.rule
def explore(unit: Unit, kind: UnitType, tiles: int, older: Unit, its_kind: UnitType) -> Rule:
    """This {kind} neither fights nor works, and its continent borders on {tiles} unknown tiles."""
    before = count(UnitRole(its_kind, "explorer"), OwnUnit(older, its_kind), older < unit)
    return when(
        UnitRole(kind, "explorer"),
        OwnUnit(unit, kind),
        absent(Soldier(unit)),
        Unexplored(unit, tiles),
        before <= SCOUTS,
    ).then(*empire_plan(Explore(unit), "exploration", 2))


@pack.rule
def scout(unit: Unit, tiles: int, steps: int, older: Unit) -> Rule:
    """Unit {unit} is one of our first soldiers, and there are {tiles} tiles to explore."""
    return when(
        Soldier(unit),
        Unexplored(unit, tiles),
        absent(OnDuty(unit, ANY)),
        absent(MissedAtHome(unit, ANY)),
        count(Soldier(older), older < unit) < SCOUTS,
        either(when(NearestCity(unit, ANY, steps), steps > 0), absent(RivalCity(ANY, ANY, ANY))),
    ).then(*empire_plan(Explore(unit), "exploration", 2))


# Guarding


@pack.rule
def stand_guard(unit: Unit, city: City, steps: int, other: Unit, its_steps: int) -> Rule:
    """A soldier with nothing else to do guards the nearest city, {city}."""
    nearer = (its_steps < steps) | ((its_steps == steps) & (other < unit))
    before = count(NearestCity(other, city, its_steps), Soldier(other), nearer)
    return when(
        Soldier(unit),
        NearestCity(unit, city, steps),
        either(when(steps > 0, before < MOST_GUARDS), when(steps == 0, absent(Fortified(unit)))),
    ).then(*empire_plan(Garrison(city, unit), "defence", 1))


@pack.rule
def reinforce(unit: Unit, city: City, lacking: int, weight: int, turns: int) -> Rule:
    """{city} is short of defenders, and unit {unit} can be there in {turns} turns."""
    need, action = CityBuildNeed(city, "defence", lacking, weight), Garrison(city, unit)
    return when(TravelTime(action, turns), need, weight < 10).then(
        Plan(action),
        PlanNeed(action, need),
        PlanBenefit(action, 1, "defence"),
        PlanTime(action, turns),
    )


@pack.rule
def rally(unit: Unit, city: City, steps: int) -> Rule:
    """Enemies are near {city}, and unit {unit} is near enough to hold it."""
    return when(
        Soldier(unit), NearestCity(unit, city, steps), steps > 0, steps <= 3, Raided(city)
    ).then(*empire_plan(Garrison(city, unit), "defence", 8))


@pack.rule
def take_cover(unit: Unit, kind: UnitType, tile: Tile, city: City) -> Rule:
    """Enemies could destroy this {kind} at {tile}."""
    return when(
        Unsafe(tile, ANY, ANY),
        UnitAt(unit, tile),
        OwnUnit(unit, kind),
        UnitRole(kind, "worker"),
        absent(UnitRole(kind, "settler")),
        NearestCity(unit, city, ANY),
    ).then(*empire_plan(Garrison(city, unit), "work", 8))


@pack.rule
def sally(unit: Unit, tile: Tile, percent: int, enemies: int, city: City) -> Rule:
    """Unit {unit} has a {percent}% chance to destroy the {enemies} enemies at {tile}."""
    action = Attack(unit, tile)
    alone = NearestCity(unit, city, 0), Defenders(city, 1), percent < LAST_SOLDIER_ODDS
    return when(
        Sortie(unit, tile, percent, enemies), percent * enemies >= SALLY_ODDS, absent(*alone)
    ).then(*empire_plan(action, "defence", 9), PlanBenefit(action, percent * enemies, "progress"))


@pack.rule
def conquer(unit: Unit, tile: Tile, city: City, turns: int) -> Rule:
    """No one guards the enemy's {city}, and unit {unit} is near enough to walk in."""
    action = Conquer(unit, tile)
    return when(TravelTime(action, turns), RivalCity(city, ANY, tile)).then(
        *empire_plan(action, "expansion", 5), PlanTime(action, turns), Uses(action, ("site", tile))
    )


@pack.rule
def upgrade(
    unit: Unit, unit_type: UnitType, city: City, price: int, gold: int, reserve: int, weight: int
) -> Rule:
    """For {price} gold, {city} would have {unit_type} to defend it."""
    action = Upgrade(unit, unit_type)
    return when(
        UpgradePrice(unit, unit_type, price),
        Treasury(gold),
        GoldReserve(reserve),
        price + reserve <= gold,
        NearestCity(unit, city, 0),
        weight == 1 + 3 * (count(Exposed(city, ANY)) > 0) + 5 * count(EnemyApproach(city, ANY)),
    ).then(
        *empire_plan(action, "defence", weight),
        PlanCost(action, price, "price"),
        Uses(action, ("upgrade", city)),
    )
