"""What gold and bulbs are worth now, going by the best things that are waiting for them."""

from collections.abc import Sequence

from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.enemies import is_under_attack
from freeciv_tms.advisor._observe.prospects import Prospects
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.space import of_the_race
from freeciv_tms.advisor._observe.valuation import Claim
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.facts import Build, SettlerWait, SiteAwaits

_IN_TIME = 0.3  # the share of a wonder's worth that its tech has, since it is yet to be built

_SAVING = 8
"""A purchase is not saved for if it would take all our trade for more turns than this."""


def first_claim(view: View, prospects: Prospects, bulb: float, gold: float) -> Claim:
    """Which of tax and research should go first, given the points of a bulb and of a gold."""
    game = view.game
    if game.player.gold < view.setting("defence.war_chest") and is_under_attack(game):
        return "gold"
    if not view.wants(Build):
        return None
    urgent = view.setting("statecraft.zeal") * view.setting("basics.science_price")
    sought = _worth_of_research(view, prospects)
    large = sum(city.size for city in game.cities.values()) >= view.setting("space_race.citizens")
    if large and (buildings := of_the_race(game)):
        kinds = game.ruleset.buildings
        techs = {req.name for name in buildings for req in kinds[name].reqs if req.kind == "Tech"}
        begun = any(
            city.production and city.production.name in buildings for city in game.cities.values()
        )
        if begun or techs <= game.player.techs:
            return "gold"
        sought = max(sought, urgent)
    if gold > view.setting("government.thrift") * max(bulb, sought):
        return "gold"
    return "science" if sought >= urgent else None


def worth_of_gold(view: View, towns: Sequence[Town], prospects: Prospects) -> float:
    """The points for each piece of gold of the best purchase that a turn's trade would not cover.

    It is 0 if the treasury and that trade could finish all that is being made.
    """
    trade = sum(town.model.report.surplus.trade for town in towns)
    horizon, shield = view.setting("basics.horizon"), view.setting("basics.shield_price")
    offers = []
    for town in towns:
        item, model = town.city.production, town.model
        if item is None or model.makes_coinage:
            continue
        rate, missing = max(1, town.build_rate), model.build_cost(item) - town.city.shield_stock
        sooner, price = min(missing / rate - 1, horizon), model.buy_cost(item)
        if sooner > 0 and 0 < price <= view.game.player.gold + _SAVING * trade:
            a_turn = _points(view, town, prospects) + shield * town.build_rate
            offers.append((a_turn * sooner / price, price))
    means = view.game.player.gold + trade // 2
    for points, price in sorted(offers, reverse=True):
        if (means := means - price) < 0:
            return round(points, 1)
    return 0


def _worth_of_research(view: View, prospects: Prospects) -> float:
    """The points for each bulb of the research that opens the best wonder."""
    game, worths = view.game, [0.0]
    for name, points in prospects.later_wonders.items():
        techs = (req.name for req in game.ruleset.buildings[name].reqs if req.kind == "Tech")
        if bulbs := sum(map(game.bulbs_to, techs)):
            worths.append(points * view.setting("basics.horizon") * _IN_TIME / bulbs)
    return max(worths)


def _points(view: View, town: Town, prospects: Prospects) -> float:
    """What the city's production will bring a turn."""
    assert town.city.production
    kind, name = town.city.production
    if kind == "building":
        if name in of_the_race(view.game):
            return view.setting("basics.spaceship_price")
        return prospects.buildings(town).get(name, 0)
    if "settler" in roles_of(view.game.ruleset.unit_types[name]):
        ready = any(f.city == town.name and f.turns <= 1 for f in view.seen(SettlerWait))
        awaited = any(f.city == town.name for f in view.seen(SiteAwaits))
        return view.setting("basics.expansion_price") if ready and awaited else 0
    return 0
