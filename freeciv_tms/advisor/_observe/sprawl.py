"""What an empire pays for its size: unrest from the number of its cities, and corruption."""

from collections.abc import Iterator

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.ruleset_facts import discoveries, trait_counts
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact


def sprawl_facts(view: View) -> Iterator[Fact]:
    yield from _overstretch(view)
    yield from _less_corruption(view)


def _overstretch(view: View) -> Iterator[Fact]:
    """At each step in the number of cities, every one of them loses a content citizen."""
    game = view.game
    base, step = game.effect("Empire_Size_Base"), game.effect("Empire_Size_Step")
    beyond = max(0, len(game.cities) - base)
    if base + step > 0 and (step or not beyond):
        most = base + (step and step * divided_up(beyond, step))
        yield facts.Overstretch(most, sum(city._price_of_discontent for city in view.economy))


def _less_corruption(view: View) -> Iterator[Fact]:
    """Of the governments within reach of research, those that are no worse for growth."""
    game, economy = view.game, view.economy
    traits = trait_counts(game.ruleset)
    if not (ours := traits[game.player.government]):
        return
    for name, kind in game.ruleset.governments.items():
        away = discoveries(game.ruleset, game.player.techs, kind.reqs)
        if traits[name] == ours and 0 < away <= view.setting("statecraft.techs_ahead"):
            under = economy.under(government=name)
            saved = sum(
                city.report.waste.trade - under.city(city.city.id).report.waste.trade
                for city in economy
            )
            if saved > 0:
                yield facts.LessCorruption(facts.Government(name), saved)
