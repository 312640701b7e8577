//! Several programs on one set of tests.

use serde_json::Value;

use crate::sandbox::{ANSWERS, Sandbox, TWO};

fn class() -> Sandbox {
    let script = |answers: &str| format!("#!/bin/sh\nprintf '{answers}'");
    let sandbox = Sandbox::new()
        .with("t/1.in", "1 1 3\nS#E\n\n0 0 0\n")
        .with("t/2.in", TWO)
        .with("subs/README.md", "")
        .with("subs/a-broken.c", "int main(")
        .with("subs/b-lazy", script("Trapped!\n"))
        .with(
            "subs/c/right",
            format!("#!/bin/sh\ngrep -q '^2' || exec echo Trapped!\nprintf '{ANSWERS}'"),
        );
    sandbox.shell("chmod +x subs/b-lazy subs/c/right").success();
    sandbox
}

#[test]
fn each_program_gets_a_row_and_one_failure_fails_the_run() {
    let sandbox = class();
    for programs in ["subs", "subs/*"] {
        let run = sandbox.shell(&format!("dungeon test t --timeout 30 -- {programs}"));
        let printed = run.ends(1, "not programs: subs/README.md");
        let rows: Vec<Vec<&str>> =
            printed.lines().map(|line| line.split_whitespace().collect()).collect();
        assert_eq!(rows[1][..2], ["subs/a-broken.c", "CE"]);
        assert_eq!(rows[2][..3], ["subs/b-lazy", "WA", "t/2.in"]);
        assert_eq!([rows[3][0], rows[3][1], rows[3][3]], ["subs/c/right", "AC", "s"]);
        assert!(printed.ends_with("MB\n1 passed, 2 failed\n"), "{printed}");
    }
    sandbox.run("test t --timeout 30 -- subs/c").ends(0, "1 passed, 0 failed");
    sandbox.run("test t missing.in -- subs/c").ends(2, "missing.in");
    sandbox.run("test t -- subs/a-broken.c subs/gone.c").ends(2, "could not be run");
    sandbox.run("stress subs").ends(2, "takes one program");
}

#[test]
fn json_names_the_program_on_each_line() {
    let printed = class().run("test t --json --timeout 30 -- subs").ends(1, "error");
    let summary = |line| {
        let row: Value = serde_json::from_str(line).unwrap();
        ["program", "file", "verdict"].map(|name| row[name].as_str().unwrap_or("-")).join(" ")
    };
    let expected = [
        "subs/a-broken.c - CE",
        "subs/b-lazy t/1.in AC",
        "subs/b-lazy t/2.in WA",
        "subs/c/right t/1.in AC",
        "subs/c/right t/2.in AC",
    ];
    assert_eq!(printed.lines().map(summary).collect::<Vec<_>>(), expected);
}

#[test]
fn a_command_with_files_for_arguments_is_still_one_program() {
    let sandbox = class().with("data.txt", "");
    for command in ["sh subs/c/right", "subs/c/right data.txt", "subs/c/right subs/a-broken.c"] {
        sandbox.run(&format!("test t --timeout 30 -- {command}")).ends(0, "AC  t/2.in");
    }
}
