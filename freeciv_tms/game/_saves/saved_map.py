"""The map in a save: the truth, and what each player remembers of it.

A save stores a layer as one string a row. Layers are joined into sequences by tile number, and a
tile is only made when some player's view needs it. Equal tiles are one object, across saves too,
so that comparing two turns is mostly a matter of identity.
"""

from collections.abc import Collection, Iterable, Mapping
from functools import cached_property, lru_cache

from freeciv_tms._rounding import divided_up
from freeciv_tms.game._files.sections import Record, Section
from freeciv_tms.game._grid import Grid, Position
from freeciv_tms.game._map import Tile, shared_tile
from freeciv_tms.game._saves.save import Save

Ground = tuple[str, ...]  # a tile's terrain character, then its hex digit in each layer of extras

_TILE_LIMIT = 2_048_000  # the server's own
_UNKNOWN = "u"
_HEX_DIGITS = "0123456789abcdef"


class SavedMap:
    """The layers of `[map]`, and the way from them to tiles."""

    def __init__(self, save: Save) -> None:
        self._save = save
        self._section = save.file.section("map")
        self.grid = self._grid()
        self._positions = self.grid.positions()
        self._terrains = {
            row.text("identifier"): row.text("name")
            for row in save.header.table("terrident").values()
        }
        self._decoded: dict[Ground, tuple[str, frozenset[str]]] = {}
        self._truth = self._grounds(self._section, "")
        self._owners = self._numbers(self._section, "owner")
        self._workers = self._numbers(self._section, "worked")

    def position(self, record: Record, x: str = "x", y: str = "y") -> Position:
        """The place of a city or unit, which must be on the map."""
        position = record.number(x), record.number(y)
        if position not in self.grid:
            raise record.fault(f"{position} lies outside the map")
        return position

    @cached_property
    def worked(self) -> dict[int, set[Position]]:
        """The tiles that each city works, its centre included."""
        return self._by_number(self._workers)

    @cached_property
    def owned(self) -> dict[int, set[Position]]:
        """The tiles within each player's borders."""
        return self._by_number(self._owners)

    @cached_property
    def bases(self) -> dict[int, set[Position]]:
        """The tiles whose extras belong to each player."""
        return self._by_number(self._numbers(self._section, "eowner"))

    def true_tiles(self, positions: Iterable[Position]) -> dict[Position, Tile]:
        """These tiles as they really are."""
        width, truth, continents = self.grid.width, self._truth, self._continents
        tiles = {}
        for position in positions:
            n = position[1] * width + position[0]
            ground = self._decode(truth[n])
            tiles[position] = shared_tile(*ground, self._owners[n], self._workers[n], continents[n])
        return tiles

    def known(self, player: int) -> set[Position]:
        """The tiles that a player has ever seen."""
        layer = self._characters(self._section, f"k{player // 4:02}_", "0")
        marks = {digit for value, digit in enumerate(_HEX_DIGITS) if value >> player % 4 & 1}
        return {p for p, digit in zip(self._positions, layer, strict=True) if digit in marks}

    def tiles_for(
        self, player: int, known: Collection[Position], seen: Collection[Position],
        cities: Mapping[Position, int],
    ) -> dict[Position, Tile]:  # fmt: skip
        """A player's map, row by row: the truth where it is seen, and memory elsewhere."""
        section, continents = self._save.players[player], self._continents
        memory = self._grounds(section, "map_") if "map_t0000" in section else self._truth
        fogged = self._save.setting("foggedborders").flag("value") and "map_owner0000" in section
        owners = self._numbers(section, "map_owner") if fogged else self._owners
        in_sight, tiles = self.true_tiles(seen), {}
        for n, position in enumerate(self._positions):
            if position in in_sight:
                tiles[position] = in_sight[position]
            elif position in known:
                ground = self._decode(self._truth[n] if memory[n][0] == _UNKNOWN else memory[n])
                tiles[position] = shared_tile(
                    *ground, owners[n], cities.get(position), continents[n]
                )
        return tiles

    def _grid(self) -> Grid:
        width, height = len(self._section.text("t0000")), 1
        while f"t{height:04}" in self._section:
            height += 1
        if (width, height) != (
            self._save.setting("xsize").number("value", width),
            self._save.setting("ysize").number("value", height),
        ) or not width:
            raise self._section.fault("the terrain's rows do not fit the size of the map")
        if width * height > _TILE_LIMIT:
            raise self._section.fault(f"has over {_TILE_LIMIT} tiles, unlike any real game")
        topology = self._save.setting("topology").text("value", "WRAPX|ISO|HEX")
        wrap = self._save.setting("wrap").text("value", "WRAPX" * (self._save.version >= (3, 2)))
        return _shared_grid(width, height, f"{topology}|{wrap}".upper())

    def _characters(self, section: Section, prefix: str, filler: str | None = None) -> str:
        width, rows = self.grid.width, range(self.grid.height)
        if filler is not None and f"{prefix}0000" not in section:
            return filler * len(self._positions)
        lines = [section.text(f"{prefix}{y:04}") for y in rows]
        if any(len(line) != width for line in lines):
            raise section.fault(f"a row of the layer {prefix} is not {width} tiles wide")
        return "".join(lines)

    def _grounds(self, section: Section, prefix: str) -> list[Ground]:
        layers = range(divided_up(len(self._save.extras), 4))
        extras = [self._characters(section, f"{prefix}e{layer:02}_", "0") for layer in layers]
        return list(zip(self._characters(section, f"{prefix}t"), *extras, strict=True))

    def _numbers(self, section: Section, prefix: str) -> list[int | None]:
        if f"{prefix}0000" not in section:
            return [None] * len(self._positions)
        rows = [section.text(f"{prefix}{y:04}").rstrip(",") for y in range(self.grid.height)]
        cells = ",".join(rows).split(",")
        try:
            numbers = {cell: None if cell == "-" else int(cell) for cell in set(cells)}
        except ValueError:
            raise section.fault(f"the layer {prefix} holds something other than numbers") from None
        if len(cells) != len(self._positions):
            raise section.fault(f"the layer {prefix} does not fit the size of the map")
        return [numbers[cell] for cell in cells]

    def _by_number(self, layer: list[int | None]) -> dict[int, set[Position]]:
        groups: dict[int, set[Position]] = {}
        for position, number in zip(self._positions, layer, strict=True):
            if number is not None:
                groups.setdefault(number, set()).add(position)
        return groups

    def _decode(self, ground: Ground) -> tuple[str, frozenset[str]]:
        if ground not in self._decoded:
            if not set(ground[1:]) <= set(_HEX_DIGITS):
                raise self._section.fault("a layer of extras holds something other than hex digits")
            terrain = self._terrain(ground[0])
            bits = "".join(f"{int(digit, 16):04b}"[::-1] for digit in ground[1:])
            ruleset, extras = self._save.ruleset, self._save.named(bits, self._save.extras)
            self._decoded[ground] = terrain, ruleset._active_extras(terrain, extras)
        return self._decoded[ground]

    def _terrain(self, identifier: str) -> str:
        name = self._terrains.get(identifier, identifier)
        if name not in self._save.ruleset.terrains:
            raise self._section.fault(
                f"the ruleset {self._save.ruleset.name} has no terrain {name!r};"
                " give the game's own ruleset with --data-dir"
            )
        return name

    @cached_property
    def _continents(self) -> list[int]:
        layer, terrains = self._characters(self._section, "t"), self._save.ruleset.terrains
        wet = {mark: terrains[self._terrain(mark)].oceanic for mark in sorted(set(layer))}
        return _continents(self.grid, bytes(wet[mark] for mark in layer))


@lru_cache(maxsize=8)
def _shared_grid(width: int, height: int, traits: str) -> Grid:
    iso, hex, wrap_x, wrap_y = (trait in traits for trait in ("ISO", "HEX", "WRAPX", "WRAPY"))
    return Grid(width, height, iso=iso, hex=hex, wrap_x=wrap_x, wrap_y=wrap_y)


@lru_cache(maxsize=4)
def _continents(grid: Grid, wet: bytes) -> list[int]:
    """Each tile's continent or ocean, numbered in the order met, as the server does."""
    width, height = grid.width, grid.height

    def steps_from(n: int) -> list[int]:
        return [y * width + x - n for x, y in grid.neighbours((n % width, n // width))]

    # Away from the edges, the steps to a tile's neighbours depend only on its row's parity.
    inland = [steps_from(row * width + width // 2) for row in (2, 3)]
    numbers, lands, oceans = [0] * len(wet), 0, 0
    for start, is_wet in enumerate(wet):
        if numbers[start]:
            continue
        lands, oceans = lands + 1 - is_wet, oceans - is_wet
        number = numbers[start] = oceans if is_wet else lands
        reached = [start]
        for n in reached:
            y, x = divmod(n, width)
            inside = 0 < x < width - 1 and 1 < y < height - 2 and height > 5
            for step in inland[y & 1] if inside else steps_from(n):
                if not numbers[n + step] and wet[n + step] == is_wet:
                    numbers[n + step] = number
                    reached.append(n + step)
    return numbers
