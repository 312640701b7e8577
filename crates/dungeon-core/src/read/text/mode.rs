//! What becomes of a fault that the parser could go on from.

use crate::FaultKind;

/// Reads whatever has one meaning, warns of what is doubtful, and stops at an error. Untidiness is
/// overlooked, so fast paths may pass it unseen.
pub(super) const LENIENT: bool = true;

/// Notes every fault, and goes on. It keeps no cells: past a short or missing row, a grid would be
/// incomplete, and would cost what the header claims and not what the text holds.
pub(super) const STRICT: bool = false;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Response {
    Overlook,
    Note,
    Stop,
}

#[inline(always)]
pub(super) fn response(is_lenient: bool, kind: &FaultKind) -> Response {
    use FaultKind::{LevelHeight, RowsShareLine, SwappedSides, TextAfterEnd, Title, Untidy};

    match (is_lenient, kind) {
        (LENIENT, Untidy { .. }) => Response::Overlook,
        (LENIENT, Title | TextAfterEnd | LevelHeight { .. } | RowsShareLine { .. }) => {
            Response::Note
        }
        (LENIENT, _) => Response::Stop,
        // Each line of these is noted as untidy.
        (STRICT, Title | SwappedSides { .. } | LevelHeight { .. } | RowsShareLine { .. }) => {
            Response::Overlook
        }
        (STRICT, _) => Response::Note,
    }
}
