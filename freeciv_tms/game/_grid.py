"""The shape of a map: square or hexagonal, plain or isometric, wrapped or not.

Positions are native, as in a save. Distances and directions only make sense in Freeciv's map
coordinates, which differ on isometric and hexagonal maps; they stay inside this module, except as
the vectors that `vector` returns and `offset` takes, and in `to_map` and `from_map`.
"""

import math
from functools import cache, cached_property

import attrs

Position = tuple[int, int]

# Freeciv's directions 0 to 7: NW, N, NE, W, E, SW, S, SE.
STEPS = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))


@attrs.frozen(repr=False, slots=False, getstate_setstate=True)  # as Game, for speed
class Grid:
    """A map's geometry. Answers are cached, so share one grid between the turns of a game."""

    width: int
    height: int
    iso: bool = attrs.field(default=False, kw_only=True)
    hex: bool = attrs.field(default=False, kw_only=True)
    wrap_x: bool = attrs.field(default=False, kw_only=True)
    wrap_y: bool = attrs.field(default=False, kw_only=True)

    def __repr__(self) -> str:
        traits = "".join(f" {n}" for n in ("iso", "hex", "wrap_x", "wrap_y") if getattr(self, n))
        return f"<Grid {self.width}x{self.height}{traits}>"

    def __contains__(self, position: Position) -> bool:
        return 0 <= position[0] < self.width and 0 <= position[1] < self.height

    def positions(self) -> list[Position]:
        """Every position, row by row: the n-th is the tile that the server numbers n."""
        return [(x, y) for y in range(self.height) for x in range(self.width)]

    def to_map(self, position: Position) -> tuple[int, int]:
        """A tile's map coordinates, which Freeciv's client shows as its location."""
        x, y = position
        if not (self.iso or self.hex):
            return x, y
        across = x + (y + 1) // 2
        return across, y - across + self.width

    def from_map(self, x: int, y: int) -> Position:
        """The position with these map coordinates. It may be off the map."""
        if not (self.iso or self.hex):
            return x, y
        row = x + y - self.width
        return x - (row + 1) // 2, row

    def offset(self, position: Position, dx: int, dy: int) -> Position | None:
        """The tile that a vector leads to, or None beyond the edge of the world."""
        x, y = position
        if self.iso or self.hex:
            x, y = x + (dx - dy + (y & 1)) // 2, y + dx + dy
        else:
            x, y = x + dx, y + dy
        if self.wrap_x:
            x %= self.width
        if self.wrap_y:
            y %= self.height
        return (x, y) if 0 <= x < self.width and 0 <= y < self.height else None

    def vector(self, start: Position, end: Position) -> tuple[int, int]:
        """The shortest way from one tile to another, in map coordinates."""
        across, down = end[0] - start[0], end[1] - start[1]
        if self.wrap_x:
            across = (across + self.width // 2) % self.width - self.width // 2
        if self.wrap_y:
            down = (down + self.height // 2) % self.height - self.height // 2
        if not (self.iso or self.hex):
            return across, down
        dx = across + (start[1] + down + 1) // 2 - (start[1] + 1) // 2
        return dx, down - dx

    def distance(self, start: Position, end: Position) -> int:
        """The number of steps between two tiles: Freeciv's real distance."""
        way = end[0] - start[0], end[1] - start[1], start[1] & 1
        found = self._distances.get(way)
        if found is None:
            found = self._distances[way] = self._steps(*self.vector(start, end))
        return found

    def sq_distance(self, start: Position, end: Position) -> int:
        """The squared distance, by which city radii, vision and borders are measured."""
        dx, dy = self.vector(start, end)
        return self._squared(dx, dy)

    def map_distance(self, start: Position, end: Position) -> int:
        """The number of steps that cross a side, never a corner."""
        dx, dy = self.vector(start, end)
        return self._steps(dx, dy) if self.hex else abs(dx) + abs(dy)

    def neighbours(self, position: Position) -> tuple[Position, ...]:
        """The tiles one step away, in the order of their directions."""
        found = self._neighbours.get(position)
        if found is None:
            found = self._neighbours[position] = self._reach(position, _ring(self, False))
        return found

    def cardinal_neighbours(self, position: Position) -> tuple[Position, ...]:
        """The tiles that share a side with this one."""
        found = self._cardinal.get(position)
        if found is None:
            found = self._cardinal[position] = self._reach(position, _ring(self, True))
        return found

    def within(self, centre: Position, radius_sq: int) -> tuple[Position, ...]:
        """The tiles within a squared distance, nearest first, so the centre leads."""
        found = self._discs.get((centre, radius_sq))
        if found is None:
            found = self._discs[centre, radius_sq] = self._reach(centre, _disc(self, radius_sq))
        return found

    def direction(self, start: Position, end: Position) -> int:
        """Freeciv's number, 0 to 7, for the step to a neighbouring tile."""
        for step in _ring(self, False):
            if self.offset(start, *step) == end:
                return STEPS.index(step)
        raise ValueError(f"{end} is not next to {start}")

    def _southness(self, position: Position) -> float:
        """0 at the north pole and 1 at the south, which lie on edges that do not wrap."""
        x, y = position
        columns = self.width
        if self.iso or self.hex:
            x, columns = 2 * x + (y & 1), 2 * columns
        across, down = x / max(columns - 1, 1), y / max(self.height - 1, 1)
        if not (self.wrap_x and self.wrap_y):
            return across if self.wrap_y else down
        # On a torus the poles are points: fold the map into a triangle around the nearer one.
        a, b = abs(1 - 2 * across), 1 - abs(1 - 2 * down)
        southern = a + b > 1
        if southern:
            a, b = 1 - a, 1 - b
        from_pole = 1.5 * (a * b * (a + b) + a * a + b * b) - 0.5 * (a**3 + b**3)
        return 1 - from_pole / 2 if southern else from_pole / 2

    def _reach(self, start: Position, vectors: tuple[Position, ...]) -> tuple[Position, ...]:
        x, y = start
        width, height, shared = self.width, self.height, self._positions.setdefault
        reached = [(x + dx, y + dy) for dx, dy in _native(self.iso or self.hex, y & 1, vectors)]
        if not all([0 <= x < width and 0 <= y < height for x, y in reached]):  # noqa: C419
            wrapped = dict.fromkeys([self.offset(start, dx, dy) for dx, dy in vectors])
            reached = [position for position in wrapped if position is not None]
        return tuple(map(shared, reached, reached))

    def _steps(self, dx: int, dy: int) -> int:
        # A hexagon lacks one of the two diagonals, and which one depends on its orientation.
        lacking = self.hex and (dx * dy < 0 if self.iso else dx * dy > 0)
        dx, dy = abs(dx), abs(dy)
        return dx + dy if lacking else dx if dx > dy else dy

    def _squared(self, dx: int, dy: int) -> int:
        return self._steps(dx, dy) ** 2 if self.hex else dx * dx + dy * dy

    @cached_property
    def _positions(self) -> dict[Position, Position]:
        """One tuple for each position, however many cached answers hold it."""
        return {}

    @cached_property
    def _distances(self) -> dict[tuple[int, int, int], int]:
        """By the difference of two positions, and whether the first lies in an odd row."""
        return {}

    @cached_property
    def _neighbours(self) -> dict[Position, tuple[Position, ...]]:
        return {}

    @cached_property
    def _cardinal(self) -> dict[Position, tuple[Position, ...]]:
        return {}

    @cached_property
    def _discs(self) -> dict[tuple[Position, int], tuple[Position, ...]]:
        return {}


def _ring(grid: Grid, cardinal: bool) -> tuple[Position, ...]:
    return _vectors(grid.iso, grid.hex, 1 if cardinal else 2, True)


def _disc(grid: Grid, radius_sq: int) -> tuple[Position, ...]:
    return _vectors(grid.iso, grid.hex, radius_sq, False)


@cache
def _native(skewed: bool, parity: int, vectors: tuple[Position, ...]) -> tuple[Position, ...]:
    """The vectors as differences of positions, from an even row or an odd one."""
    return tuple(((dx - dy + parity) // 2, dx + dy) for dx, dy in vectors) if skewed else vectors


@cache
def _vectors(iso: bool, hex: bool, radius_sq: int, as_ring: bool) -> tuple[Position, ...]:
    squared = Grid(0, 0, iso=iso, hex=hex)._squared
    if as_ring:
        return tuple(step for step in STEPS if squared(*step) <= radius_sq)
    reach = math.isqrt(max(radius_sq, 0))
    span = range(-reach, reach + 1)
    disc = [(dx, dy) for dy in span for dx in span if squared(dx, dy) <= radius_sq]
    return tuple(sorted(disc, key=lambda vector: squared(*vector)))
