//! Runs the manual's `console` blocks. In their output, `[..]` stands for any text in a line.

use std::fs;

use crate::sandbox::{Sandbox, repository};
use crate::volumes::volume;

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
    if shown
        .lines()
        .any(|line| is_verdict(line) || line.contains(": invalid, ") || line.contains("  WA  "))
    {
        1
    } else if shown.lines().any(|line| line.starts_with("error: ")) {
        2
    } else {
        0
    }
}

/// What the pages take for granted: the repository's test data and examples, and a scan.
fn surroundings() -> Sandbox {
    let sandbox = Sandbox::new().with("scan.tif", volume("plain.tif"));
    for folder in ["testdata", "examples"] {
        std::os::unix::fs::symlink(repository().join(folder), sandbox.path(folder)).unwrap();
    }
    sandbox
}

#[test]
fn every_example_prints_what_the_manual_shows() {
    let pages = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.filter(|page| page.extension().is_some_and(|extension| extension == "md"));
    let mut count = 0;
    for page in pages.chain([repository().join("README.md")]) {
        let sandbox = surroundings();
        let text = fs::read_to_string(&page).unwrap();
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

#[test]
fn the_validator_for_a_problem_package_works() {
    let page = fs::read_to_string(repository().join("docs/setting.md")).unwrap();
    let mut blocks = page.split("```sh\n").map(|rest| rest.split("```").next().unwrap());
    let lines = blocks.find(|block| block.contains("--kattis")).unwrap();
    let sandbox = surroundings();
    sandbox.shell(lines).success();
    let run = "input_validators/dungeon/run";
    sandbox.shell(&format!("{run} < testdata/sample.in")).ends(42, "valid");
    sandbox.shell(&format!("echo 1 1 2 SE | {run}")).ends(43, "invalid");
}
