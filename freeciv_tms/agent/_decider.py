"""The agent's decision-maker: the weightiest need first, and one plan for each means."""

from collections import Counter
from collections.abc import Hashable, Sequence

import attrs

from freeciv_tms.advisor import Proposal, Proposals
from freeciv_tms.engine import Fact, KnowledgeBase
from freeciv_tms.facts import (
    Action,
    Arrange,
    Build,
    Buy,
    Celebrate,
    EmpireNeed,
    Favour,
    MendFamine,
    MendRevolt,
    Reassign,
    Research,
    Revolution,
    SetRates,
    Train,
    Treasury,
    Worklist,
)

UNSTATED = 9
"""A plan that names no need is taken at its pack's word, and so comes before all routine."""

_MEANS: dict[type[Action], str] = {
    **dict.fromkeys([Build, Train], "production"),
    **dict.fromkeys([Arrange, Celebrate, Favour, MendFamine, MendRevolt, Reassign], "citizens"),
    Buy: "purchase",
    Worklist: "worklist",
    Research: "research",
    Revolution: "government",
    SetRates: "rates",
}


def by_need(proposals: Sequence[Proposal], kb: KnowledgeBase) -> Proposals:
    """Choose by the weight of the need, then by worth, whatever is still possible.

    That is one production and one placement a city, one errand a unit, one job a tile, and no
    purchase that the treasury cannot pay or that is not of the production chosen.
    """
    chosen: dict[Hashable, Proposal] = {}
    supplied = Counter[Fact]()
    in_order = sorted(proposals, key=lambda each: (-_weight(each), -each.worth))
    for proposal in in_order:
        means, need = _means(proposal.action), next(iter(proposal.needs), None)
        if means in chosen or isinstance(proposal.action, Buy):
            continue
        if isinstance(need, EmpireNeed) and need.resource in proposal.benefits:
            if supplied[need] >= need.amount:
                continue
            supplied[need] += proposal.benefits[need.resource]
        chosen[means] = proposal
    gold = sum(fact.gold for fact in kb.query(Treasury))
    for proposal in in_order:
        action, price = proposal.action, proposal.costs.get("price", 0)
        if isinstance(action, Buy) and _means(action) not in chosen and price <= gold:
            making = chosen.get(("production", action.city))
            if making is None or action.item in attrs.astuple(making.action):
                chosen[_means(action)] = proposal
                gold -= price
    return Proposals(chosen.values())


def _weight(proposal: Proposal) -> int:
    return max((getattr(need, "weight", 0) for need in proposal.needs), default=UNSTATED)


def _means(action: Action) -> Hashable:
    """What the action takes up. Of two actions that take up the same, only one can be done."""
    if type(action) in _MEANS:
        return _MEANS[type(action)], getattr(action, "city", None)
    for field in ("unit", "tile"):
        if hasattr(action, field):
            return field, getattr(action, field)
    return action
