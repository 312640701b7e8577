"""A cell size for each row."""

import dungeon3d
import numpy as np
import pytest
from oracle import scipy_field

ROWS = 91
WIDTHS = 2e5 * np.cos(np.radians(np.linspace(90, -90, ROWS)))
HEIGHTS = np.linspace(2e5, 2.1e5, ROWS)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("spacing", [(HEIGHTS, WIDTHS), (2e5, WIDTHS), [HEIGHTS.tolist(), 7]])
@pytest.mark.parametrize(("connectivity", "corners"), [(4, "cut"), (8, "cut"), (8, "avoid")])
def test_every_call_agrees_with_scipy(connectivity, corners, spacing, weighted):
    random = np.random.default_rng(1)
    mask = random.random((ROWS, 180)) < 0.8
    costs = random.integers(1, 9, mask.shape) if weighted else np.ones(mask.shape)
    grid = dungeon3d.Grid(np.ma.array(costs, mask=~mask), weighted=True) if weighted else dungeon3d.Grid(mask)
    rule = {"connectivity": connectivity, "corners": corners, "spacing": spacing}
    cells = random.permutation(np.argwhere(mask))[:40]
    start, end = map(tuple, cells[:2])
    starts = np.zeros(mask.shape, bool)
    starts[start] = True
    expected = scipy_field(mask, starts, costs=costs, **rule)

    np.testing.assert_allclose(grid.distance_field(start, **rule), expected, rtol=1e-6)
    np.testing.assert_allclose(grid.nearest([start], **rule)[0], expected, rtol=1e-6)
    np.testing.assert_allclose(grid.distances(start, cells, **rule), expected[tuple(cells.T)], rtol=1e-6)
    assert grid.distance(start, end, **rule) == pytest.approx(expected[end], rel=1e-6)
    for route in (grid.route(start, end, **rule), grid.routes(start, cells, **rule)[1]):
        sizes = np.transpose([np.broadcast_to(size, ROWS)[route[:, 0]] for size in spacing])
        lengths = np.linalg.norm(np.diff(route, axis=0) * (sizes[1:] + sizes[:-1]) / 2, axis=1)
        along = costs[tuple(route.T)]
        assert lengths @ (along[1:] + along[:-1]) / 2 == pytest.approx(expected[end], rel=1e-6)


def test_two_rows_are_not_mistaken_for_two_axes():
    cells = np.ones((2, 3), bool)
    assert dungeon3d.distance(cells, (1, 0), (1, 2), spacing=np.array([[9, 9], [1, 2]])) == 4
    assert dungeon3d.distance(cells[None], (0, 0, 0), (0, 1, 0), spacing=([1, 2], 5)) == 1.5


@pytest.mark.parametrize(
    ("shape", "spacing", "message"),
    [
        ((3, 4), (1, [1, 2, 3, 4]), "each of the 3 rows"),
        ((3, 4), (1, np.ones((3, 1))), "each of the 3 rows"),
        ((3, 4), [[1, 2, 3]], "heights, widths"),
        ((3, 4), ([1, -1, 1], 1), "row 1"),
        ((3, 4), (1, [1, 1, np.nan]), "row 2"),
        ((3, 4), (1, np.ma.masked_equal([1, 2, 3], 2)), "masked"),
        ((2, 3, 4), (1, [1, 2, 3]), "2D grid"),
    ],
)
def test_sizes_that_do_not_fit_are_refused(shape, spacing, message):
    with pytest.raises(ValueError, match=message):
        dungeon3d.distance_field(np.ones(shape, bool), ..., spacing=spacing)


def test_measure_refuses_them():
    with pytest.raises(ValueError, match="not one for each row"):
        dungeon3d.measure(np.ones((3, 4), bool), spacing=(1, [1, 2, 3]))
