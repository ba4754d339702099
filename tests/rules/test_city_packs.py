"""The packs for order, tiles and production, on the sample game with one thing changed."""

import attrs
import pytest

from freeciv_tms import load_game, rules
from freeciv_tms.economy import Economy
from freeciv_tms.engine import ANY, KnowledgeBase
from freeciv_tms.facts import (
    BestDefender,
    Build,
    BuildRate,
    Buy,
    CanBuild,
    CanTrain,
    ChangeTerrain,
    CityBuildNeed,
    CityNeed,
    Clean,
    CostToBuy,
    Disorder,
    Entertained,
    Garrison,
    Improve,
    ImproveTwice,
    Plan,
    PlanTime,
    Prospect,
    Reassign,
    Research,
    SetRates,
    SettlerWait,
    SizeLimit,
    Surplus,
    Train,
    UnrestAhead,
    Worklist,
)
from freeciv_tms.game import Production, Unit
from tests.advisor.games import (
    advise,
    knowing,
    planned,
    sample,
    with_city,
    with_extras,
    with_player,
)
from tests.game.saves import BY_VERSION

RIOT = "Yekaterinburg"


def proposal(advisor, action):
    return next(each for each in advisor.plans() if each.action == action)


def entertained(game, name, number):
    """The city with so many of its workers made entertainers."""
    city = game.city(name)
    staff = {**city.specialists, "elvis": city.specialists.get("elvis", 0) + number}
    return with_city(game, name, worked=frozenset(sorted(city.worked)[number:]), specialists=staff)


# Happiness


def test_any_worker_or_specialist_may_become_an_entertainer():
    city = sample().city(RIOT)
    hired = {a.old for a in planned(advise(), Reassign) if (a.city, a.new) == (RIOT, "elvis")}
    assert hired == {*city.worked, *city.specialists} - {"elvis"}


def test_only_a_spare_entertainer_is_released():
    def released(number):
        moves = planned(advise(entertained(sample(), RIOT, number)), Reassign)
        return [each for each in moves if (each.city, each.old) == (RIOT, "elvis")]

    assert not released(1)
    assert released(3)


def test_hunger_for_the_sake_of_entertainers_weighs_more():
    def weights(food):
        kb = KnowledgeBase(rules.happiness)
        kb.tell(Entertained("Ur", 2), Surplus("Ur", "food", food))
        return [need.weight for need in kb.query(CityBuildNeed)]

    assert weights(-1) > weights(1) > []


def test_unrest_is_headed_off_before_the_next_size():
    advisor = advise()
    assert Disorder("Moskva", 2) not in advisor.kb
    temple = Build("Moskva", "Temple")
    assert proposal(advisor, temple).benefits["luxury"] == 2
    assert UnrestAhead("Moskva", 2) in [step.fact for step in advisor.kb.why(Plan(temple)).walk()]


def test_a_percentage_of_luxury_counts_too():
    advisor = advise(entertained(knowing(sample(), "Currency"), RIOT, 1))
    market = proposal(advisor, Build(RIOT, "Marketplace"))
    assert market.benefits["luxury"] > 0
    assert market.pack == "happiness"


def test_a_missing_tech_is_requested_and_named_by_why_not():
    game = with_player(sample(), techs=sample().player.techs - {"Ceremonial Burial"})
    advisor, temple = advise(game), Build(RIOT, "Temple")
    assert temple not in planned(advisor)
    assert Research("Ceremonial Burial") in planned(advisor)
    assert "Temple waits for Ceremonial Burial" in str(advisor.kb.why_not(Plan(temple)))


@pytest.mark.parametrize(("government", "law"), [("Monarchy", True), ("Republic", False)])
def test_martial_law_only_where_the_government_has_it(government, law):
    advisor = advise(with_player(sample(), government=government))
    # Where soldiers in the field make people unhappy, calling them home calms a city too.
    plans = [p for p in advisor.plans() if p.pack != "unit_upkeep"]
    calming = [p.action for p in plans if "luxury" in p.benefits]
    assert any(isinstance(each, Garrison) for each in calming) == law
    assert any(isinstance(each, Train) for each in calming) == law


def test_empire_wide_unrest_raises_the_luxury_rate_within_the_cap():
    assert not planned(advise(), SetRates)
    options = planned(advise(with_player(sample(), government="Republic")), SetRates)
    assert options
    for rates in map(attrs.astuple, options):
        assert (sum(rates), min(rates) >= 0, max(rates) <= 80) == (100, True, True)
        assert rates[1] > sample().player.rates.luxury


# Tiles


@pytest.mark.parametrize("save", BY_VERSION.values())
def test_tile_work_is_legal_and_gains(save):
    advisor = advise(load_game(save))
    jobs = [each for each in advisor.plans() if isinstance(each.action, Improve)]
    assert jobs
    for job in jobs:
        assert job.action.extra in {work.extra for work in advisor.game.works(job.action.tile)}
        assert advisor.kb.query(Prospect(job.action, ANY))[0].points > 0
        [need] = job.needs
        assert need.tile == job.action.tile and need.turns <= job.turns  # The rest is the walk.


@pytest.mark.parametrize("dirt", ["Pollution", "Fallout"])
def test_dirt_is_cleaned_from_worked_and_unworked_tiles(dirt):
    tver = Economy(sample()).city("Tver")
    worked = min(tver.city.worked)
    free = max(set(tver.workable) - tver.city.worked, key=tver.tile_yield)
    advisor = advise(with_extras(with_extras(sample(), worked, dirt), free, dirt))
    assert proposal(advisor, Clean("Tver", worked, dirt)).benefits.keys() & {"food", "shield"}
    assert proposal(advisor, Clean("Tver", free, dirt)).benefits.keys() == {"land"}


def test_later_improvements_wait_for_their_techs():
    def extras(advisor):
        return {each.extra for each in planned(advisor, Improve | ImproveTwice)}

    assert not extras(advise()) & {"Railroad", "Farmland"}
    game = knowing(sample(), "Railroad", "Refrigeration")
    for city in game.cities.values():
        game = with_city(game, city.id, buildings=city.buildings | {"Supermarket"})
    advisor = advise(game)
    assert extras(advisor) >= {"Railroad", "Farmland"}
    assert ("Road", "Railroad") in {(a.first, a.extra) for a in planned(advisor, ImproveTwice)}


def test_terrain_is_changed_only_for_a_need():
    advisor = advise()
    before = set(planned(advisor, ChangeTerrain))
    for city in sample().cities.values():
        advisor.kb.tell(CityNeed(city.name, "shield", 3, 8))
    new = set(planned(advisor, ChangeTerrain)) - before
    assert new
    assert all("shield" in proposal(advisor, action).benefits for action in new)


def test_work_stops_while_an_enemy_is_next_to_the_tile():
    advisor, game = advise(), sample()
    job = planned(advisor, Improve)[0]
    enemy = next(rival.number for rival in game.rivals.values() if rival.relation == "War")
    raider = Unit(
        id=999, type="Legion", owner=enemy, position=game.map.grid.neighbours(job.tile)[0]
    )
    advisor.update(attrs.evolve(game, foreign_units={999: raider}))
    assert job not in planned(advisor)
    assert "Legion of Emilio" in str(advisor.kb.why_withdrawn(Plan(job)))
    advisor.update(game)
    assert job in planned(advisor)


# Production


def test_an_undefended_city_trains_its_best_defender():
    def defenders(game):
        return [each.unit_type for each in advise(game).kb.query(BestDefender("Bryansk", ANY))]

    assert "defence" in proposal(advise(), Train("Bryansk", "Pikemen")).benefits
    assert defenders(knowing(sample(), "Gunpowder")) == ["Musketeers"]


def test_a_ship_is_no_defender():
    kb = advise(knowing(sample(), "Steel")).kb
    assert CanTrain("Tver", "Cruiser") in kb
    assert kb.query(BestDefender("Tver", ANY)) == [BestDefender("Tver", "Musketeers")]


@pytest.mark.parametrize(("stock", "bought"), [(10, True), (19, False)])
def test_nothing_is_bought_that_is_ready_next_turn_anyway(stock, bought):
    pikemen = Production("unit", "Pikemen")
    game = with_city(sample(), "Bryansk", production=pikemen, changed_from=None, shield_stock=stock)
    assert (Buy("Bryansk", "Pikemen") in planned(advise(with_player(game, gold=500)))) == bought


def test_a_settler_is_not_bought_before_the_city_can_spare_the_citizens():
    def buys(wait):
        kb, train = KnowledgeBase(rules.basics, rules.production), Train("Ur", "Settlers")
        kb.tell(Plan(train), PlanTime(train, 6), CostToBuy("Ur", "Settlers", 20))
        kb.tell(SettlerWait("Ur", "Settlers", wait, 0), BuildRate("Ur", 2))
        return Plan(Buy("Ur", "Settlers")) in kb

    assert buys(0) and not buys(5)


def test_a_growth_building_is_wanted_only_near_the_limit():
    advisor = advise()
    assert advisor.kb.query(SizeLimit) == [SizeLimit("Aqueduct", 8), SizeLimit("Sewer System", 12)]
    cities = {a.city for a in planned(advisor, Build) if a.building == "Aqueduct"}
    assert cities
    assert all(sample().city(name).size >= 7 for name in cities)


@pytest.mark.parametrize(("weight", "wanted"), [(0, False), (10, True)])
def test_science_buildings_follow_the_goal(weight, wanted):
    assert (Build("Tver", "Library") in planned(advise(goals={"science": weight}))) == wanted


def test_every_city_can_fall_back_on_coinage():
    minting = {a.city for a in planned(advise(), Build) if a.building == "Coinage"}
    assert minting == {city.name for city in sample().cities.values()}


def test_a_wonder_is_proposed_where_shields_are_most_until_someone_has_it():
    def hosts(game):
        advisor = advise(game, tune={"wonders.hosts": 1, "wonders.most_turns": 500})
        return [a.city for a in planned(advisor, Build) if a.building == "Hanging Gardens"]

    shields = {city.report.name: city.report.surplus.shield for city in Economy(sample())}
    found = hosts(sample())
    assert max(map(shields.get, found)) == max(shields.values()) and len(found) < len(shields) / 2
    assert hosts(attrs.evolve(sample(), wonders={"Hanging Gardens": 1})) == []


def test_a_worklist_holds_several_buildings_that_can_be_built():
    game = with_city(sample(), RIOT, production=Production("building", "Temple"), worklist=())
    advisor = advise(game, tune={"worklist.notice_turns": 100})
    worklists = planned(advisor, Worklist)
    assert worklists
    for each in worklists:
        assert len(set(each.buildings)) == len(each.buildings) > 1
        assert all(CanBuild(each.city, name) in advisor.kb for name in each.buildings)


def test_ships_and_harbours_need_a_coast():
    game = knowing(sample(), "Seafaring")
    kb, terrains = advise(game).kb, game.ruleset.terrains
    for city in game.cities.values():
        around = [game.map.tiles[p] for p in game.map.grid.neighbours(city.position)]
        coastal = any(terrains[tile.terrain].oceanic for tile in around)
        assert (CanTrain(city.name, "Trireme") in kb) == coastal
        assert (CanBuild(city.name, "Harbour") in kb) == coastal


def test_every_proof_ends_in_the_game_and_reads_as_words():
    advisor = advise()
    for plan in advisor.plans():
        steps = list(advisor.kb.why(Plan(plan.action)).walk())
        assert any(step.kind == "told" for step in steps)
        for step in steps:
            assert "{" not in step.sentence + (step.reason or "")
            assert step.kind != "rule" or step.reason
