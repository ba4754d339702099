"""Whether the ruleset lets a unit do an action, as far as the player can know.

An action is legal if one of its enablers holds of both the actor and the target, and nothing that
Freeciv itself asks is amiss. What the player cannot know is given the benefit of the doubt.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from freeciv_tms._hints import did_you_mean
from freeciv_tms.game._errors import NotFound
from freeciv_tms.game._pieces import ForeignCity
from freeciv_tms.game._queries.combat import can_stand, type_of, why_no_fight
from freeciv_tms.game._queries.others import city_on, game_of, is_hidden
from freeciv_tms.game._queries.requirements import meets
from freeciv_tms.game._queries.target import Target
from freeciv_tms.game._ruleset.keywords import AIMS, base_name

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._grid import Position
    from freeciv_tms.game._pieces import Unit
    from freeciv_tms.game._ruleset.ruleset import Enabler

_FIGHTS = ("Attack", "Suicide Attack", "Collect Ransom", "Wipe Units")
_TRADES = ("Establish Trade Route", "Enter Marketplace")
_TYPE_KINDS = ("UnitType", "UnitFlag", "UnitClass", "UnitClassFlag")


def why_cannot(game: Game, unit: Unit, action: str, target: Position | int | None) -> str | None:
    """What is known to make the action illegal, if anything is."""
    kind, aim = type_of(game, unit), game.ruleset.actions.get(action)
    if aim is None:
        if base_name(action) in AIMS:
            return f"the ruleset does not enable {action}"
        hint = did_you_mean(action, game.ruleset.actions, otherwise="see `ruleset.actions`")
        raise NotFound(f"there is no action called {action!r}{hint}")
    if isinstance(target, int):
        chosen = game.units.get(target) or game.foreign_units.get(target)
        if chosen is None:
            return f"no unit {target} is in sight"
        position, candidates = chosen.position, [chosen]
    else:
        position = unit.position if target is None else (target[0], target[1])
        candidates = [other for other in game.units_at(position) if other.id != unit.id]
    if unit.position not in game.map.tiles:
        return f"the {kind.name} stands at {unit.position}, which has never been seen"
    if position not in game.map.grid:
        return f"{position} is not on the map"
    steps = game.map.grid.distance(unit.position, position)
    if steps < aim.min_range or (aim.max_range is not None and steps > aim.max_range):
        limit = aim.min_range if steps < aim.min_range else aim.max_range
        bound = "at least" if steps < aim.min_range else "at most"
        return f"the target is at a distance of {steps}, and must be at {bound} {limit}"
    return _against(game, unit, action, position, candidates) or _why_else(
        game, unit, base_name(action), position
    )


def _against(
    game: Game, unit: Unit, action: str, position: Position, units: list[Unit]
) -> str | None:
    def judged(owner: int | None, other: Unit | None = None) -> str | None:
        return _why_not_enabled(game, unit, action, position, owner, other)

    city, tile = game.city_at(position), game.map.tiles.get(position)
    match game.ruleset.actions[action].target:
        case "city":
            return judged(city.owner) if city else f"no city is known at {position}"
        case "unit" if units:
            reasons = [judged(other.owner, other) for other in units]
            return reasons[0] if all(reasons) else None
        case "stack" if units:
            reasons = [judged(other.owner, other) for other in game.units_at(position)]
            return next(filter(None, reasons), None)
        case "stack" if isinstance(city, ForeignCity) and city.occupied:
            return judged(city.owner)
        case "unit" | "stack":
            return f"no unit is seen at {position}"
        case "tile":
            return judged(tile.owner if tile else None)
    return judged(unit.owner)


def _why_not_enabled(
    game: Game, unit: Unit, action: str, position: Position, owner: int | None, other: Unit | None
) -> str | None:
    """What the enabler that comes nearest to holding still needs."""
    # Nobody's land is not foreign: a test of the relation to its owner is asked about ourselves.
    party = unit.owner if owner is None else owner
    city = city_on(game, unit.position)
    actor = Target(game_of(game, unit.owner), city, unit.position, unit=unit, other=party)
    target = Target(
        game_of(game, owner), city_on(game, position), position, unit=other, other=unit.owner
    )
    actors_host = city.owner if city else unit.owner

    def lacking(enabler: Enabler) -> Iterator[tuple[bool, str]]:
        for req in enabler.actor_reqs:
            about = actors_host if req.range == "City" else unit.owner
            if not meets(actor, [req], possible=True) and not is_hidden(game, about, req):
                yield req.kind in _TYPE_KINDS, req.in_words()
        for req in enabler.target_reqs:
            if not meets(target, [req], possible=True) and not is_hidden(game, owner, req):
                yield False, f"{req.in_words()} at the target"

    gaps = [list(lacking(enabler)) for enabler in game.ruleset._enablers_by_action[action]]
    if not all(gaps):
        return None
    # An enabler that is meant for this type of unit says more than one that is not.
    nearest = min(gaps, key=lambda gap: (sum(of_type for of_type, _ in gap), len(gap)))
    return f"{action} by {unit.type} needs {' and '.join(words for _, words in nearest)}"


def _why_else(game: Game, unit: Unit, action: str, position: Position) -> str | None:
    """The chief conditions that Freeciv sets itself, beside the ruleset's."""
    kind, city = game.ruleset.unit_types[unit.type], game.city_at(position)
    if action in _FIGHTS:
        return why_no_fight(game, unit, position, list(game.units_at(position)))
    if action == "Conquer City" and not can_stand(game, kind, position):
        return f"{kind.name} cannot enter that city"
    if action == "Found City":
        least = game.settings.citymindist
        if any(game.map.grid.distance(position, site) < least for site in game._cities_at):
            return f"{kind.name} must be at least {least} tiles from any city"
    if action == "Upgrade Unit" and unit.owner == game.player.number:
        return _why_no_upgrade(game, unit)
    if action == "Join City" and city:
        limit = game.ruleset.parameters.add_to_size_limit
        if city.size + kind.pop_cost > limit:
            return f"joining cannot take a city beyond size {limit}"
    if action == "Home City" and city and city.id == unit.home:
        return f"{city.name} is its home already"
    if action in _TRADES and unit.owner == game.player.number and unit.home is None:
        return f"{kind.name} has no home city to trade from"
    if action in _TRADES and city and (home := game.cities.get(unit.home or 0)):
        least = game.settings.trademindist
        if city.id == home.id:
            return f"{home.name} cannot trade with itself"
        if city.owner == home.owner and game.map.grid.map_distance(home.position, position) < least:
            return f"two of our own cities must be {least} tiles apart to trade"
        if action == _TRADES[0] and any(route.partner == city.id for route in home.trade_routes):
            return f"{home.name} trades with {city.name} already"
    return None


def _why_no_upgrade(game: Game, unit: Unit) -> str | None:
    if any(game.meets(kind.reqs, possible=True) for kind in game.ruleset._successors(unit.type)):
        return None
    return f"nothing that we can build replaces {unit.type}"
