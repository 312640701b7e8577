//! The outline of a sample, from `--within`.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use dungeon_core::{Grid, Markers, VolumeReader};

use super::{Format, Input, Loader};
use crate::args::Reading;
use crate::problem::Warn;

pub struct Outline {
    pub input: Input,
    /// Open inside the sample.
    pub grid: Grid,
}

impl Outline {
    pub fn of(samples: &Reading, warn: Warn) -> Result<Option<Self>> {
        samples.within.as_deref().map(|path| read(path, samples, warn)).transpose()
    }
}

/// A folder is a stack of slices, and raw values have the shape of the samples. They are bytes.
fn read(path: &Path, samples: &Reading, warn: Warn) -> Result<Outline> {
    /// Any value but 0, in any type.
    const INSIDE: &str = "..=-1e-7,1e-7..";
    let format = Format::of(path);
    let is_raw = (format.is_unknown() || format == Format::Raw) && !path.is_dir();
    let shape = if is_raw { samples.shape.clone() } else { None };
    ensure!(
        format != Format::Raw || shape.is_some(),
        "{}: a raw outline is only for raw samples; save it as .npy or .tif",
        path.display()
    );
    // Whatever their label, the pages must match the sample's levels in number.
    let stack = path.is_dir() || format == Format::Tiff;
    let mut reading = Reading { stack, shape, max_cells: samples.max_cells, ..Reading::default() };
    let input = super::gather_one(&[path.to_owned()], &reading)?;
    reading.open = input.format.has_values().then(|| INSIDE.parse()).transpose()?;
    let chosen = Loader::open_with(&input, &reading, VolumeReader::new())
        .and_then(|loader| loader.choose(None, Markers::Neither, warn));
    let note = |error: anyhow::Error| match is_raw && samples.dtype.is_some() {
        true => error.context("a raw outline has one byte for each cell, whatever --dtype says"),
        false => error,
    };
    let outline = chosen.map_err(|error| input.error(note(error)))?.loaded;
    ensure!(
        outline.grid().has_open_cell(),
        input.error(anyhow!("the outline holds no cell, since it is 0 everywhere"))
    );
    Ok(Outline { input, grid: outline.into_grid() })
}
