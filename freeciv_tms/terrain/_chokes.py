"""Choke points: where one or two units would close the way (Houk 2004, section 5.7.1).

The paper compares opposite edges of blobs. Asking instead whether a cut parts its surroundings
finds the same places, lying in any direction, and works on hexagons too. An unknown tile counts as
passable, so a choke point is never a guess.
"""

from collections.abc import Iterable, Mapping
from itertools import chain

from freeciv_tms._memo import memoized
from freeciv_tms.game import Grid, Position
from freeciv_tms.terrain._blobs import components
from freeciv_tms.terrain._ground import Ground

DETOUR = 3
"""Two sides that meet within this many steps of the one are not parted."""

ROOM = 3
"""A side with fewer known tiles than this is a dead end, not a place to guard."""

REACH = DETOUR + 3
"""No tile further away than this bears on whether a tile is a choke point."""


def choke_points(
    grid: Grid, ground: Mapping[Position, Ground], tiles: Iterable[Position]
) -> set[Position]:
    """Those tiles that lie in a neck of land between waters, or of open land between walls."""
    waters = {tile for tile, there in ground.items() if there.kind == "ocean"}
    walls = {tile for tile, there in ground.items() if there.kind != "plain"}
    ways = _Way(grid, ground, waters), _Way(grid, ground, walls)
    return {tile for tile in tiles if any(way.has_neck_at(tile) for way in ways)}


class _Way:
    """The map to one who cannot pass the `closed` tiles."""

    def __init__(
        self, grid: Grid, ground: Mapping[Position, Ground], closed: set[Position]
    ) -> None:
        self._grid, self._ground, self._closed = grid, ground, closed

    def has_neck_at(self, tile: Position) -> bool:
        if not self._is_at_an_edge(tile):
            return False
        # A pair counts only if neither of its tiles would do alone.
        return self._is_parted_by(tile) or any(
            self._is_parted_by(*sorted((tile, other))) and not self._is_parted_by(other)
            for other in self._grid.neighbours(tile)
            if other in self._ground and self._is_at_an_edge(other)
        )

    def _is_at_an_edge(self, tile: Position) -> bool:
        closed = self._closed
        return tile not in closed and not closed.isdisjoint(self._grid.neighbours(tile))

    @memoized
    def _is_parted_by(self, *cut: Position) -> bool:
        sides = list(components(self._grid, self._beside(cut).difference(cut)))
        if len(sides) < 2:
            return False
        regions = [self._spread(side, cut) for side in sides]
        roomy = [region for region in regions if len(region & self._ground.keys()) >= ROOM]
        return any(
            side.isdisjoint(other) and region in roomy
            for side, region in zip(sides, regions, strict=True)
            for other in roomy
        )

    def _spread(self, side: set[Position], cut: tuple[Position, ...]) -> set[Position]:
        reached, rim = set(side), side
        for _ in range(DETOUR):
            rim = self._beside(rim).difference(reached, cut)
            reached |= rim
        return reached

    def _beside(self, tiles: Iterable[Position]) -> set[Position]:
        return set(chain.from_iterable(map(self._grid.neighbours, tiles))) - self._closed
