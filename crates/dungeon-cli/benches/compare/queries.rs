//! A Moving AI scenario on its map, against A*.

use std::fs::File;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use dungeon_core::{Queries, Query, Solver, VolumeReader};

use crate::peers::ByteGrid;
use crate::{DUNGEON, best};

/// A* gets as many of the first queries as it can answer in this time.
const PATIENCE: Duration = Duration::from_secs(30);

pub fn compare(map: &Path, scenario: &Path, runs: usize) -> Result<()> {
    let flat = map.extension().is_some_and(|extension| extension == "map");
    let read_map = if flat { VolumeReader::read_map } else { VolumeReader::read_3dmap };
    let read_queries = if flat { Queries::from_scen } else { Queries::from_3dscen };
    let grid = read_map(&VolumeReader::new(), File::open(map)?)?.into_grid();
    let queries: Vec<Query> =
        read_queries(File::open(scenario)?, grid.size()).collect::<Result<_, _>>()?;
    ensure!(!queries.is_empty(), "no queries");

    let bytes = ByteGrid::from_grid(&grid);
    let began = Instant::now();
    let astar = |query: &Query| {
        bytes.astar(bytes.index(query.start()), bytes.index(query.exit())).map(u64::from)
    };
    let expected: Vec<_> =
        queries.iter().take_while(|_| began.elapsed() < PATIENCE).map(astar).collect();
    let astar_each = began.elapsed().as_secs_f64() / expected.len() as f64;

    let mut library = Vec::new();
    let mut process = Vec::new();
    for _ in 0..runs {
        let mut solver = Solver::new();
        let began = Instant::now();
        for (query, expected) in queries.iter().zip(&expected) {
            let steps = solver.distance(&grid, query.start(), query.exit())?;
            ensure!(steps == *expected, "query {}: the answers differ", query.number());
        }
        library.push(began.elapsed().as_secs_f64() / expected.len() as f64);
        let began = Instant::now();
        let output = Command::new(DUNGEON).arg(map).arg("--queries").arg(scenario).output()?;
        ensure!(output.status.success());
        process.push(began.elapsed().as_secs_f64() / queries.len() as f64);
    }
    let library = best(library);
    let process = best(process);
    println!("| Map | Compared | A* | Library | Command |\n|---|--:|--:|--:|--:|");
    println!(
        "| {} | {} | {:.0} | {:.1} ({:.0}×) | {:.1} |",
        map.file_stem().unwrap_or_default().display(),
        expected.len(),
        astar_each * 1e6,
        library * 1e6,
        astar_each / library,
        process * 1e6,
    );
    Ok(())
}
