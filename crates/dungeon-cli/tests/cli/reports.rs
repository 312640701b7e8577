//! What `test` and `stress` say of a failure, and when they must not claim one.

use serde_json::Value;

use crate::sandbox::{ANSWERS, Run, Sandbox, TWO, some_of};

fn test(options: &str, mistake: &str) -> Run {
    let sandbox = Sandbox::new().with("a.in", TWO);
    sandbox.judge(&format!("test a.in --timeout 30 {options}"), mistake)
}

#[test]
fn both_ends_of_standard_error_are_shown_and_saved() {
    let sandbox = Sandbox::new();
    let run = sandbox.judge("stress --timeout 30 --max-side 2", "chatty");
    let shown = run.ends(1, "counterexample.err");
    let saved = sandbox.read("counterexample.err");
    for text in [&shown, &saved] {
        assert!(text.contains("first words") && text.contains("last words"), "{shown}");
    }
    assert!(shown.len() < 5000 && saved.len() < 2 << 20);
}

#[test]
fn shrinking_keeps_a_traceback_whose_cause_is_shown() {
    let sandbox = Sandbox::new();
    let run = sandbox.judge("stress --timeout 30 --seed 1", "throws");
    run.ends(1, "Exception: too large");
    assert!(sandbox.read("counterexample.err").matches("frame\n").count() >= 1000);
}

#[test]
fn a_counterexample_fails_every_time_or_says_that_it_does_not() {
    let sandbox = Sandbox::new();
    let stress = |mistake| sandbox.judge("stress --timeout 30 --seed 1", mistake);
    let printed = stress("shaky").ends(1, "\nRE  on 1 dungeon ");
    assert!(!printed.contains("every time") && !printed.contains("freopen"), "{printed}");
    let text = sandbox.read("counterexample.in");
    // One that fails under three runs in four gets through the replays once in a million times.
    assert!(text.matches(['.', '#', 'S', 'E']).count() > 975, "{text}");
    stress("by-chance").ends(1, "does not fail every time");
}

#[test]
fn surplus_missing_and_spaced_output_are_told_apart() {
    let shown =
        "got:      Size?⏎\n      then:     Escaped·in·2·minute(s).⏎\n    it has 1 surplus line\n";
    test("", "prompts").ends(1, shown);
    test("", "silent").ends(1, "`freopen` or for output that is not flushed");
    test("", "double-spaced").ends(1, "only white space differs");
    test("--ignore-space", "double-spaced").ends(0, "AC ");
    assert!(!test("--ignore-space", "wraps-round").ends(1, "at dungeon 2").contains("white space"));
    test("--ignore-space", "silent").ends(1, "(nothing)");
}

#[test]
fn memory_has_a_verdict() {
    let printed = test("--memory 50", "greedy").ends(1, "MLE a.in");
    assert!(printed.contains("fixed arrays") && !printed.contains("popped"), "{printed}");
    test("--memory 150", "greedy").ends(0, "AC ");
    let sandbox = Sandbox::new();
    let line = "stress --memory 20 --timeout 30 --seed 1";
    let printed = sandbox.judge(line, "marks-late").ends(1, "\nMLE on 1 dungeon");
    assert!(printed.contains("not when it is popped"), "{printed}");
}

#[cfg(target_os = "linux")]
#[test]
fn children_that_threads_start_count_together() {
    test("--memory 128", "four-helpers").ends(1, "MLE a.in");
    test("--memory 400", "four-helpers").ends(0, "AC ");
}

#[test]
fn only_a_program_that_ended_well_is_told_of_freopen() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    let printed = sandbox.judge("test a.in --timeout 30", "answers-0").ends(1, "(nothing)");
    assert!(!printed.contains("freopen"), "{printed}");
}

#[cfg(unix)]
#[test]
fn a_program_may_open_its_output_again_and_needs_no_room_on_disk() {
    let script = "echo 'Escaped in 2 minute(s).' > /dev/stdout; echo 'Trapped!' > /dev/stdout";
    let sandbox = Sandbox::new().with("a.in", TWO).with("sol.sh", script).with("a.c", "int main;");
    sandbox.shell("ulimit -f 0; dungeon test a.in --timeout 30 -- sh sol.sh").ends(0, "AC ");
    for line in ["stress -- sh sol.sh", "test a.in -- a.c", "test a.in -- a.c a.c"] {
        sandbox.shell(&format!("ulimit -f 0; dungeon {line}")).ends(2, "the temporary folder");
    }
}

#[test]
fn a_program_for_one_dungeon_a_run_is_told_of_single_and_passes_with_it() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    for line in ["stress --timeout 30", "test a.in --timeout 30"] {
        assert!(!sandbox.judge(line, "first-only").ends(1, "--single").contains("freopen"));
    }
    let line = "stress --single --duration 0.01 --timeout 30 --max-side 3";
    sandbox.judge(line, "first-only").ends(0, "no failure");
    sandbox.judge(line, "to-the-end").ends(0, "no failure");
    sandbox.judge(line, "mixed-axes").ends(1, "WA  on 1 dungeon");
    sandbox.run("gen --suite one --single --seed 1").ends(0, "Wrote 40 tests");
    assert_eq!(sandbox.run("check one").success().matches("valid, 1 dungeon\n").count(), 40);
    sandbox.judge("test one --timeout 30", "first-only").ends(0, "40 passed");
}

#[cfg(target_os = "linux")]
#[test]
fn our_own_memory_is_not_counted_as_the_programs() {
    let sandbox = Sandbox::new().with("a.in", "1 1 2\nSE\n\n".repeat(1_000_000) + "0 0 0\n");
    sandbox.run("test a.in --memory 15 -- true").ends(1, "WA ");
}

#[cfg(target_os = "linux")]
#[test]
fn the_briefest_run_has_a_likely_figure_for_memory() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    let printed = sandbox.run(&format!("test {}--json -- true", "a.in ".repeat(50))).ends(1, "WA");
    for line in printed.lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        assert!(line["megabytes"].as_f64().unwrap() >= 1.0, "{line}");
    }
}

#[cfg(unix)]
#[test]
fn an_answer_file_that_cannot_be_read_is_not_passed_over() {
    let sandbox = Sandbox::new().with("1.in", TWO).with("1.out", ANSWERS);
    std::os::unix::fs::symlink("nowhere", sandbox.path("1.ans")).unwrap();
    sandbox.run("test 1.in").ends(2, "1.ans is not a plain file");
}

#[test]
fn json_has_a_line_for_each_file() {
    let sandbox = Sandbox::new().with("a.in", TWO).with("b.in", "1 1 2 se 0 0 0").with("c.in", "1");
    let run = sandbox.judge("test a.in b.in c.in --json --timeout 30", "greedy");
    let printed = run.ends(2, "c.in");
    let lines: Vec<Value> =
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let verdicts: Vec<_> = lines
        .iter()
        .map(|line| (line["file"].as_str().unwrap(), line["verdict"].as_str()))
        .collect();
    assert_eq!(verdicts, [("a.in", Some("AC")), ("b.in", Some("RE")), ("c.in", None)]);
    let figure = |name: &str| lines[0][name].as_f64().unwrap();
    assert!(figure("seconds") > 0.0 && figure("cpu_seconds") > 0.0);
    assert!((99.0..120.0).contains(&figure("megabytes")), "{printed}");
}

#[test]
fn stress_finishes_its_fixed_cases_however_short_its_time() {
    for mistake in some_of([
        "ring-2048",
        "levels-leak",
        "depth-first",
        "infinity-9999",
        "ring-1024",
        "stamp",
        "answers-1000",
        "never-rewound-1000000",
    ]) {
        let sandbox = Sandbox::new();
        let line = "stress --duration 0.000001 --timeout 30 --seed 1";
        sandbox.judge(line, mistake).ends(1, "Saved the input");
    }
}

#[test]
fn a_failure_on_invalid_input_says_why_it_is_invalid() {
    let sandbox = Sandbox::new().with("a.in", format!("1 1 40\nS{}E\n\n0 0 0\n", ".".repeat(38)));
    let run = sandbox.judge("test a.in --timeout 30", "infinity-9");
    run.ends(1, "not valid by `dungeon check`, so no judge would give it: line 1: ");
    assert!(!test("", "silent").ends(1, "WA").contains("not valid"));
}

#[test]
fn an_input_with_no_dungeon_is_an_error() {
    for text in ["", "0 0 0\n"] {
        let sandbox = Sandbox::new().with("a.in", text).with("a.out", "");
        sandbox.run("test a.in").ends(2, "a.in: no dungeon in it");
        sandbox.judge("test a.in", "silent").ends(2, "a.in: no dungeon in it");
    }
}

#[test]
fn both_answer_files_are_checked() {
    for (right, wrong) in [("1.out", "1.ans"), ("1.ans", "1.out")] {
        let sandbox =
            Sandbox::new().with("1.in", TWO).with(right, ANSWERS).with(wrong, "Trapped!\n");
        let named = format!("the answer file is {wrong}");
        sandbox.run("test 1.in").ends(1, &named);
        sandbox.judge("test 1.in --timeout 30", "none").ends(2, wrong);
    }
}
