"""Many answers at once, and grids in other processes."""

import copy
import pickle
import sys

import dungeon3d
import joblib
import numpy as np
import pytest
from oracle import RULES, scipy_field

# Format version 1.
STORED = (
    "8004956b000000000000008c0f64756e67656f6e33642e5f67726964948c04477269649493942981947d948c065f63656c6c"
    "7394433c64756e67656f6e01030001020100000000000000020000000000000002000000000000000b000000000000000000"
    "803f000020400000000047d5c0299473622e"
)

STORED_WITH_OPTIONS = (
    "800495b6000000000000008c0f64756e67656f6e33642e5f67726964948c04477269649493942981947d94288c085f6f7074"
    "696f6e73947d94288c0c636f6e6e6563746976697479944b088c07636f726e657273948c0561766f6964948c077370616369"
    "6e67945d94284b015d94284b024b0965658c0774687265616473944b01758c065f63656c6c7394433064756e67656f6e0101"
    "0001020100000000000000020000000000000002000000000000000d000000000000008c19f6829475622e"
)


def seeded(shape, weighted):
    random = np.random.default_rng(4)
    mask = random.random(shape) < 0.6
    costs = random.integers(0, 6, shape) if weighted else np.ones(shape)
    grid = dungeon3d.Grid(np.ma.array(costs, mask=~mask), weighted=True) if weighted else dungeon3d.Grid(mask)
    return mask, costs, grid, random.permutation(np.argwhere(mask))


def only(shape, cells):
    mask = np.zeros(shape, bool)
    mask[tuple(np.transpose(cells))] = True
    return mask


def as_floats(distances):
    return np.where(distances < 0, np.inf, distances)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("shape", "rule"), RULES)
def test_routes_and_distances_with_shared_ends(shape, rule, weighted):
    mask, costs, grid, cells = seeded(shape, weighted)
    roots, tips = cells[:2], cells[:150]
    fields = [scipy_field(mask, only(shape, [root]), costs=costs, **rule)[tuple(tips.T)] for root in roots]
    mixed = np.arange(len(tips)) % 2
    for starts, ends, expected in [(roots[0], tips, fields[0]), (tips, tuple(roots[1]), fields[1]), (roots[mixed], tips, np.choose(mixed, fields))]:
        np.testing.assert_allclose(as_floats(grid.distances(starts, ends, **rule)), expected, rtol=1e-6)
        for route, start, end, least in zip(grid.routes(starts, ends, **rule), *np.broadcast_arrays(starts, ends), expected, strict=True):
            assert (route is None) == np.isinf(least)
            if route is not None:
                moves, along = np.diff(route, axis=0), costs[tuple(route.T)]
                assert (route[[0, -1]] == [start, end]).all() and mask[tuple(route.T)].all() and (abs(moves) <= 1).all()
                assert np.linalg.norm(moves * (rule["spacing"] or 1), axis=1) @ (along[1:] + along[:-1]) / 2 == pytest.approx(least)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("shape", "rule"), RULES)
def test_nearest(shape, rule, weighted):
    mask, costs, grid, cells = seeded(shape, weighted)
    fields = np.array([scipy_field(mask, only(shape, [cell]), costs=costs, **rule) for cell in cells[:6]])
    field, index = grid.nearest(cells[:6], **rule)
    assert index.dtype == np.int32 and ((index == -1) == np.isinf(fields.min(0))).all()
    np.testing.assert_allclose(as_floats(field), fields.min(0), rtol=1e-6)
    np.testing.assert_allclose(np.choose(index.clip(0), fields), fields.min(0), rtol=1e-6)
    assert (grid.nearest(cells[:6], **rule)[1] == index).all()


@pytest.mark.parametrize("shape", [(9, 130), (70, 5, 3), (4, 9, 200)])
def test_boxes_and_masks_are_edited_as_in_numpy(shape):
    mask, _, grid, _ = seeded(shape, False)
    some, everywhere = np.random.default_rng(5).random(shape) < 0.3, np.argwhere(np.ones(shape))
    for cells, value in [(np.s_[1:, ..., 2:-1], False), (some, True), (np.asfortranarray(~some), False), (np.s_[..., 2], True), (np.s_[::2], False), (np.s_[1::3, ..., ::-2], True), (np.s_[..., 3::67], False), (..., False)]:
        grid[cells] = mask[cells] = value
        assert (grid[everywhere] == mask.ravel()).all()


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [(30, 70), (1, 30, 70), (300, 40, 3)])
def test_a_grid_survives_pickling_and_deep_copying(shape, weighted):
    mask, _, grid, cells = seeded(shape, weighted)
    everywhere = np.argwhere(np.ones(shape))
    assert len(pickle.dumps(grid)) < 200 + mask.size / 8 + 4 * weighted * mask.sum()
    for other in (pickle.loads(pickle.dumps(grid)), copy.deepcopy(grid)):
        assert other.shape == shape and (other[everywhere] == grid[everywhere]).all()
        other[...] = False
    assert grid.distance(tuple(cells[0]), tuple(cells[0])) == 0


def test_damaged_bytes_are_refused():
    grid = seeded((5, 9), True)[2]
    whole, cells = pickle.dumps(grid), grid.__getstate__()["_cells"]
    first = whole.index(cells)
    for at in range(first, first + len(cells)):
        with pytest.raises(ValueError):
            pickle.loads(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])


def test_a_stored_pickle_still_opens():
    grid = pickle.loads(bytes.fromhex(STORED))
    assert grid.shape == (2, 2) and grid[[(0, 0), (0, 1), (1, 0), (1, 1)]].tolist() == [1, 2.5, np.inf, 0]


def test_other_processes_give_the_same_answers():
    _, _, grid, cells = seeded((9, 12, 20), True)
    found = joblib.Parallel(2)(joblib.delayed(grid.distances)(cell, cells) for cell in cells[:2])
    assert np.array_equal(found, [grid.distances(cell, cells) for cell in cells[:2]])


@pytest.mark.parametrize(("cells", "message"), [([], "at least one"), (np.ones((2, 2), bool), "argwhere"), (np.s_[0, :], "slice"), ([(0, 0, 0)], "2 coordinates")])
def test_nearest_says_what_is_wrong_with_its_cells(cells, message):
    with pytest.raises((TypeError, ValueError), match=message):
        dungeon3d.Grid(np.ones((2, 2), bool)).nearest(cells)


def copies(grid):
    return [grid, copy.copy(grid), copy.deepcopy(grid), pickle.loads(pickle.dumps(grid))]


def test_a_grid_keeps_its_options_and_a_call_overrides_them():
    cells, spacing = np.array([[True, False], [True, True]]), np.array([3.0, 4.0])
    original = dungeon3d.Grid(cells, connectivity=8, corners="avoid", spacing=spacing, threads=1)
    spacing[:] = 1
    for grid in copies(original):
        assert grid.distance((0, 0), (1, 1)) == grid.distances((0, 0), (1, 1)) == grid.distance_field((0, 0))[1, 1] == 7
        assert len(grid.route((0, 0), (1, 1))) == len(grid.routes((0, 0), (1, 1))[0]) == 3
        assert grid.nearest([(0, 0)])[0][1, 1] == 7
        assert grid.distance((0, 0), (1, 1), corners="cut") == 5
        assert repr(grid.distance((0, 0), (1, 1), connectivity=4, spacing=None)) == "2"
        assert [grid.measure()[0][name] for name in ("connectivity", "corners", "shortest")] == [8, "avoid", 3]
    for grid in copies(dungeon3d.Grid(cells, spacing=(1, np.array([2, 9])))):
        assert grid.distance((0, 0), (1, 1)) == 10
    assert dungeon3d.Grid(cells).measure()[0]["connectivity"] == 26


@pytest.mark.parametrize("wrong", [{"connectivity": 5}, {"corners": "skip"}, {"spacing": (1, 2, 3)}, {"spacing": (1, [1])}, {"threads": 0}])
def test_a_grid_refuses_wrong_options_at_once(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong))):
        dungeon3d.Grid(np.ones((2, 2), bool), **wrong)


def test_a_stored_pickle_keeps_its_options():
    grid = pickle.loads(bytes.fromhex(STORED_WITH_OPTIONS))
    assert grid.distance((0, 0), (1, 1)) == 10
    assert grid.distance((0, 0), (1, 1), corners="cut") == pytest.approx((1 + 5.5**2) ** 0.5)


def test_its_size_counts_its_cells():
    ones = np.ones((400, 400), bool)
    assert 20_000 < sys.getsizeof(dungeon3d.Grid(ones)) < 21_000
    assert 660_000 < sys.getsizeof(dungeon3d.Grid(ones, weighted=True)) < 661_000
