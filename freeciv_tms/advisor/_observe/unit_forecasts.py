"""What our units cost their cities, and what else they could do: upgrades, wonders and trade."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import attrs

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.forecasts import difference
from freeciv_tms.advisor._observe.ruleset_facts import roles_of, trainable
from freeciv_tms.advisor._observe.view import Section, View, plain
from freeciv_tms.engine import Fact
from freeciv_tms.game import City, Game, TradeRoute, Unit

HELP_WONDER, TRADE = "Help Wonder", "Establish Trade Route"

_OF_A_TYPE = ("UnitType", "UnitFlag", "UnitClass", "UnitClassFlag")
_PARTNERS = 3
"""How many of the largest cities that a caravan may trade with are forecast."""


def sections(view: View, towns: Sequence[Town]) -> Iterator[Section]:
    game = view.game
    for town in towns:
        if units := game.supported_by(town.city.id):
            here = town.city.position
            key = town.key, [(u.id, town.model.misses(u), u.position == here) for u in units]
            yield Section(f"the upkeep of {town.name}'s units", key, partial(_upkeep, town, units))
    yield plain("the upgrades of our soldiers", _upgrades(view))
    yield plain("the ways of our caravans", _caravans(view, towns))


def _upkeep(town: Town, units: Sequence[Unit]) -> Iterator[Fact]:
    before = town.model
    for unit in units:
        action, after = facts.Disband(facts.Unit(unit.id)), before.without_unit(unit)
        yield from difference(action, before, after)
        if saved := before.treasury_upkeep - after.treasury_upkeep:
            yield facts.Gain(action, "treasury", saved)
        if before.misses(unit) and after.luxury_margin > before.luxury_margin:
            yield facts.MissedAtHome(facts.Unit(unit.id), town.name)


def _upgrades(view: View) -> Iterator[Fact]:
    game, kinds = view.game, view.game.ruleset.unit_types
    for unit in game.units.values():
        old, city = kinds[unit.type], game.city_at(unit.position)
        if not (old.obsolete_by and isinstance(city, City) and "defender" in roles_of(old)):
            continue
        line = reversed(game.ruleset._successors(old.name))
        new = next((kind for kind in line if game.meets(kind.reqs, city=city)), old)
        if new is not old and game.can(unit, "Upgrade Unit"):
            shields = max(0, (new.cost - old.cost // 2) * game.settings.shieldbox // 100)
            price = (
                (2 * shields + shields**2 // 20) * (100 + game.effect("Upgrade_Price_Pct")) // 100
            )
            yield facts.UpgradePrice(facts.Unit(unit.id), facts.UnitType(new.name), price)


def _caravans(view: View, towns: Sequence[Town]) -> Iterator[Fact]:
    game, tiles = view.game, view.game.map.tiles
    kinds, distance = game.ruleset.unit_types, game.map.grid.distance
    helpers = helpers_of(view)
    yield from (facts.UnitRole(facts.UnitType(name), "caravan") for name in helpers)
    hosts = [town for town in towns if helpers and _builds_wonder(town)]
    for host in hosts:
        there = host.city.position
        for town in towns:
            if town is not host and tiles[town.city.position].continent == tiles[there].continent:
                yield facts.WonderNear(town.name, host.name, distance(town.city.position, there))
    for unit in (unit for unit in game.units.values() if unit.type in helpers):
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


def helpers_of(view: View) -> list[str]:
    """The kinds of unit that can add their shields to a wonder."""
    return view.recall("caravans", view.game.ruleset, partial(_helpers, view.game))


def _helpers(game: Game) -> list[str]:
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
    room = all(len(c.trade_routes) < game.effect("Max_Trade_Routes", city=c) for c in (home, city))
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
        routes = *city.trade_routes, route_to(game, other)
        game = game.with_city(attrs.evolve(city, trade_routes=routes))
    return game


def route_to(game: Game, partner: City) -> TradeRoute:
    return TradeRoute(
        partner=partner.id,
        owner=partner.owner,
        position=partner.position,
        size=partner.size,
        continent=game.map.tiles[partner.position].continent,
    )
