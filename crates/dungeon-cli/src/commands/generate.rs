//! `dungeon gen`.

use std::io::{self, BufWriter, IsTerminal, Write};

use anyhow::{Result, bail};
use dungeon_core::Generator;

use crate::Status;
use crate::args::{Gen, JUDGE_SIDE};
use crate::output::to_stderr;
use crate::progress;

pub fn run(args: &Gen) -> Result<Status> {
    if args.rock.is_some() && !args.family.has_rock_share() {
        bail!("--rock does not apply to the family `{}`", args.family.name());
    }
    let seed = args.seed.unwrap_or_else(|| {
        let seed = fastrand::u32(..).into();
        to_stderr(&format!("seed {seed}\n"));
        seed
    });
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
