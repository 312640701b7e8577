//! A number for each cell of a grid, in memory that is cheap at every size.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::OutOfMemory;
use super::vectors::{InstructionSet, dispatch};
use super::words::{MIN_MAPPED_BYTES, Words};

/// Numbers of another type, in words.
#[derive(Debug, Default)]
pub(crate) struct WordsAs<T> {
    words: Words,
    count: usize,
    kind: PhantomData<T>,
}

impl<T> WordsAs<T> {
    pub fn zeroed(count: u64) -> Result<Self, OutOfMemory> {
        Self::sparse(count).inspect(Self::expect_dense_use)
    }

    /// As [`Words::sparse`].
    pub fn sparse(count: u64) -> Result<Self, OutOfMemory> {
        let count = usize::try_from(count).map_err(|_| OutOfMemory)?;
        let words = Words::sparse(count.div_ceil(size_of::<u64>() / size_of::<T>()))?;
        Ok(Self { words, count, kind: PhantomData })
    }

    pub fn expect_dense_use(&self) {
        self.words.expect_dense_use(self.count * size_of::<T>() / size_of::<u64>());
    }

    /// The same bits, as a type of the same size.
    pub fn cast<U>(self) -> WordsAs<U> {
        WordsAs { words: self.words, count: self.count, kind: PhantomData }
    }
}

impl WordsAs<u32> {
    /// Cells of one value, which are not zeroed first. `None` if so many would get fresh pages.
    pub fn small(count: u64, value: u32) -> Result<Option<Self>, OutOfMemory> {
        if count >= (MIN_MAPPED_BYTES / size_of::<u32>()) as u64 {
            return Ok(None);
        }
        let count = count as usize;
        let mut words = Vec::new();
        let pair: u64 = bytemuck::cast([value; 2]);
        words.try_reserve_exact(count.div_ceil(2))?;
        dispatch!(InstructionSet::new(), _ => words.extend((0..count.div_ceil(2)).map(|_| pair)));
        Ok(Some(Self { words: Words::Heap(words), count, kind: PhantomData }))
    }
}

impl<T: bytemuck::Pod> Deref for WordsAs<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &bytemuck::cast_slice(&self.words)[..self.count]
    }
}

impl<T: bytemuck::Pod> DerefMut for WordsAs<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut bytemuck::cast_slice_mut(&mut self.words)[..self.count]
    }
}
