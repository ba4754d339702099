"""The turn loop: observe, derive, decide and act."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from freeciv_tms import rules
from freeciv_tms.advisor import Advisor, Decider, Proposal, TerrainObserver
from freeciv_tms.agent._crew import Crew
from freeciv_tms.agent._decider import by_need
from freeciv_tms.agent._jobs import Jobs
from freeciv_tms.agent._outlook import Outlook
from freeciv_tms.client import Client, Outcome
from freeciv_tms.engine import KnowledgeBase, Pack
from freeciv_tms.facts import Action
from freeciv_tms.terrain import Exploring, GrowthScorer, Settling

PACKS = (rules.sites, rules.expansion, rules.growth, rules.statecraft)
REST = 5


@attrs.frozen(kw_only=True)
class Style:
    settling: Settling = Settling(scorer=GrowthScorer(), nearest=1, furthest=5, turn_cost=1.2)
    exploring: Exploring | None = Exploring(bold=True)


@attrs.frozen
class Decision:
    turn: int
    action: Action
    reason: str
    outcomes: tuple[Outcome, ...]

    def __str__(self) -> str:
        return f"turn {self.turn}: {self.action}. {self.reason}"

    def to_json(self) -> dict[str, Any]:
        return {"turn": self.turn, "action": str(self.action), "reason": self.reason}


class Agent:
    def __init__(
        self,
        client: Client,
        *,
        packs: Iterable[Pack] = PACKS,
        decider: Decider | None = None,
        style: Style | None = None,
        last_turn: int | None = None,
    ) -> None:
        style = style or Style()
        self._client, self._decider = client, decider or by_need
        terrain = TerrainObserver(style.settling, survey=False)
        self.advisor = Advisor(
            client.game,
            packs,
            observers=[terrain, Outlook(client, last_turn), Jobs(terrain.map_of)],
            forecasts=(),
        )
        self._crew = Crew(client, terrain.map_of, style.exploring)
        self._resting: dict[Action, int] = {}

    def play_turn(self) -> list[Decision]:
        client = self._client
        self.advisor.update(client.game)
        turn = client.game.turn
        self._resting = {a: t for a, t in self._resting.items() if t > turn}
        chosen = self.advisor.decide(self._decide)
        self._crew.muster(chosen, self.advisor.kb)
        decisions = [self.carry_out(p.action, p.reason) for p in chosen]
        return [d for d in decisions if d.outcomes]

    def _decide(self, proposals: Sequence[Proposal], kb: KnowledgeBase) -> Iterable[Proposal]:
        return self._decider([p for p in proposals if p.action not in self._resting], kb)

    def carry_out(self, action: Action, reason: str = "") -> Decision:
        outcomes, turn = [], self._client.game.turn
        for order in self._crew.orders(action):
            outcomes.append(self._client.give(order))
            if not outcomes[-1]:
                if outcomes[-1].status == "refused":
                    self._resting[action] = turn + REST
                break
        return Decision(turn, action, reason, tuple(outcomes))
