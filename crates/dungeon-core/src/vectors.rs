//! Vector instructions, and turning bytes into bits with them.
//!
//! ```text
//! text       . . # S . # LF
//! == '.'     1 1 0 0 1 0 0      open
//! == '#'     0 0 1 0 0 1 0      rock
//! neither    0 0 0 1 0 0 1      looked at one by one
//! ```
//!
//! The rule for `#[inline(always)]`: `dispatch!` compiles its body once for each instruction set,
//! and only code inlined into that body may use the set. So whatever a hot loop calls inside it
//! is `#[inline(always)]`. Elsewhere the attribute is for what runs once a byte or once a tiny
//! dungeon, where a call costs as much as the work.

pub(crate) use fearless_simd::Level as InstructionSet;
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

    /// The bytes that have bit number `nth` set.
    #[inline(always)]
    pub fn with_bit(self, nth: usize) -> u64 {
        (self.0 & (1u8 << nth)).simd_eq(1u8 << nth).to_bitmask()
    }

    /// The bytes that are neither `.` nor `#`.
    #[inline(always)]
    pub fn other(self) -> u64 {
        !(self.0.simd_eq(b'.') | self.0.simd_eq(b'#')).to_bitmask()
    }
}
