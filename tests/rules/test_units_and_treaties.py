"""Advice on upkeep, caravans, sales and treaties, on the sample with one thing changed."""

import attrs
import pytest

from freeciv_tms import facts
from freeciv_tms.game import Production, Unit
from tests.advisor.games import advise, knowing, planned, sample, with_city, with_player

ID = 9000


def with_units(game, kind, city, number=1, *, home=None, at=None):
    town = game.city(city)
    made = {
        id: Unit(
            id=id,
            type=kind,
            owner=town.owner,
            position=at or town.position,
            home=game.city(home or city).id,
            moves_left=3,
        )
        for id in range(ID, ID + number)
    }
    return attrs.evolve(game, units={**game.units, **made})


def with_rival(game, **changes):
    number = next(n for n, rival in game.rivals.items() if rival.is_alive and not rival.barbarian)
    rivals = {number: attrs.evolve(game.rivals[number], contact_turns_left=1, **changes)}
    return attrs.evolve(game, rivals=rivals, foreign_cities={}, foreign_units={})


def chosen(game, kind):
    return [each.action for each in advise(game).decide() if isinstance(each.action, kind)]


def test_a_horde_of_workers_is_thinned_and_the_oldest_stay():
    gone = {
        each.unit for each in chosen(with_units(sample(), "Workers", "Tver", 40), facts.Disband)
    }
    assert ID + 39 in gone
    assert ID not in gone


def test_the_weakest_of_a_large_garrison_go_but_never_the_last():
    game = with_units(attrs.evolve(sample(), units={}, foreign_cities={}), "Warriors", "Tver", 8)
    game = with_player(game, government="Republic")
    spare = {each.unit for each in planned(advise(game), facts.Disband)}
    assert spare == set(range(ID + 2, ID + 8))


def test_a_soldier_whose_absence_is_felt_is_called_home():
    game = attrs.evolve(sample(), units={})
    abroad = next(
        position
        for position, tile in sorted(game.map.tiles.items())
        if tile.owner != game.player.number
        and tile.continent == game.map.tiles[game.city("Tver").position].continent
    )
    game = with_units(game, "Archers", "Tver", at=abroad)
    democracy = advise(with_player(game, government="Democracy"))
    [recall] = [each for each in democracy.decide() if getattr(each.action, "unit", None) == ID]
    assert isinstance(recall.action, facts.Garrison)
    assert facts.Purpose("luxury", 9) in recall.needs
    assert not advise(game).kb.query(facts.MissedAtHome)


@pytest.mark.parametrize(("gold", "upgrades"), [(3000, True), (20, False)])
def test_an_old_defender_is_upgraded_with_gold_to_spare(gold, upgrades):
    game = with_units(knowing(sample(), "Gunpowder"), "Phalanx", "Bryansk")
    advisor = advise(with_player(game, gold=gold))
    assert facts.UpgradePrice(ID, "Musketeers", 60) in advisor.kb
    assert (facts.Upgrade(ID, "Musketeers") in planned(advisor)) == upgrades


def test_a_caravan_goes_to_a_wonder_or_else_opens_a_route():
    game = with_units(knowing(sample(), "Trade"), "Caravan", "Bryansk", home="Yekaterinburg")
    assert chosen(game, facts.HelpWonder) == [facts.HelpWonder("Bryansk", ID)]
    idle = with_city(game, "Bryansk", production=Production("unit", "Pikemen"), changed_from=None)
    [route] = chosen(idle, facts.OpenRoute)
    outcome = advise(idle).what_if(route)
    assert outcome.after.surplus.trade > outcome.before.surplus.trade


def test_an_obsolete_building_is_sold_and_a_useful_one_is_not():
    game = with_city(sample(), "Pskov", buildings=frozenset({"Barracks", "Temple"}))
    assert facts.Sell("Pskov", "Barracks") not in planned(advise(game))
    sales = chosen(knowing(game, "Gunpowder"), facts.Sell)
    assert [each for each in sales if each.city == "Pskov"] == [facts.Sell("Pskov", "Barracks")]


@pytest.mark.parametrize(
    ("relation", "turns", "love", "offer"),
    [
        ("War", 0, 10, ("Cease-fire", 0)),
        ("War", 0, -30, ("Cease-fire", 100)),
        ("War", 0, -100, ("Cease-fire", 0)),
        ("War", 0, -900, None),
        ("Cease-fire", 4, 200, ("Peace", 0)),
        ("Cease-fire", 9, 200, None),
    ],
)
def test_peace_is_offered_at_the_price_that_the_ai_asks(relation, turns, love, offer):
    game = with_rival(
        with_player(sample(), gold=500), relation=relation, turns_left=turns, attitude=love
    )
    offers = [(each.pact, each.gold) for each in planned(advise(game), facts.ProposeTreaty)]
    assert offers == ([offer] if offer else [])


def test_a_road_is_planned_towards_a_neighbour():
    game = sample()
    bare = {p: attrs.evolve(t, extras=t.extras - {"Road"}) for p, t in game.map.tiles.items()}
    advisor = advise(game.with_tiles(bare))
    links = advisor.kb.query(facts.LeadsTowards)
    assert links
    assert {link.action.extra for link in links} == {"Road"}
    assert any(facts.Plan(link.action) in advisor.kb for link in links)


def test_a_unit_is_obsolete_even_if_its_first_successor_was_passed_over():
    game = knowing(sample(), "Gunpowder")
    game = with_player(game, techs=game.player.techs - {"Feudalism"})
    kinds = {fact.unit_type for fact in advise(game).kb.query(facts.CanTrain)}
    assert "Musketeers" in kinds
    assert kinds.isdisjoint({"Warriors", "Phalanx"})
