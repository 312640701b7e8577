//! Any bytes as an ASCII grid, or as a file beside a raster. Chunks change nothing, and a field that
//! is written as a TIFF has the same cell sizes as its source.
#![no_main]

use std::fs;
use std::io::{Cursor, Read};

use dungeon_core::testing::opening;
use dungeon_core::{Error, Grid, Position, Solver, Volume};

const GRID: &[u8] = include_bytes!("../../crates/dungeon-core/tests/rasters/degrees-text.asc");
const TIFF: &[u8] = include_bytes!("../../crates/dungeon-core/tests/rasters/pond-baseline.tif");
const PICTURE: &[u8] = include_bytes!("../../crates/dungeon-core/tests/volumes/flat-palette.png");

thread_local! {
    static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap();
}

/// Reads a raster that has `bytes` beside it under the name `side`.
fn beside(name: &str, side: &str, bytes: &[u8]) -> Result<Volume, Error> {
    let [path, side] = FOLDER.with(|folder| [name, side].map(|name| folder.path().join(name)));
    fs::write(&side, bytes).unwrap();
    let reader = opening("0..").side_files_of([path]);
    let volume = match name {
        "a.asc" => reader.read_asc(GRID),
        "a.tif" => reader.read_tiff(Cursor::new(TIFF)),
        _ => reader.read_picture(Cursor::new(PICTURE)),
    };
    fs::remove_file(side).unwrap();
    volume
}

fn check_field(volume: Result<Volume, Error>) {
    let Ok(volume) = volume else { return };
    let spacing = volume.spacing().ok();
    let rows = volume.row_spacing().ok();
    let place = volume.georeference();
    if !(place.has_place() && place.fits_a_tiff() && volume.is_flat()) {
        return;
    }
    let open = Grid::from_fn(volume.grid().size(), |_| true).unwrap();
    let field = Solver::new()
        .distance_field(&open, Position::new(0, 0, 0))
        .unwrap();
    let mut file = Vec::new();
    field.write_tiff_at(&mut file, true, place).unwrap();
    let again = opening("0..").read_tiff(Cursor::new(file)).unwrap();
    assert_eq!(again.grid(), &open);
    assert_eq!(again.spacing().ok(), spacing);
    assert_eq!(
        again.row_spacing().ok().flatten().is_some(),
        rows.flatten().is_some()
    );
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reader = opening("0..").max_cells(1 << 12);
    match bytes.first() {
        Some(b'I' | b'M') => check_field(reader.read_tiff(Cursor::new(bytes))),
        Some(b'<') => {
            check_field(beside("a.tif", "a.tif.aux.xml", bytes));
            check_field(beside("a.png", "a.png.aux.xml", bytes));
        }
        Some(b'n' | b'N') => {
            let (start, rest) = bytes.split_at(bytes.len() / 2);
            let whole = reader.read_asc(bytes);
            let in_chunks = reader.read_asc(start.chain(rest));
            assert_eq!(format!("{whole:?}"), format!("{in_chunks:?}"));
            check_field(whole);
        }
        Some(b'0'..=b'9' | b'-') => check_field(beside("a.png", "a.wld", bytes)),
        _ => check_field(beside("a.asc", "a.prj", bytes)),
    }
});
