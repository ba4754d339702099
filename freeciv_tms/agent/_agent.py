"""The turn loop: observe, derive, decide and act.

Whenever an order brings news, such as a city founded or a stranger in sight, the knowledge base is
brought up to date before the next action, and a plan that has gone with its reasons is not carried
out. An action that fails is withheld from the decision-maker, twice as long each time.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import attrs

from freeciv_tms import facts
from freeciv_tms.advisor import (
    Advisor,
    Decider,
    GovernmentObserver,
    Observer,
    Proposal,
    TerrainObserver,
)
from freeciv_tms.agent._decider import by_need
from freeciv_tms.agent._execution import ActionRunner
from freeciv_tms.agent._jobs import Jobs
from freeciv_tms.agent._outlook import Outlook
from freeciv_tms.agent._raids import raids
from freeciv_tms.agent._style import PACKS, Style, forecasts_for, needs_survey
from freeciv_tms.agent._world import World
from freeciv_tms.client import Client, Outcome
from freeciv_tms.engine import KnowledgeBase, Pack
from freeciv_tms.facts import Action, Plan
from freeciv_tms.game import Game
from freeciv_tms.learning import Lookout

FIRST_PAUSE = 2  # turns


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

    `packs` derive the plans and `decider` chooses among them. `observers` add facts to the agent's
    own. `last_turn` is when to be at one's best; left out, it is the server's `endturn`.
    """

    def __init__(
        self,
        client: Client,
        *,
        packs: Iterable[Pack] = PACKS,
        decider: Decider | None = None,
        style: Style | None = None,
        observers: Iterable[Observer] = (),
        last_turn: int | None = None,
    ) -> None:
        packs, style = tuple(packs), style or Style()
        terrain = TerrainObserver(style.settling, survey=needs_survey(packs))
        outlook = Outlook(client, last_turn, governs=not style.government_search)
        watching: list[Observer] = [terrain, outlook, Jobs(terrain.map_of), raids, *observers]
        if style.government_search:
            watching.append(GovernmentObserver())
        if style.lookout and client.game.rivals:
            watching.append(Lookout())
        self._client, self._decider = client, decider or by_need
        self._advisor = Advisor(
            client.game, packs, observers=watching, forecasts=forecasts_for(packs)
        )
        self._field = World(client, terrain, style.exploring)
        self._crew = ActionRunner(client, self._advisor.kb, self._field)
        self._pauses: dict[Action, _Pause] = {}

    def __repr__(self) -> str:
        game = self._client.game
        return f"<Agent playing {game.player.name}, turn {game.turn}>"

    @property
    def advisor(self) -> Advisor:
        """The advisor, as of the agent's last look at the game. Ask its `kb` why."""
        return self._advisor

    def play_turn(self) -> list[Decision]:
        """Do all that is to be done in this turn, short of ending it.

        Returns the decisions that took orders or failed, not those that were in force already.
        """
        decisions: list[Decision] = []
        seen_to: set[Action] = set()
        news = True
        while news:
            self._observe()
            news, chosen = False, self._advisor.decide(self._decide)
            self._crew.keep(each.action for each in chosen)
            for proposal in sorted(chosen, key=_stage):
                if proposal.action in seen_to or Plan(proposal.action) not in self._advisor.kb:
                    continue
                seen_to.add(proposal.action)
                decision = self._act(proposal.action, proposal.reason)
                if decision.outcomes or decision.failure:
                    decisions.append(decision)
                    if _is_news(self._advisor.game, self._client.game):
                        news = True
                        self._observe()
        return decisions

    def carry_out(self, action: Action) -> Decision:
        """Give the orders that an action of your own choosing takes in this turn.

        No pack need propose it. Call again on later turns to carry on.
        """
        self._observe()
        with self._advisor.kb.assuming(Plan(action)):
            self._crew.keep([action])
            return self._act(action, "It was asked for.")

    def _observe(self) -> None:
        if self._advisor.game is not (game := self._client.game):
            self._advisor.update(game)
        self._field.follow(self._advisor.economy)

    def _decide(self, proposals: Sequence[Proposal], kb: KnowledgeBase) -> Iterable[Proposal]:
        turn = self._advisor.game.turn
        self._pauses = {
            action: pause
            for action, pause in self._pauses.items()
            if turn < pause.until + pause.length
        }
        paused = {action for action, pause in self._pauses.items() if turn < pause.until}
        return self._decider([each for each in proposals if each.action not in paused], kb)

    def _act(self, action: Action, reason: str) -> Decision:
        turn = self._advisor.game.turn
        outcomes, failure = self._crew.advance(action)
        if failure:
            length = 2 * self._pauses[action].length if action in self._pauses else FIRST_PAUSE
            self._pauses[action] = _Pause(turn + length, length)
        return Decision(turn, action, reason, tuple(outcomes), failure)


def _stage(proposal: Proposal) -> int:
    """The nation sets the cities' terms, a city buys what it has chosen, and scouts go ahead."""
    match proposal.action:
        case facts.Revolution() | facts.SetRates() | facts.Research():
            return 0
        case facts.Buy() | facts.Explore():
            return 2
        case action:
            return 3 if hasattr(action, "unit") or hasattr(action, "tile") else 1


def _is_news(old: Game, new: Game) -> bool:
    """Whether something has come about that our orders alone do not account for in detail."""
    return (
        old.cities.keys() != new.cities.keys()
        or (not new.cities and len(old.map.tiles) != len(new.map.tiles))  # the capital's site
        or old.units.keys() != new.units.keys()
        or old.foreign_cities.keys() != new.foreign_cities.keys()
        or old.foreign_units.keys() != new.foreign_units.keys()
        or (old.player.techs, old.player.government) != (new.player.techs, new.player.government)
        or any(old.relation(rival) != new.relation(rival) for rival in new.rivals)
    )
