//! Answers contest text: `cargo run --example solve < testdata/sample.in`.

use dungeon_core::{Error, Reader, Solver};

fn main() -> Result<(), Error> {
    let mut solver = Solver::new();
    for dungeon in Reader::new(std::io::stdin()) {
        let dungeon = dungeon?;
        match solver.distance(dungeon.grid(), dungeon.start(), dungeon.exit())? {
            Some(steps) => println!("Escaped in {steps} minute(s)."),
            None => println!("Trapped!"),
        }
    }
    Ok(())
}
