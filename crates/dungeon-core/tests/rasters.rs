//! Maps as GDAL writes them (see `rasters/write_maps.py`), and what is saved beside them.

use std::fs::{self, File};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use dungeon_core::testing::opening;
use dungeon_core::{
    AnyField, Error, Grid, Metric, Moves, Position, Question, Size, Solver, Volume, VolumeReader,
};
use tempfile::TempDir;

const HEADER: &str = "ncols 4\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 5\n";
const VALUES: &str = "2 9 9 2\n2 9 9 2\n2 2 2 2\n";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/rasters").join(name)
}

fn costs() -> VolumeReader {
    VolumeReader::new().weighted(true)
}

fn read(reader: VolumeReader, path: &Path) -> Result<Volume, Error> {
    let reader = reader.side_files_of([path]);
    let file = File::open(path)?;
    match path.extension().unwrap().to_str() {
        Some("tif") => reader.read_tiff(file),
        Some("asc") => reader.read_asc(file),
        _ => reader.read_picture(file),
    }
}

/// A copy of a fixture as `a.ENDING`, with other files beside it.
fn with_sides(name: &str, sides: &[(&str, &str)]) -> Result<Volume, Error> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a").with_extension(Path::new(name).extension().unwrap());
    fs::copy(fixture(name), &path).unwrap();
    for (name, text) in sides {
        fs::write(folder.path().join(name), text).unwrap();
    }
    read(costs(), &path)
}

fn pond() -> Grid {
    let is_land = |cell: Position| cell.row() == 2 || cell.column().is_multiple_of(3);
    Grid::from_costs(Size::new(1, 3, 4), |cell| if is_land(cell) { 2.0 } else { f64::NAN }).unwrap()
}

/// A field of `volume` as a TIFF, read back.
fn field_of(volume: &Volume) -> Volume {
    let question = Question::field(Position::new(0, 0, 0), f64::INFINITY).by(Metric::Steps);
    let Ok(AnyField::Steps(field)) = Solver::new().answer(volume.grid(), &question) else {
        panic!()
    };
    let mut file = Vec::new();
    field.write_tiff_at(&mut file, true, volume.georeference()).unwrap();
    opening("0..").read_tiff(Cursor::new(file)).unwrap()
}

/// On a raster in degrees with no rock, from the first cell.
fn metres(volume: &Volume, to: Position) -> f64 {
    let open = Grid::from_fn(volume.grid().size(), |_| true).unwrap();
    let rows = volume.row_spacing().unwrap().expect("it is in degrees");
    let question = Question::between(Position::new(0, 0, 0), to, false);
    let question = question.by(Metric::Length(Moves::new())).with_row_spacing(Some(&rows));
    Solver::new().answer(&open, &question).unwrap().length().unwrap()
}

#[test]
fn every_way_of_saving_gives_the_same_map() {
    let paths = fs::read_dir(fixture("")).unwrap().map(|entry| entry.unwrap().path());
    let is_pond = |path: &PathBuf| {
        let name = path.file_name().unwrap().to_str().unwrap();
        name.starts_with("pond")
            && [".tif", ".png", ".bmp", ".asc"].iter().any(|end| name.ends_with(end))
    };
    let ponds = Vec::from_iter(paths.filter(is_pond));
    assert_eq!(ponds.len(), 11);
    let place = field_of(&read(costs(), &fixture("pond-baseline.tif")).unwrap());
    for path in ponds {
        let volume = read(costs(), &path).unwrap();
        assert_eq!(volume.grid(), &pond(), "{path:?}");
        assert_eq!(read(opening("2"), &path).unwrap().grid().open_cells(), 8, "{path:?}");
        assert_eq!(volume.spacing().unwrap(), Some([40.0, 40.0, 30.0]), "{path:?}");
        assert!(volume.warnings().is_empty() && volume.georeference().fits_a_tiff(), "{path:?}");
        let listed = read(VolumeReader::new(), &path).unwrap_err().to_string();
        assert!(listed.contains("holds 2 (66.7%), and nodata"), "{path:?}: {listed}");

        // All but the notation of the coordinate system must be the same.
        let place_of = |volume: &Volume| {
            format!("{:?}", volume.georeference()).split("system").next().unwrap().to_owned()
        };
        let field = field_of(&volume);
        assert_eq!(place_of(&field), place_of(&place), "{path:?}");
        assert_eq!((field.grid().open_cells(), field.unit()), (8, Some("meter")), "{path:?}");
    }
}

#[test]
fn a_field_keeps_any_place() {
    for name in ["turned", "sheared", "feet", "mollweide", "degrees-point", "mars", "gcps"] {
        let volume = read(costs(), &fixture(&format!("{name}.tif"))).unwrap();
        assert_eq!(field_of(&volume).georeference(), volume.georeference(), "{name}");
    }
}

#[test]
fn a_cell_has_its_size_and_unit_on_any_flat_map() {
    for (name, unit) in [("turned", "meter"), ("feet", "US survey foot"), ("mollweide", "meter")] {
        let volume = read(costs(), &fixture(&format!("{name}.tif"))).unwrap();
        let [_, height, width] = volume.spacing().unwrap().unwrap();
        assert!((height - 40.0).abs() < 1e-9 && (width - 30.0).abs() < 1e-9, "{name}");
        assert_eq!(volume.unit(), Some(unit));
    }
}

#[test]
fn degrees_give_metres_on_the_ellipsoid() {
    // From PROJ's geodesics: three moves along 49.875° north, and from there to 49.375°.
    const EAST: f64 = 107_822.01;
    const SOUTH: f64 = 55_610.914;
    for name in ["degrees.tif", "degrees-point.tif", "grads.tif", "degrees-text.asc"] {
        let volume = read(costs(), &fixture(name)).unwrap();
        for volume in [&volume, &field_of(&volume)] {
            assert!((metres(volume, Position::new(0, 0, 3)) / EAST - 1.0).abs() < 1e-5, "{name}");
            assert!((metres(volume, Position::new(0, 2, 0)) / SOUTH - 1.0).abs() < 1e-6, "{name}");
            assert!(volume.spacing().is_err() && volume.unit() == Some("meter"));
        }
    }
    let poles = read(costs(), &fixture("poles.tif")).unwrap();
    assert!(metres(&poles, Position::new(0, 0, 3)) < 1e-6);
}

#[test]
fn what_cannot_be_measured_is_read_but_has_no_spacing() {
    for (name, cause) in [
        ("sheared.tif", "sheared"),
        ("degrees-turned.tif", "sheared"),
        ("mars.tif", "not on the Earth"),
        ("mars-text.asc", "not on the Earth"),
        ("other-pole.tif", "another pole"),
        ("no-system.tif", "may be in degrees"),
        ("gcps.tif", "control points"),
    ] {
        let volume = read(costs(), &fixture(name)).unwrap();
        for volume in [&volume, &field_of(&volume)] {
            assert_eq!(volume.row_spacing().unwrap(), None, "{name}");
            let message = volume.spacing().unwrap_err().to_string();
            assert!(message.contains(cause), "{name}: {message}");
        }
    }
    for (place, cause) in
        [("0,0.6,0.8,9,0.8,-0.6", "east and west"), ("0,1,0,99,0,-1", "past a pole")]
    {
        let aux = format!("<PAMDataset><GeoTransform>{place}</GeoTransform></PAMDataset>");
        let volume = with_sides("degrees.tif", &[("a.tif.aux.xml", &aux)]).unwrap();
        assert!(volume.spacing().unwrap_err().to_string().contains(cause), "{place}");
    }
}

/// The order is what GDAL 3.10 gives for these files.
#[test]
fn side_files_count_in_the_order_of_gdal() {
    let aux = "<PAMDataset><GeoTransform>0,5,0,0,0,-5</GeoTransform><PAMRasterBand band='1'>\
        <NoDataValue>2</NoDataValue><Offset>1</Offset></PAMRasterBand></PAMDataset>";
    let world = "\u{feff}7,0\r\n0\r\n0\r\n-7\r\n0\r\n0\r\n";
    let other_world = "8\n0\n0\n-8\n0\n0\n";
    for (name, sides, width, open, cost) in [
        ("pond.tif", &[("a.tif.aux.xml", aux), ("a.tfw", world)][..], 5.0, 4, None),
        ("pond.tif", &[("a.tif.aux.xml", ""), ("a.tfw", world)], 30.0, 8, Some(2.0)),
        ("pond-scaled.tif", &[("a.tif.aux.xml", aux)], 5.0, 12, Some(24.0)),
        ("pond-baseline.tif", &[("a.TFW", world), ("a.wld", other_world)], 7.0, 12, Some(23.0)),
        ("pond-baseline.tif", &[("a.tifw", world), ("a.wld", other_world)], 7.0, 12, Some(23.0)),
        ("pond-picture.png", &[("a.png.aux.xml", aux), ("a.pgw", world)], 7.0, 8, Some(3.0)),
        ("pond-picture.png", &[("a.png.aux.xml", aux)], 5.0, 8, Some(3.0)),
        ("pond-picture.png", &[("a.wld", world)], 7.0, 8, Some(2.0)),
        ("pond-bitmap.bmp", &[("a.bmp.aux.xml", aux), ("a.bpw", world)], 7.0, 4, None),
        ("pond-text.asc", &[("a.asc.aux.xml", aux), ("a.wld", world)], 30.0, 8, Some(24.0)),
    ] {
        let volume = with_sides(name, sides).unwrap();
        let grid = volume.grid();
        assert_eq!(
            (volume.spacing().unwrap().unwrap()[2], grid.open_cells(), grid.cost([0; 3].into())),
            (width, open, cost),
            "{name} {sides:?}"
        );
    }
}

#[test]
fn a_side_file_that_cannot_be_used_is_named() {
    for (name, text) in [
        ("a.tif.aux.xml", "<PAMDataset><SRS>"),
        ("a.tif.aux.xml", "<PAMDataset><GeoTransform>1,2</GeoTransform></PAMDataset>"),
        ("a.tif.aux.xml.gz", ""),
        ("a.tfw", "30\n0\n0\n"),
        ("a.tif.msk", "no TIFF"),
    ] {
        let message = with_sides("pond-baseline.tif", &[(name, text)]).unwrap_err().to_string();
        assert!(message.starts_with(&format!("{name} beside it")), "{message}");
    }
}

#[test]
fn a_coordinate_system_is_understood_in_each_notation() {
    let version_2 = r#"COMPOUNDCRS["a ""b""", PROJCRS["c", BASEGEOGCRS["d", ID["EPSG", 4326]],
        CS[Cartesian, 2], AXIS["x", east, LENGTHUNIT["ft", 0.3048]]], VERTCRS["e"]]"#;
    let deep = "A[".repeat(100_000);
    for (text, unit, is_kept) in [
        (version_2, Ok(Some("foot")), true),
        (
            r#"PROJCS["a",UNIT["Foot_US",0.3048006096012192]],VERTCS["b"]"#,
            Ok(Some("US survey foot")),
            true,
        ),
        (r#"LOCAL_CS["a",UNIT["furlong",201.168]]"#, Ok(None), true),
        ("Projection UTM\r\nZone 32\r\nDatum WGS84\r\nUnits METERS\r\n", Ok(Some("meter")), true),
        ("Projection ALBERS\nDatum NAD83\nUnits METERS\n", Ok(Some("meter")), false),
        ("epsg:32632", Ok(Some("meter")), true),
        ("", Ok(None), true),
        ("+proj=longlat", Err(()), false),
        (&deep, Err(()), false),
    ] {
        let volume = with_sides("pond-text.asc", &[("a.prj", text)]).unwrap();
        let unit_of = |volume: &Volume| volume.spacing().map(|_| volume.unit()).map_err(drop);
        assert_eq!(
            (unit_of(&volume), volume.georeference().fits_a_tiff()),
            (unit, is_kept),
            "{text:.80}"
        );
        if is_kept {
            assert_eq!(unit_of(&field_of(&volume)), unit, "{text}");
        }
    }
    let old = "Projection GEOGRAPHIC\nDatum NAD83\nZunits NO\nUnits DD\nXshift 0.0\nParameters\n";
    let volume = with_sides("degrees-text.asc", &[("a.prj", old)]).unwrap();
    assert!(field_of(&volume).row_spacing().unwrap().is_some());
}

#[test]
fn a_field_measures_as_its_source_where_a_unit_contradicts_the_code() {
    let in_grads = r#"GEOGCS["a",UNIT["grad",0.015707963267949],AUTHORITY["EPSG","4326"]]"#;
    let volume = with_sides("degrees-text.asc", &[("a.prj", in_grads)]).unwrap();
    let east = Position::new(0, 0, 1);
    assert_eq!(metres(&field_of(&volume), east), metres(&volume, east));
}

#[test]
fn nodata_is_matched_as_gdal_matches_it() {
    // The pond is -9999.002 as `f64`, or 9 as `i16`.
    for (name, nodata, is_matched) in [
        ("pond-rounded-nodata.tif", "-9999,006", true),
        ("pond-rounded-nodata.tif", "-9999.007", false),
        ("pond-rounded-nodata.tif", "-9998.997", false),
        ("pond-rounded-nodata.tif", "-1.#QNAN", false),
        ("pond-heights.tif", "9.5", true),
        ("pond-heights.tif", "16", false),
        ("pond-heights.tif", "65545", false),
    ] {
        let band =
            format!("<PAMRasterBand band='1'><NoDataValue>{nodata}</NoDataValue></PAMRasterBand>");
        let aux = format!("<PAMDataset>{band}</PAMDataset>");
        let volume = with_sides(name, &[("a.tif.aux.xml", &aux)]);
        assert_eq!(volume.is_ok_and(|volume| volume.grid() == &pond()), is_matched, "{nodata}");
    }
}

#[test]
fn each_slice_has_its_own_side_files() {
    let stack = |names: [&str; 2]| {
        let paths = names.map(fixture);
        costs().side_files_of(&paths).read_slices(2, |level| File::open(&paths[level]))
    };
    let masked = stack(["pond-zstd.tif", "pond-mask.tif"]).unwrap();
    assert_eq!(masked.grid().open_cells(), 16);
    assert!(masked.spacing().unwrap_err().to_string().contains("between its levels"));
    let apart = stack(["pond.tif", "turned.tif"]).unwrap();
    assert!(apart.spacing().is_err() && !apart.georeference().has_place());
    let unlike = stack(["pond-baseline.tif", "pond-heights.tif"]).unwrap_err().to_string();
    assert!(unlike.contains("with a scale of -1"), "{unlike}");
}

#[test]
fn an_ascii_grid_is_read_as_people_save_it() {
    let clean = format!("{HEADER}NODATA_value 9\n{VALUES}");
    let expected = costs().read_asc(clean.as_bytes()).unwrap();
    assert_eq!(expected.grid(), &pond());
    let with_pond = |nodata, pond| format!("{HEADER}{nodata}{}", VALUES.replace('9', pond));
    let utf16 = "\u{feff}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes);
    let texts = [
        format!("\u{feff}{}\x1a", clean.to_uppercase().replace('\n', "\r\n").replace(' ', "\t ")),
        clean.replace('\n', "\r"),
        clean.replace("2 ", "2,0\n").trim_end().to_owned(),
        clean.replace("llcorner 0", "llcenter 2.5").replace("cellsize 5", "dx 5\ndy 5.0"),
        format!("nodata_value 9\n\n{}{VALUES}", HEADER.replace("4", "4.0")),
        with_pond("", "nan"),
        with_pond("NODATA_value nan\n", "-nan(ind)"),
        with_pond("NODATA_value null\n", "null"),
        with_pond("NODATA_value -9999\n", "-9999.001"),
        with_pond("NODATA_value -3.4e+38\n", "-3.4028234663852886e+38"),
        with_pond("NODATA_value -1.7e+308\n", "-1.79769313486232e+308"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16.collect()]) {
        assert_eq!(costs().read_asc(&bytes[..]).unwrap(), expected, "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_value_in_an_ascii_grid_is_what_a_viewer_shows() {
    for (pond, open, cells) in [
        ("0.10000000149011611938", "..=0.1", 4),
        ("0.1", "0.1", 4),
        ("16777217", "16777216", 0),
        ("-99999998", "..=-1", 4),
    ] {
        let text = format!("{HEADER}NODATA_value -99999999\n{}", VALUES.replace('9', pond));
        assert_eq!(opening(open).read_asc(text.as_bytes()).unwrap().grid().open_cells(), cells);
    }
}

#[test]
fn a_wrong_ascii_grid_is_refused_at_its_line() {
    for (text, cause) in [
        (format!("{HEADER}{VALUES}2"), "line 9, column 1: expected the end"),
        (format!("{HEADER}{}", &VALUES[..18]), "expected 3 rows, found 2"),
        (format!("{HEADER}{}", VALUES.replace('9', "NA")), "line 6, column 3: expected a number"),
        (format!("{}{VALUES}", HEADER.replace("cellsize 5", "")), "cellsize before the values"),
        (HEADER.replace("4", "4.5"), "line 1, column 7: expected the number of rows or columns"),
        (HEADER.replace("4", "1e18"), "too large"),
        ("north: 5\n".to_owned(), "gdal_translate"),
        (String::new(), "expected ncols"),
    ] {
        let message = costs().read_asc(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

#[test]
fn the_coordinate_system_of_arcgis_counts_first() {
    let wkt = fs::read_to_string(fixture("degrees-text.prj")).unwrap();
    let part = format!(
        "<GeodataXform><SpatialReference><WKT>{wkt}</WKT></SpatialReference></GeodataXform>"
    );
    let whole =
        format!("<PAMDataset><SRS>EPSG:32632</SRS><Metadata>{part}</Metadata></PAMDataset>");
    for aux in [part, whole] {
        let volume = with_sides("no-system.tif", &[("a.tif.aux.xml", &aux)]).unwrap();
        assert!(volume.row_spacing().unwrap().is_some(), "{aux}");
    }
    let no_unit = with_sides("degrees-text.asc", &[("a.prj", "LOCAL_CS[\"unknown\"]")]).unwrap();
    assert!(no_unit.spacing().unwrap_err().to_string().contains("may be in degrees"));
}
