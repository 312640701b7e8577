//! From source files to the command that runs them.

mod c;
mod java;

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};

use super::finding::Finding;
use super::language::{Language, Sources, read_text};
use super::limits::{Limits, Stop};
use super::process;
use crate::interrupt::scratch::NO_ROOM;
use crate::terminal::{command_line, printable};

/// Far more than any solution takes to compile.
const COMPILE_TIME: Duration = Duration::from_secs(120);

/// More than any solution takes to build.
const ROOM_BYTES: usize = 32 << 20;

/// Kept from each end of what a compiler prints.
const KEPT_BYTES: usize = 1 << 20;

/// How to run what was built.
pub struct Build {
    pub command: Vec<OsString>,
    /// For C and C++, the command that compiled it.
    pub c_compiler: Option<Vec<OsString>>,
    /// What today's standard of C++ forbids in it, if it was built under an older one.
    pub outdated: Option<Finding>,
}

#[derive(Debug, thiserror::Error)]
#[error("{} does not compile", path.display())]
pub struct CompileError {
    path: PathBuf,
    /// The compiler's.
    words: String,
}

struct Builder<'a> {
    sources: &'a Sources,
    /// Empty at first.
    folder: &'a Path,
    say: fn(&str),
}

/// Compiles into `folder`, which is empty. `say` gets each command.
pub fn build(sources: &Sources, folder: &Path, say: fn(&str)) -> Result<Build> {
    let builder = Builder { sources, folder, say };
    let command = match sources.language {
        Language::C | Language::Cpp => return builder.c_or_cpp(),
        Language::Rust => builder.rust()?,
        Language::Go => builder.go()?,
        Language::Java => builder.java()?,
        Language::Python => builder.python()?,
        Language::JavaScript => builder.javascript()?,
    };
    if command.len() > 1 {
        say(&format!("Running: {}\n", command_line(&command)));
    }
    Ok(Build { command, c_compiler: None, outdated: None })
}

/// Each language's method returns the command that runs the program.
impl Builder<'_> {
    fn rust(&self) -> Result<Vec<OsString>> {
        let flags = "rustc -O --edition 2021 --crate-name solution -o";
        self.compile(&command(flags, [self.program(), self.main()]))?;
        Ok(vec![self.program().into()])
    }

    fn go(&self) -> Result<Vec<OsString>> {
        let mut compiler = command("go build -o", [self.program()]);
        // Go passes over some names, such as `a_test.go`. The first line keeps ours in messages.
        for (nth, source) in self.sources.files().enumerate() {
            let name = printable(&source.to_string_lossy());
            let text = read_text(source).with_context(|| name.clone())?;
            let copy = self.folder.join(format!("part{nth}.go"));
            fs::write(&copy, format!("//line {name}:1\n{text}")).context(NO_ROOM)?;
            compiler.push(copy.into());
        }
        self.compile(&compiler)?;
        Ok(vec![self.program().into()])
    }

    fn python(&self) -> Result<Vec<OsString>> {
        let mut cache = OsString::from("pycache_prefix=");
        cache.push(self.folder);
        let compiler = [command("python3 -I -X", [cache]), command("-m py_compile", [self.main()])];
        self.compile(&compiler.concat())?;
        Ok(command("python3 -B", [self.main()]))
    }

    fn javascript(&self) -> Result<Vec<OsString>> {
        self.compile(&command("node --check", [self.main()]))?;
        Ok(command("node", [self.main()]))
    }

    fn main(&self) -> PathBuf {
        as_argument(&self.sources.main)
    }

    fn program(&self) -> PathBuf {
        self.folder.join("solution").with_extension(env::consts::EXE_EXTENSION)
    }

    fn compile(&self, compiler: &[OsString]) -> Result<()> {
        self.attempt(compiler)?.map_or(Ok(()), |words| Err(self.refusal(words)))
    }

    /// Returns the compiler's words if it fails.
    fn attempt(&self, compiler: &[OsString]) -> Result<Option<String>> {
        (self.say)(&format!("Compiling: {}\n", command_line(compiler)));
        run_compiler(compiler, self.folder)
            .with_context(|| format!("cannot compile {}", self.sources.main.display()))
    }

    fn refusal(&self, words: String) -> anyhow::Error {
        CompileError { path: self.sources.main.clone(), words }.into()
    }
}

/// Returns its words if it fails.
pub fn run_compiler(words: &[OsString], folder: &Path) -> Result<Option<String>> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env("TMPDIR", folder).stdin(Stdio::null());
    let run = process::run(command, Limits::new(COMPILE_TIME, None), KEPT_BYTES)?;
    let Some(stop) = run.stop else { return Ok(None) };
    // A full disk is not the program's fault.
    let probe =
        tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![0; ROOM_BYTES]));
    probe.context(NO_ROOM)?;
    let is_late = matches!(stop, Stop::Timeout(_) | Stop::Waited(_));
    Ok(Some(run.output + &run.errors + if is_late { "it took too long" } else { "" }))
}

/// The words of `start`, and then each of `arguments` whole.
fn command(start: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<OsString> {
    let arguments = arguments.into_iter().map(|argument| argument.as_ref().to_owned());
    start.split(' ').map(OsString::from).chain(arguments).collect()
}

/// A compiler would take some names for an option, or for a file of options.
fn as_argument(source: &Path) -> PathBuf {
    if source.to_string_lossy().starts_with(['-', '@']) {
        Path::new(".").join(source)
    } else {
        source.to_owned()
    }
}

impl CompileError {
    pub fn words(&self) -> String {
        self.words.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect()
    }
}
