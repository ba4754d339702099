"""The agent's task network, and what its methods look at: the game at this very moment."""

from collections.abc import Iterator, Sequence

from freeciv_tms import facts
from freeciv_tms.advisor import TerrainObserver, city_names
from freeciv_tms.client import Client
from freeciv_tms.economy import Aims, CityModel, Economy, Placement, place
from freeciv_tms.engine import Not
from freeciv_tms.game import City, Game
from freeciv_tms.planning import DoCallback, Domain, DoPlan, State
from freeciv_tms.terrain import Explorers, Exploring, QualitativeMap


class World:
    """A live game with its map and model, and the explorers' claims on the unknown."""

    def __init__(self, client: Client, terrain: TerrainObserver, style: Exploring | None) -> None:
        self._client, self._terrain = client, terrain
        self._economy = Economy(client.game)
        self._ids: dict[facts.City, int] = {}
        self._placements: dict[int, tuple[object, Placement]] = {}
        self.explorers = Explorers(self.map, style) if style else None

    @property
    def game(self) -> Game:
        return self._client.game

    @property
    def map(self) -> QualitativeMap:
        return self._terrain.map_of(self.game)

    def follow(self, economy: Economy) -> None:
        """Take over the model that the advisor has just made, and its names for the cities."""
        self._economy = economy
        self._ids = {name: id for id, name in city_names(economy.game).items()}
        self._placements = {id: p for id, p in self._placements.items() if id in self.game.cities}

    def city(self, name: facts.City) -> City | None:
        """One of our cities, unless it has been lost."""
        return self.game.cities.get(self._ids.get(name, -1))

    def town(self, name: facts.City) -> CityModel | None:
        """The model of that city."""
        if (city := self.city(name)) is None:
            return None
        if not _same_to(city, self._economy.game, self.game):
            self._economy = Economy(self.game)
        return self._economy.city(city.id)

    def placement(self, town: CityModel, aims: Aims) -> Placement:
        """The best placement, which is sought again only when something bears on it."""
        key, known = (town.key, aims), self._placements.get(town.city.id)
        if known is None or known[0] != key:
            known = self._placements[town.city.id] = key, place(town, aims)
        return known[1]


Alternatives = Iterator[Sequence[object]]
"""What a method yields: lists of subtasks, the better first."""

domain: Domain[World] = Domain()


def tomorrow(state: State[World], task: object) -> list[object]:
    """Wait for this turn to pass, then plan the task anew."""
    return [DoCallback(Not(facts.Turn(state.world.game.turn))), DoPlan(task)]


def _same_to(city: City, old: Game, new: Game) -> bool:
    """Whether orders given since the old game of this turn have left the city's lot alone."""
    reach = new.map.grid.within(city.position, city.radius_sq)
    return old is new or (
        old.cities.get(city.id) == city
        and (old.player.rates, old.player.government) == (new.player.rates, new.player.government)
        and all(old.map.tiles.get(tile) == new.map.tiles.get(tile) for tile in reach)
    )
