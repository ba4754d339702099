"""The qualitative map: what the known tiles amount to (Houk 2004, sections 5.1 and 5.7.1).

An update looks only at the tiles that changed, and blobs and choke points wait until they are asked
for. Whatever games it has been through, a map says what a new one would.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal

from freeciv_tms.game import Game, Map, Position
from freeciv_tms.terrain._blobs import Blob, Blobs, components
from freeciv_tms.terrain._chokes import REACH, choke_points
from freeciv_tms.terrain._ground import Ground, describe

Category = Literal["coast", "wall", "river", "middle plain", "middle ocean", "middle wall"]

LONG = 3
"""The fewest tiles that make a wall or a corridor."""

_MIDDLES: dict[str, Category] = {
    "plain": "middle plain",
    "ocean": "middle ocean",
    "wall": "middle wall",
}


class QualitativeMap:
    """The blobs, frontier, choke points, walls and corridors of one player's known world."""

    _game: Game
    _blobs: Blobs
    _chokes: frozenset[Position]
    _searches: dict[Hashable, dict[Any, Any]]
    _unsorted: set[Position]  # changed since the blobs were asked for
    _unchecked: set[Position]  # and since the choke points were
    _rim: list[Position]  # the furthest tiles whose sprawl is known so far

    def __init__(self, game: Game) -> None:
        self._start(game)

    def __repr__(self) -> str:
        return f"<QualitativeMap: {len(self._ground)} tiles, {len(self._frontier)} at the frontier>"

    def update(self, game: Game) -> None:
        """Follow the game to another turn or moment."""
        old = self._game
        if game.ruleset is not old.ruleset or game.map.grid != old.map.grid:
            self._start(game)
        elif game is not old:
            self._game, changed = game, game.map.changed_since(old.map)
            if game.turn != old.turn or any(_way(old, p) != _way(game, p) for p in changed):
                self._searches = {}
            self._take_in(changed)
            self._follow_cities()

    @property
    def game(self) -> Game:
        """The game of the last update."""
        return self._game

    @property
    def ground(self) -> Mapping[Position, Ground]:
        """The lasting traits of each known tile."""
        return self._ground

    @property
    def frontier(self) -> Mapping[Position, Category]:
        """The unknown tiles beside known ones, each with a guess at what it continues."""
        return self._frontier

    @property
    def blobs(self) -> tuple[Blob, ...]:
        """The connected stretches of ocean, plain and wall."""
        self._blobs.revise(self._ground, self._unsorted)
        self._unsorted = set()
        return self._blobs.all()

    @property
    def walls(self) -> tuple[Blob, ...]:
        """The blobs of slow terrain that are long enough to stand in the way."""
        return tuple(b for b in self.blobs if b.kind == "wall" and len(b.tiles) >= LONG)

    @property
    def choke_points(self) -> frozenset[Position]:
        """The tiles of every neck, one or two wide, between waters or walls."""
        grid, ground = self._game.map.grid, self._ground
        if self._unchecked:
            doubtful, rim = set(self._unchecked), self._unchecked
            for _ in range(REACH if len(rim) < len(ground) or self._chokes else 0):
                rim = {n for tile in rim for n in grid.neighbours(tile)} - doubtful
                doubtful |= rim
            found = choke_points(grid, ground, doubtful & ground.keys())
            self._chokes, self._unchecked = self._chokes - doubtful | found, set()
        return self._chokes

    @property
    def corridors(self) -> tuple[frozenset[Position], ...]:
        """The runs of choke points that are longer than they are wide."""
        grid = self._game.map.grid
        return tuple(
            frozenset(run)
            for run in components(grid, self.choke_points)
            if any(grid.distance(one, other) >= LONG - 1 for one in run for other in run)
        )

    def sprawl(self, tile: Position) -> int:
        """The distance to our nearest city or, while we have none, to our nearest settler."""
        while tile not in self._sprawl and self._rim:
            self._widen()
        return self._sprawl.get(tile, 0)

    def _searches_of(self, traveller: Hashable) -> dict[Any, Any]:
        """Where travellers alike keep what they find, until the turn ends or the ways change."""
        return self._searches.setdefault(traveller, {})

    def _within(self, steps: int) -> Iterable[Position]:
        """The known tiles whose sprawl is no greater."""
        while self._rim and self._sprawl[self._rim[0]] < steps:
            self._widen()
        near = self._sprawl.keys() & self._ground.keys() if self._homes else self._ground
        return [tile for tile in near if self._sprawl.get(tile, 0) <= steps]

    def _widen(self) -> None:
        neighbours, steps = self._game.map.grid.neighbours, self._sprawl[self._rim[0]] + 1
        ring = {each for inner in self._rim for each in neighbours(inner)}
        self._rim = [*ring.difference(self._sprawl)]
        self._sprawl.update(dict.fromkeys(self._rim, steps))

    def _lookouts(self, vision_sq: int) -> set[Position]:
        """The tiles from which a unit that sees so far would see some of the frontier."""
        if vision_sq not in self._in_sight:
            within = self._game.map.grid.within
            self._in_sight[vision_sq] = {n for t in self._frontier for n in within(t, vision_sq)}
        return self._in_sight[vision_sq]

    def _start(self, game: Game) -> None:
        self._game = game
        self._described: dict[tuple[str, frozenset[str]], Ground] = {}
        self._ground: dict[Position, Ground] = {}
        self._frontier: dict[Position, Category] = {}
        self._blobs = Blobs(game.map.grid)
        self._chokes, self._unsorted, self._unchecked = frozenset(), set(), set()
        self._homes: set[Position] = set()
        self._sprawl: dict[Position, int] = {}
        self._rim, self._searches = [], {}
        self._in_sight: dict[int, set[Position]] = {}
        self._take_in(game.map.changed_since(Map(game.map.grid)))
        self._follow_cities()

    def _take_in(self, changed: set[Position]) -> None:
        tiles, neighbours = self._game.map.tiles, self._game.map.grid.neighbours
        reshaped = set()
        for position in changed:
            old = self._ground.pop(position, None)
            if tile := tiles.get(position):
                key = tile.terrain, tile.extras
                if key not in self._described:
                    self._described[key] = describe(self._game.ruleset, *key)
                new = self._ground[position] = self._described[key]
                if old and (old.kind, old.river) == (new.kind, new.river):
                    continue
            reshaped.add(position)
        if reshaped:
            self._in_sight = {}
        self._unsorted |= reshaped
        self._unchecked |= reshaped
        for position in reshaped.union(*map(neighbours, reshaped)):
            self._frontier.pop(position, None)
            if position not in self._ground:
                known = [self._ground[n] for n in neighbours(position) if n in self._ground]
                if known:
                    self._frontier[position] = _category(known)

    def _follow_cities(self) -> None:
        game, types = self._game, self._game.ruleset.unit_types
        homes = {city.position for city in game.cities.values()} or {
            unit.position for unit in game.units.values() if "Cities" in types[unit.type].flags
        }
        if homes != self._homes:
            self._homes, self._sprawl, self._rim = homes, dict.fromkeys(homes, 0), [*homes]


def _way(game: Game, position: Position) -> object:
    """All that a traveller heeds of a tile: not who works it."""
    tile = game.map.tiles.get(position)
    return tile and (tile.terrain, tile.extras, tile.owner, tile.continent)


def _category(known: list[Ground]) -> Category:
    kinds = {ground.kind for ground in known}
    if "ocean" in kinds and len(kinds) > 1:
        return "coast"
    if any(ground.river for ground in known):
        return "river"
    return "wall" if len(kinds) > 1 else _MIDDLES[known[0].kind]
