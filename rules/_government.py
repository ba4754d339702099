"""Revolutions, rates and research, from the findings of the government search (Adamson 2006).

The search gives figures. These rules judge whether a gain is large enough to act on, since the
model sees only today's cities and a government is kept for many turns.
"""

import math

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, absent, best, computed, count, when
from freeciv_tms.facts import (
    Action,
    AnarchyBefore,
    BestRates,
    BestRegime,
    Calms,
    Caveat,
    City,
    CityNeed,
    FundsPurchases,
    FutureRegime,
    Government,
    GovernmentTrait,
    LetsCelebrate,
    OpenRegime,
    Plan,
    PlanBenefit,
    PlanNeed,
    PlanTime,
    PresentRegime,
    Prospect,
    Purpose,
    Raided,
    Regime,
    RegimeSurplus,
    RegimeWant,
    RegimeWorth,
    Research,
    ResearchTime,
    Revolution,
    RuledBy,
    SetRates,
    Tech,
)
from freeciv_tms.rules._shapes import empire_plan

pack = Pack("government")

MARGIN = pack.setting("margin", 10, 0, 200, "The gain, in percent, that a revolution must bring.")
TRAIT_PERCENT = pack.setting(
    "trait_percent",
    45,
    0,
    200,
    "The percent added to a government for full yields; rapture, twice.",
)
pack.setting("large_army", 2.0, 0, 100, "With this many soldiers a city, any government is tried.")
pack.setting("rates_margin", 0.3, 0, 100, "The points for each city that new rates must bring.")
pack.setting(
    "tax_first", 4.0, 0, 1000, "Tax goes before research once gold brings this many times more."
)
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
    """With citizens rearranged, these rates make more of our output than the present ones."""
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


@pack.rule
def rates_for_order(action: Action, city: City, luxury: int) -> Rule:
    """These rates end the disorder in {city}."""
    need = CityNeed(city, "luxury", luxury, 10)
    return when(Plan(action), Calms(action, city), need).then(PlanNeed(action, need))


@pack.rule
def rates_to_celebrate(action: Action, cities: int) -> Rule:
    """With this much luxury {cities} cities can celebrate, which is worth more than it takes."""
    return when(Plan(action), LetsCelebrate(action, cities)).then(
        PlanNeed(action, Purpose("citizens", 7))
    )


@pack.rule
def rates_to_buy(action: Action) -> Rule:
    """Gold is wanted, for defenders or to hurry what brings more than research does."""
    return when(Plan(action), FundsPurchases(action)).then(PlanNeed(action, Purpose("price", 1)))


@computed
def clearly_better(new: int, old: int, percent: int) -> bool:
    return new > old and 100 * (new - old) >= percent * abs(old)


@attrs.frozen
class Promise(Fact):
    """With what cities will grow into, {government} is rated {points}."""

    government: Government
    points: int


@pack.rule
def promise(regime: Regime, government: Government, want: int, traits: int) -> Rule:
    """{government} is judged by today's cities, and by the growth that they do not show."""
    yields, rapture = (count(GovernmentTrait(government, t)) for t in ("full yields", "rapture"))
    return when(
        OpenRegime(regime),
        regime == Regime(government, ANY, ANY, ANY),
        RegimeSurplus(regime, ANY, ANY, ANY, ANY),
        RegimeWant(regime, want, ANY),
        traits == yields + 2 * rapture,
    ).then(Promise(government, want + abs(want) * traits * TRAIT_PERCENT // 100))


@pack.rule
def revolution(
    government: Government,
    ours: Government,
    turns: int,
    new: int,
    old: int,
    other: Government,
    points: int,
) -> Rule:
    """{government} would serve us enough better than {ours} to repay about {turns} turns of
    anarchy."""
    action = Revolution(government)
    return when(
        government == best(other, points, Promise(other, points)),
        Promise(government, new),
        AnarchyBefore(government, turns),
        RuledBy(ours),
        Promise(ours, old),
        clearly_better(new, old, MARGIN),
        absent(Raided(ANY), GovernmentTrait(ours, ANY)),
    ).then(*empire_plan(action, "empire", 5, as_output(new - old)), PlanTime(action, turns))


@pack.rule
def warn_of_disorder(government: Government) -> Rule:
    """Once {government} begins, place the citizens anew: what keeps order now may not then."""
    action = Revolution(government)
    return when(Plan(action)).then(Caveat(action, "order"))


@pack.rule
def research_a_government(
    future: Regime, government: Government, tech: Tech, turns: int, best: Regime, new: int, old: int
) -> Rule:
    """Knowing {tech}, we could adopt {government}, which even after the anarchy would serve us
    better than any government that we can have now."""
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
