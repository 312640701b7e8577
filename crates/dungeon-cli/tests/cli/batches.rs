//! The threads and the memory of `--queries`, `distances` and `show`.

use std::fs;

use crate::sandbox::Sandbox;

const COSTS: &str = "P2 3 2 99  1 99 3  1 1 1\n";

#[test]
fn distances_and_show_take_jobs_which_change_nothing() {
    let sandbox = Sandbox::new().with("a.pgm", COSTS);
    for (command, file) in [("distances", "a.npy"), ("show --to 0,2", "a.svg")] {
        let [one, four] = [1, 4].map(|jobs| {
            let flags = format!("--weighted --from 0,0 -o {file} --jobs {jobs}");
            sandbox.run(&format!("{command} a.pgm {flags}")).success();
            fs::read(sandbox.path(file)).unwrap()
        });
        assert_eq!(one, four);
    }
}

#[test]
fn json_has_the_steps_of_queries_whose_routes_are_not_printed() {
    let queries = "version 1\n0 a.pgm 3 2 0 0 2 0 0\n0 a.pgm 3 2 0 0 2 1 0\n";
    let sandbox = Sandbox::new().with("a.pgm", COSTS).with("a.scen", queries);
    for flags in ["--weighted", "--open 1,3 --spacing 2"] {
        let output = sandbox.run(&format!("a.pgm --queries a.scen --json {flags}")).success();
        assert!(output.contains(r#""steps":4,"#) && output.contains(r#""steps":3,"#), "{output}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn routes_for_queries_in_too_little_memory_are_printed_or_a_message() {
    const SIDE: usize = 100;
    const QUERIES: usize = 30_000;
    let rows = format!("{}\n", ".".repeat(SIDE)).repeat(SIDE);
    let map = format!("type octile\nheight {SIDE}\nwidth {SIDE}\nmap\n{rows}");
    let query = |nth: usize| {
        let [x, y] = [nth % 97, nth / 97 % 89];
        format!("0 a.map {SIDE} {SIDE} {x} {y} {} {} 0\n", x + 2, y + nth % 5)
    };
    let scenario = format!("version 1\n{}", String::from_iter((0..QUERIES).map(query)));
    let sandbox = Sandbox::new().with("a.map", map).with("a.scen", scenario);
    let run = |kilobytes: usize, flags: &str| {
        sandbox.shell(&format!("ulimit -v {kilobytes}; dungeon a.map -j 2 --path {flags}"))
    };
    let limits = (4_000..200_000).step_by(2_000);
    let limits = limits.skip_while(|&limit| run(limit, "--from 0,0 --to 1,1").code != Some(0));
    let mut successes = 0;
    for limit in limits.step_by(2).take(15) {
        let run = run(limit, "--queries a.scen");
        if run.code == Some(0) {
            assert_eq!(run.stdout.lines().count(), 2 * QUERIES);
            successes += 1;
        } else {
            run.ends(2, "out of memory");
        }
    }
    assert!(successes > 0);
}
