"""A rule of thumb for what rates are worth, from which the government search takes its hints.

Citizens take the richest tiles, the poorest of them entertain until there is order, and trade is
split without rounding. Nothing is searched, so all the rates of a government are judged in about
the time of one real evaluation. It is often wrong, which costs evaluations and nothing else.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from operator import add, mul
from typing import NamedTuple

from freeciv_tms.economy._ledger import Ledger
from freeciv_tms.economy._optimum import AvailableJobs
from freeciv_tms.economy._outputs import (
    FOOD,
    GOLD,
    LUXURY,
    NOTHING,
    SCIENCE,
    SHIELD,
    TRADE,
    Outputs,
)


class Sketch(NamedTuple):
    """A city, or a sum of cities, before trade is taxed."""

    food: float = 0
    shield: float = 0
    trade: float = 0
    gold: float = 0
    science: float = 0
    gold_if_taxed: float = 0  # if all trade were
    science_if_taxed: float = 0

    def surplus(self, tax: int, science: int) -> tuple[float, ...]:
        gold = self.gold + self.gold_if_taxed * tax / 100
        bulbs = self.science + self.science_if_taxed * science / 100
        return self.food, self.shield, self.trade, gold, 0, bulbs


@lru_cache(maxsize=1 << 10)
def sketches(
    ledger: Ledger,
    available: AvailableJobs,
    weights: tuple[float, ...],
    luxury_rates: tuple[int, ...],
) -> list[Sketch]:
    """The city at each of the luxury rates."""
    harvests, luxury = _harvests(available, weights), ledger.accounts[LUXURY].production
    sketch = cache(lambda number: _sketch(ledger, harvests[number][1]))

    def is_orderly(number: int, rate: int) -> bool:
        entertainers, gathered = harvests[number]
        taxed = int(sketch(number).trade * rate + 50) // 100
        return ledger.mood_inputs.moods(luxury(gathered.luxury, taxed), entertainers).balance >= 0

    # Less luxury never takes fewer entertainers, so one pass serves all the rates.
    found, number = {}, 0
    for rate in sorted(luxury_rates, reverse=True):
        while not is_orderly(number, rate):
            number += 1
        found[rate] = sketch(number)
    return [found[rate] for rate in luxury_rates]


def _harvests(available: AvailableJobs, weights: Sequence[float]) -> list[tuple[int, Outputs]]:
    """The number of entertainers and what is gathered, from the fewest of them to the most."""
    prices = [*weights]
    prices[TRADE] += max(weights[GOLD], weights[SCIENCE])
    fields = [job.output for job in available.jobs if not job.specialist for _ in range(job.places)]
    fields.sort(key=lambda output: -sum(map(mul, prices, output)))
    act = max(job.output.luxury for job in available.jobs if job.specialist)
    harvests, gathered = [], [*available.centre]
    gathered[LUXURY] += act * (available.citizens + 1)
    for workers, field in enumerate([NOTHING, *fields[: available.citizens]]):
        gathered = list(map(add, gathered, field))
        gathered[LUXURY] -= act
        harvests.append((available.citizens - workers, Outputs(*gathered)))
    return harvests[::-1]


def _sketch(ledger: Ledger, gathered: Outputs) -> Sketch:
    accounts = ledger.accounts
    trade = accounts[TRADE].production(ledger.trade(gathered.trade))
    food, shield, gold, science = (
        accounts[o].surplus(accounts[o].production(gathered[o]))
        for o in (FOOD, SHIELD, GOLD, SCIENCE)
    )
    taxed = [trade * accounts[output].bonus / 100 for output in (GOLD, SCIENCE)]
    return Sketch(food, shield, trade, gold + ledger.tithes, science, *taxed)
