//! Building Java, whatever its files are called and however they were saved.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::{Builder, command};
use crate::interrupt::scratch::NO_ROOM;
use crate::judge::language::read_text;
use crate::judge::tokens::{Token, tokens};

/// A heap that starts small grows with what is kept, not with the machine.
const JAVA: &str = "java -XX:+UseSerialGC -Xms16m -DONLINE_JUDGE=true -cp";

/// How a class file stores the name `main`: a tag, a length and the letters.
const MAIN: &[u8] = b"\x01\x00\x04main";

impl Builder<'_> {
    pub(super) fn java(&self) -> Result<Vec<OsString>> {
        let classes = self.folder.join("classes");
        let mut copies = Vec::new();
        for (nth, source) in self.sources.files().enumerate() {
            copies.push(copy_for_javac(source, &self.folder.join(nth.to_string()))?);
        }
        let compiler = command("javac -encoding UTF-8 -d", [&classes].into_iter().chain(&copies));
        if let Some(mut words) = self.attempt(&compiler)? {
            for (copy, source) in copies.iter().zip(self.sources.files()) {
                words = words.replace(&*copy.to_string_lossy(), &source.to_string_lossy());
            }
            return Err(self.refusal(words));
        }
        let class = main_class(&copies[0], &classes)
            .ok_or_else(|| self.refusal("no class has a `main` method".to_owned()))?;
        Ok(command(JAVA, [classes, class.into()]))
    }
}

/// Judges want `public class Main`, whatever the file is called, but `javac` wants the two to agree.
/// It also refuses a byte order mark, and a comment in another encoding.
fn copy_for_javac(source: &Path, folder: &Path) -> Result<PathBuf> {
    let text = read_text(source).with_context(|| source.display().to_string())?;
    let stem = public_type(&text).map(Path::new).or(source.file_stem().map(Path::new));
    let copy = folder.join(stem.context("the source has no name")?).with_added_extension("java");
    fs::create_dir(folder).and_then(|()| fs::write(&copy, &text)).context(NO_ROOM)?;
    Ok(copy)
}

/// The name of the public class, if there is one outside all others.
fn public_type(text: &str) -> Option<&str> {
    let mut depth = 0;
    let mut is_public = false;
    for pair in tokens(text).windows(2) {
        match *pair {
            [Token::Mark('{'), _] => depth += 1,
            [Token::Mark('}'), _] => depth -= 1,
            [Token::Word("public"), _] if depth == 0 => is_public = true,
            [Token::Word("class" | "interface" | "enum" | "record"), Token::Word(name)]
                if is_public =>
            {
                return Some(name);
            }
            _ => {}
        }
    }
    None
}

/// Of the classes that name a `main`, the one called as `source` is, or else the first.
fn main_class(source: &Path, classes: &Path) -> Option<String> {
    let files = WalkDir::new(classes).sort_by_file_name().into_iter().flatten();
    let has_main = |path: &PathBuf| {
        fs::read(path).is_ok_and(|bytes| bytes.windows(MAIN.len()).any(|part| part == MAIN))
    };
    let candidates = files.map(walkdir::DirEntry::into_path).filter(has_main);
    let file = candidates.min_by_key(|path| path.file_stem() != source.file_stem())?;
    let name = file.strip_prefix(classes).ok()?.with_extension("");
    Some(name.to_string_lossy().replace(std::path::is_separator, "."))
}
