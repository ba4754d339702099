"""The ways that a unit can take over known tiles, and how long they are.

Costs are in move fragments. A unit that has any move left may enter any tile, so no step costs more
than a whole turn. Ties go to the lesser position, so a route is the same on every run.
"""

import heapq
from collections.abc import Callable, Hashable, Iterator
from typing import TypeVar

from freeciv_tms.game import Game, Position, Unit, UnitType
from freeciv_tms.terrain._ground import Ground
from freeciv_tms.terrain._map import QualitativeMap

T = TypeVar("T")
Path = tuple[Position, ...]
"""The tiles to enter, in order. The one where the unit stands is not among them."""

_FRIENDLY = ("Alliance", "Team")
_HOSTILE = ("War", "Never met")


class Traveller:
    """One unit's view of the map. It keeps out of foreign stacks, cities and closed borders.

    A unit that cannot fight also keeps out of enemies' reach, and out of huts unless `huts`.
    """

    def __init__(self, map: QualitativeMap, unit: Unit, *, huts: bool = False) -> None:
        game = map.game
        kind, rules = game.ruleset.unit_types[unit.type], game.ruleset.parameters
        self._unit, self._game, self._ground, self._grid = unit, game, map.ground, game.map.grid
        self._class = kind.unit_class
        self._ports = {city.position for city in game.cities.values()} if kind.capacity else set()
        self._hugs_coast = bool(kind.flags & {"Coast", "CoastStrict"})
        self._whole = rules.move_fragments
        self._rate = max(kind.moves * rules.move_fragments, 1)
        self._slowed = "TerrainSpeed" in kind.class_flags
        self._dearest = rules.igter_cost if "IgTer" in kind.flags else self._rate
        self._huts = huts or kind.attack > 0
        strangers = [u for u in game.foreign_units.values() if not _is_friend(game, u.owner)]
        cities = [c for c in game.foreign_cities.values() if not _is_friend(game, c.owner)]
        self._barred = {u.position for u in strangers} | {city.position for city in cities}
        if kind.attack == 0:
            self._barred |= danger(game)
        self._closed = {
            number
            for number in game.rivals
            if kind.is_military and game.relation(number) == "Peace"
        }
        self._controlled: set[Position] = set()
        if "ZOC" in kind.class_flags and "IgZOC" not in kind.flags:
            guards = [u.position for u in strangers] + [c.position for c in cities if c.occupied]
            self._controlled = {n for tile in guards for n in self._grid.neighbours(tile)}
            self._controlled -= {city.position for city in game.cities.values()}
        limits = self._ports, self._barred, self._closed, self._controlled
        self._shared = map._searches_of((unit.type, self._huts, *[frozenset(x) for x in limits]))
        self._costs, self._queue = {unit.position: 0}, [(0, unit.position)]
        self._certain: dict[Position, int] = {}
        self._came_from: dict[Position, Position] = {}

    def can_enter(self, tile: Position) -> bool:
        """Whether the tile is known, and one on which the unit may and would stand."""
        ground = self._ground.get(tile)
        return (
            ground is not None
            and (self._class in ground.terrain.native_to or tile in self._ports)
            and not (self._hugs_coast and self._is_offshore(tile))
            and tile not in self._barred
            and (self._huts or not ground.hut)
            and not (self._closed and self._game.map.tiles[tile].owner in self._closed)
        )

    def steps(self, tile: Position) -> Iterator[tuple[Position, int]]:
        """The tiles that can be entered from this one, each with the cost."""
        if tile not in self._shared:
            here, pinned = self._ground[tile], tile in self._controlled
            self._shared[tile] = [
                (there, self._cost(tile, here, there))
                for there in self._grid.neighbours(tile)
                if self.can_enter(there) and not (pinned and there in self._controlled)
            ]
        steps: list[tuple[Position, int]] = self._shared[tile]
        return iter(steps)

    def _recall(self, name: str, search: Callable[[], T]) -> T:
        """The result of a search from here. It stands while the map and the unit's limits do."""
        if (key := (name, self._unit.position)) not in self._shared:
            self._shared[key] = search()
        found: T = self._shared[key]
        return found

    def _spread(self) -> Iterator[tuple[Position, list[Position]]]:
        """Each tile that it can reach, nearest first, with the new ones that this leads to."""
        queue, tried = [self._unit.position], {self._unit.position}
        neighbours, controlled = self._grid.neighbours, self._controlled
        for here in queue:
            ring = [tile for tile in neighbours(here) if tile not in tried]
            if here in controlled:
                ring = [tile for tile in ring if tile not in controlled]
            tried.update(ring)
            queue += (ring := [*filter(self.can_enter, ring)])
            yield here, ring

    def turns_to(self, goal: Position) -> float | None:
        """How long the quickest way to a tile takes, or None if no way is known."""
        possible = goal in self._costs or self.can_enter(goal)
        if goal not in self._certain and not (possible and goal in self._search()):
            return None
        return self._certain[goal] / self._rate

    def route(self, goal: Position) -> Path | None:
        """The quickest way to a tile, or None if no way is known."""
        if self.turns_to(goal) is None:
            return None
        path = [goal]
        while path[-1] in self._came_from:
            path.append(self._came_from[path[-1]])
        return tuple(reversed(path[:-1]))

    def _turns_back_for(self, goal: Position) -> bool:
        """Whether the way to a tile begins on the one that the unit came from, or beside that."""
        grid, here = self._grid, self._unit.position
        if not (path := self.route(goal)):
            return False
        behind = (n for n in grid.neighbours(here) if grid.direction(n, here) == self._unit.facing)
        return any(path[0] in (tile, *grid.cardinal_neighbours(tile)) for tile in behind)

    def today(self, path: Path) -> Path:
        """As much of a path as the unit has the moves for in this turn."""
        here, left = self._unit.position, self._unit.moves_left
        for taken, there in enumerate(path):
            if left <= 0:
                return path[:taken]
            here, left = there, left - self._cost(here, self._ground[here], there)
        return path

    def _is_offshore(self, tile: Position) -> bool:
        around = map(self._ground.get, (tile, *self._grid.neighbours(tile)))
        return all("UnsafeCoast" in each.terrain.flags for each in around if each)

    def _search(self) -> Iterator[Position]:
        """Dijkstra's search, resumed where it stopped. It yields each tile as its cost is fixed."""
        costs, queue = self._costs, self._queue
        while queue:
            cost, tile = heapq.heappop(queue)
            if tile in self._certain:
                continue
            self._certain[tile] = cost
            for there, step in self.steps(tile):
                if there not in costs or cost + step < costs[there]:
                    costs[there], self._came_from[there] = cost + step, tile
                    heapq.heappush(queue, (cost + step, there))
            yield tile

    def _cost(self, tile: Position, here: Ground, there: Position) -> int:
        if not self._slowed:
            return self._whole
        ground = self._ground[there]
        cost = min(ground.terrain.move_cost * self._whole, self._dearest)
        for name, road in here.roads:
            if name in ground.extras:
                if road.move_mode == "FastAlways" or there in self._grid.cardinal_neighbours(tile):
                    cost = min(cost, road.move_cost)
                elif road.move_mode == "Relaxed":
                    cost = min(cost, 2 * road.move_cost)
        return cost


def way_of_moving(kind: UnitType) -> Hashable:
    """It is equal for kinds of unit that can reach the same tiles, however fast."""
    flags = kind.flags & {"Coast", "CoastStrict", "IgZOC"}
    return kind.unit_class, flags, kind.capacity > 0, kind.attack > 0, kind.is_military


def danger(game: Game) -> set[Position]:
    """The tiles beside a hostile unit that can attack, other than our own cities."""
    types, grid = game.ruleset.unit_types, game.map.grid
    reach = {
        tile
        for unit in game.foreign_units.values()
        if types[unit.type].attack and game.relation(unit.owner) in _HOSTILE
        for tile in grid.neighbours(unit.position)
    }
    return reach and reach - {city.position for city in game.cities.values()}


def _is_friend(game: Game, player: int) -> bool:
    return game.relation(player) in _FRIENDLY
