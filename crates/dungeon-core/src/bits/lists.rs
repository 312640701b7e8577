//! Lists and queues whose growth can fail.

use std::collections::{BinaryHeap, VecDeque};
use std::hint::cold_path;

use super::OutOfMemory;

pub(crate) trait TryPush<T> {
    fn try_push(&mut self, item: T) -> Result<(), OutOfMemory>;
}

macro_rules! try_push_by {
    ($($list:ident<T $(: $bound:ident)?>::$push:ident),*) => {$(
        impl<T $(: $bound)?> TryPush<T> for $list<T> {
            #[inline(always)]
            fn try_push(&mut self, item: T) -> Result<(), OutOfMemory> {
                if self.len() == self.capacity() {
                    cold_path();
                    self.try_reserve(1)?;
                }
                self.$push(item);
                Ok(())
            }
        }
    )*};
}

try_push_by!(Vec<T>::push, VecDeque<T>::push_back, BinaryHeap<T: Ord>::push);

/// Adds copies of `item` until `list` has at least this length.
#[inline(always)]
pub(crate) fn try_grow<T: Clone>(
    list: &mut Vec<T>,
    length: usize,
    item: T,
) -> Result<(), OutOfMemory> {
    if list.len() < length {
        cold_path();
        list.try_reserve(length - list.len())?;
        list.resize(length, item);
    }
    Ok(())
}

pub(crate) fn try_collect<T>(
    items: impl ExactSizeIterator<Item = T>,
) -> Result<Vec<T>, OutOfMemory> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len())?;
    list.extend(items);
    Ok(list)
}
