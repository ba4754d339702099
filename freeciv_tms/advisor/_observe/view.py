"""A game as the makers of facts see it, and the sections in which they hand their facts over."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import attrs

from freeciv_tms.economy import Economy
from freeciv_tms.engine import Fact
from freeciv_tms.facts import Action, City, Goal, Player
from freeciv_tms.game import Game


class Section(NamedTuple):
    """The facts of one source. They are made only if `key` differs from that of the last turn."""

    source: str
    key: object
    facts: Callable[[], Iterable[Fact]]


def plain(source: str, facts: Iterable[Fact]) -> Section:
    """A section that is cheap enough to make every time, and so is its own key."""
    made = list(facts)
    return Section(source, made, lambda: made)


@attrs.frozen
class View:
    """A game with its model, and what the user has asked for."""

    game: Game
    goals: Mapping[int, Mapping[Goal, int]]
    pinned: Collection[City]
    forecasts: Collection[type[Action]] | None

    def wants(self, action: type[Action]) -> bool:
        return self.forecasts is None or action in self.forecasts

    @cached_property
    def economy(self) -> Economy:
        return Economy(self.game)

    @cached_property
    def names(self) -> dict[int, City]:
        return city_names(self.game)

    def leader(self, number: int) -> Player:
        game = self.game
        if number == game.player.number:
            return Player(game.player.name)
        return Player(game.rivals[number].name if number in game.rivals else f"player {number}")


def city_names(game: Game) -> dict[int, City]:
    """What facts call each known city, by id. No two cities get the same name."""
    names: dict[str, int] = {}
    for cities in (game.cities, game.foreign_cities):
        for id in sorted(cities):
            name = cities[id].name
            names[f"{name} #{id}" if name in names else name] = id
    return {id: City(name) for name, id in names.items()}
