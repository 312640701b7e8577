"""Against SciPy, on seeded arrays."""

import itertools

import dungeon3d
import numpy as np
import pytest
from scipy import ndimage, sparse
from scipy.sparse.csgraph import dijkstra


def scipy_field(mask, starts, connectivity, corners, spacing):
    most_axes = {4: 1, 6: 1, 8: 2, 18: 2, 26: 3}[connectivity]
    padded, numbers = np.pad(mask, 1), np.pad(np.arange(mask.size).reshape(mask.shape), 1)

    def moved(array, move):
        return array[tuple(slice(1 + by, 1 + by + side) for by, side in zip(move, mask.shape))]

    edges = []
    for move in itertools.product((-1, 0, 1), repeat=mask.ndim):
        if 0 < np.count_nonzero(move) <= most_axes:
            needed = itertools.product(*[(0, by) for by in move]) if corners == "avoid" else [move]
            allowed = mask & np.all([moved(padded, cell) for cell in needed], axis=0)
            length = np.linalg.norm(np.multiply(move, spacing or 1))
            edges.append([np.flatnonzero(allowed), moved(numbers, move)[allowed], np.full(allowed.sum(), length)])
    tails, heads, lengths = map(np.concatenate, zip(*edges))
    graph = sparse.csr_matrix((lengths, (tails, heads)), (mask.size, mask.size))
    return dijkstra(graph, indices=np.flatnonzero(starts & mask), min_only=True).reshape(mask.shape)


RULES = [
    (shape, {"connectivity": connectivity, "corners": corners, "spacing": spacing})
    for shape, counts, uneven in [((9, 12, 20), (6, 18, 26), (3, 0.66, 0.7)), ((30, 70), (4, 8), (0.5, 2))]
    for connectivity in counts
    for corners in ("cut", "avoid")
    for spacing in (None, uneven)
]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("shape", "rule"), RULES)
def test_fields_routes_and_pairs(shape, rule, seed):
    random = np.random.default_rng(seed)
    mask = random.random(shape) < 0.4 + 0.15 * seed
    starts = random.random(shape) < 0.02
    expected = scipy_field(mask, starts, **rule)
    is_steps = rule["connectivity"] <= 6 and rule["spacing"] is None

    def as_given(lengths):
        return np.where(np.isinf(lengths), -1, lengths) if is_steps else lengths

    field = dungeon3d.distance_field(mask, starts, **rule)
    assert field.dtype == (np.int32 if is_steps else np.float32)
    np.testing.assert_allclose(field, as_given(expected), rtol=1e-6)
    near = dungeon3d.distance_field(mask, np.argwhere(starts), max_distance=3.21, **rule)
    np.testing.assert_allclose(near, as_given(np.where(expected <= 3.21, expected, np.inf)), rtol=1e-6)

    grid, cells = dungeon3d.Grid(mask), random.permutation(np.argwhere(mask))[:40]
    only = np.zeros(shape, bool)
    only[tuple(cells[0])] = True
    lengths = scipy_field(mask, only, **rule)[tuple(cells.T)]
    np.testing.assert_allclose(grid.distances(cells[0], cells, **rule), as_given(lengths), rtol=1e-6)
    for cell, length in zip(cells, lengths):
        found, route = grid.distance(tuple(cells[0]), cell, **rule), grid.route(cells[0], tuple(cell), **rule)
        if np.isinf(length):
            assert found is None and route is None
            continue
        assert isinstance(found, int) == is_steps and found == pytest.approx(length)
        assert mask[tuple(route.T)].all() and (route[[0, -1]] == [cells[0], cell]).all()
        assert np.linalg.norm(np.diff(route, axis=0) * (rule["spacing"] or 1), axis=1).sum() == pytest.approx(length)


@pytest.mark.parametrize(("connectivity", "most_axes"), [(6, 1), (18, 2), (26, 3)])
def test_measures(connectivity, most_axes):
    scan, spacing = np.random.default_rng(1).integers(0, 5, (10, 14, 18)), (2, 1, 0.5)
    mask = scan < 2
    labels, _ = ndimage.label(mask, ndimage.generate_binary_structure(3, most_axes))
    rows = dungeon3d.measure(scan, open=[0, 1], connectivity=connectivity, spacing=spacing)
    assert len(rows) == 3
    for axis, row in enumerate(rows):
        spanning = mask & np.isin(labels, np.intersect1d(labels.take(0, axis), labels.take(-1, axis)))
        last = np.indices(mask.shape)[axis] == mask.shape[axis] - 1
        lengths = scipy_field(mask, last, connectivity, "cut", spacing).take(0, axis)
        lengths = lengths[np.isfinite(lengths)]
        ratios = lengths / ((mask.shape[axis] - 1) * spacing[axis])
        assert row == {
            "axis": ["level", "row", "column"][axis],
            "connectivity": connectivity,
            "corners": "cut",
            "spacing": list(spacing),
            "porosity": mask.mean(),
            "percolates": True,
            "spanning_porosity": spanning.mean(),
            "shortest": pytest.approx(lengths.min()),
            "tortuosity_min": pytest.approx(ratios.min()),
            "tortuosity_mean": pytest.approx(ratios.mean()),
            "tortuosity_std": pytest.approx(ratios.std(), abs=1e-6),
        }


def test_contest_text():
    with pytest.warns(UserWarning, match="title|skipped") as caught:
        assert dungeon3d.solve("Sample Input\r\n1 1 2\r\nSE\r\n") == [1]
    assert caught[0].filename == __file__
    with pytest.raises(ValueError, match="more dungeons follow"):
        dungeon3d.solve("1 1 2 SE 0 0 0 1 1 2 SE")
    with pytest.raises(ValueError, match="short row"):
        dungeon3d.solve(b"1 2 2\nS.\nE\n0 0 0\n")
