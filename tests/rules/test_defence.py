import attrs
import pytest

from freeciv_tms import Advisor, rules
from freeciv_tms.engine import ANY, KnowledgeBase
from freeciv_tms.facts import (
    Build,
    BuildingKind,
    Buy,
    CeaseFireEnds,
    CityAt,
    CityBuildNeed,
    Contender,
    DefenceBonus,
    DefenceStrength,
    FallRisk,
    GoldReserve,
    OwnUnit,
    Plan,
    PlanBenefit,
    Relation,
    Requires,
    Research,
    ResearchRequest,
    ResearchTime,
    RivalDistance,
    SharesLand,
    ShieldCost,
    SoldiersNear,
    TechsAway,
    Threat,
    Train,
    Trainable,
    UnitAt,
    UnitRole,
    WarAlarm,
    WarRisk,
    WarSigns,
)
from tests.advisor.games import with_player
from tests.terrain.worlds import world

CITIES = {"Front": 5, "Flank": 7, "Rear": 8}  # steps from the rival


@pytest.fixture
def kb():
    kb = KnowledgeBase(rules.basics, rules.defence)
    for n, (city, steps) in enumerate(CITIES.items()):
        kb.tell(CityAt(city, (n, 0)), RivalDistance(city, "Attila", steps))
        kb.tell(OwnUnit(n, "Guard"), UnitAt(n, (n, 0)))
    kb.tell(UnitRole("Guard", "soldier"), UnitRole("Guard", "defender"))
    kb.tell(Trainable("Guard"), DefenceStrength("Guard", 20), ShieldCost("Guard", 20))
    kb.tell(BuildingKind("Moat", "improvement"), DefenceBonus("Moat", 200), ShieldCost("Moat", 30))
    settings = {each.name: each for each in rules.defence.settings}
    for name, value in {"front": 2, "reach": 12, "garrison": 2, "notice": 5, "grave": 1}.items():
        kb.tell(*settings[f"defence.{name}"].set_to(value))
    kb.tell(WarAlarm(6), WarSigns("Attila", "he scowls"))
    return kb


def plans(kb):
    return {plan.action for plan in kb.query(Plan)}


def defences(*cities):
    return {action for city in cities for action in (Train(city, "Guard"), Build(city, "Moat"))}


def test_a_foreseen_war_arms_the_front_and_the_plans_go_when_it_does(kb):
    kb.replace("lookout", [WarRisk("Attila", 6)])
    assert plans(kb) == defences("Front", "Flank")
    assert PlanBenefit(Build("Front", "Moat"), 2, "defence") in kb
    assert "he scowls" in str(kb.why(Plan(Train("Front", "Guard"))))
    kb.replace("lookout", [WarRisk("Attila", 5)])
    assert not plans(kb)


def test_the_gravest_threat_sets_the_weight(kb):
    kb.tell(WarRisk("Attila", 90), CeaseFireEnds("Attila", 2))
    lesser, graver = (threat.weight for threat in kb.query(Threat))
    assert lesser < graver < 10
    assert {need.weight for need in kb.query(CityBuildNeed)} == {graver}


@pytest.mark.parametrize(("turns", "armed"), [(5, ("Front", "Flank")), (6, ())])
def test_a_cease_fire_is_a_threat_as_it_runs_out(kb, turns, armed):
    kb.tell(CeaseFireEnds("Attila", turns))
    assert plans(kb) == defences(*armed)


def test_soldiers_expose_a_city_only_if_their_owner_is_a_threat(kb):
    kb.tell(SoldiersNear((2, 0), "Alaric", 3))
    assert not plans(kb)
    kb.tell(Relation("Alaric", "War"))
    assert plans(kb) == defences("Rear")


def test_a_distant_rival_exposes_nobody(kb):
    kb.tell(CeaseFireEnds("Alaric", 1), RivalDistance("Front", "Alaric", 13))
    assert not plans(kb)


def test_a_full_garrison_wants_only_walls_and_an_empty_city_only_soldiers(kb):
    kb.update(tell=[WarRisk("Attila", 30), UnitAt(1, (0, 0))], retract=[UnitAt(1, (1, 0))])
    assert plans(kb) == {Build("Front", "Moat"), Train("Flank", "Guard")}
    assert kb.query(CityBuildNeed("Flank", "defence", 2, ANY))


def test_walls_that_wait_for_a_tech_ask_for_it(kb):
    kb.tell(WarRisk("Attila", 30), Requires("Moat", "Digging"))
    assert Build("Front", "Moat") not in plans(kb)
    assert kb.query(ResearchRequest("Front", "Digging", ANY))


def test_a_neighbour_at_war_is_a_threat_only_if_it_can_come_by_land(kb):
    kb.tell(Relation("Attila", "War"))
    assert not plans(kb)
    kb.tell(SharesLand("Front", "Attila"))
    assert plans(kb) == defences("Front", "Flank")
    assert kb.query(GoldReserve) == [GoldReserve(80)]


def test_a_better_defender_is_researched(kb):
    kb.tell(UnitRole("Pike", "defender"), Trainable("Pike"), DefenceStrength("Pike", 40))
    kb.tell(ShieldCost("Pike", 20), Requires("Pike", "Drill"))
    kb.tell(TechsAway("Drill", 1), ResearchTime("Drill", 3))
    assert Research("Drill") not in plans(kb)
    kb.tell(Contender("Attila"))
    assert Research("Drill") in plans(kb)


def besieged(*garrison, raiders):
    game = world(
        "..... .....",
        cities=[(0, 0)],
        units=[(kind, (0, 0)) for kind in garrison],
        enemies=[("Legion", (1, 1))] * raiders,
    )
    city = attrs.evolve(game.cities[100], worked=frozenset([(1, 0)]))
    return Advisor(with_player(game.with_city(city), gold=200))


def test_the_risk_of_falling_follows_the_odds_of_each_fight():
    advisor = besieged("Phalanx", "Phalanx", raiders=2)
    odds = advisor.game.attack_odds(advisor.game.foreign_units[50], (0, 0))
    assert advisor.kb.query(FallRisk) == [FallRisk("C100", round(100 * odds**2))]
    assert besieged("Phalanx", "Phalanx", raiders=1).kb.query(FallRisk) == [FallRisk("C100", 0)]


@pytest.mark.parametrize(("garrison", "buys"), [(1, True), (3, False)])
def test_a_city_that_may_fall_buys_a_defender(garrison, buys):
    chosen = besieged(*["Phalanx"] * garrison, raiders=2).decide()
    assert any(plan.urgent and isinstance(plan.action, Buy) for plan in chosen) == buys
