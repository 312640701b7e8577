"""Which starts lie in which chunk."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arguments
from .._arguments import End, Shape
from .borders import Borders, Index
from .visit import Starts


def by_chunk(borders: Borders, start: End, initial: Any) -> dict[Index, Starts]:
    """`start` is not a mask."""
    shape: Shape = tuple(firsts[-1] for firsts in borders.firsts)
    if initial is not None:
        cells, values = _arguments.head_starts(shape, start, initial)
        return _of_cells(borders, cells, values / borders.rule.unit)
    end: Any = _arguments.end(shape, start)
    if isinstance(end, tuple) and isinstance(end[0], list):
        ranges = [range(min(first, last), max(first, last) + 1, stride) for first, last, stride in zip(*end)]
        return _of_box(borders, ranges[3 - len(shape) :])
    cells = _arguments.cells(shape, np.array(end)) if isinstance(end, tuple) else end
    return _of_cells(borders, cells, np.zeros(len(cells) // 3))


def _of_cells(borders: Borders, numbers: NDArray[np.uintp], totals: NDArray[np.float64]) -> dict[Index, Starts]:
    cells = numbers.reshape(-1, 3)[:, 3 - len(borders.chunks) :].astype(np.intp)
    # Of a cell that comes twice, the lower total counts.
    by_total = np.argsort(totals)
    cells, kept = np.unique(cells[by_total], axis=0, return_index=True)
    totals = totals[by_total][kept]
    places = np.stack([np.searchsorted(firsts, along, "right") - 1 for firsts, along in zip(borders.firsts, cells.T)], 1)
    order = np.lexsort(places.T[::-1])
    indices, counts = np.unique(places, axis=0, return_counts=True)
    found = {}
    for index, own in zip(indices.tolist(), np.split(order, counts.cumsum())):
        origin = [firsts[nth] for firsts, nth in zip(borders.firsts, index)]
        found[tuple(index)] = Starts(tuple((cells[own] - origin).T), totals[own])
    return found


def _of_box(borders: Borders, ranges: list[range]) -> dict[Index, Starts]:
    by_axis = []
    for firsts, along in zip(borders.firsts, ranges):
        parts = {}
        for nth, (first, stop) in enumerate(itertools.pairwise(firsts)):
            passed = len(range(along.start, first, along.step))
            if own := range(along.start + passed * along.step, min(along.stop, stop), along.step):
                parts[nth] = slice(own.start - first, own.stop - first, own.step)
        by_axis.append(parts)
    return {index: Starts(tuple(parts[nth] for parts, nth in zip(by_axis, index)), 0.0) for index in itertools.product(*by_axis)}
