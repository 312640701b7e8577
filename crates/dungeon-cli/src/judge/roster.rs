//! The programs among the files and folders that a class hands in.
//!
//! A folder is one program if just one source in it, or below it, can start one. Otherwise each file
//! that can is a program, and each folder inside is looked at by itself.

use std::path::{Path, PathBuf};

use super::entry::{Entry, EntryKind, list};
use super::outline::marks_a_package;
use super::parts::{compiled_together, parts, starts};
use super::submission::{Content, Submission};

#[derive(Default)]
pub struct Roster {
    /// Each with the place of its first entry.
    rows: Vec<(usize, Submission)>,
    /// The files that play no part.
    pub left_out: Vec<PathBuf>,
}

/// An entry, and what it holds.
type Branch<'a> = (&'a Entry, &'a [Entry]);

impl Roster {
    /// One folder holds a class. Of several paths, each may be one student's.
    pub fn of(paths: &[&Path]) -> Self {
        let entries = list(paths);
        let mut top = branches(&entries);
        if let [(folder, inside)] = top[..]
            && folder.is_folder()
        {
            top = branches(inside);
        }
        // Unpacking an export often puts one more folder round it.
        while let [(_, inside)] = top[..]
            && holds_only_folders(inside)
        {
            top = branches(inside);
        }
        let mut roster = Self::default();
        roster.add_several(&top);
        roster
    }

    pub fn into_submissions(mut self) -> Vec<Submission> {
        self.rows.sort_by_key(|&(place, _)| place);
        self.rows.into_iter().map(|(_, submission)| submission).collect()
    }

    fn add_several(&mut self, branches: &[Branch]) {
        let mut files = Vec::new();
        for &(entry, inside) in branches {
            if entry.is_folder() {
                self.add_folder(entry, inside);
            } else {
                files.push(entry);
            }
        }
        self.add_loose_files(&files);
    }

    fn add_folder(&mut self, folder: &Entry, inside: &[Entry]) {
        let files: Vec<&Entry> = inside.iter().filter(|entry| !entry.is_folder()).collect();
        let mut candidates = files.clone();
        candidates.retain(|file| !file.is_accessory(&folder.path));
        if !candidates.iter().any(|file| file.can_start()) {
            candidates.clone_from(&files);
        }
        let mut starts = starts(&candidates);
        // A source that lacks its `main` is built all the same, so that the compiler says so.
        let first_source = files.iter().copied().find(|file| file.outline().is_some());
        if starts.len() > 1 {
            let mut branches = branches(inside);
            for (side, _) in branches.extract_if(.., |(entry, _)| entry.is_side_folder()) {
                self.left_out.push(side.path.clone());
            }
            self.add_several(&branches);
        } else if let Some(start) = starts.pop().or(first_source) {
            let parts = parts(start, &candidates, true);
            self.add_program(if parts.len() > 1 { &folder.path } else { &start.path }, &parts);
            let others = files.iter().filter(|file| !file.is_among(&parts));
            self.left_out.extend(others.map(|file| file.path.clone()));
        } else {
            let paths = files.iter().map(|file| file.path.clone()).collect();
            self.add(folder, &folder.path, Content::Nothing(paths));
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
            if matches!(file.kind, EntryKind::ByProduct) || marks_a_package(&file.path) {
                self.left_out.push(file.path.clone());
            } else {
                self.add_program(&file.path, &[file]);
            }
        }
    }

    /// The first of `parts` is where it starts.
    fn add_program(&mut self, name: &Path, parts: &[&Entry]) {
        let start = parts[0];
        let content = match (&start.kind, compiled_together(parts)) {
            (_, Some(sources)) => Content::Sources(sources),
            // A bare name could also be that of an installed program.
            (EntryKind::Source(_) | EntryKind::Command, None) => {
                Content::Command(vec![Path::new(".").join(&start.path).into()])
            }
            (_, None) => Content::Nothing(vec![start.path.clone()]),
        };
        self.add(start, name, content);
    }

    fn add(&mut self, first: &Entry, name: &Path, content: Content) {
        let name = name.to_string_lossy().into_owned();
        self.rows.push((first.place, Submission { name, content }));
    }
}

fn branches(mut entries: &[Entry]) -> Vec<Branch<'_>> {
    let mut branches = Vec::new();
    while let [first, rest @ ..] = entries {
        let count = rest.iter().take_while(|entry| entry.depth > first.depth).count();
        branches.push((first, &rest[..count]));
        entries = &rest[count..];
    }
    branches
}

/// A project's own folders, such as `src` and `docs`, do not count.
fn holds_only_folders(entries: &[Entry]) -> bool {
    let is_students = |&(entry, _): &Branch| {
        entry.is_folder() && !entry.is_side_folder() && !entry.path.ends_with("src")
    };
    let mut branches = branches(entries);
    branches.retain(|(entry, _)| !matches!(entry.kind, EntryKind::ByProduct));
    !branches.is_empty() && branches.iter().all(is_students)
}
