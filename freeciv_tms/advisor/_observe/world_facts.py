"""Facts of the empire, its units, the map and the rivals."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from freeciv_tms import game as model
from freeciv_tms.advisor._observe.view import Section, View, plain
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Building,
    EnemyNear,
    Extra,
    FreeLand,
    Government,
    HasExtra,
    HomeCity,
    Income,
    Knows,
    OnContinent,
    OwnUnit,
    Player,
    Rates,
    Relation,
    Researching,
    ResearchTime,
    RivalCity,
    RivalDistance,
    RivalUnit,
    RuledBy,
    Seen,
    Tech,
    TechsAway,
    Terrain,
    Tile,
    TileOwner,
    TileTerrain,
    Treasury,
    Turn,
    Unit,
    UnitAt,
    UnitType,
    WonderBuilt,
    WorkingOn,
)
from freeciv_tms.game import Game, Position

_BLOCK = 4  # the side of a square of tiles that is told as one source


def sections(view: View) -> Iterator[Section]:
    game = view.game
    yield plain("the empire", _empire(view))
    yield Section("our knowledge", game.player.techs, lambda: _knowledge(game))
    yield from _research(view)
    yield plain("our units", _units(view))
    yield plain("what we know of rivals", _rivals(view))
    yield plain("the unsettled land", _free_land(game))
    yield from _map(view)


def _empire(view: View) -> Iterator[Fact]:
    game, player = view.game, view.game.player
    yield Turn(game.turn)
    yield Treasury(player.gold)
    yield Income(sum(city.report.surplus.gold - city.treasury_upkeep for city in view.economy))
    yield Rates(*player.rates)
    yield RuledBy(Government(player.government))
    if player.researching:
        yield Researching(Tech(player.researching))
    ours = {name for city in game.cities.values() for name in city.buildings}
    small = {name for name in ours if game.ruleset.buildings[name].is_wonder}
    for name in sorted({*small, *game.wonders, *game.destroyed_wonders}):
        yield WonderBuilt(Building(name))


def _knowledge(game: Game) -> Iterator[Fact]:
    known, ruleset = game.player.techs, game.ruleset
    yield from (Knows(Tech(name)) for name in known)
    for name in ruleset.techs.keys() - known:
        yield TechsAway(Tech(name), len(set(ruleset.path_to(name)) - known))


def _research(view: View) -> Iterator[Section]:
    game, player = view.game, view.game.player
    pace = max(1, sum(city.report.surplus.science for city in view.economy))

    def times() -> Iterator[Fact]:
        for name in game.ruleset.techs.keys() - player.techs:
            yield ResearchTime(Tech(name), max(1, -(-game.bulbs_to(name) // pace)))

    key = game.ruleset, game.settings, player.techs, player.researching, player.bulbs, pace
    yield Section("the pace of research", key, times)


def _units(view: View) -> Iterator[Fact]:
    for unit in view.game.units.values():
        id, tile = Unit(unit.id), Tile(unit.position)
        yield OwnUnit(id, UnitType(unit.type))
        yield UnitAt(id, tile)
        if unit.home is not None and unit.home in view.game.cities:
            yield HomeCity(id, view.names[unit.home])
        if unit.activity_target and unit.activity != "pillage":
            yield WorkingOn(id, tile, Extra(unit.activity_target))


def _rivals(view: View) -> Iterator[Fact]:
    game, grid = view.game, view.game.map.grid
    for rival in game.rivals.values():
        if rival.is_alive:
            yield Relation(Player(rival.name), rival.relation)
    for foreign in game.foreign_cities.values():
        yield RivalCity(view.names[foreign.id], view.leader(foreign.owner), Tile(foreign.position))
    for unit in game.foreign_units.values():
        owner, kind = view.leader(unit.owner), UnitType(unit.type)
        yield RivalUnit(Unit(unit.id), owner, kind, Tile(unit.position))
        if game.relation(unit.owner) == "War" and game.ruleset.unit_types[kind].attack > 0:
            for position in (unit.position, *grid.neighbours(unit.position)):
                yield EnemyNear(Tile(position), owner, kind)


def _distances(view: View) -> Iterator[Fact]:
    game = view.game
    for city in game.cities.values():
        nearest: dict[int, int] = {}
        for foreign in game.foreign_cities.values():
            steps = game.map.grid.distance(city.position, foreign.position)
            nearest[foreign.owner] = min(steps, nearest.get(foreign.owner, steps))
        for owner, steps in nearest.items():
            yield RivalDistance(view.names[city.id], view.leader(owner), steps)


def _free_land(game: Game) -> Iterator[Fact]:
    radius, ours = game.ruleset.parameters.init_city_radius_sq, (None, game.player.number)
    fertile = {
        name
        for name, terrain in game.ruleset.terrains.items()
        if terrain.yields.food and "NoCities" not in terrain.flags
    }
    taken: set[Position] = set()
    for cities in (game.cities, game.foreign_cities):
        taken.update(*(game.map.grid.within(city.position, radius) for city in cities.values()))
    free = Counter(
        tile.continent
        for position, tile in game.map.tiles.items()
        if tile.terrain in fertile and tile.owner in ours and position not in taken
    )
    return (FreeLand(continent, tiles) for continent, tiles in sorted(free.items()))


def _map(view: View) -> Iterator[Section]:
    game = view.game
    leaders = game.player.name, {number: rival.name for number, rival in game.rivals.items()}
    sites = [
        (view.names[city.id], city.owner, city.position)
        for cities in (game.cities, game.foreign_cities)
        for city in cities.values()
    ]
    yield Section("the distances to rivals", (sites, leaders), lambda: _distances(view))
    blocks: dict[Position, dict[Position, model.Tile]] = {}
    for position, tile in game.map.tiles.items():
        corner = position[0] - position[0] % _BLOCK, position[1] - position[1] % _BLOCK
        blocks.setdefault(corner, {})[position] = tile
    for corner, tiles in blocks.items():
        seen = game.map.seen.intersection(tiles)
        facts = partial(_tiles, view, tiles.items(), seen)
        yield Section(f"the map near {corner}", (tiles, seen, leaders), facts)


def _tiles(
    view: View, tiles: Iterable[tuple[Position, model.Tile]], seen: frozenset[Position]
) -> Iterator[Fact]:
    for position, found in tiles:
        tile = Tile(position)
        yield TileTerrain(tile, Terrain(found.terrain))
        yield OnContinent(tile, found.continent)
        for extra in found.extras:
            yield HasExtra(tile, Extra(extra))
        if found.owner is not None:
            yield TileOwner(tile, view.leader(found.owner))
        if position in seen:
            yield Seen(tile)
