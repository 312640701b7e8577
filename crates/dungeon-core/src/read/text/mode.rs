//! What becomes of a fault that the parser could go on from, and of the cells.

use super::Case;
use super::body::Body;
use crate::bits::OutOfMemory;
use crate::{End, Fault, FaultKind, Position};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Response {
    Overlook,
    Note,
    Stop,
}

pub(super) trait Mode {
    /// Whether untidiness is overlooked, so that fast paths may pass it unseen.
    const IS_LENIENT: bool;

    /// What is kept of a dungeon.
    type Kept;

    fn response(kind: &FaultKind) -> Response;

    fn note(&mut self, fault: Fault);

    fn open_run(body: &mut Body, first: Position, bits: u64) -> Result<(), OutOfMemory>;

    fn finish(body: Body, number: u64, line: u64) -> Result<Self::Kept, OutOfMemory>;
}

/// Reads whatever has one meaning, warns of what is doubtful, and stops at an error.
#[derive(Default)]
pub(super) struct Lenient {
    pub warnings: Vec<Fault>,
}

impl Mode for Lenient {
    const IS_LENIENT: bool = true;

    type Kept = Case;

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

    #[inline(always)]
    fn open_run(body: &mut Body, first: Position, bits: u64) -> Result<(), OutOfMemory> {
        body.grid.open_run(first, bits)
    }

    #[inline(always)]
    fn finish(body: Body, number: u64, line: u64) -> Result<Case, OutOfMemory> {
        let (start, exit) = (body.ends.position(End::Start), body.ends.position(End::Exit));
        Ok(Case { number, line, grid: body.grid.finish()?, start, exit })
    }
}

/// Notes every fault, and goes on. It keeps no cells: past a short or missing row, a grid would be
/// incomplete, and would cost what the header claims and not what the text holds.
pub(super) struct Strict<'a>(pub &'a mut dyn FnMut(Fault));

impl Mode for Strict<'_> {
    const IS_LENIENT: bool = false;

    type Kept = ();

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

    fn open_run(_: &mut Body, _: Position, _: u64) -> Result<(), OutOfMemory> {
        Ok(())
    }

    fn finish(_: Body, _: u64, _: u64) -> Result<(), OutOfMemory> {
        Ok(())
    }
}
