"""The legal work on a city's land, with its time and what it would yield."""

from collections.abc import Iterator

from freeciv_tms import game as model
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.forecasts import difference, signed
from freeciv_tms.advisor._observe.ruleset_facts import roles_of
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    Action,
    ChangeTerrain,
    Clean,
    Extra,
    Improve,
    ImproveAndMove,
    ImproveTwice,
    Terrain,
    Tile,
    WorkTime,
    YieldChange,
)
from freeciv_tms.game import Game, Position, Work

KINDS = (Improve, ImproveTwice, ImproveAndMove, Clean, ChangeTerrain)
_IMPROVING = ("irrigate", "mine", "road")


def best_worker(game: Game) -> model.UnitType | None:
    """The quickest kind of worker that the player has or, having none, could train."""
    kinds = [kind for kind in game.ruleset.unit_types.values() if "worker" in roles_of(kind)]
    types = {unit.type for unit in game.units.values()}
    owned = [kind for kind in kinds if kind.name in types]
    within_reach = (kind for kind in kinds if game.meets(kind.reqs, possible=True))
    return max(owned or within_reach, key=lambda kind: (kind.moves, -kind.pop_cost), default=None)


def surroundings(town: Town) -> list[object]:
    """The tiles on which legality depends: those in reach, and their neighbours for water."""
    city, known = town.city, town.game.map.tiles
    reach = int(city.radius_sq**0.5) + 1
    around = map(known.get, town.game.map.grid.within(city.position, 2 * reach * reach))
    return [tile and (tile.terrain, tile.extras, tile.owner) for tile in around]


class Fields:
    """The jobs for one kind of worker around one city."""

    def __init__(self, town: Town, worker: model.UnitType) -> None:
        self.town, self.worker = town, worker
        self.model, self.name = town.model, town.name

    def forecasts(self) -> Iterator[Fact]:
        city = self.town.city
        for position in (city.position, *sorted(city.worked)):
            yield from self._worked(position)
        poorest = min(city.worked, key=lambda p: (self.town.richness(p), p), default=None)
        for position in self.town.free_tiles:
            yield from self._unworked(position, poorest)

    def _worked(self, position: Position) -> Iterator[Fact]:
        tile, works = Tile(position), self._works(position)
        for work in works:
            if work.extra is None:
                terrain = Terrain(work.result.terrain)
                if work is min(_leading_to(terrain, works), key=lambda each: each.effort):
                    yield from self._job(ChangeTerrain(self.name, tile, terrain), position, work)
            elif work.activity == "clean":
                yield from self._job(Clean(self.name, tile, Extra(work.extra)), position, work)
            elif work.activity in _IMPROVING:
                yield from self._job(Improve(self.name, tile, Extra(work.extra)), position, work)
                yield from self._follow_ups(position, work, works)

    def _follow_ups(
        self, position: Position, first: Work, legal: tuple[Work, ...]
    ) -> Iterator[Fact]:
        """Work that the first makes legal, such as a railroad, if it adds to the yield."""
        if not self.town.view.wants(ImproveTwice) or first.extra is None:
            return
        for then in self._works(position, first.result):
            if (
                then.activity == first.activity
                and then.extra not in {work.extra for work in legal}
                and then.extra is not None
                and self._yield(position, then) > self._yield(position, first)
            ):
                extras = Extra(first.extra), Extra(then.extra)
                action = ImproveTwice(self.name, Tile(position), *extras)
                yield from self._job(action, position, first, then)

    def _unworked(self, position: Position, poorest: Position | None) -> Iterator[Fact]:
        town, tile = self.town, Tile(position)
        for work in self._works(position):
            if work.extra is None:
                continue
            extra, promise = Extra(work.extra), self._yield(position, work)
            if work.activity == "clean" and town.view.wants(Clean):
                cleaning, restored = (
                    Clean(self.name, tile, extra),
                    promise - town.richness(position),
                )
                yield WorkTime(cleaning, work.turns(self.worker))
                yield YieldChange(cleaning, restored)
                yield from signed(cleaning, "land", restored)
            elif (
                work.activity in _IMPROVING
                and town.view.wants(ImproveAndMove)
                and poorest is not None
                and promise > max(town.richness(poorest), town.richness(position))
            ):
                action = ImproveAndMove(self.name, tile, extra, Tile(poorest))
                after = town.moved(poorest, position).with_tile(position, work.result)
                yield WorkTime(action, work.turns(self.worker))
                yield YieldChange(action, promise - town.richness(poorest))
                yield from difference(action, self.model, after)

    def _job(self, action: Action, position: Position, *works: Work) -> Iterator[Fact]:
        if not self.town.view.wants(type(action)):
            return
        result = works[-1].result
        yield WorkTime(action, sum(work.turns(self.worker) for work in works))
        yield YieldChange(action, self._yield(position, works[-1]) - self.town.richness(position))
        if self.model.tile_yield(position, as_if=result) != self.model.tile_yield(position):
            yield from difference(action, self.model, self.model.with_tile(position, result))

    def _works(self, position: Position, as_if: model.Tile | None = None) -> tuple[Work, ...]:
        return self.town.game.works(position, unit=self.worker.name, as_if=as_if)

    def _yield(self, position: Position, work: Work) -> int:
        return sum(self.model.tile_yield(position, as_if=work.result))


def _leading_to(terrain: str, works: tuple[Work, ...]) -> list[Work]:
    return [work for work in works if work.extra is None and work.result.terrain == terrain]
