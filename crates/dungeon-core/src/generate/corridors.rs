//! Families made by digging through solid rock. Each returns its start and exit.

use super::Site;
use crate::Position;
use crate::bits::OutOfMemory;
use crate::bits::lists::TryPush;
use crate::geometry::step::Step;

/// Digs depth-first from the first corner, `stride` cells at a time, to a neighbour with
/// the lowest `rank(site, cell)`; one without a rank stays rock. Returns the cell that is deepest in.
fn dig(
    site: &mut Site,
    stride: usize,
    rank: impl Fn(&Site, Position) -> Option<usize>,
) -> Result<Position, OutOfMemory> {
    let go = |from: Position, step: Step| (0..stride).fold(from, |at, _| at.moved(step));
    let [mut at, _] = site.corners();
    let mut way_back = Vec::<Step>::new();
    let mut deepest = (0, at);
    site.set_open(at, true);
    loop {
        let mut choices = Step::ALL;
        let mut count = 0;
        let mut lowest = usize::MAX;
        for step in Step::ALL {
            let next = go(at, step);
            let diggable = site.size.contains(next) && !site.is_open(next);
            if let Some(rank) =
                diggable.then(|| rank(site, next)).flatten().filter(|&rank| rank <= lowest)
            {
                count = if rank < lowest { 0 } else { count };
                choices[count] = step;
                count += 1;
                lowest = rank;
            }
        }
        if count > 0 {
            let step = choices[site.generator.below(count)];
            for _ in 0..stride {
                at = at.moved(step);
                site.set_open(at, true);
            }
            way_back.try_push(step.reversed())?;
            deepest = deepest.max((way_back.len(), at));
        } else if let Some(step) = way_back.pop() {
            at = go(at, step);
        } else {
            return Ok(deepest.1);
        }
    }
}

/// Rooms lie at even coordinates.
pub(super) fn maze(site: &mut Site) -> Result<[Position; 2], OutOfMemory> {
    dig(site, 2, |_, _| Some(0))?;
    let [first, last] = site.corners();
    Ok([first, Position(last.0.map(|at| at & !1))])
}

/// A new cell touches only the one that it is dug from, so there is never a short cut.
pub(super) fn tangle(site: &mut Site) -> Result<[Position; 2], OutOfMemory> {
    let open_neighbours = |site: &Site, cell: Position| {
        Step::ALL.iter().filter(|&&step| site.is_open(cell.moved(step))).count()
    };
    // Going where the fewest ways lead on hugs what is dug already, and keeping to low levels
    // leaves no large space walled off. Both make the corridor longer.
    let ways_on = |site: &Site, cell: Position| {
        let untouched = |next: &Position| {
            site.size.contains(*next) && !site.is_open(*next) && open_neighbours(site, *next) == 0
        };
        (open_neighbours(site, cell) == 1).then(|| {
            Step::ALL.iter().map(|&step| cell.moved(step)).filter(untouched).count()
                + cell.level() * 3
        })
    };
    Ok([site.corners()[0], dig(site, 1, ways_on)?])
}

/// Runs the whole length of one axis, chosen at random, and back again two cells further on.
pub(super) fn snake(site: &mut Site) -> [Position; 2] {
    let run = site.generator.below(3);
    let axes = [run, (run + 1) % 3, (run + 2) % 3];
    let mut steps = axes.map(|axis| Step::along(axis, true));
    let [start, _] = site.corners();
    let mut at = start;
    // The first axis with room moves on, and those before it turn round.
    'dig: loop {
        for (nth, step) in steps.iter_mut().enumerate() {
            let near = at.moved(*step);
            let next = if nth == 0 { near } else { near.moved(*step) };
            if site.size.contains(next) {
                site.set_open(near, true);
                site.set_open(next, true);
                at = next;
                continue 'dig;
            }
            *step = step.reversed();
        }
        return [start, at];
    }
}
