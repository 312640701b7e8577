//! Runs the manual's `console` blocks. In their output, `[..]` stands for any text in a line.

use std::fs;

use crate::judge::SOLUTION;
use crate::sandbox::{Sandbox, repository};

const MIXED_AXES: &str = "#include <unistd.h>\nint main() { execl(\"./real-solution\", \"\", \"mixed-axes\", nullptr); }";

fn matches(pattern: &str, line: &str) -> bool {
    match pattern.split_once("[..]") {
        None => pattern == line,
        Some((before, after)) => line.strip_prefix(before).is_some_and(|rest| {
            (0..=rest.len()).any(|skip| rest.get(skip..).is_some_and(|rest| matches(after, rest)))
        }),
    }
}

/// The exit code that goes with what an example shows.
fn exit_code(shown: &str) -> i32 {
    let is_verdict =
        |line: &str| ["WA ", "RE ", "TLE ", "MLE "].iter().any(|v| line.starts_with(v));
    if shown.lines().any(|line| is_verdict(line) || line.contains(": invalid, ")) {
        1
    } else if shown.lines().any(|line| line.starts_with("error: ")) {
        2
    } else {
        0
    }
}

/// What the pages take for granted: `testdata/`, a scan, and a solution that mixes up its axes.
fn surroundings() -> Sandbox {
    let scan = fs::read(repository().join("crates/dungeon-core/tests/volumes/plain.tif")).unwrap();
    let sandbox = Sandbox::new().with("scan.tif", scan).with("sol.cpp", MIXED_AXES);
    std::os::unix::fs::symlink(repository().join("testdata"), sandbox.path("testdata")).unwrap();
    std::os::unix::fs::symlink(&*SOLUTION, sandbox.path("real-solution")).unwrap();
    sandbox
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let mut count = 0;
    for page in pages.chain([repository().join("README.md")]) {
        let (sandbox, text) = (surroundings(), fs::read_to_string(&page).unwrap());
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let run = sandbox.shell(&format!("exec 2>&1; {command}"));
            assert_eq!(run.code, Some(exit_code(shown)), "{}: `{command}`", page.display());
            let printed = run.stdout;
            let same = shown.lines().count() == printed.lines().count()
                && shown.lines().zip(printed.lines()).all(|(pattern, line)| matches(pattern, line));
            assert!(same, "{}: `{command}` printed\n{printed}", page.display());
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn the_picture_in_the_readme_is_current() {
    let sandbox = surroundings();
    sandbox.run("show testdata/sample.in --case 1 -o sample.svg").success();
    assert_eq!(
        sandbox.read("sample.svg"),
        fs::read_to_string(repository().join("docs/sample.svg")).unwrap()
    );
}
