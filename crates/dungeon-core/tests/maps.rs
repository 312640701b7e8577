//! Moving AI maps and scenarios, and selections.

use dungeon_core::testing::refusal;
use dungeon_core::{Error, Grid, Position, Queries, Region, Selection, Size, VolumeReader};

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
    assert_eq!(flat_error("version 3\n"), (1, 9));
    assert_eq!(flat_error("version 1\n0 a.map 4 2 0 0 1 1 1\n0 b.map 4 2 0 0 1 1 1\n"), (3, 3));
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
        assert!(refusal(resolve(text)).to_string().ends_with("or empty"), "{text}");
    }
    for text in ["", "1", "1,2,3,4", "::2,0,0", "a,0,0", "1,,2", "1.5,0,0"] {
        assert!(text.parse::<Selection>().is_err(), "{text}");
    }
}

#[test]
fn two_parts_will_do_on_one_level() {
    let selection: Selection = "1,-2:".parse().unwrap();
    assert_eq!(
        selection.resolve(Size::new(1, 5, 6)).unwrap(),
        Region::new([0, 1, 4].into(), [0, 1, 5].into())
    );
    assert!(refusal(selection.resolve(Size::new(2, 5, 6))).to_string().contains("three parts"));
}

#[test]
fn warehouse_maps_and_lists_of_open_cells_are_read() {
    let reader = VolumeReader::new();
    assert_eq!(
        reader.read_map(MAP.replace('G', "E").as_bytes()).unwrap(),
        reader.read_map(MAP.as_bytes()).unwrap()
    );
    let listed = reader.read_3dmap(&b"rev_voxel 4 3 2\n3 2 1\n"[..]).unwrap().into_grid();
    assert_eq!(
        listed,
        Grid::from_fn(Size::new(2, 3, 4), |cell| cell == Position::new(1, 2, 3)).unwrap()
    );
}

#[test]
fn names_may_hold_spaces_and_later_versions_more_columns() {
    let size = Size::new(1, 2, 4);
    for text in [
        "version 1\n0\tmy maps/level 4 b.map\t4\t2\t0\t1\t3\t0\t3.4\n\
         0 level 4 b.map 4 2 0 1 3 0 3.4\n",
        "version 2\n0 my maps/level 4 b.map 4 2 0 1 3 0 3.4 17 x \n\
         0 level 4 b.map 4 2 0 1 3 0 3.4\n",
    ] {
        let mut queries = Queries::from_scen(text.as_bytes(), size);
        let read = queries
            .by_ref()
            .map(Result::unwrap)
            .map(|query| (query.start(), query.exit(), query.published_length()));
        assert!(read.eq([([0, 1, 0].into(), [0, 0, 3].into(), Some(3.4)); 2]), "{text}");
        assert_eq!(queries.map_name(), Some("my maps/level 4 b.map"));
    }
    let query =
        Queries::from_3dscen(&b"version 2\na b.3dmap\n0 0 0 1 1 0 nan 1 2 3\n"[..], size).next();
    assert_eq!(query.unwrap().unwrap().published_length(), None);
}
