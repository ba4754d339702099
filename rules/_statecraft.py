"""Research and treaties."""

from typing import Any

import attrs

from freeciv_tms.engine import (
    ANY,
    Fact,
    Pack,
    Rule,
    absent,
    best,
    count,
    either,
    total,
    when,
)
from freeciv_tms.facts import (
    Caveat,
    CityAt,
    Government,
    GovernmentTrait,
    Knows,
    LessCorruption,
    Offers,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    PlanTime,
    Player,
    ProposeTreaty,
    Purpose,
    Rates,
    RefuseTreaty,
    Research,
    Researching,
    ResearchTime,
    RuledBy,
    SetRates,
    SignTreaty,
    Tech,
    TechCost,
    TechsAway,
    Treasury,
    TreatyPrice,
    UnderWay,
    UnlockedBy,
)
from freeciv_tms.rules._shapes import empire_plan, research_plan

pack = Pack("statecraft")

TECHS_AHEAD = pack.setting(
    "techs_ahead", 9, 0, 100, "No government more discoveries away than this is sought."
)
pack.setting(
    "urgent_research", 2.4, 1, 10, "How many times dearer bulbs are while research goes first."
)
pack.setting(
    "discovery_points", 40, 0, 10000, "The points, once and for each city, of any discovery."
)
GROWTH_PROGRESS = pack.setting(
    "growth_progress", 300, 0, 10000, "The progress, for each city, of a government that grows it."
)
TRADE_PROGRESS = pack.setting(
    "trade_progress", 25, 0, 10000, "The progress, for each city, of a government's extra trade."
)
CORRUPTION_PROGRESS = pack.setting(
    "corruption_progress", 60, 0, 10000, "The progress of each trade saved from corruption."
)

TREATY_PERCENT = pack.setting(
    "treaty_percent", 50, 0, 100, "The percent of our gold that a treaty may cost."
)
HOPELESS_PRICE = pack.setting(
    "hopeless_price",
    2000,
    0,
    100000,
    "No free cease-fire is asked of a rival whose price is higher.",
)

TECH_SCORE = 2
"""What the server counts for a tech, in every ruleset."""


@attrs.frozen
class WouldBring(Fact):
    """{government} would bring {trait}, which no government that is open to us does."""

    government: Government
    trait: str


@attrs.frozen
class TargetGovernment(Fact):
    """{government} is better than those that are open to us, and {steps} discoveries away."""

    government: Government
    steps: int


@pack.rule
def new_trait(government: Government, trait: Any, other: Government, known: Tech) -> Rule:
    """No government that we have, or could have now, brings {trait}."""
    open_to_us = either(RuledBy(other), when(UnlockedBy(other, known), Knows(known)))
    return when(
        GovernmentTrait(government, trait), absent(GovernmentTrait(other, trait), open_to_us)
    ).then(WouldBring(government, trait))


@pack.rule
def better_government(government: Government, tech: Tech, steps: int) -> Rule:
    """Cities would fare better under {government}."""
    away = total(steps, UnlockedBy(government, tech), TechsAway(tech, steps))
    return when(WouldBring(government, ANY), away > 0, away <= TECHS_AHEAD).then(
        TargetGovernment(government, away)
    )


@pack.rule
def research_government(
    government: Government, tech: Tech, turns: int, away: int, other: Government, steps: int
) -> Rule:
    """It leads to {government}, the nearest better government; discoveries to go: {away}."""
    trade = count(WouldBring(government, "extra trade"))
    progress = TRADE_PROGRESS * trade + GROWTH_PROGRESS * (
        count(WouldBring(government, ANY)) - trade
    )
    cities = count(CityAt(ANY, ANY))
    return when(
        government == best(other, -steps, TargetGovernment(other, steps)),
        TargetGovernment(government, away),
        UnlockedBy(government, tech),
        ResearchTime(tech, turns),
    ).then(*research_plan(tech, turns, progress * (cities + 3)))


@pack.rule
def research_less_corruption(government: Government, trade: int, tech: Tech, turns: int) -> Rule:
    """It leads to {government}, under which we would lose {trade} less trade to corruption."""
    return when(
        LessCorruption(government, trade), UnlockedBy(government, tech), ResearchTime(tech, turns)
    ).then(*research_plan(tech, turns, CORRUPTION_PROGRESS * trade))


@pack.rule
def research_cheapest(tech: Tech, bulbs: int, turns: int, other: Tech, cost: int) -> Rule:
    """No other discovery that is open to us takes less than the {bulbs} bulbs of {tech}."""
    action = Research(tech)
    return when(
        tech == best(other, -cost, TechCost(other, cost), absent(Researching(other))),
        TechCost(tech, bulbs),
        ResearchTime(tech, turns),
    ).then(Plan(action), PlanNeed(action, Purpose("score", 1)), PlanTime(action, turns))


@pack.rule
def keep_to_the_goal(tech: Tech, turns: int) -> Rule:
    """{tech} is our goal already."""
    action = Research(tech)
    return when(UnderWay(action), ResearchTime(tech, turns)).then(
        Plan(action), PlanNeed(action, Purpose("score", 0)), PlanTime(action, turns)
    )


@pack.rule
def finish_first(tech: Tech, other: Tech) -> Rule:
    """Set it as the goal, and let {other} finish first: a change would lose its bulbs."""
    action = Research(tech)
    return when(Plan(action), Researching(other), other != tech).then(Caveat(action, "bulbs"))


@pack.rule
def research_waits(tech: Tech) -> Rule:
    """For now no trade goes to science; the turns are those of an even share."""
    action = Research(tech)
    unchanged = when(Rates(ANY, ANY, 0), absent(Plan(SetRates(ANY, ANY, ANY))))
    return when(Plan(action), either(Plan(SetRates(ANY, ANY, 0)), unchanged)).then(
        Caveat(action, "time")
    )


@pack.rule
def tech_score(tech: Tech) -> Rule:
    """A discovery counts towards the server's score."""
    action = Research(tech)
    return when(Plan(action), ResearchTime(tech, ANY)).then(
        PlanBenefit(action, TECH_SCORE, "score")
    )


@pack.rule
def make_peace(player: Player, pact: str) -> Rule:
    """{player} offers {pact} and asks nothing for it, and we have nothing to gain by war."""
    return when(Offers(player, pact, 0), pact != "Alliance").then(
        *empire_plan(SignTreaty(player), "defence", 6)
    )


@pack.rule
def refuse_treaty(player: Player, pact: str, demands: int) -> Rule:
    """{player} asks a price for {pact}, or would draw us into its wars."""
    return when(Offers(player, pact, demands), (demands > 0) | (pact == "Alliance")).then(
        *empire_plan(RefuseTreaty(player), "defence", 6)
    )


@pack.rule
def buy_peace(player: Player, pact: str, price: int, gold: int) -> Rule:
    """We have nothing to gain by war, and {player} should sign for {price} gold."""
    action = ProposeTreaty(player, pact, price)
    return when(
        TreatyPrice(player, pact, price), Treasury(gold), 100 * price <= TREATY_PERCENT * gold
    ).then(*empire_plan(action, "defence", 9, 3), PlanCost(action, price, "price"))


@pack.rule
def ask_for_a_cease_fire(player: Player, price: int, gold: int) -> Rule:
    """{player} signs a cease-fire for nothing if we have only just met."""
    return when(
        TreatyPrice(player, "Cease-fire", price),
        Treasury(gold),
        100 * price > TREATY_PERCENT * gold,
        price <= HOPELESS_PRICE,
    ).then(*empire_plan(ProposeTreaty(player, "Cease-fire", 0), "defence", 9, 3))
