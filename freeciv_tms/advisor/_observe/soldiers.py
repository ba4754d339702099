"""Where our soldiers could go: the nearest city, and those that are empty or restless."""

from collections.abc import Iterator, Sequence

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact
from freeciv_tms.game import Unit

_DASH = 3  # steps; a city that is further off will not be empty on arrival
_CALLED = 2
"""How many of the nearest soldiers are offered to a city that wants one."""


def nearest_cities(view: View) -> Iterator[Fact]:
    game = view.game
    tiles, distance = game.map.tiles, game.map.grid.distance
    sites = {city.position: id for id, city in game.cities.items()}
    for unit in game.units.values():
        here = unit.position
        reachable = [
            (distance(here, site), sites[site])
            for site in ([here] if here in sites else sites)
            if here in tiles and tiles[site].continent == tiles[here].continent
        ]
        if reachable:
            steps, id = min(reachable)
            yield facts.NearestCity(facts.Unit(unit.id), view.names[id], steps)


def marches(view: View, towns: Sequence[Town]) -> Iterator[Fact]:
    """The soldiers in the field, or second in a garrison, who could come to each city."""
    game, tiles, longest = view.game, view.game.map.tiles, view.setting("army.longest_march")
    kinds, distance = game.ruleset.unit_types, game.map.grid.distance
    stacks: dict[tuple[int, int], list[Unit]] = {}
    for _, unit in sorted(game.units.items()):
        if "soldier" in roles_of(kinds[unit.type]) and unit.transported_by is None:
            stacks.setdefault(unit.position, []).append(unit)
    movable = [
        unit
        for position, stack in stacks.items()
        for unit in (stack[1:] if game.city_at(position) else stack)
        if position in tiles
    ]
    for town in towns:
        here, calmed = town.city.position, town.model.martial_law
        near = sorted(
            (steps, unit.id, unit.type)
            for unit in movable
            if tiles[unit.position].continent == tiles[here].continent
            and 0 < (steps := distance(unit.position, here)) <= longest
        )
        for steps, id, kind in near[:_CALLED]:
            action = facts.Garrison(town.name, facts.Unit(id))
            yield facts.TravelTime(action, divided_up(steps, max(1, kinds[kind].moves)))
            if calmed:
                yield facts.Gain(action, "luxury", calmed * game.ruleset.parameters.happy_cost)


def conquests(view: View) -> Iterator[Fact]:
    """The soldiers who could walk into an enemy's empty city within a few steps."""
    game, kinds, tiles = view.game, view.game.ruleset.unit_types, view.game.map.tiles
    for city in game.foreign_cities.values():
        there = city.position
        if game.relation(city.owner) != "War" or city.occupied or there not in game.map.seen:
            continue
        for unit in game.units.values():
            steps = game.map.grid.distance(unit.position, there)
            if (
                steps <= _DASH
                and "soldier" in roles_of(kinds[unit.type])
                and tiles[unit.position].continent == tiles[there].continent
            ):
                action = facts.Conquer(facts.Unit(unit.id), facts.Tile(there))
                yield facts.TravelTime(action, (steps - 1) // max(1, kinds[unit.type].moves))
