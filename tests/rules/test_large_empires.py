"""What matters once there are many cities: their number, corruption, wonders and trade."""

import attrs
import pytest

from freeciv_tms import Advisor, facts
from freeciv_tms.engine import ANY
from freeciv_tms.game import Production, Rates
from tests.advisor.games import knowing, planned, with_city, with_player
from tests.terrain.worlds import world


def republic(cities, *techs, size=4, ground="=", units=()):
    """A row of cities three tiles apart, with room for more beyond the last."""
    game = world(
        f"{ground * (3 * cities + 8)} " * 5,
        cities=[(3 * n + 1, 2) for n in range(cities)],
        units=units,
    )
    for city in game.cities.values():
        x, y = city.position
        fields = [(x + dx, y + dy) for dx in (0, -1, 1) for dy in (-1, 1)][:size]
        game = game.with_city(attrs.evolve(city, size=size, worked=frozenset(fields)))
    game = with_city(attrs.evolve(game, rivals={}), "C100", buildings=frozenset(["Palace"]))
    return with_player(
        knowing(game, "The Republic", *techs), government="Republic", rates=Rates(30, 30, 40)
    )


def test_no_city_is_added_that_would_sour_all_the_others():
    most = republic(1).effect("Empire_Size_Base")

    def expands(cities, **tune):
        advisor = Advisor(republic(cities), tune=tune)
        assert advisor.kb.query(facts.Overstretch(most, ANY))
        return any(each.unit_type == "Settlers" for each in planned(advisor, facts.Train))

    assert expands(most)
    assert not expands(most, **{"expansion.most_unrest": most})
    assert expands(most - 1, **{"expansion.most_unrest": most})


def test_a_government_with_less_corruption_is_researched():
    advisor = Advisor(republic(8, "Banking", "Invention"))
    lost = sum(city.report.waste.trade for city in advisor.economy)
    assert advisor.kb.query(facts.LessCorruption) == [facts.LessCorruption("Democracy", lost)]
    assert facts.Research("Democracy") in planned(advisor)


def at_a_wonder(*techs):
    game = republic(6, "Monotheism", *techs, size=6)
    making = Production("building", "Michelangelo's Chapel")
    return Advisor(with_city(game, "C101", production=making, shield_stock=60))


def test_caravans_are_researched_and_trained_for_a_wonder_that_pays():
    (trade,) = (plan for plan in at_a_wonder().plans() if plan.action == facts.Research("Trade"))
    assert "help to build our wonders" in trade.reason
    plans = at_a_wonder("Trade").plans("C100")
    (caravan,) = (plan for plan in plans if plan.action == facts.Train("C100", "Caravan"))
    assert "could use the shields" in caravan.reason
    assert caravan.benefits["progress"] > 0


@pytest.mark.parametrize(("cities", "trades"), [(3, False), (5, True)])
def test_caravans_are_trained_for_routes_between_cities_far_enough_apart(cities, trades):
    advisor = Advisor(republic(cities, "Trade"))
    assert (facts.Train("C100", "Caravan") in planned(advisor)) == trades


def test_a_wonder_that_needs_a_river_has_its_figures():
    game = republic(1, "Electronics", ground="R")
    game = with_city(game, "C100", buildings=frozenset(["Palace", "Factory"]))
    assert Advisor(game).kb.query(facts.Gain(facts.Build("C100", "Hoover Dam"), "shield", ANY))


def test_land_is_transformed_only_by_a_worker_who_can():
    units = [("Workers", (1, 1)), ("Engineers", (9, 4))]
    advisor = Advisor(republic(1, "Explosives", ground="d", units=units))
    advisor.kb.query(facts.WorkTime)
    jobs = advisor.kb.query(facts.JobFor)
    assert {job.unit for job in jobs if isinstance(job.action, facts.ChangeTerrain)} == {2}
    assert any(job.unit == 1 for job in jobs)
