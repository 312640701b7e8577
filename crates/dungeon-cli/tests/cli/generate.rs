use dungeon_core::Family;

use crate::sandbox::Sandbox;

#[test]
fn every_family_passes_check() {
    let sandbox = Sandbox::new();
    for family in Family::ALL {
        let text =
            sandbox.run(&format!("gen --family {} --count 20 --seed 1", family.name())).success();
        assert_eq!(sandbox.run_on("check", &text).success(), "-: valid, 20 dungeons\n");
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
