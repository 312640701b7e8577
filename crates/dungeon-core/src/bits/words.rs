//! Zeroed memory that is cheap at every size, and single bits in it.

use std::fmt;
use std::ops::{BitOr, Deref, DerefMut};

use memmap2::MmapMut;

use crate::bits::OutOfMemory;

/// The words that a search handles at once.
pub(crate) const VECTOR_WORDS: usize = 4;
pub(crate) const LINE_WORDS: usize = 8;
pub(crate) const HUGE_PAGE_BYTES: usize = 2 << 20;

/// From this size on, one huge page is cheaper to get than the small ones that it replaces.
pub(super) const MIN_MAPPED_BYTES: usize = HUGE_PAGE_BYTES / 4;

/// A shorter end of a block is not worth a huge page.
#[cfg(target_os = "linux")]
const MIN_HUGE_TAIL_BYTES: usize = HUGE_PAGE_BYTES / 8;

/// At least the asked-for number of words, all zero at first.
pub(crate) enum Words {
    /// An allocation would cost a tiny dungeon more than its search does.
    Inline([u64; VECTOR_WORDS]),
    Heap(Vec<u64>),
    /// Pages cost nothing until touched. Huge ones are several times cheaper to touch first,
    /// and spare the search a TLB miss on every change of level.
    Mapped(MmapMut),
}

impl Words {
    #[inline(always)]
    pub fn zeroed(count: usize) -> Result<Self, OutOfMemory> {
        if count <= VECTOR_WORDS { Ok(Self::default()) } else { Self::allocate(count) }
    }

    fn allocate(count: usize) -> Result<Self, OutOfMemory> {
        let words = Self::sparse(count)?;
        words.expect_dense_use(count);
        Ok(words)
    }

    /// For words of which few may be touched, so that each page should be small.
    pub(super) fn sparse(count: usize) -> Result<Self, OutOfMemory> {
        let bytes = count.checked_mul(size_of::<u64>()).ok_or(OutOfMemory)?;
        if bytes < MIN_MAPPED_BYTES {
            return bytemuck::try_zeroed_vec(count).map(Self::Heap).map_err(|()| OutOfMemory);
        }
        // Whole huge pages in length, so that the system aligns the start to one.
        let length = bytes.checked_next_multiple_of(HUGE_PAGE_BYTES).ok_or(OutOfMemory)?;
        Ok(Self::Mapped(MmapMut::map_anon(length).map_err(|_| OutOfMemory)?))
    }

    /// Asks for huge pages for the first `count` words. Without them the same memory is slower.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub(super) fn expect_dense_use(&self, count: usize) {
        #[cfg(target_os = "linux")]
        if let Self::Mapped(map) = self {
            let bytes = count * size_of::<u64>() + HUGE_PAGE_BYTES - MIN_HUGE_TAIL_BYTES;
            let _ = map.advise_range(memmap2::Advice::HugePage, 0, map.len().min(bytes));
        }
    }

    /// The first `count` words. If there are fewer, all are replaced by zeros.
    #[inline]
    pub fn at_least(&mut self, count: usize) -> Result<&mut [u64], OutOfMemory> {
        if self.len() < count {
            // Freed first, so that old and new are never held together.
            *self = Self::default();
            *self = Self::allocate(count)?;
            if let Self::Heap(words) = self {
                touch_pages(bytemuck::cast_slice_mut(words));
            }
        }
        Ok(&mut self[..count])
    }

    /// The words as cache lines. Up to seven at the start are passed over, to reach a line's start.
    #[inline]
    pub fn lines_mut(&mut self) -> &mut [[u64; LINE_WORDS]] {
        let skipped = self.as_ptr().addr().wrapping_neg() / size_of::<u64>() % LINE_WORDS;
        self.get_mut(skipped..).unwrap_or_default().as_chunks_mut().0
    }
}

impl Default for Words {
    #[inline]
    fn default() -> Self {
        Self::Inline([0; VECTOR_WORDS])
    }
}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} words", self.len())
    }
}

impl Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Inline(words) => words,
            Self::Heap(words) => words,
            Self::Mapped(map) => bytemuck::cast_slice(map),
        }
    }
}

impl DerefMut for Words {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Inline(words) => words,
            Self::Heap(words) => words,
            Self::Mapped(map) => bytemuck::cast_slice_mut(map),
        }
    }
}

/// Writes to each page of `cells`, and changes none. Fresh memory that is read before it is written
/// costs two page faults, of which the second interrupts other threads. It may also lose its huge page.
pub(crate) fn touch_pages(cells: &mut [u32]) {
    const CELLS_A_PAGE: usize = 1024;
    let last = cells.len() - 1;
    for nth in (0..last).step_by(CELLS_A_PAGE).chain([last]) {
        cells[nth] |= std::hint::black_box(0);
    }
}

/// 2⁶⁴ over the golden ratio. As a factor, it spreads nearby keys evenly.
pub(crate) const GOLDEN_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// One of `slots`, which are a power of two.
#[inline(always)]
pub(crate) fn slot_by_hash(key: u64, slots: usize) -> usize {
    (key.wrapping_mul(GOLDEN_FACTOR) >> (64 - slots.trailing_zeros())) as usize
}

/// Working memory must be all zero between searches. Only its start is looked at, so that a debug
/// build does not pay for the whole of a large grid in each query.
#[inline]
#[track_caller]
pub(crate) fn debug_assert_zero(words: &[u64]) {
    const MOST_CHECKED: usize = 1 << 16;
    debug_assert!(
        words.iter().take(MOST_CHECKED).all(|&word| word == 0),
        "left by the last search"
    );
}

/// Bits outside `words` read as 0, also at an index that has wrapped round below 0.
#[inline(always)]
pub(crate) fn bit(words: &[u64], index: usize) -> bool {
    words.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 != 0)
}

#[inline(always)]
pub(crate) fn set_bit(words: &mut [u64], index: usize) {
    words[index / 64] |= 1 << (index % 64);
}

/// Clears a bit, and says whether it was set.
#[inline(always)]
pub(crate) fn take_bit(words: &mut [u64], index: usize) -> bool {
    let word = &mut words[index / 64];
    let mask = 1 << (index % 64);
    std::mem::replace(word, *word & !mask) & mask != 0
}

/// The 64 bits from `index` on. Those past the end of `words` read as 0.
#[inline(always)]
pub(crate) fn bits_at(words: &[u64], index: usize) -> u64 {
    let word = index / 64;
    let shift = index % 64;
    let next = words.get(word + 1).copied().unwrap_or(0);
    words[word] >> shift | next << 1 << (63 - shift)
}

/// Whether `count` bits from `index` on are all set.
#[inline(always)]
pub(crate) fn are_all_set(words: &[u64], mut index: usize, mut count: usize) -> bool {
    while count > 64 && bits_at(words, index) == !0 {
        index += 64;
        count -= 64;
    }
    bits_at(words, index).trailing_ones() as usize >= count
}

/// The bits that any of `items` has. Unlike a search for the first, this becomes vector code.
#[inline(always)]
pub(crate) fn union<T: Copy + Default + BitOr<Output = T>>(items: &[T]) -> T {
    items.iter().fold(T::default(), |any, &item| any | item)
}

/// Sets up to 64 bits from `index` on, all within `words`.
#[inline(always)]
pub(crate) fn set_bits(words: &mut [u64], index: usize, bits: u64) {
    let word = index / 64;
    let shift = index % 64;
    if let Some(next) = words.get_mut(word + 1) {
        *next |= bits >> 1 >> (63 - shift);
    }
    words[word] |= bits << shift;
}

/// Clears them.
#[inline(always)]
pub(crate) fn clear_bits(words: &mut [u64], index: usize, bits: u64) {
    let word = index / 64;
    let shift = index % 64;
    if let Some(next) = words.get_mut(word + 1) {
        *next &= !(bits >> 1 >> (63 - shift));
    }
    words[word] &= !(bits << shift);
}

/// A word with its lowest `count` bits set; all of them from 64 on.
#[inline(always)]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { !0 } else { (1 << count) - 1 }
}

/// The numbers of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// The same for any number of words.
#[inline(always)]
pub(crate) fn all_ones(words: &[u64]) -> impl Iterator<Item = usize> {
    let used = words.iter().enumerate().filter(|&(_, &word)| word != 0);
    used.flat_map(|(nth, &word)| ones(word).map(move |bit| nth * 64 + bit))
}

/// The same for a line of words.
#[inline(always)]
pub(crate) fn cells_in(line: &[u64; LINE_WORDS]) -> impl Iterator<Item = usize> {
    let used = (0..LINE_WORDS).fold(0, |used, nth| used | u64::from(line[nth] != 0) << nth);
    ones(used).flat_map(|nth| ones(line[nth]).map(move |bit| nth * 64 + bit))
}
