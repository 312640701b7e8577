//! Fields as stacks of `float32`, laid out as ImageJ does it: one directory, the values of all
//! pages, and then the other directories. Past 4 GiB those cannot be pointed to and are left out,
//! and readers take the number of pages from the description.

use std::io::{self, Write};

use super::directory::{self, Entry};
use super::write_cells;
use crate::read::volume::georeference::{Place, Transform};
use crate::read::volume::tiff::directory::Tag;
use crate::read::volume::tiff::page::{BLACK_IS_ZERO, FLOAT};
use crate::{Field, Georeference, LengthField, Size};

const NO_COMPRESSION: u16 = 1;
const NO_RESOLUTION_UNIT: u16 = 1;

/// It points to the first directory, which comes right after it.
const HEADER: &[u8] = b"II*\0\x08\0\0\0";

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

    /// The same, at a `place` on the map. If there is one, rock and unreached cells are NaN, which
    /// the file names as its nodata.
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
        Stack::new(self.size(), flat, None, place)?.write(&mut output, &self.cells, steps)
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

    /// The same, with the name of the spacing's unit, such as [`Volume::unit`](crate::Volume::unit);
    /// or at a `place` on the map, as in [`Field::write_tiff_at`]. A map states no spacing.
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
        let spacing = is_stated.then_some((self.spacing(), unit));
        Stack::new(self.size(), flat, spacing, place)?
            .write(&mut output, &self.cells, |cell| self.decode(cell))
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

/// All of a file but its values.
struct Stack {
    size: Size,
    /// What every page has besides its layout, and what only the first has.
    of_each_page: Vec<Entry>,
    of_first_page: Vec<Entry>,
    unreached: f32,
}

impl Stack {
    fn new(
        size: Size,
        flat: bool,
        spacing: Option<StatedSpacing>,
        place: &Georeference,
    ) -> io::Result<Self> {
        if *place == Georeference::default() {
            let [_, height, width] = spacing.map_or([1.0; 3], |(sides, _)| sides);
            let of_each_page = vec![
                Entry::fraction(Tag::XResolution, resolution(width)?),
                Entry::fraction(Tag::YResolution, resolution(height)?),
                Entry::shorts(Tag::ResolutionUnit, &[NO_RESOLUTION_UNIT]),
            ];
            let of_first_page = vec![description(size, flat, spacing)];
            return Ok(Self { size, of_each_page, of_first_page, unreached: f32::INFINITY });
        }
        // GDAL would copy a description into a crop or a warp, where it no longer holds. QGIS
        // counts infinity in its statistics even if that is the nodata value.
        let mut stack = Self {
            size,
            of_each_page: map_tags(place),
            of_first_page: vec![],
            unreached: f32::NAN,
        };
        if stack.directories() < size.levels() as u64 {
            stack.of_first_page.push(description(size, flat, None));
        }
        Ok(stack)
    }

    fn page_bytes(&self) -> u64 {
        4 * self.size.rows() as u64 * self.size.columns() as u64
    }

    fn directory(&self, page: u64, at: u64, values_at: u64, next: u64) -> Vec<u8> {
        let mut entries = vec![
            Entry::long(Tag::ImageWidth, self.size.columns() as u64),
            Entry::long(Tag::ImageLength, self.size.rows() as u64),
            Entry::shorts(Tag::BitsPerSample, &[32]),
            Entry::shorts(Tag::Compression, &[NO_COMPRESSION]),
            Entry::shorts(Tag::Photometric, &[BLACK_IS_ZERO as u16]),
            Entry::long(Tag::StripOffsets, values_at + page * self.page_bytes()),
            Entry::shorts(Tag::SamplesPerPixel, &[1]),
            Entry::long(Tag::RowsPerStrip, self.size.rows() as u64),
            Entry::long(Tag::StripByteCounts, self.page_bytes()),
            Entry::shorts(Tag::SampleFormat, &[FLOAT as u16]),
        ];
        entries.extend_from_slice(&self.of_each_page);
        if page == 0 {
            entries.extend_from_slice(&self.of_first_page);
        }
        directory::encode(entries, at, next)
    }

    fn directory_bytes(&self, page: u64) -> u64 {
        self.directory(page, 0, 0, 0).len() as u64
    }

    fn values_at(&self) -> u64 {
        HEADER.len() as u64 + self.directory_bytes(0)
    }

    /// One for each level, or only one if the last could not be pointed to.
    fn directories(&self) -> u64 {
        let levels = self.size.levels() as u64;
        let end = self.values_at() + levels * (self.page_bytes() + self.directory_bytes(1));
        if u32::try_from(end).is_ok() { levels } else { 1 }
    }

    /// `value` is infinity for a cell that was not reached.
    fn write(
        &self,
        output: &mut dyn Write,
        cells: &[u32],
        value: impl Fn(u32) -> f32,
    ) -> io::Result<()> {
        if u32::try_from(self.page_bytes()).is_err() {
            return Err(io::Error::other("a level of 4 GiB is too large for a TIFF; write a .npy"));
        }
        let values_at = self.values_at();
        let others_at = values_at + self.size.levels() as u64 * self.page_bytes();
        let later_bytes = self.directory_bytes(1);
        let directories = self.directories();
        // Where the directory after that of a page is.
        let next = |page| if page + 1 < directories { others_at + page * later_bytes } else { 0 };

        output.write_all(HEADER)?;
        output.write_all(&self.directory(0, HEADER.len() as u64, values_at, next(0)))?;
        write_cells(output, cells, |cell| match value(cell) {
            f32::INFINITY => self.unreached.to_bits(),
            value => value.to_bits(),
        })?;
        for page in 1..directories {
            output.write_all(&self.directory(page, next(page - 1), values_at, next(page)))?;
        }
        output.flush()
    }
}

fn description(size: Size, flat: bool, spacing: Option<StatedSpacing>) -> Entry {
    let [levels, rows, columns] = size.0;
    let imagej = format!("ImageJ=1.11a\nimages={levels}\nslices={levels}\n");
    let text = match (levels, flat, spacing) {
        // ImageJ's description cannot tell one level from none.
        (1, false, _) => format!("{{\"shape\": [1, {rows}, {columns}]}}"),
        (1, true, None) => format!("{{\"shape\": [{rows}, {columns}]}}"),
        (_, _, None) => imagej,
        (_, _, Some(([depth, ..], unit))) => {
            let unit = unit.map(|unit| format!("unit={}\n", unit.replace(char::is_control, " ")));
            format!("{imagej}{}spacing={depth}\n", unit.unwrap_or_default())
        }
    };
    Entry::text(Tag::ImageDescription, text.as_bytes())
}

fn map_tags(georeference: &Georeference) -> Vec<Entry> {
    let mut entries = georeference.place.as_ref().map_or(Vec::new(), place_tags);
    if let Some(keys) = georeference.system.as_ref().and_then(|system| system.keys.as_ref()) {
        entries.push(Entry::shorts(Tag::GeoKeyDirectory, keys.directory.as_flattened()));
        if !keys.doubles.is_empty() {
            entries.push(Entry::doubles(Tag::GeoDoubleParams, &keys.doubles));
        }
        if !keys.text.is_empty() {
            entries.push(Entry::text(Tag::GeoAsciiParams, &keys.text));
        }
    }
    entries.push(Entry::text(Tag::GdalNodata, b"nan"));
    entries
}

fn place_tags(place: &Place) -> Vec<Entry> {
    match *place {
        Place::Points(ref points) => {
            vec![Entry::doubles(Tag::ModelTiepoint, points.as_flattened())]
        }
        // More programs know this form, which holds only with north up.
        Place::Transform(Transform { corner: [x, y], across: [width, 0.0], down: [0.0, rise] })
            if width > 0.0 && rise < 0.0 =>
        {
            vec![
                Entry::doubles(Tag::ModelPixelScale, &[width, -rise, 0.0]),
                Entry::doubles(Tag::ModelTiepoint, &[0.0, 0.0, 0.0, x, y, 0.0]),
            ]
        }
        Place::Transform(Transform { corner, across, down }) => {
            let [x, y] = [0, 1].map(|nth| [across[nth], down[nth], 0.0, corner[nth]]);
            let matrix = [x, y, [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
            vec![Entry::doubles(Tag::ModelTransformation, matrix.as_flattened())]
        }
    }
}
