"""Claiming the land: a settler as soon as a city can spare the citizens, and a site awaits it."""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, count, either, when
from freeciv_tms.facts import (
    CanTrain,
    CitizenCost,
    City,
    CityAt,
    CitySize,
    FreshStart,
    GovernmentTrait,
    Join,
    JoinLimit,
    Landing,
    MaxSize,
    NearestCity,
    Overstretch,
    OwnUnit,
    Pickup,
    Producing,
    Raided,
    Seaway,
    SettlerWait,
    SiteAwaits,
    SiteFor,
    Tile,
    Train,
    TurnsLeft,
    Unit,
    UnitRole,
    UnitType,
)
from freeciv_tms.rules._shapes import city_plan, empire_plan

pack = Pack("expansion")

PAYBACK_TURNS = pack.setting(
    "payback_turns", 4, 0, 100, "No city is founded with fewer turns than this left."
)
SPARE_SHIELDS = pack.setting(
    "spare_shields", 10, 0, 200, "A settler waits if its city would gather this many too many."
)
MOST = pack.setting("most_cities", 200, 1, 1000, "No settler is trained beyond this many cities.")
ENOUGH_CITIES = pack.setting(
    "enough_cities", 26, 1, 1000, "With this many cities, growth by rapture goes before settling."
)
SETTLER_SIZE = pack.setting(
    "settler_size", 5, 2, 30, "With enough cities, only those of this size train settlers."
)
MOST_UNREST = pack.setting(
    "most_unrest", 34, 0, 10000, "No city is added that would cost the others this much luxury."
)


@attrs.frozen
class Expanding(Fact):
    """{city} has a site to send {unit_type} to."""

    city: City
    unit_type: UnitType


@attrs.frozen
class SettlerBegun(Fact):
    """{city} has begun a settler."""

    city: City


@pack.rule
def settler_begun(city: City, kind: UnitType) -> Rule:
    """{city} is training {kind}, and not merely because it has just finished one."""
    return when(Producing(city, kind), UnitRole(kind, "settler"), absent(FreshStart(city))).then(
        SettlerBegun(city)
    )


@pack.rule
def expanding(
    city: City,
    unit_type: UnitType,
    site: Tile,
    turns: int,
    left: int,
    kind: UnitType,
    size: int,
    most: int,
    luxury: int,
    other: City,
) -> Rule:
    """{city} could have a city at {site} in {turns} turns."""
    coming = count(CityAt(ANY, ANY)) + count(UnitRole(kind, "settler"), OwnUnit(ANY, kind))
    return when(
        SiteAwaits(city, site, turns),
        TurnsLeft(left),
        turns + PAYBACK_TURNS <= left,
        coming < MOST,
        absent(
            GovernmentTrait(ANY, "rapture"),
            coming + count(SettlerBegun(ANY)) >= ENOUGH_CITIES,
            CitySize(city, size),
            size < SETTLER_SIZE,
            absent(SettlerBegun(city)),
        ),
        absent(
            Overstretch(most, luxury),
            luxury >= MOST_UNREST,
            coming + count(SettlerBegun(other), other != city) >= most,
        ),
        absent(Raided(city), absent(SettlerBegun(city))),
        SettlerWait(city, unit_type, ANY, ANY),
        CanTrain(city, unit_type),
    ).then(Expanding(city, unit_type))


@pack.rule
def settler_now(city: City, unit_type: UnitType, turns: int, spare: int) -> Rule:
    """A site awaits, and {city} can spare the citizens by the time that it has the shields."""
    return when(
        Expanding(city, unit_type),
        SettlerWait(city, unit_type, turns, spare),
        (spare < SPARE_SHIELDS) | (turns <= 1),
    ).then(*city_plan(Train(city, unit_type), "expansion", 7))


@pack.rule
def settler_in_time(city: City, unit_type: UnitType, turns: int, spare: int) -> Rule:
    """A site awaits, though {city} must grow for {turns} turns first."""
    return when(
        Expanding(city, unit_type),
        SettlerWait(city, unit_type, turns, spare),
        spare >= SPARE_SHIELDS,
        turns > 1,
    ).then(*city_plan(Train(city, unit_type), "expansion", 2))


@pack.rule
def join(
    unit: Unit,
    unit_type: UnitType,
    city: City,
    size: int,
    people: int,
    limit: int,
    sites: int,
    ships: int,
) -> Rule:
    """No site is left for unit {unit}, so its people are better off in {city}."""
    return when(
        OwnUnit(unit, unit_type),
        UnitRole(unit_type, "settler"),
        absent(SiteFor(unit, ANY, ANY, ANY)),
        absent(Pickup(unit, ANY, ANY, ANY, ANY)),
        absent(Landing(unit, ANY, ANY, ANY, ANY)),
        absent(Seaway(ANY, ANY, ANY, sites, ships), sites > 0, ships > 0),
        NearestCity(unit, city, ANY),
        CitySize(city, size),
        CitizenCost(unit_type, people),
        absent(either(JoinLimit(limit), MaxSize(city, limit)), size + people > limit),
    ).then(*empire_plan(Join(city, unit), "citizens", 2))
