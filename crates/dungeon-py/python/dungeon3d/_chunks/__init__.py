"""One field over an array that no machine need hold whole.

A visit searches one chunk from its starts and from what is known of the cells round it, and gives back
only its outermost cells. Chunks that have a better offer are visited again, the cheapest first. When
none has, the borders are final, whatever the order was. Each chunk of the field is then one more visit.
"""

import heapq
import importlib.util
import sys
from typing import Any

import numpy as np

from .._arguments import Corners, End, Spacing
from .._arrays import Array, Open
from .borders import Borders
from .rule import Rule
from .starts import by_chunk


def chunked_field(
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
    progress: bool = False,
) -> Any:
    """`distance_field` for an array that is too large for memory, on Dask.

    The call itself finds the distances along the borders of the chunks, which is most of the work.

    Args:
        array: A Dask array in 2D or 3D, or what Dask can wrap, such as Zarr or xarray.
        start: As for `distance_field`. A mask may be such an array too.
        threads: For each task; by default 1, since Dask runs a task on each core.
        progress: Whether to show on standard error how far it has got.

    Returns:
        A lazy Dask array with the same chunks, and the values that `distance_field` gives.

    >>> import dask.array as da
    >>> chunked_field(da.ones((2, 4), dtype=bool, chunks=2), (0, 0)).compute().tolist()
    [[0, 1, 2, 3], [1, 2, 3, 4]]
    """
    if importlib.util.find_spec("dask") is None:
        raise ImportError("chunked_field needs Dask: install the package's extra `dask`, or run `pip install 'dask[array]'`")
    from . import graph

    given = graph.as_dask(array)
    array = graph.without_empty_chunks(given)
    rule = Rule.of(array, open, bool(weighted), max_distance, connectivity, corners, spacing, initial is not None, 1 if threads is None else threads)
    borders = Borders(array.chunks, rule)
    if initial is None and _is_mask(start):
        mask = graph.as_dask(start)
        if mask.shape != array.shape:
            raise ValueError(f"a mask of shape {mask.shape} does not fit the grid's {array.shape}")
        source, starts = graph.Source(array, mask.rechunk(array.chunks)), {}
        waiting = dict.fromkeys(source.chunks_with_starts(), 0.0)
    else:
        source, starts = graph.Source(array), by_chunk(borders, start, initial)
        waiting = {index: float(np.min(own.totals)) for index, own in starts.items()}

    has_open_start = False
    visits = 0
    while waiting:
        chosen = heapq.nsmallest(graph.workers(), waiting, key=lambda index: (waiting[index], index))
        findings = source.find({index: borders.visit(index, starts.get(index)) for index in chosen})
        has_open_start = has_open_start or any(finding.has_open_start for finding in findings.values())
        for index in chosen:
            del waiting[index]
        for index, offer in borders.take(findings).items():
            waiting[index] = min(offer, waiting.get(index, offer))
        visits += len(chosen)
        if progress:
            line = f"\r{len(borders.faces)} of {array.npartitions} chunks reached in {visits} visits; {len(waiting)} waiting "
            print(line, end="" if waiting else "\n", file=sys.stderr, flush=True)
    if not has_open_start:
        raise ValueError("the start has no open cell")
    return source.field(borders, {index: borders.visit(index, starts.get(index)) for index in borders.faces}).rechunk(given.chunks)


def _is_mask(start: End) -> bool:
    if hasattr(start, "dtype"):
        return bool(np.dtype(start.dtype).kind == "b")
    return isinstance(start, list) and np.asarray(start).dtype.kind == "b"
