//! Which files are the slices of a volume, and in what order.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::{Format, Input, VolumeFormat};
use crate::output::counted;

/// The files of one volume.
#[derive(Default)]
pub struct Slices {
    pub paths: Vec<PathBuf>,
    pub doubts: Vec<String>,
}

/// A stretch of a name. A number is its count of digits and these, without leading zeros.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Piece {
    Number(usize, String),
    Text(String),
}

pub fn of_folder(folder: &Path) -> Result<Input> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    of_files(folder, paths)
}

/// The volume goes by `name`.
pub fn of_files(name: &Path, paths: Vec<PathBuf>) -> Result<Input> {
    let mut by_extension: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for path in paths.into_iter().filter(|path| !is_hidden(path) && !path.is_dir()) {
        let input = Input::new(&path);
        if input.format.can_be_a_slice() || input.format.is_foreign_picture() {
            by_extension.entry(input.extension().replace("tiff", "tif")).or_default().push(path);
        }
    }
    // A scanner may put a preview in another format beside its slices.
    let mut kinds: Vec<Vec<PathBuf>> = by_extension.into_values().collect();
    let rank = |kind: &Vec<PathBuf>| (kind.len(), Format::of(&kind[0]).can_be_a_slice());
    kinds.sort_by_key(rank);
    let Some(mut paths) = kinds.pop() else {
        bail!("no slices for --stack; expected .tif, .png, .bmp, .pgm or .npy files")
    };
    if Format::of(&paths[0]).is_foreign_picture() {
        // Reading it names the format, and the way through Python.
        return Ok(Input { format: Format::of(&paths[0]), ..Input::new(name) });
    }
    if let Some(rivals) = kinds.last().filter(|rivals| rank(rivals) == rank(&paths)) {
        bail!(
            "as many files are like {} as like {}; name the slices themselves",
            rivals[0].display(),
            paths[0].display()
        );
    }
    paths.sort_by_cached_key(|path| (pieces(path), path.clone()));
    paths.dedup();
    let others = kinds.concat();
    let passed_over = others.first().map(|first| {
        format!(
            "passed over {} of another format than the slices, such as {}",
            counted(others.len() as u64, "file"),
            first.display()
        )
    });
    let doubts = passed_over.into_iter().chain(break_in_numbers(&paths)).collect();
    Ok(Input {
        format: Format::Volume(VolumeFormat::Stack),
        slices: Slices { paths, doubts },
        ..Input::new(name)
    })
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn pieces(path: &Path) -> Vec<Piece> {
    let characters: Vec<char> = super::without_gz(path)
        .with_extension("")
        .to_string_lossy()
        .to_lowercase()
        .chars()
        .collect();
    let piece = |run: &[char]| match String::from_iter(run) {
        digits if run[0].is_ascii_digit() => {
            let digits = digits.trim_start_matches('0');
            Piece::Number(digits.len(), digits.to_owned())
        }
        text => Piece::Text(text),
    };
    characters
        .chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit())
        .map(piece)
        .collect()
}

/// Each name should be the one before, with the first number that differs higher by 1. That should
/// always be the same number: two that count, as in `z3_ch1`, are two axes.
fn break_in_numbers(paths: &[PathBuf]) -> Option<String> {
    let mut counter = None;
    let mut breaks = paths.windows(2).filter_map(|pair| {
        let value = |digits: &str| digits.parse::<u128>().unwrap_or(0);
        let [before, after] = [0, 1].map(|nth| pair[nth].file_name().unwrap_or_default().display());
        let [one, other] = [pieces(&pair[0]), pieces(&pair[1])];
        let is_numbered = |path: &PathBuf| path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().iter().any(u8::is_ascii_digit));
        match one.iter().zip(&other).enumerate().find(|(_, (one, other))| one != other) {
            Some((place, (Piece::Number(_, one), Piece::Number(_, other)))) if *counter.get_or_insert(place) == place => (value(other).abs_diff(value(one)) != 1)
                .then(|| format!("there is a gap in the numbers from {before} to {after}, so slices may be missing")),
            _ => pair.iter().any(is_numbered).then(|| format!("{after} does not carry on the numbers of {before}, but is read as the next slice")),
        }
    });
    let first = breaks.next()?;
    Some(match breaks.count() {
        0 => first,
        more => format!("{first} (and {more} more like it)"),
    })
}
