"""A packed grid, for many questions."""

import math
import numbers
import operator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arguments
from ._arguments import Corners, End, Spacing
from ._arrays import DEFAULT_MAX_CELLS, Array, Open, adopt, as_array, pack


class Grid:
    """The open cells of a 2D or 3D array, at a bit each. Threads may share one.

    Args:
        array: A NumPy array of any layout, or anything with `shape`, `dtype` and slicing, such as
            a Zarr or h5py array, which is read slab by slab. Masked cells are rock, as are NaN
            and infinity.
        open: The values that can be walked: one, a list, or a range such as "0..=89". A bool
            array needs none.
        max_cells: More cells than this are refused.

    The methods share these arguments:
        start, end: An index tuple, which may have negative numbers and slices; an `(n, ndim)` array
            of cells; or a bool mask. Rock in it is passed over, but one cell must be open.
        connectivity: 6 neighbours by faces, 18 by edges too, or 26 by corners too. In 2D, 4 or 8.
        corners: With "cut" a diagonal needs only its ends open, and with "avoid" its whole box.
        spacing: The size of a cell: one number, or one for each axis.

    With diagonals or a spacing, an answer is a length, as a float. Otherwise it is a count of steps.

    >>> grid = Grid(np.array([[0, 9, 0], [0, 0, 0]]), open=0)
    >>> grid.distance((0, 0), (0, -1))
    4
    >>> grid[0, 1] = True
    >>> grid.distance((0, 0), (0, -1))
    2
    """

    def __init__(self, array: Array, *, open: Open = None, max_cells: int = DEFAULT_MAX_CELLS) -> None:
        self._cells = pack(as_array(array), open, min(max(operator.index(max_cells), 0), 2**63))
        self._shape = tuple(self._cells.shape)

    def __copy__(self) -> "Grid":
        """A grid with cells of its own."""
        other = object.__new__(type(self))
        other.__dict__.update(self.__dict__, _cells=self._cells.copy())
        return other

    @property
    def shape(self) -> tuple[int, ...]:
        """That of the array. Of more than three axes, those of length 1 are dropped, the last first."""
        return self._shape

    def __repr__(self) -> str:
        return f"<dungeon3d.Grid of shape {self._shape}>"

    def __getitem__(self, cell: tuple[int, ...]) -> bool:
        """Whether one cell is open."""
        if not isinstance(cell, tuple) or not all(isinstance(at, numbers.Integral) for at in cell):
            raise TypeError(f"a Grid is read one cell at a time, by a tuple of integers, not {cell!r}")
        box = _arguments.end(self._shape, cell)
        assert isinstance(box, tuple)
        return self._cells.is_open(box[0])

    def __setitem__(self, cells: End, is_open: bool) -> None:
        """Opens or closes cells in place. A search that is running does not see it."""
        if not isinstance(is_open, (bool, np.bool_)):
            raise TypeError(f"a cell is set to True for open or False for rock, not {is_open!r}")
        self._cells.set_open(_arguments.end(self._shape, cells), bool(is_open))

    def distance(
        self,
        start: End,
        end: End,
        *,
        connectivity: int = 6,
        corners: Corners = "cut",
        spacing: Spacing = None,
    ) -> int | float | None:
        """The fewest steps or the least length from `start` to `end`; None if there is no route.

        >>> Grid(np.ones((2, 2), bool)).distance((0, 0), (1, 1), connectivity=8, spacing=(3, 4))
        5.0
        """
        moves = _arguments.moves(connectivity, corners, spacing)
        return self._cells.distance(_arguments.end(self._shape, start), _arguments.end(self._shape, end), moves)

    def distances(
        self,
        starts: Any,
        ends: Any,
        *,
        connectivity: int = 6,
        corners: Corners = "cut",
        spacing: Spacing = None,
    ) -> NDArray[Any]:
        """`distance` for many pairs of cells, on every core.

        Args:
            starts, ends: Each an `(n, ndim)` array, what `np.nonzero` gives, or one cell for all the pairs.

        Returns:
            n steps as int64, with -1 for no route; or n lengths as float64, with infinity.

        >>> Grid([[True, True, False, True]]).distances((0, 0), [(0, 1), (0, 3)]).tolist()
        [1, -1]
        """
        moves = _arguments.moves(connectivity, corners, spacing)
        one, other = (_arguments.cells(self._shape, given).reshape(-1, 3) for given in (starts, ends))
        if len(one) != len(other) and 1 not in (len(one), len(other)):
            raise ValueError(f"{len(one)} starts do not pair with {len(other)} ends")
        pairs = np.broadcast_arrays(one, other)
        are_steps, found = self._cells.distances(pairs[0].flatten(), pairs[1].flatten(), moves)
        return np.where(np.isinf(found), -1, found).astype(np.int64) if are_steps else found

    def route(
        self,
        start: End,
        end: End,
        *,
        connectivity: int = 6,
        corners: Corners = "cut",
        spacing: Spacing = None,
    ) -> NDArray[np.intp] | None:
        """The cells of a shortest route, both ends included, as `(n, ndim)`; None if there is none.

        >>> Grid(np.eye(3, dtype=bool)).route((0, 0), (2, 2), connectivity=8).tolist()
        [[0, 0], [1, 1], [2, 2]]
        """
        moves = _arguments.moves(connectivity, corners, spacing)
        found = self._cells.route(_arguments.end(self._shape, start), _arguments.end(self._shape, end), moves)
        if found is None:
            return None
        return np.ascontiguousarray(found.view(np.intp).reshape(-1, 3)[:, 3 - len(self._shape) :])

    def distance_field(
        self,
        start: End,
        *,
        max_distance: float | None = None,
        connectivity: int = 6,
        corners: Corners = "cut",
        spacing: Spacing = None,
    ) -> NDArray[Any]:
        """The distance from `start` to every cell, or to those within `max_distance`.

        Returns:
            In the grid's shape: steps as int32, with -1 for rock and unreached cells; or lengths
            as float32, with infinity.

        >>> Grid(np.ones((1, 4), bool)).distance_field((0, 0), max_distance=2).tolist()
        [[0, 1, 2, -1]]
        """
        moves = _arguments.moves(connectivity, corners, spacing)
        cut_off = math.inf if max_distance is None else max_distance
        values = self._cells.field(_arguments.end(self._shape, start), moves, cut_off)
        return adopt(values, self._shape)

    def measure(
        self,
        *,
        connectivity: int = 26,
        corners: Corners = "cut",
        spacing: Spacing = None,
    ) -> list[dict[str, Any]]:
        """Porosity, percolation and geodesic tortuosity, for each axis longer than one cell.

        Returns:
            A dict for each axis, with `axis`, `connectivity`, `corners`, `spacing`, `porosity`,
            `percolates`, `spanning_porosity`, `shortest`, `tortuosity_min`, `tortuosity_mean` and
            `tortuosity_std`. The last four are None if nothing crosses.

        >>> [(row["axis"], row["shortest"]) for row in Grid([[True] * 4, [False] * 4]).measure()]
        [('row', None), ('column', 3.0)]
        """
        return self._cells.measure(_arguments.moves(connectivity, corners, spacing))
