//! Fields as stacks of `float32`, laid out as ImageJ does it: one directory, the values of all
//! pages, and then the other directories. Past 4 GiB those cannot be pointed to and are left out,
//! and readers take the number of pages from the description.

use std::io::{self, Write};

use super::write_cells;
use crate::read::volume::georeference::GeoTag;
use crate::read::volume::tiff::directory::{ASCII, LONG, RATIONAL, SHORT, Tag};
use crate::read::volume::tiff::page::{BLACK_IS_ZERO, FLOAT};
use crate::{Field, Georeference, LengthField, Size};

const NO_COMPRESSION: u64 = 1;
const NO_RESOLUTION_UNIT: u64 = 1;

const HEADER_BYTES: u64 = 8;
const OWN_TAGS: usize = 14;

/// The spacing, and the name of its unit.
type StatedSpacing<'a> = ([f64; 3], Option<&'a str>);

/// A `float32` holds every whole number up to this.
const MOST_EXACT_STEPS: u32 = 1 << f32::MANTISSA_DIGITS;

impl Field {
    /// Writes a TIFF stack of `float32` that ImageJ and tifffile open, with infinity for rock and
    /// unreached cells. With `flat`, a field of one level is 2D to tifffile.
    ///
    /// # Errors
    /// A cell is over 2²⁴ steps away, a level takes 4 GiB or more, or writing fails.
    pub fn write_tiff(&self, output: impl Write, flat: bool) -> io::Result<()> {
        self.write_tiff_at(output, flat, &Georeference::default())
    }

    /// The same, at the `place` of a GeoTIFF on the map.
    ///
    /// # Errors
    /// As for [`Field::write_tiff`].
    pub fn write_tiff_at(
        &self,
        mut output: impl Write,
        flat: bool,
        place: &Georeference,
    ) -> io::Result<()> {
        if self.cells.iter().copied().max() > Some(MOST_EXACT_STEPS + 1) {
            return Err(io::Error::other(format!(
                "a TIFF would round the steps above {MOST_EXACT_STEPS}; write a .npy"
            )));
        }
        let steps = |cell: u32| cell.checked_sub(1).map_or(f32::INFINITY, |steps| steps as f32);
        write_stack(&mut output, self.size(), flat, (None, place), &self.cells, steps)
    }
}

impl LengthField {
    /// As [`Field::write_tiff`]. The file states the spacing, as ImageJ does.
    ///
    /// # Errors
    /// The spacing is beyond 10⁻⁹ to 10⁹, a level takes 4 GiB or more, or writing fails.
    pub fn write_tiff(&self, output: impl Write, flat: bool) -> io::Result<()> {
        self.write_tiff_at(output, flat, &Georeference::default(), None)
    }

    /// The same, at the `place` of a GeoTIFF on the map, and with the name of the spacing's unit,
    /// such as [`Volume::unit`](crate::Volume::unit).
    ///
    /// # Errors
    /// As for [`LengthField::write_tiff`].
    pub fn write_tiff_at(
        &self,
        mut output: impl Write,
        flat: bool,
        place: &Georeference,
        unit: Option<&str>,
    ) -> io::Result<()> {
        let is_stated = unit.is_some() || self.spacing() != [1.0; 3];
        let scale = is_stated.then_some((self.spacing(), unit));
        write_stack(&mut output, self.size(), flat, (scale, place), &self.cells, Self::decode)
    }
}

/// Cells to a unit, as the numerator and denominator of a fraction that is right to nine digits.
fn resolution(size: f64) -> io::Result<[u32; 2]> {
    let smaller = (f64::from(u32::MAX) * size.min(1.0 / size)).floor();
    if smaller < 1.0 {
        return Err(io::Error::other(format!(
            "a TIFF cannot state a spacing of {size:e}; give it in another unit, or write a .npy"
        )));
    }
    let fraction = if size < 1.0 { [smaller / size, smaller] } else { [smaller, smaller * size] };
    Ok(fraction.map(|part| part.round() as u32))
}

fn write_stack(
    output: &mut dyn Write,
    size: Size,
    flat: bool,
    (scale, place): (Option<StatedSpacing>, &Georeference),
    cells: &[u32],
    value: impl Fn(u32) -> f32,
) -> io::Result<()> {
    let [levels, rows, columns] = size.0.map(|side| side as u64);
    let imagej = format!("ImageJ=1.11a\nimages={levels}\nslices={levels}\n");
    let mut description = match (levels, flat, scale) {
        // ImageJ's description cannot tell one level from none.
        (1, false, _) => format!("{{\"shape\": [1, {rows}, {columns}]}}\0"),
        (1, true, None) => format!("{{\"shape\": [{rows}, {columns}]}}\0"),
        (_, _, None) => format!("{imagej}\0"),
        (_, _, Some(([depth, ..], unit))) => {
            let unit = unit.map(|unit| format!("unit={}\n", unit.replace(char::is_control, " ")));
            format!("{imagej}{}spacing={depth}\n\0", unit.unwrap_or_default())
        }
    };
    let resolutions = match scale {
        Some(([_, height, width], _)) => [resolution(width)?, resolution(height)?],
        None => [[1; 2]; 2],
    };
    let description_bytes = description.len() as u64;
    while !description.len().is_multiple_of(4) {
        description.push('\0');
    }
    let mut geo_tags = place.tags.clone();
    if !geo_tags.is_empty() {
        // A map then leaves the unreached cells clear.
        geo_tags.push(GeoTag {
            number: Tag::GdalNodata as u16,
            kind: ASCII,
            count: 4,
            bytes: b"inf\0".into(),
        });
    }
    let directory_bytes = 2 + 12 * (OWN_TAGS + geo_tags.len()) as u64 + 4;
    // These follow the first directory, after two bytes that align the values.
    let resolutions_at = HEADER_BYTES + directory_bytes + 2;
    let description_at = resolutions_at + size_of_val(&resolutions) as u64;
    let (mut extra, mut geo_entries) = (description.into_bytes(), Vec::new());
    for GeoTag { number, kind, count, mut bytes } in geo_tags {
        bytes.resize(bytes.len().max(1).next_multiple_of(4), 0);
        let field = match <[u8; 4]>::try_from(&bytes[..]) {
            Ok(inline) => u32::from_le_bytes(inline).into(),
            Err(_) => description_at + extra.len() as u64,
        };
        extra.extend(bytes);
        geo_entries.push((number, kind, count, field));
    }
    let (page_bytes, values_at) = (4 * rows * columns, description_at + extra.len() as u64);
    if u32::try_from(page_bytes).is_err() {
        return Err(io::Error::other("a level of 4 GiB is too large for a TIFF; write a .npy"));
    }
    let others_at = values_at + levels * page_bytes;
    let fits = u32::try_from(others_at + levels * directory_bytes).is_ok();
    let directories = if fits { levels } else { 1 };

    let directory = |page: u64| {
        let tags: [(Tag, u16, u64, u64); OWN_TAGS] = [
            (Tag::ImageWidth, LONG, 1, columns),
            (Tag::ImageLength, LONG, 1, rows),
            (Tag::BitsPerSample, SHORT, 1, 32),
            (Tag::Compression, SHORT, 1, NO_COMPRESSION),
            (Tag::Photometric, SHORT, 1, BLACK_IS_ZERO.into()),
            (Tag::ImageDescription, ASCII, description_bytes, description_at),
            (Tag::StripOffsets, LONG, 1, values_at + page * page_bytes),
            (Tag::SamplesPerPixel, SHORT, 1, 1),
            (Tag::RowsPerStrip, LONG, 1, rows),
            (Tag::StripByteCounts, LONG, 1, page_bytes),
            (Tag::XResolution, RATIONAL, 1, resolutions_at),
            (Tag::YResolution, RATIONAL, 1, resolutions_at + 8),
            (Tag::ResolutionUnit, SHORT, 1, NO_RESOLUTION_UNIT),
            (Tag::SampleFormat, SHORT, 1, FLOAT.into()),
        ];
        let tags = tags.into_iter().filter(|&(tag, ..)| page == 0 || tag != Tag::ImageDescription);
        let tags = tags.map(|(tag, kind, count, value)| (tag as u16, kind, count, value));
        let tags = tags.chain(geo_entries.iter().copied());
        let mut bytes = (tags.clone().count() as u16).to_le_bytes().to_vec();
        for (tag, kind, count, value) in tags {
            bytes.extend([tag, kind].map(u16::to_le_bytes).as_flattened());
            bytes.extend([count as u32, value as u32].map(u32::to_le_bytes).as_flattened());
        }
        let next = if page + 1 < directories { others_at + page * directory_bytes } else { 0 };
        bytes.extend((next as u32).to_le_bytes());
        bytes.resize(directory_bytes as usize, 0);
        bytes
    };
    output.write_all(&[b"II*\0\x08\0\0\0", &directory(0)[..], &[0; 2]].concat())?;
    write_cells(output, resolutions.as_flattened(), |part| part)?;
    output.write_all(&extra)?;
    write_cells(output, cells, |cell| value(cell).to_bits())?;
    for page in 1..directories {
        output.write_all(&directory(page))?;
    }
    output.flush()
}
