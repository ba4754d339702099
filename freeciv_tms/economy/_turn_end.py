"""The end of one turn in a player's cities, step by step in the server's order."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import attrs

from freeciv_tms.economy import _prices
from freeciv_tms.economy._city import CityModel
from freeciv_tms.economy._economy import Economy
from freeciv_tms.economy._events import Event, EventKind
from freeciv_tms.economy._rearranging import as_the_server_would
from freeciv_tms.economy._worklists import can_produce, modernised, moved_on
from freeciv_tms.game import City, Game, Position, Production, Unit

_PATIENCE = "Revolution_Unhappiness"  # the turns of disorder that a government survives


class TurnEnd:
    """A game while its cities end their turn, and the gold, bulbs and events that they yield.

    `cities` is always up to date. The models lag behind it until `refresh`, as the server's
    figures do, so a mere change of stocks costs nothing.
    """

    def __init__(self, economy: Economy) -> None:
        self.economy = economy
        self.cities = dict(economy.game.cities)
        self.events: list[Event] = []
        self.gold = self.bulbs = 0

    @property
    def game(self) -> Game:
        return self.economy.game

    def refresh(self, **changes: Any) -> None:
        self.economy = Economy(attrs.evolve(self.game, cities=dict(self.cities), **changes))

    def assign(self, tiles: frozenset[Position], city: int | None) -> None:
        known = self.game.map.tiles
        changes = {p: attrs.evolve(known[p], worked_by=city) for p in tiles if p in known}
        self.economy = Economy(self.game.with_tiles(changes))

    def run(self, cities: Iterable[int]) -> None:
        """The server's order is random. It matters if a city topples the government.

        With n such cities, another ends its turn before the anarchy once in n + 1 times. So
        several go first, as is likelier, and a single one, for which it is even, goes last.
        """
        order = sorted(cities)
        rebels = [id for id in order if self._topples(id)]
        others = [id for id in order if id not in rebels]
        for id in rebels + others if len(rebels) > 1 else others + rebels:
            _CityTurn(self, id).run()

    def _topples(self, id: int) -> bool:
        """Whether the city would, if it went first. Growth or a new building may yet calm it."""
        restless = self.cities[id].anarchy
        if not restless or not 0 < self.economy.city(id).bonus(_PATIENCE) <= restless:
            return False
        trial = TurnEnd(self.economy)
        _CityTurn(trial, id).run()
        return any(event.kind == "revolt" for event in trial.events)


class _CityTurn:
    def __init__(self, turn: TurnEnd, id: int) -> None:
        self._turn, self._id, self._name = turn, id, turn.cities[id].name

    @property
    def city(self) -> City:
        return self._turn.cities[self._id]

    @property
    def game(self) -> Game:
        return self._turn.game

    @property
    def model(self) -> CityModel:
        return self._turn.economy.city(self._id)

    def run(self) -> None:
        before = self.model.report
        self._pay_shield_upkeep()
        self._produce()
        after = self.model.report
        celebrating = before.celebrating or after.celebrating
        if celebrating and not self.city.rapture:
            self._tell("celebration", f"{self._name} celebrates.")
        self._set(
            rapture=self.city.rapture + 1 if celebrating else 0,
            was_happy=before.happy or after.happy,
            had_famine=False,
        )
        self._eat()
        if self._id in self._turn.cities:
            self._turn.bulbs += self.model.report.production.science
            self._turn.gold += self.model.report.surplus.gold - self.model.treasury_upkeep
            self._keep_order()
            self._set(
                did_buy=False,
                did_sell=False,
                changed_from=self.city.production,
                before_change_shields=self.city.shield_stock,
            )

    # Shields

    def _pay_shield_upkeep(self) -> None:
        while self.model.report.surplus.shield < 0 and (unit := self._dependant("shield")):
            text = f"{self._name} lacks the shields to keep its {unit.type}, which is disbanded."
            self._tell("disbanded", text, unit.type)
            self._salvage(unit)
            self._lose(unit)

    def _salvage(self, unit: Unit) -> None:
        """Our city in which a unit is disbanded gets half of its shields, if it needs any."""
        place, turn = self.game.city_at(unit.position), self._turn
        if place and (host := turn.cities.get(place.id)) and host.production:
            cost = turn.economy.city(host.id).build_cost
            if host.shield_stock < cost(host.production):
                stock = host.shield_stock + cost(Production("unit", unit.type)) // 2
                turn.cities[host.id] = attrs.evolve(host, shield_stock=stock)

    def _produce(self) -> None:
        surplus = max(0, self.model.report.surplus.shield)
        self._set(
            shield_stock=self.city.shield_stock + surplus,
            last_shield_surplus=surplus,
            disbanded_shields=0,
            caravan_shields=0,
        )
        if (item := self.city.production) is None:
            return
        if _prices.is_coinage(self.game, item):
            self._turn.gold += self.city.shield_stock
            self._set(shield_stock=0)
        elif not self._finish(modernised(self.game, self.city, item)):
            return
        self._turn.cities[self._id] = moved_on(self.game, self.city, surplus)

    def _finish(self, item: Production) -> bool:
        self._set(production=item)
        if not (self.game.player.barbarian or can_produce(self.game, self.city, item)):
            text = f"{self._name} is building {item.name}, which it can no longer finish."
            self._tell("blocked", text, item.name)
            return False
        left = self.city.shield_stock - self.model.build_cost(item)
        if left < 0:
            return False
        settlers = self._population_cost(item)
        if settlers >= self.city.size:
            text = f"{self._name} has the shields for {item.name}, but is too small to finish it."
            self._tell("blocked", text, item.name)
            return False
        self._tell("finished", f"{self._name} finishes {item.name}.", item.name)
        self._set(shield_stock=left, turn_last_built=self.game.turn)
        if item.kind == "building":
            self._add_building(item.name)
        else:
            self._add_unit(item.name)
        if settlers:
            self._resize(self.city.size - settlers, self.city.food_stock)
        return True

    def _population_cost(self, item: Production) -> int:
        listed = self.game.ruleset.unit_types[item.name].pop_cost if item.kind == "unit" else 0
        return listed and max(0, listed - self.model.bonus("Popcost_Free"))

    def _add_building(self, name: str) -> None:
        turn, genus = self._turn, self.game.ruleset.buildings[name].genus
        if genus == "Special":  # A part of a spaceship leaves the city.
            return
        turn.refresh()
        turn.cities = dict(turn.economy.with_building(self._id, name).game.cities)
        built = {name: self.city.owner} if genus == "GreatWonder" else {}
        turn.refresh(wonders={**self.game.wonders, **built})

    def _add_unit(self, name: str) -> None:
        game, city, kind = self.game, self.city, self.game.ruleset.unit_types[name]
        unit = Unit(
            id=1 + max([0, *game.units, *game.foreign_units]),
            type=name,
            owner=city.owner,
            position=city.position,
            hp=kind.hp,
            home=None if "NoHome" in kind.flags else city.id,
            born=game.turn,
        )
        self._turn.refresh(units={**game.units, unit.id: unit})

    # Food

    def _eat(self) -> None:
        surplus, rapture = self.model.report.surplus.food, self.city.rapture
        self._set(food_stock=self.city.food_stock + surplus)
        enraptured = (
            rapture > 0
            and surplus > 0
            and rapture % self.game.settings.rapturedelay == 0
            and self.model.bonus("Rapture_Grow") > 0
        )
        if enraptured or self.city.food_stock >= self.model.granary_size:
            self._grow(enraptured=enraptured)
        elif self.city.food_stock < 0:
            self._starve()

    def _grow(self, *, enraptured: bool) -> None:
        city, limit, saved = self.city, self.model.size_limit, self._saved("Growth_Food")
        if limit is not None and city.size >= limit:
            lost = self.game.settings.aqueductloss * (100 - saved)
            most = self.model.granary_size * (10_000 - lost) // 10_000
            self._set(food_stock=min(city.food_stock, most))
            self._tell("size limit", f"{self._name} cannot grow beyond size {city.size}.")
            return
        granary = _prices.granary_size(self.game, city.size + 1)
        kept = granary if enraptured else granary * saved // 100
        how = " by celebrating" * enraptured
        self._tell("growth", f"{self._name} grows to size {city.size + 1}{how}.")
        self._resize(city.size + 1, min(city.food_stock, kept))

    def _starve(self) -> None:
        game, size = self.game, self.city.size
        saved = self._saved("Shrink_Food" if game.ruleset.version >= (3, 2) else "Growth_Food")
        if unit := self._dependant("food"):
            self._tell("famine", f"Famine in {self._name} kills its {unit.type}.", unit.type)
            self._set(food_stock=self.model.granary_size * saved // 100)
            self._lose(unit)
        elif size > 1:
            self._tell("famine", f"Famine shrinks {self._name} to size {size - 1}.")
            self._set(had_famine=True)
            self._resize(size - 1, _prices.granary_size(game, size - 1) * saved // 100)
        else:
            self._tell("famine", f"Famine destroys {self._name}.")
            self._turn.assign(self.city.worked | {self.city.position}, None)
            del self._turn.cities[self._id]
            self._turn.refresh(units={id: u for id, u in game.units.items() if u.home != self._id})

    def _saved(self, effect: str) -> int:
        return min(max(self.model.bonus(effect), 0), 100)

    def _resize(self, size: int, food: int) -> None:
        """A newcomer is a specialist, and specialists leave first. Then all are placed anew."""
        turn, old = self._turn, self.city
        worked = frozenset(sorted(old.worked)[:size])
        posts = [*Counter(old.specialists).elements(), next(iter(self.game.ruleset.specialists))]
        self._set(
            size=size,
            food_stock=min(food, _prices.granary_size(self.game, size)),
            worked=worked,
            specialists=dict(Counter(posts[: size - len(worked)])),
        )
        turn.refresh()
        placed = as_the_server_would(self.model)
        self._set(worked=placed.worked, specialists=placed.specialists)
        turn.assign(old.worked - placed.worked, None)
        turn.assign(placed.worked - old.worked, self._id)
        turn.refresh()

    # Order

    def _keep_order(self) -> None:
        if not self.model.report.disorder:
            self._set(anarchy=0)
            return
        self._set(anarchy=self.city.anarchy + 1)
        self._tell("disorder", f"{self._name} is in disorder.")
        if 0 < self.model.bonus(_PATIENCE) < self.city.anarchy:
            government = self.game.player.government
            if (player := self.game._revolting(government)).government != government:
                self._tell("revolt", f"Disorder in {self._name} topples our {government}.")
            self._turn.refresh(player=player)

    def _dependant(self, output: str) -> Unit | None:
        """The newest of the units that the city keeps with this output, if it pays for any."""
        fed = self.city.size * self.game.ruleset.parameters.food_cost if output == "food" else 0
        if getattr(self.model.report.usage, output) <= fed:
            return None
        kinds = self.game.ruleset.unit_types
        units = (u for u in self.game.supported_by(self._id) if output in kinds[u.type].upkeep)
        return max(units, key=lambda unit: unit.id, default=None)

    def _lose(self, unit: Unit) -> None:
        self._turn.refresh(units={id: u for id, u in self.game.units.items() if id != unit.id})

    def _set(self, **changes: Any) -> None:
        self._turn.cities[self._id] = attrs.evolve(self.city, **changes)

    def _tell(self, kind: EventKind, text: str, subject: str | None = None) -> None:
        self._turn.events.append(Event(self.game.turn + 1, self._id, kind, text, subject))
