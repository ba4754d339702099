"""What a city's turn is worth in points, at the prices that the settings and goals give.

Food has no price of its own. It is worth the share of a citizen that it fills the granary with, so
it counts for much in a village, for less in a large city, and for nothing in one that cannot grow.
"""

import math
from functools import cached_property
from typing import Literal, NamedTuple

from freeciv_tms.advisor._decide.worth import DEFAULT_GOALS
from freeciv_tms.advisor._observe.ruleset_facts import discoveries, trait_counts
from freeciv_tms.advisor._observe.space import techs_for_the_race
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.economy import Aims, CityModel, CityReport, Economy, Outputs
from freeciv_tms.facts import City, Goal, SettlerWait, SiteAwaits
from freeciv_tms.game import Rates

_DEFICIT = 3
"""A deficit of food or shields costs citizens or units: this many times its price on top."""

_BULB_SHARES = (0.4, 0.65, 1)
_OUTBID = 4  # as many times dearer, one output wins trade from another despite buildings' bonuses
_AS_CITIES = 15  # a discovery's score is worth as much as its use to this many cities

_MOST_KEPT = 90  # percent of a granary; at 100, growth would need no food at all
_FEEDING = Aims(weights={"food": 1})


class Claim(NamedTuple):
    """The output that is to have the trade which luxury leaves, if either is.

    `dearness` says how many times its usual price gold is worth, for what is waiting to be bought.
    """

    output: Literal["gold", "science"] | None = None
    dearness: int = 1


class Valuation:
    """The prices of one view. `bulb` is what research brings, be it far from the usual price."""

    def __init__(self, view: View) -> None:
        self._view = view
        settings = view.wishes.settings
        self._citizen, self._shield, self._gold, self._science = (
            settings[f"basics.{name}_price"] for name in ("citizen", "shield", "gold", "science")
        )
        self.bulb = _worth_of_a_bulb(view)
        if _awaits_government(view):
            self._science *= settings["statecraft.urgent_research"]
            self.bulb = settings["statecraft.urgent_research"] * max(self.bulb, self._science)
        elif not techs_for_the_race(view.game):
            # In steps, so that what has been valued at this price need seldom be valued again.
            steps = (share * self._science for share in _BULB_SHARES)
            self._science = min(steps, key=lambda step: abs(step - self.bulb))
        if view.turns_left <= view.setting("basics.last_turns"):
            self._science = 0

    @cached_property
    def usual(self) -> Economy:
        """The cities at the rates by which lasting things are valued, whatever today's are."""
        luxury = int(self._view.setting("basics.usual_luxury"))
        tax = (100 - luxury) // 30 * 10
        return self._view.economy.under(rates=Rates(tax, luxury, 100 - luxury - tax))

    def key(self, city: int) -> object:
        """All that the lasting aims of a city rest on, beside its model."""
        goals = [self._view.goal(city, goal) for goal in DEFAULT_GOALS]
        return self._view.wishes.settings, self._science, self._rapturous, goals

    def lasting_aims(self, model: CityModel) -> Aims:
        """The prices by which a building or a job on the land is valued."""
        return Aims(weights=self._weights(model, growing=has_room(model)))

    def aims(self, model: CityModel, first: Claim) -> Aims:
        """The prices by which citizens are placed and rates are set in this turn."""
        view, id = self._view, model.city.id
        growing = has_room(model) and self._could_feed_another(id)
        weights = self._weights(model, growing=growing)
        if 100 * model.city.food_stock < view.setting("citizens.least_store") * model.granary_size:
            # With nothing in store, the least shortfall would cost a citizen.
            weights["food"] = weights["food"] or self._citizen_price(id) / model.granary_size
        if view.names[id] in self._hurried:
            weights["shield"] *= view.setting("citizens.settler_haste")
        elif view.names[id] in self._waiting:
            weights["shield"] /= view.setting("citizens.settler_haste")
        if first.output == "science" and self._science:
            urgent = view.setting("statecraft.urgent_research") * view.setting(
                "basics.science_price"
            )
            weights["science"] = max(weights["science"], urgent * self._share(id, "science"))
        elif first.output == "gold":
            weights["science"] = min(weights["science"], weights["gold"] / _OUTBID)
        elif self._hoarding:
            weights["gold"] = min(weights["gold"], (weights["science"] or math.inf) / _OUTBID)
        celebration = view.setting("citizens.celebration")
        if growing and model.bonus("Rapture_Grow") > 0:
            # The first happy turn only starts a celebration.
            begun = view.game.cities[id].was_happy
            share = 1 if begun else view.setting("citizens.first_happy_turn")
            growth = share * self._citizen_price(id) / view.game.settings.rapturedelay
            celebration += growth / first.dearness
        specialists = bool(view.setting("citizens.specialists"))
        # With nothing in stock, whatever the city makes would cost twice as much to buy.
        least = {"shield": 1} if first.output == "gold" and not model.city.shield_stock else {}
        return Aims(
            weights=weights, minimum=least, celebration=celebration, specialists=specialists
        )

    def potential(self, model: CityModel) -> float:
        """The points that a city would make a turn, at lasting prices and placed at its best."""
        aims = self.lasting_aims(model)
        return self._points(model, model._best_surplus(aims), aims) + self._room(model)

    def _room(self, model: CityModel) -> float:
        """The points of the sizes that the city's land could feed, and its limit allows, soon."""
        city, view = model.city, self._view
        soon = view.setting("basics.sizes_soon") * (2 if self._rapturous else 1)
        most = int(min(city.size + soon, model.size_limit or math.inf))
        ration = view.game.ruleset.parameters.food_cost
        fields = sorted([each.food for each in model._workable_yields], reverse=True)
        upkeep = model._food_upkeep - ration * city.size
        spare = model.tile_yield(city.position).food - upkeep
        fed = (size for size in range(most + 1) if spare + sum(fields[:size]) >= ration * size)
        return (
            max(fed, default=0) * view.setting("basics.room_price") * self._share(city.id, "growth")
        )

    def points(self, model: CityModel, report: CityReport, aims: Aims) -> float:
        """What a turn with these figures is worth, net of what the treasury pays for the city."""
        festive = report.happy and report.surplus.food > 0
        return self._points(model, report.surplus, aims) + aims.celebration * festive

    def _points(self, model: CityModel, surplus: Outputs, aims: Aims) -> float:
        weights = aims.weights
        food = max(weights["food"], self._shield)
        return (
            weights["food"] * max(0, surplus.food)
            + weights["shield"] * surplus.shield
            + weights["gold"] * (surplus.gold - model.treasury_upkeep)
            + weights["science"] * surplus.science
            + (1 + _DEFICIT) * food * min(0, surplus.food)
            + _DEFICIT * weights["shield"] * min(0, surplus.shield)
        )

    def food_price(self, model: CityModel) -> float:
        kept, citizen = (
            min(model.bonus("Growth_Food"), _MOST_KEPT),
            self._citizen_price(model.city.id),
        )
        if self._rapturous:
            # Food takes a city to the size that can celebrate; from there on luxury does the most.
            if model.city.size < self._view.game.ruleset.parameters.celebrate_size_limit:
                citizen *= self._view.setting("citizens.before_rapture")
            else:
                kept //= 3
        price = citizen * 100 / (model.granary_size * (100 - kept))
        return min(price, self._view.setting("basics.dearest_food"))

    def _weights(self, model: CityModel, *, growing: bool) -> dict[str, float]:
        id = model.city.id
        return {
            "food": self.food_price(model) if growing else 0,
            "shield": self._shield * self._share(id, "shield"),
            "gold": self._gold * self._share(id, "gold"),
            "science": self._science * self._share(id, "science"),
        }

    def _citizen_price(self, city: int) -> float:
        return self._citizen * self._share(city, "growth")

    def _share(self, city: int, goal: Goal) -> float:
        return self._view.goal(city, goal) / DEFAULT_GOALS[goal]

    def _could_feed_another(self, city: int) -> bool:
        view, usual = self._view, self.usual
        regime = usual.game.player.government, usual.game.player.rates
        key = view.economy.city(city)._key_at_any_rates, regime
        return view.recall(("feeds", city), key, lambda: _can_eat(usual.city(city).grown()))

    @cached_property
    def _hurried(self) -> set[City]:
        """The cities that lack only shields to send a settler to a site."""
        ready = {fact.city for fact in self._view.seen(SettlerWait) if fact.turns == 0}
        view = self._view
        if len(view.game.cities) >= view.setting("expansion.enough_cities") and self._rapturous:
            return set()
        return ready.intersection(fact.city for fact in view.seen(SiteAwaits))

    @cached_property
    def _waiting(self) -> set[City]:
        """The cities that will have the shields for a settler long before the citizens."""
        spare, view = self._view.setting("expansion.spare_shields"), self._view
        idle = {fact.city for fact in view.seen(SettlerWait) if fact.turns and fact.spare >= spare}
        return idle.intersection(fact.city for fact in view.seen(SiteAwaits))

    @cached_property
    def _rapturous(self) -> bool:
        return self._view.game.effect("Rapture_Grow") > 0

    @cached_property
    def _hoarding(self) -> bool:
        """Whether far more gold lies idle than we find a use for."""
        game = self._view.game
        return game.player.gold > 2 * self._view.setting("basics.idle_gold") * (
            len(game.cities) + 3
        )


def _can_eat(model: CityModel) -> bool:
    """Placing the citizens anew never starves a city that has order and pays its upkeep now."""
    report = model.report
    sound = not report.disorder and min(report.surplus.food, report.surplus.shield) >= 0
    return sound or model._best_surplus(_FEEDING).food >= 0


def has_room(model: CityModel) -> bool:
    return model.size_limit is None or model.city.size < model.size_limit


def _worth_of_a_bulb(view: View) -> float:
    """The points of a discovery, over the cost of the cheapest."""
    game, ruleset, usual = view.game, view.game.ruleset, view.setting("basics.science_price")
    known = game.player.techs
    unknown = ruleset.techs.keys() - known - {game.player.researching}
    at_hand = [name for name in unknown if known.issuperset(ruleset.techs[name].parents)]
    if not at_hand:
        return usual
    points = view.setting("statecraft.discovery_points") * (len(game.cities) + _AS_CITIES)
    return points / max(1, min(map(game.bulbs_to, at_hand)))


def _awaits_government(view: View) -> bool:
    """Whether a government within reach of research has more traits than any that is open."""
    game, ruleset = view.game, view.game.ruleset
    traits = trait_counts(ruleset)
    away = {
        name: discoveries(ruleset, game.player.techs, ruleset.governments[name].reqs)
        for name in traits
    }
    have = max((traits[name] for name in away if not away[name]), default=0)
    near = (traits[name] for name in away if away[name] <= view.setting("statecraft.techs_ahead"))
    return max(near, default=0) > have
