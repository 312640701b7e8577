//! Tells thin, cheap roads in dear ground by the cells near the start.

use super::tariff::Tariff;
use crate::bits::words::GOLDEN_FACTOR;

/// The start is on a road if, of up to so many cells near it, the dearest quarter cost this many times
/// as much as the cheapest few. A road one cell wide has eight times its cells round it.
const SAMPLES: u64 = 256;
const FEW_SHARE: usize = 32;
const ROAD_CONTRAST: f64 = 16.0;

/// If the cells at these ordinals look like a road and the ground beside it, the least cost of that ground.
pub fn cost_of_ground(tariff: &Tariff, cells: &[usize]) -> Option<f64> {
    // Along a road, its cells and the ground come in turn. An even stride could meet only one kind.
    let count = cells.len() as u64;
    let place = |nth: u64| (u128::from(nth.wrapping_mul(GOLDEN_FACTOR)) * u128::from(count)) >> 64;
    let samples = (0..SAMPLES.min(count)).map(|nth| cells[place(nth) as usize]);
    let mut costs = Vec::from_iter(samples.map(|ordinal| tariff.cost(ordinal)));
    costs.sort_unstable_by(f64::total_cmp);
    let dearest_road = ROAD_CONTRAST * costs.get(costs.len() / FEW_SHARE)?;
    costs[..=costs.len() * 3 / 4].iter().copied().find(|&cost| cost > dearest_road)
}
