//! Hostile surroundings: little memory, a full disk, a closed pipe.

use crate::sandbox::Sandbox;

#[test]
fn a_header_over_the_limit_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run_on("", "3000 3000 3000\nS").ends(2, "at most 17179869184 cells (see --max-cells)");
    sandbox.run_on("--max-cells 3", "1 2 2\nS.\n.E\n").ends(2, "at most 3 cells");
    sandbox.run_on("--max-cells 4", "1 2 2\nS.\n.E\n").success();
    sandbox
        .run_on("--max-cells 18446744073709551615", "4294967296 4294967296 2\nS")
        .ends(2, "out of memory");
}

#[cfg(unix)]
#[test]
fn a_closed_pipe_ends_quietly() {
    let script = "(yes '1 1 2 SE' 2>/dev/null | dungeon; echo \"exit $?\" >&2) | head -n 1";
    let run = Sandbox::new().shell(script);
    assert_eq!(
        (run.stdout.as_str(), run.stderr.as_str()),
        ("Escaped in 1 minute(s).\n", "exit 0\n")
    );
    let script = "(dungeon gen --count 99999999 --seed 1; echo \"exit $?\" >&2) | head -n 1";
    assert_eq!(Sandbox::new().shell(script).stderr, "exit 0\n");
}

#[cfg(unix)]
#[test]
fn an_error_ends_an_endless_input() {
    Sandbox::new()
        .shell("yes '1 1 2 SE' 2>/dev/null | dungeon --from 9,9,9")
        .ends(2, "outside the grid");
}

#[cfg(target_os = "linux")]
mod linux {
    use crate::sandbox::{Sandbox, TWO, some_of};

    /// Runs `dungeon` on what `producer` prints, in 150 MB of address space.
    fn in_little_memory(producer: &str) -> crate::sandbox::Run {
        Sandbox::new()
            .shell(&format!("({producer}) 2>/dev/null | (ulimit -v 150000; dungeon --jobs 1)"))
    }

    #[test]
    fn a_full_disk_is_an_error() {
        let sandbox = Sandbox::new().with("a.in", TWO);
        for command in
            ["a.in", "check a.in", "show a.in", "gen --seed 1", "man", "completions fish"]
        {
            sandbox.shell(&format!("dungeon {command} > /dev/full")).ends(2, "No space left");
        }
    }

    #[test]
    fn a_header_alone_takes_little_memory() {
        for header in ["2500 2500 2500", "1 1 17000000000", "17000000000 1 1", "2 90000 90000"] {
            in_little_memory(&format!("printf '{header}\\nS'")).ends(2, "the file ends early");
        }
    }

    #[test]
    fn memory_that_cannot_be_had_is_a_message() {
        in_little_memory("echo 1 1000000000 16; yes ................")
            .ends(2, "error: -: out of memory");
    }

    /// From the least memory in which the command starts, up to enough for the whole route.
    #[test]
    fn a_route_in_too_little_memory_is_a_message_at_every_limit() {
        let sandbox = Sandbox::new().with("small.in", TWO);
        sandbox.shell("dungeon gen --family snake --size 99,99,99 --seed 1 > long.in").success();
        let run = |kilobytes: usize, file: &str| {
            sandbox.shell(&format!("ulimit -v {kilobytes}; dungeon -j 1 --path {file} >/dev/null"))
        };
        let limits = (4_000..200_000).step_by(200);
        let limits = limits.skip_while(|&limit| run(limit, "small.in").code != Some(0));
        for (refusals, limit) in limits.enumerate() {
            match run(limit, "long.in") {
                run if run.code == Some(0) => return assert!(refusals > 0),
                run => run.ends(2, "out of memory"),
            };
        }
        panic!("no limit was enough");
    }

    #[test]
    fn endless_space_takes_no_memory() {
        let filler = |character| format!("head -c 160000000 /dev/zero | tr '\\0' '{character}'");
        let producer = format!("echo 1 1 2; {}; printf S; {}; echo E", filler("\\n"), filler(" "));
        in_little_memory(&producer).prints("Escaped in 1 minute(s).\n");
    }

    #[test]
    fn thin_shapes_take_memory_in_proportion() {
        for (size, steps) in some_of([
            ("4000,4000,1", 7998),
            ("16000000,1,1", 15_999_999),
            ("1,1,16000000", 15_999_999),
        ]) {
            let answer =
                in_little_memory(&format!("dungeon gen --family open --size {size} --seed 1"))
                    .success();
            assert_eq!(answer, format!("Escaped in {steps} minute(s).\n"));
        }
    }
}
