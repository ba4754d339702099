"""A game as the makers of facts see it, and the sections in which they hand their facts over."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import attrs

from freeciv_tms.economy import Economy
from freeciv_tms.engine import Fact
from freeciv_tms.facts import Action, City, Goal, Player
from freeciv_tms.game import Game

T = TypeVar("T")
F = TypeVar("F", bound=Fact)


class Section(NamedTuple):
    """The facts of one source. They are made only if `key` differs from that of the last turn."""

    source: str
    key: object
    facts: Callable[[], Iterable[Fact]]


def plain(source: str, facts: Iterable[Fact]) -> Section:
    """A section that is cheap enough to make every time, and so is its own key."""
    made = list(facts)
    return Section(source, made, lambda: made)


@attrs.frozen(kw_only=True)
class Wishes:
    """What the user has asked of an advisor, and the packs through their settings."""

    goals: Mapping[tuple[int | None, Goal], int]  # by city id; None stands for every city
    settings: Mapping[str, float]
    pinned: Collection[City]
    vetoed: Collection[Action]
    forecasts: Collection[type[Action]] | None
    last_turn: int | None
    sets_rates: bool  # whether a loaded rule takes up the search's advice on rates


@attrs.define(kw_only=True, slots=False)
class View:
    """A game with its one model, the observers' facts, and the user's wishes.

    `asked` holds the kinds of fact that someone wants beyond what the built-in packs need.
    `earlier` is what the last view remembered.
    """

    game: Game
    wishes: Wishes
    asked: Collection[type[Fact]]
    earlier: Mapping[object, tuple[object, Any]]
    observed: Sequence[Fact] = ()
    remembered: dict[object, tuple[object, Any]] = attrs.Factory(dict)

    def wants(self, action: type[Action]) -> bool:
        return self.wishes.forecasts is None or action in self.wishes.forecasts

    def is_asked(self, kinds: Iterable[type[Fact]]) -> bool:
        return any(kind in self.asked for kind in kinds)

    def setting(self, name: str) -> float:
        return self.wishes.settings[name]

    def goal(self, city: int | None, goal: Goal) -> int:
        goals = self.wishes.goals
        return goals.get((city, goal), goals[None, goal])

    def seen(self, kind: type[F]) -> list[F]:
        """What the observers have told of one kind."""
        return [fact for fact in self.observed if isinstance(fact, kind)]

    def recall(self, name: object, key: object, make: Callable[[], T]) -> T:
        """A result that is worked out again only when its key differs from the last view's."""
        known = self.remembered.get(name) or self.earlier.get(name)
        if known is None or known[0] != key:
            known = key, make()
        self.remembered[name] = known
        result: T = known[1]
        return result

    @cached_property
    def economy(self) -> Economy:
        return Economy(self.game)

    @cached_property
    def names(self) -> dict[int, City]:
        return city_names(self.game)

    @cached_property
    def sites(self) -> object:
        """A key for what rests only on the names of our cities, and on where they stand."""
        game, tiles = self.game, self.game.map.tiles
        places = [(id, city.position) for id, city in game.cities.items()]
        found = game.map.grid, [(id, self.names[id], at, tiles[at].continent) for id, at in places]
        # The same object as last time, if it can be, so that each city compares it at once.
        return self.recall("sites", found, lambda: found)

    @property
    def turns_left(self) -> int:
        return (self.wishes.last_turn or self.game.settings.endturn) - self.game.turn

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
