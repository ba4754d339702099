import pytest
from hypothesis import given
from hypothesis import strategies as st

from freeciv_tms.game import Grid

grids = st.builds(
    Grid,
    st.integers(8, 12).map(lambda half: 2 * half),
    st.integers(8, 12).map(lambda half: 2 * half),
    iso=st.booleans(),
    hex=st.booleans(),
    wrap_x=st.booleans(),
    wrap_y=st.booleans(),
)
places = st.tuples(st.integers(0, 15), st.integers(0, 15))


@pytest.mark.parametrize("iso", [False, True])
@pytest.mark.parametrize(("hex", "counts"), [(False, (8, 4, 21)), (True, (6, 6, 19))])
def test_neighbours_and_a_citys_reach(iso, hex, counts):
    grid, centre = Grid(20, 20, iso=iso, hex=hex), (10, 10)
    found = grid.neighbours(centre), grid.cardinal_neighbours(centre), grid.within(centre, 5)
    assert tuple(map(len, found)) == counts


def test_an_isometric_row_is_half_a_tile_high():
    grid = Grid(20, 20, iso=True)
    assert set(grid.cardinal_neighbours((5, 4))) == {(4, 3), (5, 3), (4, 5), (5, 5)}
    assert set(grid.cardinal_neighbours((5, 5))) == {(5, 4), (6, 4), (5, 6), (6, 6)}
    assert grid.direction((5, 4), (5, 2)) == 0


def test_only_a_wrapped_edge_can_be_crossed():
    grid = Grid(20, 20, wrap_x=True)
    assert (grid.distance((0, 0), (19, 0)), grid.distance((0, 0), (0, 19))) == (1, 19)
    assert grid.offset((0, 0), 0, -1) is None
    with pytest.raises(ValueError, match="not next to"):
        grid.direction((0, 0), (0, 19))


@given(grids, places, places)
def test_a_vector_leads_to_its_end(grid, start, end):
    assert grid.offset(start, *grid.vector(start, end)) == end


@given(grids, places, st.integers(0, 10))
def test_a_radius_holds_the_tiles_at_that_distance(grid, centre, radius_sq):
    expected = {p for p in grid.positions() if grid.sq_distance(centre, p) <= radius_sq}
    assert set(grid.within(centre, radius_sq)) == expected
    assert grid.within(centre, radius_sq)[0] == centre


@given(grids, places)
def test_neighbours_are_one_step_away_in_opposite_directions(grid, here):
    for there in grid.neighbours(here):
        assert grid.distance(here, there) == 1
        assert grid.direction(here, there) + grid.direction(there, here) == 7
