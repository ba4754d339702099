"""Facts of the qualitative map, of city sites, and of who could settle them."""

from collections import Counter
from collections.abc import Iterator

from freeciv_tms import game as model
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.ruleset_facts import roles_of, trainable
from freeciv_tms.advisor._observe.view import city_names
from freeciv_tms.economy import CityModel, Economy
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Adjoins,
    Blob,
    BlobEdge,
    CandidateSite,
    ChokePoint,
    Frontier,
    GoodTile,
    InBlob,
    InCorridor,
    OnRiver,
    RawYield,
    SettlerWait,
    SiteAwaits,
    SiteFor,
    SiteScore,
    Tile,
    Unexplored,
    Unit,
    UnitType,
    Wall,
)
from freeciv_tms.game import Game, Production
from freeciv_tms.terrain import (
    Explorers,
    Exploring,
    GrowthScorer,
    QualitativeMap,
    Settler,
    Settling,
    Sites,
    site_facts,
)

SMALL_POX = Settling(scorer=GrowthScorer(), nearest=1, furthest=8, turn_cost=1.2, longest_walk=10)
"""How settlers are sent unless told otherwise: close by, to where a city grows fastest."""

SURVEYED = (
    Adjoins, Blob, BlobEdge, CandidateSite, ChokePoint, Frontier, GoodTile, InBlob, InCorridor,
    OnRiver, RawYield, SiteScore, Wall,
)  # fmt: skip
"""The facts of the survey, which an advisor makes only once they are asked for."""

BEST_SITES = 10
NEVER = 99  # turns
_NOT_BEGUN = 20
"""In sharing out sites, a city that has not begun its settler counts as this many turns later."""


class TerrainObserver:
    """An observer for an `Advisor`, which keeps a qualitative map and shares out the city sites.

    `settling` says how sites are scored and spaced, as for `Sites`. Left out, settlers settle
    densely, and the survey lists the paper's sites. Without `survey` it tells only what concerns
    our settlers and explorers, which is much less than every blob and site.
    """

    def __init__(self, settling: Settling | None = None, *, survey: bool = True) -> None:
        self._settling, self._survey = settling, survey
        self._map: QualitativeMap | None = None

    @property
    def settling(self) -> Settling:
        """How it sends settlers."""
        return self._settling or SMALL_POX

    def __call__(self, game: Game) -> Iterator[Fact]:
        yield from self._for_units(Economy(game))
        yield from self._surveyed(game)

    def _for_units(self, economy: Economy) -> Iterator[Fact]:
        map = self.map_of(economy.game)
        yield from _settlers(economy, Sites(map, self.settling))
        yield from _unexplored(map)

    def _surveyed(self, game: Game) -> Iterator[Fact]:
        if self._survey:
            map = self.map_of(game)
            sites = Sites(map, self._settling)
            yield from _regions(map)
            yield from site_facts(map, sites.candidates())
            scorer = getattr(sites.style.scorer, "name", "custom")
            for site in sites.best(BEST_SITES):
                yield SiteScore(Tile(site.position), scorer, round(site.score))

    def map_of(self, game: Game) -> QualitativeMap:
        """The observer's map, brought up to this game."""
        self._map = self._map or QualitativeMap(game)
        self._map.update(game)
        return self._map


def _regions(map: QualitativeMap) -> Iterator[Fact]:
    for blob in map.blobs:
        name = Tile(blob.name)
        yield Blob(name, blob.kind, len(blob.tiles))
        yield from (InBlob(Tile(tile), name) for tile in blob.tiles)
        yield from (BlobEdge(Tile(tile), name) for tile in blob.edge)
    yield from (Wall(Tile(wall.name)) for wall in map.walls)
    yield from (Frontier(Tile(tile), category) for tile, category in map.frontier.items())
    yield from (ChokePoint(Tile(tile)) for tile in map.choke_points)
    for corridor in map.corridors:
        yield from (InCorridor(Tile(tile), Tile(min(corridor))) for tile in corridor)


def _unexplored(map: QualitativeMap) -> Iterator[Fact]:
    game, tiles = map.game, map.game.map.tiles
    unknown = Counter(
        continent
        for tile in map.frontier
        for continent in {tiles[n].continent for n in game.map.grid.neighbours(tile) if n in tiles}
    )
    unknown.update(tiles[tile].continent for tile, ground in map.ground.items() if ground.hut)
    units = [unit for unit in game.units.values() if unit.position in tiles]
    near = (unit for unit in units if unknown[tiles[unit.position].continent])
    for unit in Explorers(map, Exploring(bold=True)).able(near):
        yield Unexplored(Unit(unit.id), unknown[tiles[unit.position].continent])


def _settlers(economy: Economy, sites: Sites) -> Iterator[Fact]:
    """The sites of the settlers that we have, and of the next that each city could train."""
    game = economy.game
    types, names = game.ruleset.unit_types, city_names(game)
    units = [unit for _, unit in sorted(game.units.items()) if unit.transported_by is None]
    settlers = [Settler(unit) for unit in units if "settler" in roles_of(types[unit.type])]
    founders = [kind for kind in trainable(game.ruleset) if "settler" in roles_of(kind)]
    ready: dict[int, int] = {}
    for town in economy:
        city = town.city
        if kind := next((k for k in founders if game.meets(k.reqs, city=city)), None):
            item, rate = Production("unit", kind.name), max(town.report.surplus.shield, 1)
            lacking, wait = town.build_cost(item) - town.shields_towards(item), _wait(town, kind)
            yield SettlerWait(names[city.id], UnitType(kind.name), wait, rate * wait - lacking)
            unborn = model.Unit(
                id=0, type=kind.name, owner=city.owner, position=city.position, home=city.id
            )
            ready[city.id] = max(1, wait, divided_up(lacking, rate))
            late = 0 if city.production == item and city.shield_stock else _NOT_BEGUN
            settlers.append(Settler(unborn, ready=ready[city.id] + late))
    for site in sites.assign(settlers):
        assert site.settler
        unit, tile = site.settler.unit, Tile(site.position)
        if site.settler.ready and unit.home is not None:
            yield SiteAwaits(names[unit.home], tile, ready[unit.home] + round(site.walk))
        else:
            yield SiteFor(Unit(unit.id), tile, round(site.score), round(site.walk))


def _wait(town: CityModel, kind: model.UnitType) -> int:
    """The turns until the city is larger than the unit's cost in citizens."""
    sizes, food = kind.pop_cost + 1 - town.city.size, town.report.surplus.food
    if sizes <= 0:
        return 0
    if food < max(1, town.unit_upkeep(kind.name).food):  # it could not feed the settler
        return NEVER
    refill = town.granary_size * (100 - town.bonus("Growth_Food")) // 100
    lacking = town.granary_size + (sizes - 1) * refill - town.city.food_stock
    return max(sizes, divided_up(lacking, food))
