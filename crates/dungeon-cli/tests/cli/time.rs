//! The time limit: who gets a TLE, and what the report says of it.

use crate::judge::SOLUTION;
use crate::sandbox::{Sandbox, TWO, cpp_solution};

const HINT: &str = "mark a cell when it is pushed";

#[test]
fn time_without_work_is_no_tle() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    sandbox.judge("test a.in --timeout 1", "naps").ends(0, "AC  a.in");
}

#[test]
fn a_program_that_only_waits_is_stopped_at_five_times_the_limit() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    for line in ["test a.in --timeout 0.1", "stress --timeout 0.1"] {
        let printed = sandbox.judge(line, "sleeps").ends(1, "TLE");
        assert!(printed.contains("stopped after 0.5 s, in which it mostly waited"), "{printed}");
        assert!(!printed.contains("(nothing)") && !printed.contains(HINT), "{printed}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_work_of_a_child_counts() {
    let script = format!("'{}' spins; true", SOLUTION.display());
    let sandbox = Sandbox::new().with("a.in", TWO).with("a.sh", script);
    let printed = sandbox.run("test a.in --timeout 1 -- sh a.sh").ends(1, "after 1 s of work");
    assert!(printed.contains("start-up is the cost"), "{printed}");
}

#[test]
fn another_slowness_is_blamed_on_neither_start_up_nor_the_queue() {
    let sandbox = Sandbox::new();
    sandbox.shell("dungeon gen --family sealed --size 20,20,20 --seed 1 > a.in").success();
    let printed = sandbox.judge("test a.in --timeout 1", "hangs-when-trapped").ends(1, "TLE");
    assert!(!printed.contains("start-up") && !printed.contains(HINT), "{printed}");
}

#[test]
fn marking_late_gets_its_hint_by_default() {
    let source = cpp_solution(&[
        ("int level, row, column;", "int level, row, column, steps;"),
        ("steps[at.level][at.row][at.column];", "steps[at.level][at.row][at.column] = at.steps;"),
        ("steps[l][r][c] = so_far + 1;", ""),
        ("push({l, r, c})", "push({l, r, c, so_far + 1})"),
    ]);
    let sandbox = Sandbox::new().with("late.cpp", source);
    sandbox.shell("dungeon gen --family open --size 12,12,12 --seed 1 > a.in").success();
    for limit in ["--timeout 0.5", "--timeout 30 --memory 20"] {
        let line = format!("test a.in {limit} --no-sanitize -- late.cpp");
        let printed = sandbox.run(&line).ends(1, HINT);
        assert!(!printed.contains("first difference"), "{printed}");
    }
}

#[test]
#[ignore = "it shrinks for 20 seconds, so only CI runs it"]
fn a_timeout_that_is_kept_is_well_over_the_limit_and_its_command_repeats_it() {
    let slow =
        "for (clock_t began = clock(); clock() - began < CLOCKS_PER_SEC / 4;) {}\nreturn -1;";
    let source = cpp_solution(&[("return -1;", slow), ("<queue>", "<queue>\n#include <ctime>")]);
    let sandbox = Sandbox::new().with("a.cpp", source);
    let line = "stress a.cpp --no-sanitize --timeout 0.2 --max-side 3 --seed 1 --save it's";
    let printed = sandbox.run(line).ends(1, "\nTLE on");
    // One such dungeon is only just over the limit.
    assert!(sandbox.read("it's.out").matches("Trapped!").count() >= 2);
    sandbox.shell(printed.lines().last().unwrap()).ends(1, "TLE it's.in");
}

#[test]
fn shrinking_a_timeout_never_gives_a_larger_input() {
    // Each dungeon takes it over the limit, but not twice over.
    let source = "#include <stdio.h>\n#include <time.h>\n\
        int main() \
        { int c; long n = 0; while ((c = getchar()) > 0) n += c == 'S'; while (clock() < n * CLOCKS_PER_SEC * 0.3) {} }";
    let sandbox = Sandbox::new().with("a.c", source);
    sandbox.run("stress --timeout 0.2 --no-sanitize a.c").ends(1, "\nTLE on 1 dungeon ");
    assert_eq!(sandbox.read("counterexample.in"), "1 1 2\nSE\n\n0 0 0\n");
}
