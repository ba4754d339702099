"""What a plan is worth, in points a turn, at the prices that settings, goals and needs give."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from freeciv_tms.engine import Fact, KnowledgeBase
from freeciv_tms.facts import (
    Action,
    CityBuildNeed,
    CityNeed,
    EmpireNeed,
    Goal,
    Hastens,
    Occupies,
    Price,
    Prospect,
    Purpose,
    UnderWay,
)

EMERGENCY = 10
"""The weight of a need whose plans come before all others."""

ORDINARY = 5
"""The weight at which a resource that no goal covers has its plain price."""

DEFAULT_GOALS: Mapping[Goal, int] = {"growth": 6, "shield": 5, "gold": 5, "science": 7}

_SLOWEST = 4
"""A plan with no need or benefit counts as taking no more turns, and so stays ahead of routine."""

_GOAL_OF: Mapping[str, Goal] = {
    "food": "growth",
    "growth": "growth",
    "shield": "shield",
    "gold": "gold",
    "treasury": "gold",
    "science": "science",
}
_IN_A_PROSPECT = {*_GOAL_OF, "trade", "luxury", "room", "land", "empire"}
_WANTED_ONLY_AT_TIMES = {
    "defence",
    "expansion",
    "exploration",
    "luxury",
    "room",
    "spaceship",
    "work",
}

Need = CityNeed | CityBuildNeed | EmpireNeed


class Figures(NamedTuple):
    """What the packs have said of one plan, and the goals of its city."""

    action: Action
    benefits: Mapping[str, int]
    costs: Mapping[str, int]
    needs: Sequence[Fact]
    turns: int
    goals: Mapping[Goal, int]


class Scale:
    """The prices and prospects that are believed now."""

    def __init__(self, kb: KnowledgeBase, settings: Mapping[str, float]) -> None:
        self._settings = settings
        self._prices: dict[str, float] = {fact.resource: fact.points for fact in kb.query(Price)}
        self._prospects = {fact.action: fact.points for fact in kb.query(Prospect)}
        self._hastened = {fact.action: fact for fact in kb.query(Hastens)}
        self._spans = {fact.action: fact.turns for fact in kb.query(Occupies)}
        self._under_way = {fact.action for fact in kb.query(UnderWay)}

    def worth(self, action: Action, figures_of: Callable[[Action], Figures]) -> float:
        """A plan's value less its costs. What takes time is worth less, for it holds up others."""
        settings, figures = self._settings, figures_of(action)
        if hastens := self._hastened.get(action):
            sooner = self._value(figures_of(hastens.other)) * hastens.turns
            sooner += self._price("shield", figures) * hastens.shields
            paid = self._price("price", figures) * figures.costs.get("price", 0)
            return sooner / settings["basics.horizon"] - paid
        pressing = any(weight_of(need) >= settings["basics.grave_weight"] for need in figures.needs)
        turns = figures.turns if pressing else self._spans.get(action, figures.turns)
        if not (figures.needs or figures.benefits):
            turns = min(turns, _SLOWEST)
        worth = self._value(figures) / (1 + max(0, turns) / settings["basics.patience"])
        if action in self._under_way and worth > 0:
            worth *= 1 + settings["basics.inertia"]
        return worth - self._price("stock", figures) * figures.costs.get("stock", 0)

    def _value(self, figures: Figures) -> float:
        prospect, benefits = self._prospects.get(figures.action), figures.benefits
        if prospect is None and not benefits:
            return self._on_its_word(figures)
        counted = _IN_A_PROSPECT if prospect is not None else ()
        value = prospect or 0.0
        for resource, amount in benefits.items():
            if resource not in counted:
                value += self._benefit(resource, amount, figures)
        for resource, amount in figures.costs.items():
            if resource not in counted and resource != "stock":  # That is lost at once.
                value -= self._price(resource, figures) * amount
        return value

    def _on_its_word(self, figures: Figures) -> float:
        """A plan that states no benefit meets its needs or, with none, goes before routine."""
        needs = [need for need in figures.needs if isinstance(need, Need | Purpose)]
        met = (self._benefit(need.resource, min(_amount(need), 1), figures) for need in needs)
        return max(met, default=0 if figures.needs else self._settings["basics.unstated_worth"])

    def _benefit(self, resource: str, amount: float, figures: Figures) -> float:
        """As much as a need asks for is valued at the need's weight, if that gives more."""
        usual, price = self._price(resource, figures), self._plain_price(resource)
        plain_weight = DEFAULT_GOALS[_GOAL_OF[resource]] if resource in _GOAL_OF else ORDINARY
        premiums = (
            (price * need.weight / plain_weight - usual) * min(amount, _amount(need))
            for need in figures.needs
            if isinstance(need, Need | Purpose) and need.resource == resource
        )
        return usual * amount + max([0, *premiums])

    def _price(self, resource: str, figures: Figures) -> float:
        """What one of a resource is worth where no need asks for it."""
        price = self._plain_price(resource)
        if goal := _GOAL_OF.get(resource):
            return price * figures.goals[goal] / DEFAULT_GOALS[goal]
        unasked = resource in _WANTED_ONLY_AT_TIMES
        return price * self._settings["basics.unasked_share"] if unasked else price

    def _plain_price(self, resource: str) -> float:
        return self._prices.get(resource, self._settings["basics.other_price"])


def _amount(need: Need | Purpose) -> float:
    return math.inf if isinstance(need, Purpose) else need.amount


def weight_of(need: Fact) -> int:
    """Any fact can be a need; one with no weight has none."""
    return getattr(need, "weight", 0)
