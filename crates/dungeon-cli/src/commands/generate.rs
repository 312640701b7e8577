//! `dungeon gen`.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use anyhow::{Result, bail};
use dungeon_core::Generator;

use crate::Status;
use crate::args::{Gen, JUDGE_SIDE};
use crate::judge::{Feeding, Trial, suite};
use crate::output::atomic;
use crate::terminal::{printable, progress, report, to_stderr};

pub fn run(args: &Gen) -> Result<Status> {
    if args.rock.is_some() && !args.family.has_rock_share() {
        bail!("--rock does not apply to the family `{}`", args.family.name());
    }
    let seed = args.seed.unwrap_or_else(|| {
        let seed = fastrand::u32(..).into();
        to_stderr(&format!("seed {seed}\n"));
        seed
    });
    if let Some(folder) = &args.suite {
        return write_suite(
            folder,
            seed,
            if args.single { Feeding::Single } else { Feeding::Batches },
        );
    }
    if !io::stdout().is_terminal() {
        progress::expect_long_work();
    }
    let mut generator = Generator::new(seed);
    let mut output = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    for _ in 0..args.count {
        let size = args.size.unwrap_or_else(|| generator.size(JUDGE_SIDE));
        write!(output, "{}", generator.dungeon(args.family, size, args.rock)?)?;
        progress::add_dungeons(1);
    }
    writeln!(output, "0 0 0")?;
    output.flush()?;
    Ok(Status::Success)
}

fn write_suite(folder: &Path, seed: u64, feeding: Feeding) -> Result<Status> {
    let mut files = Vec::new();
    for (number, group) in (1..).zip(suite(seed, JUDGE_SIDE, feeding)?) {
        let stem = folder.join(format!("{number:02}-{}", group.name));
        let trial = Trial::new(group.dungeons)?;
        files.push((stem.with_extension("in"), trial.input(feeding)));
        files.push((stem.with_extension("ans"), trial.answers().to_owned()));
    }
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!(
            "{} already exists, and --suite does not overwrite; nothing was written",
            taken.display()
        );
    }
    for (path, text) in &files {
        atomic::write(path, |file| file.write_all(text.as_bytes()))?;
    }
    let folder = printable(&folder.to_string_lossy());
    report(&format!("Wrote {} tests and their answers to {folder}.\n", files.len() / 2))?;
    Ok(Status::Success)
}
