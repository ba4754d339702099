"""The space race, on the sample with every tech known."""

from collections import Counter

import attrs

from freeciv_tms import facts
from freeciv_tms.game import Spaceship
from tests.advisor.games import advise, knowing, planned, sample, with_player

COMPLETE = Spaceship(
    structurals=14, components=8, modules=3,
    fuel=4, propulsion=4, habitation=1, life_support=1, solar_panels=1,
)  # fmt: skip


def in_the_space_age(ship=None):
    game = knowing(sample(), *sample().ruleset.techs)
    idle = {
        id: attrs.evolve(city, shield_stock=0, buildings=city.buildings | {"Factory"})
        for id, city in game.cities.items()
    }
    game = attrs.evolve(game, cities=idle, wonders={**game.wonders, "Apollo Program": 1})
    return with_player(game, spaceship=ship)


def parts(game):
    built = (p.action for p in advise(game).decide() if isinstance(p.action, facts.Build))
    return Counter(each.building for each in built if each.building.startswith("Space"))


def test_the_way_to_space_is_opened_first():
    game = knowing(sample(), *sample().ruleset.techs)
    reasons = {p.reason for p in advise(game).plans() if "Apollo Program in" in str(p.action)}
    assert any("none can be built before" in reason for reason in reasons)
    assert not parts(game)
    assert any("only in a city with Factory" in plan.reason for plan in advise(game).plans())


def test_only_the_parts_that_are_lacking_are_built():
    ship = attrs.evolve(COMPLETE, structurals=12, components=7)
    assert parts(in_the_space_age(ship)) == {"Space Structural": 2, "Space Component": 1}


def test_the_ship_is_launched_once_it_is_complete_and_only_once():
    def launches(**changes):
        game = in_the_space_age(attrs.evolve(COMPLETE, **changes))
        return bool(planned(advise(game), facts.LaunchSpaceship))

    assert launches()
    assert not launches(modules=2, solar_panels=0)
    assert not launches(success_pct=0)
    assert not launches(state="launched")


def test_nobody_races_where_a_spaceship_does_not_win():
    game = in_the_space_age()
    assert parts(game)
    assert not parts(attrs.evolve(game, settings=attrs.evolve(game.settings, victories="ALLIED")))


def test_research_turns_to_the_ship_once_its_end_is_in_sight():
    game = knowing(sample(), "Space Flight", "Superconductors")
    (research,) = advise(game).kb.query(facts.ShipResearch)

    def goals(sprint):
        advisor = advise(game, tune={"space_race.sprint_turns": sprint})
        return {p.action.tech for p in advisor.plans() if p.reason.startswith("The first spaceship")
                if isinstance(p.action, facts.Research)}  # fmt: skip

    assert goals(research.turns) == {"Plastics"}
    assert not goals(research.turns - 1)


def test_a_large_empire_trains_no_more_settlers_or_workers_once_the_ship_is_near():
    def trained(large):
        advisor = advise(in_the_space_age(COMPLETE), tune={"space_race.large_empire": large})
        kinds = {p.action.unit_type for p in advisor.decide() if isinstance(p.action, facts.Train)}
        return {kind for kind in kinds if facts.UnitRole(kind, "worker") in advisor.kb}

    assert trained(large=100)
    assert not trained(large=1)


def test_a_shipyard_states_its_upkeep_even_where_it_would_not_pay():
    plans = advise(knowing(sample(), *sample().ruleset.techs)).plans()
    yards = [plan for plan in plans if "in a city with Factory" in plan.reason]
    assert yards
    assert all(plan.costs["gold"] > 0 for plan in yards)
