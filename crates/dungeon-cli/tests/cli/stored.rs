//! What is printed or written for programs to read, which every later release must keep.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TWO, repository};
use crate::volumes::volume;

fn surroundings() -> Sandbox {
    Sandbox::new()
        .with("a.in", TWO)
        .with("scan.tif", volume("plain.tif"))
        .with("a.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n")
        .with("a.scen", "version 1\n0 a.map 3 2 0 0 2 0 4\n")
}

#[test]
fn json_keeps_its_fields() {
    let sandbox = surroundings();
    for (line, released) in [
        (
            "a.in --path",
            json!([
                {"file": "a.in", "case": 1, "line": 1, "size": [2, 1, 2], "steps": 2,
                 "path": [[0, 0, 0], [0, 0, 1], [1, 0, 1]]},
                {"file": "a.in", "case": 2, "line": 6, "size": [1, 1, 3], "steps": null, "path": null},
            ]),
        ),
        (
            "scan.tif --open 100,101 --from 0,1,0 --to -1,:,:",
            json!([{"file": "scan.tif", "case": 1, "line": null, "size": [2, 18, 67], "steps": 3}]),
        ),
        (
            "a.map --queries a.scen",
            json!([{"file": "a.map", "case": 1, "line": 2, "size": [1, 2, 3], "steps": 4}]),
        ),
    ] {
        let printed = sandbox.run(&format!("solve --json {line}")).success();
        let released = released.as_array().unwrap();
        assert_eq!(printed.lines().count(), released.len());
        for (printed, released) in printed.lines().zip(released) {
            let printed: Value = serde_json::from_str(printed).unwrap();
            for (name, value) in released.as_object().unwrap() {
                assert_eq!(printed.get(name), Some(value), "{line}: {name}");
            }
        }
    }
}

#[test]
fn a_field_keeps_its_bytes_and_opens_as_a_volume() {
    let sandbox = surroundings();
    sandbox.run("distances a.map --from 0,0,0 -o field.npy").success();
    let header = "{'descr': '<i4', 'fortran_order': False, 'shape': (2, 3), }";
    let mut released = b"\x93NUMPY\x01\x00\x76\x00".to_vec();
    released.extend(format!("{header:117}\n").bytes());
    released.extend([0i32, -1, 4, 1, 2, 3].iter().flat_map(|steps| steps.to_le_bytes()));
    assert_eq!(fs::read(sandbox.path("field.npy")).unwrap(), released);
    let answer = sandbox.run("field.npy --open 0.. --from 0,0,0 --to 0,0,2").success();
    assert_eq!(answer, "Escaped in 4 minute(s).\n");
}

/// A field in `tests/fields`. Version 3 wrote each from the raster or scan of the same name.
fn released_field(name: &str) -> Sandbox {
    let path = repository().join("crates/dungeon-cli/tests/fields").join(name);
    Sandbox::new().with("f.tif", fs::read(path).unwrap())
}

#[test]
fn a_tiff_field_of_version_3_keeps_its_values_its_spacing_and_its_place() {
    for (name, last_value, length) in [
        // Steps.
        ("pond.tif", "7", "Length 80.000000 meter\n"),
        // Lengths at a spacing of 4,3. The source's scale of heights is in its tags.
        ("pond-heights.tif", "25", "Length 8.000000\n"),
    ] {
        let sandbox = released_field(name);
        sandbox.run("f.tif").ends(2, "inf (33.3%)");
        let last = sandbox.run(&format!("f.tif --open {last_value} --from :,: --to 0,3"));
        last.prints("Escaped in 0 minute(s).\n");
        sandbox.run("f.tif --open 0.. --from 0,0 --to 2,0 --connectivity 8").prints(length);
        sandbox.run("distances f.tif --open 0.. --from 0,0 -o again.tif").success();
        sandbox.run("measure again.tif --open 0..").ends(0, " 40,40,30 ");
    }
    let stack = released_field("size-imagej.tif").run("measure f.tif --open 0.. --json").success();
    assert!(stack.contains("[2.0,0.25,0.33]") && stack.contains("micron"), "{stack}");
}

#[test]
fn a_warp_of_such_a_field_is_measured_by_its_new_place() {
    let sandbox = released_field("pond-heights-warped.tif");
    let run = sandbox.run("f.tif --open 0.. --from 0,0 --to 2,0 --connectivity 8");
    run.prints("Length 20.000000 meter\n");
    released_field("pond-cropped.tif").run("f.tif --open 0.. --from 0,0 --to 1,0").ends(0, "in 1 ");
}
