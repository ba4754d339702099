"""Orders to a city."""

import abc
from collections.abc import Iterable, Sequence
from typing import Self, cast

import attrs

from freeciv_tms._hints import did_you_mean
from freeciv_tms.client._obstacles import to_production, to_sale
from freeciv_tms.client._orders import Order, as_position
from freeciv_tms.client._seat import Refused, Seat, Stale
from freeciv_tms.game import City, Game, NotFound, Position, Production

MAX_WORKLIST = 64


# A type checker takes an order's arguments from its converters, so these spell their types out.
def _items(names: Iterable[str | Production]) -> tuple[str | Production, ...]:
    return (names,) if isinstance(names, str | Production) else tuple(names)


def _tiles(tiles: Iterable[Sequence[int]]) -> frozenset[Position]:
    return frozenset(map(as_position, tiles))


def _counts(counts: Iterable[int]) -> tuple[int, ...]:
    return tuple(counts)


@attrs.frozen
class CityOrder(Order):
    city: int | str

    @property
    def _id(self) -> int:
        return cast(int, self.city)  # as it is once checked

    def _checked(self, game: Game) -> Self:
        order = super()._checked(game)
        if isinstance(order.city, int):
            return order
        try:
            return attrs.evolve(order, city=game.city(order.city).id)
        except NotFound as error:
            raise Stale(str(error)) from None

    def _is_needless(self, game: Game) -> bool:
        if self._id not in game.cities:
            raise Stale(f"we have no city {self._id}")
        return self._is_done(game, game)

    def _is_done(self, before: Game, after: Game) -> bool:
        city = after.cities.get(self._id)
        return city is not None and self._shows(before.cities[self._id], city, after)

    @abc.abstractmethod
    def _shows(self, old: City, new: City, game: Game) -> bool:
        """Whether the city shows that the order was carried out."""


@attrs.frozen
class Produce(CityOrder):
    """Build this building or unit type. Give a `Production` if the ruleset has both of a name."""

    name: str | Production

    def _send(self, seat: Seat) -> None:
        kind, value = seat.item(_production(self.name, seat.game))
        seat.ask("produce", city=self._id, kind=kind, value=value)

    def _shows(self, old: City, new: City, game: Game) -> bool:
        return new.production == _production(self.name, game)

    def _obstacle(self, game: Game) -> str | None:
        return to_production(game, game.cities[self._id], _production(self.name, game))


@attrs.frozen
class SetWorklist(CityOrder):
    """Build these, in order, after the present production."""

    names: tuple[str | Production, ...] = attrs.field(converter=_items)

    def _send(self, seat: Seat) -> None:
        if len(self.names) > MAX_WORKLIST:
            raise Refused(f"a worklist holds at most {MAX_WORKLIST} items")
        items = [seat.item(_production(name, seat.game)) for name in self.names]
        seat.ask("worklist", city=self._id, items=items)

    def _shows(self, old: City, new: City, game: Game) -> bool:
        return new.worklist == tuple(_production(name, game) for name in self.names)


@attrs.frozen
class Buy(CityOrder):
    """Pay gold to finish the present production."""

    def _send(self, seat: Seat) -> None:
        seat.ask("buy", city=self._id)

    def _shows(self, old: City, new: City, game: Game) -> bool:
        return new.shield_stock > old.shield_stock


@attrs.frozen
class Sell(CityOrder):
    """Sell a building. A city can sell one a turn."""

    building: str

    def _send(self, seat: Seat) -> None:
        seat.ask("sell", city=self._id, building=seat.number("building", self.building))

    def _shows(self, old: City, new: City, game: Game) -> bool:
        return self.building in old.buildings - new.buildings

    def _obstacle(self, game: Game) -> str | None:
        return to_sale(game, game.cities[self._id], self.building)


@attrs.frozen
class Arrange(CityOrder):
    """Put the citizens on these tiles, not counting the centre, and in these specialists' jobs.

    `specialists` has a count for each kind, in the ruleset's order. Left out, the citizens
    without a tile keep whatever job the server gives them.
    """

    worked: frozenset[Position] = attrs.field(converter=_tiles)
    specialists: tuple[int, ...] = attrs.field(default=(), converter=_counts)

    def _send(self, seat: Seat) -> None:
        city = seat.game.cities[self._id]
        self._check(city, seat.game)
        newcomers = [seat.index(tile) for tile in sorted(self.worked - city.worked)]
        for tile in sorted(city.worked - self.worked):
            seat.link.post("leave_tile", city=self._id, tile=seat.index(tile))
        for index in newcomers:
            seat.link.post("work_tile", city=self._id, tile=index)
        seat.link.settle()
        if self.specialists:
            self._retrain(seat)

    def _check(self, city: City, game: Game) -> None:
        """Catch beforehand what would leave the city half arranged."""
        if city.position in self.worked:
            raise Refused("the centre is worked for free, and is not to be listed")
        if self.specialists and len(self.specialists) != len(game.ruleset.specialists):
            raise Refused(f"give a count for each of {', '.join(game.ruleset.specialists)}")
        placed = len(self.worked) + sum(self.specialists)
        if placed > city.size or (self.specialists and placed < city.size):
            raise Stale(f"{city.name} has {city.size} citizens, not {placed}")
        reach = game.map.grid.within(city.position, city.radius_sq)
        for position in sorted(self.worked - city.worked):
            if position not in reach or position not in game.map.tiles:
                raise Refused(f"{city.name} cannot work {position}")
            if game.map.tiles[position].worked_by is not None:
                raise Stale(f"another city works {position}")

    def _retrain(self, seat: Seat) -> None:
        present = _jobs(seat.game.cities[self._id], seat.game)
        gaps = [want - have for want, have in zip(self.specialists, present, strict=True)]
        leavers = [job for job, gap in enumerate(gaps) for _ in range(-gap)]
        openings = [job for job, gap in enumerate(gaps) for _ in range(gap)]
        for old, new in zip(leavers, openings, strict=False):
            seat.link.post("retrain", city=self._id, old=old, new=new)
        seat.link.settle()

    def _shows(self, old: City, new: City, game: Game) -> bool:
        return new.worked == self.worked and self.specialists in ((), _jobs(new, game))


def _jobs(city: City, game: Game) -> tuple[int, ...]:
    return tuple(city.specialists.get(name, 0) for name in game.ruleset.specialists)


def _production(name: str | Production, game: Game) -> Production:
    if isinstance(name, Production):
        return name
    if name in game.ruleset.buildings:
        return Production("building", name)
    if name in game.ruleset.unit_types:
        return Production("unit", name)
    hint = did_you_mean(name, [*game.ruleset.buildings, *game.ruleset.unit_types])
    raise Refused(f"the ruleset has no building or unit type called {name!r}{hint}")
