//! A field's memory, lent to NumPy.

use std::ops::DerefMut;

use pyo3::prelude::*;

/// An array made from `address` must keep this alive. Rust never touches the values again.
#[pyclass(frozen, module = "dungeon3d._native")]
pub struct Values {
    #[pyo3(get)]
    address: usize,
    #[pyo3(get)]
    dtype: &'static str,
    _owner: Box<dyn Send + Sync>,
}

impl Values {
    pub fn new<T>(
        values: impl DerefMut<Target = [T]> + Send + Sync + 'static,
        dtype: &'static str,
    ) -> Self {
        // A small field lies within its owner, so that is put in its final place first.
        let mut owner = Box::new(values);
        Self { address: owner.as_mut_ptr().expose_provenance(), dtype, _owner: owner }
    }
}
