"""Times costs, many answers from one search, edits and short calls, each against its goal.

    pip install crates/dungeon-py scipy dijkstra3d tcod
    python goals.py [costs] [many] [edits] [short]

It exits with 1 if a goal is missed. The package's tests check the answers.
"""

import math
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import dijkstra3d
import dungeon3d
import numpy as np
import tcod
from numpy.typing import NDArray
from scipy import ndimage, sparse
from timing import timed

Work = Callable[[], Any]
# A name, what we are compared with, our own work, and the least gain over the first.
Contests = Iterator[tuple[str, Work, Work, float]]

random = np.random.default_rng(1)


def blurred(shape: tuple[int, ...], radius: float) -> NDArray[np.float32]:
    """Values from 0 to 1 that change slowly."""
    values: NDArray[np.float32] = ndimage.gaussian_filter(random.random(shape, np.float32), radius)
    return np.asarray((values - values.min()) / np.ptp(values))


@cache
def pores() -> tuple[NDArray[np.float32], NDArray[np.intp]]:
    """Costs for a centreline where a quarter of the cells are open, and the cells of the largest space."""
    values = blurred((400, 400, 400), 3)
    is_open = values < np.quantile(values, 0.25)
    labels = ndimage.label(is_open)[0]
    with np.errstate(divide="ignore"):
        costs = ndimage.distance_transform_edt(is_open) ** -2.0
    return costs.astype(np.float32), np.argwhere(labels == np.bincount(labels[is_open]).argmax())


def maze(rooms: int) -> NDArray[np.float32]:
    """Corridors along a random spanning tree of a square of rooms."""
    side = 2 * rooms - 1
    numbers = np.arange(side * side).reshape(side, side)[::2, ::2]
    tails, heads = np.append(numbers[:-1], numbers[:, :-1]), np.append(numbers[1:], numbers[:, 1:])
    doors = sparse.coo_matrix((1 + random.random(len(tails)), (tails, heads)), (side * side,) * 2)
    tails, heads = sparse.csgraph.minimum_spanning_tree(doors).nonzero()
    cells, values = np.concatenate([tails, heads, (tails + heads) // 2]), np.full((side, side), np.inf, np.float32)
    values.flat[cells] = 1 + random.random(len(cells))
    return values


def against_dijkstra3d(name: str, values: NDArray[Any], goals: tuple[float, float], ends: Any = None) -> Contests:
    start, end = (tuple(map(int, cell)) for cell in ([np.zeros(values.ndim), np.subtract(values.shape, 1)] if ends is None else ends))
    theirs = np.asfortranarray(values)
    rule: dict[str, Any] = {"weighted": True, "connectivity": 3**values.ndim - 1}
    field, route = partial(dungeon3d.distance_field, values, start, **rule), partial(dungeon3d.route, values, start, end, **rule)
    yield f"{name}: field", partial(dijkstra3d.distance_field, theirs, start), field, goals[0]
    yield f"{name}: route", partial(dijkstra3d.dijkstra, theirs, start, end, bidirectional=True), route, goals[1]


def costs() -> Contests:
    yield from against_dijkstra3d("Smooth, 200³", 1 + 100 * blurred((200, 200, 200), 4) ** 3, (8, 3))
    yield from against_dijkstra3d("Terrain, 3000²", 1 + 20 * blurred((3000, 3000), 15) ** 2, (15, 10))
    yield from against_dijkstra3d("Noise, 200³", random.integers(1, 256, (200, 200, 200), np.uint8), (4, 2.5))
    yield from against_dijkstra3d("Nine decades, 160³", np.exp(random.uniform(-7, 14, (160, 160, 160))).astype(np.float32), (4, 1))
    values, cells = pores()
    yield from against_dijkstra3d("Pores, 400³", values, (4, 3), cells[[0, -1]])
    yield from against_dijkstra3d("Maze, 2001²", maze(1001), (1, 1))


def many() -> Contests:
    values, cells = pores()
    root, tips = tuple(map(int, cells[0])), random.choice(cells, 300)
    plain, weighted = dungeon3d.Grid(np.isfinite(values)), dungeon3d.Grid(values, weighted=True)
    for name, grid, neighbours in [("steps", plain, 6), ("length", plain, 26), ("cost", weighted, 26)]:
        field = partial(grid.distance_field, connectivity=neighbours)
        routes = partial(grid.routes, root, tips, connectivity=neighbours)
        yield f"300 routes by {name}, against our field", partial(field, root), routes, 1 / 2
        yield f"Nearest by {name}, against our field", partial(field, tips), partial(grid.nearest, tips, connectivity=neighbours), 1 / 3
    theirs = np.asfortranarray(values)

    def from_parents() -> list[Any]:
        parents = dijkstra3d.parental_field(theirs, root)
        return [dijkstra3d.path_from_parents(parents, tuple(tip)) for tip in tips]

    yield "300 routes by cost, against dijkstra3d", from_parents, routes, 3


def edits() -> Contests:
    mask = random.integers(0, 2, (464, 464, 464), np.uint8).view(bool)
    grid = dungeon3d.Grid(mask)
    for name, cells in [("box", np.s_[1:, 1:, 1:]), ("mask", mask)]:
        yield f"Closing a {name} in 464³, against packing", partial(dungeon3d.Grid, mask), partial(grid.__setitem__, cells, False), 1 / 3


def short() -> Contests:
    is_open = random.random((80, 50)) > 0.15
    pairs = [((row, column), (row + 7, column + 5)) for row, column in np.argwhere(is_open[:-7, :-5] & is_open[7:, 5:]).tolist()]
    grid = dungeon3d.Grid(is_open)

    def theirs(finder: Any) -> list[Any]:
        return [finder.get_path(*start, *end) for start, end in pairs]

    def ours(neighbours: int) -> list[Any]:
        return [grid.route(start, end, connectivity=neighbours) for start, end in pairs]

    for neighbours, diagonal in [(4, 0), (8, math.sqrt(2))]:
        finder = tcod.path.AStar(is_open.astype(np.int8), diagonal)
        yield f"Short routes, {neighbours} neighbours, against tcod", partial(theirs, finder), partial(ours, neighbours), 1


def main() -> None:
    groups = {group.__name__: group for group in (costs, many, edits, short)}
    if set(sys.argv[1:]) - set(groups):
        sys.exit(__doc__)
    missed = []
    print("| Question | Other | Ours | Goal |\n|---|--:|--:|--:|")
    for group in sys.argv[1:] or groups:
        for name, theirs, ours, goal in groups[group]():
            other, own = timed(theirs, 2)[0], timed(ours, 3)[0]
            print(f"| {name} | {other:.3f} | {own:.3f} ({other / own:.1f}×) | {goal:.2g}× |", flush=True)
            if other / own < goal:
                missed.append(name)
    if missed:
        sys.exit("missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
