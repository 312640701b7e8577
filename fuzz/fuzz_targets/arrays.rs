//! Any bytes as NumPy, TIFF or a picture. Two ranges of open values that do not meet never share a cell,
//! and listing the values reads exactly the files that packing them does.
#![no_main]

use std::io::Cursor;

use dungeon_core::{Error, Volume, VolumeError, VolumeReader};

fn read(bytes: &[u8], open: Option<&str>) -> Result<Volume, Error> {
    let mut reader = VolumeReader::new().max_cells(1 << 14);
    if let Some(open) = open {
        reader = reader.open_values(open.parse().unwrap());
    }
    match bytes.first() {
        Some(0x93) => reader.read_npy(bytes),
        Some(b'I' | b'M') => reader.read_tiff(Cursor::new(bytes)),
        _ => reader.read_picture(Cursor::new(bytes)),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let [low, high, both, listed] =
        [Some("..=0"), Some("1.."), Some("..=0,1.."), None].map(|open| read(bytes, open));
    assert_eq!(
        matches!(
            listed,
            Err(Error::BadVolume(VolumeError::OpenValuesNeeded(_)))
        ),
        high.is_ok()
    );
    // Transparent black is refused only where 0 is open.
    assert_eq!(low.is_ok(), both.is_ok());
    if let Ok(both) = both {
        let low = low.unwrap().into_grid();
        let high = high.unwrap().into_grid();
        for cell in both.grid().size().positions() {
            let count = u8::from(low.is_open(cell)) + u8::from(high.is_open(cell));
            assert_eq!(count, u8::from(both.grid().is_open(cell)));
        }
    }
});
