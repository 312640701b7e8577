//! What is to be judged: the words after `--` as one command, or as the programs of a class.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::entry::may_be_handed_in;
use super::language::{Language, Sources};
use super::locate::{is_bare, is_executable, is_on_path};
use super::roster::Roster;
use super::{Program, Rules};
use crate::terminal::{command_line, to_stderr};

/// What one person handed in.
pub struct Submission {
    /// It must be escaped for wherever it goes.
    pub name: String,
    pub content: Content,
}

pub enum Content {
    /// A source or a program, and its arguments.
    Command(Vec<OsString>),
    Sources(Sources),
    /// The files that are there instead of a program.
    Nothing(Vec<PathBuf>),
}

pub enum Lineup {
    One(Submission),
    Class(Vec<Submission>),
}

/// With the names of the files that were handed in.
#[derive(Debug, thiserror::Error)]
#[error("nothing to run: {0}")]
pub struct NothingToRun(String);

impl Submission {
    /// `say` gets the commands that build it.
    pub fn build(&self, rules: Rules, say: fn(&str)) -> Result<Program> {
        match &self.content {
            Content::Command(words) => Program::from_command(words, rules, say),
            Content::Sources(sources) => Program::from_sources(sources, rules, say),
            Content::Nothing(files) if files.is_empty() => {
                Err(NothingToRun("the folder is empty".to_owned()).into())
            }
            Content::Nothing(files) => {
                let names = files.iter().filter_map(|file| file.file_name());
                let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
                Err(NothingToRun(names.join(", ")).into())
            }
        }
    }

    /// The file that it starts at, if its name does not tell.
    pub fn hidden_start(&self) -> Option<String> {
        let start = PathBuf::from(self.words().first().filter(|_| self.is_runnable())?);
        let name = start.file_name().filter(|_| Path::new(&self.name).is_dir())?;
        Some(name.to_string_lossy().into_owned())
    }

    pub fn is_runnable(&self) -> bool {
        !matches!(self.content, Content::Nothing(_))
    }

    /// The words after `--` that stand for this alone.
    pub fn words(&self) -> Vec<OsString> {
        match &self.content {
            Content::Command(words) => words.clone(),
            Content::Sources(sources) => sources.files().map(OsString::from).collect(),
            Content::Nothing(files) => files.iter().map(OsString::from).collect(),
        }
    }
}

impl Lineup {
    /// `words` are not empty.
    pub fn of(words: &[OsString]) -> Result<Self> {
        let paths: Vec<&Path> = words.iter().map(Path::new).collect();
        if !are_several(&paths) {
            return Ok(Self::One(one_command(words)));
        }
        let roster = Roster::of(&paths);
        if !roster.left_out.is_empty() {
            let files = command_line(&roster.left_out);
            to_stderr(&format!("note: these are not part of any program: {files}\n"));
        }
        let mut class = roster.into_submissions();
        ensure!(!class.is_empty(), "there is no program in {}", command_line(words));
        let are_its_sources = class.len() == 1 && paths.iter().all(|path| is_source(path));
        Ok(if are_its_sources { Self::One(class.remove(0)) } else { Self::Class(class) })
    }
}

fn one_command(words: &[OsString]) -> Submission {
    let arguments = words[1..].iter().map(Path::new);
    if arguments.filter(|path| is_source(path) && path.is_file()).count() > 1 {
        let first = command_line(&words[..1]);
        to_stderr(&format!(
            "note: {first} is the one program, and the files after it are its arguments\n"
        ));
    }
    let name = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    Submission { name, content: Content::Command(words.to_vec()) }
}

/// Whether `path` is far likelier a program than a file of tests.
pub fn names_a_program(path: &Path) -> bool {
    is_source(path) || is_executable(path) || (!path.exists() && is_on_path(path))
}

fn is_source(path: &Path) -> bool {
    Language::of(path).is_some()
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
    let programs = paths.iter().filter(|path| path.is_dir() || may_be_handed_in(path)).count();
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
