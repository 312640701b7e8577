//! What a program wrote to standard error.

use crate::terminal::{counted, printable};

/// A sanitizer and Java name the cause in their first lines, and Python in its last.
const FIRST_LINES: usize = 12;
const LAST_LINES: usize = 8;
const MOST_SHOWN_CHARACTERS: usize = 200;

/// Signs of the line that names a cause, which debugging output may have pushed into the middle.
const CAUSE_WORDS: [&str; 5] = ["Exception", "Error", "ERROR", "error:", "panicked"];

/// The lines worth a place on the screen.
pub fn excerpt(errors: &str) -> Vec<String> {
    let lines: Vec<&str> = errors.lines().collect();
    let cause = lines.iter().position(|line| CAUSE_WORDS.iter().any(|word| line.contains(word)));
    let mut shown = Vec::new();
    let mut skipped = 0;
    for (nth, line) in lines.iter().enumerate() {
        if nth >= FIRST_LINES && nth + LAST_LINES < lines.len() && Some(nth) != cause {
            skipped += 1;
            continue;
        }
        if skipped > 0 {
            shown.push(format!("[{} left out]", counted(std::mem::take(&mut skipped), "line")));
        }
        let mut characters = line.chars();
        let start: String = characters.by_ref().take(MOST_SHOWN_CHARACTERS).collect();
        let more = if characters.next().is_some() { "…" } else { "" };
        shown.push(printable(&start.replace('\t', "    ")) + more);
    }
    shown
}
