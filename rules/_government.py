"""Revolutions, rates and research, from the findings of the government search (Adamson 2006).

The search gives figures. These rules judge whether a gain is large enough to act on, since the
model sees only today's cities and a government is kept for many turns.
"""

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

RATES_MARGIN = 1  # percent
GOVERNMENT_MARGIN = 5
EMPIRE_PRICE = 5  # the worth of one unit of the resource "empire"


@computed
def clearly_better(new: int, old: int, percent: int) -> bool:
    return new > old and 100 * (new - old) >= percent * abs(old)


@computed
def as_output(gain: int) -> int:
    """A gain in worth as units of output, rounded up."""
    return -(-gain // EMPIRE_PRICE)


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
        clearly_better(new, old, RATES_MARGIN),
    ).then(
        Plan(action),
        PlanNeed(action, BestRates(best)),
        PlanTime(action, 0),
        PlanBenefit(action, as_output(new - old), "empire"),
    )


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
        clearly_better(want, best_without, GOVERNMENT_MARGIN),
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
        clearly_better(new, old, GOVERNMENT_MARGIN),
        ResearchTime(tech, turns),
    ).then(
        Plan(action),
        PlanNeed(action, found),
        PlanTime(action, turns),
        PlanBenefit(action, as_output(new - old), "empire"),
    )
