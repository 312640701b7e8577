//! The released commands, flags, exit codes, JSON fields and files. Add to this file at each
//! release, and never change or remove what it has.

use std::fs;

use serde_json::{Value, json};

use crate::judge::SOLUTION;
use crate::sandbox::{ANSWERS, Run, Sandbox, TWO, repository};

fn surroundings() -> Sandbox {
    let scan = fs::read(repository().join("crates/dungeon-core/tests/volumes/plain.tif")).unwrap();
    Sandbox::new()
        .with("a.in", TWO)
        .with("a.out", ANSWERS)
        .with("untidy.in", "1 1 2 SE")
        .with("untidy.ans", "Trapped!\n")
        .with("broken.in", "1 1 2\nS\n")
        .with("scan.tif", scan)
        .with("a.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
        .with("a.scen", "version 1\n0 a.map 3 2 0 0 2 0 4\n")
}

#[test]
fn every_flag_is_taken_and_gives_its_exit_code() {
    let solve = [
        (0, ""),
        (0, "- a.in --path --per-file --jobs 2 --max-cells 9"),
        (0, "a.in --json -j 1"),
        (0, "a.in --out-dir answers"),
        (0, "scan.tif --open -1..=100,101 --from -2,1,0 --to -1,:,:"),
        (0, "a.map --queries a.scen"),
        (2, "broken.in"),
        (2, "missing.in"),
        (2, "a.in --max-cells 3"),
        (2, "--no-such-flag"),
    ];
    let others = [
        (0, "--help"),
        (0, "-h"),
        (0, "--version"),
        (0, "-V"),
        (0, "help solve"),
        (0, "check a.in --max-side 3"),
        (1, "check a.in --max-side 2"),
        (2, "check missing.in untidy.in"),
        (42, "check --kattis a.in"),
        (43, "check --kattis untidy.in"),
        (0, "gen --family rubble --size 2,3,4 --rock 10 --count 2 --seed 1"),
        (0, "gen --size 2x3x4"),
        (0, "test a.in a.in --timeout 0.5"),
        (1, "test untidy.in"),
        (2, "test broken.in untidy.in"),
        (0, "show a.in --case 2 --max-cells 9 --output a.svg"),
        (0, "show scan.tif --open 100,101 --from -2,1,0 --to -1,:,: -o a.png"),
        (0, "distances a.in --case 1 --max-cells 9 --output a.npy"),
        (0, "distances scan.tif --open 100 --from -1,:,: -o a.npy"),
        (0, "man"),
        (0, "man solve"),
    ];
    let shells = ["bash", "elvish", "fish", "powershell", "zsh"];
    let lines = (solve.iter().chain(&others).map(|&(code, line)| (code, line.to_owned())))
        .chain(solve.map(|(code, line)| (code, format!("solve {line}"))))
        .chain(shells.map(|shell| (0, format!("completions {shell}"))));
    let sandbox = surroundings();
    for (code, line) in lines {
        let run = sandbox.run_on(&line, TWO);
        assert_eq!(run.code, Some(code), "{line}: {run:?}");
    }
}

#[test]
fn a_program_is_given_after_two_dashes() {
    let sandbox = surroundings();
    let stress = "stress --max-side 3 --duration 0.1 --timeout 30 --seed 1 --save found";
    for (code, line, mistake) in [
        (0, "test a.in --timeout 30", "none"),
        (1, "test a.in --timeout 30", "silent"),
        (0, stress, "none"),
        (1, stress, "silent"),
    ] {
        let run = Run::of(sandbox.command(line).arg("--").arg(&*SOLUTION).arg(mistake));
        assert_eq!(run.code, Some(code), "{line}: {run:?}");
    }
    sandbox.run("test found.in").success();
}

#[test]
fn json_keeps_its_fields() {
    let sandbox = surroundings();
    for (line, released) in [
        (
            "a.in --path",
            json!([
                {"file": "a.in", "case": 1, "line": 1, "size": [2, 1, 2], "steps": 2,
                 "path": [[0, 0, 0], [0, 0, 1], [1, 0, 1]]},
                {"file": "a.in", "case": 2, "line": 6, "size": [1, 1, 3], "steps": null, "path": null},
            ]),
        ),
        (
            "scan.tif --open 100,101 --from 0,1,0 --to -1,:,:",
            json!([{"file": "scan.tif", "case": 1, "line": null, "size": [2, 18, 67], "steps": 3}]),
        ),
        (
            "a.map --queries a.scen",
            json!([{"file": "a.map", "case": 1, "line": 2, "size": [1, 2, 3], "steps": 4}]),
        ),
    ] {
        let printed = sandbox.run(&format!("solve --json {line}")).success();
        let released = released.as_array().unwrap();
        assert_eq!(printed.lines().count(), released.len());
        for (printed, released) in printed.lines().zip(released) {
            let printed: Value = serde_json::from_str(printed).unwrap();
            for (name, value) in released.as_object().unwrap() {
                assert_eq!(printed.get(name), Some(value), "{line}: {name}");
            }
        }
    }
}

#[test]
fn a_field_keeps_its_bytes_and_opens_as_a_volume() {
    let sandbox = surroundings();
    sandbox.run("distances a.map --from 0,0,0 -o field.npy").success();
    let header = "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }";
    let mut released = b"\x93NUMPY\x01\x00\x76\x00".to_vec();
    released.extend(format!("{header:117}\n").bytes());
    released.extend([0i32, -1, 4, 1, 2, 3].iter().flat_map(|steps| steps.to_le_bytes()));
    assert_eq!(fs::read(sandbox.path("field.npy")).unwrap(), released);
    let answer = sandbox.run("field.npy --open 0.. --from 0,0,0 --to 0,0,2").success();
    assert_eq!(answer, "Escaped in 4 minute(s).\n");
}
