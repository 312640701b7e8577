//! What only some judges reject: it is reported, and fails a program only with `--strict`.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TWO, cpp_solution, some_of};

const STRESS: &str = "stress --duration 0.001 --timeout 30 --max-side 4 --seed 1";

const SPACE_AT_THE_END: (&str, &str) = ("minute(s).\\n", "minute(s). \\n");
const BLANK_LINE_AT_THE_END: (&str, &str) =
    ("minutes);\n    }", "minutes);\n    }\n    puts(\"\");");
const READS_BEFORE_A_ROW: (&str, &str) =
    ("if (l < 0 ||", "if (*(volatile char *)&cells[1][1][c] == '?' || l < 0 ||");
const LACKS_THE_UPWARD_MOVE: (&str, &str) = ("{-1, 0, 0}", "{0, 0, 0}");

/// It takes just one byte for the end of each line.
const READS_BYTES: (&str, &str) = (
    "if (std::scanf(\"%s\", cells[l][r]) != 1) return 1;",
    "if (r == 0) getchar();\nfor (int c = 0; c <= columns; c++) cells[l][r][c] = getchar();\n\
     cells[l][r][columns] = 0;",
);

/// It takes CRLF well, but a space for a cell.
const COUNTS_A_ROW: (&str, &str) = (
    "if (std::scanf(\"%s\", cells[l][r]) != 1) return 1;",
    "if (std::scanf(\" %[^\\r\\n]\", cells[l][r]) != 1 || int(strlen(cells[l][r])) != \
     columns) return 1;",
);

fn with_solution(changes: &[(&str, &str)]) -> Sandbox {
    Sandbox::new().with("a.in", TWO).with("a.cpp", cpp_solution(changes))
}

fn risks_in_json(sandbox: &Sandbox, line: &str, code: i32) -> Value {
    let printed = sandbox.run(&format!("test {line} --json --timeout 30 -- a.cpp")).ends(code, "");
    serde_json::from_str::<Value>(&printed).unwrap()["risks"].clone()
}

#[test]
fn a_right_program_has_no_risk() {
    let sandbox = with_solution(&[]);
    let printed = sandbox.run(&format!("{STRESS} --strict a.cpp")).ends(0, "no failure");
    assert_eq!(printed.lines().count(), 2, "{printed}");
    assert!(!sandbox.path("counterexample.in").exists());
    assert_eq!(risks_in_json(&sandbox, "a.in", 0), json!([]));
}

#[test]
fn a_risk_is_reported_with_an_input_and_fails_only_if_strict() {
    for (change, kind, shown, verdict) in some_of([
        (READS_BYTES, "input line ends", "ends in CRLF", "WA"),
        (COUNTS_A_ROW, "input line ends", "ends in a space", "RE"),
        (SPACE_AT_THE_END, "stray space", "minute(s).·⏎", "WA"),
        (BLANK_LINE_AT_THE_END, "stray space", "1 surplus line", "WA"),
        (READS_BEFORE_A_ROW, "faulty line", "a.cpp:27: index -1", "RE"),
    ]) {
        let sandbox = with_solution(&[change]);
        let printed = sandbox.run(&format!("{STRESS} a.cpp")).ends(0, shown);
        assert!(printed.starts_with("AC ") && printed.matches("Risk").count() == 1, "{printed}");
        assert!(printed.contains("Dungeon 1 of 1 (1x1x2)"), "{printed}");
        sandbox.shell(printed.lines().last().unwrap()).ends(0, &format!("risk: {kind}"));
        assert_eq!(risks_in_json(&sandbox, "counterexample.in", 0), json!([kind]));
        assert_eq!(risks_in_json(&sandbox, "counterexample.in --strict", 1), json!([kind]));

        let run = sandbox.run(&format!("{STRESS} --strict a.cpp"));
        let printed = run.ends(1, &format!("\n{verdict}  on 1 dungeon"));
        assert!(printed.contains(&format!("only the risk `{kind}`")), "{printed}");
        sandbox
            .shell(printed.lines().last().unwrap())
            .ends(1, &format!("{verdict}  counterexample-2"));
    }
}

#[test]
fn each_kind_is_reported_once() {
    let sandbox = with_solution(&[SPACE_AT_THE_END, BLANK_LINE_AT_THE_END, READS_BEFORE_A_ROW]);
    let printed = sandbox.run(&format!("{STRESS} a.cpp")).ends(0, "2 risks");
    assert_eq!(printed.matches("Saved the input").count(), 2, "{printed}");
    let printed = sandbox.run("test a.in a.in --timeout 30 -- a.cpp").ends(0, "2 passed");
    assert_eq!(printed.matches("risk: ").count(), 2, "{printed}");
    assert_eq!(risks_in_json(&sandbox, "a.in --ignore-space", 0), json!(["faulty line"]));
}

#[test]
fn a_risk_hides_no_fault() {
    let sandbox = with_solution(&[SPACE_AT_THE_END, READS_BEFORE_A_ROW, LACKS_THE_UPWARD_MOVE]);
    let printed = sandbox.run(&format!("{STRESS} a.cpp")).ends(1, "\nWA  on 1 dungeon");
    for words in ["(2x1x1)", "got:      Trapped!", "a.cpp:27: ", "risks: faulty line, stray space"]
    {
        assert!(printed.contains(words), "{words}: {printed}");
    }
}

#[test]
fn a_fault_is_not_put_down_to_line_ends() {
    let sandbox = with_solution(&[READS_BYTES, LACKS_THE_UPWARD_MOVE])
        .with("up.in", "2 1 1\r\nE\r\n\r\nS\r\n\r\n0 0 0\r\n");
    assert_eq!(risks_in_json(&sandbox, "up.in", 1), json!([]));
    sandbox.run(&format!("{STRESS} a.cpp")).ends(1, "\nWA  on 1 dungeon");
    sandbox.run("check counterexample.in").success();
}

#[test]
fn old_cpp_is_built_under_an_old_standard() {
    let answers = r#"puts("Escaped in 2 minute(s).\nTrapped!");"#;
    for (global, statement, standard) in
        some_of([("int end;", "end = 1;", "gnu++98"), ("int data;", "auto one = data;", "gnu++14")])
    {
        let source = format!(
            "#include <cstdio>\n#include <string>\nusing namespace std;\n{global}\n\
             int main() {{ {statement} {answers} }}"
        );
        let sandbox = Sandbox::new().with("a.in", TWO).with("a.cpp", source);
        let shown = format!("a.cpp:5: it builds as {standard}");
        sandbox.run("test a.in --timeout 30 -- a.cpp").ends(0, &shown);
        sandbox.run("test a.in --timeout 30 --strict -- a.cpp").ends(1, "CE  a.in");
        assert_eq!(risks_in_json(&sandbox, "a.in", 0), json!(["old standard"]));
        // The search goes on, and finds that it always prints the same.
        sandbox.run(&format!("{STRESS} a.cpp")).ends(1, "there are risks: old standard");
        // The user's own choice is not overruled.
        sandbox.shell("CXXFLAGS=-std=c++17 dungeon test a.in -- a.cpp").ends(2, "does not compile");
    }
    let sandbox = with_solution(&[(
        "struct Cell {",
        "using namespace std;\nint data;\nint *first = &data;\nstruct Cell {",
    )]);
    sandbox.run(&format!("{STRESS} a.cpp")).ends(0, "Risk: old standard\n    a.cpp:8: ");
    sandbox.run(&format!("{STRESS} --strict a.cpp")).ends(1, "CE ");
}

#[test]
fn a_risk_that_cannot_be_saved_is_still_no_failure() {
    let sandbox = Sandbox::new().with("file", "");
    sandbox.judge(&format!("{STRESS} --save file/a"), "trailing-space").ends(0, "cannot save");
}
