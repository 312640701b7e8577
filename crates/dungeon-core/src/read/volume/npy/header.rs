//! The header of a `.npy` file: a Python dictionary such as
//! `{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }`.

use std::collections::HashMap;
use std::io::Read;

use crate::bits::unsigned;
use crate::error::bad_volume;
use crate::read::volume::array::ended_early;
use crate::{Error, Raw};

pub const MAGIC: &[u8] = b"\x93NUMPY";

/// The limit of `numpy.load` itself.
const MAX_HEADER_BYTES: usize = 10_000;

const PLAIN_ARRAY: &str = "expected a 2D or 3D array of bool, integers or floats";

pub fn read(input: &mut dyn Read) -> Result<Raw, Error> {
    let mut take = |count: usize| {
        let mut bytes = vec![0; count];
        input.read_exact(&mut bytes).map(|()| bytes).map_err(ended_early)
    };
    let length_bytes = match take(MAGIC.len() + 2)?.strip_prefix(MAGIC) {
        Some([1, 0]) => 2,
        Some([2 | 3, 0]) => 4,
        _ => return Err(bad_volume("not a NumPy array; expected a file from `numpy.save`")),
    };
    let length = unsigned(&take(length_bytes)?, false) as usize;
    if length > MAX_HEADER_BYTES {
        return Err(bad_volume(format!("a NumPy header of {length} bytes; {PLAIN_ARRAY}")));
    }
    parse(&String::from_utf8_lossy(&take(length)?))
}

fn parse(text: &str) -> Result<Raw, Error> {
    let damaged = || bad_volume(format!("the NumPy header is damaged; {PLAIN_ARRAY}"));
    let entries = entries(text).ok_or_else(damaged)?;
    let entry = |key| entries.get(key).copied().ok_or_else(damaged);
    let Some(code) = unquoted(entry("descr")?) else {
        return Err(bad_volume(format!("an array of records; {PLAIN_ARRAY}")));
    };
    let data_type = code.parse().map_err(bad_volume)?;
    let raw = Raw::new(&shape(entry("shape")?).ok_or_else(damaged)?, data_type)?;
    match entry("fortran_order")? {
        "True" => Ok(raw.in_fortran_order()),
        "False" => Ok(raw),
        _ => Err(damaged()),
    }
}

/// The text of each value in a dictionary, by its key.
fn entries(text: &str) -> Option<HashMap<&str, &str>> {
    let items = items(text.trim().strip_prefix('{')?.strip_suffix('}')?);
    items
        .into_iter()
        .map(|item| {
            item.split_once(':').and_then(|(key, value)| Some((unquoted(key)?, value.trim())))
        })
        .collect()
}

/// Splits at the commas outside brackets and quotes. A last comma is allowed.
fn items(text: &str) -> Vec<&str> {
    let mut depth = 0;
    let mut quote = None;
    let is_separator = |character| {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '\'' | '"') => quote = Some(character),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0 && quote.is_none()
    };
    text.trim().split_terminator(is_separator).map(str::trim).collect()
}

fn unquoted(text: &str) -> Option<&str> {
    ['\'', '"'].into_iter().find_map(|quote| text.trim().strip_prefix(quote)?.strip_suffix(quote))
}

/// Python 2 wrote an `L` after each side.
fn shape(text: &str) -> Option<Vec<usize>> {
    let sides = items(text.strip_prefix(['(', '['])?.strip_suffix([')', ']'])?);
    sides.into_iter().map(|side| side.strip_suffix('L').unwrap_or(side).parse().ok()).collect()
}
