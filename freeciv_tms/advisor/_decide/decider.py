"""The decision-maker: the best plans that can be carried out together.

What plans use and depend on becomes clauses, and choices are assumptions. So propagation does the
ruling out, and `kb.why_not(Chosen(action))` names what displaced a plan. Rules and clauses that a
user has stated over `Chosen` are obeyed in the same way.
"""

import math
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from freeciv_tms.advisor._decide.proposals import Proposal, Proposals, ranked
from freeciv_tms.advisor._decide.worth import Need, weight_of
from freeciv_tms.advisor._errors import AdviceError, AdviceWarning
from freeciv_tms.engine import (
    Contradiction,
    Fact,
    Formula,
    KnowledgeBase,
    Not,
    Pack,
    any_of,
    at_most_one,
    implies,
)
from freeciv_tms.facts import (
    Action,
    Build,
    Chosen,
    DependsOn,
    GoldReserve,
    Hastens,
    Income,
    MostIncome,
    Plan,
    Prospect,
    SetRates,
    Stage,
    Train,
    Treasury,
    Uses,
)

Decider = Callable[[Sequence[Proposal], KnowledgeBase], Iterable[Proposal]]
"""A decision-maker. It is given the proposals, best first, and returns those it chooses."""

DECISION = "the decision"
"""The source of the clauses and assumptions of the last decision."""

_UNSTATED = 9
"""To `by_need`, a plan that names no need has this weight, and so comes before all routine."""

_DEFICIT_TURNS = 20
"""The treasury must be able to bear for this long a deficit that no tax could cover."""


def best_together(proposals: Sequence[Proposal], kb: KnowledgeBase) -> Proposals:
    """Choose, best first, every plan that is worth more than it costs and is still possible.

    No two chosen plans use the same thing, each has those that it depends on, and the treasury
    can bear them all.
    """
    return _Decision(ranked(proposals), kb).make()


def by_need(proposals: Sequence[Proposal], kb: KnowledgeBase) -> Proposals:
    """Choose as `best_together` does, but go by the weight of the need first, then by worth."""

    def weight(proposal: Proposal) -> int:
        return max(map(weight_of, proposal.needs), default=_UNSTATED)

    return _Decision(sorted(proposals, key=lambda each: (-weight(each), -each.worth)), kb).make()


def record(answer: Iterable[Proposal], kb: KnowledgeBase) -> Proposals:
    """Have a decision-maker's answer believed, unless it has seen to that itself."""
    chosen = Proposals(answer if isinstance(answer, Iterable) else [answer])
    for each in chosen:
        if not isinstance(each, Proposal):
            raise AdviceError(f"a decision-maker must return proposals, not {each!r}")
        if Plan(each.action) not in kb:
            raise AdviceError(f"the plan to {each.action} is stale: its reasons have gone")
    if {fact.action for fact in kb.query(Chosen)} != {each.action for each in chosen}:
        kb.replace(DECISION, ())
        for each in chosen:
            kb.assume(Chosen(each.action), source=DECISION, reason=each.reason)
        if clashes := _rivals(kb, {each.action for each in chosen}):
            limit, (one, other, *_) = clashes[0]
            warnings.warn(
                f"the decision-maker chose both to {one} and to {other}. {limit}",
                AdviceWarning,
                stacklevel=3,
            )
    return chosen


def _rivals(kb: KnowledgeBase, actions: Iterable[Action]) -> list[tuple[str, list[Action]]]:
    """The groups of actions that use one thing, each with the sentence of the rule that says so."""
    among, users = set(actions), defaultdict[object, list[Action]](list)
    for use in kb.query(Uses):
        if use.action in among:
            users[use.thing].append(use.action)
    return [
        (kb._credit(Uses(group[0], thing))[1] or f"Only one plan can use {thing}.", group)
        for thing, group in users.items()
        if len(group) > 1
    ]


class _Decision:
    def __init__(self, proposals: Sequence[Proposal], kb: KnowledgeBase) -> None:
        kb.replace(DECISION, ())
        self.kb = kb
        self.can_be_forced = bool(kb.constraints) or any(map(_forces_choices, kb.packs))
        self.proposals = {each.action: each for each in proposals}
        self.requires = defaultdict[Action, list[Action]](list)
        for link in kb.query(DependsOn):
            self.requires[link.action].append(link.other)
        self.prospects = {fact.action: fact.points for fact in kb.query(Prospect)}
        self.purchases = {fact.action for fact in kb.query(Hastens)}
        self.chosen: dict[Action, Proposal] = {}
        self.serving = defaultdict[Fact, list[Proposal]](list)
        self.gold = sum(fact.gold for fact in kb.query(Treasury))
        self.reserve = max((fact.gold for fact in kb.query(GoldReserve)), default=0)
        self.income = sum(fact.gold for fact in kb.query(Income))
        self.most_income = max([self.income, *(fact.gold for fact in kb.query(MostIncome))])

    def make(self) -> Proposals:
        self._state_exclusions()
        self._count(self.kb.query(Chosen))
        stages = {fact.action: fact.number for fact in self.kb.query(Stage)}
        in_order = sorted(self.proposals, key=lambda action: stages.get(action, math.inf))
        for action in in_order:
            if self._is_worthwhile(self.proposals[action]) and self._is_open(action):
                self._consider(action)
        # Only now, since a plan that brings nothing itself may be needed by one that does.
        for action in filter(self._is_open, in_order):
            self._reject(action, "It costs at least as much as it brings.")
        chosen = {fact.action for fact in self.kb.query(Chosen)}
        return Proposals(each for each in self.proposals.values() if each.action in chosen)

    def _is_open(self, action: Action) -> bool:
        return self.kb.truth(Chosen(action)) is None

    def _state_exclusions(self) -> None:
        rivals = _rivals(self.kb, self.proposals)
        clauses = [(at_most_one(*map(Chosen, group)), limit) for limit, group in rivals]
        for action in self.proposals:
            for other in self.requires.get(action, ()):
                reason = f"To {action}, we must also {other}."
                if other in self.proposals:
                    clauses.append((implies(Chosen(action), Chosen(other)), reason))
                else:
                    clauses.append((any_of(Not(Chosen(action))), f"{reason} That is not on offer."))
        self.kb.constrain_all(clauses, source=DECISION)

    def _consider(self, action: Action) -> None:
        if others := self._meeting_its_needs(action):
            self._reject(action, "What it was meant for is seen to already.", others)
        elif not self._can_afford(self._with_requirements(action)):
            self._reject_as_too_dear(action)
        else:
            self._choose(action)

    def _with_requirements(self, action: Action) -> list[Proposal]:
        bundle = [action]
        for each in bundle:
            required = self.requires.get(each, ())
            bundle += [one for one in required if one not in bundle and one not in self.chosen]
        return [self.proposals[each] for each in bundle]

    def _is_worthwhile(self, proposal: Proposal) -> bool:
        """An emergency is met at any cost, unless the model sees that the plan only does harm."""
        if proposal.worth > 0:
            return True
        if proposal.action in self.prospects:
            return proposal.urgent and proposal.turns > 0
        return proposal.urgent or not (proposal.costs or proposal.benefits)

    def _meeting_its_needs(self, action: Action) -> list[Proposal]:
        """The chosen plans that together meet the weightiest needs of this one, which gave it its
        rank, if it has no other use."""
        found, required = list[Proposal](), self.requires.get(action, ())
        if isinstance(action, Build) and self.prospects.get(action, 0) > 0:
            return []
        needs = self.proposals[action].needs
        for need in (each for each in needs if weight_of(each) == weight_of(needs[0])):
            others = [each for each in self.serving[need] if each.action not in required]
            if not isinstance(need, Need):
                return []
            if sum(each.benefits.get(need.resource, 0) for each in others) < need.amount:
                return []
            found += others
        return found

    def _can_afford(self, bundle: list[Proposal]) -> bool:
        price, upkeep = sum(map(_price, bundle)), sum(map(_upkeep, bundle))
        if price <= 0 and upkeep <= 0:
            return True
        if bundle[0].urgent:
            return price <= self.gold
        reserve = self.reserve if bundle[0].action in self.purchases else 0
        owed = _DEFICIT_TURNS * (upkeep - self.most_income)
        if price > 0:  # This turn's deficit falls due before a higher tax could cover it.
            owed = max(owed, -self.income)
        return self.gold - price - max(0, owed) >= reserve

    def _choose(self, action: Action) -> None:
        reason = "It is the best of the plans that were still open."
        try:
            changes = self.kb.assume(Chosen(action), source=DECISION, reason=reason)
        except Contradiction as clash:
            culprits = [
                each for each in self.chosen.values() if Chosen(each.action) in clash.assumptions
            ]
            self._reject(action, "With it, the constraints could not all be met.", culprits)
            return
        taken = changes.only(Chosen).added
        entailed = [each for each in self._offered(taken) if each.action != action]
        if self._can_afford([self.proposals[action], *entailed]):
            self._count(taken)
        else:  # A user's clause or rule has brought in a plan that costs gold.
            self.kb.retract(Chosen(action))
            self._reject_as_too_dear(action)

    def _offered(self, facts: Iterable[Fact]) -> list[Proposal]:
        actions = (fact.action for fact in facts if isinstance(fact, Chosen))
        return [self.proposals[action] for action in actions if action in self.proposals]

    def _count(self, choices: Iterable[Fact]) -> None:
        """Take note of choices, be they made here or forced by a clause."""
        for each in self._offered(choices):
            if each.action not in self.chosen:
                self.chosen[each.action] = each
                self.gold -= _price(each)
                self.most_income -= max(0, _upkeep(each))
                if isinstance(each.action, SetRates):
                    self.income -= _income_lost(each)
                for need in each.needs:
                    self.serving[need].append(each)

    def _reject_as_too_dear(self, action: Action) -> None:
        spenders = [each for each in self.chosen.values() if _price(each) or _upkeep(each) > 0]
        self._reject(action, "The treasury cannot bear it.", spenders)

    def _reject(self, action: Action, reason: str, beside: Iterable[Proposal] = ()) -> None:
        others = (Not(Chosen(each.action)) for each in beside)
        try:
            self._state(reason, Not(Chosen(action)), *others)
        except Contradiction:
            reason = "Without it, the constraints could not all be met."
            self.kb.assume(Chosen(action), source=DECISION, reason=reason)
        if self.can_be_forced:  # by a user's clause or rule, to take another plan instead
            self._count(self.kb.query(Chosen))

    def _state(self, reason: str, *alternatives: Fact | Formula) -> None:
        self.kb.constrain(*alternatives, source=DECISION, reason=reason)


def _forces_choices(pack: Pack) -> bool:
    return any(isinstance(each, Chosen) for rule in pack.rules for each in rule.concludes)


def _price(proposal: Proposal) -> int:
    return proposal.costs.get("price", 0)


def _upkeep(proposal: Proposal) -> int:
    """The lasting change in income. Citizens and rates can be changed back, so theirs is none."""
    return _income_lost(proposal) if isinstance(proposal.action, Build | Train) else 0


def _income_lost(proposal: Proposal) -> int:
    costs, benefits = proposal.costs, proposal.benefits
    return sum(costs.get(each, 0) - benefits.get(each, 0) for each in ("gold", "treasury"))
