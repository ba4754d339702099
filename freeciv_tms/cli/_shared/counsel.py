"""A decided position's plans, sorted and explained as every command and page presents them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import attrs

from freeciv_tms.advisor import Advisor, ChecklistItem, Proposal
from freeciv_tms.cli._words import Line, Words, capital, duration, listed, outcome, proof
from freeciv_tms.engine import ANY, Explanation, Not
from freeciv_tms.facts import Action, Chosen, City, DependsOn, Plan, PlanNeed, Threat, Uses
from freeciv_tms.terrain import QualitativeMap, Sites

_MOST_WINNERS = 3
_MOST_OTHER_REASONS = 3


class Entry(NamedTuple):
    """A plan, with the number by which a user asks about it."""

    number: int
    plan: Proposal
    chosen: bool


class Agenda(NamedTuple):
    """Plans by whose business they are. The cities come in the order of their best plans.

    An errand is one order for several units. `staying` are the guards that need no order.
    """

    nation: list[Entry]
    cities: dict[City, list[Entry]]
    errands: list[list[Entry]]
    staying: list[Entry]


class Defeat(NamedTuple):
    """Why a plan was not chosen, and the chosen plans that it gave way to."""

    reason: str
    winners: list[Action]


class Counsel:
    """The advice of an advisor that has decided, good until the advisor next changes."""

    def __init__(self, advisor: Advisor, city: str | None = None) -> None:
        self.advisor, self.words = advisor, Words(advisor.game)
        self._kb, self.city = advisor.kb, city

    @cached_property
    def entries(self) -> list[Entry]:
        """Every plan, or the one city's, best first."""
        plans = enumerate(self.advisor.plans(self.city), 1)
        return [Entry(number, plan, Chosen(plan.action) in self._kb) for number, plan in plans]

    @cached_property
    def numbers(self) -> dict[Action, int]:
        return {entry.plan.action: entry.number for entry in self.entries}

    @cached_property
    def checklist(self) -> list[ChecklistItem]:
        return [item for item in self.advisor.checklist() if self.city in (None, item.city)]

    def best_site(self) -> str:
        """Where to found the next city. Empty if no site is known."""
        sites = Sites(QualitativeMap(self.advisor.game)).best(1)
        places = (self.words.places.tile(site.position) for site in sites)
        return "".join(f"The best site for a new city is {place}." for place in places)

    def agenda(self, entries: Iterable[Entry], *, errands: bool = True) -> Agenda:
        """These plans in their groups. Without `errands`, units' orders go with the others."""
        agenda, alike = Agenda([], {}, [], []), defaultdict[object, list[Entry]](list)
        for entry in entries:
            plan = entry.plan
            errand = _errand(plan.action) if errands and not plan.urgent else None
            if errand is not None:
                group = agenda.staying if self.words.stays(plan.action) else alike[errand]
            else:
                group = agenda.cities.setdefault(plan.city, []) if plan.city else agenda.nation
            group.append(entry)
        return agenda._replace(errands=list(alike.values()))

    def threats(self) -> list[str]:
        """Why rivals are a threat, the gravest first."""
        threats = sorted(self._kb.query(Threat), key=lambda threat: -threat.weight)
        return [self._grounds(self._kb.why(threat, depth=1)) for threat in threats]

    def order(self, plan: Proposal, *, under: str | None = None) -> str:
        return capital(self.words.action(plan.action, under=under))

    def effect(self, plan: Proposal) -> str:
        """How long it takes, if it takes time, and what comes of it."""
        return "; ".join(filter(None, [duration(plan) * bool(plan.turns), outcome(plan)]))

    def reason(self, plan: Proposal) -> str:
        return self._grounds(self.advisor.why(plan, depth=1))

    def common_reason(self, errand: list[Entry]) -> str:
        """The reason for all of these plans, if they have but one."""
        return self.reason(errand[0].plan) if len({e.plan.reason for e in errand}) == 1 else ""

    def grounds(self, plan: Proposal, *, full: bool = False) -> list[Line]:
        """The proof of a plan. Other rules that want it too get a line each."""
        root = self.advisor.why(plan, depth=None if full else 4)
        lines = proof(self.words, root, full=full)
        needs = self._kb.query(PlanNeed(plan.action, ANY))
        others = {
            step.rule: Line(0, f"Also: {self.words.reason(step)}", f"{rule.pack}.{rule.name}")
            for step in (self._kb.why(fact, depth=1) for fact in [Plan(plan.action), *needs])
            if (rule := step.rule) and step.reason and rule is not root.rule
            if rule.pack != "basics"
        }
        return lines + [*others.values()][: None if full else _MOST_OTHER_REASONS]

    def explain(self, plan: Proposal, *, full: bool = False, verdict: bool = True) -> list[Line]:
        """The plan, its proof, and with `verdict` what the decision made of it."""
        effect = self.effect(plan)
        return [
            Line(0, self.order(plan) + (f" ({effect})." if effect else ".")),
            *(line._replace(depth=line.depth + 1) for line in self.grounds(plan, full=full)),
            *([Line(0, self.verdict(plan))] if verdict else []),
        ]

    def verdict(self, plan: Proposal) -> str:
        if Chosen(plan.action) in self._kb:
            return "It is chosen."
        reason, winners = self.defeat(plan.action)
        instead = listed(f"to {self.words.action(each)}" for each in winners)
        return f"Not chosen. {reason} Chosen instead: {instead or 'to do without'}."

    def defeat(self, action: Action) -> Defeat:
        """What became of a plan that is not chosen."""
        if self._kb.truth(Chosen(action)) is None:
            return Defeat("The decision-maker passed it over.", self._rivals(action))
        step = self._kb.why(Chosen(action), depth=2)
        if not step.reason:
            return Defeat(f"It is ruled out by {step.source or 'a rule'}.", self._rivals(action))
        causes = [premise.fact for premise in step.premises]
        winners = [cause.action for cause in causes if isinstance(cause, Chosen)]
        needed = [link.other for link in self._kb.query(DependsOn(action, ANY))]
        if lacking := [other for other in needed if Not(Chosen(other)) in causes]:
            reason = f"It needs us to {self.words.action(lacking[0])}, which is not chosen."
            return Defeat(reason, self._rivals(lacking[0]))
        reason = (
            self.words.reason(step)
            if step.rule
            else self.words.text(step.reason, about=[action, *needed])
        )
        return Defeat(reason, winners[:_MOST_WINNERS] or self._rivals(action))

    def _rivals(self, action: Action) -> list[Action]:
        """The chosen plans that use something that this one does."""
        rivals = (
            other.action
            for use in self._kb.query(Uses(action, ANY))
            for other in self._kb.query(Uses(ANY, use.thing))
        )
        return [each for each in dict.fromkeys(rivals) if Chosen(each) in self._kb][:_MOST_WINNERS]

    def _grounds(self, step: Explanation) -> str:
        return self.words.reason(step) or self.words.fact(step.fact)


def _errand(action: Any) -> object:
    """What an order for a unit has in common with the same order for another. None for the rest.

    One that names a tile, such as an attack or a new city, is no mere errand.
    """
    fields = attrs.asdict(action, recurse=False) if attrs.has(type(action)) else {}
    if fields.pop("unit", None) is None or any(type(v) is tuple for v in fields.values()):
        return None
    return type(action), *fields.values()
