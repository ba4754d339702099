"""Where things go on the report's map: tiles by the topology, and markers where they cover none."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count, product
from typing import NamedTuple

from freeciv_tms.cli._shared.chart import window
from freeciv_tms.game import Game, Position

_MARGIN = 70
_NARROWEST = 320  # room for the longest name
_GAP, _STEP, _CELL = 1, 6, 64


class Shape(NamedTuple):
    """A tile's corners about its centre, and the steps from column to column and row to row."""

    corners: str
    across: int
    down: int


_SHAPES = {  # by (iso, hex)
    (False, False): Shape("-16,-16 16,-16 16,16 -16,16", 32, 32),
    (True, False): Shape("0,-18 28,0 0,18 -28,0", 56, 18),
    (False, True): Shape("0,-20 17,-10 17,10 0,20 -17,10 -17,-10", 34, 30),
    (True, True): Shape("-20,0 -10,-17 10,-17 20,0 10,17 -10,17", 60, 17),
}


class Box(NamedTuple):
    """A rectangle about its centre."""

    x: int
    y: int
    width: int
    height: int

    def overlaps(self, other: "Box") -> bool:
        return (
            2 * (abs(self.x - other.x) - _GAP) < self.width + other.width
            and 2 * (abs(self.y - other.y) - _GAP) < self.height + other.height
        )


class Canvas:
    """The part of the world that holds some positions, in pixels, and the room taken on it."""

    def __init__(self, game: Game, positions: Iterable[Position]) -> None:
        self._grid = game.map.grid
        self.shape = _SHAPES[self._grid.iso, self._grid.hex]
        columns, rows = window(game, positions)
        self._columns = {x: _MARGIN + n * self.shape.across for n, x in enumerate(columns)}
        self._rows = {y: _MARGIN + n * self.shape.down for n, y in enumerate(rows)}
        across = len(columns) * self.shape.across - self.shape.across // 2
        self.width = max(2 * _MARGIN + across, _NARROWEST)
        self.height = 2 * _MARGIN + max(len(rows) - 1, 0) * self.shape.down
        self._taken: dict[tuple[int, int], list[Box]] = defaultdict(list)

    def at(self, position: Position) -> tuple[int, int]:
        x, y = position
        staggered = (self._grid.iso or self._grid.hex) and y % 2
        return self._columns[x] + staggered * self.shape.across // 2, self._rows[y]

    def lines(self, tiles: set[Position], *, cardinal: bool) -> str:
        """A path that joins neighbouring tiles, though not across the window's seam."""
        ring = self._grid.cardinal_neighbours if cardinal else self._grid.neighbours
        strokes = []
        for tile in sorted(tiles):
            x, y = self.at(tile)
            ends = [self.at(other) for other in ring(tile) if other in tiles and other > tile]
            near = [(a, b) for a, b in ends if abs(a - x) + abs(b - y) <= 2 * self.shape.across]
            strokes += [f"M{x} {y}L{a} {b}" for a, b in near] or [f"M{x} {y}h.1"]
        return "".join(strokes)

    def reserve(self, position: Position, width: int, height: int) -> Box:
        """Take the free room of this size that is nearest to a tile."""
        x, y = self.at(position)
        boxes = (Box(x + dx, y + dy, width, height) for dx, dy in _outwards())
        box = next(filter(self._is_free, boxes))
        for cell in _cells(box):
            self._taken[cell].append(box)
        return box

    def _is_free(self, box: Box) -> bool:
        inside = box.width <= 2 * box.x <= 2 * self.width - box.width and 2 * box.y >= box.height
        near = (other for cell in _cells(box) for other in self._taken.get(cell, ()))
        return inside and not any(map(box.overlaps, near))


def text_width(text: str) -> int:
    """About how wide a text is at 12 px. The page stretches it to just this width."""

    def width(char: str) -> float:
        if unicodedata.east_asian_width(char) in "WF" or char in "mwMW":
            return 11
        return 4 if char in "fijlrtI .,'-!" else 8.5 if char.isupper() else 7

    return round(sum(map(width, text)))


def _outwards() -> Iterator[tuple[int, int]]:
    """Offsets in growing squares, each square's nearest first and below before above."""
    for reach in count(0, _STEP):
        side = range(-reach, reach + 1, _STEP)
        ring = {p for n in side for p in ((n, reach), (n, -reach), (reach, n), (-reach, n))}
        yield from sorted(ring, key=lambda p: (p[0] ** 2 + p[1] ** 2, -p[1], -p[0]))


def _cells(box: Box) -> Iterable[tuple[int, int]]:
    def span(centre: int, size: int) -> range:
        reach = size // 2 + _GAP + 1
        return range((centre - reach) // _CELL, (centre + reach) // _CELL + 1)

    return product(span(box.x, box.width), span(box.y, box.height))
