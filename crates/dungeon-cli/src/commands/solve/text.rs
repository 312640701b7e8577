//! Answering contest text.

use std::cell::RefCell;
use std::io;

use anyhow::{Context, Result};
use dungeon_core::{Case, Solver};

use super::Task;
use super::batch::Batcher;
use crate::output::answer::Origin;
use crate::output::diagnostic;
use crate::output::sink::Event;
use crate::pool::{Pool, Turn};
use crate::progress;

/// What a dungeon costs besides its cells, in cells.
const CASE_WEIGHT: u64 = 512;

enum Item {
    Case(Case),
    Warning(String),
}

/// Reads and answers a whole input on this thread.
pub(super) fn answer_all(task: &Task, solver: &mut Solver, turn: &mut Turn) -> Result<()> {
    read(
        task,
        || Ok(()),
        |item| {
            progress::add_dungeons(1);
            answer(task, &item, solver, turn).map(|()| !turn.is_stopped())
        },
    )
}

/// Reads an input on this thread, and has the pool answer it.
pub(super) fn share_out<'a>(task: &'a Task, pool: &mut Pool<'_, '_, 'a>) -> Result<()> {
    let batcher = RefCell::new(Batcher::new(
        pool,
        move |item: &Item, solver: &mut Solver, turn: &mut Turn| {
            answer(task, item, solver, turn).with_context(|| task.input.name())
        },
    ));
    // What was typed or piped so far gets its answers before the wait for more.
    let before_wait = || {
        let mut batcher = batcher.borrow_mut();
        batcher.flush();
        if batcher.is_stopped() { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    };
    let result = read(task, before_wait, |item| {
        let cells = if let Item::Case(case) = &item { case.grid().size().cells() } else { 0 };
        let mut batcher = batcher.borrow_mut();
        batcher.push(item, cells + CASE_WEIGHT);
        Ok(!batcher.is_stopped())
    });
    batcher.borrow_mut().flush();
    result
}

/// Passes everything in the input to `take`, for as long as that says true.
#[inline]
fn read(
    task: &Task,
    before_wait: impl FnMut() -> io::Result<()>,
    mut take: impl FnMut(Item) -> Result<bool>,
) -> Result<()> {
    let Task { args, input, .. } = task;
    input.check_options(&args.reading)?;
    let mut reader = input.text_reader(input.open_with(before_wait)?, &args.reading);
    let required = args.ends.required_markers();
    loop {
        let case = reader.next_case(required);
        for warning in reader.warnings() {
            take(Item::Warning(diagnostic::warning(&input.name(), warning)))?;
        }
        let Some(case) = case? else { return Ok(()) };
        if !take(Item::Case(case))? {
            return Ok(());
        }
    }
}

#[inline]
fn answer(task: &Task, item: &Item, solver: &mut Solver, turn: &mut Turn) -> Result<()> {
    let case = match item {
        Item::Case(case) => case,
        Item::Warning(message) => {
            turn.emit(Event::Warning(message.clone()));
            return Ok(());
        }
    };
    let origin = Origin { case: case.number(), line: Some(case.line()) };
    let ends = task.args.ends.resolve(case.grid(), case.start(), case.exit());
    ends.and_then(|ends| Ok(task.style.answer(solver, turn, origin, case.grid(), ends)?))
        .with_context(|| format!("dungeon {} at line {}", case.number(), case.line()))
}
