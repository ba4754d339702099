"""Facts of the empire, its units, the map and the rivals."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial

from freeciv_tms import game as model
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.view import Section, View, plain
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Aboard,
    Building,
    Contender,
    Extra,
    Fortified,
    FreeLand,
    Government,
    HasExtra,
    HomeCity,
    Income,
    Knows,
    MostIncome,
    OnContinent,
    OwnUnit,
    Player,
    Rates,
    Relation,
    Research,
    Researching,
    ResearchTime,
    RivalCity,
    RivalDistance,
    RivalUnit,
    RuledBy,
    Seen,
    SharesLand,
    Tech,
    TechCost,
    TechsAway,
    Terrain,
    Tile,
    TileOwner,
    TileTerrain,
    Treasury,
    Turn,
    TurnsLeft,
    UnderWay,
    Unit,
    UnitAt,
    UnitHealth,
    UnitMoves,
    UnitStrength,
    UnitType,
    WonderBuilt,
    WorkingOn,
)
from freeciv_tms.game import Game, Position

_OF_THE_MAP = (HasExtra, OnContinent, Seen, TileOwner, TileTerrain)
_OF_UNITS = (UnitHealth, UnitMoves, UnitStrength)
ON_REQUEST = (*_OF_THE_MAP, *_OF_UNITS, FreeLand)

_USUAL_SCIENCE = 50  # percent; research is timed at no less, since a lower rate will not last
_BLOCK = 4  # the side of a square of tiles that is told as one source


def sections(view: View) -> Iterator[Section]:
    game = view.game
    yield plain("the empire", _empire(view))
    yield Section("our knowledge", game.player.techs, lambda: _knowledge(game))
    yield from _research(view)
    yield plain("our units", _units(view))
    yield plain("what we know of rivals", _rivals(view))
    yield from _rival_distances(view)


def requested(view: View) -> Iterator[Section]:
    game = view.game
    if view.is_asked(_OF_UNITS):
        yield plain("the state of our units", _unit_states(game))
    if view.is_asked([FreeLand]):
        yield plain("the unsettled land", _free_land(game))
    if view.is_asked(_OF_THE_MAP):
        yield from _map(view)


def _empire(view: View) -> Iterator[Fact]:
    game, player = view.game, view.game.player
    yield Turn(game.turn)
    yield Treasury(player.gold)
    yield TurnsLeft(view.turns_left)
    yield Income(income := sum(c.report.surplus.gold - c.treasury_upkeep for c in view.economy))
    untaxed = (
        view.economy.max_rate - player.rates.tax if game.ruleset.parameters.changable_tax else 0
    )
    yield MostIncome(income + max(0, untaxed) * _trade(view) // 100)
    yield Rates(*player.rates)
    yield RuledBy(Government(player.government))
    if player.researching:
        yield Researching(Tech(player.researching))
    if player.research_goal and player.research_goal not in player.techs:
        yield UnderWay(Research(Tech(player.research_goal)))
    ours = {name for city in game.cities.values() for name in city.buildings}
    small = {name for name in ours if game.ruleset.buildings[name].is_wonder}
    for name in sorted({*small, *game.wonders, *game.destroyed_wonders}):
        yield WonderBuilt(Building(name))


def _trade(view: View) -> int:
    return sum(city.report.surplus.trade for city in view.economy)


def _knowledge(game: Game) -> Iterator[Fact]:
    known, ruleset = game.player.techs, game.ruleset
    yield from (Knows(Tech(name)) for name in known)
    for name in ruleset.techs.keys() - known:
        yield TechsAway(Tech(name), len(set(ruleset.path_to(name)) - known))


def _research(view: View) -> Iterator[Section]:
    game, player = view.game, view.game.player
    most = sum(city._science_of_all_trade for city in view.economy)
    usual = most * _USUAL_SCIENCE // 100 - game.tech_upkeep
    pace = max(1, view.economy.net_bulbs, usual)

    def times() -> Iterator[Fact]:
        for name in game.ruleset.techs.keys() - player.techs:
            tech, bulbs = game.ruleset.techs[name], game.bulbs_to(name)
            yield ResearchTime(Tech(name), max(1, divided_up(bulbs, pace)))
            needed = {*tech.parents, *filter(None, [tech.root])} - {name}
            if needed <= player.techs and game.meets(tech.reqs):
                yield TechCost(Tech(name), bulbs)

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
        if unit.activity in ("fortifying", "fortified"):
            yield Fortified(id)
        if ship := view.game.units.get(unit.transported_by or 0):
            load = sum(each.transported_by == ship.id for each in view.game.units_at(ship.position))
            yield Aboard(id, Unit(ship.id), view.game.ruleset.unit_types[ship.type].capacity - load)


def _unit_states(game: Game) -> Iterator[Fact]:
    fragments = game.ruleset.parameters.move_fragments
    for unit in game.units.values():
        id, kind = Unit(unit.id), game.ruleset.unit_types[unit.type]
        yield UnitStrength(id, kind.attack, kind.defense, unit.veteran)
        yield UnitHealth(id, unit.hp, kind.hp)
        yield UnitMoves(id, round(unit.moves_left / fragments, 2), kind.moves)


def _rivals(view: View) -> Iterator[Fact]:
    game = view.game
    for rival in game.rivals.values():
        if rival.is_alive:
            yield Relation(Player(rival.name), rival.relation)
            if not rival.barbarian:
                yield Contender(Player(rival.name))
    for foreign in game.foreign_cities.values():
        yield RivalCity(view.names[foreign.id], view.leader(foreign.owner), Tile(foreign.position))
    for unit in game.foreign_units.values():
        owner, kind = view.leader(unit.owner), UnitType(unit.type)
        yield RivalUnit(Unit(unit.id), owner, kind, Tile(unit.position))


def _distances(view: View) -> Iterator[Fact]:
    game, lands = view.game, dict[int, set[int]]()
    for foreign in game.foreign_cities.values():
        if tile := game.map.tiles.get(foreign.position):
            lands.setdefault(tile.continent, set()).add(foreign.owner)
    for city in game.cities.values():
        nearest: dict[int, int] = {}
        for foreign in game.foreign_cities.values():
            steps = game.map.grid.distance(city.position, foreign.position)
            nearest[foreign.owner] = min(steps, nearest.get(foreign.owner, steps))
        for owner, steps in nearest.items():
            yield RivalDistance(view.names[city.id], view.leader(owner), steps)
        for owner in lands.get(game.map.tiles[city.position].continent, ()):
            yield SharesLand(view.names[city.id], view.leader(owner))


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


def _leaders(game: Game) -> object:
    return game.player.name, {number: rival.name for number, rival in game.rivals.items()}


def _rival_distances(view: View) -> Iterator[Section]:
    game, leaders = view.game, _leaders(view.game)
    sites = [
        (view.names[city.id], city.owner, city.position, tile and tile.continent)
        for cities in (game.cities, game.foreign_cities)
        for city in cities.values()
        for tile in [game.map.tiles.get(city.position)]
    ]
    yield Section("the distances to rivals", (sites, leaders), lambda: _distances(view))


def _map(view: View) -> Iterator[Section]:
    game, leaders = view.game, _leaders(view.game)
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
