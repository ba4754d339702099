"""A rule of thumb for what rates are worth, from which the government search takes its hints.

Citizens take the richest tiles, the poorest of them entertain until there is order, and trade is
split without rounding. Nothing is searched, so all the rates of a government are judged in about
the time of one real evaluation. It is often wrong, which costs evaluations and nothing else.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from freeciv_tms.economy._ledger import Ledger
from freeciv_tms.economy._optimum import Market
from freeciv_tms.economy._outputs import FOOD, GOLD, LUXURY, SCIENCE, SHIELD, TRADE, Outputs, total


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
    ledger: Ledger, market: Market, weights: tuple[float, ...], luxury_rates: tuple[int, ...]
) -> list[Sketch]:
    """The city at each of the luxury rates."""
    harvests = _harvests(market, weights)
    return [_sketch(ledger, harvests, luxury) for luxury in luxury_rates]


def _harvests(market: Market, weights: Sequence[float]) -> list[tuple[int, Outputs]]:
    """The number of entertainers and what is gathered, from the fewest of them to the most."""
    prices = [*weights]
    prices[TRADE] += max(weights[GOLD], weights[SCIENCE])
    fields = [job.output for job in market.jobs if not job.specialist for _ in range(job.places)]
    fields.sort(key=lambda output: -sum(p * n for p, n in zip(prices, output, strict=True)))
    act = max(job.output.luxury for job in market.jobs if job.specialist)
    harvests, gathered = [], market.centre
    for workers, field in enumerate([Outputs(), *fields[: market.citizens]]):
        gathered, idle = total([gathered, field]), market.citizens - workers
        harvests.append((idle, gathered._replace(luxury=gathered.luxury + idle * act)))
    return harvests[::-1]


def _sketch(ledger: Ledger, harvests: list[tuple[int, Outputs]], luxury_rate: int) -> Sketch:
    accounts = ledger.accounts
    for entertainers, gathered in harvests:
        trade = accounts[TRADE].production(ledger.trade(gathered.trade))
        luxury = accounts[LUXURY].production(gathered.luxury, (trade * luxury_rate + 50) // 100)
        if ledger.temper.moods(luxury, entertainers).balance >= 0:
            break
    food, shield, gold, science = (
        accounts[o].surplus(accounts[o].production(gathered[o]))
        for o in (FOOD, SHIELD, GOLD, SCIENCE)
    )
    taxed = [trade * accounts[output].bonus / 100 for output in (GOLD, SCIENCE)]
    return Sketch(food, shield, trade, gold + ledger.tithes, science, *taxed)
