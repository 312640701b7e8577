//! Tells thin, cheap roads in dear ground by the cells near the start.

use super::tariff::Tariff;

/// The start is on a road if, of about so many cells near it, the dearest quarter cost this many times
/// as much as the cheapest few. A road one cell wide has eight times its cells round it.
const SAMPLES: usize = 256;
const FEW_SHARE: usize = 32;
const ROAD_CONTRAST: f64 = 16.0;

/// If the cells at these ordinals look like a road and the ground beside it, the least cost of that ground.
pub fn cost_of_ground(tariff: &Tariff, cells: &[usize]) -> Option<f64> {
    let samples = cells.iter().step_by(cells.len() / SAMPLES + 1);
    let mut costs = Vec::from_iter(samples.map(|&ordinal| tariff.cost(ordinal)));
    costs.sort_unstable_by(f64::total_cmp);
    let dearest_road = ROAD_CONTRAST * costs.get(costs.len() / FEW_SHARE)?;
    costs[..=costs.len() * 3 / 4].iter().copied().find(|&cost| cost > dearest_road)
}
