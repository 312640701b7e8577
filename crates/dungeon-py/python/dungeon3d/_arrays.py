"""From any array to bits, a slab at a time."""

import functools
import math
import numbers
from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

#: A NumPy array, or anything with `shape`, `dtype` and slicing.
Array: TypeAlias = Any
Open: TypeAlias = float | str | np.generic | Iterable[float | str] | None

DEFAULT_MAX_CELLS = 1 << 34

# A slab that has to be copied stays in the cache.
SLAB_BYTES = 4 << 20
# A stored array is read in whole chunks, unless that takes more than this.
MOST_STORED_SLAB_BYTES = 256 << 20

NO_MASK = np.zeros(0, bool)
TYPE_STRINGS = {name: np.dtype(name).str for name in ("int8", "int32", "float32")}


def as_array(array: Array) -> Array:
    """Leaves an array in a file where it is."""
    if type(array) is np.ndarray:
        return array
    is_stored = hasattr(array, "shape") and hasattr(array, "dtype") and not isinstance(array, np.ndarray)
    return array if is_stored else in_memory(array)


def in_memory(array: Array) -> NDArray[Any]:
    """Keeps a mask, which `np.asarray` would drop. Dask shows its own only once it has computed."""
    if hasattr(array, "compute"):
        array = array.compute()
    if isinstance(array, (list, tuple)) and any(np.ma.isMaskedArray(part) for part in array):
        return np.ma.array(array)
    return array if np.ma.isMaskedArray(array) else np.asarray(array)


def pack(array: Array, open: Open, weighted: bool = False, max_cells: int = 2**63) -> _native.Grid:
    shape = tuple(array.shape)
    is_plain = type(array) is np.ndarray
    # A file's slices may be scaled to another type than the one that it stores.
    dtype = array.dtype if is_plain else in_memory(array[(slice(0, 1),) * len(shape)]).dtype
    type_string = _type_string(dtype)
    if len(shape) < 2 or 0 in shape:
        raise ValueError(f"expected a 2D or 3D array that has cells, not one of shape {shape}")
    if open is None and dtype.kind != "b" and not weighted:
        raise ValueError(
            f"say which values of this {dtype} array are open, such as open=0 or open='1..': "
            "0 is pore space to some and background to others. If the values are costs, give weighted=True"
        )
    is_fortran = _is_fortran(array)
    values = as_text(open) if open is not None else "-inf.." if weighted else "true"
    # For a small array, working out its slabs would take longer than a search does.
    is_one_slab = is_plain and array.nbytes <= SLAB_BYTES
    slabs = [(array.ravel("F" if is_fortran else "C").view(np.uint8), NO_MASK)] if is_one_slab else _slabs(array, dtype, is_fortran)
    return _native.Grid(shape, type_string, is_fortran, values, weighted, max_cells, slabs)


@functools.cache
def _type_string(dtype: np.dtype[Any]) -> str:
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise TypeError(f"expected an array of bool, integers or floats of up to 64 bits, not {dtype}")
    return dtype.str


def _is_fortran(array: Array) -> bool:
    if not isinstance(array, np.ndarray):
        return getattr(array, "order", None) == "F" and not hasattr(array, "chunks")
    if array.flags.forc:
        return not array.flags.c_contiguous
    strides = [abs(stride) for stride, side in zip(array.strides, array.shape) if side > 1]
    return len(strides) > 1 and strides[0] < strides[-1]


def as_text(open: Open) -> str:
    if isinstance(open, (np.generic, np.ndarray)):
        return as_text(open.tolist())
    if isinstance(open, str):
        return open
    if isinstance(open, numbers.Integral):
        return str(int(open))
    if isinstance(open, numbers.Real):
        return repr(float(open))
    if isinstance(open, range) and open.step == 1:
        return f"{open.start}..={open.stop - 1}"
    if isinstance(open, Iterable):
        return ",".join(map(as_text, open))
    raise TypeError(f"open must be a value, a list of values or a range such as '0..=89', not {open!r}")


def _slabs(array: Array, dtype: np.dtype[Any], is_fortran: bool) -> Iterator[tuple[NDArray[np.uint8], NDArray[np.bool_]]]:
    """The bytes of `array` in C or Fortran order, each piece with its mask or an empty one."""
    order = slice(None, None, -1 if is_fortran else 1)
    shape = tuple(array.shape)[order]
    most = SLAB_BYTES if isinstance(array, np.ndarray) else MOST_STORED_SLAB_BYTES
    # The first axis along which one step is small enough. Those before it go one at a time.
    step_bytes = [math.prod(shape[axis + 1 :]) * dtype.itemsize for axis in range(len(shape))]
    axis = next(axis for axis, size in enumerate(step_bytes) if size <= most)
    stated = (getattr(array, "chunks", None) or (1,) * len(shape))[axis]
    # Dask lists the length of every chunk.
    chunk = max(int(np.max(stated)), 1)
    # nibabel unpacks a compressed file from its start for each slab, so there should be few.
    is_packed = str(getattr(array, "file_like", "")).endswith((".gz", ".bz2", ".zst", ".mgz"))
    whole_chunks = max((most if is_packed else SLAB_BYTES) // (step_bytes[axis] * chunk), 1) * chunk
    steps = min(whole_chunks, most // step_bytes[axis])
    for outer in np.ndindex(*shape[:axis]):
        for first in range(0, shape[axis], steps):
            index = [slice(at, at + 1) for at in outer] + [slice(first, min(first + steps, shape[axis]))]
            index += [slice(None)] * (len(shape) - len(index))
            slab = in_memory(array[tuple(index[order])])
            slab = slab.T if is_fortran else slab
            mask = np.ma.getmask(slab)
            hidden = NO_MASK if mask is np.ma.nomask else np.ravel(mask)
            yield np.ascontiguousarray(slab, dtype).reshape(-1).view(np.uint8), hidden


class _Lent:
    """NumPy keeps this as the base of an array, and this keeps the memory."""

    def __init__(self, values: _native.Values, shape: tuple[int, ...]) -> None:
        self.values = values
        self.__array_interface__ = {"version": 3, "shape": shape, "typestr": TYPE_STRINGS[values.dtype], "data": (values.address, False)}


def adopt(values: _native.Values | NDArray[Any], shape: tuple[int, ...]) -> NDArray[Any]:
    return values.reshape(shape) if isinstance(values, np.ndarray) else np.asarray(_Lent(values, shape))
