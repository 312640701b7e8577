//! `--straighten`, and `--within` outside `measure`.

use std::fs;

use crate::sandbox::Sandbox;

fn surroundings() -> Sandbox {
    Sandbox::new()
        .with("hall.in", "1 4 5\nS....\n.....\n.....\n....E\n\n0 0 0\n")
        .with("marsh.pgm", "P2 3 2 9  1 1 3  3 1 1\n")
        .with("core.pgm", "P2 3 3 1  1 1 1  1 0 1  1 0 1\n")
        .with("outline.pgm", "P2 3 3 1  0 0 0  1 1 1  1 1 1\n")
        .with("core.scen", "version 1\n0 core.pgm 3 3 0 2 2 2 6.0\n")
}

#[test]
fn a_straightened_route_is_its_corners_with_the_length_or_the_cost_of_their_lines() {
    let sandbox = surroundings();
    for (line, answer) in [
        ("hall.in --path", "Length 5.000000\n(0,0,0) -> (0,3,4)"),
        ("hall.in --connectivity 4 --spacing 4,1.25", "Length 13.000000"),
        ("marsh.pgm --weighted --from 0,0 --to 1,2", "Cost 2.236068"),
        ("core.pgm --open 1 --queries core.scen", "Length 4.828427"),
        ("core.pgm --open 1 --queries core.scen --corners avoid", "Length 6.000000"),
        (
            "hall.in --json",
            r#"{"file":"hall.in","case":1,"line":1,"size":[1,4,5],"steps":1,"length":5.0}"#,
        ),
    ] {
        sandbox.run(&format!("solve {line} --straighten")).prints(&format!("{answer}\n"));
    }
    sandbox.run("distances hall.in --straighten -o a.npy").ends(2, "--straighten");
}

#[test]
fn show_and_measure_straighten_too() {
    let sandbox = surroundings();
    let drawing = sandbox.run("show hall.in --straighten").success();
    assert!(drawing.contains("Length 5.000000"), "{drawing}");
    // The line enters six cells between its ends, and the legend has an arrow too.
    assert_eq!(drawing.matches(['→', '↓']).count(), 7, "{drawing}");
    sandbox
        .run("show hall.in --straighten -o a.png")
        .prints("hall.in, dungeon 1 (1x4x5): Length 5.000000\n");
    let tilted = "1 2 3\nS.#\n#.E\n";
    let sandbox = sandbox.with("tilted.in", tilted);
    for (flag, row) in [("", ["2.414214", "false"]), (" --straighten", ["2.236068", "true"])] {
        let table = sandbox.run(&format!("measure tilted.in{flag}")).success();
        let cells = Vec::from_iter(table.lines().last().unwrap().split_whitespace());
        assert_eq!([cells[8], cells[12]], row);
    }
}

#[test]
fn no_route_leaves_the_outline() {
    let sandbox = surroundings();
    let core = "core.pgm --open 1 --from 2,0";
    sandbox.run(&format!("solve {core} --to 2,2")).prints("Escaped in 6 minute(s).\n");
    let within = format!("{core} --within outline.pgm");
    sandbox.run(&format!("solve {within} --to 2,2")).prints("Trapped!\n");
    sandbox
        .run("solve core.pgm --open 1 --within outline.pgm --queries core.scen")
        .prints("Trapped!\n");
    assert!(sandbox.run(&format!("show {within} --to 2,2")).success().contains("Trapped!"));
    sandbox.run(&format!("distances {within} -o a.npy")).success();
    let file = fs::read(sandbox.path("a.npy")).unwrap();
    let field =
        file[file.len() - 36..].as_chunks().0.iter().map(|&bytes| i32::from_le_bytes(bytes));
    assert!(field.eq([-1, -1, -1, 1, -1, -1, 0, -1, -1]));
    sandbox.run("solve hall.in --within outline.pgm").ends(2, "the outline is of size 1x3x3");
    sandbox
        .run(&format!("distances {core} --within a.npy -o a.npy"))
        .ends(2, "would overwrite the input");
}
