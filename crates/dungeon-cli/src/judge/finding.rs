//! A sanitizer's report, as a line of the source and a cause in plain words.

use crate::terminal::printable;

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

impl Finding {
    /// `errors` is all that the program wrote, of which a report is the last part.
    pub fn parse(errors: &str, file_name: &str, source: &str) -> Option<Self> {
        let markers = [": runtime error: ", "==ERROR: AddressSanitizer: "];
        let found = markers.into_iter().filter_map(|marker| Some((errors.rfind(marker)?, marker)));
        let (at, marker) = found.max()?;
        let message = errors[at + marker.len()..].lines().next()?;
        let report = &errors[errors[..at].rfind('\n').map_or(0, |end| end + 1)..];
        let line = first_line_in(report, file_name);
        let quoted = line.and_then(|line| source.lines().nth(line.checked_sub(1)?));
        let short =
            |text: &str| text.trim().chars().take(MOST_QUOTED_CHARACTERS).collect::<String>();
        Some(Self {
            place: printable(file_name) + &line.map(|line| format!(":{line}")).unwrap_or_default(),
            cause: printable(&plain_words(message)),
            source_line: quoted.map(|text| printable(&short(text).replace('\t', " "))),
            may_be_lack_of_room: LACK_OF_ROOM.iter().any(|words| message.contains(words)),
        })
    }

    pub fn describe(&self) -> Vec<String> {
        let quote = self.source_line.iter().map(|text| format!("  | {text}"));
        [format!("{}: {}", self.place, self.cause)].into_iter().chain(quote).collect()
    }
}

/// The innermost place in the user's own file, and not in a library.
fn first_line_in(report: &str, file_name: &str) -> Option<usize> {
    report.match_indices(&format!("{file_name}:")).find_map(|(at, prefix)| {
        let is_whole_name = at == 0 || report[..at].ends_with(['/', '\\', ' ', '\n']);
        let digits = report[at + prefix.len()..].split(|c: char| !c.is_ascii_digit()).next()?;
        if is_whole_name { digits.parse().ok() } else { None }
    })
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
