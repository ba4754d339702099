"""The agent's packs and its decision-maker, on facts told directly."""

from freeciv_tms import Advisor, facts, load_game, rules
from freeciv_tms.agent import PACKS, by_need
from freeciv_tms.engine import KnowledgeBase
from freeciv_tms.facts import (
    Attack,
    Build,
    Buy,
    EmpireNeed,
    Favour,
    Plan,
    PlanBenefit,
    PlanCost,
    PlanNeed,
    Research,
    Revolution,
    SetRates,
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
    kb = KnowledgeBase(*PACKS)
    kb.tell(*told)
    return {plan.action for plan in kb.query(Plan)}


def chosen(*told):
    advisor = Advisor(load_game(), [], observers=[], forecasts=())
    advisor.kb.tell(*told)
    return {proposal.action for proposal in advisor.decide(by_need)}


def needed(action, weight, amount=1):
    return Plan(action), PlanNeed(action, EmpireNeed("work", amount, weight))


def test_a_city_trains_a_settler_while_there_is_time_and_then_grows():
    early, late = (plans(*READY, facts.TurnsLeft(turns)) for turns in (50, 8))
    assert Train("Ur", "Settlers") in early - late
    [working], [growing] = ([p for p in each if isinstance(p, Favour)] for each in (early, late))
    assert growing.food / growing.shield > working.food / working.shield


def test_research_heads_for_a_better_government_and_then_we_revolt():
    time = facts.TurnsLeft(50)
    assert plans(*DESPOT, time, facts.TechsAway("Monarchy", 3)) == {Research("Monarchy")}
    assert plans(*DESPOT, time, facts.Knows("Monarchy")) == {Revolution("Monarchy")}
    assert plans(*DESPOT, facts.TurnsLeft(2), facts.Knows("Monarchy")) == set()


def test_science_gets_what_upkeep_and_order_leave_within_the_cap():
    assert plans(facts.RateLimits(0, 0, 60)) == {SetRates(40, 0, 60)}
    assert plans(facts.RateLimits(30, 20, 60)) == {SetRates(30, 20, 50)}


def test_an_empty_city_gets_a_defender_only_when_there_are_rivals():
    empty = facts.Defenders("Ur", 0), facts.BestDefender("Ur", "Phalanx")
    assert plans(*empty) == set()
    assert plans(*empty, facts.Contender("Cyrus")) == {Train("Ur", "Phalanx")}


def test_a_raided_city_buys_the_best_soldier_that_it_can():
    levies = {"Warriors": (20, 50), "Archers": (50, 90), "Legion": (60, 200)}
    found = plans(
        facts.Raided("Ur"),
        facts.Defenders("Ur", 0),
        facts.Treasury(100),
        *(facts.CanTrain("Ur", kind) for kind in levies),
        *(facts.Levy("Ur", kind, *figures) for kind, figures in levies.items()),
    )
    assert found == {Train("Ur", "Archers"), Buy("Ur", "Archers")}


def test_long_odds_are_taken_only_against_a_stack():
    sorties = facts.Sortie(1, (0, 0), 30, 1), facts.Sortie(1, (0, 1), 30, 4)
    assert plans(*sorties) == {Attack(1, (0, 1))}


def test_peace_is_signed_unless_it_has_a_price():
    assert plans(facts.Offers("Cyrus", "Peace", 0), facts.Offers("Xerxes", "Peace", 1)) == {
        facts.SignTreaty("Cyrus"),
        facts.RefuseTreaty("Xerxes"),
    }


def test_the_weightier_need_gets_the_city_and_a_plan_without_one_goes_before_routine():
    low, high, bare = Build("Tver", "Bank"), Train("Tver", "Archers"), Build("Tver", "Airport")
    assert chosen(*needed(low, 3), *needed(high, 7)) == {high}
    assert chosen(*needed(low, 3), *needed(high, 7), Plan(bare)) == {bare}


def test_no_more_cities_answer_a_need_than_it_asks_for():
    actions = [Train(city, "Workers") for city in ("Tver", "Pskov", "Samara")]
    told = [(*needed(each, 4, amount=2), PlanBenefit(each, 1, "work")) for each in actions]
    assert len(chosen(*(fact for group in told for fact in group))) == 2


def test_purchases_stay_within_the_treasury():
    price = load_game().player.gold
    buys = [Buy(city, "Temple") for city in ("Tver", "Pskov")]
    assert len(chosen(*map(Plan, buys), *(PlanCost(buy, price, "price") for buy in buys))) == 1


def test_an_advisor_shows_the_qualitative_map_and_both_scorers():
    kb = Advisor(load_game(), [rules.sites], forecasts=()).kb
    assert {score.scorer for score in kb.query(facts.SiteScore)} == {"paper", "forum"}
    assert sum(blob.size for blob in kb.query(facts.Blob)) == len(load_game().map.tiles)
    assert kb.query(facts.Frontier) and kb.query(facts.ChokePoint)
