"""The models of all of one player's cities."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import attrs

from freeciv_tms._memo import memoized
from freeciv_tms.economy._army import Army
from freeciv_tms.economy._circumstances import Circumstances, of_city
from freeciv_tms.economy._city import CityModel
from freeciv_tms.economy._errors import look_up
from freeciv_tms.economy._nation import Nation
from freeciv_tms.economy._outputs import NOTHING, Outputs
from freeciv_tms.economy._scope import gaps
from freeciv_tms.game import City, Game, Position, Rates, Tile

_NOWHERE = (-1, -1)


class Economy:
    """A game's cities as exact models. Iterating gives them in the order of their ids.

    Making one is cheap: a figure is computed when it is first asked for, and what has been learnt
    about a ruleset is kept from one game to the next.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._models: dict[int | str, CityModel] = {}

    def __repr__(self) -> str:
        game = self._game
        return f"<Economy of {game.player.name}, turn {game.turn}: {len(game.cities)} cities>"

    def __iter__(self) -> Iterator[CityModel]:
        return map(self.city, sorted(self._game.cities))

    @property
    def game(self) -> Game:
        """The game that is modelled, with the changes of any what-if."""
        return self._game

    @cached_property
    def warnings(self) -> tuple[str, ...]:
        """A sentence for each thing that may bear on these cities and is not modelled."""
        return gaps(self._game)

    @property
    def max_rate(self) -> int:
        """The highest that the government lets tax, luxury or science be set, in percent."""
        return min(max(self._game.effect("Max_Rates") or 100, 34), 100)

    @property
    def net_bulbs(self) -> int:
        """What research gains in a turn: the cities' science, less the upkeep of known techs."""
        return sum(city.report.surplus.science for city in self) - self._game.tech_upkeep

    def city(self, which: int | str) -> CityModel:
        """The model of the city with this id or name. Raises `NotFound`."""
        if which in self._models:
            return self._models[which]
        city = self._game.city(which)
        if city.id not in self._models:
            self._models[city.id] = CityModel(of_city(self._nation, city), city, {})
        return self._models[city.id]

    def site_yield(
        self, position: Position, *, centre: bool = False, as_if: Tile | None = None
    ) -> Outputs:
        """What a tile would give a city not yet founded, as one of its fields or as its centre."""
        game = self._game
        if position not in game.map.tiles:
            return NOTHING
        if centre:
            tile = as_if or game.as_city_centre(position)
            return self._new_city(position, tile).ground(position, tile).yields
        return self._any_new_city.ground(position, as_if or game.map.tiles[position]).yields

    def reaches_other_cities(self, building: str) -> bool:
        """Whether a building can change the figures of cities other than its own."""
        look_up(self._game.ruleset.buildings, building, "building")
        return building in self._nation.index.far_reaching

    def with_building(self, city: int | str, building: str) -> "Economy":
        """With a building or wonder in one city. A small wonder, like the palace, moves there."""
        look_up(self._game.ruleset.buildings, building, "building")
        return self._with_building(self._game.city(city).id, building)

    @memoized
    def _with_building(self, city: int, building: str) -> "Economy":
        host = self._game.cities[city]
        built = attrs.evolve(host, buildings=host.buildings | {building})
        return _of_nation(self._nation.with_city(built))

    def under(
        self,
        *,
        government: str | None = None,
        rates: Rates | None = None,
        techs: Iterable[str] = (),
    ) -> "Economy":
        """Under another government or other rates, or knowing more techs."""
        return _of_nation(self._nation.under(government, rates, frozenset(techs)))

    def _with_cities(self, changed: Mapping[int, City]) -> "Economy":
        game = attrs.evolve(self._game, cities={**self._game.cities, **changed})
        return _of_nation(self._nation.becoming(game))

    @cached_property
    def _nation(self) -> Nation:
        return Nation(self._game)

    @cached_property
    def _any_new_city(self) -> Circumstances:
        return self._new_city(_NOWHERE, Tile(next(iter(self._game.ruleset.terrains))))

    def _new_city(self, position: Position, centre: Tile) -> Circumstances:
        game = self._game
        city = City(
            id=0,
            name="",
            owner=game.player.number,
            position=position,
            radius_sq=game.ruleset.parameters.init_city_radius_sq,
            turn_founded=game.turn,
        )
        return Circumstances(self._nation, city, Army(), centre)


def _of_nation(nation: Nation) -> Economy:
    economy = Economy(nation.game)
    economy._nation = nation
    return economy
