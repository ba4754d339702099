"""The trade routes that our cities could open with one another."""

from collections.abc import Iterator

from freeciv_tms import facts
from freeciv_tms.advisor._observe.ruleset_facts import discovered
from freeciv_tms.advisor._observe.unit_forecasts import helpers_of, route_to
from freeciv_tms.advisor._observe.view import Section, View
from freeciv_tms.engine import Fact
from freeciv_tms.game import City, Game


def sections(view: View) -> Iterator[Section]:
    game = view.game
    known = {kind.name for kind in discovered(game.ruleset, game.player.techs)}
    if not known.isdisjoint(helpers_of(view)):
        ends = [(city.size, city.trade_routes) for city in game.cities.values()]
        key = view.sites, ends, game.player.techs, view.wishes
        yield Section("the trade routes to be had", key, lambda: _openings(view))


def _openings(view: View) -> Iterator[Fact]:
    game, tiles, longest = view.game, view.game.map.tiles, view.setting("wonders.trade_haul")
    open_to_more = [
        city
        for city in game.cities.values()
        if len(city.trade_routes) < game.effect("Max_Trade_Routes", city=city)
    ]
    for home in open_to_more:
        linked, _land = (
            {route.partner for route in home.trade_routes},
            tiles[home.position].continent,
        )
        trades = (
            _trade(game, home, partner)
            for partner in open_to_more
            if partner is not home and partner.id not in linked
            if tiles[partner.position].continent == tiles[home.position].continent
            and game.map.grid.distance(home.position, partner.position) <= longest
        )
        if trade := max(trades, default=0):
            yield facts.RouteAwaits(view.names[home.id], trade)


def _trade(game: Game, one: City, other: City) -> int:
    ends = (one, other), (other, one)
    return sum(game._route_terms(here, route_to(game, there)).value for here, there in ends)
