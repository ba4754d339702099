"""What Freeciv's AI would ask for the next step towards peace.

It prices a pact by how far its love for us falls short of what the pact takes, and every client is
told that love. For some turns after first contact a cease-fire is free, whatever it feels.
"""

from collections.abc import Iterator

from freeciv_tms import facts
from freeciv_tms._rounding import divided_up
from freeciv_tms.advisor._observe.view import View
from freeciv_tms.engine import Fact

_LOVE_FOR_PEACE = 125
_LAST_TURNS = 4  # of a cease-fire, in which alone the AI will talk of peace
_KEPT = 90  # percent of the gold given, by the server's default


def treaty_prices(view: View) -> Iterator[Fact]:
    for number, rival in view.game.rivals.items():
        in_touch = rival.embassy or rival.contact_turns_left
        if not (rival.is_alive and rival.is_ai and in_touch) or rival.barbarian:
            continue
        love = rival.attitude or 0
        if rival.relation == "War":
            yield facts.TreatyPrice(view.leader(number), "Cease-fire", _gold_for(-love))
        elif rival.relation == "Cease-fire" and rival.turns_left <= _LAST_TURNS:
            yield facts.TreatyPrice(view.leader(number), "Peace", _gold_for(_LOVE_FOR_PEACE - love))


def _gold_for(missing_love: int) -> int:
    return divided_up(max(0, missing_love) ** 2 // 10 * 100, _KEPT)
