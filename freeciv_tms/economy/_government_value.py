"""What a government and a set of rates are worth to a nation.

Every city is put through the exact model and its citizens are arranged anew. A celebration
under way is left out, since it would not outlast a change; one counts where the aims price it.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from operator import mul
from typing import NamedTuple

import attrs

from freeciv_tms._memo import memoized
from freeciv_tms.economy._aims import POINT, Aims, Wishes
from freeciv_tms.economy._city import CityModel
from freeciv_tms.economy._economy import Economy
from freeciv_tms.economy._ledger import Ledger
from freeciv_tms.economy._optimum import AvailableJobs, optimum
from freeciv_tms.economy._outputs import FOOD, GOLD, SCIENCE, SHIELD, Outputs, total
from freeciv_tms.economy._placement import CitizenPlacer
from freeciv_tms.economy._rate_estimate import Sketch, sketches
from freeciv_tms.game import Game, Position, Rates

_STEP = 10  # the server takes rates in whole tens
_DEFICIT = 3  # a deficit costs citizens, units or buildings: this many times its weight on top

_TURNS_IN_HAND = 2
"""Savings must bear a deficit this long: one turn leaves nothing for new buildings' upkeep."""

_FORCED_SALE = 10
"""A deficit beyond that has the server sell buildings, and counts this many times more."""


AimsOf = Callable[[CityModel], Aims]
"""Gives the aims of a city, as it would be under some government."""


class Regime(NamedTuple):
    """A government with its rates, in percent."""

    government: str
    tax: int
    luxury: int
    science: int

    @property
    def rates(self) -> Rates:
        """The rates alone."""
        return Rates(self.tax, self.luxury, self.science)


@attrs.frozen(kw_only=True)
class Outlook:
    """How the nation would fare under a regime.

    `surplus` is that of all cities in a turn, its gold net of all upkeep. `worth` is its weighted
    sum, less a penalty for deficits. `want` is the mean worth of a turn up to the horizon, of which
    the first `anarchy` turns are expected to be spent in revolution.
    """

    regime: Regime
    surplus: Outputs
    worth: float
    anarchy: float
    want: float


class _Town(NamedTuple):
    ledger: Ledger
    available: AvailableJobs
    wishes: Wishes
    weights: tuple[float, ...]


class _Realm(NamedTuple):
    """The nation under one government, ready to be tried at any rates."""

    towns: list[_Town]
    treasury_upkeep: int
    gold_weight: float
    deficit_weight: float


class Appraiser:
    def __init__(self, economy: Economy, aims_of: AimsOf, horizon: int) -> None:
        self.game = game = economy.game
        self._aims_of, self._horizon = aims_of, horizon
        sober = {
            id: attrs.evolve(city, was_happy=False, rapture=0)
            for id, city in game.cities.items()
            if city.was_happy or city.rapture
        }
        if sober:
            economy = economy._with_cities(sober)
        self._economy = economy

    @memoized
    def _under(self, government: str) -> Economy:
        present = government == self.game.player.government
        return self._economy if present else self._economy.under(government=government)

    def rates(self, government: str) -> list[Rates]:
        """The rates that can be set under a government."""
        rules = self.game.ruleset.parameters
        if government == rules.during_revolution or not rules.changable_tax:
            return [self._under(government)._nation.rates]
        cap = max(self._under(government).max_rate, 40)
        shares = range(0, cap + 1, _STEP)
        return [
            Rates(100 - luxury - science, luxury, science)
            for luxury in shares
            for science in reversed(shares)
            if 100 - luxury - science in shares
        ]

    def outlook(self, regime: Regime) -> Outlook:
        surplus, worth = self._appraise(regime)
        anarchy = self._anarchy_before(regime.government)
        want = self._want(worth, anarchy)
        return Outlook(regime=regime, surplus=surplus, worth=worth, anarchy=anarchy, want=want)

    @memoized
    def guesses(self, government: str) -> dict[Regime, float]:
        """The want of each of a government's rates, by rule of thumb."""
        realm, choices = self._realm(government), self.rates(government)
        luxuries = tuple(sorted({rates.luxury for rates in choices}))
        towns = [sketches(t.ledger, t.available, t.weights, luxuries) for t in realm.towns]
        weighed = [town.weights for town in realm.towns]
        sums = {}
        for number, luxury in enumerate(luxuries):
            cities = [town[number] for town in towns]
            nation = Sketch(*map(sum, zip(Sketch(), *cities, strict=True)))
            # Worth is linear in the rates: what is there untaxed, and what each share adds.
            untaxed = gold = bulbs = 0.0
            for weights, city in zip(weighed, cities, strict=True):
                untaxed += _city_worth(weights, city.surplus(0, 0))
                gold += weights[GOLD] * city.gold_if_taxed
                bulbs += weights[SCIENCE] * city.science_if_taxed
            sums[luxury] = nation, untaxed, gold, bulbs
        anarchy, guesses = self._anarchy_before(government), {}
        for tax, luxury, science in choices:
            nation, untaxed, gold, bulbs = sums[luxury]
            worth = untaxed + (gold * tax + bulbs * science) / 100
            worth = self._less_upkeep(realm, worth, nation.surplus(tax, science)[GOLD])
            guesses[Regime(government, tax, luxury, science)] = self._want(worth, anarchy)
        return guesses

    def prices_celebration(self, government: str) -> bool:
        """Whether some city would gain by celebrating, which the guesses know nothing of."""
        return any(town.wishes.celebration for town in self._realm(government).towns)

    def _appraise(self, regime: Regime) -> tuple[Outputs, float]:
        realm, rates = self._realm(regime.government), regime.rates
        surpluses, worth, ration = [], 0.0, self.game.ruleset.parameters.food_cost
        for ledger, available, wishes, weights in realm.towns:
            found = optimum(ledger._replace(rates=rates), available, wishes)
            surpluses.append(found.surplus)
            worth += _city_worth(weights, found.surplus, ration * available.citizens)
            worth += found.celebrates * wishes.celebration / POINT
        surplus = total([*surpluses, Outputs(gold=-realm.treasury_upkeep)])
        return surplus, self._less_upkeep(realm, worth, surplus.gold + realm.treasury_upkeep)

    def _less_upkeep(self, realm: _Realm, worth: float, gold: float) -> float:
        # Savings can bear a deficit for a while; beyond them, buildings are sold.
        deficit, savings = realm.treasury_upkeep - gold, self.game.player.gold
        uncovered = max(0, deficit - savings / self._horizon)
        uncovered += _FORCED_SALE * max(0, deficit - savings / _TURNS_IN_HAND)
        cost = realm.gold_weight * realm.treasury_upkeep + realm.deficit_weight * uncovered
        return round(worth - cost, 6)

    def _anarchy_before(self, government: str) -> float:
        return expected_anarchy(self.game) if government != self.game.player.government else 0

    def _want(self, worth: float, anarchy: float) -> float:
        lost = min(anarchy / self._horizon, 1) * (worth - self._anarchic_worth) if anarchy else 0
        return round(worth - lost, 6)

    @cached_property
    def _anarchic_worth(self) -> float:
        anarchy = self.game.ruleset.parameters.during_revolution
        return self._appraise(Regime(anarchy, *self.rates(anarchy)[0]))[1]

    @memoized
    def _realm(self, government: str) -> _Realm:
        towns, upkeep = [], 0
        for model in self._under(government):
            aims = self._aims_of(model)
            placer = CitizenPlacer(model, aims)
            available, _ = model._available(self._land[model.city.id])
            weights = tuple([aims.weights.get(name, 0) for name in Outputs._fields])
            towns.append(_Town(placer.ledger, available, placer.wishes, weights))
            upkeep += model.treasury_upkeep
        gold, science = (
            max((town.weights[output] for town in towns), default=0) for output in (GOLD, SCIENCE)
        )
        return _Realm(towns, upkeep, gold, _DEFICIT * max(gold, science))

    @cached_property
    def _land(self) -> Mapping[int, set[Position]]:
        """Each city keeps its tiles, and a free tile is counted for the nearest city only."""
        distance, cities = self.game.map.grid.sq_distance, self.game.cities
        claims = defaultdict[Position, list[int]](list)
        for model in self._economy:
            for tile in model.workable:
                claims[tile].append(model.city.id)
        land: dict[int, set[Position]] = {id: set() for id in cities}
        for tile, ids in claims.items():
            if len(ids) > 1:
                ids.sort(key=lambda id: (distance(cities[id].position, tile), cities[id].position))
            land[ids[0]].add(tile)
        return land


def _city_worth(weights: Sequence[float], surplus: Sequence[float], eaten: int = 0) -> float:
    """No other city's surplus makes good a deficit in food or shields.

    In a rich city a missing food costs more than its weight: its share of what all the food that
    is `eaten` there brings.
    """
    worth: float = sum(map(mul, weights, surplus))
    dearest = max(weights[FOOD], weights[SHIELD])
    hunger = max(dearest, eaten and worth / eaten) * max(0, -surplus[FOOD])
    return worth - _DEFICIT * (hunger + dearest * max(0, -surplus[SHIELD]))


def expected_anarchy(game: Game) -> float:
    """The turns that a change of government would take, on average."""
    if game.player.revolution_finishes > 0:
        return max(0, game.player.revolution_finishes - game.turn)
    if game.effect("No_Anarchy") > 0:
        return 0
    # The quickening kinds shorten with other nations' revolutions, which a player cannot count.
    turns = game.settings.revolen
    return (turns + 1) / 2 if game.settings.revolentype.startswith("RAND") else turns
