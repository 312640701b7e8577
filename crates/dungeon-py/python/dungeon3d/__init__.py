"""Exact shortest routes, distance fields and tortuosity in 2D and 3D arrays.

Each function packs its array and asks one question. For several, keep a `Grid`, which also
describes the arguments.
"""

import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._arguments import KEPT, Corners, End, Kept, Spacing
from ._arrays import DEFAULT_MAX_CELLS, Array, Open, as_array, pack
from ._chunks import chunked_field
from ._grid import Grid, field_of

__all__ = ["Grid", "chunked_field", "distance", "distance_field", "measure", "route", "solve"]


def distance(
    array: Array,
    start: End,
    end: End,
    *,
    open: Open = None,
    weighted: bool = False,
    straighten: bool = False,
    max_distance: float | None = None,
    connectivity: int | Kept = KEPT,
    corners: Corners = "cut",
    spacing: Spacing = None,
    threads: int | None = None,
) -> int | float | None:
    """The fewest steps from `start` to `end`, or the least length or cost.

    None if there is no route. See `Grid` for the arguments.

    >>> distance(np.ones((4, 4, 4), bool), (0, 0, 0), (-1, -1, -1))
    9
    """
    grid = Grid(array, open=open, weighted=weighted, threads=threads)
    return grid.distance(start, end, straighten=straighten, max_distance=max_distance, connectivity=connectivity, corners=corners, spacing=spacing)


def route(
    array: Array,
    start: End,
    end: End,
    *,
    open: Open = None,
    weighted: bool = False,
    straighten: bool = False,
    max_distance: float | None = None,
    connectivity: int | Kept = KEPT,
    corners: Corners = "cut",
    spacing: Spacing = None,
    threads: int | None = None,
) -> NDArray[np.intp] | None:
    """The cells of a shortest route, both ends included, as an `(n, ndim)` array.

    None if there is no route. See `Grid` for the arguments.

    >>> route(np.array([[0, 0], [7, 0]]), (0, 0), np.s_[-1, :], open=0).tolist()
    [[0, 0], [0, 1], [1, 1]]
    """
    grid = Grid(array, open=open, weighted=weighted, threads=threads)
    return grid.route(start, end, straighten=straighten, max_distance=max_distance, connectivity=connectivity, corners=corners, spacing=spacing)


def distance_field(
    array: Array,
    start: End,
    *,
    open: Open = None,
    weighted: bool = False,
    initial: Any = None,
    max_distance: float | None = None,
    connectivity: int = 6,
    corners: Corners = "cut",
    spacing: Spacing = None,
    threads: int | None = None,
) -> NDArray[Any]:
    """The distance from `start` to every cell, or to those within `max_distance`.

    Steps are int32, with -1 for unreached; lengths and costs are float32, with infinity. See `Grid`
    for the arguments.

    >>> distance_field(np.array([[True, True, False]]), (0, 0), spacing=0.5).tolist()
    [[0.0, 0.5, inf]]
    """
    # A skeleton tracer calls this for thousands of tiny objects, where a `Grid` would add a fifth to the time.
    cells = pack(as_array(array), open, bool(weighted), DEFAULT_MAX_CELLS)
    if threads is not None:
        cells = cells.copy(_arguments.threads(threads))
    shape = tuple(cells.shape)
    return field_of(cells, shape, start, initial, max_distance, (operator.index(connectivity), str(corners), *_arguments.sizes(shape, spacing)))


def measure(
    array: Array,
    *,
    open: Open = None,
    within: Array = None,
    straighten: bool = False,
    connectivity: int = 26,
    corners: Corners = "cut",
    spacing: Spacing = None,
    threads: int | None = None,
) -> list[dict[str, Any]]:
    """Porosity, percolation and geodesic tortuosity: a dict for each axis. See `Grid.measure`.

    >>> [row["tortuosity_mean"] for row in measure(np.zeros((3, 3, 3)), open=0)]
    [1.0, 1.0, 1.0]
    """
    return Grid(array, open=open, threads=threads).measure(within=within, straighten=straighten, connectivity=connectivity, corners=corners, spacing=spacing)


def solve(text: str | bytes) -> list[int | None]:
    """The minutes for each dungeon of UVa 532's input, or None where it is trapped.

    >>> solve("1 1 3  S.E  1 1 3  S#E  0 0 0")
    [2, None]
    """
    if not isinstance(text, (str, bytes)):
        raise TypeError(f"expected contest text as str or bytes, not {type(text).__name__}")
    return _native.solve(text.encode() if isinstance(text, str) else text)
