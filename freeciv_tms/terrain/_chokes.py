"""Choke points: where one or two units would close the way (Houk 2004, section 5.7.1).

The paper compares opposite edges of blobs. Asking instead whether a cut parts its surroundings
finds the same places, lying in any direction, and works on hexagons too. An unknown tile counts as
passable, so a choke point is never a guess.
"""

from collections.abc import Callable, Mapping

from freeciv_tms.game import Grid, Position
from freeciv_tms.terrain._blobs import components
from freeciv_tms.terrain._ground import Ground

DETOUR = 3
"""Two sides that meet within this many steps of the one are not parted."""

ROOM = 3
"""A side with fewer known tiles than this is a dead end, not a place to guard."""

REACH = DETOUR + 3
"""No tile further away than this bears on whether a tile is a choke point."""


def is_choke_point(grid: Grid, ground: Mapping[Position, Ground], tile: Position) -> bool:
    """Whether the tile lies in a neck of land between waters, or of open land between walls."""
    kind = ground[tile].kind
    if kind == "ocean":
        return False

    def is_land(other: Position) -> bool:
        return other not in ground or ground[other].kind != "ocean"

    def is_open(other: Position) -> bool:
        return other not in ground or ground[other].kind == "plain"

    return _is_neck(grid, ground, tile, is_land) or (
        kind == "plain" and _is_neck(grid, ground, tile, is_open)
    )


def _is_neck(
    grid: Grid,
    ground: Mapping[Position, Ground],
    tile: Position,
    passable: Callable[[Position], bool],
) -> bool:
    ring = grid.neighbours(tile)
    if all(map(passable, ring)):
        return False

    def parts(*cut: Position) -> bool:
        beside = {n for t in cut for n in grid.neighbours(t) if n not in cut and passable(n)}
        sides = list(components(grid, beside))
        if len(sides) < 2:
            return False
        regions = [_spread(grid, side, cut, passable) for side in sides]
        roomy = [region for region in regions if len(region & ground.keys()) >= ROOM]
        return any(
            side.isdisjoint(other) and region in roomy
            for side, region in zip(sides, regions, strict=True)
            for other in roomy
        )

    # A pair counts only if neither of its tiles would do alone.
    return parts(tile) or any(
        parts(tile, other) and not parts(other)
        for other in ring
        if other in ground and passable(other) and not all(map(passable, grid.neighbours(other)))
    )


def _spread(
    grid: Grid,
    side: set[Position],
    cut: tuple[Position, ...],
    passable: Callable[[Position], bool],
) -> set[Position]:
    reached, rim = set(side), side
    for _ in range(DETOUR):
        nearby = {neighbour for tile in rim for neighbour in grid.neighbours(tile)}
        rim = set(filter(passable, nearby.difference(reached, cut)))
        reached |= rim
    return reached
