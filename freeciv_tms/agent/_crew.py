"""Carrying out chosen actions: the orders that each one takes in this turn.

Every order is worked out from the game as it is just then, and no unit is given more of a path than
it can walk at once. So nothing goes on by itself after its plan has been withdrawn.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from freeciv_tms import client as orders
from freeciv_tms import facts
from freeciv_tms.advisor import Proposal, city_names
from freeciv_tms.client import Client, Order
from freeciv_tms.economy import Aims, Economy, place
from freeciv_tms.game import City, Game, Position
from freeciv_tms.terrain import Explorers, Exploring, QualitativeMap, Traveller

JOBS = (facts.Improve, facts.ImproveTwice, facts.ImproveAndMove, facts.Clean, facts.ChangeTerrain)
WORTH = {"food": 3, "shield": 2, "trade": 1}


class Crew:
    def __init__(
        self, client: Client, map_of: Callable[[Game], QualitativeMap], exploring: Exploring | None
    ) -> None:
        self._client, self._map_of = client, map_of
        self._explorers = exploring and Explorers(map_of(client.game), exploring)
        self._bold = bool(exploring and exploring.bold)
        self._hands: dict[facts.Action, int] = {}
        self._placed: dict[int, object] = {}

    @property
    def game(self) -> Game:
        return self._client.game

    def muster(self, chosen: Sequence[Proposal], kb: Any) -> None:
        game, types = self.game, self.game.ruleset.unit_types
        self._ids = {name: id for id, name in city_names(game).items()}
        busy = {getattr(p.action, "unit", None) for p in chosen}
        jobs = {p.action: p for p in chosen if isinstance(p.action, JOBS)}
        idle = {u.id for u in game.units.values() if "Settlers" in types[u.type].flags} - busy
        self._hands = {
            f.action: f.unit for f in kb.query(facts.JobFor) if f.action in jobs and f.unit in idle
        }

    def orders(self, action: facts.Action) -> Iterator[Order]:
        game = self.game
        city = game.cities.get(self._ids.get(getattr(action, "city", None), -1))
        match action:
            case facts.Build(_, item) | facts.Train(_, item) if city:
                if not city.did_buy and (city.production is None or city.production.name != item):
                    yield orders.Produce(city.id, item)
            case facts.Buy(_, item) if city:
                if city.production and city.production.name == item:
                    if Economy(game).city(city.id).buy_cost(city.production) <= game.player.gold:
                        yield orders.Buy(city.id)
            case facts.Favour(_, food, shield, trade) if city:
                yield from self._place(
                    city,
                    Aims(weights={"food": food, "shield": shield, "gold": trade, "science": trade}),
                )
            case facts.MendFamine() | facts.MendRevolt() if city:
                yield from self._place(
                    city, Aims(weights={"food": 5, "shield": 2, "gold": 1, "science": 1})
                )
            case facts.Research(tech):
                player = game.player
                steps = [t for t in game.ruleset.path_to(tech) if t not in player.techs]
                if (
                    steps
                    and player.researching not in steps
                    and (player.researching is None or player.bulbs <= 0)
                ):
                    yield orders.Research(steps[0])
                if steps and player.research_goal != tech:
                    yield orders.ResearchGoal(tech)
            case facts.SetRates(tax, luxury, science):
                if game.player.rates != (tax, luxury, science):
                    yield orders.SetRates(tax=tax, luxury=luxury, science=science)
            case facts.Revolution(government):
                if game.player.target_government != government:
                    yield orders.ChangeGovernment(government)
            case facts.SignTreaty(player):
                yield from (
                    orders.AcceptTreaty(n) for n, r in game.rivals.items() if r.name == player
                )
            case facts.Settle(unit, site):
                yield from self._go(unit, site)
                if self._is_ready(unit, site) and self.game.can_found_city(
                    site, unit=self.game.units[unit]
                ):
                    yield orders.FoundCity(unit)
            case facts.Join(_, unit) if city:
                yield from self._go(unit, city.position)
                if self._is_ready(unit, city.position):
                    yield orders.JoinCity(unit)
            case facts.Garrison(_, unit) if city:
                yield from self._go(unit, city.position)
                if self._is_ready(unit, city.position) and self.game.units[unit].activity == "idle":
                    yield orders.Fortify(unit)
            case facts.Disband(unit):
                yield orders.Disband(unit)
            case facts.Explore(unit):
                yield from self._explore(unit)
            case facts.Improve(_, tile, extra) if action in self._hands:
                unit = self._hands[action]
                yield from self._go(unit, tile)
                if self._is_ready(unit, tile) and self.game.units[unit].activity_target != extra:
                    yield orders.Work(unit, extra)

    def _place(self, city: City, aims: Aims) -> Iterator[Order]:
        model = Economy(self.game).city(city.id)
        if self._placed.get(city.id) != (model.key, aims):
            self._placed[city.id] = model.key, aims
            found = place(model, aims)
            if found.improved:
                staff = tuple(
                    found.arrangement.specialists.get(k, 0) for k in self.game.ruleset.specialists
                )
                yield orders.Arrange(city.id, found.arrangement.worked, staff)

    def _is_ready(self, id: int, tile: Position) -> bool:
        unit = self.game.units.get(id)
        return unit is not None and unit.position == tile and unit.moves_left > 0

    def _go(self, id: int, goal: Position) -> Iterator[Order]:
        unit = self.game.units.get(id)
        if unit and unit.moves_left and unit.position != goal:
            traveller = Traveller(self._map_of(self.game), unit)
            if path := traveller.today(traveller.route(goal) or ()):
                yield orders.Move(id, path)

    def _explore(self, id: int) -> Iterator[Order]:
        if not self._explorers:
            if id in self.game.units and self.game.units[id].activity != "explore":
                yield orders.AutoExplore(id)
            return
        last = None
        while (unit := self.game.units.get(id)) and unit.moves_left and unit.position != last:
            last = unit.position
            map = self._map_of(self.game)
            path = self._explorers.paths([unit]).get(id)
            if not path:
                return
            yield orders.Move(id, Traveller(map, unit, huts=True).today(path))
