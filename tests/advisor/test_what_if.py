"""A what-if goes through the model and the rules, and leaves no trace."""

import attrs
import pytest

from freeciv_tms.advisor import AdviceError
from freeciv_tms.facts import (
    Arrange,
    Build,
    Clean,
    Garrison,
    Improve,
    ImproveAndMove,
    Reassign,
    Research,
    Revolution,
    SetRates,
    Train,
    Worklist,
)
from tests.advisor.games import advise, sample, with_city

OUTPUTS = ("food", "shield", "trade", "gold", "science")


def test_a_temple_ends_the_disorder_and_its_plans():
    advisor = advise()
    advisor.decide()
    before, temple = set(advisor.kb), Build("Yekaterinburg", "Temple")
    outcome = advisor.what_if(temple)
    assert outcome.legal
    assert (outcome.before.disorder, outcome.after.disorder) == (True, False)
    assert temple in [each.action for each in outcome.vanished]
    assert any(each.urgent for each in outcome.vanished)
    assert set(advisor.kb) == before
    assert not advisor.update(sample()).added


def test_every_kind_of_plan_is_legal_and_changes_the_surplus_as_it_says():
    advisor = advise()
    plans = [each for each in advisor.plans() if each.city]
    # In a city that riots, all but a placement is forecast on the city once it is calm.
    calm = [each for each in plans if each.city != "Yekaterinburg"]
    kinds = {type(each.action): each for each in [*plans, *calm]}
    kinds = {kind: plan for kind, plan in kinds.items() if kind not in (Worklist, Garrison)}
    assert {Build, Train, Improve, ImproveAndMove, Arrange, Reassign} <= kinds.keys()
    for plan in kinds.values():
        outcome = advisor.what_if(plan.action)
        change = outcome.after.surplus.minus(outcome.before.surplus)._asdict()
        assert outcome.legal
        for output in OUTPUTS:
            assert plan.benefits.get(output, 0) - plan.costs.get(output, 0) == change[output]


def test_a_wonder_reaches_other_cities():
    outcome = advise().what_if(Build("Tver", "Hanging Gardens"))
    assert {"Tver", "Yekaterinburg"} <= {before.name for before, _ in outcome.changed}


def test_research_brings_new_plans():
    outcome = advise().what_if(Research("Seafaring"))
    assert outcome.before is None
    assert Build("Moskva", "Harbour") in [each.action for each in outcome.appeared]
    assert Research("Seafaring") in [each.action for each in outcome.vanished]


@pytest.mark.parametrize(
    ("action", "obstacle"),
    [
        (Build("Tver", "Bank"), "Banking"),
        (Build("Tver", "Palace"), "Tver has Palace"),
        (Train("Tver", "Warriors"), "Pikemen"),
        (Improve("Tver", (7, 19), "Railroad"), "No worker"),
        (SetRates(0, 0, 100), "above 70%"),
        (Revolution("Democracy"), "requirements"),
        (Revolution("Monarchy"), "already"),
        (Research("Writing"), "already"),
    ],
)
def test_legality_is_reported_and_not_required(action, obstacle):
    outcome = advise().what_if(action)
    assert not outcome.legal
    assert obstacle in outcome.obstacle


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (Build("Tver", "Tempel"), "did you mean 'Temple'"),
        (Clean("Tver", (7, 19), "Polution"), "no extra 'Polution'"),
        (Improve("Tver", (900, 900), "Road"), "no tile"),
        (Reassign("Tver", "taxman", "elvis"), "no citizen"),
        (Worklist("Tver", ("Temple",)), "cannot tell"),
    ],
)
def test_nonsense_is_refused(action, message):
    with pytest.raises(AdviceError, match=message):
        advise().what_if(action)


@pytest.mark.parametrize("city", ["Moskva", "moskva", 131])
def test_the_palace_can_move_to_a_city_however_it_is_named(city):
    outcome = advise().what_if(Build(city, "Palace"))
    assert outcome.action == Build("Moskva", "Palace")
    assert outcome.legal


def test_names_stay_text_in_a_notebook():
    advisor = advise(with_city(sample(), "Tver", name="<b>x"))
    plans = advisor.plans("<b>x")
    for html in (plans[:3]._repr_html_(), attrs.evolve(plans[0], reason="<b>")._repr_html_()):
        assert "&lt;b&gt;x" in html
        assert "<b>" not in html
