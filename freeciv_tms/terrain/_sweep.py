"""An explorer that never has to come back: it takes the most gain for its moves, outskirts first.

What lies in the middle of the unknown will be passed on the way to somewhere else. A far corner, a
stretch of coast or a last tile of a hole will not, and so counts for more.
"""

import heapq
from collections.abc import Callable, Collection, Mapping
from functools import cache
from statistics import fmean

from freeciv_tms.game import Position
from freeciv_tms.terrain._map import QualitativeMap
from freeciv_tms.terrain._paths import Path, Traveller

_STEPS = 6  # how far it plans, unless there is nothing to gain so near
_HOLE = 4  # extra desire for a tile with known ones all around it, where any tile has 1
_COAST = 2  # and for one beside known water
_OUTSKIRTS = 3  # desire grows with this power of the mean distance from what else is unknown
_LANDMARKS = 24  # that mean is taken over no more tiles than this


def desires(map: QualitativeMap, unknown: Collection[Position]) -> Callable[[Position], float]:
    """The desire for each of these unknown tiles, worked out when it is asked for."""
    grid, ground = map.game.map.grid, map.ground
    landmarks = sorted(unknown)[:: len(unknown) // _LANDMARKS + 1]

    def remoteness(tile: Position) -> float:
        return 1 + sum(grid.distance(tile, other) for other in landmarks) / max(1, len(landmarks))

    usual = fmean([remoteness(tile) for tile in landmarks]) if landmarks else 1

    @cache
    def desire(tile: Position) -> float:
        ring = grid.neighbours(tile)
        known = [ground[each] for each in ring if each in ground]
        ashore = any(each.kind == "ocean" for each in known)
        own = 1 + _HOLE * (len(known) / len(ring)) ** 2 + _COAST * ashore
        return own * (remoteness(tile) / usual) ** _OUTSKIRTS

    return desire


def richest_path(
    traveller: Traveller,
    start: Position,
    finds: Callable[[Position], Mapping[Position, float]],
) -> Path | None:
    """Of the quickest ways to each tile, the one that finds most for what it costs."""
    queue: list[tuple[int, float, Path, tuple[Position, ...]]] = [(0, 0, (start,), ())]
    best, most, reached = None, 0.0, set[Position]()
    while queue:
        cost, loss, path, found = heapq.heappop(queue)
        if path[-1] in reached:
            continue
        reached.add(path[-1])
        if -loss > most * cost:
            best, most = path[1:], -loss / cost
        if best is None or len(path) <= _STEPS:
            for tile, step in traveller.steps(path[-1]):
                if tile not in reached:
                    new = {each: n for each, n in finds(tile).items() if each not in found}
                    dearer, richer = cost + max(step, 1), loss - sum(new.values())
                    heapq.heappush(queue, (dearer, richer, (*path, tile), (*found, *new)))
    return best
