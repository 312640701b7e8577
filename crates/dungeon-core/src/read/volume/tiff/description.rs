//! All that the first page says of the others, in whichever writer's words.

use std::path::Path;

use super::claim::Claim;
use super::directory::{Tag, TiffFile};
use super::imagej::ImageJ;
use super::page::Page;
use super::{ome, shaped};
use crate::Error;
use crate::error::bad_volume;
use crate::read::volume::array::{Patterns, SampleType};
use crate::read::volume::open_values::Span;
use crate::read::volume::voxel_size::VoxelSize;

pub struct Description {
    pub claim: Claim,
    pub voxel_size: VoxelSize,
    pub values: Meaning,
}

/// What the stored values stand for.
#[derive(Default)]
pub struct Meaning {
    /// Whether each is a signed 16-bit value plus 32768.
    pub is_offset: bool,
    /// Those that mark a cell with no value, if the file has such cells.
    pub nodata: Option<Vec<Patterns>>,
}

/// `levels` are the numbers of the like pages' directories, and `directories` where all are.
/// A companion file is looked for in `folder`.
pub fn read(
    file: &mut TiffFile,
    page: Page,
    levels: &[usize],
    directories: &[u64],
    folder: Option<&Path>,
) -> Result<Description, Error> {
    file.select(directories[levels[0]])?;
    let texts = file.texts(Tag::ImageDescription)?;
    let imagej = texts.iter().find_map(|text| ImageJ::new(text));
    let is_offset =
        page.sample == SampleType::U16 && imagej.as_ref().is_some_and(ImageJ::is_signed);
    let values = Meaning { is_offset, nodata: nodata(file, page)? };
    let imagej_size = match imagej.map(|imagej| imagej.voxel_size(file)) {
        None => VoxelSize::default(),
        Some(size) => size.unwrap_or(VoxelSize::unclear("its resolution cannot be read")),
    };
    if let Some((claim, size)) = texts.iter().find_map(|text| ome::read(text, page, levels, folder))
    {
        let voxel_size = if size == VoxelSize::default() { imagej_size } else { size };
        return Ok(Description { claim, voxel_size, values });
    }

    let mut claim = plain_claim(&texts, page);
    let promised = claim.pages.unwrap_or(1);
    let mut has_more_stacks =
        levels.len() > 1 && claim.is_truncated || (2..levels.len()).contains(&promised);
    // A stack that was written page by page has a description of one page on each.
    if promised == 1 {
        for &level in &levels[1..] {
            file.select(directories[level])?;
            let later = plain_claim(&file.texts(Tag::ImageDescription)?, page);
            has_more_stacks |= later.pages.is_some_and(|pages| pages > 1);
        }
    }
    if has_more_stacks {
        claim = Claim::of_several_stacks();
    }
    Ok(Description { claim, voxel_size: imagej_size, values })
}

fn plain_claim(texts: &[String], page: Page) -> Claim {
    let imagej = texts.iter().find_map(|text| ImageJ::new(text)).map(|imagej| imagej.claim());
    imagej.or_else(|| texts.iter().find_map(|text| shaped::claim(text, page))).unwrap_or_default()
}

fn nodata(file: &mut TiffFile, page: Page) -> Result<Option<Vec<Patterns>>, Error> {
    /// Writers mean the greatest `float32`, but give it in as few as six digits.
    const NEARLY_GREATEST: f64 = 3.4028e38;
    let Some(text) = file.texts(Tag::GdalNodata)?.pop().filter(|text| !text.is_empty()) else {
        return Ok(None);
    };
    let Ok(number) = text.replace(',', ".").parse::<f64>() else {
        return Err(bad_volume(format!("its nodata value `{}` is no number", text.escape_debug())));
    };
    let floats = match number {
        _ if !number.is_finite() => return Ok(Some(Vec::new())),
        NEARLY_GREATEST.. if page.sample == SampleType::F32 => NEARLY_GREATEST..=f64::MAX,
        _ if number <= -NEARLY_GREATEST && page.sample == SampleType::F32 => {
            f64::MIN..=-NEARLY_GREATEST
        }
        _ => number..=number,
    };
    let integers = match text.parse() {
        Ok(whole) => whole..=whole,
        Err(_) => number.ceil() as i128..=number.floor() as i128,
    };
    Ok(Some(page.sample.patterns(&Span { integers, floats })))
}
