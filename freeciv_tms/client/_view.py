"""The packets about a game, made into the `Game` that a save would give our player.

Only what the state lists as news is looked at again, and a part that comes out equal keeps its old
object. So a game after one move costs little, and whoever compares two can go by identity.
"""

import collections
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import attrs

from freeciv_tms.client._codebook import Codebook
from freeciv_tms.client._pieces import Pieces
from freeciv_tms.client._players import Players
from freeciv_tms.client._rules import read_ruleset, read_settings
from freeciv_tms.client._state import State
from freeciv_tms.game import Game, Grid, Map, Position, Tile

UNKNOWN, IN_SIGHT = 0, 2  # how well a tile is known
ABOUT_PLAYERS = ("player", "relation", "research", "achieved", "spaceship")
ABOUT_CITIES = ("city", "foreign_city", "citizens", "counters")
ABOUT_SETTINGS = ("switch", "number", "choice", "flags")

Part = TypeVar("Part")
News = Mapping[str, set[int]]


class View:
    """Keeps one seat's `Game` up with the state."""

    def __init__(self, state: State, minor: int) -> None:
        self.book = Codebook(state, minor)
        self._state = state
        self._grid = _grid(state, self.book)
        self._players = Players(state, self.book)
        self._worked: dict[int | None, set[Position]] = collections.defaultdict(set)
        self.pieces = Pieces(state, self.book, self._grid, self._worked)
        self._game = Game(
            ruleset=read_ruleset(state, self.book),
            turn=0,
            map=Map(self._grid),
            player=self._players.ours(),
        )

    def game(self) -> Game:
        """The game as it stands: the same object as last time if there is no news."""
        if news := self._state.news:
            old = self._game
            changes = self._map(news) | self._cities(news) | self._units(news) | self._world(news)
            if changes := {k: v for k, v in changes.items() if v is not getattr(old, k)}:
                self._game = attrs.evolve(old, **changes)
            news.clear()
        return self._game

    def _map(self, news: dict[str, set[int]]) -> dict[str, Any]:
        old, packets = self._game.map, self._state.latest["tile"]
        changed: dict[Position, Tile | None] = {}
        blinked = []
        for index in sorted(news.get("tile", ())):
            position, packet = self.pieces.position(index), packets.get(index)
            known = packet["known"] if packet else UNKNOWN
            if (known == IN_SIGHT) != (position in old.seen):
                blinked.append(position)
            before = old.tiles.get(position)
            tile = (
                self.pieces.tile(packet, self._game.ruleset)
                if packet and known != UNKNOWN
                else None
            )
            if tile != before:
                changed[position] = tile
                news["city"].update(self._note_worker(position, before, tile))
        if not changed and not blinked:
            return {}
        seen = old.seen.symmetric_difference(blinked) if blinked else old.seen
        return {"map": Map(self._grid, _updated(old.tiles, changed, changed.get), seen)}

    def _note_worker(self, position: Position, old: Tile | None, new: Tile | None) -> list[int]:
        """Keep track of the tiles that each city works, and return the cities affected."""
        before, after = (tile.worked_by if tile else None for tile in (old, new))
        if before == after:
            return []
        if before is not None:
            self._worked[before].discard(position)
        if after is not None:
            self._worked[after].add(position)
        return [city for city in (before, after) if city is not None]

    def _cities(self, news: News) -> dict[str, Any]:
        ids = _keys(news, ABOUT_CITIES)
        if not ids:
            return {}
        traders = [city.id for city in self._game.cities.values() if city.trade_routes]
        return {
            "cities": _updated(self._game.cities, [*ids, *traders], self.pieces.own_city),
            "foreign_cities": _updated(self._game.foreign_cities, ids, self.pieces.foreign_city),
        }

    def _units(self, news: News) -> dict[str, Any]:
        ids = _keys(news, ("unit", "foreign_unit"))
        return {
            "units": _updated(self._game.units, ids, self.pieces.own_unit),
            "foreign_units": _updated(self._game.foreign_units, ids, self.pieces.foreign_unit),
        }

    def _world(self, news: News) -> dict[str, Any]:
        old, fresh = self._game, dict[str, Any]()
        if any(name in news for name in ABOUT_PLAYERS):
            fresh["player"] = self._players.ours()
            others = sorted({*old.rivals, *self._players.numbers()})
            fresh["rivals"] = _updated(old.rivals, others, self._players.rival)
        if "game" in news:
            fresh |= self._players.common_knowledge()
        if any(name in news for name in ABOUT_SETTINGS):
            fresh["settings"] = read_settings(self._state, self.book)
        return {name: value for name, value in fresh.items() if value != getattr(old, name)}


def _keys(news: News, names: Iterable[str]) -> list[int]:
    return sorted({key for name in names for key in news.get(name, ())})


def _updated(
    old: Mapping[Any, Part], keys: Iterable[Any], read: Callable[[Any], Part | None]
) -> Mapping[Any, Part]:
    """The mapping with these keys read again; None removes one. It is copied only if it changes."""
    changes = [(key, part) for key in keys if (part := read(key)) != old.get(key)]
    if not changes:
        return old
    new = dict(old)
    for key, part in changes:
        if part is None:
            new.pop(key, None)
        else:
            new[key] = part
    return new


def _grid(state: State, book: Codebook) -> Grid:
    packet = state.only("map")
    traits = book.members("topology", packet["topology"])
    traits |= book.members("wrap", packet.get("wrap", 0))
    return Grid(
        packet["width"],
        packet["height"],
        iso="ISO" in traits,
        hex="Hex" in traits,
        wrap_x="WrapX" in traits,
        wrap_y="WrapY" in traits,
    )
