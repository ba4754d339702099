"""What units cost their cities: those to disband, to move to another city's books, or to recall."""

from typing import Any

from freeciv_tms.engine import ANY, Pack, Rule, absent, count, either, when
from freeciv_tms.facts import (
    Aboard,
    Action,
    BuildRate,
    City,
    CityAt,
    DefenceStrength,
    Disband,
    Explore,
    Exposed,
    Gain,
    Garrison,
    HomeCity,
    JobFor,
    MissedAtHome,
    NearestCity,
    NeedsPolice,
    OwnUnit,
    Plan,
    PlanNeed,
    Player,
    Prospect,
    Purpose,
    Raided,
    Rehome,
    Resource,
    Seaway,
    Threat,
    Unexplored,
    Unit,
    UnitRole,
    UnitType,
)
from freeciv_tms.rules._shapes import empire_plan, ferrying

pack = Pack("unit_upkeep")

KEPT_SOLDIERS = pack.setting(
    "kept_soldiers", 2, 1, 20, "How many soldiers a safe city keeps, whatever they cost."
)
DANGER_WEIGHT = pack.setting(
    "danger_weight", 4, 0, 10, "Under a threat of this weight, every soldier is kept."
)
WORKERS = pack.setting(
    "most_workers", 1.5, 0, 10, "More workers than this for each city are disbanded."
)


def disbanding(unit: Unit, *conditions: Any) -> Rule:
    """A unit that costs upkeep, and meets the conditions, is to go."""
    action = Disband(unit)
    costs: tuple[Resource, ...] = ("food", "shield", "gold", "treasury")
    costly = either(*(Gain(action, cost, ANY) for cost in costs))
    return when(costly, *conditions).then(Plan(action), PlanNeed(action, Purpose("shield", 1)))


@pack.rule
def spare_soldier(
    unit: Unit,
    city: City,
    kind: UnitType,
    strength: int,
    other: Unit,
    its_kind: UnitType,
    more: int,
    police: int,
    stronger: int,
    rival: Player,
    danger: int,
    steps: int,
) -> Rule:
    """{city} is safe and holds {stronger} soldiers as good as this {kind}, which costs upkeep."""
    comrades = NearestCity(other, city, 0), OwnUnit(other, its_kind), UnitRole(its_kind, "soldier")
    better = (more > strength) | ((more == strength) & ((other < unit) | (steps > 0)))
    return disbanding(
        unit,
        NearestCity(unit, city, steps),
        either(steps == 0, when(absent(Plan(Garrison(ANY, unit))), absent(Plan(Explore(unit))))),
        OwnUnit(unit, kind),
        UnitRole(kind, "soldier"),
        DefenceStrength(kind, strength),
        absent(Exposed(city, rival), Threat(rival, danger), danger >= DANGER_WEIGHT),
        absent(Raided(city)),
        stronger == count(*comrades, DefenceStrength(its_kind, more), better),
        stronger >= KEPT_SOLDIERS,
        absent(NeedsPolice(city, police), police > stronger),
    )


@pack.rule
def spare_worker(
    unit: Unit, kind: UnitType, other: Unit, its_kind: UnitType, older: int, job: Action
) -> Rule:
    """We have {older} workers beside this {kind}, which costs upkeep and is not needed."""
    cities = count(CityAt(ANY, ANY))
    idle = absent(JobFor(unit, job, ANY), Prospect(job, ANY))
    return disbanding(
        unit,
        OwnUnit(unit, kind),
        UnitRole(kind, "worker"),
        absent(UnitRole(kind, "settler")),
        older == count(UnitRole(its_kind, "worker"), OwnUnit(other, its_kind), other < unit),
        either(older >= WORKERS * cities + 3, when(2 * older >= cities + 4, idle)),
    )


@pack.rule
def spare_explorer(unit: Unit, kind: UnitType) -> Rule:
    """This {kind} has nothing left to explore, and costs upkeep."""
    return disbanding(
        unit,
        OwnUnit(unit, kind),
        UnitRole(kind, "explorer"),
        absent(UnitRole(kind, "soldier")),
        absent(Unexplored(unit, ANY)),
        NearestCity(unit, ANY, 0),
    )


@pack.rule
def explorer_comes_home(unit: Unit, kind: UnitType, city: City, steps: int) -> Rule:
    """This {kind} has nothing left to explore."""
    return when(
        OwnUnit(unit, kind),
        UnitRole(kind, "explorer"),
        absent(UnitRole(kind, "soldier")),
        absent(Unexplored(unit, ANY)),
        NearestCity(unit, city, steps),
        steps > 0,
    ).then(*empire_plan(Garrison(city, unit), "progress", 1))


@pack.rule
def spare_ship(unit: Unit, kind: UnitType, city: City, sites: int, ships: int, older: Unit) -> Rule:
    """This {kind} costs upkeep, and has nothing to explore and nobody to carry."""
    first = count(NearestCity(older, city, 0), OwnUnit(older, kind), older < unit) == 0
    return disbanding(
        unit,
        OwnUnit(unit, kind),
        UnitRole(kind, "ferry"),
        NearestCity(unit, city, 0),
        absent(Unexplored(unit, ANY)),
        absent(ferrying(unit)),
        absent(Aboard(ANY, unit, ANY)),
        Seaway(city, ANY, ANY, sites, ships),
        (sites == 0) | ((ships > sites) & first),
    )


@pack.rule
def rehome(unit: Unit, city: City, home: City, left: int, rate: int) -> Rule:
    """After upkeep {home} has {left} shields, and {city}, where the unit stands, has {rate}."""
    return when(
        Gain(Disband(unit), "shield", ANY),
        HomeCity(unit, home),
        BuildRate(home, left),
        left <= 1,
        NearestCity(unit, city, 0),
        BuildRate(city, rate),
        rate >= left + 4,
    ).then(*empire_plan(Rehome(city, unit), "shield", 5))


@pack.rule
def recall(unit: Unit, home: City, city: City, kind: UnitType) -> Rule:
    """The people of {home} are unhappy while this {kind} is in the field."""
    action = Garrison(city, unit)
    return when(
        MissedAtHome(unit, home),
        OwnUnit(unit, kind),
        UnitRole(kind, "soldier"),
        NearestCity(unit, city, ANY),
    ).then(*empire_plan(action, "luxury", 9, 6))
