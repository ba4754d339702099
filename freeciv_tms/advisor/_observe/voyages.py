"""Ferries: the shores that they reach, whom they could fetch, and where they could land them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from freeciv_tms import facts
from freeciv_tms._memo import memoized
from freeciv_tms.advisor._observe.ruleset_facts import discoveries, roles_of, trainable
from freeciv_tms.advisor._observe.view import city_names
from freeciv_tms.engine import Fact
from freeciv_tms.game import Game, Grid, Position, Unit, UnitType
from freeciv_tms.terrain import QualitativeMap, Settler, Site, Traveller

_INLAND_SQ = 10  # a site is reached from shores within this squared distance
_INLAND = 4  # steps; no such shore is further off
_HANDLING = 2  # turns, to board and to land
_WINDING = 1.3  # how much longer than the crow's flight a crossing is taken to be
_LONGEST = 14  # turns of a voyage
_RETURN = 1.7  # a turn at sea counts as this many, since the ship must come back


class Waters:
    """All that a kind of ship can reach from one tile."""

    def __init__(self, map: QualitativeMap, ship: Unit, traveller: Traveller) -> None:
        self._map = map
        self.kind = map.game.ruleset.unit_types[ship.type]
        self.steps = {ship.position: 0}
        for here, ring in traveller._spread():
            for tile in ring:
                self.steps[tile] = self.steps[here] + 1

    @cached_property
    def coast(self) -> frozenset[Position]:
        """The land beside these waters, and their ports."""
        ground = self._map.ground
        afloat = {tile for tile in self.steps if ground[tile].kind == "ocean"}
        beside = self._beside(afloat).union(self.steps) - afloat
        return frozenset([t for t in beside if t in ground and ground[t].kind != "ocean"])

    @memoized
    def steps_to(self, shore: Position) -> int:
        return min(map(self.steps.__getitem__, self._berths(shore)))

    def berth(self, shore: Position) -> Position:
        """Where a ship lies to serve a shore: the nearest place. A port may be its own."""
        return next(filter(self._berths(shore).__contains__, self.steps))

    def _berths(self, shore: Position) -> set[Position]:
        ground, ring = self._map.ground, self._map.game.map.grid.neighbours(shore)
        sea = (tile for tile in ring if tile in ground and ground[tile].kind == "ocean")
        return self.steps.keys() & {shore, *sea}

    def _beside(self, tiles: Iterable[Position]) -> set[Position]:
        return set().union(*map(self._map.game.map.grid.neighbours, tiles))

    @memoized
    def shores_of(self, continent: int) -> frozenset[Position]:
        tiles = self._map.game.map.tiles
        return frozenset(shore for shore in self.coast if tiles[shore].continent == continent)

    @cached_property
    def unknown(self) -> int:
        """How many unknown tiles lie beside them."""
        return len(self._map.frontier.keys() & self._beside(self.steps))

    @memoized
    def shores_near(self, site: Position) -> list[Position]:
        map = self._map.game.map
        shores = self.shores_of(map.tiles[site].continent)
        return [shore for shore in map.grid.within(site, _INLAND_SQ) if shore in shores]

    def turns(self, steps: float) -> float:
        return steps / max(1, self.kind.moves)


def waters_of(map: QualitativeMap, ship: Unit) -> Waters:
    traveller = Traveller(map, ship)
    return traveller._recall("waters", lambda: Waters(map, ship, traveller))


class _Passage(NamedTuple):
    turns: float
    ship: int
    shore: Position  # where the passenger boards or, if aboard, lands


class _Sailing(NamedTuple):
    """A ship could take a settler from a pier, when the two have `met`, after other `loads`."""

    ship: int
    waters: Waters
    pier: Position
    met: float
    loads: int


class Ferries:
    """Our ferries, as a way to sites overseas. A settler is trained only for a free berth."""

    def __init__(self, map: QualitativeMap) -> None:
        self._map, self._game, self._grid = map, map.game, map.game.map.grid
        self._waters = {
            id: waters_of(map, unit)
            for id, unit in sorted(self._game.units.items())
            if _is_ferry(self._game.ruleset.unit_types[unit.type]) and unit.position in map.ground
        }
        self._sailings: dict[tuple[Settler, int], list[_Sailing]] = {}
        self._offered: dict[tuple[Settler, Position], _Passage] = {}

    def __bool__(self) -> bool:
        return bool(self._waters)

    def turns(self, settler: Settler, site: Position, assigned: Sequence[Site]) -> float | None:
        """What a settler's way to a site by ship counts as, once these others have their sites."""
        if (ship := settler.unit.transported_by) is not None:
            ways = self._landings(settler, ship, site) if ship in self._waters else []
        else:
            if (key := (settler, len(assigned))) not in self._sailings:
                self._sailings[key] = self._first_sailings(settler, assigned)
            ways = [way for each in self._sailings[key] for way in self._crossings(each, site)]
        if not ways or min(ways).turns > _LONGEST:
            return None
        self._offered[settler, site] = min(ways)
        return _RETURN * min(ways).turns

    def leg(self, site: Site) -> facts.Pickup | facts.Landing | None:
        """What a ship must do next for a site's settler. None if it can walk."""
        if not (site.settler and (way := self._passage(site))):
            return None
        game, unit, waters = self._game, site.settler.unit, self._waters[way.ship]
        steps, berth = waters.steps_to(way.shore), waters.berth(way.shore)
        afloat = facts.Unit(unit.id), facts.Unit(way.ship), facts.Tile(berth)
        today = game.units[way.ship].moves_left // game.ruleset.parameters.move_fragments
        turns = max(0, math.ceil(waters.turns(steps - today)))
        if unit.transported_by is None:
            walk = self._grid.distance(unit.position, way.shore)
            return facts.Pickup(*afloat, facts.Tile(way.shore), max(turns, walk))
        return facts.Landing(*afloat, facts.Tile(site.position), turns) if steps else None

    def outlook(self, sites: Sequence[Position]) -> Iterator[Fact]:
        """The room that is left on our own land, and what ships and ports could reach beyond."""
        game, tiles = self._game, self._game.map.tiles
        ours = {tiles[city.position].continent for city in game.cities.values()}
        abroad = [site for site in sites if tiles[site].continent not in ours]

        def overseas(waters: Waters) -> int:
            return _room_among(game, [site for site in abroad if waters.shores_near(site)])

        yield facts.RoomAtHome(
            _room_among(game, [site for site in sites if tiles[site].continent in ours])
        )
        names = city_names(game)
        for id, waters in self._waters.items():
            ports = [
                (waters.steps[city.position], city.position)
                for city in game.cities.values()
                if city.position in waters.steps
            ]
            if ports and (steps := min(ports)[0]):
                home = facts.Sail(facts.Unit(id), facts.Tile(min(ports)[1]))
                yield facts.TravelTime(home, round(waters.turns(steps)))
        if (kind := _next_ferry(game)) is None:
            return
        seas: list[tuple[Waters, int]] = []
        sailed = [waters for waters in self._waters.values() if waters.kind is kind]
        for id, city in sorted(game.cities.items()):
            sea = next((each for each in seas if city.position in each[0].steps), None)
            if sea is None:
                ship = Unit(id=0, type=kind.name, owner=city.owner, position=city.position)
                known = next((each for each in sailed if city.position in each.steps), None)
                waters = known or waters_of(self._map, ship)
                seas.append(sea := (waters, overseas(waters)))
            waters, room_there = sea
            if len(waters.steps) > 1:
                ships = sum(city.position in each.steps for each in self._waters.values())
                yield facts.Seaway(
                    names[id], facts.UnitType(kind.name), waters.unknown, room_there, ships
                )

    def _passage(self, site: Site) -> _Passage | None:
        return self._offered.get((site.settler, site.position)) if site.settler else None

    def _landings(self, settler: Settler, ship: int, site: Position) -> list[_Passage]:
        waters = self._waters[ship]
        may_enter = self._walker(settler).can_enter
        return [
            _Passage(
                waters.turns(waters.steps_to(shore)) + 1 + self._grid.distance(shore, site),
                ship,
                shore,
            )
            for shore in waters.shores_near(site)
            if may_enter(shore) and may_enter(site)
        ]

    def _first_sailings(self, settler: Settler, assigned: Sequence[Site]) -> list[_Sailing]:
        """Of the ships that would make the same crossings, the one that could leave first."""
        kind, first = self._game.ruleset.unit_types[settler.unit.type], dict[object, _Sailing]()
        booked = Counter(way.ship for way in map(self._passage, assigned) if way)
        for id, waters in self._waters.items():
            loads = booked[id] // waters.kind.capacity
            if loads > (0 if settler.ready else 1) or kind.unit_class not in waters.kind.cargo:
                continue
            if (pier := self._pier(settler, waters)) is None:
                continue
            coming = waters.turns(waters.steps_to(pier)) - settler.ready
            met = max(self._grid.distance(settler.position, pier), coming)
            alike = waters.coast, waters.kind.moves, loads
            if alike not in first or met < first[alike].met:
                first[alike] = _Sailing(id, waters, pier, met, loads)
        return [sailing for sailing in first.values() if sailing.met + _HANDLING <= _LONGEST]

    def _crossings(self, sailing: _Sailing, site: Position) -> Iterator[_Passage]:
        (ship, waters, pier, met, loads), distance = sailing, self._grid.distance

        def landed(steps: int) -> float:
            return met + (1 + loads) * (_HANDLING + waters.turns(_WINDING * steps))

        if landed(distance(pier, site) - _INLAND) <= _LONGEST:
            for shore in waters.shores_near(site):
                turns = landed(distance(pier, shore)) + distance(shore, site)
                yield _Passage(turns, ship, pier)

    def _pier(self, settler: Settler, waters: Waters) -> Position | None:
        """The nearest shore, wherever the ship is, so that the settler need not chase it."""
        here = settler.position
        shores = waters.shores_of(self._game.map.tiles[here].continent)
        walker = None if settler.ready else self._walker(settler)
        by_nearness = _by_nearness(self._grid, here, shores)
        return next((s for s in by_nearness if not walker or walker.turns_to(s) is not None), None)

    @memoized
    def _walker(self, settler: Settler) -> Traveller:
        return Traveller(self._map, settler.unit)


@lru_cache(maxsize=512)
def _by_nearness(grid: Grid, here: Position, tiles: frozenset[Position]) -> list[Position]:
    return sorted(tiles, key=lambda tile: (grid.distance(here, tile), tile))


def _is_ferry(kind: UnitType) -> bool:
    return "ferry" in roles_of(kind)


def _next_ferry(game: Game) -> UnitType | None:
    """The best kind of ferry that we could train or, failing that, the one nearest in research."""

    away = partial(discoveries, game.ruleset, game.player.techs)
    kinds = filter(_is_ferry, trainable(game.ruleset))
    return min(kinds, key=lambda kind: (away(kind.reqs), -kind.capacity), default=None)


def _room_among(game: Game, sites: Sequence[Position]) -> int:
    """About how many of these sites could all be settled."""
    apart, grid, left = game.settings.citymindist, game.map.grid, set(sites)
    number = 0
    for site in sites:
        if site in left:
            near = grid.within(site, 2 * (apart - 1) ** 2)
            left.difference_update(tile for tile in near if grid.distance(site, tile) < apart)
            number += 1
    return number
