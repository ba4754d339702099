"""Plans gathered from the knowledge base into values that a decision-maker can weigh."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from html import escape
from typing import Any, SupportsIndex, overload

import attrs

from freeciv_tms.advisor._decide.worth import EMERGENCY, Figures, Scale, weight_of
from freeciv_tms.advisor._errors import AdviceError
from freeciv_tms.engine import Fact, KnowledgeBase, sentence
from freeciv_tms.facts import (
    Action,
    Caveat,
    City,
    CityGoal,
    Goal,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    PlanTime,
    Purpose,
    ResearchRequest,
)


@attrs.frozen(kw_only=True, repr=False)
class Proposal:
    """A plan as it stood when it was asked for. Costs and benefits are by resource.

    `needs` has the weightiest first. `worth` is in points a turn, at the prices that settings,
    goals and needs give, and discounted for time.
    """

    action: Action
    city: City | None
    city_id: int | None
    pack: str
    turns: int
    costs: Mapping[str, int] = attrs.field(hash=False)
    benefits: Mapping[str, int] = attrs.field(hash=False)
    needs: tuple[Fact, ...]
    reason: str
    worth: float

    @property
    def urgent(self) -> bool:
        """Whether it meets an emergency, such as disorder."""
        return bool(self.needs) and weight_of(self.needs[0]) >= EMERGENCY

    @property
    def outcome(self) -> str:
        """The benefits less the costs in a few words, such as "+2 luxury, -1 gold"."""
        net = Counter(self.benefits)
        net.subtract(self.costs)
        gains = (f"+{amount} {resource}" for resource, amount in (+net).items())
        losses = (f"-{amount} {resource}" for resource, amount in (-net).items())
        return ", ".join((*gains, *losses))

    def to_json(self) -> dict[str, Any]:
        """The plan as `freeciv-tms advise --json` lists it, less the key `chosen`."""
        return {
            "city": self.city_id,
            "action": action_json(self.action),
            "pack": self.pack,
            "turns": self.turns,
            "costs": dict(self.costs),
            "benefits": dict(self.benefits),
            "reason": self.reason,
            "text": str(self.action),
            "needs": [sentence(need) for need in self.needs],
            "worth": round(self.worth, 2),
        }

    def __repr__(self) -> str:
        time = f" in {self.turns} turn{'s' * (self.turns != 1)}" if self.turns else ""
        outcome = f": {self.outcome}" if self.outcome else ""
        return f"<Proposal to {self.action}{time}{outcome}>"

    def _repr_html_(self) -> str:
        return Proposals([self])._repr_html_()


class Proposals(list[Proposal]):
    """A list that prints one proposal a line, and as a table in a notebook."""

    @overload
    def __getitem__(self, index: SupportsIndex) -> Proposal: ...
    @overload
    def __getitem__(self, index: slice) -> "Proposals": ...
    def __getitem__(self, index: SupportsIndex | slice) -> "Proposal | Proposals":
        if isinstance(index, slice):
            return Proposals(super().__getitem__(index))
        return super().__getitem__(index)

    def __repr__(self) -> str:
        return "[" + ",\n ".join(map(repr, self)) + "]"

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: object) -> str:
            style = 'style="text-align: left"'
            return "".join(f"<{tag} {style}>{escape(str(cell))}</{tag}>" for cell in cells)

        rows = [row("th", "Plan", "Turns", "Outcome", "Why")]
        rows += [row("td", each.action, each.turns, each.outcome, each.reason) for each in self]
        return "<table>" + "".join(f"<tr>{cells}</tr>" for cells in rows) + "</table>"


def ranked(proposals: Iterable[Proposal]) -> Proposals:
    """Emergencies first, then by worth. Equals keep their order."""
    return Proposals(sorted(proposals, key=lambda each: (not each.urgent, -each.worth)))


def gather(
    kb: KnowledgeBase,
    ids: Mapping[City, int],
    empire_goals: Mapping[Goal, int],
    settings: Mapping[str, float],
    *,
    reasons: bool = True,
) -> Proposals:
    """Every plan that is believed. Figures from several rules add up; the longest time holds.

    Finding the reasons takes most of the time. Without `reasons`, they and the packs are blank.
    """
    turns: dict[Action, int] = {}
    for time in kb.query(PlanTime):
        if not isinstance(time.turns, int | float):
            raise _misstated(kb, time, "PlanTime(action, turns), with a number of turns")
        turns[time.action] = max(time.turns, turns.get(time.action, 0))
    needs: dict[Action, list[Fact]] = defaultdict(list)
    for link in kb.query(PlanNeed):
        if not isinstance(link.need, Fact):
            raise _misstated(kb, link, "PlanNeed(action, need), with a fact such as a CityNeed")
        needs[link.action].append(link.need)
    costs, benefits = _sums(kb, kb.query(PlanCost)), _sums(kb, kb.query(PlanBenefit))
    for action, its_needs in needs.items():
        fallbacks = [each for each in its_needs if isinstance(each, Purpose) and not each.weight]
        if fallbacks == its_needs and len(kb.concluded_by(Plan(action))) > len(fallbacks):
            its_needs.clear()
            for each in fallbacks:
                benefits[action].pop(each.resource, None)
    goals, scale = _goals(kb), Scale(kb, settings)

    def figures(action: Action) -> Figures:
        own_goals = {**empire_goals, **goals.get(getattr(action, "city", None), {})}
        time = turns.get(action, 0)
        return Figures(action, benefits[action], costs[action], needs[action], time, own_goals)

    def proposal(action: Action) -> Proposal:
        city = getattr(action, "city", None)
        its_needs = tuple(sorted(needs[action], key=weight_of, reverse=True))
        return Proposal(
            action=action,
            city=city,
            city_id=ids.get(city) if city else None,
            pack="",
            turns=turns.get(action, 0),
            costs=costs[action],
            benefits=benefits[action],
            needs=its_needs,
            reason="",
            worth=scale.worth(action, figures),
        )

    found = ranked(proposal(plan.action) for plan in kb.query(Plan))
    return explained(kb, found) if reasons else found


def explained(kb: KnowledgeBase, proposals: Iterable[Proposal]) -> Proposals:
    """The proposals with their packs and reasons."""
    caveats = defaultdict[Action, list[Caveat]](list)
    for caveat in kb.query(Caveat):
        caveats[caveat.action].append(caveat)

    def whole(proposal: Proposal) -> Proposal:
        rule, reason = kb._credit(fact := grounds(kb, proposal))
        reason = reason or sentence(fact)
        for caveat in caveats.get(proposal.action, ()):
            reason += f" {kb._credit(caveat)[1]}"
        return attrs.evolve(proposal, pack=rule.pack if rule else "", reason=reason)

    return Proposals(map(whole, proposals))


def action_json(action: object) -> dict[str, Any]:
    """The type and the fields, except the city, which a plan gives by id."""
    kind = type(action)
    if not attrs.has(kind):
        return {"type": kind.__name__, "value": _json(action)}
    fields = {name: _json(getattr(action, name)) for name in attrs.fields_dict(kind)}
    fields.pop("city", None)
    return {"type": kind.__name__, **fields}


def _json(value: object) -> object:
    if isinstance(value, tuple):
        return [_json(item) for item in value]
    if attrs.has(type(value)):
        return action_json(value)
    return value if isinstance(value, str | int | float | None) else str(value)


def _sums(
    kb: KnowledgeBase, figures: Iterable[PlanCost | PlanBenefit]
) -> dict[Action, dict[str, int]]:
    sums: dict[Action, dict[str, int]] = defaultdict(dict)
    for figure in figures:
        if not isinstance(figure.amount, int | float):
            form = f"{type(figure).__name__}(action, amount, resource), the number first"
            raise _misstated(kb, figure, form)
        amounts = sums[figure.action]
        amounts[figure.resource] = amounts.get(figure.resource, 0) + figure.amount
    return sums


def _misstated(kb: KnowledgeBase, fact: Fact, form: str) -> AdviceError:
    """A fact of the protocol that cannot be weighed, blamed on the rule that concluded it."""
    rule = kb.why(fact, depth=1).rule
    author = f"rule {rule.pack}.{rule.name} ({rule.file}:{rule.line}): " if rule else ""
    return AdviceError(f"{author}{fact!r} is not of the form {form}")


def _goals(kb: KnowledgeBase) -> dict[City | None, dict[Goal, int]]:
    """Where a pack or the user has given a city a second weight for a goal, the higher holds."""
    goals: dict[City | None, dict[Goal, int]] = defaultdict(dict)
    for goal in kb.query(CityGoal):
        weights = goals[goal.city]
        weights[goal.resource] = max(goal.weight, weights.get(goal.resource, 0))
    return goals


def grounds(kb: KnowledgeBase, proposal: Proposal) -> Fact:
    """The fact that ties the plan to its weightiest need, or else the plan itself."""
    if not proposal.needs:
        return Plan(proposal.action)
    need = proposal.needs[0]
    asked = isinstance(need, ResearchRequest) and need in kb
    return need if asked else PlanNeed(proposal.action, need)
