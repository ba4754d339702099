"""Every built-in kind of action is chosen and carried out on a real server, with its effect."""

import contextlib
import re
import types
from importlib.resources import files
from pathlib import Path

import attrs
import pytest

from freeciv_tms import client as orders
from freeciv_tms import facts
from freeciv_tms.advisor import best_together
from freeciv_tms.agent import Agent, Style
from freeciv_tms.economy import Economy
from freeciv_tms.engine import ANY, Pack, when
from freeciv_tms.game import Production, load_game
from freeciv_tms.terrain import Settling
from tests.client.tables import stage, table
from tests.game.saves import with_human
from tests.servers import program

pytestmark = pytest.mark.server

RIOT = "Yekaterinburg"


def carry_out(t, kind, *, where=lambda action: True, until=None, **options):
    """Have the agent take the packs' best plan of one kind, whatever it is worth, and no other.

    With `until`, it plays on until that holds of the action.
    """
    picked = []

    def pick(proposals, kb):
        actions = [each.action for each in proposals]
        picked.extend([] if picked else [a for a in actions if type(a) is kind and where(a)][:1])
        for action in picked:
            links = kb.query(facts.DependsOn(action, ANY))
            picked.extend(link.other for link in links if link.other not in picked)
        wanted = [
            attrs.evolve(each, worth=1, costs={}) for each in proposals if each.action in picked
        ]
        return best_together(wanted, kb)

    agent = Agent(t.client, decider=pick, **options)
    log = agent.play_turn()
    assert picked, f"no pack proposes {kind.__name__}"
    for _ in range(20):
        if until is None or until(picked[0]):
            break
        t.client.end_turn()
        log += agent.play_turn()
    assert until is None or until(picked[0])
    assert log and not [each for each in log if each.failure]
    return picked[0]


def proposing(action):
    """For the kinds of action that are left to users' packs."""
    pack = Pack("mine")

    @pack.rule
    def wish():
        """It is wished for."""
        return when(facts.Turn(ANY)).then(facts.Plan(action))

    return {"packs": [pack]}


# The sample game


@pytest.fixture
def sample(tmp_path):
    save = files("freeciv_tms.game") / "data" / "sample.sav.xz"
    with (
        orders.private_server(
            program=program(), save=with_human(tmp_path, save, load_game().player.number)
        ) as server,
        orders.connect(server.port) as client,
    ):
        client.start()
        yield types.SimpleNamespace(client=client)


def city(t, name=RIOT):
    return t.client.game.city(name)


def report(t, name=RIOT):
    return Economy(t.client.game).city(name).report


def stir_up(t):
    """Put every citizen on the land, where they riot."""
    workable = sorted(Economy(t.client.game).city(RIOT).workable)
    assert t.client.give(orders.Arrange(city(t).id, workable[: city(t).size]))
    assert report(t).disorder


def test_a_city_changes_its_production_and_queues_more(sample):
    def is_new(action):
        return attrs.astuple(action)[1] != city(sample, action.city).production.name

    train = carry_out(sample, facts.Train, where=is_new)
    assert city(sample, train.city).production == Production("unit", train.unit_type)
    stir_up(sample)
    carry_out(sample, facts.Build, where=lambda action: action == facts.Build(RIOT, "Temple"))
    assert city(sample).production == Production("building", "Temple")
    queue = carry_out(sample, facts.Worklist, tune={"worklist.notice_turns": 100})
    assert tuple(item.name for item in city(sample, queue.city).worklist) == queue.buildings


def test_a_purchase_is_paid_for(sample):
    gold = sample.client.game.player.gold
    buy = carry_out(sample, facts.Buy)
    bought = Economy(sample.client.game).city(buy.city)
    assert bought.city.production.name == buy.item
    assert bought.city.shield_stock >= bought.build_cost(bought.city.production)
    assert sample.client.game.player.gold < gold


def test_citizens_are_moved_and_rearranged(sample):
    stir_up(sample)
    move = carry_out(sample, facts.Reassign, where=lambda action: action.city == RIOT)
    assert move.old not in city(sample).worked
    assert city(sample).specialists[move.new] == 1
    stir_up(sample)
    best = carry_out(sample, facts.Arrange, where=lambda action: action.city == RIOT)
    assert city(sample).worked == set(best.tiles)
    assert not report(sample).disorder


def test_a_neighbour_leaves_a_tile_before_it_is_taken(sample):
    game = sample.client.game
    ours, tile = next(
        (one, tile)
        for one in game.cities.values()
        for other in game.cities.values()
        for tile in sorted(other.worked)
        if other is not one and tile in game.map.grid.within(one.position, one.radius_sq)
    )
    move = facts.Reassign(ours.name, min(ours.worked), tile)
    carry_out(sample, facts.Reassign, **proposing(move))
    assert [each.id for each in sample.client.game.cities.values() if tile in each.worked] == [
        ours.id
    ]


def test_a_revolt_and_a_famine_are_mended(sample):
    stir_up(sample)
    carry_out(sample, facts.MendRevolt, **proposing(facts.MendRevolt(RIOT)))
    assert not report(sample).disorder
    assert sample.client.give(orders.Arrange(city(sample).id, []))
    assert report(sample).surplus.food < 0
    carry_out(sample, facts.MendFamine, **proposing(facts.MendFamine(RIOT)))
    assert report(sample).surplus.food >= 0


def test_citizens_favour_an_output(sample):
    surpluses = []
    for weights in ((9, 1, 1), (1, 9, 1)):
        carry_out(sample, facts.Favour, **proposing(facts.Favour("Tver", *weights)))
        surpluses.append(report(sample, "Tver").surplus)
    assert surpluses[0].food > surpluses[1].food and surpluses[0].shield < surpluses[1].shield


def test_rates_are_set(sample):
    assert sample.client.give(orders.SetRates(tax=30, luxury=70, science=0))
    rates = carry_out(sample, facts.SetRates)
    assert sample.client.game.player.rates == attrs.astuple(rates) != (30, 70, 0)


# A new game


def test_research_begins_a_scout_explores_and_a_city_is_founded():
    with table(seed=104) as t:
        known = len(t.game.map.tiles)
        carry_out(t, facts.Explore)
        assert len(t.game.map.tiles) > known
        settle = carry_out(t, facts.Settle, until=lambda action: t.game.city_at(action.site))
        assert settle.unit not in t.game.units
        tech = carry_out(t, facts.Research).tech
        assert t.game.player.researching in t.game.ruleset.path_to(tech)
        assert tech in (t.game.player.research_goal, t.game.player.researching)


# A town, set up for the purpose


@contextlib.contextmanager
def town(terrain="Grassland", extras=(), *, size=1, government=None, first=None):
    """A city of ours amid one kind of land. `first` is the terrain of one tile beside it."""
    with stage(settings={"techlevel": 0}) as t:
        t.line = t.row(5)
        centre = t.line[2]
        t.paint(terrain, *set(t.game.map.grid.within(centre, 5)) - {centre}, extras=extras)
        if first:
            t.paint(first, t.line[1])
        t.town = t.city(centre)
        if size > 1 or government:
            with t.edit() as scene:
                scene.grow(t.town.id, size)
                scene.set(t.game.player.number, "government_name", f'"{government or "Despotism"}"')
        yield t


def work(t, kind, until, **options):
    t.create("Engineers", t.town.position, veteran=3)
    return carry_out(t, kind, until=lambda job: until(job, t.game.map.tiles[job.tile]), **options)


def test_a_tile_is_improved_and_another_cleaned():
    with town() as t:
        work(t, facts.Improve, lambda job, tile: job.extra in tile.extras)
        t.paint("Grassland", t.line[3], extras=["Pollution"])
        work(t, facts.Clean, lambda job, tile: "Pollution" not in tile.extras)


def test_a_tile_is_improved_twice():
    with town("Forest", government="Monarchy") as t:
        t.learn("Railroad")
        twice = work(t, facts.ImproveTwice, lambda job, tile: job.first in tile.extras)
        rest = facts.Improve(twice.city, twice.tile, twice.extra)  # The plan that follows on.
        work(
            t, facts.Improve, lambda job, tile: job.extra in tile.extras, where=lambda a: a == rest
        )


def test_a_free_tile_is_improved_for_a_citizen_to_move_to():
    with town("Hills", first="Forest", government="Monarchy") as t:
        work(
            t,
            facts.ImproveAndMove,
            lambda job, tile: job.extra in tile.extras,
            tune={"tiles.unworked_share": 0},
        )


def test_terrain_is_changed():
    with town("Swamp") as t:
        tune = {"tiles.reshape_points": 0, "citizens.specialists": 0}
        work(t, facts.ChangeTerrain, lambda job, tile: tile.terrain == job.terrain, tune=tune)


def test_a_revolution_brings_a_better_government():
    with town(extras=["Irrigation", "Road"], size=3) as t:
        t.learn("Monarchy")
        carry_out(
            t,
            facts.Revolution,
            until=lambda action: t.game.player.government == action.government != "Despotism",
            tune={"government.margin": 0},
        )


def test_a_city_celebrates():
    with town(extras=["Road"], size=3, government="Republic") as t:
        assert t.client.give(orders.SetRates(tax=0, luxury=80, science=20))
        assert t.client.give(orders.Arrange(t.town.id, []))
        carry_out(t, facts.Celebrate, **proposing(facts.Celebrate(t.town.name)))
        t.client.end_turn()
        assert report(t, t.town.name).celebrating
        assert report(t, t.town.name).surplus.food > 0


def test_units_guard_join_and_retire():
    with town(government="Republic") as t:
        guard = t.create("Warriors", t.line[0])

        def stands_guard(action):
            unit = t.game.units[guard]
            return unit.position == t.town.position and unit.activity.startswith("fortif")

        carry_out(t, facts.Garrison, where=lambda action: action.unit == guard, until=stands_guard)

        *_, idle = (t.create("Warriors", t.town.position, home=t.town.id) for _ in range(4))
        carry_out(t, facts.Disband, where=lambda action: action.unit == idle)
        assert idle not in t.game.units

        settler, size = t.create("Settlers", t.town.position), t.game.cities[t.town.id].size
        nowhere = Style(settling=Settling(scorer=lambda survey, site: None))
        carry_out(t, facts.Join, where=lambda action: action.unit == settler, style=nowhere)
        assert t.game.cities[t.town.id].size == size + 1


def test_an_enemy_is_attacked_and_treaties_are_refused_and_signed():
    with stage() as t, orders.connect(t.server.port, user="other") as other:
        ours, theirs = t.row(2)
        t.create("Armor", ours, veteran=3)
        victim = t.create("Warriors", theirs, owner=1, hp=1)
        assert carry_out(t, facts.Attack).tile == theirs
        assert victim not in t.game.foreign_units

        other.start(player=1)
        assert other.give(orders.ProposeTreaty(0, "Peace", receive=[("Gold", 1)]))
        t.client.figures()
        carry_out(t, facts.RefuseTreaty)
        assert (t.client.talks, t.game.relation(1)) == ({}, "War")
        other.figures()
        assert other.give(orders.ProposeTreaty(0, "Cease-fire"))
        t.client.figures()
        carry_out(t, facts.SignTreaty)
        assert t.game.relation(1) == "Cease-fire"


def test_a_spaceship_that_is_complete_is_launched():
    with stage() as t:
        t.found()
        with t.edit() as scene:
            scene.spaceship(0)
        carry_out(
            t, facts.LaunchSpaceship, tune={"space_race.structurals": 1, "space_race.components": 2}
        )
        assert t.game.player.spaceship.state == "launched"


def test_a_town_sells_upgrades_rehomes_and_helps_its_wonder():
    with town() as t:
        name, here = t.town.name, t.town.position
        soldier, caravan = t.create("Warriors", here), t.create("Caravan", here)
        t.learn("Bronze Working", "Feudalism")
        t.pay(500)
        with t.edit() as scene:
            scene.build(t.town.id, "Temple")
        carry_out(t, facts.Sell, **proposing(facts.Sell(name, "Temple")))
        assert "Temple" not in city(t, name).buildings
        carry_out(t, facts.Upgrade, **proposing(facts.Upgrade(soldier, "Pikemen")))
        assert t.game.units[soldier].type == "Pikemen"
        guard = t.create("Pikemen", here, home=t.city(t.line[0]).id)
        carry_out(t, facts.Rehome, **proposing(facts.Rehome(name, guard)))
        assert t.game.units[guard].home == t.town.id
        assert t.client.give(orders.Produce(t.town.id, Production("building", "Colossus")))
        stock = city(t, name).shield_stock
        carry_out(t, facts.HelpWonder, **proposing(facts.HelpWonder(name, caravan)))
        assert city(t, name).shield_stock > stock
        agent, more = Agent(t.client), [t.create("Caravan", here) for _ in range(2)]
        last, late = (agent.carry_out(facts.HelpWonder(name, each)) for each in more)
        assert last.outcomes and (late.outcomes, late.failure) == ((), "")


def test_a_route_is_opened_a_city_taken_and_a_cease_fire_proposed():
    with stage(settings={"trademindist": 1}) as t:
        start, _, _, end, _, ours, theirs = t.row(7)
        home, partner = t.city(start), t.city(end)
        caravan = t.create("Caravan", end, home=home.id)
        carry_out(t, facts.OpenRoute, **proposing(facts.OpenRoute(partner.name, caravan)))
        assert city(t, home.name).trade_routes

        tank, prize = t.create("Armor", ours), t.city(theirs, owner=1)
        with t.edit() as scene:
            scene.grow(prize.id, 3)
            scene.relate(1, "War")
        carry_out(t, facts.Conquer, **proposing(facts.Conquer(tank, theirs)))
        assert prize.id in t.game.cities

        with orders.connect(t.server.port, user="other") as other:
            other.start(player=1)
            offer = facts.ProposeTreaty(t.game.rivals[1].name, "Cease-fire", 0)
            carry_out(t, facts.ProposeTreaty, **proposing(offer))
            other.figures()
            assert other.talks[0].pact == "Cease-fire"


def test_a_settler_is_ferried_to_an_island_and_founds_a_city():
    with stage() as t:
        port, *sea, island = line = t.row(5)
        around = {near for tile in line for near in t.game.map.grid.within(tile, 8)}
        t.paint("Ocean", *sorted(around - {port, island}))
        t.city(port)
        ship, settler = t.create("Trireme", sea[1]), t.create("Settlers", port)
        only_there = Settling(scorer=lambda survey, site: 50 if site == island else None, nearest=1)
        style = Style(settling=only_there)

        def with_ship(action):
            return action.unit == ship

        carry_out(t, facts.Sail, where=with_ship, style=style)
        assert t.game.map.grid.distance(t.game.units[ship].position, port) == 1
        carry_out(t, facts.Embark, style=style)
        assert t.game.units[settler].transported_by == ship
        list(Agent(t.client, style=style).play(t.game.turn + 5))
        assert t.game.city_at(island).id in t.game.cities


def test_no_kind_of_action_is_left_out_here():
    kinds = [name for name in facts.__all__ if isinstance(getattr(facts, name), type)]
    actions = {name for name in kinds if issubclass(getattr(facts, name), facts.Action)}
    source = Path(__file__).read_text(encoding="utf-8")
    tested = set(re.findall(r"\(\s*(?:t|sample),\s+facts\.(\w+)", source))
    assert actions - tested == {"Action"}
