//! `--weighted`.

use std::fs;

use crate::sandbox::{Sandbox, TWO};
use crate::volumes::volume;

fn surroundings() -> Sandbox {
    Sandbox::new()
        .with("a.pgm", "P2 3 2 99  1 99 3  1 1 1\n")
        .with("a.scen", "version 1\n0 a.pgm 3 2 0 0 2 0 0\n0 a.pgm 3 2 0 0 2 1 0\n")
        .with("a.raw", [1, 255, 1, 1])
        .with("geo.tif", volume("special-geo.tif"))
        .with("oblong.tif", volume("special-geo-oblong.tif"))
        .with("a.in", TWO)
}

#[test]
fn the_values_are_costs() {
    let sandbox = surroundings();
    for (line, printed) in [
        ("a.pgm --from 0,0 --to 0,2", "Cost 5.000000"),
        ("a.pgm --from 0,0 --to 0,2 --connectivity 8 --spacing 3,4", "Cost 15.000000"),
        ("a.pgm --from 0,0 --to 0,2 --open 2..,0..=1 --jobs 1 --json", r#""steps":4,"cost":5.0}"#),
        ("a.pgm --from 0,1 --to 0,2 --open 3..", "Cost 51.000000"),
        ("a.pgm --queries a.scen", "Cost 5.000000\nCost 3.000000"),
        ("oblong.tif --from 0,0 --to 0,1 --spacing 1", "Cost 2.500000"),
        ("show a.pgm --from 0,0 --to 0,2 -o a.png", "Cost 5.000000"),
        ("show a.pgm --from 0,0 --to 1,0 -o a.svg", "Cost 1.000000"),
    ] {
        let output = sandbox.run(&format!("{line} --weighted")).success();
        assert!(output.trim_end().ends_with(printed), "{line}: {output}");
    }
    assert!(sandbox.picture("a.png").places_of([150, 85, 30]).len() > 100_000);
    assert!(sandbox.read("a.svg").contains("rgb(150,85,30)"));
    for (line, message) in [
        (
            "a.raw --shape 2,2 --dtype int8",
            "cell (0,1) has the negative cost -1; to make such cells rock",
        ),
        (
            "oblong.tif --from 0,0 --to 0,1",
            "not square on the map; give the size of a cell with --spacing",
        ),
        ("a.in", "hold no costs"),
        ("measure a.pgm", "take no costs"),
    ] {
        sandbox.run(&format!("{line} --weighted")).ends(2, message);
    }
}

#[test]
fn a_field_has_floats_and_keeps_the_tags_of_a_geotiff() {
    let sandbox = surroundings();
    sandbox.run("distances geo.tif --weighted --from 0,0 --max-distance 5 -o f.tif").success();
    let bytes = fs::read(sandbox.path("f.tif")).unwrap();
    let far = f32::INFINITY;
    assert!(bytes.ends_with([0.0, 2.5, far, 3.5, far, far].map(f32::to_le_bytes).as_flattened()));
    assert!(bytes.windows(8).any(|part| part == 500_000f64.to_le_bytes()));
}
