"""The map as one player knows it. A tile never seen is simply absent."""

from collections.abc import Mapping
from functools import lru_cache

import attrs

from freeciv_tms.game._grid import Grid, Position


@attrs.frozen(repr=False)
class Tile:
    """What was last seen on a tile. It does not know its position, so equal tiles can be shared."""

    terrain: str
    extras: frozenset[str] = frozenset()
    owner: int | None = attrs.field(default=None, kw_only=True)  # a player
    worked_by: int | None = attrs.field(default=None, kw_only=True)  # a city; its centre counts
    continent: int = attrs.field(default=0, kw_only=True)  # oceans are negative, 0 is unknown

    def __repr__(self) -> str:
        return f"<Tile {', '.join([self.terrain, *sorted(self.extras)])}>"


@lru_cache(maxsize=2**15)
def shared_tile(
    terrain: str, extras: frozenset[str], owner: int | None, worked_by: int | None, continent: int
) -> Tile:
    """One object for all the tiles that are alike."""
    return Tile(terrain, extras, owner=owner, worked_by=worked_by, continent=continent)


@attrs.frozen(repr=False)
class Map:
    """The known tiles by position, and the positions that are in sight now."""

    grid: Grid
    tiles: Mapping[Position, Tile] = attrs.Factory(dict)
    seen: frozenset[Position] = frozenset()

    def __repr__(self) -> str:
        size = f"{self.grid.width}x{self.grid.height}"
        return f"<Map {size}: {len(self.tiles)} tiles known, {len(self.seen)} in sight>"

    def with_tiles(self, changes: Mapping[Position, Tile]) -> "Map":
        """This map with some tiles replaced or revealed."""
        return Map(self.grid, {**self.tiles, **changes}, self.seen)

    def changed_since(self, earlier: "Map") -> set[Position]:
        """Where the two maps hold different tiles. Coming into sight is not a change."""
        if self.tiles is earlier.tiles:
            return set()
        before = earlier.tiles.get
        changed = {
            position
            for position, tile in self.tiles.items()
            if (old := before(position)) is not tile and old != tile
        }
        return changed | (earlier.tiles.keys() - self.tiles.keys())
