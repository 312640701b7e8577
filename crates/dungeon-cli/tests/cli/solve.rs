use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use crate::sandbox::{ANSWERS, Run, Sandbox, TWO, gzip, repository};

const BAD_SECOND: &str = "1 1 2\nSE\n\n1 1 3\nS*E\n\n1 1 2\nSE\n\n0 0 0\n";

#[test]
fn every_file_in_testdata_gives_its_answers() {
    let mut count = 0;
    for entry in walkdir::WalkDir::new(repository().join("testdata")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "in") {
            let answers = Run::of(Sandbox::new().command("solve").arg(&path)).success();
            assert_eq!(
                answers,
                fs::read_to_string(path.with_extension("out")).unwrap(),
                "{}",
                path.display()
            );
            count += 1;
        }
    }
    assert!(count >= 8);
}

#[test]
fn files_standard_input_and_gzip_agree() {
    let halves = [gzip(&TWO[..9]), gzip(&TWO[9..])].concat();
    let sandbox = Sandbox::new().with("a.in", TWO).with("a.in.GZ", halves).with("check", TWO);
    for line in ["", "-", "solve", "solve -", "a.in", "a.in.GZ", "solve check"] {
        assert_eq!(sandbox.run_on(line, TWO).success(), ANSWERS, "{line}");
    }
    sandbox.run("").prints("");
}

#[test]
fn routes_and_json_are_as_documented() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    sandbox
        .run("a.in --path")
        .prints("Escaped in 2 minute(s).\n(0,0,0) -> (0,0,1) -> (1,0,1)\nTrapped!\n");
    sandbox.run_on("--json", TWO).prints(
        "{\"file\":\"-\",\"case\":1,\"line\":1,\"size\":[2,1,2],\"steps\":2}\n\
         {\"file\":\"-\",\"case\":2,\"line\":6,\"size\":[1,1,3],\"steps\":null}\n",
    );
    let with_routes = sandbox.run("a.in --json --path").success();
    assert!(
        with_routes.contains(":2,\"path\":[[0,0,0],[0,0,1],[1,0,1]]}\n")
            && with_routes.ends_with(":null,\"path\":null}\n")
    );
    sandbox.run("a.in --json --out-dir .").ends(2, "cannot be used with");
    sandbox.run("a.in --json --per-file").ends(2, "cannot be used with");
}

#[test]
fn a_folder_is_its_inputs_in_order() {
    let sandbox = Sandbox::new()
        .with("d/b.IN", TWO)
        .with("d/a/z.in.gz", gzip(TWO))
        .with("d/c.in", "")
        .with("d/n.txt", "x")
        .with("e/n.txt", "x");
    let expected =
        format!("==> d/a/z.in.gz <==\n{ANSWERS}\n==> d/b.IN <==\n{ANSWERS}\n==> d/c.in <==\n");
    assert_eq!(sandbox.run("d --per-file").success().replace('\\', "/"), expected);
    assert_eq!(sandbox.run("e d").ends(2, "e: no *.in"), ANSWERS.repeat(2));
}

#[test]
fn a_bad_file_keeps_its_earlier_answers_and_the_others_go_on() {
    let cut = gzip(TWO)[..20].to_vec();
    let sandbox =
        Sandbox::new().with("bad.in", BAD_SECOND).with("good.in", TWO).with("cut.in.gz", cut);
    let run = sandbox.run("bad.in missing.in good.in");
    let excerpt = "error: bad.in:5:2: dungeon 2: unknown character '*'; expected `#`, `.`, \
        `S` or `E`\n 5 | S*E\n   |  ^\n";
    assert!(run.stderr.starts_with(excerpt), "{}", run.stderr);
    assert_eq!(run.ends(2, "error: missing.in: "), format!("Escaped in 1 minute(s).\n{ANSWERS}"));
    sandbox.run("cut.in.gz").ends(2, "error: cut.in.gz: ");
}

#[test]
fn warnings_leave_the_answers_and_the_exit_code_alone() {
    let run = Sandbox::new().run_on("", &format!("Sample Input\n{TWO}Sample Output\n{ANSWERS}"));
    assert!(run.stderr.starts_with("warning: -:1:1: skipped"));
    assert_eq!(run.ends(0, "warning: -:11:1: the input ends at `0 0 0`"), ANSWERS);
}

#[test]
fn dungeons_after_the_end_are_an_error_and_the_answers_before_stand() {
    assert_eq!(Sandbox::new().run_on("", &TWO.repeat(2)).ends(2, "more dungeons follow"), ANSWERS);
}

#[test]
fn out_dir_keeps_folders_and_spares_old_files_on_error() {
    let sandbox = Sandbox::new()
        .with("d/s/a.in.gz", gzip(TWO))
        .with("d/bad.in", BAD_SECOND)
        .with("d/none.in", "")
        .with("o/bad.out", "old");
    assert_eq!(sandbox.run("d --out-dir o").ends(2, "bad.in:5:2"), "");
    assert_eq!(
        [sandbox.read("o/s/a.out"), sandbox.read("o/bad.out"), sandbox.read("o/none.out")],
        [ANSWERS, "old", ""]
    );
    assert_eq!(fs::read_dir(sandbox.path("o")).unwrap().count(), 3);

    let sandbox = sandbox.with("e/a.in", TWO);
    sandbox.run("d/s e --out-dir p").ends(2, "would both be answered in");
    assert!(!sandbox.path("p").exists());
    sandbox.run("--out-dir p").ends(2, "standard input has no name");
    sandbox.run("e --out-dir e/a.in").ends(2, "cannot write");
}

#[test]
fn output_and_errors_are_in_order_for_any_number_of_jobs() {
    let mut sandbox = Sandbox::new();
    let batch = sandbox.run("gen --family maze --size 21,21,21 --count 700 --seed 1").success();
    sandbox = sandbox.with("big.in", batch.replace("0 0 0\n", BAD_SECOND));
    for seed in 0..30 {
        let text = sandbox.run(&format!("gen --count 30 --seed {seed}")).success();
        sandbox = sandbox.with(
            &format!("d/{seed:02}.in"),
            if seed % 7 == 0 { text.replace("0 0 0", "0 1 0") } else { text },
        );
    }
    let [one, two, many] =
        [1, 2, 9].map(|jobs| sandbox.run(&format!("d big.in d --json --path --jobs {jobs}")));
    assert_eq!(
        (one.code, one.stdout.lines().count(), one.stderr.matches("error:").count()),
        (Some(2), 2 * 900 + 701, 11)
    );
    for other in [two, many] {
        assert!(other.stdout == one.stdout && other.stderr == one.stderr);
    }
}

#[test]
fn a_file_read_in_parts_gives_what_a_stream_does() {
    let generated = |line: &str| Sandbox::new().run(line).success().replace("0 0 0\n", "");
    let small = generated("gen --count 600 --seed 1");
    let large = generated("gen --family rubble --size 30,300,300 --seed 1");
    let middle = large.len() / 2 + large[large.len() / 2..].find("\n.").unwrap() + 1;
    let changed = |new: &str| format!("{}{new}{}", &large[..middle], &large[middle + 1..]);
    for (text, complaints) in [
        (format!("{small}{large}{small}0 0 0\n"), 0),
        (large.replace('\n', "\r\n"), 0),
        (format!("{small}{}{small}", changed(" .")), 0),
        (format!("{small}{}{small}", changed(".\n")), 1),
        (format!("{}{TWO}", changed("S")), 1),
        (format!("{}{TWO}", changed("")), 1),
        (format!("Input\n{small}{large}"), 1),
        (format!("{small}0 0 0\n{small}{large}"), 1),
        (format!("{small}{large}...\n{small}"), 1),
        (format!("{small}{}", &large[..middle]), 1),
    ] {
        let sandbox = Sandbox::new().with("a.in.gz", gzip(&text));
        let stream = sandbox.run("a.in.gz --json --jobs 1");
        assert_eq!(stream.stderr.matches("a.in.gz:").count(), complaints, "{}", stream.stderr);
        let printed = |run: Run| (run.code, (run.stdout + &run.stderr).replace("a.in.gz", "-"));
        let expected = printed(stream);
        for jobs in [1, 2, 7] {
            assert!(printed(sandbox.run_on(&format!("--json --jobs {jobs}"), &text)) == expected);
        }
    }
}

#[test]
fn answers_come_before_the_wait_for_more_input() {
    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command("--jobs 2").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let stdout = child.stdout.take().unwrap();
    let (sender, answers) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    // Also in the middle of the next dungeon, and once threads have started.
    let large = format!("1 1 2000000\nS{}E\n", ".".repeat(1_999_998));
    for (text, steps) in [
        ("1 1 2\nSE\n", 1),
        ("1 1 3\nS.E\n1 2 2\nS.\n", 2),
        ("E.\n", 1),
        (&large, 1_999_999),
        ("1 1 2\nSE\n", 1),
    ] {
        stdin.write_all(text.as_bytes()).unwrap();
        assert_eq!(
            answers.recv_timeout(Duration::from_secs(60)).unwrap(),
            format!("Escaped in {steps} minute(s).")
        );
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn flags_replace_their_own_markers() {
    let sandbox = Sandbox::new();
    sandbox.run_on("--from 0,0,1", "1 1 4\n...E\n").prints("Escaped in 2 minute(s).\n");
    sandbox.run_on("--to :,:,-2:", "1 1 4\nS..E\n").prints("Escaped in 2 minute(s).\n");
    sandbox
        .run_on("--from -1,:,: --to 0,0,1 --path", "1 1 2\n..\n")
        .prints("Escaped in 0 minute(s).\n(0,0,1)\n");
    sandbox.run_on("--from 0,0,0", "1 1 2\n..\n").ends(2, "no exit");
    assert_eq!(
        sandbox
            .run_on("--from 0,0,1", TWO)
            .ends(2, "dungeon 2 at line 6: the start (0,0,1) has no open cell"),
        "Escaped in 1 minute(s).\n"
    );
    assert_eq!(sandbox.run_on("--to 0,0,2", TWO).ends(2, "outside the grid"), "");
    sandbox.run_on("--open 0", TWO).ends(2, "--open is for");
}

#[cfg(unix)]
#[test]
fn file_names_stay_text() {
    let name = "a\"\x1b[31m\n<&.in";
    let sandbox = Sandbox::new().with(&format!("d/{name}"), BAD_SECOND);
    let json: serde_json::Value = serde_json::from_str(&sandbox.run("d --json").stdout).unwrap();
    assert_eq!(json["file"], format!("d/{name}"));
    for line in ["d --per-file", "check d", "test d"] {
        let run = sandbox.run(line);
        assert!(run.stderr.contains("d/a\"\\u{1b}[31m\\n<&.in:5:2"), "{run:?}");
        assert!(!run.stdout.contains('\x1b'));
    }
}

#[test]
fn the_manual_comes_from_the_definitions() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run("completions bash").success().contains("--max-cells"));
    assert!(sandbox.run("man").success().contains("dungeon\\-stress"));
    assert!(sandbox.run("man stress").success().contains("\\-\\-duration"));
    sandbox.run("man nothing").ends(2, "no command");
}

#[test]
fn a_developer_can_see_which_strategy_answered() {
    let sandbox = Sandbox::new().with("a.in", TWO);
    let mut command = sandbox.command("a.in");
    assert_eq!(Run::of(command.env("RUST_LOG", "debug")).success(), ANSWERS);
    Run::of(command.env("DUNGEON_LOG", "debug")).ends(0, "answered by Flood");
}
