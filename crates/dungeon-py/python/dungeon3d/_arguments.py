"""Ends and options, in the form that the native part takes."""

import enum
import math
import numbers
import operator
import sys
from collections.abc import Sequence
from typing import Any, Final, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import as_array, in_memory, pack

#: An index tuple, an `(n, ndim)` array of cells, or a bool mask.
End: TypeAlias = Any
Spacing: TypeAlias = float | Sequence[float | Sequence[float] | NDArray[Any]] | NDArray[Any] | None
Corners: TypeAlias = Literal["cut", "avoid"]
Shape: TypeAlias = tuple[int, ...]
#: One for each axis, or else one for each row.
Sizes: TypeAlias = tuple[Sequence[float] | None, _native.RowSpacing | None]
Moves: TypeAlias = tuple[int, str, Sequence[float] | None, _native.RowSpacing | None]
NativeEnd: TypeAlias = _native.Grid | NDArray[np.uintp] | tuple[int, ...] | tuple[list[int], list[int], list[int]]

INTEGERS = frozenset([int, np.int64, np.int32, np.uint64, np.uint32])
ONE_INDEX = "a tuple is one index; give several cells as a list of tuples, or as an (n, ndim) array"


class Kept(enum.Enum):
    """Stands for an argument that was left out, since a spacing of None means that there is none."""

    KEPT = enum.auto()

    def __repr__(self) -> str:
        return "<the grid's>"


KEPT: Final = Kept.KEPT


def plain_spacing(spacing: Spacing) -> list[Any]:
    """A copy, as a list of numbers and lists."""
    return [size.tolist() for size in _parts(spacing)]


def sizes(shape: Shape, spacing: Spacing) -> Sizes:
    """The library checks their values, and that there is one for each axis."""
    if spacing is None:
        return None, None
    parts = _parts(spacing)
    if all(part.ndim == 0 for part in parts):
        return [float(part) for part in parts], None
    return None, _row_spacing(shape, parts)


def threads(given: int) -> int:
    if operator.index(given) < 1:
        raise ValueError(f"threads must be 1 or more, or None for one for each core, not {given}")
    return min(operator.index(given), sys.maxsize)


def cut_off(max_distance: float | None) -> float:
    if max_distance is None:
        return math.inf
    if not hasattr(max_distance, "__float__"):
        raise TypeError(f"max_distance must be a number, not {max_distance!r:.80}")
    return float(max_distance)


def head_starts(shape: Shape, starts: Any, initial: Any) -> tuple[NDArray[np.uintp], NDArray[np.float64]]:
    """The cells, and a value for each."""
    found = cells(shape, starts)
    if np.ma.is_masked(initial):
        raise ValueError("some of the initial values are masked")
    values = np.asarray(initial, np.float64)
    if values.shape not in ((), (len(found) // 3,)):
        raise ValueError(f"initial must be one number, or one for each of the {len(found) // 3} cells, not of shape {values.shape}")
    if not (values >= 0).all():
        raise ValueError("each initial value must be 0 or more")
    return found, np.broadcast_to(values, len(found) // 3).copy()


def labels(shape: Shape, given: Any) -> NDArray[Any]:
    """With 0 for masked cells."""
    array = np.ma.filled(in_memory(given), 0)
    if array.dtype.kind not in "iu":
        raise TypeError(f"labels must be integers, with 0 for no place, not {array.dtype}")
    if array.shape != shape and (array.ndim <= 3 or np.squeeze(array).shape != tuple(side for side in shape if side > 1)):
        raise ValueError(f"labels of shape {array.shape} do not fit the grid's {shape}")
    return np.reshape(array, shape)


def _parts(spacing: Any) -> list[NDArray[Any]]:
    parts = spacing if isinstance(spacing, (list, tuple)) else np.atleast_1d(_numbers(spacing))
    return [_numbers(part) for part in parts]


def _numbers(spacing: Any) -> NDArray[Any]:
    given = np.asarray(spacing)
    if given.dtype.kind not in "iuf":
        raise TypeError(f"spacing must be numbers, not {spacing!r:.80}")
    if np.ma.is_masked(spacing):
        raise ValueError("some numbers of the spacing are masked")
    return given


def _row_spacing(shape: Shape, sizes: list[NDArray[Any]]) -> _native.RowSpacing:
    if shape[:-2] not in ((), (1,)):
        raise ValueError("a spacing for each row is for a 2D grid; on this one, give one number or one for each axis")
    rows = shape[-2]
    if len(sizes) != 2 or any(size.shape not in ((), (rows,)) for size in sizes):
        found = ", ".join(str(size.shape) for size in sizes[:4])
        raise ValueError(f"spacing must be (heights, widths), each a number or one for each of the {rows} rows, not parts of shape {found}")
    pairs = np.empty((rows, 2))
    pairs[:, 0], pairs[:, 1] = sizes
    return _native.RowSpacing(pairs.reshape(-1))


def end(shape: Shape, given: End) -> NativeEnd:
    # One cell is the usual end, and the native part checks that much sooner.
    if type(given) is tuple and INTEGERS.issuperset(map(type, given)):
        return given
    if isinstance(given, tuple) and not any(np.ndim(part) for part in given):
        return _of_index(shape, given)
    if isinstance(given, tuple):
        if not _is_by_axis(given):
            raise TypeError(ONE_INDEX)
        return cells(shape, given)
    if isinstance(given, slice):
        return _of_index(shape, (given, ...))
    if isinstance(given, numbers.Integral) or given is Ellipsis:
        return _of_index(shape, (given,))
    array = as_array(given)
    if np.dtype(array.dtype).kind != "b":
        return cells(shape, array)
    mask = pack(array, None) if len(array.shape) >= len(shape) else None
    if mask is None or tuple(mask.shape) != shape:
        raise ValueError(f"a mask of shape {tuple(array.shape)} does not fit the grid's {shape}")
    return mask


def pairs(shape: Shape, starts: Any, ends: Any) -> tuple[NDArray[np.uintp], NDArray[np.uintp]]:
    """One of the two may be a single cell, for all the pairs."""
    one, other = cells(shape, starts), cells(shape, ends)
    if len(one) != len(other) and 3 not in (len(one), len(other)):
        raise ValueError(f"{len(one) // 3} starts do not pair with {len(other) // 3} ends")
    return one, other


def outline(given: Any) -> _native.Grid | None:
    """Any value but 0 is inside."""
    return None if given is None else pack(as_array(given), "..=-1e-7,1e-7..")


def _is_by_axis(given: tuple[Any, ...]) -> bool:
    """As from `np.nonzero`: an array of coordinates for each axis."""
    return len(given) > 0 and all(isinstance(part, np.ndarray) for part in given)


def cells(shape: Shape, given: Any) -> NDArray[np.uintp]:
    """Three numbers for each cell, all in one row."""
    if isinstance(given, tuple) and _is_by_axis(given):
        given = np.stack(np.broadcast_arrays(*given), -1)
    elif isinstance(given, tuple) and list(np.shape(given)) == [len(shape)] * 2:
        raise TypeError(ONE_INDEX)
    if np.ma.is_masked(given):
        raise ValueError("some coordinates of these cells are masked")
    array = np.asarray(given)
    if array.size == 0:
        return np.zeros(0, np.uintp)
    if array.dtype.kind == "b":
        raise TypeError("expected cells, not a mask; np.argwhere(mask) gives its cells")
    if array.dtype.kind not in "iu":
        found = repr(given) if array.ndim == 0 or isinstance(given, tuple) else f"values of {array.dtype}"
        raise TypeError(f"expected cells, as a list of tuples or an (n, ndim) array of integers, not {found:.80}")
    if array.ndim not in (1, 2) or array.shape[-1] != len(shape):
        raise ValueError(f"a cell of this grid has {len(shape)} coordinates: expected shape (n, {len(shape)}), not {array.shape}")
    array = array.reshape(-1, len(shape))
    wrapped = np.zeros((len(array), 3), np.uintp)
    # NumPy is slow along rows of two or three numbers.
    for axis, side in enumerate(shape):
        along = np.ascontiguousarray(array[:, axis])
        least = int(along.min())
        if least < -side or int(along.max()) >= side:
            is_outside = ((array >= shape) | (array < np.negative(shape))).any(axis=1)
            raise IndexError(f"{tuple(array[is_outside.argmax()].tolist())} is outside the grid of shape {shape}")
        wrapped[:, axis - len(shape)] = along.astype(np.intp) % side if least < 0 else along
    return wrapped.reshape(-1)


def _of_index(shape: Shape, index: tuple[Any, ...]) -> NativeEnd:
    parts = list(index)
    if Ellipsis in parts:
        at = parts.index(Ellipsis)
        parts[at : at + 1] = [slice(None)] * (len(shape) - len(parts) + 1)
    if len(parts) != len(shape):
        raise IndexError(f"an index into a grid of shape {shape} needs {len(shape)} parts, not {index}")
    ranges = [_along(part, side, axis) for axis, (part, side) in enumerate(zip(parts, shape))]
    if not all(ranges):
        return np.zeros(0, np.uintp)
    ranges = [range(1)] * (3 - len(shape)) + ranges
    strides = [abs(along.step) if len(along) > 1 else 1 for along in ranges]
    return [along[0] for along in ranges], [along[-1] for along in ranges], strides


def _along(part: Any, side: int, axis: int) -> range:
    if isinstance(part, slice):
        return range(side)[part]
    if isinstance(part, bool) or not hasattr(part, "__index__"):
        raise TypeError(f"an index is made of integers and slices, not {part!r}")
    at = operator.index(part)
    if not -side <= at < side:
        raise IndexError(f"index {at} is outside axis {axis}, of length {side}")
    return range(at % side, at % side + 1)
