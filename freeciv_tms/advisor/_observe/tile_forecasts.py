"""The legal work on a city's land, with its time, what it would yield, and what that is worth."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from freeciv_tms import game as model
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.course import Course
from freeciv_tms.advisor._observe.forecasts import difference, signed
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    ChangeTerrain,
    City,
    Clean,
    Extra,
    Improve,
    ImproveAndMove,
    ImproveTwice,
    LeadsTowards,
    Prospect,
    Terrain,
    Tile,
    WorkTime,
    YieldChange,
)
from freeciv_tms.game import Game, Position, Work

TileJob = Improve | ImproveTwice | ImproveAndMove | Clean | ChangeTerrain
KINDS = (Improve, ImproveTwice, ImproveAndMove, Clean, ChangeTerrain)
_IMPROVING = ("irrigate", "mine", "road")
_LINK_SQ = 26  # cities are linked by road up to this squared distance
_FREE_TILES = 2
"""How many jobs on tiles that nobody works are offered for a city: the most promising."""


class Job(NamedTuple):
    """Work on one tile. `points` is its `Prospect`, or 0 if it is not worth offering."""

    action: TileJob
    works: tuple[Work, ...]
    points: float


def best_worker(game: Game) -> model.UnitType | None:
    """The quickest kind of worker that the player has or, having none, could train."""
    kinds = [kind for kind in game.ruleset.unit_types.values() if "worker" in roles_of(kind)]
    types = {unit.type for unit in game.units.values()}
    owned = [kind for kind in kinds if kind.name in types]
    within_reach = (kind for kind in kinds if game.meets(kind.reqs, possible=True))
    return max(owned or within_reach, key=lambda kind: (kind.moves, -kind.pop_cost), default=None)


class Fields:
    """The jobs for one kind of worker around one city."""

    def __init__(self, course: Course, town: Town, worker: model.UnitType) -> None:
        self._town, self._worker, self._view = town, worker, course.view
        self._model, self._name, game = town.model, town.name, town.game
        self._worked = course.worked(town) | {town.city.position}
        self._worked_now = game.cities[town.city.id].worked
        # A tile that a neighbour is about to take is the neighbour's to improve.
        self._tiles = sorted(self._worked | set(self._model.workable) - course.claimed)
        self._begun = {
            (unit.position, unit.activity_target)
            for tile in self._tiles
            for unit in game.units_at(tile)
            if unit.activity_target or unit.activity in ("cultivate", "plant", "transform")
        }
        prices = course.valuation.lasting_aims(self._model).weights
        trade = max(prices["gold"], prices["science"])
        food = prices["food"] or prices["shield"]  # A full-grown city still has to eat.
        self._prices = food, prices["shield"], trade
        self._legal = course.view.recall(
            "legal work", _era(game, worker), dict[object, tuple[object, tuple[Work, ...]]]
        )
        reach = int(town.city.radius_sq**0.5) + 1
        around = map(game.map.tiles.get, game.map.grid.within(town.city.position, 2 * reach**2))
        self._neighbour, self._way = self._view.recall(
            ("way", town.city.id), self._view.sites, partial(_way_to_neighbour, town)
        )
        self._jobs_key = (
            (self._neighbour, self._way, town.name, town.city.worked, self._worked_now),
            (self._model._tile_key, self._worked, self._tiles, self._begun, self._prices),
            (_era(game, worker), course.view.wishes),
            [tile and (tile.terrain, tile.extras, tile.owner) for tile in around],
        )
        self.key = self._jobs_key, self._model.key

    def jobs(self) -> list[Job]:
        return self._view.recall(("jobs", self._town.city.id), self._jobs_key, self._find_jobs)

    def forecasts(self, *, everything: bool) -> Iterator[Fact]:
        for job in self.jobs():
            if job.points > 0:
                yield Prospect(job.action, job.points)
            if self._neighbour and self._is_link(job):
                yield LeadsTowards(job.action, self._neighbour)
            if job.points > 0 or everything:
                yield WorkTime(job.action, sum(work.turns(self._worker) for work in job.works))
                yield from self._figures(job.action, job.works[-1].result)

    def _find_jobs(self) -> list[Job]:
        jobs, free = list[Job](), list[Job]()
        staying = self._town.city.worked & self._worked & self._worked_now
        movable = sorted(staying, key=lambda p: (self._worth(p), p))
        spare = sorted((self._worth(p) for p in self._tiles if p not in self._worked), reverse=True)
        next_best = min(spare[:_FREE_TILES], default=0)
        for position in sorted(self._tiles, key=lambda p: -self._worth(p)):
            if position in self._worked:
                jobs += self._on_worked(position)
                continue
            found = list(self._on_free(position, next(iter(movable), None), next_best))
            if any(isinstance(job.action, ImproveAndMove) for job in found):
                del movable[0]  # A citizen moves to one tile only.
            free += found
        link = self._view.setting("tiles.road_link")
        jobs, free = (
            [
                job._replace(points=max(0, job.points) + link) if self._is_link(job) else job
                for job in each
            ]
            for each in (jobs, free)
        )
        free.sort(key=lambda job: -job.points / job.works[0].effort)
        for place, job in enumerate(free):
            offered = place < _FREE_TILES or isinstance(job.action, Clean)
            offered = offered or self._is_begun(job) or self._is_link(job)
            jobs.append(job if offered else job._replace(points=0))
        return [job for job in jobs if self._view.wants(type(job.action))]

    def _on_worked(self, position: Position) -> Iterator[Job]:
        name, tile, works = self._name, Tile(position), self._works(position)
        for work in works:
            gain = round(self._worth(position, work.result) - self._worth(position), 1)
            if work.extra is None:
                terrain = Terrain(work.result.terrain)
                if work is min(_leading_to(terrain, works), key=lambda each: each.effort):
                    yield Job(ChangeTerrain(name, tile, terrain), (work,), gain)
            elif work.activity == "clean":
                yield Job(Clean(name, tile, Extra(work.extra)), (work,), gain)
            elif work.activity in _IMPROVING:
                yield Job(Improve(name, tile, Extra(work.extra)), (work,), gain)
                yield from self._follow_ups(position, work, works)

    def _follow_ups(
        self, position: Position, first: Work, legal: tuple[Work, ...]
    ) -> Iterator[Job]:
        """Work that the first makes legal, such as a railroad, if it adds to the yield."""
        for then in self._works(position, first.result):
            if (
                first.extra
                and then.extra
                and then.activity == first.activity
                and then.extra not in {work.extra for work in legal}
                and self._worth(position, then.result) > self._worth(position, first.result)
            ):
                extras = Extra(first.extra), Extra(then.extra)
                gain = round(self._worth(position, then.result) - self._worth(position), 1)
                yield Job(ImproveTwice(self._name, Tile(position), *extras), (first, then), gain)

    def _on_free(
        self, position: Position, poorest: Position | None, next_best: float
    ) -> Iterator[Job]:
        """A job here pays at once if a citizen would move to it, and else when the city grows,
        by as much as it beats the tile that a new citizen would have had anyway."""
        name, tile, now = self._name, Tile(position), self._worth(position)
        bar = self._worth(poorest) if poorest else 0
        share = self._view.setting("tiles.unworked_share")
        for work in self._works(position):
            promise = self._worth(position, work.result)
            if work.extra is None or (promise <= now and position not in self._way):
                continue
            later = round(share * (promise - max(now, next_best)), 1)
            if work.activity == "clean":
                yield Job(Clean(name, tile, Extra(work.extra)), (work,), max(later, 0.1))
            elif work.activity not in _IMPROVING:
                continue
            elif (
                poorest
                and promise - max(bar, now) > max(later, 0)
                and position not in self._town.city.worked | self._worked_now
            ):
                moving = ImproveAndMove(name, tile, Extra(work.extra), Tile(poorest))
                yield Job(moving, (work,), round(promise - max(bar, now), 1))
            else:
                yield Job(Improve(name, tile, Extra(work.extra)), (work,), later)

    def _figures(self, action: TileJob, result: model.Tile) -> Iterator[Fact]:
        town, before, position = self._town, self._model, action.tile
        promise = before.tile_yield(position, as_if=result)
        if isinstance(action, ImproveAndMove):
            after = town.moved(action.old, position).with_tile(position, result)
            yield YieldChange(action, sum(promise) - town.richness(action.old))
            yield from difference(action, before, after)
            return
        yield YieldChange(action, change := sum(promise) - town.richness(position))
        if position not in (town.city.position, *town.city.worked):
            yield from signed(action, "land", change)
        elif promise != before.tile_yield(position):
            yield from difference(action, before, before.with_tile(position, result))

    def _is_link(self, job: Job) -> bool:
        """Whether it lays the first road on a tile of the way to the nearest city."""
        if not (isinstance(job.action, Improve) and job.action.tile in self._way):
            return False
        extras, there = self._town.game.ruleset.extras, self._town.game.map.tiles[job.action.tile]
        paved = any(extras[name].road and extras[name].buildable for name in there.extras)
        return job.works[0].activity == "road" and not paved

    def _is_begun(self, job: Job) -> bool:
        return (job.action.tile, job.works[0].extra) in self._begun

    def _worth(self, position: Position, as_if: model.Tile | None = None) -> float:
        food, shield, trade, _, _, _ = self._model.tile_yield(position, as_if=as_if)
        return self._prices[0] * food + self._prices[1] * shield + self._prices[2] * trade

    def _works(self, position: Position, as_if: model.Tile | None = None) -> tuple[Work, ...]:
        """The legal work, remembered by what it rests on: the tile and its neighbours."""
        game = self._town.game
        tile = as_if or game.map.tiles[position]
        around = [*map(game.map.tiles.get, game.map.grid.neighbours(position))]
        key = (
            (tile.terrain, tile.extras, tile.owner, game.city_at(position) is None),
            [each and each.terrain for each in around],
            [each and each.extras for each in around],
        )
        known = self._legal.get((position, as_if and as_if.extras))
        if known is None or known[0] != key:
            works = game.works(position, unit=self._worker.name, as_if=as_if)
            known = self._legal[position, as_if and as_if.extras] = key, works
        return known[1]


def _way_to_neighbour(town: Town) -> tuple[City | None, list[Position]]:
    """The nearest older city on the continent, and the tiles on the straight way to it."""
    game, here = town.game, town.city.position
    grid, tiles = game.map.grid, game.map.tiles
    older = [
        city
        for position in grid.within(here, _LINK_SQ)
        if (city := game.city_at(position)) and city.id in game.cities and city.id < town.city.id
        if tiles[position].continent == tiles[here].continent
    ]
    if not older:
        return None, []
    goal, way = (
        min(older, key=lambda city: (grid.sq_distance(here, city.position), city.id)),
        [here],
    )
    while way[-1] != goal.position:
        way.append(min(grid.neighbours(way[-1]), key=partial(grid.sq_distance, goal.position)))
    return town.view.names[goal.id], way[1:-1]


def _era(game: Game, worker: model.UnitType) -> object:
    return game.ruleset, game._techs_for_work, game.player.government, worker.name


def _leading_to(terrain: str, works: tuple[Work, ...]) -> list[Work]:
    return [work for work in works if work.extra is None and work.result.terrain == terrain]
