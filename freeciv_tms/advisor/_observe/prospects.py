"""What buildings and units would be worth to a city, once it has grown and been placed anew.

`Gain` is exact for the city as it stands. A `Prospect` looks past today's rates and placement: each
city is valued at the usual rates, on its fair share of the land. So it holds still from turn to
turn, a city finishes what it has begun, and little has to be worked out again.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache

import attrs

from freeciv_tms._memo import memoized
from freeciv_tms.advisor._observe.city_facts import Town
from freeciv_tms.advisor._observe.forecasts import in_sight, likeness_of
from freeciv_tms.advisor._observe.ruleset_facts import discovered, roles_of
from freeciv_tms.advisor._observe.valuation import Valuation, has_room
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.economy import CityModel, Economy
from freeciv_tms.engine import Fact
from freeciv_tms.facts import Build, Building, Prospect, Train, UnitType
from freeciv_tms.game import Game, Grid, Position

_SAMPLES = 3
"""How many cities stand for all, in valuing a wonder or a building that waits for research."""


class CityProspects:
    """The prospects of one city."""

    def __init__(self, valuation: Valuation, town: Town, settled: Economy) -> None:
        self._valuation, self._town, self._game = valuation, town, town.game
        self._settled, id = settled, town.city.id
        self._model = settled.city(id)
        self.key = self._model._own_key, valuation.key(id)
        self._known = town.view.recall(("prospects", id), self.key, dict[Hashable, float])

    def buildings(self, *, ahead: bool) -> dict[str, float]:
        """The points of each improvement that would change something; if `ahead`, of later ones."""
        city, game = self._town.city, self._game
        return self._town.view.recall(
            ("buildings", city.id),
            (self.key, game.player.techs, game.wonders, ahead),
            lambda: {
                name: self.at_home(name)
                for name in in_sight(game.ruleset, game.player.techs)
                if name not in city.buildings
                and not (kind := game.ruleset.buildings[name]).is_wonder
                and (ahead or game.meets(kind.reqs, city=city, tile=city.position))
                and (self._grown.is_affected_by(name) or self._model.is_affected_by(name))
            },
        )

    def units(self) -> Iterator[Fact]:
        """What a soldier would do to its city by its upkeep, and by keeping order."""
        for kind in discovered(self._game.ruleset, self._game.player.techs):
            if "soldier" in roles_of(kind) and self._game.meets(kind.reqs, city=self._town.city):
                points = self._adding(
                    likeness_of(self._grown, kind), self._grown.with_unit, kind.name
                )
                yield Prospect(Train(self._town.name, UnitType(kind.name)), points)

    def at_home(self, building: str) -> float:
        return self._adding(building, self._grown.with_building, building)

    def from_elsewhere(self, host: Town, wonder: str) -> float:
        """What a wonder in another city would add here."""

        def with_it(name: str) -> CityModel:
            economy = self._settled.with_building(host.city.id, name)
            return self._ahead(economy.city(self._town.city.id))

        return self._adding((wonder, host.city.id), with_it, wonder)

    def _adding(self, likeness: Hashable, add: Callable[[str], CityModel], name: str) -> float:
        known, potential = self._known, self._valuation.potential
        if None not in known:
            known[None] = potential(self._grown)
        if likeness not in known:
            known[likeness] = round(potential(add(name)) - known[None], 1)
        return known[likeness]

    @cached_property
    def _grown(self) -> CityModel:
        return self._ahead(self._model)

    def _ahead(self, model: CityModel) -> CityModel:
        for _ in range(int(self._town.view.setting("basics.sizes_ahead"))):
            if has_room(model) and len(model.workable) > model.city.size:
                model = model.grown()
        return model


class Prospects:
    """The prospects of all our cities."""

    def __init__(self, view: View, towns: Sequence[Town], valuation: Valuation) -> None:
        self._view, self._towns = view, towns
        settled = Economy(_shared_out(valuation.usual.game))
        self.of = {town.city.id: CityProspects(valuation, town, settled) for town in towns}
        by_size = sorted(towns, key=lambda town: (-town.city.size, town.city.id))
        self.samples = by_size[:: max(1, len(by_size) // (2 * _SAMPLES - 2))][:_SAMPLES]
        by_rate = sorted(towns, key=lambda town: (-town.build_rate, town.city.id))
        self._fastest = by_rate[: int(view.setting("wonders.hosts"))]

    @memoized
    def buildings(self, town: Town) -> dict[str, float]:
        """Only the fastest builders, and those at a wonder already, are offered wonders."""
        ahead = town in self.samples or town.model.report.disorder
        points, item = self.of[town.city.id].buildings(ahead=ahead), town.city.production
        kinds = self._view.game.ruleset.buildings
        begun = item and item.kind == "building" and kinds[item.name].is_wonder
        if town is self.samples[0]:
            points = points | self.later_wonders
        return points | self._wonders(town) if begun or town in self._fastest else points

    @cached_property
    def later_wonders(self) -> dict[str, float]:
        """The points of the wonders that wait for research, and would serve other cities too."""
        game, host = self._view.game, self.samples[0].city
        return {
            name: round(self._elsewhere(name), 1)
            for name in in_sight(game.ruleset, game.player.techs)
            if self._is_to_be_had(name)
            and not game.meets(game.ruleset.buildings[name].reqs, city=host, tile=host.position)
            and self._view.economy.reaches_other_cities(name)
        }

    def _is_to_be_had(self, name: str) -> bool:
        game = self._view.game
        taken = name in game.wonders or name in game.destroyed_wonders
        return game.ruleset.buildings[name].genus == "GreatWonder" and not taken

    def _wonders(self, host: Town) -> dict[str, float]:
        """The points of each great wonder that a city could begin, for the whole empire."""
        game, own = self._view.game, self.of[host.city.id]
        return {
            name: round(
                self._elsewhere(name) + (host.model.is_affected_by(name) and own.at_home(name)), 1
            )
            for name, kind in game.ruleset.buildings.items()
            if self._is_to_be_had(name)
            and game.meets(kind.reqs, city=host.city, tile=host.city.position)
        }

    def _elsewhere(self, wonder: str) -> float:
        leader, *others = self.samples
        if not others or not self._view.economy.reaches_other_cities(wonder):
            return 0
        gains = [self.of[town.city.id].from_elsewhere(leader, wonder) for town in others]
        return (len(self._towns) - 1) * sum(gains) / len(gains)


def _shared_out(game: Game) -> Game:
    """The game with each tile given to one city: the nearer and the larger, the likelier."""
    tiles = game.map.tiles
    claimants = tuple((id, c.position, c.radius_sq, c.size) for id, c in game.cities.items())
    shares = {
        position: attrs.evolve(tile, worked_by=id)
        for position, id in _claims(game.map.grid, claimants).items()
        if (tile := tiles.get(position)) and tile.worked_by != id
        if tile.worked_by is None or tile.worked_by in game.cities
    }
    idle = next(iter(game.ruleset.specialists))
    cities = {
        id: attrs.evolve(city, worked=frozenset(), specialists={idle: city.size}, was_happy=False)
        for id, city in game.cities.items()
    }
    return attrs.evolve(game, cities=cities, map=game.map.with_tiles(shares))


@lru_cache(maxsize=1)
def _claims(grid: Grid, cities: tuple[tuple[int, Position, int, int], ...]) -> dict[Position, int]:
    claims: dict[Position, tuple[float, int]] = {}
    for id, centre, radius_sq, size in cities:
        for position in grid.within(centre, radius_sq):
            claim = grid.sq_distance(centre, position) / (size + 1), id
            if position not in claims or claim < claims[position]:
                claims[position] = claim
    return {position: id for position, (_, id) in claims.items()}


def building_facts(town: Town, points: dict[str, float]) -> Iterator[Fact]:
    return (Prospect(Build(town.name, Building(name)), each) for name, each in points.items())
