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
    EnemyApproach,
    FallRisk,
    Garrison,
    GoldReserve,
    Improve,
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
    Uses,
    WarAlarm,
    WarRisk,
    WarSigns,
)
from tests.advisor.games import knowing, with_player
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
    tuned = {
        "front_depth": 2,
        "threat_steps": 12,
        "garrison": 2,
        "cease_fire_notice": 5,
        "serious_weight": 1,
        "pressing_weight": 1,
    }
    settings = {each.name: each for each in rules.defence.settings}
    for name, value in tuned.items():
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


@pytest.mark.parametrize(("percent", "soldiers"), [(30, 0), (90, 1)])
def test_only_a_pressing_threat_asks_for_a_second_soldier(kb, percent, soldiers):
    pressing = next(
        each for each in rules.defence.settings if each.name == "defence.pressing_weight"
    )
    kb.update(retract=pressing.set_to(1), tell=[*pressing.set_to(7), WarRisk("Attila", percent)])
    assert len(plans(kb) & {Train("Front", "Guard")}) == soldiers


def besieged(*garrison, raiders, kind="Legion", techs=()):
    game = world(
        "..... .....",
        cities=[(0, 0)],
        units=[(each, (0, 0)) for each in garrison],
        enemies=[(kind, (1, 1))] * raiders,
    )
    city = attrs.evolve(game.cities[100], worked=frozenset([(1, 0)]))
    return Advisor(with_player(knowing(game.with_city(city), *techs), gold=200))


@pytest.mark.parametrize(
    ("kind", "raiders", "can_take"),
    [("Legion", 2, False), ("Legion", 3, True), ("Knights", 1, False), ("Knights", 2, True)],
)
def test_a_city_falls_to_those_who_kill_its_garrison_and_can_still_walk_in(kind, raiders, can_take):
    advisor = besieged("Phalanx", "Phalanx", raiders=raiders, kind=kind)
    odds = advisor.game.attack_odds(advisor.game.foreign_units[50], (0, 0))
    percent, loss = round(100 * odds**2 * can_take), round(100 - 100 * (1 - odds) ** raiders)
    assert advisor.kb.query(FallRisk) == [FallRisk("C100", percent, loss)]


@pytest.mark.parametrize(("garrison", "buys"), [(1, True), (2, False)])
def test_a_city_that_may_fall_buys_a_defender(garrison, buys):
    chosen = besieged(*["Phalanx"] * garrison, raiders=2).decide()
    assert any(plan.urgent and isinstance(plan.action, Buy) for plan in chosen) == buys


def test_of_equal_defenders_the_cheaper_is_bought():
    advisor = besieged(raiders=1, techs=["Warrior Code", "Bronze Working"])
    assert Buy("C100", "Phalanx") in [plan.action for plan in advisor.decide()]


def test_a_garrison_that_would_be_picked_off_wants_walls():
    advisor = besieged("Phalanx", raiders=1, techs=["Masonry"])
    (walls,) = (plan for plan in advisor.plans() if plan.action == Build("C100", "City Walls"))
    assert "chance to kill a defender" in walls.reason


@pytest.mark.parametrize(("guarded", "alarmed"), [(True, ["C100"]), (False, ["C100", "C101"])])
def test_an_enemy_alarms_the_nearest_city_and_empty_ones(guarded, alarmed):
    units = [("Phalanx", (2, 0)), *[("Phalanx", (3, 2))] * guarded]
    game = world("..... " * 3, cities=[(2, 0), (3, 2)], units=units, enemies=[("Legion", (0, 0))])
    assert [fact.city for fact in Advisor(game).kb.query(EnemyApproach)] == alarmed


@pytest.mark.parametrize(("enemy", "task"), [((4, 1), Garrison), ((8, 1), Improve)])
def test_a_worker_within_reach_of_an_enemy_takes_cover(enemy, task):
    game = world(
        "......... " * 3,
        cities=[(1, 1)],
        units=[("Phalanx", (1, 1)), ("Workers", (2, 1))],
        enemies=[("Legion", enemy)],
    )
    advisor = Advisor(game.with_city(attrs.evolve(game.cities[100], worked=frozenset([(2, 1)]))))
    uses = {use.action for use in advisor.kb.query(Uses(ANY, ("unit", 2)))}
    assert [type(plan.action) for plan in advisor.decide() if plan.action in uses] == [task]
