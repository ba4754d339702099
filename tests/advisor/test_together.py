"""Carried out together, the chosen plans do no harm, and bring what they say."""

import pytest

from freeciv_tms import Advisor, load_game
from tests.advisor.together import harm, in_order, misstated
from tests.game.saves import SAVES


@pytest.mark.parametrize(
    "save", [None, *sorted(SAVES.glob("*.sav.xz"))], ids=lambda s: s and s.name
)
def test_the_chosen_plans_cause_no_famine_or_disorder_and_their_gains_add_up(save):
    advisor = Advisor(load_game(save))
    plans = in_order(advisor, advisor.decide())
    assert not harm(advisor.game, plans, turns=1)
    assert not harm(advisor.game, plans, turns=3)
    # The citizens must be placed anew once a revolution is over, and its plan says so.
    revolts = any("place the citizens anew" in plan.reason for plan in plans)
    assert revolts or not harm(advisor.game, plans, turns=5)
    assert not misstated(advisor.game, plans)
