import attrs
from hypothesis import given, settings
from hypothesis import strategies as st

from freeciv_tms.terrain import QualitativeMap
from tests.terrain.worlds import world


def test_blobs_are_connected_stretches_of_one_class_with_their_edges():
    blobs = QualitativeMap(world("~~~~~~~ ~..p~.~ ~...~~~ ~...^f~ ~~~~~~~")).blobs
    assert [(b.kind, b.name, len(b.tiles)) for b in blobs] == [
        ("ocean", (0, 0), 23),
        ("plain", (1, 1), 9),
        ("wall", (4, 3), 2),
        ("plain", (5, 1), 1),
    ]
    assert blobs[1].tiles - blobs[1].edge == {(2, 2)}


def test_the_six_frontier_categories():
    frontier = QualitativeMap(world("~~~...^^^...r ?????????????")).frontier
    assert [frontier[x, 1] for x in (1, 2, 4, 5, 7, 12)] == [
        "middle ocean", "coast", "middle plain", "wall", "middle wall", "river",
    ]  # fmt: skip


def test_an_isthmus_is_a_choke_point_and_a_bay_is_not():
    assert (3, 1) in QualitativeMap(world("...~... ....... ...~...")).choke_points
    assert not QualitativeMap(world("...~... ....... ....... ....... .......")).choke_points


def test_a_diagonal_neck_is_a_choke_point():
    map = QualitativeMap(world("...~~~~ ...~~~~ ...~~~~ ~~~.~~~ ~~~~... ~~~~... ~~~~..."))
    assert map.choke_points >= {(2, 2), (3, 3), (4, 4)}
    assert (0, 0) not in map.choke_points


def test_a_pass_two_wide_between_walls():
    map = QualitativeMap(world("...^... ...^... ...^... ....... ....... ...^... ...^..."))
    assert map.choke_points == {(3, 3), (3, 4)}
    assert [wall.name for wall in map.walls] == [(3, 0)]
    assert map.corridors == ()


def test_a_long_neck_is_a_corridor():
    [corridor] = QualitativeMap(world("...~~~~... .......... ...~~~~...")).corridors
    assert corridor == {(3, 1), (4, 1), (5, 1), (6, 1)}


def test_the_unknown_makes_no_choke_point():
    assert not QualitativeMap(world("...?... ....... ...?...")).choke_points


pictures = st.lists(st.text("~~..^r?", min_size=8, max_size=8), min_size=6, max_size=6)
strokes = st.tuples(st.integers(0, 7), st.integers(0, 5), st.sampled_from("~.^r?"))


@settings(max_examples=25, deadline=None)
@given(pictures, st.lists(st.lists(strokes, max_size=4), max_size=4), st.booleans())
def test_an_updated_map_equals_a_new_one(rows, turns, hexagons):
    def seen(map):
        return map.blobs, dict(map.frontier), map.choke_points, map.walls, map.corridors

    def drawn():
        return world(" ".join(rows), hex=hexagons, iso=hexagons, wrap_x=True)

    map = QualitativeMap(drawn())
    seen(map)
    for changes in turns:
        for x, y, sign in changes:
            rows[y] = rows[y][:x] + sign + rows[y][x + 1 :]
        map.update(drawn())
        assert seen(map) == seen(QualitativeMap(drawn()))


def test_sprawl_follows_cities_won_and_lost():
    both = world("..........", cities=[(0, 0), (9, 0)])
    one = attrs.evolve(both, cities={100: both.cities[100]})
    map, sprawls = QualitativeMap(one), []
    for game in (one, both, one):
        map.update(game)
        sprawls.append(map.sprawl((7, 0)))
    assert sprawls == [7, 2, 7]
