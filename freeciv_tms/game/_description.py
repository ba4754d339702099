"""A game as a plain dict, for agents that have their own connection to a server.

The keys are the fields of `Game` and of its parts (docs/own-connection.md). What can be filled in
may be left out, and whatever is given is checked against the ruleset and the map, so that a slip
is an error here rather than a wrong number later.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import attrs

from freeciv_tms._errors import ReadError
from freeciv_tms._hints import did_you_mean
from freeciv_tms._plain import from_plain, to_plain
from freeciv_tms._storage import StrPath
from freeciv_tms.game._grid import Grid, Position
from freeciv_tms.game._map import Map, Tile
from freeciv_tms.game._pieces import City, ForeignCity, Player, Rival, Unit
from freeciv_tms.game._ruleset.catalogue import load_ruleset, stock, stock_names
from freeciv_tms.game._ruleset.parameters import Settings
from freeciv_tms.game._ruleset.ruleset import Ruleset

_PIECES = ("cities", "units", "rivals", "foreign_cities", "foreign_units")


@attrs.frozen(kw_only=True)
class _PlacedTile:
    position: Position
    terrain: str
    extras: frozenset[str] = frozenset()
    owner: int | None = None
    worked_by: int | None = None
    continent: int = 0
    seen: bool = True


@attrs.frozen(kw_only=True)
class _Description:
    """The shape of the dict, beside `ruleset` and `version`."""

    turn: int
    year: int = 0
    grid: Grid
    tiles: tuple[_PlacedTile, ...]
    player: Player
    cities: tuple[City, ...] = ()
    units: tuple[Unit, ...] = ()
    rivals: tuple[Rival, ...] = ()
    foreign_cities: tuple[ForeignCity, ...] = ()
    foreign_units: tuple[Unit, ...] = ()
    wonders: Mapping[str, int] = attrs.Factory(dict)
    destroyed_wonders: frozenset[str] = frozenset()
    world_techs: frozenset[str] = frozenset()
    settings: Settings = attrs.Factory(Settings)
    exact: bool = True
    warnings: tuple[str, ...] = ()


_UNCHANGED = (
    "turn", "year", "player", "wonders", "destroyed_wonders", "world_techs", "settings", "exact",
    "warnings",
)  # fmt: skip


def to_dict(ruleset: Ruleset, map: Map, **fields: Any) -> dict[str, Any]:
    """A game's fields as JSON data. A stock ruleset is named; any other is written out."""
    pieces: dict[str, Any] = {key: tuple(fields[key].values()) for key in _PIECES}
    description = _Description(
        grid=map.grid,
        tiles=tuple(
            _PlacedTile(position=p, seen=p in map.seen, **attrs.asdict(tile, recurse=False))
            for p, tile in map.tiles.items()
        ),
        **{key: fields[key] for key in _UNCHANGED},
        **pieces,
    )
    name, version = ruleset.name, ruleset.version
    is_stock = name in stock_names(version) and ruleset is stock(name, version)
    data = {
        "ruleset": name if is_stock else to_plain(ruleset, compact=True),
        "version": f"{version[0]}.{version[1]}",
        **to_plain(description),
        "settings": to_plain(attrs.asdict(description.settings, recurse=False)),
    }
    # Left out, these two would be filled in from the ruleset rather than by their defaults.
    for key in ("units", "foreign_units"):
        for written, unit in zip(data.get(key, ()), fields[key].values(), strict=True):
            written["hp"] = unit.hp
    for written, city in zip(data.get("cities", ()), description.cities, strict=True):
        written["radius_sq"] = city.radius_sq
    return data


def game_fields(data: Mapping[str, Any], data_dir: StrPath | None) -> dict[str, Any]:
    """The fields of the game that the data describes."""
    if not isinstance(data, Mapping):
        raise ReadError(f"game: expected a dict, not {type(data).__name__}")
    ruleset, doubts = _ruleset(data, data_dir)
    rest = {key: part for key, part in data.items() if key not in ("ruleset", "version")}
    told = from_plain(_Description, _completed(rest, ruleset), "game")
    pieces: dict[str, Any] = {key: _by_number(key, getattr(told, key)) for key in _PIECES}
    map = _map(told)
    _check(told, ruleset, map)
    if doubts:
        told = attrs.evolve(told, exact=False, warnings=told.warnings + doubts)
    plain = {key: getattr(told, key) for key in _UNCHANGED}
    return {"ruleset": ruleset, "map": map, **plain, **pieces}


def _ruleset(data: Mapping[str, Any], data_dir: StrPath | None) -> tuple[Ruleset, tuple[str, ...]]:
    name, written = data.get("ruleset", "classic"), str(data.get("version", "3.0"))
    if not isinstance(name, str):
        return from_plain(Ruleset, name, "game.ruleset"), ()
    parts = written.split(".")[:2]
    if len(parts) != 2 or parts[0] != "3" or not parts[1].isdecimal():
        raise ReadError(f"game.version: expected a Freeciv version such as '3.1', not {written!r}")
    ruleset = load_ruleset(name, version=(3, int(parts[1])), data_dir=data_dir)
    doubt = f"the ruleset of Freeciv {written} is not to be had; figures come from {ruleset}"
    return ruleset, ruleset.warnings + (() if ruleset.version[1] == int(parts[1]) else (doubt,))


def _completed(data: dict[str, Any], ruleset: Ruleset) -> dict[str, Any]:
    """The data with the settings, owners, hit points and city radii that go without saying."""
    player = data.get("player")
    own = {"owner": player.get("number", 0)} if isinstance(player, Mapping) else {}

    def filled(key: str, piece: Any) -> Any:
        if not isinstance(piece, Mapping):
            return piece
        if key == "cities":
            return {**own, "radius_sq": ruleset.parameters.init_city_radius_sq, **piece}
        kind = ruleset.unit_types.get(str(piece.get("type")))
        return {**(own if key == "units" else {}), **({"hp": kind.hp} if kind else {}), **piece}

    if isinstance(settings := data.get("settings", {}), Mapping):
        data = data | {"settings": {**to_plain(ruleset.settings), **settings}}
    listed = [
        k for k in ("cities", "units", "foreign_units") if isinstance(data.get(k), list | tuple)
    ]
    return data | {key: [filled(key, piece) for piece in data[key]] for key in listed}


def _map(told: _Description) -> Map:
    workers = {p: city.id for city in told.cities for p in (city.position, *city.worked)}
    tiles = {
        tile.position: Tile(
            tile.terrain,
            tile.extras,
            owner=tile.owner,
            worked_by=workers.get(tile.position, tile.worked_by),
            continent=tile.continent,
        )
        for tile in told.tiles
    }
    return Map(told.grid, tiles, frozenset(tile.position for tile in told.tiles if tile.seen))


def _by_number(key: str, pieces: Iterable[Any]) -> dict[int, Any]:
    numbered: dict[int, Any] = {}
    for piece in pieces:
        number = piece.number if isinstance(piece, Rival) else piece.id
        if numbered.setdefault(number, piece) is not piece:
            raise ReadError(f"game.{key}: two have the number {number}")
    return numbered


def _check(told: _Description, rules: Ruleset, map: Map) -> None:
    player = told.player
    _check_names(player, "government", [player.government], rules.governments)
    _check_names(player, "tech", player.techs, rules.techs)
    _check_names("game.wonders", "building", told.wonders, rules.buildings)
    if sum(player.rates) != 100:
        raise ReadError(f"{player}: the rates add up to {sum(player.rates)}, not to 100")
    for position, tile in map.tiles.items():
        if position not in map.grid:
            raise ReadError(f"game.tiles: {position} lies outside {map.grid}")
        _check_names(f"the tile {position}", "terrain", [tile.terrain], rules.terrains)
        _check_names(f"the tile {position}", "extra", tile.extras, rules.extras)
    for unit in (*told.units, *told.foreign_units):
        _check_names(unit, "unit type", [unit.type], rules.unit_types)
        _check_known(map, unit, [unit.position])
    claimed: set[Position] = set()
    for city in told.cities:
        _check_city(rules, map, city)
        if shared := claimed & (city.worked | {city.position}):
            raise ReadError(f"{city}: works {min(shared)}, which another city works too")
        claimed |= city.worked | {city.position}


def _check_city(rules: Ruleset, map: Map, city: City) -> None:
    _check_names(city, "building", city.buildings, rules.buildings)
    _check_names(city, "specialist", city.specialists, rules.specialists)
    for kind, name in filter(None, (city.production, *city.worklist)):
        _check_names(city, kind, [name], rules.unit_types if kind == "unit" else rules.buildings)
    _check_known(map, city, [city.position, *city.worked])
    for position in sorted(city.worked):
        if not 0 < map.grid.sq_distance(city.position, position) <= city.radius_sq:
            raise ReadError(f"{city}: cannot work {position}, its centre or beyond its radius")
    if city.size < 1 or len(city.worked) + sum(city.specialists.values()) != city.size:
        raise ReadError(
            f"{city}: `worked`, without the centre, and `specialists` must add up to `size`"
        )


def _check_names(holder: object, what: str, names: Iterable[str], known: Collection[str]) -> None:
    if unknown := sorted(name for name in names if name not in known):
        remedy = did_you_mean(unknown[0], known, otherwise="use the ruleset's rule names")
        raise ReadError(f"{holder}: the ruleset has no {what} {unknown[0]!r}{remedy}")


def _check_known(map: Map, holder: object, positions: Iterable[Position]) -> None:
    if unknown := sorted(position for position in positions if position not in map.tiles):
        raise ReadError(f"{holder}: {unknown[0]} is not among the `tiles`")
