"""What the terminal's map and the report's share: which part to draw, and in what colours."""

from collections.abc import Iterable
from itertools import pairwise

from freeciv_tms.game import Game, Position, Terrain

_COLOURS = {
    "Deep Ocean": "#2f5f96", "Ocean": "#4f86bd", "Lake": "#68a2cf", "Grassland": "#7fb35a",
    "Plains": "#b9c06a", "Desert": "#e4cf8f", "Forest": "#3f7d46", "Jungle": "#3d8f68",
    "Swamp": "#6c9484", "Hills": "#a58f5c", "Mountains": "#8b8178", "Tundra": "#bcc2b4",
    "Glacier": "#eef2f4", "Inaccessible": "#444444",
}  # fmt: skip


def colour_of(terrain: Terrain) -> str:
    """A modpack's own terrain takes the colour of the stock one that it is most like."""
    like = "Grassland" if terrain.yields.food > 1 else "Plains" if terrain.yields.food else "Desert"
    like = "Ocean" if terrain.oceanic else "Hills" if terrain.move_cost > 1 else like
    return _COLOURS.get(terrain.name, _COLOURS[like])


def window(game: Game, positions: Iterable[Position]) -> tuple[list[int], list[int]]:
    """The columns and rows that hold the positions, in order, across a seam if that is shorter."""
    grid, places = game.map.grid, list(positions)
    homes = [city.position for city in game.cities.values()] or places
    return (
        _span([x for x, _ in places], [x for x, _ in homes], grid.width, grid.wrap_x),
        _span([y for _, y in places], [y for _, y in homes], grid.height, grid.wrap_y),
    )


def _span(values: list[int], homes: list[int], size: int, wraps: bool) -> list[int]:
    used = sorted(set(values))
    if not used or not wraps:
        return list(range(used[0], used[-1] + 1)) if used else []
    if len(used) == size:  # known all the way round, so cut it furthest from home
        last, first = _widest_gap(sorted(set(homes)), size)
        return [((last + first + 1) // 2 + n) % size for n in range(size)]
    last, first = _widest_gap(used, size)
    return [n % size for n in range(first, last + size + 1)]


def _widest_gap(values: list[int], size: int) -> tuple[int, int]:
    return max(pairwise([*values, values[0] + size]), key=lambda pair: pair[1] - pair[0])
