"""Which sites to settle, and who settles which (Houk 2004, sections 6.2, 6.4 and 6.5).

Nothing is remembered between calls. Each turn's assignment is made afresh, which is the paper's
second look on arrival and its check of sites in progress; a settler still keeps to its site,
because every step makes that site worth more to it, and turning back may have a cost.
"""

import heapq
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import combinations

import attrs

from freeciv_tms._errors import Error
from freeciv_tms.game import Grid, Position, Unit
from freeciv_tms.terrain._map import QualitativeMap
from freeciv_tms.terrain._paths import Traveller, danger
from freeciv_tms.terrain._scorers import PaperScorer
from freeciv_tms.terrain._survey import Scorer, Survey

_MANY_SITES = 1000  # It is then quicker to list the tiles in walking distance than to measure all.


class BadSpacing(Error, ValueError):
    """No site could lie at the distances asked for."""


@attrs.frozen(kw_only=True)
class Settling:
    """How to settle. The defaults are the paper's: large-pox, by its evaluator.

    A new city lies `nearest` to `furthest` steps from the closest of ours, and never closer than
    the server allows; `nearest=1` is small-pox. Each turn until a site is settled takes `turn_cost`
    from its score, and no settler walks for more than `longest_walk` turns.

    With `in_turn`, settlers choose one after another, so that a newcomer never takes an earlier
    one's site. Sites come and go as cities grow and enemies are seen, so a site loses
    `reversal_cost` for a settler that would have to turn back for it.
    """

    scorer: Scorer = attrs.Factory(PaperScorer)
    nearest: int = 4
    furthest: int = 7
    turn_cost: float = 1
    longest_walk: int = 15
    in_turn: bool = False
    reversal_cost: float = 0

    def __attrs_post_init__(self) -> None:
        if not 1 <= self.nearest <= self.furthest:
            raise BadSpacing(
                f"cities cannot lie from {self.nearest} to {self.furthest} steps apart:"
                " `nearest` must be at least 1 and at most `furthest`"
            )


LENIENT = Settling(scorer=PaperScorer(goods=0), nearest=3)


@attrs.frozen(cache_hash=True)
class Settler:
    """A settler that stands at `position`, or will in `ready` turns, and walks as `unit` does."""

    unit: Unit
    ready: int = 0

    @property
    def position(self) -> Position:
        """Where it sets out from."""
        return self.unit.position


@attrs.frozen
class Site:
    """A place for a city, with the scorer's figure. If assigned, also who walks there how long."""

    position: Position
    score: float
    settler: Settler | None = None
    walk: float = 0


BySea = Callable[[Settler, Position, Sequence[Site]], float | None]


class Sites:
    """The sites that are open at one moment of the game.

    Without a `style`, they are scored by the paper's evaluator, but need no good tile and may lie
    three steps from a city. The paper's own terms would leave most games no site to show.
    """

    def __init__(self, map: QualitativeMap, style: Settling | None = None) -> None:
        self._map, self._game, self._style = map, map.game, style or LENIENT
        self._apart = max(self._style.nearest, self._game.settings.citymindist)
        self._travellers: dict[Settler, Traveller] = {}

    @property
    def style(self) -> Settling:
        """How these sites are scored and spaced."""
        return self._style

    def candidates(self) -> list[Position]:
        """The known tiles of free land that lie at the right distance from our cities."""
        return list(self._candidates)

    @cached_property
    def _candidates(self) -> list[Position]:
        game, grid, sprawl = self._game, self._game.map.grid, self._map.sprawl
        nearest, ours = self._apart if game.cities else 0, (None, game.player.number)
        barred = danger(game).union(
            *(_closer(grid, c.position, self._apart) for c in game.foreign_cities.values())
        )
        return sorted(
            tile
            for tile in self._map._within(self._style.furthest)
            if "NoCities" not in (ground := self._map.ground[tile]).terrain.flags
            and ground.kind != "ocean"
            and nearest <= sprawl(tile)
            and game.map.tiles[tile].owner in ours
            and tile not in barred
        )

    def best(self, number: int) -> list[Site]:
        """Up to this many sites that could all be settled, best first."""
        market, sites = self._market(), list[Site]()
        while market.scores and len(sites) < number:
            tile = max(market.scores, key=market.scores.__getitem__)
            hope = market.scores[tile]
            if market.score(tile) == hope:
                sites.append(Site(tile, hope))
                market.take(tile)
        return sites

    def assign(self, settlers: Sequence[Settler], *, by_sea: BySea | None = None) -> list[Site]:
        """A site for as many of the settlers as can have one, those not yet built included.

        The best pairs are taken first; then settlers swap sites wherever that saves walking.
        `by_sea(settler, site, assigned)` gives the turns to a site on other land, or None.
        """
        if not settlers:
            return []
        # Hopes are reckoned as the crow flies and before any claims. A pair is taken only once
        # its true worth still leads the queue.
        market, sites = self._market(), dict[int, Site]()
        numbers = range(len(settlers))
        for group in [[number] for number in numbers] if self._style.in_turn else [numbers]:
            queue = [h for n in group for h in self._hopes(n, settlers[n], market, by_sea)]
            heapq.heapify(queue)
            wanted = len(sites) + len(group)
            while queue and market.scores and len(sites) < wanted:
                hope, number, tile = heapq.heappop(queue)
                if number in sites or (score := market.score(tile)) is None:
                    continue
                settler = settlers[number]
                if self._is_ashore(settler, tile):
                    walk = self._walk(settler, tile)
                else:
                    walk = by_sea(settler, tile, list(sites.values())) if by_sea else None
                if walk is None:
                    continue
                loss = self._style.turn_cost * (settler.ready + walk) - score
                loss += self._reversal(settler, tile)
                if loss > hope:
                    heapq.heappush(queue, (loss, number, tile))
                elif settler.ready or self._game.can_found_city(tile, unit=settler.unit):
                    sites[number] = Site(tile, score, settler, walk)
                    market.take(tile)
        assigned = [sites[number] for number in sorted(sites)]
        return assigned if self._style.in_turn else self._swapped(assigned)

    def _market(self) -> "_Market":
        return _Market(Survey(self._map), self._style.scorer, self._apart, self._candidates)

    def _hopes(
        self, number: int, settler: Settler, market: "_Market", by_sea: BySea | None
    ) -> Iterable[tuple[float, int, Position]]:
        tiles, style = self._game.map.tiles, self._style
        home = tiles[settler.position].continent
        steps_to = partial(self._game.map.grid.distance, settler.position)
        near: Container[Position] = market.scores
        if len(market.scores) > _MANY_SITES:
            near = set(_closer(self._game.map.grid, settler.position, style.longest_walk + 1))
        for tile, score in market.scores.items():
            if tiles[tile].continent == home and settler.unit.transported_by is None:
                if tile in near and (steps := steps_to(tile)) <= style.longest_walk:
                    yield style.turn_cost * (settler.ready + steps) - score, number, tile
            elif by_sea:
                yield style.turn_cost * settler.ready - score, number, tile

    def _is_ashore(self, settler: Settler, tile: Position) -> bool:
        """Whether the settler stands on the same land as the tile."""
        tiles = self._game.map.tiles
        same = tiles[tile].continent == tiles[settler.position].continent
        return same and settler.unit.transported_by is None

    def _walk(self, settler: Settler, tile: Position) -> float | None:
        """The turns on the way. For a settler yet to be built, a guess will do."""
        if not self._is_ashore(settler, tile):
            return None
        if settler.ready:
            return self._game.map.grid.distance(settler.position, tile)
        if settler not in self._travellers:
            self._travellers[settler] = Traveller(self._map, settler.unit)
        turns = self._travellers[settler].turns_to(tile)
        return None if turns is None or turns > self._style.longest_walk else turns

    def _reversal(self, settler: Settler, tile: Position) -> float:
        """What it costs to turn back for a site. From a city, where units are born, nothing."""
        traveller = self._travellers.get(settler)
        if traveller is None or self._game.city_at(settler.position):
            return 0
        return self._style.reversal_cost if traveller._turns_back_for(tile) else 0

    def _swapped(self, sites: list[Site]) -> list[Site]:
        grid = self._game.map.grid
        for i, j in combinations(range(len(sites)), 2):
            one, other = sites[i], sites[j]
            assert one.settler and other.settler
            now = one.walk + other.walk
            there = grid.distance(one.settler.position, other.position)
            if there + grid.distance(other.settler.position, one.position) >= now:
                continue
            mine = self._walk(one.settler, other.position)
            theirs = self._walk(other.settler, one.position)
            if mine is not None and theirs is not None and mine + theirs < now:
                sites[i] = attrs.evolve(other, settler=one.settler, walk=mine)
                sites[j] = attrs.evolve(one, settler=other.settler, walk=theirs)
        return sites


class _Market:
    """The sites not yet taken. Their `scores` may be too high, until `score` is asked."""

    def __init__(self, survey: Survey, scorer: Scorer, apart: int, sites: list[Position]) -> None:
        self._survey, self._scorer, self._apart = survey, scorer, apart
        self._doubtful: set[Position] = set()
        self.scores = {s: score for s in sites if (score := scorer(survey, s)) is not None}

    def score(self, site: Position) -> float | None:
        if site in self._doubtful and site in self.scores:
            self._doubtful.remove(site)
            if (score := self._scorer(self._survey, site)) is None:
                del self.scores[site]
            else:
                self.scores[site] = score
        return self.scores.get(site)

    def take(self, site: Position) -> None:
        """Put a site in progress, which strikes out those too close and shares others' tiles."""
        game = self._survey.game
        self._survey.plan(site)
        for tile in _closer(game.map.grid, site, self._apart):
            self.scores.pop(tile, None)
        overlap = 4 * game.ruleset.parameters.init_city_radius_sq
        self._doubtful.update(game.map.grid.within(site, overlap))


@lru_cache(maxsize=1024)
def _closer(grid: Grid, centre: Position, steps: int) -> tuple[Position, ...]:
    """The tiles less than this many steps away."""
    disc = grid.within(centre, 2 * (steps - 1) ** 2)
    return tuple(tile for tile in disc if grid.distance(centre, tile) < steps)
