//! A cell in the queue of a walk, as one word. A step is then one addition.

const LAYER_SHIFT: u32 = u8::BITS;
const LAYER_BITS: u32 = 12;
const INDEX_SHIFT: u32 = LAYER_SHIFT + LAYER_BITS;

#[derive(Clone, Copy, Default)]
pub struct Queued(u64);

impl Queued {
    /// It has room for the numbers below these.
    pub const LAYERS: u64 = 1 << LAYER_BITS;
    pub const INDICES: u64 = 1 << (u64::BITS - INDEX_SHIFT);

    #[inline(always)]
    pub fn new(index: usize, layer: u32, ahead: u32) -> Self {
        Self(
            (index as u64) << INDEX_SHIFT
                | u64::from(layer) << LAYER_SHIFT
                | u64::from(ahead as u8),
        )
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        (self.0 >> INDEX_SHIFT) as usize
    }

    /// Counted from the first of this turn.
    #[inline(always)]
    pub fn layer(self) -> u32 {
        (self.0 >> LAYER_SHIFT) as u32 % Self::LAYERS as u32
    }

    /// The ways that do not lead back.
    #[inline(always)]
    pub fn ahead(self) -> u32 {
        (self.0 as u8).into()
    }

    /// The index and the layer of `change` are added, and its ways replace these.
    #[inline(always)]
    pub fn moved(self, change: Self) -> Self {
        Self((self.0 >> LAYER_SHIFT << LAYER_SHIFT).wrapping_add(change.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_back_from_the_last_cell_leaves_its_parts_apart() {
        let index = usize::try_from(Queued::INDICES - 1).unwrap_or(usize::MAX);
        let layer = Queued::LAYERS as u32 - 1;
        let change = Queued::new(77_usize.wrapping_neg(), 1, !4);
        let cell = Queued::new(index, layer - 1, !0).moved(change);
        assert_eq!((cell.index(), cell.layer(), cell.ahead()), (index - 77, layer, 0b1111_1011));
    }
}
