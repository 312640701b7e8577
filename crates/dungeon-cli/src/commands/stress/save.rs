//! A counterexample as files, which never replace others.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::judge::{Counterexample, Feeding};

pub struct Saved {
    pub input: PathBuf,
    pub answers: PathBuf,
    /// Only if the program wrote to standard error.
    pub errors: Option<PathBuf>,
}

/// Saves under the first stem for which no file exists: `name`, `name-2`, `name-3`.
pub fn save(stem: &Path, example: &Counterexample, feeding: Feeding) -> io::Result<Saved> {
    let Counterexample { trial, failure } = example;
    let stem = match stem.to_string_lossy() {
        text if text.ends_with(std::path::is_separator) => stem.join("counterexample"),
        text if text.ends_with(".in") => stem.with_extension(""),
        _ => stem.to_owned(),
    };
    stem.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut number = 0;
    loop {
        number += 1;
        let tail = if number == 1 { String::new() } else { format!("-{number}") };
        let [input, answers, errors] = ["in", "out", "err"].map(|extension| {
            let mut path = stem.as_os_str().to_owned();
            path.push(format!("{tail}.{extension}"));
            PathBuf::from(path)
        });
        if answers.exists() || errors.exists() {
            continue;
        }
        match File::create_new(&input) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => continue,
            file => file?.write_all(trial.input(feeding).as_bytes())?,
        }
        File::create_new(&answers)?.write_all(trial.answers().as_bytes())?;
        let errors = Some(errors).filter(|_| !failure.errors.is_empty());
        if let Some(errors) = &errors {
            File::create_new(errors)?.write_all(failure.errors.as_bytes())?;
        }
        return Ok(Saved { input, answers, errors });
    }
}
