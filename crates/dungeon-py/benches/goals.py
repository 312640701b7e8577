"""Times the package beside others, and beside its own fields, each against its goal.

    pip install crates/dungeon-py scipy dijkstra3d pyastar2d tcod
    python goals.py [costs] [aimed] [lengths] [objects] [many] [shared] [straight] [edits] [short] [roads] [winding]

It exits with 1 if a goal is missed. The package's tests check the answers.
"""

import math
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dijkstra3d
import dungeon3d
import numpy as np
import pyastar2d
import tcod
from ground import (
    blurred,
    caves,
    first_open,
    maze,
    pairs,
    pores,
    random,
    vessel,
    winding_road,
)
from numpy.typing import NDArray
from scipy import ndimage
from timing import timed

# A few runs of a short call may all fall into one busy moment of the machine.
LEAST_SECONDS = 0.5

Work = Callable[[], Any]
# A name, what we are compared with, our own work, and the least gain over the first.
Contests = Iterator[tuple[str, Work, Work, float]]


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


def each(call: Callable[..., Any], arguments: list[Any], **options: Any) -> Work:
    return lambda: [call(*one, **options) for one in arguments]


def aimed() -> Contests:
    """Random pairs on a grid that is already made. Without diagonals, A* by their rule finds our routes."""
    for name, values, count, goal in [
        ("Even, 1000²", np.ones((1000, 1000)), 40, 3),
        ("Patches, 1000²", 1 + 4 * (blurred((1000, 1000), 8) > 0.6), 40, 2),
        ("Patches, 60²", 1 + 4 * (blurred((60, 60), 3) > 0.6), 400, 1.5),
        ("Hills, 1000²", 1 + 30 * blurred((1000, 1000), 8) ** 2, 12, 2.5),
        ("Even, 150³", np.ones((150, 150, 150)), 12, 5),
        ("Patches, 150³", 1 + 4 * (blurred((150, 150, 150), 4) > 0.6), 12, 2),
    ]:
        values, ends = values.astype(np.float32), pairs(values > 0, count)
        if values.ndim == 2:
            theirs = each(partial(pyastar2d.astar_path, values), ends)
        else:
            theirs = each(partial(dijkstra3d.dijkstra, np.asfortranarray(values)), ends, connectivity=6, compass=True, compass_norm=1)
        yield f"{name}: {count} routes", theirs, each(dungeon3d.Grid(values, weighted=True).route, ends), goal


def length_fields(name: str, is_open: NDArray[np.bool_], calls: int, goal: float) -> Contests:
    starts = [(first_open(is_open),)] * calls
    theirs = each(partial(dijkstra3d.euclidean_distance_field, np.asfortranarray(is_open)), starts)
    yield name, theirs, each(partial(dungeon3d.distance_field, is_open), starts, connectivity=26), goal


def lengths() -> Contests:
    yield from length_fields("Open, 3000²: lengths", np.ones((3000, 3000), bool), 1, 25)
    yield from length_fields("Caves, 3000²: lengths", caves((3000, 3000), 6, 0.7), 1, 20)
    yield from length_fields("Caves, 200³: lengths", caves((200, 200, 200), 4, 0.8), 1, 20)
    yield from length_fields("Maze, 2001²: lengths", np.isfinite(maze(1001)), 1, 1)


def objects() -> Contests:
    """A skeleton tracer asks for a field in each of many thin objects."""
    for side, radius, calls in [(16, 1, 200), (48, 2, 40), (200, 2, 2)]:
        is_open, name = vessel(side, radius), f"{calls} vessels in {side}³"
        yield from length_fields(f"{name}: lengths", is_open, calls, 1)
        values = np.asfortranarray(np.where(is_open, 1 + random.random(is_open.shape), np.inf), np.float32)
        ends = [(values, first_open(is_open))] * calls
        yield f"{name}: costs", each(dijkstra3d.distance_field, ends), each(dungeon3d.distance_field, ends, weighted=True, connectivity=26), 1


def straight() -> Contests:
    for name, is_open, count in [
        ("Caves, 1000²", caves((1000, 1000), 10, 0.7), 100),
        ("Maze, 501²", np.isfinite(maze(251)), 40),
        ("Halls 16 wide, 2000²", np.isfinite(maze(63)).repeat(16, 0).repeat(16, 1), 40),
    ]:
        route, ends = dungeon3d.Grid(is_open, connectivity=8).route, pairs(is_open, count)
        # Straightening may double the time of a route, or add 50 µs if that is more.
        seconds = timed(each(route, ends), 3)[0] / count
        goal = min(1 / 2, seconds / (seconds + 50e-6))
        yield f"{name}: {count} straightened routes, against ours on the grid", each(route, ends), each(route, ends, straighten=True), goal
    measure = partial(dungeon3d.Grid(np.isfinite(pores()[0])).measure, connectivity=26)
    yield "Pores, 400³: straightened measures, against ours on the grid", measure, partial(measure, straighten=True), 1 / 5


def shared() -> Contests:
    """Distances from a few starts to many ends may take twice as long as a field from each start."""
    corridors = maze(251)
    for name, values, start_count, end_count in [
        ("By cost on 3000²", 1 + 20 * blurred((3000, 3000), 15) ** 2, 12, 10_000),
        ("By cost in a maze of 501²", corridors, 1, 50_000),
        ("By length in that maze", np.isfinite(corridors), 1, 50_000),
    ]:
        grid = dungeon3d.Grid(values, weighted=values.dtype != bool, connectivity=8)
        cells = np.argwhere(np.isfinite(values) & (values > 0))
        starts = random.choice(cells, start_count)
        ends = random.choice(cells, start_count * end_count)
        fields = each(grid.distance_field, [(tuple(start),) for start in starts.tolist()])
        distances = partial(grid.distances, starts.repeat(end_count, 0), ends)
        yield f"{name}: {start_count} × {end_count:,} distances, against our fields", fields, distances, 1 / 2


def many() -> Contests:
    values, cells = pores()
    root, tips = tuple(map(int, cells[0])), random.choice(cells, 300)
    plain, weighted = dungeon3d.Grid(np.isfinite(values)), dungeon3d.Grid(values, weighted=True)
    for name, grid, neighbours in [("steps", plain, 6), ("length", plain, 26), ("cost", weighted, 26)]:
        field = partial(grid.distance_field, connectivity=neighbours)
        routes = partial(grid.routes, root, tips, connectivity=neighbours)
        yield f"300 routes by {name}, against our field", partial(field, root), routes, 1 / 2
        yield f"Flow by {name}, against our field", partial(field, root), partial(grid.flow, root, connectivity=neighbours), 1 / 2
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
    ends = [((row, column), (row + 7, column + 5)) for row, column in np.argwhere(is_open[:-7, :-5] & is_open[7:, 5:]).tolist()]
    grid = dungeon3d.Grid(is_open)

    def theirs(finder: Any) -> list[Any]:
        return [finder.get_path(*start, *end) for start, end in ends]

    for neighbours, diagonal in [(4, 0), (8, math.sqrt(2))]:
        finder = tcod.path.AStar(is_open.astype(np.int8), diagonal)
        yield f"Short routes, {neighbours} neighbours, against tcod", partial(theirs, finder), each(grid.route, ends, connectivity=neighbours), 1


def roads() -> Contests:
    """Thin roads and webs in dear ground, on a grid that is already made."""
    bright = ndimage.gaussian_filter(np.ascontiguousarray(vessel(200, 2), np.float32), 1) + 0.03 * random.random((200, 200, 200), np.float32)
    is_street = np.any(np.indices((2000, 2000)) % 50 == 0, axis=0)
    starts = random.integers(100, 1900, (20, 2))
    nearby = np.stack([starts, starts + random.integers(-100, 100, starts.shape)], 1)
    is_free = random.random((150, 150, 150)) < 0.1
    cases: list[tuple[str, NDArray[Any], list[Any]]] = [
        ("A vessel in 200³", 1 / (1e-4 + bright**3), pairs(bright > 0.7, 6)),
        ("Streets in 2000²", np.where(is_street, 1, 1000), [tuple(map(tuple, pair)) for pair in nearby.tolist()]),
        ("Cost 0 in 150³", ~is_free, pairs(~is_free, 12)),
    ]
    for name, values, ends in cases:
        values = values.astype(np.float32)
        theirs = each(partial(dijkstra3d.dijkstra, np.asfortranarray(values)), ends, bidirectional=True)
        grid = dungeon3d.Grid(values, weighted=True, connectivity=3**values.ndim - 1)
        yield f"{name}: {len(ends)} routes", theirs, each(grid.route, ends), 1


def winding() -> Contests:
    """The worst case, which may take twice as long as the other program."""
    is_road = winding_road(61)
    steps = dungeon3d.distance_field(is_road, (0, 0, 0))
    ends = [(0, 0, 0), np.unravel_index(steps.argmax(), steps.shape)]
    for ground in (1e4, 1e5, 1e6):
        values = np.where(is_road, 1, ground).astype(np.float32)
        yield from against_dijkstra3d(f"A winding road in 121³, ground of {ground:,.0f}", values, (0.5, 0.5), ends)


def main() -> None:
    groups = {group.__name__: group for group in (costs, aimed, lengths, objects, many, shared, straight, edits, short, roads, winding)}
    if set(sys.argv[1:]) - set(groups):
        sys.exit(__doc__)
    missed = []
    print("| Question | Other | Ours | Goal |\n|---|--:|--:|--:|")
    for group in sys.argv[1:] or groups:
        for name, theirs, ours, goal in groups[group]():
            other, own = timed(theirs, 2, LEAST_SECONDS)[0], timed(ours, 3, LEAST_SECONDS)[0]
            print(f"| {name} | {other:.2g} | {own:.2g} ({other / own:.1f}×) | {goal:.2g}× |", flush=True)
            if other / own < goal:
                missed.append(name)
    if missed:
        sys.exit("missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
