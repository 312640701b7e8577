//! One grid from a file of any format.

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZero;

use anyhow::{Context, Result, anyhow, bail};
use dungeon_core::{Error, Grid, Markers, Position, Reader, Volume, VolumeReader};

use super::{Format, Input};
use crate::args::Reading;
use crate::output::{diagnostic, to_stderr};
use crate::progress;

/// The markers that text must have, when flags replace the others.
pub fn markers(start_needed: bool, exit_needed: bool) -> Markers {
    match (start_needed, exit_needed) {
        (true, true) => Markers::Both,
        (true, false) => Markers::Start,
        (false, true) => Markers::Exit,
        (false, false) => Markers::Neither,
    }
}

/// A grid, with whatever else its file says of it.
pub struct Loaded {
    pub grid: Grid,
    pub start: Option<Position>,
    pub exit: Option<Position>,
    /// Whether the file has only two axes.
    pub flat: bool,
    /// Whether further dungeons follow in the file. Only known if no case was asked for.
    pub more_follow: bool,
}

impl Input {
    /// `self` must not be contest text.
    pub fn read_volume(&self, reading: &Reading) -> Result<Volume> {
        progress::expect_long_work();
        let mut reader = VolumeReader::new().max_cells(reading.max_cells);
        if let Some(open) = &reading.open {
            reader = reader.open_values(open.clone());
        }
        let volume = match self.format() {
            Format::Npy => reader.read_npy(self.open()?),
            Format::Map => reader.read_map(self.open()?),
            Format::VoxelMap => reader.read_3dmap(self.open()?),
            // A TIFF is read out of order, so a compressed one is unpacked to disk first.
            _ if self.is_compressed() => reader.read_tiff(self.unpacked()?),
            _ => reader.read_tiff(File::open(&self.path)?),
        };
        volume.map_err(|error| match error {
            Error::OpenValuesNeeded { found, .. } => {
                anyhow!("say which values are open, such as `--open 0` or `--open 0..=89`; the file holds {found}")
            }
            error => error.into(),
        })
    }

    /// The decompressed bytes in a temporary file, ready to read.
    pub fn unpacked(&self) -> io::Result<File> {
        let mut file = tempfile::tempfile()?;
        io::copy(&mut self.open()?, &mut file)?;
        io::Seek::rewind(&mut file)?;
        Ok(file)
    }

    /// Refuses `--open` where it would be ignored.
    pub fn check_options(&self, reading: &Reading) -> Result<()> {
        if reading.open.is_some() && !matches!(self.format(), Format::Npy | Format::Tiff) {
            bail!(
                "--open is for .npy, .tif and .tiff files; .map and .3dmap need none, and any other name is read as contest text"
            );
        }
        Ok(())
    }

    pub fn text_reader<R: Read>(&self, bytes: R, reading: &Reading) -> Reader<R> {
        Reader::new(bytes).max_cells(reading.max_cells).interactive(self.is_terminal())
    }

    /// Dungeon number `case`, by default the first, or the volume.
    pub fn load(
        &self,
        case: Option<NonZero<u64>>,
        reading: &Reading,
        required: Markers,
    ) -> Result<Loaded> {
        self.read_one(case, reading, required).with_context(|| self.name())
    }

    fn read_one(
        &self,
        chosen: Option<NonZero<u64>>,
        reading: &Reading,
        required: Markers,
    ) -> Result<Loaded> {
        self.check_options(reading)?;
        let wanted = chosen.map_or(1, u64::from);
        if self.format() != Format::Text {
            if wanted > 1 {
                bail!("there is no case {wanted}: a volume has only one");
            }
            let volume = self.read_volume(reading)?;
            let flat = volume.is_flat();
            return Ok(Loaded {
                grid: volume.into_grid(),
                start: None,
                exit: None,
                flat,
                more_follow: false,
            });
        }
        let mut reader = self.text_reader(self.open()?, reading);
        let mut next_case = |required| {
            let case = reader.next_case(required);
            for warning in reader.warnings() {
                to_stderr(&diagnostic::warning(&self.name(), warning));
            }
            case
        };
        for _ in 1..wanted {
            if next_case(Markers::Neither)?.is_none() {
                break;
            }
        }
        let case = next_case(required)?
            .with_context(|| format!("there is no dungeon {wanted} in this input"))?;
        // Reading on also finds a surplus row, which puts this dungeon in doubt.
        let next = if self.is_terminal() { Ok(None) } else { next_case(Markers::Neither) };
        let more_follow = match next {
            Err(Error::Malformed(fault)) if fault.case() == Some(wanted) => {
                return Err(Error::Malformed(fault).into());
            }
            next => chosen.is_none() && !matches!(next, Ok(None)),
        };
        Ok(Loaded {
            start: case.start(),
            exit: case.exit(),
            grid: case.into_grid(),
            flat: false,
            more_follow,
        })
    }
}
