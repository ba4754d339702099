"""In a live game the agent believes and chooses what a new advisor would."""

import pytest

from freeciv_tms import Advisor, rules
from freeciv_tms.advisor import best_together
from freeciv_tms.agent import PACKS, Agent
from freeciv_tms.engine import Not
from freeciv_tms.facts import Chosen, RefuseTreaty, SignTreaty
from tests.client.tables import table


def actions(proposals):
    return [p.action for p in proposals if not isinstance(p.action, RefuseTreaty | SignTreaty)]


def among(proposals, actions):
    return [each for each in proposals if each.action in actions]


def beliefs(kb):
    return {fact for fact in kb if not isinstance(fact, Chosen | Not)}


def test_the_packs_are_the_same():
    assert PACKS == rules.ALL


@pytest.mark.server
@pytest.mark.parametrize(("ruleset", "rivals"), [("classic", 0), ("civ2civ3", 5)])
def test_the_agent_does_what_is_advised(ruleset, rivals):
    failed, withheld = set(), set()

    def checked(proposals, kb):
        game, chosen = agent.advisor.game, best_together(proposals, kb)
        fresh = Advisor(game)
        advised = fresh.decide()
        assert set(actions(proposals)) <= set(actions(fresh.plans()))
        offered = {each.action for each in proposals}
        if paused := set(actions(advised)) - offered:
            withheld.update(paused)
            advised = fresh.decide(lambda plans, kb: best_together(among(plans, offered), kb))
        assert actions(chosen) == actions(advised)
        if game.turn in (20, 25, 30) and not t.client.offers:
            assert beliefs(kb) == beliefs(fresh.kb)  # The first time, it asks for all on request.
        return chosen

    with table(ruleset=ruleset, rivals=rivals, seed=104) as t:
        agent = Agent(t.client, decider=checked)
        for decisions in agent.play(until=30):
            failed |= {each.action for each in decisions if each.failure}
        assert t.game.cities
        assert any(t.game.relation(rival) != "Never met" for rival in t.game.rivals) == bool(rivals)
    assert withheld <= failed  # Only what has just failed is passed over.
