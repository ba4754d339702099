"""Seeing production through: finishing what is begun, the cost of a change, buying and selling."""

from typing import Any

import attrs

from freeciv_tms.engine import ANY, Fact, Not, Pack, Rule, absent, computed, count, either, when
from freeciv_tms.facts import (
    Action,
    Build,
    Building,
    BuildingKind,
    BuildRate,
    Buy,
    CanBuild,
    CanTrain,
    Caveat,
    Chosen,
    CitizenCost,
    City,
    CityBuildNeed,
    CostToBuy,
    DefenceBonus,
    FreshStart,
    Gain,
    Hastens,
    Invested,
    Loss,
    MostIncome,
    Obsolete,
    Plan,
    PlanCost,
    PlanNeed,
    PlanTime,
    Producing,
    Purpose,
    Resource,
    Sell,
    SettlerWait,
    ShieldCost,
    ShieldStock,
    Train,
    Treasury,
    UnderWay,
    UnitType,
)
from freeciv_tms.rules._basics.prices import GRAVE_WEIGHT
from freeciv_tms.rules._shapes import empire_plan

pack = Pack("production")

BEGUN_SHIELDS = pack.setting(
    "begun_shields", 3, 1, 200, "With this many shields put in, a building is finished."
)
MOST_WASTE = pack.setting(
    "most_waste", 5, 0, 1000, "Only an emergency may cost more shields in a change."
)


@pack.rule
def finish_building(city: City, building: Building, shields: int, stock: int) -> Rule:
    """{city} has already put {stock} shields into {building}, of {shields}."""
    return when(
        Producing(city, building),
        CanBuild(city, building),
        absent(BuildingKind(building, "coinage")),
        ShieldCost(building, shields),
        Invested(city, stock),
        stock >= BEGUN_SHIELDS,
    ).then(*empire_plan(Build(city, building), "progress", 0, stock))


@pack.rule
def finish_unit(city: City, unit_type: UnitType, shields: int, stock: int) -> Rule:
    """{city} has already put {stock} shields into {unit_type}, of {shields}."""
    return when(
        Producing(city, unit_type),
        CanTrain(city, unit_type),
        CitizenCost(unit_type, 0),
        ShieldCost(unit_type, shields),
        Invested(city, stock),
        2 * stock >= shields,
        absent(FreshStart(city)),
    ).then(*empire_plan(Train(city, unit_type), "progress", 0, stock))


@pack.rule
def under_way(city: City, item: Any, making: Action) -> Rule:
    """{city} is producing {item}."""
    building, training = Build(city, item), Train(city, item)
    return when(
        Producing(city, item),
        absent(BuildingKind(item, "coinage")),
        either(
            when(making == building, Plan(building)),
            when(making == training, Plan(training), absent(FreshStart(city))),
        ),
    ).then(UnderWay(making))


@computed
def weight_of(need: Fact) -> int:
    return getattr(need, "weight", 0)


@computed
def kept(kind: str, building: int, wonder: int) -> int:
    return 0 if kind == "coinage" else wonder if kind.endswith("wonder") else building


@attrs.frozen
class Keeps(Fact):
    """In changing so as to {action}, {city} would keep {left} of its {stock} shields."""

    city: City
    action: Action
    left: int
    stock: int


@pack.rule
def kept_for_a_building(
    city: City, building: Building, kind: Any, stock: int, plain: int, wonder: int
) -> Rule:
    """Half of the stock is lost in a change between units, buildings and wonders."""
    action = Build(city, building)
    return when(
        Plan(action),
        Invested(city, stock),
        stock > 0,
        BuildingKind(building, kind),
        ShieldStock(city, "building", plain),
        ShieldStock(city, "wonder", wonder),
    ).then(Keeps(city, action, kept(kind, plain, wonder), stock))


@pack.rule
def kept_for_a_unit(city: City, unit_type: UnitType, stock: int, left: int) -> Rule:
    """Half of the stock is lost in a change between units, buildings and wonders."""
    action = Train(city, unit_type)
    return when(
        Plan(action), Invested(city, stock), stock > 0, ShieldStock(city, "unit", left)
    ).then(Keeps(city, action, left, stock))


@pack.rule
def lost_in_a_change(city: City, action: Action, left: int, stock: int, most: int) -> Rule:
    """{city} would keep only {left} of its {stock} shields, and has a plan that keeps them all."""
    return when(
        Keeps(city, action, left, stock), left < stock, Keeps(city, ANY, most, stock), most >= stock
    ).then(PlanCost(action, stock - left, "stock"))


@computed
def with_the_loss(stock: int, left: int) -> str:
    return "which carry over" if left >= stock else f"and loses {stock - left} of them"


@pack.rule
def say_what_is_dropped(
    city: City, item: Any, stock: int, action: Action, left: int, fate: str
) -> Rule:
    """It drops {item} at {stock} shields, {fate}."""
    return when(
        Keeps(city, action, left, stock),
        stock > MOST_WASTE,
        Producing(city, item),
        action != Build(city, item),
        action != Train(city, item),
        (left < stock) | (count(FreshStart(city)) == 0),
        fate == with_the_loss(stock, left),
    ).then(Caveat(action, "the stock"))


@pack.rule
def keep_the_stock(
    city: City, kind: UnitType, stock: int, shields: int, rate: int, coinage: Building
) -> Rule:
    """It would throw away the {stock} shields in {kind}, for which a use may yet turn up."""
    action = Build(city, coinage)
    return when(
        Producing(city, kind),
        CanTrain(city, kind),
        Invested(city, stock),
        stock > MOST_WASTE,
        ShieldCost(kind, shields),
        BuildRate(city, rate),
        stock + rate < shields,
        BuildingKind(coinage, "coinage"),
        Plan(action),
    ).then(Not(Chosen(action)))


@pack.rule
def waste_nothing(action: Action, lost: int, need: Fact) -> Rule:
    """It would throw away {lost} shields, and there is no emergency."""
    return when(
        PlanCost(action, lost, "stock"),
        lost > MOST_WASTE,
        absent(PlanNeed(action, need), weight_of(need) >= GRAVE_WEIGHT),
    ).then(Not(Chosen(action)))


@attrs.frozen
class MayBuy(Fact):
    """{city} could have {item} next turn for {gold} gold, or {making} in {turns} turns."""

    city: City
    item: Building | UnitType
    gold: int
    making: Action
    turns: int


@pack.rule
def may_buy(city: City, item: Any, gold: int, making: Action, turns: int, wait: int) -> Rule:
    """{item} is planned in {city}, and would not be ready next turn."""
    ways = Build(city, item), Train(city, item)
    return when(
        CostToBuy(city, item, gold),
        either(*(when(making == each, Plan(each), PlanTime(each, turns)) for each in ways)),
        turns > 1,
        absent(SettlerWait(city, item, wait, ANY), wait > 1),
    ).then(MayBuy(city, item, gold, making, turns))


@pack.rule
def buy(
    city: City, item: Building | UnitType, gold: int, making: Action, turns: int, rate: int
) -> Rule:
    """For {gold} gold {city} has {item} next turn, not in {turns} turns."""
    action = Buy(city, item)
    return when(MayBuy(city, item, gold, making, turns), BuildRate(city, rate)).then(
        Plan(action),
        Hastens(action, making, turns - 1, (turns - 1) * rate),
        PlanNeed(action, Purpose("treasury", 1)),
    )


@pack.rule
def buy_tomorrow(city: City, item: Any, rate: int, need: Fact) -> Rule:
    """With nothing in stock the price is double, so {city} does better to buy next turn."""
    action = Buy(city, item)
    return when(
        Plan(action),
        ShieldStock(city, "unit", 0),
        ShieldStock(city, "building", 0),
        BuildRate(city, rate),
        rate > 0,
        absent(PlanNeed(action, need), weight_of(need) >= GRAVE_WEIGHT),
    ).then(Not(Chosen(action)))


@pack.rule
def buy_in_an_emergency(
    city: City,
    item: Building | UnitType,
    gold: int,
    making: Action,
    resource: Resource,
    amount: int,
) -> Rule:
    """{city} needs {resource} at once, and the treasury can pay the {gold} gold for {item}."""
    need = CityBuildNeed(city, resource, amount, 10)
    return when(MayBuy(city, item, gold, making, ANY), PlanNeed(making, need)).then(
        PlanNeed(Buy(city, item), need)
    )


@pack.rule
def price(city: City, item: Building | UnitType, gold: int) -> Rule:
    """{item} costs {gold} gold, and is ready next turn."""
    action = Buy(city, item)
    return when(Plan(action), CostToBuy(city, item, gold)).then(
        PlanCost(action, gold, "price"), PlanTime(action, 1)
    )


@pack.rule
def gain_of_buying(city: City, item: Any, resource: Resource, amount: int) -> Rule:
    """What is bought gives as much as if it were made."""
    return when(
        CostToBuy(city, item, ANY),
        either(*(Gain(way(city, item), resource, amount) for way in (Build, Train))),
    ).then(Gain(Buy(city, item), resource, amount))


@pack.rule
def loss_of_buying(city: City, item: Any, resource: Resource, amount: int) -> Rule:
    """What is bought takes as much as if it were made."""
    return when(
        CostToBuy(city, item, ANY),
        either(*(Loss(way(city, item), resource, amount) for way in (Build, Train))),
    ).then(Loss(Buy(city, item), resource, amount))


@pack.rule
def sell_obsolete(city: City, building: Building) -> Rule:
    """{building} is obsolete, and still costs {city} its upkeep."""
    action = Sell(city, building)
    return when(Obsolete(city, building), Gain(action, "price", ANY)).then(
        Plan(action), PlanNeed(action, Purpose("treasury", 5))
    )


@pack.rule
def sell_to_stay_solvent(city: City, building: Building, income: int, gold: int) -> Rule:
    """No tax covers our upkeep, and {building} adds nothing to the output or order of {city}."""
    action = Sell(city, building)
    return when(
        MostIncome(income),
        Treasury(gold),
        gold + 10 * income < 0,
        Gain(action, "price", ANY),
        absent(DefenceBonus(building, ANY)),
    ).then(Plan(action), PlanNeed(action, Purpose("treasury", 8)))
