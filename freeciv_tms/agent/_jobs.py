"""The best job for each worker, from the tiles near it alone.

An advisor forecasts every job in the empire. An agent has a few workers and many turns, so it
looks only at what they could do next. A job grows more attractive as its worker nears it and makes
progress, which keeps workers at their jobs although nothing is remembered.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from freeciv_tms import facts
from freeciv_tms.advisor import city_names
from freeciv_tms.economy import Economy
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game, Position, Unit, Work
from freeciv_tms.terrain import QualitativeMap, Traveller

FOOD, SHIELD, TRADE = 8, 2, 1.5
"""What one more of each is worth on a tile."""

UNWORKED = 0.5
"""The share of that worth for a tile that no citizen works yet."""

RANGES = (9, 50)
"""The squared distances within which a worker looks: the second only if the first has nothing."""


class Job(NamedTuple):
    appeal: float
    tile: Position
    extra: str
    turns: int


class Jobs:
    """An observer that tells `JobFor` of each worker."""

    def __init__(self, map_of: Callable[[Game], QualitativeMap]) -> None:
        self._map_of = map_of
        self._era: object = None
        self._worthwhile: dict[object, list[tuple[Work, float]]] = {}

    def __call__(self, game: Game) -> Iterator[Fact]:
        map, names, types = self._map_of(game), city_names(game), game.ruleset.unit_types
        if self._era != (era := (game.player.government, game.player.techs)):
            self._era, self._worthwhile = era, {}
        workers = [
            unit
            for unit in game.units.values()
            if "Settlers" in types[unit.type].flags and "Cities" not in types[unit.type].flags
        ]
        self._economy, owners = Economy(game), _owners(game) if workers else {}
        for unit in sorted(workers, key=lambda unit: (unit.activity_target is None, unit.id)):
            if job := self._best(map, unit, owners):
                city, tile = names[owners.pop(job.tile)], facts.Tile(job.tile)
                action = facts.Improve(city, tile, facts.Extra(job.extra))
                yield facts.JobFor(facts.Unit(unit.id), action, job.turns)

    def _best(self, map: QualitativeMap, unit: Unit, owners: dict[Position, int]) -> Job | None:
        traveller, grid = Traveller(map, unit), map.game.map.grid
        for reach in RANGES:
            tiles = [tile for tile in grid.within(unit.position, reach) if tile in owners]
            jobs = (job for tile in tiles for job in self._jobs(map, unit, tile))
            for job in sorted(jobs, reverse=True):
                if traveller.turns_to(job.tile) is not None:
                    return job
        return None

    def _jobs(self, map: QualitativeMap, unit: Unit, tile: Position) -> Iterator[Job]:
        game, here = map.game, map.ground.get(tile)
        if here is None or here.kind == "ocean":
            return
        share = UNWORKED if game.map.tiles[tile].worked_by is None else 1
        for work, worth in self._works(map, unit, tile):
            begun = (tile, work.extra) == (unit.position, unit.activity_target)
            progress = unit.activity_progress if begun else 0
            turns = work.turns(game.ruleset.unit_types[unit.type], progress=progress)
            turns += game.map.grid.distance(unit.position, tile)
            yield Job((1 if begun else share) * worth / turns, tile, work.extra or "", turns)

    def _works(self, map: QualitativeMap, unit: Unit, tile: Position) -> list[tuple[Work, float]]:
        """The work that would raise a tile's yield, remembered by what its legality rests on."""
        game, ground = map.game, map.ground
        around = [ground[t] for t in game.map.grid.cardinal_neighbours(tile) if t in ground]
        key = (
            unit.type,
            ground[tile].terrain.name,
            ground[tile].extras,
            any(each.kind == "ocean" for each in around),
            frozenset().union(*[each.extras for each in around]),
        )
        if key not in self._worthwhile:
            self._worthwhile[key] = list(_worthwhile(self._economy, unit, tile))
        return self._worthwhile[key]


def _worthwhile(economy: Economy, unit: Unit, tile: Position) -> Iterator[tuple[Work, float]]:
    game = economy.game
    now, extras = economy.site_yield(tile), game.map.tiles[tile].extras
    for work in game.works(tile, unit=unit.type):
        if work.activity in ("irrigate", "mine", "road") and work.result.extras > extras:
            gain = economy.site_yield(tile, as_if=work.result).minus(now)
            if (worth := FOOD * gain.food + SHIELD * gain.shield + TRADE * gain.trade) > 0:
                yield work, worth


def _owners(game: Game) -> dict[Position, int]:
    """For each field within our reach, the city that works it, or else one that could."""
    owners: dict[Position, int] = {}
    for id, city in sorted(game.cities.items()):
        owners.update(dict.fromkeys(game.map.grid.within(city.position, city.radius_sq), id))
    for id, city in game.cities.items():
        owners.update(dict.fromkeys(city.worked, id))
        owners.pop(city.position, None)
    ours, tiles = (None, game.player.number), game.map.tiles
    return {at: id for at, id in owners.items() if at in tiles and tiles[at].owner in ours}
