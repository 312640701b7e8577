//! Wrong calls.

use crate::sandbox::{Run, Sandbox, TWO};

#[test]
fn a_misspelt_command_gets_its_right_name() {
    let sandbox = Sandbox::new().with("tests/a.in", "1 1 2\n").with("a.in", TWO);
    for (line, name) in [
        ("stres", "stress"),
        ("stres --duration 1 -- ./solution", "stress"),
        ("sovle a.in", "solve"),
        ("Check a.in", "check"),
        ("distnce a.in -o a.npy", "distances"),
    ] {
        sandbox.run(line).ends(2, &format!("Did you mean `dungeon {name}`?"));
    }
    for line in ["tests", "missing.in", "test missing.in"] {
        let run = sandbox.run(line);
        assert!(run.code == Some(2) && !run.stderr.contains("Did you mean"), "{run:?}");
    }
}

#[test]
fn a_usage_error_quotes_no_control_character() {
    let trick = "\x1b]0;title\x07\r\u{9b}2J";
    for line in [
        "--X",
        "-X",
        "--jobs X",
        "--open=X",
        "--from X",
        "gen --family X",
        "gen X",
        "man X",
        "help X",
    ] {
        let mut command = Sandbox::new().command("");
        command.current_dir(".").env("CLICOLOR_FORCE", "1");
        let run = Run::of(command.args(line.split(' ').map(|word| word.replace('X', trick))));
        let acts = |c: char| c.is_control() && !"\n\x1b".contains(c);
        assert!(!run.stderr.contains(acts) && !run.stderr.contains("\x1b]"), "{run:?}");
        run.ends(2, "error");
    }
}

#[test]
fn every_spelling_of_a_call_is_taken() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    for line in ["--help", "-h", "--version", "-V", "help solve", "gen --size 2x3x4 --seed 1"] {
        sandbox.run(line).success();
    }
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        sandbox.run(&format!("completions {shell}")).success();
    }
    sandbox.run("distances a.in --case 1 --output a.npy").success();
}
