//! Breadth-first search in order of detours, a word of cells at a time.
//!
//! Every move goes toward the exit or away from it, so a route with k moves away is
//! `manhattan + 2k` steps long. Layer k holds the cells that k moves away can reach, and fewer
//! cannot. Moves toward the exit are free.
//!
//! One layer is one sweep over the words, from the outside in, and each word takes in whatever
//! its six neighbours have reached. Those further from the exit were swept already and pass on
//! cells of this layer: a free move. Those nearer are still as the last layer left them: one
//! move away. So the order alone counts the detours, and the reached set is all the state.
//!
//! ```text
//!   S 0 0 0 # 2 2      each cell shows its layer
//!   0 # # 0 # 1 1
//!   0 # 1 0 0 0 E      those marked 1 need one move away from E
//! ```

mod agenda;
mod front;
mod schedule;
mod tile;
mod touched;

use agenda::{AgendaSpace, StageAxis};
use fearless_simd::u64x4;
use front::{Sweeper, TileOrder};
use schedule::{Pass, Pipeline};
use touched::Touched;

use super::{Route, StepQuery};
use crate::bits::OutOfMemory;
use crate::bits::vectors::dispatch;
use crate::bits::words::{VECTOR_WORDS, Words, bit, debug_assert_zero};
use crate::effort::Effort;
use crate::strategy::Strategy;
use crate::{Answer, End, Position, Size};

/// Narrower rows would leave most of a vector idle.
const MIN_VECTOR_COLUMNS: usize = 129;

/// A sweep from one end, and its memory. The grid's rows must be aligned to words.
#[derive(Default)]
pub(super) struct Sweep {
    /// `None` until a query has had its first turn.
    course: Option<Course>,
    /// Zero but for what is `touched`. That is left for the next search to clear, if one comes.
    reached: Words,
    /// The same, if `has_labels`.
    labels: Words,
    has_labels: bool,
    agenda: AgendaSpace,
    touched: Touched,
}

/// Where a sweep is going, and how far it has got. Its own exit may be the query's start.
struct Course {
    from: End,
    /// Whether it only asks what can be reached. Its layers then count nothing.
    is_fill: bool,
    /// In the query's axes.
    target: Position,
    manhattan: u64,
    /// In the stored axes.
    size: Size,
    exit: Position,
    exit_index: usize,
    order: TileOrder,
    /// The column of the first cell, until its tile is settled.
    origin: Option<usize>,
    /// Those finished before the present pipeline.
    layers: u64,
    pipeline: Pipeline,
    pipeline_tiles: u64,
    pass: Pass,
    effort: Effort,
}

impl Sweep {
    /// Forgets the last query.
    pub fn retire(&mut self) {
        self.course = None;
    }

    pub fn effort(&self) -> Effort {
        self.course.as_ref().map_or(Effort::default(), |course| course.effort)
    }

    pub fn layers(&self) -> u64 {
        self.course.as_ref().map_or(0, |course| course.layers)
    }

    /// No route is shorter, as far as it has got.
    pub fn least_steps(&self) -> u64 {
        self.course.as_ref().map_or(0, |course| course.manhattan + 2 * course.layers)
    }

    pub fn strategy(&self) -> Strategy {
        let course = self.course.as_ref().expect("a sweep has begun");
        Strategy::Sweep {
            in_pipeline: course.pipeline.layers() > 1,
            from_exit: course.from == End::Exit,
        }
    }

    /// Goes on from the end `from` for about `work`.
    pub fn advance(
        &mut self,
        query: &StepQuery,
        ends: [Position; 2],
        from: End,
        work: u64,
    ) -> Result<Option<Answer>, OutOfMemory> {
        if self.course.is_none() {
            self.course = Some(self.begin(query, ends, from)?);
        }
        let course = self.course.as_mut().expect("a sweep has begun");
        let words = query.grid.layout().words;
        let limit = course.effort.work + work;
        let is_wide = course.size.columns() >= MIN_VECTOR_COLUMNS;
        let answer = dispatch!(query.instruction_set, simd => {
            let front = Sweeper {
                simd,
                grid: query.grid,
                course,
                reached: &mut self.reached[..words],
                labels: self.has_labels.then(|| &mut self.labels[..words]),
                agenda: self.agenda.agenda(),
                touched: &mut self.touched,
            };
            if is_wide { front.run::<u64x4<_>>(limit) } else { front.run::<u64>(limit) }
        });
        Ok(answer)
    }

    /// Begins anew, with moves that are free both ways along rows and columns. It then needs far fewer
    /// layers. It is still trapped only if there is no route, but its steps mean nothing.
    pub fn begin_fill(
        &mut self,
        query: &StepQuery,
        ends: [Position; 2],
        from: End,
    ) -> Result<(), OutOfMemory> {
        self.course = Some(Course { is_fill: true, ..self.begin(query, ends, from)? });
        Ok(())
    }

    fn begin(
        &mut self,
        query: &StepQuery,
        ends: [Position; 2],
        from: End,
    ) -> Result<Course, OutOfMemory> {
        let layout = query.grid.layout();
        self.touched.zero(&mut self.reached);
        if std::mem::take(&mut self.has_labels) {
            self.touched.zero(&mut self.labels);
        }
        self.touched.forget();
        debug_assert_zero(self.reached.at_least(layout.words)?);
        if query.wants_route {
            debug_assert_zero(self.labels.at_least(layout.words)?);
            self.has_labels = true;
        }
        self.touched.begin(layout)?;

        let source = ends[from as usize];
        let target = ends[from.other() as usize];
        let size = layout.stored_size();
        let start = layout.stored(source);
        let exit = layout.stored(target);
        let width = 64 * if size.columns() >= MIN_VECTOR_COLUMNS { VECTOR_WORDS } else { 1 };
        let strips = StageAxis::new(size.columns().div_ceil(width), exit.column() / width, None);
        let bands = StageAxis::new(size.rows().div_ceil(64), exit.row() / 64, Some(strips));
        let levels = StageAxis::new(size.levels(), exit.level(), Some(bands));
        let order = TileOrder { levels, bands, strips };
        self.agenda.begin(order.keys())?;
        let key = strips.place(bands.place(0, start.row() / 64), start.column() / width);
        self.agenda.agenda().add(levels.place(key, start.level()), 1 << (start.row() % 64));
        let mut pipeline = Pipeline::new(levels, 0, 0);
        Ok(Course {
            from,
            is_fill: false,
            target,
            manhattan: source.manhattan(target),
            size,
            exit,
            exit_index: layout.index(target),
            order,
            origin: Some(start.column()),
            layers: 0,
            pass: pipeline.next().expect("a pipeline has a pass"),
            pipeline,
            pipeline_tiles: 0,
            effort: Effort::default(),
        })
    }

    /// The route from the query's start, once the sweep has arrived in a query that wants one.
    pub fn trace(&self, query: &StepQuery, steps: u64) -> Result<Route, OutOfMemory> {
        let &Course { from, target, .. } = self.course.as_ref().expect("a sweep has begun");
        let layout = query.grid.layout();
        let offsets = layout.offsets();
        let reached = &self.reached[..layout.words];
        let is_odd = &self.labels[..layout.words];
        let backward = Route::trace(target, steps, |cell, step, _| {
            // Neighbours are at most a layer apart. One further from the target came here for
            // free if it is in the same layer; a nearer one, by a move away if it is not.
            let index = layout.index(cell);
            let neighbour = index.wrapping_add(offsets[step.ordinal()]);
            let at = cell.0[step.axis()];
            let aim = target.0[step.axis()];
            let is_further = if step.sign() > 0 { at >= aim } else { at <= aim };
            bit(reached, neighbour) & ((bit(is_odd, neighbour) == bit(is_odd, index)) == is_further)
        })?;
        Ok(if from == End::Start { backward.reversed() } else { backward })
    }
}
