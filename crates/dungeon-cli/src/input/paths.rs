//! Which files the paths on a command line stand for.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use walkdir::WalkDir;

use super::Input;

/// A folder stands for the `*.in` and `*.in.gz` files below it, sorted; no path, for standard
/// input. An error takes the place of what it hides, so that the other inputs can go on.
pub fn expand(paths: &[PathBuf]) -> Vec<Result<Input>> {
    if paths.is_empty() {
        return vec![Ok(Input::new(Path::new("-")))];
    }
    let inputs = |path: &PathBuf| match Input::new(path) {
        input if input.is_stdin() || !path.is_dir() => vec![Ok(input)],
        _ => below(path),
    };
    paths.iter().flat_map(inputs).collect()
}

fn below(folder: &Path) -> Vec<Result<Input>> {
    let mut inputs = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        match entry {
            Ok(entry) if entry.file_type().is_dir() => {}
            Ok(entry) => {
                let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path()).to_owned();
                let input = Input { path: entry.into_path(), relative };
                inputs.extend((input.extension() == "in").then_some(Ok(input)));
            }
            // A dangling link that is not named like an input hides none.
            Err(error)
                if error
                    .path()
                    .is_some_and(|path| !path.exists() && Input::new(path).extension() != "in") => {
            }
            Err(error) => inputs.push(Err(anyhow!("{error}"))),
        }
    }
    if inputs.is_empty() {
        inputs.push(Err(anyhow!("{}: no *.in or *.in.gz files in this folder", folder.display())));
    }
    inputs
}
