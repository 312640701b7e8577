//! Text as people save it, text that is wrong, and the strict check.

use std::io::{self, Read};

use dungeon_core::testing::{
    Chunked, Parsed, assert_parts_agree, assert_reads_consistently, contest_text,
};
use dungeon_core::{
    Error, Family, Fault, FaultKind, Generator, Grid, Markers, Position, Reader, Size, check,
};

const CLEAN: &str = "2 2 3\nS.#\n.#.\n\n##.\n..E\n\n1 3 2\nE#\n#S\n##\n\n0 0 0\n";

fn read(text: impl AsRef<[u8]>) -> Parsed {
    assert_reads_consistently(text.as_ref(), &[7, 0, 2, 90])
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

fn spaced_cells(text: &str) -> String {
    text.chars().flat_map(|c| [Some(c), "#.SE".contains(c).then_some(' ')]).flatten().collect()
}

/// Ways of saving `clean` that must make no difference.
fn saved_forms(clean: &str) -> Vec<Vec<u8>> {
    let crlf = clean.replace('\n', "\r\n");
    let headers = |separator: &str| clean.replace(' ', separator);
    let texts = [
        crlf.clone(),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\r\r\n"),
        clean.trim_end().to_owned(),
        format!("{crlf}\u{1a}"),
        format!("{}\u{1a}", clean.trim_end()),
        format!("\u{feff}{clean}"),
        clean.replace("\n\n", "\n"),
        crlf.replace("\r\n\r\n", "\r\n"),
        clean.replace("\n\n", "\n\n\n"),
        clean.replace('\n', "\n\n"),
        clean
            .lines()
            .flat_map(|line| [line, if line.contains(' ') { "\n\n" } else { "\n" }])
            .collect(),
        format!("\n\n  {}", clean.replace('\n', "\n\t  ")),
        clean.replace('\n', " \t\u{a0}\n"),
        clean.replace('\n', " "),
        spaced_cells(clean),
        spaced_cells(clean).replace('\n', " "),
        headers("\t"),
        headers(","),
        headers(", "),
        headers("\u{a0}"),
        headers("\n"),
        clean.to_lowercase(),
        clean.replace("0 0 0\n", ""),
        clean.replace("0 0 0\n", "").trim_end().to_owned(),
        format!("{clean}\n0 0 0\n \n0,0,0"),
    ];
    let wide = [utf16(&crlf, u16::to_le_bytes), utf16(clean, u16::to_be_bytes)];
    texts.into_iter().map(String::into_bytes).chain(wide).collect()
}

#[test]
fn cells_and_ends_land_where_they_are_written() {
    let reading = read(CLEAN);
    let case = &reading.cases[0];
    let open = case
        .grid()
        .size()
        .positions()
        .map(|cell| if case.grid().is_open(cell) { '.' } else { '#' });
    assert_eq!(open.collect::<String>(), "..#.#.##....");
    assert_eq!(
        (case.start(), case.exit()),
        (Some(Position::new(0, 0, 0)), Some(Position::new(1, 1, 2)))
    );
    assert_eq!((reading.cases[1].number(), reading.cases[1].line()), (2, 8));
}

#[test]
fn every_saved_form_reads_as_the_clean_one_at_every_width() {
    let mut generator = Generator::new(3);
    for columns in (1..=34).chain([61, 62, 63, 64, 65, 127, 128, 129, 300]) {
        let sizes = [Size::new(3, 7, columns), Size::new(2, 1, columns), Size::new(1, 40, columns)];
        let dungeons = sizes.map(|size| generator.dungeon(Family::Random, size, Some(40)).unwrap());
        for form in saved_forms(&contest_text(&dungeons)) {
            let reading = read(&form);
            let context = String::from_utf8_lossy(&form);
            assert_eq!((&reading.error, &reading.warnings), (&None, &vec![]), "{context:?}");
            assert_eq!(reading.dungeons(), dungeons, "{context:?}");
        }
    }
}

#[test]
fn rows_and_dungeons_may_be_longer_than_the_buffer() {
    let mut generator = Generator::new(4);
    let sizes = [Size::new(1, 2, 400_000), Size::new(90_000, 1, 2), Size::new(50, 80, 100)];
    let dungeons = sizes.map(|size| generator.dungeon(Family::Random, size, Some(40)).unwrap());
    let clean = contest_text(&dungeons);
    for text in [clean.replace('\n', "\r\n"), clean] {
        assert_eq!(read(text).dungeons(), dungeons);
    }
}

#[test]
fn tidy_text_is_read_in_parts_and_on_threads() {
    let mut generator = Generator::new(5);
    let sizes = [(3, 200, 130), (900, 1, 70), (70, 70, 9), (1, 300, 300), (2, 2, 2), (500, 40, 2)];
    let dungeons = sizes.map(|(levels, rows, columns)| {
        generator.dungeon(Family::Random, Size::new(levels, rows, columns), Some(40)).unwrap()
    });
    let clean = contest_text(&dungeons);
    for text in [clean.replace('\n', "\r\n"), clean] {
        let counts = assert_parts_agree(text.as_bytes(), 1, &read(&text));
        assert_eq!((counts.parts, counts.on_threads), (sizes.len() + 1, sizes.len()));
    }
}

/// A run of one size is leapt over, and a header of that size may lie where the leap lands.
#[test]
fn a_leap_over_other_sizes_changes_nothing() {
    let same = "1 2 2\nS.\n.E\n\n";
    let as_long = "1 1 5\nS...E\n\n";
    for run in 1..12 {
        let text = same.repeat(run) + as_long + &same.repeat(30);
        assert_eq!(read(&text).cases.len(), run + 31);
    }
    let text = same.repeat(1000);
    assert_eq!(assert_parts_agree(text.as_bytes(), text.len() as u64 / 10, &read(&text)).parts, 11);
}

/// Each fast path must see that the text is no longer tidy, wherever that happens.
#[test]
fn one_changed_byte_reads_the_same_on_every_path() {
    let mut generator = Generator::new(6);
    let sizes = [Size::new(1, 1, 2), Size::new(2, 2, 3), Size::new(2, 1, 17), Size::new(2, 1, 2)];
    let dungeons = sizes.map(|size| generator.dungeon(Family::Random, size, Some(40)).unwrap());
    let clean = contest_text(&dungeons);
    for text in [clean.replace('\n', "\r\n"), clean] {
        let mut refused = 0;
        for at in 0..text.len() {
            for new in ["", "\n", "\r", " ", "#", "S", "e", "1", "0", "\u{1a}", "\n\n", ".."] {
                let changed = format!("{}{new}{}", &text[..at], &text[at + 1..]);
                refused += usize::from(read(changed).error.is_some());
            }
        }
        assert!(refused > text.len());
    }
}

#[test]
fn a_grid_grows_past_its_first_reservation() {
    let row = format!("{}#\n", ".".repeat(15));
    let rows = 5 << 20;
    let text = format!("1 {rows} 16\nS{}{}E{}", &row[1..], row.repeat(rows - 2), &row[1..]);
    let dungeon = Reader::new(text.as_bytes()).next().unwrap().unwrap();
    assert_eq!(dungeon.grid().open_cells(), 15 * rows as u64);
    assert_eq!(dungeon.exit(), Position::new(0, rows - 1, 0));
}

/// Open grids go before rocky ones, so that any cell left behind would show.
#[test]
fn a_case_that_is_overwritten_keeps_nothing_of_the_last() {
    let sides = [[9, 40, 130], [9, 40, 70], [30, 30, 30], [3, 4, 5], [300, 200, 2], [9, 40, 130]];
    let mut dungeons = Vec::new();
    for size in sides.map(Size::from) {
        for rock in [0, 70] {
            dungeons.push(Generator::new(1).dungeon(Family::Random, size, Some(rock)).unwrap());
        }
    }
    let text = contest_text(&dungeons);
    let mut reader = Reader::new(text.as_bytes());
    let mut case = reader.next_case(Markers::Both).unwrap().unwrap();
    for dungeon in &dungeons[1..] {
        assert!(reader.next_case_into(&mut case, Markers::Both).unwrap());
        assert_eq!(case.grid(), dungeon.grid());
        assert_eq!([case.start(), case.exit()], [dungeon.start(), dungeon.exit()].map(Some));
    }
    assert!(!reader.next_case_into(&mut case, Markers::Both).unwrap());
}

#[test]
fn a_case_that_is_overwritten_loses_its_costs() {
    let mut reader = Reader::new(CLEAN.as_bytes());
    let mut case = reader.next_case(Markers::Both).unwrap().unwrap();
    *case.grid_mut() = Grid::from_costs(Size::new(2, 2, 3), |_| 7.0).unwrap();
    assert!(reader.next_case_into(&mut case, Markers::Both).unwrap());
    assert_eq!(case, read(CLEAN).cases[1]);
}

#[test]
fn nothing_holds_no_dungeons() {
    for text in ["", " \n\n", "0 0 0", "\u{feff}", "\u{1a}"] {
        assert_eq!(read(text), Parsed::default(), "{text:?}");
    }
}

fn summary(fault: &Fault) -> String {
    let kind = format!("{:?}", fault.kind());
    let name = kind.split(' ').next().unwrap();
    format!(
        "{name} {}:{} #{}",
        fault.location().line(),
        fault.location().column(),
        fault.case().unwrap_or(0)
    )
}

#[test]
fn doubtful_text_is_answered_with_a_warning() {
    let mut texts = vec![
        (format!("{CLEAN}0 0 0\n0 0 1\n"), 2, "TextAfterEnd 15:1 #0"),
        (format!("{CLEAN}Sample Output\n4\n7\n9\nTrapped!\n"), 2, "TextAfterEnd 14:1 #0"),
        ("2 2 2\nS.\n\n..\n..\n.E\n\n".into(), 1, "LevelHeight 1:1 #1"),
        ("2 2 2\nS. ..\n.. .E\n".into(), 1, "RowsShareLine 1:1 #1"),
    ];
    for title in [
        "Sample Input",
        "## Sample Input 1",
        "532 - Dungeon Master",
        "Input:\n-----",
        "Entrée",
        "예제 입력 1",
    ] {
        texts.push((format!("{title}\n\n{CLEAN}"), 2, "Title 1:1 #0"));
    }
    for (text, cases, warning) in texts {
        let reading = read(&text);
        assert_eq!((reading.cases.len(), &reading.error), (cases, &None), "{text:?}");
        assert_eq!(reading.warnings.iter().map(summary).collect::<Vec<_>>(), [warning], "{text:?}");
    }
}

#[test]
fn a_header_taken_for_a_title_is_pointed_out_with_the_error() {
    let reading = read("1x1x2\nSE\n");
    assert_eq!(reading.warnings.iter().map(summary).collect::<Vec<_>>(), ["Title 1:1 #0"]);
    assert!(reading.error.is_some());
}

#[test]
fn some_missing_blank_lines_need_no_warning() {
    assert_eq!(read("3 2 1\nS\n.\n.\n.\n\n.\nE\n").warnings, []);
}

#[test]
fn wrong_text_gets_a_located_error() {
    for (text, answered, error) in [
        ("1 1 2\nSE\n0 0 0\n1 1 2\nSE\n", 1, "DungeonAfterEnd 4:1 #0"),
        ("1 1 2 SE 0 0 0\rSample 2\r\r1,1,2\rS E", 1, "DungeonAfterEnd 2:1 #0"),
        ("3 2 2\nS.\n..\n..\n\n..\n..\n.E\n\n", 0, "SwappedSides 1:1 #1"),
        ("2 3 2\nS.\n..\n\n..\n..\n\n..\n.E\n", 0, "SwappedSides 1:1 #1"),
        ("4 2 1\nS\n.\n.\n.\n\n.\n.\n.\nE\n", 0, "SwappedSides 1:1 #1"),
        ("1 4 2\nS . . .\n. . . E\n", 0, "SwappedSides 1:1 #1"),
        ("1 2 3\nS.\n..E\n", 0, "ShortRow 2:3 #1"),
        ("1 2 3\nS..\n.E\n0 0 0\n", 0, "ShortRow 3:3 #1"),
        ("1 2 3\nS...\n..E\n", 0, "LongRow 2:4 #1"),
        ("1 2 3\nS . . .\n. . E\n", 0, "CellsLeftOver 2:8 #1"),
        ("1 2 3\nS . .\n. . E .\n", 0, "LongRow 3:7 #1"),
        ("1 2 3\nS . .\n. . . . E\n", 0, "LongRow 3:7 #1"),
        ("2 2 2\nS.\n..\n\n.E\n\n0 0 0\n", 0, "TooFewRows 7:1 #1"),
        ("1 1 2\nSE\n..\n0 0 0\n", 1, "TooManyRows 3:1 #1"),
        ("1 1 2\nSE\n\n1 1 3\nS*E\n", 1, "UnknownCharacter 5:2 #2"),
        ("1 1 3\n\u{a0}S…E\n", 0, "UnknownCharacter 2:3 #1"),
        ("1 2 3\n010\nS0E\n", 0, "UnknownCharacter 2:1 #1"),
        ("1 1 2\nSE;\n", 0, "UnknownCharacter 2:3 #1"),
        ("1 1 2\n.E\n", 0, "MissingEnd 1:1 #1"),
        ("1 1 2\nS.\n", 0, "MissingEnd 1:1 #1"),
        ("1 2 2\nSE\n.s\n", 0, "SecondEnd 3:2 #1"),
        ("1 1 3\nSEE\n", 0, "SecondEnd 2:3 #1"),
        ("1 -1 2\nSE\n", 0, "NegativeSide 1:3 #1"),
        ("1 0 2\nSE\n", 0, "ZeroSide 1:1 #1"),
        ("1 1 99999999999999999999\n", 0, "NumberTooLarge 1:5 #1"),
        ("4294967296 4294967296 1\n", 0, "TooManyCells 1:1 #1"),
        ("1 2\nSE\n", 0, "Expected 2:1 #1"),
        ("1 1 x\nSE\n", 0, "Expected 1:5 #1"),
        ("1 1 2\nSE\n\nCase 2\n", 1, "Expected 4:1 #2"),
        ("1 1 2\nSE\n\n1 1", 1, "Expected 4:4 #2"),
        ("1 2 2\nSE\n", 0, "EndsEarly 3:1 #1"),
        ("1 1 3\nSE", 0, "EndsEarly 2:3 #1"),
        ("1\n1 1 2\nSE\n", 0, "CaseCount 1:1 #1"),
        ("1 1 1 2 SE", 0, "CaseCount 1:1 #1"),
        ("\x7fELF\x02\x01\x01\0", 0, "Binary 1:5 #0"),
        ("1\0 \x001\0 \x002\0", 0, "Binary 1:2 #0"),
        ("1 1 3\nS\0E\n", 0, "Binary 2:2 #1"),
        ("Dear reader,\nnothing here\n", 0, "NoDungeon 1:1 #0"),
        ("Sample Input\n0 0 0\n", 0, "NoDungeon 1:1 #0"),
        ("S.#\n.#E\n\n1 1 2\nSE\n", 0, "Expected 1:1 #1"),
        ("S.x#\n\n1 1 2\nSE\n", 0, "Expected 1:1 #1"),
        ("1x1x2\nSE\n\n1 1 2\nSE\n", 0, "Expected 2:1 #1"),
        ("Input: 1 1 2 SE\n1 1 2\nSE\n", 0, "Expected 1:1 #1"),
    ] {
        let reading = read(text);
        assert_eq!(
            (reading.cases.len(), reading.error.as_ref().map(summary)),
            (answered, Some(error.into())),
            "{text:?}"
        );
    }
}

#[test]
fn messages_name_both_places_and_the_doubt() {
    let message = |text| read(text).error.unwrap().to_string();
    assert_eq!(
        message("1 2 2\nSE\n.S\n"),
        "line 3, column 2: dungeon 1: a second `S`: expected only one start, and the first is \
         at line 2, column 1"
    );
    assert!(message("1 1 2\nSE\n..\n").contains("in doubt"));
}

#[test]
fn excerpts_are_short_and_safe_even_for_a_header_long_gone() {
    let dots = ".".repeat(300_000);
    let fault = read(format!("1 1 600001\n{dots}\x1b{dots}\n")).error.unwrap();
    let before = format!("…{}", &dots[..48]);
    let after = format!("\\u{{1b}}{}…", &dots[..47]);
    assert_eq!(fault.excerpt(), (before.as_str(), after.as_str()));
    let fault = read(format!(" 1,\t2, 300000\n{dots}\n{dots}\n")).error.unwrap();
    assert_eq!(fault.excerpt(), (" ", "1,\\t2, 300000"));
}

#[test]
fn half_a_character_at_the_end_is_not_lost_to_an_interruption() {
    let text = [utf16("1 1 2\nSE", u16::to_be_bytes), vec![0]].concat();
    for sizes in [[0, 0, 15, 0], [0, 1, 0, 1], [30, 1, 1, 0], [3, 30, 30, 0]] {
        let error = assert_reads_consistently(&text, &sizes).error.unwrap();
        assert_eq!(summary(&error), "UnknownCharacter 2:3 #1");
    }
}

#[test]
fn markers_can_be_optional() {
    let next = |text: &str, required| {
        Reader::new(text.as_bytes()).next_case(required).map(|case| case.unwrap().exit())
    };
    assert_eq!(next("1 1 2\nS.\n", Markers::Start).unwrap(), None);
    assert_eq!(next("1 1 2\n..\n", Markers::Neither).unwrap(), None);
    assert_eq!(next("1 1 2\n.E\n", Markers::Exit).unwrap(), Some(Position::new(0, 0, 1)));
    assert!(
        next("1 1 2\nS.\n", Markers::Exit).is_err() && next("1 1 2\n.E\n", Markers::Start).is_err()
    );
}

struct Broken;

impl Read for Broken {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("broken"))
    }
}

#[test]
fn a_failed_read_is_never_taken_for_the_end() {
    for (text, answered) in
        [("1 1 2\nSE\n", 1), ("1 1 2\nSE", 0), ("1 1 2\nSE\n0 0 0\n", 1), ("", 0)]
    {
        let results: Vec<_> = Reader::new(text.as_bytes().chain(Broken)).collect();
        assert_eq!(results.len(), answered + 1, "{text:?}");
        assert!(matches!(results[answered], Err(Error::Io(_))), "{text:?}");
    }
}

#[test]
fn the_reader_asks_for_nothing_past_what_it_needs() {
    for text in ["1 1 2\nSE\n", "1 1 2\r\nSE\r\n", "1 1 2\rSE\r", "1 1 2 S E \n"] {
        assert!(
            Reader::new(Chunked::new(text.as_bytes(), &[]).chain(Broken)).next().unwrap().is_ok()
        );
    }
    assert!(Reader::new(b"0 0 0\n".chain(Broken)).interactive(true).next().is_none());
    let Some(Err(Error::Malformed(fault))) =
        Reader::new(b"2 2 2\n".chain(Broken)).max_cells(7).next()
    else {
        panic!("the header alone is enough to refuse");
    };
    assert!(matches!(fault.kind(), FaultKind::TooManyCells { limit: 7, .. }));
}

fn findings(text: &str) -> Vec<String> {
    let mut found = Vec::new();
    check(text.as_bytes(), 30, |fault| found.push(summary(&fault))).unwrap();
    found
}

#[test]
fn check_accepts_only_the_clean_form() {
    assert_eq!(check(CLEAN.as_bytes(), 30, |fault| panic!("{fault}")).unwrap(), 2);
    for form in saved_forms(CLEAN) {
        let mut faults = 0;
        check(&form[..], 30, |_| faults += 1).unwrap();
        assert!(faults > 0, "{:?}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn check_goes_on_and_reports_each_fault_once() {
    let text = "1  2 03\nSs. \n.?\n\n\n2 1 2\nS.\n.E.\n\n1 2 2\nSE\n\n1 1 31\n\
        SE.............................\n\n##\n";
    let expected = [
        "Untidy 1:3 #1",
        "Untidy 1:6 #1",
        "Untidy 2:2 #1",
        "SecondEnd 2:2 #1",
        "Untidy 2:4 #1",
        "UnknownCharacter 3:2 #1",
        "ShortRow 3:3 #1",
        "MissingEnd 1:1 #1",
        "Untidy 5:1 #1",
        "Untidy 8:1 #2",
        "LongRow 8:3 #2",
        "Untidy 12:1 #3",
        "TooFewRows 13:1 #3",
        "SideTooLong 13:1 #4",
        "TooManyRows 16:1 #4",
        "Untidy 17:1 #0",
    ];
    assert_eq!(findings(text), expected);
    assert_eq!(findings(&CLEAN.replace('\n', "\r\n")), ["Untidy 1:6 #1"]);
}

/// Each shape is stored turned, and is far larger than what a header alone may reserve.
#[test]
fn check_reports_cells_that_a_vast_header_claims_in_vain() {
    let kinds = |text: &str| {
        let mut kinds = Vec::new();
        assert_eq!(
            check(text.as_bytes(), 1 << 30, |fault| kinds.push(fault.kind().clone())).ok(),
            Some(1)
        );
        kinds
    };
    for header in ["300000000 3 2", "3 300000000 2", "30000 30000 2"] {
        let found = kinds(&format!("{header}\nSE\n0 0 0\n"));
        assert!(matches!(found[..], [FaultKind::TooFewRows { found: 1, .. }]), "{found:?}");
    }
    let found = kinds("2 1 1000000000\nS\n\nE\n\n0 0 0\n");
    assert!(
        matches!(found[..], [FaultKind::ShortRow { .. }, FaultKind::ShortRow { .. }]),
        "{found:?}"
    );
}
