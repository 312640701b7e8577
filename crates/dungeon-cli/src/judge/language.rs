//! The languages whose sources we build, and the files of one program.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::{fs, io, iter};

use encoding_rs_io::DecodeReaderBytes;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Go,
    Java,
    Python,
    JavaScript,
}

/// The source files of one program.
#[derive(Clone)]
pub struct Sources {
    pub language: Language,
    /// Where it starts.
    pub main: PathBuf,
    /// Those that it does not take in by itself, and so are given to the compiler.
    pub helpers: Vec<PathBuf>,
}

impl Language {
    pub fn of(source: &Path) -> Option<Self> {
        let extension = source.extension()?.to_str()?;
        Some(match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "C" => Self::Cpp,
            "c" => Self::C,
            "cpp" | "cc" | "cxx" | "c++" => Self::Cpp,
            "rs" => Self::Rust,
            "go" => Self::Go,
            "java" => Self::Java,
            "py" => Self::Python,
            "js" | "cjs" | "mjs" => Self::JavaScript,
            _ => return None,
        })
    }

    pub fn is_c_or_cpp(self) -> bool {
        matches!(self, Self::C | Self::Cpp)
    }

    /// Whether sources in the two can make one program.
    pub fn links_with(self, other: Self) -> bool {
        self == other || (self.is_c_or_cpp() && other.is_c_or_cpp())
    }
}

impl Sources {
    pub fn single(language: Language, main: &Path) -> Self {
        Self { language, main: main.to_owned(), helpers: Vec::new() }
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        iter::once(&self.main).chain(&self.helpers).map(PathBuf::as_path)
    }
}

/// A file's text without a byte order mark. What is not Unicode, such as a comment in GBK, is replaced.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    DecodeReaderBytes::new(fs::File::open(path)?).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
