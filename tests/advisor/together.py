"""The chosen plans carried out together, held against doing nothing and against their figures."""

import math
from collections import Counter

from freeciv_tms.advisor._begun import begun
from freeciv_tms.advisor._models import MODELS, outcome_of
from freeciv_tms.advisor._observe.tile_forecasts import TileJob
from freeciv_tms.economy import Economy, forecast
from freeciv_tms.facts import Arrange, Build, Reassign, SetRates, Stage, Worklist

OUTPUTS = ("food", "shield", "gold", "science")


def in_order(advisor, chosen):
    """As the agent gives the orders: stage by stage, and purchases last in theirs."""
    stages = {fact.action: fact.number for fact in advisor.kb.query(Stage)}
    return sorted(chosen, key=lambda p: (stages.get(p.action, math.inf), "price" in p.costs))


def carried_out(game, plans):
    """The game with each order given that the models know. Work on the land takes too long."""
    for plan in plans:
        if type(plan.action) in (*MODELS, Worklist) and not isinstance(plan.action, TileJob):
            game = begun(plan.action, game, {})
    return game


def troubles(game, turns):
    events = forecast(game, turns).events
    return {(game.cities[e.city].name, e.kind) for e in events if e.kind in ("famine", "disorder")}


def harm(game, plans, turns):
    """The famines and disorders that doing nothing would have avoided for as long."""
    return troubles(carried_out(game, plans), turns) - troubles(game, turns)


def stated(plans):
    net = Counter()
    for plan in plans:
        net.update(plan.benefits)
        net.subtract(plan.costs)
    return {output: net[output] for output in OUTPUTS}


def change(before, after):
    net = Counter()
    for game, sign in ((after, 1), (before, -1)):
        for city in Economy(game):
            net.update({output: sign * getattr(city.report.surplus, output) for output in OUTPUTS})
    return {output: net[output] for output in OUTPUTS}


def misstated(game, plans):
    """What is stated and what comes about, wherever the two differ."""
    first = [plan for plan in plans if isinstance(plan.action, SetRates | Arrange | Reassign)]
    staged = carried_out(game, first)
    figures = {"rates and placements": (stated(first), change(game, staged))}
    for plan in plans:
        if isinstance(plan.action, Build) and "coinage" not in plan.benefits:
            rioting = Economy(game).city(plan.city_id).report.disorder
            base = staged if rioting else game
            built = Economy(outcome_of(plan.action, base, {})).city(plan.city_id).report
            gain = built.surplus.minus(Economy(base).city(plan.city_id).report.surplus)
            figures[str(plan.action)] = stated([plan]), {o: getattr(gain, o) for o in OUTPUTS}
    return {name: pair for name, pair in figures.items() if pair[0] != pair[1]}
