"""Three ways to put a number on a city site: the paper's, one for fast growth, and a pack's."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import ClassVar

import attrs

from freeciv_tms import facts
from freeciv_tms.engine import ANY, Fact, KnowledgeBase, Pack
from freeciv_tms.game import Position, Yields
from freeciv_tms.terrain._map import QualitativeMap
from freeciv_tms.terrain._survey import Survey

_BRISK = 2  # food to spare

GUESSED_TILES = 3
"""How many of a coastal site's unknown tiles are taken to be like the known ones."""


@attrs.frozen(kw_only=True)
class PaperScorer:
    """Houk's evaluator (section 6.1): what the land gives, raw and improved, and gives at once.

    A site needs `goods` good tiles. `choke` is a bonus for standing on a choke point.
    """

    name: ClassVar[str] = "paper"
    goods: int = 2
    choke: float = 0

    def __call__(self, survey: Survey, site: Position) -> float | None:
        ground, free = survey.map.ground, survey.free(site)
        goods = [tile for tile in (site, *free) if ground[tile].good]
        if len(goods) < self.goods:
            return None
        # A good tile within another city's reach helps to qualify, but will go to that city.
        ours = [ground[t] for t in free if not (ground[t].good and survey.claims(t))]
        counted = [ground[site], *ours]
        lasting: float = sum(sum(tile.raw) + sum(tile.improved) for tile in counted)
        neighbours = survey.game.map.grid.neighbours(site)
        if any(tile in ground and ground[tile].kind == "ocean" for tile in neighbours):
            lasting += sum(tile.kind == "ocean" for tile in ours)  # a harbour's food
            unknown = sum(tile not in ground for tile in survey.around(site))
            lasting += min(unknown, GUESSED_TILES) * lasting / len(counted)
        eaten = 3 * survey.game.ruleset.parameters.food_cost - ground[site].improved.food
        early = _best_three([tile.raw for tile in ours], eaten)
        defence = ground[site].terrain.defense_pct / 100
        guarding = self.choke if self.choke and site in survey.map.choke_points else 0
        return lasting + early + defence + guarding


def _best_three(tiles: list[Yields], eaten: int) -> int:
    """The harvest of three workers, who feed themselves if they can; trade counts half as much."""

    def worth(tile: Yields) -> int:
        return 2 * tile.food + 2 * tile.shield + tile.trade

    by_worth = sorted(tiles, key=worth, reverse=True)
    shortlist = by_worth[:3] + sorted(by_worth[3:], reverse=True)[:3]
    return max(
        (min(sum(tile.food for tile in three), eaten), sum(map(worth, three)))
        for three in combinations(shortlist, min(3, len(shortlist)))
    )[1]


@attrs.frozen(kw_only=True)
class GrowthScorer:
    """What a city would make in its first years: its centre, and its best few spare tiles.

    `workers` weighs the best tile, the second best and so on. A tile keeps the share `shared` of
    its worth for each other city that reaches it. A site loses `stunting` for each food by which
    its first citizens would fall short of growing briskly.
    """

    name: ClassVar[str] = "growth"
    food: float = 8
    shield: float = 2
    trade: float = 1
    workers: tuple[float, ...] = (1, 0.7, 0.3, 0.1)
    shared: float = 0.9
    stunting: float = 0

    def __call__(self, survey: Survey, site: Position) -> float | None:
        def worth(yields: Yields) -> float:
            return self.food * yields.food + self.shield * yields.shield + self.trade * yields.trade

        spare, centre = survey.spare(site), survey.yields(site, centre=True)
        yields, claims = list(map(survey.yields, spare)), map(survey.claims, spare)
        tiles = [worth(each) * self.shared**n for each, n in zip(yields, claims, strict=True)]
        best = zip(self.workers, sorted(tiles, reverse=True), strict=False)
        fields = sorted([each.food for each in yields], reverse=True)
        ration = survey.game.ruleset.parameters.food_cost
        short = sum(max(0, _BRISK + n * ration - centre.food - sum(fields[:n])) for n in (1, 2))
        return worth(centre) + sum(part * tile for part, tile in best) - self.stunting * short


class PackScorer:
    """Scores sites by a rule pack that concludes `SiteScore` from the facts of `site_facts`."""

    def __init__(self, pack: Pack) -> None:
        self.name, self._kb = pack.name, KnowledgeBase(pack)
        self._scores: dict[Position, tuple[object, float | None]] = {}

    def __call__(self, survey: Survey, site: Position) -> float | None:
        ground = survey.map.ground
        seen = [ground.get(tile) for tile in (site, *survey.game.map.grid.neighbours(site))]
        if site not in self._scores or self._scores[site][0] != seen:
            self._kb.replace("site", site_facts(survey.map, [site]))
            found = self._kb.query(facts.SiteScore(facts.Tile(site), ANY, ANY))
            self._scores[site] = seen, max((fact.score for fact in found), default=None)
        return self._scores[site][1]


def site_facts(map: QualitativeMap, sites: Iterable[Position]) -> Iterator[Fact]:
    """What a scoring pack is told: the sites, their neighbours, and what lies on all of them."""
    described: set[Position] = set()
    for site in sites:
        ring = [tile for tile in map.game.map.grid.neighbours(site) if tile in map.ground]
        yield facts.CandidateSite(facts.Tile(site))
        yield from (facts.Adjoins(facts.Tile(site), facts.Tile(tile)) for tile in ring)
        described.update(ring, [site])
    for position in sorted(described):
        tile, ground = facts.Tile(position), map.ground[position]
        yield facts.RawYield(tile, *ground.raw)
        yield facts.TileTerrain(tile, facts.Terrain(ground.terrain.name))
        if ground.river:
            yield facts.OnRiver(tile)
        for resource in sorted(ground.extras.intersection(ground.terrain.resources)):
            yield facts.GoodTile(tile, facts.Extra(resource))
