//! Turning bytes into bits with vector instructions.
//!
//! ```text
//! text       . . # S . # LF
//! == '.'     1 1 0 0 1 0 0      open
//! == '#'     0 0 1 0 0 1 0      rock
//! neither    0 0 0 1 0 0 1      looked at one by one
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// 64 bytes. Each method gives a bit for each byte.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd>(u8x64<S>);

impl<S: Simd> Block<S> {
    #[inline(always)]
    pub fn load(simd: S, text: &[u8]) -> Self {
        Self(u8x64::from_slice(simd, &text[..64]))
    }

    #[inline(always)]
    pub fn equal(self, byte: u8) -> u64 {
        self.0.simd_eq(byte).to_bitmask()
    }

    /// The bytes that are neither `.` nor `#`.
    #[inline(always)]
    pub fn other(self) -> u64 {
        !(self.0.simd_eq(b'.') | self.0.simd_eq(b'#')).to_bitmask()
    }
}
