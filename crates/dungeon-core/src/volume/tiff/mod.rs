//! TIFF stacks, one page a level.
//!
//! The `tiff` crate reads the directories. Its decoder gives pictures for display, so it inverts
//! some values, refuses palettes and holds a whole strip. So the stored values are unpacked here.

mod codecs;
mod description;
mod ome;
mod page;
mod rows;
mod write;

use std::io::{BufReader, Read, Seek};

use description::Claim;
use page::{Chunks, Page};
use rows::Unpacker;
use tiff::TiffError;
use tiff::tags::Tag;

use super::array::{Array, Decoder, RowSink, Seekable, Storage, bad_volume, ended_early};
use super::{Volume, VolumeReader};
use crate::geometry::Axes;
use crate::{Error, Size};

type File<'a> = tiff::decoder::Decoder<BufReader<&'a mut dyn Seekable>>;

/// In NewSubfileType, the bits for a smaller copy of another page and for a mask.
const NOT_A_LEVEL: u32 = 0b101;
const OLD_THUMBNAIL: u32 = 2;

/// An unmarked last page is a thumbnail if it is at least this many times smaller each way.
const THUMBNAIL_SCALE: usize = 2;

impl VolumeReader {
    /// Reads a stack of pages of 1, 2, 4, 8, 16, 32 or 64 bits,
    /// plain or compressed, in strips or tiles. The values
    /// are the stored ones: also where the file says that 0 is white, and with a palette the
    /// index. Grey may be stored as colour or with alpha. Thumbnails are passed over.
    ///
    /// # Errors
    /// No [open values](Self::open_values) were named, and the error lists those found; the file
    /// is damaged, incomplete, of another kind or over the limit; it cannot be read; or memory is
    /// refused.
    pub fn read_tiff(&self, mut input: impl Read + Seek) -> Result<Volume, Error> {
        self.read_array(&mut Tiff::open(self, &mut input, false)?)
    }
}

pub(super) struct Tiff<'a> {
    file: File<'a>,
    page: Page,
    levels: Levels,
    is_flat: bool,
    warnings: Vec<String>,
}

enum Levels {
    /// The directory of each.
    Directories(Vec<usize>),
    /// They lie plainly behind the page of one directory, as in ImageJ's largest stacks.
    Behind { directory: usize, count: usize },
}

impl<'a> Tiff<'a> {
    /// A slice may carry the description of the whole stack that it was cut from.
    #[cfg(all(feature = "npy", feature = "pictures"))]
    pub fn open_slice(reader: &VolumeReader, input: &'a mut dyn Seekable) -> Result<Self, Error> {
        Self::open(reader, input, true)
    }

    fn open(
        reader: &VolumeReader,
        input: &'a mut dyn Seekable,
        is_slice: bool,
    ) -> Result<Self, Error> {
        let mut file = File::new(BufReader::new(input)).map_err(explain)?;
        let mut warnings = Vec::new();
        let (page, mut directories) = find_levels(reader, &mut file, &mut warnings)?;
        let mut claim = description::claim(&mut file, page, &directories);
        if is_slice && directories.len() == 1 {
            let may_hold_more = claim.as_ref().is_ok_and(|claim| claim.may_lie_behind);
            if !(may_hold_more && has_more_behind(&mut file, page, directories[0])?) {
                claim = Ok(Claim::default());
            }
        }
        let claim = claim?;
        warnings.extend(claim.warning);
        let (pages, promised) = (directories.len(), claim.pages.unwrap_or(directories.len()));
        if let Some(order) = claim.order {
            directories = order;
        }
        let levels = if promised <= pages {
            Levels::Directories(directories)
        } else if pages == 1
            && claim.may_lie_behind
            && plain_chunks(&mut file, page, directories[0])?.is_some()
        {
            Levels::Behind { directory: directories[0], count: promised }
        } else {
            return Err(bad_volume(format!(
                "the description promises {promised} pages, but the file has {pages}; for a file a slice, read them as a stack"
            )));
        };
        Ok(Self {
            file,
            page,
            levels,
            is_flat: pages.max(promised) == 1 && !claim.has_level_axis,
            warnings,
        })
    }
}

/// What the pages are like, and which directories hold them.
fn find_levels(
    reader: &VolumeReader,
    file: &mut File,
    warnings: &mut Vec<String>,
) -> Result<(Page, Vec<usize>), Error> {
    // Some writers mark every page as a smaller copy, so the mark counts only beside a page without.
    let (mut unmarked, mut marked) = (Vec::new(), Vec::new());
    for directory in 0.. {
        let is_marked = tag(file, Tag::NewSubfileType, 0)? & NOT_A_LEVEL != 0
            || tag(file, Tag::SubfileType, 1)? == OLD_THUMBNAIL;
        let list = if is_marked { &mut marked } else { &mut unmarked };
        list.push((directory, Page::current(file)));
        if let Some((_, Ok(page))) = unmarked.first() {
            // The last may yet be a thumbnail.
            reader.check_size(Size::new((unmarked.len() - 1).max(1), page.rows, page.columns))?;
        }
        if !file.more_images() {
            break;
        }
        file.next_image().map_err(explain)?;
    }
    let mut pages =
        if unmarked.is_empty() { std::mem::take(&mut marked) } else { unmarked }.into_iter();
    let (first, page) = pages.next().expect("a TIFF has a directory");
    let (page, mut directories) = (page?, vec![first]);
    while let Some((directory, other)) = pages.next() {
        if other.as_ref().is_ok_and(|&other| other == page) {
            directories.push(directory);
            continue;
        }
        file.seek_to_image(directory).map_err(explain)?;
        let (columns, rows) = file.dimensions().map_err(explain)?;
        if pages.len() > 0
            || rows as usize * THUMBNAIL_SCALE > page.rows
            || columns as usize * THUMBNAIL_SCALE > page.columns
        {
            return Err(bad_volume(format!(
                "page {} differs from the first in size or type, as if there were several stacks; expected one, of like pages",
                directory + 1
            )));
        }
        warnings.push(format!(
            "its last page, of {rows}x{columns}, is taken for a thumbnail and left out"
        ));
    }
    // A smaller copy that is no smaller is a level with a wrong mark.
    directories.extend(
        marked
            .into_iter()
            .filter(|(_, other)| other.as_ref().is_ok_and(|&other| other == page))
            .map(|(directory, _)| directory),
    );
    directories.sort_unstable();
    Ok((page, directories))
}

/// The strips of a page, if further pages could lie plainly behind them.
fn plain_chunks(file: &mut File, page: Page, directory: usize) -> Result<Option<Chunks>, Error> {
    file.seek_to_image(directory).map_err(explain)?;
    let chunks = Chunks::current(file, page)?;
    Ok(chunks.is_plain(page).then_some(chunks))
}

fn has_more_behind(file: &mut File, page: Page, directory: usize) -> Result<bool, Error> {
    let Some(chunks) = plain_chunks(file, page, directory)? else { return Ok(false) };
    codecs::has_byte_before(file, chunks.offsets[0].saturating_add(page.bytes().saturating_mul(2)))
}

impl Decoder for Tiff<'_> {
    fn array(&self) -> Array {
        let levels = match &self.levels {
            Levels::Directories(directories) => directories.len(),
            Levels::Behind { count, .. } => *count,
        };
        let size = Size::new(levels, self.page.rows, self.page.columns);
        Array { size, axes: Axes::READING_ORDER, storage: Storage::native(self.page.sample) }
    }

    fn is_flat(&self) -> bool {
        self.is_flat
    }

    fn decode(&mut self, sink: &mut dyn RowSink, warnings: &mut Vec<String>) -> Result<(), Error> {
        let mut unpacker = Unpacker::new(self.page);
        for level in 0..self.array().size.levels() {
            let (directory, pages_before) = match &self.levels {
                Levels::Directories(directories) => (directories[level], 0),
                Levels::Behind { directory, .. } => (*directory, level as u64),
            };
            self.file.seek_to_image(directory).map_err(explain)?;
            let mut chunks = Chunks::current(&mut self.file, self.page)?;
            for offset in &mut chunks.offsets {
                *offset = offset.saturating_add(pages_before.saturating_mul(self.page.bytes()));
            }
            unpacker.read_page(&mut self.file, &chunks, level, sink)?;
        }
        warnings.append(&mut self.warnings);
        warnings.extend(unpacker.warning());
        Ok(())
    }
}

fn tag(file: &mut File, tag: Tag, default: u32) -> Result<u32, Error> {
    let values = file.find_tag_unsigned_vec::<u32>(tag).map_err(explain)?;
    Ok(values.and_then(|values| values.first().copied()).unwrap_or(default))
}

fn not_read(feature: &str) -> Error {
    bad_volume(format!(
        "a TIFF with {feature} is not read; with imagecodecs installed, convert it in Python: \
         np.save('a.npy', tifffile.imread('a.tif'))"
    ))
}

fn explain(error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) => ended_early(error),
        TiffError::LimitsExceeded => {
            bad_volume("a tile or tag of the TIFF is too large; expected at most 128 MiB in each")
        }
        error => bad_volume(format!("cannot read this TIFF: {}", error.to_string().escape_debug())),
    }
}
