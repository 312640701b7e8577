//! TIFF stacks, one page a level.
//!
//! The `tiff` crate is made to give pictures for display: it inverts some values, holds a whole
//! strip, keeps one of two descriptions and refuses a page with no photometric tag. So directories
//! are read and values unpacked here, and only the decompression is left to other crates.

mod claim;
mod codecs;
mod description;
pub mod directory;
mod imagej;
mod ome;
pub mod page;
mod pages;
mod rows;
mod shaped;

use std::io::{Read, Seek};

use claim::Claim;
use description::{Description, Meaning};
use directory::TiffFile;
use page::{Chunks, Page};
use pages::Pages;
use rows::Unpacker;

use super::array::{Array, Decoder, Notes, Packer, RowSink, SampleType, Seekable, Storage};
use super::voxel_size::VoxelSize;
use super::{Volume, VolumeReader};
use crate::error::bad_volume;
use crate::{Error, Grid, Size, VolumeError};

impl VolumeReader {
    /// Reads a stack of pages of 1, 2, 4, 8, 16, 32 or 64 bits, plain or compressed, in strips or
    /// tiles. Grey may be stored as colour or with alpha. Thumbnails are passed over.
    ///
    /// The values are the stored ones: also where the file says that 0 is white, and with a palette
    /// the index. Only ImageJ's offset for signed 16-bit values is taken off. Cells that GDAL marks
    /// as having no value are rock.
    pub fn read_tiff(&self, mut input: impl Read + Seek) -> Result<Volume, Error> {
        self.read_array(&mut Tiff::open(self, &mut input, None)?)
    }
}

pub(super) struct Tiff<'a> {
    file: TiffFile<'a>,
    pages: Pages,
    /// More than there are directories, if the others lie plainly behind the first page, as in
    /// ImageJ's largest stacks.
    levels: usize,
    is_flat: bool,
    values: Meaning,
    voxel_size: VoxelSize,
    warning: Option<String>,
}

impl<'a> Tiff<'a> {
    /// `slices` is the size of the stack, if this file is part of one. Its pages are then levels,
    /// whatever their label.
    pub fn open(
        reader: &VolumeReader,
        input: &'a mut dyn Seekable,
        slices: Option<usize>,
    ) -> Result<Self, Error> {
        let mut file = TiffFile::open(input)?;
        let mut pages = pages::find(&mut file, |size| reader.check_size(size))?;
        let (page, count, folder) = (pages.page, pages.levels.len(), reader.folder.as_deref());
        let Description { mut claim, voxel_size, values } =
            description::read(&mut file, page, &pages.levels, &pages.directories, folder)?;
        let mut plain_values_at = None;
        if count == 1 && claim.may_lie_behind {
            file.select(pages.directories[pages.levels[0]])?;
            let chunks = Chunks::selected(&mut file, page)?;
            plain_values_at = chunks.is_plain(page).then_some(chunks.offsets[0]);
        }
        // A slice may carry the description of the stack that it was cut from. Its axes matter
        // only if the slices are all of that stack.
        if slices.is_some() && count == 1 {
            let second_end = |first: u64| first.saturating_add(page.bytes().saturating_mul(2));
            if !plain_values_at.is_some_and(|first| file.has_byte_before(second_end(first))) {
                let objection = if claim.pages == slices { claim.objection } else { None };
                claim = Claim { objection, ..Claim::default() };
            }
        }
        if let Some(objection) = claim.objection {
            return Err(bad_volume(objection));
        }
        if slices.is_some() {
            claim.warning = None;
        } else if let Some(doubt) = claim.doubt {
            return Err(VolumeError::MayNotBeLevels(doubt).into());
        }
        let levels = claim.pages.unwrap_or(count).max(count);
        if levels > count && plain_values_at.is_none() {
            return Err(bad_volume(format!(
                "the description promises {levels} pages, but the file has {count}; \
                 for a file a slice, read them as a stack"
            )));
        }
        if !pages.masks.is_empty() && pages.masks.len() != levels {
            return Err(file.not_read("masks that do not match its pages"));
        }
        if let Some(order) = claim.order {
            pages.levels = order;
        }
        let is_flat = levels == 1 && !claim.has_level_axis;
        Ok(Self { file, pages, levels, is_flat, values, voxel_size, warning: claim.warning })
    }
}

/// A level whose open cells are those that have a value.
fn read_mask(file: &mut TiffFile, page: Page) -> Result<Grid, Error> {
    let array = Array::new(Size::new(1, page.rows, page.columns), Storage::native(page.sample));
    let mut packer = Packer::new(array, &"1..".parse().expect("a range"), false)?;
    let (chunks, mut notes) = (Chunks::selected(file, page)?, Notes::default());
    Unpacker::new(page, &Meaning::default(), &mut notes.greys).read_page(
        file,
        &chunks,
        None,
        0,
        &mut packer,
    )?;
    Ok(packer.finish(notes)?.grid)
}

impl Decoder for Tiff<'_> {
    fn array(&self) -> Array {
        let page = self.pages.page;
        let sample = if self.values.is_offset { SampleType::I16 } else { page.sample };
        let size = Size::new(self.levels, page.rows, page.columns);
        let ceiling = (page.bits < 8).then(|| (1 << page.bits) - 1);
        Array { ceiling, is_flat: self.is_flat, ..Array::new(size, Storage::native(sample)) }
    }

    fn decode(&mut self, sink: &mut dyn RowSink, notes: &mut Notes) -> Result<(), Error> {
        let Pages { directories, page, levels, masks, .. } = &self.pages;
        sink.set_nodata(self.values.nodata.as_deref().unwrap_or_default());
        self.file.select(directories[levels[0]])?;
        notes.georeference = self.file.georeference();
        notes.greys.is_alpha_a_mask = !notes.georeference.tags.is_empty();
        let mut unpacker = Unpacker::new(*page, &self.values, &mut notes.greys);
        for level in 0..self.levels {
            let (nth, pages_before) = match levels.get(level) {
                Some(&nth) => (nth, 0),
                None => (levels[0], level as u64),
            };
            let mut mask = None;
            if let Some(&(nth, page)) = masks.get(level) {
                self.file.select(directories[nth])?;
                mask = Some(read_mask(&mut self.file, page)?);
            }
            self.file.select(directories[nth])?;
            let mut chunks = Chunks::selected(&mut self.file, *page)?;
            for offset in &mut chunks.offsets {
                *offset = offset.saturating_add(pages_before.saturating_mul(page.bytes()));
            }
            unpacker.read_page(&mut self.file, &chunks, mask, level, sink)?;
        }

        let is_stated = self.voxel_size != VoxelSize::default();
        notes.voxel_size = if is_stated { None } else { notes.georeference.objection() }
            .unwrap_or(self.voxel_size);
        notes.warnings.extend(self.pages.warning.take().into_iter().chain(self.warning.take()));
        Ok(())
    }
}
