"""Values as costs."""

import dungeon3d
import numpy as np
import pytest
from oracle import RULES, scipy_field
from skimage.graph import MCP_Geometric


@pytest.mark.parametrize("dtype", ["u1", ">i2", "<u8", "f2", ">f4", "f8"])
@pytest.mark.parametrize(("shape", "rule"), RULES[::3])
def test_fields_of_any_type_and_order(shape, rule, dtype):
    random = np.random.default_rng(1)
    values, starts = (random.random(shape) * 12).astype(dtype), random.random(shape) < 0.01
    expected = scipy_field(values <= 9, starts, costs=values, **rule)
    for array in (values, np.asfortranarray(values), np.repeat(values, 2, -1)[..., ::2]):
        field = dungeon3d.distance_field(array, starts, open="..=9", weighted=True, **rule)
        assert field.dtype == np.float32
        np.testing.assert_allclose(field, expected, rtol=1e-6)
    near = dungeon3d.distance_field(np.ma.masked_greater(values, 9), starts, weighted=True, max_distance=7.123, **rule)
    np.testing.assert_allclose(near, np.where(expected <= 7.123, expected, np.inf), rtol=1e-6)


def test_the_rule_is_that_of_scikit_image():
    costs = 10 ** np.random.default_rng(2).uniform(-6, 9, (30, 40, 50))
    expected = MCP_Geometric(costs, sampling=(2, 1, 0.5)).find_costs([(3, 4, 5)])[0]
    rule = {"weighted": True, "connectivity": 26, "spacing": (2, 1, 0.5)}
    np.testing.assert_allclose(dungeon3d.distance_field(costs, (3, 4, 5), **rule), expected, rtol=1e-6)
    assert dungeon3d.distance(costs, (-1, -1, -1), (3, 4, 5), **rule) == pytest.approx(expected[-1, -1, -1], rel=1e-6)


def test_edits_change_costs_and_rock():
    grid = dungeon3d.Grid([[1, 3, np.nan], [1, 1, 1]], weighted=True)
    assert grid[[(0, 1), (0, 2)]].tolist() == [3, np.inf]
    grid[0, 2] = 9.0
    assert grid.distance((0, 0), (0, 2)) == 8
    grid[1, :] = 0
    assert grid.distance((0, 0), (0, 2)) == 5
    grid[:, 1] = False
    assert grid.route((0, 0), (0, 2)) is None
    with pytest.raises(ValueError, match="cost"):
        grid[0, 0] = -1
    with pytest.raises(TypeError, match="a number for its cost"):
        grid[0, 1] = True
    assert (grid[0, 0], grid[0, 1]) == (1, np.inf)


def test_errors_name_the_way_out():
    with pytest.raises(ValueError, match=r"cell \(1, ?0\) has the negative cost -2.*open="):
        dungeon3d.Grid([[1, 1], [-2, 1]], weighted=True)
    assert dungeon3d.distance([[1, 1], [-2, 1]], (0, 0), (1, 1), weighted=True, open="0..") == 2
    with pytest.raises(ValueError, match="weighted=True"):
        dungeon3d.Grid(np.ones((2, 2)))


@pytest.mark.parametrize("scale, dtype", [(1e-50, "f8"), (1e-44, "f8"), (1e-44, "f4"), (1e50, "f8")])
def test_costs_and_fields_that_do_not_fit_a_float32_are_errors(scale, dtype):
    ones = np.ones((1, 3), dtype)
    with pytest.raises(ValueError, match="scale the costs"):
        dungeon3d.Grid(ones * scale, weighted=True)
    with pytest.raises(ValueError, match="negative cost"):
        dungeon3d.Grid(ones * -scale, weighted=True)
    with pytest.raises(ValueError, match="a cost must be"):
        dungeon3d.Grid(ones, weighted=True)[0, 0] = scale
    with pytest.raises(ValueError, match="another unit"):
        dungeon3d.distance_field(ones, (0, 0), weighted=True, spacing=scale)


@pytest.mark.parametrize("shape", [(16, 16, 16), (70, 9, 131), (130, 200), (140, 130, 120)])
def test_thin_objects_in_fortran_order_one_after_another(shape):
    random = np.random.default_rng(2)
    for threads in (None, None, 1, 3):
        walk = np.clip(random.integers(-1, 2, (150, len(shape))).cumsum(0) + np.array(shape) // 2, 0, np.array(shape) - 1)
        costs = np.full(shape, np.inf, np.float32, order="F")
        costs[tuple(walk.T)] = 1 + random.random(len(walk))
        box = tuple(slice(low, high + 1) for low, high in zip(walk.min(0), walk.max(0)))
        start = np.zeros(shape, bool)
        start[tuple(walk[0])] = True
        rule = {"connectivity": 3 ** len(shape) - 1, "corners": "cut", "spacing": None}
        for weighted in (True, False):
            expected = np.full(shape, np.inf)
            expected[box] = scipy_field(np.isfinite(costs[box]), start[box], **rule, costs=costs[box] if weighted else None)
            field = dungeon3d.distance_field(costs if weighted else np.isfinite(costs), start, weighted=weighted, threads=threads, **rule)
            assert np.allclose(field, expected, rtol=1e-6, atol=0)
    costs[tuple(walk[-1])] = -1
    with pytest.raises(ValueError, match="negative cost"):
        dungeon3d.Grid(costs, weighted=True)
