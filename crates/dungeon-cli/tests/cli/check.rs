use crate::sandbox::{Run, Sandbox, TWO, repository};

#[test]
fn testdata_is_valid_but_for_its_sides() {
    Run::of(Sandbox::new().command("check --max-side 129").arg(repository().join("testdata")))
        .success();
    Run::of(Sandbox::new().command("check").arg(repository().join("testdata")))
        .ends(1, "a side of 31; expected at most 30");
}

#[test]
fn exit_codes_tell_valid_from_invalid_from_unreadable() {
    let sandbox = Sandbox::new().with("good.in", TWO).with("bad.in", "1 1 2\nSE \n0 0 0\n");
    sandbox.run("check good.in").prints("good.in: valid, 2 dungeons\n");
    assert_eq!(
        sandbox.run("check bad.in good.in").ends(1, "bad.in:2:3"),
        "bad.in: invalid, 2 faults\ngood.in: valid, 2 dungeons\n"
    );
    sandbox.run("check missing.in bad.in").ends(2, "bad.in:3:1");
    sandbox.run_on("check --kattis", TWO).ends(42, "valid");
    sandbox.run_on("check --kattis", "").ends(43, "expected `0 0 0`");
    sandbox.run_on("check --kattis", "\0\0").ends(43, "binary");
}
