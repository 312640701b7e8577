"""Against SciPy, on seeded arrays."""

import dungeon3d
import numpy as np
import pytest
from oracle import RULES, scipy_field
from scipy import ndimage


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
            "straighten": False,
        }


def test_an_outline_leaves_out_the_cells_round_a_sample():
    core = np.random.default_rng(2).random((12, 9, 14)) < 0.5
    inside = np.pad(np.ones(core.shape, bool), [(2, 1), (3, 0), (1, 4)])
    scan = np.ones(inside.shape, bool)
    scan[inside] = core.ravel()
    assert dungeon3d.measure(scan, within=inside) == dungeon3d.measure(core)
    disc = np.hypot(*np.mgrid[-4:5, -7:7]) < 4
    rows = dungeon3d.measure(core, within=disc * 255)
    assert rows == dungeon3d.Grid(core).measure(within=np.broadcast_to(disc, core.shape))
    assert rows[0]["porosity"] == pytest.approx(core[:, disc].mean())
    with pytest.raises(ValueError, match="outline"):
        dungeon3d.measure(core, within=disc.T)


def test_contest_text():
    with pytest.warns(UserWarning, match="title|skipped") as caught:
        assert dungeon3d.solve("Sample Input\r\n1 1 2\r\nSE\r\n") == [1]
    assert caught[0].filename == __file__
    with pytest.raises(ValueError, match="more dungeons follow"):
        dungeon3d.solve("1 1 2 SE 0 0 0 1 1 2 SE")
    with pytest.raises(ValueError, match="short row"):
        dungeon3d.solve(b"1 2 2\nS.\nE\n0 0 0\n")
