"""Research and treaties."""

import attrs

from freeciv_tms.engine import ANY, Fact, Pack, Rule, best, count, either, greatest, total, when
from freeciv_tms.facts import (
    CityAt,
    Government,
    GovernmentTrait,
    Knows,
    Offers,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    PlanTime,
    Player,
    ProposeTreaty,
    Purpose,
    RefuseTreaty,
    Research,
    ResearchTime,
    RuledBy,
    SignTreaty,
    Tech,
    TechCost,
    TechsAway,
    Treasury,
    TreatyPrice,
    UnlockedBy,
)
from freeciv_tms.rules._shapes import empire_plan

pack = Pack("statecraft")

NEAR = pack.setting("near", 9, 0, 100, "No government more discoveries away than this is sought.")
AMBITION = pack.setting("ambition", 0, 0, 20, "The discoveries that one more trait is worth.")
pack.setting("zeal", 1.0, 0, 20, "How much dearer bulbs are for each trait that awaits research.")
REFORM = pack.setting(
    "reform", 300, 0, 10000, "The progress, for each city, of a better government."
)

TRIBUTE = pack.setting("tribute", 50, 0, 100, "The percentage of our gold that a treaty may cost.")
HOPE = pack.setting(
    "hope", 2000, 0, 100000, "Up to this price, a free cease-fire is worth asking for."
)

TECH_SCORE = 2
"""What the server counts for a tech, in every ruleset."""


@attrs.frozen
class TargetGovernment(Fact):
    """{government} has {traits} traits more than ours, and is {steps} discoveries away."""

    government: Government
    traits: int
    steps: int


@pack.rule
def better_government(
    government: Government, traits: int, tech: Tech, steps: int, other: Government, known: Tech
) -> Rule:
    """Cities would fare better under {government} than under any that is open to us."""
    open_to_us = either(RuledBy(other), when(UnlockedBy(other, known), Knows(known)))
    most = greatest(count(GovernmentTrait(other, ANY)), open_to_us)
    away = total(steps, UnlockedBy(government, tech), TechsAway(tech, steps))
    return when(
        GovernmentTrait(government, ANY),
        traits == count(GovernmentTrait(government, ANY)) - most,
        traits > 0,
        away > 0,
        away <= NEAR,
    ).then(TargetGovernment(government, traits, away))


@pack.rule
def research_government(
    government: Government, tech: Tech, turns: int, other: Government, traits: int, steps: int
) -> Rule:
    """{tech} leads to {government}, the most promising of the better governments."""
    action, cities = Research(tech), count(CityAt(ANY, ANY))
    return when(
        government
        == best(other, AMBITION * traits - steps, TargetGovernment(other, traits, steps)),
        UnlockedBy(government, tech),
        ResearchTime(tech, turns),
    ).then(*empire_plan(action, "progress", 9, REFORM * (cities + 3)), PlanTime(action, turns))


@pack.rule
def research_cheapest(tech: Tech, bulbs: int, turns: int, other: Tech, cost: int) -> Rule:
    """No discovery that is open to us takes less than the {bulbs} bulbs of {tech}."""
    action = Research(tech)
    return when(
        tech == best(other, -cost, TechCost(other, cost)),
        TechCost(tech, bulbs),
        ResearchTime(tech, turns),
    ).then(Plan(action), PlanNeed(action, Purpose("score", 1)), PlanTime(action, turns))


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
        TreatyPrice(player, pact, price), Treasury(gold), 100 * price <= TRIBUTE * gold
    ).then(*empire_plan(action, "defence", 9, 3), PlanCost(action, price, "price"))


@pack.rule
def ask_for_a_cease_fire(player: Player, price: int, gold: int) -> Rule:
    """{player} signs a cease-fire for nothing if we have only just met."""
    return when(
        TreatyPrice(player, "Cease-fire", price),
        Treasury(gold),
        100 * price > TRIBUTE * gold,
        price <= HOPE,
    ).then(*empire_plan(ProposeTreaty(player, "Cease-fire", 0), "defence", 9, 3))
