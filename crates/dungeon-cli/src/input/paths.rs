//! Which files the paths on a command line stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use dungeon_core::Raw;
use walkdir::WalkDir;

use super::{Format, Input, extension, stack, without_gz};
use crate::args::Reading;
use crate::problem::InputError;

pub const STACK_HINT: &str = "to read pictures as the slices of one volume, add --stack";

/// What a folder stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Below {
    /// `*.in` and `*.in.gz`.
    Text,
    Volumes,
    /// `*.raw`, `*.bin`, and files of no known format that have this many bytes.
    Raw(Option<u64>),
}

/// For commands that take only contest text. `tests/*` also names the answer files, which are left out.
pub fn expand(paths: &[PathBuf]) -> Vec<Result<Input, InputError>> {
    let is_output = |path: &PathBuf| ["out", "ans", "err"].contains(&extension(path).as_str());
    let inputs = paths.iter().filter(|path| !is_output(path)).map(|path| without_gz(path));
    let stems: HashSet<PathBuf> = inputs.flat_map(|path| [path.with_extension(""), path]).collect();
    let mut paths = paths.to_vec();
    paths.retain(|path| !is_output(path) || !stems.contains(&path.with_extension("")));
    gather(&paths, &Reading::default(), Below::Text)
}

/// A folder stands for the files below it, sorted; no path, for standard input. An error takes the
/// place of what it hides, so that the other inputs can go on.
pub fn gather(paths: &[PathBuf], reading: &Reading, kind: Below) -> Vec<Result<Input, InputError>> {
    if reading.stack {
        return stacks(paths);
    }
    let kind = reading.shape.as_ref().map_or(kind, |shape| {
        Below::Raw(Raw::new(shape, reading.dtype.unwrap_or_default()).map(Raw::bytes).ok())
    });
    let inputs = |path: &PathBuf| match Input::new(path) {
        input if input.is_stdin() || !path.is_dir() || is_zarr(&input) => vec![Ok(input)],
        _ => below(path, kind),
    };
    let stdin = [PathBuf::from("-")];
    let mut inputs: Vec<_> =
        if paths.is_empty() { &stdin } else { paths }.iter().flat_map(inputs).collect();
    if reading.shape.is_some() {
        for input in inputs.iter_mut().flatten() {
            input.format = Format::Raw;
        }
    }
    inputs
}

/// For a command that works on one grid.
pub fn gather_one(paths: &[PathBuf], reading: &Reading) -> Result<Input> {
    if let [folder] = paths
        && !reading.stack
        && folder.is_dir()
        && !is_zarr(&Input::new(folder))
    {
        bail!(Input::new(folder).error(anyhow!("expected a file; {STACK_HINT}")));
    }
    match <[_; 1]>::try_from(gather(paths, reading, Below::Text)) {
        Ok([input]) => Ok(input?),
        Err(_) => bail!("expected one file; {STACK_HINT}"),
    }
}

/// Each folder is a volume, and so are all the files together.
fn stacks(paths: &[PathBuf]) -> Vec<Result<Input, InputError>> {
    let (folders, files): (Vec<PathBuf>, Vec<PathBuf>) =
        paths.iter().cloned().partition(|path| path.is_dir());
    let named =
        |name: &Path, stack: Result<Input>| stack.map_err(|error| Input::new(name).error(error));
    let mut inputs: Vec<_> =
        folders.iter().map(|folder| named(folder, stack::of_folder(folder))).collect();
    if let Some((path, error)) = files.iter().find_map(|path| Some((path, path.metadata().err()?)))
    {
        inputs.push(named(path, Err(error.into())));
    } else if let Some(first) = files.first().cloned() {
        inputs.push(named(&first, stack::of_files(files)));
    } else if folders.is_empty() {
        inputs.push(named("-".as_ref(), Err(anyhow!("--stack needs a folder, or its slices"))));
    }
    inputs
}

fn is_zarr(input: &Input) -> bool {
    input.extension() == "zarr"
}

fn below(folder: &Path, kind: Below) -> Vec<Result<Input, InputError>> {
    let mut has_pictures = false;
    let mut inputs = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path()));
        let path = path.unwrap_or(folder);
        let relative = path.strip_prefix(folder).unwrap_or(path).to_owned();
        let is_hidden = relative.ancestors().any(stack::is_hidden);
        let input = Input { relative, ..Input::new(path) };
        has_pictures |= input.format.can_be_a_slice();
        let is_wanted = match kind {
            Below::Text => input.extension() == "in",
            _ if is_hidden => false,
            Below::Volumes => !input.format.is_unknown(),
            Below::Raw(Some(bytes)) if input.format.is_unknown() => {
                input.file_length() == Some(bytes)
            }
            Below::Raw(_) => input.format == Format::Raw,
        };
        match entry {
            Ok(_) if is_wanted && is_zarr(&input) => inputs.push(Ok(input)),
            Ok(entry) if entry.file_type().is_dir() || !is_wanted => {}
            Ok(entry) if entry.file_type().is_file() => inputs.push(Ok(input)),
            // Opening a pipe would wait for a writer that may never come.
            Ok(_) => inputs.push(Err(input.error(anyhow!("not a plain file")))),
            // A dangling link that is not named like an input hides none.
            Err(_) if !is_wanted && input.path.is_symlink() && !input.path.exists() => {}
            Err(error) => inputs.push(Err(input.error(match error.io_error() {
                Some(cause) if input.path.is_symlink() => {
                    anyhow!("cannot follow this link: {cause}")
                }
                Some(cause) => anyhow!("{cause}"),
                None => anyhow!("this link leads back to a folder above it"),
            }))),
        }
    }
    if inputs.is_empty() {
        let cause = match kind {
            Below::Text if has_pictures => {
                anyhow!("no *.in or *.in.gz files in this folder; {STACK_HINT}")
            }
            Below::Text => anyhow!("no *.in or *.in.gz files in this folder"),
            Below::Volumes => anyhow!("no volume files in this folder"),
            Below::Raw(_) => anyhow!(
                "no *.raw or *.bin files in this folder, and no other of the size of --shape"
            ),
        };
        inputs.push(Err(Input::new(folder).error(cause)));
    }
    inputs
}
