//! What a program writes to standard error: the beginning and the end, however much there is.

use std::fs::File;
use std::io::{self, Read, Seek};

use tempfile::NamedTempFile;

use crate::terminal::{counted, printable};

/// Debugging output is no fault, but it must not fill the disk.
const MOST_BYTES_ON_DISK: u64 = 16 << 20;

/// Kept from each end.
const KEPT_BYTES: u64 = 512 << 10;

/// A sanitizer and Java name the cause in their first lines, and Python in its last.
const FIRST_LINES: usize = 12;
const LAST_LINES: usize = 8;
const MOST_SHOWN_CHARACTERS: usize = 200;

/// Signs of the line that names a cause, which debugging output may have pushed into the middle.
const CAUSE_WORDS: [&str; 5] = ["Exception", "Error", "ERROR", "error:", "panicked"];

/// While the program runs.
pub struct ErrorFile {
    file: File,
    /// With an offset of its own, which reading must not take from the program.
    reader: File,
    beginning: Vec<u8>,
    /// The file has a hole up to here.
    dropped: u64,
}

#[derive(Clone, Default)]
pub struct ErrorLog(String);

impl ErrorFile {
    pub fn new() -> io::Result<Self> {
        let named = NamedTempFile::new()?;
        let reader = named.reopen()?;
        Ok(Self { file: named.into_file(), reader, beginning: Vec::new(), dropped: 0 })
    }

    pub fn writer(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    pub fn keep_small(&mut self) -> io::Result<()> {
        let length = self.file.metadata()?.len();
        if length > self.dropped + MOST_BYTES_ON_DISK {
            self.keep_beginning()?;
            self.file.set_len(0)?;
            self.dropped = length;
        }
        Ok(())
    }

    fn keep_beginning(&mut self) -> io::Result<()> {
        if self.beginning.is_empty() {
            (&self.reader).take(KEPT_BYTES).read_to_end(&mut self.beginning)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<ErrorLog> {
        self.keep_beginning()?;
        let kept = self.beginning.len() as u64;
        let length = self.file.metadata()?.len();
        let from = length.saturating_sub(KEPT_BYTES).max(kept).max(self.dropped);
        let mut bytes = self.beginning;
        if from > kept {
            bytes.extend(format!("\n[{} bytes left out]\n", from - kept).bytes());
        }
        self.reader.seek(io::SeekFrom::Start(from))?;
        self.reader.take(KEPT_BYTES).read_to_end(&mut bytes)?;
        Ok(ErrorLog(String::from_utf8_lossy(&bytes).into_owned()))
    }
}

impl ErrorLog {
    pub fn text(&self) -> &str {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The lines worth a place on the screen.
    pub fn excerpt(&self) -> Vec<String> {
        let lines: Vec<&str> = self.0.lines().collect();
        let cause =
            lines.iter().position(|line| CAUSE_WORDS.iter().any(|word| line.contains(word)));
        let (mut shown, mut skipped) = (Vec::new(), 0);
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
}
