//! The grids in a file of any format.

use std::fs::File;
use std::io::Read;
use std::num::NonZero;

use anyhow::{Context, Result, anyhow, bail};
use dungeon_core::{
    Case, Error, Grid, Markers, Part, Parts, Position, Reader, Volume, VolumeError, VolumeReader,
};

use super::{Format, Input, Outline, volume};
use crate::args::Reading;
use crate::problem::{Doubt, Origin, Warn};

/// A grid, with whatever else its file says of it.
pub enum Loaded {
    Case(Case),
    Volume(Box<Volume>),
}

/// The one grid that a command works on.
pub struct Chosen {
    pub loaded: Loaded,
    /// Whether no case was asked for, and further dungeons follow.
    pub more_follow: bool,
}

/// Hands out the grids of one input: each dungeon of a text, or the one volume.
pub struct Loader<'a> {
    input: &'a Input,
    grids: Grids<'a>,
}

enum Grids<'a> {
    Text(Box<Reader<Box<dyn Read + Send + 'a>>>),
    Volume(Option<Box<Volume>>),
}

impl<'a> Loader<'a> {
    pub fn open(input: &'a Input, reading: &Reading) -> Result<Self> {
        input.format.check(reading)?;
        let loader = Self::open_with(input, reading, VolumeReader::new())?;
        if let Some(complaint) = loader.nothing_open(reading) {
            bail!(complaint);
        }
        Ok(loader)
    }

    /// Lets a volume be all rock, and a map have no use for `--open`.
    pub fn open_with(input: &'a Input, reading: &Reading, reader: VolumeReader) -> Result<Self> {
        let grids = match input.format {
            Format::Text => {
                Format::Text.check(reading)?;
                let reader =
                    Reader::new(input.open()? as Box<dyn Read + Send>).max_cells(reading.max_cells);
                Grids::Text(Box::new(reader.interactive(input.is_terminal())))
            }
            _ => {
                let volume = volume::read(input, reading, reader).map_err(with_way_out)?;
                Grids::Volume(Some(Box::new(volume)))
            }
        };
        Ok(Self { input, grids })
    }

    /// What to say, if `--open` matched no cell.
    pub fn nothing_open(&self, reading: &Reading) -> Option<String> {
        let Grids::Volume(Some(volume)) = &self.grids else {
            return None;
        };
        (self.input.format.has_values() && !volume.grid().has_open_cell())
            .then(|| volume::nothing_open(self.input, reading))
    }

    pub fn parts(text: &'a File, reading: &Reading) -> Result<Parts<'a>> {
        Format::Text.check(reading)?;
        Ok(Parts::new(text)?.max_cells(reading.max_cells))
    }

    pub fn of_part(input: &'a Input, part: Part<'a>) -> Self {
        Self { input, grids: Grids::Text(Box::new(part.reader())) }
    }

    /// Whether nothing follows: after a part of a file, the next one may.
    pub fn has_ended(&self) -> bool {
        match &self.grids {
            Grids::Text(reader) => reader.has_ended(),
            Grids::Volume(volume) => volume.is_none(),
        }
    }

    pub fn next(&mut self, required: Markers, warn: Warn) -> Result<Option<Loaded>, Error> {
        match &mut self.grids {
            Grids::Text(reader) => {
                let case = reader.next_case(required);
                self.pass_on_warnings(warn);
                Ok(case?.map(Loaded::Case))
            }
            Grids::Volume(volume) => {
                let Some(volume) = volume.take() else { return Ok(None) };
                for doubt in self.input.slices.passed_over.iter().chain(volume.warnings()) {
                    warn(self.input.warning(Doubt::General(doubt.clone())));
                }
                Ok(Some(Loaded::Volume(volume)))
            }
        }
    }

    /// The same, in the memory of what `slot` holds.
    #[inline(always)]
    pub fn next_into<'slot>(
        &mut self,
        slot: &'slot mut Option<Loaded>,
        required: Markers,
        warn: Warn,
    ) -> Result<Option<&'slot mut Loaded>, Error> {
        let (Grids::Text(reader), Some(Loaded::Case(case))) = (&mut self.grids, &mut *slot) else {
            *slot = self.next(required, warn)?;
            return Ok(slot.as_mut());
        };
        let is_read = reader.next_case_into(case, required);
        self.pass_on_warnings(warn);
        Ok(if is_read? { slot.as_mut() } else { None })
    }

    #[inline(always)]
    fn pass_on_warnings(&self, warn: Warn) {
        if let Grids::Text(reader) = &self.grids {
            for fault in reader.warnings() {
                warn(self.input.warning(Doubt::Located(fault.clone())));
            }
        }
    }

    /// The next grid, if it can be had without waiting and without a word to the user.
    #[inline]
    pub fn next_buffered(&mut self, required: Markers) -> Option<Loaded> {
        match &mut self.grids {
            Grids::Text(reader) => reader.next_buffered_case(required).map(Loaded::Case),
            Grids::Volume(_) => None,
        }
    }

    /// Dungeon number `case`, by default the first, or the volume.
    pub fn choose(
        mut self,
        case: Option<NonZero<u64>>,
        required: Markers,
        warn: Warn,
    ) -> Result<Chosen> {
        let wanted = case.map_or(1, u64::from);
        if wanted > 1 && matches!(self.grids, Grids::Volume(_)) {
            bail!("there is no case {wanted}: a volume has only one");
        }
        for _ in 1..wanted {
            if self.next(Markers::Neither, warn)?.is_none() {
                break;
            }
        }
        let loaded = (self.next(required, warn)?)
            .with_context(|| format!("there is no dungeon {wanted} in this input"))?;
        // Reading on also finds a surplus row, which puts this dungeon in doubt.
        let next =
            if self.input.is_terminal() { Ok(None) } else { self.next(Markers::Neither, warn) };
        match next {
            Err(Error::Malformed(fault)) if fault.case() == Some(wanted) => {
                Err(Error::Malformed(fault).into())
            }
            Err(error @ Error::Io(_)) => Err(error.into()),
            Ok(None) => Ok(Chosen { loaded, more_follow: false }),
            Ok(Some(_)) | Err(_) => {
                self.input.check_sum()?;
                Ok(Chosen { loaded, more_follow: case.is_none() })
            }
        }
    }
}

impl Format {
    /// Refuses flags that would be ignored.
    fn check(self, reading: &Reading) -> Result<()> {
        if reading.weighted && !self.has_values() {
            bail!(
                "--weighted is for arrays, pictures and `.asc` grids; contest text and Moving AI maps \
                 hold no costs"
            );
        } else if reading.open.is_some() && !self.has_values() {
            bail!(
                "--open is for arrays and pictures; a Moving AI map needs none, and a file of an \
                 unknown name is read as contest text, or with --shape as raw samples"
            );
        }
        Ok(())
    }
}

impl Loaded {
    #[inline(always)]
    pub fn grid(&self) -> &Grid {
        match self {
            Self::Case(case) => case.grid(),
            Self::Volume(volume) => volume.grid(),
        }
    }

    pub fn into_grid(self) -> Grid {
        match self {
            Self::Case(case) => case.into_grid(),
            Self::Volume(volume) => volume.into_grid(),
        }
    }

    /// Makes all that is outside rock.
    pub fn keep_within(&mut self, outline: Option<&Outline>) -> Result<(), Error> {
        let grid = match self {
            Self::Case(case) => case.grid_mut(),
            Self::Volume(volume) => volume.grid_mut(),
        };
        outline.map_or(Ok(()), |outline| grid.keep_within(&outline.grid))
    }

    #[inline(always)]
    pub fn origin(&self) -> Origin {
        match self {
            Self::Case(case) => Origin { case: case.number(), line: Some(case.line()) },
            Self::Volume(_) => Origin { case: 1, line: None },
        }
    }

    /// The cells marked `S` and `E`.
    #[inline(always)]
    pub fn markers(&self) -> [Option<Position>; 2] {
        match self {
            Self::Case(case) => [case.start(), case.exit()],
            Self::Volume(_) => [None; 2],
        }
    }

    pub fn volume(&self) -> Option<&Volume> {
        if let Self::Volume(volume) = self { Some(volume) } else { None }
    }

    /// An error about this grid, with as many coordinates as its file has.
    pub fn explain(&self, error: impl Into<anyhow::Error>) -> anyhow::Error {
        let error = error.into();
        match error.downcast_ref() {
            Some(Error::BadQuestion(cause)) if self.is_flat() && error.chain().len() == 1 => {
                anyhow!(cause.in_2d())
            }
            _ => error,
        }
    }

    /// Whether the file has only two axes.
    #[inline(always)]
    pub fn is_flat(&self) -> bool {
        matches!(self, Self::Volume(volume) if volume.is_flat())
    }

    /// The two or three sides that the user sees.
    pub fn shape(&self) -> Vec<usize> {
        <[usize; 3]>::from(self.grid().size())[usize::from(self.is_flat())..].to_vec()
    }
}

/// Names the flag that settles it.
fn with_way_out(error: anyhow::Error) -> anyhow::Error {
    match error.downcast_ref() {
        Some(Error::BadVolume(VolumeError::OpenValuesNeeded(found))) => anyhow!(
            "say which values are open, such as `--open 0` or `--open 0..=89`, \
             or add --weighted for a route over costs; the file holds {found}"
        ),
        Some(Error::BadVolume(VolumeError::NegativeCost(cause))) => anyhow!(
            "{cause}; to make such cells rock, add a range of the open values, such as `--open 0..`"
        ),
        Some(Error::BadVolume(VolumeError::MayNotBeLevels(cause))) => {
            anyhow!("{cause}; save one of them, or if they are levels after all, add --stack")
        }
        _ => error,
    }
}
