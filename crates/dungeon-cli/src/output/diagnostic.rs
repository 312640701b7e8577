//! Errors and warnings as text.

use anstyle::{AnsiColor, Style};
use dungeon_core::{Error, Fault, FaultKind};

use super::printable;

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();

/// The outermost context of a located error must be its file's name.
pub fn error(error: &anyhow::Error) -> String {
    match error.downcast_ref::<Error>() {
        Some(Error::Malformed(found)) => fault(&error.to_string(), found),
        cause => {
            let hint =
                if matches!(cause, Some(Error::TooManyCells { .. })) { RAISE_LIMIT } else { "" };
            format!("{BAD}error{BAD:#}: {}{hint}\n", printable(&format!("{error:#}")))
        }
    }
}

pub fn fault(file: &str, fault: &Fault) -> String {
    located(BAD, "error", file, fault)
}

pub fn warning(file: &str, fault: &Fault) -> String {
    located(DOUBTFUL, "warning", file, fault)
}

pub fn plain_warning(message: &str) -> String {
    format!("{DOUBTFUL}warning{DOUBTFUL:#}: {}\n", printable(message))
}

const RAISE_LIMIT: &str = " (see --max-cells)";

fn located(style: Style, severity: &str, file: &str, fault: &Fault) -> String {
    let (line, column) = (fault.location().line(), fault.location().column());
    let case = fault.case().map(|case| format!("dungeon {case}: ")).unwrap_or_default();
    let hint = match fault.kind() {
        FaultKind::TooManyCells { .. } => RAISE_LIMIT,
        FaultKind::SideTooLong { .. } => " (see --max-side)",
        _ => "",
    };
    let (before, after) = fault.excerpt();
    let (gutter, indent) = (" ".repeat(line.to_string().len()), " ".repeat(before.chars().count()));
    format!(
        "{style}{severity}{style:#}: {}:{line}:{column}: {case}{}{hint}\n {line} | {before}{after}\n {gutter} | {indent}{style}^{style:#}\n",
        printable(file),
        fault.kind(),
    )
}
