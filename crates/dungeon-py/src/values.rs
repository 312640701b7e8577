//! A field's memory, lent to NumPy or copied.

use std::ops::DerefMut;

use numpy::{Element, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// To copy this much takes less time than to lend any.
const MOST_COPIED_BYTES: usize = 32 << 10;

/// Values are copied this many at a time. On AMD processors, a longer copy can take ten times as long
/// between blocks that are whole pages apart.
const PIECE: usize = 256;

/// An array made from `address` must keep this alive. Rust never touches the values again.
#[pyclass(frozen, module = "dungeon3d._native")]
pub struct Values {
    #[pyo3(get)]
    address: usize,
    #[pyo3(get)]
    dtype: &'static str,
    _owner: Box<dyn Send + Sync>,
}

/// A flat array if they are few, or else `Values`.
pub fn for_numpy<T: Element + Copy>(
    py: Python,
    values: impl DerefMut<Target = [T]> + Send + Sync + 'static,
    dtype: &'static str,
) -> PyResult<Py<PyAny>> {
    if size_of_val(&*values) <= MOST_COPIED_BYTES {
        let mut copy = Vec::with_capacity(values.len());
        values.chunks(PIECE).for_each(|piece| copy.extend_from_slice(piece));
        return PyArray1::from_vec(py, copy).into_py_any(py);
    }
    // The values may lie within their owner, so that is put in its final place first.
    let mut owner = Box::new(values);
    Values { address: owner.as_mut_ptr().expose_provenance(), dtype, _owner: owner }.into_py_any(py)
}
