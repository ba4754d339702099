"""The tiles in a city's reach. Every what-if that leaves the map alone shares them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Hashable, Mapping
from functools import lru_cache
from operator import attrgetter

from freeciv_tms._memo import memoized
from freeciv_tms.economy._optimum import Job, shared_job
from freeciv_tms.economy._outputs import Outputs
from freeciv_tms.economy._tiles import Ground
from freeciv_tms.game import City, Game, Position, Tile

_MOST_OFFERS = 16  # sets of tiles whose jobs are kept

_ground_of = attrgetter("terrain", "extras")


class Fields:
    """The tiles that a city could work if no other city did, as one set of effects prices them."""

    def __init__(self, yields: dict[Position, Outputs]) -> None:
        self.yields = yields
        alike = defaultdict[Outputs, list[Position]](list)
        for position in sorted(yields):
            alike[yields[position]].append(position)
        self._alike = sorted(alike.items(), reverse=True)
        self._jobs: dict[Hashable, tuple[tuple[Job, ...], list[list[Position]]]] = {}

    def jobs(
        self, tiles: Collection[Position], citizens: int
    ) -> tuple[tuple[Job, ...], list[list[Position]]]:
        """A job for each yield among these tiles, and the tiles behind each job."""
        offered = frozenset(tiles)
        if (found := self._jobs.get((offered, citizens))) is None:
            if len(self._jobs) >= _MOST_OFFERS:
                self._jobs.clear()
            jobs, behind = [], []
            for output, alike in self._alike:
                if field := [position for position in alike if position in offered]:
                    jobs.append(shared_job(output, min(len(field), citizens), False))
                    behind.append(field)
            found = self._jobs[offered, citizens] = tuple(jobs), behind
        return found


class Land:
    """`changed` tiles stand in for the map's. Enemies and cities keep citizens off the `barred`.

    Unless a tile's yield depends on its surroundings, lands with the same ground can `share` their
    fields, from one game to the next and whoever works what.
    """

    def __init__(
        self,
        game: Game,
        city: City,
        barred: frozenset[Position],
        changed: Mapping[Position, Tile],
        *,
        share: bool,
    ) -> None:
        known, owners, workers = game.map.tiles, (None, city.owner), (None, city.id)
        near = game.map.grid.within(city.position, city.radius_sq)
        self.tiles = tiles = {p: known[p] for p in near if p in known}
        tiles.update((p, tile) for p, tile in changed.items() if p in tiles)
        self.key = tuple(map(_ground_of, tiles.values()))
        self._unclaimed = {p for p, tile in tiles.items() if tile.worked_by in workers}
        inside = frozenset([p for p, tile in tiles.items() if tile.owner in owners])
        self._free = (inside & game.map.seen) - barred
        self._own = {city.position, *self._free & self._unclaimed}
        self._fields = _fields_of(tuple(tiles), self.key, self._free) if share else {}

    @memoized
    def workable(self, fields: Fields) -> tuple[Position, ...]:
        """Those of the fields that no other city works."""
        return tuple(filter(self._unclaimed.__contains__, fields.yields))

    def own_key(self, worked: frozenset[Position], required: frozenset[str]) -> Hashable:
        """Like `key`, but of the extras on a tile that cannot be had, only the `required` count."""
        own = self._own | worked
        extras = [
            t.extras if p in own else t.extras & required or None for p, t in self.tiles.items()
        ]
        return *extras, *[tile.terrain for tile in self.tiles.values()]

    def fields(
        self,
        prices: Hashable,
        ground: Callable[[Position, Tile], Ground],
        worked: frozenset[Position],
    ) -> Fields:
        """The free tiles and those `worked`. Equal `prices` stand for an equal `ground`."""
        if prices not in self._fields:
            self._fields[prices] = self._priced(ground, ())
        found = self._fields[prices]
        return found if found.yields.keys() >= worked else self._priced(ground, worked)

    def _priced(
        self, ground: Callable[[Position, Tile], Ground], worked: Container[Position]
    ) -> Fields:
        yields = {}
        for position, tile in self.tiles.items():
            if position in self._free or position in worked:
                found = ground(position, tile)
                if found.workable or position in worked:
                    yields[position] = found.yields
        return Fields(yields)


@lru_cache(maxsize=256)
def _fields_of(*ground: Hashable) -> dict[Hashable, Fields]:
    """By prices, the fields that have been priced so far."""
    return {}
