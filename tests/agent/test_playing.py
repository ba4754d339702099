"""Short games on a real server."""

import contextlib
import os
import subprocess
import sys
from importlib.resources import files

import attrs
import pytest

from freeciv_tms import facts, rules
from freeciv_tms.advisor import Plugin
from freeciv_tms.agent import PACKS, Agent, Style, by_need
from freeciv_tms.client import Arrange, Sentry, connect, private_server
from freeciv_tms.economy import Economy
from freeciv_tms.engine import ANY, Pack, count, when
from freeciv_tms.facts import (
    Action,
    Build,
    ChokePoint,
    CityAt,
    Disband,
    EmpireNeed,
    Explore,
    Frontier,
    Helps,
    Improve,
    MendFamine,
    OwnUnit,
    Plan,
    PlanNeed,
    Settle,
    Train,
)
from freeciv_tms.game import load_game
from freeciv_tms.terrain import GrowthScorer, Settling
from tests.client.tables import stage
from tests.game.saves import with_human
from tests.servers import program

pytestmark = pytest.mark.server


@contextlib.contextmanager
def seated(**game):
    with private_server(program=program(), **game) as server, connect(server.port) as client:
        client.start()
        yield client


@pytest.fixture
def sample(tmp_path):
    """The shipped game, in which Yekaterinburg is in disorder."""
    save = files("freeciv_tms.game") / "data" / "sample.sav.xz"
    with seated(save=with_human(tmp_path, save, load_game().player.number)) as client:
        yield client


def play(client, turns, **options):
    agent, log = Agent(client, **options), []
    for _ in range(turns):
        log += agent.play_turn()
        client.end_turn()
    return log


def of(kind, log):
    return [decision for decision in log if isinstance(decision.action, kind)]


@pytest.mark.parametrize("ruleset", ["classic", "civ2civ3"])
def test_the_agent_explores_settles_and_works_the_land(ruleset):
    with seated(ruleset=ruleset, seed=104) as client:
        log = play(client, 40)
        game, refused = client.game, client.tally["refused"]
    assert len(game.cities) >= 3
    assert len(game.map.tiles) > 150
    assert refused == 0
    assert all(decision.reason for decision in log)
    first = of(Improve, log)[0].action
    assert any(
        job.action.extra in game.map.tiles[job.action.tile].extras for job in of(Improve, log)
    )
    assert first.extra in of(Improve, log)[0].reason


def test_scouts_look_around_before_the_capital_is_founded():
    with seated(ruleset="civ2civ3", seed=7) as client:
        kinds = [type(decision.action) for decision in play(client, 1)]
    assert kinds.index(Explore) < kinds.index(Settle)


def test_a_building_that_calms_only_beside_a_wonder_is_not_taken_for_a_remedy():
    with seated(ruleset="civ2civ3") as client:
        calming = {fact.building for fact in Agent(client).advisor.kb.query(Helps(ANY, "luxury"))}
    assert "Temple" in calming and "City Walls" not in calming


def test_the_papers_ways_and_the_servers_explorer_can_be_chosen():
    with seated(seed=104) as client:
        log = play(client, 12, style=Style(settling=Settling(), exploring=None))
        one, other = (city.position for city in client.game.cities.values())
        assert client.game.map.grid.distance(one, other) >= 4
    given = {order["order"] for decision in log for order in decision.to_json()["orders"]}
    assert "AutoExplore" in given


def test_a_pack_steers_the_agent_and_may_read_the_qualitative_map():
    pack = Pack("barracks")

    @pack.rule
    def barracks(city):
        """The unknown is frightening, and so {city} drills."""
        return when(CityAt(city, ANY), count(Frontier(ANY, ANY)) > count(ChokePoint(ANY))).then(
            Plan(Build(city, "Barracks"))
        )

    with seated() as client:
        log = play(client, 5, packs=[*PACKS, pack])
        cities = client.game.cities.values()
    assert cities and all("Barracks" in {city.production.name, *city.buildings} for city in cities)
    assert "The unknown is frightening" in str(of(Build, log)[0])


def test_a_decider_that_chooses_nothing_gives_no_orders():
    with seated() as client:
        assert play(client, 2, decider=lambda proposals, kb: []) == []
        assert not any(client.tally.values())


def test_a_plan_whose_reason_goes_in_mid_turn_is_not_carried_out():
    pack = Pack("despair")

    @pack.rule
    def give_up(unit):
        """We have no city for unit {unit} to work for."""
        return when(OwnUnit(unit, "Workers"), count(CityAt(ANY, ANY)) == 0).then(
            Plan(Disband(unit))
        )

    offered = []

    def settle_first(proposals, kb):
        offered.extend(proposals)
        return sorted(by_need(proposals, kb), key=lambda p: not isinstance(p.action, Settle))

    at_once = Style(settling=Settling(scorer=GrowthScorer(), turn_cost=100))
    with seated() as client:
        log = play(client, 1, packs=[*PACKS, pack], decider=settle_first, style=at_once)
    assert of(Disband, offered) and of(Settle, log)
    assert not of(Disband, log)


def test_a_city_is_founded_after_the_other_errands_so_that_one_look_follows():
    @attrs.frozen
    class Rest(Action):
        """rest unit {unit}"""

        unit: int

    pack, looks = Pack("rest"), []

    @pack.rule
    def rest(unit):
        """Unit {unit} is tired."""
        return when(OwnUnit(unit, "Workers")).then(Plan(Rest(unit)))

    def settle_first(proposals, kb):
        return sorted(by_need(proposals, kb), key=lambda p: not isinstance(p.action, Settle))

    def counted(game):
        looks.append(len(game.cities))
        return []

    packs = [rules.sites, Plugin(pack, methods={Rest: lambda action, game: Sentry(action.unit)})]
    at_once = Style(settling=Settling(scorer=GrowthScorer(), turn_cost=100))
    with seated() as client:
        log = play(client, 1, packs=packs, decider=settle_first, style=at_once, observers=[counted])
    assert [type(each.action) for each in log][:3] == [Rest, Rest, Settle]
    assert looks.count(1) == 1


@pytest.mark.parametrize(("start", "goal", "decisions"), [(4, 1, 2), (1, 4, 1)])
def test_an_enemy_is_news_as_it_comes_into_sight_and_not_as_it_goes(start, goal, decisions):
    with stage(settings={"fogofwar": True}) as t:
        row = t.row(5)
        for tile in row[1:]:  # to see the ground, and to meet the other
            t.create("Warriors", tile)
        t.create("Warriors", row[0], owner=1)
        t.clear(*row[1:])
        t.create("Armor", row[start])
        march = facts.Sail(t.game.units_at(row[start])[0].id, row[goal])
        pack, asked = Pack("march"), []

        @pack.rule
        def go():
            """It is wished for."""
            return when(facts.Turn(ANY)).then(Plan(march))

        def counted(proposals, kb):
            asked.append(len(kb.query(facts.RivalUnit)))
            return proposals

        Agent(t.client, packs=[pack], decider=counted).play_turn()
        assert t.game.units[march.unit].position == row[goal] and t.game.relation(1) == "War"
        assert len(t.game.foreign_units) == (goal == 1)
    assert (len(asked), asked[-1]) == (decisions, 1)


def test_a_refused_plan_waits_longer_each_time():
    pack = Pack("dreams")

    @pack.rule
    def tanks(city):
        """{city} is ahead of its time."""
        return when(CityAt(city, ANY)).then(Plan(Train(city, "Armor")))

    with seated() as client:
        log = [each for each in play(client, 20, packs=[*PACKS, pack]) if each.failure]
    tries = [each for each in log if each.action == of(Train, log)[0].action]
    assert [each.turn - tries[0].turn for each in tries] == [0, 2, 6, 14]
    assert {each.outcomes[0].status for each in tries} == {"refused"}


def test_an_action_without_a_method_is_reported():
    @attrs.frozen
    class Dance(Action):
        """dance"""

    with seated() as client:
        assert Agent(client).carry_out(Dance()).failure == "the agent knows no way to dance"


def test_an_action_of_the_users_own_choosing_is_carried_out(sample):
    city = sample.game.city("Yekaterinburg")
    assert sample.give(Arrange(city.id, []))
    assert all(Agent(sample).carry_out(MendFamine(city.name)).outcomes)
    assert Economy(sample.game).city(city.id).report.surplus.food >= 0


def test_a_game_that_is_under_way_is_played_on(sample):
    log = play(sample, 3, packs=rules.ALL, style=Style(government_search=True))
    assert of(facts.Arrange, log) and of(Train | Build, log)
    assert sample.tally["refused"] == 0


def test_a_seed_gives_the_same_game_under_any_hash_seed():
    command = [sys.executable, "-c", "from freeciv_tms.cli import main; main()", "play"]
    command += ["--turns", "20", "--rivals", "0", "--server", program(), "--log", "-"]
    one, other = (
        subprocess.run(
            command, env={**os.environ, "PYTHONHASHSEED": seed}, capture_output=True, check=True
        )
        for seed in "12"
    )
    assert b"found a city" in one.stderr
    assert (one.stdout, one.stderr) == (other.stdout, other.stderr)


def test_a_plan_that_loses_one_of_its_needs_in_mid_turn_is_decided_afresh():
    pack = Pack("fickle")

    @pack.rule
    def rest(unit, cities):
        """We have {cities} cities."""
        action = Disband(unit)
        return when(OwnUnit(unit, "Workers"), cities == count(CityAt(ANY, ANY))).then(
            Plan(action), PlanNeed(action, EmpireNeed("gold", 100 + cities, 9))
        )

    def settle_first(proposals, kb):
        return [*of(Settle, proposals), *of(Disband, proposals)]

    at_once = Style(settling=Settling(scorer=GrowthScorer(), turn_cost=100))
    with seated() as client:
        log = play(client, 1, packs=[*PACKS, pack], decider=settle_first, style=at_once)
    assert {decision.reason for decision in of(Disband, log)} == {"We have 1 cities."}
