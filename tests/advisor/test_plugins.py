"""Plug-ins in Python: from an observer's fact to the server's order, and when their code fails."""

import sys
import types
from pathlib import Path

import attrs
import pytest

from freeciv_tms import Advisor, load_game, rules
from freeciv_tms.advisor import AdviceWarning, Plugin, PluginError, load_plugin
from freeciv_tms.agent import Agent
from freeciv_tms.client import SetRates, connect, private_server
from freeciv_tms.engine import Not, Pack, computed, when
from freeciv_tms.facts import Action, Chosen, Gain, Plan, PlanBenefit, Turn
from freeciv_tms.planning import DoCallback, DoPlan
from tests.servers import program

THRIFT = Path(__file__).parents[2] / "examples" / "thrift_plugin.py"
GAME = load_game()


@attrs.frozen
class Mint(Action):
    """mint {gold} gold"""

    gold: int


@attrs.frozen
class Tax:
    percent: int


def mint(action, game):
    player = attrs.evolve(game.player, gold=game.player.gold + action.gold)
    return attrs.evolve(game, player=player)


def minting(*more):
    pack = Pack("mint")
    pack.rule(lambda: when().then(Plan(Mint(1)), PlanBenefit(Mint(1), 1, "gold")))
    for rule in more:
        pack.rule(rule)
    return pack


def broken(*arguments):
    return GAME.city("Atlantis")


BROKEN_AT = f"{__file__}:{broken.__code__.co_firstlineno + 1}"


def test_a_rule_reads_the_figures_of_its_own_action_before_planning_it():
    thrift = load_plugin(str(THRIFT))
    [scrap] = thrift.models
    advisor = Advisor(GAME, [thrift], tune={"thrift.safe_steps": 0})
    sale = scrap("Tver", "Barracks")
    [plan] = [plan for plan in advisor.decide() if plan.action == sale]
    barracks = GAME.ruleset.buildings["Barracks"]
    assert plan.benefits == {"gold": barracks.upkeep, "price": barracks.cost}
    assert "thrift.saleable" in str(advisor.kb.why(Plan(sale)))

    outcome = advisor.what_if(sale)
    assert outcome.after.surplus.gold == outcome.before.surplus.gold + barracks.upkeep
    assert sale in [plan.action for plan in outcome.vanished]
    assert Chosen(sale) in advisor.kb

    advisor.unload("thrift")
    assert set(advisor.kb) == set(Advisor(GAME, []).kb)


def test_a_plan_that_rests_on_the_figures_of_another_has_its_own():
    def more():
        return when(Gain(Mint(1), "price", 1)).then(Plan(Mint(2)))

    advisor = Advisor(GAME, [Plugin(minting(more), models={Mint: mint})])
    assert {plan.action: plan.benefits["price"] for plan in advisor.plans()} == {
        Mint(1): 1,
        Mint(2): 2,
    }


def test_a_file_s_other_pack_comes_alone_and_an_entry_point_may_name_either(tmp_path, monkeypatch):
    (tmp_path / "two_packs.py").write_text(THRIFT.read_text() + "other = Pack('other')\n")
    (tmp_path / "two-1.dist-info").mkdir()
    (tmp_path / "two-1.dist-info" / "METADATA").write_text("Name: two\nVersion: 1\n")
    (tmp_path / "two-1.dist-info" / "entry_points.txt").write_text(
        "[freeciv_tms.packs]\nwhole = two_packs\nnamed = two_packs:pack\nlone = two_packs:other\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    file = tmp_path / "two_packs.py"
    specs = "whole", "named", "two_packs", f"{file}:pack", "lone", f"{file}:other"
    found = [(plugin.pack.name, len(plugin.methods)) for plugin in map(load_plugin, specs)]
    del sys.modules["two_packs"]
    assert found == [("thrift", 1)] * 4 + [("other", 0)] * 2


def test_a_pack_that_uses_a_plug_in_s_name_for_something_else_still_loads():
    with pytest.warns(AdviceWarning, match="`models` is ignored"):
        advisor = Advisor(GAME, [types.SimpleNamespace(pack=minting(), models=["linear"])])
    assert Plan(Mint(1)) in advisor.kb


@pytest.mark.parametrize(
    ("parts", "complaint"),
    [
        ({"observers": [broken]}, f"{BROKEN_AT}: .*Atlantis"),
        ({"observers": [lambda game: None]}, r"test_plugins.py:\d+: TypeError"),
        ({"observers": [lambda game: [3]]}, r"test_plugins.py:\d+: the observer gave 3"),
        ({"observers": [lambda game: [Turn({})]]}, r"test_plugins.py:\d+: .*Turn"),
        ({"models": {Mint: broken}}, f"{BROKEN_AT}: .*Atlantis"),
        ({"models": {Mint: lambda action, game: 3}}, r"test_plugins.py:\d+: the model of Mint"),
    ],
)
def test_a_failure_names_its_line_and_changes_nothing_or_is_survived(parts, complaint):
    plugin, errors = Plugin(minting(), **parts), []
    advisor = Advisor(GAME, [], observers=(), forecasts=())
    with pytest.raises(PluginError, match=complaint):
        advisor.load(plugin)
    assert [each.pack.name for each in advisor.plugins] == ["basics"]
    tolerant = Advisor(GAME, [plugin], observers=(), forecasts=(), on_plugin_error=errors.append)
    assert [plan.action for plan in tolerant.decide()] == [Mint(1)]
    assert errors


@pytest.fixture
def client():
    with (
        private_server(program=program(), settings={"size": 1}) as server,
        connect(server.port) as client,
    ):
        client.start()
        yield client


@pytest.mark.server
def test_a_method_s_task_goes_on_over_several_turns(client):
    def tax(task, game):
        yield SetRates(tax=task.percent, luxury=50, science=50 - task.percent)
        yield DoCallback(Not(Turn(game.turn)))
        yield DoPlan(Tax(task.percent + 10))

    plugin = Plugin(minting(), methods={Mint: lambda action, game: Tax(10), Tax: tax})
    agent = Agent(client, packs=[plugin])
    assert [client.game.player.rates.tax for _ in agent.play(until=3)] == [10, 20, 30]


@pytest.mark.server
def test_a_game_goes_on_whatever_a_plug_in_does(client):
    @computed
    def inverse(number):
        return 1 // number

    def on_turn_two(turn):
        return when(Turn(turn), inverse(turn - 2) > 5).then(Plan(Mint(9)))

    def on_choosing(gold):
        return when(Chosen(Mint(gold)), inverse(gold - 1) > 5).then(Not(Chosen(Mint(8))))

    def misstated():
        return when(Turn(3)).then(PlanBenefit(Mint(1), "gold", 1))

    def nonsense():
        return when().then(Plan(Tax(1)), Plan(Mint(2)))

    methods = {Mint: lambda action, game: 1 / 0, Tax: lambda action, game: ["sell"]}
    pack = minting(on_turn_two, on_choosing, misstated, nonsense)
    with pytest.warns(AdviceWarning) as caught:
        agent = Agent(client, packs=[*rules.ALL, Plugin(pack, [broken], {Mint: broken}, methods)])
        decisions = [decision for turn in agent.play(until=5) for decision in turn]
    assert (client.game.turn, bool(client.game.cities)) == (5, True)
    assert {type(each.action) for each in decisions if each.failure} >= {Mint, Tax}
    said = [str(each.message) for each in caught]
    assert all(__file__ in message for message in said)
    for words in (BROKEN_AT, "on_turn_two", "on_choosing", "misstated", "the method gave 'sell'"):
        assert any(words in message for message in said)
    assert any("ZeroDivisionError" in message and "rule" not in message for message in said)
