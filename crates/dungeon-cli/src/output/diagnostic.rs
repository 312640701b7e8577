//! Errors and warnings on standard error.

use anstyle::{AnsiColor, Style};
use dungeon_core::{Error, Fault, FaultKind, VolumeError};

use crate::problem::{Doubt, InputError, Warning};
use crate::terminal::{printable, to_stderr};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();

pub fn show_error(error: &anyhow::Error) {
    let in_input = error.downcast_ref::<InputError>();
    let hint = match in_input.and_then(|error| Some((&error.input, error.cause.downcast_ref()?))) {
        Some((input, Error::Malformed(found))) => return show_fault(input, found),
        Some((_, Error::BadVolume(VolumeError::TooManyCells { .. }))) => RAISE_LIMIT,
        _ => "",
    };
    to_stderr(&format!("{BAD}error{BAD:#}: {}{hint}\n", printable(&format!("{error:#}"))));
}

pub fn show_fault(file: &str, fault: &Fault) {
    to_stderr(&located(BAD, "error", file, fault));
}

pub fn show_warning(Warning { input, doubt }: Warning) {
    to_stderr(&match doubt {
        Doubt::Located(fault) => located(DOUBTFUL, "warning", &input, &fault),
        Doubt::General(text) => {
            format!("{DOUBTFUL}warning{DOUBTFUL:#}: {}: {}\n", printable(&input), printable(&text))
        }
    });
}

const RAISE_LIMIT: &str = " (see --max-cells)";

fn located(style: Style, severity: &str, file: &str, fault: &Fault) -> String {
    let line = fault.location().line();
    let column = fault.location().column();
    let case = fault.case().map(|case| format!("dungeon {case}: ")).unwrap_or_default();
    let hint = match fault.kind() {
        FaultKind::TooManyCells { .. } => RAISE_LIMIT,
        FaultKind::SideTooLong { .. } => " (see --max-side)",
        _ => "",
    };
    let (before, after) = fault.excerpt();
    let gutter = " ".repeat(line.to_string().len());
    let indent = " ".repeat(before.chars().count());
    format!(
        "{style}{severity}{style:#}: {}:{line}:{column}: {case}{}{hint}\n {line} | \
         {before}{after}\n {gutter} | {indent}{style}^{style:#}\n",
        printable(file),
        fault.kind(),
    )
}
