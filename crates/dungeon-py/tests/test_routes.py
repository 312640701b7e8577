"""Straightened routes, flows, labelled places and limits."""

import dungeon3d
import numpy as np
import pytest
from oracle import RULES, scipy_field


def test_a_straightened_route_takes_all_diagonals_unless_told_otherwise():
    fence = ~np.eye(4, dtype=bool)[::-1]
    assert dungeon3d.route(fence, (0, 0), (3, 3), straighten=True).tolist() == [[0, 0], [3, 3]]
    assert dungeon3d.distance(fence, (0, 0), (3, 3), straighten=True) == pytest.approx(18**0.5)
    assert dungeon3d.distance(fence, (0, 0), (3, 3), straighten=True, connectivity=4) is None
    assert dungeon3d.Grid(fence, connectivity=4).route((0, 0), (3, 3), straighten=True) is None


def test_a_straightened_route_by_steps_keeps_off_the_corner_of_rock_if_asked():
    grid = dungeon3d.Grid([[True, True], [False, True]], connectivity=4, corners="avoid")
    assert grid.route((0, 0), (1, 1), straighten=True).tolist() == [[0, 0], [0, 1], [1, 1]]
    assert grid.distances((0, 0), [(1, 1)], straighten=True).tolist() == [2.0]


def test_a_limit_keeps_a_straight_line_that_is_far_cheaper_than_any_moves():
    grid = dungeon3d.Grid([[1, 100], [100, 1]], weighted=True, connectivity=4)
    assert grid.distance((0, 0), (1, 1), straighten=True, max_distance=2) == pytest.approx(2**0.5)


def test_errors_name_the_argument():
    grid = dungeon3d.Grid([[True, False]])
    assert grid.distance((0, 0), (0, 0), connectivity=None) == 0
    with pytest.raises(TypeError, match="max_distance"):
        grid.distance((0, 0), (0, 0), max_distance="3")
    with pytest.raises(ValueError, match="label"):
        grid.nearest(labels=[[0, 0]])
    with pytest.raises(ValueError, match="the exit"):
        grid.flow((0, 1))


def test_batches_give_corners_and_lengths_also_by_steps():
    grid = dungeon3d.Grid(np.ones((4, 5, 13), bool), connectivity=6)
    ends = [(3, 4, 0), (3, 4, 12), (0, 0, 0)]
    assert grid.distances((0, 0, 0), ends, straighten=True).tolist() == [5.0, 13.0, 0.0]
    routes = grid.routes((0, 0, 0), ends, straighten=True, max_distance=5)
    assert [route if route is None else route.tolist() for route in routes] == [[[0, 0, 0], [3, 4, 0]], None, [[0, 0, 0]]]


def test_a_size_for_each_row_refuses_to_straighten():
    with pytest.raises(ValueError, match="cannot be straightened"):
        dungeon3d.route(np.ones((2, 2), bool), (0, 0), (1, 1), spacing=(1, [1, 2]), straighten=True)


def test_the_rows_of_measure_say_whether_they_are_straightened():
    tilted = [[True, True, False], [False, True, True]]
    rows = [dungeon3d.measure(tilted, straighten=straighten)[1] for straighten in (False, True)]
    assert [(row["straighten"], row["shortest"]) for row in rows] == [(False, pytest.approx(1 + 2**0.5)), (True, pytest.approx(5**0.5))]


def test_pairs_have_no_route_past_the_greatest_distance():
    grid = dungeon3d.Grid(np.ones((1, 9), bool))
    assert [grid.distance((0, 0), (0, 5), max_distance=most) for most in (5, 4.9)] == [5, None]
    assert grid.distances((0, 0), [(0, 2), (0, 8)], max_distance=3).tolist() == [2, -1]
    assert dungeon3d.route(np.full((1, 9), 2), (0, 0), (0, 5), weighted=True, max_distance=9) is None
    with pytest.raises(ValueError, match="greatest distance"):
        grid.route((0, 0), (0, 1), max_distance=-1)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("shape", "rule"), RULES)
def test_a_flow_leads_every_agent_to_the_goal(shape, rule, weighted):
    random = np.random.default_rng(1)
    mask, goal = random.random(shape) > 0.25, np.zeros(shape, bool)
    mask.flat[40] = goal.flat[40] = True
    costs = random.choice([0.0, 0.0, 1.0, 5.0], shape) if weighted else None
    grid = dungeon3d.Grid(np.where(mask, costs, np.nan) if weighted else mask, weighted=weighted, **rule)
    field, moves = grid.flow(goal)
    assert np.array_equal(field, grid.distance_field(goal))
    assert (moves.dtype, moves.shape) == (np.int8, (*shape, len(shape)))
    reached = np.isfinite(scipy_field(mask, goal, **rule, costs=costs))
    assert np.array_equal(moves.any(axis=-1), reached & ~goal)
    agents = np.argwhere(reached)
    for _ in range(len(agents)):
        agents += moves[tuple(agents.T)]
    assert goal[tuple(agents.T)].all()


def test_a_flow_on_one_level_of_three_axes_has_three_numbers():
    _, moves = dungeon3d.Grid(np.ones((1, 1, 4), bool)).flow((0, 0, 0), max_distance=2)
    assert moves.tolist() == [[[[0, 0, 0], [0, 0, -1], [0, 0, -1], [0, 0, 0]]]]


@pytest.mark.parametrize(("dtype", "other"), [("u1", 255), (">i2", -3), ("i8", 2**40)])
def test_each_cell_gets_the_label_of_the_nearest_patch(dtype, other):
    mask = np.random.default_rng(1).random((300, 40, 5)) > 0.2
    labels = np.zeros(mask.shape, dtype, order="F")
    labels[:9, :9], labels[200:230, 30:] = 7, other
    grid = dungeon3d.Grid(mask, connectivity=26)
    field, nearest = grid.nearest(labels=labels, max_distance=60)
    assert nearest.dtype.name == labels.dtype.name
    assert np.array_equal(nearest == 0, np.isinf(field))
    assert field == pytest.approx(grid.distance_field(labels != 0, max_distance=60))
    for label in (7, other):
        assert np.allclose(grid.distance_field(labels == label)[nearest == label], field[nearest == label])


def test_labels_that_cannot_be_used_are_named():
    grid = dungeon3d.Grid(np.ones((2, 3), bool))
    assert grid.nearest(labels=np.ma.masked_equal([[9, 0, 0], [0, 0, 4]], 9))[1].tolist() == [[4] * 3] * 2
    for labels, error, words in [(np.ones((2, 3)), TypeError, "integers"), (np.ones((3, 2), int), ValueError, "do not fit"), (np.zeros((2, 3), int), ValueError, "not 0"), (None, TypeError, "either")]:
        with pytest.raises(error, match=words):
            grid.nearest(labels=labels)
