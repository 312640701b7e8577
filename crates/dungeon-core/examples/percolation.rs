//! How much rock can a block hold before nothing crosses it? `cargo run --example percolation`.

use dungeon_core::{Error, Family, Generator, Position, Region, Size, Solver};

const SIDE: usize = 100;

fn main() -> Result<(), Error> {
    let level =
        |level| Region::new(Position::new(level, 0, 0), Position::new(level, SIDE - 1, SIDE - 1));
    let mut generator = Generator::new(1);
    let mut solver = Solver::new();
    for rock in (52..=72).step_by(2) {
        let block = generator.dungeon(Family::Random, Size::new(SIDE, SIDE, SIDE), Some(rock))?;
        match solver.distance(block.grid(), level(0), level(SIDE - 1))? {
            Some(steps) => println!("{rock}% rock: {steps} steps from the first level to the last"),
            None => println!("{rock}% rock: no way through"),
        }
    }
    Ok(())
}
