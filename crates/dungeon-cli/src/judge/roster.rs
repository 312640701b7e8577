//! The programs among the files and folders that a class hands in.
//!
//! The sources in a folder are one program if only one of them can start it. Otherwise each that
//! can is a program, with the files that it names, and each folder inside is looked at by itself.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::language::{Language, Sources};
use super::locate::{is_executable, is_script};
use super::outline::Outline;
use super::submission::{Content, Submission};
use crate::input::{extension, is_hidden};

/// Files with these endings lie beside solutions, and are nobody's attempt at one.
const BY_PRODUCTS: [&str; 22] = [
    "", "txt", "md", "html", "csv", "xlsx", "json", "xml", "yaml", "yml", "toml", "lock", "log",
    "in", "out", "ans", "err", "h", "hpp", "o", "class", "pyc",
];

/// Folders that tools make.
const TOOL_FOLDERS: [&str; 3] = ["__MACOSX", "__pycache__", "node_modules"];

#[derive(Default)]
pub struct Roster {
    /// Each with the place of its first entry.
    rows: Vec<(usize, Submission)>,
    /// The files that play no part.
    pub left_out: Vec<PathBuf>,
}

/// A file or a folder. In a list, what a folder holds comes right after it.
struct Entry {
    place: usize,
    depth: usize,
    path: PathBuf,
    kind: Kind,
}

enum Kind {
    Folder,
    Source(Outline),
    /// A script with `#!`, or something that cannot be read and needs a row to say so.
    Command,
    MachineCode,
    /// Someone's attempt that we cannot run, such as a PDF or a `.zip`.
    Unusable,
    ByProduct,
}

/// Whether a file may be what someone handed in as their solution.
pub fn may_be_handed_in(path: &Path) -> bool {
    // As Notepad saves `sol.cpp`.
    let hides_a_source =
        extension(path) == "txt" && Language::of(&path.with_extension("")).is_some();
    is_executable(path) || hides_a_source || !BY_PRODUCTS.contains(&extension(path).as_str())
}

impl Roster {
    /// One folder holds a class. Of several paths, each may be one student's.
    pub fn of(paths: &[&Path]) -> Self {
        let entries = list(paths);
        let mut roster = Self::default();
        match &entries[..] {
            [Entry { kind: Kind::Folder, .. }, inside @ ..] if paths.len() == 1 => {
                roster.add_several(inside);
            }
            all => roster.add_several(all),
        }
        roster
    }

    pub fn into_submissions(mut self) -> Vec<Submission> {
        self.rows.sort_by_key(|&(place, _)| place);
        self.rows.into_iter().map(|(_, submission)| submission).collect()
    }

    fn add_several(&mut self, mut entries: &[Entry]) {
        let mut files = Vec::new();
        while let [first, rest @ ..] = entries {
            let count = rest.iter().take_while(|entry| entry.depth > first.depth).count();
            match first.kind {
                Kind::Folder => self.add_folder(first, &rest[..count]),
                _ => files.push(first),
            }
            entries = &rest[count..];
        }
        self.add_loose_files(&files);
    }

    fn add_folder(&mut self, folder: &Entry, inside: &[Entry]) {
        let files: Vec<&Entry> =
            inside.iter().filter(|entry| !matches!(entry.kind, Kind::Folder)).collect();
        let mut starts = starts(&files);
        // Machine code beside a source was most likely built from it.
        if starts.iter().any(|entry| entry.outline().is_some()) {
            starts.retain(|entry| !matches!(entry.kind, Kind::MachineCode));
        }
        // A source that lacks its `main` is built all the same, so that the compiler says so.
        let first_source = files.iter().copied().find(|entry| entry.outline().is_some());
        if starts.len() > 1 {
            self.add_several(inside);
        } else if let Some(start) = starts.pop().or(first_source) {
            let parts = parts(start, &files, true);
            let name = if parts.len() > 1 { &folder.path } else { &start.path };
            self.add_program(name, &parts);
            let others = files.iter().filter(|file| !file.is_among(&parts));
            self.left_out.extend(others.map(|file| file.path.clone()));
        } else {
            self.add_nothing(folder, &files);
        }
    }

    /// Files that may be from as many people.
    fn add_loose_files(&mut self, files: &[&Entry]) {
        let starts = starts(files);
        let mut used = Vec::new();
        for start in &starts {
            let parts = parts(start, files, starts.len() == 1);
            self.add_program(&start.path, &parts);
            used.extend(parts);
        }
        for &file in files.iter().filter(|file| !file.is_among(&used)) {
            match file.kind {
                Kind::Source(_) => self.add_program(&file.path, &[file]),
                Kind::Unusable => self.add_nothing(file, &[file]),
                _ => self.left_out.push(file.path.clone()),
            }
        }
    }

    /// The first of `parts` is where it starts.
    fn add_program(&mut self, name: &Path, parts: &[&Entry]) {
        let content = match compiled_together(parts) {
            Some(sources) => Content::Sources(sources),
            // A bare name could also be that of an installed program.
            None => Content::Command(vec![Path::new(".").join(&parts[0].path).into()]),
        };
        let name = name.to_string_lossy().into_owned();
        self.rows.push((parts[0].place, Submission { name, content }));
    }

    fn add_nothing(&mut self, owner: &Entry, files: &[&Entry]) {
        let name = owner.path.to_string_lossy().into_owned();
        let content = Content::Nothing(files.iter().map(|file| file.path.clone()).collect());
        self.rows.push((owner.place, Submission { name, content }));
    }
}

impl Entry {
    fn outline(&self) -> Option<&Outline> {
        if let Kind::Source(outline) = &self.kind { Some(outline) } else { None }
    }

    fn is_among(&self, others: &[&Entry]) -> bool {
        others.iter().any(|other| other.place == self.place)
    }

    /// This, and all of `files` that it leads to by `link`.
    fn with_linked<'a>(
        &'a self,
        files: &[&'a Entry],
        link: impl Fn(&Outline, &Outline) -> bool,
    ) -> Vec<&'a Entry> {
        let mut reached = vec![self];
        let mut nth = 0;
        while let Some(from) = reached.get(nth).and_then(|entry| entry.outline()) {
            for file in files {
                if file.outline().is_some_and(|to| link(from, to)) && !file.is_among(&reached) {
                    reached.push(file);
                }
            }
            nth += 1;
        }
        reached
    }
}

fn list(paths: &[&Path]) -> Vec<Entry> {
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
                Err(error) => (error.depth(), error.path().unwrap_or(path), Kind::Command),
            };
            entries.push(Entry { place: entries.len(), depth, path: path.to_owned(), kind });
        }
    }
    entries
}

fn kind(found: &DirEntry) -> Kind {
    let path = found.path();
    match Language::of(path) {
        _ if found.file_type().is_dir() => Kind::Folder,
        // Opening a pipe would wait for a writer that may never come.
        _ if !found.file_type().is_file() => Kind::Unusable,
        Some(language) => Kind::Source(Outline::read(path, language)),
        None if is_executable(path) && is_script(path) => Kind::Command,
        None if is_executable(path) => Kind::MachineCode,
        None if may_be_handed_in(path) => Kind::Unusable,
        None => Kind::ByProduct,
    }
}

/// The files that can start a program, and are not part of another that can.
fn starts<'a>(files: &[&'a Entry]) -> Vec<&'a Entry> {
    let can_start = |file: &&&Entry| match &file.kind {
        Kind::Source(outline) => outline.has_main,
        Kind::Command | Kind::MachineCode => true,
        Kind::Folder | Kind::Unusable | Kind::ByProduct => false,
    };
    let programs: Vec<Vec<&Entry>> = (files.iter().filter(can_start))
        .map(|file| file.with_linked(files, Outline::takes_in))
        .collect();
    let is_inside =
        |inner: &[&Entry], outer: &[&Entry]| inner[0].is_among(outer) && !outer[0].is_among(inner);
    let is_whole = |parts: &&Vec<&Entry>| programs.iter().all(|other| !is_inside(parts, other));
    programs.iter().filter(is_whole).map(|parts| parts[0]).collect()
}

/// `start` and its helpers. If it `is_alone`, those need not be named by it.
fn parts<'a>(start: &'a Entry, files: &[&'a Entry], is_alone: bool) -> Vec<&'a Entry> {
    start.with_linked(files, |from, to| {
        let is_helper = !to.has_main && to.has_code && from.language.links_with(to.language);
        from.takes_in(to) || (is_helper && (is_alone || from.names(to)))
    })
}

/// `None` if the first of `parts` is all that need be named.
fn compiled_together(parts: &[&Entry]) -> Option<Sources> {
    let outlines: Vec<&Outline> = parts.iter().filter_map(|part| part.outline()).collect();
    let (main, others) = outlines.split_first()?;
    if matches!(main.language, Language::Rust | Language::Python | Language::JavaScript) {
        return None;
    }
    let is_included = |helper: &Outline| outlines.iter().any(|outline| outline.includes(helper));
    let helpers = others.iter().filter(|helper| !is_included(helper));
    let helpers: Vec<PathBuf> = helpers.map(|helper| helper.path.clone()).collect();
    let has_cpp = outlines.iter().any(|outline| outline.language == Language::Cpp);
    let language = if has_cpp { Language::Cpp } else { main.language };
    (!helpers.is_empty()).then(|| Sources { language, main: main.path.clone(), helpers })
}
