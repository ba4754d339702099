"""The report's map as shapes for SVG: the tiles, the layers over them, and the markers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from freeciv_tms.cli._report.canvas import Box, Canvas, text_width
from freeciv_tms.cli._shared.chart import colour_of
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._shared.figures import tally
from freeciv_tms.game import City, ForeignCity, Game, Position
from freeciv_tms.terrain import QualitativeMap

_LONGEST_NAME = 24
_HOME_REACH = 250  # pixels


class Patch(NamedTuple):
    """A tile's shape in one layer. `kind` is a colour or a class."""

    x: int
    y: int
    kind: str


class Ground(NamedTuple):
    """A known tile. `city` is the id of the city of ours that works it."""

    patch: Patch
    id: str
    title: str
    city: int | None


class Marker(NamedTuple):
    """A badge or a name. It is moved off its tile, `origin`, if another would be covered."""

    box: Box
    origin: tuple[int, int]
    kind: str
    label: str
    title: str
    link: str


class Chart(NamedTuple):
    """All that is drawn. `home` is the point to start at, and `lines` are SVG paths."""

    width: int
    height: int
    corners: str
    home: tuple[int, int]
    ground: list[Ground]
    terrains: dict[str, str]
    lines: dict[str, str]
    layers: dict[str, list[Patch]]
    markers: dict[str, list[Marker]]


def tile_id(position: Position) -> str:
    return "tile-{}-{}".format(*position)


def draw(
    counsel: Counsel, world: QualitativeMap, sites: Sequence[Position], troubles: Mapping[int, str]
) -> Chart:
    """The known world. `troubles` says what is wrong with cities, by id."""
    game = counsel.advisor.game
    tiles, canvas = game.map.tiles, Canvas(game, [*game.map.tiles, *world.frontier])
    roads = {name: extra.road for name, extra in game.ruleset.extras.items() if extra.road}
    rivers = {name for name, road in roads.items() if "River" in road.flags}
    colours = {name: colour_of(game.ruleset.terrains[name]) for name in game.ruleset.terrains}
    ground = [
        Ground(
            Patch(*canvas.at(position), colours[tile.terrain]),
            tile_id(position),
            f"{', '.join([tile.terrain, *sorted(tile.extras)])}"
            f" {counsel.words.places.coordinates(position)}",
            tile.worked_by if tile.worked_by in game.cities else None,
        )
        for position, tile in tiles.items()
    ]
    return Chart(
        canvas.width,
        canvas.height,
        canvas.shape.corners,
        _home(game, canvas),
        ground,
        {name: colours[name] for name in sorted({tile.terrain for tile in tiles.values()})},
        {
            kind: canvas.lines({p for p in tiles if tiles[p].extras & on}, cardinal=kind == "river")
            for kind, on in (("river", rivers), ("road", roads.keys() - rivers))
        },
        {
            name: [Patch(*canvas.at(position), kind) for position, kind in kinds.items()]
            for name, kinds in _layers(game, world).items()
        },
        _Markers(counsel, canvas).all(sites, troubles),
    )


def _home(game: Game, canvas: Canvas) -> tuple[int, int]:
    """The middle of our largest cluster of cities or, before there is a city, of units."""
    ours = [each.position for each in (game.cities or game.units).values()]
    points = [canvas.at(position) for position in ours if position in game.map.tiles]
    clusters = (
        [(a, b) for a, b in points if max(abs(a - x), abs(b - y)) <= _HOME_REACH] for x, y in points
    )
    cluster = max(clusters, key=len, default=[(canvas.width // 2, canvas.height // 2)])
    xs, ys = (sum(axis) // len(cluster) for axis in zip(*cluster, strict=True))
    x, y = min(cluster, key=lambda point: abs(point[0] - xs) + abs(point[1] - ys))
    return x, y


def _layers(game: Game, world: QualitativeMap) -> dict[str, dict[Position, str]]:
    tiles, me = game.map.tiles, game.player.number
    owned = {p: tile.owner for p, tile in tiles.items() if tile.owner is not None}
    worked = sorted(p for city in game.cities.values() for p in city.worked if p in tiles)
    return {
        "fog": {position: "fog" for position in tiles if position not in game.map.seen},
        "regions": {position: str(ground.kind) for position, ground in world.ground.items()}
        | dict.fromkeys(sorted(world.choke_points), "choke")
        | dict.fromkeys(sorted(world.frontier), "frontier"),
        "borders": {p: "ours" if owner == me else "theirs" for p, owner in owned.items()},
        "worked": dict.fromkeys(worked, "worked"),
    }


class _Markers:
    """Whatever is placed first keeps its own tile, so cities come first and rivals' names last."""

    def __init__(self, counsel: Counsel, canvas: Canvas) -> None:
        self._counsel, self._canvas, self._game = counsel, canvas, counsel.advisor.game

    def all(
        self, sites: Sequence[Position], troubles: Mapping[int, str]
    ) -> dict[str, list[Marker]]:
        game = self._game
        towns: list[City | ForeignCity] = [*game.cities.values(), *game.foreign_cities.values()]
        towns = [town for town in towns if town.position in game.map.tiles]
        cities = [self._city(town, troubles.get(town.id, "")) for town in towns]
        named = list(zip(towns, cities, strict=True))
        names = [self._name(town, badge) for town, badge in named if town.id in game.cities]
        markers = {
            "cities": cities,
            "plans": list(self._plans()),
            "sites": [
                self._place(site, (20, 20), "site", letter, f"City site {letter}", f"site-{letter}")
                for letter, site in zip(map(site_letter, range(len(sites))), sites, strict=True)
            ],
            "units": list(self._units()),
        }
        names += [self._name(town, badge) for town, badge in named if town.id not in game.cities]
        return markers | {"names": names}

    def _city(self, city: City | ForeignCity, trouble: str) -> Marker:
        kind = "troubled" if trouble else self._whose(city.owner)
        label = f"{city.size}{'!' * bool(trouble)}"
        title = ", ".join(filter(None, [city.name, f"size {city.size}", trouble.lower()]))
        link = f"city-{city.id}" if city.id in self._game.cities else f"rival-{city.owner}"
        rival = self._game.rivals.get(city.owner)
        is_listed = rival is None or (rival.is_alive and rival.relation != "Never met")
        known = city.id in self._game.cities or rival is not None
        size = max(20, 8 * len(label) + 4), 20
        return self._place(city.position, size, kind, label, title, link * (known and is_listed))

    def _name(self, city: City | ForeignCity, badge: Marker) -> Marker:
        name = city.name if len(city.name) <= _LONGEST_NAME else f"{city.name[:_LONGEST_NAME]}…"
        size = text_width(name) + 6, 15
        kind = "ours" if city.id in self._game.cities else "theirs"
        return self._place(city.position, size, kind, name, badge.title, badge.link)

    def _plans(self) -> Iterator[Marker]:
        counsel = self._counsel
        for number, plan, chosen in counsel.entries:
            for tile in counsel.words.tiles(plan.action) if chosen else ():
                size, title = (7 * len(str(number)) + 8, 16), f"{number}. {counsel.order(plan)}"
                yield self._place(tile, size, "job", str(number), title, f"plan-{number}")

    def _units(self) -> Iterator[Marker]:
        """A stack leads to the best chosen plan for any of its units."""
        game, plans = self._game, dict[object, str]()
        for number, plan, chosen in self._counsel.entries:
            if chosen:
                plans.setdefault(getattr(plan.action, "unit", None), f"plan-{number}")
        units = [*game.units.values(), *game.foreign_units.values()]
        for position, owner in {unit.position: unit.owner for unit in units}.items():
            if position in game.map.tiles and not game.city_at(position):
                stack = game.units_at(position)
                link = next((plans[unit.id] for unit in stack if unit.id in plans), "")
                title = tally(Counter(unit.type for unit in stack))
                yield self._place(position, (13, 12), self._whose(owner), "", title, link)

    def _whose(self, owner: int) -> str:
        if owner == self._game.player.number:
            return "ours"
        return "enemy" if self._game.relation(owner) == "War" else "theirs"

    def _place(
        self, tile: Position, size: tuple[int, int], kind: str, label: str, title: str, link: str
    ) -> Marker:
        box = self._canvas.reserve(tile, *size)
        return Marker(box, self._canvas.at(tile), kind, label, title, link)


def site_letter(index: int) -> str:
    """Sites go by letters, as numbers on the map stand for plans and sizes."""
    return chr(ord("A") + index)
