//! Large lists, whose memory may be refused.

use dungeon_core::Error;

/// Threads and small allocations end the process if they are refused, so this much is left for them.
const SPARE_BYTES: usize = 16 << 20;

/// Where a list cannot double, it may still grow by one part in this many.
const LEAST_GROWTH: usize = 16;

pub fn check_room() -> Result<(), Error> {
    std::hint::black_box(with_capacity::<u8>(SPARE_BYTES)?);
    Ok(())
}

pub fn with_capacity<T>(count: usize) -> Result<Vec<T>, Error> {
    let mut list = Vec::new();
    list.try_reserve_exact(count).map_err(|_| Error::OutOfMemory)?;
    Ok(list)
}

pub fn collect<T>(items: impl ExactSizeIterator<Item = T>) -> Result<Vec<T>, Error> {
    let mut list = with_capacity(items.len())?;
    list.extend(items);
    Ok(list)
}

/// Makes room for `more`, and leaves some for others.
pub fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<(), Error> {
    if list.capacity() - list.len() >= more {
        return Ok(());
    }
    list.try_reserve(more)
        .or_else(|_| list.try_reserve_exact(more + list.len() / LEAST_GROWTH))
        .map_err(|_| Error::OutOfMemory)?;
    check_room()
}
