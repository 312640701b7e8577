//! Odd things in folders, and files that are replaced or cut short.

use std::fs;
use std::os::unix::fs::MetadataExt;

use crate::sandbox::{ANSWERS, Sandbox, TWO};

#[test]
fn what_cannot_be_read_in_a_folder_is_named_with_its_cause() {
    let sandbox = Sandbox::new().with("d/z.in", TWO);
    let script =
        "mkfifo d/pipe.in d/other; ln -s gone d/link.in; ln -s gone d/stale; ln -s . d/loop";
    sandbox.shell(script).success();
    for command in ["solve", "check", "test"] {
        let run = sandbox.run(&format!("{command} d"));
        let errors: Vec<&str> = run.stderr.lines().take(3).collect();
        let expected = [
            "error: d/link.in: cannot follow this link: No such file or directory (os error 2)",
            "error: d/loop: this link leads back to a folder above it",
            "error: d/pipe.in: not a plain file",
        ];
        assert_eq!((run.code, errors), (Some(2), expected.into()));
    }
    assert_eq!(sandbox.run("d").stdout, ANSWERS);
}

/// Root may read anything, so it runs the command as nobody.
#[test]
fn a_folder_that_cannot_be_listed_is_named_with_its_cause() {
    let sandbox = Sandbox::new().with("d/d/a.in", TWO);
    let script = if sandbox.path("d").metadata().unwrap().uid() == 0 {
        "chmod 755 .; chmod 0 d/d; cp \"$(command -v dungeon)\" .; setpriv --reuid 65534 \
         ./dungeon d"
    } else {
        "chmod 0 d/d; dungeon d"
    };
    let run = sandbox.shell(script);
    sandbox.shell("chmod 755 d/d").success();
    run.ends(2, "error: d/d: Permission denied");
}

const WRITERS: [(&str, &str); 3] = [
    ("a.in --out-dir .", "a.out"),
    ("distances a.in --case 1 -o a.npy", "a.npy"),
    ("show a.in --case 1 -o a.svg", "a.svg"),
];

#[test]
fn a_replaced_file_keeps_its_permissions() {
    for (line, name) in WRITERS {
        for mode in [0o600, 0o664] {
            let sandbox = Sandbox::new().with("a.in", TWO).with(name, "old");
            sandbox.shell(&format!("chmod {mode:o} {name}; dungeon {line}")).success();
            let metadata = sandbox.path(name).metadata().unwrap();
            assert_eq!((metadata.mode() & 0o777, metadata.len() > 3), (mode, true), "{line}");
        }
    }
}

#[test]
fn an_input_or_a_read_only_file_is_never_replaced() {
    for (line, name) in WRITERS {
        let sandbox = Sandbox::new().with("a.in", TWO).with(name, "old");
        sandbox.shell(&format!("chmod 444 {name}; dungeon {line}")).ends(2, "read-only");
        assert_eq!(sandbox.read(name), "old");
        sandbox
            .shell(&format!("ln -sf a.in {name}; dungeon {line}"))
            .ends(2, "overwrite the input");
        assert_eq!(sandbox.read("a.in"), TWO);
    }
    let sandbox = Sandbox::new().with("a.in", TWO).with("b.in", TWO).with("b.out", TWO);
    sandbox.run("a.in b.in b.out --out-dir .").ends(2, "overwrite the input b.out");
    assert!(!sandbox.path("a.out").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_memory_or_file_size_is_an_error_that_leaves_no_file() {
    let sandbox = Sandbox::new();
    sandbox.shell("dungeon gen --family maze --size 1,61,61 --seed 1 > a.in").success();
    let files = || fs::read_dir(sandbox.path("")).unwrap().count();
    for name in ["a.png", "a.svg"] {
        let run =
            |limit: &str| sandbox.shell(&format!("ulimit {limit}; dungeon show a.in -o {name}"));
        run("-f 1").ends(2, "File too large");
        let starts = |limit: &String| {
            sandbox.shell(&format!("ulimit {limit}; dungeon a.in")).code == Some(0)
        };
        let limits = (4_000..200_000).step_by(1000).map(|kilobytes| format!("-v {kilobytes}"));
        for run in limits.skip_while(|limit| !starts(limit)).map(|limit| run(&limit)) {
            if run.code == Some(0) {
                break;
            }
            run.ends(2, "error: ");
            assert_eq!(files(), 1);
        }
        fs::remove_file(sandbox.path(name)).unwrap();
    }
}

#[test]
fn a_link_is_written_through() {
    for (line, name) in WRITERS {
        for target in ["old", "new"] {
            let sandbox = Sandbox::new().with("a.in", TWO).with("d/old", "old");
            let links = format!("ln -s d/hop {name}; ln -s {target} d/hop");
            sandbox.shell(&format!("{links}; dungeon {line}")).success();
            assert!(sandbox.path(name).is_symlink() && sandbox.path("d/hop").is_symlink());
            assert!(fs::read(sandbox.path("d").join(target)).unwrap().len() > 3, "{line}");
        }
    }
    let sandbox = Sandbox::new().with("a.in", TWO);
    sandbox.shell("ln -s a.out a.out; dungeon a.in --out-dir .").ends(2, "symbolic links");
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_leaves_no_hidden_file_and_spares_the_old_one() {
    use std::io::Write;
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let sandbox = Sandbox::new().with("o/a.out", "old");
        sandbox.shell("mkfifo a.in").success();
        let mut child = Command::new("env")
            .args(["--default-signal", crate::sandbox::BINARY, "a.in", "--out-dir", "o"])
            .current_dir(sandbox.path(""))
            .spawn()
            .unwrap();
        let mut pipe = fs::File::create(sandbox.path("a.in")).unwrap();
        pipe.write_all(b"1 1 2\nSE\n").unwrap();
        let files = || fs::read_dir(sandbox.path("o")).unwrap().count();
        while files() == 1 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!((files(), sandbox.read("o/a.out")), (1, "old".to_owned()));
    }
}
