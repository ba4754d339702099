"""Tools that act in a live game."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from freeciv_tms._errors import Error
from freeciv_tms.agent import Agent, Decision
from freeciv_tms.cli._mcp.asking import Asking
from freeciv_tms.cli._mcp.desk import Answer, Desk, few, paged
from freeciv_tms.cli._shared.log import Log
from freeciv_tms.cli._shared.orders import ORDERS, meaning, signature
from freeciv_tms.cli._words import Words
from freeciv_tms.client import Client, Message, Order, Outcome
from freeciv_tms.game import Game

MOST_TURNS = 50  # in one call
_LONGEST_MESSAGE = 300


class Playing:
    def __init__(
        self, desk: Desk, client: Client, agent: Agent, last_turn: int | None, log: Log | None
    ) -> None:
        self._desk, self._client, self._agent = desk, client, agent
        self._last_turn, self._log = last_turn, log
        self._news: list[Message] = []
        self._is_over = False

    def play_turns(self, turns: int = 10) -> Answer:
        """Have the rules play this turn and the next ones, up to 50, until something needs you.

        `attention` says why it stopped early: a loss that no chosen plan prevents, a city lost, a
        change in diplomacy, or an offer. The rules may change orders that you gave, unless you
        `pin` the city or `veto` the plan.
        """
        if not 1 <= turns <= MOST_TURNS:
            raise Error(f"turns runs from 1 to {MOST_TURNS}; call again to play on")
        return self._advance(turns, by_the_rules=True)

    def end_turn(self) -> Answer:
        """End the turn with only the orders given so far, and wait for the next."""
        return self._advance(1, by_the_rules=False)

    def do_plan(self, plan: int | str) -> Answer:
        """Give this turn's orders for a plan, chosen or not. Give its id, or "Temple in Tver"."""
        action, words = self._desk.action(plan), Words(self._desk.advisor.game)
        self._desk.session.unsettle()
        decision = self._agent.carry_out(action)
        if self._log:
            self._log.write([decision])
        return {
            **self._desk.mention(action, words),
            **few("orders", decision.outcomes, _outcome),
            "failure": decision.failure or None,
        }

    def give_order(self, order: dict[str, Any]) -> Answer:
        """Give one order, such as {"type": "Produce", "city": "Tver", "name": "Temple"}.

        `order_types` lists the types, and `units` the units' ids.
        """
        return _outcome(self._client.give(Order.from_json(order)))

    def order_types(self, start: int = 0) -> Answer:
        """The orders that `give_order` takes, with their fields."""
        return paged(
            "orders", list(ORDERS), lambda o: {"form": signature(o), "does": meaning(o)}, start
        )

    def messages(self, start: int = 0) -> Answer:
        """The news and chat since you last moved the game on, newest first."""
        self._news += self._client.messages()
        return paged("messages", self._news[::-1], _message, start)

    def _advance(self, turns: int, *, by_the_rules: bool) -> Answer:
        if self._is_over:
            raise Error("the game has ended; you can still ask about its last position")
        session, client = self._desk.session, self._client
        first, decisions, attention = client.game.turn, list[Decision](), list[str]()
        self._news = []
        for _ in range(turns):
            session.unsettle()
            before, offers = client.game, client.offers
            if by_the_rules:
                decisions += (
                    self._log.play_turn(self._agent) if self._log else self._agent.play_turn()
                )
            self._is_over = before.turn == self._last_turn or not client.end_turn()
            self._news += client.messages()
            session.follow_server()
            attention = (
                ["The game has ended."] if self._is_over else [*self._alarms(before, offers)]
            )
            if attention:
                break
        failed = [each for each in decisions if each.failure]
        return {
            "turn": client.game.turn,
            "turns_played": client.game.turn - first,
            "game_over": self._is_over,
            **few("attention", attention, str),
            "carried_out": Counter(type(d.action).__name__ for d in decisions if not d.failure),
            **few("failed", failed, lambda each: f"{each.action}: {each.failure}"),
            **few("messages", self._news[::-1], _message),
            "situation": Asking(self._desk).situation(),
        }

    def _alarms(self, before: Game, offers: Mapping[int, object]) -> Iterator[str]:
        game = self._client.game
        for id, city in before.cities.items():
            if id not in game.cities:
                yield f"We have lost {city.name}."
        for number, rival in game.rivals.items():
            if rival.is_alive and rival.relation != before.relation(number) and not rival.barbarian:
                yield f"Our relation with {rival.name} is now: {rival.relation}."
        for number, clauses in self._client.offers.items():
            if clauses != offers.get(number):
                yield f"{game.rivals[number].name} (player {number}) offers: {', '.join(clauses)}."
        if any(item.urgent for item in self._desk.advisor.checklist()):
            self._desk.session.chosen()  # The cures are known only once it has decided.
            yield from (i.text for i in self._desk.advisor.checklist() if i.urgent and not i.cure)


def _outcome(outcome: Outcome) -> Answer:
    return {"order": outcome.order.to_json(), "status": outcome.status, "reason": outcome.reason}


def _message(message: Message) -> Answer:
    return {"turn": message.turn, "text": message.text[:_LONGEST_MESSAGE]}
