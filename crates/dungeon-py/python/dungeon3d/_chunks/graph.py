"""Visits as Dask's tasks. Only this module needs Dask."""

import functools
import itertools
import sys
import uuid
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph
from dask.system import CPU_COUNT

from .borders import Borders, Index
from .visit import Finding, Visit

#: For an array that has no chunks. A visit takes about 40 bytes for each cell.
CELLS_A_CHUNK = 4_000_000


def as_dask(array: Any) -> Any:
    """Of more than three axes, those of length 1 are dropped, the last first."""
    array = _wrapped(array)
    short_axes = [axis for axis, side in enumerate(array.shape) if side == 1]
    return array.squeeze(tuple(short_axes[::-1][: array.ndim - 3])) if array.ndim > 3 else array


def _wrapped(array: Any) -> Any:
    if not hasattr(array, "dtype") and not isinstance(array, (list, tuple)):
        raise TypeError(f"expected an array, not a {type(array).__name__}")
    if hasattr(array, "dims") and hasattr(array, "chunk"):
        # One of xarray's. Without chunks, to ask for its data would load all of it.
        array = (array if array.chunks else array.chunk(dict(zip(array.dims, _own_chunks(array))))).data
    if isinstance(array, da.Array):
        return array
    array = array if hasattr(array, "shape") else np.asarray(array)
    return da.from_array(array, getattr(array, "chunks", None) or _own_chunks(array), name=False, asarray=False)


def _own_chunks(array: Any) -> Any:
    return da.core.normalize_chunks("auto", array.shape, CELLS_A_CHUNK * array.dtype.itemsize, array.dtype)


def workers() -> int:
    """How many tasks can run at once."""
    if "distributed" in sys.modules:
        try:
            return max(sum(sys.modules["distributed"].default_client().nthreads().values()), 1)
        except ValueError:
            pass
    return int(dask.config.get("num_workers", None) or CPU_COUNT)


class Source:
    """The array; and if the start is a mask, that too, in the same chunks."""

    def __init__(self, *arrays: Any) -> None:
        self.arrays = arrays

    def chunks_with_starts(self) -> list[Index]:
        """Of the mask."""
        has_start = self.arrays[1].map_blocks(_has_any, chunks=(1,) * self.arrays[1].ndim, meta=np.zeros((0,) * self.arrays[1].ndim, bool))
        return [tuple(index) for index in np.argwhere(has_start.compute()).tolist()]

    def find(self, visits: dict[Index, Visit]) -> dict[Index, Finding]:
        name = f"visit-{uuid.uuid4().hex}"
        tasks: dict[Any, Any] = {(name, *index): (visit.faces, *self._keys(index)) for index, visit in visits.items()}
        tasks[name] = (list, list(tasks))
        return dict(zip(visits, Delayed(name, HighLevelGraph.from_collections(name, tasks, self.arrays)).compute()))

    def field(self, borders: Borders, visits: dict[Index, Visit]) -> Any:
        """It is lazy. A chunk without a visit is not read."""
        name = f"chunked-field-{uuid.uuid4().hex}"
        tasks: dict[Any, Any] = {
            (name, *index): (visits[index].field, *self._keys(index)) if index in visits else (functools.partial(borders.rule.unreached, borders.shape(index)),)
            for index in itertools.product(*[range(len(sides)) for sides in borders.chunks])
        }
        graph = HighLevelGraph.from_collections(name, tasks, self.arrays)
        return da.Array(graph, name, borders.chunks, meta=borders.rule.unreached((0,) * len(borders.chunks)))

    def _keys(self, index: Index) -> list[Any]:
        return [(array.name, *index) for array in self.arrays]


def _has_any(mask: Any) -> Any:
    return np.ma.filled(mask, False).any(keepdims=True)


def without_empty_chunks(array: Any) -> Any:
    if array.ndim not in (2, 3) or not array.size > 0:
        raise ValueError(f"expected a 2D or 3D array that has cells, and chunks of a known size, not one of shape {array.shape}")
    return array.rechunk(tuple(tuple(side for side in sides if side) for sides in array.chunks))
