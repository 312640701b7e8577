//! From the bytes of strips and tiles to values, a few rows at a time.

use std::io::Read;

use super::codecs::{self, damaged};
use super::directory::{MOST_WHOLE_BYTES, TiffFile, too_large};
use super::page::{Chunks, Page, Predictor};
use crate::bits::words::Words;
use crate::read::volume::array::{Greys, PIECE_BYTES, RowSink, SampleType};
use crate::{Error, Position, Size};

pub struct Unpacker<'a> {
    page: Page,
    /// If so, a chunk that the file leaves out has no values. If not, they are 0.
    has_nodata: bool,
    /// Rows as stored; and those of one plane, or a copy of one row.
    block: Words,
    spare: Words,
    greys: &'a mut Greys,
}

/// A strip or tile, as far as it has to be read.
#[derive(Clone, Copy)]
struct Chunk {
    /// Its number among those of the first plane.
    nth: usize,
    /// Its top left cell.
    first: Position,
    /// Those that lie on the page.
    rows: usize,
    /// As stored, so also those that hang over the page.
    columns: usize,
    /// Whether the file leaves it out.
    is_sparse: bool,
}

impl Chunk {
    fn new(page: Page, chunks: &Chunks, level: usize, nth: usize) -> Self {
        let across = page.columns.div_ceil(chunks.columns);
        let top = nth / across * chunks.rows;
        let left = nth % across * chunks.columns;
        let is_sparse = chunks.of_each_plane(nth).all(|chunk| chunks.is_sparse(chunk));
        // A tile that the file leaves out has no overhang to pass over.
        let columns =
            if is_sparse { chunks.columns.min(page.columns - left) } else { chunks.columns };
        let rows = chunks.rows.min(page.rows - top);
        Self { nth, first: Position::new(level, top, left), rows, columns, is_sparse }
    }

    /// The first cell of one of its rows.
    fn start_of(self, row: usize) -> Position {
        Position::new(self.first.level(), self.first.row() + row, self.first.column())
    }
}

fn bytes_of(words: &mut Words, length: usize) -> Result<&mut [u8], Error> {
    Ok(&mut bytemuck::cast_slice_mut(words.at_least(length.div_ceil(8))?)[..length])
}

impl<'a> Unpacker<'a> {
    pub fn new(page: Page, has_nodata: bool, greys: &'a mut Greys) -> Self {
        greys.opaque = match page.sample {
            SampleType::F32 => 1f32.to_ne_bytes().into(),
            SampleType::F64 => 1f64.to_ne_bytes().into(),
            sample => vec![u8::MAX; sample.bytes()],
        };
        let (block, spare) = Default::default();
        Self { page, has_nodata, block, spare, greys }
    }

    pub fn read_page(
        &mut self,
        file: &mut TiffFile,
        chunks: &Chunks,
        level: usize,
        sink: &mut dyn RowSink,
    ) -> Result<(), Error> {
        check_overhang(file, self.page, chunks)?;
        for nth in 0..chunks.offsets.len() / chunks.planes {
            let chunk = Chunk::new(self.page, chunks, level, nth);
            if chunk.is_sparse && self.has_nodata {
                for row in 0..chunk.rows {
                    sink.add_missing(chunk.start_of(row), chunk.columns)?;
                }
            } else if chunks.planes > 1 {
                self.join_planes(file, chunks, chunk)?;
                self.pass_on(chunk.first, chunk.rows, chunk.columns, sink)?;
            } else {
                self.stream(file, chunks, chunk, sink)?;
            }
        }
        Ok(())
    }

    /// Passes on a chunk of whole pixels, a few rows at a time.
    fn stream(
        &mut self,
        file: &mut TiffFile,
        chunks: &Chunks,
        chunk: Chunk,
        sink: &mut dyn RowSink,
    ) -> Result<(), Error> {
        let page = self.page;
        let is_swapped = file.is_swapped();
        let row_bytes = page.row_bytes(chunk.columns);
        let mut stream = codecs::open(file, chunks, chunk.nth, row_bytes)?;
        let most_rows = (PIECE_BYTES / row_bytes).max(1);
        for row in (0..chunk.rows).step_by(most_rows) {
            let count = most_rows.min(chunk.rows - row);
            let block = bytes_of(&mut self.block, count * row_bytes)?;
            stream.read_exact(block).map_err(damaged)?;
            restore(block, row_bytes, page.pixel.samples(), page, chunks, is_swapped);
            self.pass_on(chunk.start_of(row), count, chunk.columns, sink)?;
        }
        codecs::finish(stream, chunks, chunk.nth, row_bytes)
    }

    /// Leaves a whole chunk in `block`, with the samples of each pixel side by side.
    fn join_planes(
        &mut self,
        file: &mut TiffFile,
        chunks: &Chunks,
        Chunk { nth, rows, columns, .. }: Chunk,
    ) -> Result<(), Error> {
        let is_swapped = file.is_swapped();
        let page = self.page;
        let width = self.page.sample.bytes();
        let row_bytes = columns * width;
        let length = row_bytes.checked_mul(rows).filter(|&length| length <= MOST_WHOLE_BYTES);
        let length = length.ok_or_else(too_large)?;
        let block = bytes_of(&mut self.block, length * chunks.planes)?;
        let spare = bytes_of(&mut self.spare, length)?;
        for (plane, chunk) in chunks.of_each_plane(nth).enumerate() {
            let mut stream = codecs::open(file, chunks, chunk, row_bytes)?;
            stream.read_exact(spare).map_err(damaged)?;
            codecs::finish(stream, chunks, chunk, row_bytes)?;
            restore(spare, row_bytes, 1, page, chunks, is_swapped);
            for (pixel, sample) in block.chunks_mut(page.pixel.bytes()).zip(spare.chunks(width)) {
                pixel[plane * width..][..width].copy_from_slice(sample);
            }
        }
        Ok(())
    }

    /// `block` has `rows` rows of `stored_columns`, from `first` on.
    fn pass_on(
        &mut self,
        first: Position,
        rows: usize,
        stored_columns: usize,
        sink: &mut dyn RowSink,
    ) -> Result<(), Error> {
        let page = self.page;
        let size = Size::new(usize::MAX, page.rows, page.columns);
        let block = bytes_of(&mut self.block, rows * page.row_bytes(stored_columns))?;
        let columns = stored_columns.min(page.columns - first.column());
        // Whole rows of whole bytes go on together.
        let runs = if stored_columns == page.columns && page.bits >= 8 { 1 } else { rows };
        for (nth, run) in block.chunks(block.len() / runs).enumerate() {
            let start = Position::new(first.level(), first.row() + nth, first.column());
            let pixels = columns * rows / runs;
            let run = &run[..page.row_bytes(pixels)];
            let values = match page.bits {
                1 => widen::<8>(run, bytes_of(&mut self.spare, run.len() * 8)?),
                2 => widen::<4>(run, bytes_of(&mut self.spare, run.len() * 4)?),
                4 => widen::<2>(run, bytes_of(&mut self.spare, run.len() * 2)?),
                _ => run,
            };
            let values = &values[..pixels * page.pixel.bytes()];
            self.greys.extract(page.pixel, values, |before, greys, clear| {
                sink.add_masked(size.advanced(start, before), greys, clear)
            })?;
        }
        Ok(())
    }
}

/// A tile may overhang its page by any amount, so `max_cells` does not bound the work. The length of
/// the file does, unless tiles share their bytes.
fn check_overhang(file: &mut TiffFile, page: Page, chunks: &Chunks) -> Result<(), Error> {
    /// Group 4 stores 8,192 bytes in one bit, and no compression does better.
    const MOST_BYTES_A_BYTE: usize = 1 << 16;
    if chunks.columns <= page.columns {
        return Ok(());
    }
    let row_bytes = page.row_bytes(chunks.columns);
    let stored = (0..chunks.offsets.len()).filter(|&nth| !chunks.is_sparse(nth)).count();
    let bytes = row_bytes.saturating_mul(stored).saturating_mul(chunks.rows.min(page.rows));
    let is_too_much =
        bytes > MOST_WHOLE_BYTES && !file.has_byte_before((bytes / MOST_BYTES_A_BYTE) as u64);
    if row_bytes > MOST_WHOLE_BYTES || is_too_much { Err(too_large()) } else { Ok(()) }
}

/// Gives each of the `COUNT` values in a byte a byte of its own, the highest first.
fn widen<'a, const COUNT: usize>(packed: &[u8], wide: &'a mut [u8]) -> &'a [u8] {
    let bits = 8 / COUNT;
    for (values, byte) in wide.as_chunks_mut::<COUNT>().0.iter_mut().zip(packed) {
        *values = std::array::from_fn(|nth| byte << (nth * bits) >> (8 - bits));
    }
    wide
}

/// Undoes the byte order and the predictor, in rows of pixels of `samples` each.
fn restore(
    block: &mut [u8],
    row_bytes: usize,
    samples: usize,
    page: Page,
    chunks: &Chunks,
    is_swapped: bool,
) {
    macro_rules! restore_as {
        ($type:ty) => {{
            let values: &mut [$type] = bytemuck::cast_slice_mut(block);
            if is_swapped {
                for value in values.iter_mut() {
                    *value = value.swap_bytes();
                }
            }
            if chunks.predictor == Predictor::Samples {
                for row in values.chunks_mut(row_bytes / size_of::<$type>()) {
                    for nth in samples..row.len() {
                        row[nth] = row[nth].wrapping_add(row[nth - samples]);
                    }
                }
            }
        }};
    }
    match page.sample.bytes() {
        width if chunks.predictor == Predictor::Bytes => {
            restore_floats(block, row_bytes, samples, width)
        }
        1 => restore_as!(u8),
        2 => restore_as!(u16),
        4 => restore_as!(u32),
        _ => restore_as!(u64),
    }
}

/// A row has the highest bytes of all its values first, whatever the file's byte order.
fn restore_floats(block: &mut [u8], row_bytes: usize, samples: usize, width: usize) {
    let mut sorted = vec![0; row_bytes];
    for row in block.chunks_mut(row_bytes) {
        sorted.copy_from_slice(row);
        for nth in samples..row_bytes {
            sorted[nth] = sorted[nth].wrapping_add(sorted[nth - samples]);
        }
        for (weight, bytes) in sorted.chunks(row_bytes / width).enumerate() {
            let place = if cfg!(target_endian = "big") { weight } else { width - 1 - weight };
            for (value, &byte) in row.chunks_mut(width).zip(bytes) {
                value[place] = byte;
            }
        }
    }
}
