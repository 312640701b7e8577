//! Colours for costs.

use dungeon_core::Grid;

use super::canvas::Colour;

const CHEAPEST: Colour = [252, 247, 225];
const DEAREST: Colour = [150, 85, 30];
const ROCK: Colour = [40; 3];

/// Costs can span many powers of ten, so each is shaded by its rank among at most this many.
const MOST_SAMPLES: usize = 4096;

/// For each mean cost; `None` is rock.
pub fn of_costs(costs: impl Iterator<Item = Option<f32>> + Clone) -> Vec<Colour> {
    let open = costs.clone().flatten();
    let mut samples: Vec<f32> = open.clone().step_by((open.count() / MOST_SAMPLES) | 1).collect();
    samples.sort_unstable_by(f32::total_cmp);
    samples.dedup();
    let colour = |cost: f32| {
        let share = samples.partition_point(|&other| other < cost) as f32
            / (samples.len() - 1).max(1) as f32;
        [0, 1, 2].map(|nth| {
            f32::from(CHEAPEST[nth])
                .mul_add(1.0 - share.min(1.0), f32::from(DEAREST[nth]) * share.min(1.0))
                as u8
        })
    };
    costs.map(|cost| cost.map_or(ROCK, colour)).collect()
}

/// Empty if the grid has no costs.
pub fn of_cells(grid: &Grid) -> Vec<Colour> {
    let cells = grid.size().positions().take_while(|_| grid.is_weighted());
    of_costs(Vec::from_iter(cells.map(|cell| grid.cost(cell))).into_iter())
}
