//! The files that GDAL and ArcGIS save beside a raster.

mod aux_xml;

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use aux_xml::AuxXml;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::array::{Decoder, Masked, Notes, RowSink, parse_number};
use super::georeference::{Place, System, Transform};
use super::{Volume, VolumeReader};
use crate::error::bad_volume;
use crate::{Error, Grid, Size};

/// An `.aux.xml` may hold a table with a row for each value.
const MOST_BYTES: u64 = 64 << 20;

/// Each format asks for what GDAL reads beside it, in GDAL's order.
#[derive(Default)]
pub struct SideFiles {
    /// That of the raster; and the same without `.gz`, if it has that.
    paths: Vec<PathBuf>,
    pub has_aux: bool,
    pub aux: AuxXml,
}

impl VolumeReader {
    /// Names the file that is read, or each slice in its order, so that what is saved beside it
    /// counts as it does for GDAL: `NAME.aux.xml`, `NAME.msk`, a world file, and the `.prj` of an
    /// ASCII grid. They give nodata, a scale, a place and a coordinate system.
    #[must_use]
    pub fn side_files_of(mut self, paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        self.paths = paths.into_iter().map(Into::into).collect();
        self
    }

    /// Those of the file, or of slice number `nth`.
    pub(super) fn side_files(&self, nth: usize) -> Result<SideFiles, Error> {
        self.paths.get(nth).map_or(Ok(SideFiles::default()), |path| SideFiles::of(path))
    }

    pub(super) fn read_raster(
        &self,
        decoder: &mut dyn Decoder,
        sides: &SideFiles,
    ) -> Result<Volume, Error> {
        self.read_values(decoder.array(), &mut |sink, notes| sides.decode(decoder, sink, notes))
    }
}

impl SideFiles {
    fn of(path: &Path) -> Result<Self, Error> {
        let mut sides = Self { paths: vec![path.to_owned()], ..Self::default() };
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz")) {
            sides.paths.push(path.with_extension(""));
        }
        if let Some(path) = sides.with_added_ending("aux.xml")? {
            sides.aux = AuxXml::parse(&read_text(&path)?).map_err(|error| fault(&path, error))?;
            sides.has_aux = true;
        }
        Ok(sides)
    }

    fn with_added_ending(&self, ending: &str) -> Result<Option<PathBuf>, Error> {
        let cases = |path: &PathBuf| both_cases(ending).map(|own| path.with_added_extension(own));
        first_found(self.paths.iter().flat_map(cases))
    }

    fn with_other_ending(&self, endings: &[&str]) -> Result<Option<PathBuf>, Error> {
        let Some(path) = self.paths.last() else { return Ok(None) };
        let endings = endings.iter().flat_map(|ending| both_cases(ending));
        first_found(endings.map(|ending| path.with_extension(ending)))
    }

    /// For `a.png`, it is in `a.pgw`, `a.pngw` or `a.wld`.
    pub fn world_place(&self) -> Result<Option<Place>, Error> {
        let own = self.paths.last().and_then(|path| path.extension()?.to_str());
        let own = own.filter(|own| own.len() >= 2 && own.is_ascii()).unwrap_or("tif");
        let short = format!("{}{}w", &own[..1], &own[own.len() - 1..]);
        let Some(path) = self.with_other_ending(&[&short, &format!("{own}w"), "wld"])? else {
            return Ok(None);
        };
        let text = read_text(&path)?;
        let numbers: Option<Vec<f64>> = text.split_whitespace().take(6).map(parse_number).collect();
        let Some(&[across_x, across_y, down_x, down_y, x, y]) = numbers.as_deref() else {
            return Err(fault(&path, "expected the six numbers of a world file"));
        };
        let centred =
            Transform { corner: [x, y], across: [across_x, across_y], down: [down_x, down_y] };
        Ok(centred.uncentred().into_place())
    }

    /// From the `.prj`.
    pub fn projection(&self) -> Result<Option<System>, Error> {
        let Some(path) = self.with_other_ending(&["prj"])? else { return Ok(None) };
        Ok(System::parse(&read_text(&path)?))
    }

    /// Has `decoder` feed `sink`, through the mask if there is one.
    pub fn decode(
        &self,
        decoder: &mut dyn Decoder,
        sink: &mut dyn RowSink,
        notes: &mut Notes,
    ) -> Result<(), Error> {
        let Some(path) = self.with_added_ending("msk")? else { return decoder.decode(sink, notes) };
        let array = decoder.array();
        let mask = read_mask(&path, array.size).map_err(|error| match error {
            Error::OutOfMemory => error,
            error => fault(&path, error),
        })?;
        decoder.decode(&mut Masked::new(&mask, array.storage.sample, sink), notes)
    }
}

/// A TIFF with 0 for each cell that has no value.
fn read_mask(path: &Path, size: Size) -> Result<Grid, Error> {
    use crate::VolumeError::TooManyCells;
    let reader = VolumeReader::new().open_values("1..".parse().expect("a range"));
    match reader.max_cells(size.cells()).read_tiff(File::open(path)?) {
        Ok(mask) if mask.grid.size() == size => Ok(mask.grid),
        Ok(_) | Err(Error::BadVolume(TooManyCells { .. })) => {
            Err(bad_volume("this mask is of another size"))
        }
        Err(error) => Err(error),
    }
}

fn both_cases(ending: &str) -> [String; 2] {
    [ending.to_ascii_lowercase(), ending.to_ascii_uppercase()]
}

/// One that is there only in a packed form must not be passed over.
fn first_found(paths: impl Iterator<Item = PathBuf>) -> Result<Option<PathBuf>, Error> {
    let paths = Vec::from_iter(paths);
    if let Some(path) = paths.iter().find(|path| path.is_file()) {
        return Ok(Some(path.clone()));
    }
    match paths.iter().map(|path| path.with_added_extension("gz")).find(|path| path.is_file()) {
        Some(packed) => Err(fault(&packed, "it is not read in this form; unpack it")),
        None => Ok(None),
    }
}

fn read_text(path: &Path) -> Result<String, Error> {
    let file = File::open(path).map_err(|error| fault(path, error))?;
    let decoder = DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
    let mut bytes = Vec::new();
    decoder.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|error| fault(path, error))?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err(fault(path, format!("it is too long; the limit is {} MiB", MOST_BYTES >> 20)));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn fault(path: &Path, cause: impl Display) -> Error {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    bad_volume(format!("{} beside it: {cause}", name.escape_debug()))
}
