"""A position's advice on the terminal: what is urgent, what has changed, and what still stands."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from freeciv_tms.advisor import ChecklistItem
from freeciv_tms.cli._shared.bulletin import headline, show_advice, show_checklist, show_plans
from freeciv_tms.cli._shared.counsel import Counsel
from freeciv_tms.cli._shared.screen import Screen
from freeciv_tms.cli._words import capital, counted
from freeciv_tms.facts import Action

_MOST_LINES = 8  # of the plans that have gone, and of those that stand


class Digest(NamedTuple):
    """What is kept of a position's advice. Orders are worded while their units are still there."""

    leader: str
    turn: int
    checklist: Sequence[ChecklistItem]
    orders: Mapping[Action, str]

    @classmethod
    def of(cls, counsel: Counsel) -> Self:
        game, words = counsel.advisor.game, counsel.words
        chosen = [entry.plan.action for entry in counsel.entries if entry.chosen]
        orders = {action: words.action(action) for action in chosen if not words.stays(action)}
        return cls(game.player.name, game.turn, counsel.checklist, orders)


def show_news(counsel: Counsel, now: Digest, last: Digest | None) -> None:
    """Within a turn only the changes are shown, and nothing if there are none."""
    screen = Screen()
    if last is None or last.leader != now.leader:
        show_advice(counsel)
        return
    fresh = now.orders.keys() - last.orders.keys()
    came = [entry for entry in counsel.entries if entry.plan.action in fresh]
    went = [order for action, order in last.orders.items() if action not in now.orders]
    stand = [order for action, order in now.orders.items() if action in last.orders]
    is_new_turn = now.turn != last.turn
    has_new_list = [*map(str, now.checklist)] != [*map(str, last.checklist)]
    if not (is_new_turn or came or went or has_new_list):
        return
    screen.say(f"\n{headline(counsel.advisor.game)}", style="bold reverse")
    if is_new_turn or has_new_list:
        show_checklist(screen, counsel)
    if came:
        screen.say("\nNew advice", style="bold green")
        show_plans(screen, counsel, among=came)
    _show_orders(screen, "Done, or no longer advised", went)
    if is_new_turn:
        _show_orders(screen, "Still advised", stand)


def _show_orders(screen: Screen, title: str, orders: Sequence[str]) -> None:
    if orders:
        screen.say(f"\n{title}", style="bold")
    for order in orders[:_MOST_LINES]:
        screen.indented("      ", [(capital(order), "")])
    if rest := orders[_MOST_LINES:]:
        screen.note(f"      And {counted(len(rest), 'lesser plan')}.")
