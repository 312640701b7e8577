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
    let (shown, saved) = (run.ends(1, "counterexample.err"), sandbox.read("counterexample.err"));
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
    test("", "trailing-space").ends(1, "only white space differs");
    test("--ignore-space", "trailing-space").ends(0, "AC ");
    assert!(!test("--ignore-space", "wraps-round").ends(1, "at dungeon 2").contains("white space"));
    test("--ignore-space", "silent").ends(1, "(nothing)");
}

#[test]
fn memory_has_a_verdict() {
    let printed = test("--memory 50", "greedy").ends(1, "MLE a.in");
    assert!(printed.contains("fixed arrays") && !printed.contains("popped"), "{printed}");
    test("--memory 150", "greedy").ends(0, "AC ");
    let (sandbox, line) = (Sandbox::new(), "stress --memory 20 --timeout 30 --seed 1");
    let printed = sandbox.judge(line, "marks-late").ends(1, "\nMLE on 1 dungeon");
    assert!(printed.contains("not when it is popped"), "{printed}");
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
fn a_timeout_is_put_down_to_start_up_only_if_two_cells_time_out() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    let run = |line, mistake| sandbox.judge(line, mistake);
    run("test a.in --timeout 0.1", "sleeps").ends(1, "start-up is the cost");
    run("stress --timeout 0.1", "sleeps").ends(1, "start-up is the cost");
    assert!(
        !run("test a.in --timeout 2", "hangs-when-trapped").ends(1, "TLE").contains("start-up")
    );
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
    for mistake in some_of(["levels-leak", "depth-first", "infinity-9999"]) {
        let (sandbox, line) = (Sandbox::new(), "stress --duration 0.000001 --timeout 30 --seed 1");
        sandbox.judge(line, mistake).ends(1, "WA ");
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
fn both_answer_files_are_checked() {
    for (right, wrong) in [("1.out", "1.ans"), ("1.ans", "1.out")] {
        let sandbox =
            Sandbox::new().with("1.in", TWO).with(right, ANSWERS).with(wrong, "Trapped!\n");
        let named = format!("the answer file is {wrong}");
        sandbox.run("test 1.in").ends(1, &named);
        sandbox.judge("test 1.in --timeout 30", "none").ends(2, wrong);
    }
}
