"""Facts of the qualitative map, of city sites, and of who could settle them."""

from collections import Counter
from collections.abc import Iterator

import attrs

from freeciv_tms import game as model
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.advisor._observe.settlers import settler_facts
from freeciv_tms.economy import Economy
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
    SiteScore,
    Tile,
    Unexplored,
    Unit,
    Wall,
)
from freeciv_tms.game import Game
from freeciv_tms.terrain import (
    Explorers,
    Exploring,
    GrowthScorer,
    QualitativeMap,
    Settling,
    Sites,
    Survey,
    site_facts,
)

SMALL_POX = Settling(
    scorer=GrowthScorer(stunting=4),
    nearest=1,
    furthest=8,
    turn_cost=1.6,
    longest_walk=10,
    in_turn=True,
    reversal_cost=8,
)
"""How settlers are sent unless told otherwise: close by, to where a city grows fastest."""

_SEARCH = 8
"""Until this turn, the first settler waits for its scouts sooner than take a barren site."""

SURVEYED = (
    Adjoins, Blob, BlobEdge, CandidateSite, ChokePoint, Frontier, GoodTile, InBlob, InCorridor,
    OnRiver, RawYield, SiteScore, Wall,
)  # fmt: skip
"""The facts of the survey, which an advisor makes only once they are asked for."""

BEST_SITES = 10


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
        style = self._settling or (SMALL_POX if economy.game.cities else _capital(economy.game))
        yield from settler_facts(economy, map, style)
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


def _capital(game: Game) -> Settling:
    """A first city that cannot grow loses the game, so a good site is worth a longer walk."""

    def rating(survey: Survey, site: model.Position) -> float | None:
        score = GrowthScorer(stunting=16)(survey, site) or 0
        return score if score > 10 or game.turn >= _SEARCH else None

    return attrs.evolve(SMALL_POX, scorer=rating, reversal_cost=0)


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

    def beside(unit: model.Unit) -> int:
        """For a ferry, be it in port, the seas around it are what counts."""
        if "ferry" not in roles_of(game.ruleset.unit_types[unit.type]):
            return unknown[tiles[unit.position].continent]
        around = (unit.position, *game.map.grid.neighbours(unit.position))
        return sum(unknown[n] for n in {tiles[t].continent for t in around if t in tiles} if n < 0)

    units = (u for u in game.units.values() if u.position in tiles and u.transported_by is None)
    for unit in Explorers(map, Exploring(bold=True)).able(filter(beside, units)):
        yield Unexplored(Unit(unit.id), beside(unit))
