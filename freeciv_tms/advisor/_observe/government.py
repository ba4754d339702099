"""The government search as facts."""

import math
from collections.abc import Hashable, Iterator, Mapping
from statistics import fmean
from typing import Literal

import attrs

from freeciv_tms.advisor._decide.worth import DEFAULT_GOALS
from freeciv_tms.advisor._errors import AdviceError
from freeciv_tms.advisor._observe.empire_forecasts import aims_of
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.economy import Aims, Economy, GovernmentChoice, Outlook, choose_government
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    AnarchyBefore,
    BestRates,
    BestRegime,
    FutureRegime,
    Goal,
    Government,
    PresentRegime,
    Regime,
    RegimeSurplus,
    RegimeWant,
    RegimeWorth,
    Tech,
)
from freeciv_tms.game import Game, Rates

_HORIZON = 30  # turns
_RESEARCH_REACH = 80  # turns; further off, today's cities say little about what will suit


def regimes(view: View) -> Iterator[Fact]:
    """The search under the mean of the cities' goals."""
    goals: Mapping[Goal, int] = {
        goal: round(fmean(city[goal] for city in view.goals.values())) for goal in DEFAULT_GOALS
    }
    aims, horizon = aims_of(goals, can_grow=True), _horizon(view.game)
    techs = _within_reach(view.economy)
    choice = choose_government(
        view.economy, aims, difficulty="easy", horizon=horizon, research=techs
    )
    return _findings(view.game, choice, horizon)


class GovernmentObserver:
    """The government search for a player short of time, in place of the advisor's own.

    Leave `Revolution` out of the advisor's `forecasts` and add this observer. It searches `every`
    so many turns, and at once when the government or the choice of them changes. In between it
    repeats what it found, less its advice on rates once they have been changed. With `research` it
    also tries the governments that are still to be discovered.
    """

    def __init__(
        self,
        aims: Aims | None = None,
        *,
        every: int = 5,
        difficulty: Literal["novice", "easy", "normal", "hard"] = "easy",
        research: bool = True,
    ) -> None:
        if every < 1:
            raise AdviceError(f"a search can be run every 1 or more turns, not every {every}")
        self._aims = aims or aims_of(DEFAULT_GOALS, can_grow=True)
        self._every, self._difficulty, self._research = every, difficulty, research
        self._occasion: Hashable = None
        self._choice: GovernmentChoice | None = None
        self._rates: Rates | None = None

    def __call__(self, game: Game) -> list[Fact]:
        at_hand = [name for name, kind in game.ruleset.governments.items() if game.meets(kind.reqs)]
        player, horizon = game.player, _horizon(game)
        occasion = (game.turn // self._every, player.government, player.target_government, *at_hand)
        if not game.cities:
            return []
        if self._choice is None or occasion != self._occasion:
            self._occasion, economy = occasion, Economy(game)
            self._choice = choose_government(
                economy,
                self._aims,
                difficulty=self._difficulty,
                horizon=horizon,
                research=_within_reach(economy) if self._research else (),
            )
        elif player.rates != self._rates:
            # The advice on rates has been taken or overruled. That on governments stands.
            self._choice = attrs.evolve(self._choice, present=self._choice.best_rates)
        self._rates = player.rates
        return list(_findings(game, self._choice, horizon))


def _horizon(game: Game) -> int:
    return max(1, min(_HORIZON, game.settings.endturn - game.turn))


def _within_reach(economy: Economy) -> set[str]:
    """The techs for governments that could be discovered soon enough to matter."""
    game = economy.game
    bulbs = _RESEARCH_REACH * max(1, sum(city.report.surplus.science for city in economy))
    reqs = (req for kind in game.ruleset.governments.values() for req in kind.reqs)
    wanted = {req.name for req in reqs if req.kind == "Tech" and req.present}
    return {
        t
        for t in wanted & game.ruleset.techs.keys() - game.player.techs
        if game.bulbs_to(t) <= bulbs
    }


def _findings(game: Game, choice: GovernmentChoice, horizon: int) -> Iterator[Fact]:
    yield PresentRegime(_term(choice.present))
    yield BestRates(_term(choice.best_rates))
    yield BestRegime(_term(choice.best), len(choice.outlooks), choice.candidates)
    government = choice.best.regime.government
    if government not in (game.player.government, game.player.target_government):
        yield AnarchyBefore(Government(government), math.ceil(choice.best.anarchy))
    for prospect in choice.prospects:
        for req in game.ruleset.governments[prospect.regime.government].reqs:
            if req.kind == "Tech" and not game.meets([req]):
                yield FutureRegime(_term(prospect), Tech(req.name))
    for outlook in (choice.present, choice.best_rates, choice.best, *choice.prospects):
        regime, surplus = _term(outlook), outlook.surplus
        yield RegimeSurplus(regime, surplus.food, surplus.shield, surplus.gold, surplus.science)
        yield RegimeWorth(regime, round(outlook.worth))
        yield RegimeWant(regime, round(outlook.want), horizon)


def _term(outlook: Outlook) -> Regime:
    government, *rates = outlook.regime
    return Regime(Government(government), *rates)
