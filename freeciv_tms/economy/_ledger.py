"""A city's arithmetic: from what its citizens gather to what is left over.

A `Ledger` is plain numbers. It knows nothing of rulesets or maps, and nothing in it depends on
where the citizens work, so one ledger prices every arrangement of them.
"""

from functools import lru_cache
from typing import NamedTuple

from freeciv_tms.economy._moods import MoodInputs, Moods
from freeciv_tms.economy._outputs import GOLD, LUXURY, SHIELD, TRADE, Outputs, percent


class Account(NamedTuple):
    """What happens to one output on its way to the surplus."""

    bonus: int  # percent kept after buildings: 150 with a Marketplace
    levy: int  # a fixed loss
    size_loss: tuple[int, int]  # the fraction that a small city loses
    waste_level: int | None  # percent; None where all is lost for want of a capital
    waste_relief: int  # percent of that waste which is saved
    usage: int
    spoilage: int  # percent of a surplus that is lost

    def waste(self, gathered: int) -> int:
        amount = max(0, gathered * self.bonus // 100 - self.levy)
        if self.waste_level is None:
            return amount
        lost = amount * self.size_loss[0] // self.size_loss[1]
        if self.waste_level <= 0:
            return lost
        wasted = (amount - lost) * self.waste_level // 100
        wasted -= percent(wasted, self.waste_relief)
        return lost + min(max(wasted, 0), amount - lost)

    def production(self, gathered: int, taxed: int = 0) -> int:
        """Taxes gain the bonus, but escape waste: they have paid it as trade."""
        return max(0, (gathered + taxed) * self.bonus // 100 - self.levy) - self.waste(gathered)

    def surplus(self, production: int) -> int:
        spare = production - self.usage
        return spare - spare * self.spoilage // 100 if spare > 0 else spare


class Route(NamedTuple):
    """A trade route, seen from one end."""

    worth: int  # twelfths of a trade point, before the percentages
    worth_per_trade: int  # and this many more for each trade point gathered here
    kind_percent: int
    goods_percent: int
    least: int
    bonus: int

    def income(self, gathered: int) -> int:
        base = (self.worth + self.worth_per_trade * gathered) * self.kind_percent // 100 // 12
        return percent(max(base * self.goods_percent // 100, self.least), self.bonus)


class Figures(NamedTuple):
    production: Outputs
    waste: Outputs
    usage: Outputs
    surplus: Outputs
    citizens: Moods
    pollution: int


class Ledger(NamedTuple):
    accounts: tuple[Account, ...]  # in the order of Outputs
    routes: tuple[Route, ...]
    tithes: int
    rates: tuple[int, int, int]  # tax, luxury, science
    mood_inputs: MoodInputs
    smoke: int  # percent of the shields that pollute
    refuse: int  # pollution that does not depend on work; the ruleset's allowance makes it negative

    @property
    def but_rates(self) -> tuple[object, ...]:
        return self.accounts, self.routes, self.tithes, self.mood_inputs, self.smoke, self.refuse

    def trade(self, gathered: int) -> int:
        """Trade from tiles and routes, before bonus and waste."""
        if not self.routes:
            return gathered
        return gathered + sum(route.income(gathered) for route in self.routes)

    def taxes(self, trade_production: int) -> tuple[int, int, int]:
        """The gold, luxury and science that the rates make of the city's trade."""
        return _apportion(max(0, trade_production - self.accounts[TRADE].usage), self.rates)

    def settle(self, gathered: Outputs, specialists: int) -> Figures:
        accounts = self.accounts
        income = list(gathered)
        income[TRADE] = self.trade(gathered.trade)
        income[GOLD] += self.tithes
        taxed = (0, 0, 0, *self.taxes(accounts[TRADE].production(income[TRADE])))
        made, waste, left = zip(*map(_close, accounts, income, taxed), strict=True)
        pollution = max(0, made[SHIELD] * self.smoke // 100 + self.refuse)
        citizens = self.mood_inputs.moods(made[LUXURY], specialists)
        if citizens.balance < 0:
            # A city in disorder pays its upkeep in kind and makes nothing more.
            food, shields = (min(made[output], accounts[output].usage) for output in range(TRADE))
            made = (food, shields, made[TRADE], 0, made[LUXURY], 0)
            left = tuple(map(Account.surplus, accounts, made))
        production, surplus = Outputs(*made), Outputs(*left)
        usage = production.minus(surplus)
        return Figures(production, Outputs(*waste), usage, surplus, citizens, pollution)


@lru_cache(maxsize=1 << 13)
def _close(account: Account, gathered: int, taxed: int) -> tuple[int, int, int]:
    """Production, waste and surplus."""
    production = account.production(gathered, taxed)
    return production, account.waste(gathered), account.surplus(production)


@lru_cache(maxsize=1 << 13)
def _apportion(trade: int, rates: tuple[int, int, int]) -> tuple[int, int, int]:
    """Split by largest remainder. A tie goes to the smaller share, then to science, then to gold.

    More trade can therefore mean less of one share (the Alabama paradox).
    """
    shares = [trade * rate // 100 for rate in rates]
    claims = sorted((2, 0, 1), key=lambda i: (-(trade * rates[i] % 100), shares[i]))
    for i in claims[: trade - sum(shares)]:
        shares[i] += 1
    return shares[0], shares[1], shares[2]
