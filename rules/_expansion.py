"""Claiming the land: a settler as soon as a city can spare the citizens, and a site awaits it.

With `growth`, `army` and `statecraft`, this is the playing agent's judgement.
"""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, when
from freeciv_tms.facts import (
    Buy,
    BuyPrice,
    CanTrain,
    CitizenCost,
    City,
    CitySize,
    Join,
    NearestCity,
    OwnUnit,
    PlanTime,
    Producing,
    SettlerWait,
    SiteAwaits,
    SiteFor,
    Tile,
    Train,
    Treasury,
    TurnsLeft,
    Unit,
    UnitRole,
    UnitType,
)
from freeciv_tms.rules._errands import buying, errand, favouring, producing

pack = Pack("expansion")

PAYBACK = 4
"""A city founded with fewer turns than this left makes up for nothing."""

SPARE = 10
"""With this many shields over, a city can make something else while it grows towards a settler."""

TURN_PRICE = 20
"""The most gold that it is worth to have a settler one turn sooner."""


@attrs.frozen
class Expanding(Fact):
    """{city} has a site to send {unit_type} to."""

    city: City
    unit_type: UnitType


@pack.rule
def expanding(city: City, unit_type: UnitType, site: Tile, turns: int, left: int) -> Rule:
    """{city} could have a city at {site} in {turns} turns, and {left} turns are left."""
    return when(
        SiteAwaits(city, site, turns),
        TurnsLeft(left),
        turns + PAYBACK <= left,
        SettlerWait(city, unit_type, ANY, ANY),
        CanTrain(city, unit_type),
    ).then(Expanding(city, unit_type))


@pack.rule
def settler_now(city: City, unit_type: UnitType, turns: int, spare: int) -> Rule:
    """A site awaits, and {city} can spare the citizens by the time that it has the shields."""
    return when(
        Expanding(city, unit_type),
        SettlerWait(city, unit_type, turns, spare),
        (spare < SPARE) | (turns <= 1),
    ).then(*producing(Train(city, unit_type), "expansion", 7))


@pack.rule
def settler_in_time(city: City, unit_type: UnitType, turns: int, spare: int) -> Rule:
    """A site awaits, though {city} must grow for {turns} turns first."""
    return when(
        Expanding(city, unit_type),
        SettlerWait(city, unit_type, turns, spare),
        spare >= SPARE,
        turns > 1,
    ).then(*producing(Train(city, unit_type), "expansion", 3))


@pack.rule
def buy_settler(
    city: City, unit_type: UnitType, wait: int, price: int, gold: int, turns: int
) -> Rule:
    """{city} can spare the citizens, and {price} gold has {unit_type} ready now, not in {turns}."""
    return when(
        Expanding(city, unit_type),
        Producing(city, unit_type),
        SettlerWait(city, unit_type, wait, ANY),
        wait <= 1,
        PlanTime(Train(city, unit_type), turns),
        BuyPrice(city, price),
        price <= TURN_PRICE * (turns - 1),
        Treasury(gold),
        price <= gold,
    ).then(*buying(Buy(city, unit_type), price, turns - 1, 7))


@pack.rule
def grow_towards_settler(city: City, unit_type: UnitType, size: int, citizens: int) -> Rule:
    """{city} is too small to spare the citizens for {unit_type}, so food comes first."""
    return when(
        Expanding(city, unit_type),
        CitySize(city, size),
        CitizenCost(unit_type, citizens),
        size <= citizens,
    ).then(*favouring(city, food=10, shield=4, trade=1))


@pack.rule
def build_settler(city: City, unit_type: UnitType, size: int, citizens: int) -> Rule:
    """{city} can spare the citizens for {unit_type}, and now needs the shields."""
    return when(
        Expanding(city, unit_type),
        CitySize(city, size),
        CitizenCost(unit_type, citizens),
        size > citizens,
    ).then(*favouring(city, food=6, shield=6, trade=1))


@pack.rule
def join(unit: Unit, unit_type: UnitType, city: City) -> Rule:
    """No site is left for unit {unit}, so its people are better off in {city}."""
    return when(
        OwnUnit(unit, unit_type),
        UnitRole(unit_type, "settler"),
        absent(SiteFor(unit, ANY, ANY, ANY)),
        NearestCity(unit, city, ANY),
    ).then(*errand(Join(city, unit), "growth", 2))
