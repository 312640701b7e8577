//! What each file is, among those that a class hands in.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::language::{Language, read_text};
use super::locate::is_executable;
use super::outline::Outline;
use crate::input::{extension, is_hidden};

/// Files with these endings lie beside solutions, and are nobody's attempt at one.
const BY_PRODUCTS: [&str; 22] = [
    "", "txt", "md", "html", "csv", "xlsx", "json", "xml", "yaml", "yml", "toml", "lock", "log",
    "in", "out", "ans", "err", "h", "hpp", "o", "class", "pyc",
];

/// Languages that judges take, and that we do not build.
const OTHER_LANGUAGES: [&str; 14] =
    ["cs", "d", "dart", "hs", "jl", "kt", "lua", "ml", "pas", "php", "pl", "rb", "scala", "swift"];

/// Folders that tools make. They are never looked into.
const TOOL_FOLDERS: [&str; 5] = ["__MACOSX", "__pycache__", "node_modules", "CMakeFiles", "venv"];

/// Folders of a project that hold something other than its program.
const SIDE_FOLDERS: [&str; 8] = ["test", "tests", "doc", "docs", "html", "build", "target", "env"];

/// A file or a folder. In a list, what a folder holds comes right after it.
pub struct Entry {
    pub place: usize,
    pub depth: usize,
    pub path: PathBuf,
    pub kind: EntryKind,
}

pub enum EntryKind {
    Folder,
    Source(Outline),
    /// An executable, or something that cannot be read and needs a row to say so.
    Command,
    OtherLanguage,
    /// Someone's attempt that is no program, such as a PDF or a `.zip`.
    Unusable,
    ByProduct,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        matches!(self.kind, EntryKind::Folder)
    }

    pub fn outline(&self) -> Option<&Outline> {
        if let EntryKind::Source(outline) = &self.kind { Some(outline) } else { None }
    }

    pub fn can_start(&self) -> bool {
        match &self.kind {
            EntryKind::Source(outline) => outline.has_main,
            EntryKind::Command | EntryKind::OtherLanguage => true,
            EntryKind::Folder | EntryKind::Unusable | EntryKind::ByProduct => false,
        }
    }

    pub fn is_among(&self, others: &[&Self]) -> bool {
        others.iter().any(|other| other.place == self.place)
    }

    pub fn is_side_folder(&self) -> bool {
        self.is_folder() && is_side_folder(&self.path)
    }

    /// Whether in this `project` it is likely a test, a build script or something that was built.
    pub fn is_accessory(&self, project: &Path) -> bool {
        let inside = self.path.strip_prefix(project).unwrap_or(&self.path);
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let is_test = stem.starts_with("test_")
            || ["_test", ".test", "Test"].iter().any(|end| stem.ends_with(end));
        let is_tool = matches!(self.kind, EntryKind::Command)
            && !OTHER_LANGUAGES.contains(&extension(&self.path).as_str());
        is_test || is_tool || inside.ancestors().skip(1).any(is_side_folder)
    }
}

fn is_side_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| SIDE_FOLDERS.iter().any(|side| name == *side))
}

/// Whether a file may be what someone handed in as their solution.
pub fn may_be_handed_in(path: &Path) -> bool {
    let ending = extension(path);
    // As Notepad saves `sol.cpp`.
    let hides_a_source = ending == "txt" && Language::of(&path.with_extension("")).is_some();
    let holds_code = || {
        read_text(path).is_ok_and(|text| text.contains("\"Trapped!") || text.contains("'Trapped!"))
    };
    is_executable(path)
        || hides_a_source
        || !BY_PRODUCTS.contains(&ending.as_str())
        || (matches!(ending.as_str(), "" | "txt") && path.is_file() && holds_code())
}

/// The `paths`, and all that is below them.
pub fn list(paths: &[&Path]) -> Vec<Entry> {
    let is_wanted = |found: &DirEntry| {
        let is_a_tools = TOOL_FOLDERS.iter().any(|name| found.file_name() == *name);
        found.depth() == 0 || !(is_a_tools || is_hidden(found.path()))
    };
    let mut entries = Vec::new();
    for &path in paths {
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name();
        for found in walk.into_iter().filter_entry(is_wanted) {
            let (depth, path, kind) = match &found {
                Ok(found) => (found.depth(), found.path(), kind(found)),
                Err(error) => (error.depth(), error.path().unwrap_or(path), EntryKind::Command),
            };
            entries.push(Entry { place: entries.len(), depth, path: path.to_owned(), kind });
        }
    }
    entries
}

fn kind(found: &DirEntry) -> EntryKind {
    let path = found.path();
    match Language::of(path) {
        _ if found.file_type().is_dir() => EntryKind::Folder,
        // Opening a pipe would wait for a writer that may never come.
        _ if !found.file_type().is_file() => EntryKind::Unusable,
        Some(language) => EntryKind::Source(Outline::read(path, language)),
        None if is_executable(path) => EntryKind::Command,
        None if OTHER_LANGUAGES.contains(&extension(path).as_str()) => EntryKind::OtherLanguage,
        None if may_be_handed_in(path) => EntryKind::Unusable,
        None => EntryKind::ByProduct,
    }
}
