//! ESRI ASCII grids: a header of names and numbers, and then the values from the top left.

use std::io::Read;

use super::array::{
    Array, Decoder, Nodata, Notes, PIECE_BYTES, RowSink, SampleType, Scale, Storage, parse_number,
};
use super::georeference::{Georeference, Place, Transform};
use super::tokens::Tokens;
use super::{Volume, VolumeReader};
use crate::read::source::{Encoding, Stream};
use crate::{Error, FaultKind, Size};

/// With all its digits written out, the greatest `f64` has over 300.
const LONGEST_NUMBER: usize = 512;

const A_NAME: &str = "a line of an ESRI ASCII grid's header, such as `ncols 5`; \
    convert other kinds of grid with `gdal_translate`";
const A_WHOLE_HEADER: &str = "ncols, nrows, xllcorner, yllcorner and cellsize before the values";
const A_SIDE: &str = "the number of rows or columns, as a whole number";
const A_VALUE: &str = "a number, or the NODATA_value for a cell with none";
const THE_END: &str = "the end of the file, after ncols × nrows values";

impl VolumeReader {
    /// Reads an ESRI ASCII grid (`.asc`). Its `NODATA_value` is rock. Its coordinate system is in a
    /// [file beside it](Self::side_files_of).
    ///
    /// ```
    /// use dungeon_core::VolumeReader;
    ///
    /// let text = "ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9\n4 -9\n";
    /// let volume = VolumeReader::new().weighted(true).read_asc(text.as_bytes())?;
    /// assert_eq!((volume.grid().open_cells(), volume.spacing()?), (1, Some([30.0; 3])));
    /// # Ok::<(), dungeon_core::Error>(())
    /// ```
    pub fn read_asc(&self, input: impl Read) -> Result<Volume, Error> {
        let sides = self.side_files(0)?;
        let system = sides.projection()?.or_else(|| sides.aux.system.clone());
        Stream::new(input, Encoding::ByMark).parse(|source| {
            let mut tokens = Tokens { source };
            let header = Header::read(&mut tokens)?;
            let (size, transform) =
                header.layout().ok_or_else(|| tokens.expected(A_WHOLE_HEADER))?;
            let mut grid = AsciiGrid {
                tokens,
                size,
                nodata: header.nodata,
                scale: sides.aux.scale.unwrap_or(Scale::NONE),
                georeference: Georeference { place: Some(Place::Transform(transform)), system },
            };
            self.read_raster(&mut grid, &sides)
        })
    }
}

#[derive(Default)]
struct Header {
    columns: Option<usize>,
    rows: Option<usize>,
    left: Option<Edge>,
    bottom: Option<Edge>,
    width: Option<f64>,
    height: Option<f64>,
    nodata: Option<Nodata>,
}

/// Where the lower left cell is along one axis.
#[derive(Clone, Copy)]
enum Edge {
    Corner(f64),
    Centre(f64),
}

impl Edge {
    fn corner(self, side: f64) -> f64 {
        match self {
            Self::Corner(corner) => corner,
            Self::Centre(centre) => centre - side / 2.0,
        }
    }
}

impl Header {
    /// Its lines may come in any order, and their names in any case.
    fn read(tokens: &mut Tokens) -> Result<Self, Error> {
        let mut header = Self::default();
        tokens.source.expect_progress();
        while tokens.next_token() && peek_number(tokens).is_none() {
            let mark = tokens.source.mark();
            let name = tokens.source.peek_word(LONGEST_NUMBER).to_ascii_lowercase();
            tokens.source.advance(name.len());
            tokens.source.skip_spaces();
            let mut value = || number(tokens, "a number");
            match &name[..] {
                b"ncols" => header.columns = Some(side(tokens)?),
                b"nrows" => header.rows = Some(side(tokens)?),
                b"xllcorner" => header.left = Some(Edge::Corner(value()?)),
                b"xllcenter" => header.left = Some(Edge::Centre(value()?)),
                b"yllcorner" => header.bottom = Some(Edge::Corner(value()?)),
                b"yllcenter" => header.bottom = Some(Edge::Centre(value()?)),
                b"dx" => header.width = Some(value()?),
                b"dy" => header.height = Some(value()?),
                b"cellsize" => {
                    header.width = Some(value()?);
                    header.height = header.width;
                }
                b"nodata_value" | b"nodata" => header.nodata = Some(Nodata::new(value()?)),
                _ => {
                    let what = if header.layout().is_some() { A_VALUE } else { A_NAME };
                    return Err(tokens.fault(FaultKind::Expected { what }, mark));
                }
            }
        }
        Ok(header)
    }

    /// `None` if a line is missing.
    fn layout(&self) -> Option<(Size, Transform)> {
        let size = Size::new(1, self.rows?, self.columns?);
        let width = self.width?;
        let height = self.height?;
        let top = self.bottom?.corner(height) + height * size.rows() as f64;
        let corner = [self.left?.corner(width), top];
        Some((size, Transform { corner, across: [width, 0.0], down: [0.0, -height] }))
    }
}

/// The number that is next, and its length.
#[inline]
fn peek_number(tokens: &mut Tokens) -> Option<(f64, usize)> {
    let word = str::from_utf8(tokens.source.peek_word(LONGEST_NUMBER)).ok()?;
    let number = if word == "null" { f64::NAN } else { parse_number(word)? };
    (word.len() < LONGEST_NUMBER).then_some((number, word.len()))
}

#[inline]
fn number(tokens: &mut Tokens, what: &'static str) -> Result<f64, Error> {
    let (number, length) = peek_number(tokens).ok_or_else(|| tokens.expected(what))?;
    tokens.source.advance(length);
    Ok(number)
}

/// Some programs write it as `5.0`.
fn side(tokens: &mut Tokens) -> Result<usize, Error> {
    let mark = tokens.source.mark();
    match number(tokens, A_SIDE)? {
        side @ 1.0.. if side.fract() == 0.0 => Ok(side as usize),
        _ => Err(tokens.fault(FaultKind::Expected { what: A_SIDE }, mark)),
    }
}

struct AsciiGrid<'a, 'input> {
    tokens: Tokens<'a, 'input>,
    size: Size,
    nodata: Option<Nodata>,
    scale: Scale,
    georeference: Georeference,
}

impl AsciiGrid<'_, '_> {
    /// The value of cell number `nth`. Lines may break anywhere.
    #[inline]
    fn value(&mut self, nth: u64) -> Result<f64, Error> {
        self.tokens.source.expect_progress();
        if !self.tokens.next_token() {
            let found = (nth / self.size.columns() as u64) as usize;
            let kind = FaultKind::EndsEarly { expected: self.size.rows(), found };
            return Err(self.tokens.fault_here(kind));
        }
        number(&mut self.tokens, A_VALUE)
    }
}

impl Decoder for AsciiGrid<'_, '_> {
    fn array(&self) -> Array {
        let array = Array::new(self.size, Storage::native(SampleType::F64));
        Array { is_flat: true, scale: self.scale, is_text: true, ..array }
    }

    fn decode(&mut self, sink: &mut dyn RowSink, notes: &mut Notes) -> Result<(), Error> {
        const PIECE_CELLS: usize = PIECE_BYTES / size_of::<f64>();
        let cells = self.size.cells();
        let mut values = Vec::new();
        let mut hidden = Vec::new();
        for first in (0..cells).step_by(PIECE_CELLS) {
            values.clear();
            hidden.clear();
            for nth in (first..cells).take(PIECE_CELLS) {
                let value = self.value(nth)?;
                values.push(value);
                hidden.push(self.nodata.is_some_and(|nodata| nodata.matches_written(value)).into());
            }
            let first = self.size.position(first as usize);
            sink.add_masked(first, bytemuck::cast_slice(&values), &hidden)?;
        }
        if self.tokens.next_token() {
            return Err(self.tokens.expected(THE_END));
        }
        notes.georeference = self.georeference.clone();
        Ok(())
    }
}
