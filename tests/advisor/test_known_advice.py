"""Positions in which the advice was once wrong."""

from collections import Counter, defaultdict
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

import attrs
import pytest

from freeciv_tms import Advisor, facts, load_game, rules
from freeciv_tms.agent import Agent
from freeciv_tms.client import connect, private_server
from freeciv_tms.economy import Economy, forecast
from freeciv_tms.engine import ANY, Pack, when
from freeciv_tms.game import Production
from tests.advisor.games import sample, with_city
from tests.advisor.together import carried_out, harm, in_order, misstated, troubles
from tests.game.saves import CLASSIC, SAVES, with_human
from tests.servers import program


def decided(game):
    advisor = Advisor(game)
    return advisor, in_order(advisor, advisor.decide())


@cache
def advice(name=None, player=None):
    if name is None:
        return decided(sample())
    paths = (folder / f"{name}.sav.xz" for folder in (SAVES, Path(__file__).with_name("saves")))
    return decided(load_game(next(path for path in paths if path.exists()), player))


def of_kind(plans, kind):
    return [plan for plan in plans if isinstance(plan.action, kind)]


@pytest.mark.parametrize("name", ["classic-s3-t160", "3.1-classic-s1-t200"])
def test_a_cure_does_not_kill(name):
    advisor, plans = advice(name)
    assert any(city.report.disorder for city in advisor.economy)
    assert not any(city.report.disorder for city in Economy(carried_out(advisor.game, plans)))
    assert not harm(advisor.game, plans, turns=3)


@pytest.mark.parametrize("name", [None, "classic-s3-t160", "3.1-classic-s1-t200"])
def test_a_shortfall_is_cured_once(name):
    advisor, plans = advice(name)
    assert not misstated(advisor.game, plans)


def test_a_famine_next_turn_is_an_emergency():
    advisor, plans = advice("classic-s3-t220")
    [famine] = [i for i in advisor.checklist() if (i.kind, i.city) == ("starve", "Tshwane")]
    assert famine.urgent
    assert famine.cure.urgent
    assert ("Tshwane", "famine") not in troubles(carried_out(advisor.game, plans), 3)


@pytest.fixture(scope="module")
def ten_turns(tmp_path_factory):
    """Each turn's game before the orders and after them, and what was decided."""
    save = with_human(tmp_path_factory.mktemp("game"), CLASSIC, 4)
    with private_server(program=program(), save=save) as server, connect(server.port) as client:
        client.start()
        agent, turns = Agent(client), []
        for _ in range(10):
            before, decisions = client.game, agent.play_turn()
            turns.append((before, client.game, decisions))
            client.end_turn()
    return turns


@pytest.mark.server
def test_a_neighbour_frees_a_tile_before_it_is_taken(ten_turns):
    placing = facts.Arrange | facts.Reassign
    placements = [each for *_, decisions in ten_turns for each in of_kind(decisions, placing)]
    assert placements
    assert [each.failure for each in placements if each.failure] == []


def test_a_granary_that_is_nearly_done_is_finished():
    granary = Production("building", "Granary")
    stock = Economy(sample()).city("Pskov").build_cost(granary) * 9 // 10
    begun = {"changed_from": granary, "before_change_shields": stock}
    game = with_city(sample(), "Pskov", production=granary, shield_stock=stock, **begun)
    assert carried_out(game, decided(game)[1]).city("Pskov").production == granary


def test_shields_that_a_change_would_lose_are_counted():
    advisor, _ = advice()
    bryansk = advisor.economy.city("Bryansk")
    changes = of_kind(advisor.plans("Bryansk"), facts.Train)
    assert changes
    for plan in changes:
        kept = bryansk.shields_towards(Production("unit", plan.action.unit_type))
        assert plan.costs["stock"] == bryansk.city.shield_stock - kept > 0


def test_no_change_is_advised_once_something_is_bought():
    advisor = Advisor(with_city(sample(), "Yekaterinburg", did_buy=True, shield_stock=20))
    changes = of_kind(advisor.decide(), facts.Build | facts.Train | facts.Buy)
    there = {plan.action for plan in changes if plan.city == "Yekaterinburg"}
    assert there <= {facts.Train("Yekaterinburg", "Pikemen")}
    assert not advisor.what_if(facts.Build("Yekaterinburg", "Temple")).legal


def test_a_republic_that_grows_by_celebrating_stays():
    advisor, plans = advice("classic-s1-t101", 4)
    assert sum("celebrating" in event.text for event in advisor.forecast(3).events) >= 3
    assert not of_kind(plans, facts.Revolution)


def test_research_has_a_goal_and_the_bulbs_to_get_there():
    advisor, plans = advice("civ2civ3-s1-t180")
    [research] = of_kind(plans, facts.Research)
    assert research.turns <= 20
    assert research.action.tech in forecast(carried_out(advisor.game, plans), 20).game.player.techs


def test_a_hoard_is_spent():
    advisor, plans = advice("3.2-classic-s1-t200")
    game, purchases = advisor.game, of_kind(plans, facts.Buy)
    assert 0 <= carried_out(game, plans).player.gold < game.player.gold / 2
    assert any(p.action.item != game.city(p.city).production.name for p in purchases)


def test_hundreds_of_workers_are_thinned_out():
    advisor, plans = advice("civ2civ3-s1-t260")
    workers = {id for id, unit in advisor.game.units.items() if unit.type == "Workers"}
    gone = {p.action.unit for p in of_kind(plans, facts.Disband | facts.Join | facts.Rehome)}
    assert len(workers) / 2 < len(gone & workers) < len(workers)


def test_a_reason_is_true():
    advisor, _ = advice("classic-s1-t100", 4)
    guarded = [fact.city for fact in advisor.kb.query(facts.Defenders) if attrs.astuple(fact)[1]]
    assert "Szczecin" in guarded
    false = [f"{city} {words}" for city in guarded for words in ("lacks a defender", "is empty")]
    false.append("nothing better to build")
    assert [p.reason for p in advisor.plans() if any(words in p.reason for words in false)] == []


def test_a_small_chance_of_war_raises_no_alarm():
    advisor, plans = advice()
    assert 0 < max(risk.percent for risk in advisor.kb.query(facts.WarRisk)) < 15
    assert not any("may well" in plan.reason for plan in advisor.plans())
    assert "City Walls" not in {plan.action.building for plan in of_kind(plans, facts.Build)}


def test_a_queue_is_offered_only_where_it_changes_something():
    advisor, plans = advice("classic-s1-t100", 4)
    assert len(of_kind(plans, facts.Worklist)) <= len(plans) / 10
    temple, queue = Production("building", "Temple"), (Production("building", "Granary"),)
    game = with_city(sample(), "Tver", production=temple, shield_stock=29, worklist=())
    for plan in of_kind([*advisor.plans(), *Advisor(game).plans("Tver")], facts.Worklist):
        current = (game if plan.city == "Tver" else advisor.game).city(plan.city).production
        assert current.name not in plan.action.buildings
    queued = Advisor(with_city(game, "Tver", worklist=queue))
    assert not of_kind(queued.plans("Tver"), facts.Worklist)


@pytest.mark.server
def test_the_advice_explores_and_expands_from_the_first_turn():
    with private_server(program=program()) as server, connect(server.port) as client:
        client.start()
        known = len(client.game.map.tiles)
        for _ in Agent(client, packs=rules.ALL).play(30):
            game = client.game
    assert len(game.map.tiles) > 4 * known
    assert len(game.cities) >= 4


def test_no_chance_of_war_is_put_on_a_human():
    humans = {n: attrs.evolve(rival, is_ai=False) for n, rival in sample().rivals.items()}
    assert Advisor(sample()).kb.query(facts.WarRisk)
    assert not Advisor(attrs.evolve(sample(), rivals=humans)).kb.query(facts.WarRisk)


def test_a_wonder_is_not_dropped_unsaid():
    advisor, _ = advice()
    for plan in of_kind(advisor.plans("Bryansk"), facts.Build | facts.Train):
        assert "Great Wall" in f"{plan.action} {plan.reason}"


def test_a_citizen_is_moved_from_a_tile_by_one_plan_only():
    advisor, _ = advice("civ2civ3-s1-t100")
    moves = {(p.action.old, p.action.tile) for p in of_kind(advisor.plans(), facts.ImproveAndMove)}
    assert moves
    assert len(moves) == len(dict(moves))


def test_idle_soldiers_do_not_crowd_into_one_city():
    advisor, plans = advice()
    marches = of_kind(plans, facts.Garrison)
    arriving = Counter(
        plan.city
        for plan in marches
        if advisor.game.units[plan.action.unit].position != advisor.game.city(plan.city).position
    )
    assert 0 < max(arriving.values()) <= 4


def test_a_disorder_that_the_rates_end_has_no_second_cure():
    advisor, plans = advice("3.2-classic-s1-t200")
    calmed = {fact.city for fact in advisor.kb.query(facts.Calms)}
    assert calmed
    assert of_kind(plans, facts.SetRates)[0].urgent
    assert not [p for p in plans if p.city in calmed and "is in disorder" in p.reason]


def test_a_city_is_not_left_to_train_settlers_until_it_starves():
    advisor, plans = advice("classic-s1-t102", 4)
    assert not harm(advisor.game, plans, turns=5)


@pytest.mark.server
def test_what_is_begun_is_finished(ten_turns):
    dropped = Counter(
        city.name
        for before, after, _ in ten_turns[1:]
        for id, city in before.cities.items()
        if city.production != after.cities[id].production and before.turn - city.turn_last_built > 1
    )
    assert max(dropped.values(), default=0) <= 1


@pytest.mark.server
def test_a_settler_keeps_to_its_site_while_no_stranger_is_near_it(ten_turns):
    sites = defaultdict(list)
    for game, _, decisions in ten_turns:
        strangers = [unit.position for unit in game.foreign_units.values()]
        for each in of_kind(decisions, facts.Settle):
            if all(game.map.grid.distance(each.action.site, at) > 2 for at in strangers):
                sites[each.action.unit].append(each.action.site)
    assert max(sum(a != b for a, b in pairwise(each)) for each in sites.values()) <= 1


@pytest.mark.server
def test_a_settler_does_not_walk_to_and_fro(ten_turns):
    trails = defaultdict(list)
    for game, _, decisions in ten_turns:
        for each in of_kind(decisions, facts.Settle):
            if unit := game.units.get(each.action.unit):
                trails[unit.id].append(unit.position)
    stops = [[tile for tile, _ in groupby(trail)] for trail in trails.values()]
    assert max(map(len, stops)) > 3
    assert [trail for trail in stops if len(set(trail)) < len(trail)] == []


def test_one_missing_scout_is_trained_by_one_city_though_others_could_use_a_soldier():
    pack, scout = Pack("scouting"), facts.EmpireNeed("exploration", 1, 9)

    @pack.rule
    def soldier(city):
        """{city} could use a soldier, and so could the empire."""
        action, own = facts.Train(city, "Pikemen"), facts.CityBuildNeed(city, "defence", 1, 2)
        needs = facts.PlanNeed(action, scout), facts.PlanNeed(action, own)
        return when(facts.CityAt(city, ANY)).then(
            facts.Plan(action), *needs, facts.PlanBenefit(action, 1, "exploration")
        )

    assert len(Advisor(sample(), [pack]).decide()) == 1
