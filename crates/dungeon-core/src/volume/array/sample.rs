//! The types that an array can store.

use std::fmt::Display;

use half::f16;

use crate::volume::open_values::Span;

pub trait Sample: Copy + PartialOrd + Display + 'static {
    const BYTES: usize;

    /// `bytes` has the right length.
    fn read(bytes: &[u8], big_endian: bool) -> Self;

    /// The lowest and highest value of this type within `span`, if there are any.
    fn bounds(span: &Span) -> Option<(Self, Self)>;
}

macro_rules! samples {
    ($($type:ty),* => |$span:ident| $bounds:expr) => {$(
        impl Sample for $type {
            const BYTES: usize = size_of::<Self>();

            #[inline(always)]
            fn read(bytes: &[u8], big_endian: bool) -> Self {
                let bytes = bytes.try_into().expect("one sample");
                if big_endian { Self::from_be_bytes(bytes) } else { Self::from_le_bytes(bytes) }
            }

            fn bounds($span: &Span) -> Option<(Self, Self)> {
                $bounds
            }
        }
    )*};
}

samples!(u8, u16, u32, u64, i8, i16, i32, i64 => |span| {
    let low = (*span.integers.start()).max(Self::MIN.into()).try_into().ok();
    low.zip((*span.integers.end()).min(Self::MAX.into()).try_into().ok())
});
samples!(f32, f64 => |span| Some((*span.floats.start() as Self, *span.floats.end() as Self)));
samples!(f16 => |span| Some((Self::from_f64(*span.floats.start()), Self::from_f64(*span.floats.end()))));

/// A byte as 0 or 1. NumPy takes any other byte for true, and arrays from Pillow store 255.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Flag(u8);

impl Sample for Flag {
    const BYTES: usize = 1;

    #[inline(always)]
    fn read(bytes: &[u8], _: bool) -> Self {
        Self(bytes[0].min(1))
    }

    fn bounds(span: &Span) -> Option<(Self, Self)> {
        u8::bounds(span).map(|(low, high)| (Self(low), Self(high)))
    }
}

impl Display for Flag {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
