//! `test` and `stress`, on a real program with real mistakes.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use dungeon_core::Reader;

use crate::sandbox::{ANSWERS, Run, Sandbox, TWO, gzip, some_of};

pub static SOLUTION: LazyLock<PathBuf> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cli/solution.rs");
    // Runners that give each test a process must not write over a program that is running.
    let name = format!("solution-{}{}", std::process::id(), std::env::consts::EXE_SUFFIX);
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    Run::of(
        Command::new("rustc")
            .args(["-O", "-Cstrip=symbols", "--edition=2024", "-o"])
            .arg(&program)
            .arg(source),
    )
    .ends(0, "");
    program
});

fn command(sandbox: &Sandbox, line: &str, mistake: &str) -> Command {
    let mut command = sandbox.command(line);
    command.arg("--").arg(&*SOLUTION).arg(mistake).env("RUST_BACKTRACE", "0");
    command
}

impl Sandbox {
    /// Runs `line` on the solution, which makes `mistake`.
    pub fn judge(&self, line: &str, mistake: &str) -> Run {
        Run::of(&mut command(self, line, mistake))
    }
}

/// The cells of each dungeon that `stress` ends with.
fn counterexample(mistake: &str, options: &str, verdict: &str) -> Vec<u64> {
    let sandbox = Sandbox::new();
    sandbox
        .judge(&format!("stress --seed 1 {options}"), mistake)
        .ends(1, &format!("\n{verdict:3} on "));
    sandbox.run("check counterexample.in").success();
    sandbox.run("test counterexample.in").success();
    let again = format!("test counterexample.in {}", if verdict == "TLE" { options } else { "" });
    sandbox.judge(&again, mistake).ends(1, verdict);
    Reader::new(sandbox.read("counterexample.in").as_bytes())
        .map(|dungeon| dungeon.unwrap().grid().size().cells())
        .collect()
}

#[test]
fn stress_shrinks_wrong_answers_to_the_smallest_input() {
    for (mistake, cells) in some_of([
        ("stale-queue", &[3, 2][..]),
        ("mixed-axes", &[4]),
        ("five-moves", &[2]),
        ("double-spaced", &[2, 2]),
        ("wraps-round", &[3]),
        ("rows-run-on", &[4]),
        ("depth-first", &[6]),
        ("stale-visited", &[2, 2]),
    ]) {
        assert_eq!(counterexample(mistake, "--timeout 30", "WA"), cells, "{mistake}");
    }
}

#[test]
fn stress_finds_mistakes_that_need_a_large_dungeon() {
    for (mistake, verdict) in some_of([
        ("small-array", "RE"),
        ("infinity-5000", "WA"),
        ("infinity-9999", "WA"),
        ("short-queue", "RE"),
    ]) {
        let cells = counterexample(mistake, "--timeout 30", verdict);
        assert!(cells.len() == 1 && (mistake != "small-array" || cells == [30]), "{mistake}");
    }
}

#[test]
fn stress_shrinks_a_hang() {
    assert_eq!(counterexample("hangs-when-trapped", "--timeout 0.5", "TLE"), [3]);
}

#[test]
fn stress_passes_a_right_program() {
    for mistake in some_of(["crlf", "none", "slow-start"]) {
        let sandbox = Sandbox::new();
        sandbox.judge("stress --duration 0.5 --timeout 30", mistake).ends(0, "no failure on");
        assert!(!sandbox.path("counterexample.in").exists());
    }
    // Its arrays are too small only for sides that are not tried.
    Sandbox::new()
        .judge("stress --duration 1 --timeout 30 --max-side 29", "small-array")
        .ends(0, "no failure");
}

#[test]
fn stress_blames_neither_a_stall_nor_the_size_of_a_batch_on_the_program() {
    for mistake in some_of(["stalls-once", "slow"]) {
        let sandbox = Sandbox::new();
        sandbox
            .judge("stress --duration 0.1 --max-side 2 --timeout 0.5", mistake)
            .ends(0, "no failure on");
        assert!(sandbox.path("stalled").exists(), "{mistake} never met its timeout");
    }
}

#[test]
fn stress_never_overwrites() {
    let sandbox = Sandbox::new().with("d/x.v1.in", "mine").with("d/x.v1-2.out", "mine");
    sandbox.judge("stress --save d/x.v1", "silent").ends(1, "x.v1-3.in");
    assert_eq!([sandbox.read("d/x.v1.in"), sandbox.read("d/x.v1-2.out")], ["mine", "mine"]);
    assert_eq!(sandbox.read("d/x.v1-3.out"), "Escaped in 1 minute(s).\n");
}

#[test]
fn test_gives_each_verdict() {
    let sandbox = Sandbox::new().with("a.in.gz", gzip(TWO));
    let test = |mistake| sandbox.judge("test . --timeout 30", mistake);
    test("none").ends(0, "1 passed, 0 failed");
    test("crlf").ends(0, "AC ");
    test("wraps-round").ends(
        1,
        "dungeon 2, line 6 of the input\n      expected: \
        Trapped!⏎\n      got:      Escaped·in·1·minute(s).⏎\n",
    );
    test("trailing-space").ends(0, "minute(s).·⏎");
    test("silent").ends(1, "got:      (nothing)");
    test("floods").ends(1, "far too much output");
    sandbox.judge("test . --timeout 0.2", "sleeps").ends(1, "TLE");
    sandbox
        .with("b.in", "1 1 2\nSE\n")
        .judge("test b.in --timeout 30", "none")
        .ends(1, "its standard error:");
}

#[test]
fn test_checks_answer_files() {
    let windows: Vec<u8> = format!("\u{feff}{}", ANSWERS.replace('\n', "\r\n"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let sandbox = Sandbox::new()
        .with("a.in", TWO)
        .with("a.ans", windows)
        .with("b.in", TWO)
        .with("b.out", format!("{ANSWERS}\n"))
        .with("c.in", TWO);
    sandbox.run("test a.in").success();
    sandbox.run("test a.ans a.in").ends(0, "1 passed, 0 failed");
    sandbox.run("test a.in b.in").ends(1, "after the last dungeon");
    sandbox.run("test c.in a.in").ends(2, "c.in: no .out or .ans file");
    sandbox.judge("test b.in --timeout 30", "none").ends(0, "b.out has stray white space");
    let sandbox = sandbox.with("c.ans", "");
    sandbox.judge("test c.in --timeout 30", "silent").ends(2, "c.ans is wrong at dungeon 1");
}

#[test]
fn a_command_that_cannot_start_is_no_verdict() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    for line in ["test a.in -- ./missing", "stress -- ./missing"] {
        assert_eq!(sandbox.run(line).ends(2, "error: cannot start `./missing`"), "");
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::process::Stdio;
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process};

    use super::command;
    use crate::sandbox::{Sandbox, TWO};

    fn assert_all_gone(sandbox: &Sandbox) {
        for pid in sandbox.read("pids").split(' ') {
            assert!(!std::path::Path::new("/proc").join(pid).exists(), "{pid} is still there");
        }
    }

    #[test]
    fn children_do_not_outlive_their_run() {
        for mistake in ["child", "stray-child"] {
            let sandbox = Sandbox::new().with("a.in", TWO);
            sandbox.judge("test a.in --timeout 30", mistake).ends(0, "AC ");
            assert_all_gone(&sandbox);
        }
    }

    #[test]
    fn a_hang_up_is_ignored_under_nohup_and_an_interrupt_without() {
        for (nohup, code) in [("nohup", 1), ("env --default-signal=HUP", 130)] {
            let sandbox = Sandbox::new().with("wrong.sh", "kill -HUP $PPID; sleep 0.2");
            let run = sandbox.shell(&format!("{nohup} dungeon stress --timeout 30 -- sh wrong.sh"));
            assert_eq!(run.code, Some(code), "{run:?}");
        }
    }

    #[test]
    fn nothing_is_left_running_after_an_interrupt() {
        for (signal, mistake, saves) in [
            (Signal::INT, "child-then-sleeps", false),
            (Signal::TERM, "child-then-sleeps", false),
            (Signal::INT, "wrong-then-sleeps", true),
        ] {
            let sandbox = Sandbox::new();
            let mut stress = command(&sandbox, "stress --timeout 100", mistake)
                .stdout(Stdio::null())
                .spawn()
                .unwrap();
            while !sandbox.path("pids").exists() {
                assert!(stress.try_wait().unwrap().is_none());
                std::thread::sleep(Duration::from_millis(10));
            }
            kill_process(Pid::from_child(&stress), signal).unwrap();
            assert_eq!(stress.wait().unwrap().code(), Some(130));
            assert_eq!(sandbox.path("counterexample.in").exists(), saves);
            assert_all_gone(&sandbox);
        }
    }
}
