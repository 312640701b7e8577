//! Reading a volume, by its format.

use std::io;

use anyhow::{Context, Result, anyhow, bail};
use dungeon_core::{Error, Raw, Volume, VolumeError, VolumeReader};

use super::{Format, Input};
use crate::args::Reading;
use crate::terminal::progress;

pub fn read(input: &Input, reading: &Reading, reader: VolumeReader) -> Result<Volume> {
    progress::expect_long_work();
    let slices = &input.slices.paths;
    let folder = slices.first().unwrap_or(&input.path).parent().unwrap_or(".".as_ref());
    let mut reader = reader.max_cells(reading.max_cells).folder(folder).weighted(reading.weighted);
    reader = match input.format {
        Format::Stack => reader.side_files_of(slices),
        _ => reader.side_files_of([&input.path]),
    };
    if let Some(open) = &reading.open {
        reader = reader.open_values(open.clone());
    }
    let volume = match input.format {
        Format::Text => unreachable!("contest text has a reader of its own"),
        Format::Npy => reader.read_npy(input.open()?),
        Format::Asc => reader.read_asc(input.open()?),
        Format::Map => reader.read_map(input.open()?),
        Format::VoxelMap => reader.read_3dmap(input.open()?),
        Format::Tiff | Format::Picture => {
            let mut file = input.open_lazily(reading.max_cells)?;
            let volume = match input.format {
                Format::Tiff => reader.read_tiff(&mut file)?,
                _ => reader.read_picture(&mut file)?,
            };
            file.finish(volume.grid().size().cells())?;
            Ok(volume)
        }
        Format::Raw => reader.read_raw(input.open()?, raw(input, reading)?),
        Format::Stack => reader.read_slices(slices.len(), |level| match &slices[level] {
            // Opening a pipe would wait for a writer that may never come.
            path if path.exists() && !path.is_file() => Err(io::Error::other("not a plain file")),
            path => Input::new(path).open_lazily(reading.max_cells),
        }),
        Format::Foreign(..) | Format::ForeignPicture | Format::ForeignRaster => {
            bail!(input.format.refusal().expect("it has no reader"))
        }
    };
    let volume = volume.map_err(|error| match error {
        Error::BadVolume(VolumeError::InSlice(_, cause)) if slices[..] == [&*input.path] => {
            anyhow!(*cause)
        }
        Error::BadVolume(VolumeError::InSlice(index, cause)) => {
            anyhow!(*cause).context(slices[index].display().to_string())
        }
        error => error.into(),
    })?;
    for slice in slices {
        let cells = volume.grid().size().cells() / slices.len() as u64;
        let file = Input::new(slice).open_lazily(reading.max_cells);
        file.and_then(|mut file| file.finish(cells))
            .with_context(|| slice.display().to_string())?;
    }
    Ok(volume)
}

fn raw(input: &Input, reading: &Reading) -> Result<Raw> {
    let needed = "raw samples do not tell their size; give it as `--shape L,R,C`, with \
        `--dtype` unless they are uint8";
    let raw = Raw::new(reading.shape.as_ref().context(needed)?, reading.dtype.unwrap_or_default())?;
    if !input.is_compressed()
        && !input.is_stdin()
        && let Some(length) = input.file_length()
    {
        raw.check_length(length).context("--shape and --dtype do not fit")?;
    }
    Ok(raw)
}

/// For an array of which nothing is open: that, and its values if it can be read again.
pub fn nothing_open(input: &Input, reading: &Reading) -> String {
    let listing = Reading {
        open: None,
        weighted: false,
        shape: reading.shape.clone(),
        within: None,
        ..*reading
    };
    let again = input.can_be_read_again().then(|| read(input, &listing, VolumeReader::new()));
    let found = match again.and_then(Result::err).map(anyhow::Error::downcast) {
        Some(Ok(Error::BadVolume(VolumeError::OpenValuesNeeded(found)))) => {
            format!("; the file holds {found}")
        }
        _ => String::new(),
    };
    let cause =
        if reading.open.is_some() { "--open matches nothing" } else { "no cell has a finite cost" };
    format!("it has no open cell, as {cause}{found}")
}
