"""The checklist, the forecast's facts, and a what-if that looks ahead."""

import json

import attrs
import pytest

from freeciv_tms import Advisor, facts
from freeciv_tms.economy import Economy, EconomyError
from freeciv_tms.engine import ANY, Pack, when
from freeciv_tms.game import Production, Rates, Unit
from tests.advisor.games import advise, sample, with_city, with_player


def checklist(game):
    advisor = advise(game)
    chosen, items = advisor.decide(), advisor.checklist()
    assert all(item.cure is None or item.cure in chosen for item in items)
    assert [item.urgent for item in items] == sorted((i.urgent for i in items), reverse=True)
    return {(item.kind, item.city): item for item in items}


def test_a_riot_comes_first_with_a_cure_that_ends_it():
    advisor = advise()
    assert advisor.checklist()[0].cure is None
    advisor.decide()
    riot = advisor.checklist()[0]
    assert (riot.kind, riot.city, riot.turns, riot.urgent) == ("riot", "Yekaterinburg", 1, True)
    assert not advisor.what_if(riot.cure.action).after.disorder
    listed = json.loads(json.dumps(advisor.to_json()))["checklist"]
    assert listed[0]["cure"]["text"] == str(riot.cure.action)
    assert [item["kind"] for item in advisor.to_json(city="Tver")["checklist"]] == ["finish"]


def test_a_famine_is_seen_coming_and_cured_by_the_citizens():
    idle = {"worked": frozenset(), "specialists": {"elvis": 3}, "food_stock": 5}
    famine = checklist(with_city(sample(), "Bryansk", **idle))["starve", "Bryansk"]
    assert famine.text == "Bryansk starves in 2 turns and loses a citizen."
    assert isinstance(famine.cure.action, facts.Arrange)
    assert not famine.urgent


def test_an_empty_treasury_is_the_nations_trouble():
    broke = checklist(with_player(sample(), gold=0, rates=Rates(0, 30, 70)))["go broke", None]
    assert broke.urgent
    assert broke.cure is None or broke.cure.benefits.keys() & {"gold", "treasury", "price"}


def test_a_city_at_its_limit_is_told_what_it_lacks():
    full = Economy(sample()).city("Yekaterinburg").granary_size + 20
    item = checklist(with_city(sample(), "Yekaterinburg", food_stock=full))
    assert "beyond size 8 without Aqueduct" in item["stop growing", "Yekaterinburg"].text


def test_shields_for_a_wonder_that_a_rival_has_built_are_wasted():
    game = attrs.evolve(sample(), wonders={**sample().wonders, "Great Wall": 1})
    waste = checklist(game)["waste shields", "Bryansk"]
    assert "Great Wall" in waste.text
    assert isinstance(waste.cure.action, facts.Build | facts.Train | facts.Buy)


def test_only_an_empty_city_is_in_danger():
    game, city = sample(), sample().city("Tver")
    rival = attrs.evolve(game.rivals[1], relation="War")
    beside = next(t for t in game.map.grid.neighbours(city.position) if game.works(t))
    enemy = Unit(id=9000, type="Archers", owner=1, position=beside)
    game = attrs.evolve(game, rivals={**game.rivals, 1: rival}, foreign_units={9000: enemy})
    assert ("empty in danger", "Tver") not in checklist(game)
    away = {id: unit for id, unit in game.units.items() if unit.position != city.position}
    danger = checklist(attrs.evolve(game, units=away))["empty in danger", "Tver"]
    assert (danger.turns, danger.urgent) == (1, True)


def test_a_pack_reads_the_forecast_and_follows_the_game():
    pack = Pack("early")

    @pack.rule
    def calm(city: facts.City):
        """{city} is about to riot."""
        return when(facts.WillRiot(city, 1)).then(facts.Plan(facts.MendRevolt(city)))

    advisor = Advisor(sample(), [pack], observers=())
    assert [plan.action for plan in advisor.plans()] == [facts.MendRevolt("Yekaterinburg")]
    assert advisor.kb.query(facts.WillGrow) == [facts.WillGrow("Pskov", 2)]
    advisor.update(advisor.forecast(1).game)
    assert advisor.kb.query(facts.WillGrow("Pskov", ANY)) == [facts.WillGrow("Pskov", 1)]


def test_a_what_if_looks_ahead_with_the_shields_that_a_change_leaves():
    advisor, temple = advise(), facts.Build("Tver", "Temple")
    turns = advisor.economy.city("Tver").turns_to_build(Production("building", "Temple"))
    outcome = advisor.what_if(temple, turns=turns)
    without, ordered = outcome.ahead
    assert without == advisor.forecast(turns)
    built = ["Temple" in game.city("Tver").buildings for game in ordered.games]
    assert built == [False] * turns + [True]
    assert "Tver finishes Temple" in str(outcome)
    assert outcome.to_json()["ahead"]["with"] == ordered.to_json()
    assert "ahead" not in advisor.what_if(temple).to_json()
    with pytest.raises(EconomyError, match="1 to 20"):
        advisor.what_if(temple, turns=99)
