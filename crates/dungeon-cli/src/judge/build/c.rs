//! Building C and C++, also code that was written for an old judge.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use super::{Build, Builder, as_argument, command};
use crate::interrupt::scratch::NO_ROOM;
use crate::judge::finding::{Finding, Listings};
use crate::judge::language::Language;

/// Each new standard takes more names for its library: C++11 `end`, and C++17 `data`.
const OLD_STANDARDS: [&str; 2] = ["gnu++98", "gnu++14"];

/// C11 and C++14 dropped `gets`, which many accepted solutions call. The C library still has it.
const GETS: &str = "#ifdef __cplusplus
extern \"C\" char *gets(char *);
namespace std { using ::gets; }
#else
char *gets(char *);
#endif
";

impl Builder<'_> {
    pub(super) fn c_or_cpp(&self) -> Result<Build> {
        let is_cpp = self.sources.language == Language::Cpp;
        let mut compiler = if is_cpp { self.cpp_compiler()? } else { self.c_compiler()? };
        let Some(first_words) = self.attempt(&compiler)? else {
            return Ok(self.built_by(compiler, None));
        };
        let outdated = |how: &str| {
            let listings = Listings::read(self.sources)?;
            anyhow::Ok(is_cpp.then(|| Finding::of_compiler(how, &first_words, &listings)))
        };

        let mut words = first_words.clone();
        // Only now, since a program may have a `gets` of its own.
        if words.contains("gets") {
            let header = self.folder.join("gets.h");
            fs::write(&header, GETS).context(NO_ROOM)?;
            compiler.extend(command("-include", [header]));
            match self.attempt(&compiler)? {
                Some(new_words) => words = new_words,
                None => return Ok(self.built_by(compiler, outdated("C++14 dropped `gets`")?)),
            }
        }

        let standards = compiler.iter().filter(|word| word.to_string_lossy().starts_with("-std="));
        let has_chosen_standard = standards.count() > 1;
        if is_cpp && !has_chosen_standard {
            for standard in OLD_STANDARDS {
                // The last such flag counts.
                let older = [&compiler[..], &[format!("-std={standard}").into()]].concat();
                if self.attempt(&older)?.is_none() {
                    let how = format!("it builds as {standard}, but not as gnu++17");
                    return Ok(self.built_by(older, outdated(&how)?));
                }
            }
        }
        Err(self.refusal(words))
    }

    fn c_compiler(&self) -> Result<Vec<OsString>> {
        let compiler = self.compiler("CC", "gcc", "-x c -std=gnu11")?;
        Ok([compiler, setting("CFLAGS")?, vec!["-lm".into()]].concat())
    }

    fn cpp_compiler(&self) -> Result<Vec<OsString>> {
        let compiler = self.compiler("CXX", "g++", "-x c++ -std=gnu++17")?;
        Ok([compiler, setting("CXXFLAGS")?].concat())
    }

    fn compiler(&self, variable: &str, default: &str, dialect: &str) -> Result<Vec<OsString>> {
        let mut compiler = setting(variable)?;
        if compiler.is_empty() {
            compiler.push(default.into());
        }
        compiler.extend(command(&format!("{dialect} -O2 -DONLINE_JUDGE -o"), [self.program()]));
        compiler.extend(self.sources.files().map(|source| as_argument(source).into()));
        for folder in self.header_folders() {
            compiler.extend(command("-I", [as_argument(&folder)]));
        }
        Ok(compiler)
    }

    /// Where a project's own build would look: beside its other sources, and in `include`.
    fn header_folders(&self) -> BTreeSet<PathBuf> {
        let own = self.sources.main.parent().unwrap_or(Path::new(""));
        let project = own.parent().filter(|_| own.ends_with("src")).unwrap_or(own);
        let of_helpers = self.sources.helpers.iter().filter_map(|helper| helper.parent());
        let folders = of_helpers.map(Path::to_owned).chain([project.join("include")]);
        folders.filter(|folder| folder != own && folder.is_dir()).collect()
    }

    fn built_by(&self, compiler: Vec<OsString>, outdated: Option<Finding>) -> Build {
        Build { command: vec![self.program().into()], c_compiler: Some(compiler), outdated }
    }
}

/// The words of an environment variable, split as `make` has a shell split them.
fn setting(variable: &str) -> Result<Vec<OsString>> {
    let value = env::var_os(variable).unwrap_or_default();
    // A path on Windows has backslashes, and often spaces.
    if Path::new(&value).is_file() {
        return Ok(vec![value]);
    }
    let words = shlex::split(&value.to_string_lossy())
        .with_context(|| format!("{variable} has a quote that is not closed"))?;
    Ok(words.into_iter().map(OsString::from).collect())
}
