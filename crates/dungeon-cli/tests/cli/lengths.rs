//! Diagonals, spacings, several ends and limited fields.

use std::fs;

use crate::sandbox::Sandbox;

fn surroundings() -> Sandbox {
    Sandbox::new()
        .with("a.in", "2 2 2\nS#\n##\n\n##\n#E\n\n0 0 0\n")
        .with("b.in", "1 2 3\nS#E\n...\n")
        .with("b.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
        .with("b.scen", "version 1\n0 b.map 3 2 0 0 2 0 4.0\n")
}

#[test]
fn the_rule_decides_the_answer() {
    let sandbox = surroundings();
    for (line, answer) in [
        ("a.in --connectivity 18", "Trapped!"),
        ("a.in --connectivity 26", "Length 1.732051"),
        ("a.in --connectivity 26 --corners avoid", "Trapped!"),
        ("a.in --connectivity 26 --spacing 2,3,6 --path", "Length 7.000000\n(0,0,0) -> (1,1,1)"),
        ("a.in --connectivity 26 --spacing 1e-6", "Length 0.000001732051"),
        ("a.in --connectivity 26 --spacing 1e-20", "Length 1.73205081e-20"),
        ("b.in --connectivity 4 --corners cut", "Escaped in 4 minute(s)."),
        ("b.in --spacing 10,1", "Length 22.000000"),
        ("b.in --connectivity 8", "Length 2.828427"),
        ("b.map --from 0,0 --to 0,2 --connectivity 8", "Length 4.000000"),
        ("b.map --from 0,0 --to 0,2 --connectivity 8 --corners cut", "Length 2.828427"),
        ("b.in --from 0,0 --from 0,1 --from 1,1 --to 0,1: --to 0,1", "Escaped in 2 minute(s)."),
    ] {
        assert_eq!(sandbox.run(line).success().trim_end(), answer, "{line}");
    }
    for (line, reason) in [
        ("a.in --connectivity 8", "for a 2D grid"),
        ("a.in --spacing 1,2", "each of the 3 axes"),
        ("a.in --connectivity 7", "6, 18 or 26"),
        ("a.in --spacing 1,0,1", "positive and finite"),
        ("a.in --spacing -1", "positive and finite"),
        ("distances a.in --max-distance -1 -o f.npy", "from 0 up"),
    ] {
        sandbox.run(line).ends(2, reason);
    }
}

#[test]
fn json_adds_the_length_and_the_published_one() {
    for (line, ending) in [
        ("a.in --connectivity 18", r#""steps":null,"length":null}"#),
        (
            "a.in --connectivity 26 --spacing 2,3,6 --path",
            r#""steps":1,"length":7.0,"path":[[0,0,0],[1,1,1]]}"#,
        ),
        (
            "b.map --queries b.scen --connectivity 8",
            r#""steps":4,"length":4.0,"published_length":4.0}"#,
        ),
        ("b.map --queries b.scen", r#""steps":4}"#),
    ] {
        let printed = surroundings().run(&format!("{line} --json")).success();
        assert!(printed.trim_end().ends_with(ending), "{printed}");
    }
}

#[test]
fn fields_of_lengths_and_tiffs_are_floats_with_infinity() {
    let sandbox = surroundings();
    let far = f32::INFINITY;
    let root = 2f32.sqrt();
    for (options, name, expected) in [
        ("--connectivity 8", "f.npy", [0.0, far, 2.0 * root, 1.0, root, 1.0 + root]),
        ("--connectivity 8 --max-distance 2", "f.tif", [0.0, far, far, 1.0, root, far]),
        ("--max-distance 2.5", "f.tif", [0.0, far, far, 1.0, 2.0, far]),
        ("--spacing 0.5 --from 0,0 --from 0,2", "f.npy", [0.0, far, 0.0, 0.5, 1.0, 0.5]),
    ] {
        sandbox.run(&format!("distances b.in {options} -o {name}")).success();
        let bytes = fs::read(sandbox.path(name)).unwrap();
        assert!(bytes.ends_with(expected.map(f32::to_le_bytes).as_flattened()), "{options}");
    }
}

#[test]
fn pictures_draw_diagonals_as_lines() {
    let sandbox = surroundings();
    sandbox.run("show b.in --connectivity 8").ends(0, "Length 2.828427\n\nlevel 0\nS # E\n. ↗ .\n");
    sandbox.run("show b.in --connectivity 8 -o a.svg").success();
    assert!(sandbox.read("a.svg").contains("l9 -9"));
    sandbox.run("show b.in --connectivity 8 -o a.png").success();
    let route = sandbox.picture("a.png").places_of([0, 140, 255]).len();
    assert!((3000..12_000).contains(&route), "two filled squares would have 230,000, not {route}");
}

#[test]
fn a_picture_takes_two_spacings_and_not_three() {
    let sandbox = Sandbox::new().with("a.pgm", "P2 2 1 1 0 0\n");
    let ends = "--from 0,0 --to 0,1";
    sandbox.run(&format!("a.pgm --open 0 {ends} --spacing 2,3")).prints("Length 3.000000\n");
    for line in [
        &format!("solve {ends}"),
        &format!("show {ends}"),
        "distances --from 0,0 -o a.npy",
        "measure",
    ] {
        sandbox
            .run(&format!("{line} a.pgm --open 0 --spacing 1,2,3"))
            .ends(2, "each of the 2 axes");
    }
}
