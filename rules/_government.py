"""Revolutions, rates and research, from the findings of the government search (Adamson 2006).

The search gives figures. These rules judge whether a gain is large enough to act on, since the
model sees only today's cities and a government is kept for many turns.
"""

import math

from freeciv_tms.engine import ANY, Pack, Rule, computed, when
from freeciv_tms.facts import (
    AnarchyBefore,
    BestRates,
    BestRegime,
    FutureRegime,
    Government,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    PresentRegime,
    Prospect,
    Regime,
    RegimeSurplus,
    RegimeWant,
    RegimeWorth,
    Research,
    ResearchTime,
    Revolution,
    SetRates,
    Tech,
)

pack = Pack("government")

MARGIN = pack.setting("margin", 10, 0, 200, "The gain, in percent, that a revolution must bring.")
pack.setting("rates_margin", 0.3, 0, 100, "The points for each city that new rates must bring.")
pack.setting("savings", 0, 0, 1000, "The gold for each city below which tax is favoured.")
pack.setting("thrift", 1.6, 1, 10, "How much dearer gold is while tax is favoured.")
SEARCH_AHEAD = pack.setting(
    "search_ahead", 0, 0, 1, "With 1, the search also picks the government to research."
)

_EMPIRE_PRICE = 5


@computed
def as_output(points: int) -> int:
    """A gain in points as shields' worth of output, rounded up."""
    return math.ceil(points / _EMPIRE_PRICE)


@pack.rule
def better_rates(
    government: Government, tax: int, luxury: int, science: int, now: Regime, new: int, old: int
) -> Rule:
    """With citizens rearranged, these rates raise the worth of our output from {old} to {new}."""
    best, action = Regime(government, tax, luxury, science), SetRates(tax, luxury, science)
    return when(
        BestRates(best),
        RegimeSurplus(best, ANY, ANY, ANY, ANY),
        RegimeWorth(best, new),
        PresentRegime(now),
        RegimeSurplus(now, ANY, ANY, ANY, ANY),
        RegimeWorth(now, old),
        new > old,
    ).then(
        Plan(action),
        PlanNeed(action, BestRates(best)),
        PlanTime(action, 0),
        Prospect(action, new - old),
    )


@computed
def clearly_better(new: int, old: int, percent: int) -> bool:
    return new > old and 100 * (new - old) >= percent * abs(old)


@pack.rule
def revolution(
    best: Regime,
    government: Government,
    tried: int,
    candidates: int,
    turns: int,
    want: int,
    new: int,
    peaceful: Regime,
    best_without: int,
    now: Regime,
    old: int,
) -> Rule:
    """{government} would raise the worth of our output from {old} to {new}, which repays the
    anarchy and is more than new rates alone could do."""
    found, action = BestRegime(best, tried, candidates), Revolution(government)
    return when(
        found,
        best == Regime(government, ANY, ANY, ANY),
        RegimeSurplus(best, ANY, ANY, ANY, ANY),
        RegimeWorth(best, new),
        AnarchyBefore(government, turns),
        RegimeWant(best, want, ANY),
        BestRates(peaceful),
        RegimeWant(peaceful, best_without, ANY),
        clearly_better(want, best_without, MARGIN),
        PresentRegime(now),
        RegimeSurplus(now, ANY, ANY, ANY, ANY),
        RegimeWorth(now, old),
    ).then(
        Plan(action),
        PlanNeed(action, found),
        PlanTime(action, turns),
        PlanBenefit(action, as_output(new - old), "empire"),
    )


@pack.rule
def research_a_government(
    future: Regime, government: Government, tech: Tech, turns: int, best: Regime, new: int, old: int
) -> Rule:
    """Knowing {tech}, we could adopt {government}, which would be worth {new} a turn to us,
    anarchy included, against {old} for the best that we can have now."""
    found, action = FutureRegime(future, tech), Research(tech)
    return when(
        found,
        future == Regime(government, ANY, ANY, ANY),
        RegimeSurplus(future, ANY, ANY, ANY, ANY),
        RegimeWant(future, new, ANY),
        BestRegime(best, ANY, ANY),
        RegimeWant(best, old, ANY),
        clearly_better(new, old, MARGIN),
        ResearchTime(tech, turns),
        SEARCH_AHEAD == 1,
    ).then(
        Plan(action),
        PlanNeed(action, found),
        PlanTime(action, turns),
        PlanBenefit(action, as_output(new - old), "empire"),
    )
