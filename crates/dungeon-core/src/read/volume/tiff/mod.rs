//! TIFF stacks, one page a level.
//!
//! The `tiff` crate is made to give pictures for display: it inverts some values, holds a whole
//! strip, keeps one of two descriptions and refuses a page with no photometric tag. So directories
//! are read and values unpacked here, and only the decompression is left to other crates.

mod claim;
mod codecs;
mod description;
pub mod directory;
mod geotiff;
mod imagej;
mod ome;
pub mod page;
mod pages;
mod rows;
mod shaped;

use std::io::{Read, Seek};

use claim::Claim;
use description::Description;
use directory::{Tag, TiffFile};
use geotiff::GeoTags;
use page::{Chunks, Page};
use pages::Pages;
use rows::Unpacker;

use super::array::{
    Array, Decoder, Masked, Nodata, Notes, Packer, RowSink, SampleType, Scale, Seekable, Storage,
};
use super::side_files::SideFiles;
use super::voxel_size::VoxelSize;
use super::{Georeference, Volume, VolumeReader};
use crate::error::bad_volume;
use crate::{Error, Grid, Size, VolumeError};

impl VolumeReader {
    /// Reads a stack of pages of 1, 2, 4, 8, 16, 32 or 64 bits, plain or compressed, in strips or
    /// tiles. Grey may be stored as colour or with alpha. Thumbnails are passed over.
    ///
    /// The values are the stored ones: also where the file says that 0 is white, and with a palette
    /// the index. A linear scale and offset that GDAL or ImageJ states is then applied. Cells that
    /// GDAL marks as having no value are rock. See also [`side_files_of`](Self::side_files_of).
    pub fn read_tiff(&self, mut input: impl Read + Seek) -> Result<Volume, Error> {
        let sides = self.side_files(0)?;
        self.read_raster(&mut Tiff::open(self, &mut input, &sides, None)?, &sides)
    }
}

pub(super) struct Tiff<'a> {
    file: TiffFile<'a>,
    pages: Pages,
    /// More than there are directories, if the others lie plainly behind the first page, as in
    /// ImageJ's largest stacks.
    levels: usize,
    is_flat: bool,
    nodata: Option<Nodata>,
    scale: Scale,
    voxel_size: VoxelSize,
    georeference: Georeference,
    is_alpha_a_mask: bool,
    warning: Option<String>,
}

impl<'a> Tiff<'a> {
    /// `slices` is the size of the stack, if this file is part of one. Its pages are then levels,
    /// whatever their label.
    pub fn open(
        reader: &VolumeReader,
        input: &'a mut dyn Seekable,
        sides: &SideFiles,
        slices: Option<usize>,
    ) -> Result<Self, Error> {
        let mut file = TiffFile::open(input)?;
        let mut pages = pages::find(&mut file, |size| reader.check_size(size))?;
        let folder = reader.folder.as_deref();
        let Description { claim, mut voxel_size, scale } =
            description::read(&mut file, pages.page, &pages.levels, &pages.directories, folder)?;

        file.select(pages.directories[pages.levels[0]])?;
        let geo_tags = GeoTags::read(&mut file)?;
        let georeference = geo_tags.georeference(sides)?;
        let nodata =
            sides.aux.nodata.map_or_else(|| geotiff::nodata(&mut file), |own| Ok(Some(own)))?;
        let mut stated_scale = sides.aux.scale.or(geotiff::scale(&mut file)?);
        let is_foreign_map = georeference.has_place() && !is_own_field(&file, pages.page);
        if is_foreign_map {
            // GDAL carries a description into a warp, where it no longer holds.
            voxel_size = VoxelSize::default();
            stated_scale = stated_scale.or(geo_tags.height_scale()?);
        }

        let claim = settle(claim, &mut file, &pages, slices, is_foreign_map)?;
        let levels = claim.pages.unwrap_or(0).max(pages.levels.len());
        if !pages.masks.is_empty() && pages.masks.len() != levels {
            return Err(file.not_read("masks that do not match its pages"));
        }
        if let Some(order) = claim.order {
            pages.levels = order;
        }
        Ok(Self {
            file,
            pages,
            levels,
            is_flat: levels == 1 && !claim.has_level_axis,
            nodata,
            scale: stated_scale.or(scale).unwrap_or(Scale::NONE),
            voxel_size,
            is_alpha_a_mask: sides.has_aux || georeference != Georeference::default(),
            georeference,
            warning: claim.warning,
        })
    }
}

/// Whether it is a field of format version 3, as we wrote it. On a map, those have a description
/// with the spacing that was used, and their source's scale of heights. GDAL, libtiff and tifffile
/// each add one of these tags to a copy.
fn is_own_field(file: &TiffFile, page: Page) -> bool {
    page.sample == SampleType::F32
        && file.has(Tag::ImageDescription)
        && !file.has(Tag::PlanarConfiguration)
        && !file.has(Tag::Software)
}

/// What is to be believed of `claim`, if the pages can be read as levels. The first is selected.
fn settle(
    mut claim: Claim,
    file: &mut TiffFile,
    pages: &Pages,
    slices: Option<usize>,
    may_be_cropped: bool,
) -> Result<Claim, Error> {
    let count = pages.levels.len();
    let mut plain_values_at = None;
    if count == 1 && claim.may_lie_behind {
        let chunks = Chunks::selected(file, pages.page)?;
        plain_values_at = chunks.is_plain(pages.page).then_some(chunks.offsets[0]);
    }
    // A slice or a crop may carry the description of what it was cut from. Its axes matter only if
    // the slices are all of that.
    if count == 1 && (slices.is_some() || may_be_cropped) {
        let second_end = |first: u64| first.saturating_add(pages.page.bytes().saturating_mul(2));
        let has_second =
            plain_values_at.is_some_and(|first| file.has_byte_before(second_end(first)));
        if !has_second || may_be_cropped && claim.pages <= Some(1) {
            let objection = claim.objection.filter(|_| slices.is_some() && claim.pages == slices);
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
    match claim.pages {
        Some(promised) if promised > count && plain_values_at.is_none() => {
            Err(bad_volume(format!(
                "the description promises {promised} pages, but the file has {count}; \
             for a file a slice, read them as a stack"
            )))
        }
        _ => Ok(claim),
    }
}

/// A level whose open cells are those that have a value.
fn read_mask(file: &mut TiffFile, page: Page) -> Result<Grid, Error> {
    let array = Array::new(Size::new(1, page.rows, page.columns), Storage::native(page.sample));
    let mut packer = Packer::new(array, &"1..".parse().expect("a range"), false)?;
    let chunks = Chunks::selected(file, page)?;
    let mut notes = Notes::default();
    Unpacker::new(page, false, &mut notes.greys).read_page(file, &chunks, 0, &mut packer)?;
    Ok(packer.finish(notes)?.grid)
}

impl Decoder for Tiff<'_> {
    fn array(&self) -> Array {
        let page = self.pages.page;
        let size = Size::new(self.levels, page.rows, page.columns);
        Array {
            ceiling: (page.bits < 8).then(|| (1 << page.bits) - 1),
            is_flat: self.is_flat,
            scale: self.scale,
            ..Array::new(size, Storage::native(page.sample))
        }
    }

    fn decode(&mut self, sink: &mut dyn RowSink, notes: &mut Notes) -> Result<(), Error> {
        let Pages { directories, page, levels, masks, .. } = &self.pages;
        let file = &mut self.file;
        sink.set_nodata(&self.nodata.map_or(Vec::new(), |nodata| nodata.patterns(page.sample)));
        notes.greys.is_alpha_a_mask = self.is_alpha_a_mask;
        let mut unpacker = Unpacker::new(*page, self.nodata.is_some(), &mut notes.greys);
        for level in 0..self.levels {
            let (nth, pages_before) = match levels.get(level) {
                Some(&nth) => (nth, 0),
                None => (levels[0], level as u64),
            };
            let mut mask = None;
            if let Some(&(nth, page)) = masks.get(level) {
                file.select(directories[nth])?;
                mask = Some(read_mask(file, page)?);
            }
            file.select(directories[nth])?;
            let mut chunks = Chunks::selected(file, *page)?;
            for offset in &mut chunks.offsets {
                *offset = offset.saturating_add(pages_before.saturating_mul(page.bytes()));
            }
            let sink: &mut dyn RowSink = match &mask {
                Some(mask) => &mut Masked::new(mask, page.sample, sink),
                None => &mut *sink,
            };
            unpacker.read_page(file, &chunks, level, sink)?;
        }
        notes.voxel_size = self.voxel_size;
        notes.georeference = std::mem::take(&mut self.georeference);
        notes.warnings.extend(self.pages.warning.take().into_iter().chain(self.warning.take()));
        Ok(())
    }
}
