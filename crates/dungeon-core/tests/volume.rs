//! Volumes from the real writers (see `volumes/write.py`), maps, scenarios and selections.

use std::fs;
use std::io::Cursor;
use std::path::PathBuf;

use dungeon_core::{
    Error, Grid, OpenValues, Position, Queries, Region, Selection, Size, Solver, Volume,
    VolumeReader,
};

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
        names.filter(|name| name.ends_with(".npy") || name.ends_with(".tif")).collect();
    assert!(names.len() > 40);
    names
}

fn read_bytes(reader: VolumeReader, name: &str, bytes: &[u8]) -> Result<Volume, Error> {
    if name.ends_with(".npy") {
        reader.read_npy(bytes)
    } else {
        reader.read_tiff(Cursor::new(bytes))
    }
}

fn opening(values: &str) -> VolumeReader {
    VolumeReader::new().open_values(values.parse().unwrap())
}

fn read(name: &str, values: &str) -> Result<Volume, Error> {
    read_bytes(opening(values), name, &bytes(name))
}

fn is_open(cell: Position) -> bool {
    (7 * cell.level() + 3 * cell.row() + cell.column() * cell.column()) % 5 >= 2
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
        let (flat, size) = (name.starts_with("flat"), volume.grid().size());
        assert_eq!(
            (volume.is_flat(), size.levels(), size.columns()),
            (flat, if flat { 1 } else { 2 }, 67),
            "{name}"
        );
        assert!([3, 18].contains(&size.rows()), "{name}");
        assert_eq!(volume.into_grid(), Grid::from_fn(size, is_open).unwrap(), "{name}");
    }
}

#[test]
fn what_cannot_be_read_whole_is_refused() {
    let reasons = [
        ("1d.npy", "shape [67]"),
        ("4d.npy", "shape [2, 2, 2, 2]"),
        ("colour.tif", "colour"),
        ("complex.npy", "type `<c8`"),
        ("empty.npy", "no cells"),
        ("hyperstack.tif", "more than three axes"),
        ("missing-pages.tif", "promises 3 pages"),
        ("ome-channels.tif", "more than three axes"),
        ("one-column.tif", "not the levels"),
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
    assert!(matches!(opening("0").read_npy(&two_arrays[..]), Err(Error::BadVolume { .. })));
    for name in ["u1.npy", "plain.tif"] {
        assert!(matches!(
            read_bytes(opening("0").max_cells(400), name, &bytes(name)),
            Err(Error::TooManyCells { .. })
        ));
    }
}

#[test]
fn a_file_cut_short_is_never_read_in_part() {
    for name in fixtures().iter().filter(|name| !name.starts_with("refuse")) {
        let (whole, expected) = (bytes(name), read(name, "1..").unwrap());
        for length in (0..whole.len()).step_by(13) {
            // A TIFF can end in bytes that nothing refers to.
            if let Ok(volume) = read_bytes(opening("1.."), name, &whole[..length]) {
                assert_eq!(volume, expected, "{name} cut to {length}");
            }
        }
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
fn a_wild_numpy_header_is_refused() {
    let nested = format!("{}1{}", "(".repeat(4000), ")".repeat(4000));
    for shape in ["(4294967296, 4294967296, 4)", "(2000, 2000, 2000)", "(-1, 2)", "(2 2)", &nested]
    {
        let header = format!("{{'descr': '|u1', 'fortran_order': False, 'shape': {shape}, }}\n");
        let file = npy(&header, 0..0);
        assert!(
            matches!(opening("0").read_npy(&file[..]), Err(Error::BadVolume { .. })),
            "{shape}"
        );
    }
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
    for wrong in ["", "0..89", "..89", "9..=1", "nan", "a", "1,,2", ".."] {
        assert!(wrong.parse::<OpenValues>().is_err(), "{wrong}");
    }
}

#[test]
fn without_open_values_the_error_lists_the_stored_ones() {
    for name in ["white-is-zero-16.tif", "fortran.npy", "float.tif"] {
        let Err(Error::OpenValuesNeeded { found, .. }) =
            read_bytes(VolumeReader::new(), name, &bytes(name))
        else {
            panic!("{name} was read");
        };
        assert_eq!(found, "0 (39.5%), 100 (30.7%), 101 (29.8%)", "{name}");
    }
}

#[test]
fn a_field_is_written_as_numpy_writes_it() {
    let grid = read("le-i4.npy", "1..").unwrap().into_grid();
    let field = Solver::new().distance_field(&grid, Position::new(0, 1, 0)).unwrap();
    let mut file = Vec::new();
    field.write_npy(&mut file, false).unwrap();
    assert_eq!(file[..128], bytes("le-i4.npy")[..128]);
    let values = file[128..].chunks(4).map(|value| i32::from_le_bytes(value.try_into().unwrap()));
    assert!(values.eq(field.iter().map(|steps| steps.map_or(-1, |steps| steps as i32))));
}

const MAP: &str = "type octile\nheight 2\nwidth 4\nmap\n.GS@\nOTW.\n";

#[test]
fn maps_have_x_as_the_column_however_they_are_saved() {
    let reader = VolumeReader::new();
    let flat =
        Grid::from_fn(Size::new(1, 2, 4), |cell| (cell.row() == 0) == (cell.column() < 3)).unwrap();
    let solid = Grid::from_fn(Size::new(2, 3, 4), |cell| cell != Position::new(1, 2, 3)).unwrap();
    let forms: [fn(&str) -> String; 3] = [
        |text| text.trim_end().into(),
        |text| format!("\u{feff}{}", text.replace('\n', " \r\n\r\n")),
        |text| text.replace(' ', "\t"),
    ];
    for form in forms {
        assert_eq!(reader.read_map(form(MAP).as_bytes()).unwrap().grid(), &flat);
        assert_eq!(
            reader.read_3dmap(form("voxel 4 3 2\n3 2 1\n").as_bytes()).unwrap().grid(),
            &solid
        );
    }
}

fn place<T>(result: Result<T, Error>) -> (u64, u64) {
    let Err(Error::Malformed(fault)) = result else { panic!("no located error") };
    (fault.location().line(), fault.location().column())
}

#[test]
fn wrong_maps_get_a_located_error() {
    let reader = VolumeReader::new();
    for (from, to, expected) in [
        ("type", "typo", (1, 1)),
        ("2", "0", (2, 7)),
        ("2", "3", (7, 1)),
        ("2", "1", (6, 1)),
        ("4", "5", (5, 5)),
        ("4", "3", (5, 4)),
        ("4", "99999999999", (2, 7)),
        ("G", "x", (5, 2)),
    ] {
        assert_eq!(place(reader.read_map(MAP.replace(from, to).as_bytes())), expected, "{to}");
    }
    for (text, expected) in [
        ("", (1, 1)),
        ("voxel 9999 9999 9999\n", (1, 7)),
        ("voxel 4 3 2\n1 2 3\n", (2, 1)),
        ("voxel 4 3 2\n1 2\n1\n", (2, 4)),
        ("voxel 4 3 2\n1 1 1 1\n", (2, 7)),
        ("voxel 4 3 2\n1 -1 1\n", (2, 3)),
    ] {
        assert_eq!(place(reader.read_3dmap(text.as_bytes())), expected, "{text}");
    }
}

#[test]
fn scenarios_give_their_queries_in_order() {
    let size = Size::new(1, 2, 4);
    let text = "version 1.0\r\n0\ta.map\t4\t2\t0\t1\t3\t0\t3.4\r\n\r\n7 a.map 4 2 1 1 2 0 1\r\n";
    let queries = Queries::from_scen(text.as_bytes(), size).map(Result::unwrap);
    let queries: Vec<_> = queries
        .map(|query| {
            format!("{} {} {}{}", query.number(), query.line(), query.start(), query.exit())
        })
        .collect();
    assert_eq!(queries, ["1 2 (0,1,0)(0,0,3)", "2 4 (0,1,1)(0,0,2)"]);

    let flat_error = |text: &str| {
        place(Queries::from_scen(text.as_bytes(), size).collect::<Result<Vec<_>, _>>())
    };
    assert_eq!(flat_error("version 2\n"), (1, 9));
    assert_eq!(flat_error("version 1\n0 a.map 2 4 0 0 1 1 1\n"), (2, 9));
    assert_eq!(flat_error("version 1\n0 a.map 4 2 0 0 1 2 1\n"), (2, 17));
    assert_eq!(flat_error("version 1\n0 a.map 4 2 0 0 1 1"), (2, 20));
    assert_eq!(
        place(Queries::from_3dscen(&b"version 1\n0 0 0 1 1 0 1.4 1\n"[..], size).next().unwrap()),
        (2, 1)
    );
}

#[test]
fn selections_follow_numpy() {
    let resolve = |text: &str| text.parse::<Selection>().unwrap().resolve(Size::new(4, 5, 6));
    for (text, first, last) in [
        ("1,2,3", [1, 2, 3], [1, 2, 3]),
        ("(-1, -5, 0)", [3, 0, 0], [3, 0, 0]),
        ("[:,1:3,-2:]", [0, 1, 4], [3, 2, 5]),
        (":-1,-99:99,:1", [0, 0, 0], [2, 4, 0]),
    ] {
        assert_eq!(resolve(text).unwrap(), Region::new(first.into(), last.into()), "{text}");
    }
    for text in ["4,0,0", "-5,0,0", "0,2:2,0", "0,0,6:", "0,3:1,0"] {
        assert!(matches!(resolve(text), Err(Error::EmptySelection { .. })), "{text}");
    }
    for text in ["", "1,2", "1,2,3,4", "::2,0,0", "a,0,0", "1,,2", "1.5,0,0"] {
        assert!(text.parse::<Selection>().is_err(), "{text}");
    }
}

/// Each type's awkward values, against Rust's own comparisons.
#[test]
fn samples_in_memory_are_compared_as_numbers() {
    macro_rules! assert_compares {
        ($type:ty, $values:expr) => {
            let values: &[$type] = &$values;
            let samples: Vec<$type> = values.iter().copied().cycle().take(3 * 11 * 70).collect();
            let size = Size::new(3, 11, 70);
            for (low, high) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
                if low <= high {
                    let mut open = samples.iter().map(|value| (low..=high).contains(&value));
                    let expected = Grid::from_fn(size, |_| open.next().unwrap()).unwrap();
                    let grid = opening(&format!("{low}..={high}")).read_samples(size, &samples);
                    assert_eq!(grid.unwrap(), expected, "{} {low} {high}", stringify!($type));
                }
            }
        };
    }
    macro_rules! integers {
        ($($type:ty),*) => {$(
            assert_compares!($type, [<$type>::MIN, <$type>::MIN + 1, 0, 1, 127, <$type>::MAX - 1, <$type>::MAX]);
        )*};
    }
    integers!(u8, u16, u32, u64, i8, i16, i32, i64);
    assert_compares!(bool, [false, true]);
    assert_compares!(f32, [-f32::INFINITY, -2.5, -1e-42, -0.0, 0.0, 0.1, f32::INFINITY, f32::NAN]);
    assert_compares!(f64, [-f64::NAN, f64::MIN, -0.1, -0.0, 0.0, 5e-324, 7.0, f64::INFINITY]);

    let too_few = opening("0").read_samples(Size::new(1, 2, 2), &[0u8; 3]);
    assert!(matches!(too_few, Err(Error::BadVolume { .. })));
    let counted = VolumeReader::new().read_samples(Size::new(1, 1, 4), &[-3i32, 9, 9, 9]);
    assert!(counted.unwrap_err().to_string().ends_with("9 (75.0%), -3 (25.0%)"));
}

fn npy(header: &str, values: impl Iterator<Item = u8>) -> Vec<u8> {
    let length = (header.len() as u16).to_le_bytes();
    let start = [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes()].concat();
    start.into_iter().chain(values).collect()
}

#[test]
fn both_orders_give_the_same_cells_in_any_shape() {
    let sides = [1, 2, 9, 33, 64, 130];
    for nth in Size::new(6, 6, 6).positions() {
        let size = Size::from(<[usize; 3]>::from(nth).map(|nth| sides[nth]));
        let [levels, rows, columns] = size.into();
        let in_fortran_order = (Size::new(columns, rows, levels).positions())
            .map(|cell| Position::new(cell.column(), cell.row(), cell.level()));
        let orders: [(_, Vec<_>); 2] =
            [("False", size.positions().collect()), ("True", in_fortran_order.collect())];
        for (fortran, cells) in orders {
            let shape = format!("({levels}, {rows}, {columns})");
            let header =
                format!("{{'descr': '|b1', 'fortran_order': {fortran}, 'shape': {shape}}}");
            let file = npy(&header, cells.into_iter().map(|cell| is_open(cell).into()));
            let grid = opening("true").read_npy(&file[..]).unwrap().into_grid();
            assert_eq!(grid, Grid::from_fn(size, is_open).unwrap(), "{header}");
        }
    }
}

#[test]
fn numpy_headers_from_other_writers_are_read() {
    for header in [
        "{'descr':'<u1','fortran_order':False,'shape':(2,3)}",
        "{\"shape\": [2, 3, ], \"fortran_order\": False, \"descr\": \">u1\"}   \n",
        "{'descr': '|u1', 'fortran_order': False, 'shape': (2L, 3L), 'note': 'a, b: c', }\n",
    ] {
        let volume = opening("4..").read_npy(&npy(header, 0..6)[..]).expect(header);
        assert_eq!((volume.grid().size(), volume.grid().open_cells()), (Size::new(1, 2, 3), 2));
    }
}
