//! Words and numbers as they are shown.

use std::ffi::OsStr;

/// `text` with nothing left in it that a terminal would act on.
pub fn printable(text: &str) -> String {
    let reorders = |c| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    text.chars()
        .map(|c| {
            if c.is_control() || reorders(c) { c.escape_debug().to_string() } else { c.to_string() }
        })
        .collect()
}

/// The words as a shell would need them.
pub fn command_line(words: &[impl AsRef<OsStr>]) -> String {
    let quoted = words.iter().map(|word| {
        let word = printable(&word.as_ref().to_string_lossy());
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "+,-./:=_".contains(c);
        match shlex::try_quote(&word) {
            Ok(quoted) if word.is_empty() || !word.chars().all(is_plain) => quoted.into_owned(),
            _ => word,
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// `3 dungeons`, `1 dungeon`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The judge's line, without its line end.
pub fn judge_line(steps: Option<u64>) -> String {
    let mut text = Vec::new();
    push_judge_line(&mut text, steps);
    String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
}

#[inline]
pub fn push_judge_line(text: &mut Vec<u8>, steps: Option<u64>) {
    match steps {
        Some(steps) => {
            text.extend_from_slice(b"Escaped in ");
            push_number(text, steps);
            text.extend_from_slice(b" minute(s).\n");
        }
        None => text.extend_from_slice(b"Trapped!\n"),
    }
}

/// The digits of each small number, and last how many they are.
static DIGITS: [[u8; 5]; 10_000] = {
    let mut table = [[0; 5]; 10_000];
    let mut number = 0;
    while number < table.len() {
        let count = if number == 0 { 1 } else { number.ilog10() + 1 };
        table[number][4] = count as u8;
        let mut nth = 0;
        while nth < count {
            table[number][nth as usize] = b'0' + (number / 10usize.pow(count - 1 - nth) % 10) as u8;
            nth += 1;
        }
        number += 1;
    }
    table
};

/// A long route is mostly small numbers, whose lengths cannot be predicted. This takes no branch on them.
#[inline(always)]
pub fn push_number(text: &mut Vec<u8>, number: u64) {
    match DIGITS.get(number as usize) {
        Some(digits) => {
            let end = text.len() + usize::from(digits[4]);
            text.extend_from_slice(&digits[..4]);
            text.truncate(end);
        }
        None => text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
    }
}
