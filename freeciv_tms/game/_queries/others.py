"""Asking the ruleset about another player, of whom only a part is known.

Requirements are judged for a game's own player. So a rival gets a stand-in: a game in which it is
the player, and has just what we know it to have.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import attrs

from freeciv_tms.game._pieces import City, ForeignCity, Player, Rival

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._grid import Position
    from freeciv_tms.game._ruleset.ruleset import Requirement

_IN_PLAIN_SIGHT = frozenset({
    "None", "Terrain", "Extra", "TerrainFlag", "TerrainClass", "TerrainAlter", "ExtraFlag",
    "RoadFlag", "BaseFlag", "CityTile", "MinLatitude", "MaxLatitude", "UnitType", "UnitFlag",
    "UnitClass", "UnitClassFlag", "MinVeteran", "MinHitPoints", "MinSize", "Nation", "NationGroup",
    "MinYear", "Topology", "Wrap", "ServerSetting", "Action", "MaxUnitsOnTile",
})  # fmt: skip


def game_of(game: Game, owner: int | None) -> Game:
    """The game itself for its own player or for nobody, and a stand-in for anyone else."""
    if owner is None or owner == game.player.number:
        return game
    if owner not in game._stand_ins:
        game._stand_ins[owner] = _stand_in(game, owner)
    return game._stand_ins[owner]


def city_on(game: Game, position: Position) -> City | None:
    """The city on a tile, whoever owns it, with as much in it as is known."""
    city = game.city_at(position)
    return game_of(game, city.owner).cities[city.id] if city else None


def is_hidden(game: Game, owner: int | None, req: Requirement) -> bool:
    """Whether a stand-in's answer about this requirement may be wrong."""
    if owner is None or owner == game.player.number or req.kind in _IN_PLAIN_SIGHT:
        return False
    rival = game.rivals.get(owner)
    match req.kind:
        case "Gov":
            return rival is None or rival.government is None
        case "Tech":
            return rival is None or rival.techs is None or req.range != "Player"
        case "DiplRel":
            return req.range != "Local" or "embassy" in req.name or "vision" in req.name
        case "UnitState":
            return req.name.lower() in ("hashomecity", "transporting")
        case "Building":
            building = game.ruleset.buildings[req.name]
            shows = req.range == "City" and "VisibleByOthers" in building.flags
            return not shows and building.genus != "GreatWonder"
    return True


def _stand_in(game: Game, owner: int) -> Game:
    us, rival = game.player, game.rivals.get(owner) or Rival(number=owner, name="")
    third_parties = {
        number: attrs.evolve(other, relation=rival.relations.get(number, "Never met"))
        for number, other in game.rivals.items()
        if number != owner
    }
    theirs = attrs.evolve(
        game,
        player=Player(
            number=owner,
            name=rival.name,
            nation=rival.nation,
            government=rival.government or "",
            techs=rival.techs or frozenset(),
            barbarian=rival.barbarian,
        ),
        cities={
            city.id: _from_inside(city)
            for city in game.foreign_cities.values()
            if city.owner == owner
        },
        rivals={
            **third_parties,
            us.number: Rival(
                number=us.number, name=us.name, nation=us.nation, relation=rival.relation
            ),
        },
    )
    # A great wonder's owner is common knowledge, even if its city has never been seen.
    unplaced = City(id=0, name="", owner=owner, position=next(iter(game.map.tiles)))
    wonders = {name: unplaced for name, holder in game.wonders.items() if holder == owner}
    object.__setattr__(theirs, "_built", wonders | theirs._built)
    for shared in ("_cities_at", "_units_at"):
        object.__setattr__(theirs, shared, getattr(game, shared))
    return theirs


def _from_inside(city: ForeignCity) -> City:
    return City(
        id=city.id,
        name=city.name,
        owner=city.owner,
        position=city.position,
        size=city.size,
        buildings=city.buildings,
    )
