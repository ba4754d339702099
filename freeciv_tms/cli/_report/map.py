"""The report's map as shapes for SVG: squares, diamonds or hexagons, by the map's topology."""

from collections.abc import Iterable
from typing import NamedTuple

from freeciv_tms.cli._shared.chart import colour_of, window
from freeciv_tms.facts import Action
from freeciv_tms.game import City, ForeignCity, Game, Grid, Position
from freeciv_tms.terrain import QualitativeMap, Sites

_SITES = 9
_MARGIN = 40
_BELOW, _ABOVE, _LINE, _LETTER = 20, -13, 10, 6.5  # where names go, and how much room they take


class Shape(NamedTuple):
    """A tile's corners about its centre, and the steps from column to column and row to row."""

    corners: str
    across: int
    down: int


_SHAPES = {  # by (iso, hex)
    (False, False): Shape("-12,-12 12,-12 12,12 -12,12", 24, 24),
    (True, False): Shape("0,-14 21,0 0,14 -21,0", 42, 14),
    (False, True): Shape("0,-16 14,-8 14,8 0,16 -14,8 -14,-8", 28, 24),
    (True, True): Shape("-16,0 -8,-14 8,-14 16,0 8,14 -8,14", 48, 14),
}


class Mark(NamedTuple):
    """Something drawn on a tile. `kind` is a colour or a class, and `title` shows on hovering."""

    x: int
    y: int
    kind: str
    title: str = ""
    label: str = ""
    link: str = ""


class Chart(NamedTuple):
    """The layers of marks, and the lines of roads and rivers as SVG paths."""

    width: int
    height: int
    corners: str
    layers: dict[str, list[Mark]]
    lines: dict[str, str]


class _Canvas:
    """Where each tile of the window lies on the page."""

    def __init__(self, game: Game, positions: Iterable[Position]) -> None:
        self._grid: Grid = game.map.grid
        self.shape = _SHAPES[self._grid.iso, self._grid.hex]
        columns, rows = window(game, positions)
        self._columns = {x: _MARGIN + n * self.shape.across for n, x in enumerate(columns)}
        self._rows = {y: _MARGIN + n * self.shape.down for n, y in enumerate(rows)}
        self.width = 2 * _MARGIN + len(columns) * self.shape.across - self.shape.across // 2
        self.height = 2 * _MARGIN + max(len(rows) - 1, 0) * self.shape.down

    def at(self, position: Position) -> tuple[int, int]:
        x, y = position
        staggered = (self._grid.iso or self._grid.hex) and y % 2
        return self._columns[x] + staggered * self.shape.across // 2, self._rows[y]

    def mark(
        self, position: Position, kind: str, title: str = "", *, label: str = "", link: str = ""
    ) -> Mark:
        x, y = self.at(position)
        return Mark(x, y, kind, title, label, link)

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


def draw(game: Game, chosen: Iterable[tuple[int, Action]]) -> Chart:
    """The known world, with its city sites, its qualitative map and the tiles of chosen plans."""
    world, tiles = QualitativeMap(game), game.map.tiles
    canvas = _Canvas(game, [*tiles, *world.frontier])
    roads = {name: extra.road for name, extra in game.ruleset.extras.items() if extra.road}
    rivers = {name for name, road in roads.items() if "River" in road.flags}
    lines = {
        kind: canvas.lines({p for p in tiles if tiles[p].extras & names}, cardinal=kind == "river")
        for kind, names in (("river", rivers), ("road", roads.keys() - rivers))
    }
    layers = {
        **_ground(game, canvas),
        **_pieces(game, canvas),
        "regions": _regions(world, canvas),
        "sites": [
            canvas.mark(
                site.position, "site", f"City site {site.position}: {site.score:.0f}", label=str(n)
            )
            for n, site in enumerate(Sites(world).best(_SITES), 1)
        ],
        "plans": [
            canvas.mark(tile, "job", f"{rank}. {action}", label=str(rank), link=f"#plan-{rank}")
            for rank, action in chosen
            if isinstance(tile := getattr(action, "tile", None), tuple) and tile in tiles
        ],
    }
    return Chart(canvas.width, canvas.height, canvas.shape.corners, layers, lines)


def _ground(game: Game, canvas: _Canvas) -> dict[str, list[Mark]]:
    tiles, terrains, me = game.map.tiles, game.ruleset.terrains, game.player.number
    worked = sorted(position for city in game.cities.values() for position in city.worked)
    return {
        "terrain": [
            canvas.mark(
                p,
                colour_of(terrains[t.terrain]),
                f"{p} {', '.join([t.terrain, *sorted(t.extras)])}",
            )
            for p, t in tiles.items()
        ],
        "fog": [canvas.mark(p, "fog") for p in tiles if p not in game.map.seen],
        "borders": [
            canvas.mark(p, "ours" if tile.owner == me else "theirs")
            for p, tile in tiles.items()
            if tile.owner is not None
        ],
        "worked": [canvas.mark(p, "worked") for p in worked],
    }


def _pieces(game: Game, canvas: _Canvas) -> dict[str, list[Mark]]:
    def whose(owner: int) -> str:
        if owner == game.player.number:
            return "ours"
        return "enemy" if game.relation(owner) == "War" else "theirs"

    units = [*game.units.values(), *game.foreign_units.values()]
    stacks = {unit.position: unit.owner for unit in units if not game.city_at(unit.position)}
    towns: list[City | ForeignCity] = [*game.foreign_cities.values(), *game.cities.values()]
    cities = [
        canvas.mark(
            city.position,
            whose(city.owner),
            city.name,
            label=str(city.size),
            link=f"#city-{city.id}" * (city.id in game.cities),
        )
        for city in towns
        if city.position in game.map.tiles
    ]
    return {
        "units": [
            canvas.mark(p, whose(owner), ", ".join(unit.type for unit in game.units_at(p)))
            for p, owner in stacks.items()
            if p in game.map.tiles
        ],
        "cities": cities,
        "names": _names(cities),
    }


def _names(cities: list[Mark]) -> list[Mark]:
    """Each name below its city or, if it would run into another there, above."""
    placed: list[Mark] = []
    for city in sorted(cities):
        crowded = any(
            abs(other.y - city.y - _BELOW) < _LINE
            and abs(other.x - city.x) < (len(other.title) + len(city.title)) * _LETTER / 2
            for other in placed
        )
        placed.append(city._replace(y=city.y + (_ABOVE if crowded else _BELOW)))
    return placed


def _regions(world: QualitativeMap, canvas: _Canvas) -> list[Mark]:
    corridors = frozenset[Position]().union(*world.corridors)
    marks = [
        canvas.mark(p, "choke", f"{p} a choke point{' in a corridor' * (p in corridors)}")
        if p in world.choke_points
        else canvas.mark(p, blob.kind, f"{p} in {len(blob.tiles)} tiles of {blob.kind}")
        for blob in world.blobs
        for p in sorted(blob.tiles)
    ]
    frontier = sorted(world.frontier.items())
    return marks + [canvas.mark(p, "frontier", f"{p} frontier: {guess}") for p, guess in frontier]
