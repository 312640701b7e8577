//! From a source file to the command that runs it.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::process::{self, Limits, Stop};
use crate::interrupt::scratch::NO_ROOM;
use crate::terminal::{command_line, printable};

/// Each command is split at spaces. In a word, `{source}`, `{folder}` and `{program}` stand for
/// paths, and `{class}` for the Java class that has `main`.
pub struct Language {
    extensions: &'static [&'static str],
    compile: &'static str,
    run: &'static str,
}

const LANGUAGES: [Language; 7] = [
    Language {
        extensions: &["c"],
        compile: "gcc -x c -std=gnu11 -O2 -DONLINE_JUDGE -o {program} {source} -lm",
        run: "{program}",
    },
    Language {
        extensions: &["cpp", "cc", "cxx", "c++", "C"],
        compile: "g++ -x c++ -std=gnu++17 -O2 -DONLINE_JUDGE -o {program} {source}",
        run: "{program}",
    },
    Language {
        extensions: &["rs"],
        compile: "rustc -O --edition 2021 --crate-name solution -o {program} {source}",
        run: "{program}",
    },
    Language { extensions: &["go"], compile: "go build -o {program} {source}", run: "{program}" },
    Language {
        extensions: &["java"],
        compile: "javac -encoding UTF-8 -d {folder} {source}",
        // A heap that starts small grows with what is kept, not with the machine.
        run: "java -XX:+UseSerialGC -Xms16m -DONLINE_JUDGE=true -cp {folder} {class}",
    },
    Language {
        extensions: &["py"],
        compile: "python3 -I -X pycache_prefix={folder} -m py_compile {source}",
        run: "python3 -B {source}",
    },
    Language {
        extensions: &["js", "cjs", "mjs"],
        compile: "node --check {source}",
        run: "node {source}",
    },
];

/// Far more than any solution takes to compile.
const COMPILE_LIMITS: Limits = Limits { time: Duration::from_secs(120), memory: None };

/// C11 and C++14 dropped `gets`, which many accepted solutions call. The C library still has it.
const GETS: &str = "#ifdef __cplusplus
extern \"C\" char *gets(char *);
namespace std { using ::gets; }
#else
char *gets(char *);
#endif
";

/// More than any solution takes to build.
const ROOM_BYTES: usize = 32 << 20;

/// How to run what was built.
pub struct Build {
    pub command: Vec<OsString>,
    /// For C and C++, the command that compiled it.
    pub c_compiler: Option<Vec<OsString>>,
}

/// The compiler's words.
#[derive(Debug, thiserror::Error)]
#[error("{} does not compile", path.display())]
pub struct CompileError {
    path: PathBuf,
    words: String,
}

impl Language {
    pub fn of(source: &Path) -> Option<&'static Self> {
        let extension = source.extension()?.to_str()?;
        let with = |ending: &str| LANGUAGES.iter().find(|one| one.extensions.contains(&ending));
        with(extension).or_else(|| with(&extension.to_ascii_lowercase()))
    }

    /// Compiles into `folder`, which is empty. `say` gets each command.
    pub fn build(&self, given: &Path, folder: &Path, say: fn(&str)) -> Result<Build> {
        let is_c = self.compile.contains(" -x c");
        let is_java = self.run.contains("{class}");
        // A compiler would take these for an option, or for a file of options.
        let mut source = match given.to_string_lossy().starts_with(['-', '@']) {
            true => Path::new(".").join(given),
            false => given.to_owned(),
        };
        if is_java {
            source = under_class_name(source, folder)?;
        } else if self.compile.starts_with("go ") {
            // Go passes over some names, such as `a_test.go`. The first line keeps ours in messages.
            let name = printable(&given.to_string_lossy());
            let text = fs::read(given).with_context(|| name.clone())?;
            let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text);
            source = folder.join("main.go");
            fs::write(&source, [format!("//line {name}:1\n").as_bytes(), text].concat())?;
        }
        let program = folder.join("solution").with_extension(env::consts::EXE_EXTENSION);
        let mut values =
            vec![("{source}", &*source), ("{folder}", folder), ("{program}", &program)];

        let attempt = |compiler: &[OsString]| {
            say(&format!("Compiling: {}\n", command_line(compiler)));
            compile(compiler, folder).with_context(|| format!("cannot compile {}", given.display()))
        };
        let mut compiler = fill_in(self.compile, &values);
        let mut complaint = attempt(&compiler)?;
        // Only now, since a program may have a `gets` of its own.
        if is_c && complaint.as_ref().is_some_and(|words| words.contains("gets")) {
            fs::write(folder.join("gets.h"), GETS).context(NO_ROOM)?;
            compiler.extend(["-include".into(), folder.join("gets.h").into()]);
            complaint = attempt(&compiler)?;
        }
        if let Some(words) = complaint {
            return Err(CompileError { path: given.to_owned(), words }.into());
        }

        let class = is_java.then(|| main_class(&source, folder)).transpose()?;
        values.extend(class.as_deref().map(|class| ("{class}", Path::new(class))));
        let command = fill_in(self.run, &values);
        if command.len() > 1 {
            say(&format!("Running: {}\n", command_line(&command)));
        }
        Ok(Build { command, c_compiler: is_c.then_some(compiler) })
    }
}

/// Runs a compiler, and returns its words if it fails.
pub fn compile(words: &[OsString], folder: &Path) -> Result<Option<String>> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).env("TMPDIR", folder).stdin(Stdio::null());
    let run = process::run(command, COMPILE_LIMITS, 1 << 20)?;
    let Some(stop) = run.stop else { return Ok(None) };
    // A full disk is not the program's fault.
    let probe =
        tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(&vec![0; ROOM_BYTES]));
    probe.context(NO_ROOM)?;
    let late = if matches!(stop, Stop::Timeout(_)) { "it took too long" } else { "" };
    Ok(Some([&run.output, &run.errors, late].concat()))
}

fn fill_in(template: &str, values: &[(&str, &Path)]) -> Vec<OsString> {
    let word = |word: &str| {
        let filled = values.iter().find_map(|(name, value)| {
            let mut filled = OsString::from(word.strip_suffix(name)?);
            filled.push(value);
            Some(filled)
        });
        filled.unwrap_or_else(|| word.into())
    };
    template.split(' ').map(word).collect()
}

/// Judges want `public class Main`, whatever the file is called, but `javac` wants them to agree.
fn under_class_name(source: PathBuf, folder: &Path) -> Result<PathBuf> {
    let bytes = fs::read(&source).with_context(|| source.display().to_string())?;
    let text = String::from_utf8_lossy(&bytes);
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_' && c != '$';
    let words: Vec<&str> =
        text.split(is_separator).filter(|word| !["", "final"].contains(word)).collect();
    let public = words.windows(3).filter(|words| words[..2] == ["public", "class"]);
    let names: Vec<&str> = public.map(|words| words[2]).collect();
    match names.first() {
        Some(name) if !names.iter().any(|&name| source.file_stem() == Some(name.as_ref())) => {
            let copy = folder.join(format!("{name}.java"));
            fs::write(&copy, &bytes)?;
            Ok(copy)
        }
        _ => Ok(source),
    }
}

/// Of the classes that name a `main`, the one called as the file is, or else the first.
fn main_class(source: &Path, folder: &Path) -> Result<String> {
    // How a class file stores that name: a tag, a length and the letters.
    const MAIN: &[u8] = b"\x01\x00\x04main";
    let files = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    let has_main = |path: &PathBuf| {
        fs::read(path).is_ok_and(|bytes| bytes.windows(MAIN.len()).any(|part| part == MAIN))
    };
    let file = (files.map(walkdir::DirEntry::into_path).filter(has_main))
        .min_by_key(|path| path.file_stem() != source.file_stem())
        .context("no class in this Java source has a `main` method")?;
    let name = file.strip_prefix(folder)?.with_extension("");
    Ok(name.to_string_lossy().replace(std::path::is_separator, "."))
}

impl CompileError {
    pub fn words(&self) -> String {
        self.words.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n").collect()
    }
}
