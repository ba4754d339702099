"""What things cost a city to build, to buy and to grow into."""

from freeciv_tms.economy._circumstances import Circumstances
from freeciv_tms.economy._errors import look_up
from freeciv_tms.economy._outputs import percent
from freeciv_tms.game import Game, Production


def granary_size(game: Game, size: int) -> int:
    rules = game.ruleset.parameters
    listed = rules.granary_food_ini[:size]
    food = listed[-1] + (size - len(listed)) * rules.granary_food_inc
    return max(1, food * game.settings.foodbox // 100)


def build_cost(place: Circumstances, item: Production) -> int:
    ruleset = place.game.ruleset
    if item.kind == "unit":
        listed = look_up(ruleset.unit_types, item.name, "unit type").cost
    else:
        listed = look_up(ruleset.buildings, item.name, "building").cost
    cost = percent(listed, 100 + _price_effect(place, item, "Build"))
    return max(1, cost * place.game.settings.shieldbox // 100)


def buy_cost(place: Circumstances, item: Production, stock: int) -> int:
    """Two gold a shield, more for a unit, and twice that for something not yet begun."""
    missing = max(0, build_cost(place, item) - stock)
    if is_coinage(place.game, item):
        return 0
    gold = 2 * missing + (missing**2 // 20 if item.kind == "unit" else 0)
    return percent(gold if stock else 2 * gold, 100 + _price_effect(place, item, "Buy"))


def shields_towards(place: Circumstances, item: Production, surplus: int) -> int:
    """Half of the stock is lost in changing between a unit, an improvement and a wonder."""
    game, city = place.game, place.city
    begun = city.changed_from or city.production
    if item == city.production or begun is None:
        return city.shield_stock
    stock = city.shield_stock if begun == city.production else city.before_change_shields
    if is_coinage(game, begun) or category(game, begun) == category(game, item):
        return stock
    if game.turn - city.turn_last_built <= 1:
        return kept_after_finishing(stock, surplus)
    return stock // 2


def kept_after_finishing(stock: int, surplus: int) -> int:
    """Just after something is finished, a turn's surplus is spared when the stock is halved."""
    spared = min(stock, max(0, surplus))
    return spared + (stock - spared) // 2


def _price_effect(place: Circumstances, item: Production, verb: str) -> int:
    if item.kind == "unit":
        return place.effects.about(place.game, f"Unit_{verb}_Cost_Pct", unit=item.name)
    return place.effects.about(place.game, f"Building_{verb}_Cost_Pct", building=item.name)


def is_coinage(game: Game, item: Production) -> bool:
    if item.kind == "unit":
        return False
    building = game.ruleset.buildings[item.name]
    return building.genus == "Convert" or "Gold" in building.flags


def category(game: Game, item: Production) -> str:
    if item.kind == "unit":
        return "unit"
    wonder = look_up(game.ruleset.buildings, item.name, "building").is_wonder
    return "wonder" if wonder else "improvement"
