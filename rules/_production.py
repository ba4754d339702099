"""Seeing production through: finishing what is begun, buying it, and what comes next."""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, count, total, when
from freeciv_tms.facts import (
    Action,
    Build,
    Building,
    BuildingKind,
    BuildRate,
    Buy,
    BuyPrice,
    CanBuild,
    CanTrain,
    CitizenCost,
    City,
    CityBuildNeed,
    CityGoal,
    CitySize,
    Gain,
    Invested,
    Loss,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    PlanTime,
    Producing,
    Resource,
    ShieldCost,
    Train,
    Trainable,
    Treasury,
    UnitType,
    Worklist,
)
from freeciv_tms.rules._basics import ahead

pack = Pack("production")


@attrs.frozen
class Hastens(Fact):
    """To {purchase} is a quicker way to {making}."""

    purchase: Buy
    making: Action


@attrs.frozen
class NearlyDone(Fact):
    """{city} finishes {item} next turn."""

    city: City
    item: Building | UnitType


@attrs.frozen
class Priority(Fact):
    """For its shields, {building} is worth {worth} to {city}."""

    city: City
    building: Building
    worth: int


@attrs.frozen
class Queued(Fact):
    """{building} has {place} better buildings before it in {city}."""

    city: City
    building: Building
    place: int


# Work in progress


@pack.rule
def finish_building(city: City, building: Building, shields: int, stock: int) -> Rule:
    """{city} has already put {stock} shields into {building}, of {shields}."""
    action = Build(city, building)
    return when(
        Producing(city, building),
        CanBuild(city, building),
        absent(BuildingKind(building, "coinage")),
        ShieldCost(building, shields),
        Invested(city, stock),
        3 * stock >= shields,
    ).then(Plan(action), PlanBenefit(action, stock, "progress"))


@pack.rule
def finish_unit(
    city: City, unit_type: UnitType, shields: int, stock: int, citizens: int, size: int
) -> Rule:
    """{city} has already put {stock} shields into {unit_type}, of {shields}."""
    action = Train(city, unit_type)
    return when(
        Producing(city, unit_type),
        CanTrain(city, unit_type),
        ShieldCost(unit_type, shields),
        Invested(city, stock),
        2 * stock >= shields,
        absent(CitizenCost(unit_type, citizens), CitySize(city, size), size <= citizens),
    ).then(Plan(action), PlanBenefit(action, stock, "progress"))


@pack.rule
def nearly_done(city: City, item: Building | UnitType, shields: int, stock: int, rate: int) -> Rule:
    """{item} costs {shields} shields; {city} has {stock} and makes {rate} a turn."""
    return when(
        Producing(city, item),
        ShieldCost(item, shields),
        Invested(city, stock),
        BuildRate(city, rate),
        stock + rate >= shields,
    ).then(NearlyDone(city, item))


@pack.rule
def building_in_hand(city: City, building: Building) -> Rule:
    """{city} is producing {building}, and would not finish it next turn."""
    return when(
        Producing(city, building), BuildingKind(building, ANY), absent(NearlyDone(city, building))
    ).then(Hastens(Buy(city, building), Build(city, building)))


@pack.rule
def unit_in_hand(city: City, unit_type: UnitType) -> Rule:
    """{city} is producing {unit_type}, and would not finish it next turn."""
    return when(
        Producing(city, unit_type), Trainable(unit_type), absent(NearlyDone(city, unit_type))
    ).then(Hastens(Buy(city, unit_type), Train(city, unit_type)))


@pack.rule
def gain_of_buying(purchase: Buy, making: Action, resource: Resource, amount: int) -> Rule:
    """What is bought gives as much as if it were made."""
    return when(Hastens(purchase, making), Gain(making, resource, amount)).then(
        Gain(purchase, resource, amount)
    )


@pack.rule
def loss_of_buying(purchase: Buy, making: Action, resource: Resource, amount: int) -> Rule:
    """What is bought takes as much as if it were made."""
    return when(Hastens(purchase, making), Loss(making, resource, amount)).then(
        Loss(purchase, resource, amount)
    )


@pack.rule
def buy_in_need(
    city: City,
    item: Building | UnitType,
    resource: Resource,
    amount: int,
    weight: int,
    price: int,
    gold: int,
) -> Rule:
    """{city} needs {resource} badly, and the treasury can pay the {price} gold for {item}."""
    need, action = CityBuildNeed(city, resource, amount, weight), Buy(city, item)
    return when(
        need,
        weight >= 9,
        Gain(action, resource, ANY),
        BuyPrice(city, price),
        Treasury(gold),
        price <= gold,
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def buy_when_rich(
    city: City,
    item: Building | UnitType,
    resource: Resource,
    amount: int,
    weight: int,
    price: int,
    gold: int,
) -> Rule:
    """{city} wants {item}, and its price of {price} gold is at most a third of the treasury."""
    need, action = CityBuildNeed(city, resource, amount, weight), Buy(city, item)
    return when(
        need, Gain(action, resource, ANY), BuyPrice(city, price), Treasury(gold), 3 * price <= gold
    ).then(Plan(action), PlanNeed(action, need))


@pack.rule
def price(city: City, item: Building | UnitType, gold: int) -> Rule:
    """{item} costs {gold} gold, and is ready next turn."""
    action = Buy(city, item)
    return when(Plan(action), BuyPrice(city, gold)).then(
        PlanCost(action, gold, "price"), PlanTime(action, 1)
    )


# The order of buildings


@pack.rule
def priority(
    city: City,
    building: Building,
    shields: int,
    resource: Resource,
    weight: int,
    gain: int,
    loss: int,
    gold_weight: int,
) -> Rule:
    """{building} gives {city} more than its upkeep takes."""
    action = Build(city, building)
    worth = total(
        weight * gain, CityBuildNeed(city, resource, ANY, weight), Gain(action, resource, gain)
    ) - gold_weight * total(loss, Loss(action, "gold", loss))
    return when(
        CanBuild(city, building),
        BuildingKind(building, "improvement"),
        CityGoal(city, "gold", gold_weight),
        worth > 0,
        ShieldCost(building, shields),
    ).then(Priority(city, building, 100 * worth // shields))


@pack.rule
def place_in_queue(city: City, building: Building, worth: int, other: Building, more: int) -> Rule:
    """The buildings that {city} wants are ranked by their worth for their shields."""
    before = count(Priority(city, other, more), ahead(more, other, worth, building))
    return when(Priority(city, building, worth)).then(Queued(city, building, before))


@pack.rule
def queue_two(city: City, first: Building, second: Building) -> Rule:
    """For their shields, {first} and then {second} do most for {city}."""
    action = Worklist(city, (first, second))
    return when(Queued(city, first, 0), Queued(city, second, 1), absent(Queued(city, ANY, 2))).then(
        Plan(action), PlanTime(action, 0), PlanBenefit(action, 2, "progress")
    )


@pack.rule
def queue_three(city: City, first: Building, second: Building, third: Building) -> Rule:
    """For their shields, {first}, {second} and then {third} do most for {city}."""
    action = Worklist(city, (first, second, third))
    return when(Queued(city, first, 0), Queued(city, second, 1), Queued(city, third, 2)).then(
        Plan(action), PlanTime(action, 0), PlanBenefit(action, 3, "progress")
    )
