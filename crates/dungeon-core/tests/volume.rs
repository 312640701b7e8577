//! Volumes from the real writers (see `volumes/write.py`).

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use dungeon_core::VolumeError::*;
use dungeon_core::testing::{damage, is_open, opening};
use dungeon_core::{Error, Grid, OpenValues, Position, Size, Volume, VolumeReader};
use ruzstd::encoding::CompressionLevel;

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/volumes")
}

fn bytes(name: &str) -> Vec<u8> {
    fs::read(folder().join(name)).unwrap()
}

fn fixtures() -> Vec<String> {
    let names = fs::read_dir(folder())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> =
        names.filter(|name| !name.ends_with(".py") && !name.starts_with("special")).collect();
    assert!(names.len() > 40);
    names
}

fn read_bytes(reader: VolumeReader, name: &str, bytes: &[u8]) -> Result<Volume, Error> {
    if name.ends_with(".npy") {
        reader.read_npy(bytes)
    } else if name.ends_with(".tif") {
        reader.read_tiff(Cursor::new(bytes))
    } else {
        reader.read_picture(Cursor::new(bytes))
    }
}

fn read(name: &str, values: &str) -> Result<Volume, Error> {
    read_bytes(opening(values), name, &bytes(name))
}

#[test]
fn every_way_of_storing_gives_the_same_cells() {
    for name in fixtures().iter().filter(|name| !name.starts_with("refuse")) {
        let values = match name.split(['-', '.']).next().unwrap() {
            "bool" => "true",
            "jpeg" => "90..=110",
            _ => "100..=101",
        };
        let volume = read(name, values).expect(name);
        let flat = name.starts_with("flat");
        let size = volume.grid().size();
        assert_eq!(
            (volume.is_flat(), size.levels(), size.columns()),
            (flat, if flat { 1 } else { 2 }, 67),
            "{name}"
        );
        assert_eq!(volume.warnings().len(), usize::from(name.contains("warn-")), "{name}");
        assert!([3, 18].contains(&size.rows()), "{name}");
        assert_eq!(volume.into_grid(), Grid::from_fn(size, is_open).unwrap(), "{name}");
    }
}

#[test]
fn what_cannot_be_read_whole_is_refused() {
    let reasons = [
        ("curve.tif", "no straight line"),
        ("1d.npy", "shape [67]"),
        ("4d.npy", "shape [2, 2, 2, 2]"),
        ("animated.png", "animated"),
        ("colour.png", "colour"),
        ("colour.tif", "colour"),
        ("ome-order.tif", "TiffData"),
        ("ome-prefixed.tif", "more than three axes"),
        ("series.tif", "several stacks"),
        ("series-after-a-page.tif", "several stacks"),
        ("series-ome.tif", "several stacks"),
        ("lzma.tif", "LZMA compression is not read; convert it in Python"),
        ("lerc-page.tif", "`gdal_translate a.tif b.tif`"),
        ("12-bits.tif", "12 bits"),
        ("complex.tif", "complex"),
        ("volumetric.tif", "ImageDepth"),
        ("two-pictures.pgm", "expected one picture"),
        ("complex.npy", "type `<c8`"),
        ("empty.npy", "no cells"),
        ("hyperstack.tif", "more than three axes"),
        ("missing-pages.tif", "promises 3 pages"),
        ("ome-channels.tif", "more than three axes"),
        ("planes.tif", "colours of one page"),
        ("time.tif", "labelled as points in time"),
        ("time-ome.tif", "labelled as points in time"),
        ("frames.tif", "labelled as points in time"),
        ("channels-ome.tif", "labelled as channels"),
        ("channels-imagej.tif", "labelled as channels"),
        ("nine-composite.tif", "labelled as channels"),
        ("grey-channels.tif", "labelled as channels"),
        ("stains.tif", "labelled as channels"),
        ("second-description.tif", "labelled as channels"),
        ("damaged-ome.tif", "labelled as channels"),
        ("companion.tif", "was not found"),
        ("named-images.tif", "separate OME images"),
        ("only-alpha.png", "only in its transparency"),
        ("records.npy", "an array of records"),
        ("several-stacks.tif", "several stacks"),
        ("unlike-pages.tif", "page 2 differs"),
    ];
    assert_eq!(fixtures().iter().filter(|name| name.starts_with("refuse")).count(), reasons.len());
    for (name, reason) in reasons {
        let message = read(&format!("refuse-{name}"), "0").unwrap_err().to_string();
        assert!(message.contains(reason), "{name}: {message}");
    }
    let two_arrays = bytes("u1.npy").repeat(2);
    assert!(matches!(damage(opening("0").read_npy(&two_arrays[..])), Unusable(_)));
    for name in ["u1.npy", "plain.tif", "flat.png"] {
        assert!(matches!(
            damage(read_bytes(opening("0").max_cells(400), name, &bytes(name))),
            TooManyCells { .. }
        ));
    }
}

#[test]
fn a_file_cut_short_is_never_read_in_part() {
    for name in fixtures().iter().filter(|name| !name.starts_with("refuse")) {
        let whole = bytes(name);
        let expected = read(name, "1..").unwrap();
        for length in (0..whole.len()).step_by(13) {
            // A TIFF can end in bytes that nothing refers to.
            if let Ok(volume) = read_bytes(opening("1.."), name, &whole[..length]) {
                assert_eq!(volume, expected, "{name} cut to {length}");
            }
        }
    }
}

#[test]
fn a_jpeg_strip_without_its_end_is_not_made_up() {
    let mut file = bytes("jpeg.tif");
    let end = file.windows(2).rposition(|marker| marker == [0xff, 0xd9]).unwrap();
    file[end - 100..end + 2].fill(0);
    assert!(matches!(damage(opening("0").read_tiff(Cursor::new(file))), Unusable(_)));
}

#[test]
fn a_pgm_or_its_kin_gives_the_stored_values() {
    let files: [&[u8]; 4] = [
        b"P5 2 1 9\n\x03\x09",
        b"P3 2 1 9 3 3 3 9 9 9",
        b"P7\nWIDTH 2\nHEIGHT 1\nDEPTH 1\nMAXVAL 9\nTUPLTYPE GRAYSCALE\nENDHDR\n\x03\x09",
        b"P7\nWIDTH 2\nHEIGHT 1\nDEPTH 1\nMAXVAL 999\nTUPLTYPE GRAYSCALE\nENDHDR\n\0\x03\0\x09",
    ];
    for file in files {
        let volume = opening("3").read_picture(Cursor::new(file)).unwrap();
        assert_eq!(volume.grid().open_cells(), 1, "{}", file.escape_ascii());
    }
}

#[test]
fn a_pgm_may_end_in_space_or_a_comment_but_not_in_more_values() {
    for (ending, is_read) in [("", true), (" \r\n\n", true), ("\n# done\n", true), (" 1\n", false)]
    {
        let volume = opening("1").read_picture(Cursor::new(format!("P2 2 1 1 0 1{ending}")));
        assert_eq!(
            volume.ok().map(|volume| volume.grid().open_cells()),
            is_read.then_some(1),
            "{ending:?}"
        );
    }
}

#[test]
fn a_description_that_is_not_ascii_still_counts_the_pages() {
    let mut file = bytes("imagej-one-directory.tif");
    let at = file.windows(5).position(|text| text == b"mode=").unwrap();
    file[at..at + 7].copy_from_slice(b"unit=\xb5m");
    assert_eq!(opening("0").read_tiff(Cursor::new(file)).unwrap().grid().size().levels(), 2);
}

#[test]
fn open_values_are_compared_in_the_stored_type() {
    let size = Size::new(2, 3, 67);
    let even = Grid::from_fn(size, |cell| is_open(cell) && cell.column() % 2 == 0).unwrap();
    for name in ["i1.npy", "be-u8.npy", "le-f2.npy", "be-f4.npy", "nan.npy"] {
        for values in ["100", "99.5..=100.5", "-5,100.0,1e30", "1..=100"] {
            assert_eq!(read(name, values).unwrap().grid(), &even, "{name} {values}");
        }
    }
    assert_eq!(read("i1.npy", "356").unwrap().grid().open_cells(), 0);
    assert_eq!(read("u1.npy", "-1000..=1000").unwrap().grid().open_cells(), size.cells());
    assert_eq!(
        read("nan.npy", "-inf..=inf").unwrap().into_grid(),
        Grid::from_fn(size, is_open).unwrap()
    );
    for wrong in ["", "0..89", "..89", "9..=1", "nan", "a", "1,,2", "..", "inf"] {
        assert!(wrong.parse::<OpenValues>().is_err(), "{wrong}");
    }
}

#[test]
fn without_open_values_the_error_lists_the_stored_ones() {
    for name in ["white-is-zero-16.tif", "fortran.npy", "float.tif"] {
        let error = damage(read_bytes(VolumeReader::new(), name, &bytes(name)));
        let OpenValuesNeeded(found) = error else { panic!("{name}: {error}") };
        assert_eq!(found, "0 (39.5%), 100 (30.7%), 101 (29.8%)", "{name}");
    }
}

#[test]
fn a_sparse_tile_is_zero_and_one_row_is_flat() {
    let expected = Grid::from_fn(Size::new(1, 48, 16), |cell| (16..32).contains(&cell.row()));
    assert_eq!(read("special-sparse.tif", "0").unwrap().into_grid(), expected.unwrap());
    assert!(read("special-one-row.tif", "0").unwrap().is_flat());
}

#[test]
fn slices_of_any_format_make_a_stack_if_they_are_alike() {
    let stack = |names: &[&str]| {
        opening("1..").read_slices(names.len(), |level| fs::File::open(folder().join(names[level])))
    };
    let volume = stack(&["flat.tif", "flat.png", "flat.npy", "flat.bmp"]).unwrap();
    let expected = Grid::from_fn(Size::new(4, 18, 67), |cell| {
        is_open(Position::new(0, cell.row(), cell.column()))
    });
    assert_eq!((volume.is_flat(), volume.into_grid()), (false, expected.unwrap()));
    for unlike in
        ["flat-16.png", "special-one-row.tif", "plain.tif", "one-directory.tif", "missing.png"]
    {
        assert!(matches!(damage(stack(&["flat.png", unlike])), InSlice(1, _)), "{unlike}");
    }
}

#[test]
fn a_stated_voxel_size_is_given_whole_or_not_at_all() {
    for (name, spacing, unit) in [
        ("size-imagej", Some([2.0, 0.25, 0.33]), Some("micron")),
        ("size-imagej-units", Some([5.0, 0.5, 1.0]), Some("mm")),
        ("size-imagej-centimetres", Some([3.0, 0.5, 0.5]), Some("micron")),
        ("size-scifio", Some([3.0, 0.5, 0.5]), Some("micron")),
        ("size-ome", Some([2000.0, 0.25, 0.5]), Some("micron")),
        ("flat-size", Some([0.25, 0.25, 0.5]), Some("nm")),
        ("size-pixels", Some([3.0, 1.0, 1.0]), None),
        ("size-screen", None, None),
        ("size-inch", None, None),
        ("imagej", None, None),
        ("ome", None, None),
    ] {
        let volume = read(&format!("{name}.tif"), "0").unwrap();
        assert_eq!((volume.spacing().unwrap(), volume.unit()), (spacing, unit), "{name}");
    }
    let slices = opening("0").read_slices(2, |_| fs::File::open(folder().join("flat-size.tif")));
    for volume in [read("size-no-depth.tif", "0"), read("size-ome-no-depth.tif", "0"), slices] {
        let message = volume.unwrap().spacing().unwrap_err().to_string();
        assert!(message.contains("without the distance between its levels"), "{message}");
    }
}

#[test]
fn cells_with_no_value_are_rock() {
    let expected = Grid::from_fn(Size::new(1, 18, 67), is_open).unwrap();
    for name in ["special-nodata-lowest.tif", "special-mask.tif", "flat-nodata.tif"] {
        assert_eq!(read(name, "..=999").unwrap().grid(), &expected, "{name}");
    }
    assert_eq!(read("special-group4-one-strip.tif", "1").unwrap().grid(), &expected);
    assert_eq!(read("special-sparse-nodata.tif", "0..").unwrap().grid().open_cells(), 256);
    let listed = read_bytes(VolumeReader::new(), ".tif", &bytes("special-sparse-nodata.tif"));
    assert!(listed.unwrap_err().to_string().contains("1 (33.3%), and nodata (66.7%)"));
}

#[test]
fn tiles_may_hang_far_over_their_page() {
    let expected = Grid::from_fn(Size::new(1, 2112, 2), |cell| cell.row() >= 16).unwrap();
    assert_eq!(read("special-wide-tiles.tif", "0").unwrap().grid(), &expected);
}

#[test]
fn tiles_that_hang_over_their_page_are_bounded_by_the_length_of_the_file() {
    const TILE_WIDTH: [u8; 8] = [0x42, 1, 4, 0, 1, 0, 0, 0];
    for width in [1u32 << 26, 1 << 28] {
        let mut file = bytes("special-wide-tiles.tif");
        let at = file.windows(8).position(|entry| entry == TILE_WIDTH).unwrap() + 8;
        file[at..at + 4].copy_from_slice(&width.to_le_bytes());
        let error = opening("1").read_tiff(Cursor::new(file)).unwrap_err();
        assert!(error.to_string().contains("too large"), "{error}");
    }
}

#[test]
fn a_transparent_cell_is_rock_on_a_map_and_never_taken_for_open_black() {
    let weighted = VolumeReader::new().weighted(true);
    let map = read_bytes(weighted.clone(), ".tif", &bytes("special-geo-alpha.tif")).unwrap();
    assert_eq!((map.grid().open_cells(), map.warnings().len()), (5, 0));
    assert_eq!(read("special-clear-black.png", "100..").unwrap().warnings().len(), 1);
    for (reader, name) in
        [(opening("0"), "special-clear-black.png"), (weighted, "flat-warn-alpha.png")]
    {
        let error = read_bytes(reader, name, &bytes(name)).unwrap_err();
        assert!(error.to_string().contains("stored as black"), "{name}: {error}");
    }
}

#[test]
fn pictures_of_unlike_depths_are_one_stack_only_if_white_is_one_value() {
    let stack = |names: [&str; 2]| {
        opening("1..").read_slices(2, |level| {
            Ok(Cursor::new(bytes(&format!("special-{}.png", names[level]))))
        })
    };
    assert_eq!(stack(["white-255", "1-bit"]).unwrap(), stack(["white-1", "white-1"]).unwrap());
    for names in [["white-1", "1-bit"], ["1-bit", "white-1"]] {
        assert!(matches!(damage(stack(names)), InSlice(1, _)));
    }
}

#[test]
fn a_mask_holds_for_costs_slices_and_the_list_of_values() {
    let file = bytes("special-mask-costs.tif");
    let flat = Size::new(1, 18, 67);
    let values: Vec<f32> =
        flat.positions().map(|cell| if is_open(cell) { 3.0 } else { f32::NAN }).collect();
    let weighted = VolumeReader::new().weighted(true);
    let expected = weighted.read_samples(flat, &values).unwrap();
    assert_eq!(weighted.read_tiff(Cursor::new(&file)).unwrap().grid(), &expected);

    let stack = opening("..=3").read_slices(2, |_| Ok(Cursor::new(&file))).unwrap();
    let twice = |cell: Position| is_open(Position::new(0, cell.row(), cell.column()));
    assert_eq!(stack.grid(), &Grid::from_fn(Size::new(2, 18, 67), twice).unwrap());

    let listed = VolumeReader::new().read_tiff(Cursor::new(&file)).unwrap_err().to_string();
    assert!(listed.contains("and nodata") && !listed.contains("-9999"), "{listed}");
}

#[test]
fn a_flipped_bit_in_deflate_never_changes_a_cell() {
    for name in ["deflate.tif", "tiles.tif", "rgb-planes.tif", "flat.png"] {
        let whole = bytes(name);
        let expected = read(name, "100").unwrap();
        let stream = whole.windows(2).rposition(|header| header == [0x78, 0x9c]).unwrap();
        for bit in 8 * stream..8 * whole.len() {
            let mut file = whole.clone();
            file[bit / 8] ^= 1 << (bit % 8);
            if let Ok(volume) = read_bytes(opening("100"), name, &file) {
                assert_eq!(volume.grid(), expected.grid(), "{name}, bit {bit}");
            }
        }
    }
}

#[test]
fn a_small_file_cannot_claim_a_vast_picture() {
    let mut file = bytes("flat.bmp");
    file[18..26].copy_from_slice([30_000u32.to_le_bytes(); 2].as_flattened());
    let message = opening("0").read_picture(Cursor::new(file)).unwrap_err().to_string();
    assert!(message.contains("30000x30000 is too large"), "{message}");
}

#[test]
fn pages_with_another_label_are_levels_if_the_file_is_read_as_a_stack() {
    let stack = |name: &str| opening("100,101").read_slices(1, |_| Ok(Cursor::new(bytes(name))));
    let expected = Grid::from_fn(Size::new(2, 18, 67), is_open).unwrap();
    for name in ["time", "time-ome", "frames", "channels-imagej", "stains", "companion"] {
        let name = format!("refuse-{name}.tif");
        assert!(matches!(damage(read(&name, "0")), MayNotBeLevels(_)), "{name}");
        assert_eq!(stack(&name).unwrap().grid(), &expected, "{name}");
    }
    for name in ["refuse-hyperstack.tif", "refuse-series.tif"] {
        assert!(matches!(damage(stack(name)), InSlice(0, _)), "{name}");
    }
    assert_eq!(read("special-nine-channels.tif", "1").unwrap().warnings().len(), 1);
    assert!(stack("special-nine-channels.tif").unwrap().warnings().is_empty());
}

#[test]
fn the_checksum_of_zstandard_must_be_right() {
    const FRAME: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
    let mut file = bytes("zstd.tif");
    let last = file.windows(4).rposition(|magic| magic == FRAME).unwrap();
    let level = Size::new(1, 18, 67).positions();
    let values = Vec::from_iter(level.map(|cell| cell.row() as u8));
    file.truncate(last);
    file.extend(ruzstd::encoding::compress_to_vec(&values[..], CompressionLevel::Uncompressed));
    assert!(opening("0").read_tiff(Cursor::new(&file)).is_ok());
    file[last + 100] ^= 1;
    let error = opening("0").read_tiff(Cursor::new(&file)).unwrap_err();
    assert!(error.to_string().contains("checksum"), "{error}");
}
