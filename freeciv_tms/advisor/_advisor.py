"""The advisor: a knowledge base kept in step with a game, and the plans in it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

import attrs

from freeciv_tms import rules
from freeciv_tms._collector import without_collecting
from freeciv_tms._hints import did_you_mean
from freeciv_tms.advisor._begun import begun
from freeciv_tms.advisor._checklist import ChecklistItem, checklist
from freeciv_tms.advisor._decide.decider import DECISION, Decider, best_together, by_need, record
from freeciv_tms.advisor._decide.proposals import Proposal, Proposals, explained, gather, grounds
from freeciv_tms.advisor._decide.worth import DEFAULT_GOALS
from freeciv_tms.advisor._errors import AdviceError, PluginError
from freeciv_tms.advisor._follower import Follower, Goals
from freeciv_tms.advisor._models import outcome_of, own_models
from freeciv_tms.advisor._observe.observers import Observer, by_source, standard_observers
from freeciv_tms.advisor._plugins import Plugin, by_name, leaving_out, warn_of_replacing
from freeciv_tms.advisor._what_if import WhatIf, obstacle
from freeciv_tms.economy import Economy, Forecast, forecast
from freeciv_tms.engine import ANY, Changes, Explanation, KnowledgeBase, Not, Pack, Term, Tunable
from freeciv_tms.facts import Action, Chosen, City, Goal, Pinned, Plan, Vetoed
from freeciv_tms.game import Game


class Advisor:
    """Holds one player's game as facts, and the plans that packs derive from them.

    `packs` are packs or plug-ins; `rules.basics` is always loaded. `without` leaves out packs or
    single rules, and `tune` changes settings. `goals` gives weights from 0 to 10 for every city.
    `observers` stand in for `standard_observers()`. `forecasts` names the kinds of action whose
    effects the model works out; leaving some out saves time, and the plans that need them.
    `last_turn` is when to be at one's best; left out, it is the server's `endturn`.

    A plug-in's code that raises is a `PluginError`. Given `on_plugin_error`, the advisor passes it
    the error and does without that code.
    """

    def __init__(
        self,
        game: Game,
        packs: Iterable[object] = rules.ALL,
        *,
        goals: Mapping[Goal, int] | None = None,
        observers: Iterable[Observer] | None = None,
        forecasts: Collection[type[Action]] | None = None,
        without: Iterable[str] = (),
        tune: Mapping[str, float] | None = None,
        last_turn: int | None = None,
        on_plugin_error: Callable[[PluginError], object] | None = None,
    ) -> None:
        self._follower = follower = Follower(
            leaving_out(by_name(packs), without),
            by_source(standard_observers() if observers is None else observers),
            forecasts=None if forecasts is None else _kinds_of_action(forecasts),
            last_turn=last_turn,
            on_plugin_error=on_plugin_error,
        )
        self._kb = follower.kb
        wishes = {**DEFAULT_GOALS, **(goals or {})}
        weights: Goals = {(None, goal): _checked(goal, n) for goal, n in wishes.items()}
        tuned = {self._setting(name): value for name, value in (tune or {}).items()}
        without_collecting(lambda: follower.follow(_a_game(game), goals=weights, tuned=tuned))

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
        return self._follower.view.game

    @property
    def economy(self) -> Economy:
        """The model of that game's cities."""
        return self._follower.view.economy

    @property
    def warnings(self) -> tuple[str, ...]:
        """Why the figures may differ from the server's. Empty when they are exact."""
        return (*self.game.warnings, *self.economy.warnings)

    @property
    def plugins(self) -> tuple[Plugin, ...]:
        """The loaded packs, each with its observers, models and methods."""
        return tuple(self._follower.plugins().values())

    @property
    def settings(self) -> dict[Tunable, float]:
        """The settings of the loaded packs, each with its present value."""
        values = self._follower.settings()
        return {each: values[each.name] for pack in self._kb.packs for each in pack.settings}

    def update(self, game: Game) -> Changes:
        """Move on to another state of the game, touching only what differs.

        The last decision is forgotten. Goals, settings, vetoes and pins stay.
        """
        return without_collecting(self._follower.follow, _a_game(game))

    def load(self, pack: object) -> None:
        """Add a pack or plug-in. It replaces one of the same name, whose vetoes pass on to it."""
        plugin, loaded = Plugin._of(pack), self._follower.plugins()
        if old := loaded.get(plugin.pack.name):
            warn_of_replacing(old.pack, plugin.pack)
        self._follower.use({**loaded, plugin.pack.name: plugin})
        self._carry_over_vetoes(plugin.pack)

    def unload(self, name: str) -> None:
        """Do without a pack and its plug-in or, given as PACK.RULE, without one rule."""
        self._follower.use(leaving_out(self._follower.plugins(), [name]))

    def tune(self, name: str, value: float) -> Changes:
        """Change a setting, which is named PACK.SETTING."""
        tuned = {**self._follower.tuned, self._setting(name): value}
        return self._follower.follow(self.game, tuned=tuned)

    def city(self, which: int | str) -> City:
        """What facts and actions call the city with this id or name."""
        return self._follower.view.names[self._id_of(which)]

    def plans(self, city: int | str | None = None) -> Proposals:
        """Every plan, or one city's: emergencies first, then by worth."""
        if city is None:
            return self._gathered(reasons=True)
        name = self.city(city)
        return explained(self._kb, (p for p in self._gathered(reasons=False) if p.city == name))

    def decide(self, decider: Decider = best_together) -> Proposals:
        """Have a decision-maker choose among the plans that are not vetoed.

        Each choice is believed as `Chosen(action)` until the next update or decision.
        """
        if not callable(decider):
            raise AdviceError(f"a decision-maker is a function of (proposals, kb), not {decider!r}")
        return self._follower.surviving(lambda: without_collecting(self._decide, decider))

    def why(self, plan: Proposal, *, depth: int | None = None) -> Explanation:
        """The proof behind a plan's `reason`, cut off after `depth` levels."""
        proof: Explanation = self._kb.why(grounds(self._kb, plan), depth=depth)
        return proof

    def forecast(self, turns: int = 5) -> Forecast:
        """What the next 1 to 20 turns bring if nobody gives an order."""
        return forecast(self.game, turns)

    def checklist(self) -> list[ChecklistItem]:
        """What to see to before ending the turn, most urgent first. Decide first, for the cures."""
        return self._checklist(self._gathered(reasons=False) if self._kb.query(Chosen) else [])

    def what_if(self, action: Action, *, turns: int | None = None) -> WhatIf:
        """What would change once an action is complete, in the model and in the plans.

        It leaves no trace, and the action need not be legal. Of the observers, only plug-ins' are
        asked again. Given `turns`, it also forecasts that far, with the order and without.
        """
        action = self._spelled(action)
        named = getattr(action, "city", None)
        city = None if named is None else self._id_of(named)
        game = outcome_of(action, self.game, own_models(self.plugins))
        ahead = None
        if turns is not None:
            ordered = begun(action, self.game, own_models(self.plugins))
            ahead = self.forecast(turns), forecast(ordered, turns)
        before = {each.action: each for each in self.plans()}
        with self._follower.supposing(game) as view:
            after = {each.action: each for each in self.plans()}
        reports = {
            old.city.id: (old.report, view.economy.city(old.city.id).report)
            for old in self.economy
            if old.city.id in game.cities
        }
        old, new = reports.get(city or 0, (None, None))
        return WhatIf(
            action=action,
            obstacle=obstacle(self.game, self._kb, action),
            before=old,
            after=new,
            changed=tuple(pair for pair in reports.values() if pair[0] != pair[1]),
            appeared=Proposals(after[each] for each in after if each not in before),
            vanished=Proposals(before[each] for each in before if each not in after),
            ahead=ahead,
        )

    def set_goal(self, goal: Goal, weight: int, *, city: int | str | None = None) -> Changes:
        """Give a goal a weight from 0 to 10, in one city or in all that have none of their own."""
        where = None if city is None else self._id_of(city)
        goals = {**self._follower.goals, (where, goal): _checked(goal, weight)}
        return self._follower.follow(self.game, goals=goals)

    def veto(self, action: Action) -> None:
        """Never choose this action, on this turn or later, until `allow` is called."""
        self._follower.instruct(tell=[Vetoed(self._spelled(action))])

    def allow(self, action: Action) -> None:
        """Lift a veto."""
        self._follower.instruct(retract=[Vetoed(self._spelled(action))])

    def pin(self, city: int | str) -> None:
        """Choose no plan for this city, and take no tile from it, until `unpin` is called."""
        self._follower.instruct(tell=[Pinned(self.city(city))])

    def unpin(self, city: int | str) -> None:
        """Hand a pinned city back to the advisor."""
        self._follower.instruct(retract=[Pinned(self.city(city))])

    def to_json(self, *, city: int | str | None = None) -> dict[str, Any]:
        """Every plan, or one city's, in the form of `freeciv-tms advise --json`. Decide first."""
        game, chosen = self.game, {fact.action for fact in self._kb.query(Chosen)}
        plans = self.plans(city)
        items = self._checklist(plans) if city is None else self.checklist()
        return {
            "turn": game.turn,
            "player": game.player.number,
            "leader": game.player.name,
            "exact": game.exact and not self.warnings,
            "plans": [{**p.to_json(), "chosen": p.action in chosen} for p in plans],
            "checklist": [
                item.to_json() for item in items if city is None or item.city == self.city(city)
            ],
        }

    def _decide(self, decider: Decider) -> Proposals:
        kb = self._kb
        kb.replace(DECISION, ())
        own = decider in (best_together, by_need)  # These two read no reasons.
        plans = self._gathered(reasons=not own)
        barred = {denial.fact.action for denial in kb.query(Not(Chosen(ANY)))}
        offered = Proposals(each for each in plans if each.action not in barred)
        try:
            chosen = record(decider(offered, kb), kb)
            return explained(kb, chosen) if own else chosen
        except BaseException:
            kb.replace(DECISION, ())
            raise

    def _checklist(self, plans: Iterable[Proposal]) -> list[ChecklistItem]:
        chosen = {fact.action for fact in self._kb.query(Chosen)}
        taken = [plan for plan in plans if plan.action in chosen]
        return [
            attrs.evolve(item, cure=explained(self._kb, [item.cure])[0]) if item.cure else item
            for item in checklist(self._follower.view, taken, own_models(self.plugins))
        ]

    def _gathered(self, *, reasons: bool) -> Proposals:
        view = self._follower.view
        goals = {goal: view.goal(None, goal) for goal in DEFAULT_GOALS}
        ids = {view.names[id]: id for id in self.game.cities}
        return self._follower.surviving(
            lambda: gather(self._kb, ids, goals, self._follower.settings(), reasons=reasons)
        )

    def _setting(self, name: str) -> Tunable:
        known = {each.name: each for pack in self._kb.packs for each in pack.settings}
        if name not in known:
            same = [full for full in known if full.partition(".")[2] == name]
            hint = did_you_mean(same[0] if same else name, known, otherwise="write PACK.SETTING")
            raise AdviceError(f"there is no setting {name!r}{hint}")
        return known[name]

    def _carry_over_vetoes(self, pack: Pack) -> None:
        """A file that is read again makes its classes anew, and the old ones match nothing."""
        kinds = {
            _full_name(type(plan.action)): type(plan.action)
            for rule in pack.rules
            for plan in rule.concludes
            if isinstance(plan, Plan) and isinstance(plan.action, Term)
        }
        for veto in self._kb.query(Vetoed):
            old = type(veto.action)
            new = kinds.get(_full_name(old), old)
            if new is not old and attrs.fields_dict(new).keys() == attrs.fields_dict(old).keys():
                again = new(**attrs.asdict(veto.action, recurse=False))
                self._follower.instruct(tell=[Vetoed(again)], retract=[veto])

    def _spelled(self, action: Action) -> Action:
        """The action as plans have it: its city may have been given by id, or in another case."""
        if isinstance(action, Plan | Proposal):
            raise AdviceError(f"give the `.action` of a {type(action).__name__}, not the whole")
        if Plan(action) in self._kb or Vetoed(action) in self._kb:
            return action
        if not attrs.has(type(action)):
            raise AdviceError(f"{action!r} is not an action, such as Build(city, building)")
        city = getattr(action, "city", None)
        if city is None or city in self._follower.view.names.values():
            return action
        named: dict[str, Any] = {"city": self.city(city)}
        return attrs.evolve(action, **named)

    def _id_of(self, which: int | str) -> int:
        names = self._follower.view.names
        called = (id for id in self.game.cities if names[id] == which)
        return next(called, None) or self.game.city(which).id


def _full_name(kind: type) -> tuple[str, str]:
    return kind.__module__, kind.__qualname__


def _a_game(game: Game) -> Game:
    if not isinstance(game, Game):
        raise AdviceError(
            f"an advisor needs a Game, not a {type(game).__name__}; make one with"
            " load_game(path) or Game.from_dict(data)"
        )
    return game


def _checked(goal: str, weight: int) -> int:
    if goal not in DEFAULT_GOALS:
        raise AdviceError(f"{goal!r} is not a goal; choose from {', '.join(DEFAULT_GOALS)}")
    if weight not in range(11):
        raise AdviceError(f"the weight of {goal} is a whole number from 0 to 10, not {weight!r}")
    return int(weight)


def _kinds_of_action(kinds: Iterable[type[Action]]) -> frozenset[type[Action]]:
    for kind in (found := frozenset(kinds)):
        if not (isinstance(kind, type) and issubclass(kind, Action)):
            raise AdviceError(f"forecasts are classes of actions, such as Build, not {kind!r}")
    return found
