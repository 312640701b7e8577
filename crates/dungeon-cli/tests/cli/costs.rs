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
        ("oblong.tif --from 0,0 --to 1,0", "Cost 157.500000 meter x value"),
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
        ("a.in", "hold no costs"),
        ("measure a.pgm", "take no costs"),
    ] {
        sandbox.run(&format!("{line} --weighted")).ends(2, message);
    }
}

#[test]
fn a_field_has_floats_and_keeps_the_tags_of_a_geotiff() {
    let sandbox = surroundings();
    sandbox
        .run("distances geo.tif --weighted --from 0,0 --spacing 1 --max-distance 5 -o f.tif")
        .success();
    let bytes = fs::read(sandbox.path("f.tif")).unwrap();
    let far = f32::NAN;
    assert!(bytes.ends_with([0.0, 2.5, far, 3.5, far, far].map(f32::to_le_bytes).as_flattened()));
    assert!(bytes.windows(8).any(|part| part == 500_000f64.to_le_bytes()));
}

#[test]
fn walls_that_cost_the_largest_float_are_named_with_the_way_out() {
    let costs = [1.0, f32::MAX, f32::MAX, 1.0].map(f32::to_le_bytes);
    let sandbox = Sandbox::new().with("a.raw", costs.as_flattened());
    let line = "distances a.raw --shape 1,4 --dtype float32 --weighted --from 0,0 -o f.npy";
    let run = sandbox.run(line);
    assert!(!run.stderr.contains("spacing"), "{run:?}");
    run.ends(2, "if they are walls, make them rock with `--open 0..=1e30`");
    sandbox.run(&format!("{line} --open 0..=1e30")).success();
}
