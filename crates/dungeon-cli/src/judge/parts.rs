//! Which files start a program, and which others belong to each.

use std::path::PathBuf;

use super::entry::Entry;
use super::language::{Language, Sources};
use super::outline::Outline;

/// The files that can start a program, and are not part of another that can.
pub fn starts<'a>(files: &[&'a Entry]) -> Vec<&'a Entry> {
    let mut programs = Vec::new();
    for &file in files.iter().filter(|file| file.can_start()) {
        let mut parts = vec![file];
        add_linked(&mut parts, files, Outline::takes_in);
        programs.push(parts);
    }
    let is_inside =
        |inner: &[&Entry], outer: &[&Entry]| inner[0].is_among(outer) && !outer[0].is_among(inner);
    let is_whole = |parts: &&Vec<&Entry>| programs.iter().all(|other| !is_inside(parts, other));
    programs.iter().filter(is_whole).map(|parts| parts[0]).collect()
}

/// `start`, and the files that it names. If it `is_alone`, so that no file can be another
/// program's, also those that define what it lacks.
pub fn parts<'a>(start: &'a Entry, files: &[&'a Entry], is_alone: bool) -> Vec<&'a Entry> {
    let mut parts = vec![start];
    loop {
        add_linked(&mut parts, files, |from, to| {
            from.takes_in(to) || (!to.has_main && from.names(to))
        });
        match files.iter().find(|file| is_alone && fills_a_gap(file, &parts)) {
            Some(helper) => parts.push(helper),
            None => return parts,
        }
    }
}

/// Adds all of `files` that `parts` lead to by `link`.
fn add_linked<'a>(
    parts: &mut Vec<&'a Entry>,
    files: &[&'a Entry],
    link: impl Fn(&Outline, &Outline) -> bool,
) {
    let mut nth = 0;
    while let Some(from) = parts.get(nth).and_then(|part| part.outline()) {
        for file in files {
            if file.outline().is_some_and(|to| link(from, to)) && !file.is_among(parts) {
                parts.push(file);
            }
        }
        nth += 1;
    }
}

fn fills_a_gap(file: &Entry, parts: &[&Entry]) -> bool {
    let Some(helper) = file.outline().filter(|helper| !helper.has_main) else { return false };
    let outlines = || parts.iter().filter_map(|part| part.outline());
    let is_lacking = |name: &String| {
        outlines()
            .any(|part| part.language.links_with(helper.language) && part.needs.contains(name))
            && outlines().all(|part| !part.defines.contains(name))
    };
    helper.defines.iter().any(is_lacking)
}

/// `None` if the first of `parts` is all that need be named.
pub fn compiled_together(parts: &[&Entry]) -> Option<Sources> {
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
