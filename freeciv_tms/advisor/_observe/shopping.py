"""What gold and bulbs are worth now, going by the best things that are waiting for them."""

import math
from collections.abc import Sequence

from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.prospects import Prospects
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.space import race_buildings, techs_for_the_race, turns_of_research
from freeciv_tms.advisor._observe.valuation import Claim
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact
from freeciv_tms.facts import Build, FallRisk, SettlerWait, SiteAwaits

_IN_TIME = 0.3  # the share of a wonder's worth that its tech has, since it is yet to be built
_DEAREST = 3  # doublings of the price of gold


def first_claim(
    view: View, prospects: Prospects, enemies: Sequence[Fact], bulb: float, gold: float
) -> Claim:
    """Which of tax and research should go first, given the points of a bulb and of a gold."""
    game = view.game
    risk = max((fact.percent for fact in enemies if isinstance(fact, FallRisk)), default=0)
    if game.player.gold < view.setting("defence.war_chest") and risk >= view.setting(
        "defence.arming_risk"
    ):
        return Claim("gold", 2**_DEAREST)
    if not view.wants(Build):
        return Claim()
    making = {city.production.name for city in game.cities.values() if city.production}
    if making & race_buildings(game) and not techs_for_the_race(game):
        return Claim("gold", 2**_DEAREST)
    sought = max(_worth_of_research(view, prospects), _worth_of_the_race(view))
    if gold > view.setting("government.tax_first") * max(bulb, sought):
        times = gold / (view.setting("basics.gold_price") or gold)
        return Claim("gold", 2 ** min(_DEAREST, int(math.log2(max(1, times)))))
    urgent = view.setting("statecraft.urgent_research") * view.setting("basics.science_price")
    return Claim("science" if sought >= urgent else None)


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
        price = model.buy_cost(item)
        saving = max(0, price - view.game.player.gold) / max(1, trade)  # turns
        if price > 0 and (sooner := min(missing / rate - 1, horizon) - saving) > 0:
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


def _worth_of_the_race(view: View) -> float:
    """The points of a bulb in the space race: the nearer its end, the less a purchase can repay."""
    if not (turns := turns_of_research(view)):
        return 0
    usual = view.setting("basics.science_price")
    return usual * view.setting("space_race.sprint_turns") / turns


def _points(view: View, town: Town, prospects: Prospects) -> float:
    """What the city's production will bring a turn."""
    assert town.city.production
    kind, name = town.city.production
    if kind == "building":
        if name in race_buildings(view.game):  # It is in no hurry while research goes on.
            return 0 if techs_for_the_race(view.game) else view.setting("basics.spaceship_price")
        return prospects.buildings(town).get(name, 0)
    if "settler" in roles_of(view.game.ruleset.unit_types[name]):
        ready = any(f.city == town.name and f.turns <= 1 for f in view.seen(SettlerWait))
        awaited = any(f.city == town.name for f in view.seen(SiteAwaits))
        return view.setting("basics.expansion_price") if ready and awaited else 0
    return 0
