//! Any bytes as contest text. What is accepted prints and reads back equal, and nothing depends
//! on the instruction set, on how reads are chunked or interrupted, or on reading in parts.
#![no_main]

use dungeon_core::testing::assert_reads_consistently;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Taken from the text itself, so that seeds stay plain text files.
    let chunk_sizes: Vec<usize> = bytes
        .iter()
        .rev()
        .take(8)
        .map(|&byte| usize::from(byte % 35) * 3)
        .collect();
    assert_reads_consistently(bytes, &chunk_sizes);
});
