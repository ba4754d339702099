"""Each order, on each real server: carried out where it is legal, and reported where it is not."""

import pytest

from freeciv_tms import client as c
from freeciv_tms import facts
from freeciv_tms.game import Production
from tests.client.tables import table
from tests.servers import every_version


def status(t, order):
    return t.client.give(order).status


@every_version
def test_units_found_walk_work_and_rest(version):
    with table(version, seed=3) as t:
        give = t.client.give
        home = t.found().position
        second = give(c.FoundCity(t.unit("Settlers").id))
        assert second.status == "refused"
        assert "Settlers" in second.reason

        worker, there = t.unit("Workers").id, t.land_near(home)[0]
        assert give(c.Move(worker, [there, home, there]))
        assert t.game.units[worker].position == there
        assert t.game.units[worker].has_orders
        assert give(c.Wake(worker))
        assert not t.game.units[worker].has_orders
        assert give(c.Work(worker, "Road"))
        assert status(t, c.Work(worker, "Railroad")) == "refused"
        assert status(t, c.Work(worker, "Gold")) == "refused"
        while t.game.units[worker].activity == "road":
            t.client.end_turn()
        assert "Road" in t.game.map.tiles[there].extras

        t.lua(f"edit.create_extra(find.tile{there}, 'Pollution')")
        assert give(c.Clean(worker, "Pollution"))
        assert give(c.AutoWork(worker))
        assert t.game.units[worker].automated
        assert give(c.Sentry(worker))
        assert not t.game.units[worker].automated

        guard = t.create("Warriors", home)
        assert give(c.Fortify(guard))
        t.client.end_turn()
        assert t.game.units[guard].activity == "fortified"
        assert give(c.Fortify(guard))

        known, explorer = len(t.game.map.tiles), t.unit("Explorer").id
        assert give(c.AutoExplore(explorer))
        t.client.end_turn()
        assert len(t.game.map.tiles) > known
        assert give(c.Wake(explorer))
        assert not t.game.units[explorer].automated


@every_version
def test_terrain_is_altered_and_enemies_are_attacked(version):
    with table(version, seed=3, rivals=1, settings={"revealmap": "START"}) as t:
        game = t.game
        forest = next(p for p, tile in game.map.tiles.items() if tile.terrain == "Forest")
        worker = t.create("Workers", forest)
        assert status(t, c.Alter(worker, "Glacier")) == "refused"
        assert t.client.give(c.Alter(worker, "Plains"))
        assert t.game.units[worker].activity == "cultivate"

        home = t.unit("Settlers").position
        there, tank = t.land_near(home)[0], t.create("Armor", home)
        assert status(t, c.Attack(tank, there)) == "refused"
        enemy = t.create("Warriors", there, owner=1)
        assert status(t, c.Move(tank, [there])) == "refused"
        assert t.client.give(c.Attack(tank, there))
        assert enemy not in t.game.foreign_units


@every_version
def test_cities_build_buy_sell_and_take_in_units(version):
    with table(version, seed=3, settings={"gold": 5000}) as t:
        give, city = t.client.give, t.found()
        t.learn("Pottery", "Masonry", "Trade")
        assert status(t, c.Produce(city.id, "Factory")) == "refused"
        assert "Tample" in give(c.Produce(city.id, "Tample")).reason
        assert give(c.Produce(city.id, "Granary"))
        assert give(c.SetWorklist(city.id, ["Warriors", Production("building", "Barracks")]))
        assert status(t, c.Buy(city.id)) == "refused"  # not in the turn of its founding
        t.client.end_turn()
        assert give(c.Buy(city.id))
        assert status(t, c.Buy(city.id)) == "refused"
        t.client.end_turn()
        assert t.game.cities[city.id].production.name == "Warriors"
        assert give(c.Sell(city.id, "Granary"))
        assert status(t, c.Sell(city.id, "Granary")) == "refused"

        guard = t.create("Warriors", city.position)
        assert status(t, c.JoinCity(guard)) == "refused"
        assert give(c.JoinCity(t.unit("Settlers").id))
        assert t.game.cities[city.id].size == 2
        assert give(c.Produce(city.id, "Pyramids"))
        for order, unit in ((c.HelpWonder, "Caravan"), (c.Disband, "Phalanx")):
            stock = t.game.cities[city.id].shield_stock
            assert give(order(t.create(unit, city.position)))
            assert t.game.cities[city.id].shield_stock > stock
        assert give(c.Disband(t.create("Caravan", city.position)))
        assert give(c.Disband(t.create("Warriors", t.land_near(city.position)[0])))


@every_version
def test_a_unit_changes_its_home(version):
    with table(version, seed=3, settings={"citymindist": 1}) as t:
        first = t.found()
        t.client.give(c.Move(t.unit("Settlers").id, t.land_near(first.position)[:1]))
        t.client.end_turn()
        second = t.found()
        t.lua(
            f"edit.create_unit(we, find.tile{second.position}, find.unit_type('Phalanx'), 0,"
            f" find.city(we, {first.id}), -1)"
        )
        assert t.client.give(c.Rehome(t.unit("Phalanx").id))
        assert t.unit("Phalanx").home == second.id


@every_version
def test_citizens_are_arranged(version):
    with table(version, seed=3) as t:
        give, city = t.client.give, t.found()
        free = [p for p in t.land_near(city.position) if p not in city.worked]
        assert give(c.Arrange(city.id, free[:1]))
        assert t.game.map.tiles[free[0]].worked_by == city.id
        assert give(c.Arrange(city.id, [], (0, 1, 0)))
        assert t.game.cities[city.id].specialists == {"scientist": 1}
        assert status(t, c.Arrange(city.id, free[:2])) == "stale"
        assert status(t, c.Arrange(city.id, [city.position])) == "refused"
        assert status(t, c.Arrange(city.id, [(-1, 0)])) == "refused"
        assert t.game.cities[city.id].specialists == {"scientist": 1}


@every_version
def test_the_nation_researches_taxes_and_revolts(version):
    with table(version, seed=3, settings={"revolentype": "FIXED", "revolen": 1}) as t:
        give = t.client.give
        t.found()
        assert give(c.Research("Pottery"))
        assert status(t, c.Research("Flight")) == "refused"
        assert give(c.ResearchGoal("The Republic"))
        assert give(c.SetRates(tax=60, luxury=0, science=40))
        assert "max rate" in give(c.SetRates(tax=100, luxury=0, science=0)).reason
        assert status(t, c.SetRates(tax=300, luxury=-200, science=0)) == "refused"

        assert give(c.ChangeGovernment("Despotism"))
        assert t.game.player.government == "Despotism"  # no needless revolution
        assert status(t, c.ChangeGovernment("Monarchy")) == "refused"
        t.learn("Monarchy")
        assert give(c.ChangeGovernment("Monarchy"))
        assert t.game.player.government == "Anarchy"
        t.client.end_turn()
        t.client.end_turn()
        assert t.game.player.government == "Monarchy"
        assert t.client.tally == {"applied": 6, "refused": 4, "stale": 0}


@every_version
@pytest.mark.parametrize(
    ("answer", "relation"), [(c.AcceptTreaty, "Cease-fire"), (c.DeclineTreaty, "War")]
)
def test_a_rival_offers_a_cease_fire_on_meeting_us(version, answer, relation):
    with table(version, seed=3, rivals=1) as t:
        assert status(t, answer(1)) == "stale"
        t.create("Warriors", t.land_near(t.found().position)[0], owner=1)
        for _ in range(5):
            if not t.client.offers:
                t.client.end_turn()
        assert t.client.offers == {1: ("Cease-fire",)}
        assert t.client.give(answer(1))
        assert (t.game.relation(1), t.client.offers) == (relation, {})


@pytest.mark.server
def test_an_order_for_a_game_that_has_moved_on_is_stale():
    with table(seed=3) as t:
        settler, worker = t.unit("Settlers"), t.unit("Workers")
        t.found()
        far = t.game.map.grid.within(worker.position, 5)[-1]
        assert status(t, c.Fortify(settler.id)) == "stale"
        assert status(t, c.Work(worker.id, "Road")) == "stale"  # the new city came with one
        t.learn("Pottery")
        assert status(t, c.ResearchGoal("Pottery")) == "stale"
        assert status(t, c.Buy(9999)) == "stale"
        assert status(t, c.Move(worker.id, [far])) == "stale"
        near = t.land_near(worker.position)[0]
        assert "gap" in t.client.give(c.Move(worker.id, [near, (0, 0)])).reason
        assert t.client.give(c.Move(worker.id, [near]))
        assert status(t, c.Rehome(worker.id)) == "stale"


@pytest.mark.server
def test_lists_and_names_are_taken_and_other_slips_are_explained():
    with table(seed=3) as t:
        give, city, worker = t.client.give, t.found(), t.unit("Workers")
        near = list(t.land_near(city.position)[0])
        assert give(c.Move(worker.id, [near]))
        assert give(c.Arrange(city.name, [near]))
        assert give(c.Produce(city.name.lower(), "Barracks"))
        assert t.game.cities[city.id].production.name == "Barracks"
        assert f"did you mean {city.name!r}" in give(c.Buy(city.name + "x")).reason
        assert "Move.path[0]: expected a list" in give(c.Move(worker.id, near)).reason
        assert "Wake.unit: expected a whole number, not <Unit" in give(c.Wake(worker)).reason
        with pytest.raises(c.OrderError, match=r"freeciv_tms\.facts\.Research"):
            give(facts.Research("Pottery"))
