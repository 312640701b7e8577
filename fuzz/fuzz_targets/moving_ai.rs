//! Any bytes as each Moving AI format. What is accepted means what a naive split into words
//! says, and nothing depends on how reads are chunked.
#![no_main]

use std::collections::HashSet;
use std::io::Read;

use dungeon_core::testing::Chunked;
use dungeon_core::{Error, Position, Queries, Query, Size, Volume, VolumeReader};

type Readings = ([Result<Volume, String>; 2], [Vec<Result<Query, String>>; 2]);

fn read<R: Read>(input: impl Fn() -> R) -> Readings {
    let reader = VolumeReader::new().max_cells(1 << 16);
    let text = |error: Error| format!("{error:?}");
    let scenarios = [
        Queries::from_scen(input(), Size::new(1, 2, 4)),
        Queries::from_3dscen(input(), Size::new(20, 30, 40)),
    ];
    (
        [reader.read_map(input()), reader.read_3dmap(input())].map(|map| map.map_err(text)),
        scenarios.map(|queries| queries.map(|query| query.map_err(text)).collect()),
    )
}

fn words(text: &str) -> Vec<&str> {
    let is_space = |c: char| c.is_whitespace() || c == '\u{1a}';
    text.split(is_space)
        .filter(|word| !word.is_empty())
        .collect()
}

/// `x y` or `x y z`.
fn position(words: &[&str]) -> Position {
    [2, 1, 0]
        .map(|nth| words.get(nth).map_or(0, |word| word.parse().unwrap()))
        .into()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let reading = read(|| bytes);
    assert_eq!(read(|| Chunked::new(bytes, &[3, 0, 11])), reading);

    let Some(text) = str::from_utf8(bytes).ok().filter(|text| text.is_ascii()) else {
        return;
    };
    let ([map, voxel_map], [scenario, voxel_scenario]) = reading;
    let all = words(text);
    if let Ok(map) = map {
        let first_row = all.len() - map.grid().size().rows();
        let cells = all[first_row..].concat();
        let open = map
            .grid()
            .size()
            .positions()
            .map(|cell| map.grid().is_open(cell));
        assert!(open.eq(cells.chars().map(|cell| ".GSE".contains(cell))));
    }
    if let Ok(map) = voxel_map {
        let lists_open = all[0].eq_ignore_ascii_case("rev_voxel");
        let listed: HashSet<Position> = all[4..].chunks(3).map(position).collect();
        let grid = map.grid();
        assert_eq!(
            <[usize; 3]>::from(grid.size()),
            <[usize; 3]>::from(position(&all[1..4]))
        );
        assert!(
            grid.size()
                .positions()
                .all(|cell| grid.is_open(cell) == (listed.contains(&cell) == lists_open))
        );
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let line = |query: Query| words(text.lines().nth(query.line() as usize - 1).unwrap());
    for query in scenario.into_iter().flatten() {
        // The name may be any number of words.
        let ends = [query.start(), query.exit()];
        let is_row = |row: &[&str]| {
            row.iter().all(|word| word.parse::<usize>().is_ok())
                && [
                    position(&row[..2]),
                    position(&row[2..4]),
                    position(&row[4..]),
                ] == [Position::new(0, 2, 4), ends[0], ends[1]]
        };
        assert!(line(query)[2..].windows(6).any(is_row));
    }
    for query in voxel_scenario.into_iter().flatten() {
        assert_eq!(query.start(), position(&line(query)[..3]));
        assert_eq!(query.exit(), position(&line(query)[3..6]));
    }
});
