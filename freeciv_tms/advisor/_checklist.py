"""What to look at before ending the turn, each with the cheapest chosen plan that cures it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

import attrs

from freeciv_tms import facts
from freeciv_tms._errors import Error
from freeciv_tms.advisor._begun import begun
from freeciv_tms.advisor._decide.proposals import Proposal
from freeciv_tms.advisor._models import MODELS, outcome_of
from freeciv_tms.advisor._observe.enemies import enemy_facts
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.advisor._plugins import Model
from freeciv_tms.economy import Event, forecast
from freeciv_tms.facts import Action, City
from freeciv_tms.game import Game

Kind = Literal[
    "empty in danger", "starve", "riot", "go broke", "waste shields", "stop growing", "finish"
]

_TURNS = 3
_KINDS: Mapping[str, Kind] = {
    "famine": "starve",
    "disorder": "riot",
    "broke": "go broke",
    "disbanded": "waste shields",
    "blocked": "waste shields",
    "size limit": "stop growing",
    "finished": "finish",
}
"""The events that make an item, the gravest first."""

_GRAVITY = ["empty in danger", *_KINDS.values()]
_LOSSES = ("famine", "disorder", "broke", "disbanded")
_PRODUCTION = (facts.Build, facts.Train, facts.Buy, facts.Worklist)


@attrs.frozen(kw_only=True)
class ChecklistItem:
    """Something that happens in `turns` turns unless an order is given; 1 is as this turn ends.

    It is `urgent` if next turn is too late to prevent a loss. `cure` is the cheapest of the chosen
    plans that prevents it, if one does; for "finish", it is the plan that says what comes next.
    """

    kind: Kind
    city: City | None
    turns: int
    urgent: bool
    text: str
    cure: Proposal | None = None

    def to_json(self) -> dict[str, Any]:
        """As `freeciv-tms advise --json` lists it. The cure has the form of a plan."""
        return {**attrs.asdict(self, recurse=False), "cure": self.cure and self.cure.to_json()}

    def __str__(self) -> str:
        return self.text


def checklist(
    view: View, chosen: Sequence[Proposal], own: Mapping[type, Model]
) -> list[ChecklistItem]:
    cures = _Cures(view.game, chosen, own)
    items = [*_foreseen(view, cures), *_empty_in_danger(view, cures)]
    return sorted(items, key=lambda i: (not i.urgent, _GRAVITY.index(i.kind), i.turns))


def _foreseen(view: View, cures: "_Cures") -> Iterator[ChecklistItem]:
    ahead, told = forecast(view.game, _TURNS), set[tuple[int | None, Kind]]()
    # What follows a revolt is the anarchy's doing, and is cured by calming the cities that riot.
    revolts = [ahead.turns_until(event) for event in ahead.events if event.kind == "revolt"]
    last = min(revolts, default=_TURNS)
    for event in ahead.events:
        kind, turns = _KINDS.get(event.kind), ahead.turns_until(event)
        if kind is None or (event.city, kind) in told or turns > (1 if kind == "finish" else last):
            continue
        told.add((event.city, kind))
        yield ChecklistItem(
            kind=kind,
            city=None if event.city is None else view.names[event.city],
            turns=turns,
            urgent=turns == 1 and event.kind in _LOSSES,
            text=_sentence(view, event, turns, ahead.games[turns]),
            cure=cures.follow_up(event) if kind == "finish" else cures.preventing(event, turns),
        )


def _sentence(view: View, event: Event, turns: int, then: Game) -> str:
    when = _when(turns)
    if event.city is None:
        return f"The treasury runs out {when}, and buildings will be sold or units disbanded."
    model = view.economy.city(event.city)
    name, later = model.city.name, then.cities.get(event.city)
    match event.kind:
        case "famine":
            victim = f"its {event.subject}" if event.subject else "a citizen"
            return f"{name} starves {when} and {f'loses {victim}' if later else 'is destroyed'}."
        case "disorder" if turns == 1 and model.report.disorder:
            if 0 < model.bonus("Revolution_Unhappiness") <= model.city.anarchy:
                government = view.game.player.government
                return f"{name} is in disorder, and topples our {government} unless calmed now."
            return f"{name} is in disorder, and produces nothing until it is calmed."
        case "disorder":
            grown = later and later.size > model.city.size
            return f"{name} falls into disorder {when}{', once it has grown' if grown else ''}."
        case "disbanded":
            return f"{name} is short of shields, and disbands its {event.subject} {when}."
        case "size limit":
            needs = "".join(f" without {lifter}" for lifter in model.size_limit_lifters[:1])
            return f"{event.text.removesuffix('.')}{needs}, and wastes its spare food {when}."
        case "finished":
            following = later.production if later else None
            plan = f"then starts {following.name}" if following else "has nothing queued"
            if following and following.name == event.subject:
                plan = "then starts another"
            return f"{name} finishes {event.subject} {when}, and {plan}."
    return event.text if turns == 1 else f"{when.capitalize()}, {event.text}"


def _when(turns: int) -> str:
    return "next turn" if turns == 1 else f"in {turns} turns"


def _empty_in_danger(view: View, cures: "_Cures") -> Iterator[ChecklistItem]:
    for fact in enemy_facts(view):
        if isinstance(fact, facts.EnemyApproach) and not _is_guarded(view.game, fact.city):
            name, turns = view.game.city(fact.city).name, max(1, fact.turns)
            yield ChecklistItem(
                kind="empty in danger",
                city=fact.city,
                turns=turns,
                urgent=turns <= 2,
                text=f"{name} has no defender, and enemies could be in it {_when(turns)}.",
                cure=cures.guarding(fact.city, turns),
            )


def _is_guarded(game: Game, city: str) -> bool:
    kinds = (game.ruleset.unit_types[u.type] for u in game.units_at(game.city(city).position))
    return any(kind.is_military and kind.defense > 0 for kind in kinds)


class _Cures:
    """Tries the chosen plans against each item, the cheapest first."""

    def __init__(self, game: Game, chosen: Sequence[Proposal], own: Mapping[type, Model]) -> None:
        self._game, self._own = game, own
        known = {*MODELS, *own, facts.Worklist} - {facts.Revolution, facts.Research}
        self._plans = sorted((p for p in chosen if type(p.action) in known), key=_dearness)
        self._rates = [p.action for p in chosen if isinstance(p.action, facts.SetRates)]

    def preventing(self, event: Event, turns: int) -> Proposal | None:
        """A plan that does it alone, or else one that does it under the chosen rates."""
        timely = [
            plan
            for plan in self._plans
            if (plan.turns <= turns or isinstance(plan.action, _PRODUCTION))
            and self._bears_on(plan, event.city)
        ]
        # One city's forecast will do, unless the trouble comes of what happens elsewhere.
        city = None if not timely or self._prevents([], event, event.city) else event.city
        for first in ([], self._rates) if self._rates else ([],):
            for plan in timely:
                if plan.action not in first and self._prevents([*first, plan.action], event, city):
                    return plan
        return None

    def follow_up(self, event: Event) -> Proposal | None:
        queues = (plan for plan in self._plans if isinstance(plan.action, facts.Worklist))
        return next((plan for plan in queues if plan.city_id == event.city), None)

    def guarding(self, city: City, turns: int) -> Proposal | None:
        def guards(action: Action) -> bool:
            arms = isinstance(action, (facts.Garrison, facts.Train, facts.Buy, *self._own))
            return arms and _is_guarded(outcome_of(action, self._game, self._own), city)

        timely = (plan for plan in self._plans if plan.city == city and plan.turns <= turns)
        return next((plan for plan in timely if guards(plan.action)), None)

    def _bears_on(self, plan: Proposal, city: int | None) -> bool:
        if city is None:
            return any(plan.benefits.get(each) for each in ("gold", "treasury", "price"))
        unit = self._game.units.get(getattr(plan.action, "unit", 0))
        return city in (plan.city_id, unit and unit.home) or not (plan.city or unit)

    def _prevents(self, actions: Sequence[Action], event: Event, city: int | None) -> bool:
        """A famine that is only put off for a turn or two is not prevented."""
        game = self._game
        try:
            for action in actions:
                game = begun(action, game, self._own)
        except Error:  # It cannot be done before other plans, so it is no cure by itself.
            return False
        turns = _TURNS if event.kind == "famine" else event.turn - game.turn
        events = forecast(game, turns, city=city).events
        return not any((each.city, each.kind) == (event.city, event.kind) for each in events)


def _dearness(plan: Proposal) -> tuple[bool, bool, int, int]:
    """Gold is dearest, then a city's production; the rest go by all that they cost."""
    buys, builds = isinstance(plan.action, facts.Buy), isinstance(plan.action, _PRODUCTION)
    return buys, builds, sum(plan.costs.values()), plan.turns
