//! Maps in their own units, and their fields.

use std::fs;

use crate::sandbox::{Sandbox, gzip, repository};
use crate::volumes::volume;

/// Round the pond: down, diagonally, across, and up again. Each cell costs 2.
const ACROSS: &str = "--from 0,0 --to 0,3";
const ROUND_THE_POND: &str = "Cost 420.000000 meter x value\n";

pub fn raster(name: &str) -> Vec<u8> {
    fs::read(repository().join("crates/dungeon-core/tests/rasters").join(name)).unwrap()
}

fn with_rasters(names: &str) -> Sandbox {
    names.split(' ').fold(Sandbox::new(), |sandbox, name| sandbox.with(name, raster(name)))
}

#[test]
fn a_map_is_measured_on_the_ground_unless_flags_say_otherwise() {
    let sandbox = with_rasters("pond.tif");
    for (flags, printed) in [
        ("--weighted", ROUND_THE_POND),
        ("--weighted --connectivity 4", "Cost 500.000000 meter x value\n"),
        ("--weighted --spacing 4,3", "Cost 42.000000\n"),
        ("--weighted --spacing 1 --connectivity 4", "Cost 14.000000\n"),
        ("--open 2", "Escaped in 7 minute(s).\n"),
        ("--open 2 --connectivity 8", "Length 210.000000 meter\n"),
        ("--weighted --json", "\"cost\":420.0,\"unit\":\"meter\"}\n"),
        ("--open 2 --json", "\"steps\":7}\n"),
    ] {
        let output = sandbox.run(&format!("pond.tif {ACROSS} {flags}")).success();
        assert!(output.ends_with(printed), "{flags}: {output}");
    }
}

#[test]
fn every_command_measures_degrees_in_metres_or_asks_for_a_spacing() {
    let sandbox = with_rasters("degrees.tif sheared.tif")
        .with("a.scen", "version 1\n0 degrees.tif 4 3 0 0 0 2 0\n");
    for line in [
        "degrees.tif --from 0,0 --to 2,0",
        "degrees.tif --queries a.scen",
        "show degrees.tif --from 0,0 --to 2,0",
        "show degrees.tif --from 0,0 --to 2,0 -o a.png",
    ] {
        sandbox.run(&format!("{line} --weighted")).ends(0, "Cost 111221");
    }
    let field = sandbox.run("distances degrees.tif --weighted --from 0,0 -o f.tif");
    field.prints("f.tif: costs in meter x value\n");
    sandbox.run("f.tif --open 111221..=111222 --from :,: --to 2,0").ends(0, "Escaped in 0");
    for line in ["measure degrees.tif --open 2", "sheared.tif --weighted --from 0,0 --to 2,0"] {
        assert_eq!(sandbox.run(line).ends(2, "--spacing"), "");
        sandbox.run(&format!("{line} --spacing 1")).success();
    }
}

#[test]
fn a_table_has_a_unit_only_where_a_file_names_one() {
    let sandbox = with_rasters("pond.tif").with("a.tif", volume("flat.tif"));
    let measure = |line: &str| sandbox.run(&format!("measure --open 2,100 {line}"));
    for (flag, heading, ending) in [
        ("", " unit\n", " meter\n"),
        ("--csv", ",unit\n", ",meter\n"),
        ("--json", "unit", "\"meter\"}\n"),
    ] {
        let printed = measure(&format!("pond.tif a.tif {flag}")).success();
        assert!(printed.contains(heading) && printed.matches(ending).count() == 2, "{printed}");
        assert!(!measure(&format!("pond.tif --spacing 1 {flag}")).success().contains("unit"));
    }
    measure("a.tif pond.tif --csv").ends(0, "pond.tif: its lengths are in meter");
}

#[test]
fn side_files_count_beside_a_packed_raster_too() {
    let line = format!("a.tif.gz --weighted {ACROSS}");
    let packed = || Sandbox::new().with("a.tif.gz", gzip(raster("pond-mask.tif")));
    packed().run(&line).ends(2, "negative cost");
    for name in ["a.tif.msk", "a.tif.gz.msk"] {
        packed().with(name, raster("pond-mask.tif.msk")).run(&line).prints(ROUND_THE_POND);
    }
    packed().with("a.tif.msk", volume("flat.tif")).run(&line).ends(2, "mask is of another size");
    let text = Sandbox::new()
        .with("a.ASC.gz", gzip(raster("pond-text.asc")))
        .with("a.ASC.aux.xml", raster("pond-text.asc.aux.xml"))
        .with("a.PRJ", raster("pond-text.prj"));
    text.run(&format!("a.ASC.gz --weighted {ACROSS}")).prints(ROUND_THE_POND);
}

#[test]
fn nodata_of_a_picture_with_a_palette_is_an_index() {
    let band =
        |part| format!("<PAMDataset><PAMRasterBand band='1'>{part}</PAMRasterBand></PAMDataset>");
    let sandbox = Sandbox::new().with("a.png", volume("flat-palette.png"));
    let sandbox = sandbox.with("a.png.aux.xml", band("<NoDataValue>0</NoDataValue>"));
    sandbox.run("a.png").ends(2, "the file holds 0 (40.0%), and nodata");
    sandbox.with("a.png.aux.xml", band("<Scale>2</Scale>")).run("a.png").ends(2, "gdal_translate");
}

#[test]
fn a_field_on_a_map_has_nan_and_no_description() {
    let sandbox = with_rasters("pond.tif");
    for flags in ["--open 2", "--weighted", "--open 2 --spacing 3,4"] {
        sandbox.run(&format!("distances pond.tif {flags} --from 0,0 -o f.tif")).success();
        let bytes = fs::read(sandbox.path("f.tif")).unwrap();
        let values =
            bytes[bytes.len() - 48..].as_chunks().0.iter().copied().map(f32::from_le_bytes);
        assert_eq!(values.filter(|value| value.is_nan()).count(), 4);
        let text = String::from_utf8_lossy(&bytes);
        assert!(text.contains("nan\0") && !text.contains("ImageJ") && !text.contains("shape"));
    }
    let sandbox = with_rasters("pond-text.asc").with("pond-text.prj", "Projection ALBERS");
    let run = sandbox.run("distances pond-text.asc --weighted --from 0,0 -o f.tif");
    run.ends(0, "cannot state its coordinate system");
}

#[test]
fn a_field_is_not_written_where_an_old_world_file_would_place_it() {
    let sandbox = with_rasters("pond.tif").with("a.pgm", "P2 2 1 1 1 1").with("f.tfw", "old");
    sandbox.run("distances a.pgm --weighted --from 0,0 -o f.tif").ends(2, "f.tfw would give");
    assert!(!sandbox.path("f.tif").exists());
    let placed = sandbox.run("distances pond.tif --weighted --from 0,0 -o f.tif");
    assert!(placed.code == Some(0) && !placed.stderr.contains("f.tfw"), "{placed:?}");
}

#[test]
fn a_field_takes_the_side_files_of_the_old_one_with_it() {
    let sides = ["f.tif.aux.xml", "f.tif.ovr", "f.tif.MSK"];
    let add = |sandbox: Sandbox, name| sandbox.with(name, "old");
    let sandbox =
        sides.into_iter().chain(["f.tif", "f.aux.xml"]).fold(with_rasters("pond.tif"), add);
    let left = || sides.iter().filter(|name| sandbox.path(name).exists()).count();
    sandbox.run("distances pond.tif --weighted --from 0,1 -o f.tif").ends(2, "no open cell");
    assert_eq!(left(), 3);
    sandbox.run("distances pond.tif --weighted --from 0,0 -o f.tif").success();
    assert!(left() == 0 && sandbox.path("f.aux.xml").exists());

    let sandbox = Sandbox::new()
        .with("a.tif.gz", gzip(raster("pond-mask.tif")))
        .with("a.tif.msk", raster("pond-mask.tif.msk"));
    sandbox
        .run("distances a.tif.gz --weighted --from 0,0 -o a.tif")
        .ends(2, "may belong to a.tif.gz");
    assert!(sandbox.path("a.tif.msk").exists());
}
