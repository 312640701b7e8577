"""Arrays for the benchmarks, made from one seed."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, sparse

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


def winding_road(rooms: int) -> NDArray[np.bool_]:
    """The corridors of a depth-first walk through a cube of rooms."""
    side = 2 * rooms - 1
    numbers = np.arange(side**3).reshape(side, side, side)[::2, ::2, ::2]
    tails = np.concatenate([np.delete(numbers, -1, axis).ravel() for axis in range(3)])
    heads = np.concatenate([np.delete(numbers, 0, axis).ravel() for axis in range(3)])
    # The walk prefers low names, so random ones make it wind.
    cells = random.permutation(side**3)
    names = np.argsort(cells)
    doors = sparse.coo_matrix((np.ones(len(tails)), (names[tails], names[heads])), (side**3,) * 2)
    order, parents = sparse.csgraph.depth_first_order(doors, names[0], directed=False)
    is_road = np.zeros((side, side, side), bool)
    is_road.flat[cells[order]] = True
    is_road.flat[(cells[order[1:]] + cells[parents[order[1:]]]) // 2] = True
    return is_road


def caves(shape: tuple[int, ...], radius: float, open_share: float) -> NDArray[np.bool_]:
    """Only the largest space is open, so every pair of cells has a route."""
    values = blurred(shape, radius)
    is_open = values < np.quantile(values, open_share)
    labels = ndimage.label(is_open)[0]
    return np.asarray(labels == np.bincount(labels[is_open]).argmax())


def vessel(side: int, radius: int) -> NDArray[np.bool_]:
    """One turn of a spiral that fills its box, in Fortran order."""
    along = np.linspace(0, 1, 20 * side)
    middle = np.stack([along, (1 + np.sin(2 * np.pi * along)) / 2, (1 + np.cos(2 * np.pi * along)) / 2])
    cells = np.zeros((side, side, side), bool)
    cells[tuple(np.rint(middle * (side - 1)).astype(int))] = True
    return np.asfortranarray(ndimage.binary_dilation(cells, iterations=radius))


def first_open(is_open: NDArray[np.bool_]) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(is_open.argmax(), is_open.shape)))


def pairs(is_open: NDArray[np.bool_], count: int) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    ends = random.choice(np.argwhere(is_open), (count, 2), replace=False)
    return [(tuple(start), tuple(end)) for start, end in ends.tolist()]
