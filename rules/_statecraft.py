"""The playing agent's research, rates, revolutions and treaties."""

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    Pack,
    Rule,
    absent,
    computed,
    count,
    greatest,
    least,
    total,
    when,
)
from freeciv_tms.facts import (
    Building,
    Celebrate,
    City,
    CityAt,
    CitySize,
    Government,
    GovernmentTrait,
    Helps,
    MissingTech,
    Offers,
    Player,
    RateLimits,
    RefuseTreaty,
    Research,
    ResearchTime,
    Resource,
    Revolution,
    RuledBy,
    SetRates,
    SignTreaty,
    Tech,
    TechCost,
    TechsAway,
    TurnsLeft,
    UnlockedBy,
)
from freeciv_tms.rules._errands import errand
from freeciv_tms.rules._expansion import Expanding

pack = Pack("statecraft")

NEAR = 9
"""A government more discoveries away than this is not worth heading for."""

QUICK = 2
"""A useful discovery that takes no more turns than this goes before the next government."""

SETTLED = 10
"""With fewer turns than this left, a revolution costs more than it brings."""

FESTIVAL = 5
"""For this many turns at the end, cities that celebrate grow by one a turn, until they cannot."""

HARVEST = 30
"""With fewer turns than this left, bulbs are worth more than the settlers that gold would buy."""


@attrs.frozen
class Merit(Fact):
    """{government} has {traits} traits that help a young empire."""

    government: Government
    traits: int


@attrs.frozen
class Sought(Fact):
    """{government} is better than our government, and {steps} discoveries away."""

    government: Government
    steps: int


@attrs.frozen
class Festival(Fact):
    """It is time for growth by rapture."""


@attrs.frozen
class ShortOfGold(Fact):
    """Gold does more for us than science."""


@pack.rule
def merit(government: Government) -> Rule:
    """The traits of {government} are counted."""
    return when(GovernmentTrait(government, ANY)).then(
        Merit(government, count(GovernmentTrait(government, ANY)))
    )


@pack.rule
def sought(government: Government, ours: Government, traits: int, tech: Tech, steps: int) -> Rule:
    """Cities would fare better under {government} than under {ours}."""
    away = total(steps, UnlockedBy(government, tech), TechsAway(tech, steps))
    return when(
        RuledBy(ours),
        Merit(government, traits),
        traits > count(GovernmentTrait(ours, ANY)),
        away <= NEAR,
    ).then(Sought(government, away))


@pack.rule
def research_government(government: Government, tech: Tech, steps: int, fewest: int) -> Rule:
    """{tech} leads to {government}, the nearest of the better governments."""
    return when(
        Sought(government, steps),
        steps > 0,
        steps == least(fewest, Sought(ANY, fewest), fewest > 0),
        UnlockedBy(government, tech),
    ).then(*errand(Research(tech), "science", 7))


@pack.rule
def research_building(building: Building, use: Resource, tech: Tech, turns: int) -> Rule:
    """{tech} takes only {turns} turns, and allows {building}, which gives cities {use}."""
    return when(
        Helps(building, use),
        MissingTech(building, tech),
        TechCost(tech, ANY),
        ResearchTime(tech, turns),
        turns <= QUICK,
    ).then(*errand(Research(tech), "science", 8))


@pack.rule
def research_cheapest(tech: Tech, bulbs: int, cost: int) -> Rule:
    """No discovery that is open to us takes less than the {bulbs} bulbs of {tech}."""
    return when(TechCost(tech, bulbs), bulbs == least(cost, TechCost(ANY, cost))).then(
        *errand(Research(tech), "science", 1)
    )


@pack.rule
def revolt(government: Government, traits: int, other: Government, most: int, left: int) -> Rule:
    """{government} is the best government open to us, with {left} turns left to enjoy it."""
    return when(
        Sought(government, 0),
        Merit(government, traits),
        traits == greatest(most, Sought(other, 0), Merit(other, most)),
        TurnsLeft(left),
        left >= SETTLED,
    ).then(*errand(Revolution(government), "growth", 7))


@pack.rule
def short_of_gold(left: int) -> Rule:
    """No better government awaits research, and gold would hurry settlers to open sites."""
    return when(
        TurnsLeft(left),
        left >= HARVEST,
        absent(Sought(ANY, ANY)),
        2 * count(Expanding(ANY, ANY)) > count(CityAt(ANY, ANY)),
    ).then(ShortOfGold())


@computed
def share(needed: int, others: int, most: int) -> int:
    """What is left for the favoured rate once the other two have what they need."""
    return max(0, min(most, 100 - needed - others))


@pack.rule
def favour_science(tax: int, luxury: int, most: int) -> Rule:
    """Upkeep takes {tax}% and order {luxury}%; science gets the rest, up to {most}%."""
    science = share(tax, luxury, most)
    return when(RateLimits(tax, luxury, most), absent(ShortOfGold())).then(
        *errand(SetRates(100 - luxury - science, luxury, science), "science", 3)
    )


@pack.rule
def favour_tax(luxury: int, most: int) -> Rule:
    """Order takes {luxury}%; the treasury gets the rest, up to {most}%, to buy settlers."""
    tax = share(0, luxury, most)
    return when(RateLimits(ANY, luxury, most), ShortOfGold()).then(
        *errand(SetRates(tax, luxury, 100 - luxury - tax), "treasury", 3)
    )


@pack.rule
def festival(government: Government, left: int, most: int, size: int) -> Rule:
    """Under {government} a happy city grows each turn, and only {left} turns are left for bulbs."""
    return when(
        TurnsLeft(left),
        left <= FESTIVAL,
        RuledBy(government),
        GovernmentTrait(government, "rapture"),
        RateLimits(ANY, ANY, most),
        count(CitySize(ANY, size), size >= 3) >= 3,
    ).then(Festival(), *errand(SetRates(100 - most, most, 0), "growth", 5))


@pack.rule
def rapture(city: City, size: int) -> Rule:
    """At size {size}, {city} is large enough to grow by celebrating."""
    return when(Festival(), CitySize(city, size), size >= 3).then(
        *errand(Celebrate(city), "growth", 5)
    )


@pack.rule
def make_peace(player: Player, pact: str) -> Rule:
    """{player} offers {pact} and asks nothing for it, and we have nothing to gain by war."""
    return when(Offers(player, pact, 0), pact != "Alliance").then(
        *errand(SignTreaty(player), "defence", 6)
    )


@pack.rule
def keep_aloof(player: Player, pact: str, demands: int) -> Rule:
    """{player} asks a price for {pact}, or would draw us into its wars."""
    return when(Offers(player, pact, demands), (demands > 0) | (pact == "Alliance")).then(
        *errand(RefuseTreaty(player), "defence", 6)
    )
