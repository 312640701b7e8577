//! The characters that are cells.

use crate::End;

#[inline(always)]
pub(super) fn marker(byte: u8) -> Option<End> {
    // Which of the two it is cannot be predicted, so this has no branch on it.
    let upper = byte & !0x20;
    let end = std::hint::select_unpredictable(upper == b'S', End::Start, End::Exit);
    (upper == std::hint::select_unpredictable(upper == b'S', b'S', b'E')).then_some(end)
}

#[inline(always)]
pub(super) fn is_cell(byte: u8) -> bool {
    matches!(byte, b'.' | b'#') || marker(byte).is_some()
}

/// A control character that no text has. Escape is left out: it comes with pasted colours.
pub(super) fn is_binary(byte: u8) -> bool {
    matches!(byte, 0..=8 | 0x0e..=0x19 | 0x1c..=0x1f)
}
