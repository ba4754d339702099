"""What caravans could do: add their shields to a wonder, or open a route between our cities."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations, islice

import attrs

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.ruleset_facts import discovered, roles_of, trainable
from freeciv_tms.advisor._observe.view import Section, View, plain
from freeciv_tms.engine import Fact
from freeciv_tms.game import City, Game, TradeRoute, Unit

HELP_WONDER, TRADE = "Help Wonder", "Establish Trade Route"

_OF_A_TYPE = ("UnitType", "UnitFlag", "UnitClass", "UnitClassFlag")
_PARTNERS = 3
"""How many of the largest cities that a caravan may trade with are forecast."""


def sections(view: View, towns: Sequence[Town]) -> Iterator[Section]:
    game = view.game
    yield plain("the ways of our caravans", _journeys(view, towns))
    known = {kind.name for kind in discovered(game.ruleset, game.player.techs)}
    if not known.isdisjoint(_caravan_types(view)):
        ends = [(city.size, city.trade_routes) for city in game.cities.values()]
        key = view.sites, ends, game.player.techs, view.wishes
        yield Section("the trade routes to be had", key, partial(_openings, view))


def _openings(view: View) -> Iterator[Fact]:
    """The best route of each city, by its terms alone: there are too many pairs for the model."""
    game, longest, best = view.game, view.setting("wonders.longest_route"), Counter[int]()
    ends = [(city, _route_to(game, city)) for city in game.cities.values() if _has_room(game, city)]
    for (one, to_one), (other, to_other) in combinations(ends, 2):
        if (
            to_one.continent == to_other.continent
            and game.map.grid.distance(one.position, other.position) <= longest
            and all(route.partner != other.id for route in one.trade_routes)
        ):
            trade = game._route_terms(one, to_other).value + game._route_terms(other, to_one).value
            for city in (one, other):
                best[city.id] = max(best[city.id], trade)
    return (facts.RouteAwaits(view.names[id], trade) for id, trade in best.items() if trade)


def _has_room(game: Game, city: City) -> bool:
    return len(city.trade_routes) < game.effect("Max_Trade_Routes", city=city)


def _journeys(view: View, towns: Sequence[Town]) -> Iterator[Fact]:
    game, tiles = view.game, view.game.map.tiles
    kinds, distance = game.ruleset.unit_types, game.map.grid.distance
    caravans = _caravan_types(view)
    yield from (facts.UnitRole(facts.UnitType(name), "caravan") for name in caravans)
    hosts = [town for town in towns if caravans and _builds_wonder(town)]
    for host in hosts:
        there = host.city.position
        for town in towns:
            if town is not host and tiles[town.city.position].continent == tiles[there].continent:
                yield facts.WonderNear(town.name, host.name, distance(town.city.position, there))
    for unit in (unit for unit in game.units.values() if unit.type in caravans):
        id, moves = facts.Unit(unit.id), max(1, kinds[unit.type].moves)
        ashore = [
            t for t in towns if tiles[t.city.position].continent == tiles[unit.position].continent
        ]
        action: facts.Action
        for host in (town for town in ashore if town in hosts):
            action = facts.HelpWonder(host.name, id)
            yield facts.TravelTime(
                action, divided_up(distance(unit.position, host.city.position), moves)
            )
        by_size = sorted(ashore, key=lambda town: -town.city.size)
        for town in islice((t for t in by_size if _may_trade(game, unit, t.city)), _PARTNERS):
            action = facts.OpenRoute(town.name, id)
            if (gain := _trade_gain(view, game.cities[unit.home or 0], town.city)) > 0:
                yield facts.Gain(action, "empire", gain)
                yield facts.TravelTime(
                    action, divided_up(distance(unit.position, town.city.position), moves)
                )


def _caravan_types(view: View) -> list[str]:
    """The kinds of unit that can add their shields to a wonder."""
    return view.recall("caravans", view.game.ruleset, partial(_able_to_help, view.game))


def _able_to_help(game: Game) -> list[str]:
    ways = [
        [req for req in enabler.actor_reqs if req.kind in _OF_A_TYPE]
        for enabler in game.ruleset.enablers
        if enabler.action == HELP_WONDER
    ]
    return [
        kind.name
        for kind in trainable(game.ruleset)
        if not kind.is_military
        and not any(roles_of(kind))
        and any(game.meets(reqs, unit=kind.name) for reqs in ways)
    ]


def _builds_wonder(town: Town) -> bool:
    item, kinds = town.city.production, town.game.ruleset.buildings
    return bool(item and item.kind == "building" and kinds[item.name].genus == "GreatWonder")


def _may_trade(game: Game, unit: Unit, city: City) -> bool:
    if (home := game.cities.get(unit.home or 0)) is None:
        return False
    room = _has_room(game, home) and _has_room(game, city)
    there = attrs.evolve(unit, position=city.position, moves_left=1)
    return room and game.can(there, TRADE, city.position)


def _trade_gain(view: View, home: City, partner: City) -> int:
    linked = with_route(view.game, home, partner).cities
    after = view.economy._with_cities({id: linked[id] for id in (home.id, partner.id)})
    return sum(
        after.city(id).report.surplus.trade - view.economy.city(id).report.surplus.trade
        for id in (home.id, partner.id)
    )


def with_route(game: Game, home: City, partner: City) -> Game:
    """The game with a trade route between two of our cities."""
    for city, other in ((home, partner), (partner, home)):
        routes = *city.trade_routes, _route_to(game, other)
        game = game.with_city(attrs.evolve(city, trade_routes=routes))
    return game


def _route_to(game: Game, partner: City) -> TradeRoute:
    return TradeRoute(
        partner=partner.id,
        owner=partner.owner,
        position=partner.position,
        size=partner.size,
        continent=game.map.tiles[partner.position].continent,
    )
