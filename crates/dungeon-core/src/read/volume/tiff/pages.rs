//! Which directories of a TIFF hold its levels.

use std::collections::HashSet;

use super::directory::{Tag, TiffFile};
use super::page::{BLACK_IS_ZERO, MASK, Page, sides};
use crate::error::bad_volume;
use crate::{Error, Size};

/// In NewSubfileType, the bits for a smaller copy of another page and for a mask.
const NOT_A_LEVEL: u32 = 0b101;
const OLD_THUMBNAIL: u32 = 2;

/// An unmarked last page is a thumbnail if it is at least this many times smaller each way.
const THUMBNAIL_SCALE: usize = 2;

pub struct Pages {
    /// Where each directory is.
    pub directories: Vec<u64>,
    /// What the levels are like, and the numbers of their directories.
    pub page: Page,
    pub levels: Vec<usize>,
    /// The same for pages that say which cells have a value, as GDAL writes them.
    pub masks: Vec<(usize, Page)>,
    pub warning: Option<String>,
}

/// `file` has its first directory selected. `check_size` is told of the levels so far.
pub fn find(
    file: &mut TiffFile,
    check_size: impl Fn(Size) -> Result<(), Error>,
) -> Result<Pages, Error> {
    // Some writers mark every page as a smaller copy, so the mark counts only beside a page without.
    let mut unmarked = Vec::new();
    let mut marked = Vec::new();
    let mut masks = Vec::new();
    let mut directories = Vec::new();
    let mut seen = HashSet::new();
    loop {
        let is_marked = file.number(Tag::NewSubfileType, 0)? & NOT_A_LEVEL != 0
            || file.number(Tag::SubfileType, 1)? == OLD_THUMBNAIL;
        let is_mask = file.number(Tag::Photometric, BLACK_IS_ZERO)? == MASK;
        let nth = directories.len();
        let page = Page::selected(file);
        match (is_mask && nth > 0, is_marked) {
            (true, _) => masks.push((nth, page?)),
            (false, true) => marked.push((nth, page)),
            (false, false) => unmarked.push((nth, page)),
        }
        directories.push(file.selected);
        if let Some((_, Ok(page))) = unmarked.first() {
            // The last may yet be a thumbnail.
            check_size(Size::new((unmarked.len() - 1).max(1), page.rows, page.columns))?;
        }
        if file.next == 0 {
            break;
        }
        if !seen.insert(file.selected) {
            return Err(bad_volume("the TIFF is damaged: its directories run in a circle"));
        }
        file.select(file.next)?;
    }
    if unmarked.is_empty() {
        std::mem::swap(&mut unmarked, &mut marked);
    }
    let mut pages = unmarked.into_iter();
    let (first, page) = pages.next().expect("a TIFF has a directory");
    let page = page?;
    let mut levels = vec![first];
    let mut warning = None;
    let is_alike = |other: &Result<Page, Error>| other.as_ref().is_ok_and(|&other| other == page);
    while let Some((nth, other)) = pages.next() {
        if is_alike(&other) {
            levels.push(nth);
            continue;
        }
        file.select(directories[nth])?;
        let [rows, columns] = sides(file)?;
        let is_small =
            rows * THUMBNAIL_SCALE <= page.rows && columns * THUMBNAIL_SCALE <= page.columns;
        if pages.len() > 0 || !is_small {
            return Err(bad_volume(format!(
                "page {} differs from the first in size or type, as if there were several \
                 stacks; expected one, of like pages",
                nth + 1
            )));
        }
        warning = Some(format!(
            "its last page, of {rows}x{columns}, is taken for a thumbnail and left out"
        ));
    }
    // A smaller copy that is no smaller is a level with a wrong mark.
    levels.extend(marked.iter().filter(|(_, other)| is_alike(other)).map(|(nth, _)| nth));
    levels.sort_unstable();
    masks.retain(|(_, mask)| (mask.rows, mask.columns) == (page.rows, page.columns));
    Ok(Pages { directories, page, levels, masks, warning })
}
