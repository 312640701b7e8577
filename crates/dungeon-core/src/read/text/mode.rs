//! What becomes of a fault that the parser could go on from.

use crate::{Fault, FaultKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Response {
    Overlook,
    Note,
    Stop,
}

pub(super) trait Mode {
    /// Whether untidiness is overlooked, so that fast paths may pass it unseen; and cells are kept.
    const IS_LENIENT: bool;

    fn response(kind: &FaultKind) -> Response;

    fn note(&mut self, fault: Fault);
}

/// Reads whatever has one meaning, warns of what is doubtful, and stops at an error.
#[derive(Default)]
pub(super) struct Lenient {
    pub warnings: Vec<Fault>,
}

impl Mode for Lenient {
    const IS_LENIENT: bool = true;

    #[inline(always)]
    fn response(kind: &FaultKind) -> Response {
        match kind {
            FaultKind::Untidy { .. } => Response::Overlook,
            FaultKind::Title
            | FaultKind::TextAfterEnd
            | FaultKind::LevelHeight { .. }
            | FaultKind::RowsShareLine { .. } => Response::Note,
            _ => Response::Stop,
        }
    }

    fn note(&mut self, fault: Fault) {
        self.warnings.push(fault);
    }
}

/// Notes every fault, and goes on. It keeps no cells: past a short or missing row, a grid would be
/// incomplete, and would cost what the header claims and not what the text holds.
pub(super) struct Strict<'a>(pub &'a mut dyn FnMut(Fault));

impl Mode for Strict<'_> {
    const IS_LENIENT: bool = false;

    fn response(kind: &FaultKind) -> Response {
        match kind {
            // Each line of these is noted as untidy.
            FaultKind::Title
            | FaultKind::SwappedSides { .. }
            | FaultKind::LevelHeight { .. }
            | FaultKind::RowsShareLine { .. } => Response::Overlook,
            _ => Response::Note,
        }
    }

    fn note(&mut self, fault: Fault) {
        (self.0)(fault);
    }
}
