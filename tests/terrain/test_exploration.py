import pytest

from freeciv_tms.advisor import TerrainObserver
from freeciv_tms.facts import Unexplored
from freeciv_tms.terrain import Explorers, Exploring, QualitativeMap, Traveller
from tests.terrain.worlds import world


def traveller(game):
    return Traveller(QualitativeMap(game), game.units[1])


def paths(game, **style):
    return Explorers(QualitativeMap(game), Exploring(**style)).paths(game.units.values())


def test_a_road_is_worth_a_detour():
    game = world("=....= ======", units=[("Settlers", (0, 0))])
    assert traveller(game).route((5, 0)) == ((1, 1), (2, 1), (3, 1), (4, 1), (5, 0))
    assert traveller(game).turns_to((5, 0)) == 5 / 3


def test_an_explorer_ignores_terrain_and_a_rider_does_not():
    assert traveller(world(".^^^", units=[("Explorer", (0, 0))])).turns_to((3, 0)) == 1
    assert traveller(world(".^^^", units=[("Horsemen", (0, 0))])).turns_to((3, 0)) == 3


def test_no_way_leads_over_water_or_through_the_unknown():
    assert traveller(world(".~.", units=[("Warriors", (0, 0))])).route((2, 0)) is None
    assert traveller(world(".?.", units=[("Warriors", (0, 0))])).route((2, 0)) is None


def test_zones_of_control_stop_a_soldier():
    game = world("..... .....", units=[("Warriors", (0, 0))], enemies=[("Warriors", (2, 1))])
    assert traveller(game).route((4, 0)) is None


def test_the_defenceless_keep_out_of_an_enemys_reach():
    picture, enemies = "..... ..... ..... .....", [("Archers", (2, 0))]
    route = traveller(world(picture, units=[("Explorer", (0, 0))], enemies=enemies)).route((4, 0))
    assert all(y >= 2 for x, y in route if 1 <= x <= 3)


def test_a_good_tile_draws_desire_to_the_unknown_around_it():
    desire = Explorers(QualitativeMap(world("??W....??"))).influence()
    assert (desire[1, 0], desire[0, 0], desire[7, 0], desire[8, 0]) == (3 + 4, 4, 3, 0)


def test_the_explorer_heads_for_the_greater_gain():
    game = world("??W......??", units=[("Explorer", (5, 0))], cities=[(5, 0)])
    assert paths(game)[1][-1] == (2, 0)


def test_of_equal_gains_it_takes_the_one_nearer_home():
    game = world("?.........?", units=[("Explorer", (5, 0))], cities=[(8, 0)])
    assert paths(game)[1][-1] == (9, 0)


def test_two_explorers_share_the_work():
    game = world("?W.......?", units=[("Explorer", (4, 0)), ("Explorer", (3, 0))])
    assert {id: path[-1] for id, path in paths(game).items()} == {1: (8, 0), 2: (1, 0)}


def test_only_the_armed_or_the_bold_enter_huts():
    assert paths(world("..H", units=[("Explorer", (0, 0))])) == {}
    assert paths(world("..H", units=[("Explorer", (0, 0))]), bold=True)[1][-1] == (2, 0)
    assert paths(world("..H", units=[("Warriors", (0, 0))]))[1][-1] == (2, 0)


def test_an_explorer_stays_on_its_continent():
    assert paths(world("..~~.?", units=[("Explorer", (0, 0))])) == {}


def test_a_ship_explores_the_sea():
    assert paths(world("~~~? ....", units=[("Caravel", (0, 0))]))[1][-1] == (2, 0)


def test_the_path_wanders_for_gain():
    picture = "......WW? ......WW? ......WW? ......... ...?....."
    game = world(picture, units=[("Explorer", (0, 1))], cities=[(7, 3)])
    wandering, straight = paths(game)[1], paths(game, wander=0)[1]
    assert wandering[-1] == straight[-1]
    assert any(y == 3 for _, y in wandering)
    assert not any(y == 3 for _, y in straight)


def test_the_sweep_is_not_drawn_home():
    game = world("?.........?", units=[("Explorer", (4, 0))], cities=[(8, 0)])
    assert paths(game)[1][-1] == (9, 0)
    assert paths(game, sweep=True)[1][-1] == (1, 0)


def test_the_sweep_leaves_no_straggler_behind():
    picture = "~~~~~......??? ~?.........??? ~~~~~......??? ~~~~~......???"
    game = world(picture, units=[("Explorer", (6, 1))])
    assert paths(game)[1][-1][0] == 10
    assert paths(game, sweep=True)[1][-1] == (2, 1)


def test_sweepers_share_the_work_and_race_for_the_last_of_it():
    units = [("Explorer", (3, 0)), ("Explorer", (4, 0))]
    shared = paths(world("?.........?", units=units), sweep=True)
    assert {id: path[-1] for id, path in shared.items()} == {1: (1, 0), 2: (9, 0)}
    last = paths(world("?.........", units=units), sweep=True)
    assert {id: path[-1] for id, path in last.items()} == {1: (1, 0), 2: (1, 0)}


def test_the_sweep_enters_huts_and_keeps_to_its_continent():
    assert paths(world("..H", units=[("Explorer", (0, 0))]), sweep=True) == {}
    assert paths(world("..H", units=[("Explorer", (0, 0))]), sweep=True, bold=True)[1][-1] == (2, 0)
    assert paths(world("..~~.?", units=[("Explorer", (0, 0))]), sweep=True) == {}


@pytest.mark.parametrize(
    ("picture", "enemies", "told"),
    [
        ("......?", [], True),
        (".....H", [], True),
        ("..~~..?", [], False),
        ("......?", [("Warriors", (3, 0))], False),
    ],
)
def test_land_is_called_unexplored_only_where_it_can_be_reached(picture, enemies, told):
    game = world(picture, units=[("Warriors", (0, 0)), ("Warriors", (1, 0))], enemies=enemies)
    facts = [fact for fact in TerrainObserver(survey=False)(game) if isinstance(fact, Unexplored)]
    assert [fact.unit for fact in facts] == [1, 2] * told
    assert list(paths(game, sweep=True)) == [1, 2] * told
