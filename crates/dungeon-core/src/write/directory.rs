//! A directory of a TIFF, with the values that do not fit into it.

use crate::read::volume::tiff::directory::{ASCII, DOUBLE, LONG, RATIONAL, SHORT, Tag};

/// Longer values lie elsewhere.
const FIELD_BYTES: usize = 4;
const ENTRY_BYTES: usize = 12;

/// A tag and its values.
#[derive(Clone)]
pub struct Entry {
    tag: Tag,
    kind: u16,
    count: usize,
    /// Little-endian.
    bytes: Vec<u8>,
}

impl Entry {
    pub fn shorts(tag: Tag, values: &[u16]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        Self { tag, kind: SHORT, count: values.len(), bytes }
    }

    /// `value` must fit in 32 bits.
    pub fn long(tag: Tag, value: u64) -> Self {
        Self { tag, kind: LONG, count: 1, bytes: (value as u32).to_le_bytes().into() }
    }

    pub fn fraction(tag: Tag, parts: [u32; 2]) -> Self {
        Self { tag, kind: RATIONAL, count: 1, bytes: parts.map(u32::to_le_bytes).concat() }
    }

    pub fn doubles(tag: Tag, values: &[f64]) -> Self {
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        Self { tag, kind: DOUBLE, count: values.len(), bytes }
    }

    pub fn text(tag: Tag, text: &[u8]) -> Self {
        let bytes = [text.strip_suffix(b"\0").unwrap_or(text), b"\0"].concat();
        Self { tag, kind: ASCII, count: bytes.len(), bytes }
    }
}

/// The bytes of a directory that lies `at` an offset, and then of its longer values. Their number
/// is a multiple of 4, and does not depend on the offsets.
pub fn encode(mut entries: Vec<Entry>, at: u64, next: u64) -> Vec<u8> {
    entries.sort_by_key(|entry| entry.tag as u16);
    let table_bytes = (2 + ENTRY_BYTES * entries.len() + 4).next_multiple_of(4);
    let mut table = (entries.len() as u16).to_le_bytes().to_vec();
    let mut values = Vec::new();
    for Entry { tag, kind, count, mut bytes } in entries {
        table.extend([tag as u16, kind].map(u16::to_le_bytes).as_flattened());
        table.extend((count as u32).to_le_bytes());
        bytes.resize(bytes.len().max(1).next_multiple_of(FIELD_BYTES), 0);
        if bytes.len() == FIELD_BYTES {
            table.extend(bytes);
        } else {
            table.extend(((at + (table_bytes + values.len()) as u64) as u32).to_le_bytes());
            values.extend(bytes);
        }
    }
    table.extend((next as u32).to_le_bytes());
    table.resize(table_bytes, 0);
    [table, values].concat()
}
