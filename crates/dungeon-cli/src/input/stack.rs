//! Which files are the slices of a volume, and in what order.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::positions::by_position;
use super::{Format, Input};
use crate::terminal::counted;

const NAME_THEM: &str = "to read them as they are, name the files in place of their folder";

/// The files of one volume.
#[derive(Default)]
pub struct Slices {
    pub paths: Vec<PathBuf>,
    /// What else was in their folder that might have been a slice.
    pub passed_over: Option<String>,
}

/// A stretch of a name. A number is its count of digits and these, without leading zeros.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NamePart {
    Number(usize, String),
    Text(String),
}

pub fn of_folder(folder: &Path) -> Result<Input> {
    let mut by_extension: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let input = Input::new(&entry?.path());
        let is_picture = input.format.can_be_a_slice() || input.format == Format::ForeignPicture;
        if is_picture && !is_hidden(&input.path) && !input.path.is_dir() {
            let extension = input.extension().replace("tiff", "tif");
            by_extension.entry(extension).or_default().push(input.path);
        }
    }
    let mut kinds: Vec<Vec<PathBuf>> = by_extension.into_values().collect();
    kinds.sort_by_key(|kind| (kind.len(), Format::of(&kind[0]).can_be_a_slice()));
    let Some(mut paths) = kinds.pop() else {
        bail!("no slices for --stack; expected .tif, .png, .bmp, .pgm or .npy files")
    };
    let mut others = kinds.concat();
    sort_naturally(&mut paths);
    sort_naturally(&mut others);
    // A scanner may put a preview in another format beside its numbered slices.
    let is_counted = paths.len() > 1 && numbers(&paths[0]).next().is_some();
    let usual = pattern(&paths[0]);
    let slices: Vec<_> = paths.iter().map(|path| pieces(path)).collect();
    let may_be_a_slice = |other: &&PathBuf| {
        let pattern = pattern(other);
        let pieces = pieces(other);
        !is_counted
            || pattern == usual
            || pattern.starts_with(&usual) && !slices.iter().any(|slice| pieces.starts_with(slice))
            || matches!(pieces.last(), Some(NamePart::Number(..)))
    };
    if let Some(other) = others.iter().find(may_be_a_slice) {
        let other = file_name(other);
        let first = file_name(&paths[0]);
        bail!("{other} is in another format than {first}; move one kind away, or {NAME_THEM}");
    }
    match by_position(&paths) {
        Some(sorted) if sorted.is_even => paths = sorted.paths,
        _ => check_numbers(&paths)?,
    }
    let passed_over = others.first().map(|first| {
        let count = counted(others.len() as u64, "file");
        let first = file_name(first);
        format!("passed over {count} in another format than the slices, such as {first}")
    });
    Ok(volume(folder, Slices { paths, passed_over }))
}

/// Every file is a slice. A shell puts `10` before `2`, which nobody means.
pub fn of_files(mut paths: Vec<PathBuf>) -> Result<Input> {
    // By bytes, as in the C locale; and without case, with punctuation first or left out.
    let keys: [fn(&str) -> String; 3] = [
        str::to_owned,
        |name| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "),
        |name| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), ""),
    ];
    let name = paths[0].clone();
    if keys.iter().any(|key| paths.is_sorted_by_key(|path| key(&path.to_string_lossy()))) {
        sort_naturally(&mut paths);
        match by_position(&paths) {
            Some(sorted) if sorted.is_even || !sorted.has_point => paths = sorted.paths,
            Some(sorted) if sorted.paths != paths && check_numbers(&paths).is_err() => bail!(
                "the numbers in these names may be decimals, or two numbers with a point \
                 between, which gives another order; number the slices 1, 2, 3 and so on"
            ),
            _ => {}
        }
    }
    Ok(volume(&name, Slices { paths, passed_over: None }))
}

fn volume(name: &Path, slices: Slices) -> Input {
    // Reading such a one names its format, and the way out.
    if let Some(path) = slices.paths.iter().find(|path| Format::of(path) == Format::ForeignPicture)
    {
        return Input::new(path);
    }
    Input { format: Format::Stack, slices, ..Input::new(name) }
}

fn sort_naturally(paths: &mut [PathBuf]) {
    paths.sort_by_cached_key(|path| (pieces(path), path.clone()));
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn pieces(path: &Path) -> Vec<NamePart> {
    let characters: Vec<char> = super::without_gz(path)
        .with_extension("")
        .to_string_lossy()
        .to_lowercase()
        .chars()
        .collect();
    let piece = |run: &[char]| match String::from_iter(run) {
        digits if run[0].is_ascii_digit() => {
            let digits = digits.trim_start_matches('0');
            NamePart::Number(digits.len(), digits.to_owned())
        }
        text => NamePart::Text(text),
    };
    characters
        .chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit())
        .map(piece)
        .collect()
}

/// Those in the file's own name.
fn numbers(path: &Path) -> impl Iterator<Item = u128> {
    pieces(file_name(path).as_ref()).into_iter().filter_map(|piece| match piece {
        NamePart::Number(_, digits) => Some(digits.parse().unwrap_or(0)),
        NamePart::Text(_) => None,
    })
}

/// The file's own name, with `None` for each number.
fn pattern(path: &Path) -> Vec<Option<String>> {
    let text = |piece| if let NamePart::Text(text) = piece { Some(text) } else { None };
    pieces(file_name(path).as_ref()).into_iter().map(text).collect()
}

/// Names with numbers must differ in one number alone, which rises evenly.
fn check_numbers(paths: &[PathBuf]) -> Result<()> {
    let mut counter = None;
    let mut rises = Vec::new();
    for pair in paths.windows(2) {
        let [before, after] = [0, 1].map(|nth| file_name(&pair[nth]));
        let [old, new] = [0, 1].map(|nth| Vec::from_iter(numbers(&pair[nth])));
        if pieces(&pair[0]) == pieces(&pair[1]) {
            bail!("{before} and {after} are the same slice twice; move one away, or {NAME_THEM}");
        }
        if old.is_empty() && new.is_empty() {
            continue;
        }
        if pattern(&pair[0]) != pattern(&pair[1]) {
            bail!(
                "{before} and {after} are not named alike, so one may be a copy or no slice; \
                 move it away, or {NAME_THEM}"
            );
        }
        for place in (0..old.len()).filter(|&place| old[place] != new[place]) {
            if *counter.get_or_insert(place) != place {
                bail!(
                    "from {before} to {after} a second number counts, as for channels or \
                     times; name the files of one stack in place of their folder"
                );
            }
            rises.push((new[place].abs_diff(old[place]), before.clone(), after.clone()));
        }
    }
    let stride = rises.iter().map(|&(rise, ..)| rise).min();
    if let Some((_, before, after)) = rises.iter().find(|&&(rise, ..)| Some(rise) != stride) {
        bail!(
            "there is a gap in the numbers from {before} to {after}, so slices are missing; \
             add them, or {NAME_THEM}"
        );
    }
    Ok(())
}
