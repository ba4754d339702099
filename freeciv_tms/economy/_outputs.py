"""The six things that a city makes, and the server's way of rounding them."""

from collections.abc import Iterable
from operator import sub
from typing import NamedTuple

from freeciv_tms._rounding import divided_up


class Outputs(NamedTuple):
    """An amount of each thing that a city makes."""

    food: int = 0
    shield: int = 0
    trade: int = 0
    gold: int = 0
    luxury: int = 0
    science: int = 0

    def minus(self, other: "Outputs") -> "Outputs":
        """The change from `other` to this."""
        return Outputs(*map(sub, self, other))


FOOD, SHIELD, TRADE, GOLD, LUXURY, SCIENCE = range(6)
NOTHING = Outputs()


def total(amounts: Iterable[Outputs]) -> Outputs:
    return Outputs._make(map(sum, zip(*amounts, strict=True)))


def percent(amount: int, rate: int) -> int:
    """`rate` percent of `amount`, rounded towards zero as C does it."""
    product = amount * rate
    return product // 100 if product >= 0 else divided_up(product, 100)
