//! Several programs on one set of tests.

use serde_json::Value;

use crate::sandbox::{ANSWERS, Sandbox, TWO};
use crate::sources::missing_tool;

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
        let printed = run.ends(1, "any program: subs/README.md");
        let rows: Vec<Vec<&str>> =
            printed.lines().map(|line| line.split_whitespace().collect()).collect();
        assert_eq!(rows[1][..4], ["subs/a-broken.c", "CE", "0", "2"]);
        assert_eq!(rows[2][..5], ["subs/b-lazy", "WA", "1", "2", "t/2.in"]);
        assert_eq!(rows[3][..4], ["subs/c/right", "AC", "2", "2"]);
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

/// The answers to `TWO`, as a string in any of the languages.
const QUOTED: &str = r#""Escaped in 2 minute(s).\nTrapped!""#;

const WHOLE_C: &str = "#include <stdio.h>\nint main() { puts(ANSWERS); }";
const MAIN_C: &str = "#include <stdio.h>\nchar *solve(void);\nint main() { puts(solve()); }";
const HELPER_C: &str = "/* int main() is elsewhere */ char *solve(void) { return ANSWERS; }";
const MAIN_JAVA: &str = "public class Main \
    { public static void main(String[] a) { System.out.println(Solver.solve()); } }";

/// A sandbox with one test, `a.in`, and these files.
fn handed_in(files: &[(&str, &str)]) -> Sandbox {
    let add = |sandbox: Sandbox, (name, text): &(&str, &str)| {
        sandbox.with(name, text.replace("ANSWERS", QUOTED))
    };
    files.iter().fold(Sandbox::new().with("a.in", TWO), add)
}

fn csv_rows(printed: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(printed.as_bytes()).records().map(Result::unwrap).collect()
}

/// The program, the verdict and the tests passed of each row.
fn marks(sandbox: &Sandbox, programs: &str) -> Vec<String> {
    let line = format!("dungeon test a.in --csv --timeout 60 --no-sanitize -- {programs}");
    let rows = csv_rows(&sandbox.shell(&line).stdout);
    rows.iter().map(|row| row.iter().take(3).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn the_sources_in_a_students_folder_are_one_program() {
    let solver = "public class Solver { static String solve() { return ANSWERS; } }";
    let solver_with_main = solver.replace("} }", "} public static void main(String[] a) {} }");
    let main_go = "package main\nimport \"fmt\"\nfunc main() { fmt.Println(solve()) }";
    let pasting = format!("#include \"bfs.c\"\n{MAIN_C}");
    let programs: [&[(&str, &str)]; 16] = [
        &[("main.c", MAIN_C), ("bfs.c", HELPER_C), ("report.pdf", "")],
        &[("main.c", MAIN_C), ("bfs.c", HELPER_C), ("bfs (1).c", HELPER_C), ("old.c", "f() { ? }")],
        &[
            ("Main.java", MAIN_JAVA),
            ("Solver.java", solver),
            ("Scratch.java", "class Scratch { ? }"),
            ("src/test/java/SolverTest.java", "import org.junit.Test; class SolverTest {}"),
        ],
        &[
            ("main.c", MAIN_C),
            ("bfs.c", HELPER_C),
            ("cmake-build-debug/CMakeFiles/id.c", "int main() {}"),
            ("html/search.js", ""),
            ("run.sh", "#!/bin/sh\n"),
        ],
        &[
            ("sol.py", "import bfs\nprint(bfs.TEXT)"),
            ("bfs.py", "TEXT = ANSWERS"),
            ("test_sol.py", "import sol\nexit(1)"),
            ("tests/check.py", ""),
            ("venv/bin/activate.py", ""),
        ],
        &[
            ("src/main.c", "#include \"bfs.h\"\nint main() { puts(solve()); }"),
            ("src/bfs.c", HELPER_C),
            ("include/bfs.h", "#include <stdio.h>\nchar *solve(void);"),
        ],
        &[
            ("sol.py", "import bfs; print(bfs.TEXT)"),
            ("bfs.py", "TEXT = ANSWERS"),
            ("__init__.py", ""),
            ("scratch.py", "import os\n\ndef main():\n    pass\n"),
        ],
        &[("main.c", &pasting), ("bfs.c", HELPER_C)],
        &[("src/main.c", MAIN_C), ("lib/bfs.c", HELPER_C), ("docs/report.pdf", "")],
        &[("Main.java", MAIN_JAVA), ("Solver.java", solver)],
        &[("Main.java", MAIN_JAVA), ("Solver.java", &solver_with_main)],
        &[("sol.py", "import sys, bfs as b\nprint(b.TEXT)"), ("bfs.py", "TEXT = ANSWERS")],
        &[
            ("sol.py", "from tools import bfs\nprint(bfs.TEXT)"),
            ("tools/__init__.py", ""),
            ("tools/bfs.py", "TEXT = ANSWERS"),
        ],
        &[("a.js", "console.log(require('./b'))"), ("b.js", "module.exports = ANSWERS")],
        &[
            ("main.rs", "mod b; fn main() { b::go() }"),
            ("b.rs", "pub fn go() { println!(ANSWERS) }"),
        ],
        &[("a.go", main_go), ("b.go", "package main\nfunc solve() string { return ANSWERS }")],
    ];
    let mut sandbox = handed_in(&[]);
    let mut expected = Vec::new();
    for (nth, files) in programs.iter().enumerate() {
        if missing_tool(files[0].0).is_some() {
            continue;
        }
        let folder = format!("class/Student {nth:02}_assignsubmission_file_");
        for (name, text) in *files {
            sandbox = sandbox.with(&format!("{folder}/{name}"), text.replace("ANSWERS", QUOTED));
        }
        expected.push(format!("{folder} AC 1"));
    }
    // As on a file system that lets every file be run.
    sandbox.shell("chmod -R +x class").success();
    assert_eq!(marks(&sandbox, "class"), expected);
}

#[test]
fn whole_solutions_in_one_folder_get_a_row_each() {
    let with_header = format!("#include \"bfs.h\"\n{MAIN_C}");
    let sandbox = handed_in(&[
        ("s/accepted/a.c", WHOLE_C),
        ("s/accepted/b.c", &with_header),
        ("s/accepted/bfs.c", HELPER_C),
        ("s/accepted/bfs.h", ""),
        ("s/accepted/deque.py", "print(ANSWERS)"),
        ("s/accepted/e.py", "from collections import deque\nprint(ANSWERS)"),
        ("s/wrong_answer/a.c", "int main() {}"),
        ("flat/ada.c", WHOLE_C),
        ("flat/bo.c", "int mian() { ? }"),
        ("flat/cy.py", "def main():\n    print(ANSWERS)\n"),
        ("flat/__init__.py", ""),
        ("s/wrong_answer/b.kt", ""),
    ]);
    let accepted = ["a.c", "b.c", "deque.py", "e.py"].map(|name| format!("s/accepted/{name} AC 1"));
    for programs in ["s", "s/*"] {
        let rows = marks(&sandbox, programs);
        assert_eq!(rows[..4], accepted);
        assert_eq!(rows[4..], ["s/wrong_answer/a.c WA 0", "s/wrong_answer/b.kt none 0"]);
    }
    assert_eq!(marks(&sandbox, "flat"), ["flat/ada.c AC 1", "flat/bo.c CE 0", "flat/cy.py WA 0"]);
}

#[test]
fn one_program_of_several_files_can_be_debugged() {
    let sandbox = handed_in(&[("ada/main.c", MAIN_C), ("ada/bfs.c", HELPER_C), ("ada/a.pdf", "")]);
    sandbox.run("test a.in --timeout 30 -- ada/bfs.c ada/main.c").ends(0, "AC  a.in");
    let printed = sandbox.run("stress --timeout 30 ada").ends(1, "-- ada/main.c ada/bfs.c");
    sandbox.shell(printed.lines().last().unwrap()).ends(1, "WA  counterexample.in");
}

#[test]
fn a_student_with_nothing_to_run_gets_a_row_that_says_so() {
    let sandbox = handed_in(&[
        ("c/ada/main.c", WHOLE_C),
        ("c/bo/report.pdf", ""),
        ("c/cy/sol.cpp.txt", WHOLE_C),
        ("c/dee.zip", ""),
        ("c/eve.cpp.txt", WHOLE_C),
        ("c/fay/.keep", ""),
        ("c/index.html", ""),
        ("c/__MACOSX/ada/x", ""),
    ]);
    sandbox.shell("gcc c/ada/main.c -o c/ada/a.out").success();
    let nothing =
        ["bo", "cy", "dee.zip", "eve.cpp.txt", "fay"].map(|name| format!("c/{name} none 0"));
    assert_eq!(marks(&sandbox, "c"), [&["c/ada/main.c AC 1".to_owned()], &nothing[..]].concat());
    let printed = sandbox.run("test a.in --timeout 30 -- c").ends(1, "1 passed, 5 failed");
    assert!(printed.contains("nothing to run: sol.cpp.txt"), "{printed}");
}

#[test]
fn a_folder_round_the_export_hides_no_student() {
    let sandbox = handed_in(&[
        ("c/export/ada/a.c", WHOLE_C),
        ("c/export/bo/a.pdf", ""),
        ("flat/ada.py", "#!/usr/bin/env python3\r\nprint(ANSWERS)\r\n"),
        ("flat/bo.txt", "puts(\"Trapped!\");"),
        ("flat/notes.txt", "Trapped! is one of the answers."),
    ]);
    sandbox.shell("chmod +x flat/*").success();
    assert_eq!(marks(&sandbox, "c"), ["c/export/ada/a.c AC 1", "c/export/bo none 0"]);
    assert_eq!(marks(&sandbox, "flat"), ["flat/ada.py AC 1", "flat/bo.txt none 0"]);
}

#[test]
fn a_failure_names_the_student_and_the_file_that_was_run() {
    let sandbox =
        handed_in(&[("c/ada/go.py", "import b"), ("c/ada/b.py", ""), ("c/bo/a.c", "int f;")]);
    let run = sandbox.run("test a.in --timeout 30 -- c");
    assert!(run.stderr.contains("c/bo/a.c does not compile:\n"), "{run:?}");
    run.ends(1, "starts at go.py");
}

#[test]
fn a_row_counts_every_test_and_names_its_risks() {
    let source = "#include <stdio.h>\nint a[3]; volatile int n = 3;\n\
        int main() { n = a[n]; printf(ANSWERS \" \"); }";
    let sandbox = handed_in(&[("c/a.c", source), ("t/1.in", "1 1 2\nSE\n\n0 0 0\n")])
        .with("t/2.in", TWO)
        .with("t/3.in", TWO);
    for (flag, passed) in [("", "2"), ("--strict", "0")] {
        let printed = sandbox.run(&format!("test t --csv --timeout 30 {flag} -- c")).ends(1, "");
        let heading = "program,verdict,passed,tests,first_failure,seconds,megabytes,risks,note\n";
        assert!(printed.starts_with(heading), "{printed}");
        let row = &csv_rows(&printed)[0];
        assert_eq!(row.iter().take(5).collect::<Vec<_>>(), ["c/a.c", "WA", passed, "3", "t/1.in"]);
        assert_eq!([&row[7], &row[8]], ["faulty line (a.c:3), stray space", "a.c:3"]);
    }
}

#[test]
fn names_stay_text_and_line_up() {
    let names = ["=1+1", "@a,\"b\"", "김민준", "王小明"];
    let add = |sandbox: Sandbox, name| sandbox.with(&format!("c/{name}/a.pdf"), "");
    let sandbox = names.iter().fold(handed_in(&[]), add);
    let run = |flag| sandbox.shell(&format!("cd c; dungeon test ../a.in {flag} -- *")).ends(1, "");
    let mut programs: Vec<String> =
        csv_rows(&run("--csv")).iter().map(|row| row[0].to_owned()).collect();
    programs.sort();
    assert_eq!(programs, ["./=1+1", "./@a,\"b\"", "王小明", "김민준"]);
    let table = run("");
    for start in ["program  verdict", "=1+1     none", "김민준   none", "王小明   none"] {
        assert!(table.lines().any(|line| line.starts_with(start)), "{table}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn programs_run_side_by_side_and_are_judged_apart() {
    let solution = crate::judge::SOLUTION.display();
    // Neither can end before the other has begun. The small one outlasts the large one.
    let meet =
        |own, other| format!("#!/bin/sh\ntouch {own}; until [ -e {other} ]; do sleep 0.01; done");
    let large = format!("{}\n'{solution}' holds-memory", meet("a", "b"));
    let small = format!("{}\n(sleep 2; printf '{ANSWERS}') & wait", meet("b", "a"));
    let sandbox = Sandbox::new().with("a.in", TWO).with("c/large", large).with("c/small", small);
    let line = "chmod +x c/*; dungeon test a.in --csv --jobs 2 --timeout 30 --memory 60 -- c";
    let rows = csv_rows(&sandbox.shell(line).ends(1, ""));
    assert_eq!([&rows[0][1], &rows[1][1]], ["MLE", "AC"]);

    let alone = format!("#!/bin/sh\nmkdir busy || exit; sleep 0.2; rmdir busy; printf '{ANSWERS}'");
    let sandbox = sandbox.with("c/large", &alone).with("c/small", &alone);
    sandbox.run("test a.in --jobs 1 --timeout 30 -- c").ends(0, "2 passed");
}
