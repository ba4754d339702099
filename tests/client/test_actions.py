"""Conquest, trade, espionage, ships, treaties and victory, on each real server."""

import pytest

from freeciv_tms import client as c
from freeciv_tms.game import NotFound, load_game
from tests.client.tables import stage, table
from tests.servers import every_version


def done(t, order):
    outcome = t.client.give(order)
    assert outcome, outcome
    return outcome


def reason(t, order):
    outcome = t.client.give(order)
    assert not outcome
    return outcome.reason


def at_war(t):
    done(t, c.CancelTreaty(1))
    assert t.game.relation(1) == "War"


@every_version
@pytest.mark.parametrize("ruleset", ["classic", "civ2civ3"])
def test_a_city_is_conquered(version, ruleset):
    with stage(version, ruleset=ruleset, settings={"occupychance": 0}) as t:
        ours, theirs = t.row(2)
        tank = t.create("Armor", ours, veteran=3)
        city = t.city(theirs, owner=1)
        t.create("Workers", theirs, owner=1, hp=1)
        with t.edit() as scene:
            scene.grow(city.id, 3)
            scene.relate(1, "Peace")
        conquer = c.Perform(tank, "Conquer City", theirs)
        assert "the relation War" in reason(t, conquer)
        at_war(t)
        assert "at most 0 units" in reason(t, conquer)
        assert "Conquer City" in reason(t, c.Move(tank, [theirs]))
        done(t, c.Attack(tank, theirs))
        assert t.game.can(t.game.units[tank], "Conquer City", theirs)
        assert t.client.legal_actions(tank, theirs)["Conquer City"].odds == (1, 1)
        assert "by its position" in reason(t, c.Perform(tank, "Conquer City", city.id))
        done(t, conquer)
        assert t.game.cities[city.id].position == t.game.units[tank].position == theirs


@every_version
@pytest.mark.parametrize("ruleset", ["classic", "civ2civ3"])
def test_a_trade_route_is_opened(version, ruleset):
    with stage(version, ruleset=ruleset) as t:
        here, *_, gate, there = t.row(6)
        home = t.city(here)
        caravan = t.create("Caravan", gate, home=home.id)
        stray = t.create("Caravan", here, home=home.id)
        partner = t.city(there, owner=1)
        with t.edit() as scene:
            scene.relate(1, "Peace")
        assert "distance of 5" in reason(t, c.Perform(stray, "Establish Trade Route", there))
        assert not t.client.give(c.Perform(stray, "Establish Trade Route"))
        done(t, c.Perform(caravan, "Establish Trade Route", there))
        assert [route.partner for route in t.game.cities[home.id].trade_routes] == [partner.id]
        assert caravan not in t.game.units


@every_version
@pytest.mark.parametrize("ruleset", ["classic", "civ2civ3"])
def test_a_unit_is_upgraded_and_ferried(version, ruleset):
    with stage(version, ruleset=ruleset, settings={"gold": 0}) as t:
        port, *strait, shore = t.row(4)
        t.paint("Ocean", *strait)
        t.city(port)
        soldier, ship = t.create("Warriors", port), t.create("Transport", port)
        upgrade = c.Perform(soldier, "Upgrade Unit")
        assert "nothing that we can build replaces Warriors" in reason(t, upgrade)
        t.learn("Gunpowder")
        assert "gold" in reason(t, upgrade)
        t.pay(500)
        price = t.client.legal_actions(soldier)["Upgrade Unit"].price
        done(t, upgrade)
        assert (t.game.units[soldier].type, t.game.player.gold) == ("Musketeers", 500 - price)

        assert reason(t, c.Board(ship, soldier)) == "Musketeers cannot carry Transport"
        done(t, c.Board(soldier, ship))
        done(t, c.Unload(soldier))
        assert t.game.units[soldier].transported_by is None
        done(t, c.Board(soldier, ship))
        done(t, c.Move(ship, strait))
        assert t.game.units[soldier].position == strait[-1]
        assert "cannot get off" in reason(t, c.Unload(soldier))
        t.client.end_turn()
        done(t, c.Move(soldier, [shore]))
        landed = t.game.units[soldier]
        assert (landed.position, landed.transported_by) == (shore, None)
        t.client.end_turn()
        done(t, c.Board(soldier, ship))
        assert t.game.units[soldier].position == strait[-1]


@every_version
def test_a_cease_fire_is_proposed_signed_and_broken(version):
    with stage(version, still=False) as t:
        assert "never met" in reason(t, c.ProposeTreaty(1, "Cease-fire"))
        ours, theirs = t.row(2)
        t.create("Warriors", ours)
        t.create("Warriors", theirs, owner=1)
        assert t.game.relation(1) == "War"
        assert "will not sign" in reason(t, c.ProposeTreaty(1, "Alliance"))
        assert t.client.talks == {}
        done(t, c.ProposeTreaty(1, "Cease-fire"))
        assert t.game.relation(1) == "Cease-fire"
        assert t.game.rivals[1].turns_left > 0

        t.learn("Flight")
        gold = t.game.player.gold
        assert "has only" in reason(t, c.ProposeTreaty(1, give=[("Gold", gold + 1)]))
        assert "does not know" in reason(t, c.ProposeTreaty(1, give=[("Advance", "Radio")]))
        assert "('Gold', 50)" in reason(t, c.ProposeTreaty(1, give=["Gold"]))
        assert "did you mean 'Embassy'" in reason(t, c.ProposeTreaty(1, give=["Embasy"]))
        gifts = [["Gold", 20], ("Advance", "Flight")]
        done(t, c.ProposeTreaty(1, give=gifts, receive=["Embassy"]))
        assert t.game.player.gold == gold - 20
        assert "Flight" in t.game.rivals[1].techs
        at_war(t)


@every_version
def test_two_humans_make_and_unmake_an_alliance(version):
    with stage(version) as t, c.connect(t.server.port, user="other") as other:
        ours, theirs = t.row(2)
        t.create("Warriors", ours)
        t.create("Warriors", theirs, owner=1)
        other.start(player=1)
        done(t, c.ProposeTreaty(1, "Peace"))
        done(t, c.DeclineTreaty(1))
        proposal = c.ProposeTreaty(1, "Alliance", give=[("Gold", 7), "Vision"])
        done(t, proposal)
        assert t.client.talks == {1: proposal}
        other.figures()
        assert other.talks == {0: c.ProposeTreaty(0, "Alliance", receive=proposal.give)}
        assert other.give(c.AcceptTreaty(0))
        assert other.game.rivals[0].gives_vision
        t.client.figures()
        done(t, c.CancelTreaty(1, "Vision"))
        other.figures()
        assert (other.game.rivals[0].gives_vision, t.game.relation(1)) == (False, "Alliance")
        done(t, c.CancelTreaty(1))
        assert t.game.relation(1) == "Armistice"


@every_version
def test_spies_bribe_steal_and_sabotage(version):
    with stage(version, settings={"gold": 0, "diplchance": 100}) as t:
        field, ours, theirs = t.row(3)
        spies = [t.create("Spy", ours) for _ in range(9)]
        city, guard = t.city(theirs, owner=1), t.create("Phalanx", field, owner=1)
        t.learn("Pottery", owner=1)
        with t.edit() as scene:
            scene.build(city.id, "Temple", "Granary", "Barracks")
            scene.relate(1, "War", embassy=True)
        spy = spies.pop()
        price = t.client.legal_actions(spy, guard)["Bribe Unit"].price
        assert "gold" in reason(t, c.Perform(spy, "Bribe Unit", guard))
        t.pay(price)
        done(t, c.Perform(spy, "Bribe Unit", field))
        assert (t.unit("Phalanx").position, t.game.player.gold) == (field, 0)

        steal = "Targeted Steal Tech Escape Expected"
        assert "needs a tech" in reason(t, c.Perform(spies[0], steal, theirs))
        assert "did you mean 'Bribe Unit'" in reason(t, c.Perform(spies[0], "Bribe", theirs))
        while "Pottery" not in t.game.player.techs:
            done(t, c.Perform(spies.pop(), steal, theirs, "Pottery"))
        scout = spies.pop()
        done(t, c.Perform(scout, "Investigate City", theirs))
        while "Granary" in t.game.foreign_cities[city.id].buildings:
            done(
                t,
                c.Perform(
                    t.create("Spy", ours), "Targeted Sabotage City Escape", theirs, "Granary"
                ),
            )
            done(t, c.Perform(t.create("Spy", ours), "Investigate City", theirs))
        assert {"Temple", "Barracks"} <= t.game.foreign_cities[city.id].buildings
        with pytest.raises(NotFound, match="no unit 9999"):
            t.client.legal_actions(9999)


@every_version
@pytest.mark.parametrize(
    ("ruleset", "weapon", "spent"),
    [
        ("classic", "Cruise Missile", True),
        ("classic", "Nuclear", True),
        ("civ2civ3", "Bomber", False),
    ],
)
def test_an_attack_takes_the_form_that_is_legal(version, ruleset, weapon, spent):
    with stage(version, ruleset=ruleset) as t:
        empty, ours, theirs = t.row(3)
        unit = t.create(weapon, ours)
        enemy = t.create("Warriors", theirs, owner=1)
        at_war(t)
        assert "no unit is seen" in reason(t, c.Attack(unit, empty))
        done(t, c.Attack(unit, theirs))
        assert (unit not in t.game.units) == spent
        assert enemy not in t.game.foreign_units or t.game.foreign_units[enemy].hp < 10


@every_version
def test_a_road_is_pillaged_and_a_unit_dropped_by_parachute(version):
    with stage(version) as t:
        base, road, *_, far = t.row(5)
        t.paint("Plains", road, extras=["Road"])
        raider = t.create("Horsemen", road)
        assert "has no Mine" in reason(t, c.Perform(raider, "Pillage", sub_target="Mine"))
        done(t, c.Perform(raider, "Pillage", sub_target="Road"))
        t.client.end_turn()
        assert "Road" not in t.game.map.tiles[road].extras
        t.city(base)
        jumper = t.create("Paratroopers", base)
        drop = next(name for name in t.client.legal_actions(jumper, far) if "Paradrop" in name)
        done(t, c.Perform(jumper, drop, far))
        assert t.game.units[jumper].position == far


@every_version
def test_a_spaceship_is_launched_and_wins(version, tmp_path):
    with stage(version) as t:
        t.found()
        assert "no part" in reason(t, c.LaunchSpaceship())
        with t.edit() as scene:
            scene.spaceship(0)
        ship = t.game.player.spaceship
        assert (ship.state, ship.structurals, ship.success_pct > 0) == ("started", 32, True)
        done(t, c.LaunchSpaceship())
        saved = t.server.save(tmp_path / "launched.sav.gz")
        for ship in (t.game.player.spaceship, load_game(saved, 1).rivals[0].spaceship):
            assert (ship.state, ship.launch_year, ship.fuel) == ("launched", t.game.year, 1)
        assert t.client.winners is None
        assert not all(t.client.end_turn() for _ in range(20))
        assert t.client.winners == {0}


@every_version
def test_nobody_wins_by_reaching_the_last_turn(version):
    with table(version, rivals=1, settings={"endturn": 1}) as t:
        assert not t.client.end_turn()
        assert t.client.winners == frozenset()


@every_version
def test_a_refusal_gives_the_reason_that_the_ruleset_knows(version):
    with stage(version) as t:
        _, here, dry, sea = t.row(4)
        t.paint("Ocean", sea)
        city, worker = t.city(here), t.create("Workers", dry)
        t.learn("Map Making", "Gunpowder", "Rocketry", "Nuclear Fission", "Space Flight")
        refusals = {
            c.Produce(city.id, "Temple"): "Temple needs the tech Ceremonial Burial",
            c.Produce(city.id, "Bank"): "Bank needs the tech Banking and the building Marketplace",
            c.Produce(city.id, "Palace"): "Palace",
            c.Produce(city.id, "Warriors"): "obsolete, now that we can build Musketeers",
            c.Produce(city.id, "Trireme"): "next to no terrain that Trireme can enter",
            c.Produce(city.id, "Nuclear"): "needs the building Manhattan Project",
            c.Produce(city.id, "Space Structural"): "needs the building",
            c.Produce(city.id, "Leader"): "Leader cannot be built",
            c.Research("Flight"): "Flight needs the tech Combustion and the tech Theory of Gravity",
            c.ChangeGovernment("Monarchy"): "Monarchy needs the tech Monarchy",
            c.Sell(city.id, "Temple"): "has no Temple",
            c.Work(worker, "Railroad"): "Railroad needs the tech Railroad",
            c.Move(worker, [sea]): "Workers cannot enter Ocean",
            c.FoundCity(worker): "Found City by Workers needs the unit flag Cities",
        }
        done(t, c.Produce(city.id, "Musketeers"))
        for order, words in refusals.items():
            assert words in reason(t, order)
