"""What all of a player's cities have in common, worked out once for a game."""

import copy
from collections.abc import Hashable, Mapping
from functools import cached_property

import attrs

from freeciv_tms.economy._army import Army, muster, occupied_tiles
from freeciv_tms.economy._effects import effect_index, nation_effects
from freeciv_tms.economy._errors import EconomyError, look_up
from freeciv_tms.economy._land import Land
from freeciv_tms.game import City, Game, Position, Rates, Tile


class Nation:
    def __init__(self, game: Game, origin: "Nation | None" = None) -> None:
        self.game = game
        self.index = effect_index(game.ruleset)
        policies = tuple(
            game.player.policies.get(name, policy.default)
            for name, policy in game.ruleset.multipliers.items()
        )
        self.bits = self.index.judge_nation(game)
        self.effects = nation_effects(self.index, self.bits, policies)
        # No what-if moves a unit, and few change the map. So a nation shares these with its origin.
        self._armies: dict[int, Army] = origin._armies if origin else {}
        same_map = origin and origin.game.map is game.map
        self._lands: dict[int, Land] = origin._lands if origin and same_map else {}
        self._regimes: dict[Hashable, Nation] = {}
        self._distances: dict[Position, int | None] = {}

    def judge(self, city: City) -> int:
        return self.index.judge_city(self.game, city, self.effects.verdicts)

    def notices(self, bits: int, building: str) -> bool:
        """Whether a city with these bits may be changed by a building, beyond its upkeep."""
        if building in self.index.entangled:
            return True
        flips = self.index.flips(self.game, building, self.effects.verdicts)
        return self.effects.tell_apart(bits, bits ^ flips)

    def becoming(self, game: Game) -> "Nation":
        return Nation(game, self)

    def with_city(self, city: City) -> "Nation":
        """With one city's buildings changed. A small wonder leaves the city that had it."""
        game, kinds = self.game, self.game.ruleset.buildings
        before = game.cities.get(city.id, city).buildings
        moved = {name for name in city.buildings - before if kinds[name].genus == "SmallWonder"}
        losers = {
            id: attrs.evolve(other, buildings=other.buildings - moved)
            for id, other in (game.cities.items() if moved else ())
            if moved & other.buildings
        }
        gone = before - city.buildings
        wonders = {name: owner for name, owner in game.wonders.items() if name not in gone}
        cities = {**game.cities, **losers, city.id: city}
        nation = self.becoming(attrs.evolve(game, cities=cities, wonders=wonders))
        if self.index.seat_makers.isdisjoint(before ^ city.buildings):
            nation._distances, nation._seats = self._distances, self._seats
        return nation

    def under(self, government: str | None, rates: Rates | None, techs: frozenset[str]) -> "Nation":
        key = government, rates and tuple(rates), techs
        if key not in self._regimes:
            self._regimes[key] = self._under(government, rates, techs)
        return self._regimes[key]

    def _under(
        self, government: str | None, rates: Rates | None, techs: frozenset[str]
    ) -> "Nation":
        game, player = self.game, self.game.player
        if government is not None:
            look_up(game.ruleset.governments, government, "government")
        for tech in techs:
            look_up(game.ruleset.techs, tech, "tech")
        if rates is not None and (min(rates) < 0 or sum(rates) != 100):
            raise EconomyError(f"rates are three shares that add up to 100, not {tuple(rates)}")
        player = attrs.evolve(
            player,
            government=government or player.government,
            rates=player.rates if rates is None else Rates(*rates),
            techs=player.techs | techs,
        )
        changed = attrs.evolve(game, player=player)
        if techs or player.government != game.player.government:
            return self.becoming(changed)
        twin = copy.copy(self)  # No requirement speaks of the rates.
        twin.game, twin._regimes = changed, {}
        return twin

    def land(self, city: City, changed: Mapping[Position, Tile]) -> Land:
        """The city's land, on which `changed` tiles stand in for the map's."""
        if changed:
            return Land(self.game, city, self._barred, changed, share=False)
        if city.id not in self._lands:
            share = not self.index.looks_around
            self._lands[city.id] = Land(self.game, city, self._barred, {}, share=share)
        return self._lands[city.id]

    def army(self, city: City) -> Army:
        if city.id not in self._armies:
            self._armies[city.id] = muster(self.game, city)
        return self._armies[city.id]

    @cached_property
    def _barred(self) -> frozenset[Position]:
        return occupied_tiles(self.game).union(self.game._cities_at)

    def distance_to_seat(self, position: Position) -> int | None:
        """From a city to the nearest other that is a centre of government."""
        if position not in self._distances:
            distance = self.game.map.grid.distance
            others = [distance(seat, position) for seat in self._seats if seat != position]
            self._distances[position] = min(others, default=None)
        return self._distances[position]

    @cached_property
    def _seats(self) -> list[Position]:
        game = self.game
        return [
            city.position
            for city in game.cities.values()
            if game.effect("Gov_Center", city=city, tile=city.position) > 0
        ]

    @property
    def rates(self) -> Rates:
        """The rates in force, which a revolution or the ruleset may dictate."""
        rules, player = self.game.ruleset.parameters, self.game.player
        if player.government == rules.during_revolution:
            return Rates(tax=0, luxury=100, science=0)
        if not rules.changable_tax:
            return Rates(rules.forced_gold, rules.forced_luxury, rules.forced_science)
        return player.rates
