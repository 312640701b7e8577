//! What the description of a TIFF says of its stack. The directories alone tell neither how many
//! axes and stacks there are, nor of pages that ImageJ and tifffile give no directory.

use serde_json::Value;
use tiff::TiffError;
use tiff::tags::Tag;

use super::page::Page;
use super::{File, explain, ome};
use crate::Error;
use crate::volume::array::bad_volume;

/// OME's XML grows with the number of pages.
const MOST_BYTES: u64 = 128 << 20;

#[derive(Default)]
pub struct Claim {
    pub pages: Option<usize>,
    /// The directory of each level, if that is given.
    pub order: Option<Vec<usize>>,
    /// Whether this writer may give only the first page a directory.
    pub may_lie_behind: bool,
    /// Whether it does so here.
    pub is_truncated: bool,
    /// Whether even a single page is a volume.
    pub has_level_axis: bool,
    pub warning: Option<String>,
}

/// What an axis besides the rows and columns stands for.
#[derive(Clone, Copy)]
pub enum Meaning {
    Depth,
    Channel,
    Time,
}

impl Claim {
    pub fn of_axes(axes: &[(Meaning, usize)]) -> Result<Self, Error> {
        let mut long = axes.iter().filter(|(_, length)| *length > 1);
        let (meaning, pages) = match (long.next(), long.next()) {
            (only, None) => only.copied().unwrap_or((Meaning::Depth, 1)),
            _ => {
                return Err(bad_volume(
                    "a stack with more than three axes, such as channels or time; expected one page a level",
                ));
            }
        };
        let label = match meaning {
            Meaning::Depth => None,
            Meaning::Channel => Some("channels"),
            Meaning::Time => Some("points in time"),
        };
        let warning = label.map(|label| {
            format!("its {pages} pages are labelled as {label}, but are read as levels")
        });
        Ok(Self { pages: Some(pages), warning, ..Self::default() })
    }
}

pub fn several_stacks() -> Error {
    bad_volume(
        "several stacks (series) in one file; expected one, so save each to a file of its own",
    )
}

/// `directories` are those of the like pages.
pub fn claim(file: &mut File, page: Page, directories: &[usize]) -> Result<Claim, Error> {
    let first = text(file, directories[0])?;
    if let Some(claim) = ome::claim(&first, page, directories)? {
        return Ok(claim);
    }
    let claim = plain_claim(&first, page)?;
    let promised = claim.pages.unwrap_or(1);
    if directories.len() > 1 && claim.is_truncated || (2..directories.len()).contains(&promised) {
        return Err(several_stacks());
    }
    // A stack that was written page by page has a description of one page on each.
    for &directory in directories[1..].iter().filter(|_| promised == 1) {
        let later = plain_claim(&text(file, directory)?, page);
        if later.is_ok_and(|later| later.pages.is_some_and(|pages| pages > 1)) {
            return Err(several_stacks());
        }
    }
    Ok(claim)
}

/// Read as bytes: the crate refuses a description that is not ASCII, such as one with `µm`.
fn text(file: &mut File, directory: usize) -> Result<String, Error> {
    file.seek_to_image(directory).map_err(explain)?;
    let length =
        file.image_ifd().find_entry(Tag::ImageDescription).map_or(0, |entry| entry.count());
    if length > MOST_BYTES {
        return Err(explain(TiffError::LimitsExceeded));
    }
    let mut bytes = vec![0; length as usize];
    file.image_ifd().find_tag_bytes(Tag::ImageDescription, &mut bytes, 0).map_err(explain)?;
    Ok(String::from_utf8_lossy(&bytes)
        .trim_matches(['\0', ' ', '\n', '\r', '\t', '\u{feff}'])
        .to_owned())
}

fn plain_claim(text: &str, page: Page) -> Result<Claim, Error> {
    if text.starts_with("ImageJ=") || text.starts_with("SCIFIO=") {
        return imagej_claim(text);
    }
    // Python writes these two into JSON, and older tifffile wrote a tuple in its place.
    let json = match text.strip_prefix("shape=(").and_then(|rest| rest.strip_suffix(')')) {
        Some(sides) => format!("{{\"shape\": [{sides}]}}"),
        None => text.replace("NaN", "0").replace("Infinity", "0"),
    };
    let fields: Value = serde_json::from_str(&json).unwrap_or_default();
    let sides = fields["shape"]
        .as_array()
        .map(|sides| sides.iter().map(|side| side.as_u64().map(|side| side as usize)));
    match sides.and_then(Iterator::collect::<Option<Vec<usize>>>) {
        Some(shape) => {
            let claim = shaped_claim(&shape, fields["axes"].as_str().unwrap_or_default(), page)?;
            Ok(Claim { may_lie_behind: true, is_truncated: fields["truncated"] == true, ..claim })
        }
        None => Ok(Claim::default()),
    }
}

fn imagej_claim(text: &str) -> Result<Claim, Error> {
    let number = |key: &str| {
        let mut pairs = text.lines().filter_map(|line| line.split_once('='));
        pairs.find(|&(name, _)| name == key).and_then(|(_, value)| value.trim().parse().ok())
    };
    let axes =
        [(Meaning::Channel, "channels"), (Meaning::Depth, "slices"), (Meaning::Time, "frames")];
    let claim = Claim::of_axes(&axes.map(|(meaning, key)| (meaning, number(key).unwrap_or(1))))?;
    Ok(Claim { pages: number("images"), may_lie_behind: true, ..claim })
}

/// From the shape of the array that tifffile was given, and perhaps a letter for each axis.
fn shaped_claim(shape: &[usize], letters: &str, page: Page) -> Result<Claim, Error> {
    let (rows, columns, samples) = (page.rows, page.columns, page.pixel.samples());
    let endings = match samples {
        // A fourth axis of 1 is a single sample for each pixel.
        1 if shape.len() > 3 => {
            vec![vec![rows, columns, 1], vec![rows, columns], vec![rows, columns, 1, 1]]
        }
        1 => vec![vec![rows, columns]],
        _ => vec![vec![rows, columns, samples], vec![samples, rows, columns], vec![rows, columns]],
    };
    let Some(outer) = endings.iter().find_map(|ending| shape.strip_suffix(&ending[..])) else {
        return Err(bad_volume(format!(
            "the pages are not the levels of the shape {shape:?} in the description; save it as .npy instead"
        )));
    };
    let meaning =
        |axis: usize| match letters.as_bytes().get(axis).filter(|_| letters.len() == shape.len()) {
            Some(b'C' | b'S') => Meaning::Channel,
            Some(b'T') => Meaning::Time,
            _ => Meaning::Depth,
        };
    let axes: Vec<_> =
        outer.iter().enumerate().map(|(axis, &length)| (meaning(axis), length)).collect();
    // Unless told otherwise, tifffile stores 3 or 4 levels as the colours of one page.
    if samples > 1 && shape == [samples, rows, columns] && !letters.contains('S') {
        let warning = format!(
            "its {samples} planes are stored as the colours of one page, and read as 2D; if they are levels, write it with photometric='minisblack'"
        );
        return Ok(Claim { warning: Some(warning), ..Claim::of_axes(&[])? });
    }
    Ok(Claim { has_level_axis: !outer.is_empty(), ..Claim::of_axes(&axes)? })
}
