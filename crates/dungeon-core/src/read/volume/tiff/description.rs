//! All that the first page says of the others, in whichever writer's words.

use std::path::Path;

use super::claim::Claim;
use super::directory::{Tag, TiffFile};
use super::imagej::ImageJ;
use super::page::Page;
use super::{ome, shaped};
use crate::Error;
use crate::read::volume::array::Scale;
use crate::read::volume::voxel_size::VoxelSize;

pub struct Description {
    pub claim: Claim,
    pub voxel_size: VoxelSize,
    /// ImageJ's calibration of the values.
    pub scale: Option<Scale>,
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
    let scale = imagej.as_ref().map_or(Ok(None), |imagej| imagej.scale(page))?;
    let imagej_size = match imagej.map(|imagej| imagej.voxel_size(file)) {
        None => VoxelSize::default(),
        Some(size) => size.unwrap_or(VoxelSize::unclear("its resolution cannot be read")),
    };
    if let Some((claim, size)) = texts.iter().find_map(|text| ome::read(text, page, levels, folder))
    {
        let voxel_size = if size == VoxelSize::default() { imagej_size } else { size };
        return Ok(Description { claim, voxel_size, scale });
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
    Ok(Description { claim, voxel_size: imagej_size, scale })
}

fn plain_claim(texts: &[String], page: Page) -> Claim {
    let imagej = texts.iter().find_map(|text| ImageJ::new(text)).map(|imagej| imagej.claim());
    imagej.or_else(|| texts.iter().find_map(|text| shaped::claim(text, page))).unwrap_or_default()
}
