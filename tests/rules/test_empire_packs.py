"""The packs for settlers, research, soldiers and treaties, on facts told directly."""

from freeciv_tms import Advisor, facts, load_game, rules
from freeciv_tms.engine import KnowledgeBase
from freeciv_tms.facts import (
    Attack,
    Buy,
    Plan,
    Research,
    Train,
)

READY = [
    facts.CityAt("Ur", (1, 1)),
    facts.CitySize("Ur", 2),
    facts.CanTrain("Ur", "Settlers"),
    facts.CitizenCost("Settlers", 1),
    facts.SettlerWait("Ur", "Settlers", 0, -20),
    facts.SiteAwaits("Ur", (3, 3), 8),
]
DESPOT = [
    facts.RuledBy("Despotism"),
    facts.GovernmentTrait("Monarchy", "full yields"),
    facts.UnlockedBy("Monarchy", "Monarchy"),
]


def plans(*told):
    kb = KnowledgeBase(*rules.ALL)
    kb.tell(*told)
    return {plan.action for plan in kb.query(Plan)}


def test_a_city_trains_a_settler_while_a_site_awaits_and_there_is_time():
    settler, time = Train("Ur", "Settlers"), facts.TurnsLeft(200)
    assert settler in plans(*READY, time)
    assert settler not in plans(*READY, facts.TurnsLeft(7))
    assert settler not in plans(*READY[:-1], time)


def test_research_heads_for_a_better_government():
    far = facts.TechsAway("Monarchy", 3), facts.ResearchTime("Monarchy", 20)
    assert plans(*DESPOT, *far) == {Research("Monarchy")}
    assert plans(*DESPOT, *far, facts.GovernmentTrait("Despotism", "full yields")) == set()


def test_an_empty_city_gets_a_defender_only_when_there_are_rivals():
    empty = facts.Defenders("Ur", 0), facts.BestDefender("Ur", "Phalanx")
    assert plans(*empty) == set()
    assert plans(*empty, facts.Contender("Cyrus")) == {Train("Ur", "Phalanx")}


def test_a_raided_city_buys_the_best_soldier_that_it_can():
    told = [facts.EnemyApproach("Ur", 0), facts.Defenders("Ur", 0), facts.BuildRate("Ur", 1)]
    for kind, strength in {"Warriors": 10, "Phalanx": 20, "Pikemen": 30}.items():
        told += [facts.CanTrain("Ur", kind), facts.UnitRole(kind, "defender")]
        told += [facts.DefenceStrength(kind, strength), facts.ShieldCost(kind, strength)]
    prices = facts.CostToBuy("Ur", "Warriors", 50), facts.CostToBuy("Ur", "Phalanx", 90)
    found = plans(*told, *prices, facts.ShieldStock("Ur", "unit", 0))
    assert found == {Train("Ur", "Phalanx"), Buy("Ur", "Phalanx")}


def test_long_odds_are_taken_only_against_a_stack():
    sorties = facts.Sortie(1, (0, 0), 15, 1), facts.Sortie(1, (0, 1), 15, 9)
    assert plans(*sorties) == {Attack(1, (0, 1))}


def test_peace_is_signed_unless_it_has_a_price():
    assert plans(facts.Offers("Cyrus", "Peace", 0), facts.Offers("Xerxes", "Peace", 1)) == {
        facts.SignTreaty("Cyrus"),
        facts.RefuseTreaty("Xerxes"),
    }


def test_an_advisor_shows_the_qualitative_map_and_both_scorers():
    kb = Advisor(load_game(), [rules.sites], forecasts=()).kb
    assert {score.scorer for score in kb.query(facts.SiteScore)} == {"paper", "forum"}
    assert sum(blob.size for blob in kb.query(facts.Blob)) == len(load_game().map.tiles)
    assert kb.query(facts.Frontier) and kb.query(facts.ChokePoint)
