"""Requirements about tiles: one tile, its neighbours, or all that a city reaches.

A range takes in the tile itself, and only tiles that the player knows.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from freeciv_tms.game._queries.target import Target, Test, of_city

if TYPE_CHECKING:
    from freeciv_tms.game._game import Game
    from freeciv_tms.game._grid import Position
    from freeciv_tms.game._map import Tile
    from freeciv_tms.game._pieces import City
    from freeciv_tms.game._ruleset.ruleset import Requirement, Terrain

    TileTest = Callable[[Target, Position, Tile], bool]


def _in_range(req: Requirement, holds: TileTest) -> Test | None:
    def here(target: Target) -> bool | None:
        position, tile = target.position, target.tile
        return None if position is None or tile is None else holds(target, position, tile)

    def among(target: Target, positions: tuple[Position, ...]) -> bool:
        tiles = target.game.map.tiles
        return any(holds(target, p, tiles[p]) for p in positions if p in tiles)

    def nearby(target: Target) -> bool | None:
        if target.position is None:
            return None
        grid = target.game.map.grid
        ring = grid.neighbours if req.range == "Adjacent" else grid.cardinal_neighbours
        return bool(here(target)) or among(target, ring(target.position))

    def in_reach(game: Game, city: City) -> bool:
        return among(Target(game, city), game.map.grid.within(city.position, city.radius_sq))

    if req.range in ("Tile", "Local"):
        return here
    return nearby if req.range in ("Adjacent", "CAdjacent") else of_city(req, in_reach)


def _of_terrain(req: Requirement, holds: Callable[[Terrain], bool]) -> Test | None:
    return _in_range(req, lambda t, _, tile: holds(t.game.ruleset.terrains[tile.terrain]))


def _terrain_class(req: Requirement) -> Test | None:
    oceanic = req.name.lower() == "oceanic"
    return _of_terrain(req, lambda terrain: terrain.oceanic == oceanic)


_ALTERATIONS: dict[str, Callable[[Terrain], bool]] = {
    "canirrigate": lambda terrain: terrain.irrigation_time > 0,
    "canmine": lambda terrain: terrain.mining_time > 0,
    "canroad": lambda terrain: terrain.road_time > 0,
    "canbase": lambda terrain: terrain.base_time > 0,
}


def _alteration(req: Requirement) -> Test | None:
    possible = _ALTERATIONS.get(req.name.lower())
    return _of_terrain(req, possible) if possible else None


def _extra_flag(req: Requirement) -> Test | None:
    def flagged(target: Target, position: Position, tile: Tile) -> bool:
        extras = [target.game.ruleset.extras[name] for name in tile.extras]
        if req.kind == "RoadFlag":
            return any(extra.road and req.name in extra.road.flags for extra in extras)
        return any(req.name in extra.flags for extra in extras)

    return _in_range(req, flagged)


def _is_centre(target: Target, position: Position, tile: Tile) -> bool:
    if target.city is not None:
        return position == target.city.position
    return target.game.city_at(position) is not None


def _same_continent(target: Target, position: Position, tile: Tile) -> bool:
    home = target.game.map.tiles.get(target.city.position) if target.city else None
    return home is not None and home.continent == tile.continent


_CITY_TILES: dict[str, TileTest] = {
    "center": _is_centre,
    "claimed": lambda target, position, tile: tile.owner is not None,
    "worked": lambda target, position, tile: tile.worked_by is not None,
    "same continent": _same_continent,
}


def _city_tile(req: Requirement) -> Test | None:
    holds = _CITY_TILES.get(req.name.lower())
    return _in_range(req, holds) if holds else None


def _max_units(req: Requirement) -> Test | None:
    most = int(req.name)

    def few_enough(target: Target, position: Position, tile: Tile) -> bool:
        garrison = getattr(target.game.city_at(position), "occupied", False)  # hidden, if foreign
        return max(len(target.game.units_at(position)), garrison) <= most

    return _in_range(req, few_enough)


def _latitude(req: Requirement) -> Test | None:
    bound = int(req.name)

    def within_bound(target: Target, position: Position, tile: Tile) -> bool:
        game = target.game
        southness = game.map.grid._southness(position)
        north, south = game.settings.northlatitude, game.settings.southlatitude
        latitude = int(north * (1 - southness) + south * southness)
        return latitude >= bound if req.kind == "MinLatitude" else latitude <= bound

    return _in_range(req, within_bound)


TILE_TESTS: dict[str, Callable[[Requirement], Test | None]] = {
    "Terrain": lambda req: _in_range(req, lambda t, _, tile: tile.terrain == req.name),
    "Extra": lambda req: _in_range(req, lambda t, _, tile: req.name in tile.extras),
    "TerrainFlag": lambda req: _of_terrain(req, lambda terrain: req.name in terrain.flags),
    "TerrainClass": _terrain_class,
    "TerrainAlter": _alteration,
    "ExtraFlag": _extra_flag,
    "RoadFlag": _extra_flag,
    "BaseFlag": _extra_flag,
    "CityTile": _city_tile,
    "MaxUnitsOnTile": _max_units,
    "MinLatitude": _latitude,
    "MaxLatitude": _latitude,
}
