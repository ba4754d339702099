"""What things cost a city to build, to buy and to grow into."""

from freeciv_tms.economy._circumstances import Circumstances
from freeciv_tms.economy._errors import look_up
from freeciv_tms.economy._outputs import percent
from freeciv_tms.game import Game, Production, Requirement

_ABOUT = {
    "building": ("Building", "BuildingGenus"),
    "unit": ("UnitType", "UnitClass", "UnitFlag", "UnitClassFlag"),
}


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
    """Half of the stock is lost in changing between a unit, an improvement and a wonder.

    The loss is reckoned from what the city was building when the turn began. Shields that units or
    gold have brought since then are kept, and so are caravans' if they could have helped the item.
    """
    game, city = place.game, place.city
    begun = city.changed_from or city.production
    if item == city.production or begun is None:
        return city.shield_stock

    def with_gifts(target: Production, safe: int, at_stake: int) -> int:
        caravans = city.caravan_shields
        if caravans and _takes_caravans(game, target):
            safe, caravans = safe + caravans, 0
        return safe + city.disbanded_shields + (at_stake + caravans) // 2

    stock = city.before_change_shields
    if begun == city.production:
        stock = max(0, city.shield_stock - with_gifts(begun, 0, 0))
    if category(game, begun) == category(game, item):
        return with_gifts(item, stock, 0)
    spared = 0
    if game.turn - city.turn_last_built <= 1:
        last = city.last_shield_surplus
        spared = _spared(stock, surplus if last is None else last)
    return with_gifts(item, spared, stock - spared)


def kept_after_finishing(stock: int, surplus: int) -> int:
    """What is left of the stock when a worklist turns to another kind of item."""
    spared = _spared(stock, surplus)
    return spared + (stock - spared) // 2


def _spared(stock: int, surplus: int) -> int:
    """Just after a city is founded or finishes something, a turn's surplus is not halved."""
    return min(stock, max(0, surplus))


def _takes_caravans(game: Game, item: Production) -> bool:
    """Whether some enabler of "Help Wonder" has nothing against the item."""
    own, other = _ABOUT[item.kind], _ABOUT["unit" if item.kind == "building" else "building"]
    unit, building = (item.name, None) if item.kind == "unit" else (None, item.name)

    def allows(req: Requirement) -> bool:
        if req.kind in own and req.range == "Local":
            return game.meets([req], unit=unit, building=building)
        return not (req.kind in other and req.present)

    helps = [enabler for enabler in game.ruleset.enablers if enabler.action == "Help Wonder"]
    return any(all(map(allows, enabler.target_reqs)) for enabler in helps)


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
