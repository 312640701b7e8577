"""SciPy's Dijkstra, and the rules to try it with."""

import itertools

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra


def scipy_field(mask, starts, connectivity, corners, spacing, costs=None):
    most_axes = {4: 1, 6: 1, 8: 2, 18: 2, 26: 3}[connectivity]
    padded, numbers = np.pad(mask, 1), np.pad(np.arange(mask.size).reshape(mask.shape), 1)

    def moved(array, move):
        return array[tuple(slice(1 + by, 1 + by + side) for by, side in zip(move, mask.shape))]

    # For each axis, the size of each cell. An array has one for each row.
    sizes = [np.broadcast_to(np.reshape(size, (-1, 1)), mask.shape).ravel() for size in spacing or [1] * mask.ndim]
    edges, costs = [], np.ones(mask.size) if costs is None else costs.astype(float).ravel()
    for move in itertools.product((-1, 0, 1), repeat=mask.ndim):
        if 0 < np.count_nonzero(move) <= most_axes:
            needed = itertools.product(*[(0, by) for by in move]) if corners == "avoid" else [move]
            allowed = mask & np.all([moved(padded, cell) for cell in needed], axis=0)
            tails, heads = np.flatnonzero(allowed), moved(numbers, move)[allowed]
            length = np.sqrt(sum((by * (size[tails] + size[heads]) / 2) ** 2 for by, size in zip(move, sizes)))
            edges.append([tails, heads, length * (costs[tails] + costs[heads]) / 2])
    tails, heads, lengths = map(np.concatenate, zip(*edges))
    graph = sparse.csr_matrix((lengths, (tails, heads)), (mask.size, mask.size))
    return dijkstra(graph, indices=np.flatnonzero(starts & mask), min_only=True).reshape(mask.shape)


RULES = [
    (shape, {"connectivity": connectivity, "corners": corners, "spacing": spacing})
    for shape, counts, uneven in [((9, 12, 20), (6, 18, 26), (3, 0.66, 0.7)), ((30, 70), (4, 8), (0.5, 2))]
    for connectivity in counts
    for corners in ("cut", "avoid")
    for spacing in (None, uneven)
]
