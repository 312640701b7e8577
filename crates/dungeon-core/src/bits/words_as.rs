//! A number for each cell of a grid, in memory that is cheap at every size.

use std::marker::PhantomData;
use std::mem::take;
use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use super::OutOfMemory;
use super::vectors::{InstructionSet, dispatch};
use super::words::{MIN_MAPPED_BYTES, Words};

/// A block is filled with copies of this many words. They stay in the first-level cache, and a long copy
/// need not read the lines that it overwrites.
const COPIED_WORDS: usize = 2048;

/// The last recycled block that was dropped. For a field, fresh pages can take longer than all the rest,
/// above all in a virtual machine. No one waits for the lock, since after a fork it may stay locked.
static SPARE: Mutex<Option<WordsAs<u32>>> = Mutex::new(None);

/// glibc's allocator also keeps freed blocks of up to this size.
const MOST_SPARE_BYTES: usize = 32 << 20;

/// Numbers of another type, in words.
#[derive(Debug, Default)]
pub(crate) struct WordsAs<T> {
    words: Words,
    count: usize,
    becomes_spare: bool,
    kind: PhantomData<T>,
}

impl<T> WordsAs<T> {
    fn new(words: Words, count: usize) -> Self {
        Self { words, count, becomes_spare: false, kind: PhantomData }
    }

    pub fn zeroed(count: u64) -> Result<Self, OutOfMemory> {
        Self::sparse(count).inspect(Self::expect_dense_use)
    }

    /// As [`Words::sparse`].
    pub fn sparse(count: u64) -> Result<Self, OutOfMemory> {
        let count = usize::try_from(count).map_err(|_| OutOfMemory)?;
        let words = Words::sparse(count.div_ceil(size_of::<u64>() / size_of::<T>()))?;
        Ok(Self::new(words, count))
    }

    pub fn expect_dense_use(&self) {
        self.words.expect_dense_use(self.count * size_of::<T>() / size_of::<u64>());
    }

    /// The same bits, as a type of the same size.
    pub fn cast<U>(mut self) -> WordsAs<U> {
        let mut cast = WordsAs::new(take(&mut self.words), self.count);
        cast.becomes_spare = take(&mut self.becomes_spare);
        cast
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
        let length = count.div_ceil(2);
        words.try_reserve_exact(length)?;
        let first = length.min(COPIED_WORDS);
        dispatch!(InstructionSet::new(), _ => words.extend((0..first).map(|_| pair)));
        while words.len() < length {
            words.extend_from_within(..first.min(length - words.len()));
        }
        Ok(Some(Self::new(Words::Heap(words), count)))
    }

    /// Also says whether the cells are fresh, and so zero. Otherwise they have any values.
    pub fn recycled(count: u64) -> Result<(Self, bool), OutOfMemory> {
        let spare = SPARE.try_lock().ok().and_then(|mut spare| spare.take());
        // One of another size is freed first, so that it adds nothing to the peak.
        let spare = spare.filter(|spare| spare.count as u64 == count);
        let is_fresh = spare.is_none();
        let mut cells = spare.map_or_else(|| Self::zeroed(count), Ok)?;
        cells.becomes_spare = cells.count <= MOST_SPARE_BYTES / size_of::<u32>();
        Ok((cells, is_fresh))
    }
}

impl<T> Drop for WordsAs<T> {
    fn drop(&mut self) {
        if self.becomes_spare
            && let Ok(mut spare) = SPARE.try_lock()
        {
            *spare = Some(WordsAs::new(take(&mut self.words), self.count));
        }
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
