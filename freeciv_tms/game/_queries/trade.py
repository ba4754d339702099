"""What a trade route is worth, as common/traderoutes.c has it."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from freeciv_tms.game._ruleset.parameters import Goods

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._pieces import City, TradeRoute

_KINDS = {"Alliance": "Ally", "War": "Enemy", "Team": "Team"}


class RouteTerms(NamedTuple):
    """What decides a route's value at one end, before that city's bonus."""

    worth: int  # twelfths of a trade point, under the classic style of revenue
    kind_percent: int
    goods_percent: int
    least: int

    @property
    def value(self) -> int:
        """The trade that it gives."""
        base = self.worth * self.kind_percent // 100 // 12
        return max(base * self.goods_percent // 100, self.least)


def route_terms(game: Game, city: City, route: TradeRoute) -> RouteTerms:
    """The terms of a route, by what it records of its far end."""
    rules, settings, grid = game.ruleset.parameters, game.settings, game.map.grid
    here, domestic = city.position, route.owner == city.owner
    kind = "National" if domestic else _KINDS.get(game.relation(route.owner), "IN")
    overseas = "IC" if route.continent != game.map.tiles[here].continent else ""
    kind_percent = rules.trade_pct.get(kind + overseas, 100)
    too_near = domestic and grid.map_distance(here, route.position) < settings.trademindist
    if too_near or kind_percent <= 0:
        return RouteTerms(0, 0, 0, 0)
    goods = rules.goods.get(route.goods or "", Goods())
    share = goods.to_pct if route.direction == "To" else goods.from_pct
    steps, relative = grid.distance(here, route.position), settings.tradeworldrelpct
    scaled = steps * 40 // max(grid.width, grid.height)
    length = ((100 - relative) * steps + relative * scaled) // 100
    least = rules.min_trade_route_val if share > 0 else 0
    return RouteTerms(length + city.size + route.size, kind_percent, share, least)
