"""The turn loop: observe, derive, decide and act.

Whenever an order brings news, such as a city founded or an enemy in sight, the knowledge base is
brought up to date before the next action, and a plan that has gone with its reasons is not carried
out. An action that fails is withheld from the decision-maker, twice as long each time.
"""

import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import attrs

from freeciv_tms._collector import without_collecting
from freeciv_tms.advisor import (
    AdviceWarning,
    Advisor,
    Decider,
    Observer,
    PluginError,
    Proposal,
    best_together,
)
from freeciv_tms.agent._execution import ActionRunner
from freeciv_tms.agent._offers import offers_to
from freeciv_tms.agent._style import PACKS, Style, observers_for
from freeciv_tms.agent._world import World
from freeciv_tms.client import Client, Outcome
from freeciv_tms.engine import Fact, Not
from freeciv_tms.facts import (
    Action,
    Chosen,
    Disband,
    Embark,
    HelpWonder,
    Join,
    OpenRoute,
    Plan,
    PlanNeed,
    Settle,
    Stage,
)
from freeciv_tms.game import Game

FIRST_PAUSE = 2  # turns
MOST_ROUNDS = 10
"""However much news its orders bring, the agent decides no more often than this in a turn."""

_USING_UP_A_UNIT = (Disband, Embark, HelpWonder, Join, OpenRoute, Settle)


@attrs.frozen
class Decision:
    """An action that was chosen, why, and what became of the orders that it took in this turn.

    `failure` says why it could not be carried on, and is empty if it could.
    """

    turn: int
    action: Action
    reason: str
    outcomes: tuple[Outcome, ...]
    failure: str = ""

    def __str__(self) -> str:
        failure = f" Failed: {self.failure}" if self.failure else ""
        return f"turn {self.turn}: {self.action}. {self.reason}{failure}"

    def to_json(self) -> dict[str, Any]:
        """The decision as a line of `freeciv-tms play --log FILE.jsonl`."""
        return {
            "turn": self.turn,
            "action": str(self.action),
            "type": type(self.action).__name__,
            "reason": self.reason,
            "orders": [
                {"order": type(each.order).__name__, "status": each.status, "reason": each.reason}
                for each in self.outcomes
            ],
            "failure": self.failure,
        }


class _Pause(NamedTuple):
    until: int
    length: int


class Agent:
    """Plays the seat of a client that has started, knowing only what that client is told.

    It is an `Advisor` whose choices are carried out. `packs`, `without`, `tune` and `last_turn` are
    the advisor's, `decider` chooses among the plans, and `observers` add facts to the standard
    ones. A plug-in that raises is reported as an `AdviceWarning`, and the game goes on without it.
    """

    def __init__(
        self,
        client: Client,
        *,
        packs: Iterable[object] = PACKS,
        decider: Decider | None = None,
        style: Style | None = None,
        observers: Iterable[Observer] = (),
        last_turn: int | None = None,
        without: Iterable[str] = (),
        tune: Mapping[str, float] | None = None,
    ) -> None:
        style = style or Style()
        terrain, standard = observers_for(style)
        self._client, self._decider = client, decider or best_together
        self._pauses: dict[Action, _Pause] = {}
        self._reported: set[str] = set()
        self._advisor = Advisor(
            client.game,
            packs,
            observers=[terrain, *standard, offers_to(client), self._recent_failures, *observers],
            without=without,
            tune=tune,
            last_turn=last_turn,
            on_plugin_error=self._report,
        )
        if style.government_search and any(p.name == "government" for p in self._advisor.kb.packs):
            self._advisor.tune("government.search_ahead", 1)
        self._runner = ActionRunner(client, self._advisor, World(client, terrain, style.exploring))

    def __repr__(self) -> str:
        game = self._client.game
        return f"<Agent playing {game.player.name}, turn {game.turn}>"

    @property
    def advisor(self) -> Advisor:
        """The advisor, as of the agent's last look at the game. Ask its `kb` why."""
        return self._advisor

    def play(self, until: int | None = None) -> Iterator[list[Decision]]:
        """Play turn after turn, and give each one's decisions before ending it.

        It stops when the game is over, or in the turn `until`, which it plays and does not end.
        """
        return (self.play_turn() for _ in self._client.turns(until))

    def play_turn(
        self, *, on_decision: Callable[[Decision, Proposal], object] | None = None
    ) -> list[Decision]:
        """Do all that is to be done in this turn, short of ending it.

        Returns the decisions that took orders or failed, not those that were in force already.
        `on_decision` is called with each and its plan, while the advisor still believes that plan.
        """
        return without_collecting(self._play_turn, on_decision)

    def _play_turn(
        self, on_decision: Callable[[Decision, Proposal], object] | None
    ) -> list[Decision]:
        decisions: list[Decision] = []
        seen_to: set[Action] = set()
        for _ in range(MOST_ROUNDS):
            self._observe()
            decided_on, chosen = self._advisor.game, self._advisor.decide(self._decider)
            self._runner.keep(each.action for each in chosen)
            for proposal in self._in_order(chosen):
                if proposal.action in seen_to or not self._still_stands(proposal):
                    continue
                seen_to.add(proposal.action)
                decision = self._act(proposal.action, proposal.reason)
                if decision.outcomes or decision.failure:
                    decisions.append(decision)
                    if on_decision:
                        on_decision(decision, proposal)
                    if _is_news(self._advisor.game, self._client.game):
                        self._observe()
            if self._advisor.game is decided_on and not _garrisons_differ(
                decided_on, self._client.game
            ):
                break
        return decisions

    def carry_out(self, action: Action) -> Decision:
        """Give the orders that an action of your own choosing takes in this turn.

        No pack need propose it. Call again on later turns to carry on.
        """
        self._observe()
        with self._advisor.kb.assuming(Plan(action)):
            self._runner.keep([action])
            return self._act(action, "It was asked for.")

    def _observe(self) -> None:
        if self._advisor.game is not (game := self._client.game):
            self._advisor.update(game)

    def _still_stands(self, proposal: Proposal) -> bool:
        """A plan that has lost a reason since it was chosen waits for the next decision."""
        action, kb = proposal.action, self._advisor.kb
        return Plan(action) in kb and all(PlanNeed(action, need) in kb for need in proposal.needs)

    def _report(self, error: PluginError) -> None:
        if str(error) not in self._reported:
            self._reported.add(str(error))
            warnings.warn(str(error), AdviceWarning, stacklevel=2)

    def _in_order(self, chosen: Iterable[Proposal]) -> list[Proposal]:
        """Stage by stage. Within one, what is paid for comes last, and then what uses up a unit.

        The loss of a unit is news. So the look at the game that follows serves the next round too.
        """
        stages = {fact.action: fact.number for fact in self._advisor.kb.query(Stage)}

        def place(plan: Proposal) -> tuple[float, bool, bool, bool]:
            final = isinstance(plan.action, _USING_UP_A_UNIT)
            stage = stages.get(plan.action, math.inf)
            return stage, final, final and plan.turns == 0, "price" in plan.costs

        return sorted(chosen, key=place)

    def _recent_failures(self, game: Game) -> list[Fact]:
        """An observer, which rules out for a while the actions that have failed."""
        self._pauses = {
            action: pause
            for action, pause in self._pauses.items()
            if game.turn < pause.until + pause.length
        }
        return [Not(Chosen(action)) for action, p in self._pauses.items() if game.turn < p.until]

    def _act(self, action: Action, reason: str) -> Decision:
        turn = self._advisor.game.turn
        outcomes, failure = self._runner.advance(action)
        if failure:
            length = 2 * self._pauses[action].length if action in self._pauses else FIRST_PAUSE
            self._pauses[action] = _Pause(turn + length, length)
        return Decision(turn, action, reason, tuple(outcomes), failure)


def _garrisons_differ(old: Game, new: Game) -> bool:
    """Whether soldiers have left or entered a city, which bears on its order and its defence."""

    def garrisons(game: Game) -> list[int]:
        kinds = game.ruleset.unit_types
        stacks = (game.units_at(city.position) for city in game.cities.values())
        return [sum(kinds[unit.type].is_military for unit in stack) for stack in stacks]

    return garrisons(old) != garrisons(new)


def _enemies_differ(old: Game, new: Game) -> bool:
    """Whether an enemy has turned up or fallen. One that we have lost sight of is still there."""
    come = (unit for id, unit in new.foreign_units.items() if id not in old.foreign_units)
    gone = (unit for id, unit in old.foreign_units.items() if id not in new.foreign_units)
    fallen = (unit for unit in gone if unit.position in new.map.seen)
    return any(new.relation(unit.owner) == "War" for unit in (*come, *fallen))


def _is_news(old: Game, new: Game) -> bool:
    """Whether something has come about that our orders alone do not account for in detail."""
    return (
        old.cities.keys() != new.cities.keys()
        or (not new.cities and len(old.map.tiles) != len(new.map.tiles))  # the capital's site
        or old.units.keys() != new.units.keys()
        or any(u.transported_by and not old.units[id].transported_by for id, u in new.units.items())
        or old.foreign_cities.keys() != new.foreign_cities.keys()
        or _enemies_differ(old, new)
        or (old.player.techs, old.player.government) != (new.player.techs, new.player.government)
        or any(old.relation(rival) != new.relation(rival) for rival in new.rivals)
    )
