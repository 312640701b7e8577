//! Which files the paths on a command line stand for.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use walkdir::WalkDir;

use super::Input;
use crate::problem::InputError;

/// A folder stands for the `*.in` and `*.in.gz` files below it, sorted; no path, for standard
/// input. An error takes the place of what it hides, so that the other inputs can go on.
pub fn expand(paths: &[PathBuf]) -> Vec<Result<Input, InputError>> {
    if paths.is_empty() {
        return vec![Ok(Input::new(Path::new("-")))];
    }
    let inputs = |path: &PathBuf| match Input::new(path) {
        input if input.is_stdin() || !path.is_dir() => vec![Ok(input)],
        _ => below(path),
    };
    paths.iter().flat_map(inputs).collect()
}

fn below(folder: &Path) -> Vec<Result<Input, InputError>> {
    let mut inputs = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry.as_ref().map_or_else(|error| error.path(), |entry| Some(entry.path()));
        let path = path.unwrap_or(folder);
        let relative = path.strip_prefix(folder).unwrap_or(path).to_owned();
        let input = Input { path: path.to_owned(), relative };
        let is_wanted = input.extension() == "in";
        match entry {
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
        let cause = anyhow!("no *.in or *.in.gz files in this folder");
        inputs.push(Err(Input::new(folder).error(cause)));
    }
    inputs
}
