use std::fs;

use dungeon_core::Family;

use crate::sandbox::{ANSWERS, Sandbox, TWO, some_of};

#[test]
fn every_family_passes_check() {
    let sandbox = Sandbox::new();
    for family in Family::ALL {
        let text =
            sandbox.run(&format!("gen --family {} --count 20 --seed 1", family.name())).success();
        sandbox.run_on("check", &text).prints("-: valid, 20 dungeons\n");
    }
}

#[test]
fn the_seed_that_it_names_repeats_the_run() {
    let sandbox = Sandbox::new();
    let first = sandbox.run("gen --size 3,4,5 --rock 40 --count 3");
    assert!(first.stdout.starts_with("3 4 5\n"));
    assert_eq!(
        sandbox.run(&format!("gen --size 3,4,5 --rock 40 --count 3 --{}", first.stderr)).success(),
        first.stdout
    );
}

#[test]
fn impossible_requests_are_refused() {
    for line in [
        "--size 1,1,1",
        "--size 0,3,3",
        "--size 3,3",
        "--rock 101",
        "--family maze --rock 5",
        "--family nope",
    ] {
        assert_eq!(Sandbox::new().run(&format!("gen {line}")).ends(2, "error"), "");
    }
}

#[test]
fn a_suite_is_small_valid_repeatable_and_never_overwrites() {
    let sandbox = Sandbox::new();
    sandbox.run("gen --suite a --seed 1").success();
    sandbox.run("gen --suite b --seed 1").success();
    let entries = fs::read_dir(sandbox.path("a")).unwrap();
    let names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    let texts = |folder| {
        names.iter().map(|name| sandbox.read(&format!("{folder}/{name}"))).collect::<String>()
    };
    assert!(names.len() <= 80 && texts("a").len() < 5_000_000 && texts("a") == texts("b"));
    assert!(names.contains(&"01-every-tiny-1.ans".to_owned()));
    sandbox.run("check a").success();
    sandbox.run("test a").ends(0, &format!("{} passed", names.len() / 2));

    fs::remove_file(sandbox.path("a/01-every-tiny-1.in")).unwrap();
    sandbox.run("gen --suite a --seed 2").ends(2, "does not overwrite");
    assert!(!sandbox.path("a/01-every-tiny-1.in").exists());
    sandbox.run("gen --suite c --count 2").ends(2, "cannot be used with");
}

#[test]
fn a_suite_defeats_every_known_mistake() {
    let sandbox = Sandbox::new();
    sandbox.run("gen --suite . --seed 7").success();
    let test = |mistake| sandbox.judge("test . --timeout 30", mistake);
    test("none").ends(0, " 0 failed");
    let mistakes = "mixed-axes five-moves double-spaced wraps-round rows-run-on depth-first \
        stale-visited stale-queue small-array infinity-40 infinity-5000 infinity-9999 short-queue \
        marks-late misses-exit down-only-if-up-is-blocked recursive levels-leak \
        ring-1024 ring-2048 never-rewound-100000 never-rewound-1000000 stamp stamp-skips-0 answers-1000";
    for mistake in some_of(mistakes.split_whitespace().rev()) {
        assert_eq!(test(mistake).code, Some(1), "{mistake}");
    }
}

#[test]
fn answers_can_have_another_ending() {
    let sandbox = Sandbox::new().with("t/a.in", TWO);
    for suffix in ["ans", ".a"] {
        sandbox.run(&format!("solve t --out-dir t --suffix {suffix}")).success();
    }
    assert_eq!([sandbox.read("t/a.ans"), sandbox.read("t/a.a")], [ANSWERS; 2]);
    sandbox.run("solve t --out-dir t --suffix IN").ends(2, "could overwrite the input");
    sandbox.run("solve t --out-dir t --suffix ../x").ends(2, "expected an ending");
    sandbox.run("solve t --suffix ans").ends(2, "--out-dir");
}
