//! Fields as stacks of `float32`, laid out as ImageJ does it: one directory, the values of all
//! pages, and then the other directories. Past 4 GiB those cannot be pointed to and are left out,
//! and readers take the number of pages from the description.

use std::io::{self, Write};

use tiff::tags::{Tag, Type};

use crate::volume::array::write_cells;
use crate::{Field, LengthField, Size};

const NO_COMPRESSION: u64 = 1;
const BLACK_IS_ZERO: u64 = 1;
const FLOATS: u64 = 3;

const HEADER_BYTES: u64 = 8;
const TAGS: usize = 11;
const DIRECTORY_BYTES: u64 = 2 + 12 * TAGS as u64 + 4;

impl Field {
    /// Writes a TIFF stack of `float32` that ImageJ and tifffile open, with infinity for rock and
    /// unreached cells. With `flat`, a field of one level is 2D to tifffile.
    ///
    /// # Errors
    /// A level takes 4 GiB or more, or writing fails.
    pub fn write_tiff(&self, mut output: impl Write, flat: bool) -> io::Result<()> {
        let steps = |cell: u32| cell.checked_sub(1).map_or(f32::INFINITY, |steps| steps as f32);
        write_stack(&mut output, self.size(), flat, self.cells(), steps)
    }
}

impl LengthField {
    /// As [`Field::write_tiff`].
    ///
    /// # Errors
    /// A level takes 4 GiB or more, or writing fails.
    pub fn write_tiff(&self, mut output: impl Write, flat: bool) -> io::Result<()> {
        write_stack(&mut output, self.size(), flat, self.cells(), Self::decode)
    }
}

fn write_stack(
    output: &mut dyn Write,
    size: Size,
    flat: bool,
    cells: &[u32],
    value: impl Fn(u32) -> f32,
) -> io::Result<()> {
    let [levels, rows, columns] = size.0.map(|side| side as u64);
    let mut description = match (levels, flat) {
        (1, true) => format!("{{\"shape\": [{rows}, {columns}]}}\0"),
        (1, false) => format!("{{\"shape\": [1, {rows}, {columns}]}}\0"),
        _ => format!("ImageJ=1.11a\nimages={levels}\nslices={levels}\n\0"),
    };
    let description_bytes = description.len() as u64;
    while !description.len().is_multiple_of(4) {
        description.push('\0');
    }
    // The description follows the first directory, after two bytes that align the values.
    let description_at = HEADER_BYTES + DIRECTORY_BYTES + 2;
    let (page_bytes, values_at) = (4 * rows * columns, description_at + description.len() as u64);
    if u32::try_from(page_bytes).is_err() {
        return Err(io::Error::other("a level of 4 GiB is too large for a TIFF; write a .npy"));
    }
    let others_at = values_at + levels * page_bytes;
    let fits = u32::try_from(others_at + levels * DIRECTORY_BYTES).is_ok();
    let directories = if fits { levels } else { 1 };

    let directory = |page: u64| {
        let tags: [(Tag, Type, u64, u64); TAGS] = [
            (Tag::ImageWidth, Type::LONG, 1, columns),
            (Tag::ImageLength, Type::LONG, 1, rows),
            (Tag::BitsPerSample, Type::SHORT, 1, 32),
            (Tag::Compression, Type::SHORT, 1, NO_COMPRESSION),
            (Tag::PhotometricInterpretation, Type::SHORT, 1, BLACK_IS_ZERO),
            (Tag::ImageDescription, Type::ASCII, description_bytes, description_at),
            (Tag::StripOffsets, Type::LONG, 1, values_at + page * page_bytes),
            (Tag::SamplesPerPixel, Type::SHORT, 1, 1),
            (Tag::RowsPerStrip, Type::LONG, 1, rows),
            (Tag::StripByteCounts, Type::LONG, 1, page_bytes),
            (Tag::SampleFormat, Type::SHORT, 1, FLOATS),
        ];
        let tags = tags.into_iter().filter(|&(tag, ..)| page == 0 || tag != Tag::ImageDescription);
        let mut bytes = (tags.clone().count() as u16).to_le_bytes().to_vec();
        for (tag, kind, count, value) in tags {
            bytes.extend([tag.to_u16(), kind.to_u16()].map(u16::to_le_bytes).as_flattened());
            bytes.extend([count as u32, value as u32].map(u32::to_le_bytes).as_flattened());
        }
        let next = if page + 1 < directories { others_at + page * DIRECTORY_BYTES } else { 0 };
        bytes.extend((next as u32).to_le_bytes());
        bytes.resize(DIRECTORY_BYTES as usize, 0);
        bytes
    };
    output.write_all(
        &[b"II*\0\x08\0\0\0", &directory(0)[..], &[0; 2], description.as_bytes()].concat(),
    )?;
    write_cells(output, cells, |cell| value(cell).to_bits())?;
    for page in 1..directories {
        output.write_all(&directory(page))?;
    }
    output.flush()
}
