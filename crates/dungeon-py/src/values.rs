//! A field's memory, lent to NumPy or copied.

use std::ops::DerefMut;

use numpy::{Element, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

/// NumPy copies this much in less time than it takes to borrow any.
const MOST_COPIED_BYTES: usize = 32 << 10;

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
pub fn for_numpy<T: Element>(
    py: Python,
    values: impl DerefMut<Target = [T]> + Send + Sync + 'static,
    dtype: &'static str,
) -> PyResult<Py<PyAny>> {
    if size_of_val(&*values) <= MOST_COPIED_BYTES {
        return PyArray1::from_slice(py, &values).into_py_any(py);
    }
    // The values may lie within their owner, so that is put in its final place first.
    let mut owner = Box::new(values);
    Values { address: owner.as_mut_ptr().expose_provenance(), dtype, _owner: owner }.into_py_any(py)
}
