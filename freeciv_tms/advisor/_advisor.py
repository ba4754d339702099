"""The advisor: a knowledge base kept in step with a game, and the plans in it."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

import attrs

from freeciv_tms import rules
from freeciv_tms.advisor._decide.decider import DECISION, Decider, best_together
from freeciv_tms.advisor._decide.proposals import Proposal, Proposals, gather
from freeciv_tms.advisor._decide.worth import DEFAULT_GOALS
from freeciv_tms.advisor._errors import AdviceError
from freeciv_tms.advisor._observe.observers import Observer, standard_observers
from freeciv_tms.advisor._observe.survey import survey
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.advisor._what_if import WhatIf, applied, obstacle
from freeciv_tms.economy import Economy
from freeciv_tms.engine import Changes, Fact, KnowledgeBase, Pack
from freeciv_tms.facts import Action, Chosen, City, Goal, Pinned, Plan, Vetoed
from freeciv_tms.game import Game

_Goals = dict[tuple[int | None, Goal], int]  # by city id; None stands for every city


class Advisor:
    """Holds one player's game as facts, and the plans that packs derive from them.

    The pack `rules.basics` is always loaded. `goals` gives weights from 0 to 10 for every city.
    `observers` stand in for `standard_observers()`. `forecasts` names the kinds of action whose
    effects the model works out; leaving some out saves time, and the plans that need them.
    """

    def __init__(
        self,
        game: Game,
        packs: Iterable[Pack] = rules.ALL,
        *,
        goals: Mapping[Goal, int] | None = None,
        observers: Iterable[Observer] | None = None,
        forecasts: Collection[type[Action]] | None = None,
    ) -> None:
        self._kb = KnowledgeBase(*_with_basics(packs))
        self._observers = _by_source(standard_observers() if observers is None else observers)
        self._forecasts = None if forecasts is None else _kinds_of_action(forecasts)
        self._keys: dict[str, object] = {}
        wishes = {**DEFAULT_GOALS, **(goals or {})}
        self._follow(game, {(None, goal): _checked(goal, n) for goal, n in wishes.items()})

    def __repr__(self) -> str:
        game, plans = self.game, len(self._kb.query(Plan))
        return f"<Advisor to {game.player.name}, turn {game.turn}: {plans} plans>"

    @property
    def kb(self) -> KnowledgeBase:
        """The knowledge base. What you tell it stays, whatever the game does."""
        return self._kb

    @property
    def game(self) -> Game:
        """The game as last given."""
        return self._view.game

    @property
    def economy(self) -> Economy:
        """The model of that game's cities."""
        return self._view.economy

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why the figures may differ from the server's. Empty when they are exact."""
        return (*self.game.warnings, *self.economy.warnings)

    def update(self, game: Game) -> Changes:
        """Move on to another state of the game, touching only what differs.

        The last decision is forgotten. Goals, vetoes and pins stay.
        """
        return self._follow(game, self._goals)

    def city(self, which: int | str) -> City:
        """What facts and actions call the city with this id or name."""
        return self._view.names[self._id_of(which)]

    def plans(self, city: int | str | None = None) -> Proposals:
        """Every plan, or one city's: emergencies first, then by worth."""
        names = self._view.names
        goals = {goal: self._goals[None, goal] for goal in DEFAULT_GOALS}
        found = gather(self._kb, {names[id]: id for id in self.game.cities}, goals)
        if city is None:
            return found
        name = self.city(city)
        return Proposals(each for each in found if each.city == name)

    def decide(self, decider: Decider = best_together) -> Proposals:
        """Have a decision-maker choose among the plans that are not vetoed.

        Each choice is believed as `Chosen(action)` until the next update or decision.
        """
        if not callable(decider):
            raise AdviceError(f"a decision-maker is a function of (proposals, kb), not {decider!r}")
        kb = self._kb
        kb.replace(DECISION, ())
        offered = Proposals(p for p in self.plans() if kb.truth(Chosen(p.action)) is not False)
        try:
            return self._record(decider(offered, kb))
        except BaseException:
            kb.replace(DECISION, ())
            raise

    def what_if(self, action: Action) -> WhatIf:
        """What would change once an action is complete, in the model and in the plans.

        It leaves no trace, and the action need not be legal. Observers are not asked again.
        """
        action = self._spelled(action)
        named = getattr(action, "city", None)
        city = None if named is None else self.game.cities[self._id_of(named)]
        view = self._viewing(applied(self.game, action, city), self._goals)
        before = {each.action: each for each in self.plans()}
        with self._kb.assuming():
            self._kb.update(replace=self._differences(view)[0])
            after = {each.action: each for each in self.plans()}
        reports = {
            old.city.id: (old.report, new.report)
            for old, new in zip(self.economy, view.economy, strict=True)
        }
        old, new = reports[city.id] if city else (None, None)
        return WhatIf(
            action=action,
            obstacle=obstacle(self.game, self._kb, action),
            before=old,
            after=new,
            changed=tuple(pair for pair in reports.values() if pair[0] != pair[1]),
            appeared=Proposals(after[each] for each in after if each not in before),
            vanished=Proposals(before[each] for each in before if each not in after),
        )

    def set_goal(self, goal: Goal, weight: int, *, city: int | str | None = None) -> Changes:
        """Give a goal a weight from 0 to 10, in one city or in all that have none of their own."""
        where = None if city is None else self._id_of(city)
        return self._follow(self.game, {**self._goals, (where, goal): _checked(goal, weight)})

    def veto(self, action: Action) -> None:
        """Never choose this action, on this turn or later, until `allow` is called."""
        self._kb.update(tell=[Vetoed(self._spelled(action))], replace={DECISION: ()})

    def allow(self, action: Action) -> None:
        """Lift a veto."""
        self._kb.update(retract=[Vetoed(self._spelled(action))], replace={DECISION: ()})

    def pin(self, city: int | str) -> None:
        """Choose no plan for this city, and take no tile from it, until `unpin` is called."""
        self._kb.update(tell=[Pinned(self.city(city))], replace={DECISION: ()})
        self.update(self.game)

    def unpin(self, city: int | str) -> None:
        """Hand a pinned city back to the advisor."""
        self._kb.retract(Pinned(self.city(city)))
        self.update(self.game)

    def to_json(self, *, city: int | str | None = None) -> dict[str, Any]:
        """Every plan, or one city's, in the form of `freeciv-tms advise --json`. Decide first."""
        game, chosen = self.game, {fact.action for fact in self._kb.query(Chosen)}
        return {
            "turn": game.turn,
            "player": game.player.number,
            "leader": game.player.name,
            "exact": game.exact and not self.warnings,
            "plans": [{**p.to_json(), "chosen": p.action in chosen} for p in self.plans(city)],
        }

    def _follow(self, game: Game, goals: _Goals) -> Changes:
        if not isinstance(game, Game):
            raise AdviceError(
                f"an advisor needs a Game, not a {type(game).__name__}; make one with"
                " load_game(path) or Game.from_dict(data)"
            )
        view = self._viewing(game, goals)
        facts, keys = self._differences(view)
        facts |= {source: list(observe(game)) for source, observe in self._observers.items()}
        changes = self._kb.update(replace=facts)
        self._view, self._goals, self._keys = view, goals, keys
        return changes

    def _viewing(self, game: Game, goals: _Goals) -> View:
        weights = {
            id: {goal: goals.get((id, goal), goals[None, goal]) for goal in DEFAULT_GOALS}
            for id in game.cities
        }
        pinned = {fact.city for fact in self._kb.query(Pinned)}
        return View(game, weights, pinned, self._forecasts)

    def _differences(self, view: View) -> tuple[dict[str, list[Fact]], dict[str, object]]:
        """The new facts of each source whose key has changed, and all the keys."""
        facts: dict[str, list[Fact]] = {DECISION: []}
        keys = {}
        for source, key, make in survey(view):
            keys[source] = key
            if source not in self._keys or self._keys[source] != key:
                facts[source] = list(make())
        return facts | {source: [] for source in self._keys if source not in keys}, keys

    def _record(self, answer: Iterable[Proposal]) -> Proposals:
        kb = self._kb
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
        return chosen

    def _spelled(self, action: Action) -> Action:
        """The action as plans have it: its city may have been given by id, or in another case."""
        if isinstance(action, Proposal | Plan):
            raise AdviceError(f"give the `.action` of a {type(action).__name__}, not the whole")
        if Plan(action) in self._kb or Vetoed(action) in self._kb:
            return action
        if not attrs.has(type(action)):
            raise AdviceError(f"{action!r} is not an action, such as Build(city, building)")
        city = getattr(action, "city", None)
        if city is None or city in self._view.names.values():
            return action
        named: dict[str, Any] = {"city": self.city(city)}
        return attrs.evolve(action, **named)

    def _id_of(self, which: int | str) -> int:
        names = self._view.names
        called = (id for id in self.game.cities if names[id] == which)
        return next(called, None) or self.game.city(which).id


def _checked(goal: str, weight: int) -> int:
    if goal not in DEFAULT_GOALS:
        raise AdviceError(f"{goal!r} is not a goal; choose from {', '.join(DEFAULT_GOALS)}")
    if weight not in range(11):
        raise AdviceError(f"the weight of {goal} is a whole number from 0 to 10, not {weight!r}")
    return int(weight)


def _with_basics(packs: Iterable[Pack]) -> Iterable[Pack]:
    """Of two packs with one name, the later holds."""
    if isinstance(packs, Pack):
        raise AdviceError("packs is a list; to add to the built-in ones, give [*rules.ALL, pack]")
    by_name = {rules.basics.name: rules.basics}
    for pack in packs:
        if not isinstance(pack, Pack):
            raise AdviceError(f"{pack!r} is not a Pack, such as rules.happiness")
        by_name[pack.name] = pack
    return by_name.values()


def _kinds_of_action(kinds: Iterable[type[Action]]) -> frozenset[type[Action]]:
    for kind in (found := frozenset(kinds)):
        if not (isinstance(kind, type) and issubclass(kind, Action)):
            raise AdviceError(f"forecasts are classes of actions, such as Build, not {kind!r}")
    return found


def _by_source(observers: Iterable[Observer]) -> dict[str, Observer]:
    """Each observer under the name by which `why` cites it."""
    sources: dict[str, Observer] = {}
    for observer in observers:
        if isinstance(observer, type) or not callable(observer):
            raise AdviceError(
                f"{observer!r} is no observer: give a function of a Game, or an instance"
            )
        name = getattr(observer, "__name__", type(observer).__name__)
        sources[f"{name} {len(sources) + 1}" if name in sources else name] = observer
    return sources
