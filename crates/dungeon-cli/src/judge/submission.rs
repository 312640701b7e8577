//! Whether the words after `--` are one command, or several programs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::language::Language;
use super::locate::{is_bare, is_executable, is_on_path};
use crate::input::{extension, is_hidden};
use crate::terminal::{command_line, to_stderr};

/// Files with these endings lie beside solutions, and are none. Any other may be one.
const NOT_PROGRAMS: [&str; 18] = [
    "", "txt", "md", "pdf", "doc", "docx", "html", "csv", "json", "log", "in", "out", "ans", "err",
    "h", "hpp", "o", "class",
];

/// Whether `path` is far likelier a program than a file of tests.
pub fn names_a_program(path: &Path) -> bool {
    is_source(path) || is_executable(path) || (!path.exists() && is_on_path(path))
}

fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
}

fn may_be_a_program(path: &Path) -> bool {
    is_executable(path) || !NOT_PROGRAMS.contains(&extension(path).as_str())
}

/// `None` if `words` are one program and its arguments.
pub fn submissions(words: &[OsString]) -> Result<Option<Vec<PathBuf>>> {
    let paths: Vec<&Path> = words.iter().map(Path::new).collect();
    if !are_several(&paths) {
        if paths.iter().skip(1).filter(|path| is_source(path) && path.is_file()).count() > 1 {
            let first = command_line(&words[..1]);
            to_stderr(&format!(
                "note: {first} is the one program, and the files after it are its arguments\n"
            ));
        }
        return Ok(None);
    }
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.to_owned());
            continue;
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path())) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                // It gets a row that says so.
                Err(error) => files.push(error.path().unwrap_or(path).to_owned()),
            }
        }
    }
    let (programs, others): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|path| may_be_a_program(path) || !path.is_file());
    if !others.is_empty() {
        to_stderr(&format!("note: these are not programs: {}\n", command_line(&others)));
    }
    ensure!(!programs.is_empty(), "there is no program in {}", command_line(words));
    Ok(Some(programs))
}

fn are_several(paths: &[&Path]) -> bool {
    let [first, rest @ ..] = paths else { return false };
    if is_on_path(first) {
        return false;
    }
    let sources = paths.iter().filter(|path| is_source(path)).count();
    let has_flags = rest.iter().any(|path| !path.exists() && !is_source(path));
    // As a shell gives them for `subs/*`.
    let are_siblings = !is_bare(first) && rest.iter().all(|path| path.parent() == first.parent());
    let programs = paths.iter().filter(|path| path.is_dir() || may_be_a_program(path)).count();
    match (is_executable(first) && !is_source(first), rest) {
        _ if first.is_dir() => true,
        // An interpreter and its script.
        (true, [script]) if is_source(script) => false,
        (true, _) => !has_flags && are_siblings && programs > 1,
        (false, _) if is_source(first) && sources > 1 => !has_flags,
        (false, []) => false,
        (false, _) => {
            !has_flags && first.exists() && (are_siblings && programs > 1 || !is_source(first))
        }
    }
}
