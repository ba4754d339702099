"""What a scorer may ask about a city site: the land around it, and who has a claim on that land."""

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from freeciv_tms.economy import Economy
from freeciv_tms.game import Position, Ruleset, Yields
from freeciv_tms.terrain._map import QualitativeMap


class Survey:
    """The map at one moment, with the sites in progress, which claim tiles as cities do."""

    def __init__(self, map: QualitativeMap) -> None:
        self.map, self.game = map, map.game
        player = self.game.player
        self._radius = self.game.ruleset.parameters.init_city_radius_sq
        self._yields = _yields_for(self.game.ruleset, player.government, player.techs)
        self._as_fields: dict[Position, Yields] = {}

    def around(self, site: Position) -> tuple[Position, ...]:
        """The tiles, known or not, that the citizens of a city there would reach."""
        return self.game.map.grid.within(site, self._radius)[1:]

    def free(self, site: Position) -> list[Position]:
        """Those of them that are known, and that no city works and no rival owns."""
        return [tile for tile in self.around(site) if tile in self._unused]

    def spare(self, site: Position) -> list[Position]:
        """Like `free`, but our cities keep their most fertile tiles, wherever they work today."""
        return [tile for tile in self.around(site) if tile in self._unneeded]

    def claims(self, tile: Position) -> int:
        """How many cities, and sites in progress, reach the tile."""
        return self._claims.get(tile, 0)

    def yields(self, tile: Position, *, centre: bool = False) -> Yields:
        """What the tile would give a new city under our government, worked or as its centre."""
        if not centre and (known := self._as_fields.get(tile)):
            return known
        ground = self.map.ground[tile]
        key = ground.terrain.name, ground.extras, centre
        if key not in self._yields:
            self._yields[key] = Yields(*self._economy.site_yield(tile, centre=centre)[:3])
        if not centre:
            self._as_fields[tile] = self._yields[key]
        return self._yields[key]

    def plan(self, site: Position) -> None:
        """Count a site as in progress from now on."""
        _claim(self._claims, self.game.map.grid.within(site, self._radius))

    @cached_property
    def _unused(self) -> set[Position]:
        tiles, ours = self.game.map.tiles.items(), (None, self.game.player.number)
        return {at for at, tile in tiles if tile.worked_by is None and tile.owner in ours}

    @cached_property
    def _unneeded(self) -> set[Position]:
        cities, grid = self.game.cities, self.game.map.grid
        worked = {at for at, tile in self.game.map.tiles.items() if tile.worked_by in cities}
        left = (self._unused | worked) - {city.position for city in cities.values()}
        for _, city in sorted(cities.items()):
            fields = [tile for tile in grid.within(city.position, city.radius_sq) if tile in left]
            left.difference_update(sorted(fields, key=self.yields, reverse=True)[: city.size])
        return left

    @cached_property
    def _claims(self) -> dict[Position, int]:
        claims: dict[Position, int] = {}
        for city in self.game.cities.values():
            _claim(claims, self.game.map.grid.within(city.position, city.radius_sq))
        return claims

    @cached_property
    def _economy(self) -> Economy:
        return Economy(self.game)


Scorer = Callable[[Survey, Position], float | None]
"""The worth of a site, or None to reject it. A site in progress must never raise another's."""


@lru_cache(maxsize=2)
def _yields_for(ruleset: Ruleset, government: str, techs: frozenset[str]) -> dict[object, Yields]:
    """The yields worked out so far, which hold for as long as these three stay the same."""
    return {}


def _claim(claims: dict[Position, int], tiles: Iterable[Position]) -> None:
    for tile in tiles:
        claims[tile] = claims.get(tile, 0) + 1
