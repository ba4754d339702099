"""Connected stretches of one class of terrain (Houk 2004, section 5.1).

A newly seen tile merges the blobs beside it, the smaller into the larger. Only a tile that changes
its class, or is forgotten, makes a blob be traced again. Either way the result is that of a fresh
start.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping

import attrs

from freeciv_tms.game import Grid, Position
from freeciv_tms.terrain._ground import Ground, TerrainClass


@attrs.frozen(repr=False)
class Blob:
    """Known tiles of one class that hang together, and those of them that border on others."""

    kind: TerrainClass
    tiles: frozenset[Position]
    edge: frozenset[Position]

    @property
    def name(self) -> Position:
        """The least of its tiles, which stands for it in facts."""
        return min(self.tiles)

    def __repr__(self) -> str:
        return f"<Blob {self.kind} at {self.name}, {len(self.tiles)} tiles>"


class Blobs:
    """The partition of the known tiles into blobs."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._kinds: dict[Position, TerrainClass] = {}
        self._members: dict[Position, set[Position]] = {}  # one shared set for each blob
        self._frozen: dict[Position, Blob] = {}  # by name

    def revise(self, ground: Mapping[Position, Ground], changed: Iterable[Position]) -> None:
        """Take in the tiles whose class is new, other than before, or no longer known."""
        loose = set(changed)
        for tile in [tile for tile in loose if tile in self._members]:
            members = self._members.get(tile, set())
            loose |= members
            for member in members:
                del self._members[member], self._kinds[member]
        for tile in loose & ground.keys():
            self._add(tile, ground[tile].kind)

    def all(self) -> tuple[Blob, ...]:
        """Every blob, in the order of their names. One that has not changed is the same object."""
        groups = {id(members): members for members in self._members.values()}
        named = sorted((min(members), members) for members in groups.values())
        self._frozen = {name: self._freeze(name, members) for name, members in named}
        return tuple(self._frozen.values())

    def _add(self, tile: Position, kind: TerrainClass) -> None:
        self._kinds[tile] = kind
        mine = self._members[tile] = {tile}
        for neighbour in self._grid.neighbours(tile):
            if self._kinds.get(neighbour) == kind and self._members[neighbour] is not mine:
                smaller, mine = sorted((mine, self._members[neighbour]), key=len)
                mine |= smaller
                self._members.update(dict.fromkeys(smaller, mine))

    def _freeze(self, name: Position, members: set[Position]) -> Blob:
        old, kind = self._frozen.get(name), self._kinds[name]
        if old is not None and old.kind == kind and old.tiles == members:
            return old
        edge = (tile for tile in members if not members.issuperset(self._grid.neighbours(tile)))
        return Blob(kind, frozenset(members), frozenset(edge))


def components(grid: Grid, tiles: Collection[Position]) -> Iterator[set[Position]]:
    """The groups into which these tiles fall, if one may only step from one to another."""
    left = set(tiles)
    for seed in sorted(left):
        if seed in left:
            left.remove(seed)
            group = [seed]
            for tile in group:
                reached = left.intersection(grid.neighbours(tile))
                left -= reached
                group += reached
            yield set(group)
