"""The slips that a newcomer makes are refused with their remedy, and never pass in silence."""

import pytest

from freeciv_tms import Advisor, Error, rules
from freeciv_tms.economy import choose_government, place
from freeciv_tms.facts import Build, Plan, Vetoed
from freeciv_tms.learning import Description, Lookout, match, retrieve
from tests.advisor.games import advise, sample

TEMPLE = Build("Yekaterinburg", "Temple")


@pytest.fixture(scope="module")
def advisor():
    return advise()


@pytest.mark.parametrize(
    ("slip", "remedy"),
    [
        (lambda a: Advisor("game.sav"), "load_game(path)"),
        (lambda a: Advisor(a.game, rules.tiles), "[*rules.ALL, pack]"),
        (lambda a: Advisor(a.game, ["tiles"]), "not a Pack"),
        (lambda a: Advisor(a.game, observers=[Lookout]), "an instance"),
        (lambda a: Advisor(a.game, forecasts=["Build"]), "classes of actions"),
        (lambda a: a.update("next.sav"), "load_game(path)"),
        (lambda a: a.decide("best"), "function of (proposals, kb)"),
        (lambda a: a.what_if(a.plans()[0]), "`.action` of a Proposal"),
        (lambda a: a.veto(Plan(TEMPLE)), "`.action` of a Plan"),
        (lambda a: a.veto("Temple"), "not an action"),
        (lambda a: a.veto(Build("Tvr", "Temple")), "did you mean 'Tver'"),
        (lambda a: place(a.game.city("Tver")), "Economy(game).city(name)"),
        (lambda a: choose_government(a.game), "Economy(game)"),
        (lambda a: match([("hot", "tea")], [("hot", "sun")]), "Description(statements)"),
        (lambda a: retrieve(Description([]), [Description([])]), "maps keys"),
    ],
)
def test_a_slip_is_refused_with_its_remedy(advisor, slip, remedy):
    with pytest.raises(Error) as refusal:
        slip(advisor)
    assert remedy in str(refusal.value)


def test_a_veto_finds_its_city_in_any_case():
    advisor = advise(sample())
    advisor.veto(Build("yekaterinburg", "Temple"))
    assert TEMPLE not in [plan.action for plan in advisor.decide()]
    advisor.allow(Build("YEKATERINBURG", "Temple"))
    assert not advisor.kb.query(Vetoed)
