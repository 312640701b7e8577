//! What a sanitizer or a compiler reports, as a line of the source and a cause in plain words.

use anyhow::{Context, Result};

use super::language::{Sources, read_text};
use crate::terminal::printable;

/// One of these stands in the first line of each report.
const MARKERS: [&str; 2] = [": runtime error: ", "==ERROR: AddressSanitizer: "];

const OUT_OF_BOUNDS: &str = "an index is out of bounds: it reaches outside its array";
const STACK_OVERFLOW: &str = "stack-overflow";

/// What a report's first line may say, and what that means. The first that fits counts.
const CAUSES: [(&str, &str); 19] = [
    ("buffer-overflow", OUT_OF_BOUNDS),
    ("buffer-underflow", OUT_OF_BOUNDS),
    ("container-overflow", OUT_OF_BOUNDS),
    ("insufficient space", OUT_OF_BOUNDS),
    ("unknown-crash", OUT_OF_BOUNDS),
    ("use-after-free", "it uses memory that was freed, such as a reference after `pop` or `push`"),
    ("stack-use-after", "it uses a local variable that no longer exists"),
    ("double-free", "it frees the same memory twice"),
    ("attempting free", "it frees memory that it did not allocate"),
    ("alloc-dealloc-mismatch", "it frees memory in the wrong way: `new[]` needs `delete[]`"),
    (STACK_OVERFLOW, "the stack overflows: the recursion is too deep, or a local array too large"),
    ("null pointer", "it uses a null pointer, or an element of an empty container"),
    ("SEGV", "it uses memory that is not its own, perhaps by an index far out of bounds"),
    ("division by zero", "it divides by zero"),
    ("FPE", "it divides by zero"),
    ("signed integer overflow", "a number overflows: it is too large for its type"),
    ("without returning a value", "this function ends without `return`"),
    ("not a valid value for type", "it reads a variable that was never set, or was overwritten"),
    ("ABRT", "it aborts, as after a failed `assert` or an exception that is not caught"),
];

/// The same for a check in the C++ library, in the words of libstdc++ and of libc++.
const LIBRARY_CAUSES: [(&str, &str); 3] = [
    ("empty", "it takes an element from an empty container, as by `front` or `pop`"),
    ("size()", PAST_THE_END),
    ("bounds", PAST_THE_END),
];
const PAST_THE_END: &str =
    "an index is out of bounds: it is past the size of its string, vector or array";

/// The sanitizers take more stack and memory. So these count only if the plain build crashes too.
const LACK_OF_ROOM: [&str; 5] =
    [STACK_OVERFLOW, "ABRT", "out of memory", "allocation size", "calloc"];

const MOST_QUOTED_CHARACTERS: usize = 120;

#[derive(Clone)]
pub struct Finding {
    /// As `sol.cpp:12`.
    pub place: String,
    cause: String,
    source_line: Option<String>,
    pub may_be_lack_of_room: bool,
}

/// The sources of a program, the main one first.
pub struct Listings(Vec<Listing>);

struct Listing {
    file_name: String,
    text: String,
}

impl Finding {
    /// The sanitizers' reports among all that a program wrote to standard error, in their order.
    pub fn of_sanitizers(errors: &str, listings: &Listings) -> Vec<Self> {
        let lines: Vec<&str> = errors.lines().collect();
        let message = |line| MARKERS.iter().find_map(|marker| str::split_once(line, marker));
        let starts: Vec<(usize, &str)> = (lines.iter().enumerate())
            .filter_map(|(nth, &line)| Some((nth, message(line)?.1)))
            .collect();
        let ends = starts.iter().skip(1).map(|&(nth, _)| nth).chain([lines.len()]);
        let mut findings = Vec::new();
        for (&(start, message), end) in starts.iter().zip(ends) {
            let report = lines[start..end].join("\n");
            // A check in the library prints its words, and then aborts.
            let broken_rule = library_cause(&lines[..start]).filter(|_| message.contains("ABRT"));
            findings.push(match broken_rule {
                Some(cause) => listings.finding(&report, cause),
                None => Self {
                    may_be_lack_of_room: LACK_OF_ROOM.iter().any(|words| message.contains(words)),
                    ..listings.finding(&report, &plain_words(message))
                },
            });
        }
        findings
    }

    /// The first error in a compiler's `words`, after our own `remark`.
    pub fn of_compiler(remark: &str, words: &str, listings: &Listings) -> Self {
        match words.lines().find_map(|line| line.split_once(": error: ")) {
            Some((place, error)) => {
                listings.finding(&format!("{place}\n{words}"), &format!("{remark}: {error}"))
            }
            None => listings.finding(words, remark),
        }
    }

    pub fn describe(&self) -> Vec<String> {
        let quote = self.source_line.iter().map(|text| format!("  | {text}"));
        [format!("{}: {}", self.place, self.cause)].into_iter().chain(quote).collect()
    }
}

impl Listings {
    pub fn read(sources: &Sources) -> Result<Self> {
        let mut listings = Vec::new();
        for path in sources.files() {
            let file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let text = read_text(path).with_context(|| path.display().to_string())?;
            listings.push(Listing { file_name, text });
        }
        Ok(Self(listings))
    }

    /// At the first place in `report` that is in the user's own files, and not in a library.
    fn finding(&self, report: &str, cause: &str) -> Finding {
        let mentions =
            self.0.iter().filter_map(|listing| Some((listing.first_mention(report)?, listing)));
        let (place, source_line) = match mentions.min_by_key(|&((at, _), _)| at) {
            Some(((_, line), listing)) => {
                (format!("{}:{line}", listing.file_name), listing.quote(line))
            }
            None => (self.0[0].file_name.clone(), None),
        };
        Finding {
            place: printable(&place),
            cause: printable(cause),
            source_line,
            may_be_lack_of_room: false,
        }
    }
}

impl Listing {
    /// Where `report` first names a line of this file, and which line.
    fn first_mention(&self, report: &str) -> Option<(usize, usize)> {
        report.match_indices(&format!("{}:", self.file_name)).find_map(|(at, prefix)| {
            let is_whole_name = at == 0 || report[..at].ends_with(['/', '\\', ' ', '\n']);
            let digits = report[at + prefix.len()..].split(|c: char| !c.is_ascii_digit()).next()?;
            if is_whole_name { Some((at, digits.parse().ok()?)) } else { None }
        })
    }

    fn quote(&self, line: usize) -> Option<String> {
        let text = self.text.lines().nth(line.checked_sub(1)?)?;
        let start: String = text.trim().chars().take(MOST_QUOTED_CHARACTERS).collect();
        Some(printable(&start.replace('\t', " ")))
    }
}

/// The cause, if `lines` end with a failed check in one of the C++ library's headers.
fn library_cause(lines: &[&str]) -> Option<&'static str> {
    let is_filler =
        |line: &&str| line.is_empty() || line.starts_with("===") || line.starts_with("AddressSan");
    let line = lines.iter().copied().rfind(|line| !is_filler(line))?.to_lowercase();
    let (place, condition) = line.split_once("assert")?;
    let known = LIBRARY_CAUSES.into_iter().find(|(words, _)| condition.contains(words));
    let cause = known.map_or("it breaks a rule of the C++ library", |(_, cause)| cause);
    place.contains("/c++/").then_some(cause)
}

fn plain_words(message: &str) -> String {
    // `index 30 out of bounds for type 'int [30][31]'`
    if let Some((index, kind)) = message.split_once(" out of bounds for type ")
        && let Some(length) = kind.split(['[', ']']).nth(1)
        && length.parse::<u64>().is_ok()
    {
        return format!("{index} is out of bounds for an array of {length}");
    }
    let known = CAUSES.into_iter().find(|(words, _)| message.contains(words));
    known.map_or(message, |(_, cause)| cause).to_owned()
}
