"""The government search as facts."""

import math
from collections.abc import Hashable, Iterator
from typing import Literal

import attrs

from freeciv_tms.advisor._errors import AdviceError
from freeciv_tms.advisor._observe.course import Course
from freeciv_tms.advisor._observe.view import Section, plain
from freeciv_tms.economy import Aims, Economy, GovernmentChoice, Outlook, choose_government
from freeciv_tms.engine import Fact
from freeciv_tms.facts import (
    AnarchyBefore,
    BestRates,
    BestRegime,
    FutureRegime,
    Government,
    OpenRegime,
    PresentRegime,
    Regime,
    RegimeSurplus,
    RegimeWant,
    RegimeWorth,
    Tech,
)
from freeciv_tms.game import Game, Rates

ON_REQUEST = (FutureRegime,)

_AIMS = Aims(
    weights={"food": 6, "shield": 5, "gold": 3, "science": 4.2}, minimum={"food": 1, "shield": 1}
)
_HORIZON = 30  # turns
_RESEARCH_REACH = 80  # turns; further off, today's cities say little about what will suit


def sections(course: Course) -> Iterator[Section]:
    yield plain("the government search", _findings(course.view.game, course.choice, course.horizon))


def requested(course: Course) -> Iterator[Section]:
    view, game = course.view, course.view.game
    if view.setting("government.search_ahead") or view.is_asked(ON_REQUEST):

        def ahead() -> Iterator[Fact]:
            found = course.search(sorted(_within_reach(view.economy)))
            return _prospects(game, found, course.horizon)

        yield Section("the search of governments to come", course.key, ahead)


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
        self._aims = aims or _AIMS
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
        return [*_findings(game, self._choice, horizon), *_prospects(game, self._choice, horizon)]


def _horizon(game: Game) -> int:
    return max(1, min(_HORIZON, game.settings.endturn - game.turn))


def _within_reach(economy: Economy) -> set[str]:
    """The techs for governments that could be discovered soon enough to matter."""
    game = economy.game
    bulbs = _RESEARCH_REACH * max(1, economy.net_bulbs)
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
    for outlook in (choice.present, choice.best_rates, choice.best):
        yield from _figures(outlook, horizon)
    by_want = sorted(choice.outlooks, key=lambda outlook: outlook.want)
    for government, outlook in {each.regime.government: each for each in by_want}.items():
        yield OpenRegime(_term(outlook))
        yield from _figures(outlook, horizon)
        if government not in (game.player.government, game.player.target_government):
            yield AnarchyBefore(Government(government), math.ceil(outlook.anarchy))


def _prospects(game: Game, choice: GovernmentChoice, horizon: int) -> Iterator[Fact]:
    for prospect in choice.prospects:
        yield from _figures(prospect, horizon)
        for req in game.ruleset.governments[prospect.regime.government].reqs:
            if req.kind == "Tech" and not game.meets([req]):
                yield FutureRegime(_term(prospect), Tech(req.name))


def _figures(outlook: Outlook, horizon: int) -> Iterator[Fact]:
    regime, surplus = _term(outlook), outlook.surplus
    yield RegimeSurplus(regime, surplus.food, surplus.shield, surplus.gold, surplus.science)
    yield RegimeWorth(regime, round(outlook.worth))
    yield RegimeWant(regime, round(outlook.want), horizon)


def _term(outlook: Outlook) -> Regime:
    government, *rates = outlook.regime
    return Regime(Government(government), *rates)
