"""Tiles and units as a player would point them out: by what they are, and where from a city."""

import math

from freeciv_tms.advisor import city_names
from freeciv_tms.game import Game, Position

_WINDS = (
    "east", "east-south-east", "south-east", "south-south-east",
    "south", "south-south-west", "south-west", "west-south-west",
    "west", "west-north-west", "north-west", "north-north-west",
    "north", "north-north-east", "north-east", "east-north-east",
)  # fmt: skip
_NEAR = 2
"""Within this many steps of a city, a direction tells one tile from every other."""


class Places:
    """Names for the tiles and units of one game."""

    def __init__(self, game: Game) -> None:
        self._game, self._grid = game, game.map.grid
        self.cities: dict[str, Position] = {
            name: (game.cities.get(id) or game.foreign_cities[id]).position
            for id, name in city_names(game).items()
        }
        self._city_at = {position: name for name, position in self.cities.items()}
        self._nearest: dict[Position, str | None] = {}

    def coordinates(self, position: Position) -> str:
        """As Freeciv's client gives a tile's location, and its chat links to one."""
        return "({}, {})".format(*self._grid.to_map(position))

    def ground(self, position: Position) -> str:
        """The tile's special resource, or else its terrain."""
        if (tile := self._game.map.tiles.get(position)) is None:
            return "unknown tile"
        extras = self._game.ruleset.extras
        resources = (name for name in tile.extras if "Resource" in extras[name].causes)
        return min(resources, default=tile.terrain)

    def tile(self, position: Position, city: str | None = None, *, implied: bool = False) -> str:
        """Such as "the Forest north of Tver" or, if that city is `implied`, "... to the north"."""
        if position not in self._grid:
            return f"({position[0]}, {position[1]}), which is off the map"
        if (town := self._city_at.get(position)) is not None:
            return self.coordinates(position) if town == city else town
        return f"the {self.ground(position)} {self.whereabouts(position, city, implied=implied)}"

    def unit(self, id: int) -> str:
        """Such as "the Settlers in Gdansk". Its home tells it from others of its kind there."""
        game = self._game
        if (unit := game.units.get(id) or game.foreign_units.get(id)) is None:
            return "a unit that is not in sight"
        rival = game.rivals.get(unit.owner) if id not in game.units else None
        homes = {other.home for other in game.units_at(unit.position) if other.type == unit.type}
        home = game.cities.get(unit.home or 0) if len(homes) > 1 else None
        kind = f"{rival.nation} {unit.type}" if rival else unit.type
        return f"the {kind} {self.whereabouts(unit.position)}" + (
            f" (home: {home.name})" if home else ""
        )

    def whereabouts(
        self, position: Position, city: str | None = None, *, implied: bool = False
    ) -> str:
        """Where a tile lies from this city or, if that is far, from the nearest."""
        if position in self._city_at:
            return f"in {self._city_at[position]}"
        if city not in self.cities or self._grid.distance(self.cities[city], position) > _NEAR:
            city, implied = self._nearest_city(position), False
        if city is None:
            return f"at {self.coordinates(position)}"
        steps = self._grid.distance(self.cities[city], position)
        wind = self._wind(self.cities[city], position, finely=steps == _NEAR)
        if steps == 1:
            return f"to the {wind}" if implied else f"{wind} of {city}"
        if steps == _NEAR:
            return f"{steps} tiles {wind}" if implied else f"{steps} tiles {wind} of {city}"
        return f"{steps} tiles {wind} of {city} {self.coordinates(position)}"

    def _nearest_city(self, position: Position) -> str | None:
        if position not in self._nearest:
            self._nearest[position] = min(
                self.cities,
                key=lambda name: self._grid.distance(self.cities[name], position),
                default=None,
            )
        return self._nearest[position]

    def _wind(self, start: Position, end: Position, *, finely: bool) -> str:
        """The direction on the screen, where north is up whatever the map's topology."""
        grid = self._grid
        dx, dy = grid.vector(start, end)
        east, south = (dx - dy, dx + dy) if grid.iso or grid.hex else (dx, dy)
        stretch = math.sqrt(3) ** (-1 if grid.iso else 1) if grid.hex else 1
        turn = math.atan2(south * stretch, east) / math.tau
        return _WINDS[(round(turn * 16) if finely else 2 * round(turn * 8)) % 16]
