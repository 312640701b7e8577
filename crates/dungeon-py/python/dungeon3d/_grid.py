"""A packed grid, for many questions."""

import itertools
import math
import numbers
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments, _native
from ._arguments import KEPT, Corners, End, Kept, Moves, Shape, Spacing
from ._arrays import DEFAULT_MAX_CELLS, Array, Open, adopt, as_array, pack

FACES = 6
ALL_NEIGHBOURS = 26


class Grid:
    """The open cells of a 2D or 3D array, at a bit each. Threads may share one.

    Args:
        array: A NumPy array of any layout, or anything with `shape`, `dtype` and slicing, such as
            a Zarr or h5py array, which is read slab by slab. Masked cells are rock, as are NaN
            and infinity.
        open: The values that can be walked: one, a list, or a range such as "0..=89". A bool
            array needs none, and nor do costs.
        weighted: Whether the values are costs. A move then costs its length times the mean of its two
            cells' values. Zero is a cost like any other, and a negative one is an error.
        connectivity, corners, spacing: The defaults for its methods. Without a connectivity, they
            take 6, but 26 for `measure` and to straighten. Give a method `spacing=None` for no spacing.
        threads: The most that one call uses; by default, one for each core.
        max_cells: More cells than this are refused.

    The methods share these arguments:
        start, end: An index tuple, which may have negative numbers and slices; an `(n, ndim)` array
            of cells; or a bool mask. Rock in it is passed over, but one cell must be open.
        connectivity: 6 neighbours by faces, 18 by edges too, or 26 by corners too. In 2D, 4 or 8.
        corners: With "cut" a diagonal needs only its ends open, and with "avoid" its whole box.
        spacing: The size of a cell: one number, or one for each axis. In 2D also `(heights, widths)`,
            each a number or an array with one for each row; a move between two rows takes the mean of theirs.
        straighten: Makes a route of straight lines. It is then its turning points: cells of the route on the grid, joined by
            lines that stay out of rock. It is never longer or dearer, but may not be the best of all lines.
        max_distance: Nothing further away is reached, or takes any time.

    With costs, an answer is a cost; and else with diagonals, a spacing or `straighten`, a length. Both are floats.
    Otherwise it is a count of steps. A grid can be copied, and pickled for other processes.

    >>> grid = Grid(np.array([[0, 9, 0], [0, 0, 0]]), open=0)
    >>> grid.distance((0, 0), (0, -1))
    4
    >>> grid[0, 1] = True
    >>> grid.distance((0, 0), (0, -1))
    2
    """

    def __init__(
        self,
        array: Array,
        *,
        open: Open = None,
        weighted: bool = False,
        connectivity: int | None = None,
        corners: Corners = "cut",
        spacing: Spacing = None,
        threads: int | None = None,
        max_cells: int = DEFAULT_MAX_CELLS,
    ) -> None:
        options: dict[str, Any] = {}
        if connectivity is not None:
            options["connectivity"] = operator.index(connectivity)
        if corners != "cut":
            options["corners"] = str(corners)
        if spacing is not None:
            options["spacing"] = _arguments.plain_spacing(spacing)
        if threads is not None:
            options["threads"] = _arguments.threads(threads)
        self._adopt(pack(as_array(array), open, bool(weighted), min(max(operator.index(max_cells), 0), 2**63)), options)

    def _adopt(self, cells: _native.Grid, options: dict[str, Any]) -> None:
        """`options` are those that differ from the defaults, as plain values that any release can unpickle."""
        self._options = options
        self._cells = cells.copy(options["threads"]) if "threads" in options else cells
        self._shape = tuple(cells.shape)
        self._sizes = _arguments.sizes(self._shape, options.get("spacing"))
        if options:
            self._cells.check(self._moves(KEPT, KEPT, KEPT))

    def _moves(self, connectivity: int | Kept, corners: Corners | Kept, spacing: Spacing | Kept, usual_connectivity: int = FACES) -> Moves:
        by_axis, by_row = self._sizes if spacing is KEPT else _arguments.sizes(self._shape, spacing)
        return (
            self._options.get("connectivity", usual_connectivity) if connectivity is KEPT or connectivity is None else operator.index(connectivity),
            self._options.get("corners", "cut") if corners is KEPT else str(corners),
            by_axis,
            by_row,
        )

    def _for_pairs(
        self, straighten: bool, max_distance: float | None, connectivity: int | Kept, corners: Corners | Kept, spacing: Spacing | Kept
    ) -> tuple[Moves, tuple[float, bool]]:
        moves = self._moves(connectivity, corners, spacing, ALL_NEIGHBOURS if straighten else FACES)
        return moves, (_arguments.cut_off(max_distance), bool(straighten))

    def __copy__(self) -> "Grid":
        """A grid with cells of its own."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _cells=self._cells.copy(self._options.get("threads")))
        return other

    def __getstate__(self) -> dict[str, Any]:
        """The cells go as the library's packed bytes, which have a format version and a checksum."""
        state = {name: value for name, value in self.__dict__.items() if name not in ("_shape", "_sizes")}
        return state | {"_cells": self._cells.to_bytes()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if not isinstance(state, dict) or not isinstance(state.get("_cells"), bytes):
            raise ValueError("the bytes of this grid are damaged")  # noqa: TRY004
        self.__dict__.update(state)
        self._adopt(_native.Grid.from_bytes(state["_cells"]), state.get("_options", {}))

    def __sizeof__(self) -> int:
        """About the memory of its cells, by which Dask decides where to keep it."""
        cells = math.prod(self._shape)
        return object.__sizeof__(self) + cells // 8 + (4 * cells if self._cells.weighted else 0)

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the array. Of more than three axes, those of length 1 are dropped, the last first."""
        return self._shape

    def __repr__(self) -> str:
        return f"<dungeon3d.Grid of shape {self._shape}>"

    def __getitem__(self, cells: Any) -> Any:
        """Whether a cell is open; or with costs, its cost, which is infinity for rock.

        An `(n, ndim)` array of cells, or what `np.nonzero` gives, has an array of n for an answer.

        >>> Grid([[True, False]])[[(0, 0), (0, 1)]].tolist()
        [True, False]
        """
        if isinstance(cells, tuple) and all(isinstance(at, numbers.Integral) and not isinstance(at, bool) for at in cells):
            cost = self._cells.cost(cells)
            return cost if self._cells.weighted else cost < math.inf
        if np.asarray(cells).dtype.kind not in "iuf":
            raise TypeError(f"a Grid is read by a tuple of integers or an (n, ndim) array of them, not {cells!r}")
        costs = self._cells.costs(_arguments.cells(self._shape, cells))
        return costs if self._cells.weighted else np.isfinite(costs)

    def __setitem__(self, cells: End, value: bool | float) -> None:
        """Opens or closes cells in place, or gives them a cost. A search that is running does not see it."""
        is_flag = isinstance(value, (bool, np.bool_))
        if is_flag and not (value and self._cells.weighted):
            self._cells.set_open(_arguments.end(self._shape, cells), bool(value))
        elif self._cells.weighted and not is_flag and isinstance(value, numbers.Real):
            self._cells.set_cost(_arguments.end(self._shape, cells), float(value))
        else:
            wanted = "a number for its cost" if self._cells.weighted else "True for open"
            raise TypeError(f"a cell is set to {wanted} or False for rock, not {value!r}")

    def distance(
        self,
        start: End,
        end: End,
        *,
        straighten: bool = False,
        max_distance: float | None = None,
        connectivity: int | Kept = KEPT,
        corners: Corners | Kept = KEPT,
        spacing: Spacing | Kept = KEPT,
    ) -> int | float | None:
        """The fewest steps, or the least length or cost, from `start` to `end`; None if there is no route.

        >>> Grid(np.ones((2, 2), bool)).distance((0, 0), (1, 1), connectivity=8, spacing=(3, 4))
        5.0
        """
        moves, options = self._for_pairs(straighten, max_distance, connectivity, corners, spacing)
        return self._cells.distance(_arguments.end(self._shape, start), _arguments.end(self._shape, end), moves, options)

    def distances(
        self,
        starts: Any,
        ends: Any,
        *,
        straighten: bool = False,
        max_distance: float | None = None,
        connectivity: int | Kept = KEPT,
        corners: Corners | Kept = KEPT,
        spacing: Spacing | Kept = KEPT,
    ) -> NDArray[Any]:
        """`distance` for many pairs of cells, on every core. Pairs that share an end may share a search.

        Args:
            starts, ends: Each an `(n, ndim)` array, what `np.nonzero` gives, or one cell for all the pairs.

        Returns:
            n steps as int64, with -1 for no route; or n lengths or costs as float64, with infinity.

        >>> Grid([[True, True, False, True]]).distances((0, 0), [(0, 1), (0, 3)]).tolist()
        [1, -1]
        """
        moves, options = self._for_pairs(straighten, max_distance, connectivity, corners, spacing)
        are_steps, found = self._cells.distances(*_arguments.pairs(self._shape, starts, ends), moves, options)
        return np.where(np.isinf(found), -1, found).astype(np.int64) if are_steps else found

    def route(
        self,
        start: End,
        end: End,
        *,
        straighten: bool = False,
        max_distance: float | None = None,
        connectivity: int | Kept = KEPT,
        corners: Corners | Kept = KEPT,
        spacing: Spacing | Kept = KEPT,
    ) -> NDArray[np.intp] | None:
        """The cells of a shortest route, both ends included, as `(n, ndim)`; None if there is none.

        >>> Grid(np.eye(3, dtype=bool)).route((0, 0), (2, 2), connectivity=8).tolist()
        [[0, 0], [1, 1], [2, 2]]
        """
        moves, options = self._for_pairs(straighten, max_distance, connectivity, corners, spacing)
        return self._cells.route(_arguments.end(self._shape, start), _arguments.end(self._shape, end), moves, options)

    def routes(
        self,
        starts: Any,
        ends: Any,
        *,
        straighten: bool = False,
        max_distance: float | None = None,
        connectivity: int | Kept = KEPT,
        corners: Corners | Kept = KEPT,
        spacing: Spacing | Kept = KEPT,
    ) -> list[NDArray[np.intp] | None]:
        """`route` for many pairs of cells, which are given as for `distances`.

        The routes are views of one array. To keep a few and free the rest, copy them.

        >>> [route if route is None else len(route) for route in Grid([[True, True, False, True]]).routes((0, 0), [(0, 1), (0, 3)])]
        [2, None]
        """
        moves, options = self._for_pairs(straighten, max_distance, connectivity, corners, spacing)
        coordinates, counts = self._cells.routes(*_arguments.pairs(self._shape, starts, ends), moves, options)
        cells = coordinates.reshape(-1, len(self._shape))
        bounds = itertools.pairwise(itertools.accumulate(counts.data, initial=0))
        return [cells[first:stop] if stop > first else None for first, stop in bounds]

    def nearest(
        self,
        cells: Any = None,
        *,
        labels: Array = None,
        max_distance: float | None = None,
        connectivity: int | Kept = KEPT,
        corners: Corners | Kept = KEPT,
        spacing: Spacing | Kept = KEPT,
    ) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each cell of the grid, the nearest of some places.

        Args:
            cells: An `(n, ndim)` array, of which each cell is a place.
            labels: In place of those, an integer array of the grid's shape, with 0 where there is no place.

        Returns:
            The field of the distances, as from `distance_field`; and which place that is. That is its number in
            `cells`, as int32 with -1 for rock and unreached cells; or else its label, with 0 for those. A tie goes
            the same way every time.

        >>> Grid(np.ones((1, 4), bool)).nearest([(0, 3), (0, 0)])[1].tolist()
        [[1, 1, 0, 0]]
        >>> Grid(np.ones((1, 6), bool)).nearest(labels=[[7, 7, 0, 0, 0, 9]], max_distance=1)[1].tolist()
        [[7, 7, 7, 0, 9, 9]]
        """
        if (cells is None) == (labels is None):
            raise TypeError("nearest takes either cells or labels=")
        moves = self._moves(connectivity, corners, spacing)
        cut_off = _arguments.cut_off(max_distance)
        if labels is None:
            starts = _arguments.cells(self._shape, cells)
            if starts.size == 0:
                raise ValueError("nearest needs at least one cell")
            field, index = self._cells.nearest(starts, moves, cut_off)
            return adopt(field, self._shape), adopt(index, self._shape)
        labels = _arguments.labels(self._shape, labels)
        is_place = labels != 0
        if not is_place.any():
            raise ValueError("nearest needs at least one label that is not 0")
        field, index = self._cells.nearest(pack(is_place, None), moves, cut_off)
        # An index of -1 picks the last.
        by_index = np.concatenate([labels[is_place], np.zeros(1, labels.dtype)])
        return adopt(field, self._shape), by_index[adopt(index, self._shape)]

    def flow(
        self,
        goal: End,
        *,
        max_distance: float | None = None,
        connectivity: int | Kept = KEPT,
        corners: Corners | Kept = KEPT,
        spacing: Spacing | Kept = KEPT,
    ) -> tuple[NDArray[Any], NDArray[np.int8]]:
        """The way to `goal` from every cell: a game's flow field, or the back-links of a GIS.

        Returns:
            The field of the distances, as from `distance_field`; and for each cell, what the first move of a best
            route adds to its index. That is int8 with a last axis of `ndim`, and is 0 at the goal and where the goal
            cannot be reached. To follow the moves always leads to the goal.

        >>> Grid([[True, True], [False, True]]).flow((1, 1))[1].tolist()
        [[[0, 1], [1, 0]], [[0, 0], [0, 0]]]
        """
        moves = self._moves(connectivity, corners, spacing)
        field, changes = self._cells.flow(_arguments.end(self._shape, goal), moves, _arguments.cut_off(max_distance))
        if self._shape[:-2] != (1,):
            return adopt(field, self._shape), adopt(changes, (*self._shape, len(self._shape)))
        in_the_level = adopt(changes, (*self._shape, 2))
        return adopt(field, self._shape), np.insert(in_the_level, 0, 0, axis=-1)

    def distance_field(
        self,
        start: End,
        *,
        initial: Any = None,
        max_distance: float | None = None,
        connectivity: int | Kept = KEPT,
        corners: Corners | Kept = KEPT,
        spacing: Spacing | Kept = KEPT,
    ) -> NDArray[Any]:
        """The distance from `start` to every cell, or to those within `max_distance`.

        Args:
            initial: A head start: what each of an `(n, ndim)` array of starts begins with, in place of 0. A start
                that another reaches for less gets that. Without costs, the field is then one of lengths.

        Returns:
            In the grid's shape: steps as int32, with -1 for rock and unreached cells; or lengths
            or costs as float32, with infinity.

        >>> Grid(np.ones((1, 4), bool)).distance_field((0, 0), max_distance=2).tolist()
        [[0, 1, 2, -1]]
        >>> Grid(np.ones((1, 4)), weighted=True).distance_field([(0, 0), (0, 3)], initial=[0.5, 9]).tolist()
        [[0.5, 1.5, 2.5, 3.5]]
        """
        return field_of(self._cells, self._shape, start, initial, max_distance, self._moves(connectivity, corners, spacing))

    def measure(
        self,
        *,
        within: Array = None,
        straighten: bool = False,
        connectivity: int | Kept = KEPT,
        corners: Corners | Kept = KEPT,
        spacing: Spacing | Kept = KEPT,
    ) -> list[dict[str, Any]]:
        """Porosity, percolation and geodesic tortuosity, for each axis longer than one cell. Costs do not count.

        Args:
            within: An array that is not 0 inside the sample. Other cells are neither open nor counted.
                One level of it serves every level.

        Returns:
            A dict for each axis, with `axis`, `connectivity`, `corners`, `spacing`, `porosity`,
            `percolates`, `spanning_porosity`, `shortest`, `tortuosity_min`, `tortuosity_mean`,
            `tortuosity_std` and `straighten`. `shortest` and the tortuosities are None if nothing crosses.

        >>> [(row["axis"], row["shortest"]) for row in Grid([[True] * 4, [False] * 4]).measure()]
        [('row', None), ('column', 3.0)]
        """
        return self._cells.measure(self._moves(connectivity, corners, spacing, ALL_NEIGHBOURS), _arguments.outline(within), bool(straighten))


def field_of(cells: _native.Grid, shape: Shape, start: End, initial: Any, max_distance: float | None, moves: Moves) -> NDArray[Any]:
    starts, values = (_arguments.end(shape, start), None) if initial is None else _arguments.head_starts(shape, start, initial)
    return adopt(cells.field(starts, moves, _arguments.cut_off(max_distance), values), shape)
