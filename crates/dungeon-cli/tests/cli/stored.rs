//! What is printed or written for programs to read, which every later release must keep.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, TWO};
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
